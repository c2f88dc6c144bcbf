//! Dependences in a loop nest: whether the iterations of one loop, with all the loops inside it,
//! touch the same memory.
//!
//! ```text
//! for (j = 0; j < n; j++)            no iteration touches what another stores, if out and a
//!   for (i = j; i < n; i++)          do not overlap: one check, in front of the whole nest
//!     out[j] += a[i * n + j];
//! ```
//!
//! An analysis is about one level, its *root*. The counters of the loops around that are symbols,
//! so the distances of all levels come from one analysis for each. The nest need not be perfect.
//!
//! `forms` reads addresses and counts as `polynomial`s. The `prover` bounds those over all
//! iterations, `dependences` solves for the iterations in which two addresses meet, and `checks`
//! holds what is left for run time.

mod checks;
mod dependences;
mod forms;
mod polynomial;
mod prover;

pub use checks::{Inequality, NestChecks};
pub use dependences::Distance;
pub use polynomial::{Polynomial, Variable};

use crate::alias::{AliasAnalysis, Location, LoopScopes};
use crate::analyses::Analyses;
use crate::layout::is_plain_pointer;
use alloc::vec::Vec;
use checks::Range;
use dependences::Overlap;
use forms::{Address, Reader};
use prover::{Facts, Prover};
use vplay_ir::{Arrange, Function, LoopId, Op, Value};

/// The most comparisons in the check in front of a nest.
const MOST_CHECKS: usize = 32;
/// The most pairs of accesses, of those that may alias, that one analysis looks at.
const MOST_PAIRS: usize = 400;

/// Two accesses that may touch the same byte in different iterations of the root loop.
#[derive(Clone, Copy, Debug)]
pub struct CarriedDependence {
    /// The one that is a store.
    pub store: Value,
    /// The other, which may be the same instruction.
    pub other: Value,
    /// How many iterations after the store the other runs.
    pub distance: Distance,
}

/// A load or store whose address is known as a polynomial.
struct Access {
    address: Address,
    size: i128,
    facts: Facts,
}

/// Answers questions about one loop and those inside it. The answers hold under its
/// [`checks`](NestAnalysis::checks), to which each question may add.
pub struct NestAnalysis<'a> {
    prover: Prover<'a>,
    may_check: bool,
    aliases: AliasAnalysis,
    scopes: LoopScopes,
    pairs: usize,
}

impl<'a> NestAnalysis<'a> {
    /// The analysis of the loop `root`, whose answers may rest on checks at run time.
    pub fn with_checks(
        function: &'a Function,
        analyses: &'a Analyses,
        root: LoopId,
    ) -> NestAnalysis<'a> {
        NestAnalysis {
            may_check: true,
            ..NestAnalysis::without_checks(function, analyses, root)
        }
    }

    /// The analysis of the loop `root` that gives only what it can prove.
    pub fn without_checks(
        function: &'a Function,
        analyses: &'a Analyses,
        root: LoopId,
    ) -> NestAnalysis<'a> {
        NestAnalysis {
            prover: Prover {
                reader: Reader::new(function, analyses, root),
                checks: NestChecks::default(),
                may_check: false,
            },
            may_check: false,
            aliases: AliasAnalysis::default(),
            scopes: LoopScopes::of(function, &analyses.loops, root),
            pairs: 0,
        }
    }

    /// What must hold in front of the nest for the answers so far.
    pub fn checks(&self) -> &NestChecks {
        &self.prover.checks
    }

    /// The loads and stores of the nest, in program order.
    pub fn accesses(&self) -> Vec<Value> {
        let Reader {
            function,
            analyses,
            root,
            ..
        } = self.prover.reader;
        let blocks = analyses.loops[root].blocks.iter();
        let instructions = blocks.flat_map(|&block| function.instructions(block));
        instructions
            .filter(|&value| matches!(function[value].op, Op::Load(_) | Op::Store(_)))
            .collect()
    }

    /// The base of an access's address, and the bytes from there, as long as nothing wraps. That
    /// is good enough for a cost or a guess, but not for a proof.
    pub fn likely_address(&self, access: Value) -> Option<(Value, Polynomial)> {
        let pointer = Location::of(self.prover.reader.function, access)?.pointer;
        let address = self.prover.reader.address(pointer)?;
        Some((address.base, address.offset.polynomial))
    }

    /// The signed value of an integer, as long as nothing wraps.
    pub fn likely_integer(&self, value: Value) -> Option<Polynomial> {
        Some(self.prover.reader.integer(value)?.polynomial)
    }

    /// The base of an access's address, and the bytes from there, whenever the access runs.
    pub fn address(&mut self, access: Value) -> Option<(Value, Polynomial)> {
        let address = self.settle(|prover| prover.access(access))?.address;
        Some((address.base, address.offset.polynomial))
    }

    /// The signed value of an integer, if it is that whenever it is not poison.
    pub fn exact_integer(&self, value: Value) -> Option<Polynomial> {
        let form = self.prover.reader.integer(value)?;
        form.fits.is_empty().then_some(form.polynomial)
    }

    /// A number that is negative exactly if the comparison `condition` is not `truth`.
    pub fn slack(&self, condition: Value, truth: bool) -> Option<Polynomial> {
        let form = self.prover.reader.slack(condition, truth)?;
        form.fits.is_empty().then_some(form.polynomial)
    }

    /// How often the back edge of the loop `id`, which exits only at its latch, is taken.
    pub fn backedges(&mut self, id: LoopId) -> Option<Polynomial> {
        self.settle(|prover| match prover.count(id)? {
            (limit, 1) => Some(limit),
            _ => None,
        })
    }

    /// Whether [`Polynomial::emit`] computes the invariant `value` far from overflow.
    pub fn is_bounded(&mut self, value: &Polynomial) -> bool {
        value.is_invariant()
            && self
                .settle(|prover| prover.require_bounded(value.clone()))
                .is_some()
    }

    /// Whether the branches to the nest prove that `value` is not negative.
    pub fn is_non_negative(&self, value: &Polynomial) -> bool {
        self.prover.proves(value, &self.prover.facts_on_entry())
    }

    /// Whether two accesses may touch the same object at all.
    pub fn may_alias(&mut self, first: Value, second: Value) -> bool {
        let function = self.prover.reader.function;
        match (
            Location::of(function, first),
            Location::of(function, second),
        ) {
            (Some(a), Some(b)) => self
                .aliases
                .may_alias_in_loop(function, &self.scopes, &a, &b),
            _ => true,
        }
    }

    /// How many iterations of the root loop after `first` the access `second` touches its bytes.
    pub fn distance(&mut self, first: Value, second: Value) -> Distance {
        self.test_pair(first, second, |prover, overlap| prover.distance(overlap))
    }

    /// Whether two accesses never touch the same byte. One may be in front of the nest.
    pub fn are_apart(&mut self, first: Value, second: Value) -> bool {
        let never = |prover: &mut Prover, overlap: Overlap| {
            prover.never_overlaps(overlap).then_some(Distance::Never)
        };
        self.test_pair(first, second, never) == Distance::Never
    }

    /// The first dependence that the root loop carries. Without one, its iterations can run in any
    /// order, or interleaved in any way.
    pub fn carried_dependence(&mut self) -> Option<CarriedDependence> {
        let function = self.prover.reader.function;
        let is_store = |access: Value| matches!(function[access].op, Op::Store(_));
        let accesses = self.accesses();
        for (position, &store) in accesses.iter().enumerate() {
            if !is_store(store) {
                continue;
            }
            for (other_position, &other) in accesses.iter().enumerate() {
                // Two stores are tested once, in the turn of the earlier one.
                if other_position < position && is_store(other) {
                    continue;
                }
                let distance = self.distance(store, other);
                if distance.is_carried() {
                    return Some(CarriedDependence {
                        store,
                        other,
                        distance,
                    });
                }
            }
        }
        None
    }

    /// Tries `question` with proofs alone, and only then with checks.
    fn settle<T>(&mut self, question: impl Fn(&mut Prover) -> Option<T>) -> Option<T> {
        self.prover.may_check = false;
        let proved = self.prover.attempt(&question);
        if proved.is_some() || !self.may_check {
            return proved;
        }
        self.prover.may_check = true;
        self.prover.attempt(|prover| {
            let answer = question(prover)?;
            (prover.checks.len() <= MOST_CHECKS).then_some(answer)
        })
    }

    fn test_pair(
        &mut self,
        first: Value,
        second: Value,
        in_one_array: impl Fn(&mut Prover, Overlap) -> Option<Distance>,
    ) -> Distance {
        if first != second && !self.may_alias(first, second) {
            return Distance::Never;
        }
        self.pairs += 1;
        if self.pairs > MOST_PAIRS {
            return Distance::Unknown;
        }
        let distance = self.settle(|prover| {
            let first = prover.access(first)?;
            let second = prover.access(second)?;
            if first.address.base != second.address.base {
                prover.keep_apart(&first, &second)?;
                return Some(Distance::Never);
            }
            // Both run, so the facts of both hold, each in its own iteration.
            let mut facts = first.facts;
            for fact in second.facts.iter().map(Polynomial::of_second) {
                if !facts.contains(&fact) {
                    facts.push(fact);
                }
            }
            let difference =
                &second.address.offset.polynomial.of_second() - &first.address.offset.polynomial;
            in_one_array(
                prover,
                Overlap {
                    difference: &difference,
                    sizes: [first.size, second.size],
                    facts: &facts,
                },
            )
        });
        distance.unwrap_or(Distance::Unknown)
    }
}

impl Prover<'_> {
    fn facts_on_entry(&self) -> Facts {
        self.facts_at(self.reader.analyses.loops[self.reader.root].header)
    }

    fn access(&mut self, instruction: Value) -> Option<Access> {
        let function = self.reader.function;
        let block = function.block_of(instruction)?;
        let location = Location::of(function, instruction)?;
        let address = self.reader.address(location.pointer)?;
        if !self.is_in_scope(&address.offset.polynomial, block) {
            return None;
        }
        let facts = self.facts_at(block);
        self.require_fits(&address.offset.fits, &facts)?;
        Some(Access {
            address,
            size: location.size?.max(1).into(),
            facts,
        })
    }

    fn range(&mut self, access: &Access) -> Option<Range> {
        let offset = &access.address.offset.polynomial;
        Some(Range {
            base: access.address.base,
            low: self.least(offset, &access.facts)?,
            end: self.greatest(offset, &access.facts)?.plus(access.size),
        })
    }

    /// Adds a check that two accesses with different bases never meet.
    fn keep_apart(&mut self, first: &Access, second: &Access) -> Option<()> {
        let function = self.reader.function;
        let ty = function[first.address.base].ty;
        let is_comparable = ty == function[second.address.base].ty
            && is_plain_pointer(&function.context.layout, ty);
        if !self.may_check || !is_comparable {
            return None;
        }
        let mut ranges = [self.range(first)?, self.range(second)?];
        ranges.arrange_by(|range| range.base);
        // One check of two wider ranges stands for many, such as those of a stencil's neighbours.
        let facts = self.facts_on_entry();
        for at in 0..self.checks.apart.len() {
            let [a, b] = &self.checks.apart[at];
            if let Some(a) = self.hull(a, &ranges[0], &facts)
                && let Some(b) = self.hull(b, &ranges[1], &facts)
            {
                self.checks.apart[at] = [a, b];
                return Some(());
            }
        }
        self.checks.apart.push(ranges);
        Some(())
    }

    /// The least range that holds both, if it is known which starts first and which ends last.
    fn hull(&self, a: &Range, b: &Range, facts: &[Polynomial]) -> Option<Range> {
        if a.base != b.base {
            return None;
        }
        let sorted = |a: &Polynomial, b: &Polynomial| {
            let orders = [(a, b), (b, a)];
            let (low, high) = orders
                .into_iter()
                .find(|&(low, high)| self.proves(&(high - low), facts))?;
            Some((low.clone(), high.clone()))
        };
        let (low, _) = sorted(&a.low, &b.low)?;
        let (_, end) = sorted(&a.end, &b.end)?;
        Some(Range {
            base: a.base,
            low,
            end,
        })
    }
}
