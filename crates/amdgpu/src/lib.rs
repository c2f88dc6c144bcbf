//! What the AMDGPU back end does with a vectorized function: how it breaks large PHIs, and the registers it needs.

#![no_std]

extern crate alloc;

mod registers;
mod slicing;

pub use registers::{RegisterEstimate, estimate_registers, occupancy};
pub use slicing::{Chain, LargePhi, Slice, SliceMode, SliceOptions, Verdict, break_large_phis};
