//! Sums, products, quotients, minima and maxima, each in one canonical form.
//!
//! ```text
//! 4 * ({0,+,1} + k) + a         {4 * k + a,+,4}
//! {a + 8,+,4} - {a,+,4}         8
//! ```
//!
//! Because equal expressions end up with equal ids, a distance between two addresses is found by
//! subtracting them. Sums and products fold by the laws of arithmetic modulo a power of two, which
//! hold whatever wraps. A quotient is folded only where a range shows that nothing does.

use super::{Kind, MinMax, Operands, ScalarEvolution, Scev};
use smallvec::SmallVec;
use vplay_ir::{Arrange, CastOp, IntPredicate, Intrinsic};

/// Products of sums are multiplied out up to this size, so that differences of addresses cancel.
const LARGEST_DISTRIBUTED_PRODUCT: u32 = 64;

impl MinMax {
    /// The one that `intrinsic` computes.
    pub(super) fn of(intrinsic: Intrinsic) -> Option<MinMax> {
        [MinMax::UMax, MinMax::SMax, MinMax::UMin, MinMax::SMin]
            .into_iter()
            .find(|which| which.intrinsic() == intrinsic)
    }

    /// What computes it from operands that are not poison.
    pub(super) fn intrinsic(self) -> Intrinsic {
        match self {
            MinMax::UMax => Intrinsic::UMax,
            MinMax::SMax => Intrinsic::SMax,
            MinMax::UMin | MinMax::Sequential => Intrinsic::UMin,
            MinMax::SMin => Intrinsic::SMin,
        }
    }

    /// The comparison by which its first operand wins.
    fn predicate(self) -> IntPredicate {
        match self {
            MinMax::UMax => IntPredicate::Uge,
            MinMax::SMax => IntPredicate::Sge,
            MinMax::UMin | MinMax::Sequential => IntPredicate::Ule,
            MinMax::SMin => IntPredicate::Sle,
        }
    }
}

impl ScalarEvolution {
    /// `a + b`, of which one may be a pointer.
    pub(crate) fn add(&mut self, a: Scev, b: Scev) -> Scev {
        match (self.kind(a), self.kind(b)) {
            (_, Kind::Constant(0)) => a,
            (Kind::Constant(0), _) => b,
            _ => self.sum(&[a, b]),
        }
    }

    /// `scev + offset`.
    pub(crate) fn add_constant(&mut self, scev: Scev, offset: i64) -> Scev {
        let offset = self.constant(self.offset_type(scev), offset);
        self.add(scev, offset)
    }

    /// `a - b`. The difference of two pointers is an integer.
    pub fn sub(&mut self, a: Scev, b: Scev) -> Scev {
        let (a, b) = if self.ty(b).is_pointer() {
            (self.address_of(a), self.address_of(b))
        } else {
            (a, b)
        };
        let negated = self.scale(b, -1);
        self.add(a, negated)
    }

    /// `scev * factor`.
    pub(crate) fn scale(&mut self, scev: Scev, factor: i64) -> Scev {
        let factor = self.constant(self.ty(scev), factor);
        self.mul(factor, scev)
    }

    /// `{start,+,step}`, of invariant operands.
    pub(crate) fn recurrence(&mut self, start: Scev, step: Scev) -> Scev {
        debug_assert_eq!(self.offset_type(start), self.ty(step));
        if self.as_constant(step) == Some(0) {
            return start;
        }
        self.intern(Kind::AddRec, self.ty(start), &[start, step])
    }

    /// The value of an invariant or a recurrence after `iteration` back edges.
    pub(crate) fn at_iteration(&mut self, scev: Scev, iteration: Scev) -> Option<Scev> {
        let Some((start, step)) = self.as_recurrence(scev) else {
            return self.is_invariant(scev).then_some(scev);
        };
        let iteration = self.resize(iteration, self.ty(step), false);
        let travelled = self.mul(step, iteration);
        Some(self.add(start, travelled))
    }

    /// Interns a sum or product of operands that need no more folding.
    fn combine(&mut self, kind: Kind, operands: &mut [Scev]) -> Scev {
        if let [only] = *operands {
            return only;
        }
        // A constant sorts first and a pointer last, which is where other code looks for them.
        operands
            .arrange_by(|&operand| (self.ty(operand).is_pointer(), self.kind(operand), operand));
        self.intern(kind, self.ty(operands[operands.len() - 1]), operands)
    }

    /// Takes a product apart into its constant factor and the rest.
    pub(crate) fn split_coefficient(&mut self, scev: Scev) -> (i64, Scev) {
        let (kind, mut operands) = self.parts(scev);
        match operands.first().and_then(|&first| self.as_constant(first)) {
            Some(coefficient) if kind == Kind::Mul => {
                (coefficient, self.combine(Kind::Mul, &mut operands[1..]))
            }
            _ => (1, scev),
        }
    }

    /// Takes an expression apart into its constant term and the rest.
    pub(crate) fn split_offset(&mut self, scev: Scev) -> (i64, Scev) {
        let offset = self.constant_term(scev);
        (offset, self.add_constant(scev, offset.wrapping_neg()))
    }

    fn constant_term(&self, scev: Scev) -> i64 {
        match self.kind(scev) {
            Kind::Constant(value) => value,
            Kind::AddRec => self.constant_term(self.operands(scev)[0]),
            Kind::Add => self
                .operands(scev)
                .iter()
                .fold(0, |sum, &term| sum.wrapping_add(self.constant_term(term))),
            _ => 0,
        }
    }

    /// The sum of `operands`, of which one may be a pointer.
    pub(super) fn sum(&mut self, operands: &[Scev]) -> Scev {
        let ty = self.offset_type(operands[0]);
        // Flatten it into one constant, the steps of all recurrences, and terms with coefficients.
        let mut constant = 0i64;
        let mut steps = Operands::new();
        let mut terms = SmallVec::<[(Scev, i64); 8]>::new();
        let mut pending = Operands::from_slice(operands);
        while let Some(operand) = pending.pop() {
            match self.kind(operand) {
                Kind::Constant(value) => constant = constant.wrapping_add(value),
                Kind::Add => pending.extend_from_slice(self.operands(operand)),
                Kind::AddRec => {
                    pending.push(self.operands(operand)[0]);
                    steps.push(self.operands(operand)[1]);
                }
                _ => {
                    let (coefficient, term) = self.split_coefficient(operand);
                    match terms.iter_mut().find(|(known, _)| *known == term) {
                        Some((_, total)) => *total = total.wrapping_add(coefficient),
                        None => terms.push((term, coefficient)),
                    }
                }
            }
        }
        let constant = self.constant(ty, constant);
        let mut invariant = Operands::new();
        let mut variant = Operands::new();
        for (mut term, coefficient) in terms {
            if coefficient != 1 {
                term = self.scale(term, coefficient);
            }
            if self.as_constant(term) == Some(0) {
                continue;
            }
            if self.is_invariant(term) {
                invariant.push(term);
            } else {
                variant.push(term);
            }
        }
        let step = steps.into_iter().reduce(|a, b| self.add(a, b));
        let step = step.filter(|&step| self.as_constant(step) != Some(0));
        // A zero stays only if the start of the recurrence, or the whole sum, would be empty.
        let needs_zero = invariant.is_empty() && (step.is_some() || variant.is_empty());
        if self.as_constant(constant) != Some(0) || needs_zero {
            invariant.push(constant);
        }
        // The recurrence takes all invariant terms into its start.
        if let Some(step) = step {
            let start = self.combine(Kind::Add, &mut invariant);
            variant.push(self.recurrence(start, step));
        } else {
            variant.extend(invariant);
        }
        self.combine(Kind::Add, &mut variant)
    }

    /// `a * b`, of integers.
    pub(crate) fn mul(&mut self, a: Scev, b: Scev) -> Scev {
        for (factor, other) in [(a, b), (b, a)] {
            let is_small =
                self.node(a).size.saturating_mul(self.node(b).size) <= LARGEST_DISTRIBUTED_PRODUCT;
            match (self.kind(factor), self.kind(other)) {
                (Kind::Constant(0), _) => return factor,
                (Kind::Constant(1), _) => return other,
                (_, Kind::AddRec) if self.is_invariant(factor) => {
                    let operands =
                        self.map_operands(other, &mut |scev, operand| scev.mul(factor, operand));
                    return self.recurrence(operands[0], operands[1]);
                }
                (kind, Kind::Add) if is_small || matches!(kind, Kind::Constant(_)) => {
                    let terms = self.map_operands(other, &mut |scev, term| scev.mul(factor, term));
                    return self.sum(&terms);
                }
                _ => {}
            }
        }
        // Nothing distributes, so the factors of both go into one product.
        let mut coefficient = 1i64;
        let mut factors = Operands::new();
        for operand in [a, b] {
            let single = [operand];
            let own_factors = match self.kind(operand) {
                Kind::Mul => self.operands(operand),
                _ => &single,
            };
            for &factor in own_factors {
                match self.as_constant(factor) {
                    Some(value) => coefficient = coefficient.wrapping_mul(value),
                    None => factors.push(factor),
                }
            }
        }
        let coefficient = self.constant(self.ty(a), coefficient);
        match self.as_unsigned(coefficient) {
            Some(0) => return coefficient,
            Some(1) if !factors.is_empty() => {}
            _ => factors.push(coefficient),
        }
        self.combine(Kind::Mul, &mut factors)
    }

    /// `a /u b`. Where `b` is zero its value does not matter, and expanding it does not trap.
    pub(crate) fn udiv(&mut self, a: Scev, b: Scev) -> Scev {
        let ty = self.ty(a);
        match (self.as_unsigned(a), self.as_unsigned(b)) {
            (_, Some(1)) | (Some(0), _) => return a,
            (Some(a), Some(b @ 1..)) => return self.constant(ty, (a / b) as i64),
            _ => {}
        }
        if let Some(divisor @ 2..) = self.as_constant(b) {
            // `{s,+,4} / 2` is `{s / 2,+,2}`, as long as the dividend does not wrap.
            if let Some((start, step)) = self.as_recurrence(a)
                && let Some(step) = self.as_constant(step).filter(|step| step % divisor == 0)
                && self.cannot_wrap(a, false)
            {
                let start = self.udiv(start, b);
                let step = self.constant(ty, step / divisor);
                return self.recurrence(start, step);
            }
            // `(4 * x) / 2` is `2 * x`, if doubling that loses no bit.
            if let Some(quotient) = self.divide_coefficients(a, divisor)
                && self.range(quotient).unsigned.1 * i128::from(divisor) < 1 << self.bits(a)
            {
                return quotient;
            }
        }
        self.intern(Kind::UDiv, ty, &[a, b])
    }

    /// An expression that gives `scev` when multiplied, with wrapping, by the positive `divisor`.
    pub(super) fn divide_coefficients(&mut self, scev: Scev, divisor: i64) -> Option<Scev> {
        match self.parts(scev) {
            (Kind::Constant(value), _) => {
                (value % divisor == 0).then(|| self.constant(self.ty(scev), value / divisor))
            }
            (Kind::Add | Kind::AddRec, mut operands) => {
                for operand in &mut operands {
                    *operand = self.divide_coefficients(*operand, divisor)?;
                }
                Some(self.with_operands(scev, &operands))
            }
            _ => {
                let (coefficient, rest) = self.split_coefficient(scev);
                (coefficient % divisor == 0).then(|| self.scale(rest, coefficient / divisor))
            }
        }
    }

    /// The minimum or maximum of two integers.
    pub(crate) fn min_max(&mut self, which: MinMax, a: Scev, b: Scev) -> Scev {
        if self.is_known(which.predicate(), a, b) {
            return a;
        }
        // A zero in `a` must still shield the result from poison in `b`.
        if which == MinMax::Sequential && self.may_be_poison(b) && self.range(a).unsigned.0 == 0 {
            return self.intern(Kind::MinMax(which), self.ty(a), &[a, b]);
        }
        if self.is_known(which.predicate(), b, a) {
            return b;
        }
        let which = if which == MinMax::Sequential {
            MinMax::UMin
        } else {
            which
        };
        self.combine(Kind::MinMax(which), &mut [a, b])
    }

    pub(super) fn map_operands(
        &mut self,
        scev: Scev,
        map: &mut dyn FnMut(&mut Self, Scev) -> Scev,
    ) -> Operands {
        self.parts(scev)
            .1
            .into_iter()
            .map(|operand| map(self, operand))
            .collect()
    }

    /// `scev` over other operands, folded anew.
    pub(super) fn with_operands(&mut self, scev: Scev, operands: &[Scev]) -> Scev {
        if operands == self.operands(scev) {
            return scev;
        }
        let ty = self.ty(scev);
        match self.kind(scev) {
            Kind::Cast(CastOp::PtrToInt) => self.address_of(operands[0]),
            Kind::Cast(op) => self.resize(operands[0], ty, op == CastOp::SExt),
            Kind::Add => self.sum(operands),
            Kind::Mul => operands[1..]
                .iter()
                .fold(operands[0], |product, &factor| self.mul(product, factor)),
            Kind::UDiv => self.udiv(operands[0], operands[1]),
            Kind::AddRec => self.recurrence(operands[0], operands[1]),
            Kind::MinMax(which) => self.min_max(which, operands[0], operands[1]),
            Kind::Constant(_)
            | Kind::Freeze
            | Kind::Rebuilt(_)
            | Kind::Global(_)
            | Kind::Unknown(_) => scev,
        }
    }

    /// Rewrites the variant parts of `scev` from the leaves up. `None` if `rewrite` refuses one.
    pub(crate) fn rewrite(
        &mut self,
        scev: Scev,
        rewrite: &mut dyn FnMut(&mut Self, Scev) -> Option<Scev>,
    ) -> Option<Scev> {
        if self.is_invariant(scev) {
            return Some(scev);
        }
        let mut operands = self.parts(scev).1;
        for operand in &mut operands {
            *operand = self.rewrite(*operand, rewrite)?;
        }
        // Only what was there is rewritten, not a recurrence that folding has just made of
        // rewritten parts.
        let folded = self.with_operands(scev, &operands);
        let is_same_kind = core::mem::discriminant(&self.kind(folded))
            == core::mem::discriminant(&self.kind(scev));
        if is_same_kind {
            rewrite(self, folded)
        } else {
            Some(folded)
        }
    }

    /// The pointer leaf that `address` is an offset from.
    pub(crate) fn base_of(&self, mut address: Scev) -> Scev {
        loop {
            address = match (self.kind(address), self.operands(address)) {
                (Kind::AddRec, &[start, _]) => start,
                (Kind::Add, &[.., last]) => last,
                _ => return address,
            };
        }
    }
}
