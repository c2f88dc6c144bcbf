//! Frees registers by keeping some values elsewhere: SGPRs in the lanes of a VGPR, and VGPRs in AGPRs or on the stack.
//!
//! ```text
//! a = ...              a = ...;  slot = a
//! ... = a              b = slot;  ... = b
//! ```
//!
//! A constant needs no slot: it is made again for each use.

use alloc::vec;
use alloc::vec::Vec;

use vplay_ir::{Arrange, Entity, HashMap};

use super::Shortage;
use crate::liveness::Liveness;
use crate::mir::{Bank, Inst, Program, Temp, Word};

#[derive(Default)]
pub struct Spiller {
    /// The pressure that was last aimed for, in SGPRs and in VGPRs.
    limits: [Option<i32>; 2],
    /// The temps that only carry a value to or from its slot.
    are_carriers: Vec<bool>,
}

impl Spiller {
    /// Returns whether there is any hope in trying again.
    pub fn relieve(
        &mut self,
        program: &mut Program,
        Shortage {
            bank,
            capacity,
            left_over,
        }: Shortage,
    ) -> bool {
        self.are_carriers.resize(program.temps.len(), false);
        let liveness = Liveness::of(program);
        let mut pressure = liveness.pressure(|temp| program.info(temp).bank == bank);
        let peak = pressure.iter().copied().max().unwrap_or(0);
        let last = &mut self.limits[usize::from(bank == Bank::Vgpr)];
        // Gaps between tuples cannot be foreseen, so each failure aims lower.
        let limit = last.unwrap_or(capacity as i32).min(peak) - (left_over as i32 / 4).clamp(2, 6);
        *last = Some(limit);

        let mut chosen = Vec::new();
        for temp in self.cheapest_first(program, &liveness, bank) {
            let spans = || {
                liveness.lives[temp.index()]
                    .0
                    .iter()
                    .map(|it| it.start as usize..it.end as usize)
            };
            if spans().any(|span| pressure[span].iter().any(|&live| live > limit)) {
                spans().for_each(|span| pressure[span].iter_mut().for_each(|live| *live -= 1));
                chosen.push(temp);
            }
        }
        self.spill(program, &chosen);
        limit > 0
    }

    /// By how often a temp is mentioned for the time that it takes a register.
    fn cheapest_first(&self, program: &Program, liveness: &Liveness, bank: Bank) -> Vec<Temp> {
        let mut costs = vec![0_u64; program.temps.len()];
        for block in &program.blocks {
            for temp in block
                .insts()
                .flat_map(|inst| inst.defined().chain(inst.used()))
            {
                costs[temp.index()] += 1 << (3 * block.depth.min(8));
            }
        }
        let length = |temp: Temp| u64::from(liveness.lives[temp.index()].length());
        let can_help = |&temp: &Temp| {
            program.info(temp).bank == bank && !self.are_carriers[temp.index()] && length(temp) > 2
        };
        let mut priced: Vec<(u64, Temp)> = (0..program.temps.len())
            .map(Temp::new)
            .filter(can_help)
            .map(|temp| ((costs[temp.index()] << 20) / length(temp), temp))
            .collect();
        priced.arrange();
        priced.into_iter().map(|(_, temp)| temp).collect()
    }

    fn spill(&mut self, program: &mut Program, temps: &[Temp]) {
        let mut constants: HashMap<Word, Word> = HashMap::default();
        constants.extend(
            program
                .insts()
                .filter_map(Inst::as_copy)
                .filter(|(_, from)| matches!(from, Word::Const(_))),
        );
        let mut homes: HashMap<Word, Word> = HashMap::default();
        for &temp in temps {
            let info = *program.info(temp);
            let home = constants
                .get(&Word::Temp(temp))
                .copied()
                .filter(|_| !info.is_variable)
                .unwrap_or_else(|| {
                    let slot = program.tuple(
                        if info.bank == Bank::Sgpr {
                            Bank::SgprSlot
                        } else {
                            Bank::VgprSlot
                        },
                        1,
                        info.source,
                    );
                    program
                        .temps
                        .last_mut()
                        .expect("the slot was just made")
                        .is_variable = info.is_variable;
                    slot[0]
                });
            homes.insert(Word::Temp(temp), home);
            self.are_carriers[temp.index()] = true;
        }

        program.rewrite(|program, mut inst, out| {
            let source = inst.source;
            for word in inst.uses.iter_mut().flat_map(|operand| operand.iter_mut()) {
                if let (Some(&home), Word::Temp(temp)) = (homes.get(word), *word) {
                    let info = *program.info(temp);
                    *word = program.tuple(info.bank, 1, info.source)[0];
                    out.push(Inst::copy(*word, home).with_source(source));
                }
            }
            let stores: Vec<(Word, Word)> = inst
                .written()
                .filter_map(|word| Some((*homes.get(&word)?, word)))
                .collect();
            match (inst.as_copy(), &stores[..]) {
                (_, [(Word::Const(_), _)]) => {}
                (Some((_, Word::Undef)), &[(slot, _)]) => out.push(Inst::copy(slot, Word::Undef)),
                _ => {
                    out.push(inst);
                    out.extend(
                        stores
                            .into_iter()
                            .map(|(slot, word)| Inst::copy(slot, word).with_source(source)),
                    );
                }
            }
        });
        self.are_carriers.resize(program.temps.len(), true);
    }
}
