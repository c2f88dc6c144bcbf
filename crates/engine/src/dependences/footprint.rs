//! Runs the scalar loop, and finds which iterations meet in which cells.
//!
//! ```text
//! a[i + 2] = a[i]       a[0]  a[1]  a[2]  a[3]
//!     iteration 0        R           W
//!     iteration 1              R     │     W
//!     iteration 2                    R            with 4 lanes, this read would run before that write
//! ```

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use vplay_interp::{self as interp, TraceIteration};
use vplay_ir::HashSet;

use super::{LoopMemory, WrittenLoop, shown_lanes};
use crate::pipeline::{Keep, Run};
use crate::{Argument, Arrow, Direction, Effect, Error, Footprint, Options, Program, Touch};

impl Program {
    /// Runs the chosen loop as scalars, and lists the cells that its first iterations touch and the dependences between
    /// them. Arguments that are not among `inputs`, by name, are generated.
    ///
    /// # Errors
    ///
    /// As [`Program::vectorize`], and if there is no loop.
    pub fn footprint(&self, options: &Options, inputs: &[Argument]) -> Result<Footprint, Error> {
        let (run, index) = self.run_with_loop(options, Keep::Nothing)?;
        let lanes = shown_lanes(&run, options);
        if run.neighbours().is_some() {
            return Ok(Footprint {
                lanes,
                problem: Some(super::INDEPENDENT.into()),
                ..Footprint::default()
            });
        }
        let written = WrittenLoop::of(self.module()?, &run, index);
        let trace = self.run_scalar_loop(run.parsed, &written, lanes, inputs)?;
        Ok(footprint_of(&run, index, &written, lanes, &trace))
    }
}

pub(super) fn footprint_of(
    run: &Run,
    index: usize,
    written: &WrittenLoop,
    lanes: u32,
    trace: &interp::Trace,
) -> Footprint {
    let mut footprint = Footprint {
        lanes,
        problem: trace.problem.clone(),
        ..Footprint::default()
    };
    match LoopMemory::of(run, index, written) {
        Ok(memory) => {
            add_touches(&mut footprint, &memory, longest_stay(&trace.iterations));
            add_arrows(&mut footprint, &memory);
        }
        Err(reason) => footprint.problem = Some(reason.into()),
    }
    footprint
}

/// An inner loop is entered many times, and iterations from two of those never share a vector.
fn longest_stay(iterations: &[TraceIteration]) -> &[TraceIteration] {
    let stays = iterations.chunk_by(|_, next| !next.is_first);
    // From the back, so that the first of several is the one that is kept.
    stays
        .rev()
        .max_by_key(|stay| stay.len())
        .unwrap_or_default()
}

fn add_touches(footprint: &mut Footprint, memory: &LoopMemory, iterations: &[TraceIteration]) {
    let all = || iterations.iter().flat_map(|iteration| &iteration.accesses);
    // An array that is only read has no dependences. What lies in front of its pointer is an input of its own.
    let written: HashSet<_> = all()
        .filter(|access| access.is_write)
        .map(|access| access.address.0)
        .collect();
    let mut names = BTreeMap::new();
    for access in all().filter(|access| written.contains(&access.address.0)) {
        names.insert(access.address, &access.cell);
    }
    let addresses: Vec<_> = names.keys().copied().collect();

    footprint.iterations = iterations.len() as u32;
    footprint.cells = names.into_values().cloned().collect();
    for (iteration, number) in iterations.iter().zip(0..) {
        for access in &iteration.accesses {
            if let Ok(cell) = addresses.binary_search(&access.address)
                && let Some(&in_body) = memory.numbers.get(&access.instruction)
            {
                footprint.touches.push(Touch {
                    iteration: number,
                    cell: cell as u32,
                    access: in_body,
                    write: access.is_write,
                });
            }
        }
    }
}

/// The touches of one cell that a later one must wait for.
#[derive(Clone, Default)]
struct Pending {
    write: Option<usize>,
    reads_since: Vec<usize>,
}

fn add_arrows(footprint: &mut Footprint, memory: &LoopMemory) {
    let instruction = |access: u32| memory.accesses[access as usize];
    // A histogram takes its lanes in turn, and so does a scan, wherever their loads and stores stand.
    let mut kept = HashSet::default();
    for pair in memory.pairs() {
        let is_by_recipe =
            pair.direction == Direction::Unknown || memory.is_forwarded(instruction(pair.sink));
        if pair.effect == Effect::Harmless && is_by_recipe {
            kept.insert((pair.source.min(pair.sink), pair.source.max(pair.sink)));
        }
    }
    // The vector loop runs each access for all lanes before the next, in the order that the analysis lists them.
    let runs_before = |one: u32, other: u32| match [one, other]
        .map(|access| memory.analysis.position(instruction(access)))
    {
        [Some(one), Some(other)] => one < other,
        _ => one < other,
    };

    let mut cells = alloc::vec![Pending::default(); footprint.cells.len()];
    for (to, &later) in footprint.touches.iter().enumerate() {
        let pending = &mut cells[later.cell as usize];
        let mut waits_for = Vec::from_iter(pending.write);
        if later.write {
            waits_for.append(&mut pending.reads_since);
            pending.write = Some(to);
        } else {
            pending.reads_since.push(to);
        }
        for from in waits_for {
            let earlier = footprint.touches[from];
            if earlier.iteration == later.iteration {
                continue;
            }
            let inside = earlier.iteration / footprint.lanes == later.iteration / footprint.lanes;
            let ends = (
                earlier.access.min(later.access),
                earlier.access.max(later.access),
            );
            let swapped =
                inside && runs_before(later.access, earlier.access) && !kept.contains(&ends);
            footprint.arrows.push(Arrow {
                from: from as u32,
                to: to as u32,
                inside,
                swapped,
            });
        }
    }
}
