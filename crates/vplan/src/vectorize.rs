//! One slider step: plans, unrolls, lowers and executes each legal loop of a function.

use crate::build::{self, Request, Resumption};
use crate::execute::{Executed, execute};
use crate::factors::Planner;
use crate::history::{Recorder, Step};
use crate::legality::{Candidate, FunctionLoops, SourceLoop, plan_steps_beyond_llvm};
use crate::plan::{Notation, Plan, PrintedPlan, Remainder};
use crate::remark::{Remark, RemarkKind};
use crate::{Subject, cost, hints, transforms};
use alloc::format;
use alloc::vec::Vec;
use vplay_ir::print::Names;
use vplay_ir::{Block, Builder, Cfg, ElementCount, Function, Loops, Position, Span};

/// What becomes of the iterations that do not fill a vector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tail {
    /// Another loop does them.
    #[default]
    Epilogue,
    /// The vector loop does them under a mask, where it can.
    Fold,
}

/// What one slider step asks for.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// A power of two up to 64; `None` leaves it to the loop's hints and the cost model.
    pub vf: Option<ElementCount>,
    /// 1 to 16; `None` leaves it to the loop's hints and the cost model.
    pub uf: Option<u32>,
    /// The tail style.
    pub tail: Tail,
    /// Whether reductions fold their lanes in every iteration, as under LLVM's `-prefer-inloop-reductions`.
    pub in_loop_reductions: bool,
    /// Whether to keep each loop's plan.
    pub keep_plan: bool,
    /// Whether to keep each loop's plan after every transform.
    pub keep_history: bool,
}

/// A second, narrower vector loop for the remainder of the first.
#[derive(Clone, Debug)]
pub struct Epilogue {
    /// Its VF. Its UF is 1.
    pub vf: ElementCount,
    /// Its plan, if kept. It comes printed, as it speaks of a state of the function that executing it has since changed.
    pub plan: Option<(Plan, PrintedPlan)>,
}

/// What a loop became.
#[derive(Clone, Debug)]
pub struct VectorLoop {
    /// The VF used.
    pub vf: ElementCount,
    /// The UF used.
    pub uf: u32,
    /// What happens to the last iterations.
    pub remainder: Remainder,
    /// Whether the plan was built from [`SourceLoop::reordered`].
    pub is_reordered: bool,
    /// The vector loop's blocks in the new function, `vector.body` first.
    pub blocks: Vec<Block>,
    /// The plan just after unrolling, if kept.
    pub plan: Option<Plan>,
    /// The plan after each transform, if kept.
    pub history: Vec<Step>,
    /// The vector loop for the remainder, if there is one.
    pub epilogue: Option<Epilogue>,
}

/// What happened to one of [`FunctionLoops::loops`].
#[derive(Clone, Debug)]
pub struct LoopOutcome {
    /// Its header in the scalar function.
    pub header: Block,
    /// Its place in the source.
    pub span: Span,
    /// What it became; `None` if it stays scalar.
    pub vector: Option<VectorLoop>,
    /// The remark that says which, and then the others.
    pub remarks: Vec<Remark>,
}

/// A function with its loops vectorized.
#[derive(Clone, Debug)]
pub struct Vectorized {
    /// The new function. Values and blocks of the scalar function keep their ids.
    pub function: Function,
    /// What happened to each loop.
    pub loops: Vec<LoopOutcome>,
}

/// Vectorizes a copy of `function`, which `analysis` was made from.
pub fn vectorize(function: &Function, analysis: &FunctionLoops, settings: &Settings) -> Vectorized {
    let (output, loops) = (function.clone(), analysis.analyses.loops.clone());
    let mut vectorizer = Vectorizer { scalar: function, analysis, settings, output, loops, next_id: 0 };
    let loops = analysis.loops.iter().map(|source| vectorizer.outcome(source)).collect();
    debug_assert_eq!(
        vplay_ir::verify::function(&vectorizer.output),
        [],
        "{}",
        vplay_ir::print::function(&vectorizer.output).text
    );
    Vectorized { function: vectorizer.output, loops }
}

struct Vectorizer<'a> {
    scalar: &'a Function,
    analysis: &'a FunctionLoops,
    settings: &'a Settings,
    output: Function,
    /// The loops of `output`.
    loops: Loops,
    next_id: u32,
}

impl<'a> Vectorizer<'a> {
    fn outcome(&mut self, source: &'a SourceLoop) -> LoopOutcome {
        let mut remarks = Vec::new();
        let result = source.verdict.as_ref().map_err(Remark::clone).and_then(|in_order| {
            let wanted = self.settings.vf.map_or(u64::MAX, |vf| u64::from(vf.min * self.settings.uf.unwrap_or(1)));
            let reordered =
                source.reordered.as_ref().filter(|_| in_order.max_safe_lanes().is_some_and(|lanes| lanes < wanted));
            let vector = self.vectorize_loop(reordered.unwrap_or(in_order), &mut remarks)?;
            Ok(VectorLoop { is_reordered: reordered.is_some(), ..vector })
        });
        remarks.insert(0, result.as_ref().map_or_else(Remark::clone, |vector| passed(vector, source.span)));
        LoopOutcome { header: source.header, span: source.span, vector: result.ok(), remarks }
    }

    fn vectorize_loop(&mut self, candidate: &'a Candidate, remarks: &mut Vec<Remark>) -> Result<VectorLoop, Remark> {
        let (subject, settings) = (self.analysis.subject(self.scalar, candidate), self.settings);
        let mut recorder = Recorder::new(settings.keep_history);
        let mut planner = Planner { subject, settings, first_id: self.next_id, remarks };
        let (mut plan, uf) = planner.plan(&mut recorder)?;
        let (vf, remainder, request) = (plan.vf(), plan.remainder, planner.request(plan.vf(), false, Some(1)));
        remarks.extend(plan_steps_beyond_llvm(subject, &plan));
        transforms::unroll(&mut plan, uf, subject, &mut recorder);
        if !plan.folds_tail() && candidate.count.max_backedges < u64::from(plan.least_step()) - 1 {
            let message = format!(
                "the vector loop never runs: the loop has at most {} iterations",
                candidate.count.max_backedges + 1
            );
            remarks.push(Remark::analysis("LowTripCount", subject.span(), message));
        }

        let may_resume = settings.vf.is_none()
            && !plan.folds_tail()
            && !candidate.is_outer
            && !candidate.hands_back
            && candidate.early_exits.is_empty();
        let epilogue_vf = may_resume.then(|| cost::choose_epilogue_vf(subject, &plan)).flatten();
        let shown = settings.keep_plan.then(|| plan.clone());
        transforms::lower(&mut plan, true, subject, &mut recorder);
        let executed = self.execute(&plan, subject);
        let epilogue = epilogue_vf.and_then(|vf| self.vectorize_remainder(request, vf, &executed));
        if let Some(epilogue) = &epilogue {
            remarks.push(Remark::analysis(
                "EpilogueVectorized",
                subject.span(),
                format!("the remainder is vectorized too, with VF {}", epilogue.vf),
            ));
        }
        let history = recorder.steps.unwrap_or_default();
        Ok(VectorLoop {
            vf,
            uf,
            remainder,
            is_reordered: false,
            blocks: executed.vector_blocks,
            plan: shown,
            history,
            epilogue,
        })
    }

    /// Executes `plan`, and marks both loops so that they are not vectorized again.
    fn execute(&mut self, plan: &Plan, subject: Subject) -> Executed {
        let candidate = subject.candidate;
        self.next_id = plan.first_id + plan.recipe_count() as u32;
        let executed = execute(plan, subject, &mut self.output, &mut self.loops);
        let Some(scalar_back_edge) = self.scalar.terminator(candidate.latch) else { return executed };
        let marks = [
            (executed.back_edge, "vectorized", !subject.target.is_gpu()),
            (Some(scalar_back_edge), "epilogue", !candidate.needs_checks()),
        ];
        for (branch, role, disables_runtime_unrolling) in marks {
            let Some(branch) = branch else { continue };
            let id = hints::id_after_vectorizing(self.scalar, scalar_back_edge, role, disables_runtime_unrolling);
            self.output[branch].metadata.set("llvm.loop", id);
        }
        executed
    }

    /// Vectorizes the scalar loop once more, from where the main vector loop left it.
    fn vectorize_remainder(&mut self, request: Request<'a>, vf: ElementCount, main: &Executed) -> Option<Epilogue> {
        let (preheader, (trips, done), candidate) = (main.scalar_preheader?, main.counts?, request.subject.candidate);
        let predecessors = Cfg::of(&self.output).predecessors(preheader).to_vec();
        let end_of_middle = Position::before_terminator(&self.output, main.middle);
        let mut builder = Builder::new(&mut self.output, end_of_middle);
        let left = builder.named("n.vec.remaining").sub(trips, done);
        // Where the checks failed or did not run, a count of 0 sends control past the epilogue too.
        let unchecked = if candidate.needs_checks() { builder.int(candidate.count.ty, 0) } else { trips };
        let edges: Vec<_> =
            predecessors.iter().map(|&from| (from, if from == main.middle { left } else { unchecked })).collect();
        builder.position = Position::after_phis(builder.function, preheader);
        let trips = builder.named("vec.epilog.count").phi(candidate.count.ty, &edges);
        self.output.set_block_name(preheader, "vec.epilog.iter.check");

        let (subject, recorder) = (Subject { function: &self.output, ..request.subject }, &mut Recorder::default());
        let resumed =
            Request { subject, resumption: Some(Resumption { trips, preheader }), first_id: self.next_id, ..request };
        let mut plan = build::build(resumed, &[vf], recorder).ok()?;
        let skeleton = plan.skeleton;
        plan[skeleton.vector_preheader].name = "vec.epilog.ph".into();
        plan[skeleton.header].name = "vec.epilog.vector.body".into();
        plan[skeleton.middle].name = "vec.epilog.middle.block".into();
        plan[skeleton.scalar_preheader].name = "vec.epilog.scalar.ph".into();
        transforms::unroll(&mut plan, 1, subject, recorder);
        let shown = self.settings.keep_plan.then(|| {
            let notation = Notation { function: &self.output, names: &Names::of(&self.output), candidate };
            (plan.clone(), notation.print(&plan))
        });
        transforms::lower(&mut plan, false, subject, recorder);
        self.execute(&plan, request.subject);
        Some(Epilogue { vf, plan: shown })
    }
}

fn passed(vector: &VectorLoop, span: Span) -> Remark {
    let (code, message) = match vector.vf.is_scalar() {
        true => ("Interleaved", format!("interleaved loop (interleaved count: {})", vector.uf)),
        false => (
            "Vectorized",
            format!("vectorized loop (vectorization width: {}, interleaved count: {})", vector.vf, vector.uf),
        ),
    };
    Remark::new(RemarkKind::Passed, code, span, message)
}
