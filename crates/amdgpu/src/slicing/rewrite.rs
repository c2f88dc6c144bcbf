//! Replaces one PHI by a PHI for each slice.

use super::Slice;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use vplay_ir::{
    Attachments, Block, Builder, Constant, ConstantExpression, ConstantKind, Flags, Function, HashMap, HashSet,
    Instruction, Intrinsic, Lane, Name, Op, Origin, Position, Role, Type, Value, print,
};

/// What lasts from one PHI of a function to the next.
pub(super) struct Rewriter {
    /// LLVM numbers clashing names as they are made, which is not the order of the text.
    names: HashSet<Name>,
    clashes: u64,
    /// Where each name is put together.
    buffer: String,
    /// The last PHI of each block seen, so that a block with many is searched once.
    last_phis: HashMap<Block, Value>,
}

impl Rewriter {
    pub fn new(function: &Function) -> Rewriter {
        let names = function.all_instructions().map(|value| &function[value].name);
        let names = names.filter(|name| name.starts_with("largephi.")).cloned().collect();
        Rewriter { names, clashes: 0, buffer: String::new(), last_phis: HashMap::default() }
    }

    /// Whether every extract and insert that `phi` needs has a valid place.
    pub fn has_room(&self, function: &Function, phi: Value) -> bool {
        let is_full = |block| function.terminator(block).is_none_or(|last| function[last].op.is_exception_pad());
        let is_blocked = |(block, value)| {
            is_full(block) || function.terminator(block) == Some(value) && !matches!(function[value].op, Op::Invoke(_))
        };
        !function.block_of(phi).is_none_or(is_full) && !function.incoming(phi).any(is_blocked)
    }

    pub fn replace(&mut self, function: &mut Function, phi: Value, slices: &[Slice]) {
        let block = Position::before(function, phi).block;
        split_invoke_edges(function, phi, block);
        let mut last_phi = *self.last_phis.entry(block).or_insert_with(|| function.phis(block).last().unwrap_or(phi));
        let edges: Vec<(Block, Value)> = function.incoming(phi).collect();
        let whole = function[phi].origin;
        let mut extracts = HashMap::default();
        let mut parts = Vec::with_capacity(slices.len());
        for (number, slice) in slices.iter().enumerate() {
            let before = function.next(last_phi);
            let mut part = Instruction::new(Op::Phi, slice.ty, &[]);
            (part.origin, part.metadata) = (slice_origin(whole, slice), location(function, before));
            last_phi = Builder::new(function, Position { block, before }).insert(part);
            parts.push(last_phi);
            // An edge that repeats must bring the same value; one value from two blocks needs two extracts.
            extracts.clear();
            for (position, &edge) in edges.iter().enumerate() {
                let suffix = number * edges.len() + position;
                let extract =
                    *extracts.entry(edge).or_insert_with(|| self.extract(function, edge, slice, whole, suffix));
                function.add_incoming(last_phi, edge.0, extract);
            }
        }
        self.last_phis.insert(block, last_phi);
        let vector = self.reassemble(function, phi, slices, &parts);
        function.replace_all_uses(phi, vector);
        function.erase(phi);
    }

    /// Builds the vector of `phi` from the PHIs of its slices, which are the last in their block.
    fn reassemble(&mut self, function: &mut Function, phi: Value, slices: &[Slice], parts: &[Value]) -> Value {
        let (block, whole) = (Position::before(function, phi).block, function[phi].origin);
        let first = parts.last().and_then(|&last| function.next(last));
        let before = first
            .and_then(|first| if function[first].op.is_exception_pad() { function.next(first) } else { Some(first) });
        let ty = function[phi].ty;
        let mut vector = function.poison(ty);
        let mut builder = Builder::new(function, Position { block, before });
        builder.metadata = location(builder.function, first);
        // All slices of several elements have one type, and so one overload.
        let mut insert = None;
        for (number, (slice, &part)) in slices.iter().zip(parts).enumerate() {
            let index = builder.int(Type::I64, slice.first.into());
            builder.origin = slice_origin(whole, slice);
            builder.named(self.unique_name("largephi.insertslice", number));
            vector = if slice.count > 1 {
                let arguments = [vector, part, index];
                let call =
                    insert.get_or_insert_with(|| Rc::new(builder.overload(Intrinsic::VectorInsert, ty, &arguments)));
                builder.build(Op::Call(call.clone()), ty, &arguments)
            } else {
                builder.insert_element(vector, part, index)
            };
        }
        vector
    }

    fn extract(
        &mut self,
        function: &mut Function,
        edge: (Block, Value),
        slice: &Slice,
        whole: Origin,
        suffix: usize,
    ) -> Value {
        let (block, value) = edge;
        if let Some(constant) = function.as_constant(value).and_then(|constant| slice_constant(constant, slice)) {
            return function.constant(constant);
        }
        let position = Position::before_terminator(function, block);
        let mut builder = Builder::new(function, position);
        builder.origin = slice_origin(whole, slice);
        builder.metadata =
            location(builder.function, builder.function.block_of(value).map(|_| value).or(position.before));
        builder.named(self.unique_name("largephi.extractslice", suffix));
        if slice.count > 1 {
            let mask: Rc<[i32]> = (0..slice.count).map(|lane| (slice.first + lane) as i32).collect();
            return builder.shuffle(value, None, mask);
        }
        let index = builder.int(Type::I64, slice.first.into());
        builder.extract_element(value, index)
    }

    fn unique_name(&mut self, stem: &str, number: usize) -> Name {
        self.buffer.clear();
        self.buffer.push_str(stem);
        print::unsigned(&mut self.buffer, number as u64);
        let length = self.buffer.len();
        while self.names.contains(self.buffer.as_str()) {
            self.clashes += 1;
            self.buffer.truncate(length);
            print::unsigned(&mut self.buffer, self.clashes);
        }
        let name = Name::new(&self.buffer);
        self.names.insert(name.clone());
        name
    }
}

/// An `invoke` defines its result only on its normal edge, so that edge gets a block for the extracts.
fn split_invoke_edges(function: &mut Function, phi: Value, block: Block) {
    let invokes: Vec<_> = function.incoming(phi).filter(|edge| function.terminator(edge.0) == Some(edge.1)).collect();
    for (predecessor, invoke) in invokes {
        let between = function.add_block("largephi.edge");
        function.move_block(between, function.next_block(predecessor));
        function.retarget(predecessor, block, between);
        function.replace_predecessor(block, predecessor, between);
        let origin = Origin { role: Role::Slice, ..function[invoke].origin };
        let jump = Builder::new(function, Position::end_of(between)).jump(block);
        function[jump].origin = origin;
    }
}

fn slice_constant(vector: &Constant, slice: &Slice) -> Option<Constant> {
    let lane = |index: u32| match &vector.kind {
        ConstantKind::Global(_) => Some(Constant { ty: vector.ty.element(), kind: vector.kind.clone() }),
        ConstantKind::Expression(_) if slice.count == 1 => {
            let operands = [vector.clone(), Constant::int(Type::I64, index.into())].into();
            let expression = ConstantExpression { op: Op::ExtractElement, flags: Flags::NONE, operands };
            Some(Constant { ty: slice.ty, kind: ConstantKind::Expression(Rc::new(expression)) })
        }
        _ => vector.lane(index),
    };
    if slice.count == 1 {
        return lane(slice.first);
    }
    Some(Constant::elements(slice.ty, (slice.first..slice.first + slice.count).map(lane).collect::<Option<_>>()?))
}

fn slice_origin(whole: Origin, slice: &Slice) -> Origin {
    let lane = (slice.count == 1).then_some(Lane::FromStart(slice.first as u16));
    Origin { role: Role::Slice, lane, ..whole }
}

/// The debug location of an instruction, alone.
fn location(function: &Function, instruction: Option<Value>) -> Attachments {
    let mut metadata = instruction.map(|value| function[value].metadata.clone()).unwrap_or_default();
    metadata.retain(|kind, _| kind == "dbg");
    metadata
}
