//! Costs, and the choices that rest on them.

use crate::Subject;
use crate::build::AccessStrategy;
use crate::plan::Plan;
use alloc::vec::Vec;
use vplay_analysis::MemoryAccess;
use vplay_ir::{ElementCount, Value};

/// The VFs worth planning for, fixed ones first and each kind in rising order, none above `most_lanes`.
pub(crate) fn candidate_vfs(subject: Subject, most_lanes: u64) -> Vec<ElementCount> {
    let layout = &subject.function.context.layout;
    let reduced = subject.candidate.recurrences.iter().map(|recurrence| subject.function[recurrence.phi].ty);
    let widest = subject
        .candidate
        .analysis
        .accesses
        .iter()
        .map(|access| access.ty)
        .chain(reduced)
        .map(|ty| layout.element_bits(ty))
        .max();
    let most = u64::from(subject.target.vector_register_bits() / widest.unwrap_or(32).max(8)).clamp(1, most_lanes);
    (0..=most.ilog2()).map(|power| ElementCount::fixed(1 << power)).collect()
}

/// The plan and VF with the least cost per iteration.
pub(crate) fn choose_vf(_subject: Subject, plans: &[Plan]) -> Option<(usize, ElementCount)> {
    Some((plans.len().checked_sub(1)?, *plans.last()?.vfs.last()?))
}

/// The UF for a plan whose VF is chosen.
pub(crate) fn choose_uf(_subject: Subject, _plan: &Plan) -> u32 {
    1
}

/// The VF of a second vector loop for the remainder of `plan`, which is unrolled, if one pays.
pub(crate) fn choose_epilogue_vf(subject: Subject, plan: &Plan) -> Option<ElementCount> {
    let vf = plan.vf();
    (subject.target.vectorizes_epilogues() && !vf.scalable && vf.min >= 16).then(|| ElementCount::fixed(vf.min / 2))
}

/// The best of `options` for an access that is not consecutive. The last option is always to scalarize.
pub(crate) fn access_strategy(
    _subject: Subject,
    _access: &MemoryAccess,
    _is_masked: bool,
    _vf: ElementCount,
    options: &[AccessStrategy],
) -> AccessStrategy {
    options[0]
}

/// Whether a guarded division is better done lane by lane behind branches than whole with a safe divisor.
pub(crate) fn scalarizes_division(_subject: Subject, _division: Value, _vf: ElementCount) -> bool {
    false
}
