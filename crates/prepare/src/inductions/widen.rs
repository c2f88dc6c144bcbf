//! Widens a counter that is extended to index memory, with the arithmetic in between.

use super::{Counter, Rewriter};
use crate::edit::{builder_like, replace};
use crate::graph::uses;
use crate::pattern::{Form, extension, form, width};
use crate::range::is_non_negative;
use alloc::vec;
use alloc::vec::Vec;
use vplay_ir::{
    Arrange, BinaryOp, CastOp, Flags, Function, HashMap, HashSet, Position, Type, Value,
};

/// How many operations may lie between a counter and its extension.
const DEPTH: u32 = 6;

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
        extension(function, value).is_some_and(|(_, signed)| {
            signed == self.signed || function[value].flags.contains(Flags::NNEG)
        })
    }

    /// The operands of `value`, if extending them extends its result.
    fn operands(self, function: &Function, value: Value) -> Option<(BinaryOp, Value, Value)> {
        let Form::Binary(
            op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl),
            a,
            b,
        ) = form(function, value)
        else {
            return None;
        };
        let is_linear = op != BinaryOp::Shl || function.as_signed(b).is_some();
        (is_linear && function[value].flags.contains(self.promise())).then_some((op, a, b))
    }
}

impl Rewriter<'_> {
    /// The extensions that the counter reaches through arithmetic that cannot wrap, and that arithmetic.
    fn extensions(&self, phi: Value, widening: Widening) -> (Vec<Value>, Vec<Value>) {
        let function = &*self.function;
        let (mut extensions, mut arithmetic, mut layer) = (Vec::new(), Vec::new(), vec![phi]);
        for _ in 0..DEPTH {
            let users = layer
                .iter()
                .flat_map(|&value| function.users(value))
                .copied()
                .filter(|&user| !self.is_invariant(user));
            extensions.extend(users.clone().filter(|&user| {
                widening.is_done_by(function, user) && function[user].ty == widening.ty
            }));
            layer = users
                .filter(|&user| widening.operands(function, user).is_some())
                .collect();
            layer.arrange();
            layer.dedup();
            arithmetic.extend(&layer);
        }
        (extensions, arithmetic)
    }

    pub(super) fn widen(&mut self, counter: Counter) -> Option<()> {
        let Counter {
            phi, start, next, ..
        } = counter;
        let ty = Type::I64;
        let is_native = self.function.context.layout.native_int_bits.contains(&64)
            || self.function.context.layout.text.is_empty();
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
        let header = self.analyses.loops[self.id].header;
        let position = Position {
            block: header,
            before: self.function.instructions(header).next(),
        };
        let wide_phi = builder_like(self.function, phi, position)
            .named("indvars.iv")
            .phi(ty, &[(self.preheader, wide_start)]);
        self.wide = HashMap::from_iter([(phi, wide_phi)]);
        let derived: HashSet<Value> = arithmetic.into_iter().collect();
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
            let mut builder = builder_like(
                self.function,
                narrow,
                Position::after(self.function, narrow),
            );
            let truncated =
                builder
                    .named(name)
                    .flagged(widening.promise())
                    .cast(CastOp::Trunc, wide, ty);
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
        derived: &HashSet<Value>,
        depth: u32,
        user: Value,
    ) -> Value {
        if let Some(&wide) = self.wide.get(&value) {
            return wide;
        }
        if self.is_invariant(value) {
            return self.extend_outside(value, widening);
        }
        let Some((op, a, b)) = widening
            .operands(self.function, value)
            .filter(|_| depth > 0 && derived.contains(&value))
        else {
            let position = Position::before(self.function, user);
            return builder_like(self.function, user, position).resize(
                value,
                widening.ty,
                widening.signed,
            );
        };
        let [a, b] =
            [a, b].map(|operand| self.extend(operand, widening, derived, depth - 1, value));
        // Extended operands leave room for any sum or difference, and a product that did not wrap fits too.
        let (name, position) = (
            self.function[value].name.clone(),
            Position::before(self.function, value),
        );
        let flags = Flags::NSW
            | self.function[value].flags
                & if widening.signed {
                    Flags::NONE
                } else {
                    Flags::NUW
                };
        let wide = builder_like(self.function, value, position)
            .named(name)
            .flagged(flags)
            .binary(op, a, b);
        self.wide.insert(value, wide);
        wide
    }

    /// Compares the wide counter instead of the narrow one, where the other side is invariant.
    fn widen_comparisons(&mut self, narrow: Value, wide: Value, widening: Widening) {
        for (test, position) in uses(self.function, narrow) {
            let Form::ICmp(predicate, a, b) = form(self.function, test) else {
                continue;
            };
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
            let mut builder = builder_like(self.function, test, place);
            if builder.function[test].name == "exitcond.not" {
                builder.named("wide.trip.count");
            }
            let bound = builder
                .flagged(if is_count { Flags::NNEG } else { Flags::NONE })
                .resize(other, widening.ty, widening.signed && !is_count);
            self.function.set_operands(
                test,
                &if position == 0 {
                    [wide, bound]
                } else {
                    [bound, wide]
                },
            );
            self.function[test].flags = Flags::NONE;
        }
    }
}
