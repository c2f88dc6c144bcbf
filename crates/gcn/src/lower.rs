//! Puts real registers in place of temps, and real instructions in place of copies and the other pseudo-instructions.
//! It adds the code that saves and restores what a function must leave as it was.
//!
//! The stack frame starts at the stack pointer: first the spilled and saved registers, then the stack objects.

use alloc::vec::Vec;
use alloc::{format, vec};

use vplay_ir::{Arrange, Entity};

use crate::allocate::Allocation;
use crate::isa::Opcode::*;
use crate::isa::{inline, width_suffix};
use crate::mir::{Bank, Extra, Inst, Operand, Program, Reg, Word, imm};
use crate::output::quoted;
use crate::select::{Input, Interface};
use crate::{Covered, Gpu, uncovered};

/// What the function keeps outside its registers.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    pub stack_bytes: u32,
    pub spilled_vgprs: u32,
    pub spilled_sgprs: u32,
}

/// As many as the offset of an instruction reaches.
const MOST_STACK_SLOTS: u16 = 1024;
/// No argument or result is in these, so they are free on the way in and on the way out.
const SPARE_MASK: Reg = Reg::sgpr(16);

struct Frame<'a> {
    gpu: Gpu,
    interface: Interface,
    lane_holders: &'a [Reg],
    /// The first slots for VGPRs are the AGPRs of the same number, and the rest are on the stack.
    agpr_slots: u16,
    stack_slots: u16,
    /// Each register that must be kept for the caller, and its slot.
    saved: Vec<(Reg, Reg)>,
    saved_holders: Vec<(Reg, Reg)>,
}

pub fn run(program: &mut Program, allocation: &Allocation) -> Covered<Usage> {
    let mut used: Vec<Reg> = Vec::new();
    for (number, inst) in (0..).zip(program.blocks.iter_mut().flat_map(|block| &mut block.body)) {
        inst.number = Some(number);
        for operand in inst.defs.iter_mut().chain(&mut inst.uses) {
            if let Some(temp) = operand.first().and_then(|word| word.temp()) {
                let registers = Operand::regs(
                    allocation.registers[temp.index()].expect("the temp is live"),
                    operand.len(),
                );
                operand.copy_from_slice(&registers);
            }
        }
        used.extend(inst.written().filter_map(Word::reg));
    }
    used.arrange();
    used.dedup();

    let frame = Frame::new(program, allocation, &used);
    if frame.stack_slots > MOST_STACK_SLOTS {
        return uncovered("a function that spills more than 1,024 registers");
    }
    program.rewrite(|_, inst, out| {
        let (first, source, number) = (out.len(), inst.source, inst.number);
        frame.expand(inst, out);
        for inst in &mut out[first..] {
            (inst.source, inst.number) = (source, number);
        }
    });
    drop_idle_restores(program);
    let count = |bank| slots(&used, bank).into();
    Ok(Usage {
        stack_bytes: frame.bytes(),
        spilled_vgprs: count(Bank::VgprSlot),
        spilled_sgprs: count(Bank::SgprSlot),
    })
}

/// A block that only turns lanes on has no need to, if the next one sets `exec` anew.
fn drop_idle_restores(program: &mut Program) {
    let sets_exec = |inst: &Inst| inst.op == SMov && inst.defs[0][0] == Word::Reg(Reg::EXEC);
    for next in 1..program.blocks.len() {
        if matches!((&program.blocks[next - 1].body[..], &program.blocks[next].body[..]), ([only], [first, ..]) if sets_exec(only) && sets_exec(first))
        {
            program.blocks[next - 1].body.clear();
        }
    }
}

fn slots(used: &[Reg], bank: Bank) -> u16 {
    used.iter()
        .filter(|reg| reg.bank == bank)
        .map(|reg| reg.index + 1)
        .max()
        .unwrap_or(0)
}

impl Frame<'_> {
    fn new<'a>(program: &Program, allocation: &'a Allocation, used: &[Reg]) -> Frame<'a> {
        let interface = program.interface.clone();
        // A callee may overwrite AGPRs.
        let agprs = if interface.callees.is_empty() {
            program.budget.agprs as u16
        } else {
            0
        };
        let (mut vgpr_slots, mut sgpr_slots) =
            (slots(used, Bank::VgprSlot), slots(used, Bank::SgprSlot));
        // Saving a register in one that must itself be saved would gain nothing.
        let agpr_slots = agprs.min(vgpr_slots.max(32));
        let spill_agprs = (0..agpr_slots.min(vgpr_slots)).map(|index| Reg {
            bank: Bank::Agpr,
            index,
        });

        let mut with_slot = |reg: Reg, least: u16| {
            let (bank, next) = if reg.bank == Bank::Sgpr {
                (Bank::SgprSlot, &mut sgpr_slots)
            } else {
                (Bank::VgprSlot, &mut vgpr_slots)
            };
            *next = (*next).max(least) + 1;
            (
                reg,
                Reg {
                    bank,
                    index: *next - 1,
                },
            )
        };
        let (mut saved, mut saved_holders) = (Vec::new(), Vec::new());
        if !interface.is_kernel {
            let registers = used
                .iter()
                .copied()
                .filter(|reg| matches!(reg.bank, Bank::Sgpr | Bank::Vgpr));
            saved.extend(
                registers
                    .chain(spill_agprs)
                    .filter(|reg| reg.is_callee_saved())
                    .map(|reg| with_slot(reg, 0)),
            );
            // These are saved for all lanes, also those that are off, so not in a register that only lanes that are on own.
            saved_holders.extend(
                allocation
                    .lane_holders
                    .iter()
                    .map(|&reg| with_slot(reg, agpr_slots)),
            );
        }
        let stack_slots = vgpr_slots.saturating_sub(agpr_slots);
        Frame {
            gpu: program.gpu,
            interface,
            lane_holders: &allocation.lane_holders,
            agpr_slots,
            stack_slots,
            saved,
            saved_holders,
        }
    }

    fn objects_offset(&self) -> u32 {
        (4 * u32::from(self.stack_slots)).next_multiple_of(16)
    }

    fn bytes(&self) -> u32 {
        self.objects_offset() + self.interface.frame_bytes.next_multiple_of(16)
    }

    fn expand(&self, inst: Inst, out: &mut Vec<Inst>) {
        let stack_pointer = Operand::regs(Reg::STACK_POINTER, 1);
        match inst.op {
            Copy => self.copy(inst.defs[0][0], inst.uses[0][0], out),
            Start if self.interface.is_kernel => self.start_kernel(out),
            Start => {
                // The caller's accesses may still be under way.
                out.push(
                    Inst::new(SWaitcnt, &[], &[]).with_modifiers(" vmcnt(0) expcnt(0) lgkmcnt(0)"),
                );
                self.for_all_lanes(
                    self.saved_holders.iter().map(|&(reg, slot)| (slot, reg)),
                    out,
                );
                self.saved
                    .iter()
                    .for_each(|&(reg, slot)| self.copy(Word::Reg(slot), Word::Reg(reg), out));
            }
            Return => {
                self.saved
                    .iter()
                    .for_each(|&(reg, slot)| self.copy(Word::Reg(reg), Word::Reg(slot), out));
                self.for_all_lanes(self.saved_holders.iter().copied(), out);
                out.push(Inst::new(Return, &[], &inst.uses[..1]));
            }
            Call => {
                let scale = if self.gpu.has_stack_buffer() {
                    self.gpu.wave_size()
                } else {
                    1
                };
                let step = |op| {
                    (self.bytes() > 0).then(|| {
                        Inst::new(
                            op,
                            &[stack_pointer],
                            &[stack_pointer, imm(scale * self.bytes())],
                        )
                    })
                };
                out.extend(step(SAdd));
                out.push(Inst::new(
                    Call,
                    &[Operand::regs(Reg::RETURN_ADDRESS, 2)],
                    &inst.uses[..1],
                ));
                out.extend(step(SSub));
            }
            FrameAddress => {
                let (address, mut base) = (inst.defs[0], stack_pointer);
                if self.gpu.has_stack_buffer() {
                    out.push(Inst::new(
                        SLshr,
                        &[address],
                        &[base, imm(self.gpu.wave_size().ilog2())],
                    ));
                    base = address;
                }
                let offset = self.objects_offset() + inst.uses[0].as_constant().unwrap_or(0) as u32;
                out.push(Inst::new(SAdd, &[address], &[base, imm(offset)]));
            }
            SymbolAddress => {
                let Extra::Name(symbol) = &inst.extra else {
                    unreachable!("a symbol has a name")
                };
                out.push(Inst::new(SGetPc, &inst.defs, &[]));
                // Each relocation counts from its own place, which is so many bytes after the address that was read.
                for (op, word, part) in [
                    (SAddLow, inst.defs[0].low(), "lo+4"),
                    (SAddHigh, inst.defs[0].high(), "hi+12"),
                ] {
                    out.push(Inst::new(op, &[word], &[word]).with_modifiers(format!(
                        ", {}@{}@{part}",
                        quoted(symbol),
                        inst.suffix
                    )));
                }
            }
            _ => out.push(inst),
        }
    }

    fn start_kernel(&self, out: &mut Vec<Inst>) {
        if self.bytes() == 0 && self.interface.callees.is_empty() {
            return;
        }
        if let Some(wave_offset) = self.interface.register(Input::WaveOffset) {
            let flat = self
                .interface
                .register(Input::FlatScratch)
                .map(|start| (Reg::FLAT_SCRATCH, start));
            for (to, from) in flat
                .into_iter()
                .chain([(Reg::STACK_BUFFER, Reg::STACK_BUFFER)])
            {
                let [to, from] = [to, from].map(|reg| Operand::regs(reg, 2));
                out.push(Inst::new(
                    SAddLow,
                    &[to.low()],
                    &[from.low(), Operand::regs(wave_offset, 1)],
                ));
                out.push(Inst::new(SAddHigh, &[to.high()], &[from.high(), imm(0)]));
            }
        }
        out.push(Inst::new(
            SMov,
            &[Operand::regs(Reg::STACK_POINTER, 1)],
            &[imm(0)],
        ));
    }

    fn for_all_lanes(
        &self,
        copies: impl ExactSizeIterator<Item = (Reg, Reg)>,
        out: &mut Vec<Inst>,
    ) {
        if copies.len() > 0 {
            let [saved, exec] =
                [SPARE_MASK, Reg::EXEC].map(|reg| Operand::regs(reg, self.gpu.mask_words()));
            out.push(Inst::new(SOrSaveexec, &[saved], &[saved.like(-1)]));
            copies.for_each(|(to, from)| self.copy(Word::Reg(to), Word::Reg(from), out));
            out.push(Inst::new(SMov, &[exec], &[saved]));
        }
    }

    fn copy(&self, to: Word, from: Word, out: &mut Vec<Inst>) {
        let lane = |slot: Reg| {
            let (holder, lane) = (
                u32::from(slot.index) / self.gpu.wave_size(),
                u32::from(slot.index) % self.gpu.wave_size(),
            );
            (
                Operand::regs(self.lane_holders[holder as usize], 1),
                imm(lane),
            )
        };
        let agpr = |slot: Reg| {
            Operand::regs(
                Reg {
                    bank: Bank::Agpr,
                    ..slot
                },
                1,
            )
        };
        let is_slot = |reg: &Reg| matches!(reg.bank, Bank::SgprSlot | Bank::VgprSlot);
        let inst = match (to.reg().filter(is_slot), from.reg().filter(is_slot)) {
            _ if to == from || from == Word::Undef => return,
            (Some(slot), _) if slot.bank == Bank::SgprSlot => {
                Inst::new(VWriteLane, &[lane(slot).0], &[from.into(), lane(slot).1])
            }
            (_, Some(slot)) if slot.bank == Bank::SgprSlot => {
                Inst::new(VReadLane, &[to.into()], &[lane(slot).0, lane(slot).1])
            }
            (Some(slot), _) if slot.index < self.agpr_slots => {
                Inst::new(VAgprWrite, &[agpr(slot)], &[from.into()])
            }
            (_, Some(slot)) if slot.index < self.agpr_slots => {
                Inst::new(VAgprRead, &[to.into()], &[agpr(slot)])
            }
            (Some(slot), _) => self.stack_access(slot, from.into(), true),
            (_, Some(slot)) => self.stack_access(slot, to.into(), false),
            (None, None) => {
                let op = if to.reg().is_some_and(|reg| reg.bank == Bank::Sgpr) {
                    SMov
                } else {
                    VMov
                };
                let single = Inst::new(op, &[to.into()], &[from.into()]);
                if let Some(last) = out.last_mut()
                    && let Some(both) = self.paired(last, &single)
                {
                    *last = both;
                    return;
                }
                single
            }
        };
        out.push(inst);
    }

    /// One move for two that write the halves of an aligned pair.
    fn paired(&self, low: &Inst, high: &Inst) -> Option<Inst> {
        if low.op != high.op || low.defs[0].is_wide() {
            return None;
        }
        let (to, from) = (
            low.defs[0].join(high.defs[0]),
            low.uses[0].join(high.uses[0]),
        );
        let is_pair = |pair: Operand| {
            pair[0]
                .reg()
                .is_some_and(|reg| reg.index % 2 == 0 && pair == Operand::regs(reg, 2))
        };
        let op = match (low.op, self.gpu) {
            _ if !is_pair(to) || !is_pair(from) && inline(from, b'l').is_none() => return None,
            (SMov, _) => SMov,
            (_, Gpu::Gfx942) => VMov64,
            (_, Gpu::Gfx90a) if is_pair(from) || from.is(0) => VPkMov,
            _ => return None,
        };
        let both = Inst {
            op,
            defs: [to].into(),
            uses: vec![from; if op == VPkMov { 2 } else { 1 }].into(),
            ..low.clone()
        };
        Some(if op == VPkMov && !from.is(0) {
            both.with_modifiers(" op_sel:[0,1]")
        } else {
            both
        })
    }

    fn stack_access(&self, slot: Reg, register: Operand, stores: bool) -> Inst {
        let (off, pointer, buffer) = (
            Operand::OFF,
            Operand::regs(Reg::STACK_POINTER, 1),
            Operand::regs(Reg::STACK_BUFFER, 4),
        );
        let inst = match (self.gpu.has_stack_buffer(), stores) {
            (true, true) => Inst::new(BufferStore, &[], &[register, off, buffer, pointer]),
            (true, false) => Inst::new(BufferLoad, &[register], &[off, buffer, pointer]),
            (false, true) => Inst::new(ScratchStore, &[], &[off, register, pointer]),
            (false, false) => Inst::new(ScratchLoad, &[register], &[off, pointer]),
        };
        let suffix = width_suffix(inst.op, 4, false, self.gpu);
        inst.with_suffix(suffix)
            .with_modifiers(format!(" offset:{}", 4 * (slot.index - self.agpr_slots)))
    }
}
