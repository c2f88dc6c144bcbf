//! Turns samples into timings, and finds which of them tie.

use alloc::vec::Vec;

use vplay_ir::Arrange;

use crate::{Experiment, Measurement, Options, Program, Sample, Timing, Variant, VariantKind};

/// Timings that lie this near each other tie however steady they are, as the place of the code alone does as much.
const LEAST_NOISE: f64 = 0.03;

impl Program {
    /// Says what the samples of a [`Program::harness`] mean. `comparison` has those of the run with all variants, and
    /// `follow_up` those of the runs that its measurement asked for. Either may be incomplete.
    pub fn measurement(
        &self,
        options: &Options,
        experiment: &Experiment,
        comparison: &[Sample],
        follow_up: &[Sample],
    ) -> Measurement {
        let variant = |timing: &Timing| experiment.variants.get(timing.variant as usize);
        let is_candidate = |timing: &&Timing| {
            variant(timing).is_some_and(|it| {
                matches!(it.kind, VariantKind::Auto | VariantKind::Fixed) && !it.bypassed
            }) && !timing.differs
        };
        let mut timings = timings_of(comparison);
        let candidates = timings.iter().filter(is_candidate);
        let fastest = candidates.min_by(|a, b| a.nanoseconds.total_cmp(&b.nanoseconds));
        if let Some(fastest) = fastest.cloned() {
            for timing in &mut timings {
                timing.ties = tie(timing, &fastest);
            }
        }

        // Fewer lanes make less code and a shorter remainder. Fixed factors come before `auto`, as a pragma can say them.
        let tied = timings.iter().filter(is_candidate).filter(|it| it.ties);
        let rank = |it: &Variant| (it.kind == VariantKind::Auto, it.vf * it.uf, it.uf);
        let best = tied.min_by_key(|timing| variant(timing).map(rank));
        let best = best.map(|timing| timing.variant);

        let mut measurement = Measurement {
            timings,
            best,
            follow_up: best
                .map(|best| experiment.follow_up(best))
                .unwrap_or_default(),
            sweep: timings_of(follow_up),
            advice: None,
        };
        measurement.advice = self.advice(options, experiment, &measurement);
        measurement
    }
}

impl Experiment {
    /// The scalar variant, clang's, `best`, and the same factors as a pragma if there is such a variant.
    fn follow_up(&self, best: u32) -> Vec<u32> {
        // A pragma's variant stands right behind the one whose factors it has.
        let next = self.variants.get(best as usize + 1);
        let pragma = next.filter(|next| next.kind == VariantKind::Pragma);
        [0, 1, best]
            .into_iter()
            .chain(pragma.map(|_| best + 1))
            .collect()
    }
}

/// Whether the two differ by no more than their spreads together.
pub(super) fn tie(a: &Timing, b: &Timing) -> bool {
    let noise = LEAST_NOISE.max(a.spread + b.spread);
    let (low, high) = (
        a.nanoseconds.min(b.nanoseconds),
        a.nanoseconds.max(b.nanoseconds),
    );
    !a.differs && !b.differs && high <= low * (1.0 + noise)
}

/// In order of size, and then of variant.
fn timings_of(samples: &[Sample]) -> Vec<Timing> {
    let key = |sample: &Sample| (sample.size, sample.variant);
    let mut sorted = samples.to_vec();
    // As signed numbers, the bits of times are in their order, and those of a wrong result's come first.
    sorted.arrange_by(|sample| (key(sample), sample.nanoseconds.to_bits().cast_signed()));

    let mut timings: Vec<Timing> = Vec::new();
    for group in sorted.chunk_by(|a, b| key(a) == key(b)) {
        let mut timing = Timing {
            variant: group[0].variant,
            size: group[0].size,
            differs: group[0].nanoseconds < 0.0,
            ..Timing::default()
        };
        if !timing.differs {
            let quartile = |which: usize| group[((group.len() - 1) * which + 2) / 4].nanoseconds;
            // Whatever else the computer does only ever adds time, so the slower half says little.
            timing.nanoseconds = quartile(1);
            timing.spread = (quartile(2) - quartile(0)) / 2.0 / timing.nanoseconds;
            let scalar = timings
                .iter()
                .chain([&timing])
                .find(|it| (it.size, it.variant) == (timing.size, 0));
            timing.speed_up = scalar.map_or(0.0, |scalar| scalar.nanoseconds / timing.nanoseconds);
        }
        timings.push(timing);
    }
    timings
}
