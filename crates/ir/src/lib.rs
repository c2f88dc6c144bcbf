//! LLVM IR: the model, its text form, the verifier, dominators and loops.

#![no_std]

extern crate alloc;

mod diagnostic;

pub use diagnostic::{Diagnostic, Label, Severity, Span};

/// A hash map with a fixed hasher, so that runs repeat exactly.
pub type HashMap<K, V> = hashbrown::HashMap<K, V, rustc_hash::FxBuildHasher>;
/// A hash set with a fixed hasher, so that runs repeat exactly.
pub type HashSet<K> = hashbrown::HashSet<K, rustc_hash::FxBuildHasher>;
