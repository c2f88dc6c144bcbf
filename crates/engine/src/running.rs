//! Runs functions in the interpreter.
use crate::*;
impl Program {
    /// Compares the function before and after.
    pub fn check(&self, _: &Options, _: &CheckOptions) -> Result<Check, Error> {
        Err(Error::usage("the program has no function".into()))
    }

    /// Runs the vectorized function.
    pub fn trace(&self, _: &Options, _: &[Argument]) -> Result<Trace, Error> {
        Err(Error::usage("the program has no function".into()))
    }
}
