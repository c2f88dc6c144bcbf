//! Turns a small local array into one variable for each element, which gives each lane its own.
//!
//! ```text
//! float option[3] = {a, b, c};
//! x = option[k];                        x = k == 2 ? c : k == 1 ? b : a;
//! ```
//!
//! An access at a variable index becomes one at each constant index, with selects. The clean-up
//! then keeps the elements in registers. Legal because any other index would be outside the array.

use crate::simple_loop::{
    SimpleLoop, builder_like, data_of, is_lifetime_marker, is_store, pointer_of,
};
use crate::step::{Applied, Reshaping};
use alloc::borrow::Cow;
use alloc::vec;
use alloc::vec::Vec;
use vplay_analysis::{Analyses, constant_offset};
use vplay_ir::{Flags, Function, IntPredicate, Intrinsic, Op, Position, Type, Value};
use vplay_prepare::replace;

/// A longer array would take too many selects.
const MOST_ELEMENTS: u64 = 8;

pub(super) fn scalarize_array(
    function: &mut Cow<Function>,
    _: &Analyses,
    the_loop: &SimpleLoop,
) -> Option<Applied> {
    let mut applied = None;
    for array in function.instructions(function.entry()).collect::<Vec<_>>() {
        let Op::Alloca { element: whole, .. } = function[array].op else {
            continue;
        };
        let Some((ty, _)) = function.context.member(whole, 0) else {
            continue;
        };
        let is_single = function
            .operands(array)
            .first()
            .is_none_or(|&count| function.as_signed(count) == Some(1));
        let is_scalar = !ty.is_vector() && (ty.is_int() || ty.is_float() || ty.is_pointer());
        if !is_single || !is_scalar {
            continue;
        }
        let length = function.context.alloc_size(whole) / function.context.alloc_size(ty);
        let Some(lookups) = lookups(function, array, whole, ty) else {
            continue;
        };
        if (1..=MOST_ELEMENTS).contains(&length)
            && lookups
                .iter()
                .any(|&lookup| the_loop.defines(function, lookup))
        {
            for lookup in lookups {
                expand(function.to_mut(), array, ty, length, lookup);
            }
            applied = Some(Reshaping::ScalarizeArray.into());
        }
    }
    applied
}

/// The accesses to `array` at a variable index, if all its other uses are at constant ones.
fn lookups(function: &Function, array: Value, whole: Type, ty: Type) -> Option<Vec<Value>> {
    let is_access_at = |user: Value, pointer: Value| {
        let (Op::Load(access) | Op::Store(access)) = &function[user].op else {
            return false;
        };
        access.is_simple()
            && pointer_of(function, user) == pointer
            && data_of(function, user) != pointer
    };
    let mut lookups = Vec::new();
    let mut pending = vec![array];
    while let Some(pointer) = pending.pop() {
        for &user in function.users(pointer) {
            let is_fill = matches!(
                function[user].op.intrinsic(),
                Some(Intrinsic::MemSet | Intrinsic::MemCpy)
            );
            if is_access_at(user, pointer) || is_lifetime_marker(function, user) || is_fill {
                continue;
            }
            if constant_offset(function, user).is_some() {
                pending.push(user);
                continue;
            }
            let index = match (&function[user].op, function.operands(user)) {
                (&Op::Gep(element), &[base, index]) if base == array && element == ty => index,
                (&Op::Gep(element), &[base, zero, index])
                    if base == array && element == whole && function.as_signed(zero) == Some(0) =>
                {
                    index
                }
                _ => return None,
            };
            // An index that may wrap, or a very narrow one, would not equal the element's number.
            if !function[user].flags.contains(Flags::NUSW)
                || function[index].ty.int_bits() < Some(8)
            {
                return None;
            }
            for &access in function.users(user) {
                if !is_access_at(access, user) || function[data_of(function, access)].ty != ty {
                    return None;
                }
                lookups.push(access);
            }
        }
    }
    Some(lookups)
}

fn expand(function: &mut Function, array: Value, ty: Type, length: u64, access: Value) {
    let stored = is_store(function, access).then(|| data_of(function, access));
    let pointer = pointer_of(function, access);

    let index = *function
        .operands(pointer)
        .last()
        .expect("the address is a getelementptr");
    let position = Position::before(function, access);
    let mut builder = builder_like(function, access, position);
    let mut chosen = None;
    for element in 0..length {
        let number = builder.int(builder.type_of(index), element.into());
        let address = builder.flagged(Flags::INBOUNDS).gep(ty, array, &[number]);
        let old = builder.load(ty, address, 1);
        let is_it = builder.icmp(IntPredicate::Eq, index, number);
        match (stored, chosen) {
            (Some(stored), _) => {
                let new = builder.select(is_it, stored, old);
                builder.store(new, address, 1);
            }
            (None, Some(earlier)) => chosen = Some(builder.select(is_it, old, earlier)),
            (None, None) => chosen = Some(old),
        }
    }
    match chosen {
        Some(chosen) => replace(function, access, chosen),
        None => function.erase(access),
    }
    if function.users(pointer).is_empty() {
        function.erase(pointer);
    }
}
