//! Carries a sum in the wider type, if each iteration converts it there and back.
//!
//! ```text
//! float total;                          double wide = total;
//! for (…) total += 0.1 * x[i];          for (…) wide += 0.1 * x[i];
//!                                       total = wide;
//! ```
//!
//! This leaves out a rounding in each iteration, so it needs an addition that may be reassociated
//! and contracted, as under `-ffast-math`.

use super::add_phi;
use crate::simple_loop::{SimpleLoop, builder_like};
use crate::step::{Applied, Reshaping};
use alloc::borrow::Cow;
use alloc::vec::Vec;
use vplay_analysis::Analyses;
use vplay_ir::{BinaryOp, CastOp, Flags, Function, Intrinsic, Op, Position, Value};
use vplay_prepare::replace;

pub(super) fn widen_sum(
    function: &mut Cow<Function>,
    _: &Analyses,
    the_loop: &SimpleLoop,
) -> Option<Applied> {
    let phis: Vec<Value> = function.phis(the_loop.header).collect();
    let mut applied = None;
    for phi in phis {
        if let Some((widened, sum)) = as_converted_sum(function, the_loop, phi) {
            widen(function.to_mut(), the_loop, phi, widened, sum);
            applied = Some(Reshaping::WidenSum.into());
        }
    }
    applied
}

/// The `fpext` and the addition in `phi = fptrunc(fpext(phi) + x)`, if the loop uses them for
/// nothing else.
fn as_converted_sum(
    function: &Function,
    the_loop: &SimpleLoop,
    phi: Value,
) -> Option<(Value, Value)> {
    let only_user = |value| match *function.users(value) {
        [user] => Some(user),
        _ => None,
    };
    let widened = only_user(phi)?;
    let sum = only_user(widened)?;
    let narrowed = only_user(sum)?;
    let adds = matches!(
        function[sum].op,
        Op::Binary(BinaryOp::FAdd | BinaryOp::FSub)
    ) || function[sum].op.intrinsic() == Some(Intrinsic::FMulAdd);
    let mut users = function.users(narrowed).iter();
    let is_it = function[widened].op == Op::Cast(CastOp::FPExt)
        && function[narrowed].op == Op::Cast(CastOp::FPTrunc)
        && adds
        && function[sum]
            .flags
            .contains(Flags::REASSOC | Flags::CONTRACT)
        && narrowed == the_loop.phi_ends(function, phi).1
        && users.all(|&user| user == phi || !the_loop.defines(function, user));
    is_it.then_some((widened, sum))
}

fn widen(function: &mut Function, the_loop: &SimpleLoop, phi: Value, widened: Value, sum: Value) {
    let (start, narrowed) = the_loop.phi_ends(function, phi);
    let narrow = function[phi].ty;
    let wide = function[sum].ty;
    let start = the_loop.in_front(function).cast(CastOp::FPExt, start, wide);
    let wide_phi = add_phi(function, the_loop, phi, "wide.sum", start);
    function.add_incoming(wide_phi, the_loop.latch, sum);
    replace(function, widened, wide_phi);
    function.erase(phi);
    // What is left of the users of the narrow sum are the PHIs of the exit.
    for result in function.users(narrowed).to_vec() {
        let position = Position::after_phis(function, the_loop.exit);
        let mut builder = builder_like(function, narrowed, position);
        let total = builder.phi(wide, &[(the_loop.latch, sum)]);
        let total = builder.cast(CastOp::FPTrunc, total, narrow);
        replace(function, result, total);
    }
    function.erase(narrowed);
}
