//! Gives a name to every number that a run takes from its caller.
//!
//! Memory falls into *regions*, one for each pointer that the function follows. A region is split into columns:
//!
//! ```text
//! struct Cloud { int n; struct Point *points; } *c        c->n    c->points[].x    c->points[].y
//! ```
//!
//! Types say how to split. What a run touched says which columns matter, and catches whatever the types miss.

use super::Subject;
use super::column::{Column, Side};
use crate::cell::{Class, Kind};
use crate::flow::{Pointee, innermost};
use crate::inputs::Input;
use crate::launch;
use crate::machine::Touch;
use crate::memory::{Memory, Place, SYSTEM_OBJECT};
use crate::parameters::first_cell;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;
use vplay_ir::{Arrange, HashSet, Value};

/// The memory behind one pointer.
#[derive(Clone)]
pub(super) struct Region {
    pub name: String,
    pub start: Place,
    /// The bytes of one element, which may be a struct.
    pub stride: i64,
}

/// One line of the inputs.
pub(super) enum Entry {
    /// Some cells of an argument, all of one kind.
    Cells {
        name: String,
        position: usize,
        cells: Range<usize>,
        kind: Kind,
        is_unsigned: bool,
    },
    Memory(Column),
}

impl Entry {
    pub fn name(&self) -> &str {
        match self {
            Entry::Cells { name, .. } | Entry::Memory(Column { name, .. }) => name,
        }
    }
}

#[derive(Default)]
pub(super) struct Layout {
    pub regions: Vec<Region>,
    pub entries: Vec<Entry>,
}

struct Survey<'a> {
    subject: &'a Subject<'a>,
    memory: &'a mut Memory,
    /// The touches of each object that has no region yet.
    touches: BTreeMap<u32, Vec<Touch>>,
    /// The objects that have a region, or will get one as an argument's own.
    claimed: HashSet<u32>,
    layout: Layout,
}

impl Layout {
    /// `memory` is as the last of the runs that made `touches` left it.
    pub fn of(subject: &Subject, input: &Input, touches: &[Touch], memory: &mut Memory) -> Layout {
        let parameters = &subject.parameters;
        let own_places =
            (0..parameters.len()).filter_map(|position| input.own_place(parameters, position));
        let claimed = own_places.map(|place| place.object).collect();
        let mut survey = Survey {
            subject,
            memory,
            touches: BTreeMap::new(),
            claimed,
            layout: Layout::default(),
        };
        for &touch in touches {
            survey
                .touches
                .entry(touch.place.object)
                .or_default()
                .push(touch);
        }
        for position in 0..parameters.len() {
            survey.add_parameter(input, position);
        }
        survey.add_launch();
        // What is left was reached in a way that has no name, such as through the result of an external function.
        while let Some(&object) = survey.touches.keys().next() {
            survey.add_region(
                format!("memory{object}"),
                Place::start(object),
                &Pointee::default(),
                "->",
                None,
            );
        }
        survey.layout
    }

    pub fn columns(&self) -> impl Iterator<Item = (usize, &Column)> {
        self.entries
            .iter()
            .enumerate()
            .filter_map(|(position, entry)| match entry {
                Entry::Memory(column) => Some((position, column)),
                Entry::Cells { .. } => None,
            })
    }

    pub fn region_of(&self, place: Place) -> Option<&Region> {
        self.regions
            .iter()
            .find(|region| region.start.object == place.object)
    }

    /// A pointer to `place`, as C would write it.
    pub fn address(&self, place: Place) -> Option<String> {
        let region = self.region_of(place)?;
        let distance = place.offset - region.start.offset;
        let (index, rest) = (
            distance.div_euclid(region.stride),
            distance.rem_euclid(region.stride),
        );
        if rest == 0 {
            return Some(format!("&{}[{index}]", region.name));
        }
        let field = self.columns().find_map(|(_, column)| {
            let index = column
                .index_of(place)
                .filter(|&index| column.place_of(index) == place)?;
            Some(format!("&{}", column.element_name(index)))
        });
        field.or_else(|| Some(format!("&{}[{index}] + {rest} bytes", region.name)))
    }
}

impl Survey<'_> {
    fn add_parameter(&mut self, input: &Input, position: usize) {
        let subject = self.subject;
        let parameter = &subject.parameters[position];
        let (name, source) = (parameter.name.clone(), subject.function(0));
        let argument = source.arguments().nth(position);
        if let (Some(start), Some(array)) = (
            input.own_place(&subject.parameters, position),
            &parameter.array,
        ) {
            let Some(argument) = argument else {
                let ty = subject.program.globals[position - source.arguments().len()]
                    .variable
                    .ty;
                let record = Some(innermost(&source.context, ty))
                    .filter(|&ty| source.context.fields(ty).is_some());
                let pointee = Pointee {
                    record,
                    is_indexed: record != Some(ty),
                    ..Pointee::default()
                };
                return self.add_region(name, start, &pointee, ".", Some(array.element));
            };
            let attributes = &source.signature.parameters[position].attributes;
            let joint = if attributes.has("byval") || attributes.has("byref") {
                "."
            } else {
                "->"
            };
            let pointee = self.pointee([&[argument], &[argument]]);
            return self.add_region(name, start, &pointee, joint, Some(array.element));
        }
        let is_unsigned = argument.is_some_and(|argument| subject.signs[0].is_unsigned(argument));
        let Some(&kind) = parameter.cells.first() else {
            return;
        };
        if argument
            .is_some_and(|argument| Kind::of(&source.context.layout, source[argument].ty).is_some())
        {
            let cells = 0..parameter.cells.len();
            return self.layout.entries.push(Entry::Cells {
                name,
                position,
                cells,
                kind,
                is_unsigned,
            });
        }
        // A struct that is passed as a value.
        for (cell, &kind) in parameter.cells.iter().enumerate() {
            let name = format!("{name}.{cell}");
            let target = Place::of(input.arguments[position][cell].bits as u64, kind.bits);
            if kind.class == Class::Pointer && self.claimed.insert(target.object) {
                self.add_region(name, target, &Pointee::default(), "->", None);
            } else {
                self.layout.entries.push(Entry::Cells {
                    name,
                    position,
                    cells: cell..cell + 1,
                    kind,
                    is_unsigned,
                });
            }
        }
    }

    /// What some pointers point at, by their uses in the source or, if a helper has those, in the vectorized function.
    fn pointee(&self, pointers: [&[Value]; 2]) -> Pointee {
        let [source, vectorized] =
            [0, 1].map(|which| Pointee::of(self.subject.function(which), pointers[which]));
        if source.first.is_some() {
            source
        } else {
            vectorized
        }
    }

    fn add_launch(&mut self) {
        let mut touches = self.touches.remove(&SYSTEM_OBJECT).unwrap_or_default();
        let source = self.subject.function(0);
        let is_opencl = source
            .all_instructions()
            .any(|value| source[value].name.starts_with("get_"));
        touches.arrange_by(|touch| -touch.place.offset.div_euclid(256));
        let mut seen = HashSet::default();
        for Touch { place, kind, .. } in touches
            .into_iter()
            .filter(|touch| seen.insert(touch.place.offset))
        {
            let column = Column::single(launch::name(place, kind, is_opencl), place, kind);
            self.layout.entries.push(Entry::Memory(Column {
                is_unsigned: true,
                touched: [0].into(),
                ..column
            }));
        }
    }

    /// `element` is set for an argument or a global, which is listed even if nothing touches it.
    fn add_region(
        &mut self,
        name: String,
        start: Place,
        pointee: &Pointee,
        joint: &str,
        element: Option<Kind>,
    ) {
        let context = &self.subject.function(0).context;
        let touches = self.touches.remove(&start.object).unwrap_or_default();
        let declared = pointee.first.map(|(_, ty)| first_cell(context, ty));
        let kind = element
            .or(declared)
            .or(touches.first().map(|touch| touch.kind))
            .unwrap_or(Kind::BYTE);
        let stride = pointee.record.map_or(kind.bytes().into(), |record| {
            context.alloc_size(record).max(1) as i64
        });
        let whole = Column::array(name.clone(), start, kind, stride);
        // A copy goes byte by byte, which says nothing about the type.
        let is_uniform = touches
            .iter()
            .all(|touch| touch.kind == kind || touch.kind == Kind::BYTE && touch.by.is_none());
        let mut columns = match pointee.record {
            Some(record) if pointee.is_indexed => self
                .subject
                .field_names
                .split(context, &whole, record, "[]."),
            Some(record) => self.subject.field_names.split(
                context,
                &Column {
                    is_array: false,
                    ..whole
                },
                record,
                joint,
            ),
            None if is_uniform => alloc::vec![whole],
            None => Vec::new(),
        };
        let is_always_listed = element.is_some() && pointee.record.is_none();
        columns.extend(columns.iter().map(Column::behind).collect::<Vec<_>>());
        self.sort_touches(&mut columns, &touches, &name, start);
        self.layout.regions.push(Region {
            name,
            start,
            stride,
        });
        for column in columns {
            if column.kind.class == Class::Pointer && !column.touched.is_empty() {
                self.follow(&column, &touches);
            } else if !column.touched.is_empty() || is_always_listed && column.side == Side::Ahead {
                let is_array = column.is_array || column.needed() > 1;
                self.layout
                    .entries
                    .push(Entry::Memory(Column { is_array, ..column }));
            }
        }
    }

    /// Marks each touch in its column. An instruction whose touches fit none gets a column of its own.
    fn sort_touches(&self, columns: &mut Vec<Column>, touches: &[Touch], name: &str, start: Place) {
        for touch in touches {
            let find = |columns: &[Column]| {
                // A flexible array, seen backwards, would claim the fields in front of it; those come first.
                columns
                    .iter()
                    .enumerate()
                    .find_map(|(at, column)| Some((at, column.index_of(touch.place)?)))
            };
            if find(columns).is_none()
                && (touch.by.is_some() || touch.kind != Kind::BYTE || columns.is_empty())
            {
                columns.push(column_of_instruction(touch, touches, name, start));
            }
            let Some((at, index)) = find(columns) else {
                continue;
            };
            let column = &mut columns[at];
            column.touched.insert(index);
            // The source's word on the sign comes first, and it ran first.
            if let (Some((which, by)), 1) = (touch.by, column.touched.len()) {
                column.is_unsigned |= self.subject.signs[which].is_unsigned(by);
            }
        }
    }

    /// Gives each pointer in `column` a region. One that points into another's, as the end of a range does, is an input.
    fn follow(&mut self, column: &Column, touches: &[Touch]) {
        for &index in &column.touched {
            let (name, place) = (column.element_name(index), column.place_of(index));
            let target = Place::of(
                self.memory.peek(place, column.kind, None, false).bits as u64,
                column.kind.bits,
            );
            if !self.memory.is_input(target) {
                continue;
            }
            if !self.claimed.insert(target.object) {
                let single = Column {
                    touched: [0].into(),
                    ..Column::single(name, place, column.kind)
                };
                self.layout.entries.push(Entry::Memory(single));
                continue;
            }
            let loads = [0, 1].map(|which| {
                let here = touches
                    .iter()
                    .filter(|touch| touch.place == place)
                    .filter_map(|touch| touch.by);
                let mut loads: Vec<Value> =
                    here.filter(|by| by.0 == which).map(|by| by.1).collect();
                loads.arrange();
                loads.dedup();
                loads
            });
            let pointee = self.pointee([&loads[0], &loads[1]]);
            self.add_region(name, target, &pointee, "->", None);
        }
    }
}

/// The column of all that the instruction of `touch` touches, named by its distance from the pointer.
fn column_of_instruction(touch: &Touch, touches: &[Touch], name: &str, start: Place) -> Column {
    fn common_divisor(a: i64, b: i64) -> i64 {
        if b == 0 { a } else { common_divisor(b, a % b) }
    }
    let offsets = touches
        .iter()
        .filter(|other| other.by == touch.by)
        .map(|other| other.place.offset);
    let first = offsets.clone().min().unwrap_or(touch.place.offset);
    let stride = offsets.fold(0, |stride, offset| common_divisor(stride, offset - first));
    let name = format!("{name}{:+}", first - start.offset);
    let place = Place {
        offset: first,
        ..start
    };
    if stride == 0 {
        Column::single(name, place, touch.kind)
    } else {
        Column::array(name, place, touch.kind, stride)
    }
}
