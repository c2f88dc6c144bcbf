//! Cuts the body of an outer loop into regions, and finds which values differ between its lanes.
//!
//! ```text
//! for (j …) {
//!   sum = 0;                                  region 0
//!   for (k …)                                 k is uniform: the same for every j
//!     if (a[k][j] > 0) sum += a[k][j];        region 1, with the `if` inside it
//!   out[j] = sum;                             region 2
//! }
//! ```
//!
//! A region holds no loop, is entered at its first block and is left at its last. Lanes may branch
//! apart inside one, but must all take the same way from one to the next.

use crate::simple_loop::{SimpleLoop, is_store};
use alloc::vec;
use alloc::vec::Vec;
use vplay_analysis::Analyses;
use vplay_ir::{Arrange, Block, Function, HashMap, HashSet, Value};

/// The regions of one loop, in reverse postorder. The last ends with its latch.
pub(super) struct Regions {
    pub blocks: Vec<Vec<Block>>,
    region_of: HashMap<Block, usize>,
    /// The instructions that only some lanes of a region may run, and the PHIs that join them.
    conditional: Vec<Value>,
}

impl Regions {
    pub fn of(function: &Function, analyses: &Analyses, outer: &SimpleLoop) -> Regions {
        let mut regions = Regions {
            blocks: Vec::new(),
            region_of: HashMap::default(),
            conditional: Vec::new(),
        };
        for &first in &outer.blocks {
            if regions.region_of.contains_key(&first) {
                continue;
            }
            let mut blocks = vec![first];
            while let Some(more) = up_to_join(function, analyses, blocks[blocks.len() - 1]) {
                let (&join, arms) = more.split_last().expect("the arms come with their join");
                regions
                    .conditional
                    .extend(arms.iter().flat_map(|&arm| function.instructions(arm)));
                regions.conditional.extend(function.phis(join));
                blocks.extend(more);
            }
            for &block in &blocks {
                regions.region_of.insert(block, regions.blocks.len());
            }
            regions.blocks.push(blocks);
        }
        debug_assert_eq!(regions.of_block(outer.latch), Some(regions.last()));
        regions
    }

    pub fn last(&self) -> usize {
        self.blocks.len() - 1
    }

    pub fn of_block(&self, block: Block) -> Option<usize> {
        self.region_of.get(&block).copied()
    }

    pub fn of_value(&self, function: &Function, value: Value) -> Option<usize> {
        self.of_block(function.block_of(value)?)
    }

    pub fn entry(&self, region: usize) -> Block {
        self.blocks[region][0]
    }

    pub fn end(&self, region: usize) -> Block {
        self.blocks[region][self.blocks[region].len() - 1]
    }

    /// The branch that leaves `region`.
    pub fn terminator(&self, function: &Function, region: usize) -> Value {
        function
            .terminator(self.end(region))
            .expect("a block ends with a terminator")
    }

    /// The regions that can follow `region` within one iteration of the outer loop.
    pub fn successors(&self, function: &Function, region: usize) -> Vec<usize> {
        if region == self.last() {
            return Vec::new();
        }
        let targets = function.successors(self.end(region)).iter();
        targets.filter_map(|&block| self.of_block(block)).collect()
    }

    /// Whether `value` is a PHI at the entry of a region, which stands between two lane loops.
    pub fn is_entry_phi(&self, function: &Function, value: Value) -> bool {
        let is_at_entry = |region| function.block_of(value) == Some(self.entry(region));
        function[value].op.is_phi() && self.of_value(function, value).is_some_and(is_at_entry)
    }

    /// The instructions that each lane must do for itself: the stores, those under a condition, the
    /// header's PHIs, the `seeds`, and all that depends on one of them, except through `uniform`.
    pub fn varying(
        &self,
        function: &Function,
        outer: &SimpleLoop,
        seeds: &[Value],
        uniform: &[Value],
    ) -> HashSet<Value> {
        let mut pending = self.conditional.clone();
        pending.extend(function.phis(outer.header));
        pending.extend(
            outer
                .instructions(function)
                .filter(|&value| is_store(function, value)),
        );
        pending.extend(seeds);
        let mut varying = HashSet::default();
        while let Some(value) = pending.pop() {
            let is_inside = self.of_value(function, value).is_some();
            if is_inside && !uniform.contains(&value) && varying.insert(value) {
                pending.extend(function.users(value));
            }
        }
        varying
    }
}

/// The blocks after `fork` up to the first at which all ways from it meet again, if they hold no
/// loop and nothing else leads to them.
fn up_to_join(function: &Function, analyses: &Analyses, fork: Block) -> Option<Vec<Block>> {
    let loops = &analyses.loops;
    let id = loops.loop_of(fork)?;
    let mut blocks = Vec::new();
    let mut frontier = function.successors(fork).to_vec();
    loop {
        // Take the blocks in reverse postorder, so that each comes after all that lead to it.
        frontier.arrange_by(|&block| core::cmp::Reverse(analyses.dominators.position(block)));
        frontier.dedup();
        let block = frontier.pop()?;
        let mut predecessors = analyses.cfg.predecessors(block).iter();
        let is_inside = predecessors.all(|from| *from == fork || blocks.contains(from));
        if !is_inside || loops.loop_of(block) != Some(id) || block == loops[id].header {
            return None;
        }
        blocks.push(block);
        if frontier.is_empty() {
            return Some(blocks);
        }
        frontier.extend(function.successors(block));
    }
}
