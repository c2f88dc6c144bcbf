//! Whether breaking pays. PHIs that feed each other are judged together, or the vector would be rebuilt between them.

use alloc::vec;
use vplay_ir::{Function, HashMap, HashSet, Op, Value};

/// The PHIs that are connected to one through PHI operands and PHI users.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Chain {
    /// How many there are.
    pub phis: u32,
    /// How many of them have an incoming value whose slices fold away.
    pub interesting: u32,
}

impl Chain {
    /// How many must be interesting for the chain to be broken: two thirds.
    pub fn needed(self) -> u32 {
        (2 * self.phis).div_ceil(3)
    }

    pub(super) fn is_profitable(self) -> bool {
        self.interesting >= self.needed()
    }
}

/// The chains judged so far. A verdict stands once given, though breaking takes the chain apart.
#[derive(Default)]
pub(super) struct Chains(HashMap<Value, Chain>);

impl Chains {
    pub fn of(&mut self, function: &Function, phi: Value) -> Chain {
        if let Some(&chain) = self.0.get(&phi) {
            return chain;
        }
        let (mut members, mut chain) = (vec![phi], Chain::default());
        self.0.insert(phi, chain);
        while let Some(&member) = members.get(chain.phis as usize) {
            chain.phis += 1;
            chain.interesting += u32::from(function.operands(member).iter().any(|&v| is_interesting(function, v)));
            for &neighbour in function.operands(member).iter().chain(function.users(member)) {
                if function[neighbour].op.is_phi() && self.0.insert(neighbour, chain).is_none() {
                    members.push(neighbour);
                }
            }
        }
        self.0.extend(members.into_iter().map(|member| (member, chain)));
        chain
    }
}

/// Whether instruction selection, which sees one block at a time, can fold extracts from `value`.
fn is_interesting(function: &Function, mut value: Value) -> bool {
    let lanes = function[value].ty.fixed_lanes().unwrap_or(0);
    let mut written = HashSet::default();
    // In unreachable code an insert can be its own source.
    for _ in 0..function.value_count() {
        let block = function.block_of(value);
        match (&function[value].op, function.operands(value)) {
            (Op::InsertElement, &[source, _, index]) => {
                let index = function.as_constant(index).and_then(|index| index.as_unsigned());
                let Some(index) = index.filter(|&index| index < lanes.into()) else { return false };
                if function.block_of(source).is_some_and(|other| Some(other) != block) {
                    return false;
                }
                written.insert(index as u32);
                if written.len() == lanes as usize {
                    return true;
                }
                value = source;
            }
            (Op::Shuffle(_), &[first, second]) => {
                return function.as_constant(second).is_some()
                    || [first, second].iter().any(|&operand| function.block_of(operand) == block);
            }
            (op, _) => return matches!(op, Op::Constant(_)),
        }
    }
    false
}
