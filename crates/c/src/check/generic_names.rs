//! Which names are built-in functions whose types follow their arguments', and what each one does.

use super::float_class::{FINITE, FloatTest, INFINITE, NAN, NORMAL};
use crate::ast::BinaryOp;
use crate::dialect::Dialect;
use crate::lex::Tok;
use crate::library;
use crate::types::FloatKind;

#[derive(Clone, Copy)]
pub(super) enum Generic {
    /// The intrinsics for signed, unsigned and floating operands; empty where there is none.
    Elementwise([&'static str; 3]),
    /// The math function that the name spells.
    Math,
    Abs,
    Bits(&'static str),
    Clamp,
    Rotate,
    Dot,
    Float(FloatTest),
    Compare(Tok),
    Overflow(BinaryOp),
    /// `atomicrmw` for signed, unsigned and floating operands, and whether it is relaxed.
    Atomic([&'static str; 3], bool),
    IsConstant,
    Complex,
    Barrier,
}

pub(super) const MIN: Generic = Generic::Elementwise(["smin", "umin", "minnum"]);
pub(super) const MAX: Generic = Generic::Elementwise(["smax", "umax", "maxnum"]);

/// What the name does, and how many arguments it takes.
pub(super) fn classify(name: &str, dialect: Dialect) -> Option<(Generic, usize)> {
    let gpu = || Some(name).filter(|_| !dialect.is_plain());
    let plain = name.strip_prefix("__builtin_");
    let elementwise = name.strip_prefix("__builtin_elementwise_").or_else(gpu);
    let found = match plain.or_else(gpu).unwrap_or("") {
        "isnan" => (Generic::Float(FloatTest::Class(NAN)), 1),
        "isinf" => (Generic::Float(FloatTest::Class(INFINITE)), 1),
        "isfinite" => (Generic::Float(FloatTest::Class(FINITE)), 1),
        "isnormal" => (Generic::Float(FloatTest::Class(NORMAL)), 1),
        "signbit" | "signbitf" => (Generic::Float(FloatTest::SignBit), 1),
        "isinf_sign" => (Generic::Float(FloatTest::SignedInfinity), 1),
        "fpclassify" => (Generic::Float(FloatTest::Classify), 6),
        "isgreater" => (Generic::Compare(Tok::Gt), 2),
        "isgreaterequal" => (Generic::Compare(Tok::Ge), 2),
        "isless" => (Generic::Compare(Tok::Lt), 2),
        "islessequal" => (Generic::Compare(Tok::Le), 2),
        "islessgreater" => (Generic::Float(FloatTest::Ordered(true)), 2),
        "isunordered" => (Generic::Float(FloatTest::Ordered(false)), 2),
        "add_overflow" => (Generic::Overflow(BinaryOp::Add), 3),
        "sub_overflow" => (Generic::Overflow(BinaryOp::Sub), 3),
        "mul_overflow" => (Generic::Overflow(BinaryOp::Mul), 3),
        "constant_p" => (Generic::IsConstant, 1),
        "complex" => (Generic::Complex, 2),
        "__syncthreads" => (Generic::Barrier, 0),
        _ => return atomic(name, dialect).or_else(|| lanewise(elementwise?)),
    };
    Some(found)
}

fn lanewise(name: &str) -> Option<(Generic, usize)> {
    Some(match name {
        "min" => (MIN, 2),
        "max" => (MAX, 2),
        "minimum" => (Generic::Elementwise(["", "", "minimum"]), 2),
        "maximum" => (Generic::Elementwise(["", "", "maximum"]), 2),
        "add_sat" => (Generic::Elementwise(["sadd.sat", "uadd.sat", ""]), 2),
        "sub_sat" => (Generic::Elementwise(["ssub.sat", "usub.sat", ""]), 2),
        "mad" => (Generic::Elementwise(["", "", "fmuladd"]), 3),
        "abs" => (Generic::Abs, 1),
        "popcount" => (Generic::Bits("ctpop"), 1),
        "bitreverse" => (Generic::Bits("bitreverse"), 1),
        "clz" => (Generic::Bits("ctlz"), 1),
        "ctz" => (Generic::Bits("cttz"), 1),
        "clamp" => (Generic::Clamp, 3),
        "rotate" => (Generic::Rotate, 2),
        "dot" => (Generic::Dot, 2),
        _ => {
            let signature = library::math(name, FloatKind::Float)?.signature;
            (Generic::Math, signature.strip_prefix('F').filter(|rest| matches!(*rest, "F" | "FF" | "FFF"))?.len())
        }
    })
}

fn atomic(name: &str, dialect: Dialect) -> Option<(Generic, usize)> {
    let forms =
        [("__atomic_fetch_", 3, false), ("__sync_fetch_and_", 2, false), ("atomic_", 2, true), ("atomic", 2, true)];
    let (operation, count, on_gpu) =
        forms.into_iter().find_map(|(prefix, count, on_gpu)| Some((name.strip_prefix(prefix)?, count, on_gpu)))?;
    let operations = match operation {
        _ if on_gpu && dialect.is_plain() => return None,
        "add" | "Add" => ["add", "add", "fadd"],
        "sub" | "Sub" => ["sub", "sub", "fsub"],
        "min" | "Min" => ["min", "umin", "fmin"],
        "max" | "Max" => ["max", "umax", "fmax"],
        "and" | "And" => ["and", "and", ""],
        "or" | "Or" => ["or", "or", ""],
        "xor" | "Xor" => ["xor", "xor", ""],
        "xchg" | "Exch" => ["xchg"; 3],
        _ => return None,
    };
    Some((Generic::Atomic(operations, on_gpu), count))
}

pub fn is_generic_builtin(name: &str) -> bool {
    classify(name, Dialect::C).is_some()
}
