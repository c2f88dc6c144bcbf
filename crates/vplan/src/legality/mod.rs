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
pub(crate) use candidate::crosses_lanes;

use crate::Subject;
use crate::hints::Hints;
use crate::remark::{Refusal, Remark};
use alloc::vec::Vec;
use core::cell::LazyCell;
use vplay_analysis::Analyses;
use vplay_ir::print::Names;
use vplay_ir::{Block, Function, LoopId, Span, Value};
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

/// The loop being judged, before it is known to be a [`Candidate`].
struct Site<'a> {
    function: &'a Function,
    analyses: &'a Analyses,
    /// Where the verdict will go. It has the target.
    judged: &'a FunctionLoops,
    id: LoopId,
    span: Span,
    hints: Hints,
}

impl Site<'_> {
    fn subject<'a>(&'a self, candidate: &'a Candidate) -> Subject<'a> {
        self.judged.subject(self.function, candidate)
    }

    fn instructions(&self) -> impl Iterator<Item = Value> {
        self.analyses.loops[self.id].blocks.iter().flat_map(|&block| self.function.instructions(block))
    }

    /// The loop as it is, and reordered if that allows more lanes.
    fn judge(&self) -> Result<(Candidate, Option<Candidate>), Refusal> {
        instructions::check(self)?;
        if !self.analyses.loops[self.id].children.is_empty() {
            let candidate = outer::candidate(self)?;
            return beyond::llvms_refusal(self.subject(&candidate)).map_or(Ok((candidate, None)), Err);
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
            (Err(refusal), None) => return Err(beyond::llvms_refusal(self.subject(&in_order)).unwrap_or(refusal)),
        };
        beyond::llvms_refusal(self.subject(&candidate)).map_or(Ok((candidate, reordered)), Err)
    }

    fn reordered(&self, in_order: &Candidate) -> Option<Candidate> {
        let order = ordering::reorder(self.subject(in_order)).filter(|_| !self.judged.as_llvm)?;
        let candidate = memory::candidate(self, order).ok()?;
        ordering::check(self.subject(&candidate)).and_then(|()| memory::check(&candidate)).ok().map(|()| candidate)
    }
}

/// Judges each loop of a function in loop-simplify and LCSSA form.
pub fn analyze(function: &Function, target: Target, as_llvm: bool) -> FunctionLoops {
    let mut judged = FunctionLoops { analyses: Analyses::of(function), loops: Vec::new(), target, as_llvm };
    let (analyses, names) = (&judged.analyses, LazyCell::new(|| Names::of(function)));
    let mut loops: Vec<SourceLoop> = Vec::new();
    for header in function.blocks() {
        let Some(id) = analyses.loops.loop_of(header).filter(|&id| analyses.loops[id].header == header) else {
            continue;
        };
        let back_edge = analyses.loops[id].latches.first().and_then(|&latch| function.terminator(latch));
        let hints = back_edge.map(|branch| Hints::of(function, branch)).unwrap_or_default();
        if !analyses.loops[id].children.is_empty() && hints.enable != Some(true) {
            continue;
        }
        let mut places =
            back_edge.into_iter().chain(function.instructions(header)).map(|value| function[value].origin.span);
        let span = places.find(|span| !span.is_none()).unwrap_or(function.signature.span);
        let site = Site { function, analyses, judged: &judged, id, span, hints };
        let (verdict, reordered) = match site.judge() {
            Ok((candidate, reordered)) => (Ok(candidate), reordered),
            Err(refusal) => (Err(refusal.into_remark(function, &names, span)), None),
        };
        loops.push(SourceLoop { id, header, span, verdict, reordered });
    }
    // A legal outer loop takes its inner loops with it.
    let outer: Vec<LoopId> = loops
        .iter()
        .filter(|other| other.verdict.as_ref().is_ok_and(|other| other.is_outer))
        .map(|other| other.id)
        .collect();
    loops.retain(|inner| !outer.iter().any(|&outer| outer != inner.id && analyses.loops.encloses(outer, inner.id)));
    judged.loops = loops;
    judged
}
