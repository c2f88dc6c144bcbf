//! Reads and writes a loop's `llvm.loop` metadata.

use alloc::vec::Vec;
use vplay_ir::{Constant, Context, ElementCount, Function, Metadata, Name, Type, Value};

/// What a loop's metadata asks for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hints {
    /// `vectorize.enable`, or `false` from `disable_nonforced`.
    pub enable: Option<bool>,
    /// `vectorize.width`.
    pub width: Option<ElementCount>,
    /// `interleave.count`, or 1 from `unroll.disable`.
    pub interleave: Option<u32>,
    /// `vectorize.predicate.enable`.
    pub folds_tail: Option<bool>,
    /// OpenMP's `safelen`.
    pub safe_lanes: Option<u64>,
    /// `isvectorized`.
    pub is_vectorized: bool,
}

/// The operands of the loop id on `branch`, each with its name if it is a hint.
fn entries(function: &Function, branch: Value) -> Vec<(Name, Metadata)> {
    let context = &function.context;
    let id = function[branch].metadata.get("llvm.loop").and_then(|id| context.node(id));
    let name = |entry: &Metadata| Some(Name::new(context.node(entry)?.operand(0)?.as_str()?));
    id.iter()
        .flat_map(|id| id.operands().skip(1))
        .map(|entry| (name(entry).unwrap_or_default(), entry.clone()))
        .collect()
}

impl Hints {
    /// The hints on the loop that `branch` closes. Numbers that LLVM would ignore are ignored.
    pub(crate) fn of(function: &Function, branch: Value) -> Hints {
        let entries = entries(function, branch);
        let find =
            |name: &str| entries.iter().rfind(|entry| entry.0.strip_prefix("llvm.loop.").unwrap_or(&entry.0) == name);
        let number = |name| function.context.node(&find(name)?.1)?.operand(1)?.as_unsigned();
        let factor = |name, most| {
            number(name).filter(|&count| count.is_power_of_two() && count <= most).map(|count| count as u32)
        };
        let scalable = number("vectorize.scalable.enable") == Some(1);
        Hints {
            enable: number("vectorize.enable").map(|enable| enable != 0).or(find("disable_nonforced").map(|_| false)),
            width: factor("vectorize.width", 64).map(|min| ElementCount { min, scalable }),
            interleave: factor("interleave.count", 16).or(find("unroll.disable").map(|_| 1)),
            folds_tail: number("vectorize.predicate.enable").map(|enable| enable != 0),
            safe_lanes: number("vplay.loop.safelen").map(|lanes| lanes.max(1) as u64),
            is_vectorized: number("isvectorized") == Some(1),
        }
    }
}

/// The attributes that `llvm.loop.vectorize.followup_*` gives the new loop, if any does.
fn followups(context: &Context, entries: &[(Name, Metadata)], role: &str) -> Option<Vec<Metadata>> {
    let applies = |name: &str| {
        name.strip_prefix("llvm.loop.vectorize.followup_").is_some_and(|which| which == "all" || which == role)
    };
    let lists: Vec<_> =
        entries.iter().filter(|entry| applies(&entry.0)).filter_map(|entry| context.node(&entry.1)).collect();
    (!lists.is_empty()).then(|| lists.iter().flat_map(|list| list.operands().skip(1).cloned()).collect())
}

/// The id of a loop made from the one that `branch` closes. `role` is `vectorized` or `epilogue`.
pub(crate) fn id_after_vectorizing(
    function: &Function,
    branch: Value,
    role: &str,
    disables_runtime_unrolling: bool,
) -> Metadata {
    const VECTORIZED: &str = "llvm.loop.isvectorized";
    const NO_RUNTIME_UNROLL: &str = "llvm.loop.unroll.runtime.disable";
    let entries = entries(function, branch);
    let is_spent = |name: &str| {
        ["llvm.loop.vectorize.", "llvm.loop.interleave.", "vplay.loop.", VECTORIZED, NO_RUNTIME_UNROLL]
            .iter()
            .any(|prefix| name.starts_with(prefix))
    };
    let operands = followups(&function.context, &entries, role).unwrap_or_else(|| {
        let mut kept: Vec<Metadata> =
            entries.iter().filter(|entry| !is_spent(&entry.0)).map(|entry| entry.1.clone()).collect();
        kept.push(Metadata::tuple([
            Metadata::String(VECTORIZED.into()),
            Metadata::constant(Constant::int(Type::I32, 1)),
        ]));
        kept.extend(disables_runtime_unrolling.then(|| Metadata::tuple([Metadata::String(NO_RUNTIME_UNROLL.into())])));
        kept
    });
    Metadata::distinct_tuple([Metadata::Itself].into_iter().chain(operands))
}
