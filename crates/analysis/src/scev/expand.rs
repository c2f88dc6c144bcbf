//! Turns expressions back into instructions: LLVM's `SCEVExpander`.
//!
//! ```text
//! (-4 + 4 * n + a)        %0 = shl i64 %n, 2
//!                         %1 = add i64 %0, -4
//!                         %scevgep = getelementptr i8, ptr %a, i64 %1
//! ```
//!
//! The code may run where the loop would not have computed it, so it must neither trap nor add
//! poison. [`Expander`] says how.

use super::{Kind, MinMax, Range, ScalarEvolution, Scev};
use smallvec::SmallVec;
use vplay_ir::{Arrange, BinaryOp, Builder, HashMap, IntPredicate, Intrinsic, Op, Position, Value};

/// Computes expressions at a builder's position: anywhere that the end of the loop's preheader
/// dominates.
///
/// In front of the loop, an instruction from inside it is rebuilt from its operands, and a division
/// is guarded so that it cannot trap where the loop would not have reached it. Inside the loop, the
/// instruction itself is used. New instructions carry no flags, so they add no poison.
///
/// Results are cached, so each position must be dominated by those that the same expander has been
/// used at before.
pub struct Expander<'a> {
    pub(crate) scev: &'a ScalarEvolution,
    expanded: HashMap<Scev, Value>,
    frozen: HashMap<Scev, Value>,
}

impl<'a> Expander<'a> {
    /// An expander that has expanded nothing yet.
    pub fn new(scev: &'a ScalarEvolution) -> Expander<'a> {
        Expander {
            scev,
            expanded: HashMap::default(),
            frozen: HashMap::default(),
        }
    }

    /// The value of `scev`, which must be invariant unless the position is in the loop.
    pub fn expand(&mut self, builder: &mut Builder, scev: Scev) -> Value {
        if let Some(value) = self.scev.node(scev).reusable {
            return value;
        }
        if let Some(&value) = self.expanded.get(&scev) {
            return value;
        }
        let value = self.build(builder, scev);
        self.expanded.insert(scev, value);
        value
    }

    /// Like [`Expander::expand`], but never poison, so that a branch may depend on it.
    pub(crate) fn expand_frozen(&mut self, builder: &mut Builder, scev: Scev) -> Value {
        let value = self.expand(builder, scev);
        if !self.scev.may_be_poison(scev) {
            return value;
        }
        *self
            .frozen
            .entry(scev)
            .or_insert_with(|| builder.freeze(value))
    }

    fn build(&mut self, builder: &mut Builder, scev: Scev) -> Value {
        let ty = self.scev.ty(scev);
        let operands = self.scev.operands(scev);
        match self.scev.kind(scev) {
            Kind::Constant(value) => builder.int(ty, value.into()),
            Kind::Unknown(value) => value,
            Kind::Global(position) => builder
                .function
                .constant(self.scev.globals[position as usize].clone()),
            Kind::Cast(op) => {
                let source = self.expand(builder, operands[0]);
                builder.cast(op, source, ty)
            }
            Kind::Add => self.sum(builder, operands),
            Kind::Mul => self.product(builder, operands, 1),
            Kind::UDiv => self.divide(builder, BinaryOp::UDiv, operands),
            Kind::AddRec => self.induction(builder, operands[0], operands[1]),
            Kind::MinMax(which) => {
                let first = self.expand(builder, operands[0]);
                let second = match which {
                    MinMax::Sequential => self.expand_frozen(builder, operands[1]),
                    _ => self.expand(builder, operands[1]),
                };
                let intrinsic = which.intrinsic();
                builder
                    .named(intrinsic.base_name())
                    .intrinsic(intrinsic, ty, &[second, first])
            }
            Kind::Freeze => self.expand_frozen(builder, operands[0]),
            Kind::Rebuilt(original) => self.rebuild(builder, original, operands),
        }
    }

    fn is_negated(&self, term: Scev) -> bool {
        self.scev.kind(term) == Kind::Mul
            && self
                .scev
                .as_constant(self.scev.operands(term)[0])
                .is_some_and(|factor| factor < 0)
    }

    fn sum(&mut self, builder: &mut Builder, operands: &[Scev]) -> Value {
        let (base, terms) = match operands.split_last() {
            Some((&last, rest)) if self.scev.ty(last).is_pointer() => (Some(last), rest),
            _ => (None, operands),
        };
        // The constant is added last, and negative terms are subtracted from what came before.
        let mut terms = SmallVec::<[Scev; 4]>::from_slice(terms);
        terms.arrange_by(|&term| (self.is_negated(term), self.scev.as_constant(term).is_some()));
        let mut sum = self.expand(builder, terms[0]);
        for &term in &terms[1..] {
            sum = if self.is_negated(term) {
                let subtrahend = self.product(builder, self.scev.operands(term), -1);
                builder.sub(sum, subtrahend)
            } else {
                let addend = self.expand(builder, term);
                builder.add(sum, addend)
            };
        }
        let Some(base) = base else { return sum };
        let base = self.expand(builder, base);
        builder.named("scevgep").offset_pointer(base, sum)
    }

    /// The product of `factors`, with its constant factor multiplied by `sign`.
    fn product(&mut self, builder: &mut Builder, factors: &[Scev], sign: i64) -> Value {
        let constant = self.scev.as_constant(factors[0]);
        let coefficient = constant.unwrap_or(1).wrapping_mul(sign);
        let factors = &factors[usize::from(constant.is_some())..];
        let mut product = self.expand(builder, factors[0]);
        for &factor in &factors[1..] {
            let factor = self.expand(builder, factor);
            product = builder.mul(product, factor);
        }
        let (op, left, right) = match coefficient {
            1 => return product,
            -1 => (
                BinaryOp::Sub,
                builder.int(builder.type_of(product), 0),
                product,
            ),
            2.. if coefficient.count_ones() == 1 => (
                BinaryOp::Shl,
                product,
                builder.int(builder.type_of(product), coefficient.ilog2().into()),
            ),
            _ => (
                BinaryOp::Mul,
                product,
                builder.int(builder.type_of(product), coefficient.into()),
            ),
        };
        builder.binary(op, left, right)
    }

    /// A division that divides by 1 where the real one would be undefined.
    fn divide(&mut self, builder: &mut Builder, op: BinaryOp, operands: &[Scev]) -> Value {
        let ty = self.scev.ty(operands[0]);
        let signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
        let constant = self
            .scev
            .as_constant(operands[1])
            .filter(|&divisor| !op.may_trap(Some(divisor.into())));
        let dividend = if op == BinaryOp::UDiv {
            self.expand(builder, operands[0])
        } else {
            self.expand_frozen(builder, operands[0])
        };
        let divisor = self.expand_frozen(builder, operands[1]);
        if let Some(divisor @ 1..) =
            constant.filter(|divisor| op == BinaryOp::UDiv && divisor.count_ones() == 1)
        {
            let shift = builder.int(ty, divisor.ilog2().into());
            return builder.binary(BinaryOp::LShr, dividend, shift);
        }
        let one = builder.int(ty, 1);
        let divisor = match constant {
            Some(_) => divisor,
            None if !signed => builder.intrinsic(Intrinsic::UMax, ty, &[divisor, one]),
            None => {
                // A signed division also traps on the least number divided by -1.
                let least = Range::full(self.scev.bits(operands[0])).signed.0;
                let [is_zero, is_minus_one, is_least] =
                    [(divisor, 0), (divisor, -1), (dividend, least)].map(|(value, number)| {
                        let number = builder.int(ty, number);
                        builder.icmp(IntPredicate::Eq, value, number)
                    });
                let overflows = builder.binary(BinaryOp::And, is_least, is_minus_one);
                let traps = builder
                    .named("div.traps")
                    .binary(BinaryOp::Or, is_zero, overflows);
                builder.named("div.safe").select(traps, one, divisor)
            }
        };
        builder.binary(op, dividend, divisor)
    }

    /// Whether the builder is in the loop, and `original` runs before its position in every
    /// iteration.
    fn has_run(&self, builder: &Builder, original: Value) -> bool {
        let (function, Position { block, before }) = (&*builder.function, builder.position);
        match function.block_of(original) {
            _ if !self.scev.blocks.contains_key(&block) => false,
            Some(home) if home == block => function
                .instructions(block)
                .take_while(|&value| Some(value) != before)
                .any(|value| value == original),
            Some(home) => {
                home == self.scev.header
                    || block == self.scev.latch && self.scev.is_unconditional(home)
            }
            None => false,
        }
    }

    /// A copy of `original`, an invariant instruction of the loop, at the builder's position.
    fn rebuild(&mut self, builder: &mut Builder, original: Value, operands: &[Scev]) -> Value {
        if self.has_run(builder, original) {
            return original;
        }
        let instruction = &builder.function[original];
        let op = instruction.op.clone();
        let ty = instruction.ty;
        let name = instruction.name.clone();
        let value = match op {
            Op::Binary(op) if op.is_division() && self.scev.is_modelled(ty) => {
                self.divide(builder, op, operands)
            }
            mut op => {
                op.allow_poison();
                let operands: SmallVec<[Value; 4]> = operands
                    .iter()
                    .map(|&operand| self.expand(builder, operand))
                    .collect();
                builder.build(op, ty, &operands)
            }
        };
        if builder.function.block_of(value).is_some() {
            builder.function[value].name = name;
        }
        value
    }

    /// A new induction variable of the loop, with its start and step computed in the preheader.
    fn induction(&mut self, builder: &mut Builder, start: Scev, step: Scev) -> Value {
        let scev = self.scev;
        let position = builder.position;
        builder.position = Position::before_terminator(builder.function, scev.preheader);
        let mut in_front = Expander::new(scev);
        let start = in_front.expand(builder, start);
        let step = in_front.expand(builder, step);
        builder.position = Position::after_phis(builder.function, scev.header);
        let ty = builder.type_of(start);
        let phi = builder.named("indvar").phi(ty, &[(scev.preheader, start)]);
        builder.position = Position::before_terminator(builder.function, scev.latch);
        builder.named("indvar.next");
        let next = if ty.is_pointer() {
            builder.offset_pointer(phi, step)
        } else {
            builder.add(phi, step)
        };
        builder.function.add_incoming(phi, scev.latch, next);
        builder.position = position;
        phi
    }
}
