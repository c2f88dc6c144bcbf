//! Legality: which loops can be vectorized, and everything that their plans will need to know.

mod beyond;
mod branches;
mod candidate;
mod instructions;
mod memory;
mod ordering;
mod outer;
pub(crate) mod scalable;

pub(crate) use beyond::plan_steps_beyond_llvm;
pub use candidate::Candidate;

use crate::Subject;
use crate::hints::Hints;
use crate::remark::{Refusal, Remark};
use alloc::vec::Vec;
use core::cell::LazyCell;
use vplay_analysis::Analyses;
use vplay_ir::print::Names;
use vplay_ir::{Block, Function, LoopId, Span};
use vplay_target::Target;

/// A loop that vplay looks at: an innermost one, or an outer one that a hint asks for.
#[derive(Clone, Debug)]
pub struct SourceLoop {
    /// The loop.
    pub id: LoopId,
    /// Its header.
    pub header: Block,
    /// Its place in the source.
    pub span: Span,
    /// What its plans need, or why it must stay scalar.
    pub verdict: Result<Candidate, Remark>,
    /// The same loop with its accesses reordered, if that allows more lanes.
    pub reordered: Option<Candidate>,
}

/// The analysis of a prepared function's loops. It holds for every VF and UF.
#[derive(Clone, Debug)]
pub struct FunctionLoops {
    /// The function's dominators and loops.
    pub analyses: Analyses,
    /// The loops, in the order of the text.
    pub loops: Vec<SourceLoop>,
    /// Whose legality and costs apply.
    pub target: Target,
    /// Whether steps that LLVM 22 would not take are left out.
    pub as_llvm: bool,
}

impl FunctionLoops {
    /// One of its legal loops, in the function that was analysed.
    pub fn subject<'a>(&'a self, function: &'a Function, candidate: &'a Candidate) -> Subject<'a> {
        Subject { function, analyses: &self.analyses, candidate, target: self.target, as_llvm: self.as_llvm }
    }
}

/// The loop being judged.
#[derive(Clone, Copy)]
struct Site<'a> {
    function: &'a Function,
    analyses: &'a Analyses,
    id: LoopId,
    span: Span,
    hints: Hints,
    target: Target,
    as_llvm: bool,
}

impl<'a> Site<'a> {
    fn subject<'b>(&self, candidate: &'b Candidate) -> Subject<'b>
    where
        'a: 'b,
    {
        Subject {
            function: self.function,
            analyses: self.analyses,
            candidate,
            target: self.target,
            as_llvm: self.as_llvm,
        }
    }

    fn instructions(&self) -> impl Iterator<Item = vplay_ir::Value> + use<'a> {
        let function = self.function;
        self.analyses.loops[self.id].blocks.iter().flat_map(|&block| function.instructions(block))
    }

    fn defines(&self, value: vplay_ir::Value) -> bool {
        self.analyses.loops.defines(self.function, self.id, value)
    }

    /// The loop as it is, and reordered if that allows more lanes.
    fn judge(&self) -> Result<(Candidate, Option<Candidate>), Refusal> {
        instructions::check(self)?;
        if !self.analyses.loops[self.id].children.is_empty() {
            return Ok((outer::candidate(self)?, None));
        }
        let in_order = memory::candidate(self, Vec::new())?;
        let verdict = ordering::check(self.subject(&in_order)).and_then(|()| memory::check(&in_order));
        let most_lanes = in_order.analysis.memory.max_safe_lanes;
        let reordered = (verdict.is_err() || most_lanes.is_some()).then(|| self.reordered(&in_order)).flatten();
        let (candidate, reordered) = match (verdict, reordered) {
            (Ok(()), reordered) => (
                in_order,
                reordered
                    .filter(|other| other.analysis.memory.max_safe_lanes.is_none_or(|lanes| Some(lanes) > most_lanes)),
            ),
            (Err(_), Some(reordered)) => (reordered, None),
            (Err(refusal), None) => return Err(beyond::llvms_refusal(self, &in_order).unwrap_or(refusal)),
        };
        beyond::llvms_refusal(self, &candidate).map_or(Ok((candidate, reordered)), Err)
    }

    fn reordered(&self, in_order: &Candidate) -> Option<Candidate> {
        let order = ordering::reorder(self.subject(in_order)).filter(|_| !self.as_llvm)?;
        let candidate = memory::candidate(self, order).ok()?;
        ordering::check(self.subject(&candidate)).and_then(|()| memory::check(&candidate)).ok().map(|()| candidate)
    }
}

/// Judges each loop of a function in loop-simplify and LCSSA form.
pub fn analyze(function: &Function, target: Target, as_llvm: bool) -> FunctionLoops {
    let analyses = Analyses::of(function);
    let names = LazyCell::new(|| Names::of(function));
    let mut loops: Vec<SourceLoop> = Vec::new();
    for id in function
        .blocks()
        .filter_map(|block| analyses.loops.loop_of(block).filter(|&id| analyses.loops[id].header == block))
    {
        let the_loop = &analyses.loops[id];
        let back_edge = the_loop.latches.first().and_then(|&latch| function.terminator(latch));
        let hints = back_edge.map(|branch| Hints::of(function, branch)).unwrap_or_default();
        if !the_loop.children.is_empty() && hints.enable != Some(true) {
            continue;
        }
        let places = back_edge
            .into_iter()
            .chain(function.instructions(the_loop.header))
            .map(|value| function[value].origin.span);
        let span = { places }.find(|span| !span.is_none()).unwrap_or(function.signature.span);
        let (verdict, reordered) =
            match (Site { function, analyses: &analyses, id, span, hints, target, as_llvm }).judge() {
                Ok((candidate, reordered)) => (Ok(candidate), reordered),
                Err(refusal) => (Err(refusal.into_remark(function, &names, span)), None),
            };
        loops.push(SourceLoop { id, header: the_loop.header, span, verdict, reordered });
    }
    // A legal outer loop takes its inner loops with it.
    let outer: Vec<LoopId> = loops
        .iter()
        .filter(|other| other.verdict.as_ref().is_ok_and(|other| other.is_outer))
        .map(|other| other.id)
        .collect();
    loops.retain(|inner| !outer.iter().any(|&outer| outer != inner.id && analyses.loops.encloses(outer, inner.id)));
    FunctionLoops { analyses, loops, target, as_llvm }
}
