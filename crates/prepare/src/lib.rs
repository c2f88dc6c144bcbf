//! The scalar passes that make a loop canonical before it is vectorized. `docs/preparation.md` describes them.
//!
//! `pipeline` gives the order of the passes. They share `edit` and `graph` for changes, `pattern` and `range` for
//! questions about values, and `duplicate` and `promote` to keep SSA form where they copy code.

#![no_std]

extern crate alloc;

mod cfg;
mod dead_code;
mod duplicate;
mod edit;
mod graph;
mod guards;
mod hoist;
mod inductions;
mod inline;
mod lcssa;
mod loop_copy;
mod loop_simplify;
mod pattern;
mod pipeline;
mod promote;
mod range;
mod redundancy;
mod rotate;
mod simplify;
mod sink;
mod split;
mod unroll;
mod unswitch;

pub use dead_code::{remove_unreachable_blocks, remove_unused};
pub use duplicate::can_copy;
pub use edit::{insert_copy, replace};
pub use graph::{merge_into, split_after};
pub use loop_copy::{LoopCopy, Unrollable};
pub use pipeline::tidy;

use alloc::rc::Rc;
use inline::Inliner;
use vplay_ir::{Diagnostic, Function, Module, Value};

/// A function that is ready for the vectorizer.
#[derive(Clone, Debug)]
pub struct Prepared {
    /// The function. Wherever an edge can be split, each loop has a preheader, one latch and exit blocks of its own,
    /// and its values are used outside it only by PHIs in those blocks.
    pub function: Function,
    /// The note for the user, if the function's `optnone` was taken off.
    pub ignored_optnone: Option<Diagnostic>,
}

/// Prepares `function`, which belongs to `module`. Optimized IR only has its loops put in canonical form.
pub fn prepare(module: &Module, function: &Function) -> Prepared {
    let is_unoptimized =
        function.signature.attributes.has("optnone") || split::has_promotable_local(function);
    run(module, function, is_unoptimized, true)
}

/// Like [`prepare`], for a function that no optimizer has seen, such as one that the C front end has lowered.
pub fn prepare_unoptimized(module: &Module, function: &Function) -> Prepared {
    run(module, function, true, true)
}

/// Like [`prepare_unoptimized`], but a load of what the iteration before has stored stays a load.
pub fn prepare_unforwarded(module: &Module, function: &Function) -> Prepared {
    run(module, function, true, false)
}

/// Whether `phi` has taken the place of such a load.
pub fn is_forwarded(function: &Function, phi: Value) -> bool {
    function[phi].name.as_str().starts_with(hoist::FORWARDED)
}

fn run(
    module: &Module,
    function: &Function,
    is_unoptimized: bool,
    forwards_stores: bool,
) -> Prepared {
    let mut function = function.clone();
    let mut ignored_optnone = None;
    if is_unoptimized {
        ignored_optnone = strip_optnone(&mut function);
        let mut inliner = Inliner::new(module, &function);
        pipeline::optimize(&mut function, &mut inliner, forwards_stores);
    } else if graph::has_cycle(&function) {
        pipeline::canonicalize(&mut function);
    }
    Prepared {
        function,
        ignored_optnone,
    }
}

fn strip_optnone(function: &mut Function) -> Option<Diagnostic> {
    if !function.signature.attributes.has("optnone") {
        return None;
    }
    let has_loop = graph::has_cycle(function);
    let signature = Rc::make_mut(&mut function.signature);
    signature.attributes.remove("optnone");
    let message = alloc::format!(
        "`optnone` on `{}` is ignored, so that its loops can be vectorized",
        signature.name
    );
    has_loop.then(|| Diagnostic::note("optnone-ignored", signature.span, message))
}
