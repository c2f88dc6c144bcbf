//! A function in SSA form: its values, who uses them, and their order in blocks.

use crate::order::{Ends, Links};
use crate::{Attachments, Constant, Context, Entity, Flags, HashMap, Name, Op, Origin, Signature, Type};
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::ops::{Index, IndexMut};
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

#[derive(Clone, Debug)]
struct BlockData {
    name: Name,
    instructions: Ends<Value>,
    is_placed: bool,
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
        &self.values[value.index()]
    }
}

impl IndexMut<Value> for Function {
    #[inline]
    fn index_mut(&mut self, value: Value) -> &mut Instruction {
        &mut self.values[value.index()]
    }
}

/// Values and their uses.
impl Function {
    /// A function with unnamed arguments and no blocks.
    pub fn new(context: Rc<Context>, signature: Rc<Signature>) -> Function {
        let arguments = signature.parameters.iter().zip(0..);
        Function {
            values: arguments.map(|(parameter, at)| Instruction::new(Op::Argument(at), parameter.ty, &[])).collect(),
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
    pub fn shrink_to_fit(&mut self) {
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
        let value = self.create(Instruction::new(Op::Constant(constant.clone()), constant.ty, &[]));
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
        if let Op::Constant(constant) = &self[value].op { Some(constant) } else { None }
    }

    /// The signed value of an integer constant, or of every lane of one.
    pub fn as_signed(&self, value: Value) -> Option<i128> {
        self.as_constant(value)?.as_signed()
    }

    /// The operands of `value`.
    pub fn operands(&self, value: Value) -> &[Value] {
        &self[value].operands
    }

    /// The instructions that use `value`, once per use, in no set order. Constants do not know theirs.
    pub fn users(&self, value: Value) -> &[Value] {
        &self[value].users
    }

    fn add_use(&mut self, value: Value, user: Value) {
        if !matches!(self[value].op, Op::Constant(_)) {
            self[value].users.push(user);
        }
    }

    fn remove_use(&mut self, value: Value, user: Value) {
        let users = &mut self[value].users;
        if let Some(position) = users.iter().rposition(|&other| other == user) {
            users.swap_remove(position);
        }
    }

    /// Makes `operand` the operand of `user` at `position`.
    pub fn set_operand(&mut self, user: Value, position: usize, operand: Value) {
        let old = core::mem::replace(&mut self[user].operands[position], operand);
        self.remove_use(old, user);
        self.add_use(operand, user);
    }

    /// Replaces all operands of `user`.
    pub fn set_operands(&mut self, user: Value, operands: &[Value]) {
        for old in core::mem::replace(&mut self[user].operands, SmallVec::from_slice(operands)) {
            self.remove_use(old, user);
        }
        for &operand in operands {
            self.add_use(operand, user);
        }
    }

    /// Makes every user of `old`, which is no constant, use `new`.
    pub fn replace_all_uses(&mut self, old: Value, new: Value) {
        for user in core::mem::take(&mut self[old].users) {
            if let Some(operand) = self[user].operands.iter_mut().find(|operand| **operand == old) {
                *operand = new;
                self.add_use(new, user);
            }
        }
    }

    /// The edges of a PHI.
    pub fn incoming(&self, phi: Value) -> impl Iterator<Item = (Block, Value)> + Clone {
        self[phi].blocks.iter().copied().zip(self[phi].operands.iter().copied())
    }

    /// What a PHI receives from `predecessor`.
    pub fn incoming_from(&self, phi: Value, predecessor: Block) -> Option<Value> {
        self.incoming(phi).find(|edge| edge.0 == predecessor).map(|edge| edge.1)
    }

    /// Adds an edge to a PHI, or a case to a switch.
    pub fn add_incoming(&mut self, phi: Value, block: Block, value: Value) {
        self[phi].blocks.push(block);
        self[phi].operands.push(value);
        self.add_use(value, phi);
    }

    /// Removes the edge of a PHI at `position`.
    pub fn remove_incoming(&mut self, phi: Value, position: usize) {
        self[phi].blocks.remove(position);
        let value = self[phi].operands.remove(position);
        self.remove_use(value, phi);
    }
}

/// The order of instructions.
impl Function {
    /// The block that holds `value`; `None` for arguments, constants and erased instructions.
    pub fn block_of(&self, value: Value) -> Option<Block> {
        self[value].parent
    }

    /// Whether `value` can be an operand: it is an argument, a constant, or an instruction in a block.
    pub fn is_available(&self, value: Value) -> bool {
        self[value].parent.is_some() || matches!(self[value].op, Op::Argument(_) | Op::Constant(_))
    }

    /// The instructions of `block`, in order.
    pub fn instructions(&self, block: Block) -> impl DoubleEndedIterator<Item = Value> + Clone {
        self.value_links.iter(self.blocks[block.index()].instructions)
    }

    /// Every instruction, in the order of the text.
    pub fn all_instructions(&self) -> impl DoubleEndedIterator<Item = Value> {
        self.blocks().flat_map(|block| self.instructions(block))
    }

    /// The PHIs of `block`.
    pub fn phis(&self, block: Block) -> impl Iterator<Item = Value> + Clone {
        self.instructions(block).take_while(|&value| self[value].op.is_phi())
    }

    /// The first instruction of `block` that is no PHI.
    pub fn first_non_phi(&self, block: Block) -> Option<Value> {
        self.instructions(block).find(|&value| !self[value].op.is_phi())
    }

    /// The instruction that ends `block`.
    pub fn terminator(&self, block: Block) -> Option<Value> {
        self.blocks[block.index()].instructions.last.filter(|&last| self[last].op.is_terminator())
    }

    /// The instruction after `value` in its block.
    pub fn next(&self, value: Value) -> Option<Value> {
        self.value_links.next[value]
    }

    /// The instruction before `value` in its block.
    pub fn previous(&self, value: Value) -> Option<Value> {
        self.value_links.previous[value]
    }

    /// Moves `value` into `block`, ahead of `before` or at the end.
    pub fn place(&mut self, value: Value, block: Block, before: Option<Value>) {
        if before != Some(value) {
            self.unplace(value);
            self.value_links.insert(&mut self.blocks[block.index()].instructions, value, before);
            self[value].parent = Some(block);
        }
    }

    fn unplace(&mut self, value: Value) {
        if let Some(block) = self[value].parent.take() {
            self.value_links.remove(&mut self.blocks[block.index()].instructions, value);
        }
    }

    /// Removes an instruction, which stops using its operands. Its users must go too.
    pub fn erase(&mut self, value: Value) {
        self.unplace(value);
        self.set_operands(value, &[]);
        self[value].blocks.clear();
    }
}

/// Blocks and their order.
impl Function {
    /// Adds an empty block at the end.
    pub fn add_block(&mut self, name: impl Into<Name>) -> Block {
        let block = Block::new(self.blocks.len());
        self.blocks.push(BlockData { name: name.into(), instructions: Ends::default(), is_placed: true });
        self.block_links.insert(&mut self.block_order, block, None);
        block
    }

    /// Moves `block` ahead of `before`, or to the end.
    pub fn move_block(&mut self, block: Block, before: Option<Block>) {
        if before != Some(block) {
            self.block_links.remove(&mut self.block_order, block);
            self.block_links.insert(&mut self.block_order, block, before);
        }
    }

    /// Removes a block and its instructions. Branches to it, and PHI edges from it, must go too.
    pub fn erase_block(&mut self, block: Block) {
        while let Some(last) = self.blocks[block.index()].instructions.last {
            self.erase(last);
        }
        if core::mem::take(&mut self.blocks[block.index()].is_placed) {
            self.block_links.remove(&mut self.block_order, block);
        }
    }

    /// Whether `block` has not been erased.
    pub fn has_block(&self, block: Block) -> bool {
        self.blocks[block.index()].is_placed
    }

    /// The blocks, in the order of the text.
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = Block> + Clone {
        self.block_links.iter(self.block_order)
    }

    /// The block after `block` in the text.
    pub fn next_block(&self, block: Block) -> Option<Block> {
        self.block_links.next[block]
    }

    /// One more than the highest index of a block, erased ones included.
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// The first block.
    pub fn entry(&self) -> Block {
        self.block_order.first.expect("a function has a block")
    }

    /// The name asked for. Names may repeat; the printer numbers the later ones.
    pub fn block_name(&self, block: Block) -> &Name {
        &self.blocks[block.index()].name
    }

    /// Renames a block.
    pub fn set_block_name(&mut self, block: Block, name: impl Into<Name>) {
        self.blocks[block.index()].name = name.into();
    }

    /// Where `block` branches to, once per edge.
    pub fn successors(&self, block: Block) -> &[Block] {
        self.terminator(block).map_or(&[], |terminator| &self[terminator].blocks)
    }

    /// Makes the edges from `block` to `old` go to `new`. PHIs do not change.
    pub fn retarget(&mut self, block: Block, old: Block, new: Block) {
        if let Some(terminator) = self.terminator(block) {
            self.replace_block(terminator, old, new);
        }
    }

    /// Makes the PHIs of `block` receive from `new` what they received from `old`.
    pub fn replace_predecessor(&mut self, block: Block, old: Block, new: Block) {
        let mut cursor = self.blocks[block.index()].instructions.first;
        while let Some(phi) = cursor.filter(|&value| self[value].op.is_phi()) {
            self.replace_block(phi, old, new);
            cursor = self.next(phi);
        }
    }

    fn replace_block(&mut self, value: Value, old: Block, new: Block) {
        self[value].blocks.iter_mut().filter(|block| **block == old).for_each(|block| *block = new);
    }
}
