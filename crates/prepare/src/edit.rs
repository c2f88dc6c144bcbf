//! Small edits that several passes share.

use vplay_ir::{Builder, Function, Name, Position, Value};

/// `name` with `suffix`. What has no name stays so.
pub fn suffixed(name: &Name, suffix: &str) -> Name {
    if name.is_empty() { Name::default() } else { [name.as_str(), suffix].concat().into() }
}

/// A builder whose instructions get the origin and debug location of `model`.
pub fn builder_like(function: &mut Function, model: Value, position: Position) -> Builder<'_> {
    let (origin, mut metadata) = (function[model].origin, function[model].metadata.clone());
    metadata.retain(|kind, _| kind == "dbg");
    let mut builder = Builder::new(function, position);
    (builder.origin, builder.metadata) = (origin, metadata);
    builder
}

/// Replaces `old` with `new` everywhere, and erases it.
pub fn replace(function: &mut Function, old: Value, new: Value) {
    function.replace_all_uses(old, new);
    function.erase(old);
}

/// The one value other than itself that a PHI receives.
pub fn only_incoming(function: &Function, phi: Value) -> Option<Value> {
    let mut others = function.operands(phi).iter().copied().filter(|&value| value != phi);
    let first = others.next()?;
    others.all(|value| value == first).then_some(first)
}
