//! Natural loops and how they nest.

use crate::{Block, Cfg, Dominators, Entity, Function, SideTable, Value};
use alloc::vec::Vec;
use core::ops::Index;

crate::entity! {
    /// A loop of one [`Loops`].
    LoopId
}

/// A natural loop.
#[derive(Clone, Debug)]
pub struct Loop {
    /// The block through which it is entered.
    pub header: Block,
    /// Its blocks and those of its inner loops, in reverse postorder.
    pub blocks: Vec<Block>,
    /// The blocks that branch back to the header, once per edge.
    pub latches: Vec<Block>,
    /// The header's only predecessor outside the loop, if that block branches nowhere else.
    pub preheader: Option<Block>,
    /// The loop around it.
    pub parent: Option<LoopId>,
    /// The loops directly inside it.
    pub children: Vec<LoopId>,
}

impl Loop {
    /// The source of the only back edge.
    pub fn latch(&self) -> Option<Block> {
        if let [latch] = self.latches[..] {
            Some(latch)
        } else {
            None
        }
    }
}

/// A snapshot of a function's loops.
#[derive(Clone, Debug, Default)]
pub struct Loops {
    loops: Vec<Loop>,
    innermost: SideTable<Block, Option<LoopId>>,
}

impl Index<LoopId> for Loops {
    type Output = Loop;

    fn index(&self, id: LoopId) -> &Loop {
        crate::entry(&self.loops, id)
    }
}

impl Loops {
    /// Finds the loops of `function`. Cycles with several entries are not loops.
    pub fn of(function: &Function, cfg: &Cfg, dominators: &Dominators) -> Loops {
        let mut found = Loops::default();
        let reachable = |block| {
            cfg.predecessors(block)
                .iter()
                .copied()
                .filter(|&from| dominators.is_reachable(from))
        };
        for &header in dominators.order() {
            let (latches, outside): (Vec<_>, Vec<_>) =
                reachable(header).partition(|&from| dominators.dominates(header, from));
            if !latches.is_empty() {
                let preheader = outside
                    .first()
                    .copied()
                    .filter(|&from| outside.len() == 1 && function.successors(from).len() == 1);
                let (blocks, children) = (Vec::new(), Vec::new());
                found.loops.push(Loop {
                    header,
                    blocks,
                    latches,
                    preheader,
                    parent: None,
                    children,
                });
            }
        }
        // Inner loops claim their blocks first; an outer loop then steps over each from its header.
        for id in found.ids().rev() {
            found.innermost[found.loops[id.index()].header] = Some(id);
            let mut pending = found[id].latches.clone();
            while let Some(block) = pending.pop() {
                match found.enclosing(found.innermost[block]).last() {
                    None => {
                        found.innermost[block] = Some(id);
                        pending.extend(reachable(block));
                    }
                    Some(inner) if inner != id => {
                        found.loops[inner.index()].parent = Some(id);
                        pending.extend(reachable(found[inner].header));
                    }
                    Some(_) => {}
                }
            }
        }
        for id in found.ids() {
            if let Some(parent) = found[id].parent {
                found.loops[parent.index()].children.push(id);
            }
        }
        for &block in dominators.order() {
            found.add_block(block, found.innermost[block]);
        }
        found
    }

    /// Every loop, in reverse postorder of the headers: outer ones ahead of those inside them.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = LoopId> + use<> {
        (0..self.loops.len()).map(LoopId::new)
    }

    /// The innermost loop that holds `block`.
    pub fn loop_of(&self, block: Block) -> Option<LoopId> {
        self.innermost[block]
    }

    /// `innermost` and the loops around it, from the inside out.
    pub fn enclosing(&self, innermost: Option<LoopId>) -> impl Iterator<Item = LoopId> {
        core::iter::successors(innermost, |&id| self[id].parent)
    }

    /// Whether `inner` is `outer` or lies inside it.
    pub fn encloses(&self, outer: LoopId, inner: LoopId) -> bool {
        self.enclosing(Some(inner)).any(|id| id == outer)
    }

    /// Whether `block` is in the loop `id` or in one inside it.
    pub fn contains(&self, id: LoopId, block: Block) -> bool {
        self.innermost[block].is_some_and(|inner| self.encloses(id, inner))
    }

    /// Whether `value` is an instruction in the loop `id`.
    pub fn defines(&self, function: &Function, id: LoopId, value: Value) -> bool {
        function
            .block_of(value)
            .is_some_and(|block| self.contains(id, block))
    }

    /// The edges that leave the loop `id`, in the order of its blocks.
    pub fn exit_edges(&self, function: &Function, id: LoopId) -> Vec<(Block, Block)> {
        let edges = self[id]
            .blocks
            .iter()
            .flat_map(|&from| function.successors(from).iter().map(move |&to| (from, to)));
        edges.filter(|edge| !self.contains(id, edge.1)).collect()
    }

    /// Registers a new block with the loop `innermost` and those around it.
    pub fn add_block(&mut self, block: Block, innermost: Option<LoopId>) {
        self.innermost[block] = innermost;
        let mut cursor = innermost;
        while let Some(id) = cursor {
            self.loops[id.index()].blocks.push(block);
            cursor = self[id].parent;
        }
    }

    /// Registers a new loop inside `parent`, with `header` as its only block so far.
    pub fn add_loop(&mut self, header: Block, parent: Option<LoopId>) -> LoopId {
        let id = LoopId::new(self.loops.len());
        let (blocks, latches, children) = (Vec::new(), Vec::new(), Vec::new());
        self.loops.push(Loop {
            header,
            blocks,
            latches,
            preheader: None,
            parent,
            children,
        });
        if let Some(parent) = parent {
            self.loops[parent.index()].children.push(id);
        }
        self.add_block(header, Some(id));
        id
    }
}
