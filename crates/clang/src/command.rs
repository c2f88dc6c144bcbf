//! The command for one round. All flags stand here, for the command line, the page and the tests alike.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use vplay_c::{Include, Unit};
use vplay_target::{Target, scalar_ir};

use crate::{Dialect, headers};

/// A source, and how to compile it.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The source and the user's headers.
    pub unit: Unit<'a>,
    /// Its language.
    pub dialect: Dialect,
    /// The target that was asked for. Without one, clang gets the default, and rustc its host.
    pub target: Option<Target>,
    /// As clang's `-ffast-math`.
    pub fast_math: bool,
    /// As after `-std=`, or Rust's edition.
    pub standard: Option<&'a str>,
    /// The templates to instantiate, such as `softmax<float, 256>`.
    pub instantiate: &'a [String],
}

/// What to run in the source's folder. It prints IR.
#[derive(Clone, Debug)]
pub struct Command {
    /// The same for the same command on the same files.
    pub id: String,
    /// The arguments, each one word.
    pub arguments: Vec<String>,
    /// The text for its standard input.
    pub input: String,
    /// Paths and texts of files to put in an empty folder, which clang must be given as `-iprefix FOLDER/`.
    pub files: Vec<(String, String)>,
    /// The `#include` lines that the source starts with, which are worth precompiling.
    pub preamble: String,
}

/// What a command did.
#[derive(Clone, Copy)]
pub struct Answer<'a> {
    /// Whether its exit status was 0.
    pub succeeded: bool,
    /// Its standard output.
    pub output: &'a str,
    /// Its standard error.
    pub messages: &'a str,
}

/// What earlier rounds have shown to be needed.
#[derive(Default)]
pub(crate) struct Extras {
    /// The lines that follow the source, to instantiate its templates.
    pub anchors: String,
    /// Standard headers that the source forgot.
    pub assumed: Vec<&'static str>,
    /// Whether a header that is not found is skipped.
    pub skips_missing: bool,
    /// Whether clang has refused [`PRAGMAS`].
    pub is_old_clang: bool,
    /// Whether OpenMP has made clang call its run-time library, which a GPU program without offloading lacks.
    pub skips_openmp: bool,
    /// Whether `#pragma unroll` has made more IR than vplay reads.
    pub keeps_loops_rolled: bool,
}

/// The meaning that the built-in front end gives to code.
const MEANING: &str = "-fno-math-errno -ffp-contract=off -D__vplay__ \
    -Xclang -ffloat16-excess-precision=none -Xclang -fbfloat16-excess-precision=none";

/// Keeps a loop that fills or copies from becoming a call of `memset` or `memcpy`.
const KEEP_LOOPS: &str = "-mllvm -disable-loop-idiom-all";

/// Loops stay scalar even if a pragma asks for vectors. A loop is unrolled only in full, and only if a pragma asks for
/// that: partial unrolling comes after LLVM's vectorizer too. Older versions than 22 refuse the first option.
const PRAGMAS: &str =
    "-mllvm -opt-disable=loop-vectorize,loop-unroll -mllvm -unroll-full-max-count=64";

/// Lines and columns, for `places`.
const LOCATIONS: &str = "-gline-tables-only -gcolumn-info -fdebug-compilation-dir=.";

/// One message a line, for `messages`. What the optimizer left undone is vplay's to do.
const MESSAGES: &str = "-fno-caret-diagnostics -fno-color-diagnostics -Wno-pass-failed -Wno-psabi \
    -Wno-unused-command-line-argument -Wno-pragma-once-outside-header";

/// What C allowed before C99.
const OLD_C: &str = "-Wno-error=implicit-int -Wno-error=implicit-function-declaration \
    -Wno-error=int-conversion -Wno-error=incompatible-pointer-types";

/// The device's side alone, with no ROCm. A `__device__` function stays, even if no kernel calls it.
const HIP: &str = "-x hip --cuda-device-only -nogpulib -nogpuinc -fuse-cuid=none \
    -mllvm -amdgpu-internalize-symbols=0 -iwithprefixbefore include";

impl Command {
    pub(crate) fn new(request: &Request, extras: &Extras) -> Command {
        let mut command = Command {
            id: String::new(),
            arguments: Vec::new(),
            input: request.unit.source().into(),
            files: Vec::new(),
            preamble: String::new(),
        };
        if request.dialect == Dialect::Rust {
            command.for_rustc(request);
        } else {
            command.for_clang(request, extras);
        }
        command.add("-o - -");
        command.id = command.fingerprint(request.unit);
        command
    }

    /// Adds flags of vplay's own. What the user wrote is pushed whole, and never split.
    fn add(&mut self, flags: &str) {
        self.arguments
            .extend(flags.split_whitespace().map(String::from));
    }

    fn for_rustc(&mut self, request: &Request) {
        let edition = request.standard.unwrap_or("2021");
        self.add(&scalar_ir::RUSTC.replace("--edition=2021", ""));
        self.arguments.push(format!("--edition={edition}"));
        self.add("--crate-name=source --error-format=short -A dead_code");
        self.add("-C debuginfo=line-tables-only -C codegen-units=1 -C link-dead-code");
        // rustc has no library for a GPU. Its host's IR then gets the GPU's rules, as pasted IR does.
        if let Some(target) = request.target.filter(|target| !target.is_gpu()) {
            self.add(&format!(
                "--target={} -C target-cpu={}",
                target.triple(),
                target.cpu()
            ));
        }
    }

    fn for_clang(&mut self, request: &Request, extras: &Extras) {
        self.add_language(request);
        self.add(MEANING);
        // For a GPU, OpenMP makes clang get the locals whose address is taken from a run-time library.
        if extras.skips_openmp {
            self.add("-Wsource-uses-openmp");
        } else if !request.target.unwrap_or_default().is_gpu() || uses_openmp(request.unit.text) {
            self.add("-fopenmp-simd");
        }
        if request.fast_math {
            self.add("-ffast-math -Wno-overriding-option");
        }
        for flags in [scalar_ir::CLANG, KEEP_LOOPS, LOCATIONS, MESSAGES] {
            self.add(flags);
        }
        if !extras.is_old_clang {
            self.add(PRAGMAS);
            // No loop is under a threshold of 1, but a pragma raises it. A threshold of 0 silences the pragma too.
            let threshold = u8::from(!extras.keeps_loops_rolled);
            self.add(&format!("-mllvm -unroll-threshold={threshold}"));
        }
        for define in request.unit.defines {
            self.arguments.push(format!("-D{define}"));
        }
        for folder in request.unit.folders {
            // A path that starts with `@` or `-` would be taken for something else.
            let lead = if folder.starts_with(['@', '-', '=']) || folder.is_empty() {
                "./"
            } else {
                ""
            };
            self.arguments.push(format!("-I{lead}{folder}"));
        }

        let mut forced = extras.assumed.clone();
        if request.dialect.is_hip() {
            self.files = headers::for_gpu();
            // An instance may name `half` where the source does not.
            let all_text = format!("{}{}", request.unit.text, extras.anchors);
            forced.splice(0..0, headers::in_force(&all_text));
        }
        for header in forced {
            self.add(&format!("-include {header}"));
        }
        if extras.skips_missing {
            self.files.extend(headers::stand_ins(request.unit));
            // A skipped header may have defined a macro that an `#if` reads.
            self.add("-iwithprefix missing -Werror=undef");
        } else {
            self.preamble = preamble(request.unit);
        }
        self.input += &extras.anchors;
    }

    fn add_language(&mut self, request: &Request) {
        let target = request.target.unwrap_or_default();
        let (option, standard) = match request.dialect {
            Dialect::C => ("-std", "gnu17"),
            Dialect::OpenCl => ("-cl-std", "CL2.0"),
            _ => ("-std", "gnu++20"),
        };
        match request.dialect {
            Dialect::Hip | Dialect::Cuda => {
                self.add(&format!("{HIP} --offload-arch={}", target.cpu()))
            }
            Dialect::OpenCl => self.add("-x cl -D__OPENCL_VERSION__=200"),
            Dialect::Cpp => self.add("-x c++"),
            _ => self.add(&format!("-x c {OLD_C}")),
        }
        if !request.dialect.is_hip() {
            self.add(target.clang_flags());
        }
        if request.dialect == Dialect::Cuda {
            self.add_cuda_macros(request.unit.defines);
        }
        let standard = request.standard.unwrap_or(standard);
        self.arguments.push(format!("{option}={standard}"));
    }

    fn add_cuda_macros(&mut self, own: &[String]) {
        let toolkit = [
            "__CUDACC_VER_MAJOR__=12",
            "__CUDACC_VER_MINOR__=4",
            "CUDART_VERSION=12040",
        ];
        let name_of = |define: &str| String::from(define.split('=').next().unwrap_or(define));
        for define in vplay_c::CUDA_MACROS.split(' ').chain(toolkit) {
            if !own.iter().any(|other| name_of(other) == name_of(define)) {
                self.arguments.push(format!("-D{define}"));
            }
        }
    }

    /// FNV-1a, which gives the same on every machine.
    fn fingerprint(&self, unit: Unit) -> String {
        let names = unit.files[1..].iter().map(|file| file.name.as_str());
        let headers = &unit.text[unit.files[0].range.end..];
        let parts = self.arguments.iter().map(String::as_str).chain(names);
        let mut hash = 0xcbf2_9ce4_8422_2325_u64;
        for part in parts.chain([self.input.as_str(), headers]) {
            for byte in part.bytes().chain([0xff]) {
                hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
            }
        }
        format!("{hash:016x}")
    }
}

/// The system headers that the source includes before it says anything else. Reading them twice changes nothing.
fn preamble(unit: Unit) -> String {
    let source = unit.source();
    let mut words = vplay_c::words(source).peekable();
    let mut lines = String::new();
    for (include, range) in Include::all_in(source) {
        let is_next = words.peek().is_some_and(|word| word.start == range.start);
        if !is_next || include.is_quoted || unit.find(0, include).is_some() {
            break;
        }
        while words.next_if(|word| word.start < range.end).is_some() {}
        lines += &format!("#include <{}>\n", include.name);
    }
    lines
}

/// Whether `text` may have an OpenMP pragma, as `#pragma omp` or as `_Pragma("omp …")`.
fn uses_openmp(text: &str) -> bool {
    let mut words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    words.any(|word| word == "omp")
}
