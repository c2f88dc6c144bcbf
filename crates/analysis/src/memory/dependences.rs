//! Tests each pair of accesses that may meet, and decides between a proof, a limit on the lanes, a check and failure.

use super::checks::Check;
use super::families::{Extent, Family, Member};
use super::{Dependence, DependenceKind, Failure, Memory};
use crate::alias::{are_separate_spaces, is_constant};
use crate::{AliasAnalysis, Location, LoopOptions, LoopScopes, MemoryAccess, ScalarEvolution, Scev, Stride};
use alloc::vec;
use alloc::vec::Vec;
use smallvec::SmallVec;
use vplay_ir::{Function, HashMap};

/// The most pairs of accesses that are looked at one by one.
const MOST_PAIRS: usize = 1 << 16;
/// The most run-time checks of one loop.
const MOST_CHECKS: usize = 1024;

/// A member with its family.
type Side<'a> = (&'a Family, Member);

pub(super) struct Tester<'a> {
    function: &'a Function,
    scev: &'a mut ScalarEvolution,
    accesses: &'a [MemoryAccess],
    options: &'a LoopOptions,
    scopes: LoopScopes,
    aliases: AliasAnalysis,
    memory: Memory,
    pairs: usize,
}

impl<'a> Tester<'a> {
    pub fn new(
        function: &'a Function,
        scev: &'a mut ScalarEvolution,
        accesses: &'a [MemoryAccess],
        options: &'a LoopOptions,
        scopes: LoopScopes,
        memory: Memory,
    ) -> Tester<'a> {
        Tester { function, scev, accesses, options, scopes, aliases: AliasAnalysis::default(), memory, pairs: 0 }
    }

    pub fn test_all(mut self, families: &[Family]) -> Memory {
        let mut extents = vec![None; families.len()];
        // A family in a distinct object can meet only its neighbours there, and those whose object is unknown.
        let objects: Vec<_> = families.iter().map(|family| family.objects.distinct(self.function)).collect();
        let mut by_object = HashMap::<_, Vec<usize>>::default();
        objects.iter().enumerate().for_each(|(at, &object)| by_object.entry(object).or_default().push(at));
        let all: Vec<usize> = (0..families.len()).collect();
        for (at, family) in families.iter().enumerate().filter(|(_, family)| family.has_store) {
            self.test_within(family);
            let (near, unknown) = match objects[at] {
                None => (&all, None),
                object => (&by_object[&object], by_object.get(&None)),
            };
            for &other_at in near.iter().chain(unknown.into_iter().flatten()) {
                let other = &families[other_at];
                if self.is_exhausted() {
                    break;
                }
                if (other_at > at || !other.has_store) && self.may_meet(family, other) {
                    let mut extent = |at: usize| *extents[at].get_or_insert_with(|| families[at].extent(self.scev));
                    let extents = [extent(at), extent(other_at)];
                    self.test_between([family, other], extents);
                }
            }
        }
        if self.is_exhausted() {
            self.fail("CantReorderMemOps", "too many accesses may touch the same memory", None);
        }
        self.memory.checks.finish(self.scev);
        self.memory
    }

    fn is_exhausted(&self) -> bool {
        self.pairs > MOST_PAIRS || self.memory.checks.len() > MOST_CHECKS
    }

    fn fail(&mut self, name: &'static str, message: &'static str, pair: Option<[usize; 2]>) {
        let instructions = pair.into_iter().flatten().map(|access| self.accesses[access].instruction).collect();
        self.memory.failure.get_or_insert(Failure { name, message, instructions });
    }

    fn may_meet(&mut self, a: &Family, b: &Family) -> bool {
        !are_separate_spaces(&self.function.context, self.scev.ty(a.base), self.scev.ty(b.base))
            && self.aliases.may_share(self.function, &a.objects, &b.objects)
    }

    /// The two in the order in which they run, unless their order cannot matter.
    fn hazard<'f>(&mut self, a: Side<'f>, b: Side<'f>) -> Option<[Side<'f>; 2]> {
        let (function, of_a, of_b) = (self.function, &self.accesses[a.1.access], &self.accesses[b.1.access]);
        let (one, other) = (of_a.instruction, of_b.instruction);
        let reads_constant = |access: &MemoryAccess, family: &Family| {
            !access.is_store
                && Location::of(function, access.instruction)
                    .is_some_and(|read| is_constant(function, &read, &family.objects))
        };
        if one == other || !of_a.is_store && !of_b.is_store {
            return None;
        }
        if self.scopes.separates(&function.context, &function[one].metadata, &function[other].metadata)
            || reads_constant(of_a, a.0)
            || reads_constant(of_b, b.0)
        {
            return None;
        }
        let pair = if a.1.access < b.1.access { [a, b] } else { [b, a] };
        if self.options.excluded_pairs.iter().any(|&excluded| excluded == (one, other) || excluded == (other, one)) {
            self.memory.ordered.push((pair[0].1.access, pair[1].1.access));
            return None;
        }
        Some(pair)
    }

    /// Whether the caller's order runs these two against program order.
    fn is_swapped(&self, [first, second]: [Side; 2]) -> bool {
        self.accesses[first.1.access].source_position > self.accesses[second.1.access].source_position
    }

    fn record(&mut self, [first, second]: [Side; 2], kind: DependenceKind, distance: Option<u64>) {
        let (first, second) = (first.1.access, second.1.access);
        let ends = if kind == DependenceKind::Backward { [second, first] } else { [first, second] };
        let [source, sink] = ends.map(|access| self.accesses[access].instruction);
        self.memory.dependences.push(Dependence { source, sink, kind, distance });
        if kind != DependenceKind::Backward {
            self.memory.ordered.push((first, second));
        }
    }

    /// Gives up on a pair, unless the loop's metadata vouches for it.
    fn give_up(&mut self, pair: [Side; 2], name: &'static str, message: &'static str) {
        let ends = pair.map(|side| side.1.access);
        if self.memory.is_parallel && !self.is_swapped(pair) {
            self.memory.ordered.push((ends[0], ends[1]));
        } else {
            self.record(pair, DependenceKind::Unknown, None);
            self.fail(name, message, Some(ends));
        }
    }

    fn give_up_unknown(&mut self, pair: [Side; 2]) {
        self.give_up(pair, "UnsafeDep", "two accesses may touch the same memory at an unknown distance");
    }

    /// Tests the members of one family. Only those can meet whose offsets are close modulo the stride.
    fn test_within(&mut self, family: &Family) {
        if family.members.len() < 2 {
            return;
        }
        let step = self.scev.as_recurrence(family.origin).map(|(_, step)| step);
        let bits = self.scev.bits(family.origin);
        // Within any number of lanes, a small stride cannot go around the address space.
        let stride = step.and_then(|step| self.scev.as_constant(step));
        let stride =
            stride.filter(|stride| stride.unsigned_abs() >> bits.saturating_sub(18) == 0 || family.is_tame(self.scev));
        let period = stride.map_or(1 << family.steady_bits(self.scev), |stride| i128::from(stride).abs());
        let residue = |member: &Member| i128::from(member.offset).rem_euclid(period);
        let mut members = family.members.clone();
        members.sort_unstable_by_key(|member| (residue(member), member.access, member.offset));
        let widest = members.iter().map(|member| i128::from(self.accesses[member.access].size)).max().unwrap_or(0);

        for &store in family.members.iter().filter(|member| self.accesses[member.access].is_store) {
            let from = (residue(&store) - widest + 1).rem_euclid(period);
            let (before, after) = members.split_at(members.partition_point(|member| residue(member) < from));
            let is_near = |member: &&Member| (residue(member) - from).rem_euclid(period) < 2 * widest - 1;
            for &other in after.iter().chain(before).take_while(is_near) {
                self.pairs += 1;
                let is_repeat = self.accesses[other.access].is_store && other.access < store.access;
                if self.is_exhausted() {
                    return;
                }
                let Some(pair) = self.hazard((family, store), (family, other)).filter(|_| !is_repeat) else { continue };
                let distance = i128::from(pair[1].1.offset) - i128::from(pair[0].1.offset);
                match (stride, step) {
                    _ if self.is_apart_modulo(pair, distance, period) => {}
                    (Some(stride), _) => self.test_constant(pair, distance, stride.into()),
                    _ if self.is_overwritten(pair) => self.record(pair, DependenceKind::Forward, Some(0)),
                    (None, Some(step)) => self.check_distance(pair, step),
                    (None, None) if self.scev.is_invariant(family.origin) => self.give_up_invariant(pair),
                    (None, None) => self.give_up_unknown(pair),
                }
            }
        }
    }

    fn sizes(&self, pair: [Side; 2]) -> [i128; 2] {
        pair.map(|side| self.accesses[side.1.access].size.into())
    }

    /// Whether the two stay apart when the distance from the first to the second changes by multiples of `period`.
    fn is_apart_modulo(&self, pair: [Side; 2], distance: i128, period: i128) -> bool {
        let ([first, second], residue) = (self.sizes(pair), distance.rem_euclid(period));
        residue >= first && residue + second <= period
    }

    /// Whether both are stores to one address, which a store that always runs writes last, so that nothing else counts.
    fn is_overwritten(&self, pair: [Side; 2]) -> bool {
        let [first, second] = pair.map(|side| &self.accesses[side.1.access]);
        let is_same =
            |store: &MemoryAccess| store.is_store && (store.address, store.size) == (first.address, first.size);
        let mut from_last = pair[0].0.members.iter().rev().map(|member| &self.accesses[member.access]);
        is_same(first)
            && is_same(second)
            && self.options.order.is_empty()
            && from_last.find(|store| is_same(store)).is_some_and(|last| !last.is_predicated)
    }

    fn give_up_invariant(&mut self, pair: [Side; 2]) {
        let message = "the loop writes to an invariant address that another of its accesses also touches";
        self.give_up(pair, "CantVectorizeStoreToLoopInvariantAddress", message);
    }

    /// Tests two accesses of one constant stride, the second `distance` bytes from the first.
    fn test_constant(&mut self, pair: [Side; 2], distance: i128, stride: i128) {
        // They overlap if the first runs `lag` iterations after the second, and `stride * lag` is in this open interval.
        let [first, second] = self.sizes(pair);
        let (above, below) = (distance - first, distance + second);
        let (above, below, speed) = if stride > 0 { (above, below, stride) } else { (-below, -above, -stride) };
        let most = self.scev.max_backedges().map_or(i128::MAX, i128::from);
        let lags = ((above.div_euclid(speed) + 1).max(-most), (below - 1).div_euclid(speed).min(most));
        if lags.0 > lags.1 {
            return;
        }
        if lags.0 <= 0 && lags.1 >= 0 && self.is_swapped(pair) {
            return self.give_up_unknown(pair);
        }
        if lags.0 <= 0 {
            self.record(pair, DependenceKind::Forward, Some(lags.1.min(0).unsigned_abs() as u64));
        }
        if lags.1 >= 1 && !self.memory.is_parallel {
            let lanes = lags.0.max(1) as u64;
            self.record(pair, DependenceKind::Backward, Some(lanes));
            self.memory.max_safe_lanes = Some(self.memory.max_safe_lanes.map_or(lanes, |most| most.min(lanes)));
            if lanes < 2 {
                let ends = [pair[1].1.access, pair[0].1.access];
                self.fail(
                    "UnsafeDep",
                    "an iteration touches memory that the one before it touches later in the body",
                    Some(ends),
                );
            }
        }
    }

    /// The start and the step of a member's address; an invariant one has a step of zero.
    fn motion(&mut self, (family, member): Side, origin: Scev) -> Option<(Scev, Scev)> {
        let zero = self.scev.constant(self.scev.offset_type(family.origin), 0);
        let (start, step) =
            self.scev.as_recurrence(origin).or(self.scev.is_invariant(origin).then_some((origin, zero)))?;
        Some((self.scev.add_constant(start, member.offset), step))
    }

    /// Checks at run time the distance of two accesses that have the same variable `step`.
    fn check_distance(&mut self, pair: [Side; 2], step: Scev) {
        match pair.map(|side| self.motion(side, side.0.origin)) {
            [Some((first, _)), Some((second, _))]
                if !self.memory.is_parallel
                    && !self.is_swapped(pair)
                    && self.scev.is_plain_pointer(self.scev.ty(first)) =>
            {
                let (distance, [one, other]) = (self.scev.sub(second, first), self.sizes(pair));
                self.memory.checks.add(Check::Distance { distance, step, size: one.max(other) as u64 });
                self.memory.ordered.push((pair[0].1.access, pair[1].1.access));
            }
            _ => self.give_up_unknown(pair),
        }
    }

    /// Whether the first access is provably clear of all that the second touched in earlier iterations.
    fn runs_ahead(&mut self, pair: [Side; 2]) -> Option<bool> {
        let (first, first_step) = self.motion(pair[0], pair[0].0.origin)?;
        let (second, second_step) = self.motion(pair[1], pair[1].0.ceiling.unwrap_or(pair[1].0.origin))?;
        let [step, other_step] =
            [self.scev.as_constant(first_step)?, self.scev.as_constant(second_step)?].map(i128::from);
        let (mut lead, [first_size, second_size]) = (self.scev.sub(first, second), self.sizes(pair));
        let limit = 1 << (self.scev.bits(lead).max(2) - 2);
        // The first has the least lead at the start, or, if the second catches up, in the last iteration but one.
        if (step - other_step) * step.signum() < 0 {
            let (gain, count) = (self.scev.sub(first_step, second_step), self.scev.backedges?);
            self.scev.travel(gain).filter(|travel| -limit < travel.0 && travel.1 < limit)?;
            Some(self.scev.range(lead).signed).filter(|leads| -limit < leads.0 && leads.1 < limit)?;
            let leads = self.scev.recurrence(lead, gain);
            let last = self.scev.at_iteration(leads, count)?;
            lead = self.scev.sub(last, gain);
        }
        let leads = self.scev.range(lead).signed;
        let rises = (step > 0 || step == 0 && other_step <= 0) && leads.0 + step >= second_size;
        let falls =
            (step < 0 || step == 0 && other_step >= 0) && leads.1 + step <= -first_size && pair[1].0.ceiling.is_none();
        let is_tame = -limit < leads.0 && leads.1 < limit && pair.iter().all(|side| side.0.is_tame(self.scev));
        Some((rises || falls) && is_tame && !self.is_swapped(pair))
    }

    /// Whether two families of one base never meet because their addresses differ in bits that do not change.
    fn are_interleaved(&mut self, pair: [Side; 2]) -> bool {
        let apart = self.scev.sub(pair[1].0.origin, pair[0].0.origin);
        let steady = pair.map(|side| side.0.steady_bits(self.scev));
        let period = 1 << self.scev.trailing_zeros(apart).min(steady[0]).min(steady[1]);
        self.is_apart_modulo(pair, i128::from(pair[1].1.offset) - i128::from(pair[0].1.offset), period)
    }

    /// Whether two extents of one base are known to overlap (`true`) or to be apart (`false`).
    fn known_overlap(&mut self, families: [&Family; 2], [a, b]: [Extent; 2]) -> Option<bool> {
        let limit = 1 << (self.scev.bits(a.low).max(2) - 2);
        let gaps = [(b.low, a.high), (a.low, b.high)].map(|(low, high)| {
            let gap = self.scev.sub(low, high);
            self.scev.range(gap).signed
        });
        if gaps.iter().any(|gap| gap.0 >= 0 && gap.1 < limit) && families.iter().all(|family| family.is_tame(self.scev))
        {
            return Some(false);
        }
        gaps.iter().all(|gap| gap.1 < 0).then_some(true)
    }

    fn test_between(&mut self, families: [&Family; 2], extents: [Option<Extent>; 2]) {
        let [a, b] = families;
        let extents = extents[0].zip(extents[1]).map(<[Extent; 2]>::from);
        let shares_base = a.base == b.base && self.scev.is_invariant(a.base);
        let overlap = extents.filter(|_| shares_base).and_then(|extents| self.known_overlap(families, extents));
        if overlap == Some(false) {
            return;
        }
        let are_single = a.members.len() == 1 && b.members.len() == 1;
        let ty = self.scev.ty(a.base);
        let is_comparable = ty == self.scev.ty(b.base) && self.scev.is_plain_pointer(ty);
        let ranges = extents.filter(|_| is_comparable && overlap.is_none() && !self.memory.is_parallel);

        let mut open = SmallVec::<[[Side; 2]; 4]>::new();
        'pairs: for &one in &a.members {
            for &other in &b.members {
                let Some(pair) = self.hazard((a, one), (b, other)) else { continue };
                self.pairs += 1;
                if shares_base && self.are_interleaved(pair) {
                    continue;
                }
                if shares_base && self.runs_ahead(pair) == Some(true) {
                    self.record(pair, DependenceKind::Forward, None);
                    continue;
                }
                open.push(pair);
                // One range check settles all pairs, and one failure the loop.
                if self.is_exhausted() || !shares_base && !self.memory.is_parallel {
                    break 'pairs;
                }
            }
        }
        let steps = families.map(|family| self.scev.as_recurrence(family.origin).map(|(_, step)| step));
        let common_step = steps[0].filter(|_| steps[0] == steps[1] && is_comparable && !self.memory.is_parallel);
        let Some(&first) = open.first() else { return };
        let stride = common_step.map(|step| self.scev.as_constant(step).map_or(Stride::Other, Stride::Constant));
        let is_dense = |bytes: i64| self.sizes(first) == [i128::from(bytes).abs(); 2];
        match (stride, ranges) {
            (Some(Stride::Constant(bytes)), _) if are_single && is_dense(bytes) => {
                self.check_difference(first, bytes, ranges.filter(|_| !shares_base));
            }
            (Some(Stride::Other), _) if shares_base => {
                open.into_iter()
                    .zip(core::iter::repeat(common_step).flatten())
                    .for_each(|(pair, step)| self.check_distance(pair, step));
            }
            (_, Some(extents)) => self.memory.checks.add(Check::Ranges(extents)),
            (_, None) => open.into_iter().for_each(|pair| match () {
                () if shares_base => self.give_up_unknown(pair),
                () if !is_comparable => {
                    self.give_up(
                        pair,
                        "CantIdentifyArrayBounds",
                        "two pointers may overlap, and their addresses cannot be compared",
                    );
                }
                () => self.give_up(
                    pair,
                    "CantIdentifyArrayBounds",
                    "two accesses may overlap, and the range of one is unknown",
                ),
            }),
        }
    }

    /// Checks that the second of two consecutive accesses is not just ahead of the first.
    fn check_difference(&mut self, pair: [Side; 2], stride: i64, ranges: Option<[Extent; 2]>) {
        let [Some((first, _)), Some((second, _))] = pair.map(|side| self.motion(side, side.0.origin)) else {
            return self.give_up_unknown(pair);
        };
        let distance = if stride > 0 { self.scev.sub(second, first) } else { self.scev.sub(first, second) };
        // A partial overlap within one iteration passes this check, which is right only in program order.
        match (self.is_swapped(pair), ranges) {
            (false, _) => self.memory.checks.add(Check::Difference { distance, size: stride.unsigned_abs() }),
            (true, Some(extents)) => self.memory.checks.add(Check::Ranges(extents)),
            (true, None) => self.give_up_unknown(pair),
        }
    }
}
