//! Views of the control-flow graph, and edits that keep them in step.

use crate::edit::{builder_like, suffixed};
use alloc::vec;
use alloc::vec::Vec;
use smallvec::SmallVec;
use vplay_ir::{Block, Cfg, Dominators, Function, HashSet, Loops, Name, Op, Position, SideTable, Value};

/// A few blocks.
pub type Blocks = SmallVec<[Block; 4]>;

/// The predecessors of each block, once per edge. Unlike a [`Cfg`], it can be edited.
pub type Predecessors = SideTable<Block, Blocks>;

/// A snapshot of a function's edges, dominators and loops.
pub struct Shape {
    pub cfg: Cfg,
    pub dominators: Dominators,
    pub loops: Loops,
}

impl Shape {
    pub fn of(function: &Function) -> Shape {
        let (cfg, dominators) = (Cfg::of(function), Dominators::of(function));
        Shape { loops: Loops::of(function, &cfg, &dominators), cfg, dominators }
    }
}

pub fn predecessors(function: &Function) -> Predecessors {
    let mut table = Predecessors::default();
    for block in function.blocks() {
        function.successors(block).iter().for_each(|&successor| table[successor].push(block));
    }
    table
}

/// The blocks in preorder of the dominator tree, each with its depth. Siblings come in reverse postorder.
pub fn dominator_preorder(dominators: &Dominators) -> Vec<(Block, usize)> {
    let mut children = SideTable::<Block, Blocks>::default();
    for &block in dominators.order().iter().rev() {
        if let Some(parent) = dominators.parent(block) {
            children[parent].push(block);
        }
    }
    let (mut order, mut pending) = (Vec::new(), vec![(dominators.order()[0], 0)]);
    while let Some((block, depth)) = pending.pop() {
        order.push((block, depth));
        pending.extend(children[block].iter().map(|&child| (child, depth + 1)));
    }
    order
}

/// The instruction that ends a block of a valid function.
pub fn terminator(function: &Function, block: Block) -> Value {
    function.terminator(block).expect("a block ends with a terminator")
}

/// Whether a block can be put on the edges from `sources` to `block`.
pub fn can_split(function: &Function, block: Block, sources: &[Block]) -> bool {
    function.first_non_phi(block).is_some_and(|first| !function[first].op.is_exception_pad())
        && sources.iter().all(|&from| !matches!(function[terminator(function, from)].op, Op::Opaque(_)))
}

/// Sends the edges from `sources` to `block` through a new block, which is named and placed like LLVM's.
pub fn split_edges(
    function: &mut Function,
    predecessors: &mut Predecessors,
    block: Block,
    sources: &[Block],
    suffix: &str,
) -> Block {
    let middle = function.add_block(suffixed(function.block_name(block), suffix));
    function.move_block(middle, Some(block));
    let moved: HashSet<Block> = sources.iter().copied().collect();
    for phi in function.phis(block).collect::<Vec<_>>() {
        let (through, mut kept): (Vec<_>, Vec<_>) = function.incoming(phi).partition(|edge| moved.contains(&edge.0));
        let value = if through.iter().all(|edge| edge.1 == through[0].1) {
            through[0].1
        } else {
            let name: Name = suffixed(&function[phi].name, if suffix == ".backedge" { ".be" } else { ".ph" });
            let (ty, flags) = (function[phi].ty, function[phi].flags);
            builder_like(function, phi, Position::end_of(middle)).named(name).flagged(flags).phi(ty, &through)
        };
        kept.push((middle, value));
        set_incoming(function, phi, &kept);
    }
    builder_like(function, terminator(function, sources[0]), Position::end_of(middle)).jump(block);
    sources.iter().for_each(|&from| function.retarget(from, block, middle));
    (predecessors[middle], predecessors[block]) =
        predecessors[block].iter().copied().partition(|from| moved.contains(from));
    predecessors[block].push(middle);
    middle
}

/// Replaces all edges of a PHI.
pub fn set_incoming(function: &mut Function, phi: Value, edges: &[(Block, Value)]) {
    function.set_operands(phi, &edges.iter().map(|edge| edge.1).collect::<SmallVec<[Value; 4]>>());
    function[phi].blocks = edges.iter().map(|edge| edge.0).collect();
}

/// The block at whose end, for a PHI, or in which `user` reads its operand at `position`.
pub fn use_block(function: &Function, user: Value, position: usize) -> Option<Block> {
    if function[user].op.is_phi() { Some(function[user].blocks[position]) } else { function.block_of(user) }
}

/// Each use of `value`, as its user and the operand's position.
pub fn uses(function: &Function, value: Value) -> Vec<(Value, usize)> {
    let mut users = function.users(value).to_vec();
    users.sort_unstable();
    users.dedup();
    let positions = |user| function.operands(user).iter().enumerate().filter(|operand| *operand.1 == value);
    users.into_iter().flat_map(|user| positions(user).map(move |(position, _)| (user, position))).collect()
}
