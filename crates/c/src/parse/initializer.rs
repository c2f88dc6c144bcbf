//! Initializers, flattened to the scalars that they set.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec::Vec;

use super::{Nest, Parsed, Parser, Stop};
use crate::ast::{Element, ExprId, ExprKind, Linkage};
use crate::lex::Tok;
use crate::limits;
use crate::report::Loc;
use crate::types::{BitField, Kind, Length, Type};

/// A part of the object being initialized.
#[derive(Clone, Copy)]
struct Part {
    ty: Type,
    offset: u64,
    bits: Option<BitField>,
}

/// An aggregate whose parts are being initialized, and the part that is next.
struct Cursor {
    whole: Part,
    index: u64,
}

/// The elements so far by their first bit, each with the bit after its last.
#[derive(Default)]
struct Elements(BTreeMap<u64, (u64, Element)>);

impl Elements {
    /// Forgets what an earlier designator put between these bits.
    fn clear(&mut self, start: u64, end: u64) {
        while let Some((&first, _)) = self.0.range(..end).next_back().filter(|(_, (last, _))| *last > start) {
            self.0.remove(&first);
        }
    }
}

impl Parser<'_> {
    /// Reads the initializer of an object of type `ty`. Gives the type, with an array's length filled in.
    pub(super) fn initializer(&mut self, ty: Type, loc: Loc) -> Parsed<(Type, Box<[Element]>)> {
        let kind = self.check.types().kind(ty);
        if !matches!(kind, Kind::Array(..)) && !self.check.require_complete(ty, loc) {
            return Err(Stop);
        }
        let (mut elements, whole) = (Elements::default(), Part { ty, offset: 0, bits: None });
        let length = if self.peek() == Tok::LBrace {
            self.braced(whole, &mut elements)?
        } else {
            let value = self.assignment()?;
            match self.string_length(ty, value) {
                None if matches!(kind, Kind::Array(..)) => {
                    return self.fail(self.check.loc(value), "an array's initializer must be in braces");
                }
                length => {
                    self.store(whole, value, &mut elements);
                    length.unwrap_or(0)
                }
            }
        };
        let ty = match kind {
            Kind::Array(element, Length::Unknown) => self.check.array(element, Length::Fixed(length), loc),
            _ => ty,
        };
        Ok((ty, elements.0.into_values().map(|(_, element)| element).collect()))
    }

    /// The length of `value` with its terminator, if it is a string literal that can initialize a `ty`.
    fn string_length(&self, ty: Type, value: ExprId) -> Option<u64> {
        let (program, types) = (&self.check.program, self.check.types());
        let ExprKind::Global(global) = program[value].kind else { return None };
        let ((element, _), (unit, _)) = (types.as_array(ty)?, types.as_array(program[value].ty)?);
        let fits =
            program[global].linkage == Linkage::Literal && element.is_int() && types.size(element) == types.size(unit);
        fits.then(|| types.size(program[value].ty) / types.size(unit))
    }

    fn bit_range(&self, part: Part) -> (u64, u64) {
        let start = 8 * part.offset + part.bits.map_or(0, |bits| bits.shift.into());
        (start, start + part.bits.map_or(8 * self.check.types().size(part.ty), |bits| bits.width.into()))
    }

    fn put(&mut self, part: Part, value: ExprId, elements: &mut Elements) {
        let (start, end) = self.bit_range(part);
        elements.clear(start, end);
        if self.check.charge_elements(1, self.check.loc(value)) && end > start {
            elements.0.insert(start, (end, Element { offset: part.offset, bits: part.bits, value }));
        }
    }

    /// Initializes all of `part` with one expression.
    fn store(&mut self, part: Part, value: ExprId, elements: &mut Elements) {
        let is_string = self.string_length(part.ty, value).is_some();
        let literal = match self.check.program[value].kind {
            ExprKind::Global(global) if is_string => Some(global),
            // Outside a function, a compound literal or a constant struct stands for its contents.
            ExprKind::Global(global) if self.check.function.is_none() && self.check.ty(value).is(part.ty) => {
                let object = &self.check.program[global];
                Some(global).filter(|_| object.initializer.is_some() && (object.ty.is_const() || object.is_literal()))
            }
            _ => None,
        };
        let Some(literal) = literal else {
            let value = self.check.coerce(value, part.ty);
            return self.put(part, value, elements);
        };
        let (start, end) = self.bit_range(part);
        elements.clear(start, end);
        let (unit, bounded) = match self.check.types().as_array(part.ty) {
            Some((unit, length)) => (Some(unit), length != Length::Unknown),
            None => (None, false),
        };
        for Element { offset, bits, value: inner } in
            self.check.program[literal].initializer.clone().unwrap_or_default()
        {
            if bounded && offset >= self.check.types().size(part.ty) {
                self.check.report.warning("excess-initializer", self.check.loc(value), "this string is cut short");
                break;
            }
            let inner = unit.map_or(inner, |unit| self.check.convert(inner, unit));
            self.put(Part { ty: self.check.ty(inner), offset: part.offset + offset, bits }, inner, elements);
        }
    }

    /// The part of `cursor`'s aggregate that is next, unless it is full.
    fn next_part(&self, cursor: &Cursor) -> Option<Part> {
        let (types, Cursor { whole, index }) = (self.check.types(), cursor);
        match types.kind(whole.ty) {
            Kind::Array(_, Length::Fixed(length)) if *index >= length => None,
            Kind::Array(ty, _) => {
                let offset = index.checked_mul(types.size(ty))?.checked_add(whole.offset)?;
                (offset <= limits::OBJECT_BYTES).then_some(Part { ty, offset, bits: None })
            }
            Kind::Record(id) => {
                let field = types.record(id).fields.get(usize::try_from(*index).ok()?)?;
                Some(Part { ty: field.ty, offset: whole.offset + field.offset, bits: field.bits })
            }
            _ => (*index == 0).then_some(*whole),
        }
    }

    fn advance(&self, cursor: &mut Cursor) {
        let is_union = self.check.types().as_record(cursor.whole.ty).is_some_and(|record| record.is_union);
        cursor.index = if is_union { u64::MAX } else { cursor.index.saturating_add(1) };
    }

    /// Reads `{ ... }` for `whole`, and gives how many of its parts that reaches.
    fn braced(&mut self, whole: Part, elements: &mut Elements) -> Parsed<u64> {
        self.nested(Nest::Phrase, |this| {
            let (start, end) = this.bit_range(whole);
            elements.clear(start, end);
            let open = this.next().loc;
            if this.check.types().as_vector(whole.ty).is_some() {
                let lanes = this.list(Tok::RBrace)?;
                let vector = this.check.compose_vector(whole.ty, lanes, this.since(open));
                this.put(whole, vector, elements);
                return Ok(1);
            }
            let (mut path, mut reached) = (Vec::from([Cursor { whole, index: 0 }]), 0);
            while this.peek() != Tok::RBrace {
                reached = reached.max(this.item(&mut path, elements)?);
                if !this.eat(Tok::Comma) {
                    break;
                }
            }
            this.expect(Tok::RBrace).map(|()| reached)
        })
    }

    /// Reads one item of a braced list, and gives how many parts of the outermost aggregate are reached with it.
    fn item(&mut self, path: &mut Vec<Cursor>, elements: &mut Elements) -> Parsed<u64> {
        let loc = self.here();
        let repeats = if matches!(self.peek(), Tok::Dot | Tok::LBracket) { self.designators(path)? } else { 0 };
        if self.check.types().kind(path[0].whole.ty) == Kind::Error {
            path[0].index = 0;
        }
        let value = if self.peek() == Tok::LBrace { None } else { Some(self.assignment()?) };
        if let Some(value) = value.filter(|_| path.len() == 1 && path[0].index == 0)
            && let Some(length) = self.string_length(path[0].whole.ty, value)
        {
            self.store(path[0].whole, value, elements);
            path[0].index = u64::MAX;
            return Ok(length);
        }
        let Some(part) = self.descend(path, value) else {
            if value.is_none() {
                self.skip_brackets();
            }
            self.check.report.warning("excess-initializer", self.since(loc), "there is no room for this initializer");
            return Ok(0);
        };
        match value {
            Some(value) => self.store(part, value, elements),
            None => drop(self.braced(part, elements)?),
        }
        let depth = path.len() - 1;
        if repeats > 0 {
            self.repeat(part, repeats, elements)?;
            path[depth].index += repeats;
        }
        let reached = path[0].index.saturating_add(1);
        self.advance(&mut path[depth]);
        Ok(reached)
    }

    /// Moves to the part that `value`, or else a braced list, initializes: out of full aggregates, and into those
    /// whose braces are left out.
    fn descend(&mut self, path: &mut Vec<Cursor>, value: Option<ExprId>) -> Option<Part> {
        while self.check.charge_elements(usize::from(path.len() > 1), self.here()) {
            let Some(part) = self.next_part(path.last()?) else {
                if path.len() == 1 {
                    return None;
                }
                path.pop();
                self.advance(path.last_mut()?);
                continue;
            };
            let is_whole = |value| self.check.ty(value).is(part.ty) && self.check.types().as_array(part.ty).is_none();
            let fills = |value| is_whole(value) || self.string_length(part.ty, value).is_some();
            if !self.check.types().is_aggregate(part.ty) || value.is_none_or(fills) {
                return Some(part);
            }
            path.push(Cursor { whole: part, index: 0 });
        }
        None
    }

    /// Copies the constants in `part` to the `count` parts after it, for GNU's `[first ... last]`.
    fn repeat(&mut self, part: Part, count: u64, elements: &mut Elements) -> Parsed<()> {
        let ((start, end), size) = (self.bit_range(part), self.check.types().size(part.ty));
        let pattern: Vec<Element> = elements.0.range(start..end).map(|(_, &(_, element))| element).collect();
        if let Some(element) = pattern.iter().find(|element| !self.check.program.is_static(element.value)) {
            return self.unsupported(self.check.loc(element.value), "a range designator whose value is not constant");
        }
        if self.check.charge_elements(usize::try_from(count).unwrap_or(usize::MAX), self.previous()) {
            elements.clear(end, end + 8 * size * count);
        }
        for step in 1..=count {
            for &Element { offset, bits, value } in &pattern {
                self.put(Part { ty: self.check.ty(value), offset: offset + step * size, bits }, value, elements);
            }
            if self.check.report.halted() {
                return Err(Stop);
            }
        }
        Ok(())
    }

    /// Reads designators and their `=`, and points `path` at the part. Gives how many more parts a range covers.
    fn designators(&mut self, path: &mut Vec<Cursor>) -> Parsed<u64> {
        path.truncate(1);
        let (mut whole, mut cursors, mut repeats) = (path[0].whole, Vec::new(), 0);
        while matches!(self.peek(), Tok::Dot | Tok::LBracket) {
            let start = self.here();
            if repeats > 0 {
                return self.unsupported(start, "a designator after a range");
            }
            let name = if self.next().kind == Tok::Dot { Some(self.identifier("a member's name")?) } else { None };
            let mut index = 0;
            if name.is_none() {
                index = self.count("a designator's index")?.into();
                let last = if self.eat(Tok::Ellipsis) { self.count("a designator's index")?.into() } else { index };
                self.expect(Tok::RBracket)?;
                let is_array = self.check.types().as_array(whole.ty).is_some();
                if !is_array || last < index || self.next_part(&Cursor { whole, index: last }).is_none() {
                    self.check.mistyped(self.since(start), "{} has no such element", &[whole.ty]);
                    return Err(Stop);
                }
                repeats = last - index;
            }
            // A member may lie inside anonymous ones.
            loop {
                let mut found = true;
                if let Some(name) = name {
                    let record = self.check.types().as_record(whole.ty);
                    let Some((record, &field)) =
                        record.and_then(|record| Some((record, record.by_name.get(&name.symbol)?)))
                    else {
                        self.check.mistyped(
                            name.loc,
                            &format!("{{}} has no member `{}`", self.text(name)),
                            &[whole.ty],
                        );
                        return Err(Stop);
                    };
                    (index, found) = (field.into(), record.fields[field as usize].name == name.symbol);
                }
                let cursor = Cursor { whole, index };
                whole = self.next_part(&cursor).ok_or(Stop)?;
                cursors.push(cursor);
                if found {
                    break;
                }
            }
        }
        *path = cursors;
        self.expect(Tok::Assign).map(|()| repeats)
    }
}
