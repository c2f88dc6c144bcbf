//! One run of a vectorized function, recorded by vector iteration.

use crate::cell::{Cell, Kind};
use crate::code::Program;
use crate::compile::{self, leaves};
use crate::inputs::Input;
use crate::machine::{Machine, Record};
use crate::memory::{Data, Style};
use crate::parameters::{Parameter, parameters};
use crate::text::{self, NamedArray};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use vplay_ir::{Block, Cfg, Dominators, Function, Loops, Module, Value};

const MOST_ITERATIONS: usize = 64;
const MOST_ELEMENTS: i64 = 4096;
const STEP_LIMIT: u64 = 200_000;

/// What to trace.
#[derive(Clone, Copy, Debug)]
pub struct TraceOptions {
    /// The header of the vector loop.
    pub header: Block,
    /// VF × UF, with `vscale` taken as 1. Generated inputs give two vector iterations and a remainder.
    pub width: u32,
    /// The hardware's `vscale`.
    pub vscale: u32,
}

/// A scalar argument, the array that a pointer argument points at, or a global variable.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TraceArgument {
    /// The parameter's name; `%0` for one without, `@name` for a global.
    pub name: String,
    /// The type of the scalar or of an element. Ignored in given inputs.
    pub ty: String,
    /// Whether it is an array. Ignored in given inputs.
    pub is_array: bool,
    /// The scalar or the elements, as text.
    pub values: Vec<String>,
}

/// A value of one iteration.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TraceValue {
    /// The instruction that computed it.
    pub instruction: Value,
    /// Each lane as text, such as `3`, `true`, `&a[4]` or `poison`; one for a scalar.
    pub lanes: Vec<String>,
}

/// A read or write of one element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TraceAccess {
    /// The instruction that did it.
    pub instruction: Value,
    /// The array's position among the inputs.
    pub argument: u32,
    /// The element's index in the array.
    pub index: u32,
    /// Whether it is a write.
    pub is_write: bool,
    /// The lane of the instruction; 0 for a scalar one, whose origin names the lane that it stands for.
    pub lane: u32,
}

/// One iteration of the vector loop.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TraceIteration {
    /// The values that it computed, in order.
    pub values: Vec<TraceValue>,
    /// The elements that it touched, in order.
    pub accesses: Vec<TraceAccess>,
}

/// One run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trace {
    /// What it ran on. Arrays are as long as given, or as the run needs.
    pub inputs: Vec<TraceArgument>,
    /// The first 64 iterations of the vector loop.
    pub iterations: Vec<TraceIteration>,
    /// The inputs after the run.
    pub outputs: Vec<TraceArgument>,
    /// What the function returned.
    pub result: Option<String>,
    /// Why the run stopped early or could not start.
    pub problem: Option<String>,
}

/// Runs `function` on the `given` inputs, found by name, and on generated ones for the rest.
pub fn trace(module: &Module, function: &Function, options: &TraceOptions, given: &[TraceArgument]) -> Trace {
    let program = match compile::program(module, &[function], options.vscale) {
        Ok(program) => program,
        Err(problem) => return Trace { problem: Some(problem), ..Trace::default() },
    };
    let loops = Loops::of(function, &Cfg::of(function), &Dominators::of(function));
    let tracer = Tracer { parameters: parameters(&program), program, loops, header: options.header, given };
    let (counts, width) =
        (Input::counts(&tracer.parameters), u64::from(options.width.clamp(1, 1024) * tracer.program.vscale));
    let mut best = Trace::default();
    // The first inputs may miss the vector loop: fail a guard, leave early, or be too short for its stride.
    for attempt in 0..12 {
        let style = [Style::Small, Style::Positive, Style::Sparse][attempt % 3];
        let length = (2 * width + (width / 2).clamp(1, 3)) * (1 + attempt as u64 / 6 * 2);
        let data = Data { seed: attempt as u64, styles: [style; 2], length, has_tame_floats: true, has_overlap: false };
        let main = counts.get(attempt / 3 % counts.len().max(1)).copied();
        let trace = tracer.run(Input::plain(&tracer.parameters, data, main)).unwrap_or_else(|problem| Trace {
            problem: Some(problem),
            inputs: given.to_vec(),
            ..Trace::default()
        });
        let score = |trace: &Trace| (trace.problem.is_none(), trace.iterations.len().min(2));
        if attempt == 0 || score(&trace) > score(&best) {
            best = trace;
        }
        if score(&best) == (true, 2) || given.len() >= tracer.parameters.len() {
            break;
        }
    }
    best
}

struct Tracer<'a> {
    program: Program<'a>,
    parameters: Vec<Parameter>,
    loops: Loops,
    header: Block,
    given: &'a [TraceArgument],
}

impl Tracer<'_> {
    fn given(&self, parameter: &Parameter) -> &[String] {
        self.given.iter().find(|given| given.name == parameter.name).map_or(&[], |given| &given.values)
    }

    fn apply_given(&self, input: &mut Input, machine: &mut Machine) -> Result<(), String> {
        for (position, parameter) in self.parameters.iter().enumerate() {
            let start = input.place(&self.parameters, position);
            for (index, value) in self.given(parameter).iter().enumerate().take(MOST_ELEMENTS as usize) {
                let Some(kind) =
                    parameter.array.as_ref().map(|array| array.element).or(parameter.cells.get(index).copied())
                else {
                    break;
                };
                let bits = text::parse(kind, value).ok_or_else(|| {
                    format!("'{value}' in {} is not a value of type {}", parameter.name, text::kind(kind))
                })?;
                match start {
                    Some(start) => {
                        machine.memory.initialize(start.plus(index as i64 * i64::from(kind.bytes())), kind, bits)
                    }
                    None => input.arguments[position][index] = Cell::of(bits),
                }
            }
        }
        Ok(())
    }

    fn run(&self, mut input: Input) -> Result<Trace, String> {
        let mut machine = Machine::new(&self.program);
        machine.reset(&self.program, 0, input.data, false);
        self.apply_given(&mut input, &mut machine)?;
        let arguments = input.pass(&self.parameters, &mut machine.memory);
        machine.records = Some(Vec::new());
        let outcome = machine.start(&self.program, 0, &arguments, STEP_LIMIT);
        // The end of a range is shown as a place in the array that it ends.
        let own_start = |at: usize| {
            input
                .place(&self.parameters, at)
                .filter(|start| self.parameters[at].array.as_ref().is_some_and(|array| array.object == start.object))
        };
        let positions: Vec<_> = (0..self.parameters.len()).filter(|&at| own_start(at).is_some()).collect();
        let named = |&at: &usize| {
            Some((self.parameters[at].name.as_str(), own_start(at)?, self.parameters[at].array.as_ref()?.element))
        };
        let arrays: Vec<NamedArray> = positions.iter().filter_map(named).collect();
        let mut trace = Trace {
            iterations: self.iterations(machine.records.take().unwrap_or_default(), &arrays, &positions),
            ..Trace::default()
        };
        match outcome {
            Ok(cells) if cells.is_empty() => {}
            Ok(cells) => {
                trace.result =
                    Some(self.lanes(self.program.functions[0].function.signature.result, &cells, &arrays).join(", "))
            }
            Err(stop) => trace.problem = Some(text::stop(&self.program, &machine, stop, &arrays)),
        }
        for (position, parameter) in self.parameters.iter().enumerate() {
            let kind = parameter
                .array
                .as_ref()
                .map(|array| array.element)
                .or(parameter.cells.first().copied())
                .unwrap_or(Kind::BYTE);
            let size = i64::from(kind.bytes());
            for (list, is_current) in [(&mut trace.inputs, false), (&mut trace.outputs, true)] {
                let values = match own_start(position) {
                    Some(start) => {
                        let needed = (machine.memory.objects[start.object as usize].accessible.end + size - 1) / size;
                        let count = needed.max(self.given(parameter).len() as i64).min(MOST_ELEMENTS);
                        (0..count)
                            .map(|index| {
                                text::cell(
                                    &[],
                                    kind,
                                    machine.memory.peek(start.plus(index * size), kind, None, is_current),
                                )
                            })
                            .collect()
                    }
                    None if parameter.array.is_some() => Vec::new(),
                    None => parameter
                        .cells
                        .iter()
                        .zip(&input.arguments[position])
                        .map(|(&kind, &cell)| text::cell(&[], kind, cell))
                        .collect(),
                };
                list.push(TraceArgument {
                    name: parameter.name.clone(),
                    ty: text::kind(kind),
                    is_array: parameter.array.is_some(),
                    values,
                });
            }
        }
        Ok(trace)
    }

    fn lanes(&self, ty: vplay_ir::Type, cells: &[Cell], arrays: &[NamedArray]) -> Vec<String> {
        let kinds = leaves(&self.program.functions[0].function.context, ty, self.program.vscale).unwrap_or_default();
        kinds.iter().zip(cells).map(|(&(_, kind), &cell)| text::cell(arrays, kind, cell)).collect()
    }

    fn iterations(&self, records: Vec<Record>, arrays: &[NamedArray], positions: &[usize]) -> Vec<TraceIteration> {
        let (function, id) = (self.program.functions[0].function, self.loops.loop_of(self.header));
        let (mut iterations, mut is_inside) = (Vec::<TraceIteration>::new(), false);
        let mut pending: Vec<Cell> = Vec::new();
        for record in records {
            match (record, iterations.last_mut().filter(|_| is_inside)) {
                (Record::Enter(block), _) if block == self.header => {
                    if iterations.len() == MOST_ITERATIONS {
                        break;
                    }
                    iterations.push(TraceIteration::default());
                    is_inside = true;
                }
                // Where the back edge is gone, the body still ends at the middle block.
                (Record::Enter(block), _) => {
                    is_inside &= match id.filter(|&id| self.loops[id].header == self.header) {
                        Some(id) => self.loops.contains(id, block),
                        None => function.block_name(block).starts_with("pred."),
                    }
                }
                (Record::Value(instruction, cells), Some(iteration)) => {
                    // The steps of one instruction each set some of its cells.
                    match iteration.values.last() {
                        Some(last) if last.instruction == instruction => drop(iteration.values.pop()),
                        _ => pending.clear(),
                    }
                    pending.extend(cells);
                    iteration.values.push(TraceValue {
                        instruction,
                        lanes: self.lanes(function[instruction].ty, &pending, arrays),
                    });
                }
                (Record::Access { by, place, is_write, lane }, Some(iteration)) => {
                    let Some(at) = text::array_at(arrays, place) else { continue };
                    let index = place.offset.div_euclid(arrays[at].2.bytes().into());
                    if (0..MOST_ELEMENTS).contains(&index) {
                        let (argument, index) = (positions[at] as u32, index as u32);
                        iteration.accesses.push(TraceAccess { instruction: by, argument, index, is_write, lane });
                    }
                }
                (_, None) => {}
            }
        }
        iterations
    }
}
