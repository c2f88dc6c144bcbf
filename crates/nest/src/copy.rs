//! Small edits, and a loop with its twin.

use crate::simple_loop::{SimpleLoop, builder_like};
use alloc::vec::Vec;
use vplay_ir::{Block, Function, Position, Type, Value};
use vplay_prepare::LoopCopy;

/// Makes the terminator of `block` a jump to `target`. PHIs do not change.
pub(crate) fn set_jump(function: &mut Function, block: Block, target: Block) {
    let branch = function
        .terminator(block)
        .expect("a block ends with a terminator");
    function.set_operands(branch, &[]);
    function[branch].blocks = [target].into_iter().collect();
    function[branch].metadata.retain(|kind, _| kind == "dbg");
}

/// A loop and a copy of it, of which a branch in front chooses one.
pub(crate) struct Twins {
    /// The loop, with a preheader and an exit of its own. It runs if the condition is true.
    pub first: SimpleLoop,
    pub second: LoopCopy,
    /// The branch, whose condition is still to be set.
    pub dispatch: Value,
}

impl Twins {
    pub fn new(function: &mut Function, the_loop: &SimpleLoop) -> Twins {
        let copy = LoopCopy::new(function, &the_loop.blocks, the_loop.exit);
        let mut block_before = |name: &'static str, before: Block, target: Block| {
            let block = function.add_block(name);
            function.move_block(block, Some(before));
            builder_like(function, the_loop.back_edge, Position::end_of(block)).jump(target);
            block
        };
        let preheader = block_before("nest.ph", the_loop.header, the_loop.header);
        let exit = block_before("nest.end", copy.block(the_loop.header), the_loop.exit);
        function.replace_predecessor(the_loop.header, the_loop.preheader, preheader);
        function.retarget(the_loop.latch, the_loop.exit, exit);
        function.replace_predecessor(the_loop.exit, the_loop.latch, exit);
        for phi in function.phis(the_loop.exit).collect::<Vec<_>>() {
            let value = copy.value(function.operands(phi)[0]);
            function.add_incoming(phi, copy.block(the_loop.latch), value);
        }
        let mut builder = the_loop.in_front(function);
        let jump = builder
            .position
            .before
            .expect("the preheader has a terminator");
        let always = builder.int(Type::BOOL, 1);
        let dispatch = builder.branch(always, preheader, copy.block(the_loop.header));
        function.erase(jump);
        let first = SimpleLoop {
            preheader,
            exit,
            ..the_loop.clone()
        };
        Twins {
            first,
            second: copy,
            dispatch,
        }
    }
}
