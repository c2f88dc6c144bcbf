//! Copies a whole loop: once, or once for each of its iterations.

use crate::duplicate::declares_scope;
use crate::edit::{insert_copy, replace, snapshot};
use crate::graph::{set_jump, terminator};
use alloc::vec::Vec;
use vplay_ir::{Block, Function, HashMap, Position, Value};

/// A copy of a loop's blocks. Nothing branches to it yet, and the PHIs of the exit do not know it.
pub struct LoopCopy {
    values: HashMap<Value, Value>,
    blocks: HashMap<Block, Block>,
}

impl LoopCopy {
    /// Copies the loop of `blocks`, and puts the copies ahead of `before` in the text.
    pub fn new(function: &mut Function, blocks: &[Block], before: Block) -> LoopCopy {
        let mut copy = LoopCopy {
            values: HashMap::default(),
            blocks: HashMap::default(),
        };
        let mut created = Vec::new();
        for &block in blocks {
            let home = function.add_block(function.block_name(block).clone());
            function.move_block(home, Some(before));
            copy.blocks.insert(block, home);
            for value in function.instructions(block).collect::<Vec<_>>() {
                let operands = function.operands(value).to_vec();
                let new = insert_copy(function, value, &operands, Position::end_of(home));
                copy.values.insert(value, new);
                created.push(new);
            }
        }
        // A PHI's operand may come later, so operands are translated once all copies exist.
        for new in created {
            let operands: Vec<Value> = function
                .operands(new)
                .iter()
                .map(|&operand| copy.value(operand))
                .collect();
            function.set_operands(new, &operands);
            for block in &mut function[new].blocks {
                *block = copy.block(*block);
            }
        }
        copy
    }

    /// The `restrict` of an inlined helper holds within one call, and not between an iteration and its copies.
    fn forget_scopes(&self, function: &mut Function, blocks: &[Block]) {
        for &block in blocks {
            for value in snapshot(function, self.block(block)) {
                function[value].metadata.remove("alias.scope");
                function[value].metadata.remove("noalias");
                if declares_scope(function, value) {
                    function.erase(value);
                }
            }
        }
    }

    /// The copy of `value`, or itself if it is from outside the loop.
    pub fn value(&self, value: Value) -> Value {
        self.values.get(&value).copied().unwrap_or(value)
    }

    /// The copy of `block`, or itself if it is outside the loop.
    pub fn block(&self, block: Block) -> Block {
        self.blocks.get(&block).copied().unwrap_or(block)
    }
}

/// A loop that is left only from its one latch.
pub struct Unrollable<'a> {
    /// The block in front of it.
    pub preheader: Block,
    /// Its blocks, of which the header is the first.
    pub blocks: &'a [Block],
    /// The block that ends an iteration.
    pub latch: Block,
    /// The block after it.
    pub exit: Block,
}

impl Unrollable<'_> {
    /// Replaces the loop, which runs `trips` times, by that many copies of its body.
    pub fn unroll(&self, function: &mut Function, trips: usize) {
        let header = self.blocks[0];
        let phis: Vec<Value> = function.phis(header).collect();
        let incoming = |from| -> Vec<Value> {
            let value = |&phi| function.incoming_from(phi, from);
            phis.iter().filter_map(value).collect()
        };
        let nexts = incoming(self.latch);
        // What each PHI holds in the iteration that comes next.
        let mut current = incoming(self.preheader);

        let back_edge = terminator(function, self.latch);
        function[back_edge].metadata.remove("llvm.loop");
        let has_scopes = (self.blocks.iter())
            .flat_map(|&block| function.instructions(block))
            .any(|value| declares_scope(function, value));
        let mut previous = self.preheader;
        for _ in 1..trips {
            let copy = LoopCopy::new(function, self.blocks, header);
            if has_scopes {
                copy.forget_scopes(function, self.blocks);
            }
            set_jump(function, previous, copy.block(header));
            previous = copy.block(self.latch);
            let next_of = |&next: &Value| match phis.iter().position(|&phi| phi == next) {
                Some(other) => current[other],
                None => copy.value(next),
            };
            let next: Vec<Value> = nexts.iter().map(next_of).collect();
            for (&phi, &value) in phis.iter().zip(&current) {
                replace(function, copy.value(phi), value);
            }
            current = next;
        }
        // The loop's own blocks become the last iteration, so its exit needs no change.
        set_jump(function, previous, header);
        set_jump(function, self.latch, self.exit);
        for (&phi, &value) in phis.iter().zip(&current) {
            replace(function, phi, value);
        }
    }
}
