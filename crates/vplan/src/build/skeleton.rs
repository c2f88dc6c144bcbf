//! Copies the scalar loop into a plan, recipe for instruction, and sets the skeleton around it.

use super::{Construction, Request};
use crate::plan::{BlockId, BlockKind, Kind, Label, Opcode, Plan, RecipeId, ValueId};
use alloc::vec::Vec;
use smallvec::SmallVec;
use vplay_analysis::Scev;
use vplay_ir::{BinaryOp, Block, ElementCount, Flags, HashMap, Intrinsic, Name, Op, Value};

pub(super) const PURPOSE: &str =
    "Copies the loop's blocks and instructions into a region, and adds the counter and the blocks around it.";

pub(super) fn copy_loop<'a>(request: Request<'a>, vfs: &[ElementCount]) -> Construction<'a> {
    let subject = request.subject;
    let mut plan = Plan::new(subject.function.context.clone(), subject.candidate.count.ty);
    (plan.vfs, plan.remainder, plan.first_id) = (vfs.to_vec(), request.remainder, request.first_id);
    let (recipes, blocks) = Default::default();
    let mut this = Construction { request, subject, plan, recipes, blocks, header_mask: None, hand_back: None };
    this.decide(ElementCount::is_scalar);
    this.decide(|vf| vf.scalable);
    let candidate = subject.candidate;
    this.wrap(this.plan.skeleton.entry, this.preheader());
    this.wrap(this.plan.skeleton.scalar_header, candidate.header);
    this.plan.counts.trips = match request.resumption {
        Some(resumption) => this.plan.live_in(subject.function, resumption.trips),
        None => this.expand(candidate.count.trips),
    };
    let region = this.copy_blocks();
    this.add_counter();
    this.connect_skeleton(region);
    this
}

impl Construction<'_> {
    fn preheader(&self) -> Block {
        self.request.resumption.map_or(self.subject.candidate.preheader, |resumption| resumption.preheader)
    }

    fn wrap(&mut self, block: BlockId, wrapped: Block) {
        self.plan[block].kind = BlockKind::Ir(wrapped);
        self.plan[block].name = self.subject.function.block_name(wrapped).clone();
    }

    /// The value of an invariant expression.
    pub(super) fn expand(&mut self, expression: Scev) -> ValueId {
        let (scev, entry) = (&self.subject.candidate.analysis.scev, self.plan.skeleton.entry);
        if let Some(number) = scev.as_constant(expression) {
            return self.plan.int(scev.ty(expression), number.into());
        }
        if let Some(value) = scev.as_value(expression).filter(|&value| !self.subject.defines(value)) {
            return self.plan.live_in(self.subject.function, value);
        }
        let kind = Kind::ExpandScev(expression);
        let known = self.plan.recipes(entry).find(|&recipe| self.plan[recipe].kind == kind);
        let recipe = known.unwrap_or_else(|| self.plan.at_end(entry).recipe(kind, &[], &[scev.ty(expression)]));
        self.plan.result(recipe)
    }

    fn copy_blocks(&mut self) -> BlockId {
        let (function, candidate, header) = (self.subject.function, self.subject.candidate, self.plan.skeleton.header);
        for &block in self.subject.blocks() {
            let name =
                Some(function.block_name(block).clone()).filter(|name| !name.is_empty()).unwrap_or(Name::from("bb"));
            let copy =
                if block == candidate.header { header } else { self.plan.add_block(name, BlockKind::Basic, None) };
            self.blocks.push((block, copy));
        }
        let copies: HashMap<Block, BlockId> = self.blocks.iter().copied().collect();
        let mut phis = Vec::new();
        for (block, copy) in self.blocks.clone() {
            for instruction in function.instructions(block) {
                match &function[instruction].op {
                    Op::Phi => phis.push((instruction, self.copy_instruction(copy, instruction, Kind::WidenPhi, &[]))),
                    op if op.is_terminator() => self.copy_terminator(block, instruction, &copies),
                    _ => self.copy_operation(copy, instruction),
                }
            }
        }
        let originals: HashMap<BlockId, Block> = self.blocks.iter().map(|&(block, copy)| (copy, block)).collect();
        for (phi, recipe) in phis {
            let block = self.plan.block_of(recipe);
            let incoming: Vec<Value> = match block == header {
                true => [self.preheader(), candidate.latch]
                    .iter()
                    .filter_map(|&from| function.incoming_from(phi, from))
                    .collect(),
                false => self.plan[block]
                    .predecessors
                    .iter()
                    .filter_map(|from| function.incoming_from(phi, originals[from]))
                    .collect(),
            };
            for value in incoming {
                let operand = self.value(value);
                self.plan.add_operand(recipe, operand);
            }
        }
        self.plan.add_region("vector loop", header, copies[&candidate.latch], false)
    }

    fn copy_operation(&mut self, block: BlockId, instruction: Value) {
        let source = &self.subject.function[instruction];
        if let Some(expression) = self.subject.rebuilt(instruction) {
            let value = self.expand(expression);
            self.copy_instruction(block, instruction, Kind::Blend, &[value]);
        } else if source
            .op
            .intrinsic()
            .is_none_or(|intrinsic| !intrinsic.is_hint() || self.keeps_hint(intrinsic, instruction))
        {
            let operands: SmallVec<[ValueId; 4]> =
                source.operands().iter().map(|&operand| self.value(operand)).collect();
            self.copy_instruction(block, instruction, source.op.clone().into(), &operands);
        }
    }

    /// An assumption holds only in lanes that are known to reach it.
    fn keeps_hint(&self, intrinsic: Intrinsic, call: Value) -> bool {
        let candidate = self.subject.candidate;
        let every_lane_runs = !self.plan.folds_tail()
            && candidate.early_exits.is_empty()
            && !candidate.hands_back
            && !self.plan.vf().scalable;
        intrinsic == Intrinsic::Assume && every_lane_runs && !self.subject.is_predicated(call)
    }

    fn copy_instruction(&mut self, block: BlockId, instruction: Value, kind: Kind, operands: &[ValueId]) -> RecipeId {
        let source = &self.subject.function[instruction];
        let types = if source.ty.is_void() { &[][..] } else { &[source.ty] };
        let recipe = self.plan.at_end(block).flagged(source.flags).recipe(kind, operands, types);
        self.plan[recipe].is_single = false;
        self.stand_for(recipe, instruction);
        self.recipes.insert(instruction, recipe);
        recipe
    }

    /// Keeps the edges inside the loop. A countable exit is never taken in the vector loop, so it is simply cut.
    fn copy_terminator(&mut self, block: Block, terminator: Value, copies: &HashMap<Block, BlockId>) {
        let (source, candidate, copy) = (&self.subject.function[terminator], self.subject.candidate, copies[&block]);
        let mut operands: SmallVec<[ValueId; 4]> =
            source.operands().iter().map(|&operand| self.value(operand)).collect();
        let inside = |to: &Block| copies.get(to).filter(|_| *to != candidate.header);
        source.blocks.iter().filter_map(inside).for_each(|&to| self.plan.connect(copy, to));
        if source.op == Op::Switch {
            // A switch leaves the loop only for `unreachable`. If that is its default, its first case takes over.
            let cases = source.blocks.iter().zip(&operands).filter(|case| inside(case.0).is_some()).skip(1);
            operands = [operands[0]].into_iter().chain(cases.map(|case| *case.1)).collect();
        }
        if candidate.early_exits.contains(&block) {
            if copies.contains_key(&source.blocks[0]) {
                operands[0] = self.plan.at_end(copy).not(operands[0]);
            }
            self.copy_instruction(copy, terminator, Opcode::ExitIf.into(), &operands);
        } else if self.plan[copy].successors.len() > 1 {
            let opcode = if source.op == Op::Switch { Opcode::Ir(Op::Switch) } else { Opcode::BranchOnCond };
            self.copy_instruction(copy, terminator, opcode.into(), &operands);
        }
    }

    fn add_counter(&mut self) {
        let (header, latch, counts) = (self.plan.skeleton.header, self.plan.latch(), self.plan.counts);
        let zero = self.plan.int(self.plan.count_type(), 0);
        let first = self.plan.recipes(header).next();
        let counter = self.plan.at_end(header).recipe(Kind::CanonicalIv, &[zero], &[self.subject.candidate.count.ty]);
        self.plan.place(counter, header, first);
        // A folded loop rounds its count up, which may wrap to 0.
        let flags = if self.plan.folds_tail() { Flags::NONE } else { Flags::NUW };
        let index = self.plan.result(counter);
        let mut builder = self.plan.at_end(latch);
        let next = builder.named("index.next").flagged(flags).binary(BinaryOp::Add, index, counts.vf_x_uf);
        let branch = builder.effect(Opcode::BranchOnCount, &[next, counts.vector_trips]);
        self.plan.add_operand(counter, next);
        if let Some(back_edge) = self.subject.function.terminator(self.subject.candidate.latch) {
            self.stand_for(branch, back_edge);
            for recipe in [counter].into_iter().chain(self.plan.definer(next)) {
                (self.plan[recipe].origin, self.plan[recipe].metadata) =
                    (self.plan[branch].origin, self.plan[branch].metadata.clone());
            }
        }
    }

    fn connect_skeleton(&mut self, region: BlockId) {
        let (function, candidate, skeleton) = (self.subject.function, self.subject.candidate, self.plan.skeleton);
        if let Some(exit) = candidate.exit {
            let block = self.add_exit(exit, skeleton.middle);
            for (phi, value) in
                function.phis(exit).filter_map(|phi| Some((phi, function.incoming_from(phi, candidate.latch)?)))
            {
                let value = self.value(value);
                let last = self.final_value(value);
                self.add_ir_phi(block, phi, last);
            }
        }
        self.plan.connect(skeleton.middle, skeleton.scalar_preheader);
        self.plan.connect(skeleton.entry, skeleton.scalar_preheader);
        self.plan.connect(skeleton.entry, skeleton.vector_preheader);
        self.plan.connect(skeleton.vector_preheader, region);
        self.plan.connect(region, skeleton.middle);
        self.plan.connect(skeleton.scalar_preheader, skeleton.scalar_header);
        for phi in function.phis(candidate.header) {
            let operands = self.plan.operands(self.recipe(phi));
            let last = self.final_value(operands[1]);
            let resume = self.plan.at_end(skeleton.scalar_preheader).emit(Opcode::Phi, &[last, operands[0]]);
            self.plan[resume].label = Label::Named(candidate.resume_name(phi));
            self.add_ir_phi(skeleton.scalar_header, phi, resume);
        }
    }

    /// The plan's block for an exit block, reached from `from`.
    pub(super) fn add_exit(&mut self, exit: Block, from: BlockId) -> BlockId {
        let known = self.plan[self.plan.skeleton.middle].successors.first().copied();
        let block = known.filter(|&block| self.plan[block].kind == BlockKind::Ir(exit));
        let block = block.unwrap_or_else(|| self.plan.add_block("", BlockKind::Basic, None));
        self.wrap(block, exit);
        self.plan.connect(from, block);
        block
    }

    /// Gives the PHI `phi` of a wrapped block `value` for that block's newest edge.
    pub(super) fn add_ir_phi(&mut self, block: BlockId, phi: Value, value: ValueId) {
        let known = self.plan.recipes(block).find(|&recipe| self.plan[recipe].source == Some(phi));
        let recipe = known.unwrap_or_else(|| self.plan.at_end(block).effect(Kind::IrPhi, &[]));
        self.stand_for(recipe, phi);
        self.plan.add_operand(recipe, value);
    }
}
