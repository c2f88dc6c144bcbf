//! Turns the findings of the memory analysis into pairs of accesses, each with what it means for vectorizing.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use vplay_analysis::{self as analysis, LoopAnalysis, LoopOptions, Safeguard, UnitStrides};
use vplay_ir::{Arrange, HashMap, HashSet, Op, Value};
use vplay_vplan::Version;

use super::written::WrittenLoop;
use crate::pipeline::Run;
use crate::{Dependence, DependenceKind, Direction, Effect};

/// A longer list would not be read.
pub(super) const MOST_PAIRS: usize = 200;

/// One loop's memory analysis, with its accesses numbered in the order of the body.
pub(super) struct LoopMemory<'a> {
    pub analysis: Cow<'a, LoopAnalysis>,
    written: &'a WrittenLoop<'a>,
    pub accesses: Vec<Value>,
    pub numbers: HashMap<Value, u32>,
    is_legal: bool,
    /// Whether the vectorizer has another order of the accesses at hand, which allows more lanes.
    can_reorder: bool,
}

impl<'a> LoopMemory<'a> {
    /// An error says why the loop has none.
    pub fn of(
        run: &Run<'a>,
        index: usize,
        written: &'a WrittenLoop<'a>,
    ) -> Result<LoopMemory<'a>, &'static str> {
        if !written.the_loop().children.is_empty() {
            return Err("this loop holds another, and dependences are listed for innermost loops");
        }
        let loops = run.analysis.expect("a run with loops was analysed");
        let source = &loops.loops[index];
        let version = match &run.loops[index].vector {
            Some(vector) => vector.version,
            None if source.reordered.is_some() => Version::Reordered,
            None => Version::AsWritten,
        };
        let analysis =
            match source.version(version) {
                Some(candidate) => Cow::Borrowed(&candidate.analysis),
                // The vectorizer keeps nothing of a loop that it refuses.
                None => {
                    let options = LoopOptions {
                        unit_strides: if loops.as_llvm {
                            UnitStrides::All
                        } else {
                            UnitStrides::None
                        },
                        ..LoopOptions::default()
                    };
                    let fresh = LoopAnalysis::of(run.scalar, &loops.analyses, source.id, &options);
                    Cow::Owned(fresh.ok_or(
                        "the loop has more than one way in or back, so it was not analysed",
                    )?)
                }
            };
        let accesses = written.accesses();
        Ok(LoopMemory {
            analysis,
            written,
            numbers: accesses.iter().copied().zip(0..).collect(),
            accesses,
            is_legal: source.verdict.is_ok(),
            can_reorder: version == Version::AsWritten && source.reordered.is_some(),
        })
    }

    fn is_store(&self, access: Value) -> bool {
        matches!(self.written.function[access].op, Op::Store(_))
    }

    /// Whether preparation has turned this load into a PHI, so that the vectorizer never sees it.
    pub fn is_forwarded(&self, access: Value) -> bool {
        self.analysis.access(access).is_none()
    }

    /// All pairs, the gravest first. Where there are very many, some that one check covers are left out.
    pub fn pairs(&self) -> Vec<Dependence> {
        let memory = &self.analysis.memory;
        let mut pairs: Vec<_> = memory
            .dependences
            .iter()
            .map(|found| self.proven(found))
            .collect();
        for unproven in &memory.unproven {
            let all = unproven
                .ones
                .iter()
                .flat_map(|&one| unproven.others.iter().map(move |&other| [one, other]));
            let conflicting = all.filter(|&[one, other]| {
                one != other && (self.is_store(one) || self.is_store(other))
            });
            for ends in conflicting.take(MOST_PAIRS + 1) {
                pairs.push(self.unproven(ends, unproven.distance, unproven.safeguard));
            }
        }
        pairs.extend(self.forwarded());
        // A dependence within one iteration is the least of all.
        pairs.arrange_by(|pair| {
            (
                pair.effect,
                pair.distance == Some(0),
                pair.distance,
                pair.source,
                pair.sink,
            )
        });
        // An access that chooses between addresses is tested once for each.
        let mut seen = HashSet::default();
        pairs.retain(|pair| seen.insert((pair.source, pair.sink, pair.direction as u8)));
        pairs
    }

    /// The dependences of the loads that have become PHIs.
    fn forwarded(&self) -> Vec<Dependence> {
        if !self
            .accesses
            .iter()
            .any(|&access| self.is_forwarded(access))
        {
            return Vec::new();
        }
        let written = self.written;
        let Some(whole) = LoopAnalysis::of(
            written.function,
            &written.analyses,
            written.id,
            &LoopOptions::default(),
        ) else {
            return Vec::new();
        };
        let mut pairs = Vec::new();
        for found in &whole.memory.dependences {
            if !self.is_forwarded(found.sink) {
                continue;
            }
            if self.is_legal {
                let reason =
                    "the value goes from lane to lane in a register, and is not read back".into();
                pairs.push(self.directed(
                    [found.source, found.sink],
                    found.distance,
                    Effect::Harmless,
                    reason,
                ));
            } else {
                pairs.push(self.proven(found));
            }
        }
        pairs
    }

    fn proven(&self, found: &analysis::Dependence) -> Dependence {
        let ends = [found.source, found.sink];
        let runs_against_body = self.numbers[&found.source] > self.numbers[&found.sink];
        let (effect, reason) = match (found.kind, found.distance) {
            (analysis::DependenceKind::Unknown, _) => {
                return self.unproven(ends, None, Safeguard::Missing);
            }
            (analysis::DependenceKind::Forward, _) if runs_against_body => (
                Effect::Harmless,
                "vplay reorders the accesses, so that it runs forward".into(),
            ),
            (analysis::DependenceKind::Forward, Some(0)) => (
                Effect::Harmless,
                "both belong to one iteration, and keep their order".into(),
            ),
            (analysis::DependenceKind::Forward, _) => (
                Effect::Harmless,
                "the vector loop does the first access for all lanes before the second".into(),
            ),
            (analysis::DependenceKind::Backward, Some(lanes @ 2..)) => {
                let mut reason = format!("more than {lanes} iterations at once would swap the two");
                if self.can_reorder {
                    reason += ", so for more vplay reorders the accesses";
                }
                (Effect::LimitsVf, reason)
            }
            (analysis::DependenceKind::Backward, _) => (
                Effect::Blocks,
                "even two iterations at once would swap the two".into(),
            ),
        };
        self.directed(ends, found.distance, effect, reason)
    }

    fn unproven(
        &self,
        ends: [Value; 2],
        distance: Option<u64>,
        safeguard: Safeguard,
    ) -> Dependence {
        let (effect, reason) = match (safeguard, distance) {
            (Safeguard::Check, _) => (
                Effect::NeedsCheck,
                "they may overlap, and if they do the scalar loop runs instead".into(),
            ),
            (Safeguard::Caller, _) => (
                Effect::Harmless,
                "a histogram's recipe keeps the updates of lanes that meet".into(),
            ),
            (Safeguard::Missing, _) => (
                Effect::Blocks,
                "they may meet at any distance, and no check can rule that out".into(),
            ),
            (Safeguard::Promise, None) => (
                Effect::Promised,
                "they may overlap, and the pragma says that they do not".into(),
            ),
            (Safeguard::Promise, Some(distance)) => (
                Effect::Promised,
                format!(
                    "the pragma overrules it, which is wrong if both run and VF × UF is more than {distance}"
                ),
            ),
        };
        let mut pair = self.directed(ends, distance, effect, reason);
        if distance.is_none() {
            (pair.source, pair.sink) = (pair.source.min(pair.sink), pair.source.max(pair.sink));
            pair.direction = Direction::Unknown;
            if pair.kind != DependenceKind::Output {
                pair.kind = DependenceKind::FlowOrAnti;
            }
        }
        pair
    }

    /// A dependence from the first of `ends` to the second.
    fn directed(
        &self,
        ends: [Value; 2],
        distance: Option<u64>,
        effect: Effect,
        reason: String,
    ) -> Dependence {
        let [source, sink] = ends.map(|access| self.numbers[&access]);
        let kind = match ends.map(|access| self.is_store(access)) {
            [true, true] => DependenceKind::Output,
            [true, false] => DependenceKind::Flow,
            [false, true] => DependenceKind::Anti,
            [false, false] => unreachable!("two loads do not depend on each other"),
        };
        Dependence {
            source,
            sink,
            kind,
            direction: if source < sink {
                Direction::Forward
            } else {
                Direction::Backward
            },
            distance: distance.map(|distance| u32::try_from(distance).unwrap_or(u32::MAX)),
            effect,
            reason,
        }
    }

    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        // A failure that names two accesses is in the list. Any other has cut the analysis short.
        if let Some(failure) = &self.analysis.memory.failure
            && failure.instructions.len() != 2
        {
            notes.push(format!(
                "the analysis stopped early, as {}",
                failure.message
            ));
        }
        if !self.analysis.assumptions.is_empty() {
            notes.push(
                "this presumes what a vector loop checks first, such as that no index wraps round"
                    .into(),
            );
        }
        notes
    }
}
