//! `rank-functions IN.wasm OUT.wasm` names a module's functions so that sorting them by name puts alike code side by
//! side. gzip looks only 32 KB back, so the order decides how many repeats it finds. The input must have no names.

use std::collections::{HashMap, VecDeque};
use std::fs;

use anyhow::{Result, bail};
use wasm_encoder::{NameMap, NameSection, Section};
use wasmparser::{Parser, Payload, TypeRef};

/// Functions are alike if they share runs of this many bytes.
const RUN: usize = 6;
/// About as far as gzip looks back.
const WINDOW_BYTES: usize = 28_000;
/// A run that is in more functions than this is always near.
const COMMON: usize = 300;

fn main() -> Result<()> {
    let args: Vec<_> = std::env::args_os().skip(1).collect();
    let [input, output] = &args[..] else { bail!("usage: rank-functions IN.wasm OUT.wasm") };
    let mut module = fs::read(input)?;

    let (mut imported, mut bodies) = (0, Vec::new());
    for payload in Parser::new(0).parse_all(&module) {
        match payload? {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    imported += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::CodeSectionEntry(body) => bodies.push(body.as_bytes()),
            _ => {}
        }
    }

    let mut names = NameMap::new();
    for (index, rank) in (imported..).zip(ranks(&bodies)) {
        names.append(index, &format!("f{rank:06}"));
    }
    let mut section = NameSection::new();
    section.functions(&names);
    section.append_to(&mut module);
    Ok(fs::write(output, module)?)
}

/// Each function's place. The next is always the one that shares most with the last few.
fn ranks(bodies: &[&[u8]]) -> Vec<usize> {
    let mut window = Window::new(bodies);
    let mut left: Vec<usize> = (0..bodies.len()).collect();
    let mut ranks = vec![0; bodies.len()];
    while let Some(best) = (0..left.len()).max_by_key(|&at| window.likeness(left[at])) {
        let function = left.remove(best);
        ranks[function] = bodies.len() - left.len();
        window.push(function);
    }
    ranks
}

/// The functions placed last, and how much every function shares with them.
struct Window<'a> {
    bodies: &'a [&'a [u8]],
    recent: VecDeque<usize>,
    bytes: usize,
    runs: Vec<Run>,
    runs_of: Vec<Vec<usize>>,
    shared: Vec<i64>,
}

#[derive(Default)]
struct Run {
    holders: Vec<usize>,
    recent_holders: i64,
}

impl<'a> Window<'a> {
    fn new(bodies: &'a [&'a [u8]]) -> Self {
        let (mut ids, mut runs) = (HashMap::new(), Vec::<Run>::new());
        let mut runs_of = vec![Vec::new(); bodies.len()];
        for (function, body) in bodies.iter().enumerate() {
            for bytes in body.windows(RUN) {
                let id = *ids.entry(bytes).or_insert_with(|| {
                    runs.push(Run::default());
                    runs.len() - 1
                });
                if runs[id].holders.last() != Some(&function) {
                    runs[id].holders.push(function);
                    runs_of[function].push(id);
                }
            }
        }
        Window { bodies, recent: VecDeque::new(), bytes: 0, runs, runs_of, shared: vec![0; bodies.len()] }
    }

    /// The constant keeps a tiny function from winning on one shared run.
    fn likeness(&self, function: usize) -> i64 {
        self.shared[function] / (self.runs_of[function].len() as i64 + 10)
    }

    fn push(&mut self, function: usize) {
        self.recent.push_back(function);
        self.bytes += self.bodies[function].len();
        self.count(function, 1);
        while let Some(oldest) = self.recent.pop_front_if(|&mut f| self.bytes - self.bodies[f].len() > WINDOW_BYTES) {
            self.bytes -= self.bodies[oldest].len();
            self.count(oldest, -1);
        }
    }

    fn count(&mut self, function: usize, change: i64) {
        for &id in &self.runs_of[function] {
            let run = &mut self.runs[id];
            let was_near = run.recent_holders > 0;
            run.recent_holders += change;
            if was_near != (run.recent_holders > 0) && run.holders.len() <= COMMON {
                // A rare run says more about who belongs together.
                let weight = (1_000_000_000_000 / run.holders.len() as i64).isqrt();
                for &holder in &run.holders {
                    self.shared[holder] += change * weight;
                }
            }
        }
    }
}
