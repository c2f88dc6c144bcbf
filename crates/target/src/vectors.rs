//! What the vectorizer asks a target. An `element` is a scalar type, and an `align` is in bytes.

use crate::{Architecture, Target};
use vplay_ir::{ElementCount, FloatKind, Scalar, Type};

/// How a loop whose tail is folded finds its active lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TailMaskStyle {
    /// Compares a vector of counters with the backedge-taken count.
    Compare,
    /// Calls `llvm.get.active.lane.mask`, whose result also ends the loop.
    ActiveLaneMask,
    /// Asks for an explicit vector length. This needs a scalable VF and UF 1; other loops compare.
    ExplicitVectorLength,
}

/// A kind of register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RegisterClass {
    /// Holds one lane.
    Scalar,
    /// Holds a vector.
    Vector,
}

/// The bytes in an element of a size that vector units handle.
fn element_bytes(element: Type) -> Option<u64> {
    match element.scalar {
        Scalar::Int(bits @ (8 | 16 | 32 | 64)) => Some(u64::from(bits) / 8),
        Scalar::Float(kind) if kind.bits() <= 64 => Some(u64::from(kind.bits()) / 8),
        Scalar::Pointer(_) => Some(8),
        _ => None,
    }
}

impl Target {
    /// The width that fixed vectors are sized to.
    pub fn vector_register_bits(self) -> u32 {
        match self {
            Target::Gfx90a | Target::Gfx942 => 64,
            Target::Gfx1100 => 32,
            Target::Aarch64Sve => 128,
            // RISC-V groups two registers.
            Target::X86_64V3 | Target::X86_64V4 | Target::Riscv64V => 256,
        }
    }

    /// The width that scalable vectors are sized to when `vscale` is 1; `None` if there are none.
    pub fn scalable_register_bits(self) -> Option<u32> {
        self.max_vscale().map(|_| 128)
    }

    /// The least that `vscale` can be, which costs also assume.
    pub fn min_vscale(self) -> u32 {
        if self == Target::Riscv64V { 2 } else { 1 }
    }

    /// The most that `vscale` can be; `None` if there are no scalable vectors.
    pub fn max_vscale(self) -> Option<u32> {
        match self {
            Target::Aarch64Sve => Some(16),
            Target::Riscv64V => Some(1024),
            _ => None,
        }
    }

    /// Whether work-items can branch apart, so that LLVM refuses runtime pointer checks.
    pub fn is_divergent(self) -> bool {
        self.is_gpu()
    }

    /// Whether a scalable vector can hold this type.
    pub fn is_scalable_element(self, element: Type) -> bool {
        match (self, element.scalar) {
            (Target::Aarch64Sve | Target::Riscv64V, Scalar::Int(1)) => true,
            (_, Scalar::Float(FloatKind::BFloat)) | (Target::Riscv64V, Scalar::Float(FloatKind::Half)) => false,
            (Target::Aarch64Sve | Target::Riscv64V, _) => element_bytes(element).is_some(),
            _ => false,
        }
    }

    /// Whether it has masked loads and stores of consecutive elements.
    pub fn has_masked_access(self, element: Type, align: u64) -> bool {
        let Some(bytes) = element_bytes(element) else { return false };
        match self {
            Target::X86_64V3 => bytes >= 4,
            Target::X86_64V4 => element.float_kind() != Some(FloatKind::BFloat),
            Target::Aarch64Sve => self.is_scalable_element(element),
            Target::Riscv64V => self.is_scalable_element(element) && align >= bytes,
            _ => false,
        }
    }

    /// Whether it loads a vector from a vector of addresses.
    pub fn has_gather(self, element: Type, align: u64) -> bool {
        match self {
            Target::X86_64V4 => element_bytes(element) >= Some(4),
            Target::Aarch64Sve | Target::Riscv64V => self.has_masked_access(element, align),
            _ => false,
        }
    }

    /// Whether it stores a vector to a vector of addresses.
    pub fn has_scatter(self, element: Type, align: u64) -> bool {
        self.has_gather(element, align)
    }

    /// Whether LLVM computes a vector of addresses even for an access that is done lane by lane.
    pub fn prefers_vector_addresses(self) -> bool {
        self != Target::X86_64V3
    }

    /// Whether it stores the active lanes side by side, and loads them so.
    pub fn has_compress(self, element: Type) -> bool {
        match self {
            Target::X86_64V4 => element_bytes(element) >= Some(4) && !element.is_pointer(),
            Target::Riscv64V => self.has_masked_access(element, 8),
            _ => false,
        }
    }

    /// Whether it has an instruction that adds to buckets of this type from colliding lanes.
    pub fn has_histogram(self, element: Type) -> bool {
        self == Target::Aarch64Sve && element.is_int() && element_bytes(element).is_some()
    }

    /// Whether LLVM 22's back end lets `llvm.experimental.cttz.elts` count past the end of an all-false fixed vector.
    pub fn overcounts_fixed_lanes(self) -> bool {
        self == Target::Aarch64Sve
    }

    /// Whether the back end can interleave this many scalable vectors.
    pub fn has_scalable_group(self, factor: usize) -> bool {
        self.architecture() != Architecture::Aarch64 || matches!(factor, 2 | 4)
    }

    /// Whether LLVM fuses strided accesses into interleave groups.
    pub fn forms_interleave_groups(self) -> bool {
        !self.is_gpu()
    }

    /// Whether LLVM also forms groups that need a mask.
    pub fn forms_masked_interleave_groups(self) -> bool {
        self.max_vscale().is_some()
    }

    /// How it folds a loop's tail.
    pub fn tail_mask_style(self) -> TailMaskStyle {
        match self {
            Target::Aarch64Sve => TailMaskStyle::ActiveLaneMask,
            Target::Riscv64V => TailMaskStyle::ExplicitVectorLength,
            _ => TailMaskStyle::Compare,
        }
    }

    /// Whether LLVM folds the tail unasked.
    pub fn prefers_tail_folding(self) -> bool {
        self == Target::Riscv64V
    }

    /// How many lanes of the integer type `input` one instruction sums into each lane of `accumulator`.
    pub fn partial_reduction_scale(self, accumulator: Type, input: Type) -> Option<u32> {
        match (self, accumulator.int_bits()?, input.int_bits()?) {
            (Target::Aarch64Sve, 32, 8) | (Target::Aarch64Sve, 64, 16) => Some(4),
            (Target::Aarch64Sve, 64, 8) => Some(8),
            _ => None,
        }
    }

    /// Whether LLVM vectorizes a strict floating-point sum, in order.
    pub fn has_ordered_reductions(self) -> bool {
        self.max_vscale().is_some()
    }

    /// Whether LLVM vectorizes the remainder of a wide loop.
    pub fn vectorizes_epilogues(self) -> bool {
        self != Target::Riscv64V
    }

    /// How many registers the vectorizer may plan for. A GPU understates them, to hold interleaving down.
    pub fn register_count(self, class: RegisterClass) -> u32 {
        match (self, class) {
            _ if self.is_gpu() => 4,
            (Target::X86_64V3, _) | (Target::X86_64V4, RegisterClass::Scalar) => 16,
            (_, RegisterClass::Scalar) => 31,
            (_, RegisterClass::Vector) => 32,
        }
    }

    /// The highest UF that LLVM picks by itself at `vf`.
    pub fn max_interleave(self, vf: ElementCount) -> u32 {
        match self.architecture() {
            Architecture::Aarch64 => 2,
            _ if vf.is_scalar() => 1,
            Architecture::Amdgpu => 8,
            Architecture::X86 => 4,
            Architecture::Riscv if vf.scalable => 1,
            Architecture::Riscv => 2,
        }
    }
}
