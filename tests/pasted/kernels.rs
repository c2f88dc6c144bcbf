// Functions whose names start with `simd_` have a loop that must vectorize.
use std::sync::atomic::{AtomicU64, Ordering};

static CALLS: AtomicU64 = AtomicU64::new(0);

#[inline(never)]
pub fn simd_slice_sum(values: &[i32]) -> i32 {
    values.iter().sum()
}

#[inline(never)]
pub fn simd_axpy(y: &mut [f32], x: &[f32], a: f32) {
    for (y, x) in y.iter_mut().zip(x) {
        *y += a * x;
    }
}

#[inline(never)]
pub fn simd_brighten(pixels: &mut [u8], by: u8) {
    for pixel in pixels {
        *pixel = pixel.saturating_add(by);
    }
}

#[inline(never)]
pub fn gather(table: &[u128], picks: &[usize], mut visit: Box<dyn FnMut(u128) -> Option<char>>) -> usize {
    CALLS.fetch_add(1, Ordering::Relaxed);
    picks.iter().filter(|&&pick| visit(table[pick]) == Some('é')).count()
}
