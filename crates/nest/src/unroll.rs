//! Replaces a short inner loop by copies of its body, so that the loop around it is innermost.
//!
//! ```text
//! for (x …)                                for (x …)
//!   for (k = 0; k < 3; k++)                  sum = sum + w[0] * a[x]
//!     sum += w[k] * a[x + k];                    + w[1] * a[x + 1] + w[2] * a[x + 2];
//! ```
//!
//! Legal because the same instructions run in the same order.

use crate::simple_loop::SimpleLoop;
use vplay_ir::Function;
use vplay_prepare::Unrollable;

/// Unrolls an innermost loop that runs `trips` times.
pub(crate) fn unroll(function: &mut Function, the_loop: &SimpleLoop, trips: u32) {
    let unrollable = Unrollable {
        preheader: the_loop.preheader,
        blocks: &the_loop.blocks,
        latch: the_loop.latch,
        exit: the_loop.exit,
    };
    unrollable.unroll(function, trips as usize);
}
