//! How a vector is cut.

use alloc::vec::Vec;
use vplay_ir::{ElementCount, Type};

/// A run of a vector's elements that gets a PHI of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slice {
    /// A vector if it has several elements.
    pub ty: Type,
    /// The index of its first element.
    pub first: u32,
    /// How many elements it has.
    pub count: u32,
}

impl Slice {
    /// The slices of a fixed vector: 8- and 16-bit elements fill whole 32-bit registers, and all others stand alone.
    pub(super) fn all_of(vector: Type, element_bits: u32) -> Vec<Slice> {
        let lanes = vector.fixed_lanes().unwrap_or(0);
        let per_register = if matches!(element_bits, 8 | 16) { 32 / element_bits } else { 1 };
        let packed = lanes - lanes % per_register;
        let slice = |first, count| Slice { ty: vector.widened(ElementCount::fixed(count)), first, count };
        let whole = (0..packed).step_by(per_register as usize).map(|first| slice(first, per_register));
        whole.chain((packed..lanes).map(|first| slice(first, 1))).collect()
    }
}
