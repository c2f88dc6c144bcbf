//! Gives one edge into a block its own copy of the block's instructions.

use crate::edit::{insert_copy, is_token};
use crate::graph::{body, use_block, uses};
use crate::promote::Temporaries;
use alloc::vec::Vec;
use vplay_ir::{Block, Function, HashMap, Intrinsic, Op, Position, Value};

/// A block whose values reach other blocks through slots, so that copies can define them too.
pub struct Duplicator {
    block: Block,
    values: Vec<(Value, Option<Value>)>,
}

impl Duplicator {
    pub fn new(function: &mut Function, temporaries: &mut Temporaries, block: Block) -> Duplicator {
        let mut values: Vec<_> = body(function, block).map(|value| (value, None)).collect();
        for (value, slot) in &mut values {
            let mut outside = uses(function, *value);
            outside.retain(|&(user, position)| use_block(function, user, position) != Some(block));
            if !outside.is_empty() {
                let slot = *slot.insert(temporaries.like(function, *value));
                outside
                    .into_iter()
                    .rev()
                    .for_each(|(user, at)| Temporaries::redirect(function, slot, user, at));
                Temporaries::write(
                    function,
                    slot,
                    *value,
                    Position::before_terminator(function, block),
                );
            }
        }
        Duplicator { block, values }
    }

    /// Ends `home` with what the block does when entered from `source`. The PHIs of `successors` get an edge from
    /// `home`; the branches, and the block's own PHIs, are the caller's to change. Returns each value's copy.
    pub fn copy(
        &self,
        function: &mut Function,
        source: Block,
        home: Block,
        successors: &[Block],
    ) -> HashMap<Value, Value> {
        let (mut copies, position) = (
            HashMap::default(),
            Position::before_terminator(function, home),
        );
        for &(value, slot) in &self.values {
            let copy = function.incoming_from(value, source).unwrap_or_else(|| {
                let operands: Vec<Value> = function
                    .operands(value)
                    .iter()
                    .map(|operand| *copies.get(operand).unwrap_or(operand))
                    .collect();
                insert_copy(function, value, &operands, position)
            });
            copies.insert(value, copy);
            if let Some(slot) = slot {
                Temporaries::write(function, slot, copy, position);
            }
        }

        for phi in successors
            .iter()
            .flat_map(|&successor| function.phis(successor))
            .collect::<Vec<_>>()
        {
            if let Some(value) = function.incoming_from(phi, self.block) {
                function.add_incoming(phi, home, *copies.get(&value).unwrap_or(&value));
            }
        }
        copies
    }
}

/// Whether `value` means the same when it has copies on other paths.
pub fn can_copy(function: &Function, value: Value) -> bool {
    can_repeat(function, value)
        && !is_call_with(function, value, "convergent")
        && !declares_scope(function, value)
}

pub fn declares_scope(function: &Function, value: Value) -> bool {
    function[value].op.intrinsic() == Some(Intrinsic::NoAliasScopeDecl)
}

fn is_call_with(function: &Function, value: Value, attribute: &str) -> bool {
    matches!(&function[value].op, Op::Call(call) if function.call_attribute(call, attribute, |_| ()).is_some())
}

/// Whether `value` means the same when each iteration of its loop has a copy. A barrier does, as the same threads reach it.
pub fn can_repeat(function: &Function, value: Value) -> bool {
    match &function[value].op {
        Op::Alloca { .. } | Op::Opaque(_) => false,
        Op::Call(_) => {
            !is_call_with(function, value, "noduplicate") && !is_token(function, function[value].ty)
        }
        _ => true,
    }
}
