//! Built-in functions whose types follow their arguments', those of OpenCL and HIP among them.

use alloc::format;
use alloc::vec;
use alloc::vec::Vec;

use super::Checker;
use crate::ast::{BinaryOp, Builtin, ExprId, ExprKind, LocalId};
use crate::dialect::Dialect;
use crate::lex::Tok;
use crate::library::{self, Form};
use crate::report::Loc;
use crate::types::{FloatKind, IntKind, Kind, Type};

#[derive(Clone, Copy)]
enum Generic {
    /// The intrinsics for signed, unsigned and floating operands; empty where there is none.
    Elementwise([&'static str; 3]),
    /// The math function that the name spells.
    Math,
    Abs,
    Bits(&'static str),
    Clamp,
    Rotate,
    Dot,
    /// A mask of `llvm.is.fpclass`.
    Class(i128),
    SignBit,
    SignedInfinity,
    Classify,
    Compare(Tok),
    /// Whether the operands are ordered and differ, or (if false) are unordered.
    Ordered(bool),
    Overflow(BinaryOp),
    /// `atomicrmw` for signed, unsigned and floating operands, and whether it is relaxed.
    Atomic([&'static str; 3], bool),
    IsConstant,
    Complex,
    Barrier,
}

const MIN: Generic = Generic::Elementwise(["smin", "umin", "minnum"]);
const MAX: Generic = Generic::Elementwise(["smax", "umax", "maxnum"]);
const NAN: i128 = 3;
const INFINITE: i128 = 516;
const NORMAL: i128 = 264;
const SUBNORMAL: i128 = 144;
const FINITE: i128 = 504;

/// What the name does, and how many arguments it takes.
fn classify(name: &str, dialect: Dialect) -> Option<(Generic, usize)> {
    let gpu = || Some(name).filter(|_| !dialect.is_plain());
    let plain = name.strip_prefix("__builtin_");
    let elementwise = name.strip_prefix("__builtin_elementwise_").or_else(gpu);
    let found = match plain.or_else(gpu).unwrap_or("") {
        "isnan" => (Generic::Class(NAN), 1),
        "isinf" => (Generic::Class(INFINITE), 1),
        "isfinite" => (Generic::Class(FINITE), 1),
        "isnormal" => (Generic::Class(NORMAL), 1),
        "signbit" | "signbitf" => (Generic::SignBit, 1),
        "isinf_sign" => (Generic::SignedInfinity, 1),
        "fpclassify" => (Generic::Classify, 6),
        "isgreater" => (Generic::Compare(Tok::Gt), 2),
        "isgreaterequal" => (Generic::Compare(Tok::Ge), 2),
        "isless" => (Generic::Compare(Tok::Lt), 2),
        "islessequal" => (Generic::Compare(Tok::Le), 2),
        "islessgreater" => (Generic::Ordered(true), 2),
        "isunordered" => (Generic::Ordered(false), 2),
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

impl Checker<'_> {
    pub fn is_generic(&self, name: &str) -> bool {
        classify(name, self.dialect).is_some()
    }

    /// Calls a function for which [`Self::is_generic`] holds.
    pub fn generic_call(&mut self, name: &str, mut arguments: Vec<ExprId>, loc: Loc) -> ExprId {
        let Some((generic, count)) = classify(name, self.dialect) else { return self.poisoned(loc) };
        if arguments.len() != count {
            return self.invalid(loc, format!("`{name}` takes {count} argument(s), but is given {}", arguments.len()));
        }
        for argument in &mut arguments {
            *argument = self.value(*argument);
        }
        if arguments.iter().any(|&argument| self.ty(argument).is_error()) {
            return self.poisoned(loc);
        }
        let types: Vec<Type> = arguments.iter().map(|&argument| self.ty(argument)).collect();
        self.apply_generic(generic, name, &mut arguments, loc).unwrap_or_else(|| {
            self.mistyped(loc, &format!("`{name}` does not apply to {}", vec!["{}"; count].join(", ")), &types)
        })
    }

    /// Converts the operands to one real or vector type, which is theirs if they share it.
    fn unify(&mut self, operands: &mut [ExprId]) -> Option<Type> {
        let mut ty = self.ty(operands[0]);
        for &operand in &operands[1..] {
            if !ty.is(self.ty(operand)) {
                ty = self.common_type(self.types().promoted(ty), self.promoted_type(operand))?;
            }
        }
        if ty.is(Type::BOOL) || !(ty.is_real() || self.types().as_vector(ty).is_some()) {
            return None;
        }
        operands.iter_mut().for_each(|operand| *operand = self.convert(*operand, ty));
        Some(ty)
    }

    /// The one of `choices` for signed, unsigned or floating lanes that suits `ty`.
    fn choose(&self, choices: [&'static str; 3], ty: Type) -> Option<&'static str> {
        let index = if self.types().scalar_of(ty).is_float() { 2 } else { usize::from(!self.types().is_signed(ty)) };
        Some(choices[index]).filter(|name| !name.is_empty())
    }

    fn apply_generic(&mut self, generic: Generic, name: &str, operands: &mut [ExprId], loc: Loc) -> Option<ExprId> {
        let is_int = |this: &Self, ty: &Type| this.types().scalar_of(*ty).is_int();
        Some(match generic {
            Generic::Elementwise(choices) => {
                let ty = self.unify(operands)?;
                self.builtin(Builtin::Intrinsic(self.choose(choices, ty)?), operands, ty, loc)
            }
            Generic::Math => self.generic_math(name.trim_start_matches("__builtin_elementwise_"), operands, loc)?,
            Generic::Abs => match self.unify(operands)? {
                ty if !is_int(self, &ty) => self.builtin(Builtin::Intrinsic("fabs"), operands, ty, loc),
                ty if !self.types().is_signed(ty) => operands[0],
                ty => {
                    let magnitude = self.bits("abs", operands[0], false, loc);
                    let unsigned = ty.as_int().filter(|_| self.dialect == Dialect::OpenCl).map(IntKind::unsigned);
                    self.convert(magnitude, unsigned.map_or(ty, Type::int))
                }
            },
            Generic::Bits(intrinsic) => {
                self.unify(operands).filter(|ty| is_int(self, ty))?;
                self.bits(intrinsic, operands[0], false, loc)
            }
            Generic::Clamp => {
                self.unify(operands)?;
                let raised = self.apply_generic(MAX, name, &mut operands[..2], loc)?;
                self.apply_generic(MIN, name, &mut [raised, operands[2]], loc)?
            }
            Generic::Rotate => {
                self.unify(operands).filter(|ty| is_int(self, ty))?;
                self.rotate("fshl", operands[0], operands[1], loc)
            }
            Generic::Dot => self.dot(operands, loc)?,
            Generic::Compare(sign) => {
                self.unify(operands).filter(|ty| ty.is_float())?;
                self.binary(sign, operands[0], operands[1], loc)
            }
            Generic::Class(_)
            | Generic::SignBit
            | Generic::SignedInfinity
            | Generic::Classify
            | Generic::Ordered(_) => self.inspect_float(generic, operands, loc)?,
            Generic::Overflow(op) => {
                let result =
                    self.types().pointee(self.ty(operands[2])).filter(|ty| ty.is_int() && !ty.is(Type::BOOL))?;
                let small = |ty: Type| ty.as_int().is_some_and(|kind| kind.bits() <= 64);
                [result, self.ty(operands[0]), self.ty(operands[1])].into_iter().all(small).then_some(())?;
                self.builtin(Builtin::Overflow(op), operands, Type::BOOL, loc)
            }
            Generic::Atomic(choices, relaxed) => {
                let ty = self.types().pointee(self.ty(operands[0]))?.unqualified();
                (ty.is_real() && !ty.is(Type::BOOL) && self.types().size(ty) <= 8).then_some(())?;
                let relaxed =
                    relaxed || operands.get(2).is_some_and(|&order| self.program.int_constant(order) == Some(0));
                let (operation, value) = (self.choose(choices, ty)?, self.coerce(operands[1], ty));
                self.builtin(Builtin::Atomic(operation, relaxed), &[operands[0], value], ty, loc)
            }
            Generic::IsConstant => self.int(self.program.constant(operands[0]).is_some().into(), Type::INT, loc),
            Generic::Complex => {
                let part = self.unify(operands).filter(|ty| ty.as_float() >= Some(FloatKind::Float))?;
                let ty = self.types_mut().derive(Kind::Complex(part));
                self.rvalue(ExprKind::Compose((*operands).into()), ty, loc)
            }
            Generic::Barrier if self.types().platform.is_gpu() => self.builtin(Builtin::Barrier, &[], Type::VOID, loc),
            Generic::Barrier => self.call_named("__work_group_barrier", Vec::new(), loc),
        })
    }

    fn generic_math(&mut self, name: &str, operands: &mut [ExprId], loc: Loc) -> Option<ExprId> {
        let mut ty = self.unify(operands)?;
        if ty.is_int() {
            ty = Type::DOUBLE;
            operands.iter_mut().for_each(|operand| *operand = self.convert(*operand, ty));
        }
        let kind = self.types().scalar_of(ty).as_float()?;
        let form = library::math(name, kind)?.form;
        if !matches!(form, Form::Call(_)) {
            return self.expand_library(form, operands, ty, loc);
        }
        let suffix = if kind <= FloatKind::Float { "f" } else { "" };
        let call =
            ty.is_float().then(|| self.call_named(&format!("__builtin_{name}{suffix}"), operands.into(), loc))?;
        Some(self.convert(call, ty))
    }

    fn dot(&mut self, operands: &mut [ExprId], loc: Loc) -> Option<ExprId> {
        let ty = self.unify(operands).filter(|&ty| self.types().scalar_of(ty).is_float())?;
        let product = self.binary(Tok::Star, operands[0], operands[1], loc);
        let Some((_, lanes)) = self.types().as_vector(ty) else { return Some(product) };
        let (saved, local) = self.temporary("products", product);
        let mut sum = None;
        for lane in 0..lanes {
            let (vector, index) = (self.read(local, loc), self.int(lane.into(), Type::INT, loc));
            let term = self.subscript(vector, index, loc);
            sum = Some(sum.map_or(term, |sum| self.binary(Tok::Plus, sum, term, loc)));
        }
        Some(self.sequence(vec![saved], sum?))
    }

    fn has_class(&mut self, value: ExprId, mask: i128, loc: Loc) -> ExprId {
        let mask = self.int(mask, Type::INT, loc);
        let test = self.builtin(Builtin::Intrinsic("is.fpclass"), &[value, mask], Type::BOOL, loc);
        self.convert(test, Type::INT)
    }

    fn compare_saved(&mut self, sign: Tok, left: LocalId, right: LocalId, loc: Loc) -> ExprId {
        let (left, right) = (self.read(left, loc), self.read(right, loc));
        self.binary(sign, left, right, loc)
    }

    fn inspect_float(&mut self, generic: Generic, operands: &mut [ExprId], loc: Loc) -> Option<ExprId> {
        let (results, numbers) = operands.split_at_mut(if matches!(generic, Generic::Classify) { 5 } else { 0 });
        let ty = self.unify(numbers).filter(|ty| ty.is_float())?;
        let number = numbers[0];
        let (effects, result);
        match generic {
            Generic::Class(mask) => return Some(self.has_class(number, mask, loc)),
            Generic::SignBit => {
                // Rounding keeps the sign, and gives a type whose bits are an integer's.
                let number = self.convert(number, if self.types().size(ty) > 8 { Type::DOUBLE } else { ty });
                let bits = Type::int(IntKind::signed_of(8 * self.types().size(self.ty(number)) as u32));
                let (bits, zero) = (self.reinterpret(number, bits), self.int(0, Type::INT, loc));
                return Some(self.binary(Tok::Lt, bits, zero, loc));
            }
            Generic::Ordered(differ) => {
                let ((first, a), (second, b)) = (self.temporary("left", number), self.temporary("right", numbers[1]));
                effects = vec![first, second];
                let tests =
                    if differ { [(Tok::Lt, a, b), (Tok::Gt, a, b)] } else { [(Tok::Ne, a, a), (Tok::Ne, b, b)] };
                let [x, y] = tests.map(|(sign, left, right)| self.compare_saved(sign, left, right, loc));
                result = self.binary(Tok::Pipe, x, y, loc);
            }
            _ => {
                let (saved, local) = self.temporary("number", number);
                effects = vec![saved];
                let test = |this: &mut Self, mask| {
                    let number = this.read(local, loc);
                    this.has_class(number, mask, loc)
                };
                result = if let [choices @ .., zero] = results {
                    choices.iter().zip([NAN, INFINITE, NORMAL, SUBNORMAL]).fold(*zero, |otherwise, (&choice, mask)| {
                        let holds = test(self, mask);
                        self.conditional(holds, Some(choice), otherwise, loc)
                    })
                } else {
                    let (positive, negative) = (test(self, 512), test(self, 4));
                    self.binary(Tok::Minus, positive, negative, loc)
                };
            }
        }
        Some(self.sequence(effects, result))
    }
}
