//! What an initializer has written so far, where a later designator replaces what an earlier one put.

use alloc::boxed::Box;
use alloc::vec::Vec;
use vplay_ir::{Arrange, HashMap};

use crate::ast::{Element, ExprId, Program};
use crate::types::RecordId;

/// The first bit of a part of the object, and the bit after its last.
pub(super) type Bits = (u64, u64);

#[derive(Clone, Copy)]
struct Write {
    start: u64,
    end: u64,
    /// `None` for zeros.
    element: Option<Element>,
    /// A later write has taken some of the element's bits.
    is_cut: bool,
}

#[derive(Default)]
pub(super) struct Elements {
    /// In source order.
    writes: Vec<Write>,
    /// Nothing is written from this bit on.
    end: u64,
    /// The member last written of each union, by the union's first bit.
    members: HashMap<(u64, RecordId), u64>,
}

impl Elements {
    /// Writes `element`, or zeros.
    pub fn write(&mut self, (start, end): Bits, element: Option<Element>) {
        if element.is_some() || start < end.min(self.end) {
            self.writes.push(Write {
                start,
                end,
                element,
                is_cut: false,
            });
            self.end = self.end.max(end);
        }
    }

    /// Before a write to a union's member, drops what another member holds.
    pub fn choose_member(&mut self, bits: Bits, union: RecordId, member: u64) {
        if self
            .members
            .insert((bits.0, union), member)
            .is_some_and(|earlier| earlier != member)
        {
            self.write(bits, None);
        }
    }

    /// To be called when elements are copied in, as those do not say which members they belong to.
    pub fn forget_members(&mut self) {
        self.members = HashMap::default();
    }

    /// How many writes there have been.
    pub fn mark(&self) -> usize {
        self.writes.len()
    }

    /// What is left of the elements written since `mark`, in order of offset.
    ///
    /// # Errors
    /// A struct of which only a part is left.
    pub fn since(&self, mark: usize, program: &Program) -> Result<Box<[Element]>, ExprId> {
        // An empty struct takes no bits, so nothing replaces it. The call that gives it must still happen.
        let (sizeless, sized): (Vec<Write>, _) = self.writes[mark..]
            .iter()
            .partition(|write| write.start == write.end);
        let mut elements: Vec<Element> =
            sizeless.iter().filter_map(|write| write.element).collect();
        for write in &visible(&sized) {
            match write.element {
                Some(element) if !write.is_cut => elements.push(element),
                Some(Element { value, .. }) if program.types.is_aggregate(program[value].ty) => {
                    return Err(value);
                }
                _ => {}
            }
        }
        elements.arrange_by(|element| element.offset);
        Ok(elements.into())
    }
}

/// The parts of `writes` that no later one covers, in order of position: a merge sort in which the later half wins.
fn visible(writes: &[Write]) -> Vec<Write> {
    if writes.is_sorted_by(|first, second| first.end <= second.start) {
        return writes.into();
    }
    let (earlier, later) = writes.split_at(writes.len() / 2);
    let (mut earlier, mut next, mut merged) = (visible(earlier), 0, Vec::new());
    for &new in &visible(later) {
        while let Some(old) = earlier.get_mut(next).filter(|old| old.start < new.end) {
            old.is_cut |= old.end > new.start;
            if old.start < new.start {
                merged.push(Write {
                    end: old.end.min(new.start),
                    ..*old
                });
            }
            if old.end > new.end {
                old.start = new.end;
            } else {
                next += 1;
            }
        }
        merged.push(new);
    }
    merged.extend_from_slice(&earlier[next..]);
    merged
}
