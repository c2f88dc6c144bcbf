//! The one check in front of a nest, which covers all its iterations.
//!
//! ```text
//! for (j …) for (i …) out[j] += a[i * stride + j]
//!
//! n <= stride                                    the rows do not run into each other
//! out[0 .. n] and a[0 .. (m-1)·stride + n]       do not overlap
//! ```
//!
//! The check computes in 64 bits. It first makes sure that each symbol is small enough for none of
//! its polynomials to overflow.

use super::polynomial::{Polynomial, Variable};
use alloc::vec::Vec;
use vplay_ir::{
    Arrange, BinaryOp, Builder, CastOp, HashMap, IntPredicate, LoopId, Role, Type, Value,
};

/// No polynomial may reach this, so that a sum of four does not overflow.
const LARGEST_VALUE: i128 = 1 << 60;

/// The bytes from `low` up to `end`, counted from `base`.
#[derive(Clone, Debug)]
pub(super) struct Range {
    pub base: Value,
    pub low: Polynomial,
    pub end: Polynomial,
}

/// The demand that a polynomial of symbols is not negative.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inequality(pub(super) Polynomial);

/// What must hold when a nest starts for the answers of its analysis to be right.
#[derive(Clone, Debug, Default)]
pub struct NestChecks {
    pub(super) inequalities: Vec<Inequality>,
    pub(super) apart: Vec<[Range; 2]>,
    /// Polynomials that must only stay far below the limits of 64 bits.
    pub(super) bounded: Vec<Polynomial>,
    /// The loops whose counts these checks, or proofs, make right.
    pub(super) counted: Vec<LoopId>,
}

impl NestChecks {
    /// Whether everything was proved.
    pub fn is_empty(&self) -> bool {
        self.inequalities.is_empty() && self.apart.is_empty() && self.bounded.is_empty()
    }

    /// The number of comparisons.
    pub fn len(&self) -> usize {
        self.inequalities.len() + self.apart.len()
    }

    /// The pairs of pointers whose arrays must not overlap.
    pub fn separated_arrays(&self) -> impl Iterator<Item = [Value; 2]> {
        self.apart.iter().map(|[a, b]| [a.base, b.base])
    }

    /// The demands on sizes and strides.
    pub fn inequalities(&self) -> &[Inequality] {
        &self.inequalities
    }

    fn polynomials(&self) -> impl Iterator<Item = &Polynomial> {
        let ranges = self.apart.iter().flatten();
        let bounds = ranges.flat_map(|range| [&range.low, &range.end]);
        let inequalities = self.inequalities.iter().map(|inequality| &inequality.0);
        inequalities.chain(bounds).chain(&self.bounded)
    }

    /// An `i1` that is true if all holds. The builder is in front of the nest.
    pub fn emit(&self, builder: &mut Builder) -> Value {
        let role = core::mem::replace(&mut builder.origin.role, Role::Check);
        let mut symbols = Symbols::default();
        let mut tests = self.emit_limits(builder, &mut symbols);
        let zero = builder.int(Type::I64, 0);
        for inequality in &self.inequalities {
            let value = symbols.evaluate(builder, &inequality.0);
            tests.push(
                builder
                    .named("nest.fits")
                    .icmp(IntPredicate::Sge, value, zero),
            );
        }
        for [a, b] in &self.apart {
            tests.push(symbols.are_apart(builder, a, b));
        }
        let all = tests
            .into_iter()
            .reduce(|a, b| builder.named("nest.ok").binary(BinaryOp::And, a, b));
        builder.origin.role = role;
        all.unwrap_or_else(|| builder.int(Type::BOOL, 1))
    }

    /// Tests that each symbol is within the widest range in which no polynomial can overflow.
    fn emit_limits(&self, builder: &mut Builder, symbols: &mut Symbols) -> Vec<Value> {
        let is_safe = |&bits: &u32| {
            self.polynomials()
                .all(|polynomial| magnitude(polynomial, 1 << bits) < LARGEST_VALUE)
        };
        let Some(bits) = (0..60).rev().find(is_safe) else {
            return alloc::vec![builder.int(Type::BOOL, 0)];
        };
        let mut variables: Vec<Variable> =
            self.polynomials().flat_map(Polynomial::variables).collect();
        variables.arrange();
        variables.dedup();
        let mut tests = Vec::new();
        for variable in variables {
            if builder.type_of(symbol_of(variable)).int_bits() <= Some(bits + 1) {
                continue;
            }
            let value = symbols.value(builder, variable);
            let half = builder.int(Type::I64, 1 << bits);
            let whole = builder.int(Type::I64, 2 << bits);
            let shifted = builder.add(value, half);
            tests.push(
                builder
                    .named("nest.small")
                    .icmp(IntPredicate::Ult, shifted, whole),
            );
        }
        tests
    }
}

/// The greatest magnitude of `polynomial` while none of its variables exceeds `limit`.
fn magnitude(polynomial: &Polynomial, limit: i128) -> i128 {
    let terms = polynomial.terms().map(|(monomial, coefficient)| {
        limit
            .saturating_pow(monomial.len() as u32)
            .saturating_mul(coefficient.abs())
    });
    terms.fold(0, i128::saturating_add)
}

fn symbol_of(variable: Variable) -> Value {
    match variable {
        Variable::Symbol(value) => value,
        Variable::Counter(_) | Variable::SecondCounter(_) => {
            unreachable!("only invariant polynomials are computed in front of a nest")
        }
    }
}

impl Polynomial {
    /// Computes an invariant polynomial as an `i64`, with wrapping. The result is never poison.
    pub fn emit(&self, builder: &mut Builder) -> Value {
        Symbols::default().evaluate(builder, self)
    }
}

/// The values that have been converted to `i64`.
#[derive(Default)]
struct Symbols(HashMap<Value, Value>);

impl Symbols {
    /// An integer or a pointer as an `i64`. It is frozen, as the nest may never have used it.
    fn widened(&mut self, builder: &mut Builder, value: Value) -> Value {
        *self.0.entry(value).or_insert_with(|| {
            let wide = match builder.type_of(value).is_pointer() {
                true => builder.cast(CastOp::PtrToInt, value, Type::I64),
                false => builder.resize(value, Type::I64, true),
            };
            builder.freeze(wide)
        })
    }

    fn value(&mut self, builder: &mut Builder, variable: Variable) -> Value {
        self.widened(builder, symbol_of(variable))
    }

    fn evaluate(&mut self, builder: &mut Builder, polynomial: &Polynomial) -> Value {
        let mut sum = builder.int(Type::I64, 0);
        for (monomial, coefficient) in polynomial.terms() {
            let mut product = builder.int(Type::I64, (coefficient as i64).into());
            for &variable in monomial {
                let factor = self.value(builder, variable);
                product = builder.mul(factor, product);
            }
            sum = builder.add(product, sum);
        }
        sum
    }

    /// Two ranges overlap if the last byte of `b` is past the first of `a` by less than their
    /// lengths together. That holds modulo the size of the address space too.
    fn are_apart(&mut self, builder: &mut Builder, a: &Range, b: &Range) -> Value {
        let base_of_a = self.widened(builder, a.base);
        let base_of_b = self.widened(builder, b.base);
        let apart = builder.sub(base_of_b, base_of_a);
        let offsets = self.evaluate(builder, &(&b.end - &a.low).plus(-1));
        let past = builder.add(apart, offsets);
        let index = builder
            .function
            .context
            .layout
            .index_type(builder.type_of(a.base));
        let past = builder.resize(past, index, false);
        let past = builder.resize(past, Type::I64, false);
        let lengths = &(&a.end - &a.low) + &(&b.end - &b.low);
        let lengths = self.evaluate(builder, &lengths.plus(-1));
        builder
            .named("nest.apart")
            .icmp(IntPredicate::Uge, past, lengths)
    }
}
