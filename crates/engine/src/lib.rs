//! A loop vectorizer you can watch: C or LLVM IR in; VPlan, vector IR and sliced AMDGPU IR out.
//!
//! Open a source once as a [`Program`], then ask it for a [`Report`] at each VF and UF.

#![no_std]

extern crate alloc;

mod data;
mod program;
mod source;

pub use data::*;
pub use program::Program;
pub use source::{MAX_SOURCE_BYTES, decode};
