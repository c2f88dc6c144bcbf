//! LLVM IR: the model, its text form, the verifier, dominators and loops.
//!
//! A [`Function`] stands alone: it owns its values and constants, and shares a [`Context`] with the rest of its
//! [`Module`]. A pass therefore needs only `&mut Function`, and a slider step clones one function.

#![no_std]

extern crate alloc;

mod attributes;
mod builder;
mod call;
mod cfg;
mod combiner;
mod constant;
mod context;
mod data_layout;
mod diagnostic;
mod dominators;
mod effects;
mod entity;
mod flags;
mod float;
pub mod fold;
mod function;
mod hints;
mod intrinsic;
mod loops;
mod metadata;
mod module;
mod name;
mod op;
mod operators;
mod order;
mod origin;
pub mod parse;
pub mod print;
mod sorting;
mod types;
pub mod verify;

pub use attributes::{Attribute, AttributeForm, Attributes};
pub use builder::{Builder, Position};
pub use call::{Bundle, CallSite, Callee};
pub use cfg::Cfg;
pub use combiner::{Combiner, ScanKind};
pub use constant::{Constant, ConstantExpression, ConstantKind, sign_extend, truncate};
pub use context::{Context, Symbol};
pub use data_layout::DataLayout;
pub use diagnostic::{Diagnostic, Label, Severity, Span};
pub use dominators::{Dominators, reverse_postorder};
pub use effects::Effects;
pub use entity::{Entity, SideTable, entry, entry_mut};
pub use flags::Flags;
pub use float::FloatKind;
pub use function::{Block, Function, Instruction, Value};
pub use hints::LoopHint;
pub use intrinsic::{Intrinsic, write_type_suffix};
pub use loops::{Loop, LoopId, Loops};
pub use metadata::{Attachments, Metadata, MetadataField, MetadataNode};
pub use module::{GlobalVariable, Module, Parameter, Signature};
pub use name::Name;
pub use op::{Access, Op, Opaque, OpaquePiece};
pub use operators::{BinaryOp, CastOp, FloatPredicate, IntPredicate};
pub use order::{Ends, Links};
pub use origin::{Lane, Origin, Role};
pub use sorting::Arrange;
pub use types::{Compound, CompoundId, ElementCount, Scalar, Type};

/// A hash map with a fixed hasher, so that runs repeat exactly.
pub type HashMap<K, V> = hashbrown::HashMap<K, V, rustc_hash::FxBuildHasher>;
/// A hash set with a fixed hasher, so that runs repeat exactly.
pub type HashSet<K> = hashbrown::HashSet<K, rustc_hash::FxBuildHasher>;
