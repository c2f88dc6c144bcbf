//! How a function meets the outside: arguments and results, what the hardware tells a kernel, symbols, and the stack.
//!
//! A kernel loads its arguments from memory. Any other function gets them in `v0` and up, and returns its result there.

use alloc::vec::Vec;
use alloc::{format, vec};

use vplay_ir::{
    Arrange, Attributes, CallSite, Callee, ConstantKind, Entity, HashMap, Intrinsic, Name, Op,
    Symbol, Type, Value,
};

use super::Selector;
use super::pieces::{Field, Kind, Piece, from_registers};
use crate::address::Place;
use crate::gpu::is_kernel;
use crate::isa::Opcode::*;
use crate::mir::{Bank, Extra, Inst, Operand, Reg, imm};
use crate::{Covered, uncovered};

/// What a function may be given besides its arguments, in the order in which a kernel's SGPRs hold them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Input {
    StackBuffer,
    Dispatch,
    Queue,
    /// For a kernel all its arguments, and for any other function the kernel's hidden ones.
    Arguments,
    DispatchId,
    FlatScratch,
    GroupX,
    GroupY,
    GroupZ,
    /// Where this wave's stack starts.
    WaveOffset,
    WorkItems,
    ReturnAddress,
}

impl Input {
    /// Those that every call passes on, and their registers.
    const PASSED: [(Input, Reg); 8] = [
        (Input::Dispatch, Reg::sgpr(4)),
        (Input::Queue, Reg::sgpr(6)),
        (Input::Arguments, Reg::sgpr(8)),
        (Input::DispatchId, Reg::sgpr(10)),
        (Input::GroupX, Reg::sgpr(12)),
        (Input::GroupY, Reg::sgpr(13)),
        (Input::GroupZ, Reg::sgpr(14)),
        (Input::WorkItems, Reg::vgpr(31)),
    ];

    pub fn words(self) -> usize {
        match self {
            Input::StackBuffer => 4,
            Input::GroupX
            | Input::GroupY
            | Input::GroupZ
            | Input::WaveOffset
            | Input::WorkItems => 1,
            _ => 2,
        }
    }
}

/// An argument of a kernel.
#[derive(Clone, Debug)]
pub struct Argument {
    pub offset: u32,
    pub bytes: u32,
    pub address_space: Option<u32>,
    /// For a pointer to local memory, the alignment that the launch must give it.
    pub pointee_align: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Interface {
    pub is_kernel: bool,
    pub arguments: Vec<Argument>,
    pub argument_bytes: u32,
    pub argument_align: u32,
    pub has_hidden_arguments: bool,
    pub inputs: Vec<(Input, Reg)>,
    /// The last of x, y and z for which it needs the work-item's id.
    pub last_dimension: u32,
    pub lds_bytes: u32,
    /// The bytes of its stack objects.
    pub frame_bytes: u32,
    /// `None` stands for a call through a pointer.
    pub callees: Vec<Option<Name>>,
}

impl Interface {
    pub fn register(&self, input: Input) -> Option<Reg> {
        self.inputs
            .iter()
            .find(|entry| entry.0 == input)
            .map(|entry| entry.1)
    }
}

#[derive(Default)]
pub struct Entry {
    inputs: Vec<(Input, Operand)>,
    /// The words of the arguments, each fixed to its register.
    arguments: Vec<Operand>,
    lds_addresses: HashMap<Name, u32>,
}

/// `v31` holds the work-item's ids, and more arguments would go on the stack.
const ARGUMENT_REGISTERS: usize = 31;
const STACK_ALIGN: u64 = 16;
const MOST_LDS_BYTES: u64 = 64 << 10;
const MOST_FRAME_BYTES: u64 = 128 << 10;

pub fn is_real_call(op: &Op) -> bool {
    matches!(op, Op::Call(call) if call.name().is_none_or(|name| !name.starts_with("llvm.")))
}

fn check_passing(attributes: &Attributes) -> Covered<()> {
    match ["byval", "byref", "inreg", "inalloca"]
        .into_iter()
        .find(|name| attributes.has(name))
    {
        // Outside kernels a `byref` argument is a plain pointer.
        Some("byref") | None => Ok(()),
        Some(name) => uncovered(format!("`{name}` arguments")),
    }
}

fn check_convention(prefix: &Attributes) -> Covered<()> {
    let is_graphics = |name: &&str| name.starts_with("amdgpu_") && *name != "amdgpu_kernel";
    match prefix
        .as_slice()
        .iter()
        .map(|word| word.name.as_str())
        .find(is_graphics)
    {
        Some(name) => uncovered(format!("the calling convention `{name}`")),
        None => Ok(()),
    }
}

impl Selector<'_> {
    pub fn input(&mut self, input: Input) -> Operand {
        if let Some(&(_, words)) = self.entry.inputs.iter().find(|entry| entry.0 == input) {
            return words;
        }
        let words = self.fresh_in(
            0,
            if input == Input::WorkItems {
                Bank::Vgpr
            } else {
                Bank::Sgpr
            },
            input.words(),
        );
        self.entry.inputs.push((input, words));
        words
    }

    pub fn hidden_arguments(&mut self) -> Operand {
        self.program.interface.has_hidden_arguments = true;
        let arguments = self.input(Input::Arguments);
        self.add(
            arguments,
            arguments.like(
                self.program
                    .interface
                    .argument_bytes
                    .next_multiple_of(8)
                    .into(),
            ),
        )
    }

    pub fn receive_arguments(&mut self) -> Covered<()> {
        let (function, signature) = (self.function, &self.function.signature);
        check_convention(&signature.prefix)?;
        if signature.variadic {
            return uncovered("a variable number of arguments");
        }
        let dimension = |value: Value| match &function[value].op {
            op if is_real_call(op) => 2,
            op if op.intrinsic() == Some(Intrinsic::WorkItemIdZ) => 2,
            op => u32::from(op.intrinsic() == Some(Intrinsic::WorkItemIdY)),
        };
        let interface = &mut self.program.interface;
        interface.is_kernel = is_kernel(signature);
        interface.last_dimension = if interface.is_kernel {
            function
                .all_instructions()
                .map(dimension)
                .max()
                .unwrap_or(0)
        } else {
            2
        };
        if interface.is_kernel {
            self.lay_out_lds()?;
            return self.load_kernel_arguments();
        }
        let mut registers = Vec::new();
        for (argument, parameter) in function.arguments().zip(&signature.parameters) {
            check_passing(&parameter.attributes)?;
            self.source = Some(argument);
            let pieces = self.receive(parameter.ty, &mut registers)?;
            self.values[argument.index()] = Some(
                self.unpack_received(pieces, parameter.ty, &parameter.attributes)?
                    .into(),
            );
        }
        self.entry.arguments = registers;
        Ok(())
    }

    /// Makes the temps for a value that arrives in the VGPRs after `registers`, and adds them there.
    fn receive(&mut self, ty: Type, registers: &mut Vec<Operand>) -> Covered<Vec<Piece>> {
        let pieces = from_registers(&self.leaves(ty)?, |kind| {
            let words: Operand = (0..kind.bits().div_ceil(32))
                .map(|_| self.fresh(Bank::Vgpr, 1)[0])
                .collect();
            for &word in words.iter() {
                registers.push(Operand::from(word).fixed_to(Reg::vgpr(registers.len() as u16)));
            }
            words
        });
        if registers.len() > ARGUMENT_REGISTERS {
            return uncovered("arguments or results of more than 31 registers");
        }
        Ok(pieces)
    }

    fn unpack_received(
        &mut self,
        mut pieces: Vec<Piece>,
        ty: Type,
        attributes: &Attributes,
    ) -> Covered<Vec<Piece>> {
        for (piece, leaf) in pieces.iter_mut().zip(self.leaves(ty)?) {
            let spare = 32_u32.saturating_sub(leaf.kind.bits());
            if attributes.has("zeroext") {
                self.with_leading_zeros(piece.words, spare);
            } else if attributes.has("signext") {
                self.with_sign_bits(piece.words, spare + 1);
            }
            if leaf.kind == Kind::Bool {
                *piece = self.is_odd(*piece).into();
            }
        }
        Ok(pieces)
    }

    /// Adds the words of `value` to `registers`, fixed to the next VGPRs.
    fn pass(
        &mut self,
        value: Value,
        attributes: &Attributes,
        registers: &mut Vec<Operand>,
    ) -> Covered<()> {
        check_passing(attributes)?;
        let (pieces, leaves) = (self.pieces(value)?, self.leaves(self.function[value].ty)?);
        let is_signed = attributes.has("signext");
        for (mut words, kind) in self.registers_for(&pieces, &leaves) {
            if kind == Kind::Bool || kind.bits() < 32 && (is_signed || attributes.has("zeroext")) {
                words = self
                    .resize(words.into(), kind, Kind::Int(32), is_signed)
                    .words;
            }
            for &word in words.iter() {
                registers.push(Operand::from(word).fixed_to(Reg::vgpr(registers.len() as u16)));
            }
        }
        if registers.len() > ARGUMENT_REGISTERS {
            return uncovered("arguments or results of more than 31 registers");
        }
        Ok(())
    }

    fn load_kernel_arguments(&mut self) -> Covered<()> {
        let (function, context) = (self.function, &self.function.context);
        let mut end = 0_u32;
        for parameter in &function.signature.parameters {
            let attributes = &parameter.attributes;
            let referred = attributes
                .get("byref")
                .map(|text| vplay_ir::parse::fragments::ty(text, context).ok());
            let Some(ty) = referred
                .unwrap_or(Some(parameter.ty))
                .filter(|&ty| context.alloc_size(ty) <= 4096)
            else {
                return uncovered("a kernel argument of this type");
            };
            let align = attributes
                .number("align")
                .filter(|_| referred.is_some())
                .unwrap_or(context.align(ty)) as u32;
            let (offset, bytes) = (end.next_multiple_of(align), context.alloc_size(ty) as u32);
            let address_space = parameter
                .ty
                .address_space()
                .filter(|_| referred.is_none() && !ty.is_vector());
            let interface = &mut self.program.interface;
            interface.arguments.push(Argument {
                offset,
                bytes,
                address_space,
                pointee_align: attributes.number("align").unwrap_or(1),
            });
            interface.argument_align = interface.argument_align.max(align);
            end = offset + bytes;
        }
        self.program.interface.argument_bytes = end;
        if end == 0 {
            return Ok(());
        }

        // All are loaded, 16 bytes at a time. What nothing reads is dead code.
        let base = self.input(Input::Arguments);
        let all = self.scalar_load(base, 0, end, Place::CONSTANT);
        for (argument, parameter) in function.arguments().zip(&function.signature.parameters) {
            self.source = Some(argument);
            let offset = self.program.interface.arguments[argument.index()].offset;
            let pieces = if parameter.attributes.has("byref") {
                vec![self.add(base, base.like(offset.into())).into()]
            } else {
                let mut leaves = self.leaves(parameter.ty)?;
                leaves.iter_mut().for_each(|leaf| leaf.bit += 8 * offset);
                self.cut(&all as &[Field], &leaves)
            };
            self.values[argument.index()] = Some(pieces.into());
        }
        Ok(())
    }

    /// Places the local variables that the kernel names. Those whose size the launch gives start after the others.
    fn lay_out_lds(&mut self) -> Covered<()> {
        let (function, context) = (self.function, &self.function.context);
        let mut variables = Vec::new();
        for &operand in function
            .all_instructions()
            .flat_map(|value| function.operands(value))
        {
            if let Some(ConstantKind::Global(name)) =
                function.as_constant(operand).map(|constant| &constant.kind)
                && let Some(variable) = context
                    .variable(name)
                    .filter(|variable| variable.address_space == 3)
                && self.entry.lds_addresses.insert(name.clone(), 0).is_none()
            {
                if variable
                    .initializer
                    .as_ref()
                    .is_some_and(|contents| !contents.is_undefined())
                {
                    return uncovered("local memory with initial contents");
                }
                // More alignment than was asked for allows wider accesses.
                let bytes = context.alloc_size(variable.ty);
                let align = variable
                    .align
                    .unwrap_or(context.align(variable.ty))
                    .max(bytes.min(16).next_power_of_two());
                variables.push((
                    bytes == 0,
                    core::cmp::Reverse(align),
                    bytes % align != 0,
                    bytes,
                    name.clone(),
                ));
            }
        }
        variables.arrange();
        let mut end = 0_u64;
        for (_, core::cmp::Reverse(align), _, bytes, name) in variables {
            let address = end.next_multiple_of(align);
            end = address.saturating_add(bytes);
            if end > MOST_LDS_BYTES {
                return uncovered(
                    "more than the 64 KiB of local memory that a work-group can have",
                );
            }
            self.entry.lds_addresses.insert(name, address as u32);
        }
        self.program.interface.lds_bytes = end as u32;
        Ok(())
    }

    pub fn symbol_address(&mut self, name: &Name) -> Covered<Operand> {
        let prefix = match self.function.context.symbol(name) {
            Some(Symbol::Variable(variable)) if variable.address_space == 3 => {
                return match self.entry.lds_addresses.get(name) {
                    Some(&address) => Ok(imm(address)),
                    None => uncovered("a local-memory variable in a function that is not a kernel"),
                };
            }
            Some(Symbol::Variable(variable)) if matches!(variable.address_space, 0 | 1 | 4) => {
                variable.prefix.clone()
            }
            Some(Symbol::Function(signature)) => signature.prefix.clone(),
            _ => return uncovered(format!("the address of `{name}`")),
        };
        // A symbol that another library could supply is found through the global offset table.
        let is_here = ["private", "internal", "hidden", "protected"]
            .iter()
            .any(|word| prefix.has(word));
        let inst = Inst::new(SymbolAddress, &[], &[]).with_suffix(if is_here {
            "rel32"
        } else {
            "gotpcrel32"
        });
        let address = self.build(Inst {
            extra: Extra::Name(name.clone()),
            ..inst
        })[0];
        if is_here {
            return Ok(address);
        }
        Ok(self
            .scalar_load(address, 0, 8, Place::CONSTANT)
            .iter()
            .map(|field| field.piece.words[0])
            .collect())
    }

    pub fn stack_object(&mut self, alloca: Value, element: Type, align: u64) -> Covered<Operand> {
        let count = self
            .function
            .operands(alloca)
            .first()
            .map_or(Some(1), |&count| self.function.as_signed(count));
        let (Some(count @ 0..), 0, Some(5)) =
            (count, self.block, self.function[alloca].ty.address_space())
        else {
            return uncovered("a stack object whose size is not known when the function starts");
        };
        let offset = u64::from(self.program.interface.frame_bytes).next_multiple_of(align);
        let end = self
            .function
            .context
            .alloc_size(element)
            .saturating_mul(count as u64)
            .saturating_add(offset);
        if end > MOST_FRAME_BYTES || align > STACK_ALIGN {
            return uncovered(
                "stack objects of more than 128 KiB, or aligned to more than 16 bytes",
            );
        }
        self.program.interface.frame_bytes = end as u32;
        let address = self.emit(FrameAddress, &[imm(offset as u32)]);
        Ok(self.with_leading_zeros(address, 8))
    }

    pub fn call_function(&mut self, value: Value, call: &CallSite) -> Covered<Vec<Piece>> {
        let operands = self.function.operands(value);
        check_convention(&call.prefix)?;
        if call.variadic_type.is_some() {
            return uncovered("a call with a variable number of arguments");
        }
        let address = match &call.callee {
            Callee::Direct(name) => self.symbol_address(name)?,
            _ => self.scalar(operands[operands.len() - 1])?,
        };
        if !self.is_scalar(address) {
            return uncovered("a call through a pointer that may differ between lanes");
        }
        // Either the call or the callee's declaration may ask for an extension.
        let declared = call
            .name()
            .and_then(|name| self.function.context.signature(name));
        let mut uses = Vec::new();
        for (at, &argument) in call.arguments(operands).iter().enumerate() {
            let own = call
                .argument_attributes
                .get(at)
                .map_or(&[][..], Attributes::as_slice);
            let of_callee = declared
                .as_ref()
                .and_then(|it| it.parameters.get(at))
                .map_or(&[][..], |it| it.attributes.as_slice());
            self.pass(
                argument,
                &own.iter().chain(of_callee).cloned().collect(),
                &mut uses,
            )?;
        }
        uses.insert(0, self.in_bank(address, Bank::Sgpr));
        for (input, register) in Input::PASSED {
            let words = if input == Input::Arguments {
                self.hidden_arguments()
            } else {
                self.input(input)
            };
            uses.push(words.fixed_to(register));
        }

        let (ty, mut results) = (self.function[value].ty, Vec::new());
        let pieces = self.receive(ty, &mut results)?;
        self.push(Inst::new(Call, &results, &uses));
        self.program.interface.callees.push(call.name().cloned());
        self.unpack_received(pieces, ty, &Attributes::default())
    }

    pub fn leave(&mut self, result: Option<Value>) -> Covered<()> {
        let mut inst = Inst::new(SEndpgm, &[], &[]);
        if !self.program.interface.is_kernel {
            let mut uses = Vec::new();
            if let Some(result) = result {
                self.pass(result, &self.function.signature.prefix, &mut uses)?;
            }
            uses.insert(
                0,
                self.input(Input::ReturnAddress)
                    .fixed_to(Reg::RETURN_ADDRESS),
            );
            inst = Inst::new(Return, &[], &uses);
        }
        self.program.blocks[self.block]
            .tail
            .push(inst.with_source(self.source));
        Ok(())
    }

    /// Now that it is known which inputs the function reads, gives them their registers.
    pub fn finish_entry(&mut self) {
        let mut inputs: Vec<Input> = self.entry.inputs.iter().map(|entry| entry.0).collect();
        let interface = &mut self.program.interface;
        if interface.is_kernel {
            inputs.extend([Input::GroupX, Input::WorkItems]);
            if self.gpu.has_stack_buffer() {
                // Spills are not known yet. The wave's offset comes last, so its place can be kept in any case.
                inputs.extend([Input::StackBuffer, Input::WaveOffset]);
                inputs.extend(
                    (interface.frame_bytes > 0 || !interface.callees.is_empty())
                        .then_some(Input::FlatScratch),
                );
            }
            inputs.arrange();
            inputs.dedup();
            let group_ids = inputs
                .iter()
                .filter(|input| (Input::GroupX..=Input::GroupZ).contains(input))
                .count();
            let mut next = Reg::sgpr(0);
            for input in inputs {
                if input == Input::GroupX && !self.gpu.is_cdna() {
                    // gfx1100 starts a wave of 32 wrongly unless 16 SGPRs are set.
                    next = Reg::sgpr(16 - group_ids as u16);
                }
                interface.inputs.push((
                    input,
                    if input == Input::WorkItems {
                        Reg::vgpr(0)
                    } else {
                        next
                    },
                ));
                next = next.plus(input.words());
            }
        } else {
            interface.inputs = [
                &Input::PASSED[..],
                &[(Input::ReturnAddress, Reg::RETURN_ADDRESS)],
            ]
            .concat();
        }
        let mut defs = core::mem::take(&mut self.entry.arguments);
        defs.extend(
            self.entry
                .inputs
                .iter()
                .filter_map(|&(input, words)| Some(words.fixed_to(interface.register(input)?))),
        );
        self.program.blocks[0]
            .head
            .push(Inst::new(Start, &defs, &[]));
    }
}
