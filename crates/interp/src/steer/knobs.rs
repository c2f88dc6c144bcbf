//! The numbers in an input that a branch depends on.

use crate::cell::{Class, Kind};
use crate::flow::sources;
use crate::inputs::Input;
use crate::machine::Probe;
use crate::memory::{Memory, Place, SYSTEM_OBJECT};
use crate::parameters::Parameter;
use alloc::vec::Vec;
use vplay_ir::{Arrange, Function, Op};

const MOST_KNOBS: usize = 8;
const MOST_HINTS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Location {
    Argument(usize),
    Memory(Place),
}

/// One number that steering may change.
#[derive(Clone, Copy)]
pub(super) struct Knob {
    pub location: Location,
    pub kind: Kind,
    /// The bits that memory holds there unless the input says otherwise.
    bits: u128,
    /// It moves by multiples of this, so that a pointer stays aligned.
    pub unit: i128,
    /// Whether it is an argument that decides how long a loop runs.
    pub is_count: bool,
}

/// What a missed branch depends on.
#[derive(Default)]
pub(super) struct Knobs {
    pub knobs: Vec<Knob>,
    /// The constants that it is computed with, such as the 4 of `flags & 4`.
    pub hints: Vec<i128>,
}

impl Knobs {
    /// `memory` is as the probed run left it.
    pub fn of(
        function: &Function,
        parameters: &[Parameter],
        probe: &Probe,
        memory: &mut Memory,
    ) -> Knobs {
        let mut found = Knobs::default();
        for value in sources(function, probe.branch.as_slice()) {
            if let Op::Argument(position) = function[value].op {
                found
                    .knobs
                    .extend(Knob::of_argument(parameters, position as usize));
            } else if let Some(&(place, kind)) = probe.reads.get(&value) {
                found.knobs.extend(Knob::of_memory(memory, place, kind));
            } else if let Some(number @ 2..) = function.as_signed(value) {
                found.hints.push(number);
            }
        }
        // A bound is the likeliest to be what holds the loop back, and a pointer the least likely.
        // A person would rather see a longer array than an odd launch.
        let is_last = |knob: &Knob| {
            let is_launch =
                matches!(knob.location, Location::Memory(at) if at.object == SYSTEM_OBJECT);
            knob.kind.class == Class::Pointer || is_launch && memory.data.is_for_show
        };
        found
            .knobs
            .arrange_by(|knob| (!knob.is_count, is_last(knob)));
        found.knobs.truncate(MOST_KNOBS);
        found.hints.truncate(MOST_HINTS);
        found
    }
}

impl Knob {
    fn of_argument(parameters: &[Parameter], position: usize) -> Option<Knob> {
        let parameter = &parameters[position];
        let &[kind] = &parameter.cells[..] else {
            return None;
        };
        let unit = match &parameter.array {
            // The end of a range moves by the elements of its start.
            Some(_) if parameter.is_count => {
                let ends = parameters
                    .iter()
                    .filter(|other| other.is_count)
                    .filter_map(|other| other.array.as_ref());
                ends.map(|end| end.stride.next_multiple_of(end.align))
                    .max()?
            }
            Some(array) => array.align,
            None => 1,
        };
        Some(Knob {
            location: Location::Argument(position),
            kind,
            bits: 0,
            unit: unit.into(),
            is_count: parameter.is_count,
        })
    }

    fn of_memory(memory: &mut Memory, place: Place, kind: Kind) -> Option<Knob> {
        const POINTER_ALIGNMENT: i128 = 16;
        if !memory.is_input(place) {
            return None;
        }
        let bits = memory.peek(place, kind, None, false).bits;
        let unit = if kind.class == Class::Pointer {
            POINTER_ALIGNMENT
        } else {
            1
        };
        Some(Knob {
            location: Location::Memory(place),
            kind,
            bits,
            unit,
            is_count: false,
        })
    }

    fn bits_in(&self, input: &Input) -> u128 {
        match self.location {
            Location::Argument(position) => input.arguments[position][0].bits,
            Location::Memory(place) => input.preset(place).unwrap_or(self.bits),
        }
    }

    /// Its value in `input`, as a whole number.
    pub fn value_in(&self, input: &Input) -> i128 {
        let bits = self.bits_in(input);
        if self.kind.format().is_some() {
            self.kind.decode(bits) as i128
        } else {
            self.kind.signed(bits)
        }
    }

    /// `input` with this knob moved by at least `amount`; `None` if no caller could pass that.
    pub fn moved(&self, parameters: &[Parameter], input: &Input, amount: i128) -> Option<Input> {
        let units = amount.unsigned_abs().div_ceil(self.unit.unsigned_abs()) as i128;
        let amount = units.checked_mul(self.unit)?.checked_mul(amount.signum())?;
        let (old, kind) = (self.bits_in(input), self.kind);
        let new = match kind.class {
            Class::Float(_) => kind.encode(kind.decode(old) + amount as f64),
            Class::Int | Class::Pointer => kind.wrap((old as i128).wrapping_add(amount)),
        };
        let object_of = |bits: u128| Place::of(bits as u64, kind.bits).object;
        if new == old || kind.class == Class::Pointer && object_of(new) != object_of(old) {
            return None;
        }
        let mut moved = input.clone();
        match self.location {
            Location::Argument(position) if !parameters[position].allows(new) => return None,
            Location::Argument(position) => moved.arguments[position][0].bits = new,
            Location::Memory(place) if place.object == SYSTEM_OBJECT && kind.signed(new) < 0 => {
                return None;
            }
            Location::Memory(place) => moved.presets.push((place, kind, new)),
        }
        Some(moved)
    }
}
