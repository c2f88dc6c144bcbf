//! Moves a loop's exit test from its header to its latch, and guards the loop with a copy of it.

use crate::duplicate::Duplicator;
use crate::edit::{builder_like, is_token, speculate};
use crate::graph::{Shape, body, conditional_branch, jump_target, merge_into, move_loop_id, terminator};
use crate::pattern::is_constant;
use crate::promote::Temporaries;
use alloc::vec::Vec;
use vplay_ir::{BinaryOp, Block, Function, Intrinsic, LoopId, Op, Position, Value};

/// The most instructions, PHIs aside, of a header that is copied.
const LONGEST_HEADER: usize = 32;

/// Rotates the simplified loops whose latch does not exit. Returns whether there were any; they are no longer simplified.
pub fn run(function: &mut Function, shape: &Shape) -> bool {
    let mut temporaries = Temporaries::default();
    let (mut rotated, mut changed) = (Vec::new(), false);
    for id in shape.loops.ids().rev() {
        let header = shape.loops[id].header;
        let Some(latch) = shape.loops[id].latch().filter(|&latch| jump_target(function, latch) == Some(header)) else {
            continue;
        };
        if fold_latch(function, shape, id, latch).is_some() {
            changed = true;
        } else if rotate(function, shape, id, &mut temporaries).is_some() {
            rotated.push((latch, header));
        }
    }
    temporaries.promote(function);
    for &(latch, header) in &rotated {
        move_loop_id(function, latch, header);
        merge_into(function, latch, header);
    }
    changed || !rotated.is_empty()
}

/// The successors of `block`, if one is in the loop and one is not, in that order.
fn exit_test(function: &Function, shape: &Shape, id: LoopId, block: Block) -> Option<(Block, Block)> {
    let (_, a, b) = conditional_branch(function, block)?;
    match (shape.loops.contains(id, a), shape.loops.contains(id, b)) {
        (true, false) => Some((a, b)),
        (false, true) => Some((b, a)),
        _ => None,
    }
}

/// Folds a latch that only steps a counter into the exit test ahead of it, which needs no copy.
fn fold_latch(function: &mut Function, shape: &Shape, id: LoopId, latch: Block) -> Option<()> {
    let header = shape.loops[id].header;
    let &[test] = shape.cfg.predecessors(latch) else { return None };
    let is_step = |value: Value| {
        matches!(function[value].op, Op::Binary(BinaryOp::Add | BinaryOp::Sub) | Op::Gep(_))
            && matches!(function.operands(value), &[_, step] if is_constant(function, step))
    };
    if shape.loops.loop_of(test) != Some(id)
        || body(function, latch).nth(2).is_some()
        || !body(function, latch).all(is_step)
    {
        return None;
    }
    exit_test(function, shape, id, test)?;
    if test != header && exit_test(function, shape, id, header).is_some() {
        return None;
    }
    body(function, latch).collect::<Vec<_>>().into_iter().for_each(|step| speculate(function, step, test));
    move_loop_id(function, latch, test);
    function.retarget(test, latch, header);
    function.replace_predecessor(header, latch, test);
    function.erase_block(latch);
    Some(())
}

fn can_copy(function: &Function, value: Value) -> bool {
    match &function[value].op {
        Op::Alloca { .. } | Op::Opaque(_) => false,
        Op::Call(call) => {
            let has = |name| function.call_attribute(call, name, |_| ()).is_some();
            !has("convergent")
                && !has("noduplicate")
                && call.intrinsic != Some(Intrinsic::NoAliasScopeDecl)
                && !is_token(function, function[value].ty)
        }
        _ => true,
    }
}

fn rotate(function: &mut Function, shape: &Shape, id: LoopId, temporaries: &mut Temporaries) -> Option<()> {
    let (header, preheader) = (shape.loops[id].header, shape.loops[id].preheader?);
    let (first, exit) = exit_test(function, shape, id, header)?;
    let work = || body(function, header).skip_while(|&value| function[value].op.is_phi());
    if work().nth(LONGEST_HEADER).is_some() || !work().all(|value| can_copy(function, value)) {
        return None;
    }
    jump_target(function, preheader)?;
    let copies = Duplicator::new(function, temporaries, header).copy(function, preheader, preheader, &[first, exit]);
    let (condition, if_true, if_false) = conditional_branch(function, header)?;
    function.erase(terminator(function, preheader));
    let mut builder = builder_like(function, terminator(function, header), Position::end_of(preheader));
    builder.branch(*copies.get(&condition).unwrap_or(&condition), if_true, if_false);
    Some(())
}
