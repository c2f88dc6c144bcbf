//! Rules for `select`: minima, maxima and absolute values, logic, and conditional updates of an accumulator.

use super::narrow::{common_source, resized};
use super::{flagged, sole_form};
use crate::pattern::{Form, complemented, extension, form, is_constant, negated, width};
use crate::range::Range;
use vplay_ir::BinaryOp::{self, *};
use vplay_ir::{Builder, Constant, Flags, FloatPredicate, Function, IntPredicate, Intrinsic, Op, Type, Value};

pub fn simplify(builder: &mut Builder, value: Value, condition: Value, a: Value, b: Value) -> Option<Value> {
    let function = &*builder.function;
    let flags = function[value].flags;
    let is_undefined = |arm| function.as_constant(arm).is_some_and(Constant::is_undefined);
    match function.as_signed(condition) {
        Some(truth) => return Some(if truth != 0 { a } else { b }),
        None if a == b || is_undefined(b) && is_constant(function, a) && !is_undefined(a) => return Some(a),
        None => {}
    }
    if let Some(condition) = complemented(function, condition) {
        return Some(builder.flagged(flags).select(condition, b, a));
    }
    of_constants(builder, condition, a, b)
        .or_else(|| integer_extreme(builder, condition, a, b))
        .or_else(|| saturating_sum(builder, condition, a, b))
        .or_else(|| float_extreme(builder, flags, condition, a, b))
        .or_else(|| narrow(builder, condition, a, b))
        .or_else(|| nested(builder, flags, condition, a, b))
        .or_else(|| factor(builder, condition, a, b))
}

fn of_constants(builder: &mut Builder, condition: Value, a: Value, b: Value) -> Option<Value> {
    let function = &*builder.function;
    let ty = function[a].ty;
    match (function.as_signed(a), function.as_signed(b)) {
        (Some(number @ (1 | -1)), Some(0)) => Some(builder.resize(condition, ty, number < 0)),
        (Some(0), Some(number @ (1 | -1))) => {
            let inverse = builder.not(condition);
            Some(builder.resize(inverse, ty, number < 0))
        }
        _ if ty != Type::BOOL => None,
        (Some(-1), _) => logic(builder, Or, condition, b),
        (_, Some(0)) => logic(builder, And, condition, a),
        _ => None,
    }
}

/// Turns `first && second` or `first || second` into plain logic, which is poison whenever `second` is.
fn logic(builder: &mut Builder, op: BinaryOp, first: Value, second: Value) -> Option<Value> {
    let function = &*builder.function;
    let second = match (form(function, first), form(function, second)) {
        _ if first == second => second,
        (Form::ICmp(_, x, _), Form::ICmp(_, y, bound))
            if x == y && function.as_signed(bound).is_some() && function[second].flags.is_empty() =>
        {
            second
        }
        // A flag that is carried round a loop becomes a reduction.
        _ if function[first].op.is_phi() && function.users(first).len() <= 2 && !is_constant(function, second) => {
            builder.freeze(second)
        }
        _ => return None,
    };
    Some(builder.binary(op, first, second))
}

fn integer_extreme(builder: &mut Builder, condition: Value, a: Value, b: Value) -> Option<Value> {
    use IntPredicate::*;
    let function = &*builder.function;
    let ty = function[a].ty;
    let Form::ICmp(predicate, x, y) = form(function, condition) else { return None };
    // A comparison with a constant has been narrowed, where the arms may not be.
    let is_wide =
        |&arm: &Value| extension(function, arm) == Some((x, true)) && is_constant(function, y) && predicate.is_signed();
    let x = [a, b].into_iter().find(is_wide).unwrap_or(x);
    if !ty.is_int() || function[x].ty != ty {
        return None;
    }
    // From here on, `x predicate y` picks `x`.
    let (predicate, other) = if a == x { (predicate, b) } else { (b == x).then_some((predicate.inverse(), a))? };
    let bound = function.as_signed(y);
    if negated(function, other) == Some(x) {
        let is_abs = matches!((predicate, bound?), (Sgt, 0 | -1) | (Sge, 0 | 1));
        let poison = function[other].flags.contains(Flags::NSW);
        return is_abs.then(|| {
            let poison = builder.int(Type::BOOL, poison.into());
            builder.intrinsic(Intrinsic::Abs, ty, &[x, poison])
        });
    }
    // Making a comparison strict has moved its constant by one.
    let read = |number| Range::single(number).read(width(function, x), predicate.is_signed()).low;
    let slack = if matches!(predicate, Slt | Ult | Sge | Uge) { -1 } else { 1 };
    let is_adjacent =
        bound.zip(function.as_signed(other)).is_some_and(|(bound, other)| read(bound) + slack == read(other));
    let id = match predicate {
        Eq if other == y => return Some(y),
        Ne if other == y => return Some(x),
        Sgt | Sge => Intrinsic::SMax,
        Slt | Sle => Intrinsic::SMin,
        Ugt | Uge => Intrinsic::UMax,
        Ult | Ule => Intrinsic::UMin,
        Eq | Ne => return None,
    };
    (other == y || is_adjacent || bound.is_some() && bound == function.as_signed(other))
        .then(|| builder.intrinsic(id, ty, &[x, other]))
}

/// Recognizes an unsigned sum that stops at the largest number.
fn saturating_sum(builder: &mut Builder, condition: Value, a: Value, b: Value) -> Option<Value> {
    let function = &*builder.function;
    let (sum, saturates_if) = if function.as_signed(a) == Some(-1) {
        (b, true)
    } else {
        (function.as_signed(b) == Some(-1)).then_some((a, false))?
    };
    let (x, y) = match (form(function, sum), form(function, condition)) {
        (Form::Binary(Add, x, y), Form::ICmp(predicate, p, q)) => {
            let predicate = if saturates_if { predicate } else { predicate.inverse() };
            let is_room_for = |room, addend| {
                complemented(function, room) == Some(addend)
                    || function.as_signed(room).is_some_and(|room| Some(!room) == function.as_signed(addend))
            };
            let is_wide_sum = |wide| {
                let widens = |wide, narrow| extension(function, wide) == Some((narrow, false));
                matches!(form(function, wide), Form::Binary(Add, p, q) if widens(p, x) && widens(q, y) && width(function, wide) > width(function, x) + 1)
            };
            let largest = Range::full(width(function, x), false).high;
            let overflows = |(predicate, low, high)| match predicate {
                IntPredicate::Slt | IntPredicate::Ult if is_wide_sum(high) => function.as_signed(low) == Some(largest),
                IntPredicate::Sle | IntPredicate::Ule if is_wide_sum(high) => {
                    function.as_signed(low) == Some(largest + 1)
                }
                IntPredicate::Ult if low == sum => high == x || high == y,
                IntPredicate::Ult | IntPredicate::Ule => {
                    high == x && is_room_for(low, y) || high == y && is_room_for(low, x)
                }
                _ => false,
            };
            (overflows((predicate, p, q)) || overflows((predicate.swapped(), q, p))).then_some((x, y))?
        }
        _ => {
            let field = |value: Value, index| {
                matches!(&function[value].op, Op::ExtractValue(path) if **path == [index])
                    .then(|| function.operands(value)[0])
            };
            let call = field(sum, 0).filter(|&call| saturates_if && field(condition, 1) == Some(call))?;
            let Form::Call(Intrinsic::UAddWithOverflow, x, y) = form(function, call) else { return None };
            (x, y)
        }
    };
    Some(builder.intrinsic(Intrinsic::UAddSat, builder.type_of(x), &[x, y]))
}

/// Recognizes a minimum or maximum where neither NaN nor the sign of zero matters.
fn float_extreme(builder: &mut Builder, flags: Flags, condition: Value, a: Value, b: Value) -> Option<Value> {
    use FloatPredicate::*;
    let Form::FCmp(predicate, x, y) = form(builder.function, condition) else { return None };
    let flags = flags | builder.function[condition].flags;
    let predicate = if (a, b) == (x, y) { predicate } else { ((a, b) == (y, x)).then_some(predicate.inverse())? };
    let id = match predicate {
        Ogt | Oge | Ugt | Uge => Intrinsic::MaxNum,
        Olt | Ole | Ult | Ule => Intrinsic::MinNum,
        _ => return None,
    };
    let ty = builder.type_of(x);
    flags.contains(Flags::NNAN | Flags::NSZ).then(|| builder.flagged(flags).intrinsic(id, ty, &[x, y]))
}

/// Selects before extending.
fn narrow(builder: &mut Builder, condition: Value, a: Value, b: Value) -> Option<Value> {
    let ty = builder.type_of(a);
    if ty.is_float() {
        return super::float::narrow_select(builder, condition, a, b);
    }
    let (narrow, signed) = common_source(builder.function, a, b)?;
    let (a, b) = (resized(builder, a, narrow), resized(builder, b, narrow));
    let chosen = builder.select(condition, a, b);
    Some(builder.resize(chosen, ty, signed))
}

/// Joins the conditions of two selects that share an arm.
fn nested(builder: &mut Builder, flags: Flags, condition: Value, a: Value, b: Value) -> Option<Value> {
    let function = &*builder.function;
    let (inner_is_true, inner, x, y, shared) = match (sole_form(function, a), sole_form(function, b)) {
        _ if function[a].ty == Type::BOOL => return None,
        (Form::Select(inner, x, y), _) if x == b || y == b => (true, inner, x, y, b),
        (_, Form::Select(inner, x, y)) if x == a || y == a => (false, inner, x, y, a),
        _ => return None,
    };
    let (picks_other, other) = if y == shared { (inner, x) } else { (builder.not(inner), y) };
    let reaches_inner = if inner_is_true { condition } else { builder.not(condition) };
    let never = builder.int(Type::BOOL, 0);
    let both = builder.select(reaches_inner, picks_other, never);
    Some(builder.flagged(flags).select(both, other, shared))
}

/// An operation that updates an accumulator.
#[derive(Clone, Copy, PartialEq)]
enum Update {
    Binary(BinaryOp),
    Extreme(Intrinsic),
}

/// The readings of `value` as an update, an accumulator and an operand.
fn updates(function: &Function, value: Value) -> [Option<(Update, Value, Value)>; 2] {
    use Intrinsic::{SMax, SMin, UMax, UMin};
    let is_loose = function[value].flags.contains(Flags::REASSOC | Flags::NSZ);
    let (update, x, y, commutes) = match sole_form(function, value) {
        Form::Binary(op @ (Add | Sub | Mul | And | Or | Xor), x, y) => (Update::Binary(op), x, y, op != Sub),
        Form::Binary(op @ (FAdd | FSub | FMul), x, y) if is_loose => (Update::Binary(op), x, y, op != FSub),
        Form::Call(id @ (SMax | SMin | UMax | UMin), x, y) => (Update::Extreme(id), x, y, true),
        _ => return [None, None],
    };
    [Some((update, x, y)), commutes.then_some((update, y, x))]
}

/// The operand with which `update` changes nothing.
fn identity(update: Update, ty: Type) -> Option<Constant> {
    let signed = Range::full(ty.int_bits().unwrap_or(1), true);
    let number = match update {
        Update::Binary(FAdd) => return Constant::float(ty, -0.0),
        Update::Binary(FSub) => return Constant::float(ty, 0.0),
        Update::Binary(FMul) => return Constant::float(ty, 1.0),
        Update::Binary(Mul) => 1,
        Update::Binary(And) | Update::Extreme(Intrinsic::UMin) => -1,
        Update::Extreme(Intrinsic::SMax) => signed.low,
        Update::Extreme(Intrinsic::SMin) => signed.high,
        _ => 0,
    };
    Some(Constant::int(ty, number))
}

/// Turns a choice between updates of one PHI into one update with a chosen operand, as reductions have.
fn factor(builder: &mut Builder, condition: Value, a: Value, b: Value) -> Option<Value> {
    let function = &mut *builder.function;
    let ty = function[a].ty;
    let (of_a, of_b) = (updates(function, a), updates(function, b));
    let on = |readings: [Option<(Update, Value, Value)>; 2], base| {
        readings.into_iter().flatten().find(|reading| reading.1 == base)
    };
    let (update, base, x, y, flags) = if let Some((update, _, x)) = on(of_a, b).filter(|_| is_carried(function, b)) {
        (update, b, x, function.constant(identity(update, ty)?), function[a].flags)
    } else if let Some((update, _, y)) = on(of_b, a).filter(|_| is_carried(function, a)) {
        (update, a, function.constant(identity(update, ty)?), y, function[b].flags)
    } else {
        let mut pairs = of_a.into_iter().flatten().filter_map(|first| Some((first, on(of_b, first.1)?)));
        let ((first, base, x), (second, _, y)) = pairs.find(|pair| is_carried(function, pair.0.1))?;
        let flags = function[a].flags & function[b].flags;
        match (first, second) {
            _ if first == second => (first, base, x, y, flags),
            (Update::Binary(Add | Sub), Update::Binary(Add | Sub)) => {
                let zero = builder.int(ty, 0);
                (first, base, x, builder.sub(zero, y), Flags::NONE)
            }
            (Update::Binary(FAdd | FSub), Update::Binary(FAdd | FSub)) => {
                (first, base, x, builder.flagged(flags).build(Op::FNeg, ty, &[y]), flags)
            }
            _ => return None,
        }
    };
    let operand = builder.select(condition, x, y);
    match update {
        Update::Binary(op) => flagged(builder, op, flags, base, operand),
        Update::Extreme(id) => Some(builder.intrinsic(id, ty, &[base, operand])),
    }
}

/// Whether `value` is a PHI, or a few updates away from one.
fn is_carried(function: &Function, mut value: Value) -> bool {
    for _ in 0..8 {
        match form(function, value) {
            Form::Binary(_, x, y) | Form::Call(_, x, y) => value = if function[y].op.is_phi() { y } else { x },
            _ => break,
        }
    }
    function[value].op.is_phi()
}
