//! A slider step: one function, and the views of it that were asked for.

use alloc::string::String;
use alloc::vec::Vec;

use vplay_ir::print::Names;
use vplay_ir::{self as ir, Effects, ElementCount, HashSet};
use vplay_vplan::{self as vplan, LoopOutcome};

use crate::nests::Narrator;
use crate::origins::Origins;
use crate::panes::loop_blocks;
use crate::pipeline::{Keep, Run};
use crate::remainders;
use crate::slices::{describe, slice};
use crate::{
    Error, LoopInfo, Options, Program, Remark, RemarkKind, Report, View, plans, work_items,
};

const DEFAULT_VIEWS: &[View] = &[View::Vplan, View::Sliced];

impl Program {
    /// Vectorizes one function, and computes the views that `options` names.
    ///
    /// # Errors
    ///
    /// If the source has errors, a factor is out of range, or the function or loop that is named is not there.
    pub fn vectorize(&self, options: &Options) -> Result<Report, Error> {
        let views = options.views.as_deref().unwrap_or(DEFAULT_VIEWS);
        if let Some(pasted) = &self.pasted_plans {
            return self.pasted_report(pasted, options, views);
        }
        let keep = views.iter().map(needs).max().unwrap_or(Keep::Nothing);
        let Some(mut run) = self.run_chosen(options, keep)? else {
            return Ok(Report::default());
        };
        let loops = (0..run.loops.len()).map(|index| self.loop_info(&run, index));
        let mut report = Report {
            function: Some(run.parsed.signature.name.as_str().into()),
            loops: loops.collect(),
            r#loop: run.choice.map(|index| index as u32),
            remarks: self.remarks(&run),
            ..Report::default()
        };
        if let Some(narrator) = Narrator::of(self, &run) {
            report.nest = narrator.nest(views.contains(&View::History));
        }
        self.add_plan_views(&mut report, &run, views, options);
        if let Some(index) = run.choice
            && views.contains(&View::Dependences)
        {
            report.dependences = self.dependences(&run, index, options)?;
        }
        // Last, as slicing changes the function in place.
        self.add_function_views(&mut report, &mut run, views, options);
        Ok(report)
    }

    /// The views of the chosen loop's plans.
    fn add_plan_views(&self, report: &mut Report, run: &Run, views: &[View], options: &Options) {
        let wants = |view| views.contains(&view);
        let shown = match run.choice {
            Some(index) => plans::shown(run, index),
            None => Vec::new(),
        };
        if wants(View::Vplan) {
            report.vplan = self.plan_pane(&shown);
        }
        if wants(View::Recipes) {
            for plan in &shown {
                report.recipes.extend(plan.recipes(&self.source));
            }
        }
        let Some(main) = shown.first() else {
            return;
        };
        // This is empty unless the history was asked for, as only then are the steps kept.
        report.history = main.history(&options.skip);
        if wants(View::Graph) {
            report.graph = main.graph();
        }
        if wants(View::Dot) {
            report.dot = plans::dot(&shown);
        }
    }

    /// The function before vectorizing, after it, and after slicing.
    fn add_function_views(
        &self,
        report: &mut Report,
        run: &mut Run,
        views: &[View],
        options: &Options,
    ) {
        let wants = |view| views.contains(&view);
        if wants(View::Ir) {
            let in_loop = loop_blocks(run.scalar, &[]);
            report.ir = self.function_pane(run.scalar, &in_loop);
        }
        let in_loop = loop_blocks(&run.vector, &run.loops);
        if wants(View::Vector) {
            report.vector = self.function_pane(&run.vector, &in_loop);
        }
        let hot = match (run.vector_loop(), run.chosen()) {
            (Some(vector), _) => vector.blocks.to_vec(),
            (None, scalar) => scalar.iter().map(|outcome| outcome.header).collect(),
        };
        if wants(View::UnslicedAsm) {
            report.unsliced_asm = Some(self.assembly(&run.vector, &hot, &in_loop, options));
        }

        let machine = self.machine_for(run.parsed);
        if wants(View::Slices) {
            // A PHI that is broken is gone afterwards, and its name with it.
            let names = Names::of(&run.vector);
            for phi in slice(&mut run.vector, machine, options) {
                report
                    .slices
                    .push(describe(&phi, &run.vector, &names, &self.source));
            }
        } else if wants(View::Sliced) || wants(View::Asm) {
            slice(&mut run.vector, machine, options);
        }
        if wants(View::Sliced) {
            report.sliced = self.function_pane(&run.vector, &in_loop);
        }
        if wants(View::Asm) {
            report.asm = Some(self.assembly(&run.vector, &hot, &in_loop, options));
        }
    }

    fn loop_info(&self, run: &Run, index: usize) -> LoopInfo {
        let outcome = &run.loops[index];
        let (vf, uf) = factors(outcome);
        let mut conditions = Vec::new();
        if let Some(own) = self.conditions(run, index) {
            // The check in front of a reshaped nest comes before the loop's own.
            conditions.extend(
                Narrator::of(self, run)
                    .iter()
                    .flat_map(|narrator| narrator.conditions(outcome.span)),
            );
            conditions.extend(own.clauses);
        }
        let mut vector_blocks = outcome.vector.iter().flat_map(|vector| &vector.blocks);
        LoopInfo {
            header: run.names().label(outcome.header).into(),
            span: self.source.span(outcome.span),
            line: self.source.line(outcome.span),
            vectorized: outcome.vector.is_some(),
            vf: vf.min,
            scalable: vf.scalable,
            uf,
            conditions,
            wide_access: vector_blocks.any(|&block| has_wide_access(&run.vector, block)),
            work_items: run.neighbours().is_some(),
            launch: self.new_launch(run),
        }
    }

    fn new_launch(&self, run: &Run) -> Option<String> {
        match run.neighbours()? {
            1 => None,
            neighbours => Some(work_items::launch(self, run.parsed, neighbours)),
        }
    }

    fn remarks(&self, run: &Run) -> Vec<Remark> {
        let origins = Origins::new(self, run.parsed);
        let convert = |(index, remark): (Option<u32>, vplan::Remark)| Remark {
            kind: match remark.kind {
                vplan::RemarkKind::Passed => RemarkKind::Passed,
                vplan::RemarkKind::Missed => RemarkKind::Missed,
                vplan::RemarkKind::Analysis => RemarkKind::Analysis,
                vplan::RemarkKind::BeyondLlvm => RemarkKind::BeyondLlvm,
            },
            code: remark.code.name().into(),
            r#loop: index,
            span: self.source.span(remark.span),
            origin: origins.of(remark.span),
            message: remark.message,
            labels: self.source.labels(&remark.labels),
        };
        self.all_remarks(run).into_iter().map(convert).collect()
    }

    /// When the loop at `index` runs as vectors; `None` if it stays scalar.
    fn conditions(&self, run: &Run, index: usize) -> Option<vplan::Conditions> {
        let vector = run.loops[index].vector.as_ref()?;
        let words = vplan::Words {
            function: run.scalar,
            names: run.names(),
            source: self.c_source(),
        };
        let source = &run.analysis?.loops[index];
        Some(vplan::Conditions::of(source, vector, words))
    }

    /// Each loop's remarks with its index, then those of reshaping and of preparation.
    pub(crate) fn all_remarks(&self, run: &Run) -> Vec<(Option<u32>, vplan::Remark)> {
        let mut remarks = Vec::new();
        let left_over = remainders::back_edges(run.parsed);
        for (index, outcome) in run.loops.iter().enumerate() {
            let (verdict, others) = outcome
                .remarks
                .split_first()
                .expect("each loop has a verdict");
            // The conditions qualify the verdict, so they stand right after it.
            let mut in_order = alloc::vec![verdict.clone()];
            if let Some(conditions) = self.conditions(run, index) {
                in_order.extend(conditions.remarks);
            }
            // The copies of an unrolled statement would each say the same.
            let mut said = HashSet::default();
            let is_new =
                |remark: &&vplan::Remark| said.insert((remark.span, remark.message.clone()));
            in_order.extend(others.iter().filter(is_new).cloned());
            if left_over
                .iter()
                .any(|&branch| run.parsed[branch].origin.span == outcome.span)
            {
                let code = vplan::RemarkCode::ScalarRemainder;
                in_order.push(vplan::Remark::analysis(
                    code,
                    outcome.span,
                    remainders::OFFER.into(),
                ));
            }
            for remark in in_order {
                remarks.push((Some(index as u32), remark));
            }
        }
        if let Some(narrator) = Narrator::of(self, run) {
            remarks.extend(narrator.remarks().into_iter().map(|remark| (None, remark)));
        }
        if let Some(note) = run.ignored_optnone {
            remarks.push((None, optnone_remark(note)));
        }
        remarks
    }
}

fn optnone_remark(note: &ir::Diagnostic) -> vplan::Remark {
    vplan::Remark {
        kind: vplan::RemarkKind::Analysis,
        code: vplan::RemarkCode::OptnoneIgnored,
        span: note.span,
        message: note.message.clone(),
        labels: note.labels.clone(),
    }
}

/// How much of the planning must be kept to give `view`.
fn needs(view: &View) -> Keep {
    match view {
        View::Ir | View::Vector | View::Sliced | View::Slices | View::Dependences => Keep::Nothing,
        View::Asm | View::UnslicedAsm => Keep::Nothing,
        View::Vplan | View::Recipes | View::Graph | View::Dot => Keep::Plan,
        View::History => Keep::History,
    }
}

/// Whether `block` moves a vector to or from memory.
pub(crate) fn has_wide_access(function: &ir::Function, block: ir::Block) -> bool {
    function.instructions(block).any(|value| {
        let touches_memory = function
            .effects(value)
            .intersects(Effects::READS | Effects::WRITES);
        let mut values = function.operands(value).iter().chain([&value]);
        touches_memory && values.any(|&value| function[value].ty.is_vector())
    })
}

/// The VF and UF that a loop got.
pub(crate) fn factors(outcome: &LoopOutcome) -> (ElementCount, u32) {
    match &outcome.vector {
        Some(vector) => (vector.vf, vector.uf),
        None => (ElementCount::fixed(1), 1),
    }
}
