//! Reads a loop's metadata.

use alloc::rc::Rc;
use vplay_ir::{Block, Function, Metadata, MetadataNode};

/// The first entry with one of these `names` in the id of the loop that `latch` closes.
pub fn loop_hint(function: &Function, latch: Block, names: &[&str]) -> Option<Rc<MetadataNode>> {
    let context = &function.context;
    let id = context.node(function[function.terminator(latch)?].metadata.get("llvm.loop")?)?;
    let mut hints = id.operands().filter_map(|hint| context.node(hint));
    hints.find(|hint| hint.operand(0).and_then(Metadata::as_str).is_some_and(|name| names.contains(&name)))
}
