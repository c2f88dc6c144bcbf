//! The predecessors of each block.

use crate::{Block, Function, SideTable};
use smallvec::SmallVec;

/// A snapshot of a function's edges, reversed.
#[derive(Clone, Debug)]
pub struct Cfg {
    predecessors: SideTable<Block, SmallVec<[Block; 4]>>,
}

impl Cfg {
    /// Collects the edges of `function`.
    pub fn of(function: &Function) -> Cfg {
        let mut predecessors = SideTable::<Block, SmallVec<_>>::default();
        for block in function.blocks() {
            for &successor in function.successors(block) {
                predecessors[successor].push(block);
            }
        }
        Cfg { predecessors }
    }

    /// The blocks that branch to `block`, once per edge, unreachable ones too.
    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.predecessors[block]
    }
}
