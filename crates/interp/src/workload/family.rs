//! Chooses one input for each size: the data, the numbers that follow the size, and those that pass the guards.

use super::Subject;
use crate::cell::{Class, Kind};
use crate::inputs::Input;
use crate::machine::{Recording, Touch};
use crate::memory::{Data, Place, Style};
use crate::parameters::Parameter;
use crate::stop::Stop;
use crate::text;
use crate::trace::TraceArgument;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use vplay_ir::{Arrange, BinaryOp, Op};

/// The smallest size that is probed.
const BASE: u64 = 8;
/// The steps of a run that only compares two inputs, or lists what is touched.
const SHORT_RUN: u64 = 300_000;
/// How far past a guard's limit a number is put, if the guard allows it.
const ROOM: u64 = 256;
/// How many elements of a typed array the probes get.
const TYPED_ELEMENTS: usize = 4096;
/// An object of which a run touches more is an array, and holds no bound.
const MOST_FIELDS: usize = 8;

/// A number of the input.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Slot {
    Argument(usize),
    Memory(Place),
}

/// A typed array, which repeats.
#[derive(Clone)]
pub(super) struct Cycle {
    pub object: u32,
    pub kind: Kind,
    pub stride: u64,
    pub values: Vec<u128>,
}

#[derive(Clone, Default)]
pub(super) struct Family {
    pub style: Style,
    /// The smallest size that enters the loop.
    pub base: u64,
    /// The integers that are set to the size.
    pub scaled: Vec<(Slot, Kind)>,
    /// The numbers that were typed, or that a guard asks for.
    pub fixed: Vec<(Slot, Kind, u128)>,
    pub cycles: Vec<Cycle>,
}

impl Subject<'_> {
    /// Runs the scalar function, and gives the steps that it took and how it ended.
    pub(super) fn run(&mut self, input: &Input, limit: u64) -> (u64, Option<Stop>) {
        let machine = &mut self.machine;
        machine.reset(&self.program, 0, input.data, false);
        let arguments = input.pass(&self.parameters, &mut machine.memory);
        let stop = machine.start(&self.program, 0, &arguments, limit).err();
        (limit - machine.steps_left, stop)
    }

    /// The cells that the start of a run touches, in order of place, each once.
    pub(super) fn touches(&mut self, input: &Input) -> Vec<Touch> {
        self.machine.recording = Some(Recording::default());
        self.run(input, SHORT_RUN);
        let mut touches = self.machine.recording.take().unwrap_or_default().touches;
        touches.arrange_by(|touch| (touch.place.object, touch.place.offset));
        touches.dedup_by_key(|touch| touch.place);
        touches
    }

    /// The steps of a short run, and the bytes that it spans.
    fn effort(&mut self, family: &Family) -> (u64, i64) {
        let input = family.at(&self.parameters, 2 * BASE);
        let (steps, _) = self.run(&input, SHORT_RUN);
        let objects = self.machine.memory.objects.iter();
        let growing = objects.filter(|object| !object.has_fixed_size);
        let spans = growing.map(|object| object.accessible.end - object.accessible.start);
        (steps, spans.sum())
    }

    /// A zero that the short probes miss would trap in the real run.
    fn divides_by_data(&self) -> bool {
        use BinaryOp::{FDiv, SDiv, SRem, UDiv, URem};
        self.program.functions.iter().any(|code| {
            let function = code.function;
            function.all_instructions().any(|value| {
                matches!(
                    function[value].op,
                    Op::Binary(SDiv | UDiv | SRem | URem | FDiv)
                ) && !matches!(function[function.operands(value)[1]].op, Op::Constant(_))
            })
        })
    }
}

impl Family {
    /// Prefers varied data, unless plainer data makes the loop run much longer, as in a search.
    pub fn find(subject: &mut Subject, given: &[TraceArgument]) -> Result<Family, String> {
        use Style::{Constant, Positive, Small};
        let typed = Family::typed(&subject.parameters, given)?;
        let styles = [Small, Positive, Constant(7), Constant(1)];
        let mut best: Option<(u64, Family)> = None;
        let mut problem = None;
        for &style in &styles[usize::from(subject.divides_by_data())..] {
            let family = Family {
                style,
                ..typed.clone()
            };
            match family.complete(subject) {
                Ok((steps, family)) if best.as_ref().is_none_or(|best| steps > 2 * best.0) => {
                    best = Some((steps, family));
                }
                Ok(_) => {}
                Err(reason) => problem = problem.or(Some(reason)),
            }
        }
        best.map(|best| best.1)
            .ok_or_else(|| problem.unwrap_or_default())
    }

    /// The input at `size`.
    pub fn at(&self, parameters: &[Parameter], size: u64) -> Input {
        let data = Data {
            styles: [self.style; 2],
            length: size,
            has_tame_floats: true,
            ..Data::default()
        };
        let mut input = Input::plain(parameters, data, None);
        for cycle in &self.cycles {
            for (&bits, index) in cycle.values.iter().cycle().take(TYPED_ELEMENTS).zip(0..) {
                let place = Place::start(cycle.object).plus(index * cycle.stride as i64);
                input.presets.push((place, cycle.kind, bits));
            }
        }
        let scaled = self.scaled.iter();
        let scaled = scaled.map(|&(slot, kind)| (slot, kind, kind.wrap(size.into())));
        for (slot, kind, bits) in self.fixed.iter().copied().chain(scaled) {
            match slot {
                Slot::Argument(position) => input.arguments[position][0].bits = bits,
                Slot::Memory(place) => input.presets.push((place, kind, bits)),
            }
        }
        input
    }

    pub fn sizes(&self) -> core::ops::RangeInclusive<u64> {
        let bits = self.scaled.iter().map(|(_, kind)| kind.bits);
        self.base..=(1 << (bits.fold(32, u32::min) - 1)) - 1
    }

    fn typed(parameters: &[Parameter], given: &[TraceArgument]) -> Result<Family, String> {
        let mut family = Family {
            base: BASE,
            ..Family::default()
        };
        let main = Input::counts(parameters).first().copied();
        for (position, parameter) in parameters.iter().enumerate() {
            let Some(typed) = given.iter().find(|typed| typed.name == parameter.name) else {
                continue;
            };
            let read = |kind| {
                let one = |value: &String| {
                    let (name, ty) = (&typed.name, text::kind(kind));
                    text::parse(kind, value)
                        .ok_or_else(|| format!("'{value}' in `{name}` is not a value of type {ty}"))
                };
                typed.values.iter().map(one).collect::<Result<Vec<_>, _>>()
            };
            match (&parameter.array, &parameter.cells[..]) {
                // The size is not Run's to give.
                _ if typed.values.is_empty() || main == Some(position) => {}
                (Some(array), _) if array.is_accessed && array.element.class != Class::Pointer => {
                    family.cycles.push(Cycle {
                        object: array.object,
                        kind: array.element,
                        stride: array.stride,
                        values: read(array.element)?,
                    });
                }
                (None, &[kind]) if !parameter.is_count => {
                    let slot = Slot::Argument(position);
                    family.fixed.push((slot, kind, read(kind)?[0]));
                }
                _ => {}
            }
        }
        Ok(family)
    }

    /// Finds what follows the size and what the guards ask for, and counts the steps of a run.
    fn complete(mut self, subject: &mut Subject) -> Result<(u64, Family), String> {
        let main = Input::counts(&subject.parameters).first().copied();
        let main = main.map(|at| (Slot::Argument(at), subject.parameters[at].cells[0]));
        self.scaled.extend(main);
        self.scale_more(subject);
        // A row's length shows its effect only once there are rows, and a bound only behind its guards.
        self.scale_more(subject);
        self.pass_guards(subject)?;
        self.scale_more(subject);
        let input = self.at(&subject.parameters, 4 * self.base);
        match subject.run(&input, SHORT_RUN) {
            (steps, None | Some(Stop::Limit)) => Ok((steps, self)),
            (_, Some(stop)) => Err(format!("on generated inputs, {}", subject.explain(stop))),
        }
    }

    /// Lets each integer follow the size that is a loop's bound, or the length of a row.
    fn scale_more(&mut self, subject: &mut Subject) {
        let (mut steps, mut span) = subject.effort(self);
        for candidate in self.free_integers(subject) {
            self.scaled.push(candidate);
            let (new_steps, new_span) = subject.effort(self);
            let is_bound = 2 * new_steps > 3 * steps;
            let is_nest = steps > 4 * (2 * BASE).pow(2);
            let is_row = is_nest && new_steps >= steps && new_span > 2 * span;
            if is_bound || is_row {
                (steps, span) = (new_steps, new_span);
            } else {
                self.scaled.pop();
            }
        }
    }

    /// The integers among the arguments and in small objects that nothing has decided yet.
    fn free_integers(&self, subject: &mut Subject) -> Vec<(Slot, Kind)> {
        let mut found = Vec::new();
        for (position, parameter) in subject.parameters.iter().enumerate() {
            if let [kind] = parameter.cells[..] {
                found.push((Slot::Argument(position), kind));
            }
        }
        let touches = subject.touches(&self.at(&subject.parameters, 2 * BASE));
        for cells in touches.chunk_by(|a, b| a.place.object == b.place.object) {
            if cells.len() <= MOST_FIELDS && subject.machine.memory.is_input(cells[0].place) {
                found.extend(cells.iter().map(|it| (Slot::Memory(it.place), it.kind)));
            }
        }
        found.retain(|&(slot, kind)| {
            let is_fixed = self.fixed.iter().any(|fixed| fixed.0 == slot);
            let is_scaled = self.scaled.contains(&(slot, kind));
            kind.class == Class::Int && kind.bits >= 8 && !is_fixed && !is_scaled
        });
        found
    }

    /// Keeps the numbers that steering has to change.
    fn pass_guards(&mut self, subject: &mut Subject) -> Result<(), String> {
        let before = self.at(&subject.parameters, 2 * BASE);
        let Ok(steered) = subject.steering().steer(&before, 0) else {
            return Err("no input was found that enters the vector loop".into());
        };
        let Some(after) = steered else {
            return Ok(());
        };
        // A distance that only just lets two lanes pass would turn all wider loops away.
        let roomy = subject.steering().steer(&before, ROOM).ok().flatten();
        let roomy = roomy.as_ref().unwrap_or(&after);
        for (slot, kind, bits) in changes(&subject.parameters, &before, &after) {
            if self.scaled.contains(&(slot, kind)) {
                // As after `if (n < 1024) return`.
                self.base = self.base.max(kind.signed(bits).clamp(0, 1 << 16) as u64);
            }
        }
        for (slot, kind, bits) in changes(&subject.parameters, &before, roomy) {
            if !self.scaled.contains(&(slot, kind)) && kind.class != Class::Pointer {
                self.fixed.push((slot, kind, bits));
            }
        }
        Ok(())
    }

    /// As in "`n` is the size, and `k` is 2. Arrays hold whole numbers from -8 to 8."
    pub fn describe(&self, parameters: &[Parameter]) -> String {
        let input = self.at(parameters, self.base);
        let mut facts = Vec::new();
        for (position, parameter) in parameters.iter().enumerate() {
            let name = in_words(&parameter.name);
            match (&parameter.array, &parameter.cells[..]) {
                (None, &[kind]) if self.scaled.contains(&(Slot::Argument(position), kind)) => {
                    facts.push(format!("{name} is the size"));
                }
                (None, &[kind]) => {
                    let value = text::cell(&[], kind, input.arguments[position][0]);
                    facts.push(format!("{name} is {value}"));
                }
                (Some(array), _) if self.cycles.iter().any(|it| it.object == array.object) => {
                    facts.push(format!("{name} repeats the values typed in Run"));
                }
                _ => {}
            }
        }
        let numbers = match self.style {
            Style::Constant(number) => format!("{number} throughout"),
            Style::Positive => "whole numbers from 1 to 9".into(),
            _ => "whole numbers from -8 to 8".into(),
        };
        let other = if self.cycles.is_empty() { "" } else { "other " };
        facts.push(format!("{other}arrays hold {numbers}"));
        facts.join("; ")
    }
}

/// A parameter as its author knows it. A small struct, such as a `std::span`, arrives in parts: `x.coerce0` and `x.coerce1`.
fn in_words(name: &str) -> String {
    let (whole, part) = name.split_once(".coerce").unwrap_or((name, ""));
    match part.parse::<u32>() {
        Ok(index) => format!("part {} of `{whole}`", index + 1),
        Err(_) => format!("`{whole}`"),
    }
}

/// The numbers in which `after` differs from `before`, which it was steered from.
fn changes(parameters: &[Parameter], before: &Input, after: &Input) -> Vec<(Slot, Kind, u128)> {
    let mut found = Vec::new();
    for &(place, kind, bits) in &after.presets[before.presets.len()..] {
        found.push((Slot::Memory(place), kind, bits));
    }
    for (position, parameter) in parameters.iter().enumerate() {
        if let (&[kind], [new]) = (&parameter.cells[..], &after.arguments[position][..])
            && *new != before.arguments[position][0]
        {
            found.push((Slot::Argument(position), kind, new.bits));
        }
    }
    found
}
