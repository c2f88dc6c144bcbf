//! The most registers that are live at once.

use super::placement::Placement;
use alloc::vec::Vec;
use vplay_ir::{Block, Cfg, Function, SideTable, Value};

pub(super) fn peak(function: &Function, placement: &Placement) -> u32 {
    let cfg = Cfg::of(function);
    let mut live_out = SideTable::<Block, Vec<Value>>::default();
    let mut pending = Vec::new();
    for value in function.arguments().chain(function.all_instructions()) {
        if placement.registers(function, value) == 0 {
            continue;
        }
        let home = function.block_of(value);
        for &user in function.users(value) {
            match function.block_of(user) {
                _ if function[user].op.is_phi() => {
                    pending.extend(function.incoming(user).filter(|edge| edge.1 == value).map(|edge| edge.0))
                }
                Some(block) if Some(block) != home => pending.extend(cfg.predecessors(block)),
                _ => {}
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
    let mut live_in = SideTable::<Value, Option<Block>>::default();
    let mut peak = 0;
    for block in function.blocks() {
        let mut live = 0;
        for &value in &live_out[block] {
            live_in[value] = Some(block);
            live += placement.registers(function, value);
        }
        for value in function.instructions(block).rev().take_while(|&value| !function[value].op.is_phi()) {
            peak = peak.max(live);
            if live_in[value].take() == Some(block) {
                live -= placement.registers(function, value);
            }
            for &operand in function.operands(value) {
                if live_in[operand].replace(block) != Some(block) {
                    live += placement.registers(function, operand);
                }
            }
        }
        peak = peak.max(live);
    }
    peak
}
