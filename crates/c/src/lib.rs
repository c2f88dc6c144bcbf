//! The C front end: preprocesses, parses and checks C, OpenCL or HIP, and lowers it to IR as `clang -O0` would, but
//! with the facts that clang gives only to its optimizer.
//!
//! Every instruction has the span of its expression. For edits of the source, three spans are promised: a function's
//! is its name, an argument's is its parameter's name, and a loop's branches start at its keyword.

#![no_std]

extern crate alloc;

mod ast;
mod check;
mod dialect;
mod lex;
mod library;
mod limits;
mod lower;
mod parse;
mod platform;
mod preprocess;
mod report;
mod types;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use vplay_ir::{Diagnostic, Module};
use vplay_target::Target;

use check::Checker;
use dialect::Dialect;
use lex::Names;
use platform::Platform;
use report::{Loc, Report};

/// How to compile.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Sets the triple, the layout and what C leaves to the implementation.
    pub target: Target,
    /// As clang's `-ffast-math`.
    pub fast_math: bool,
}

/// How often a source is read again with the standard headers that it forgot.
const RETRIES: usize = 3;

/// Compiles one translation unit. There is a module unless a diagnostic is an error.
pub fn compile(source: &str, options: &Options) -> (Option<Module>, Vec<Diagnostic>) {
    let dialect = if source.len() > limits::SOURCE_BYTES { Dialect::C } else { Dialect::of(source) };
    let (mut names, mut assumed) = (Names::default(), Vec::new());
    for retries_left in (0..=RETRIES).rev() {
        let mut report = Report::default();
        for &(header, name, loc) in &assumed {
            report.missing_include(header, names.text(name), loc);
        }
        let headers = dialect.header().into_iter().chain(assumed.iter().map(|&(header, ..)| header));
        let module = translate(source, &prelude(options, headers), options, dialect, &mut names, &mut report);
        report.missing_headers.retain(|(header, ..)| assumed.iter().all(|(known, ..)| known != header));
        if report.missing_headers.is_empty() || retries_left == 0 || report.refused() {
            return (module, report.finish(&names, &|is_cpp| clang_command(options, dialect, is_cpp)));
        }
        assumed.extend(report.missing_headers.iter().map(|&(header, name, loc)| (header, name, Loc::at(loc.span))));
    }
    (None, Vec::new())
}

fn translate(
    source: &str,
    prelude: &str,
    options: &Options,
    dialect: Dialect,
    names: &mut Names,
    report: &mut Report,
) -> Option<Module> {
    if source.len() > limits::SOURCE_BYTES {
        report.refuse(
            Loc::default(),
            format!("the source is larger than the limit of {} MiB", limits::SOURCE_BYTES >> 20),
        );
        return None;
    }
    let platform = Platform::new(options.target);
    let preprocess::Preprocessed { tokens, included } =
        preprocess::preprocess(source, prelude, platform, names, report);
    let program = parse::parse(&tokens, Checker::new(platform, dialect, included, names, report));
    if report.has_errors() {
        if let Some((loc, what)) = dialect::cpp_evidence(&tokens, names).filter(|_| !report.refused()) {
            report.not_c(loc, &what);
        }
        return None;
    }
    drop(tokens);
    let module = lower::lower(&program, names, options, dialect, report);
    (!report.has_errors()).then_some(module)
}

/// The text that is read before the source.
fn prelude<'a>(options: &Options, headers: impl Iterator<Item = &'a str>) -> String {
    let mut text = Platform::new(options.target).macros() + include_str!("../include/predefined.h");
    text += if options.fast_math { "#define __FAST_MATH__ 1\n" } else { "" };
    text.extend(headers.flat_map(|header| ["#include <", header, ">\n"]));
    text
}

/// The command that turns the source into scalar IR.
fn clang_command(options: &Options, dialect: Dialect, is_cpp: bool) -> String {
    let target = match dialect {
        Dialect::Hip if options.target.is_gpu() => &format!("--offload-arch={}", options.target.name()),
        Dialect::Hip => "--offload-arch=gfx90a",
        _ => options.target.clang_flags(),
    };
    let (language, math) = (dialect.clang_flags(is_cpp), if options.fast_math { " -ffast-math" } else { "" });
    format!(
        "clang {language} {target} -O2{math} -fno-vectorize -fno-slp-vectorize -fno-unroll-loops \
         -fno-discard-value-names -S -emit-llvm -o - FILE"
    )
}
