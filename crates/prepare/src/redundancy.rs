//! Reuses values that are already computed or loaded, and drops stores that are overwritten unread.

use crate::duplicate::declares_scope;
use crate::edit::{is_pure, is_token, simple_access, snapshot, weaken};
use crate::graph::dominator_preorder;
use alloc::vec;
use alloc::vec::Vec;
use smallvec::SmallVec;
use vplay_analysis::{AliasAnalysis, Location};
use vplay_ir::{Block, Cfg, Dominators, Effects, Function, HashMap, Op, SideTable, Type, Value};

/// How many blocks and effects may lie between two accesses to one address.
const SEARCH_BUDGET: usize = 96;

/// What makes two instructions equal. Loads and stores go by their address, under the op `phi`.
#[derive(PartialEq, Eq, Hash)]
struct Key(Op, Type, SmallVec<[Value; 3]>);

/// Where a value is available from.
struct Source {
    /// The instruction that computes, loads or stores it.
    first: Value,
    /// The last one known to give the same, from which the search for writes goes on.
    latest: Value,
    block: Block,
}

pub fn run(function: &mut Function) {
    let (cfg, dominators) = (Cfg::of(function), Dominators::of(function));
    let mut search = Search {
        cfg,
        aliases: AliasAnalysis::default(),
        previous_writer: SideTable::default(),
        visited: SideTable::default(),
    };
    for block in function.blocks() {
        let mut last = None;
        for value in function.instructions(block) {
            search.previous_writer[value] = last;
            if is_barrier(function, value) {
                last = Some(value);
            }
        }
    }
    let mut available: HashMap<Key, SmallVec<[Source; 2]>> = HashMap::default();
    let mut redundant = Vec::new();
    for (block, _) in dominator_preorder(&dominators) {
        for value in snapshot(function, block) {
            let Some(key) = key(function, value) else {
                continue;
            };
            let sources = available.entry(key).or_default();
            while sources
                .last()
                .is_some_and(|source| !dominators.dominates(source.block, block))
            {
                sources.pop();
            }
            let reused = sources
                .last()
                .filter(|source| search.can_reuse(function, source.latest, value));
            let first = reused.map_or(value, |source| source.first);
            if sources.last().is_some_and(|source| source.block == block) {
                sources.pop();
            }
            sources.push(Source {
                first,
                latest: value,
                block,
            });
            if first == value {
                continue;
            }
            if function[first].ty.is_void() {
                function.replace_all_uses(value, function.operands(first)[0]);
            } else {
                weaken(function, first, value);
                function.replace_all_uses(value, first);
            }
            redundant.push(value);
        }
    }
    redundant
        .into_iter()
        .rev()
        .for_each(|value| function.erase(value));
    for &block in dominators.order() {
        remove_overwritten_stores(function, &mut search.aliases, block);
    }
}

/// Whether `value` can change what a load reads. A scope's declaration ends what its alias facts promise.
fn is_barrier(function: &Function, value: Value) -> bool {
    function.effects(value).contains(Effects::WRITES) || declares_scope(function, value)
}

fn key(function: &Function, value: Value) -> Option<Key> {
    if let Some((address, ty)) = simple_access(function, value) {
        return Some(Key(Op::Phi, ty, [address][..].into()));
    }
    let instruction = &function[value];
    let may_only_trap = function.effects(value) == Effects::TRAPS;
    if !is_pure(function, value) && !may_only_trap
        || instruction.ty.is_void()
        || is_token(function, instruction.ty)
    {
        return None;
    }
    let (mut op, mut operands) = (
        instruction.op.clone(),
        SmallVec::from_slice(instruction.operands()),
    );
    if matches!(operands[..], [a, b] if a > b) {
        let swapped = match op {
            Op::Binary(binary) if binary.is_commutative() => Some(op.clone()),
            Op::ICmp(predicate) => Some(Op::ICmp(predicate.swapped())),
            Op::FCmp(predicate) => Some(Op::FCmp(predicate.swapped())),
            _ => None,
        };
        if let Some(swapped) = swapped {
            op = swapped;
            operands.swap(0, 1);
        }
    }
    Some(Key(op, instruction.ty, operands))
}

struct Search {
    cfg: Cfg,
    aliases: AliasAnalysis,
    /// For each instruction, the nearest barrier ahead of it in its block.
    previous_writer: SideTable<Value, Option<Value>>,
    /// The load whose search last entered each block.
    visited: SideTable<Block, Option<Value>>,
}

impl Search {
    /// Whether `earlier`, which dominates `value` and has its key, gives the same result.
    fn can_reuse(&mut self, function: &Function, earlier: Value, value: Value) -> bool {
        match function[value].op {
            Op::Store(_) => false,
            Op::Load(_) => self.is_unchanged(function, earlier, value).is_some(),
            _ => true,
        }
    }

    /// Walks back from `load` along every path to `earlier`, and gives up at anything that may write there.
    fn is_unchanged(&mut self, function: &Function, earlier: Value, load: Value) -> Option<()> {
        let (location, home) = (Location::of(function, load)?, function.block_of(earlier)?);
        let stop = if function[earlier].ty.is_void() {
            Some(earlier)
        } else {
            self.previous_writer[earlier]
        };
        let (mut pending, mut budget) = (
            vec![(function.block_of(load)?, self.previous_writer[load])],
            SEARCH_BUDGET,
        );
        while let Some((block, mut cursor)) = pending.pop() {
            while let Some(writer) = cursor.filter(|_| block != home || cursor != stop) {
                budget = budget.checked_sub(1)?;
                if declares_scope(function, writer)
                    || self.aliases.may_write(function, writer, &location)
                {
                    return None;
                }
                cursor = self.previous_writer[writer];
            }
            for &from in if block == home {
                &[]
            } else {
                self.cfg.predecessors(block)
            } {
                budget = budget.checked_sub(1)?;
                if self.visited[from].replace(load) != Some(load) {
                    let end = function.terminator(from)?;
                    pending.push((
                        from,
                        if is_barrier(function, end) {
                            Some(end)
                        } else {
                            self.previous_writer[end]
                        },
                    ));
                }
            }
        }
        Some(())
    }
}

/// Drops each store of `block` that a later one overwrites before anything can read it.
fn remove_overwritten_stores(function: &mut Function, aliases: &mut AliasAnalysis, block: Block) {
    /// How many unread stores are remembered.
    const WINDOW: usize = 8;
    let mut unread: Vec<(Value, Location)> = Vec::new();
    for value in snapshot(function, block) {
        let effects = function.effects(value);
        if effects.contains(Effects::CONTROL) {
            unread.clear();
        } else if effects.contains(Effects::READS) {
            unread.retain(|entry| !aliases.may_read(function, value, &entry.1));
        } else if let Some(access) = simple_access(function, value) {
            if let Some(at) = unread
                .iter()
                .position(|entry| simple_access(function, entry.0) == Some(access))
            {
                function.erase(unread.remove(at).0);
            }
            unread.truncate(WINDOW);
            unread.splice(
                ..0,
                Location::of(function, value).map(|location| (value, location)),
            );
        }
    }
}
