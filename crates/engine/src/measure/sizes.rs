//! Picks the size at which variants are compared, and the sizes of the plot.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use vplay_interp::Workload;
use vplay_ir::Arrange;

use crate::ProblemSize;

/// The default for work that grows with the first, second, third or a higher power of the size.
const DEFAULTS: [u64; 4] = [2048, 192, 96, 32];
/// The harness keeps three copies, with room to spare, and WebAssembly has 32-bit addresses.
const MOST_BYTES: f64 = (80 << 20) as f64;
/// A call then takes about a tenth of a second.
const MOST_STEPS: f64 = 4e8;

fn bytes(workload: &Workload, size: u64) -> f64 {
    let buffers = workload.buffers.iter();
    buffers
        .map(|it| it.behind.at(size) + it.ahead.at(size))
        .sum()
}

/// The largest power of two at which a call reaches at most a megabyte.
fn size_within_reach(workload: &Workload) -> u64 {
    let sizes = (4..31).map(|power| 1 << power);
    let within = sizes.take_while(|&size| bytes(workload, size) <= f64::from(1 << 20));
    within.last().unwrap_or(0).max(*workload.sizes.start())
}

/// The size to compare at, and all sizes in rising order. `enters` says whether a size reaches the vector loop.
pub(super) fn choose(
    workload: &Workload,
    wanted: Option<u32>,
    enters: impl Fn(u64) -> bool,
) -> Result<(u32, Vec<ProblemSize>), String> {
    let (least, most) = (*workload.sizes.start(), *workload.sizes.end());
    let fits =
        |size: u64| bytes(workload, size) <= MOST_BYTES && workload.work.at(size) <= MOST_STEPS;
    // The interpreter cannot tell for more, where addresses have 32 bits.
    let enters = |size: u64| enters(size.min(size_within_reach(workload)));
    let degree = workload.work.degree as usize;

    let mut size = DEFAULTS[degree.clamp(1, 4) - 1].clamp(least, most.max(least));
    while size / 2 >= least && !(fits(size) && enters(size)) {
        size /= 2;
    }
    let size = wanted.map_or(size, u64::from);
    if !workload.sizes.contains(&size) {
        return Err(format!("its size must be from {least} to {most}"));
    }
    if !fits(size) {
        return Err(format!(
            "at a size of {size}, a call would reach more than 80 MiB or take more than 400 million instructions"
        ));
    }

    // Each step multiplies the memory by about four.
    let is_steep = workload.buffers.iter().any(|it| it.ahead.degree > 1);
    let shift = if is_steep { 1 } else { 2 };
    let mut sizes = Vec::from([size]);
    if degree > 0 {
        let smaller = (1..=3).map(|step| size >> (shift * step));
        let larger = (1..=8).map(|step| size << (shift * step));
        let others = smaller.chain(larger);
        sizes.extend(others.filter(|&other| {
            (least.max(16)..=most).contains(&other) && fits(other) && enters(other)
        }));
        sizes.arrange();
    }
    let describe = |size| ProblemSize {
        size: size as u32,
        bytes: bytes(workload, size) as u32,
    };
    Ok((size as u32, sizes.into_iter().map(describe).collect()))
}
