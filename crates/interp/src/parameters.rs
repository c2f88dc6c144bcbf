//! What a function does with its arguments and globals, as far as it helps to choose inputs for them.

use crate::cell::{Class, Kind};
use crate::code::Program;
use crate::compile::leaves;
use crate::memory::FIRST_ARGUMENT_OBJECT;
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use vplay_ir::{Cfg, Dominators, Entity, Function, Loops, Op, Type, Value};

/// An argument or a global variable.
pub(crate) struct Parameter {
    pub name: String,
    /// The kinds of an argument's cells; none for a global.
    pub cells: Vec<Kind>,
    /// What it points at, for a pointer or a global.
    pub array: Option<Array>,
    /// Whether the number of iterations of an innermost loop depends on it.
    pub is_count: bool,
    /// The first value that its `range` attribute allows, and how many follow.
    pub range: Option<(i128, u128)>,
}

pub(crate) struct Array {
    pub object: u32,
    pub element: Kind,
    /// The alignment that its accesses assume.
    pub align: u64,
    pub dereferenceable: u64,
    pub may_overlap: bool,
    /// Whether the function is seen to load or store through it.
    pub is_accessed: bool,
    pub address_space: u32,
}

/// Whether `value` is a stack slot, through which unoptimized code passes its variables.
fn is_variable(function: &Function, value: Value) -> bool {
    match function[value].op {
        Op::Alloca { .. } => true,
        Op::Cast(_) => matches!(function[function.operands(value)[0]].op, Op::Alloca { .. }),
        _ => false,
    }
}

/// Marks the values on which the exits of innermost loops depend.
fn count_sources(function: &Function) -> Vec<bool> {
    let loops = Loops::of(function, &Cfg::of(function), &Dominators::of(function));
    let innermost = loops.ids().filter(|&id| loops[id].children.is_empty());
    let mut pending: Vec<_> = innermost
        .flat_map(|id| loops.exit_edges(function, id))
        .filter_map(|edge| function.terminator(edge.0))
        .collect();
    let mut reached = vec![false; function.value_count()];
    while let Some(value) = pending.pop() {
        if core::mem::replace(&mut reached[value.index()], true) {
            continue;
        }
        match (&function[value].op, function.operands(value)) {
            (Op::Load(_), &[address]) if is_variable(function, address) => {
                let stores = function.users(address).iter().filter(|&&user| matches!(function[user].op, Op::Store(_)));
                pending.extend(stores.map(|&store| function.operands(store)[0]));
            }
            (Op::Load(_), _) => {}
            (_, operands) => pending.extend(operands),
        }
    }
    reached
}

/// The type that is first accessed through `pointer`, and the largest alignment that any access assumes.
fn accesses(function: &Function, pointer: Value) -> (Option<Type>, u64) {
    let (mut first, mut align) = (None::<(Value, Type)>, 1);
    let (mut pending, mut reached) = (vec![pointer], vec![false; function.value_count()]);
    while let Some(value) = pending.pop() {
        if core::mem::replace(&mut reached[value.index()], true) {
            continue;
        }
        for &user in function.users(value) {
            let (ty, assumed) = match (&function[user].op, function.operands(user)) {
                (Op::Load(access), _) => (function[user].ty, access.align),
                (Op::Store(access), &[stored, address]) if address == value => (function[stored].ty, access.align),
                (Op::Store(_), &[_, address]) if is_variable(function, address) => {
                    pending.extend(
                        function.users(address).iter().filter(|&&load| matches!(function[load].op, Op::Load(_))),
                    );
                    continue;
                }
                (Op::Call(call), &[first, ..]) if call.intrinsic.is_some() => {
                    let passed =
                        function.operands(user).iter().zip(&call.argument_attributes).find(|pair| *pair.0 == value);
                    align = align.max(passed.and_then(|pair| pair.1.number("align")).unwrap_or(1));
                    let vector = [function[user].ty, function[first].ty]
                        .into_iter()
                        .find(|ty| ty.is_vector() && !ty.is_pointer());
                    let Some(ty) = vector else { continue };
                    (ty, u64::from(function.context.layout.element_bits(ty) / 8))
                }
                _ => {
                    pending.extend(function[user].ty.is_pointer().then_some(user));
                    continue;
                }
            };
            (first, align) = (Some(first.map_or((user, ty), |first| first.min((user, ty)))), align.max(assumed));
        }
    }
    (first.map(|first| first.1), align)
}

/// Reads `i32 0, 100`.
fn parse_range(text: &str, kind: Kind) -> Option<(i128, u128)> {
    let (first, end) = text.split_once(' ')?.1.split_once(',')?;
    let (first, end): (i128, i128) = (first.trim().parse().ok()?, end.trim().parse().ok()?);
    Some((first, kind.wrap(end.wrapping_sub(first)))).filter(|range| range.1 != 0)
}

/// The arguments of the program's first function, then the program's globals.
pub(crate) fn parameters(program: &Program) -> Vec<Parameter> {
    let function = program.functions[0].function;
    let (context, counts) = (&function.context, count_sources(function));
    let first_cell = |mut ty: Type| loop {
        match (Kind::of(&context.layout, ty), context.member(ty, 0)) {
            (None, Some(member)) if !ty.is_vector() => ty = member.0,
            (kind, _) => break kind.unwrap_or(Kind::BYTE),
        }
    };
    let mut found = Vec::new();
    for (argument, parameter) in function.arguments().zip(&function.signature.parameters) {
        let attributes = &parameter.attributes;
        let cells: Vec<_> =
            leaves(context, parameter.ty, program.vscale).into_iter().flatten().map(|leaf| leaf.1).collect();
        let array = matches!(cells[..], [Kind { class: Class::Pointer, .. }]).then(|| {
            let (ty, align) = accesses(function, argument);
            let is_apart = ["noalias", "byval", "byref", "sret"].iter().any(|word| attributes.has(word));
            Array {
                object: FIRST_ARGUMENT_OBJECT + argument.index() as u32,
                element: first_cell(ty.unwrap_or(Type::I8)),
                align: align.max(attributes.number("align").unwrap_or(1)).min(1 << 12),
                dereferenceable: attributes
                    .number("dereferenceable")
                    .or(attributes.number("dereferenceable_or_null"))
                    .unwrap_or(0),
                may_overlap: !is_apart,
                is_accessed: ty.is_some(),
                address_space: parameter.ty.address_space().unwrap_or(0),
            }
        });
        let name = match function[argument].name.as_str() {
            "" => format!("%{}", argument.index()),
            name => name.into(),
        };
        let range = attributes.get("range").and_then(|text| parse_range(text, *cells.first()?));
        let is_count =
            counts[argument.index()] && matches!(cells[..], [kind] if kind.format().is_none() && kind.bits > 1);
        found.push(Parameter { name, cells, array, is_count, range });
    }
    for (global, object) in program.globals.iter().zip(program.first_global..) {
        let element = first_cell(global.variable.ty);
        let (may_overlap, address_space) = (!global.variable.is_constant, global.variable.address_space);
        let array = Array {
            object,
            element,
            align: element.bytes().into(),
            dereferenceable: 0,
            may_overlap,
            is_accessed: true,
            address_space,
        };
        let name = format!("@{}", global.variable.name);
        found.push(Parameter { name, cells: Vec::new(), array: Some(array), is_count: false, range: None });
    }
    found
}
