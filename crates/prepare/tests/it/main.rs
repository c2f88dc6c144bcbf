//! Tests of each pass: what it leaves in a small function, and that the function still computes the same.

mod branches;
mod canonical;
mod counters;
mod inlining;
mod instructions;
mod locals;
mod memory;
mod nests;
mod support;
