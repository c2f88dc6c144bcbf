//! One function being built: its blocks, its variables, its entry and its exit.

use alloc::format;
use alloc::rc::Rc;
use alloc::vec::Vec;
use vplay_ir::{self as ir, Attribute, Block, Builder, Flags, Function, HashMap, Name, Op, Position, SideTable, Value};

use super::Unit;
use super::abi::Pass;
use super::expression::Rvalue;
use super::loops::ParallelLoop;
use super::place::{Owner, Place};
use super::statement::Exits;
use crate::ast::{Contraction, Definition, FloatMode, LabelId, LocalId, Program, Traits};
use crate::lex::Symbol;
use crate::limits;
use crate::report::Loc;
use crate::types::{Qualifiers, Type, Types};

/// How many instructions take the memory of an empty function.
const FUNCTION_WEIGHT: usize = 8;

pub(super) struct Body<'a, 'u> {
    pub unit: &'u mut Unit<'a>,
    pub program: &'a Program,
    pub types: &'a Types,
    pub function: Function,
    /// Where instructions go; `None` where no control arrives.
    pub block: Option<Block>,
    /// The source that new instructions stand for.
    pub loc: Loc,
    pub float_mode: FloatMode,
    pub predecessors: SideTable<Block, Vec<Block>>,
    pub variables: HashMap<LocalId, Place>,
    pub labels: HashMap<LabelId, Block>,
    /// Where `break` and `continue` go, innermost last.
    pub exits: Vec<Exits>,
    pub parallel: Vec<ParallelLoop>,
    /// The stack pointer before each variable-length array that is in scope.
    pub saved_stacks: Vec<Value>,
    /// Where `return` puts its value, and where it goes.
    pub result: Option<Place>,
    pub exit: Block,
    last_alloca: Option<Value>,
    depth: u32,
}

pub(super) fn lower_function(unit: &mut Unit, definition: &Definition) -> Function {
    unit.charge(FUNCTION_WEIGHT, definition.end);
    let abi = unit.function_abi(definition.function);
    let mut function = Function::new(unit.context.clone(), Rc::new(abi.signature));
    let (entry, exit) = (function.add_block("entry"), function.add_block("return"));
    let (program, global) = (unit.program, &unit.program[definition.function]);
    let mut body = Body {
        program,
        types: unit.types,
        unit,
        function,
        block: Some(entry),
        loc: global.loc,
        float_mode: definition.float_mode,
        predecessors: SideTable::default(),
        variables: HashMap::default(),
        labels: HashMap::default(),
        exits: Vec::new(),
        parallel: Vec::new(),
        saved_stacks: Vec::new(),
        result: None,
        exit,
        last_alloca: None,
        depth: 0,
    };
    let result = program.types.signature(global.ty).map_or(Type::VOID, |signature| signature.result);
    let mut arguments = body.function.arguments();
    if let Some(pointer) = matches!(abi.result, Pass::Copy).then(|| arguments.next()).flatten() {
        body.function[pointer].name = "agg.result".into();
        body.result = Some(Place { owner: Owner::Private, ..body.place_at(pointer, result) });
    } else if !result.is_void() {
        let place = body.temporary("retval", result);
        if body.function.signature.name == "main" && result.is_int() {
            let zero = body.zero(result);
            body.store(&place, Rvalue::Scalar(zero));
        }
        body.result = Some(place);
    }
    for (&local, pass) in definition.parameters.iter().zip(&abi.parameters) {
        body.receive(local, pass, &mut arguments);
    }
    body.statements(&definition.body);
    body.loc = definition.end;
    body.leave(&abi.result, global.traits.contains(Traits::NO_RETURN));
    body.function
}

impl Body<'_, '_> {
    /// Gives a parameter its variable.
    fn receive(&mut self, local: LocalId, pass: &Pass, arguments: &mut impl Iterator<Item = Value>) {
        let parameter = &self.program[local];
        let (ty, name) = (parameter.ty, self.name(parameter.name));
        self.loc = parameter.loc;
        let count = if let Pass::Pieces(pieces) = pass { pieces.len() } else { 1 };
        let values: Vec<Value> = arguments.take(count).collect();
        for (index, &value) in values.iter().enumerate() {
            let is_piece = matches!(pass, Pass::Pieces(_));
            self.function[value].name = if is_piece { format!("{name}.coerce{index}").into() } else { name.clone() };
            self.function[value].origin = parameter.loc.span.into();
        }
        let place = match pass {
            Pass::Direct(direct) => {
                self.describe_pointer(values[0], local);
                // A kernel's pointer stays in the global address space unless something else may be put in it.
                let keeps = direct.is_pointer() && !parameter.rebound;
                let memory = if keeps { *direct } else { self.unit.memory_type(ty) };
                let pointer = self.alloca(format!("{name}.addr").into(), memory, self.types.align(ty));
                let place = Place { memory, owner: Owner::Private, ..self.place_at(pointer, ty) };
                self.store(&place, Rvalue::Scalar(values[0]));
                place
            }
            Pass::Pieces(pieces) => {
                let place = self.temporary(name, ty);
                self.store_pieces(&place, pieces, &values);
                place
            }
            Pass::Marked("byref", _) => {
                let (place, source) = (self.temporary(name, ty), self.place_at(values[0], ty));
                self.copy(&place, &source);
                place
            }
            _ => Place { owner: Owner::Private, ..self.place_at(values[0], ty) },
        };
        self.variables.insert(local, place);
    }

    /// Adds what `restrict` and `[static N]` promise.
    fn describe_pointer(&mut self, argument: Value, local: LocalId) {
        let parameter = &self.program[local];
        let (Some(pointee), Op::Argument(index)) = (self.types.pointee(parameter.ty), &self.function[argument].op)
        else {
            return;
        };
        let index = *index as usize;
        let attributes = &mut Rc::make_mut(&mut self.function.signature).parameters[index].attributes;
        if parameter.ty.qualifiers.contains(Qualifiers::RESTRICT) {
            *attributes =
                [Attribute::word("noalias")].into_iter().chain(attributes.as_slice().iter().cloned()).collect();
        }
        if parameter.dereferenceable > 0 {
            attributes.set(Attribute::align(self.types.align(pointee)));
            attributes.set(Attribute::parenthesized("dereferenceable", format!("{}", parameter.dereferenceable)));
        }
    }

    /// Ends the function, with a `return` block only if several paths need it.
    fn leave(&mut self, pass: &Pass, never_returns: bool) {
        match (self.block, &self.predecessors[self.exit][..]) {
            (Some(_), []) => self.function.erase_block(self.exit),
            (None, &[only]) => {
                if let Some(jump) = self.function.terminator(only) {
                    self.loc = Loc::at(self.function[jump].origin.span);
                    self.function.erase(jump);
                }
                self.function.erase_block(self.exit);
                self.block = Some(only);
            }
            _ => self.enter(self.exit),
        }
        if self.block.is_some() && !never_returns {
            let value = match (pass, self.result.clone()) {
                (Pass::Direct(_), Some(place)) => Some(self.load_scalar(&place)),
                (Pass::Pieces(pieces), Some(place)) => {
                    let values = self.load_pieces(&place, pieces);
                    self.bundle(&values, self.function.signature.result)
                }
                _ => None,
            };
            self.terminate(Op::Return, value.as_slice(), &[]);
        }
        for block in self.function.blocks().collect::<Vec<_>>() {
            if self.function.terminator(block).is_none() {
                self.block = Some(block);
                self.terminate(Op::Unreachable, &[], &[]);
            }
        }
    }

    pub fn name(&self, symbol: Symbol) -> Name {
        Name::new(self.unit.names.text(symbol))
    }

    /// Runs `lower` for the source at `loc`, one level deeper. `None` once a limit has been passed.
    pub fn at<T>(&mut self, loc: Loc, lower: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= limits::TREE_DEPTH {
            self.unit.report.too_deep(loc);
        }
        if self.unit.report.halted() {
            return None;
        }
        let outer = core::mem::replace(&mut self.loc, loc);
        self.depth += 1;
        let result = lower(self);
        self.depth -= 1;
        self.loc = outer;
        Some(result)
    }

    /// A builder for the next instruction. Where no control arrives, that goes in a block of its own.
    pub fn builder(&mut self) -> Builder<'_> {
        self.unit.charge(1, self.loc);
        let block = *self.block.get_or_insert_with(|| self.function.add_block("dead"));
        let mut builder = Builder::new(&mut self.function, Position::end_of(block));
        builder.origin = self.loc.span.into();
        builder
    }

    pub fn emit(&mut self, name: impl Into<Name>, op: Op, flags: Flags, ty: ir::Type, operands: &[Value]) -> Value {
        let takes_fast_math = matches!(op, Op::FCmp(_))
            || ty.is_float() && matches!(op, Op::Binary(_) | Op::FNeg | Op::Phi | Op::Select | Op::Call(_))
            || matches!(op, Op::Cast(ir::CastOp::FPExt | ir::CastOp::FPTrunc));
        let flags = if takes_fast_math { flags | self.float_flags() } else { flags };
        self.builder().named(name).flagged(flags).build(op, ty, operands)
    }

    pub fn float_flags(&self) -> Flags {
        let mut flags = if self.unit.options.fast_math { Flags::FAST } else { Flags::NONE };
        let FloatMode { contraction, reassociate, reciprocal } = self.float_mode;
        let contracts = contraction.map(|mode| mode == Contraction::Fast);
        for (flag, wanted) in [(Flags::CONTRACT, contracts), (Flags::REASSOC, reassociate), (Flags::ARCP, reciprocal)] {
            flags.set(flag, wanted.unwrap_or(flags.contains(flag)));
        }
        flags
    }

    pub fn type_of(&self, value: Value) -> ir::Type {
        self.function[value].ty
    }

    pub fn int(&mut self, ty: ir::Type, value: impl Into<i128>) -> Value {
        self.function.int(ty, value.into())
    }

    pub fn zero(&mut self, ty: Type) -> Value {
        let ty = self.unit.value_type(ty);
        self.function.constant(self.unit.null(ty))
    }

    /// Adds to the allocations at the start of the function.
    pub fn alloca(&mut self, name: Name, element: ir::Type, align: u64) -> Value {
        let (entry, pointer) = (self.function.entry(), self.unit.stack_pointer());
        let before = self.last_alloca.map_or(self.function.instructions(entry).next(), |last| self.function.next(last));
        let mut builder = Builder::new(&mut self.function, Position { block: entry, before });
        builder.origin = self.loc.span.into();
        *self.last_alloca.insert(builder.named(name).build(Op::Alloca { element, align }, pointer, &[]))
    }

    /// Ends the current block, if control arrives here.
    pub fn terminate(&mut self, op: Op, operands: &[Value], successors: &[Block]) -> Option<Value> {
        let block = self.block?;
        successors.iter().for_each(|&successor| self.predecessors[successor].push(block));
        let terminator = self.builder().terminate(op, operands, successors);
        self.block = None;
        Some(terminator)
    }

    pub fn jump(&mut self, target: Block) -> Option<Value> {
        self.terminate(Op::Branch, &[], &[target])
    }

    /// Falls into `block`, which later code may also branch to.
    pub fn enter_target(&mut self, block: Block) {
        self.jump(block);
        self.function.move_block(block, None);
        self.block = Some(block);
    }

    /// Falls into `block`, whose other predecessors all exist. It is dropped if there is none at all.
    pub fn enter(&mut self, block: Block) {
        self.enter_target(block);
        if self.predecessors[block].is_empty() {
            self.function.erase_block(block);
            self.block = None;
        }
    }
}
