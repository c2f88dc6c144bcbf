//! Finds in which iterations of one loop two accesses of its nest can touch the same byte.
//!
//! ```text
//! for (x …) for (y …) a[y * n + x] = a[(y - 1) * n + x]
//!
//! the load's address less the store's:     4·n · (y' - y - 1)  +  4 · (x' - x)
//! ```
//!
//! The second part is smaller than a row of `4·n` bytes, so it cannot make up for the first: both
//! must be zero. That takes the flat index apart again, which LLVM calls delinearization. It leaves
//! `x' = x`, so the loop over `x` carries no dependence, and the one over `y` carries one at a
//! distance of 1.

use vplay_ir::Arrange;

use super::polynomial::{Polynomial, Variable};
use super::prover::Prover;
use alloc::vec::Vec;

/// The most dimensions that an address is taken apart into.
const MOST_DIMENSIONS: u32 = 4;
/// The most strides that are tried as the length of a row.
const MOST_STRIDES: usize = 3;

/// How many iterations of a loop lie between two accesses that touch the same byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Distance {
    /// They never do.
    Never,
    /// Only if the second is this many iterations after the first. The sign is the direction.
    Exactly(i64),
    /// Nothing is known.
    Unknown,
}

impl Distance {
    /// Whether the two may meet in different iterations.
    pub fn is_carried(self) -> bool {
        !matches!(self, Distance::Never | Distance::Exactly(0))
    }
}

/// The question for which iterations `-sizes[1] < difference < sizes[0]`.
#[derive(Clone, Copy)]
pub(super) struct Overlap<'a> {
    /// The second address less the first.
    pub difference: &'a Polynomial,
    pub sizes: [i128; 2],
    pub facts: &'a [Polynomial],
}

impl Prover<'_> {
    /// The distance in the root loop; `None` if it is unknown.
    pub(super) fn distance(&mut self, overlap: Overlap) -> Option<Distance> {
        let by_rows = self.attempt(|prover| prover.solve(overlap, MOST_DIMENSIONS));
        by_rows.or_else(|| self.never_overlaps(overlap).then_some(Distance::Never))
    }

    /// Whether all that one access ever touches lies on one side of all that the other does.
    pub(super) fn never_overlaps(&mut self, overlap: Overlap) -> bool {
        let [first, second] = overlap.sizes;
        let is_above = overlap.difference.plus(-first);
        let is_below = (-overlap.difference).plus(-second);
        [is_above, is_below].iter().any(|goal| {
            self.attempt(|prover| prover.require(goal, overlap.facts))
                .is_some()
        })
    }

    fn solve(&mut self, overlap: Overlap, dimensions: u32) -> Option<Distance> {
        let [first, second] = overlap.sizes;
        if let Some(bytes) = overlap.difference.as_constant() {
            return (bytes >= first || bytes <= -second).then_some(Distance::Never);
        }
        if overlap.sizes == [1, 1]
            && let Some(distance) = self.as_subscript(overlap.difference)
        {
            return Some(distance);
        }
        let dimensions = dimensions.checked_sub(1)?;
        for row in strides(overlap.difference) {
            let (rows, rest) = overlap.difference.divide(&row)?;
            // An index such as `n - 1 - j` leaves a whole row in the quotient that belongs to the rest.
            for moved in [0i128, -1, 1] {
                let rows = rows.plus(-moved);
                let rest = &rest + &row.times(&moved.into())?;
                let found = self.attempt(|prover| {
                    prover.require(&(&row + &rest).plus(-first), overlap.facts)?;
                    prover.require(&(&row - &rest).plus(-second), overlap.facts)?;
                    // Now they overlap only if they are in one row, and overlap within it.
                    let in_row = Overlap {
                        difference: &rest,
                        ..overlap
                    };
                    let same_row = Overlap {
                        difference: &rows,
                        sizes: [1, 1],
                        ..overlap
                    };
                    let in_row = prover.attempt(|prover| prover.solve(in_row, dimensions));
                    in_row.or_else(|| prover.solve(same_row, dimensions))
                });
                if found.is_some() {
                    return found;
                }
            }
        }
        None
    }

    /// The distance at which `difference` is zero, if it is `±(counter' - counter) + constant`.
    fn as_subscript(&self, difference: &Polynomial) -> Option<Distance> {
        let root = self.reader.root;
        let apart =
            &Polynomial::from(Variable::SecondCounter(root)) - &Variable::Counter(root).into();
        let distance = (&apart - difference)
            .as_constant()
            .or((&apart + difference).as_constant())?;
        Some(Distance::Exactly(distance.try_into().ok()?))
    }
}

/// The magnitudes of the counters' factors, the largest first. Each may be the length of a row.
fn strides(difference: &Polynomial) -> Vec<Polynomial> {
    let mut strides = Vec::new();
    for counter in difference.counters() {
        let Some((factor, _)) = difference.linear_in(counter) else {
            continue;
        };
        let stride = if factor.looks_negative() {
            -&factor
        } else {
            factor
        };
        if stride.is_invariant() && stride.as_constant() != Some(1) && !strides.contains(&stride) {
            strides.push(stride);
        }
    }
    strides.arrange_by(|stride| {
        core::cmp::Reverse(
            stride
                .leading_term()
                .map(|(monomial, coefficient)| (monomial.len(), coefficient)),
        )
    });
    strides.truncate(MOST_STRIDES);
    strides
}
