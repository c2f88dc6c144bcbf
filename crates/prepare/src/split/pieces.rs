//! Chooses the scalars that a local is split into.

use super::{Kind, Slice};
use alloc::vec;
use alloc::vec::Vec;
use vplay_ir::{Arrange, Compound, Context, Type};

/// The most scalars that a local is split into.
const MOST_PIECES: usize = 64;

/// Some bytes of a local, and the type that they are kept in.
#[derive(Clone, Copy)]
pub struct Piece {
    pub start: u64,
    pub end: u64,
    pub ty: Type,
}

/// The members of a struct or array, each with its offset.
pub fn members(context: &Context, ty: Type) -> Option<impl Iterator<Item = (Type, u64)>> {
    let count = match &*context.compound(ty)? {
        Compound::Array { count, .. } => *count,
        Compound::Struct { fields, .. } => fields.as_ref()?.len() as u64,
        _ => return None,
    };
    Some((0..count).filter_map(move |index| context.member(ty, index)))
}

/// The scalars and vectors in a `ty` at `start`, unless there are too many.
fn leaves(context: &Context, ty: Type, start: u64) -> Option<Vec<Piece>> {
    let (mut found, mut pending, mut budget) = (Vec::new(), vec![(ty, start)], 2 * MOST_PIECES);
    while let Some((ty, start)) = pending.pop() {
        if context.compound(ty).is_none() {
            found.push(Piece {
                start,
                end: start.checked_add(context.store_size(ty))?,
                ty,
            });
            continue;
        }
        for (member, offset) in members(context, ty)? {
            budget = budget.checked_sub(1)?;
            pending.push((member, start.checked_add(offset)?));
        }
    }
    Some(found)
}

/// Whether `ty` can be converted to and from an integer of its size in memory.
fn is_bits(context: &Context, ty: Type) -> bool {
    let is_opaque_pointer = ty
        .address_space()
        .is_some_and(|space| ty.is_vector() || context.layout.non_integral_spaces.contains(&space));
    context.layout.bits(ty) == 8 * context.store_size(ty)
        && !is_opaque_pointer
        && !context.layout.big_endian
}

/// Pieces, in order, such that each of `slices` covers whole ones.
pub fn choose(context: &Context, element: Type, slices: &[Slice]) -> Option<Vec<Piece>> {
    let (mut scalars, mut cuts, mut ranges) = (Vec::new(), Vec::new(), Vec::new());
    for slice in slices {
        cuts.extend([slice.start, slice.end]);
        match slice.kind {
            Kind::Typed(ty) => scalars.extend(leaves(context, ty, slice.start)?),
            _ => ranges.push((slice.start, slice.end)),
        }
    }
    scalars.arrange_by(|scalar| (scalar.start, scalar.ty));
    scalars.dedup_by_key(|scalar| (scalar.start, scalar.ty));
    let fields = leaves(context, element, 0).or_else(|| ranges.is_empty().then(Vec::new))?;
    if scalars.len() > 4 * MOST_PIECES {
        return None;
    }
    // A number stays whole even where the type has smaller fields.
    let is_inside_unit = |&at: &u64| {
        scalars
            .iter()
            .any(|scalar| scalar.start < at && at < scalar.end && !scalar.ty.is_vector())
    };
    cuts.extend(
        fields
            .iter()
            .flat_map(|field| [field.start, field.end])
            .filter(|at| !is_inside_unit(at)),
    );
    cuts.extend(scalars.iter().flat_map(|scalar| [scalar.start, scalar.end]));
    cuts.arrange();
    cuts.dedup();
    ranges.extend(scalars.iter().map(|scalar| (scalar.start, scalar.end)));
    let mut pieces = Vec::new();
    for pair in cuts.windows(2).filter(|pair| {
        ranges
            .iter()
            .any(|range| range.0 <= pair[0] && pair[1] <= range.1)
    }) {
        let (mut start, end) = (pair[0], pair[1]);
        if let Some(exact) = scalars
            .iter()
            .chain(&fields)
            .find(|piece| (piece.start, piece.end) == (start, end))
        {
            pieces.push(*exact);
            start = end;
        }
        while start < end && pieces.len() <= MOST_PIECES {
            let size = 1 << (end - start).ilog2().min((start | 8).trailing_zeros());
            pieces.push(Piece {
                start,
                end: start + size,
                ty: Type::int(8 * size as u32),
            });
            start += size;
        }
        if pieces.len() > MOST_PIECES {
            return None;
        }
    }
    let converts = |scalar: &Piece| {
        let mut covered = pieces
            .iter()
            .filter(|piece| scalar.start <= piece.start && piece.end <= scalar.end);
        covered.all(|piece| {
            piece.ty == scalar.ty || is_bits(context, piece.ty) && is_bits(context, scalar.ty)
        })
    };
    let is_filled = slices
        .iter()
        .any(|slice| matches!(slice.kind, Kind::Fill(1..)));
    let is_copied = slices
        .iter()
        .any(|slice| matches!(slice.kind, Kind::CopyIn | Kind::CopyOut));
    let holds_bytes =
        |piece: &Piece| is_bits(context, piece.ty) && (!is_filled || piece.end - piece.start <= 16);
    (scalars.iter().all(converts) && (!is_filled && !is_copied || pieces.iter().all(holds_bytes)))
        .then_some(pieces)
}
