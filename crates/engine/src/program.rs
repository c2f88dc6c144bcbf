//! A source that has been read, and the requests it answers.

use alloc::string::String;
use alloc::vec::Vec;

use crate::source::Source;
use crate::*;

/// A source that has been read.
pub struct Program {
    info: ProgramInfo,
}

impl Program {
    /// Reads a source. Its errors are in [`Program::info`].
    pub fn open(text: &str, options: &OpenOptions) -> Program {
        let (source, diagnostics) = match Source::new(text, options.positions) {
            Ok(source) => (source, Vec::new()),
            Err(error) => (Source::default(), alloc::vec![Source::default().diagnostic(error)]),
        };
        let language = options.language.unwrap_or_else(|| source.language());
        let target = options.target.unwrap_or_default();
        let valid = diagnostics.is_empty();
        Program { info: ProgramInfo { valid, language, target, diagnostics, functions: Vec::new() } }
    }

    /// What reading the source found.
    pub fn info(&self) -> &ProgramInfo {
        &self.info
    }

    /// Vectorizes one function.
    pub fn vectorize(&self, options: &Options) -> Result<Report, Error> {
        options.vf.validate().and(options.uf.validate()).map_err(Error::usage)?;
        Ok(Report::default())
    }

    /// Prints the whole module.
    pub fn emit_module(&self, _: &Options, _: Emit) -> Result<String, Error> {
        Err(Error::usage("the program has no function".into()))
    }

    /// Estimates one loop.
    pub fn estimate(&self, _: &Options) -> Result<Estimate, Error> {
        Err(Error::usage("the program has no function".into()))
    }

    /// Tries fixes.
    pub fn fixes(&self, _: &Options) -> Result<Vec<Fix>, Error> {
        Ok(Vec::new())
    }

    /// Compares the function before and after.
    pub fn check(&self, _: &Options, _: &CheckOptions) -> Result<Check, Error> {
        Err(Error::usage("the program has no function".into()))
    }

    /// Runs the vectorized function.
    pub fn trace(&self, _: &Options, _: &[Argument]) -> Result<Trace, Error> {
        Err(Error::usage("the program has no function".into()))
    }

    /// The `opt | llc` command.
    pub fn llvm_command(&self, _: &Options) -> Result<String, Error> {
        Err(Error::usage("the program has no function".into()))
    }
}
