//! Estimates of the vector registers that `llc` gives a function, and of the occupancy that follows.

mod liveness;
mod placement;

use placement::Placement;
use vplay_ir::Function;
use vplay_target::Target;

/// What a function needs on a GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterEstimate {
    /// The 32-bit vector registers of each work-item.
    pub vgprs: u32,
    /// The waves that one SIMD holds with that many.
    pub occupancy: u32,
    /// Whether it needs more than it may have, so that some values go to memory.
    pub spills: bool,
}

/// The vector registers of one SIMD.
struct RegisterFile {
    pool: u32,
    granule: u32,
    most_waves: u32,
    most_per_wave: u32,
    wave_size: u32,
}

impl RegisterFile {
    fn of(target: Target) -> Option<RegisterFile> {
        match target {
            Target::Gfx90a | Target::Gfx942 => {
                Some(RegisterFile { pool: 512, granule: 8, most_waves: 8, most_per_wave: 512, wave_size: 64 })
            }
            Target::Gfx1100 => {
                Some(RegisterFile { pool: 1536, granule: 24, most_waves: 16, most_per_wave: 256, wave_size: 32 })
            }
            _ => None,
        }
    }

    fn waves(&self, vgprs: u32) -> u32 {
        (self.pool / vgprs.clamp(1, self.most_per_wave).next_multiple_of(self.granule)).min(self.most_waves)
    }

    /// The most registers that leave room for this many waves.
    fn most_for(&self, waves: u32) -> u32 {
        (self.pool / waves.clamp(1, self.most_waves) / self.granule * self.granule).min(self.most_per_wave)
    }
}

/// Estimates the needs of `function` from the values that are live at once; `None` unless `target` is a GPU.
pub fn estimate_registers(function: &Function, target: Target) -> Option<RegisterEstimate> {
    let file = RegisterFile::of(target)?;
    let pressure = liveness::pressure(function, &Placement::of(function));
    let leanest = pressure.between_blocks.saturating_add(pressure.widest_load);
    // The scheduler spends registers to hide latency, but only while that costs no occupancy.
    let wanted = pressure.eager.min(file.most_for(file.waves(leanest)));
    // All waves of a work-group must fit on the four SIMDs of one unit.
    let budget = file.most_for(largest_work_group(function).div_ceil(4 * file.wave_size));
    let vgprs = wanted.clamp(1, budget);
    Some(RegisterEstimate { vgprs, occupancy: file.waves(vgprs), spills: leanest > budget })
}

fn largest_work_group(function: &Function) -> u32 {
    let range = function.signature.attributes.get("amdgpu-flat-work-group-size");
    range.and_then(|range| range.split_once(',')?.1.trim().parse().ok()).unwrap_or(1024)
}

/// The waves that one SIMD holds if each has `vgprs` vector registers; `None` unless `target` is a GPU.
pub fn occupancy(target: Target, vgprs: u32) -> Option<u32> {
    Some(RegisterFile::of(target)?.waves(vgprs))
}
