//! Orders the instructions of each block, weighing latency against occupancy.
//!
//! 1. Putting each instruction just before the first one that needs it takes the fewest registers. That order tells how
//!    many waves could run at best.
//! 2. More waves hide latency, and so does independent work within a wave. Both take registers, so the function gets the
//!    *room* that leaves half of the SIMD's waves, unless it needs more anyway.
//! 3. As far as there is room, instructions keep the order of the IR, where the elements of a vector alternate.
//! 4. With the room that is left, loads move up, so that many are under way at once.
//! 5. Only loads are worth a wave. So a kernel drops step 3 if that gains one, and a block that misses all the SIMD's waves
//!    by an eighth of their registers is made to fit.
//!
//! Every step keeps each instruction after its operands, and keeps the order of accesses that may touch the same bytes.

mod plan;

use alloc::vec::Vec;

use vplay_ir::Entity;

use crate::liveness::Liveness;
use crate::mir::{Bank, Inst, Program, Temp};
use plan::{Plan, SGPR_ROOM};

/// Tuples must be aligned, so the allocator cannot fill every gap.
const SLACK: i32 = 4;

/// Leaves `held_back` VGPRs of the budget unused if it can. Gives how many of the rest it took by choice.
pub fn run(program: &mut Program, held_back: i32) -> i32 {
    let liveness = Liveness::of(program);
    let pressures = [Bank::Vgpr, Bank::Sgpr]
        .map(|bank| liveness.pressure(|temp| program.info(temp).bank == bank));
    let unordered = |index: usize| {
        let block = &program.blocks[index];
        let start = liveness.starts[index] + 2 * block.head.len() as u32;
        let end = start + 2 * block.body.len() as u32;
        let outlives =
            |temp: Temp| program.info(temp).is_variable || liveness.lives[temp.index()].covers(end);
        Plan::new(
            program,
            &block.body,
            pressures.each_ref().map(|live| live[start as usize]),
            outlives,
        )
    };
    let unordered: Vec<Plan> = program.block_indices().map(unordered).collect();
    let frugal: Vec<Plan> = unordered
        .iter()
        .map(|plan| plan.clone().ordered([0, 0]))
        .collect();

    let need = vgprs_of(&frugal);
    let best_waves = program.gpu.register_file().waves(need as u32);
    let most_vgprs = program.budget.vgprs as i32 - held_back;
    let plans: Vec<Plan> = (unordered.iter().zip(&frugal))
        .map(|(unordered, frugal)| choose(program, best_waves, most_vgprs, unordered, frugal))
        .collect();
    let taken = vgprs_of(&plans);
    for (plan, block) in plans.into_iter().zip(&mut program.blocks) {
        let mut insts: Vec<Option<Inst>> = block.body.drain(..).map(Some).collect();
        block.body.append(&mut block.head);
        block
            .body
            .extend(plan.order.iter().filter_map(|&node| insts[node].take()));
        block.body.append(&mut block.tail);
    }
    taken.min(most_vgprs) - need
}

/// How many VGPRs a function needs whose blocks have these orders.
fn vgprs_of(plans: &[Plan]) -> i32 {
    let needs = plans.iter().map(|plan| plan.peak()[0] + SLACK);
    needs.max().unwrap_or(0)
}

/// The order for one block of a function that could have `best_waves`.
fn choose(
    program: &Program,
    best_waves: u32,
    most_vgprs: i32,
    unordered: &Plan,
    frugal: &Plan,
) -> Plan {
    let file = program.gpu.register_file();
    let waves_of = |plan: &Plan| file.waves((plan.peak()[0] + SLACK) as u32);
    let room_at = |waves| {
        let vgprs = (file.most_for(waves) as i32).min(most_vgprs);
        [vgprs - SLACK, SGPR_ROOM]
    };
    let room = room_at(best_waves.min(file.most_waves / 2));
    let mut plan = unordered.arranged(frugal, room);

    // The waves of any other function are its caller's.
    if program.interface.is_kernel && waves_of(&plan) < best_waves {
        let mut lean = frugal.clone();
        lean.hoist_loads(room);
        if waves_of(&lean) > waves_of(&plan) {
            plan = lean;
        }
    }

    let full = room_at(file.most_waves);
    let excess = plan.peak()[0] - full[0];
    if best_waves == file.most_waves && (1..=full[0] / 8).contains(&excess) {
        plan = unordered.arranged(frugal, full);
    }
    plan
}
