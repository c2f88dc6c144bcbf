//! Tests a loop's counter for equality with its bound, and widens counters that are extended to index memory.

use crate::edit::{builder_like, replace};
use crate::graph::{Shape, conditional_branch, use_block, uses};
use crate::guards::{Facts, Guards};
use crate::pattern::{Form, extension, form, has_one_use, width};
use crate::range::is_non_negative;
use alloc::vec;
use alloc::vec::Vec;
use vplay_ir::{
    BinaryOp, Block, Builder, CastOp, Flags, Function, HashMap, IntPredicate, LoopId, Op, Position, Type, Value,
};

/// How many operations may lie between a counter and its extension.
const DEPTH: u32 = 6;

/// A header PHI that goes from `start` to `next`, which adds or subtracts the invariant `step`.
#[derive(Clone, Copy)]
struct Counter {
    phi: Value,
    start: Value,
    next: Value,
    step: Value,
}

/// Canonicalizes the counters of each simplified loop, inner ones first.
pub fn run(function: &mut Function, shape: &Shape) {
    let guards = Guards::of(function, shape);
    for id in shape.loops.ids().rev() {
        let (Some(preheader), Some(latch)) = (shape.loops[id].preheader, shape.loops[id].latch()) else { continue };
        let facts = guards.facts(function, preheader);
        let mut rewriter = Rewriter { function, shape, id, preheader, latch, facts, wide: HashMap::default() };
        let header = shape.loops[id].header;
        let counters: Vec<Counter> = rewriter.function.phis(header).filter_map(|phi| rewriter.counter(phi)).collect();
        for counter in counters {
            rewriter.test_for_equality(counter);
            rewriter.widen(counter);
        }
    }
}

struct Rewriter<'a> {
    function: &'a mut Function,
    shape: &'a Shape,
    id: LoopId,
    preheader: Block,
    latch: Block,
    /// What holds on entry.
    facts: Facts,
    /// The extension of each value that has been widened along with the current counter.
    wide: HashMap<Value, Value>,
}

/// How a counter is widened.
#[derive(Clone, Copy)]
struct Widening {
    ty: Type,
    signed: bool,
}

impl Widening {
    /// The flag that lets an operation be done on extended operands.
    fn promise(self) -> Flags {
        if self.signed { Flags::NSW } else { Flags::NUW }
    }

    /// Whether `value` extends its operand the same way.
    fn is_done_by(self, function: &Function, value: Value) -> bool {
        extension(function, value)
            .is_some_and(|(_, signed)| signed == self.signed || function[value].flags.contains(Flags::NNEG))
    }

    /// The operands of `value`, if extending them extends its result.
    fn operands(self, function: &Function, value: Value) -> Option<(BinaryOp, Value, Value)> {
        let Form::Binary(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl), a, b) =
            form(function, value)
        else {
            return None;
        };
        let is_linear = op != BinaryOp::Shl || function.as_signed(b).is_some();
        (is_linear && function[value].flags.contains(self.promise())).then_some((op, a, b))
    }
}

impl Rewriter<'_> {
    fn is_invariant(&self, value: Value) -> bool {
        !self.shape.loops.defines(self.function, self.id, value)
    }

    fn counter(&self, phi: Value) -> Option<Counter> {
        let (start, next) =
            (self.function.incoming_from(phi, self.preheader)?, self.function.incoming_from(phi, self.latch)?);
        let step = match form(self.function, next) {
            Form::Binary(BinaryOp::Add | BinaryOp::Sub, base, step) if base == phi => step,
            Form::Binary(BinaryOp::Add, step, base) if base == phi => step,
            _ => return None,
        };
        self.is_invariant(step).then_some(Counter { phi, start, next, step })
    }

    /// Turns `next < bound` in the latch into `next != bound`, where the counter starts below and goes up by one. After
    /// that exit, `next` is the bound.
    fn test_for_equality(&mut self, Counter { start, next, step, .. }: Counter) -> Option<()> {
        let function = &*self.function;
        let (test, if_true, if_false) = conditional_branch(function, self.latch)?;
        let Form::ICmp(predicate, a, b) = form(function, test) else { return None };
        let (predicate, bound) =
            if a == next { (predicate, b) } else { (b == next).then_some((predicate.swapped(), a))? };
        let stays_if_true = if_true == self.shape.loops[self.id].header;
        let (stays, exit) = if stays_if_true { (predicate, if_false) } else { (predicate.inverse(), if_true) };
        let goes_up_by_one = function[next].op == Op::Binary(BinaryOp::Add) && function.as_signed(step) == Some(1);
        if !matches!(stays, IntPredicate::Slt | IntPredicate::Ult)
            || !goes_up_by_one
            || !self.is_invariant(bound)
            || !has_one_use(function, test)
        {
            return None;
        }
        if self.shape.loops.contains(self.id, exit) || self.facts.decide(function, stays, start, bound) != Some(true) {
            return None;
        }
        let branch = function.terminator(self.latch)?;
        let position = Position::before(function, test);
        let is_done =
            builder_like(self.function, test, position).named("exitcond.not").icmp(IntPredicate::Eq, next, bound);
        replace(self.function, test, is_done);
        self.function[next].flags |= if stays.is_signed() { Flags::NSW } else { Flags::NUW };
        if stays_if_true {
            self.function[branch].blocks.swap(0, 1);
            self.function[branch].metadata.remove("prof");
        }
        for (user, position) in uses(self.function, next) {
            let is_after =
                |block| self.shape.cfg.predecessors(exit).len() == 1 && self.shape.dominators.dominates(exit, block);
            if use_block(self.function, user, position).is_some_and(is_after) {
                self.function.set_operand(user, position, bound);
            }
        }
        Some(())
    }

    /// The extensions that the counter reaches through arithmetic that cannot wrap, and that arithmetic, operands first.
    fn extensions(&self, phi: Value, widening: Widening) -> (Vec<Value>, Vec<Value>) {
        let function = &*self.function;
        let (mut extensions, mut arithmetic, mut layer) = (Vec::new(), Vec::new(), vec![phi]);
        for _ in 0..DEPTH {
            let users =
                layer.iter().flat_map(|&value| function.users(value)).copied().filter(|&user| !self.is_invariant(user));
            extensions.extend(
                users.clone().filter(|&user| widening.is_done_by(function, user) && function[user].ty == widening.ty),
            );
            layer = users.filter(|&user| widening.operands(function, user).is_some()).collect();
            layer.sort_unstable();
            layer.dedup();
            arithmetic.extend(&layer);
        }
        (extensions, arithmetic)
    }

    fn widen(&mut self, counter: Counter) -> Option<()> {
        let Counter { phi, start, next, .. } = counter;
        let ty = Type::I64;
        let is_native =
            self.function.context.layout.native_int_bits.contains(&64) || self.function.context.layout.text.is_empty();
        if width(self.function, phi) >= 64 || !is_native {
            return None;
        }
        let (widening, (extensions, arithmetic)) = [true, false]
            .map(|signed| Widening { ty, signed })
            .into_iter()
            .filter(|widening| widening.operands(self.function, next).is_some())
            .map(|widening| (widening, self.extensions(phi, widening)))
            .find(|found| !found.1.0.is_empty())?;
        let wide_start = self.extend_outside(start, widening);
        let position = Position::before(self.function, phi);
        let wide_phi =
            builder_like(self.function, phi, position).named("indvars.iv").phi(ty, &[(self.preheader, wide_start)]);
        self.wide = HashMap::from_iter([(phi, wide_phi)]);
        let derived: vplay_ir::HashSet<Value> = arithmetic.into_iter().collect();
        let wide_next = self.extend(next, widening, &derived, 1, next);
        self.function[wide_next].name = "indvars.iv.next".into();
        self.function.add_incoming(wide_phi, self.latch, wide_next);
        for extension in extensions {
            if let Some(&source) = self.function.operands(extension).first() {
                let wide = self.extend(source, widening, &derived, DEPTH, extension);
                replace(self.function, extension, wide);
            }
        }
        for (narrow, wide) in [(next, wide_next), (phi, wide_phi)] {
            self.widen_comparisons(narrow, wide, widening);
            let (ty, name) = (self.function[narrow].ty, self.function[narrow].name.clone());
            let mut builder = builder_like(self.function, narrow, Position::after(self.function, narrow));
            let truncated = builder.named(name).flagged(widening.promise()).cast(CastOp::Trunc, wide, ty);
            replace(self.function, narrow, truncated);
        }
        Some(())
    }

    /// The extension of an invariant, made in the preheader.
    fn extend_outside(&mut self, value: Value, Widening { ty, signed }: Widening) -> Value {
        let position = Position::before_terminator(self.function, self.preheader);
        let model = position.before.unwrap_or(value);
        builder_like(self.function, model, position).resize(value, ty, signed)
    }

    /// The extension of `value`, for `user`. What is `derived` from the counter is recomputed in the wide type.
    fn extend(
        &mut self,
        value: Value,
        widening: Widening,
        derived: &vplay_ir::HashSet<Value>,
        depth: u32,
        user: Value,
    ) -> Value {
        if let Some(&wide) = self.wide.get(&value) {
            return wide;
        }
        if self.is_invariant(value) {
            return self.extend_outside(value, widening);
        }
        let Some((op, a, b)) =
            widening.operands(self.function, value).filter(|_| depth > 0 && derived.contains(&value))
        else {
            let position = Position::before(self.function, user);
            return builder_like(self.function, user, position).resize(value, widening.ty, widening.signed);
        };
        let [a, b] = [a, b].map(|operand| self.extend(operand, widening, derived, depth - 1, value));
        // Extended operands leave room for any sum or difference, and a product that did not wrap fits too.
        let (name, position) = (self.function[value].name.clone(), Position::before(self.function, value));
        let flags = Flags::NSW | self.function[value].flags & if widening.signed { Flags::NONE } else { Flags::NUW };
        let wide = builder_like(self.function, value, position).named(name).flagged(flags).binary(op, a, b);
        self.wide.insert(value, wide);
        wide
    }

    /// Compares the wide counter instead of the narrow one, where the other side is invariant.
    fn widen_comparisons(&mut self, narrow: Value, wide: Value, widening: Widening) {
        for (test, position) in uses(self.function, narrow) {
            let Form::ICmp(predicate, a, b) = form(self.function, test) else { continue };
            let other = if position == 0 { b } else { a };
            // Sign extension keeps both orders; zero extension keeps the signed one only if nothing is negative.
            let keeps_order = widening.signed
                || !predicate.is_signed()
                || is_non_negative(self.function, a) && is_non_negative(self.function, b);
            if self.is_invariant(test) || !self.is_invariant(other) || !keeps_order {
                continue;
            }
            let is_count = self.facts.range(self.function, other).low >= 0;
            let place = Position::before_terminator(self.function, self.preheader);
            let mut builder: Builder = builder_like(self.function, test, place);
            if builder.function[test].name == "exitcond.not" {
                builder.named("wide.trip.count");
            }
            let bound = builder.flagged(if is_count { Flags::NNEG } else { Flags::NONE }).resize(
                other,
                widening.ty,
                widening.signed && !is_count,
            );
            self.function.set_operands(test, &if position == 0 { [wide, bound] } else { [bound, wide] });
            self.function[test].flags = Flags::NONE;
        }
    }
}
