//! What must precede what in one block, the orders that respect that, and the registers that each takes.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use smallvec::SmallVec;
use vplay_ir::{Arrange, HashMap};

use crate::mir::{Bank, Extra, Inst, Program, Temp};

/// Leaves SGPRs for what stays live through a loop.
pub const SGPR_ROOM: i32 = 80;
/// An access is compared with this many before it, and stays behind all earlier ones.
const WINDOW: usize = 128;

/// A number of VGPRs and a number of SGPRs.
type Registers = [i32; 2];

fn add(a: Registers, b: Registers) -> Registers {
    [a[0] + b[0], a[1] + b[1]]
}

/// An instruction of the block.
#[derive(Clone, Default)]
struct Node {
    /// What must come before it, the end of the longest chain last.
    before: SmallVec<[usize; 4]>,
    after: SmallVec<[usize; 2]>,
    /// The longest chain of instructions that leads to it.
    depth: u32,
    /// How many of `before` are not placed yet.
    waits_for: usize,
    is_placed: bool,
    is_load: bool,
    has_effect: bool,
    /// The most loads on a chain that leads to it.
    loads_before: u32,
    writes: Registers,
    /// The items of [`Plan::mortals`] that it reads.
    reads: SmallVec<[usize; 4]>,
}

/// A temp that dies in the block.
#[derive(Clone)]
struct Mortal {
    is_sgpr: bool,
    /// The readers that are not placed yet.
    readers: SmallVec<[usize; 2]>,
    /// The last of those that are.
    last_reader: Option<usize>,
}

/// The instructions of a block, and an order for them.
#[derive(Clone)]
pub struct Plan {
    nodes: Vec<Node>,
    mortals: Vec<Mortal>,
    pub order: Vec<usize>,
    /// What is live before each instruction of `order`, and after the last.
    pressure: Vec<Registers>,
}

impl Plan {
    pub fn new(
        program: &Program,
        body: &[Inst],
        live_in: Registers,
        outlives: impl Fn(Temp) -> bool,
    ) -> Plan {
        let mut plan = Plan {
            nodes: Vec::new(),
            mortals: Vec::new(),
            order: Vec::new(),
            pressure: vec![live_in],
        };
        let mut writers: HashMap<Temp, usize> = HashMap::default();
        let mut mortals: HashMap<Temp, usize> = HashMap::default();
        let mut accesses = Accesses::default();
        let is_sgpr = |temp| program.info(temp).bank == Bank::Sgpr;
        for (index, inst) in body.iter().enumerate() {
            let mut node = Node {
                is_load: inst.is_plain_load(),
                has_effect: inst.has_effect(),
                ..Node::default()
            };
            accesses.order(body, index, &mut node.before);
            for temp in inst.used() {
                node.before.extend(writers.get(&temp).copied());
                if outlives(temp) {
                    continue;
                }
                let mortal = *mortals.entry(temp).or_insert(plan.mortals.len());
                if mortal == plan.mortals.len() {
                    plan.mortals.push(Mortal {
                        is_sgpr: is_sgpr(temp),
                        readers: SmallVec::new(),
                        last_reader: None,
                    });
                }
                if !node.reads.contains(&mortal) {
                    node.reads.push(mortal);
                    plan.mortals[mortal].readers.push(index);
                }
            }
            writers.extend(inst.defined().map(|temp| (temp, index)));

            node.before
                .arrange_by(|&other| (plan.nodes[other].depth, core::cmp::Reverse(other)));
            node.before.dedup();
            node.waits_for = node.before.len();
            node.depth = node
                .before
                .last()
                .map_or(0, |&deepest| plan.nodes[deepest].depth + 1);
            for &other in &node.before {
                let other = &mut plan.nodes[other];
                other.after.push(index);
                node.loads_before = node
                    .loads_before
                    .max(other.loads_before + u32::from(other.is_load));
            }
            plan.nodes.push(node);
        }
        for (temp, writer) in writers {
            plan.nodes[writer].writes[usize::from(is_sgpr(temp))] +=
                i32::from(mortals.contains_key(&temp) || outlives(temp));
        }
        plan
    }

    /// How the numbers of live VGPRs and SGPRs would change if `node` came next.
    fn growth(&self, node: usize) -> Registers {
        let mut growth = self.nodes[node].writes;
        for mortal in self.nodes[node]
            .reads
            .iter()
            .map(|&mortal| &self.mortals[mortal])
        {
            growth[usize::from(mortal.is_sgpr)] -= i32::from(mortal.readers.len() == 1);
        }
        growth
    }

    pub fn peak(&self) -> Registers {
        [0, 1].map(|bank| {
            self.pressure
                .iter()
                .map(|live| live[bank])
                .max()
                .unwrap_or(0)
        })
    }

    /// The order of the IR if that fits `room`, else the `frugal` one. Loads then take what is left.
    pub fn arranged(&self, frugal: &Plan, room: Registers) -> Plan {
        // Scalar arithmetic gains little from being early, and loads need SGPRs for their addresses.
        let ease = [room[0], SGPR_ROOM / 2];
        let (start, least) = (frugal.pressure[0], frugal.peak());
        let spare = [0, 1].map(|bank| ease[bank] - (least[bank] - start[bank]));
        let relaxed = self.clone().ordered(spare);
        let fits = (0..2).all(|bank| relaxed.peak()[bank] <= room[bank].max(least[bank]));
        let mut plan = if fits { relaxed } else { frugal.clone() };
        plan.hoist_loads(room);
        plan
    }

    /// Keeps the given order while less than `ease` is live, and otherwise finishes one result at a time.
    pub fn ordered(mut self, ease: Registers) -> Plan {
        let mut next = 0;
        for root in 0..self.nodes.len() {
            if !self.nodes[root].after.is_empty() && !self.nodes[root].has_effect {
                continue;
            }
            while next < root
                && (0..2).all(|bank| self.pressure[self.order.len()][bank] < ease[bank])
            {
                if !self.nodes[next].is_placed {
                    self.place(next, &mut Vec::new());
                }
                next += 1;
            }
            self.place_on_demand(root);
        }
        debug_assert_eq!(self.order.len(), self.nodes.len());
        self
    }

    fn place_on_demand(&mut self, root: usize) {
        // Each entry is a node and how many of its predecessors are yet to be visited.
        let mut stack = vec![(root, self.nodes[root].before.len())];
        while let Some((node, left)) = stack.pop() {
            if self.nodes[node].is_placed {
                continue;
            }
            if left == 0 {
                self.place_with_followers(node);
            } else {
                let next = self.nodes[node].before[left - 1];
                stack.extend([(node, left - 1), (next, self.nodes[next].before.len())]);
            }
        }
    }

    /// Places `first`, and then whatever can follow without taking more registers than it frees.
    fn place_with_followers(&mut self, first: usize) {
        let mut candidates = Vec::new();
        self.place(first, &mut candidates);
        while let Some(index) = candidates.pop() {
            let node = &self.nodes[index];
            if !node.is_placed
                && node.waits_for == 0
                && !node.is_load
                && self.growth(index) <= [0, 0]
            {
                self.place(index, &mut candidates);
            }
        }
    }

    /// Adds to `candidates` the nodes that may have become ready, or the last reader of something.
    fn place(&mut self, index: usize, candidates: &mut Vec<usize>) {
        self.pressure
            .push(add(self.pressure[self.order.len()], self.growth(index)));
        self.order.push(index);
        self.nodes[index].is_placed = true;
        for &mortal in &self.nodes[index].reads {
            self.mortals[mortal].last_reader = Some(index);
            let readers = &mut self.mortals[mortal].readers;
            readers.retain(|reader| *reader != index);
            candidates.extend(readers.first().filter(|_| readers.len() == 1));
        }
        for follower in self.nodes[index].after.clone().into_iter().rev() {
            self.nodes[follower].waits_for -= 1;
            candidates.push(follower);
        }
    }

    /// Loads that need no other load go first, then those that need only those, and so on.
    pub fn hoist_loads(&mut self, room: Registers) {
        let mut loads: Vec<usize> = self
            .order
            .iter()
            .copied()
            .filter(|&node| self.nodes[node].is_load)
            .collect();
        loads.arrange_by(|&load| self.nodes[load].loads_before);
        let mut needed_by = vec![usize::MAX; self.nodes.len()];
        for load in loads {
            self.hoist(load, room, &mut needed_by);
        }
    }

    /// Moves `load`, with the arithmetic for its address, up to the load before it or as far as there is `room`.
    fn hoist(&mut self, load: usize, room: Registers, needed_by: &mut [usize]) {
        let at = self
            .order
            .iter()
            .position(|&node| node == load)
            .expect("all nodes are placed");
        self.nodes[load]
            .before
            .iter()
            .for_each(|&other| needed_by[other] = load);
        let (mut to, mut growth) = (at, self.nodes[load].writes);
        while let Some(&index) = self.order[..to].last() {
            let (node, is_needed) = (&self.nodes[index], needed_by[index] == load);
            // What others read too stays live from the new place on.
            let more = if is_needed && node.after.len() > 1 {
                add(growth, node.writes)
            } else {
                growth
            };
            let has_room = |pressure: &Registers| {
                (0..2).all(|bank| more[bank] == 0 || pressure[bank] + more[bank] <= room[bank])
            };
            let is_earlier_load =
                node.is_load && node.loads_before <= self.nodes[load].loads_before;
            if is_earlier_load
                || is_needed && node.has_effect
                || !self.pressure[to - 1..=to].iter().all(has_room)
            {
                break;
            }
            node.before
                .iter()
                .filter(|_| is_needed)
                .for_each(|&other| needed_by[other] = load);
            (to, growth) = (to - 1, more);
        }

        let moves = |node: usize| node == load || needed_by[node] == load;
        self.order[to..=at].arrange_by(|&node| !moves(node));
        self.recount(to..at + 1);
    }

    /// Counts the live registers again, after the instructions at `places` have changed their order.
    fn recount(&mut self, places: Range<usize>) {
        // A temp that died at one of these places still does, but perhaps at another of them.
        for &node in &self.order[places.clone()] {
            for &mortal in &self.nodes[node].reads {
                self.mortals[mortal]
                    .last_reader
                    .take_if(|last| *last == node);
            }
        }
        for &node in self.order[places.clone()].iter().rev() {
            for &mortal in &self.nodes[node].reads {
                self.mortals[mortal].last_reader.get_or_insert(node);
            }
        }
        for place in places {
            let node = self.order[place];
            let mut live = add(self.pressure[place], self.nodes[node].writes);
            for &mortal in &self.nodes[node].reads {
                let mortal = &self.mortals[mortal];
                live[usize::from(mortal.is_sgpr)] -= i32::from(mortal.last_reader == Some(node));
            }
            self.pressure[place + 1] = live;
        }
    }
}

/// The accesses of a block so far.
#[derive(Default)]
struct Accesses {
    /// The last instruction that no access may pass.
    barrier: Option<usize>,
    since: Vec<usize>,
}

impl Accesses {
    /// Adds to `before` the accesses that instruction `index` must follow.
    fn order(&mut self, body: &[Inst], index: usize, before: &mut SmallVec<[usize; 4]>) {
        let inst = &body[index];
        if !inst.has_effect() && !inst.is_plain_load() {
            return;
        }
        before.extend(self.barrier);
        match inst.extra {
            Extra::Place(place) if self.since.len() < WINDOW => {
                let conflicts = |&&other: &&usize| {
                    let both_load = inst.is_plain_load() && body[other].is_plain_load();
                    !both_load
                        && matches!(body[other].extra, Extra::Place(it) if it.may_overlap(&place))
                };
                before.extend(self.since.iter().filter(conflicts).copied());
                self.since.push(index);
            }
            _ => {
                before.extend(self.since.drain(..));
                self.barrier = Some(index);
            }
        }
    }
}
