//! What C means on each target. All are LP64: `int` has 32 bits, `long` and plain pointers 64.

use crate::{Architecture, Target};
use vplay_ir::FloatKind;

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
}
