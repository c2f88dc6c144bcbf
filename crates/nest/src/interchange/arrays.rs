//! Decides which values of a nest get an array, and which of them can share one.
//!
//! ```text
//! %sum  = phi [0, %before], [%next, %inner]
//! %next = fadd %sum, %x                          sum[lane] += x, in place
//! ```
//!
//! A value needs an array if it is live from one region into another. A PHI is a copy on each edge
//! that leads to it, which costs nothing if its operand has the same array. Two values can share
//! one if no boundary between regions has both live, just as two can share a register.

use super::regions::Regions;
use crate::strips::Storage;
use alloc::collections::BTreeSet;
use alloc::vec;
use alloc::vec::Vec;
use vplay_ir::{Arrange, Function, Value};

type Live = BTreeSet<Value>;

/// The values that must be in their arrays on entering and on leaving each region.
pub(super) struct Liveness {
    on_entry: Vec<Live>,
    pub on_leaving: Vec<Live>,
}

impl Liveness {
    /// `is_kept` tells the values that may need an array. The last region also uses `results`.
    pub fn of(
        function: &Function,
        regions: &Regions,
        is_kept: &dyn Fn(Value) -> bool,
        results: &[Value],
    ) -> Liveness {
        let count = regions.blocks.len();
        let mut used = vec![Live::new(); count];
        let mut on_leaving = vec![Live::new(); count];
        let mut phis = vec![Live::new(); count];
        used[regions.last()].extend(results);
        for (region, blocks) in regions.blocks.iter().enumerate() {
            for value in blocks
                .iter()
                .flat_map(|&block| function.instructions(block))
            {
                if !regions.is_entry_phi(function, value) {
                    // A branch between regions is uniform, or is replaced.
                    if value != regions.terminator(function, region) {
                        used[region].extend(function.operands(value));
                    }
                    continue;
                }
                if !is_kept(value) {
                    continue;
                }
                phis[region].insert(value);
                for (block, operand) in function.incoming(value) {
                    let from = regions
                        .of_block(block)
                        .expect("only the header is entered from outside");
                    // With one way on, the region's own lane loop makes the copy.
                    match function.successors(block).len() {
                        1 => used[from].insert(operand),
                        _ => on_leaving[from].insert(operand),
                    };
                }
            }
        }
        for live in used.iter_mut().chain(&mut on_leaving) {
            live.retain(|&value| is_kept(value));
        }

        let mut on_entry = phis.clone();
        let mut has_changed = true;
        while core::mem::take(&mut has_changed) {
            for region in (0..count).rev() {
                for next in regions.successors(function, region) {
                    on_leaving[region].extend(on_entry[next].difference(&phis[next]));
                }
                for &value in used[region].union(&on_leaving[region]) {
                    if regions.of_value(function, value) != Some(region) {
                        has_changed |= on_entry[region].insert(value);
                    }
                }
            }
        }
        Liveness {
            on_entry,
            on_leaving,
        }
    }

    fn boundaries(&self) -> impl Iterator<Item = &Live> {
        self.on_entry.iter().chain(&self.on_leaving)
    }

    /// Gives each live value an array in `storage`.
    pub fn assign_arrays(&self, function: &Function, regions: &Regions, storage: &mut Storage) {
        let all: Live = self.boundaries().flatten().copied().collect();
        let mut classes: Vec<Vec<Value>> = all.iter().map(|&value| vec![value]).collect();
        let mut phis: Vec<Value> = all
            .iter()
            .copied()
            .filter(|&value| regions.is_entry_phi(function, value))
            .collect();
        // The PHIs of inner loops come first, as their copies would run most often.
        phis.arrange_by(|&phi| {
            let region = regions.of_value(function, phi);
            !function[phi]
                .blocks
                .iter()
                .any(|&from| regions.of_block(from) >= region)
        });
        for phi in phis {
            for operand in function.operands(phi).iter().rev() {
                let class_of =
                    |value: &Value| classes.iter().position(|class| class.contains(value));
                if let (Some(a), Some(b)) = (class_of(&phi), class_of(operand))
                    && a != b
                    && !self.interfere(&classes[a], &classes[b])
                {
                    let merged = core::mem::take(&mut classes[b]);
                    classes[a].extend(merged);
                }
            }
        }
        for class in classes.iter().filter(|class| !class.is_empty()) {
            storage.add_array(class);
        }
    }

    fn interfere(&self, a: &[Value], b: &[Value]) -> bool {
        let has_any = |live: &Live, class: &[Value]| class.iter().any(|value| live.contains(value));
        self.boundaries()
            .any(|live| has_any(live, a) && has_any(live, b))
    }
}
