//! Pairs of one checking group, whose distance is a constant.
//!
//! ```text
//! x = a[i];           12 bytes apart at a stride of 4: the load reads what was stored
//! a[i + 3] = x;       3 iterations earlier, so at most 3 iterations can run together
//! ```
//!
//! The test is exact: it solves for the numbers of iterations after which the bytes of the two
//! overlap.

use vplay_ir::Arrange;

use super::{DependenceChecker, GroupMember};
use crate::accesses::MemoryAccess;
use crate::memory::checking_groups::{CheckingGroup, Member};
use crate::memory::{DependenceKind, FailureKind, Safeguard};

impl DependenceChecker<'_> {
    /// Tests the members of one group. Only those can meet whose offsets are close modulo the
    /// stride.
    pub(super) fn test_within(&mut self, group: &CheckingGroup) {
        if group.members.len() < 2 {
            return;
        }
        let step = self.scev.as_recurrence(group.origin).map(|(_, step)| step);
        let bits = self.scev.bits(group.origin);
        // Within any number of lanes, a small stride cannot go around the address space.
        let stride = step.and_then(|step| self.scev.as_constant(step));
        let stride = stride.filter(|stride| {
            stride.unsigned_abs() >> bits.saturating_sub(18) == 0 || group.cannot_wrap(self.scev)
        });
        let period = stride.map_or(1 << group.invariant_low_bits(self.scev), |stride| {
            i128::from(stride).abs()
        });
        let residue = |member: &Member| i128::from(member.offset).rem_euclid(period);
        let mut members = group.members.clone();
        members.arrange_by(|member| (residue(member), member.access, member.offset));
        let widest = members
            .iter()
            .map(|member| i128::from(self.accesses[member.access].size))
            .max()
            .unwrap_or(0);

        for &store in group
            .members
            .iter()
            .filter(|member| self.accesses[member.access].is_store)
        {
            let from = (residue(&store) - widest + 1).rem_euclid(period);
            let (before, after) =
                members.split_at(members.partition_point(|member| residue(member) < from));
            let is_near =
                |member: &&Member| (residue(member) - from).rem_euclid(period) < 2 * widest - 1;
            for &other in after.iter().chain(before).take_while(is_near) {
                self.pairs += 1;
                let is_repeat = self.accesses[other.access].is_store && other.access < store.access;
                if self.is_exhausted() {
                    return;
                }
                let Some(pair) = self.conflicting_pair(
                    GroupMember::new(group, store),
                    GroupMember::new(group, other),
                ) else {
                    continue;
                };
                // Two stores are tested once, in the turn of the earlier one.
                if is_repeat {
                    continue;
                }
                let distance =
                    i128::from(pair[1].member.offset) - i128::from(pair[0].member.offset);
                match (stride, step) {
                    _ if self.is_apart_modulo(pair, distance, period) => {}
                    (Some(stride), _) => self.test_constant(pair, distance, stride.into()),
                    _ if self.is_overwritten(pair) => {
                        self.record(pair, DependenceKind::Forward, Some(0))
                    }
                    (None, Some(step)) => self.check_distance(pair, step),
                    (None, None) if self.scev.is_invariant(group.origin) => {
                        self.give_up_invariant(pair)
                    }
                    (None, None) => self.give_up_unknown(pair),
                }
            }
        }
    }

    /// Whether both are stores to one address, which a store that always runs writes last, so that
    /// nothing else counts.
    fn is_overwritten(&self, pair: [GroupMember; 2]) -> bool {
        let [first, second] = pair.map(|side| &self.accesses[side.member.access]);
        let is_same = |store: &MemoryAccess| {
            store.is_store && (store.address, store.size) == (first.address, first.size)
        };
        let mut from_last = pair[0]
            .group
            .members
            .iter()
            .rev()
            .map(|member| &self.accesses[member.access]);
        is_same(first)
            && is_same(second)
            && self.options.order.is_empty()
            && from_last
                .find(|store| is_same(store))
                .is_some_and(|last| !last.is_predicated)
    }

    fn give_up_invariant(&mut self, pair: [GroupMember; 2]) {
        let message =
            "the loop writes to an invariant address that another of its accesses also touches";
        self.give_up(
            pair,
            FailureKind::CantVectorizeStoreToLoopInvariantAddress,
            message,
        );
    }

    /// Tests two accesses of one constant stride, the second `distance` bytes from the first.
    fn test_constant(&mut self, pair: [GroupMember; 2], distance: i128, stride: i128) {
        // They overlap if the first runs `lag` iterations after the second, and `stride * lag` is
        // in this open interval.
        debug_assert_ne!(stride, 0);
        let [first, second] = self.sizes(pair);
        let above = distance - first;
        let below = distance + second;
        let (above, below, speed) = if stride > 0 {
            (above, below, stride)
        } else {
            (-below, -above, -stride)
        };
        let most = self.scev.max_backedges().map_or(i128::MAX, i128::from);
        let lags = (
            (above.div_euclid(speed) + 1).max(-most),
            (below - 1).div_euclid(speed).min(most),
        );
        if lags.0 > lags.1 {
            return;
        }
        if lags.0 <= 0 && lags.1 >= 0 && self.is_swapped(pair) {
            return self.give_up_unknown(pair);
        }
        // With no lag or a negative one, the first in the body is also the first in time.
        if lags.0 <= 0 {
            self.record(
                pair,
                DependenceKind::Forward,
                Some(lags.1.min(0).unsigned_abs() as u64),
            );
        }
        // With a positive lag, the two iterations must not be in one vector iteration.
        let lanes = lags.0.max(1) as u64;
        if lags.1 >= 1 && self.is_annotated_parallel(pair) {
            self.record_unproven([pair[1], pair[0]], Some(lanes), Safeguard::Promise);
        } else if lags.1 >= 1 {
            self.record(pair, DependenceKind::Backward, Some(lanes));
            self.memory.max_safe_lanes = Some(
                self.memory
                    .max_safe_lanes
                    .map_or(lanes, |most| most.min(lanes)),
            );
            if lanes < 2 {
                let ends = [pair[1].member.access, pair[0].member.access];
                self.fail(
                    FailureKind::UnsafeDep,
                    "an iteration touches memory that the one before it touches later in the body",
                    Some(ends),
                );
            }
        }
    }
}
