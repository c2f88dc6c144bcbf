//! Keeps a variable that lives in memory in a register, although a store might seem to reach it.
//!
//! ```text
//! for (i = 0; i < *count; i++)          n = *count;
//!   a[i] += 1;                          if (count is not in a[0 .. n])
//!                                         for (i = 0; i < n; i++) a[i] += 1;
//!                                       else the loop as it was
//! ```
//!
//! The check is on the addresses that the new loop touches. That is enough: the two loops do the
//! same until an access first reaches the variable, and the new loop has no such access.

use super::add_phi;
use crate::copy::Twins;
use crate::marks;
use crate::simple_loop::{
    SimpleLoop, builder_like, data_of, is_lifetime_marker, is_load, is_store, pointer_of,
};
use crate::step::{Applied, Reshaping};
use alloc::borrow::Cow;
use alloc::vec::Vec;
use vplay_analysis::{Analyses, NestAnalysis, NestChecks};
use vplay_ir::{Cfg, Effects, Function, Position, Value};
use vplay_prepare::{insert_copy, replace};

/// The most variables of one loop.
const MOST_VARIABLES: usize = 6;
/// How many instructions in front of the loop are searched for a variable's value.
const LOOK_BACK: usize = 32;

/// The loads and stores at one invariant address, in order. Every iteration runs them all.
struct Variable {
    accesses: Vec<Value>,
}

/// A variable that is now in a register.
struct Promoted {
    /// Its load in front of the loop.
    load: Value,
    is_written: bool,
}

pub(super) fn keep_in_register(
    function: &mut Cow<Function>,
    analyses: &Analyses,
    the_loop: &SimpleLoop,
) -> Option<Applied> {
    let variables = variables(function, analyses, the_loop)?;
    // Whether it works shows only afterwards, so it is done on a copy.
    let mut new = Function::clone(function);
    let Twins {
        first: fast,
        second,
        dispatch,
    } = Twins::new(&mut new, the_loop);
    marks::set_fallback(&mut new, second.value(the_loop.back_edge));
    let promoted: Vec<Promoted> = variables
        .iter()
        .map(|variable| promote(&mut new, &fast, dispatch, variable))
        .collect();
    let checks = checks(&new, &fast, &promoted)?;
    let position = Position::before(&new, dispatch);
    let holds = checks.emit(&mut builder_like(&mut new, dispatch, position));
    new.set_operand(dispatch, 0, holds);
    *function = Cow::Owned(new);
    Some(Applied {
        reshaping: Reshaping::KeepInRegister,
        checks,
    })
}

fn variables(
    function: &Function,
    analyses: &Analyses,
    the_loop: &SimpleLoop,
) -> Option<Vec<Variable>> {
    let mut variables: Vec<Variable> = Vec::new();
    for value in the_loop.instructions(function) {
        if is_lifetime_marker(function, value) {
            return None;
        }
        if !is_load(function, value) && !is_store(function, value) {
            continue;
        }
        let pointer = pointer_of(function, value);
        if the_loop.defines(function, pointer) {
            continue;
        }
        match variables
            .iter_mut()
            .find(|known| pointer_of(function, known.accesses[0]) == pointer)
        {
            Some(known) => known.accesses.push(value),
            None => variables.push(Variable {
                accesses: alloc::vec![value],
            }),
        }
    }
    let type_of = |access| function[data_of(function, access)].ty;
    variables.retain(|Variable { accesses }| {
        let is_regular = |&access: &Value| {
            type_of(access) == type_of(accesses[0])
                && the_loop.always_runs(function, analyses, access)
        };
        accesses.iter().all(is_regular) && accesses.iter().any(|&access| is_load(function, access))
    });
    (1..=MOST_VARIABLES)
        .contains(&variables.len())
        .then_some(variables)
}

fn promote(
    function: &mut Function,
    the_loop: &SimpleLoop,
    dispatch: Value,
    variable: &Variable,
) -> Promoted {
    let accesses = &variable.accesses;
    let pointer = pointer_of(function, accesses[0]);
    let model = *accesses
        .iter()
        .find(|&&access| is_load(function, access))
        .expect("a variable is loaded");
    let last_store = accesses
        .iter()
        .copied()
        .rfind(|&access| is_store(function, access));
    let stored_before = stored_before(function, dispatch, model);
    // The first iteration is sure to access it, so it can be loaded in front of the loop.
    let load = insert_copy(
        function,
        model,
        &[pointer],
        Position::before(function, dispatch),
    );
    function[load]
        .metadata
        .retain(|kind, _| matches!(kind, "dbg" | "tbaa"));
    let start = stored_before.unwrap_or(load);

    let mut current = start;
    let mut new_phi = None;
    if let Some(store) = last_store {
        // The loop may have a PHI with the same values already, which its addresses depend on.
        let ends = (start, data_of(function, store));
        let existing = function
            .phis(the_loop.header)
            .find(|&phi| the_loop.phi_ends(function, phi) == ends);
        current = existing.unwrap_or_else(|| {
            *new_phi.insert(add_phi(function, the_loop, model, "promoted", start))
        });
    }
    for &access in accesses {
        if is_load(function, access) {
            replace(function, access, current);
            continue;
        }
        current = data_of(function, access);
        if Some(access) == last_store {
            function.place(access, the_loop.exit, function.terminator(the_loop.exit));
        } else {
            function.erase(access);
        }
    }
    if let Some(phi) = new_phi {
        function.add_incoming(phi, the_loop.latch, current);
    }
    Promoted {
        load,
        is_written: last_store.is_some(),
    }
}

/// What was stored at the address of `load` just before `place`, on the only way there.
fn stored_before(function: &Function, place: Value, load: Value) -> Option<Value> {
    let cfg = Cfg::of(function);
    let previous = |&value: &Value| {
        function
            .previous(value)
            .or_else(|| match *cfg.predecessors(function.block_of(value)?) {
                [only] => function.terminator(only),
                _ => None,
            })
    };
    let mut earlier = core::iter::successors(Some(place), previous).take(LOOK_BACK);
    let may_write = |value: Value| {
        !function[value].op.is_terminator()
            && function
                .effects(value)
                .intersects(Effects::WRITES | Effects::HINTS)
    };
    let write = earlier
        .find(|&value| may_write(value) || matches!(function[value].op, vplay_ir::Op::Opaque(_)))?;
    let is_it = is_store(function, write)
        && !function.effects(write).contains(Effects::CONTROL)
        && pointer_of(function, write) == pointer_of(function, load)
        && function[data_of(function, write)].ty == function[load].ty;
    is_it.then(|| data_of(function, write))
}

/// What keeps the variables apart from each other and from the loop's other accesses.
fn checks(function: &Function, the_loop: &SimpleLoop, promoted: &[Promoted]) -> Option<NestChecks> {
    let analyses = Analyses::of(function);
    let id = analyses.loops.loop_of(the_loop.header)?;
    let mut nest = NestAnalysis::with_checks(function, &analyses, id);
    let accesses = nest.accesses();
    for (at, variable) in promoted.iter().enumerate() {
        let in_loop = accesses
            .iter()
            .map(|&access| (access, is_store(function, access)));
        let others = promoted[..at]
            .iter()
            .map(|other| (other.load, other.is_written));
        for (other, is_written) in in_loop.chain(others) {
            if (variable.is_written || is_written) && !nest.are_apart(variable.load, other) {
                return None;
            }
        }
    }
    Some(nest.checks().clone())
}
