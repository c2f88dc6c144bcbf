//! Estimates of the vector registers that `llc` gives a function, and of the occupancy that follows.

mod liveness;
mod placement;

use vplay_ir::Function;
use vplay_target::Target;

/// What a function needs on a GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterEstimate {
    /// The 32-bit vector registers of each work-item.
    pub vgprs: u32,
    /// The waves that one SIMD holds with that many.
    pub occupancy: u32,
}

/// Registers that instruction selection needs beside the values of the IR.
const TEMPORARIES: u32 = 2;

/// Estimates the needs of `function` from the values that are live at once; `None` unless `target` is a GPU.
pub fn estimate_registers(function: &Function, target: Target) -> Option<RegisterEstimate> {
    if !target.is_gpu() {
        return None;
    }
    let vgprs = liveness::peak(function, &placement::Placement::of(function)).saturating_add(TEMPORARIES);
    Some(RegisterEstimate { vgprs, occupancy: occupancy(target, vgprs)? })
}

/// The waves that one SIMD holds if each has `vgprs` vector registers; `None` unless `target` is a GPU.
pub fn occupancy(target: Target, vgprs: u32) -> Option<u32> {
    let (pool, granule, most_waves, most_registers) = match target {
        Target::Gfx90a | Target::Gfx942 => (512, 8, 8, 512),
        Target::Gfx1100 => (1536, 24, 16, 256),
        _ => return None,
    };
    // What a wave cannot name is spilled.
    Some((pool / vgprs.clamp(1, most_registers).next_multiple_of(granule)).min(most_waves))
}
