//! Puts the loop over neighbours round a kernel's body.
//!
//! ```text
//! float window[3];               float window[4][3];
//! … threadIdx.x …         =>     for (k = 0; k < 4; k++) {
//! return;                          … window[k] … 4 * threadIdx.x + k …
//!                                  continue;
//!                                }
//! ```

use alloc::vec::Vec;

use vplay_analysis::Neighbours;
use vplay_ir::{
    Block, Builder, Flags, Function, IntPredicate, Intrinsic, Op, Origin, Position, Type, Value,
};
use vplay_prepare::replace;

use crate::copy::set_jump;

/// Drops the hints, which speak of one work-item, and turns each switch into branches.
pub(super) fn simplify(kernel: &mut Function) {
    vplay_prepare::remove_unreachable_blocks(kernel);
    for value in kernel.all_instructions().collect::<Vec<_>>() {
        Neighbours::unmark(kernel, value);
        let instruction = &mut kernel[value];
        let is_scope = |kind: &str| matches!(kind, "alias.scope" | "noalias");
        instruction.metadata.retain(|kind, _| !is_scope(kind));
        if instruction.op.intrinsic().is_some_and(Intrinsic::is_hint) {
            kernel.erase(value);
        } else if instruction.op == Op::Switch {
            lower_switch(kernel, value);
        }
    }
}

fn lower_switch(kernel: &mut Function, switch: Value) {
    let home = Position::before(kernel, switch).block;
    let operands = kernel.operands(switch).to_vec();
    let targets = kernel[switch].blocks.clone();
    let origin = kernel[switch].origin;
    kernel.erase(switch);

    let mut block = home;
    for (&label, &target) in operands.iter().zip(&targets).skip(1) {
        let next = kernel.add_block("case");
        kernel.move_block(next, kernel.next_block(block));
        let mut builder = Builder::new(kernel, Position::end_of(block));
        builder.origin = origin;
        let is_case = builder.icmp(IntPredicate::Eq, operands[0], label);
        builder.branch(is_case, target, next);
        move_one_edge(kernel, target, home, block);
        block = next;
    }
    Builder::new(kernel, Position::end_of(block)).jump(targets[0]);
    move_one_edge(kernel, targets[0], home, block);
}

/// Makes one of the edges from `old` into the PHIs of `target` come from `new`.
fn move_one_edge(kernel: &mut Function, target: Block, old: Block, new: Block) {
    for phi in kernel.phis(target).collect::<Vec<_>>() {
        if let Some(from) = kernel[phi].blocks.iter_mut().find(|from| **from == old) {
            *from = new;
        }
    }
}

/// Makes `user` read `new` wherever it reads `old`.
pub(super) fn redirect(kernel: &mut Function, user: Value, old: Value, new: Value) {
    for position in 0..kernel.operands(user).len() {
        if kernel.operands(user)[position] == old {
            kernel.set_operand(user, position, new);
        }
    }
}

/// Builds the loop, and gives its header, which is the kernel's old entry.
pub(super) fn in_loop(kernel: &mut Function, count: u32) -> Block {
    let body: Vec<Value> = kernel.all_instructions().collect();
    let header = kernel.entry();
    kernel.set_block_name(header, "work.item");
    let entry = kernel.add_block("entry");
    kernel.move_block(entry, Some(header));
    let latch = kernel.add_block("work.item.next");
    let exit = kernel.add_block("work.items.end");

    let no_wrap = Flags::NUW | Flags::NSW;
    let span = kernel.signature.span;
    let top = Position::after_phis(kernel, header);
    let mut builder = Builder::new(kernel, Position::end_of(entry));
    builder.origin = Origin {
        span,
        ..Origin::default()
    };
    let [zero, one, total] = [0, 1, count].map(|number| builder.int(Type::I32, number.into()));
    let own = builder
        .named("shrunk.id")
        .intrinsic(Intrinsic::WorkItemIdX, Type::I32, &[]);
    let first = builder.named("first.id").flagged(no_wrap).mul(own, total);
    builder.jump(header);

    builder.position = top;
    let neighbour = builder.named("neighbour").phi(Type::I32, &[(entry, zero)]);
    let id = builder.named("id").flagged(no_wrap).add(first, neighbour);

    builder.position = Position::end_of(latch);
    let next = builder
        .named("neighbour.next")
        .flagged(no_wrap)
        .add(neighbour, one);
    let is_done = builder.icmp(IntPredicate::Eq, next, total);
    builder.branch(is_done, exit, header);
    builder.position = Position::end_of(exit);
    builder.terminate(Op::Return, &[], &[]);
    kernel.add_incoming(neighbour, latch, next);

    for value in body {
        let block = Position::before(kernel, value).block;
        match kernel[value].op {
            Op::Return | Op::Unreachable => {
                kernel[value].op = Op::Branch;
                set_jump(kernel, block, latch);
            }
            Op::Alloca { .. } => multiply_variable(kernel, value, neighbour, count),
            // An argument that is a vector or a struct is taken apart once, ahead of the loop.
            Op::ExtractElement | Op::ExtractValue(_) if is_ahead(kernel, value, entry) => {
                let jump = kernel.terminator(entry);
                kernel.place(value, entry, jump);
            }
            ref op if op.intrinsic() == Some(Intrinsic::WorkItemIdX) => {
                if !kernel[value].name.is_empty() {
                    kernel[id].name = kernel[value].name.clone();
                }
                replace(kernel, value, id);
            }
            _ => {}
        }
    }
    header
}

/// Whether the operands of `value` exist in `entry`.
fn is_ahead(kernel: &Function, value: Value, entry: Block) -> bool {
    let mut operands = kernel.operands(value).iter();
    operands.all(|&operand| kernel.block_of(operand).is_none_or(|block| block == entry))
}

/// Gives each neighbour its own copy of a variable on the stack.
fn multiply_variable(kernel: &mut Function, variable: Value, neighbour: Value, count: u32) {
    let Op::Alloca { element, align } = kernel[variable].op else {
        unreachable!("a variable is an `alloca`");
    };
    // Each copy must have the alignment that the variable has.
    let size = kernel.context.alloc_size(element).next_multiple_of(align);
    let copy = kernel.context.array_type(Type::I8, size);
    let all = Op::Alloca {
        element: kernel.context.array_type(copy, count.into()),
        align,
    };
    let (ty, name) = (kernel[variable].ty, kernel[variable].name.clone());
    let (origin, in_body) = (kernel[variable].origin, Position::before(kernel, variable));
    let ahead = Position::before_terminator(kernel, kernel.entry());
    let mut builder = Builder::new(kernel, ahead);
    builder.origin = origin;
    let copies = builder.named("copies").build(all, ty, &[]);
    builder.position = in_body;
    let own = builder
        .named(name)
        .flagged(Flags::INBOUNDS)
        .gep(copy, copies, &[neighbour]);
    replace(kernel, variable, own);
}
