//! The targets, and how a module names one.

use vplay_ir::{DataLayout, Module};

/// A processor that vplay compiles for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Target {
    /// AMD CDNA 2 (MI200).
    #[default]
    Gfx90a,
    /// AMD CDNA 3 (MI300).
    Gfx942,
    /// AMD RDNA 3, with 32 work-items a wave.
    Gfx1100,
    /// x86-64 with AVX2.
    X86_64V3,
    /// x86-64 with AVX-512, tuned to 256-bit vectors.
    X86_64V4,
    /// Armv9-A, which has SVE2 and dot products.
    Aarch64Sve,
    /// RV64GCV.
    Riscv64V,
}

/// An instruction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Architecture {
    /// `amdgcn`.
    Amdgpu,
    /// `x86_64`.
    X86,
    /// `aarch64`.
    Aarch64,
    /// `riscv64`.
    Riscv,
}

impl Target {
    /// Every target, the default first.
    pub const ALL: [Target; 7] = {
        use Target::*;
        [Gfx90a, Gfx942, Gfx1100, X86_64V3, X86_64V4, Aarch64Sve, Riscv64V]
    };

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        ["gfx90a", "gfx942", "gfx1100", "x86-64-v3", "x86-64-v4", "aarch64-sve", "riscv64-v"][self as usize]
    }

    /// The target called `name`.
    pub fn from_name(name: &str) -> Option<Target> {
        Target::ALL.into_iter().find(|target| target.name() == name)
    }

    /// Its instruction set.
    pub fn architecture(self) -> Architecture {
        match self {
            Target::Gfx90a | Target::Gfx942 | Target::Gfx1100 => Architecture::Amdgpu,
            Target::X86_64V3 | Target::X86_64V4 => Architecture::X86,
            Target::Aarch64Sve => Architecture::Aarch64,
            Target::Riscv64V => Architecture::Riscv,
        }
    }

    /// Whether it is an AMD GPU.
    pub fn is_gpu(self) -> bool {
        self.architecture() == Architecture::Amdgpu
    }

    /// Its `target triple`.
    pub fn triple(self) -> &'static str {
        match self.architecture() {
            Architecture::Amdgpu => "amdgcn-amd-amdhsa",
            Architecture::X86 => "x86_64-unknown-linux-gnu",
            Architecture::Aarch64 => "aarch64-unknown-linux-gnu",
            Architecture::Riscv => "riscv64-unknown-linux-gnu",
        }
    }

    /// Its `target datalayout`.
    pub fn data_layout_text(self) -> &'static str {
        match self.architecture() {
            Architecture::Amdgpu => {
                "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32\
                 -p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256\
                 -v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
            }
            Architecture::X86 => "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128",
            Architecture::Aarch64 => {
                "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
            }
            Architecture::Riscv => "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128",
        }
    }

    /// Its sizes and alignments.
    pub fn data_layout(self) -> DataLayout {
        DataLayout::parse(self.data_layout_text())
    }

    /// Its `"target-cpu"`.
    pub fn cpu(self) -> &'static str {
        match self {
            Target::Aarch64Sve => "generic",
            Target::Riscv64V => "generic-rv64",
            _ => self.name(),
        }
    }

    /// The `"target-features"` that its [`cpu`](Target::cpu) does not imply; empty if there are none.
    pub fn features(self) -> &'static str {
        match self {
            Target::Aarch64Sve => "+dotprod,+fullfp16,+neon,+sve,+sve2,+v9a",
            Target::Riscv64V => "+64bit,+a,+c,+d,+f,+m,+v",
            _ => "",
        }
    }

    /// The options that make clang compile for it.
    pub fn clang_flags(self) -> &'static str {
        [
            "--target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib",
            "--target=amdgcn-amd-amdhsa -mcpu=gfx942 -nogpulib",
            "--target=amdgcn-amd-amdhsa -mcpu=gfx1100 -nogpulib",
            "--target=x86_64-unknown-linux-gnu -march=x86-64-v3",
            "--target=x86_64-unknown-linux-gnu -march=x86-64-v4",
            "--target=aarch64-unknown-linux-gnu -march=armv9-a",
            "--target=riscv64-unknown-linux-gnu -march=rv64gcv",
        ][self as usize]
    }

    /// The target nearest to a triple, a `"target-cpu"` and `"target-features"`, any of which may be empty.
    fn detect(triple: &str, cpu: &str, features: &str) -> Option<Target> {
        let has = |feature: &str| features.split(',').any(|word| word.strip_prefix('+') == Some(feature));
        let is_gpu = cpu.starts_with("gfx");
        let is_v4 = cpu == "x86-64-v4" || has("avx512f") || AVX512_CPUS.contains(&cpu);
        let gpu = match cpu.strip_prefix("gfx").unwrap_or("").as_bytes() {
            [b'9', b'4' | b'5', ..] => Target::Gfx942,
            [b'1', ..] => Target::Gfx1100,
            _ => Target::Gfx90a,
        };
        let x86 = if is_v4 { Target::X86_64V4 } else { Target::X86_64V3 };
        match triple.split('-').next().unwrap_or("") {
            "amdgcn" => Some(gpu),
            "x86_64" | "x86_64h" | "amd64" | "i386" | "i486" | "i586" | "i686" => Some(x86),
            "aarch64" | "arm64" | "arm64e" => Some(Target::Aarch64Sve),
            "riscv64" => Some(Target::Riscv64V),
            "" if is_gpu => Some(gpu),
            "" if is_v4 || cpu.starts_with("x86-64") || has("sse2") => Some(x86),
            "" if has("sve") || has("neon") => Some(Target::Aarch64Sve),
            "" if cpu.contains("rv64") => Some(Target::Riscv64V),
            _ => None,
        }
    }

    /// The target that a module names by its triple and by the first function that has a processor or features.
    pub fn of_module(module: &Module) -> Option<Target> {
        let mut named = module.functions.iter().map(|function| {
            let read = |name| function.signature.attributes.get(name).unwrap_or("");
            (read("target-cpu"), read("target-features"))
        });
        let (cpu, features) = named.find(|&words| words != ("", "")).unwrap_or_default();
        Target::detect(&module.context.triple, cpu, features)
    }
}

const AVX512_CPUS: [&str; 9] = [
    "skylake-avx512",
    "skx",
    "cascadelake",
    "icelake-client",
    "icelake-server",
    "tigerlake",
    "sapphirerapids",
    "znver4",
    "znver5",
];

#[cfg(test)]
mod tests {
    use super::Target;

    #[test]
    fn every_target_is_found_from_its_own_words() {
        for target in Target::ALL {
            assert_eq!(Target::from_name(target.name()), Some(target));
            assert_eq!(Target::detect(target.triple(), target.cpu(), target.features()), Some(target));
            assert_eq!(Target::detect("", target.cpu(), target.features()), Some(target));
        }
    }

    #[test]
    fn other_processors_map_to_the_nearest_target() {
        assert_eq!(Target::detect("amdgcn--", "gfx1201", ""), Some(Target::Gfx1100));
        assert_eq!(Target::detect("amdgcn-amd-amdhsa", "gfx950", ""), Some(Target::Gfx942));
        assert_eq!(Target::detect("x86_64-pc-windows-msvc", "x86-64", "-avx512f"), Some(Target::X86_64V3));
        assert_eq!(Target::detect("x86_64-apple-darwin", "", "+avx2,+avx512f"), Some(Target::X86_64V4));
        assert_eq!(Target::detect("i486-pc-linux-gnu", "", ""), Some(Target::X86_64V3));
        assert_eq!(Target::detect("nvptx64-nvidia-cuda", "sm_80", ""), None);
        assert_eq!(Target::detect("", "", ""), None);
    }
}
