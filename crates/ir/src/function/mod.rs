//! A function in SSA form, and its values. `uses` keeps who uses each, and `layout` their order in blocks.

mod layout;
mod uses;

use crate::order::{Ends, Links};
use crate::{
    Attachments, Constant, Context, Entity, Flags, HashMap, Name, Op, Origin, Signature, Type,
};
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::ops::{Index, IndexMut};
use layout::BlockData;
use smallvec::SmallVec;

crate::entity! {
    /// An argument, constant or instruction of one function. It stays valid in clones of the function.
    Value
}

crate::entity! {
    /// A basic block of one function.
    Block
}

/// The definition of a value. Operands change through the [`Function`], which keeps the lists of users in step.
#[derive(Clone, Debug)]
pub struct Instruction {
    /// What it is.
    pub op: Op,
    /// The type of its result.
    pub ty: Type,
    /// The flags after its opcode.
    pub flags: Flags,
    /// The name asked for. Names may repeat; the printer numbers the later ones.
    pub name: Name,
    /// A terminator's successors, or a PHI's predecessors.
    pub blocks: SmallVec<[Block; 2]>,
    /// Its metadata.
    pub metadata: Attachments,
    /// Where it came from.
    pub origin: Origin,
    operands: SmallVec<[Value; 4]>,
    users: SmallVec<[Value; 4]>,
    /// Where in `users` the last search ended, if that list is long.
    last_found: u32,
    parent: Option<Block>,
}

impl Instruction {
    /// An unnamed instruction with no flags, to give to [`Function::create`] or a builder.
    pub fn new(op: Op, ty: Type, operands: &[Value]) -> Instruction {
        Instruction {
            op,
            ty,
            flags: Flags::NONE,
            name: Name::default(),
            blocks: SmallVec::new(),
            metadata: Attachments::default(),
            origin: Origin::default(),
            operands: SmallVec::from_slice(operands),
            users: SmallVec::new(),
            last_found: 0,
            parent: None,
        }
    }

    /// A copy with other operands, which may belong to another function.
    pub fn with_operands(&self, operands: &[Value]) -> Instruction {
        Instruction {
            flags: self.flags,
            name: self.name.clone(),
            blocks: self.blocks.clone(),
            metadata: self.metadata.clone(),
            origin: self.origin,
            ..Instruction::new(self.op.clone(), self.ty, operands)
        }
    }

    /// Its operands, in the order that [`Op`] gives.
    pub fn operands(&self) -> &[Value] {
        &self.operands
    }
}

/// A function with a body. Index it with a [`Value`] for that value's [`Instruction`].
#[derive(Clone, Debug)]
pub struct Function {
    /// What it shares with its module.
    pub context: Rc<Context>,
    /// Its name, types and attributes. Change them through `Rc::make_mut`.
    pub signature: Rc<Signature>,
    values: Vec<Instruction>,
    constants: HashMap<Rc<Constant>, Value>,
    blocks: Vec<BlockData>,
    value_links: Links<Value>,
    block_links: Links<Block>,
    block_order: Ends<Block>,
}

impl Index<Value> for Function {
    type Output = Instruction;

    #[inline]
    fn index(&self, value: Value) -> &Instruction {
        crate::entry(&self.values, value)
    }
}

impl IndexMut<Value> for Function {
    #[inline]
    fn index_mut(&mut self, value: Value) -> &mut Instruction {
        crate::entry_mut(&mut self.values, value)
    }
}

impl Function {
    /// A function with unnamed arguments and no blocks.
    pub fn new(context: Rc<Context>, signature: Rc<Signature>) -> Function {
        let arguments = signature.parameters.iter().zip(0..);
        Function {
            values: arguments
                .map(|(parameter, at)| Instruction::new(Op::Argument(at), parameter.ty, &[]))
                .collect(),
            context,
            signature,
            constants: HashMap::default(),
            blocks: Vec::new(),
            value_links: Links::default(),
            block_links: Links::default(),
            block_order: Ends::default(),
        }
    }

    /// Its arguments, in order.
    pub fn arguments(&self) -> impl ExactSizeIterator<Item = Value> + use<> {
        (0..self.signature.parameters.len()).map(Value::new)
    }

    /// One more than the highest index of a value, erased ones included.
    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    /// Gives back the room that was kept for more values.
    pub(crate) fn shrink_to_fit(&mut self) {
        self.values.shrink_to_fit();
    }

    /// Makes an instruction that is in no block yet.
    pub fn create(&mut self, mut instruction: Instruction) -> Value {
        let value = Value::new(self.values.len());
        (instruction.parent, instruction.users) = (None, SmallVec::new());
        for &operand in &instruction.operands {
            self.add_use(operand, value);
        }
        self.values.push(instruction);
        value
    }

    /// The one value that stands for `constant`.
    pub fn constant(&mut self, constant: Constant) -> Value {
        if let Some(&value) = self.constants.get(&constant) {
            return value;
        }
        let constant = Rc::new(constant);
        let value = self.create(Instruction::new(
            Op::Constant(constant.clone()),
            constant.ty,
            &[],
        ));
        self.constants.insert(constant, value);
        value
    }

    /// The integer constant `value` of type `ty`, in every lane.
    pub fn int(&mut self, ty: Type, value: i128) -> Value {
        self.constant(Constant::int(ty, value))
    }

    /// `poison`.
    pub fn poison(&mut self, ty: Type) -> Value {
        self.constant(Constant::poison(ty))
    }

    /// The constant that `value` is.
    pub fn as_constant(&self, value: Value) -> Option<&Constant> {
        if let Op::Constant(constant) = &self[value].op {
            Some(constant)
        } else {
            None
        }
    }

    /// The signed value of an integer constant, or of every lane of one.
    pub fn as_signed(&self, value: Value) -> Option<i128> {
        self.as_constant(value)?.as_signed()
    }
}
