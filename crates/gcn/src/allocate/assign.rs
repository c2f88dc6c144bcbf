//! Gives each group the first registers that are free wherever it is live.
//!
//! Groups that are hard to place go first: those with a fixed or a wished register, those that live in several blocks,
//! and wide ones. The short-lived rest fill the gaps in the order of the code.

use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use vplay_ir::{Arrange, Entity};

use super::coalesce::{Group, Groups};
use super::{Allocation, Shortage};
use crate::isa::Opcode;
use crate::liveness::Life;
use crate::mir::{Bank, Program, Reg};

struct File {
    bank: Bank,
    /// The registers to try, the cheapest first.
    order: Vec<u16>,
    /// `None` for a register that cannot be had.
    lives: Vec<Option<Life>>,
}

impl File {
    fn new(program: &Program, bank: Bank, groups: &Groups) -> File {
        let count = match bank {
            Bank::Sgpr => program.budget.sgprs as usize,
            Bank::Vgpr => program.budget.vgprs as usize,
            _ => groups
                .all
                .iter()
                .filter(|group| group.bank == bank)
                .count()
                .min(u16::MAX.into()),
        };
        let is_reserved = |&index: &u16| {
            let is_stack_buffer = program.gpu.has_stack_buffer() && index < 4;
            // The stack pointer, and the frame pointer that a caller may have.
            bank == Bank::Sgpr && (is_stack_buffer || matches!(index, 32 | 33))
        };
        let mut order: Vec<u16> = (0..count as u16)
            .filter(|index| !is_reserved(index))
            .collect();
        if !program.interface.is_kernel {
            // Using one of these costs saving it.
            order.arrange_by(|&index| Reg { bank, index }.is_callee_saved());
        }
        let mut lives = vec![None; count.max(usize::from(Reg::VCC.index) + 2)];
        let vcc = (0..program.gpu.mask_words())
            .map(|word| Reg::VCC.plus(word).index)
            .filter(|_| bank == Bank::Sgpr);
        for index in order.iter().copied().chain(vcc) {
            lives[usize::from(index)] = Some(Life::default());
        }
        File { bank, order, lives }
    }

    fn is_free(&self, first: u16, group: &Group, survives_call: &[bool]) -> bool {
        group.slots.iter().zip(survives_call).zip(first..).all(|((life, &survives_call), index)| {
            let is_safe = !survives_call || Reg { bank: self.bank, index }.is_callee_saved();
            is_safe && matches!(self.lives.get(usize::from(index)), Some(Some(taken)) if !taken.conflicts_with(life))
        })
    }

    fn take(&mut self, first: u16, group: &Group) -> Reg {
        for (life, taken) in group.slots.iter().zip(&mut self.lives[first.into()..]) {
            taken.get_or_insert_default().absorb(life);
        }
        Reg {
            bank: self.bank,
            index: first,
        }
    }

    fn used(&self) -> impl Iterator<Item = Reg> {
        let is_used = |&index: &u16| {
            self.lives[usize::from(index)]
                .as_ref()
                .is_some_and(|life| !life.0.is_empty())
        };
        self.order.iter().copied().filter(is_used).map(|index| Reg {
            bank: self.bank,
            index,
        })
    }
}

struct Assigner<'a> {
    program: &'a Program,
    groups: &'a Groups,
    starts: &'a [u32],
    /// The positions where calls read their operands.
    calls: Vec<u32>,
    /// For each group, whether a vector instruction writes it as a mask.
    are_masks: Vec<bool>,
    firsts: Vec<Option<Reg>>,
}

pub fn run(program: &Program, groups: &Groups, starts: &[u32]) -> Result<Allocation, Shortage> {
    let count = groups.all.len();
    let mut assigner = Assigner {
        program,
        groups,
        starts,
        calls: Vec::new(),
        are_masks: vec![false; count],
        firsts: vec![None; count],
    };
    for (number, inst) in (0..).zip(program.insts()) {
        if inst.op == Opcode::Call {
            assigner.calls.push(2 * number);
        }
        if inst.op.unit() == crate::isa::Unit::Vop2 && inst.op.shape().0.ends_with(b"m") {
            let mask = inst.defs[inst.defs.len() - 1][0]
                .temp()
                .expect("a mask is a temp");
            assigner.are_masks[groups.homes[mask.index()].0] = true;
        }
    }
    let sgprs = assigner.fill(Bank::Sgpr)?;
    let sgpr_slots = assigner.fill(Bank::SgprSlot)?;
    let vgprs = assigner.fill(Bank::Vgpr)?;
    assigner.fill(Bank::VgprSlot)?;

    let saved = sgprs
        .used()
        .filter(|reg| reg.is_callee_saved() && !program.interface.is_kernel)
        .count();
    let holders = (saved + sgpr_slots.used().count()).div_ceil(program.gpu.wave_size() as usize);
    let taken: Vec<Reg> = vgprs.used().collect();
    let can_hold =
        |reg: &Reg| !taken.contains(reg) && (assigner.calls.is_empty() || reg.is_callee_saved());
    let lane_holders: Vec<Reg> = vgprs
        .order
        .iter()
        .map(|&index| Reg::vgpr(index))
        .filter(can_hold)
        .take(holders)
        .collect();
    if lane_holders.len() < holders {
        return Err(Shortage {
            bank: Bank::Vgpr,
            capacity: vgprs.order.len(),
            left_over: holders,
        });
    }
    Ok(Allocation {
        registers: groups
            .homes
            .iter()
            .map(|&(home, slot)| Some(assigner.firsts[home]?.plus(slot)))
            .collect(),
        lane_holders,
        vgpr_lives: vgprs
            .lives
            .into_iter()
            .map(Option::unwrap_or_default)
            .collect(),
    })
}

impl Assigner<'_> {
    fn fill(&mut self, bank: Bank) -> Result<File, Shortage> {
        let mut file = File::new(self.program, bank, self.groups);
        let mut queue = Vec::new();
        for (index, group) in self
            .groups
            .all
            .iter()
            .enumerate()
            .filter(|(_, group)| group.bank == bank)
        {
            let Some(start) = group
                .slots
                .iter()
                .filter_map(|life| Some(life.0.first()?.start))
                .min()
            else {
                continue;
            };
            let end = group
                .slots
                .iter()
                .filter_map(|life| Some(life.0.last()?.end))
                .max()
                .unwrap_or(start);
            let is_local =
                end <= self.starts[self.starts.partition_point(|&position| position <= start)];
            if let Some(fixed) = group.fixed {
                self.firsts[index] = Some(file.take(fixed.index, group));
            }
            let urgency = (is_local, Reverse(group.slots.len()));
            queue.push((
                urgency,
                if is_local { start } else { !(end - start) },
                index,
            ));
        }
        queue.arrange();

        // The first round only grants what is fixed or wished, so that nothing else is in the way.
        let mut left_over = 0;
        for (&((is_local, _), _, index), is_first_round) in [true, false]
            .into_iter()
            .flat_map(|round| queue.iter().map(move |entry| (entry, round)))
        {
            let group = &self.groups.all[index];
            if self.firsts[index].is_some() || is_first_round && group.wish.is_none() {
                continue;
            }
            let survives = |life: &Life| {
                self.calls.iter().any(|&call| {
                    life.0
                        .iter()
                        .any(|it| it.start <= call && it.end > call + 1)
                })
            };
            let survives_call: smallvec::SmallVec<[bool; 4]> =
                group.slots.iter().map(survives).collect();
            // With its mask in `vcc`, an instruction is half as long.
            let vcc = (self.are_masks[index] && is_local).then_some(Reg::VCC);
            let mut anywhere = vcc
                .iter()
                .map(|reg| reg.index)
                .chain(file.order.iter().copied());
            let alignment = self.program.alignment(bank, group.slots.len()) as u16;
            let fits =
                |&first: &u16| first % alignment == 0 && file.is_free(first, group, &survives_call);
            let found = if is_first_round {
                group.wish.map(|reg| reg.index).filter(fits)
            } else {
                anywhere.find(fits)
            };
            match found {
                Some(first) => self.firsts[index] = Some(file.take(first, group)),
                None if is_first_round => {}
                None => left_over += group.slots.len(),
            }
        }
        if left_over > 0 {
            Err(Shortage {
                bank,
                capacity: file.order.len(),
                left_over,
            })
        } else {
            Ok(file)
        }
    }
}
