//! What each target can do and what it costs, as LLVM 22 answers for it.

#![no_std]

mod identity;
mod language;
mod vectors;

pub use identity::{Architecture, Target};
pub use language::AddressSpaces;
pub use vectors::{RegisterClass, TailMaskStyle};
