//! What each target can do and what it costs, as LLVM 22 answers for it.

#![no_std]

mod costs;
mod identity;
mod language;
mod vectors;

pub use costs::{Cost, Element, Operand, Operation};
pub use identity::{Architecture, Target};
pub use vectors::{RegisterClass, TailMaskStyle};
