//! The most registers that are live at once.

use super::placement::Placement;
use crate::real_users;
use alloc::vec::Vec;
use vplay_ir::{Block, Cfg, Dominators, Function, HashSet, LoopId, Loops, Op, SideTable, Value};

#[derive(Default)]
pub(super) struct Pressure {
    /// At the ends of blocks, which no schedule can lower.
    pub between_blocks: u32,
    /// Anywhere, if every load is issued at the top of its block.
    pub eager: u32,
    /// The registers of the widest load.
    pub widest_load: u32,
}

pub(super) fn pressure(function: &Function, placement: &Placement) -> Pressure {
    let cfg = Cfg::of(function);
    let loops = Loops::of(function, &cfg, &Dominators::of(function));
    let live_out = live_out(function, placement, &cfg);
    let cursors = cursors(function, placement, &loops);
    let size = |value| placement.registers(function, value);
    let mut live_in = SideTable::<Value, Option<Block>>::default();
    let mut most = Pressure::default();
    for block in function.blocks() {
        let mut live = loops.loop_of(block).map_or(0, |id| cursors[id]);
        for &value in &live_out[block] {
            live_in[value] = Some(block);
            live = live.saturating_add(size(value));
        }
        most.between_blocks = most.between_blocks.max(live);
        most.eager = most.eager.max(live);
        for value in function.instructions(block).rev().take_while(|&value| !function[value].op.is_phi()) {
            if function[value].op.is_debug_record() {
                continue;
            }
            if matches!(function[value].op, Op::Load(_)) {
                most.widest_load = most.widest_load.max(size(value));
            } else if live_in[value].take() == Some(block) {
                live -= size(value);
            }
            for &operand in function.operands(value) {
                if live_in[operand].replace(block) != Some(block) {
                    live = live.saturating_add(size(operand));
                }
            }
            most.eager = most.eager.max(live);
        }
    }
    most
}

/// The values in vector registers that are live at the end of each block.
fn live_out(function: &Function, placement: &Placement, cfg: &Cfg) -> SideTable<Block, Vec<Value>> {
    let mut live_out = SideTable::<Block, Vec<Value>>::default();
    let mut pending = Vec::new();
    let values = function.arguments().chain(function.all_instructions());
    for value in values.filter(|&value| placement.registers(function, value) > 0 && !is_sunk(function, value)) {
        let home = function.block_of(value);
        for user in real_users(function, value) {
            if function[user].op.is_phi() {
                pending.extend(function.incoming(user).filter(|edge| edge.1 == value).map(|edge| edge.0));
            } else if let Some(block) = function.block_of(user).filter(|&block| Some(block) != home) {
                pending.extend(cfg.predecessors(block));
            }
        }
        while let Some(block) = pending.pop() {
            if live_out[block].last() != Some(&value) {
                live_out[block].push(value);
                if Some(block) != home {
                    pending.extend(cfg.predecessors(block));
                }
            }
        }
    }
    live_out
}

/// An address that only loads and stores use is computed afresh beside each.
fn is_sunk(function: &Function, value: Value) -> bool {
    let is_access = |user: Value| matches!(function[user].op, Op::Load(_) | Op::Store(_));
    matches!(function[value].op, Op::Gep(_)) && real_users(function, value).all(is_access)
}

/// Strength reduction gives a loop its own copy of each pointer that it walks, beside the one needed afterwards.
fn cursors(function: &Function, placement: &Placement, loops: &Loops) -> SideTable<LoopId, u32> {
    let mut cursors = SideTable::<LoopId, u32>::default();
    let mut seen = HashSet::default();
    for block in function.blocks() {
        let Some(id) = loops.loop_of(block) else { continue };
        for address in function.instructions(block).filter(|&value| matches!(function[value].op, Op::Gep(_))) {
            let base = function.operands(address)[0];
            let is_needed_elsewhere = || real_users(function, base).any(|user| !loops.defines(function, id, user));
            if !loops.defines(function, id, base) && seen.insert((id, base)) && is_needed_elsewhere() {
                cursors[id] += placement.registers(function, base);
            }
        }
    }
    cursors
}
