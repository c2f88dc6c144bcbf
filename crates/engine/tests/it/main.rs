//! Tests of the public Rust API.

mod input;
mod surface;
