//! Runs both functions on one input and compares all that can be seen.

use crate::cell::{Cell, Kind};
use crate::code::Program;
use crate::compile::leaves;
use crate::inputs::Input;
use crate::machine::{Event, Machine};
use crate::memory::Place;
use crate::parameters::Parameter;
use crate::stop::Stop;
use crate::text::{self, NamedArray};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use vplay_ir::Flags;

pub(super) enum Outcome {
    Agreed,
    Differed(String),
    /// The input says nothing, for this reason.
    SetAside(String),
    /// Any verdict would leave out part of the function.
    Unsupported(String),
}

pub(super) struct Trial<'a> {
    program: &'a Program<'a>,
    parameters: &'a [Parameter],
    machine: &'a mut Machine,
    input: &'a Input,
    arrays: Vec<NamedArray<'a>>,
    fast_math: Flags,
    /// Whether the difference is between two finite numbers, where the tolerance has had its say.
    exceeds_tolerance: bool,
}

impl<'a> Trial<'a> {
    pub fn new(
        program: &'a Program,
        parameters: &'a [Parameter],
        machine: &'a mut Machine,
        input: &'a Input,
        fast_math: Flags,
    ) -> Trial<'a> {
        let arrays = (0..parameters.len()).filter_map(|at| input.named_array(parameters, at)).collect();
        Trial { program, parameters, machine, input, arrays, fast_math, exceeds_tolerance: false }
    }

    fn explain(&self, stop: Stop) -> String {
        text::stop(self.program, self.machine, stop, &self.arrays)
    }

    pub fn run(&mut self, step_limit: u64, width: u32) -> Outcome {
        self.machine.reset(self.program, self.input.data.seed, self.input.data, false);
        let arguments = self.input.pass(self.parameters, &mut self.machine.memory);
        let expected = match self.machine.start(self.program, 0, &arguments, step_limit) {
            Ok(result) => result,
            Err(stop @ Stop::Unsupported) => return Outcome::Unsupported(self.explain(stop)),
            Err(stop @ Stop::Limit) => return Outcome::SetAside(self.explain(stop)),
            Err(stop) => {
                return Outcome::SetAside(format!(
                    "the original is undefined on the generated inputs: {}",
                    self.explain(stop)
                ));
            }
        };
        let events = core::mem::take(&mut self.machine.events);
        self.machine.memory.confine();
        // A masked iteration may do the work of all its lanes for the sake of one, and slice a vector in each.
        let enough = (step_limit - self.machine.steps_left + 100).saturating_mul(64 + 4 * u64::from(width).pow(2));
        let allowed = enough.min(step_limit.saturating_mul(32));
        let difference = match self.machine.start(self.program, 1, &arguments, allowed) {
            Ok(actual) => self
                .compare_events(&events)
                .or_else(|| self.compare_results(&expected, &actual))
                .or_else(|| self.compare_memory()),
            Err(stop @ Stop::Unsupported) => return Outcome::Unsupported(self.explain(stop)),
            Err(stop @ Stop::Limit) if allowed < enough => return Outcome::SetAside(self.explain(stop)),
            Err(stop) => Some(self.explain(stop)),
        };
        match difference {
            None => Outcome::Agreed,
            Some(_) if self.machine.memory.is_doubtful => {
                Outcome::SetAside("the generated inputs break what the original's metadata promises".into())
            }
            // A rounding that fast-math allows may tip a comparison or overflow, after which anything can differ.
            Some(_) if self.is_rounded() && !self.exceeds_tolerance => {
                Outcome::SetAside("fast-math lets the results differ".into())
            }
            Some(difference) => Outcome::Differed(difference),
        }
    }

    fn is_rounded(&self) -> bool {
        self.fast_math.intersects(Flags::REASSOC | Flags::ARCP | Flags::CONTRACT)
            && self.machine.rounding.relative > 0.0
    }

    /// Whether `actual` may stand for `expected`.
    fn refines(&mut self, kind: Kind, expected: Cell, actual: Cell) -> bool {
        let (Some(wanted), Some(found)) = (expected.defined(), actual.defined()) else {
            return expected.defined().is_none();
        };
        if wanted == found || kind.format().is_none() {
            return wanted == found;
        }
        let (x, y, rounding) = (kind.decode(wanted), kind.decode(found), self.machine.rounding);
        if x.is_nan() && y.is_nan() || x == y && self.fast_math.intersects(Flags::NSZ) {
            return true;
        }
        if !self.is_rounded() || !x.is_finite() || !y.is_finite() {
            return false;
        }
        self.exceeds_tolerance = (x - y).abs() > 8.0 * (rounding.absolute + rounding.relative * x.abs().max(1.0));
        !self.exceeds_tolerance
    }

    fn compare_results(&mut self, expected: &[Cell], actual: &[Cell]) -> Option<String> {
        let function = self.program.functions[0].function;
        let kinds = leaves(&function.context, function.signature.result, self.program.vscale)?;
        let mut cells = kinds.iter().zip(expected.iter().zip(actual));
        let ((_, kind), (&expected, &actual)) =
            cells.find(|((_, kind), (expected, actual))| !self.refines(*kind, **expected, **actual))?;
        let show = |cell| text::cell(&self.arrays, *kind, cell);
        Some(format!("it returns {}, not {}", show(actual), show(expected)))
    }

    fn compare_memory(&mut self) -> Option<String> {
        for byte in self.machine.memory.changed_places() {
            let (place, kind) = self.machine.memory.float_over(byte).unwrap_or_else(|| self.element_over(byte));
            let (expected, actual) =
                (self.machine.memory.expected(place, kind), self.machine.memory.peek(place, kind, None, true));
            if !self.refines(kind, expected, actual) {
                let show = |cell| text::cell(&self.arrays, kind, cell);
                return Some(format!(
                    "{} ends as {}, not {}",
                    text::place(&self.arrays, place),
                    show(actual),
                    show(expected)
                ));
            }
        }
        None
    }

    /// The element of an array that holds `byte`, as an integer; else the byte alone.
    fn element_over(&self, byte: Place) -> (Place, Kind) {
        let Some(at) = text::array_at(&self.arrays, byte) else { return (byte, Kind::BYTE) };
        let (_, start, kind) = self.arrays[at];
        let inside = (byte.offset - start.offset).rem_euclid(kind.bytes().into());
        (byte.plus(-inside), Kind::int(kind.bytes() * 8))
    }

    fn compare_events(&self, expected: &[Event]) -> Option<String> {
        let actual = &self.machine.events;
        let agrees = |at: &usize| match (expected.get(*at), actual.get(*at)) {
            (Some(&Event::Access { place, size, is_write, value }), Some(&Event::Access { value: found, .. }))
                if value.defined().is_none() =>
            {
                actual[*at] == Event::Access { place, size, is_write, value: found }
            }
            (expected, actual) => expected == actual,
        };
        let at = (0..expected.len().max(actual.len())).find(|at| !agrees(at))?;
        let show = |event: Option<&Event>| match event {
            Some(&Event::Access { place, size, is_write, value }) => {
                let (verb, value) =
                    (if is_write { "write" } else { "read" }, text::cell(&[], Kind::int(size.min(16) * 8), value));
                format!("a {verb} of {value} at {}", text::place(&self.arrays, place))
            }
            Some(Event::Call(hash)) => format!("a call with fingerprint {:04x}", *hash as u16),
            None => "nothing".into(),
        };
        Some(format!(
            "volatile access or external call number {} is {}, not {}",
            at + 1,
            show(actual.get(at)),
            show(expected.get(at))
        ))
    }
}
