//! Takes addresses apart, and says which accesses may touch the same bytes.
//!
//! ```text
//! %j = add nsw i32 %i, 3
//! %p = getelementptr float, ptr %a, i32 %j        %a + 4 × sext(%i) + 12
//! ```
//!
//! Accesses that differ only in the constant share one address register, and may merge into a wider one.

use alloc::vec;
use alloc::vec::Vec;

use smallvec::SmallVec;
use vplay_ir::{
    Arrange, BinaryOp, CastOp, ConstantKind, Effects, Flags, Function, HashMap, Op, Type, Value,
};

use crate::gpu::is_kernel;
use crate::layout::Layout;
use crate::uniformity::gpu_intrinsic;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Flat,
    Global,
    /// Global memory that does not change while the kernel runs.
    Constant,
    Lds,
    Private,
}

impl Space {
    pub fn of(pointer: Type) -> Option<Space> {
        match pointer.address_space()? {
            0 => Some(Space::Flat),
            1 => Some(Space::Global),
            3 => Some(Space::Lds),
            4 => Some(Space::Constant),
            5 => Some(Space::Private),
            _ => None,
        }
    }

    pub fn pointer_bits(self) -> u32 {
        if matches!(self, Space::Lds | Space::Private) {
            32
        } else {
            64
        }
    }
}

/// How an index becomes as wide as its pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Extension {
    /// It is wide enough.
    None,
    Sign,
    Zero,
}

impl Extension {
    /// Whether extending the result of an operation with these flags is the same as extending its operands.
    pub fn passes(self, flags: Flags) -> bool {
        match self {
            Extension::None => true,
            Extension::Sign => flags.intersects(Flags::NSW | Flags::DISJOINT),
            Extension::Zero => flags.intersects(Flags::NUW | Flags::DISJOINT),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term {
    pub index: Value,
    pub extension: Extension,
    pub scale: i64,
}

/// The part of an address that is not constant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stem {
    pub base: Value,
    pub terms: SmallVec<[Term; 2]>,
}

#[derive(Clone, Debug)]
pub struct Address {
    pub stem: Stem,
    pub offset: i64,
    /// How much of the offset can be taken off again without leaving the object.
    pub within_object: i64,
}

/// How far an address is followed back.
const DEPTH: u32 = 8;

impl Address {
    /// The address that an access goes to. A pointer that was only cast to a flat one is used as it was.
    pub fn of_access(function: &Function, pointer: Value) -> Address {
        let mut address = Address::of(function, pointer);
        let cast = &function[address.stem.base];
        if cast.op == Op::Cast(CastOp::AddrSpaceCast) && Space::of(cast.ty) == Some(Space::Flat) {
            address.stem.base = cast.operands()[0];
            address.follow(function);
        }
        address
    }

    pub fn of(function: &Function, pointer: Value) -> Address {
        let stem = Stem {
            base: pointer,
            terms: SmallVec::new(),
        };
        let mut address = Address {
            stem,
            offset: 0,
            within_object: 0,
        };
        address.follow(function);
        address
    }

    fn follow(&mut self, function: &Function) {
        let mut is_inside = self.offset == 0;
        for _ in 0..DEPTH {
            let gep = &function[self.stem.base];
            if !matches!(gep.op, Op::Gep(_)) {
                break;
            }
            let pointer_bits = function.context.layout.element_bits(gep.ty);
            let (offset, indices) = gep_steps(function, self.stem.base);
            self.offset = self.offset.wrapping_add(offset);
            for (index, scale) in indices {
                let is_narrow = function[index].ty.int_bits() < Some(pointer_bits);
                let extension = if is_narrow {
                    Extension::Sign
                } else {
                    Extension::None
                };
                self.add(
                    function,
                    Term {
                        index,
                        extension,
                        scale,
                    },
                    DEPTH,
                );
            }
            is_inside &= gep.flags.contains(Flags::INBOUNDS) && self.stem.terms.is_empty();
            if is_inside {
                self.within_object = self.offset;
            }
            self.stem.base = gep.operands()[0];
        }
        self.stem.terms.arrange();
    }

    fn add(&mut self, function: &Function, term: Term, depth: u32) {
        let Term {
            index,
            extension,
            scale,
        } = term;
        let constant = |value| match extension {
            Extension::Zero => function
                .as_constant(value)?
                .as_unsigned()
                .map(|bits| bits as i64),
            _ => function.as_signed(value).map(|number| number as i64),
        };
        if let Some(number) = constant(index) {
            self.offset = self.offset.wrapping_add(number.wrapping_mul(scale));
            return;
        }
        let flags = function[index].flags;
        let part = |index, factor: i64| Term {
            index,
            extension,
            scale: scale.wrapping_mul(factor),
        };
        let parts: SmallVec<[Term; 2]> = match (&function[index].op, function.operands(index)) {
            _ if depth == 0 => SmallVec::new(),
            (Op::Cast(CastOp::SExt), &[index]) if extension != Extension::Zero => [Term {
                index,
                extension: Extension::Sign,
                scale,
            }]
            .into_iter()
            .collect(),
            (Op::Cast(CastOp::ZExt), &[index]) => {
                // Both extensions agree on a number that is not negative, and `nsw` lets only one of them pass.
                let as_signed =
                    flags.contains(Flags::NNEG) && function[index].flags.contains(Flags::NSW);
                let extension = if as_signed {
                    Extension::Sign
                } else {
                    Extension::Zero
                };
                [Term {
                    index,
                    extension,
                    scale,
                }]
                .into_iter()
                .collect()
            }
            (&Op::Binary(op), &[a, b]) if extension.passes(flags) => {
                // Two narrow terms would each need their own extension.
                let splits = constant(b).is_some()
                    || extension == Extension::None && self.stem.terms.len() < 2;
                match (op, constant(b)) {
                    (BinaryOp::Add, _) if splits => [part(a, 1), part(b, 1)].into(),
                    (BinaryOp::Or, Some(_)) if flags.contains(Flags::DISJOINT) => {
                        [part(a, 1), part(b, 1)].into()
                    }
                    (BinaryOp::Sub, Some(_)) => [part(a, 1), part(b, -1)].into(),
                    (BinaryOp::Mul, Some(factor)) => [part(a, factor)].into_iter().collect(),
                    (BinaryOp::Shl, Some(count @ 0..63)) => {
                        [part(a, 1 << count)].into_iter().collect()
                    }
                    _ => SmallVec::new(),
                }
            }
            _ => SmallVec::new(),
        };
        if parts.is_empty() {
            self.stem.terms.push(term);
        }
        for part in parts {
            self.add(function, part, depth - 1);
        }
    }

    pub fn space(&self, function: &Function) -> Option<Space> {
        Space::of(function[self.stem.base].ty)
    }
}

/// The bytes that a `getelementptr` adds for the fields of structs, and each other index with the bytes of its step.
pub fn gep_steps(function: &Function, gep: Value) -> (i64, SmallVec<[(Value, i64); 2]>) {
    let context = &function.context;
    let Op::Gep(mut ty) = function[gep].op else {
        unreachable!("only a getelementptr has steps")
    };
    let (mut offset, mut indices) = (0_i64, SmallVec::new());
    for (position, &index) in function.operands(gep)[1..].iter().enumerate() {
        if position > 0 && context.fields(ty).is_some() {
            let field = function.as_signed(index).unwrap_or(0) as u64;
            let (member, at) = context.member(ty, field).expect("the IR was verified");
            (ty, offset) = (member, offset.wrapping_add(at as i64));
            continue;
        }
        if position > 0 {
            ty = context
                .member(ty, 0)
                .map_or(ty.element(), |(element, _)| element);
        }
        indices.push((index, context.alloc_size(ty) as i64));
    }
    (offset, indices)
}

/// The pointer and the type of a load or store that is neither volatile nor atomic.
pub fn plain_access(function: &Function, value: Value) -> Option<(Value, Type)> {
    match (&function[value].op, function.operands(value)) {
        (Op::Load(access), &[pointer]) if access.is_simple() => Some((pointer, function[value].ty)),
        (Op::Store(access), &[stored, pointer]) if access.is_simple() => {
            Some((pointer, function[stored].ty))
        }
        _ => None,
    }
}

/// The object that a pointer points into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Object {
    /// A `noalias` argument or a stack object: no other argument and no variable is the same.
    Own(Value),
    Variable(Value),
    Argument,
    Unknown,
}

impl Object {
    fn of(function: &Function, pointer: Value) -> Object {
        let (mut seen, mut next, mut root) = (vec![pointer], 0, None);
        while let Some(&value) = seen.get(next) {
            next += 1;
            let sources = match function[value].op {
                Op::Gep(_) | Op::Cast(CastOp::AddrSpaceCast) => &function.operands(value)[..1],
                Op::Phi if seen.len() < 32 => function.operands(value),
                _ if root.replace(value).is_some() => return Object::Unknown,
                _ => &[],
            };
            for source in sources {
                if !seen.contains(source) {
                    seen.push(*source);
                }
            }
        }
        let Some(root) = root else {
            return Object::Unknown;
        };
        match &function[root].op {
            &Op::Argument(at)
                if function.signature.parameters[at as usize]
                    .attributes
                    .has("noalias") =>
            {
                Object::Own(root)
            }
            Op::Argument(_) => Object::Argument,
            Op::Alloca { .. } => Object::Own(root),
            Op::Constant(constant) => match &constant.kind {
                // Local arrays whose size the launch gives all start at one address.
                ConstantKind::Global(name)
                    if function
                        .context
                        .variable(name)
                        .is_some_and(|it| it.initializer.is_some()) =>
                {
                    Object::Variable(root)
                }
                _ => Object::Unknown,
            },
            _ => Object::Unknown,
        }
    }

    fn may_be(self, other: Object) -> bool {
        match (self, other) {
            (Object::Unknown, _) | (_, Object::Unknown) => true,
            (Object::Own(_), _)
            | (_, Object::Own(_))
            | (Object::Variable(_), Object::Variable(_)) => self == other,
            _ => true,
        }
    }
}

/// The bytes that an access touches. Places can be compared within one run of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub space: Space,
    object: Object,
    /// The same number for the same [`Stem`].
    pub stem: u32,
    pub offset: i64,
    pub bytes: u32,
}

impl Place {
    /// Memory that nothing writes.
    pub const CONSTANT: Place = Place {
        space: Space::Constant,
        object: Object::Unknown,
        stem: 0,
        offset: 0,
        bytes: 0,
    };

    pub fn may_overlap(&self, other: &Place) -> bool {
        if self.stem == other.stem {
            // Cut to 32 bits, as the narrowest pointers wrap there.
            let distance = other.offset.wrapping_sub(self.offset) as i32;
            return (1 - i64::from(other.bytes)..i64::from(self.bytes)).contains(&distance.into());
        }
        self.may_share_object(other)
    }

    fn may_share_object(&self, other: &Place) -> bool {
        let spaces = [self.space, other.space];
        let share_memory = self.space == other.space || spaces.contains(&Space::Flat);
        share_memory && !spaces.contains(&Space::Constant) && self.object.may_be(other.object)
    }
}

/// Numbers the stems of one function.
#[derive(Debug, Default)]
pub struct Places(HashMap<Stem, (u32, Object)>);

impl Places {
    pub fn of(&mut self, function: &Function, address: &Address, ty: Type) -> Option<Place> {
        let next = self.0.len() as u32 + 1;
        let known = self.0.entry(address.stem.clone());
        let &mut (stem, object) =
            known.or_insert_with(|| (next, Object::of(function, address.stem.base)));
        let bytes = function.context.store_size(ty).try_into().ok()?;
        Some(Place {
            space: address.space(function)?,
            object,
            stem,
            offset: address.offset,
            bytes,
        })
    }
}

/// What a function writes, and from which block on. The scalar cache does not see those writes.
#[derive(Debug)]
pub struct Writes(Vec<(usize, Option<Place>)>);

impl Writes {
    pub fn of(function: &Function, layout: &Layout) -> Writes {
        let (mut places, mut writes) = (Places::default(), Vec::new());
        for (at, node) in layout.nodes.iter().enumerate() {
            let since = layout.loops_around(at).last().unwrap_or(at);
            for value in function.instructions(node.block) {
                let op = &function[value].op;
                let pointer = match (op, op.mnemonic()) {
                    (Op::Store(_), _) => Some(function.operands(value)[1]),
                    (_, "atomicrmw" | "cmpxchg") => Some(function.operands(value)[0]),
                    // A barrier shows what other waves of this group wrote, and they run the stores of this function.
                    (_, "fence") if !may_order_other_groups(op) => continue,
                    _ if gpu_intrinsic(op).is_some()
                        || !function.effects(value).contains(Effects::WRITES) =>
                    {
                        continue;
                    }
                    _ => None,
                };
                let place = pointer.and_then(|it| {
                    places.of(function, &Address::of_access(function, it), Type::I8)
                });
                let key = |place: Option<Place>| place.map(|place| (place.space, place.object));
                if !writes.iter().any(|&(_, known)| key(known) == key(place)) {
                    writes.push((since, place));
                }
            }
        }
        Writes(writes)
    }

    /// Whether `load` reads whole words that nothing can have written since the kernel began.
    pub fn allow_scalar_load(&self, function: &Function, layout: &Layout, load: Value) -> bool {
        let (Op::Load(access), Some((pointer, ty))) =
            (&function[load].op, plain_access(function, load))
        else {
            return false;
        };
        let address = Address::of_access(function, pointer);
        let Some(place) = Places::default().of(function, &address, ty) else {
            return false;
        };
        let here = layout.place_of(function, load);
        // The arguments and the packet of a launch are made of whole words.
        let is_launch_data = address.stem.terms.is_empty()
            && gpu_intrinsic(&function[address.stem.base].op).is_some();
        let may_precede = |&(since, written): &(usize, Option<Place>)| {
            since <= here && written.is_none_or(|written| written.may_share_object(&place))
        };
        match place.space {
            Space::Constant => access.align >= 4 || is_launch_data,
            Space::Global => {
                let is_words = access.align >= 4 && place.bytes % 4 == 0;
                is_words && is_kernel(&function.signature) && !self.0.iter().any(may_precede)
            }
            _ => false,
        }
    }
}

fn may_order_other_groups(fence: &Op) -> bool {
    crate::prepare::Atomicity::of(fence).scope > crate::prepare::Scope::WorkGroup
}
