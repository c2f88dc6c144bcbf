//! The interpreter against LLVM, and the vectorizer against both.

mod against_lli;
mod amdgcn;
mod blind_spots;
mod differential;
mod llvm_output;
mod pasted;
mod random;
mod regressions;
mod scalable;
mod typed;

use std::sync::LazyLock;
use vplay_testing::kernel_files::{Batch, batches};

static KERNELS: LazyLock<Vec<Batch>> = LazyLock::new(batches);

/// Fails with every problem at once.
fn assert_none(problems: &[String]) {
    assert!(problems.is_empty(), "{} problems:\n{}", problems.len(), problems.join("\n"));
}
