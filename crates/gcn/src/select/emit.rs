//! Makes one instruction: fits its operands to what the hardware can read, reuses an equal instruction, and puts it
//! before the outermost loop that it does not depend on.
//!
//! Reuse and hoisting are legal for pure instructions, because a block higher in the tree has all the lanes of the
//! blocks below it, and arithmetic never traps.

use alloc::vec::Vec;

use smallvec::SmallVec;
use vplay_ir::{Entity, HashMap, Name};

use super::Selector;
use crate::isa::{Opcode, Unit, inline};
use crate::mir::{Bank, Extra, Inst, Operand, Reg, Temp, Word};

/// What is known about a temp.
#[derive(Clone, Copy, Debug, Default)]
struct Facts {
    block: usize,
    /// The place of the pure instruction that defines it.
    index: Option<usize>,
    leading_zeros: u32,
    sign_bits: u32,
    /// For a mask, whether all lanes that are on have the same bit.
    is_uniform: bool,
}

type Results = SmallVec<[Operand; 1]>;

#[derive(PartialEq, Eq, Hash)]
struct Key(
    Opcode,
    &'static str,
    Option<Opcode>,
    Name,
    SmallVec<[Operand; 3]>,
);

#[derive(Default)]
pub struct Emitted {
    facts: Vec<Facts>,
    known: HashMap<Key, (usize, Results)>,
}

impl Selector<'_> {
    pub fn fresh(&mut self, bank: Bank, words: usize) -> Operand {
        self.fresh_in(self.block, bank, words)
    }

    pub fn fresh_in(&mut self, block: usize, bank: Bank, words: usize) -> Operand {
        let tuple = self.program.tuple(bank, words, self.source);
        self.emitted.facts.resize(
            self.program.temps.len(),
            Facts {
                block,
                ..Facts::default()
            },
        );
        tuple
    }

    /// Appends an instruction that stays in this block.
    pub fn push(&mut self, inst: Inst) {
        self.program.blocks[self.block]
            .body
            .push(inst.with_source(self.source));
    }

    pub fn emit(&mut self, op: Opcode, uses: &[Operand]) -> Operand {
        self.emit_as(op, "", uses)
    }

    pub fn emit_as(&mut self, op: Opcode, suffix: &'static str, uses: &[Operand]) -> Operand {
        self.build(Inst::new(op, &[], uses).with_suffix(suffix))[0]
    }

    /// For an instruction that gives a mask besides its result.
    pub fn emit_with_mask(&mut self, op: Opcode, uses: &[Operand]) -> (Operand, Operand) {
        let results = self.build(Inst::new(op, &[], uses));
        (results[0], results[1])
    }

    /// Gives `inst` the results that its shape asks for.
    pub fn build(&mut self, mut inst: Inst) -> Results {
        let is_vector = inst.op.unit().is_vector_arithmetic();
        for operand in &mut inst.uses {
            if operand
                .iter()
                .all(|word| matches!(word, Word::Const(_) | Word::Undef))
            {
                operand
                    .iter_mut()
                    .filter(|word| **word == Word::Undef)
                    .for_each(|word| *word = Word::Const(0));
            }
        }
        if is_vector {
            self.fit_vector_operands(&mut inst)
        } else {
            self.fit_scalar_operands(&mut inst)
        }

        let own_bank = if is_vector { Bank::Vgpr } else { Bank::Sgpr };
        let model = if inst.op == Opcode::SSelect {
            inst.uses.last()
        } else {
            inst.uses.first()
        };
        let shape = |letter: &u8| match letter {
            b'm' => (Bank::Sgpr, self.gpu.mask_words()),
            b's' => (Bank::Sgpr, 1),
            b'x' => (own_bank, model.map_or(1, |operand| operand.len())),
            b'l' | b'd' | b'q' => (own_bank, 2),
            _ => (own_bank, 1),
        };
        let results: SmallVec<[_; 2]> = inst.op.shape().0.iter().map(shape).collect();
        self.place(inst, &results)
    }

    fn place(&mut self, mut inst: Inst, results: &[(Bank, usize)]) -> Results {
        let is_pure = self.program.is_pure(&inst);
        let test = if let Extra::Test(test) = inst.extra {
            Some(test)
        } else {
            None
        };
        let text = if let Extra::Name(symbol) = &inst.extra {
            symbol
        } else {
            &inst.modifiers
        };
        let key = Key(inst.op, inst.suffix, test, text.clone(), inst.uses.clone());
        if let Some((block, results)) = self.emitted.known.get(&key)
            && self.layout.holds(*block, self.block)
        {
            return results.clone();
        }

        let latest_operand = inst
            .used()
            .map(|temp| self.facts(temp).block)
            .max()
            .unwrap_or(0);
        let loops_without_operands = self
            .layout
            .loops_around(self.block)
            .take_while(|&header| is_pure && header > latest_operand);
        let block = loops_without_operands
            .last()
            .map_or(self.block, |header| header - 1);
        inst.defs = results
            .iter()
            .map(|&(bank, words)| self.fresh_in(block, bank, words))
            .collect();
        inst.source = self.source;
        let defs = inst.defs.clone();

        let mut append = |inst: Inst| {
            let body = &mut self.program.blocks[block].body;
            for temp in inst.defined().filter(|_| is_pure) {
                self.emitted.facts[temp.index()].index = Some(body.len());
            }
            body.push(inst);
        };
        if inst.op == Opcode::Copy {
            // A copy is one instruction for each word, so that each can vanish by itself.
            for (to, from) in inst.written().zip(inst.read()) {
                append(Inst::copy(to, from).with_source(inst.source));
            }
        } else {
            append(inst);
        }
        if is_pure {
            self.emitted.known.insert(key, (block, defs.clone()));
        }
        defs
    }

    /// The operand with all its words in `bank`. Only a value that is in no VGPR can be brought into SGPRs this way.
    pub fn in_bank(&mut self, operand: Operand, bank: Bank) -> Operand {
        let is_there = |selector: &Self, word| {
            word == Word::Undef || selector.program.bank(word) == Some(bank)
        };
        let suffix = if bank == Bank::Vgpr { "v" } else { "s" };
        let copy = |selector: &mut Self, words: Operand| {
            selector.place(
                Inst::new(Opcode::Copy, &[], &[words]).with_suffix(suffix),
                &[(bank, words.len())],
            )[0]
        };
        let mut result = operand;
        if operand
            .iter()
            .all(|&word| word == Word::Undef || !is_there(self, word))
        {
            result.copy_from_slice(&copy(self, operand.iter().copied().collect()));
        }
        for word in result.iter_mut() {
            if !is_there(self, *word) {
                *word = copy(self, (*word).into())[0];
            }
        }
        result
    }

    /// A value that all lanes agree on, out of the VGPRs.
    pub fn as_scalar(&mut self, operand: Operand) -> Operand {
        let word = |&word: &Word| match self.is_scalar(word.into()) {
            true => word,
            false => self.emit(Opcode::VReadFirstLane, &[word.into()])[0],
        };
        operand.iter().map(word).collect()
    }

    pub fn is_scalar(&self, operand: Operand) -> bool {
        operand
            .iter()
            .all(|&word| self.program.bank(word) != Some(Bank::Vgpr))
    }

    /// A scalar instruction has room for one literal of 32 bits. A pseudo-instruction has that for each two operands.
    pub fn fit_scalar_operands(&mut self, inst: &mut Inst) {
        for pair in inst.uses.chunks_mut(2) {
            let mut has_room = true;
            for operand in pair
                .iter_mut()
                .filter(|operand| inline(**operand, b'x').is_none())
            {
                let is_literal =
                    matches!(**operand, [Word::Const(_)]) && core::mem::take(&mut has_room);
                if !is_literal {
                    *operand = self.in_bank(*operand, Bank::Sgpr);
                }
            }
        }
    }

    /// SGPRs and literals reach the vector unit over the *constant bus*, which carries one or two for an instruction.
    fn fit_vector_operands(&mut self, inst: &mut Inst) {
        let (op, (results, letters)) = (inst.op, inst.op.shape());
        if op.is_commutative() && self.is_scalar(inst.uses[1]) {
            inst.uses.swap(0, 1);
        }
        for (operand, &letter) in inst.uses.iter_mut().zip(letters) {
            *operand = plain_constant(*operand, letter);
        }
        let has_mask = letters
            .iter()
            .chain(results)
            .any(|letter| matches!(letter, b'm' | b'c'));
        let is_short = !inst.uses.iter().any(|operand| operand.neg || operand.abs)
            && (op.unit() == Unit::Vop1
                || op.unit() == Unit::Vop2 && !has_mask && !self.is_scalar(inst.uses[1]));
        let is_wide_shift = matches!(op, Opcode::VShl64 | Opcode::VLshr64 | Opcode::VAshr64);
        let mut room = if self.gpu.is_cdna() || is_wide_shift {
            1
        } else {
            2
        };
        room -= letters
            .iter()
            .filter(|letter| matches!(letter, b'm' | b'c'))
            .count();
        // CDNA has a literal only in the short encodings.
        let mut has_literal_room = is_short || !self.gpu.is_cdna();

        for (operand, &letter) in inst.uses.iter_mut().zip(letters) {
            *operand = match letter {
                b'm' => self.in_bank(*operand, Bank::Sgpr),
                b'c' => operand.fixed_to(Reg::VCC),
                b'v' => self.in_bank(*operand, Bank::Vgpr),
                _ if inline(*operand, letter).is_some() => *operand,
                _ if room == 0 || !self.is_scalar(*operand) => self.in_bank(*operand, Bank::Vgpr),
                _ => {
                    room -= 1;
                    let is_literal = matches!(**operand, [Word::Const(_)])
                        && !matches!(letter, b'p' | b's')
                        && core::mem::take(&mut has_literal_room);
                    if is_literal {
                        *operand
                    } else {
                        self.in_bank(*operand, Bank::Sgpr)
                    }
                }
            };
        }
    }

    fn facts(&self, temp: Temp) -> &Facts {
        &self.emitted.facts[temp.index()]
    }

    /// The block that defines `word`.
    pub fn block_of(&self, word: Word) -> usize {
        word.temp().map_or(0, |temp| self.facts(temp).block)
    }

    /// The pure instruction whose first result is `operand`, if its own operands are still good here.
    pub fn definition(&self, operand: Operand) -> Option<&Inst> {
        let facts = self.facts(operand.first()?.temp()?);
        let inst = &self.program.blocks[facts.block].body[facts.index?];
        (self.layout.holds(facts.block, self.block) && inst.defs[0] == operand).then_some(inst)
    }

    /// The definition of an operand that is not worth keeping for other readers, so that the two can become one.
    pub fn fusable(&self, operand: Operand) -> Option<&Inst> {
        let inst = self.definition(operand)?;
        let has_one_user =
            inst.source == self.source || self.function.users(inst.source?).len() == 1;
        let is_worth_repeating = inst.op == Opcode::VMadI64 && self.is_crowded();
        ((has_one_user || is_worth_repeating) && self.block_of(operand[0]) == self.block)
            .then_some(inst)
    }

    /// What `operand` is a copy of.
    pub fn original(&self, operand: Operand) -> Operand {
        let original = |&word: &Word| {
            self.definition(word.into())
                .and_then(Inst::as_copy)
                .map_or(word, |(_, from)| from)
        };
        operand.iter().map(original).collect()
    }

    /// How many of the highest bits of a one-word operand are zero, at least.
    pub fn leading_zeros(&self, operand: Operand) -> u32 {
        match operand[0] {
            Word::Const(number) => number.leading_zeros(),
            word => word.temp().map_or(0, |temp| self.facts(temp).leading_zeros),
        }
    }

    /// How many of its highest bits are equal, at least.
    pub fn sign_bits(&self, operand: Operand) -> u32 {
        let known = match operand[0] {
            Word::Const(number) => number.leading_ones(),
            word => word.temp().map_or(0, |temp| self.facts(temp).sign_bits),
        };
        known.max(self.leading_zeros(operand)).max(1)
    }

    pub fn is_uniform_mask(&self, mask: Operand) -> bool {
        mask[0]
            .temp()
            .is_none_or(|temp| self.facts(temp).is_uniform)
    }

    fn learn(&mut self, operand: Operand, learn: impl FnOnce(&mut Facts)) -> Operand {
        if let Some(temp) = operand[0].temp() {
            learn(&mut self.emitted.facts[temp.index()]);
        }
        operand
    }

    pub fn with_leading_zeros(&mut self, operand: Operand, count: u32) -> Operand {
        self.learn(operand, |facts| {
            facts.leading_zeros = facts.leading_zeros.max(count.min(32))
        })
    }

    pub fn with_sign_bits(&mut self, operand: Operand, count: u32) -> Operand {
        self.learn(operand, |facts| {
            facts.sign_bits = facts.sign_bits.max(count.min(32))
        })
    }

    pub fn with_uniformity(&mut self, mask: Operand, is_uniform: bool) -> Operand {
        self.learn(mask, |facts| facts.is_uniform |= is_uniform)
    }
}

/// A constant with its `neg` and `abs` worked in, and no more bits than the instruction reads.
fn plain_constant(operand: Operand, letter: u8) -> Operand {
    let Some(mut bits) = operand.as_constant() else {
        return operand;
    };
    let sign = match letter {
        b'h' => 1 << 15,
        b'f' => 1 << 31,
        b'd' => 1 << 63,
        _ => return operand,
    };
    bits &= if operand.abs {
        sign - 1
    } else {
        sign | (sign - 1)
    };
    bits ^= if operand.neg { sign } else { 0 };
    Operand::constant(bits, operand.len())
}
