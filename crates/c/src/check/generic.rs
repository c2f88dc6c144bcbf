//! Built-in functions whose types follow their arguments', those of OpenCL and HIP among them.

use alloc::format;
use alloc::vec;
use alloc::vec::Vec;

use super::Checker;
use super::generic_names::{Generic, MAX, MIN, classify};
use crate::ast::{Builtin, ExprId, ExprKind};
use crate::dialect::Dialect;
use crate::lex::Tok;
use crate::library::{self, Form};
use crate::report::Loc;
use crate::types::{FloatKind, IntKind, Kind, Type};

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
        let (mut types, mut message) = (Vec::new(), format!("`{name}` does not apply to "));
        for argument in &mut arguments {
            *argument = self.value(*argument);
            message += if types.is_empty() { "{}" } else { ", {}" };
            types.push(self.ty(*argument));
        }
        if types.iter().any(|ty| ty.is_error()) {
            return self.poisoned(loc);
        }
        self.apply_generic(generic, name, &mut arguments, loc).unwrap_or_else(|| self.mistyped(loc, &message, &types))
    }

    /// Converts the operands to one real or vector type, which is theirs if they share it.
    pub(super) fn unify(&mut self, operands: &mut [ExprId]) -> Option<Type> {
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
            Generic::Math => {
                self.generic_math(name.strip_prefix("__builtin_elementwise_").unwrap_or(name), operands, loc)?
            }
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
            Generic::Float(test) => self.test_float(test, operands, loc)?,
            Generic::Overflow(op) => {
                let result =
                    self.types().pointee(self.ty(operands[2])).filter(|ty| ty.is_int() && !ty.is(Type::BOOL))?;
                let small = |ty: Type| ty.as_int().is_some_and(|kind| kind.bits() <= 64);
                (small(result) && small(self.ty(operands[0])) && small(self.ty(operands[1]))).then_some(())?;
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
}
