//! Moves invariant work out of loops, and keeps memory at an invariant address in a register.

mod forward;
mod stores;

use crate::duplicate::declares_scope;
use crate::edit::{is_safe_load, simple_access, snapshot, speculate};
use crate::promote::Temporaries;
use alloc::vec::Vec;
use vplay_analysis::{Alias, AliasAnalysis, Analyses, Location, LoopScopes};
use vplay_ir::{Block, Effects, Function, HashSet, LoopId, Op, Value};

/// The name of a PHI that carries a stored value to the next iteration.
pub const FORWARDED: &str = "store_forwarded";

/// How many alias questions any loop gets, and how many more for each instruction that touches memory.
const QUESTIONS: usize = 2_000;
const QUESTIONS_PER_ACCESS: usize = 4;

/// Hoists from each simplified loop, and keeps what it stores at an invariant address in a register.
pub fn and_promote(function: &mut Function, analyses: &Analyses) {
    run(function, analyses, false);
}

/// Hoists from each simplified loop, and carries what it stores to the next iteration's load.
pub fn and_forward(function: &mut Function, analyses: &Analyses) {
    run(function, analyses, true);
}

/// Inner loops come first, so that a value can leave a whole nest.
fn run(function: &mut Function, analyses: &Analyses, forwards: bool) {
    let mut flagged = Vec::new();
    let (mut aliases, mut temporaries) = (AliasAnalysis::default(), Temporaries::default());
    for id in analyses.loops.ids().rev() {
        let Some(preheader) = analyses.loops[id].preheader else {
            continue;
        };
        let (mut readers, mut writers, mut may_leave, mut declares_scopes) =
            (Vec::new(), Vec::new(), false, false);
        for &block in &analyses.loops[id].blocks {
            for value in function.instructions(block) {
                let effects = function.effects(value);
                if effects.is_empty() || is_slot_access(function, value) {
                    continue;
                }
                if effects.contains(Effects::READS) {
                    readers.push(value);
                }
                // The start and the end of a lifetime are hints that count as writes.
                if effects.intersects(Effects::WRITES | Effects::HINTS) {
                    writers.push(value);
                }
                may_leave |= may_leave_at(function, value);
                declares_scopes |= declares_scope(function, value);
            }
        }
        let mut hoister = Hoister {
            may_leave,
            declares_scopes,
            budget: QUESTIONS + QUESTIONS_PER_ACCESS * (readers.len() + writers.len()),
            scopes: LoopScopes::of(function, &analyses.loops, id),
            certain: HashSet::default(),
            aliases: &mut aliases,
            function,
            analyses,
            id,
            preheader,
            readers,
            writers,
        };
        hoister.hoist();
        if forwards {
            hoister.forward();
        } else {
            hoister.promote(&mut temporaries, &mut flagged);
        }
    }
    flagged.into_iter().for_each(|store| store.guard(function));
    temporaries.promote(function);
}

/// Whether control may leave the loop at `value` other than by a branch.
fn may_leave_at(function: &Function, value: Value) -> bool {
    function.effects(value).contains(Effects::CONTROL)
        && !matches!(function[value].op, Op::Branch | Op::Switch)
}

/// Whether `value` stands for an access that has been promoted.
fn is_slot_access(function: &Function, value: Value) -> bool {
    simple_access(function, value)
        .is_some_and(|(address, _)| Temporaries::is_slot(function, address))
}

/// Which instructions of a loop must keep away from an access.
#[derive(Clone, Copy, PartialEq)]
enum Rivals {
    Writers,
    /// The writers, but for the stores of its type to its address.
    OtherWriters,
    /// The readers, but for the loads of its type from its address.
    OtherReaders,
}

struct Hoister<'a> {
    function: &'a mut Function,
    analyses: &'a Analyses,
    aliases: &'a mut AliasAnalysis,
    scopes: LoopScopes,
    id: LoopId,
    preheader: Block,
    readers: Vec<Value>,
    writers: Vec<Value>,
    /// The loads and stores that run whenever the loop is entered.
    certain: HashSet<Value>,
    may_leave: bool,
    declares_scopes: bool,
    budget: usize,
}

impl Hoister<'_> {
    fn is_invariant(&self, value: Value) -> bool {
        !self.analyses.loops.defines(self.function, self.id, value)
            && !Temporaries::is_slot(self.function, value)
    }

    /// Whether any of `rivals` may touch what `access` does.
    fn is_touched(&mut self, access: Value, rivals: Rivals) -> bool {
        let (by_writers, ignores_own) = (rivals != Rivals::OtherReaders, rivals != Rivals::Writers);
        let function = &*self.function;
        let Some(location) = Location::of(function, access) else {
            return true;
        };
        let (own, is_fixed) = (
            simple_access(function, access),
            !self.declares_scopes && self.is_invariant(location.pointer),
        );
        (if by_writers {
            &self.writers
        } else {
            &self.readers
        })
        .iter()
        .any(|&other| {
            self.budget = self.budget.saturating_sub(1);
            let theirs = simple_access(function, other);
            match () {
                () if self.budget == 0 => true,
                () if !self.analyses.loops.defines(function, self.id, other)
                    || ignores_own && theirs == own =>
                {
                    false
                }
                () if is_slot_access(function, other) => false,
                // Two invariant addresses relate in all iterations as they do in one.
                () if is_fixed
                    && theirs.is_some_and(|access| {
                        !self.analyses.loops.defines(function, self.id, access.0)
                    }) =>
                {
                    Location::of(function, other).is_none_or(|theirs| {
                        self.aliases.alias(function, &location, &theirs) != Alias::No
                    })
                }
                () if by_writers => {
                    self.aliases
                        .may_write_in_loop(function, &self.scopes, other, &location)
                }
                () => self
                    .aliases
                    .may_read_in_loop(function, &self.scopes, other, &location),
            }
        })
    }

    fn hoist(&mut self) {
        let Analyses {
            loops, dominators, ..
        } = self.analyses;
        // Whatever can run ahead of a block in the first iteration comes ahead of it in this order.
        let mut is_reached = true;
        for &block in &loops[self.id].blocks {
            if loops.loop_of(block) != Some(self.id) {
                is_reached = false;
                continue;
            }
            let is_on_every_path = loops[self.id]
                .latch()
                .is_some_and(|latch| dominators.dominates(block, latch));
            for value in snapshot(self.function, block) {
                is_reached &= !may_leave_at(self.function, value);
                self.try_hoist(value, is_reached && is_on_every_path);
            }
            is_reached &= self
                .function
                .successors(block)
                .iter()
                .all(|&to| loops.contains(self.id, to));
        }
    }

    fn try_hoist(&mut self, value: Value, is_certain: bool) {
        let function = &*self.function;
        let effects = function.effects(value);
        if is_certain && simple_access(function, value).is_some() {
            self.certain.insert(value);
        }
        let is_movable = match function[value].op {
            Op::Phi | Op::Alloca { .. } => false,
            Op::Load(_) => effects.is_removable(),
            _ => effects.is_empty() || is_certain && effects == Effects::TRAPS,
        };
        if !is_movable
            || !function
                .operands(value)
                .iter()
                .all(|&operand| self.is_invariant(operand))
        {
            return;
        }
        if effects.contains(Effects::READS)
            && (!is_certain && !is_safe_load(function, value)
                || self.is_touched(value, Rivals::Writers))
        {
            return;
        }
        if is_certain {
            self.leave_scopes(value);
            self.function.place(
                value,
                self.preheader,
                self.function.terminator(self.preheader),
            );
        } else {
            speculate(self.function, value, self.preheader);
        }
    }

    /// Drops the alias facts that hold only within one iteration.
    fn leave_scopes(&mut self, value: Value) {
        if self.declares_scopes {
            self.function[value]
                .metadata
                .retain(|kind, _| !matches!(kind, "alias.scope" | "noalias"));
        }
    }
}
