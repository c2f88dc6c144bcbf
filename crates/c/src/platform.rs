//! What C leaves to the target.

use alloc::format;
use alloc::string::String;
use vplay_ir::FloatKind;
use vplay_target::{Architecture, Target};

use crate::types::FloatFormat;

/// The address spaces of a GPU; a CPU has only the generic one, 0.
pub const GLOBAL_SPACE: u8 = 1;
pub const LOCAL_SPACE: u8 = 3;
pub const CONSTANT_SPACE: u8 = 4;
pub const PRIVATE_SPACE: u8 = 5;

#[derive(Clone, Copy)]
pub struct Platform {
    pub target: Target,
    pub signed_char: bool,
    pub signed_wchar: bool,
    pub long_double: FloatFormat,
    pub largest_vector_align: u64,
    /// Whether an unnamed bit-field aligns its struct as a named one does.
    pub unnamed_bit_fields_align: bool,
}

impl Platform {
    pub fn new(target: Target) -> Platform {
        let is_arm = target.architecture() == Architecture::Aarch64;
        Platform {
            target,
            signed_char: target.is_char_signed(),
            signed_wchar: !is_arm,
            long_double: match target.long_double() {
                FloatKind::X86Fp80 => FloatFormat::X87,
                FloatKind::Fp128 => FloatFormat::Quad,
                _ => FloatFormat::Double,
            },
            largest_vector_align: if is_arm { 16 } else { u64::MAX },
            unnamed_bit_fields_align: is_arm,
        }
    }

    pub fn is_gpu(&self) -> bool {
        self.target.is_gpu()
    }

    /// One of a GPU's address spaces, on this target.
    pub fn space(&self, space: u8) -> u8 {
        if self.is_gpu() { space } else { 0 }
    }

    pub fn pointer_bits(&self, space: u8) -> u32 {
        if self.is_gpu() && matches!(space, 2 | LOCAL_SPACE | PRIVATE_SPACE | 6) { 32 } else { 64 }
    }

    /// The `#define`s that name the target. None promises an instruction set, whose headers are not built in.
    pub fn macros(&self) -> String {
        let names = match self.target.architecture() {
            Architecture::Amdgpu => &format!("__AMDGPU__ __AMDGCN__ __{}__", self.target.name()),
            Architecture::X86 => "__x86_64__ __amd64__ __linux__",
            Architecture::Aarch64 => "__aarch64__ __linux__ __CHAR_UNSIGNED__",
            Architecture::Riscv => "__riscv __linux__ __CHAR_UNSIGNED__",
        };
        let mut flags = String::new();
        for name in names.split(' ') {
            flags += &format!("#define {name} 1\n");
        }
        let wchar = if self.signed_wchar { "int" } else { "unsigned" };
        let digits = self.long_double.fraction_bits() + 1;
        format!("{flags}#define __WCHAR_TYPE__ {wchar}\n#define __LDBL_MANT_DIG__ {digits}\n")
    }
}
