//! The choice of VF, for the main loop and for its epilogue.

use super::{Cost, CostModel, ONE_LANE};
use crate::Subject;
use crate::plan::{Kind, Plan, RecipeId, Remainder};
use alloc::vec::Vec;
use vplay_analysis::{Dependence, RecurrenceKind};
use vplay_ir::{ElementCount, Op};
use vplay_target::{Architecture, Operation, TailMaskStyle};

/// An epilogue is vectorized only after a main loop that does this many iterations at once.
const LEAST_LANES_FOR_EPILOGUE: u32 = 16;
/// A loop of fewer iterations than this is short.
pub(crate) const SHORT_LOOP: u64 = 16;
/// About what one comparison of addresses, or one assumption, costs to check.
const CHECK: Cost = Cost::new(4);
/// Checks that fail may slow the scalar loop by one part in this many.
const CHECK_SHARE: u64 = 10;

/// The bits in the narrowest and the widest type that is loaded, stored or accumulated in a vector.
fn element_range(subject: Subject) -> (u32, u32) {
    let (function, candidate) = (subject.function, subject.candidate);
    let bits = |ty| function.context.layout.element_bits(ty);
    let carried = candidate.recurrences.iter().filter_map(|recurrence| match &recurrence.kind {
        RecurrenceKind::FixedOrder => None,
        RecurrenceKind::Reduction(reduction) if reduction.is_ordered => None,
        RecurrenceKind::Reduction(reduction) if let Some(narrowing) = &reduction.narrowing => Some(narrowing.bits),
        _ => Some(bits(function[recurrence.phi].ty)),
    });
    let all = candidate.analysis.accesses.iter().map(|access| bits(access.ty)).chain(carried).map(|bits| bits.max(8));
    let carried_anyhow = || candidate.recurrences.iter().map(|recurrence| bits(function[recurrence.phi].ty));
    let widest = all.clone().max().or_else(|| carried_anyhow().max()).unwrap_or(8).max(8);
    (all.min().unwrap_or(widest), widest)
}

fn register_bits(subject: Subject, scalable: bool) -> u32 {
    if scalable { subject.target.scalable_register_bits().unwrap_or(0) } else { subject.target.vector_register_bits() }
}

/// The most iterations that the loop can run, if that says anything.
pub(super) fn most_trips(subject: Subject) -> Option<u64> {
    subject.candidate.count.max_backedges.checked_add(1).filter(|&trips| trips <= u32::MAX.into())
}

/// The most lanes at which no load straddles two recent stores, and so has to wait for them to reach the cache.
fn forwarding_limit(subject: Subject) -> u64 {
    let analysis = &subject.candidate.analysis;
    let limit = |dependence: &Dependence| {
        let (store, load) = (analysis.access(dependence.source)?, analysis.access(dependence.sink)?);
        let distance =
            dependence.distance.filter(|_| store.is_store && !load.is_store && store.direction().is_some())?;
        let stalls = |lanes: &u64| distance > 0 && distance % lanes != 0 && distance / lanes < 8 * store.size;
        (1..=6).map(|power| 1 << power).find(stalls).map(|lanes| lanes / 2)
    };
    analysis.memory.dependences.iter().filter_map(limit).min().unwrap_or(u64::MAX)
}

/// Whether LLVM finds the loop too short for runtime checks or a scalar remainder to pay.
pub(crate) fn is_short(subject: Subject) -> bool {
    subject.as_llvm && most_trips(subject).is_some_and(|trips| trips < SHORT_LOOP)
}

/// The VFs worth planning for, fixed ones first and each kind in rising order, none above `most_lanes`.
pub(crate) fn candidate_vfs(subject: Subject, most_lanes: u64, folds_tail: bool) -> Vec<ElementCount> {
    let most_lanes = most_lanes.min(forwarding_limit(subject));
    let (narrowest, widest) = element_range(subject);
    // AArch64 fills a register with the narrowest type, and lets the wider ones take several.
    let element = if subject.target.architecture() == Architecture::Aarch64 { narrowest } else { widest };
    let useful = most_trips(subject).map_or(u64::MAX, |trips| match folds_tail {
        true if !trips.is_power_of_two() => u64::MAX,
        _ => trips - u64::from(subject.candidate.exit.is_none()),
    });
    let all = [false, true]
        .into_iter()
        .flat_map(|scalable| (0..=6).map(move |power| ElementCount { min: 1 << power, scalable }));
    let fits = |vf: &ElementCount| {
        vf.min * element <= register_bits(subject, vf.scalable) && u64::from(vf.min) <= most_lanes.min(useful)
    };
    all.filter(|vf| vf.is_scalar() || fits(vf)).collect()
}

/// A VF with the cost of one iteration at it.
#[derive(Clone, Copy)]
struct Offer {
    vf: ElementCount,
    cost: Cost,
}

/// What offers are compared on.
struct Comparison<'a> {
    model: CostModel<'a>,
    scalar: Offer,
    /// The iterations to do, at most.
    trips: Option<u64>,
    folds_tail: bool,
}

impl<'a> Comparison<'a> {
    fn new(subject: Subject<'a>, trips: Option<u64>, folds_tail: bool) -> Comparison<'a> {
        let model = CostModel::new(subject);
        Comparison { scalar: Offer { vf: ONE_LANE, cost: model.scalar_cost() }, model, trips, folds_tail }
    }

    /// The cost of all iterations. Without a limit on them, that of a number that every VF divides.
    fn total(&self, offer: Offer) -> u64 {
        let (lanes, trips) = (u64::from(self.model.expected_lanes(offer.vf)), self.trips.unwrap_or(1 << 16));
        let [cost, scalar] = [offer.cost, self.scalar.cost].map(|cost| cost.units().map_or(u64::MAX, u64::from));
        let (whole, left) = if self.folds_tail { (trips.div_ceil(lanes), 0) } else { (trips / lanes, trips % lanes) };
        cost.saturating_mul(whole).saturating_add(scalar.saturating_mul(left))
    }

    /// A scalable VF wins a tie with a fixed one, as the hardware may be wider than costs assume.
    fn beats(&self, new: Offer, best: Offer) -> bool {
        let wins_ties = new.vf.scalable && !best.vf.scalable;
        new.cost.is_valid() && self.total(new) < self.total(best).saturating_add(wins_ties.into())
    }

    /// Whether the loop can run long enough to make up for the checks before it and the work after it.
    fn repays_overhead(&self, plan: &Plan, offer: Offer) -> bool {
        let (analysis, model) = (&self.model.subject.candidate.analysis, &self.model);
        let after = plan.loop_region().into_iter().flat_map(|region| plan[region].successors.clone());
        let exits = after.filter(|&block| block != plan.skeleton.middle).flat_map(|block| plan.recipes(block));
        let exits: Cost = exits.map(|recipe| model.recipe_cost(plan, recipe, offer.vf)).sum();
        let overhead = CHECK * (analysis.memory.checks.len() + analysis.assumptions.len()) as u32 + exits;
        let (Some(trips), [Some(overhead), Some(cost), Some(scalar)]) =
            (self.trips, [overhead, offer.cost, self.scalar.cost].map(Cost::units))
        else {
            return true;
        };
        let (overhead, lanes) = (u64::from(overhead), u64::from(model.expected_lanes(offer.vf)));
        let saving = (u64::from(scalar) * lanes).saturating_sub(cost.into()).max(1);
        let least = (overhead * lanes).div_ceil(saving).max((overhead * CHECK_SHARE).div_ceil(scalar.max(1).into()));
        trips >= if self.folds_tail { least } else { least.next_multiple_of(lanes) }
    }
}

/// The plan and VF with the least cost per iteration.
pub(crate) fn choose_vf(subject: Subject, plans: &[Plan]) -> Option<(usize, ElementCount)> {
    let comparison = Comparison::new(subject, most_trips(subject), plans.last()?.folds_tail());
    let (model, is_forced) = (&comparison.model, subject.candidate.hints.enable == Some(true));
    let scalar = plans.iter().position(|plan| plan.vf().is_scalar()).map(|index| (index, ONE_LANE));
    let (mut best, mut choice) =
        (Offer { cost: if is_forced { Cost::INVALID } else { comparison.scalar.cost }, vf: ONE_LANE }, None);
    // Where the tail can be folded by an explicit length, a fixed VF with masks is not worth a look.
    let with_length = Remainder::Folded(TailMaskStyle::ExplicitVectorLength);
    let needs_length = plans.iter().any(|plan| plan.remainder == with_length);
    for (index, plan) in plans.iter().enumerate().filter(|(_, plan)| !needs_length || plan.remainder == with_length) {
        let recipes = plan.loop_recipes();
        if !is_forced && emulates_masks(plan, &recipes) {
            continue;
        }
        for &vf in plan.vfs.iter().filter(|vf| !vf.is_scalar()) {
            let offer = Offer { vf, cost: recipes.iter().map(|&recipe| model.recipe_cost(plan, recipe, vf)).sum() };
            if comparison.beats(offer, best)
                && (is_forced || makes_vectors(model, plan, &recipes, vf))
                && !spills(model, plan, vf)
            {
                (best, choice) = (offer, Some((index, vf)));
            }
        }
    }
    choice.filter(|&(index, _)| is_forced || comparison.repays_overhead(&plans[index], best)).or(scalar)
}

/// Whether a load, or more than one store, is done lane by lane behind branches. LLVM holds that this never pays.
fn emulates_masks(plan: &Plan, recipes: &[RecipeId]) -> bool {
    let guarded = recipes.iter().filter(|&&recipe| {
        plan.replicator_of(recipe)
            .and_then(|region| plan.region_ends(region))
            .is_some_and(|(entry, exiting)| entry != exiting)
    });
    let weight = |&recipe: &RecipeId| match plan[recipe].kind.op() {
        Some(Op::Load(_)) => 2,
        Some(Op::Store(_)) => 1,
        _ => 0,
    };
    guarded.map(weight).sum::<u32>() > 1
}

/// Whether some value stays a vector in the back end. If none does, the plan only unrolls the loop.
fn makes_vectors(model: &CostModel, plan: &Plan, recipes: &[RecipeId], vf: ElementCount) -> bool {
    recipes.iter().any(|&recipe| {
        let data = &plan[recipe];
        let value = match data.kind {
            Kind::Replicate(_) | Kind::ScalarSteps(_) | Kind::PredicatedPhi | Kind::BranchOnMask | Kind::Emit(_) => {
                None
            }
            _ if data.is_single => None,
            _ => data.results().first().or(data.operands().get(1)),
        };
        value.is_some_and(|&value| vf.scalable || model.of(Operation::Parts, plan[value].ty, vf) < Cost::new(vf.min))
    })
}

/// Whether a VF that takes several registers for one value needs more than there are.
fn spills(model: &CostModel, plan: &Plan, vf: ElementCount) -> bool {
    let subject = model.subject;
    let is_wide = subject.target.architecture() == Architecture::Riscv
        || vf.min * element_range(subject).1 > register_bits(subject, vf.scalable);
    is_wide && model.pressure(plan, vf).against(subject.target).iter().any(|(demand, supply)| demand.peak > *supply)
}

/// The VF of a second vector loop for the remainder of `plan`, which is unrolled, if one pays.
pub(crate) fn choose_epilogue_vf(subject: Subject, plan: &Plan) -> Option<ElementCount> {
    let (candidate, main, uf) = (subject.candidate, plan.vf(), plan.uf.unwrap_or(1));
    let step = CostModel::new(subject).expected_lanes(main) * uf;
    let has_recurrence =
        candidate.recurrences.iter().any(|recurrence| matches!(recurrence.kind, RecurrenceKind::FixedOrder));
    if !subject.target.vectorizes_epilogues()
        || main.is_scalar()
        || step < LEAST_LANES_FOR_EPILOGUE
        || has_recurrence
        || candidate.exit.is_none()
    {
        return None;
    }
    let known = candidate.count.constant.filter(|_| !main.scalable).map(|trips| trips % u64::from(step));
    let left = known.unwrap_or(u64::from(step) - 1).saturating_sub((plan.remainder == Remainder::ScalarAlways).into());
    let comparison = Comparison::new(subject, Some(left), false);
    let mut first_part = plan.loop_recipes();
    first_part.retain(|&recipe| plan[recipe].origin.part == 0);
    let narrower =
        (1..=main.min.ilog2()).map(|power| ElementCount::fixed(1 << power)).filter(|vf| u64::from(vf.min) <= left);
    let offers = narrower.map(|vf| Offer {
        vf,
        cost: first_part.iter().map(|&recipe| comparison.model.recipe_cost(plan, recipe, vf)).sum(),
    });
    let best = offers.fold(comparison.scalar, |best, offer| if comparison.beats(offer, best) { offer } else { best });
    Some(best.vf).filter(|vf| !vf.is_scalar())
}
