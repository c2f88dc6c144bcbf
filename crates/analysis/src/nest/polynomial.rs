//! Polynomials over the integers, which is what the addresses of a nest are.
//!
//! ```text
//! &a[i * n + j] - a        4·n·i + 4·j       n is a symbol, i and j are counters
//! ```
//!
//! Unlike a `Scev`, a polynomial never wraps, so it can be divided and compared by the rules of
//! school algebra.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::ops::{Add, Neg, Sub};
use smallvec::SmallVec;
use vplay_ir::{Arrange, LoopId, Value};

/// A product with more terms, a higher degree or a greater coefficient is given up on. That keeps
/// all arithmetic far from the limits of `i128`.
const MOST_TERMS: usize = 48;
const HIGHEST_DEGREE: usize = 5;
const LARGEST_COEFFICIENT: i128 = 1 << 80;

/// What a polynomial is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Variable {
    /// An integer that does not change in the nest, read as signed.
    Symbol(Value),
    /// How many iterations of this loop have been completed.
    Counter(LoopId),
    /// The same for the second of two accesses, which may be in another iteration.
    SecondCounter(LoopId),
}

impl Variable {
    /// The loop that it counts.
    pub fn counted_loop(self) -> Option<LoopId> {
        match self {
            Variable::Symbol(_) => None,
            Variable::Counter(id) | Variable::SecondCounter(id) => Some(id),
        }
    }
}

/// A product of variables, sorted.
pub(super) type Monomial = SmallVec<[Variable; 3]>;

/// A sum of monomials, each with a coefficient that is not zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Polynomial(BTreeMap<Monomial, i128>);

impl From<i128> for Polynomial {
    fn from(number: i128) -> Polynomial {
        let mut constant = Polynomial::default();
        constant.add_term(Monomial::new(), number);
        constant
    }
}

impl From<Variable> for Polynomial {
    fn from(variable: Variable) -> Polynomial {
        Polynomial(BTreeMap::from([(Monomial::from_slice(&[variable]), 1)]))
    }
}

impl Add for &Polynomial {
    type Output = Polynomial;

    fn add(self, other: &Polynomial) -> Polynomial {
        let mut sum = self.clone();
        for (monomial, coefficient) in other.terms() {
            sum.add_term(monomial.clone(), coefficient);
        }
        sum
    }
}

impl Neg for &Polynomial {
    type Output = Polynomial;

    fn neg(self) -> Polynomial {
        Polynomial(
            self.terms()
                .map(|(monomial, coefficient)| (monomial.clone(), -coefficient))
                .collect(),
        )
    }
}

impl Sub for &Polynomial {
    type Output = Polynomial;

    fn sub(self, other: &Polynomial) -> Polynomial {
        self.add(&other.neg())
    }
}

impl Polynomial {
    fn add_term(&mut self, monomial: Monomial, coefficient: i128) {
        let total = self.0.remove(&monomial).unwrap_or(0) + coefficient;
        if total != 0 {
            self.0.insert(monomial, total);
        }
    }

    pub(super) fn terms(&self) -> impl Iterator<Item = (&Monomial, i128)> {
        self.0
            .iter()
            .map(|(monomial, &coefficient)| (monomial, coefficient))
    }

    /// Its variables, once for each time that they occur.
    pub fn variables(&self) -> impl Iterator<Item = Variable> {
        self.0.keys().flatten().copied()
    }

    /// Whether it is made of symbols alone, and so can be computed in front of the nest.
    pub fn is_invariant(&self) -> bool {
        self.variables()
            .all(|variable| variable.counted_loop().is_none())
    }

    /// Its value, if it has no variables.
    pub fn as_constant(&self) -> Option<i128> {
        if self.variables().next().is_some() {
            return None;
        }
        Some(self.0.values().sum())
    }

    /// The term that grows fastest.
    pub(super) fn leading_term(&self) -> Option<(&Monomial, i128)> {
        self.terms()
            .max_by_key(|&(monomial, _)| (monomial.len(), monomial))
    }

    /// Whether its leading term is negative, as it then is for large symbols.
    pub(super) fn looks_negative(&self) -> bool {
        self.leading_term()
            .is_some_and(|(_, coefficient)| coefficient < 0)
    }

    pub(super) fn is_within_limits(&self) -> bool {
        let is_small = |(monomial, coefficient): (&Monomial, i128)| {
            monomial.len() <= HIGHEST_DEGREE && coefficient.abs() <= LARGEST_COEFFICIENT
        };
        self.0.len() <= MOST_TERMS && self.terms().all(is_small)
    }

    /// `self + number`.
    pub fn plus(&self, number: i128) -> Polynomial {
        self + &number.into()
    }

    /// `self * other`, unless that is too large.
    pub fn times(&self, other: &Polynomial) -> Option<Polynomial> {
        let mut product = Polynomial::default();
        for (left, a) in self.terms() {
            for (right, b) in other.terms() {
                let coefficient = a.checked_mul(b)?;
                if coefficient.unsigned_abs() > LARGEST_COEFFICIENT as u128 {
                    return None;
                }
                let mut monomial: Monomial = left.iter().chain(right).copied().collect();
                monomial.arrange();
                product.add_term(monomial, coefficient);
            }
        }
        product.is_within_limits().then_some(product)
    }

    /// The `factor` and the `rest` of `factor * variable + rest`, if neither has the variable.
    pub fn linear_in(&self, variable: Variable) -> Option<(Polynomial, Polynomial)> {
        let (factor, rest) = self.divide(&variable.into())?;
        if factor.variables().any(|other| other == variable) {
            return None;
        }
        Some((factor, rest))
    }

    /// A `quotient` and a `remainder` such that `self` is `divisor * quotient + remainder`.
    ///
    /// This is long division: each term that the divisor's leading term divides goes into the
    /// quotient. A constant is divided by a constant as in C.
    pub fn divide(&self, divisor: &Polynomial) -> Option<(Polynomial, Polynomial)> {
        let (leading, scale) = divisor.leading_term()?;
        let mut quotient = Polynomial::default();
        let mut remainder = self.clone();
        for _ in 0..2 * MOST_TERMS {
            let divisible = remainder.terms().find_map(|(monomial, coefficient)| {
                let is_whole = coefficient % scale == 0 || monomial.is_empty();
                if !is_whole || coefficient / scale == 0 {
                    return None;
                }
                Some((without(monomial, leading)?, coefficient / scale))
            });
            let Some((monomial, coefficient)) = divisible else {
                return Some((quotient, remainder));
            };
            let part = Polynomial(BTreeMap::from([(monomial, coefficient)]));
            remainder = &remainder - &part.times(divisor)?;
            quotient = &quotient + &part;
        }
        None
    }

    /// `self / divisor`, if that leaves nothing over.
    pub fn divide_exactly(&self, divisor: i128) -> Option<Polynomial> {
        let (quotient, remainder) = self.divide(&divisor.into())?;
        remainder.0.is_empty().then_some(quotient)
    }

    /// The polynomial with each variable replaced.
    pub(super) fn substitute(
        &self,
        replacement: impl Fn(Variable) -> Option<Polynomial>,
    ) -> Option<Polynomial> {
        let mut sum = Polynomial::default();
        for (monomial, coefficient) in self.terms() {
            let mut product = Polynomial::from(coefficient);
            for &variable in monomial {
                product = product.times(&replacement(variable)?)?;
            }
            sum = &sum + &product;
        }
        Some(sum)
    }

    /// The same in the counters of the second access.
    pub(super) fn of_second(&self) -> Polynomial {
        let rename = |&variable: &Variable| match variable {
            Variable::Counter(id) => Variable::SecondCounter(id),
            other => other,
        };
        // The order of the variables in a monomial does not change.
        Polynomial(
            self.terms()
                .map(|(monomial, coefficient)| (monomial.iter().map(rename).collect(), coefficient))
                .collect(),
        )
    }

    /// Its counters, each once, the innermost last.
    pub(super) fn counters(&self) -> Vec<Variable> {
        let mut counters: Vec<Variable> = self.variables().collect();
        counters.retain(|variable| variable.counted_loop().is_some());
        // An outer loop has a lower id than those inside it.
        counters.arrange_by(|&counter| (counter.counted_loop(), counter));
        counters.dedup();
        counters
    }
}

/// `monomial / factor`, if it has all of that factor's variables.
fn without(monomial: &Monomial, factor: &Monomial) -> Option<Monomial> {
    let mut rest = monomial.clone();
    for variable in factor {
        rest.remove(rest.iter().position(|other| other == variable)?);
    }
    Some(rest)
}
