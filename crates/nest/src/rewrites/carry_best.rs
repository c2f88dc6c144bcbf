//! Carries the element at the best index so far, in place of loading it again.
//!
//! ```text
//! if (a[i] > a[best]) best = i;         if (a[i] > value) best = i, value = a[i];
//! ```
//!
//! Legal because nothing in the loop stores to the array, so `a[best]` is still what was loaded
//! when `best` was set. What is left is an ordinary argmax.

use super::{add_phi, on_entry};
use crate::simple_loop::{SimpleLoop, builder_like, is_load, is_store, pointer_of};
use crate::step::{Applied, Reshaping};
use alloc::borrow::Cow;
use vplay_analysis::{Analyses, NestAnalysis};
use vplay_ir::{CastOp, Flags, Function, Op, Position, Value};
use vplay_prepare::replace;

/// A load of the element at `best`, and the load of the element that may replace it.
struct Reload {
    load: Value,
    candidate: Value,
    /// The select that gives the next `best`.
    update: Value,
    /// The position of `best` among its operands.
    kept_at: usize,
}

pub(super) fn carry_best(
    function: &mut Cow<Function>,
    analyses: &Analyses,
    the_loop: &SimpleLoop,
) -> Option<Applied> {
    let reload = the_loop
        .instructions(function)
        .find_map(|value| as_reload(function, analyses, the_loop, value))?;
    let function = function.to_mut();
    let first = on_entry(function, the_loop, reload.load);
    let phi = add_phi(function, the_loop, reload.load, "best.value", first);
    let mut operands = [
        function.operands(reload.update)[0],
        reload.candidate,
        reload.candidate,
    ];
    operands[reload.kept_at] = phi;
    let position = Position::after(function, reload.update);
    let next = builder_like(function, reload.update, position).select(
        operands[0],
        operands[1],
        operands[2],
    );
    function.add_incoming(phi, the_loop.latch, next);
    replace(function, reload.load, phi);
    Some(Reshaping::CarryBest.into())
}

fn as_reload(
    function: &Function,
    analyses: &Analyses,
    the_loop: &SimpleLoop,
    load: Value,
) -> Option<Reload> {
    if !is_load(function, load) || !the_loop.always_runs(function, analyses, load) {
        return None;
    }
    let address = pointer_of(function, load);
    let (Op::Gep(_), &[base, index]) = (&function[address].op, function.operands(address)) else {
        return None;
    };
    // The index is read as signed, which a `zext` allows only with `nneg`.
    let best = match function[index].op {
        Op::Cast(CastOp::SExt) => function.operands(index)[0],
        Op::Cast(CastOp::ZExt) if function[index].flags.contains(Flags::NNEG) => {
            function.operands(index)[0]
        }
        _ => index,
    };
    let is_carried = function[best].op.is_phi() && function.block_of(best) == Some(the_loop.header);
    if !is_carried || the_loop.defines(function, base) {
        return None;
    }
    let (_, update) = the_loop.phi_ends(function, best);
    let (kept_at, assigned) = match (&function[update].op, function.operands(update)) {
        (Op::Select, &[_, kept, assigned]) if kept == best => (1, assigned),
        (Op::Select, &[_, assigned, kept]) if kept == best => (2, assigned),
        _ => return None,
    };

    let mut nest = NestAnalysis::without_checks(function, analyses, the_loop.id);
    let accesses = nest.accesses();
    if accesses
        .iter()
        .any(|&other| is_store(function, other) && nest.may_alias(other, load))
    {
        return None;
    }
    let is_assigned_index = |other: Value| {
        other == assigned
            || nest
                .exact_integer(other)
                .is_some_and(|other| Some(other) == nest.exact_integer(assigned))
    };
    let is_candidate = |&other: &Value| {
        if !is_load(function, other) || function[other].ty != function[load].ty {
            return false;
        }
        let pointer = &function[pointer_of(function, other)];
        pointer.op == function[address].op
            && matches!(*pointer.operands(), [other_base, other_index] if other_base == base && is_assigned_index(other_index))
    };
    let mut earlier = the_loop
        .instructions(function)
        .take_while(|&value| value != update);
    let candidate = earlier.find(is_candidate)?;
    the_loop
        .always_runs(function, analyses, candidate)
        .then_some(Reload {
            load,
            candidate,
            update,
            kept_at,
        })
}
