//! Sorting through one copy of the standard library's sort.
//!
//! Each call of `sort_by_key` compiles to a sort of its own, and every visitor of the page would download them all.

use alloc::vec::Vec;
use core::cmp::Ordering;

/// Stable sorting. Use it in place of the `sort` methods of a slice.
pub trait Arrange<T> {
    /// Puts the items in rising order of `key`.
    fn arrange_by<K: Ord>(&mut self, key: impl Fn(&T) -> K);

    /// Puts the items in rising order.
    fn arrange(&mut self)
    where
        T: Ord;
}

impl<T> Arrange<T> for [T] {
    fn arrange_by<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        let sources = sorted_positions(self.len(), &|a, b| key(&self[a]).cmp(&key(&self[b])));
        permute(sources, &mut |a, b| self.swap(a, b));
    }

    fn arrange(&mut self)
    where
        T: Ord,
    {
        let sources = sorted_positions(self.len(), &|a, b| self[a].cmp(&self[b]));
        permute(sources, &mut |a, b| self.swap(a, b));
    }
}

/// Where each item of the sorted list stands now. It is empty if they are in order, as short lists mostly are.
fn sorted_positions(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..count).all(|at| compare(at - 1, at).is_le()) {
        return Vec::new();
    }
    let mut positions: Vec<usize> = (0..count).collect();
    positions.sort_by(|&a, &b| compare(a, b));
    positions
}

/// Brings the item at `sources[at]` to `at`, one cycle of the permutation after another.
fn permute(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut at = start;
        loop {
            let source = core::mem::replace(&mut sources[at], at);
            if source == start {
                break;
            }
            swap(at, source);
            at = source;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_short_list_comes_out_as_from_a_stable_sort() {
        for length in 0..7 {
            for digits in 0..4_u32.pow(length) {
                let digit = |at| (digits >> (2 * at) & 3, at);
                let mut ours: Vec<_> = (0..length).map(digit).collect();
                let mut expected = ours.clone();
                ours.arrange_by(|item| item.0);
                expected.sort_by_key(|item| item.0);
                assert_eq!(ours, expected);
            }
        }
    }
}
