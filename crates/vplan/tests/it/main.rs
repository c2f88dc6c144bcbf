//! Tests of the plan model and of the decisions that the vectorizer makes.

mod costs;
mod decisions;
mod def_use;
mod support;
mod verifier;
