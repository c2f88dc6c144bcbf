//! The scalar passes that make a loop canonical before it is vectorized. `docs/preparation.md` describes them.

#![no_std]

extern crate alloc;

mod dead_code;
mod edit;
mod graph;
mod lcssa;
mod loop_simplify;
mod promote;

use alloc::rc::Rc;
use alloc::vec::Vec;
use graph::Shape;
use vplay_ir::{Diagnostic, Function, Module};

/// A function that is ready for the vectorizer.
#[derive(Clone, Debug)]
pub struct Prepared {
    /// The function. Wherever an edge can be split, each loop has a preheader, one latch and exit blocks of its own,
    /// and its values are used outside it only by PHIs in those blocks.
    pub function: Function,
    /// What the user should know about the changes.
    pub notes: Vec<Diagnostic>,
}

/// Prepares `function`, which belongs to `module`. Optimized IR only has its loops put in canonical form, and a function
/// without loops stays as it is.
pub fn prepare(_module: &Module, function: &Function) -> Prepared {
    let (mut function, mut notes) = (function.clone(), Vec::new());
    if Shape::of(&function).loops.ids().next().is_some() {
        strip_optnone(&mut function, &mut notes);
        dead_code::remove_debug_records(&mut function);
        dead_code::remove_unreachable_blocks(&mut function);
        let shape = loop_simplify::run(&mut function);
        lcssa::run(&mut function, &shape);
    }
    Prepared { function, notes }
}

/// Like [`prepare`], for a function that no optimizer has seen, such as one that the C front end has lowered.
pub fn prepare_unoptimized(module: &Module, function: &Function) -> Prepared {
    prepare(module, function)
}

fn strip_optnone(function: &mut Function, notes: &mut Vec<Diagnostic>) {
    if function.signature.attributes.has("optnone") {
        let signature = Rc::make_mut(&mut function.signature);
        signature.attributes.remove("optnone");
        let message =
            alloc::format!("`optnone` on `{}` is ignored, so that its loops can be vectorized", signature.name);
        notes.push(Diagnostic::note("optnone-ignored", signature.span, message));
    }
}
