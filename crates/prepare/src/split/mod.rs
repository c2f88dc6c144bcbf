//! Splits local structs, unions and arrays that are only accessed at fixed offsets into scalars, and promotes the locals
//! whose address is not needed.

mod pieces;
mod rewrite;

use crate::edit::{simple_access, snapshot};
use crate::promote::promote;
use alloc::vec;
use alloc::vec::Vec;
use vplay_analysis::{constant_offset, fixed_size};
use vplay_ir::{Arrange, CastOp, Function, Intrinsic, Op, Type, Value};

/// What an instruction does to some bytes of a local.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Loads or stores this type.
    Typed(Type),
    /// Copies from the local to other memory.
    CopyOut,
    /// Copies from other memory to the local.
    CopyIn,
    /// Sets every byte to this one.
    Fill(u8),
}

/// An access to the bytes from `start` up to `end` of a local.
#[derive(Clone, Copy)]
struct Slice {
    instruction: Value,
    start: u64,
    end: u64,
    kind: Kind,
}

/// Everything that refers to a local.
#[derive(Default)]
struct Uses {
    slices: Vec<Slice>,
    /// Address computations and lifetime markers, each after what it uses.
    plumbing: Vec<Value>,
}

/// The type of a local that holds one element of a fixed size.
fn element_of(function: &Function, value: Value) -> Option<Type> {
    let Op::Alloca { element, .. } = function[value].op else {
        return None;
    };
    let is_single = function
        .operands(value)
        .first()
        .is_none_or(|&count| function.as_signed(count) == Some(1));
    (is_single && fixed_size(&function.context, element).is_some()).then_some(element)
}

/// Whether `function` keeps a scalar on the stack for no reason, as no optimizer leaves it.
pub fn has_promotable_local(function: &Function) -> bool {
    function.instructions(function.entry()).any(|local| {
        element_of(function, local).is_some_and(|element| {
            collect_uses(function, local, element).is_some_and(|uses| {
                let is_typed = |slice: &Slice| matches!(slice.kind, Kind::Typed(_));
                !uses.slices.is_empty()
                    && uses.slices.iter().all(is_typed)
                    && pieces::choose(&function.context, element, &uses.slices).is_some()
            })
        })
    })
}

fn is_whole(uses: &Uses, element: Type) -> bool {
    uses.slices
        .iter()
        .all(|slice| slice.start == 0 && slice.kind == Kind::Typed(element))
}

/// Promotes what it can in a function without unreachable blocks. Returns whether that was anything.
pub fn run(function: &mut Function) -> bool {
    let mut slots = Vec::new();
    for local in snapshot(function, function.entry()) {
        let Some(element) = element_of(function, local) else {
            continue;
        };
        let Some(uses) = collect_uses(function, local, element) else {
            continue;
        };
        if is_whole(&uses, element) && function.context.compound(element).is_none() {
            for slice in &uses.slices {
                let position = function.operands(slice.instruction).len() - 1;
                if function.operands(slice.instruction)[position] != local {
                    function.set_operand(slice.instruction, position, local);
                }
            }
            slots.push(local);
        } else if let Some(pieces) = pieces::choose(&function.context, element, &uses.slices) {
            slots.extend(rewrite::split(function, local, &pieces, &uses.slices));
            function.erase(local);
        } else {
            continue;
        }
        uses.plumbing
            .into_iter()
            .rev()
            .for_each(|value| function.erase(value));
    }
    promote(function, &slots, true);
    !slots.is_empty()
}

/// The uses of `local`, if each touches known bytes within it and none lets its address out.
fn collect_uses(function: &Function, local: Value, element: Type) -> Option<Uses> {
    let size = function.context.alloc_size(element);
    let (mut uses, mut pending, mut copies) = (Uses::default(), vec![(local, 0i64)], Vec::new());
    while let Some((address, offset)) = pending.pop() {
        for &user in function.users(address).iter().rev() {
            let operands = function.operands(user);
            let (kind, length) = match (&function[user].op, function[user].op.intrinsic()) {
                (op, _) if op.is_debug_record() => continue,
                (Op::Gep(_) | Op::Cast(CastOp::AddrSpaceCast | CastOp::BitCast), _) => {
                    let step = if operands.len() > 1 {
                        constant_offset(function, user)?
                    } else {
                        0
                    };
                    pending.push((user, offset.checked_add(step)?));
                    uses.plumbing.push(user);
                    continue;
                }
                (_, Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd)) => {
                    uses.plumbing.push(user);
                    continue;
                }
                (Op::Store(_), _) if operands[0] == address => return None,
                (_, Some(id @ (Intrinsic::MemSet | Intrinsic::MemCpy | Intrinsic::MemMove))) => {
                    let &[to, source, length, volatile] = operands else {
                        return None;
                    };
                    function
                        .as_signed(volatile)
                        .filter(|&volatile| volatile == 0)?;
                    copies.push(user);
                    let kind = match id {
                        Intrinsic::MemSet => Kind::Fill(function.as_signed(source)? as u8),
                        _ if to == address => Kind::CopyIn,
                        _ => Kind::CopyOut,
                    };
                    (kind, u64::try_from(function.as_signed(length)?).ok()?)
                }
                _ => {
                    let (_, ty) = simple_access(function, user)?;
                    (Kind::Typed(ty), fixed_size(&function.context, ty)?)
                }
            };
            let start = u64::try_from(offset).ok()?;
            let end = start
                .checked_add(length)
                .filter(|&end| start < end && end <= size)?;
            uses.slices.push(Slice {
                instruction: user,
                start,
                end,
                kind,
            });
        }
    }
    copies.arrange();
    let copies_within_itself = copies.windows(2).any(|pair| pair[0] == pair[1]);
    (!copies_within_itself).then_some(uses)
}
