//! Moves a load ahead of a store that it reads ahead of, which breaks a cycle between the two.
//!
//! ```text
//! a[i] = x;                   old = a[i + ahead];
//! y = a[i + ahead];           a[i] = x;
//!                             y = ahead == 0 ? x : old;
//! ```
//!
//! As written, the store of a later lane would overwrite what an earlier lane has yet to load, so
//! the vectorizer's check fails whenever `ahead` is small. Loading first is safe at any distance.
//!
//! Legal because the two addresses are a whole number of elements apart. The store then changes
//! either none of the loaded element, or all of it.

use super::DEEPEST;
use crate::simple_loop::{
    SimpleLoop, builder_like, data_of, is_load, is_pure, is_store, pointer_of, size_of,
};
use crate::step::{Applied, Reshaping};
use alloc::borrow::Cow;
use alloc::vec::Vec;
use vplay_analysis::{Analyses, NestAnalysis, Polynomial, Variable};
use vplay_ir::{Function, IntPredicate, Position, Type, Value};
use vplay_prepare::{insert_copy, replace};

/// A loop with more loads and stores is not searched.
const MOST_ACCESSES: usize = 24;

pub(super) fn load_first(
    function: &mut Cow<Function>,
    analyses: &Analyses,
    the_loop: &SimpleLoop,
) -> Option<Applied> {
    let (store, load, gap) = find(function, analyses, the_loop)?;
    let function = function.to_mut();
    let mut builder = the_loop.in_front(function);
    let gap = gap.emit(&mut builder);
    let zero = builder.int(Type::I64, 0);
    let is_same = builder
        .named("same.element")
        .icmp(IntPredicate::Eq, gap, zero);
    let old = copy_ahead(function, load, store);
    let stored = data_of(function, store);
    let position = Position::before(function, load);
    let chosen = builder_like(function, load, position).select(is_same, stored, old);
    replace(function, load, chosen);
    Some(Reshaping::LoadFirst.into())
}

/// A store, a later load in its block, and the bytes by which that is ahead.
fn find(
    function: &Function,
    analyses: &Analyses,
    the_loop: &SimpleLoop,
) -> Option<(Value, Value, Polynomial)> {
    let mut nest = NestAnalysis::without_checks(function, analyses, the_loop.id);
    let accesses = nest.accesses();
    if accesses.len() > MOST_ACCESSES {
        return None;
    }
    (0..accesses.len()).find_map(|at| {
        let load = accesses[at];
        if !is_load(function, load) {
            return None;
        }
        // The load passes only the nearest store that may touch its memory.
        let mut earlier = accesses[..at].iter().rev().copied();
        let store =
            earlier.find(|&other| is_store(function, other) && nest.may_alias(other, load))?;
        let is_same_type = function[data_of(function, store)].ty == function[load].ty;
        if function.block_of(store) != function.block_of(load) || !is_same_type {
            return None;
        }
        let (base, written) = nest.address(store)?;
        let (other_base, read) = nest.address(load)?;
        let gap = &read - &written;
        let (stride, _) = read.linear_in(Variable::Counter(the_loop.id))?;
        let stride = stride.as_constant()?;
        // At a constant distance, the vectorizer reorders the two by itself.
        let is_variable = gap.is_invariant() && gap.as_constant().is_none();
        if base != other_base || !is_variable || stride.abs() != size_of(function, load) {
            return None;
        }
        let is_ahead = nest.is_non_negative(&gap.divide_exactly(stride)?);
        let can_move = can_copy_ahead(function, pointer_of(function, load), store, DEEPEST);
        (is_ahead && can_move).then_some((store, load, gap))
    })
}

/// Whether `value` stands after `store` in its block.
fn is_after(function: &Function, value: Value, store: Value) -> bool {
    core::iter::successors(function.next(store), |&later| function.next(later))
        .any(|later| later == value)
}

fn can_copy_ahead(function: &Function, value: Value, store: Value, depth: u32) -> bool {
    if !is_after(function, value, store) {
        return true;
    }
    let mut operands = function.operands(value).iter();
    depth > 0
        && is_pure(function, value)
        && operands.all(|&operand| can_copy_ahead(function, operand, store, depth - 1))
}

/// `value`, computed in front of `store` if it is not there yet.
fn copy_ahead(function: &mut Function, value: Value, store: Value) -> Value {
    if !is_after(function, value, store) {
        return value;
    }
    let operands = function.operands(value).to_vec();
    let operands: Vec<Value> = operands
        .into_iter()
        .map(|operand| copy_ahead(function, operand, store))
        .collect();
    let copy = insert_copy(
        function,
        value,
        &operands,
        Position::before(function, store),
    );
    // What the metadata promises of the loaded value need not hold of the one that is overwritten.
    function[copy]
        .metadata
        .retain(|kind, _| matches!(kind, "dbg" | "tbaa"));
    copy
}
