//! Merges loads, and stores, of neighbouring addresses in one block into accesses of up to 16 bytes.
//!
//! ```text
//! %x = load float, %p                 %v = load <2 x i32>, %p
//! %y = load float, %p + 4             %x = bitcast %v[0];  %y = bitcast %v[1]
//! ```
//!
//! Loads move up to the first of them and stores down to the last. That is legal where they pass no access that may
//! touch their bytes, but for loads passing loads, and nothing else with an effect.

use alloc::vec::Vec;

use vplay_ir::{Arrange, Block, Builder, CastOp, Effects, ElementCount, Function, Op, Type, Value};

use super::{builder_before, replace};
use crate::address::{Address, Place, Places, Space, plain_access};

const WIDEST: u32 = 16;

/// An instruction that accesses must keep their order with.
#[derive(Clone, Copy)]
struct Event {
    value: Value,
    is_load: bool,
    /// `None` for anything but a plain access.
    place: Option<Place>,
}

pub fn run(function: &mut Function) {
    for block in function.blocks().collect::<Vec<_>>() {
        // One kind at a time, so that a load moving up and a store moving down cannot pass each other unseen.
        merge_in(function, block, true);
        merge_in(function, block, false);
    }
}

fn events(function: &Function, block: Block) -> Vec<Event> {
    let mut places = Places::default();
    let has_effect = |&value: &Value| {
        function
            .effects(value)
            .intersects(Effects::READS | Effects::WRITES | Effects::CONTROL)
    };
    let event = |value| Event {
        value,
        is_load: matches!(function[value].op, Op::Load(_)),
        place: plain_access(function, value).and_then(|(pointer, ty)| {
            places.of(function, &Address::of_access(function, pointer), ty)
        }),
    };
    function
        .instructions(block)
        .filter(has_effect)
        .map(event)
        .collect()
}

/// The bits of each element of an access that can be merged.
fn element_bits(function: &Function, access: Value) -> Option<u32> {
    let (_, ty) = plain_access(function, access)?;
    let bits = ty.int_bits().or(ty.float_kind().map(|kind| kind.bits()))?;
    (matches!(bits, 8 | 16 | 32 | 64) && ty.lanes.is_none_or(|lanes| !lanes.scalable))
        .then_some(bits)
}

fn merge_in(function: &mut Function, block: Block, loads: bool) {
    let events = events(function, block);
    let mut candidates: Vec<(Place, u32, usize)> = Vec::new();
    for (at, event) in events
        .iter()
        .enumerate()
        .filter(|(_, event)| event.is_load == loads)
    {
        if let (Some(place), Some(bits)) = (event.place, element_bits(function, event.value))
            && place.space != Space::Private
        {
            candidates.push((place, bits, at));
        }
    }
    candidates.arrange_by(|&(place, bits, at)| (place.stem, bits, place.offset, at));

    let mut rest = &candidates[..];
    while let Some(&(first, bits, at)) = rest.first() {
        let (mut run, mut bytes) = (alloc::vec![at], first.bytes);
        for &(place, other_bits, at) in &rest[1..] {
            let follows = (place.stem, other_bits) == (first.stem, bits)
                && place.offset.wrapping_sub(first.offset) == bytes.into();
            run.push(at);
            if !follows || bytes.saturating_add(place.bytes) > WIDEST || !can_meet(&events, &run) {
                run.pop();
                break;
            }
            bytes += place.bytes;
        }
        rest = &rest[run.len()..];
        if run.len() > 1 {
            merge(
                function,
                &events,
                &run,
                Type::int(bits).vector(ElementCount::fixed(8 * bytes / bits)),
            );
        }
    }
}

/// The event where the merged access goes.
fn meeting_point(events: &[Event], run: &[usize]) -> usize {
    let all = run.iter().copied();
    if events[run[0]].is_load {
        all.min()
    } else {
        all.max()
    }
    .expect("a run is not empty")
}

fn can_meet(events: &[Event], run: &[usize]) -> bool {
    let point = meeting_point(events, run);
    run.iter().all(|&at| {
        let moved = events[at];
        let can_pass = |other: &Event| match (moved.place, other.place) {
            (Some(a), Some(b)) => {
                moved.value == other.value || moved.is_load && other.is_load || !a.may_overlap(&b)
            }
            _ => false,
        };
        events[at.min(point)..=at.max(point)].iter().all(can_pass)
    })
}

/// `run` lists the accesses by their addresses.
fn merge(function: &mut Function, events: &[Event], run: &[usize], wide: Type) {
    let (lowest, point) = (events[run[0]], events[meeting_point(events, run)]);
    let (Op::Load(access) | Op::Store(access)) = &function[lowest.value].op else {
        unreachable!("runs hold accesses")
    };
    let align = access.align;
    let offset = |event: Event| event.place.map_or(0, |place| place.offset);
    let members: Vec<(Value, Type)> = run
        .iter()
        .map(|&at| events[at].value)
        .filter_map(|it| Some((it, plain_access(function, it)?.1)))
        .collect();
    let (pointer, _) = plain_access(function, point.value).expect("runs hold accesses");

    let mut builder = builder_before(function, point.value);
    let back = builder.int(Type::I32, offset(lowest).wrapping_sub(offset(point)).into());
    let pointer = builder.offset_pointer(pointer, back);
    let mut data = if lowest.is_load {
        builder.load(wide, pointer, align)
    } else {
        builder.function.poison(wide)
    };
    let mut results = Vec::new();
    let mut first_lane = 0;
    for &(member, ty) in &members {
        let mut own = if lowest.is_load {
            builder.function.poison(ty)
        } else {
            builder.function.operands(member)[0]
        };
        for lane in 0..ty.fixed_lanes().unwrap_or(1) {
            if lowest.is_load {
                own = move_lane(&mut builder, (data, first_lane + lane), (own, lane));
            } else {
                data = move_lane(&mut builder, (own, lane), (data, first_lane + lane));
            }
        }
        first_lane += ty.fixed_lanes().unwrap_or(1);
        results.push(lowest.is_load.then_some(own));
    }
    if !lowest.is_load {
        builder.store(data, pointer, align);
    }
    for ((member, _), result) in members.into_iter().zip(results) {
        replace(function, member, result);
    }
}

/// `to` with one lane taken from `from`. A scalar counts as its own only lane.
fn move_lane(
    builder: &mut Builder,
    (from, from_lane): (Value, u32),
    (to, to_lane): (Value, u32),
) -> Value {
    let [from_lane, to_lane] = [from_lane, to_lane].map(|lane| builder.int(Type::I32, lane.into()));
    let ty = builder.type_of(to);
    let mut element = if builder.type_of(from).is_vector() {
        builder.extract_element(from, from_lane)
    } else {
        from
    };
    if builder.type_of(element) != ty.element() {
        element = builder.cast(CastOp::BitCast, element, ty.element());
    }
    if ty.is_vector() {
        builder.insert_element(to, element, to_lane)
    } else {
        element
    }
}
