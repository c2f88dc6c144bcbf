//! Keeps addresses free of poison in lanes that the scalar loop would not have run.

use super::{Construction, Stage};
use crate::plan::{Kind, RecipeId, Shape};
use alloc::vec::Vec;

use vplay_ir::{BinaryOp, Flags, Op, SideTable};

pub(super) const DROP_FLAGS: Stage = Stage {
    name: "dropPoisonGeneratingRecipes",
    purpose: "Drops flags such as inbounds from addresses that are now computed for lanes their guard would have stopped.",
    run: drop_flags,
};

impl Construction<'_> {
    /// Whether the address of `access` is computed for lanes that the scalar loop would not run it in.
    pub(super) fn is_speculated(&self, access: RecipeId) -> bool {
        let is_guarded = self.plan[access].source.is_some_and(|source| self.subject.is_predicated(source));
        is_guarded || self.plan.folds_tail() || !self.subject.candidate.early_exits.is_empty()
    }
}

fn drop_flags(this: &mut Construction) {
    let mut pending = Vec::new();
    for recipe in this.plan.loop_recipes().into_iter().filter(|&recipe| this.is_speculated(recipe)) {
        let data = &this.plan[recipe];
        // A masked lane's own address is never used, but lane 0's stands for a whole vector.
        match &data.kind {
            Kind::WidenLoad(memory) | Kind::WidenStore(memory)
                if memory.shape == Shape::Scattered && data.is_masked => {}
            Kind::WidenLoad(_) | Kind::WidenStore(_) | Kind::Interleave(_) => pending.push(data.operands()[0]),
            Kind::Replicate(Op::Load(_) | Op::Store(_)) if !data.is_masked => pending.push(this.address_of(recipe)),
            _ => {}
        }
    }
    let (plan, mut seen) = (&mut this.plan, SideTable::<RecipeId, bool>::default());
    while let Some(value) = pending.pop() {
        let Some(recipe) = plan.definer(value).filter(|&recipe| !core::mem::replace(&mut seen[recipe], true)) else {
            continue;
        };
        let data = &mut plan[recipe];
        if data.kind.is_phi() || data.kind.touches_memory() {
            continue;
        }
        // The analysis read a disjoint `or` as an addition, which it must then be in every lane.
        if let (Kind::Widen(op) | Kind::Replicate(op), true) = (&mut data.kind, data.flags.contains(Flags::DISJOINT)) {
            *op = Op::Binary(BinaryOp::Add);
        }
        data.flags = data.flags.without_poison();
        pending.extend_from_slice(data.operands());
    }
}
