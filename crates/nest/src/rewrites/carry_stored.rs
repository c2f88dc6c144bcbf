//! Carries a stored value to the next iteration's load of it in a register.
//!
//! ```text
//! for (i = n - 1; i > 0; i--) {           moving = a[n - 1];
//!   moving = a[i];                        for (i = n - 1; i > 0; i--) {
//!   a[i] = a[i - 1];                        a[i] = a[i - 1];
//!   a[i - 1] = moving;                      a[i - 1] = moving;
//! }                                       }
//! ```
//!
//! Legal if both run in every iteration, and no other store can reach the element in between.

use super::{DEEPEST, add_phi, is_known_on_entry, on_entry};
use crate::simple_loop::{SimpleLoop, data_of, is_load, is_store, pointer_of};
use crate::step::{Applied, Reshaping};
use alloc::borrow::Cow;
use vplay_analysis::{Analyses, Distance, NestAnalysis, Variable};
use vplay_ir::{Function, Value};
use vplay_prepare::replace;

/// A loop with more loads and stores is not searched.
const MOST_ACCESSES: usize = 24;

pub(super) fn carry_stored(
    function: &mut Cow<Function>,
    analyses: &Analyses,
    the_loop: &SimpleLoop,
) -> Option<Applied> {
    let mut nest = NestAnalysis::without_checks(function, analyses, the_loop.id);
    let accesses = nest.accesses();
    if accesses.len() > MOST_ACCESSES {
        return None;
    }
    let (load, store) = (0..accesses.len()).find_map(|at| {
        let store = feeding_store(function, the_loop, &mut nest, &accesses, at)?;
        let both = [accesses[at], store];
        both.iter()
            .all(|&access| the_loop.always_runs(function, analyses, access))
            .then_some((accesses[at], store))
    })?;
    let function = function.to_mut();
    let first = on_entry(function, the_loop, load);
    let phi = add_phi(function, the_loop, load, "store_forwarded", first);
    function.add_incoming(phi, the_loop.latch, data_of(function, store));
    replace(function, load, phi);
    Some(Reshaping::CarryStored.into())
}

/// The store whose value the load at `at` reads, one iteration later.
fn feeding_store(
    function: &Function,
    the_loop: &SimpleLoop,
    nest: &mut NestAnalysis,
    accesses: &[Value],
    at: usize,
) -> Option<Value> {
    let load = accesses[at];
    if !is_load(function, load)
        || !is_known_on_entry(function, the_loop, pointer_of(function, load), DEEPEST)
    {
        return None;
    }
    // Of the stores in the iteration before, the last one counts.
    let mut last = None;
    for (position, &store) in accesses.iter().enumerate() {
        if !is_store(function, store) {
            continue;
        }
        match nest.distance(store, load) {
            Distance::Unknown => return None,
            Distance::Exactly(0) if position < at => return None,
            Distance::Exactly(1) => last = Some(store),
            Distance::Never | Distance::Exactly(_) => {}
        }
    }
    let store = last?;
    let (_, read) = nest.address(load)?;
    let (_, written) = nest.address(store)?;
    let (stride, _) = read.linear_in(Variable::Counter(the_loop.id))?;
    let is_same_element =
        &read + &stride == written && function[data_of(function, store)].ty == function[load].ty;
    is_same_element.then_some(store)
}
