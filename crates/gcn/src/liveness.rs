//! Finds where each temp holds a value that is still needed.
//!
//! Instruction `n`, counted through the whole function, reads at position `2n` and writes at `2n + 1`.
//!
//! A vector instruction leaves the lanes that are off alone, so a VGPR is live only along the paths of lanes: the two
//! sides of a branch can use the same register. An SGPR serves the whole wave, so it is also live in every block that
//! the wave runs while a lane is waiting to go on with it.

use alloc::vec;
use alloc::vec::Vec;

use smallvec::SmallVec;
use vplay_ir::{Arrange, Entity};

use crate::Gpu;
use crate::isa::Opcode;
use crate::mir::{Program, Temp, Word};

/// The positions from `start` up to `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Segment {
    pub start: u32,
    pub end: u32,
    /// The temp whose value is held. A copy and its original may overlap in one register.
    pub value: Temp,
}

/// Segments in order, none overlapping.
#[derive(Clone, Debug, Default)]
pub struct Life(pub SmallVec<[Segment; 1]>);

impl Life {
    fn overlapping(&self, start: u32, end: u32) -> core::ops::Range<usize> {
        let first = self.0.partition_point(|segment| segment.end <= start);
        first
            ..first
                + self.0[first..]
                    .iter()
                    .take_while(|segment| segment.start < end)
                    .count()
    }

    pub fn covers(&self, position: u32) -> bool {
        !self.overlapping(position, position + 1).is_empty()
    }

    /// Whether the two hold different values at the same time.
    pub fn conflicts_with(&self, other: &Life) -> bool {
        let (short, long) = if self.0.len() < other.0.len() {
            (self, other)
        } else {
            (other, self)
        };
        short.0.iter().any(|own| {
            long.0[long.overlapping(own.start, own.end)]
                .iter()
                .any(|it| it.value != own.value)
        })
    }

    pub fn absorb(&mut self, other: &Life) {
        other.0.iter().for_each(|&segment| self.add(segment));
    }

    fn add(&mut self, mut new: Segment) {
        let overlapped = self.overlapping(new.start, new.end);
        for old in self.0.drain(overlapped.clone()) {
            (new.start, new.end) = (new.start.min(old.start), new.end.max(old.end));
        }
        self.0.insert(overlapped.start, new);
    }

    pub fn length(&self) -> u32 {
        self.0
            .iter()
            .map(|segment| segment.end - segment.start)
            .sum()
    }
}

pub struct Liveness {
    pub lives: Vec<Life>,
    /// The position where each block starts, and where the last one ends.
    pub starts: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Mention {
    block: u32,
    position: u32,
    /// For a definition, the value that it gives.
    writes: Option<Temp>,
}

impl Liveness {
    pub fn of(program: &Program) -> Liveness {
        let (mentions, starts) = mentions(program);
        let mut search = Search {
            program,
            starts: &starts,
            marks: vec![[0; 3]; program.blocks.len()],
        };
        let life =
            |(index, mentions): (usize, &SmallVec<_>)| search.life(Temp::new(index), mentions);
        Liveness {
            lives: mentions.iter().enumerate().map(life).collect(),
            starts,
        }
    }

    /// How many of the temps that `counts` accepts are live at each position.
    pub fn pressure(&self, counts: impl Fn(Temp) -> bool) -> Vec<i32> {
        let counted = self
            .lives
            .iter()
            .enumerate()
            .filter(|&(index, _)| counts(Temp::new(index)));
        overlaps(
            counted.map(|(_, life)| life),
            self.starts[self.starts.len() - 1],
        )
    }
}

/// How many of `lives` cover each position up to `end`.
pub fn overlaps<'a>(lives: impl Iterator<Item = &'a Life>, end: u32) -> Vec<i32> {
    let mut counts = vec![0; end as usize + 1];
    for segment in lives.flat_map(|life| &life.0) {
        counts[segment.start as usize] += 1;
        counts[segment.end as usize] -= 1;
    }
    for position in 1..counts.len() {
        counts[position] += counts[position - 1];
    }
    counts
}

fn mentions(program: &Program) -> (Vec<SmallVec<[Mention; 2]>>, Vec<u32>) {
    let mut mentions: Vec<SmallVec<[Mention; 2]>> = vec![SmallVec::new(); program.temps.len()];
    let (mut starts, mut position) = (vec![0], 0);
    for (block, insts) in (0..).zip(&program.blocks) {
        for inst in insts.insts() {
            for temp in inst.used() {
                mentions[temp.index()].push(Mention {
                    block,
                    position,
                    writes: None,
                });
            }
            // A variable has many values, so a copy of it is a new one.
            let copied = match inst.as_copy() {
                Some((to, Word::Temp(from)))
                    if !program.info(from).is_variable
                        && program.bank(to) == Some(program.info(from).bank) =>
                {
                    mentions[from.index()][0].writes
                }
                _ => None,
            };
            // gfx1100 writes the low word of this result before it has read all of its operands.
            let is_early =
                program.gpu == Gpu::Gfx1100 && matches!(inst.op, Opcode::VMadU64 | Opcode::VMadI64);
            for temp in inst.defined() {
                let position = position + u32::from(!is_early);
                mentions[temp.index()].push(Mention {
                    block,
                    position,
                    writes: Some(copied.unwrap_or(temp)),
                });
            }
            position += 2;
        }
        starts.push(position);
    }
    (mentions, starts)
}

struct Search<'a> {
    program: &'a Program,
    starts: &'a [u32],
    /// For each block, the last temp, counted from 1, that was found to be written in it, live into it and live out of it.
    marks: Vec<[usize; 3]>,
}

const WRITTEN: usize = 0;
const LIVE_IN: usize = 1;
const LIVE_OUT: usize = 2;

impl Search<'_> {
    fn life(&mut self, temp: Temp, mentions: &[Mention]) -> Life {
        let (info, stamp) = (self.program.info(temp), temp.index() + 1);
        let by_block = || mentions.chunk_by(|a, b| a.block == b.block);
        let own_value = mentions
            .first()
            .and_then(|first| first.writes)
            .filter(|_| !info.is_variable)
            .unwrap_or(temp);
        let mut work: Vec<usize> = Vec::new();
        for within in by_block() {
            let block = within[0].block as usize;
            if within.iter().any(|mention| mention.writes.is_some()) {
                self.marks[block][WRITTEN] = stamp;
            }
            if within[0].writes.is_none() {
                self.marks[block][LIVE_IN] = stamp;
                work.push(block);
            }
        }

        // Walk back from each read to the writes. These stretches are whole blocks.
        let mut stretches: Vec<(u32, u32)> = Vec::new();
        while let Some(block) = work.pop() {
            debug_assert!(block > 0, "{temp:?} is read where it was never written");
            for &from in &self.program.blocks[block].predecessors {
                if info.bank.is_shared() && from + 1 < block {
                    stretches.push((self.starts[from + 1], self.starts[block]));
                }
                let marks = &mut self.marks[from];
                if core::mem::replace(&mut marks[LIVE_OUT], stamp) != stamp
                    && marks[WRITTEN] != stamp
                {
                    stretches.push((self.starts[from], self.starts[from + 1]));
                    if core::mem::replace(&mut marks[LIVE_IN], stamp) != stamp {
                        work.push(from);
                    }
                }
            }
        }

        let mut segments: SmallVec<[Segment; 1]> = stretches
            .into_iter()
            .map(|(start, end)| Segment {
                start,
                end,
                value: own_value,
            })
            .collect();
        for within in by_block() {
            let block = within[0].block as usize;
            let mut open = Segment {
                start: self.starts[block],
                end: 0,
                value: own_value,
            };
            for mention in within {
                if let Some(value) = mention.writes {
                    segments.push(open);
                    open = Segment {
                        start: mention.position,
                        end: (mention.position | 1) + 1,
                        value,
                    };
                } else {
                    open.end = mention.position + 1;
                }
            }
            if self.marks[block][LIVE_OUT] == stamp {
                open.end = self.starts[block + 1];
            }
            segments.push(open);
        }
        joined(segments, own_value)
    }
}

fn joined(mut segments: SmallVec<[Segment; 1]>, own_value: Temp) -> Life {
    segments.retain(|segment| segment.start < segment.end);
    segments.arrange_by(|segment| segment.start);
    segments.dedup_by(|next, last| {
        let joins = next.start < last.end || next.start == last.end && next.value == last.value;
        if joins {
            last.end = last.end.max(next.end);
            last.value = if last.value == next.value {
                last.value
            } else {
                own_value
            };
        }
        joins
    });
    Life(segments)
}
