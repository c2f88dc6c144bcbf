//! Unrolls the short loops that ask for it with `#pragma unroll`.
//!
//! That lets the loop around them be vectorized, and gives a local array fixed indices, so that it can live in
//! registers. An outermost loop that gains neither stays, for the vectorizer.

use crate::duplicate::can_repeat;
use crate::graph::{body, conditional_branch, terminator};
use crate::loop_copy::Unrollable;
use alloc::vec::Vec;
use vplay_analysis::Analyses;
use vplay_ir::{Block, Constant, Function, HashMap, Loop, Op, Value, fold};

const MOST_TRIPS: usize = 64;
/// The most instructions that a loop may become.
const LARGEST_RESULT: usize = 2_000;

/// Unrolls the innermost of those loops that have a small constant trip count. Returns whether there were any.
pub fn run(function: &mut Function, analyses: &Analyses) -> bool {
    let mut changed = false;
    for id in analyses.loops.ids() {
        let the_loop = &analyses.loops[id];
        if let Some(unrollable) = unrollable(function, the_loop)
            && let Some(most) = most_trips(function, the_loop, unrollable.latch)
            && let Some(trips) = count_trips(function, &unrollable, most)
        {
            unrollable.unroll(function, trips);
            changed = true;
        }
    }
    changed
}

fn unrollable<'a>(function: &Function, the_loop: &'a Loop) -> Option<Unrollable<'a>> {
    let latch = the_loop.latch().filter(|_| the_loop.children.is_empty())?;
    let (_, if_true, if_false) = conditional_branch(function, latch)?;
    let mut targets = [if_true, if_false].into_iter();
    Some(Unrollable {
        preheader: the_loop.preheader?,
        blocks: &the_loop.blocks,
        latch,
        exit: targets.find(|target| !the_loop.blocks.contains(target))?,
    })
}

/// Up to how many iterations the loop should be unrolled; `None` if it is to stay.
fn most_trips(function: &Function, the_loop: &Loop, latch: Block) -> Option<usize> {
    let requested = requested_trips(function, latch)?;
    let blocks = &the_loop.blocks;
    let instructions = || blocks.iter().flat_map(|&it| function.instructions(it));
    let size = instructions().take(LARGEST_RESULT + 1).count();
    if size > LARGEST_RESULT {
        return None;
    }
    let leaves = |&block: &Block| {
        let successors = function.successors(block);
        block != latch && successors.iter().any(|next| !blocks.contains(next))
    };
    let gains =
        the_loop.parent.is_some() || instructions().any(|value| indexes_local(function, value));
    let is_legal =
        !blocks.iter().any(leaves) && instructions().all(|value| can_repeat(function, value));
    (gains && is_legal).then(|| requested.min(MOST_TRIPS).min(LARGEST_RESULT / size))
}

fn indexes_local(function: &Function, value: Value) -> bool {
    let mut base = value;
    while matches!(function[base].op, Op::Gep(_)) {
        base = function.operands(base)[0];
    }
    base != value && matches!(function[base].op, Op::Alloca { .. })
}

/// Up to how many iterations the loop's hints want unrolled.
fn requested_trips(function: &Function, latch: Block) -> Option<usize> {
    let names = [
        "llvm.loop.unroll.enable",
        "llvm.loop.unroll.full",
        "llvm.loop.unroll.count",
    ];
    let hint = function.loop_hint(terminator(function, latch), &names)?;
    hint.arguments().next().map_or(Some(usize::MAX), |count| {
        count.as_unsigned()?.try_into().ok()
    })
}

/// Runs what is constant in the loop until it exits, and returns how often it ran.
fn count_trips(function: &Function, the_loop: &Unrollable, most: usize) -> Option<usize> {
    let header = the_loop.blocks[0];
    let (condition, if_true, _) = conditional_branch(function, the_loop.latch)?;
    let read = |table: &HashMap<Value, Constant>, operand| {
        function
            .as_constant(operand)
            .or(table.get(&operand))
            .cloned()
    };
    let (mut previous, mut from) = (HashMap::default(), the_loop.preheader);
    for trip in 1..=most {
        let mut known = HashMap::default();
        for &block in the_loop.blocks {
            for value in body(function, block) {
                let instruction = &function[value];
                let constant = if !instruction.op.is_phi() {
                    let operands = instruction.operands().iter();
                    let operands: Option<Vec<_>> = operands.map(|&it| read(&known, it)).collect();
                    operands.and_then(|operands| {
                        let operands: Vec<_> = operands.iter().collect();
                        fold::evaluate(&instruction.op, instruction.ty, &operands)
                    })
                } else if block == header {
                    read(&previous, function.incoming_from(value, from)?)
                } else {
                    // It depends on the way taken.
                    None
                };
                known.extend(constant.map(|constant| (value, constant)));
            }
        }
        let is_true = known.get(&condition)?.as_signed()? != 0;
        if is_true != (if_true == header) {
            return Some(trip);
        }
        (previous, from) = (known, the_loop.latch);
    }
    None
}
