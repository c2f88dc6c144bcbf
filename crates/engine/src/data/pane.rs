//! Printed text with the links that tie it to the source and the plan.

use alloc::string::String;
use alloc::vec::Vec;

use serde::Serialize;

use super::Span;

/// A printed function or plan.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Pane {
    /// The text.
    pub text: String,
    /// The instructions or recipes, in order. In JavaScript they are packed: read them with `paneItems`.
    #[cfg_attr(feature = "typescript", tsify(type = "Uint32Array"))]
    pub items: Vec<Item>,
    /// Each place that names a value, in order. In JavaScript they are packed: read them with `paneMentions`.
    #[cfg_attr(feature = "typescript", tsify(type = "Uint32Array"))]
    pub mentions: Vec<Mention>,
    /// The blocks, in order.
    pub blocks: Vec<Block>,
}

/// An instruction or recipe of a pane, with its origin.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Item {
    /// Its place in the pane's text.
    pub span: Span,
    /// The place in the source that it comes from.
    pub source: Option<Span>,
    /// The id of the recipe that it is or that made it. The plans of one function share no id.
    pub recipe: Option<u32>,
    /// Its unrolled part.
    pub part: Option<u32>,
    /// Its lane, if it serves only one. A negative lane counts from the end: -1 is the last.
    pub lane: Option<i32>,
    /// Why it is there.
    pub role: Role,
}

/// Why an instruction is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Role {
    /// It does the work of its recipe or source expression.
    Plain,
    /// It copies a scalar to every lane.
    Broadcast,
    /// It puts a lane's scalar into a vector.
    Pack,
    /// It takes a lane out of a vector.
    Extract,
    /// It is a slice of a broken PHI, or cuts or rejoins one.
    Slice,
    /// It belongs to a runtime check or a trip count.
    Check,
}

/// A place in a pane that names a value.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Mention {
    /// The place in the pane's text.
    pub span: Span,
    /// The same number for all mentions of one value in this pane.
    pub value: u32,
    /// Whether this is where the value is defined.
    pub definition: bool,
}

/// A block of a pane.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Block {
    /// Its name, such as `vector.body`.
    pub name: String,
    /// Its place in the pane's text, from its label to the end of its last line.
    pub span: Span,
    /// Whether it lies outside the main vector loops (outside all loops, if none is vectorized), and so can be folded away.
    pub skeleton: bool,
}
