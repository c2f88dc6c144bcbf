//! What the analysis takes for granted, and the code that checks it before the vector loop.

use super::range::wrap_flag;
use super::{Expander, Kind, Range, ScalarEvolution, Scev, any_of};
use vplay_ir::{BinaryOp, Builder, CastOp, Function, IntPredicate, Intrinsic, Op, Type, Value};

/// A fact that the vector loop depends on, to be checked at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assumption {
    /// This value, from outside the loop, is 1.
    UnitStride(Value),
    /// A recurrence does not wrap while the loop runs.
    NoWrap {
        /// The recurrence, whose step is read as signed.
        recurrence: Scev,
        /// Whether the limit that it must not cross is the signed one.
        signed: bool,
    },
    /// A comparison of invariants holds.
    Holds {
        /// The comparison.
        predicate: IntPredicate,
        /// Its first operand.
        left: Scev,
        /// Its second operand.
        right: Scev,
    },
}

impl ScalarEvolution {
    fn assume(&mut self, assumption: Assumption) -> Option<()> {
        if self.may_assume && !self.assumptions.contains(&assumption) {
            self.assumptions.push(assumption);
        }
        self.may_assume.then_some(())
    }

    /// Proves a comparison of invariants, or else assumes it unless it is known to fail.
    pub(super) fn require(&mut self, predicate: IntPredicate, left: Scev, right: Scev) -> Option<()> {
        match () {
            () if self.is_known(predicate, left, right) => Some(()),
            () if self.is_known(predicate.inverse(), left, right) => None,
            () => self.assume(Assumption::Holds { predicate, left, right }),
        }
    }

    /// Assumes that a recurrence does not wrap, unless it certainly does.
    pub(super) fn assume_no_wrap(&mut self, recurrence: Scev, signed: bool) -> Option<()> {
        let (start, step) = self.as_recurrence(recurrence)?;
        if let (Some(step), Some(count)) = (self.as_constant(step), self.backedge_count()) {
            let travel = self.range(count).unsigned.0 * i128::from(step);
            let (starts, limits) = (self.range(start).interval(signed), Range::full(self.bits(start)).interval(signed));
            if starts.0 + travel > limits.1 || starts.1 + travel < limits.0 {
                return None;
            }
        }
        if self.cannot_wrap(recurrence, signed) {
            Some(())
        } else {
            self.assume(Assumption::NoWrap { recurrence, signed })
        }
    }

    /// `scev` as an invariant or a recurrence, assuming that the narrow recurrences in it do not wrap.
    pub(crate) fn assume_affine(&mut self, scev: Scev) -> Option<Scev> {
        if self.is_affine(scev) {
            return Some(scev);
        }
        let assumed = self.assumptions.len();
        let affine = self.rewrite(scev, &mut |scev, part| match (scev.kind(part), scev.operands(part)) {
            (Kind::Cast(op @ (CastOp::ZExt | CastOp::SExt)), &[narrow]) => {
                scev.assume_no_wrap(narrow, op == CastOp::SExt)?;
                Some(scev.extend_recurrence(narrow, scev.ty(part), op == CastOp::SExt))
            }
            _ => scev.is_affine(part).then_some(part),
        });
        let affine = affine.filter(|&affine| self.is_affine(affine));
        if affine.is_none() {
            self.assumptions.truncate(assumed);
        }
        affine
    }

    /// Makes an induction of a PHI that is narrowed and widened again around each step, assuming that it always fits.
    pub(super) fn assume_cast_induction(&mut self, function: &Function, phi: Value) -> Option<()> {
        let (start, next) = self.phi_ends(function, phi).filter(|_| self.is_modelled(function[phi].ty))?;
        let increment = next;
        let is_fixed = |&operand: &Value| !self.is_inside(function, operand);
        let may_step = match function[next].op {
            Op::Binary(BinaryOp::Add | BinaryOp::And | BinaryOp::URem | BinaryOp::AShr) => {
                function.operands(next).iter().any(is_fixed)
            }
            ref op => matches!(op, Op::Cast(CastOp::ZExt | CastOp::SExt)),
        };
        let itself = may_step.then(|| self.of(function, phi)).filter(|&itself| self.as_value(itself) == Some(phi))?;
        let next = self.of(function, next);
        // The step comes after the cast, `ext(trunc phi) + step`, or inside it, `ext(trunc phi + step)`.
        let is_inside_cast = matches!(self.kind(next), Kind::Cast(_));
        let cast = if is_inside_cast {
            next
        } else {
            self.operands(next).iter().copied().find(|&term| !self.is_invariant(term))?
        };
        let (Kind::Cast(op @ (CastOp::ZExt | CastOp::SExt)), &[narrow]) = (self.kind(cast), self.operands(cast)) else {
            return None;
        };
        let (ty, narrow_ty, signed) = (self.ty(itself), self.ty(narrow), op == CastOp::SExt);
        let truncated = self.resize(itself, narrow_ty, signed);
        let step = if is_inside_cast { self.sub(narrow, truncated) } else { self.sub(next, cast) };
        if !self.is_invariant(step) || !is_inside_cast && narrow != truncated {
            return None;
        }
        let (start, step, assumed) = (self.of(function, start), self.resize(step, ty, true), self.assumptions.len());
        let recurrence = self.recurrence(start, step);
        let stepped = self.add(recurrence, step);
        let mut assume_all = || {
            let second = self.add(start, step);
            for &(part, signed) in &[(start, signed), (step, true), (second, signed)][..2 + usize::from(is_inside_cast)]
            {
                let kept = self.low_bits(part, self.bits(narrow), signed);
                self.require(IntPredicate::Eq, part, kept)?;
            }
            [recurrence, stepped][..1 + usize::from(is_inside_cast)].iter().try_for_each(|&wide| {
                let narrow = self.resize(wide, narrow_ty, signed);
                self.assume_no_wrap(narrow, signed)
            })
        };
        if assume_all().is_none() {
            self.assumptions.truncate(assumed);
            return None;
        }
        self.assumed_values.extend([(phi, recurrence), (increment, stepped)]);
        self.forget_values();
        Some(())
    }

    /// Makes later expressions profit from the assumptions and the trip count.
    pub(crate) fn apply_assumptions(&mut self) {
        for position in 0..self.assumptions.len() {
            if let Assumption::NoWrap { recurrence, signed } = self.assumptions[position] {
                self.node_mut(recurrence).no_wrap |= wrap_flag(signed);
                self.has_stuck_recurrence = true;
            }
        }
        self.forget_ranges();
        if self.has_stuck_recurrence {
            self.forget_values();
        }
    }
}

impl Assumption {
    /// An `i1` that is true if the assumption fails.
    pub(crate) fn emit_failure(self, expander: &mut Expander, builder: &mut Builder) -> Value {
        let scev = expander.scev;
        match self {
            Assumption::UnitStride(stride) => {
                let is_defined =
                    super::leaves::value_attributes(builder.function, stride).is_some_and(|all| all.has("noundef"));
                let stride = if is_defined || scev.defined.contains(&stride) { stride } else { builder.freeze(stride) };
                let one = builder.int(builder.type_of(stride), 1);
                builder.named("ident.check").icmp(IntPredicate::Ne, stride, one)
            }
            Assumption::Holds { predicate, left, right } => {
                let (left, right) = (expander.expand_frozen(builder, left), expander.expand_frozen(builder, right));
                builder.named("ident.check").icmp(predicate.inverse(), left, right)
            }
            Assumption::NoWrap { recurrence, signed } => match (scev.as_recurrence(recurrence), scev.backedges) {
                (Some((start, step)), Some(count)) => emit_wraps(expander, builder, [start, step, count], signed),
                _ => builder.int(Type::BOOL, 1),
            },
        }
    }
}

/// The unsigned product of `speed` and `count`, which is at most `most`, and the tests for whether it overflows.
pub(crate) fn emit_travel(builder: &mut Builder, speed: Value, count: Value, most: u64) -> (Value, [Option<Value>; 2]) {
    let (ty, count_type) = (builder.type_of(speed), builder.type_of(count));
    let room = Range::full(ty.int_bits().unwrap_or(64)).unsigned.1;
    let too_many = (count_type > ty && room < most.into()).then(|| {
        let most = builder.int(count_type, room);
        builder.icmp(IntPredicate::Ugt, count, most)
    });
    let count = builder.resize(count, ty, false);
    if builder.function.as_signed(speed) == Some(1) {
        return (count, [too_many, None]);
    }
    let pair = builder.function.context.struct_type(alloc::vec![ty, Type::BOOL]);
    let product = builder.named("mul").intrinsic(Intrinsic::UMulWithOverflow, pair, &[speed, count]);
    let travel = builder.named("mul.result").extract_value(product, 0);
    (travel, [too_many, Some(builder.named("mul.overflow").extract_value(product, 1))])
}

/// The magnitude of a signed number, and whether it is negative.
pub(crate) fn emit_magnitude(builder: &mut Builder, value: Value) -> (Value, Value) {
    let zero = builder.int(builder.type_of(value), 0);
    let (is_negative, negated) =
        (builder.icmp(IntPredicate::Slt, value, zero), builder.binary(BinaryOp::Sub, zero, value));
    (builder.select(is_negative, negated, value), is_negative)
}

fn emit_wraps(expander: &mut Expander, builder: &mut Builder, parts: [Scev; 3], signed: bool) -> Value {
    let [start, step, count] = parts.map(|part| expander.expand_frozen(builder, part));
    let (speed, is_falling) = emit_magnitude(builder, step);
    let (travel, overflows) = emit_travel(builder, speed, count, expander.scev.max_backedges.unwrap_or(u64::MAX));
    let below = super::compare::less(signed, true);
    let wraps = |builder: &mut Builder, falls: bool| {
        let end = builder.binary(if falls { BinaryOp::Sub } else { BinaryOp::Add }, start, travel);
        builder.icmp(if falls { below.swapped() } else { below }, end, start)
    };
    let ends_behind = match builder.function.as_signed(is_falling) {
        Some(falls) => wraps(builder, falls != 0),
        None => {
            let (falling, rising) = (wraps(builder, true), wraps(builder, false));
            builder.select(is_falling, falling, rising)
        }
    };
    overflows.into_iter().flatten().fold(ends_behind, |any, overflow| any_of(builder, "", Some(any), overflow))
}
