//! Spells out the operations that the GPU has no instruction for and that need branches or plain accesses.
//!
//! ```text
//! switch %x [1: A, 2: B], C       br %x == 1, A, next;  next: br %x == 2, B, C
//! masked.store(%v, %p, %m)        for each lane:  if (%m[i]) %p[i] = %v[i]
//! memcpy(%to, %from, %n)          one load and one store if short, else a loop
//! ```

use alloc::vec::Vec;

use vplay_ir::{
    Arrange, Block, Builder, ConstantKind, ElementCount, Function, IntPredicate, Intrinsic, Op,
    Position, Type, Value,
};

use super::canonical::forget_edge;
use super::{atomics, builder_before, builder_like, replace, split_before};
use crate::{Covered, Gpu, Uncovered, uncovered};

pub fn run(function: &mut Function, gpu: Gpu) -> Covered<()> {
    use Intrinsic::*;
    for value in function.all_instructions().collect::<Vec<_>>() {
        let op = function[value].op.clone();
        if op.is_debug_record() || op.intrinsic().is_some_and(Intrinsic::is_hint) {
            function.erase(value);
            continue;
        }
        unfold_constants(function, value);
        let span = function[value].origin.span;
        let at_its_place = |error| Uncovered { span, ..error };
        match (&op, op.intrinsic()) {
            (Op::Switch, _) => switch(function, value),
            (Op::Branch, _) => same_targets(function, value),
            (Op::Return | Op::Unreachable, _) => {}
            _ if op.is_terminator() => {
                return uncovered(alloc::format!("`{}`", op.mnemonic())).map_err(at_its_place);
            }
            (Op::Opaque(_), _) => atomics::expand(function, value, gpu),
            (_, Some(kind @ (MemCpy | MemMove | MemSet))) => {
                block_of_memory(function, value, kind).map_err(at_its_place)?
            }
            (
                _,
                Some(
                    kind @ (MaskedLoad | MaskedGather | ExpandLoad | MaskedStore | MaskedScatter
                    | CompressStore),
                ),
            ) => {
                masked(function, value, kind).map_err(at_its_place)?;
            }
            _ => {}
        }
    }
    Ok(())
}

/// Turns the constant expressions among the operands of `user` into instructions at the function's start.
fn unfold_constants(function: &mut Function, user: Value) {
    for position in 0..function.operands(user).len() {
        let constant = function.as_constant(function.operands(user)[position]);
        let Some((ty, ConstantKind::Expression(expression))) =
            constant.map(|it| (it.ty, it.kind.clone()))
        else {
            continue;
        };
        let operands: Vec<Value> = expression
            .operands
            .iter()
            .map(|it| function.constant(it.clone()))
            .collect();
        let start = Position::after_phis(function, function.entry());
        let mut instruction = vplay_ir::Instruction::new(expression.op.clone(), ty, &operands);
        instruction.flags = expression.flags;
        let unfolded = function.create(instruction);
        function.place(unfolded, start.block, start.before);
        function.set_operand(user, position, unfolded);
        unfold_constants(function, unfolded);
    }
}

/// A branch with one block for both outcomes becomes a jump, so that an edge is known by its ends.
fn same_targets(function: &mut Function, branch: Value) {
    if let (&[a, b], Some(from)) = (&function[branch].blocks[..], function.block_of(branch))
        && a == b
    {
        forget_edge(function, from, a);
        builder_before(function, branch).jump(a);
        function.erase(branch);
    }
}

fn switch(function: &mut Function, switch: Value) {
    let from = function.block_of(switch).expect("the switch is placed");
    let (operands, blocks) = (
        function.operands(switch).to_vec(),
        function[switch].blocks.to_vec(),
    );
    let default = blocks[0];
    let mut targets: Vec<Block> = blocks
        .iter()
        .copied()
        .filter(|&block| block != default)
        .collect();
    targets.arrange();
    targets.dedup();

    let mut here = from;
    for target in targets.into_iter().chain([default]) {
        // Of the edges to the target one is left, and it now starts at the test.
        for _ in 1..blocks.iter().filter(|&&block| block == target).count() {
            forget_edge(function, from, target);
        }
        function.replace_predecessor(target, from, here);
        if target == default {
            builder_like(function, Position::end_of(here), switch).jump(default);
            break;
        }
        let next = function.add_block("switch.next");
        let mut builder = builder_like(function, Position::end_of(here), switch);
        let mut matches = builder.int(Type::BOOL, 0);
        for (&case, _) in operands
            .iter()
            .zip(&blocks)
            .filter(|&(_, &block)| block == target)
        {
            let is_case = builder.icmp(IntPredicate::Eq, operands[0], case);
            matches = builder.binary(vplay_ir::BinaryOp::Or, matches, is_case);
        }
        builder.branch(matches, target, next);
        here = next;
    }
    function.erase(switch);
}

/// The alignment that a call states for its argument at `position`.
fn alignment(function: &Function, call: Value, position: usize) -> u64 {
    let Op::Call(call) = &function[call].op else {
        return 1;
    };
    call.argument_attributes
        .get(position)
        .and_then(|it| it.number("align"))
        .unwrap_or(1)
}

fn masked(function: &mut Function, call: Value, kind: Intrinsic) -> Covered<()> {
    let is_load = !function[call].ty.is_void();
    let (mut pointer, mask, mut data) = match *function.operands(call) {
        [pointer, mask, others] if is_load => (pointer, mask, others),
        [stored, pointer, mask] => (pointer, mask, stored),
        _ => return uncovered("this form of masked access"),
    };
    let (ty, element) = (function[data].ty, function[data].ty.element());
    let bytes = function.context.store_size(element);
    let Some(lanes) = ty.fixed_lanes().filter(|_| element != Type::BOOL) else {
        return uncovered("this form of masked access");
    };
    let align = alignment(function, call, usize::from(!is_load)).min(1 << bytes.trailing_zeros());
    let is_compacted = matches!(kind, Intrinsic::ExpandLoad | Intrinsic::CompressStore);

    for lane in 0..lanes {
        let (before, after) = split_before(function, call, "lane.continue");
        let guarded = function.add_block("lane.if");
        let mut builder = builder_like(function, Position::end_of(before), call);
        let index = builder.int(Type::I32, lane.into());
        let is_on = builder.extract_element(mask, index);
        let old = builder.extract_element(data, index);
        builder.branch(is_on, guarded, after);

        builder.position = Position::end_of(guarded);
        let address = match builder.type_of(pointer).is_vector() {
            true => builder.extract_element(pointer, index),
            false if is_compacted => pointer,
            false => builder.gep(element, pointer, &[index]),
        };
        let loaded = is_load.then(|| builder.load(element, address, align));
        if !is_load {
            builder.store(old, address, align);
        }
        let one = builder.int(Type::I32, 1);
        let advanced = is_compacted.then(|| builder.gep(element, pointer, &[one]));
        builder.jump(after);

        builder.position = Position::before(builder.function, call);
        if let Some(advanced) = advanced {
            pointer = builder.phi(
                builder.type_of(pointer),
                &[(before, pointer), (guarded, advanced)],
            );
        }
        if let Some(loaded) = loaded {
            let new = builder.phi(element, &[(before, old), (guarded, loaded)]);
            data = builder.insert_element(data, new, index);
        }
    }
    replace(function, call, is_load.then_some(data));
    Ok(())
}

/// The most bytes that are copied or set without a loop.
const SHORT: i128 = 256;

fn block_of_memory(function: &mut Function, call: Value, kind: Intrinsic) -> Covered<()> {
    let &[to, from, length, is_volatile] = function.operands(call) else {
        return uncovered("this form of `memcpy`");
    };
    if function.as_signed(is_volatile) != Some(0) {
        return uncovered("a volatile `memcpy` or `memset`");
    }
    let (to_align, from_align) = (alignment(function, call, 0), alignment(function, call, 1));
    let move_bytes = |builder: &mut Builder, offset: Value, bytes: u32| {
        let lanes = ElementCount::fixed(bytes);
        let most = if builder.function.as_signed(offset) == Some(0) {
            u64::MAX
        } else {
            bytes.into()
        };
        let data = if kind == Intrinsic::MemSet {
            builder.splat(from, lanes)
        } else {
            let source = builder.offset_pointer(from, offset);
            builder.load(Type::I8.vector(lanes), source, from_align.min(most))
        };
        let destination = builder.offset_pointer(to, offset);
        builder.store(data, destination, to_align.min(most));
    };

    let known = function.as_signed(length);
    let mut builder = builder_before(function, call);
    let zero = builder.int(Type::I64, 0);
    if let Some(bytes @ 0..=SHORT) = known {
        // All is read before anything is written, so this serves for `memmove` too.
        if bytes > 0 {
            move_bytes(&mut builder, zero, bytes as u32);
        }
    } else if kind == Intrinsic::MemMove {
        if builder.type_of(to) != builder.type_of(from) {
            return uncovered("a long `memmove` between address spaces");
        }
        let length = builder.resize(length, Type::I64, false);
        let goes_up = builder.icmp(IntPredicate::Ult, to, from);
        let one = builder.int(Type::I64, 1);
        let last = builder.sub(length, one);
        count(function, call, (zero, length, 1), |builder, counter| {
            let from_end = builder.sub(last, counter);
            let offset = builder.select(goes_up, counter, from_end);
            move_bytes(builder, offset, 1);
        });
    } else {
        let length = match known {
            Some(bytes) => builder.int(Type::I64, bytes),
            None => builder.resize(length, Type::I64, false),
        };
        let mask = builder.int(Type::I64, -16);
        let whole = builder.binary(vplay_ir::BinaryOp::And, length, mask);
        count(function, call, (zero, whole, 16), |builder, offset| {
            move_bytes(builder, offset, 16)
        });
        if known.is_none_or(|bytes| bytes % 16 != 0) {
            count(function, call, (whole, length, 1), |builder, offset| {
                move_bytes(builder, offset, 1)
            });
        }
    }
    function.erase(call);
    Ok(())
}

/// Puts `for (i = start; i != end; i += step) body(i)` before `instruction`.
fn count(
    function: &mut Function,
    instruction: Value,
    (start, end, step): (Value, Value, i128),
    body: impl Fn(&mut Builder, Value),
) {
    let (before, after) = split_before(function, instruction, "bytes.done");
    let repeated = function.add_block("bytes.loop");
    let mut builder = builder_like(function, Position::end_of(before), instruction);
    let is_empty = builder.icmp(IntPredicate::Eq, start, end);
    builder.branch(is_empty, after, repeated);

    builder.position = Position::end_of(repeated);
    let counter = builder.phi(Type::I64, &[(before, start)]);
    body(&mut builder, counter);
    let step = builder.int(Type::I64, step);
    let next = builder.add(counter, step);
    let is_done = builder.icmp(IntPredicate::Eq, next, end);
    builder.branch(is_done, after, repeated);
    function.add_incoming(counter, repeated, next);
}
