//! Argmin and argmax: a best value so far, and the values that are assigned whenever it improves.

use super::chain::extremum;
use super::{Combiner, Scope};
use alloc::vec::Vec;
use vplay_ir::{BinaryOp, Flags, Op, Value};

/// A best value that each lane can keep by itself, because only its followers look at the comparison.
#[derive(Clone, Debug)]
pub struct Extreme {
    /// Which value is best.
    pub combiner: Combiner,
    /// The condition of an improvement.
    pub condition: Value,
    /// Whether it improves when the condition is true.
    pub taken_when: bool,
    /// Whether the last of equally good values wins, not the first.
    pub last_wins: bool,
    /// The header PHIs that are assigned with it.
    pub followers: Vec<Value>,
}

impl Scope<'_> {
    pub(super) fn extreme(&self, best: Value) -> Option<Extreme> {
        let (function, next) = (self.function, self.next_of(best));
        let mut others = self.users_inside(best).filter(|&user| user != next);
        let compare = others.next().filter(|_| others.next().is_none() && self.is_private(best, next))?;
        let candidate = *function.operands(compare).iter().find(|&&operand| operand != best)?;
        let condition =
            self.with_conjunct(compare).filter(|&value| !self.is_live_out(value) && !self.is_live_out(compare))?;
        let (mut followers, mut polarity) = (Vec::new(), None);
        for select in self.users_inside(condition) {
            let (Op::Select, &[_, a, b]) = (&function[select].op, function.operands(select)) else { return None };
            let keeps = |&phi: &Value| self.is_header_phi(phi) && self.next_of(phi) == select;
            let (phi, assigned) = if keeps(&b) { (b, a) } else { Some((a, b)).filter(|_| keeps(&a))? };
            let is_sound = match phi == best {
                true => assigned == candidate,
                false => self.is_private(phi, select) && self.users_inside(phi).count() == 1 && assigned != condition,
            };
            (is_sound && *polarity.get_or_insert(phi == b) == (phi == b)).then_some(())?;
            followers.extend((phi != best).then_some(phi));
        }
        let taken_when = polarity.filter(|&taken_when| taken_when || condition == compare)?;
        let (combiner, last_wins) = extremum(function, compare, taken_when, candidate, best)?;
        let is_selected = function[next].op == Op::Select && function.operands(next)[0] == condition;
        let is_fast = (function[compare].flags | function[next].flags).contains(Flags::NNAN | Flags::NSZ);
        let is_computed = condition == compare
            && [[candidate, best], [best, candidate]].iter().any(|pair| function.operands(next) == pair)
            && Combiner::of(&function[next].op).is_some_and(|own| match combiner {
                Combiner::Pick(_) => is_fast && own.prefers_greater() == combiner.prefers_greater(),
                _ => own == combiner,
            });
        let is_plain_reduction =
            followers.is_empty() && condition == compare && (function[best].ty.is_int() || is_fast);
        ((is_selected || is_computed) && !is_plain_reduction).then_some(Extreme {
            combiner,
            condition,
            taken_when,
            last_wins,
            followers,
        })
    }

    /// Whether only the final value of `phi` leaves the loop, and `next` goes nowhere but back to it.
    fn is_private(&self, phi: Value, next: Value) -> bool {
        !self.is_live_out(phi) && self.defines(next) && self.users_inside(next).eq([phi])
    }

    /// `compare && other` if that is the only use of `compare`, else `compare`.
    fn with_conjunct(&self, compare: Value) -> Option<Value> {
        matches!(self.function[compare].op, Op::ICmp(_) | Op::FCmp(_)).then_some(())?;
        let &[user] = self.function.users(compare) else { return Some(compare) };
        let is_conjunction = match (&self.function[user].op, self.function.operands(user)) {
            (Op::Select, &[_, _, otherwise]) => {
                self.function.as_signed(otherwise) == Some(0) && self.function[user].ty.int_bits() == Some(1)
            }
            (op, _) => *op == Op::Binary(BinaryOp::And),
        };
        Some(if is_conjunction && self.defines(user) { user } else { compare })
    }
}
