//! Fixes.
use crate::*;
impl Program {
    /// Tries fixes.
    pub fn fixes(&self, _: &Options) -> Result<alloc::vec::Vec<Fix>, Error> {
        Ok(alloc::vec::Vec::new())
    }
}
