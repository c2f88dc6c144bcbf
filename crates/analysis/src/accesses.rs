//! A loop's loads and stores, and how their addresses move.
//!
//! ```text
//! a[i]        {a,+,4}          Stride::Constant(4)
//! a[k]        (4 * k + a)      Stride::Invariant
//! a[i * n]    {a,+,4 * n}      Stride::Other, as is a[b[i]]
//! ```
//!
//! The stride is the step of the address's recurrence, so it holds in every iteration.

use crate::alias::accessed;
use crate::scev::{Kind, ScalarEvolution, Scev};
use alloc::vec::Vec;
use vplay_ir::{Arrange, Function, HashMap, Loop, Op, Type, Value};

/// How an address changes from one iteration to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stride {
    /// It does not.
    Invariant,
    /// By this many bytes.
    Constant(i64),
    /// By a variable amount, or irregularly.
    Other,
}

/// A load or store in a loop.
#[derive(Clone, Debug)]
pub struct MemoryAccess {
    /// The instruction.
    pub instruction: Value,
    /// Its address operand.
    pub pointer: Value,
    /// The type that it loads or stores.
    pub ty: Type,
    /// The bytes that it touches.
    pub size: u64,
    /// Its alignment in bytes.
    pub align: u64,
    /// Whether it is a store.
    pub is_store: bool,
    /// Whether an iteration can reach the latch without it.
    pub is_predicated: bool,
    /// The expression of its address.
    pub address: Scev,
    /// How that address moves.
    pub stride: Stride,
    /// Whether its address can be read, and is aligned, in every iteration up to the greatest trip
    /// count.
    pub is_dereferenceable: bool,
    /// Whether an array of `ty` has the layout of a vector.
    pub(crate) is_packed: bool,
    /// Whether it runs before any exit can be taken.
    pub(crate) is_reached: bool,
    /// Whether it runs in every iteration, the last one too.
    pub(crate) is_certain: bool,
    /// Its place in program order.
    pub(crate) source_position: usize,
}

impl MemoryAccess {
    /// 1 or -1 if each iteration accesses the next or the previous element.
    pub fn direction(&self) -> Option<i64> {
        match self.stride {
            Stride::Constant(bytes) if self.is_packed && bytes.unsigned_abs() == self.size => {
                Some(bytes.signum())
            }
            _ => None,
        }
    }

    /// Reads its address again, after an assumption.
    pub(crate) fn update_address(&mut self, function: &Function, scev: &mut ScalarEvolution) {
        self.address = scev.of(function, self.pointer);
        self.stride = stride_of(scev, self.address);
    }
}

/// How `address` moves.
pub(crate) fn stride_of(scev: &ScalarEvolution, address: Scev) -> Stride {
    match scev.as_recurrence(address) {
        Some((_, step)) => scev
            .as_constant(step)
            .map_or(Stride::Other, Stride::Constant),
        None if scev.is_invariant(address) => Stride::Invariant,
        None => Stride::Other,
    }
}

/// The longest aligned run of iterations, a power of two, in which `expression` has one value.
pub(crate) fn uniform_lanes(scev: &ScalarEvolution, expression: Scev) -> u32 {
    let of_operands = || {
        scev.operands(expression)
            .iter()
            .map(|&operand| uniform_lanes(scev, operand))
            .min()
            .unwrap_or(1)
    };
    match (scev.kind(expression), scev.operands(expression)) {
        _ if scev.is_invariant(expression) => 1 << 31,
        (Kind::AddRec, _) => 1,
        (Kind::UDiv, &[dividend, divisor]) => {
            match (scev.as_recurrence(dividend), scev.as_unsigned(divisor)) {
                // The quotient changes only where the dividend passes a multiple of a power of two.
                (Some((start, step)), Some(divisor @ 1..)) if scev.as_constant(step) == Some(1) => {
                    1 << divisor
                        .trailing_zeros()
                        .min(scev.trailing_zeros(start))
                        .min(31)
                }
                _ => of_operands(),
            }
        }
        _ => of_operands(),
    }
}

/// The loads and stores of a loop: those in `order` in that order, in the places that they have
/// between them.
pub(crate) fn collect(
    function: &Function,
    the_loop: &Loop,
    scev: &mut ScalarEvolution,
    order: &[Value],
) -> Vec<MemoryAccess> {
    let context = &function.context;
    let mut accesses = Vec::new();
    let mut has_exited = false;
    for &block in &the_loop.blocks {
        let is_predicated = !scev.is_unconditional(block);
        let is_reached = !is_predicated && !has_exited;
        for instruction in function.instructions(block) {
            let (Op::Load(access) | Op::Store(access)) = &function[instruction].op else {
                continue;
            };
            let Some((pointer, ty)) = accessed(function, instruction) else {
                continue;
            };
            let address = scev.of(function, pointer);
            accesses.push(MemoryAccess {
                instruction,
                pointer,
                ty,
                size: context.store_size(ty),
                align: access.align,
                is_store: function[instruction].ty.is_void(),
                is_predicated,
                address,
                stride: stride_of(scev, address),
                is_dereferenceable: false,
                is_packed: context.layout.bits(ty) == context.alloc_size(ty).saturating_mul(8),
                is_reached,
                // An uncountable exit could end the loop before the count says.
                is_certain: is_reached && scev.backedge_count().is_some(),
                source_position: accesses.len(),
            });
        }
        has_exited |= scev.exits.iter().any(|exit| exit.block == block);
    }
    reorder(&mut accesses, order);
    accesses
}

/// Puts the accesses that `order` lists in that order. The others keep their places.
fn reorder(accesses: &mut [MemoryAccess], order: &[Value]) {
    let rank: HashMap<Value, usize> = order.iter().copied().zip(0..).collect();
    let places: Vec<usize> = (0..accesses.len())
        .filter(|&at| rank.contains_key(&accesses[at].instruction))
        .collect();
    let mut moved: Vec<MemoryAccess> = places.iter().map(|&at| accesses[at].clone()).collect();
    moved.arrange_by(|access| rank[&access.instruction]);
    for (at, access) in places.into_iter().zip(moved) {
        accesses[at] = access;
    }
}
