//! Calls.

use alloc::rc::Rc;
use alloc::vec::Vec;
use vplay_ir::{self as ir, Attribute, CallSite, Callee, Compound, Flags, Name, Op, Value};

use super::abi::{Abi, Pass};
use super::alias::Path;
use super::body::Body;
use super::expression::Rvalue;
use super::place::{Owner, Place};
use super::signature::words;
use crate::ast::{ExprId, Traits};
use crate::library::{Effect, Form};
use crate::types::Type;

impl Body<'_, '_> {
    fn piece(&mut self, whole: &Place, (offset, memory): (u64, ir::Type)) -> Place {
        Place { memory, path: Path::Any, ..self.inside(whole, offset, Type::CHAR, Name::default()) }
    }

    pub fn load_pieces(&mut self, whole: &Place, pieces: &[(u64, ir::Type)], values: &mut Vec<Value>) {
        for &piece in pieces {
            let place = self.piece(whole, piece);
            values.push(self.read_memory(&place, ""));
        }
    }

    pub fn store_pieces(&mut self, whole: &Place, pieces: &[(u64, ir::Type)], values: &[Value]) {
        for (&piece, &value) in pieces.iter().zip(values) {
            let place = self.piece(whole, piece);
            self.write_memory(&place, value);
        }
    }

    /// The one value of type `ty` that returns these pieces.
    pub fn bundle(&mut self, values: &[Value], ty: ir::Type) -> Option<Value> {
        if values.len() <= 1 {
            return values.first().copied();
        }
        let empty = self.function.poison(ty);
        Some((0..).zip(values).fold(empty, |bundle, (index, &value)| self.builder().insert_value(bundle, value, index)))
    }

    pub fn call(&mut self, callee: ExprId, arguments: &[ExprId], result: Type) -> Rvalue {
        let direct = self.program.direct_callee(callee);
        let global = direct.map(|id| &self.program[id]);
        if global.is_some_and(|global| self.unit.is_gpu_kernel(global)) {
            self.unit.report.unsupported(self.loc, "calling a kernel from a function");
            return Rvalue::Void;
        }
        let pointer = direct.is_none().then(|| self.scalar(callee));
        let types: Vec<Type> = arguments.iter().map(|&argument| self.program[argument].ty).collect();
        let mut abi = self.unit.abi(result, &types, global);
        let declared = self.types.pointee(self.program[callee].ty).and_then(|function| self.types.signature(function));
        let defined = global.is_some_and(|global| global.defined);
        let mut site = CallSite::new(direct.map_or(Callee::Indirect, |id| Callee::Direct(self.unit.symbol(id))));
        if let Some(declared) = declared.filter(|declared| declared.variadic || !(declared.prototyped || defined)) {
            let fixed = self.unit.abi(result, &declared.parameters, global).signature;
            let parameters = fixed.parameters.iter().map(|parameter| parameter.ty).collect();
            site.variadic_type =
                Some(self.unit.context.intern(Compound::Function { result: fixed.result, parameters, variadic: true }));
        }
        let effect = global.and_then(|global| global.library).map(|known| known.form);
        if effect == Some(Form::Call(Effect::Allocates)) {
            abi.signature.prefix.set(Attribute::word("noalias"));
        }
        let mut operands = Vec::new();
        for (&argument, pass) in arguments.iter().zip(&abi.parameters) {
            self.pass(argument, pass, &mut operands);
        }
        operands.extend_from_slice(pointer.as_slice());
        let value = self.invoke(site, abi, operands, result);
        if effect == Some(Form::Call(Effect::Exits))
            || global.is_some_and(|global| global.traits.contains(Traits::NO_RETURN))
        {
            self.terminate(Op::Unreachable, &[], &[]);
        }
        value
    }

    fn pass(&mut self, argument: ExprId, pass: &Pass, operands: &mut Vec<Value>) {
        if let Pass::Direct(_) = pass {
            return operands.push(self.scalar(argument));
        }
        let (ty, value) = (self.program[argument].ty, self.evaluate(argument));
        if let Pass::Pieces(pieces) = pass {
            let place = self.spill(value, ty);
            return self.load_pieces(&place, pieces, operands);
        }
        let copy = self.temporary("agg.tmp".into(), ty);
        self.store(&copy, value);
        self.note_escape(&copy);
        operands.push(copy.pointer);
    }

    /// Makes the call, given the operands after any pointer to the result.
    fn invoke(&mut self, mut site: CallSite, abi: Abi, mut operands: Vec<Value>, result: Type) -> Rvalue {
        let place = (!matches!(abi.result, Pass::Direct(_))).then(|| self.temporary("tmp".into(), result));
        if let (Pass::Copy, Some(place)) = (&abi.result, &place) {
            operands.insert(0, place.pointer);
            // The callee only stores its result there, and a small one field by field.
            if !self.unit.has_few_scalars(result) {
                self.note_escape(place);
            }
        }
        site.prefix = abi.signature.prefix;
        site.argument_attributes =
            abi.signature.parameters.iter().map(|parameter| parameter.attributes.clone()).collect();
        let call = self.emit("call", Op::Call(Rc::new(site)), Flags::NONE, abi.signature.result, &operands);
        self.join_access_groups(call, Owner::Anyone);
        let Some(place) = place else { return if result.is_void() { Rvalue::Void } else { Rvalue::Scalar(call) } };
        if let Pass::Pieces(pieces) = &abi.result {
            let mut values = Vec::new();
            for index in 0..pieces.len() as u32 {
                values.push(if pieces.len() == 1 { call } else { self.builder().extract_value(call, index) });
            }
            self.store_pieces(&place, pieces, &values);
        }
        self.load(&place)
    }

    /// Calls a function of the compiler's runtime, whose four operands all have one type.
    pub fn call_runtime(&mut self, name: Name, operands: [Value; 4], operand_type: Type, result: Type) -> Rvalue {
        let abi = self.unit.abi(result, &[operand_type; 4], None);
        if self.unit.context.symbol(&name).is_none() {
            let mut attributes = words(&["nounwind", "willreturn"]);
            if !matches!(abi.result, Pass::Copy) {
                attributes.set(Attribute::parenthesized("memory", "none"));
            }
            self.unit.module.add_declaration(ir::Signature { name: name.clone(), attributes, ..abi.signature.clone() });
        }
        self.invoke(CallSite::new(Callee::Direct(name)), abi, operands.into(), result)
    }
}
