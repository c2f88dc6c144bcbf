//! Moves invariant work out of loops, and keeps memory at an invariant address in a register.

use crate::edit::{alignment, builder_like, is_pure, is_safe_load, simple_access, snapshot, speculate, weaken};
use crate::graph::Shape;
use crate::promote::Temporaries;
use alloc::vec::Vec;
use vplay_analysis::{AliasAnalysis, Location, LoopScopes};
use vplay_ir::{Access, Block, Builder, Effects, Function, HashSet, Intrinsic, LoopId, Op, Position, Value};

/// The most alias questions that a loop gets for each of its instructions that touch memory, and in any case.
const QUESTIONS_PER_ACCESS: usize = 32;

/// Hoists from each simplified loop, inner ones first.
pub fn run(function: &mut Function, shape: &Shape) {
    let (mut aliases, mut temporaries) = (AliasAnalysis::default(), Temporaries::default());
    for id in shape.loops.ids().rev() {
        let Some(preheader) = shape.loops[id].preheader else { continue };
        let all = shape.loops[id].blocks.iter().flat_map(|&block| function.instructions(block));
        let is_real = |&value: &Value| {
            simple_access(function, value).is_none_or(|access| !Temporaries::is_slot(function, access.0))
        };
        let effectful: Vec<Value> = all.filter(|&value| !function.effects(value).is_empty()).filter(is_real).collect();
        let having = |effects| {
            effectful.iter().copied().filter(|&value| function.effects(value).intersects(effects)).collect::<Vec<_>>()
        };
        let (readers, writers) = (having(Effects::READS), having(Effects::WRITES));
        let mut hoister = Hoister {
            may_leave: effectful.iter().any(|&value| may_leave(function, value)),
            declares_scopes: effectful
                .iter()
                .any(|&value| function[value].op.intrinsic() == Some(Intrinsic::NoAliasScopeDecl)),
            budget: QUESTIONS_PER_ACCESS * (readers.len() + writers.len() + QUESTIONS_PER_ACCESS),
            scopes: LoopScopes::of(function, &shape.loops, id),
            certain: HashSet::default(),
            aliases: &mut aliases,
            function,
            shape,
            id,
            preheader,
            readers,
            writers,
        };
        hoister.hoist();
        hoister.promote(&mut temporaries);
    }
    temporaries.promote(function);
}

/// Whether control may leave the loop at `value` other than by a branch.
fn may_leave(function: &Function, value: Value) -> bool {
    function.effects(value).contains(Effects::CONTROL) && !matches!(function[value].op, Op::Branch | Op::Switch)
}

struct Hoister<'a> {
    function: &'a mut Function,
    shape: &'a Shape,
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
        !self.shape.loops.defines(self.function, self.id, value) && !Temporaries::is_slot(self.function, value)
    }

    /// Whether any of the readers or of the writers, but for the loads and stores at its own address that `ignores_own`
    /// leaves out, may touch what `access` does.
    fn is_touched(&mut self, access: Value, by_writers: bool, ignores_own: bool) -> bool {
        let function = &*self.function;
        let Some(location) = Location::of(function, access) else { return true };
        let own = simple_access(function, access);
        (if by_writers { &self.writers } else { &self.readers }).iter().any(|&other| {
            self.budget = self.budget.saturating_sub(1);
            let theirs = simple_access(function, other);
            match () {
                () if self.budget == 0 => true,
                () if !self.shape.loops.defines(function, self.id, other) || ignores_own && theirs == own => false,
                () if theirs.is_some_and(|access| Temporaries::is_slot(function, access.0)) => false,
                () if by_writers => self.aliases.may_write_in_loop(function, &self.scopes, other, &location),
                () => self.aliases.may_read_in_loop(function, &self.scopes, other, &location),
            }
        })
    }

    fn hoist(&mut self) {
        let Shape { loops, dominators, .. } = self.shape;
        // Whatever can run ahead of a block in the first iteration comes ahead of it in this order.
        let mut is_reached = true;
        for &block in &loops[self.id].blocks {
            if loops.loop_of(block) != Some(self.id) {
                is_reached = false;
                continue;
            }
            let is_on_every_path = loops[self.id].latch().is_some_and(|latch| dominators.dominates(block, latch));
            for value in snapshot(self.function, block) {
                is_reached &= !may_leave(self.function, value);
                self.try_hoist(value, is_reached && is_on_every_path);
            }
            is_reached &= self.function.successors(block).iter().all(|&to| loops.contains(self.id, to));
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
        if !is_movable || !function.operands(value).iter().all(|&operand| self.is_invariant(operand)) {
            return;
        }
        if effects.contains(Effects::READS)
            && (!is_certain && !is_safe_load(function, value) || self.is_touched(value, true, false))
        {
            return;
        }
        if is_certain {
            self.leave_scopes(value);
            self.function.place(value, self.preheader, self.function.terminator(self.preheader));
        } else {
            speculate(self.function, value, self.preheader);
        }
    }

    /// Drops the alias facts that hold only within one iteration.
    fn leave_scopes(&mut self, value: Value) {
        if self.declares_scopes {
            self.function[value].metadata.retain(|kind, _| !matches!(kind, "alias.scope" | "noalias"));
        }
    }

    /// Promotes each invariant address that the loop stores to.
    fn promote(&mut self, temporaries: &mut Temporaries) {
        let mut seen = HashSet::default();
        for store in self.writers.clone() {
            let Some(place) = simple_access(self.function, store) else { continue };
            if self.budget == 0 || !self.is_invariant(place.0) || !seen.insert(place) {
                continue;
            }
            self.budget = self.budget.saturating_sub(self.readers.len() + self.writers.len());
            let is_own = |&value: &Value| {
                simple_access(self.function, value) == Some(place)
                    && self.shape.loops.defines(self.function, self.id, value)
            };
            let accesses: Vec<Value> = self.writers.iter().chain(&self.readers).copied().filter(is_own).collect();
            if !accesses.iter().any(|&access| self.is_touched(access, true, true)) {
                self.promote_address(temporaries, &accesses);
            }
        }
    }

    /// Promotes `accesses`, stores first, which are all that write to their address. The stores stay if something else
    /// may read them, or if they may not run at all.
    fn promote_address(&mut self, temporaries: &mut Temporaries, accesses: &[Value]) -> Option<()> {
        let (address, ty) = simple_access(self.function, accesses[0])?;
        let (stores, loads) = accesses.split_at(accesses.partition_point(|&access| self.function[access].ty.is_void()));
        let certain = accesses.iter().copied().find(|access| self.certain.contains(access));
        let model = certain.or_else(|| loads.iter().copied().find(|&load| is_safe_load(self.function, load)))?;
        let mut exits: Vec<Block> =
            self.shape.loops.exit_edges(self.function, self.id).into_iter().map(|edge| edge.1).collect();
        exits.sort_unstable();
        exits.dedup();
        let is_dedicated = |&exit: &Block| {
            self.shape.cfg.predecessors(exit).iter().all(|&from| self.shape.loops.contains(self.id, from))
        };
        let is_local = matches!(self.function[address].op, Op::Alloca { .. });
        let sinks = !self.may_leave
            && !exits.is_empty()
            && exits.iter().all(is_dedicated)
            && (is_local || stores.iter().any(|store| self.certain.contains(store)))
            && !stores.iter().any(|&store| self.is_touched(store, false, true));
        if !sinks && loads.is_empty() {
            return None;
        }
        let function = &mut *self.function;
        let align = alignment(function, model);
        let position = Position::before_terminator(function, self.preheader);
        let name = crate::edit::suffixed(&function[address].name, ".promoted");
        let first = builder_like(function, model, position).named(name).load(ty, address, align);
        let slot = temporaries.like(function, first);
        Temporaries::write(function, slot, first, position);
        let mut outside = Vec::from_iter(certain.map(|_| first));
        for exit in exits.into_iter().filter(|_| sinks) {
            let mut builder = Builder::new(function, Position::after_phis(function, exit));
            let last = builder.load(ty, slot, 1);
            let store = builder.insert(builder.function[stores[0]].with_operands(&[last, address]));
            function[store].op = Op::Store(Access::aligned(align));
            outside.push(store);
        }
        for value in outside {
            self.function[value].metadata = self.function[model].metadata.clone();
            accesses.iter().for_each(|&access| weaken(self.function, value, access));
            self.leave_scopes(value);
        }
        let function = &mut *self.function;
        for &access in accesses {
            match *function.operands(access) {
                [stored, _] if !sinks => Temporaries::write(function, slot, stored, Position::before(function, access)),
                ref operands => function.set_operand(access, operands.len() - 1, slot),
            }
        }
        Some(())
    }
}

/// Moves casts and the like that only code after a loop needs to its one exit, so that they do not look like further
/// users of a reduction.
pub fn sink(function: &mut Function, shape: &Shape) {
    for id in shape.loops.ids().rev() {
        let [(_, exit)] = shape.loops.exit_edges(function, id)[..] else { continue };
        if shape.cfg.predecessors(exit).len() != 1
            || function.phis(exit).next().is_some()
            || function.first_non_phi(exit).is_none_or(|first| function[first].op.is_exception_pad())
        {
            continue;
        }
        for &block in shape.loops[id].blocks.iter().rev().filter(|&&block| shape.loops.loop_of(block) == Some(id)) {
            for value in snapshot(function, block).into_iter().rev() {
                let is_inside = |&other: &Value| shape.loops.defines(function, id, other);
                let inputs = function.operands(value).iter().filter(|&operand| is_inside(operand));
                if inputs.count() == 1 && !function.users(value).iter().any(is_inside) && is_pure(function, value) {
                    function.place(value, exit, function.first_non_phi(exit));
                }
            }
        }
    }
}
