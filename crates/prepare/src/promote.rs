//! Turns stack slots into SSA values. Passes that copy code repair SSA form through slots too.

use crate::edit::{builder_like, only_incoming, replace, suffixed};
use crate::graph::{Blocks, dominator_preorder, terminator};
use alloc::vec;
use alloc::vec::Vec;
use smallvec::SmallVec;
use vplay_ir::{
    Arrange, Block, Builder, Cfg, Constant, Dominators, Entity, Function, Instruction, Op,
    Position, SideTable, Type, Value,
};

/// Slots that a pass makes for values with several definitions, and promotes when it is done.
#[derive(Default)]
pub struct Temporaries(Vec<Value>);

impl Temporaries {
    /// A slot for values like `model`, whose name its PHIs get.
    pub fn like(&mut self, function: &mut Function, model: Value) -> Value {
        let mut slot = Instruction::new(
            Op::Alloca {
                element: function[model].ty,
                align: 1,
            },
            Type::PTR,
            &[],
        );
        (slot.name, slot.origin) = (function[model].name.clone(), function[model].origin);
        let slot = function.create(slot);
        self.0.push(slot);
        slot
    }

    /// Whether `address` is such a slot, which unlike a real one is in no block.
    pub fn is_slot(function: &Function, address: Value) -> bool {
        matches!(function[address].op, Op::Alloca { .. }) && function.block_of(address).is_none()
    }

    pub fn write(function: &mut Function, slot: Value, value: Value, position: Position) {
        Builder::new(function, position).store(value, slot, 1);
    }

    /// Makes `user` take its operand at `position` from `slot`.
    pub fn redirect(function: &mut Function, slot: Value, user: Value, position: usize) {
        let is_phi = function[user].op.is_phi();
        let reader = if is_phi {
            terminator(function, function[user].blocks[position])
        } else {
            user
        };
        let (ty, place) = (
            function[function.operands(user)[position]].ty,
            Position::before(function, reader),
        );
        let value = Builder::new(function, place).load(ty, slot, 1);
        function.set_operand(user, position, value);
    }

    /// Promotes the slots, in a function without unreachable blocks. Returns whether there were any.
    pub fn promote(self, function: &mut Function) -> bool {
        promote(function, &self.0, false);
        !self.0.is_empty()
    }
}

/// Where a slot is written and read.
#[derive(Clone, Default)]
struct Accesses {
    stores: Blocks,
    /// A block that writes the slot before anything else touches it, and dominates every access.
    scope: Option<Block>,
    is_read_across_blocks: bool,
}

/// Promotes `slots`, whose only users load and store their element type. `numbered` names the PHIs `x.0`, `x.1`.
pub fn promote(function: &mut Function, slots: &[Value], numbered: bool) {
    if slots.is_empty() {
        return;
    }
    let (cfg, dominators) = (Cfg::of(function), Dominators::of(function));
    let mut numbers = SideTable::<Value, Option<u32>>::default();
    slots
        .iter()
        .zip(0..)
        .for_each(|(&slot, number)| numbers[slot] = Some(number));
    let mut promoter = Promoter {
        function,
        slots,
        numbers,
        phis: SideTable::default(),
    };
    let first_phi = promoter.function.value_count();
    promoter.place_phis(&cfg, &dominators);
    let phis: Vec<Value> = (first_phi..promoter.function.value_count())
        .map(Value::new)
        .collect();
    promoter.rename(&dominators);
    for &slot in slots.iter().rev() {
        while let Some(&access) = function.users(slot).last() {
            function.erase(access);
        }
        function.erase(slot);
    }
    prune(function, &phis);
    if numbered {
        let mut previous = (Default::default(), 0);
        for phi in phis {
            if function.block_of(phi).is_some() {
                let name = function[phi].name.clone();
                let version = if name == previous.0 {
                    previous.1 + 1
                } else {
                    0
                };
                function[phi].name = suffixed(&name, &alloc::format!(".{version}"));
                previous = (name, version);
            }
        }
    }
}

struct Promoter<'a> {
    function: &'a mut Function,
    slots: &'a [Value],
    numbers: SideTable<Value, Option<u32>>,
    /// The new PHIs of each block, with the numbers of their slots.
    phis: SideTable<Block, SmallVec<[(usize, Value); 2]>>,
}

impl Promoter<'_> {
    /// The number of the slot that `value` accesses, and what it stores there.
    fn access(&self, value: Value) -> Option<(usize, Option<Value>)> {
        match (&self.function[value].op, self.function.operands(value)) {
            (Op::Load(_), &[slot]) => Some((self.numbers[slot]? as usize, None)),
            (Op::Store(_), &[stored, slot]) => Some((self.numbers[slot]? as usize, Some(stored))),
            _ => None,
        }
    }

    fn element(&self, number: usize) -> Type {
        if let Op::Alloca { element, .. } = self.function[self.slots[number]].op {
            element
        } else {
            Type::VOID
        }
    }

    fn collect_accesses(&self, dominators: &Dominators) -> Vec<Accesses> {
        let mut all = vec![Accesses::default(); self.slots.len()];
        for &block in dominators.order() {
            for (number, stored) in self
                .function
                .instructions(block)
                .filter_map(|value| self.access(value))
            {
                let accesses = &mut all[number];
                if stored.is_some() && accesses.stores.is_empty() && !accesses.is_read_across_blocks
                {
                    accesses.scope = Some(block);
                }
                accesses.scope = accesses
                    .scope
                    .filter(|&scope| dominators.dominates(scope, block));
                match (accesses.stores.last() == Some(&block), stored) {
                    (false, Some(_)) => accesses.stores.push(block),
                    (false, None) => accesses.is_read_across_blocks = true,
                    (true, _) => {}
                }
            }
        }
        all
    }

    /// Puts an empty PHI on the iterated dominance frontier of each slot's stores, within the slot's scope.
    fn place_phis(&mut self, cfg: &Cfg, dominators: &Dominators) {
        let frontiers = dominance_frontiers(cfg, dominators);
        let mut has_phi_for = SideTable::<Block, Option<usize>>::default();
        for (number, accesses) in self.collect_accesses(dominators).into_iter().enumerate() {
            let Accesses {
                stores: mut pending,
                scope,
                is_read_across_blocks: true,
            } = accesses
            else {
                continue;
            };
            let mut joins = Vec::new();
            while let Some(block) = pending.pop() {
                for &join in &frontiers[block] {
                    let in_scope = scope
                        .is_none_or(|scope| scope != join && dominators.dominates(scope, join));
                    if in_scope && has_phi_for[join].replace(number) != Some(number) {
                        pending.push(join);
                        joins.push(join);
                    }
                }
            }
            joins.arrange_by(|&join| dominators.position(join));
            let (slot, ty) = (self.slots[number], self.element(number));
            for block in joins {
                let position = Position {
                    block,
                    before: self.function.instructions(block).next(),
                };
                let name = self.function[slot].name.clone();
                let phi = builder_like(self.function, slot, position)
                    .named(name)
                    .phi(ty, &[]);
                self.phis[block].push((number, phi));
            }
        }
    }

    /// Walks the dominator tree with each slot's current value, replacing loads and filling in the PHIs.
    fn rename(&mut self, dominators: &Dominators) {
        let mut current: Vec<Option<Value>> = vec![None; self.slots.len()];
        let mut undo: Vec<(usize, usize, Option<Value>)> = Vec::new();
        for (block, depth) in dominator_preorder(dominators) {
            while let Some((_, number, old)) = undo.pop_if(|entry| entry.0 >= depth) {
                current[number] = old;
            }
            for &(number, phi) in &self.phis[block] {
                undo.push((depth, number, current[number].replace(phi)));
            }
            let mut cursor = self.function.instructions(block).next();
            while let Some(value) = cursor {
                cursor = self.function.next(value);
                match self.access(value) {
                    Some((number, Some(stored))) => {
                        undo.push((depth, number, current[number].replace(stored)))
                    }
                    Some((number, None)) => {
                        let known = current[number].unwrap_or_else(|| self.undefined(number));
                        self.function.replace_all_uses(value, known);
                    }
                    None => {}
                }
            }
            for successor in Blocks::from_slice(self.function.successors(block)) {
                for (number, phi) in self.phis[successor].clone() {
                    let known = current[number].unwrap_or_else(|| self.undefined(number));
                    self.function.add_incoming(phi, block, known);
                }
            }
        }
    }

    fn undefined(&mut self, number: usize) -> Value {
        self.function
            .constant(Constant::undef(self.element(number)))
    }
}

fn dominance_frontiers(cfg: &Cfg, dominators: &Dominators) -> SideTable<Block, Blocks> {
    let mut frontiers = SideTable::<Block, Blocks>::default();
    for &join in dominators.order() {
        let stop = dominators.parent(join);
        for &from in cfg.predecessors(join) {
            let mut cursor = Some(from);
            while let Some(block) =
                cursor.filter(|&block| cursor != stop && frontiers[block].last() != Some(&join))
            {
                frontiers[block].push(join);
                cursor = dominators.parent(block);
            }
        }
    }
    frontiers
}

/// Removes those of the new `phis`, which are in order, that nothing else needs or that have one value.
fn prune(function: &mut Function, phis: &[Value]) {
    let is_new = |value: &Value| phis.first() <= Some(value) && Some(value) <= phis.last();
    let mut live = SideTable::<Value, bool>::default();
    let mut pending: Vec<Value> = phis
        .iter()
        .copied()
        .filter(|&phi| !function.users(phi).iter().all(is_new))
        .collect();
    while let Some(phi) = pending.pop() {
        if !core::mem::replace(&mut live[phi], true) {
            pending.extend(function.operands(phi).iter().copied().filter(is_new));
        }
    }
    for &phi in phis.iter().rev() {
        if live[phi] {
            pending.push(phi)
        } else {
            function.erase(phi)
        }
    }
    while let Some(phi) = pending.pop() {
        if let Some(value) = only_incoming(function, phi) {
            pending.extend(function.users(phi).iter().copied().filter(is_new));
            replace(function, phi, value);
        }
    }
}
