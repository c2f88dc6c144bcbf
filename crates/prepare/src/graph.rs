//! Views of the control-flow graph, and edits that keep them in step.

use crate::edit::{builder_like, phis, replace, snapshot, suffixed};
use alloc::vec;
use alloc::vec::Vec;
use smallvec::SmallVec;
use vplay_analysis::Analyses;
use vplay_ir::{
    Arrange, Block, Dominators, Function, HashSet, LoopId, Name, Op, Position, SideTable, Value,
    reverse_postorder,
};

/// A few blocks.
pub type Blocks = SmallVec<[Block; 4]>;

/// The predecessors of each block, once per edge. Unlike a [`Cfg`](vplay_ir::Cfg), it can be edited.
pub type Predecessors = SideTable<Block, Blocks>;

pub fn predecessors(function: &Function) -> Predecessors {
    let mut table = Predecessors::default();
    for block in function.blocks() {
        function
            .successors(block)
            .iter()
            .for_each(|&successor| table[successor].push(block));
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
    function
        .terminator(block)
        .expect("a block ends with a terminator")
}

/// Whether a block can be put on the edges from `sources` to `block`.
pub fn can_split(function: &Function, block: Block, sources: &[Block]) -> bool {
    function
        .first_non_phi(block)
        .is_some_and(|first| !function[first].op.is_exception_pad())
        && sources
            .iter()
            .all(|&from| !matches!(function[terminator(function, from)].op, Op::Opaque(_)))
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
    for phi in phis(function, block) {
        let (through, mut kept): (Vec<_>, Vec<_>) = function
            .incoming(phi)
            .partition(|edge| moved.contains(&edge.0));
        let value = if through.iter().all(|edge| edge.1 == through[0].1) {
            through[0].1
        } else {
            let name: Name = suffixed(
                &function[phi].name,
                if suffix == ".backedge" { ".be" } else { ".ph" },
            );
            let (ty, flags) = (function[phi].ty, function[phi].flags);
            builder_like(function, phi, Position::end_of(middle))
                .named(name)
                .flagged(flags)
                .phi(ty, &through)
        };
        kept.push((middle, value));
        set_incoming(function, phi, &kept);
    }
    builder_like(
        function,
        terminator(function, sources[0]),
        Position::end_of(middle),
    )
    .jump(block);
    sources
        .iter()
        .for_each(|&from| function.retarget(from, block, middle));
    (predecessors[middle], predecessors[block]) = predecessors[block]
        .iter()
        .copied()
        .partition(|from| moved.contains(from));
    predecessors[block].push(middle);
    middle
}

/// Replaces all edges of a PHI.
pub fn set_incoming(function: &mut Function, phi: Value, edges: &[(Block, Value)]) {
    function.set_operands(
        phi,
        &edges
            .iter()
            .map(|edge| edge.1)
            .collect::<SmallVec<[Value; 4]>>(),
    );
    function[phi].blocks = edges.iter().map(|edge| edge.0).collect();
}

/// The block at whose end, for a PHI, or in which `user` reads its operand at `position`.
pub fn use_block(function: &Function, user: Value, position: usize) -> Option<Block> {
    if function[user].op.is_phi() {
        Some(function[user].blocks[position])
    } else {
        function.block_of(user)
    }
}

/// Each use of `value`, as its user and the operand's position.
pub fn uses(function: &Function, value: Value) -> Vec<(Value, usize)> {
    let mut users = function.users(value).to_vec();
    users.arrange();
    users.dedup();
    let positions = |user| {
        function
            .operands(user)
            .iter()
            .enumerate()
            .filter(|operand| *operand.1 == value)
    };
    users
        .into_iter()
        .flat_map(|user| positions(user).map(move |(position, _)| (user, position)))
        .collect()
}

/// The condition of the branch that ends `block`, and where it goes if true and if false.
pub fn conditional_branch(function: &Function, block: Block) -> Option<(Value, Block, Block)> {
    let branch = &function[function.terminator(block)?];
    match (&branch.op, branch.operands(), &branch.blocks[..]) {
        (Op::Branch, &[condition], &[if_true, if_false]) => Some((condition, if_true, if_false)),
        _ => None,
    }
}

/// Where the unconditional branch that ends `block` goes.
pub fn jump_target(function: &Function, block: Block) -> Option<Block> {
    let branch = &function[function.terminator(block)?];
    if let (Op::Branch, &[target]) = (&branch.op, &branch.blocks[..]) {
        Some(target)
    } else {
        None
    }
}

/// The instructions of `block` but its terminator.
pub fn body(function: &Function, block: Block) -> impl DoubleEndedIterator<Item = Value> + Clone {
    let mut instructions = function.instructions(block);
    instructions.next_back();
    instructions
}

/// Makes the terminator of `block` an unconditional branch. PHIs do not change.
pub fn set_jump(function: &mut Function, block: Block, target: Block) {
    let branch = terminator(function, block);
    function.set_operands(branch, &[]);
    function[branch].op = Op::Branch;
    function[branch].blocks = SmallVec::from_slice(&[target]);
    function[branch]
        .metadata
        .retain(|kind, _| matches!(kind, "dbg" | "llvm.loop"));
}

/// Removes one edge from `source` from each PHI of `block`.
pub fn remove_phi_edge(function: &mut Function, block: Block, source: Block) {
    for phi in phis(function, block) {
        if let Some(position) = function[phi]
            .blocks
            .iter()
            .rposition(|&from| from == source)
        {
            function.remove_incoming(phi, position);
        }
    }
}

/// Appends `block` to its only predecessor, `source`, whose terminator goes.
pub fn merge_into(function: &mut Function, source: Block, block: Block) {
    function.erase(terminator(function, source));
    for value in snapshot(function, block) {
        if function[value].op.is_phi() {
            replace(function, value, function.operands(value)[0]);
        } else {
            function.place(value, source, None);
        }
    }
    for successor in Blocks::from_slice(function.successors(source)) {
        function.replace_predecessor(successor, block, source);
    }
    function.erase_block(block);
}

/// Moves the loop id on the terminator of `old`, if it has one, to that of `new`.
pub fn move_loop_id(function: &mut Function, old: Block, new: Block) {
    let (from, to) = (terminator(function, old), terminator(function, new));
    if let Some(node) = function[from].metadata.get("llvm.loop").cloned() {
        function[from].metadata.remove("llvm.loop");
        function[to].metadata.set("llvm.loop", node);
    }
}

/// The reachable blocks in reverse postorder, and which of them an edge goes back to: the heads of all cycles.
pub fn order_and_headers(function: &Function) -> (Vec<Block>, SideTable<Block, bool>) {
    let order = reverse_postorder(function.entry(), |block| function.successors(block));
    let (mut seen, mut is_header) = (SideTable::<Block, bool>::default(), SideTable::default());
    for &block in &order {
        seen[block] = true;
        function
            .successors(block)
            .iter()
            .filter(|&&to| seen[to])
            .for_each(|&to| is_header[to] = true);
    }
    (order, is_header)
}

pub fn has_cycle(function: &Function) -> bool {
    let (order, is_header) = order_and_headers(function);
    order.into_iter().any(|block| is_header[block])
}

/// The blocks that the loop `id` leaves to; none if anything else reaches one of them.
pub fn dedicated_exits(function: &Function, analyses: &Analyses, id: LoopId) -> Vec<Block> {
    let mut exits: Vec<Block> = analyses
        .loops
        .exit_edges(function, id)
        .into_iter()
        .map(|edge| edge.1)
        .collect();
    exits.arrange();
    exits.dedup();
    let are_own = exits
        .iter()
        .flat_map(|&exit| analyses.cfg.predecessors(exit))
        .all(|&from| analyses.loops.contains(id, from));
    if are_own { exits } else { Vec::new() }
}

/// Moves what follows `value` to a new block. The old one is left without a terminator.
pub fn split_after(function: &mut Function, value: Value, name: Name) -> Block {
    let (home, rest) = (
        Position::before(function, value).block,
        function.add_block(name),
    );
    function.move_block(rest, function.next_block(home));
    while let Some(next) = function.next(value) {
        function.place(next, rest, None);
    }
    for successor in Blocks::from_slice(function.successors(rest)) {
        function.replace_predecessor(successor, home, rest);
    }
    rest
}
