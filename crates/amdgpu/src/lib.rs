//! What the AMDGPU back end does with a vectorized function: how it breaks large PHIs, and the registers it needs.

#![no_std]

extern crate alloc;

mod registers;
mod slicing;

pub use registers::{RegisterEstimate, estimate_registers, occupancy};
pub use slicing::{Chain, LargePhi, Slice, SliceMode, SliceOptions, Verdict, break_large_phis};

use vplay_ir::{Function, Value};

/// The users of `value` that become machine code, so that debug information changes no result.
fn real_users(function: &Function, value: Value) -> impl Iterator<Item = Value> {
    function.users(value).iter().copied().filter(|&user| !function[user].op.is_debug_record())
}
