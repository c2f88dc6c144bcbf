//! What C means on each target. All are LP64: `int` has 32 bits, `long` and plain pointers 64.

use crate::{Architecture, Target};
use vplay_ir::FloatKind;

/// The numbers of the address spaces that a source can name. Plain pointers are in space 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AddressSpaces {
    /// Global variables, and OpenCL's `global`.
    pub global: u32,
    /// OpenCL's `local` and HIP's `__shared__`.
    pub local: u32,
    /// String literals, constant tables and OpenCL's `constant`.
    pub constant: u32,
    /// The stack, and OpenCL's `private`.
    pub private: u32,
}

impl Target {
    /// Whether plain `char` is signed.
    pub fn is_char_signed(self) -> bool {
        matches!(self.architecture(), Architecture::Amdgpu | Architecture::X86)
    }

    /// The format of `long double`.
    pub fn long_double(self) -> FloatKind {
        match self.architecture() {
            Architecture::Amdgpu => FloatKind::Double,
            Architecture::X86 => FloatKind::X86Fp80,
            Architecture::Aarch64 | Architecture::Riscv => FloatKind::Fp128,
        }
    }

    /// Its address spaces; all 0 on a CPU.
    pub fn address_spaces(self) -> AddressSpaces {
        if self.is_gpu() { AddressSpaces { global: 1, local: 3, constant: 4, private: 5 } } else { Default::default() }
    }
}
