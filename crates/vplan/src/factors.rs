//! Settles the VF, the UF and the tail from the user's settings, the loop's hints, its safe distance and the costs.

use crate::build::{self, Request};
use crate::history::Recorder;
use crate::legality::scalable;
use crate::plan::{Plan, Remainder};
use crate::remark::Remark;
use crate::vectorize::{Settings, Tail};
use crate::{Subject, cost};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use vplay_ir::ElementCount;
use vplay_target::{Architecture, TailMaskStyle};

/// Plans one loop, and collects the remarks on its choices.
pub(crate) struct Planner<'a, 'r> {
    pub subject: Subject<'a>,
    pub settings: &'a Settings,
    pub first_id: u32,
    pub remarks: &'r mut Vec<Remark>,
}

impl<'a> Planner<'a, '_> {
    /// The optimized plan for the one VF chosen, and the UF to unroll it by.
    pub fn plan(&mut self, recorder: &mut Recorder) -> Result<(Plan, u32), Remark> {
        let (hints, span) = (self.subject.candidate.hints, self.subject.span());
        let (asked_vf, asked_uf) = (self.settings.vf.or(hints.width), self.settings.uf.or(hints.interleave));
        if self.settings.vf.is_none() {
            self.check_wanted()?;
        }
        let folds = self.folds_tail(asked_vf.map_or(1, |vf| u64::from(vf.min * asked_uf.unwrap_or(1))));
        let plan = match asked_vf {
            Some(vf) => self.plan_asked(vf, folds, asked_uf, recorder)?,
            None => self.plan_cheapest(folds, asked_uf, recorder)?,
        };
        let most_uf = (self.safe_lanes() / self.subject.most_lanes_in(plan.vf())).clamp(1, 16) as u32;
        let uf = match asked_uf {
            _ if plan.remainder == Remainder::Folded(TailMaskStyle::ExplicitVectorLength) => 1,
            Some(uf) => uf.min(most_uf),
            None => cost::choose_uf(self.subject, &plan).clamp(1, most_uf),
        };
        if let Some(asked) = asked_uf.filter(|&asked| asked != uf) {
            self.note("InterleaveCount", format!("UF lowered from {asked} to {uf}: {}", self.limit_in_words()));
        }
        match asked_vf {
            _ if !plan.vf().is_scalar() || uf > 1 => Ok((plan, uf)),
            Some(vf) if !vf.is_scalar() => Err(Remark::refusal("UnsafeDep", span, &self.limit_in_words())),
            Some(_) if self.settings.vf.is_none() => {
                Err(Remark::refusal("AllDisabled", span, "a pragma asks for a width of 1"))
            }
            Some(_) => {
                Err(Remark::refusal("VectorizationNotBeneficial", span, "VF 1 and UF 1 are the scalar loop itself"))
            }
            None => Err(Remark::refusal(
                "VectorizationNotBeneficial",
                span,
                "the cost model finds no VF that beats the scalar loop on this target",
            )),
        }
    }

    fn note(&mut self, code: &'static str, message: String) {
        self.remarks.push(Remark::analysis(code, self.subject.span(), message));
    }

    /// Whether the function is compiled for size, or the loop is very short, and no pragma overrides that.
    fn saves_size(&self) -> bool {
        let attributes = &self.subject.function.signature.attributes;
        (attributes.has("optsize") || attributes.has("minsize") || cost::is_short(self.subject))
            && self.settings.vf.is_none()
            && self.subject.candidate.hints.enable != Some(true)
    }

    fn check_wanted(&self) -> Result<(), Remark> {
        let (candidate, span) = (self.subject.candidate, self.subject.span());
        if candidate.hints.enable == Some(false) {
            return Err(Remark::refusal(
                "MissedExplicitlyDisabled",
                span,
                "its metadata turns vectorization off; a fixed VF overrides that",
            ));
        }
        if self.saves_size() && candidate.needs_checks() {
            return Err(Remark::refusal(
                "CantVersionLoopWithOptForSize",
                span,
                "it needs runtime checks, and the function is compiled for size or the loop is very short",
            ));
        }
        Ok(())
    }

    fn folds_tail(&mut self, asked_lanes: u64) -> bool {
        let candidate = self.subject.candidate;
        let is_asked = self.settings.tail == Tail::Fold || candidate.hints.folds_tail == Some(true);
        let obstacle = match candidate.exit {
            _ if candidate.is_outer => "it is an outer loop",
            None => "the scalar loop must take its exit",
            _ if !candidate.early_exits.is_empty() => "it has an early exit",
            _ if !is_asked
                && candidate.count.max_backedges < asked_lanes.min(self.safe_lanes()).min(cost::SHORT_LOOP) - 1 =>
            {
                self.note(
                    "LowTripCount",
                    "the tail is folded: the loop is too short to fill one vector iteration".into(),
                );
                return true;
            }
            _ => {
                let is_usual = self.settings.vf.is_none()
                    && self.subject.target.prefers_tail_folding()
                    && candidate.hints.folds_tail.is_none();
                let leaves_a_tail = || {
                    let widest = cost::candidate_vfs(self.subject, self.safe_lanes(), false).pop();
                    widest.is_some_and(|vf| vf.scalable || !candidate.count.multiple.is_multiple_of(vf.min.into()))
                };
                return is_asked || is_usual || self.saves_size() && leaves_a_tail();
            }
        };
        if is_asked {
            self.note("CantFoldTail", format!("the tail is left to a scalar epilogue, not folded: {obstacle}"));
        }
        false
    }

    fn safe_lanes(&self) -> u64 {
        self.subject.candidate.max_safe_lanes().unwrap_or(u64::MAX)
    }

    fn is_safe(&self, vf: ElementCount) -> bool {
        self.subject.most_lanes_in(vf) <= self.safe_lanes()
    }

    fn limit_in_words(&self) -> String {
        let lanes = self.safe_lanes();
        let by_pragma = self.subject.candidate.hints.safe_lanes == Some(lanes);
        let cause = if by_pragma { "safelen" } else { "a dependence through memory" };
        format!("{cause} allows only {lanes} iteration{} at once", if lanes == 1 { "" } else { "s" })
    }

    pub fn request(&self, vf: ElementCount, folds: bool, uf: Option<u32>) -> Request<'a> {
        let candidate = self.subject.candidate;
        let style = match self.subject.target.tail_mask_style() {
            _ if candidate.hands_back => TailMaskStyle::Compare,
            TailMaskStyle::ExplicitVectorLength if !vf.scalable || uf > Some(1) => TailMaskStyle::Compare,
            style => style,
        };
        let remainder = match candidate.exit {
            None => Remainder::ScalarAlways,
            Some(_) if folds => Remainder::Folded(style),
            Some(_) => Remainder::Scalar,
        };
        Request {
            subject: self.subject,
            remainder,
            in_loop_reductions: self.settings.in_loop_reductions,
            resumption: None,
            first_id: self.first_id,
        }
    }

    /// The scalable VF nearest to `asked` that the target and the safe distance allow, or why there is none.
    fn nearest_scalable(&self, asked: ElementCount) -> Result<ElementCount, &'static str> {
        let target = self.subject.target;
        target.scalable_register_bits().ok_or("the target has no scalable vectors")?;
        let least = if target.architecture() == Architecture::Aarch64 { 2 } else { 1 };
        let mut vf = ElementCount::scalable(asked.min.max(least));
        while !self.is_safe(vf) && vf.min > least {
            vf.min /= 2;
        }
        if self.is_safe(vf) { Ok(vf) } else { Err("at the greatest vscale it would exceed the safe distance") }
    }

    fn plan_asked(
        &mut self,
        asked: ElementCount,
        folds: bool,
        uf: Option<u32>,
        recorder: &mut Recorder,
    ) -> Result<Plan, Remark> {
        let mut vf = asked;
        if asked.scalable {
            let obstacle = match self.nearest_scalable(asked) {
                Err(obstacle) => obstacle,
                Ok(vf) => {
                    let mut attempt = Recorder::new(recorder.steps.is_some());
                    let plan = build::build(self.request(vf, folds, uf), &[vf], &mut attempt)?;
                    let Some(obstacle) = scalable::obstacle(&plan, self.subject.target) else {
                        if vf != asked {
                            self.note("VectorizationFactor", format!("VF {asked} is not possible here; using {vf}"));
                        }
                        *recorder = attempt;
                        return Ok(plan);
                    };
                    obstacle
                }
            };
            vf = ElementCount::fixed(asked.min);
            self.note("ScalableVFUnfeasible", format!("VF {asked} is not possible, so {vf} is used: {obstacle}"));
        }
        if !self.is_safe(vf) {
            vf = ElementCount::fixed(1 << self.safe_lanes().ilog2());
            self.note(
                "VectorizationFactor",
                format!("VF lowered from {} to {vf}: {}", asked.min, self.limit_in_words()),
            );
        }
        build::build(self.request(vf, folds, uf), &[vf], recorder)
    }

    fn plan_cheapest(&mut self, folds: bool, uf: Option<u32>, recorder: &mut Recorder) -> Result<Plan, Remark> {
        let mut vfs = cost::candidate_vfs(self.subject, self.safe_lanes(), folds);
        vfs.retain(|&vf| self.is_safe(vf));
        let (mut rest, mut plans) = (&vfs[..], Vec::new());
        while let Some(&first) = rest.first() {
            let plan = build::build(self.request(first, folds, uf), rest, &mut Recorder::default())?;
            rest = &rest[plan.vfs.len()..];
            if !first.scalable || scalable::obstacle(&plan, self.subject.target).is_none() {
                plans.push(plan);
            }
        }
        let refusal = || Remark::refusal("InvalidCost", self.subject.span(), "no VF has a valid cost on this target");
        let (index, vf) = cost::choose_vf(self.subject, &plans).ok_or_else(refusal)?;
        let mut plan = plans.swap_remove(index);
        if recorder.steps.is_some() {
            build::build(self.request(vf, folds, uf), &plan.vfs, recorder)?;
        }
        plan.vfs = alloc::vec![vf];
        Ok(plan)
    }
}
