//! Counts the iterations before each exit is taken.

use super::compare::{is_greater, is_strict, less};
use super::guards::{both_parts, negated};
use super::{Extreme, Range, ScalarEvolution, Scev};
use crate::Analyses;
use vplay_ir::{Block, Effects, Function, IntPredicate, LoopId, Op, Value};

/// How many nested `&&`, `||` and `!` of an exit's condition are followed.
const DEEPEST_CONDITION: u32 = 6;

/// A block that can leave the loop.
#[derive(Clone, Copy, Debug)]
pub struct Exit {
    /// The block.
    pub block: Block,
    /// How often the back edge is taken before the loop leaves here, if it does not leave elsewhere first.
    pub count: Option<Scev>,
}

/// `left` compared with `right`, with the values that they are the expressions of.
#[derive(Clone, Copy)]
struct Comparison {
    predicate: IntPredicate,
    left: Scev,
    right: Scev,
    values: [Value; 2],
    /// Whether nothing else ends the loop.
    is_sole: bool,
}

impl ScalarEvolution {
    pub(super) fn count_exits(&mut self, function: &Function, analyses: &Analyses, id: LoopId) {
        self.is_finite = self.must_end(function, &analyses.loops[id].blocks);
        let (mut backedges, mut most) = (None, None);
        for &block in &analyses.loops[id].blocks {
            if function.successors(block).iter().all(|to| self.blocks.contains_key(to)) {
                continue;
            }
            let mut count = None;
            if self.is_unconditional(block) && analyses.loops.loop_of(block) == Some(id) {
                let assumed = self.assumptions.len();
                count = self.exit_count(function, block, &mut most);
                if count.is_none() {
                    self.assumptions.truncate(assumed);
                }
            }
            self.exits.push(Exit { block, count });
            if let Some(count) = count {
                backedges = Some(backedges.map_or(count, |earlier| self.earliest(Extreme::Sequential, earlier, count)));
            }
        }
        (self.backedges, self.max_backedges) = (backedges, most);
        self.apply_assumptions(function);
    }

    /// Whether never ending would be undefined: the loop must make progress, and has no other way to.
    fn must_end(&self, function: &Function, blocks: &[Block]) -> bool {
        let context = &function.context;
        let id = function.terminator(self.latch).and_then(|branch| function[branch].metadata.get("llvm.loop"));
        let is_marked = id.and_then(|id| context.node(id)).is_some_and(|id| {
            let mut hints = id.operands().filter_map(|hint| context.node(hint));
            hints.any(|hint| hint.operand(0).and_then(|name| name.as_str()) == Some("llvm.loop.mustprogress"))
        });
        let is_quiet = |value: Value| match function[value].op {
            Op::Call(_) => !function.effects(value).intersects(Effects::CONTROL | Effects::WRITES),
            ref op => op.is_terminator() || !function.effects(value).contains(Effects::CONTROL),
        };
        (is_marked || function.signature.attributes.has("mustprogress"))
            && blocks.iter().all(|&block| function.instructions(block).all(is_quiet))
    }

    /// The smaller of two counts, in the wider of their types.
    fn earliest(&mut self, which: Extreme, a: Scev, b: Scev) -> Scev {
        let ty = self.ty(a).max(self.ty(b));
        let (a, b) = (self.resize(a, ty, false), self.resize(b, ty, false));
        self.extreme(which, a, b)
    }

    fn exit_count(&mut self, function: &Function, block: Block, most: &mut Option<u64>) -> Option<Scev> {
        let terminator = &function[function.terminator(block)?];
        let mut leaving = (0..terminator.blocks.len()).filter(|&at| !self.blocks.contains_key(&terminator.blocks[at]));
        let edge = leaving.next().filter(|_| leaving.next().is_none())?;
        let is_sole = self.has_sole_exit;
        match (&terminator.op, terminator.operands()) {
            (Op::Branch, &[condition]) => self.count_while(function, (condition, edge == 1), is_sole, 0, most),
            (Op::Switch, operands) if edge > 0 => {
                self.count_comparison(function, IntPredicate::Ne, [operands[0], operands[edge]], is_sole, most)
            }
            _ => None,
        }
    }

    /// The number of iterations for which `condition` is `truth`. Lowers `most` to a limit on it.
    fn count_while(
        &mut self,
        function: &Function,
        (condition, truth): (Value, bool),
        is_sole: bool,
        depth: u32,
        most: &mut Option<u64>,
    ) -> Option<Scev> {
        if depth > DEEPEST_CONDITION {
            return None;
        }
        if let Some(inner) = negated(function, condition) {
            return self.count_while(function, (inner, !truth), is_sole, depth + 1, most);
        }
        if let Some(parts) = both_parts(function, condition, truth) {
            let (assumed, mut limit) = (self.assumptions.len(), *most);
            let counts = parts.map(|part| self.count_while(function, (part, truth), false, depth + 1, &mut limit));
            // One countable part still limits the loop, unless that rests on assumptions which are now dropped.
            if counts.iter().all(Option::is_some) || self.assumptions.len() == assumed && depth == 0 {
                *most = limit;
            }
            return Some(self.earliest(Extreme::Sequential, counts[0]?, counts[1]?));
        }
        match (&function[condition].op, function.operands(condition)) {
            (&Op::ICmp(predicate), &[left, right]) => {
                let predicate = if truth { predicate } else { predicate.inverse() };
                self.count_comparison(function, predicate, [left, right], is_sole, most)
            }
            (Op::Constant(constant), _) if constant.as_unsigned() == Some(u128::from(!truth)) => {
                *most = Some(0);
                Some(self.constant(vplay_ir::Type::I32, 0))
            }
            _ => None,
        }
    }

    fn count_comparison(
        &mut self,
        function: &Function,
        predicate: IntPredicate,
        values: [Value; 2],
        is_sole: bool,
        most: &mut Option<u64>,
    ) -> Option<Scev> {
        let (left, right) = (self.comparable(function, values[0])?, self.comparable(function, values[1])?);
        let (left, right) = (self.assume_affine(left)?, self.assume_affine(right)?);
        let test = if self.is_invariant(left) {
            Comparison {
                predicate: predicate.swapped(),
                left: right,
                right: left,
                values: [values[1], values[0]],
                is_sole,
            }
        } else {
            Comparison { predicate, left, right, values, is_sole }
        };
        let (count, limit) = match predicate {
            IntPredicate::Eq => return None,
            IntPredicate::Ne => (self.count_until_equal(function, test)?, i128::MAX),
            _ => self.count_until_passed(function, test)?,
        };
        let limit = self.range(count).unsigned.1.min(limit) as u64;
        *most = Some(most.map_or(limit, |most| most.min(limit)));
        Some(count)
    }

    /// Whether the compared `value`, which follows `recurrence`, cannot cross the signed or unsigned limit.
    fn side_cannot_wrap(&mut self, function: &Function, value: Value, recurrence: Scev, signed: bool) -> bool {
        use vplay_ir::CastOp::{SExt, ZExt};
        // An extension that is a recurrence stays among the narrow type's numbers.
        let is_extension = match function[value].op {
            Op::Cast(ZExt) => true,
            Op::Cast(SExt) => signed,
            _ => false,
        };
        is_extension || self.cannot_wrap(recurrence, signed) || self.value_cannot_wrap(function, value, signed)
    }

    fn count_until_equal(&mut self, function: &Function, test: Comparison) -> Option<Scev> {
        let difference = self.sub(test.left, test.right);
        let (start, step) = self.as_recurrence(difference)?;
        let is_falling = self.range(step).signed.1 < 0;
        let (distance, speed) = if is_falling { (start, self.scale(step, -1)) } else { (self.scale(start, -1), step) };
        let constant = self.as_unsigned(speed);
        if constant == Some(1) {
            return Some(distance);
        }
        let is_power_of_two = constant.is_some_and(u64::is_power_of_two);
        // Stepping over the end would go on until the value wraps, or for ever.
        let must_hit = test.is_sole
            && self.is_invariant(test.right)
            && (is_power_of_two && self.is_finite
                || (is_falling || self.range(step).signed.0 > 0)
                    && [true, false]
                        .into_iter()
                        .any(|signed| self.side_cannot_wrap(function, test.values[0], test.left, signed)));
        let count = self.udiv(distance, speed);
        if must_hit || is_power_of_two && constant?.trailing_zeros() <= self.trailing_zeros(distance) {
            return Some(count);
        }
        if let Some(odd) = constant.filter(|speed| speed % 2 == 1) {
            // Newton's iteration doubles the number of right bits of the inverse each time.
            let inverse = (0..5).fold(odd, |x, _| x.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(x))));
            return Some(self.scale(distance, inverse as i64));
        }
        let (zero, reached) = (self.constant(self.ty(speed), 0), self.mul(count, speed));
        self.require(IntPredicate::Ne, speed, zero)?;
        self.require(IntPredicate::Eq, reached, distance)?;
        Some(count)
    }

    /// Counts `left < right` and its like. Also gives a limit on the count.
    fn count_until_passed(&mut self, function: &Function, test: Comparison) -> Option<(Scev, i128)> {
        let (signed, falls) = (test.predicate.is_signed(), is_greater(test.predicate));
        let (start, step) = self.as_recurrence(test.left)?;
        let (ty, direction) = (self.ty(start), if falls { -1 } else { 1 });
        let behind = |strict| if falls { less(signed, strict).swapped() } else { less(signed, strict) };
        let limits = Range::full(self.bits(start)).interval(signed);
        let last = self.constant(ty, if falls { limits.0 } else { limits.1 } as i64);
        let (zero, mut speed) = (self.constant(ty, 0), self.scale(step, direction));
        let is_exact = self.side_cannot_wrap(function, test.values[0], test.left, signed);
        self.require(IntPredicate::Sgt, speed, zero)?;

        let mut end = test.right;
        if let Some((from, by)) = self.as_recurrence(test.right) {
            // Two values that move towards each other close the gap at the sum of their speeds.
            let approach = self.scale(by, -direction);
            let is_approaching = self.range(approach).signed.0 > 0 && self.range(speed).signed.0 > 0;
            if !is_approaching || !is_strict(test.predicate) {
                return None;
            }
            for (value, recurrence) in [(test.values[0], test.left), (test.values[1], test.right)] {
                if !self.side_cannot_wrap(function, value, recurrence, signed) {
                    self.assume_no_wrap(recurrence, signed)?;
                }
            }
            (end, speed) = (from, self.add(speed, approach));
        } else {
            let is_power_of_two = self.as_unsigned(speed).is_some_and(u64::is_power_of_two);
            let must_pass = test.is_sole && (is_exact || self.is_finite && is_power_of_two);
            if !is_strict(test.predicate) {
                if !must_pass {
                    self.require(behind(true), end, last)?;
                }
                end = self.add_constant(end, direction);
            }
            if !is_exact && !must_pass {
                // The first value at or past the end must exist: it is less than one step past it.
                let room = self.sub(last, step);
                let room = self.add_constant(room, direction);
                self.require(behind(false), end, room)?;
            }
        }
        Some(self.count_steps(start, end, speed, signed, falls))
    }

    /// The number of steps of `speed` from `start` until `end` is reached or passed, and a limit on it.
    fn count_steps(&mut self, start: Scev, end: Scev, speed: Scev, signed: bool, falls: bool) -> (Scev, i128) {
        let (low, high) = if falls { (end, start) } else { (start, end) };
        let widest = (self.range(high).interval(signed).1 - self.range(low).interval(signed).0).max(0);
        let speeds = self.range(speed).unsigned;
        let limit = (widest + speeds.0.max(1) - 1) / speeds.0.max(1);

        // A rotated loop is entered only if the value before `start` is short of the end.
        let (earlier_low, earlier_high) =
            if falls { (low, self.add(high, speed)) } else { (self.sub(low, speed), high) };
        let is_step_exact = self.is_known(less(signed, false), earlier_low, low)
            && self.is_known(less(signed, false), high, earlier_high);
        if is_step_exact && self.is_known(less(signed, true), earlier_low, earlier_high) {
            let gap = self.sub(earlier_high, earlier_low);
            let gap = self.add_constant(gap, -1);
            return (self.udiv(gap, speed), limit);
        }
        let gap = if falls {
            let low = self.extreme(if signed { Extreme::SMin } else { Extreme::UMin }, low, high);
            self.sub(high, low)
        } else {
            let high = self.extreme(if signed { Extreme::SMax } else { Extreme::UMax }, high, low);
            self.sub(high, low)
        };
        if widest + speeds.1 - 1 < 1 << self.bits(gap) {
            let padded = self.add(gap, speed);
            let padded = self.add_constant(padded, -1);
            return (self.udiv(padded, speed), limit);
        }
        // Rounding up without overflow: the first step, if any, and then whole ones.
        let one = self.constant(self.ty(gap), 1);
        let first = self.extreme(Extreme::UMin, gap, one);
        let rest = self.sub(gap, first);
        let rest = self.udiv(rest, speed);
        (self.add(first, rest), limit)
    }
}
