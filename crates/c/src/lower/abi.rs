//! How values cross a call, and the signatures that follow.

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use vplay_ir::{self as ir, Attribute, Attributes, ElementCount, Parameter};
use vplay_target::Architecture;

use super::Unit;
use crate::ast::{Global, GlobalId, Linkage, Traits};
use crate::dialect::Dialect;
use crate::library::{Effect, Form};
use crate::platform::{CONSTANT_SPACE, GLOBAL_SPACE, PRIVATE_SPACE};
use crate::types::{FloatKind, Kind, Type};

pub(super) enum Pass {
    /// As one value, which may be `void`.
    Direct(ir::Type),
    /// As the pieces at these offsets; a result's are in one struct.
    Pieces(Vec<(u64, ir::Type)>),
    /// As a pointer to a copy that the caller makes; for a result, to the place that it goes.
    Copy,
    /// As a pointer with the attribute `byval` or `byref`.
    Marked(&'static str, u8),
}

pub(super) struct Abi {
    pub result: Pass,
    pub parameters: Vec<Pass>,
    /// With no name, and with the attributes that a call must repeat.
    pub signature: ir::Signature,
}

/// How many integer and floating-point registers x86-64 still has for arguments.
struct Registers(usize, usize);

impl Unit<'_> {
    /// Whether every call of the function is in sight, so that it can take structs apart as suits the optimizer.
    fn is_private(global: &Global) -> bool {
        global.linkage != Linkage::External && global.defined && global.uses == global.calls
    }

    pub(super) fn is_gpu_kernel(&self, global: &Global) -> bool {
        global.traits.contains(Traits::KERNEL) && self.types.platform.is_gpu()
    }

    pub(super) fn stack_pointer(&self) -> ir::Type {
        ir::Type::pointer(self.types.platform.space(PRIVATE_SPACE).into())
    }

    /// The convention for these types, of `callee` if it is known.
    pub(super) fn abi(&mut self, result: Type, parameters: &[Type], callee: Option<&Global>) -> Abi {
        let (private, kernel) =
            (callee.is_some_and(Self::is_private), callee.is_some_and(|global| self.is_gpu_kernel(global)));
        let system_v = !private && self.options.target.architecture() == Architecture::X86;
        let mut signature = ir::Signature::new(ir::Name::default(), ir::Type::VOID, []);
        let is_compound = |ty: Type| matches!(self.types.kind(ty), Kind::Record(_) | Kind::Complex(_));
        let returned = match result {
            _ if result.is_void() => Pass::Direct(ir::Type::VOID),
            _ if !is_compound(result) => Pass::Direct(self.value_type(result)),
            _ if system_v => self.eightbytes(result, true).map_or(Pass::Copy, Pass::Pieces),
            _ if private => Pass::Copy,
            _ => self.flattened(result).filter(|pieces| pieces.len() <= 4).map_or(Pass::Copy, Pass::Pieces),
        };
        let mut free = Registers(6, 8);
        match &returned {
            Pass::Direct(ty) => {
                (signature.result, signature.prefix) = (*ty, self.extension(result).into_iter().collect())
            }
            Pass::Pieces(pieces) if pieces.len() <= 1 => {
                signature.result = pieces.first().map_or(ir::Type::VOID, |only| only.1)
            }
            Pass::Pieces(pieces) => {
                signature.result = self.context.struct_type(pieces.iter().map(|piece| piece.1).collect())
            }
            _ => {
                let attributes =
                    [Attribute::word("noalias"), self.typed_attribute("sret", result)].into_iter().collect();
                signature.parameters.push(Parameter { ty: self.stack_pointer(), attributes });
                free.0 -= 1;
            }
        }
        let mut passes = Vec::new();
        for &ty in parameters {
            let pass = match self.value_type(ty) {
                ir::Type::PTR if kernel && !is_compound(ty) => Pass::Direct(ir::Type::pointer(GLOBAL_SPACE.into())),
                direct if !is_compound(ty) => {
                    if ty.as_float() != Some(FloatKind::LongDouble) {
                        let count = if direct.is_float() || direct.is_vector() { &mut free.1 } else { &mut free.0 };
                        *count = count.saturating_sub(1 + usize::from(direct == ir::Type::int(128)));
                    }
                    Pass::Direct(direct)
                }
                _ if system_v => self
                    .eightbytes(ty, false)
                    .filter(|pieces| free.take(pieces))
                    .map_or(Pass::Marked("byval", 0), Pass::Pieces),
                _ => self
                    .flattened(ty)
                    .map_or(if kernel { Pass::Marked("byref", CONSTANT_SPACE) } else { Pass::Copy }, Pass::Pieces),
            };
            let mut add = |ty, attributes: Vec<Attribute>| {
                signature.parameters.push(Parameter { ty, attributes: attributes.into_iter().collect() });
            };
            match &pass {
                Pass::Direct(direct) => {
                    add(*direct, [Attribute::word("noundef")].into_iter().chain(self.extension(ty)).collect())
                }
                Pass::Pieces(pieces) => pieces.iter().for_each(|piece| add(piece.1, Vec::new())),
                Pass::Copy => add(self.stack_pointer(), vec![Attribute::word("noundef")]),
                &Pass::Marked(word, space) => {
                    let align = self.types.align(ty).max(if system_v { 8 } else { 1 });
                    add(ir::Type::pointer(space.into()), vec![self.typed_attribute(word, ty), Attribute::align(align)]);
                }
            }
            passes.push(pass);
        }
        Abi { result: returned, parameters: passes, signature }
    }

    fn typed_attribute(&mut self, name: &'static str, ty: Type) -> Attribute {
        let (mut text, ty) = (String::new(), self.memory_type(ty));
        ir::print::ty(&mut text, &self.context, ty);
        Attribute::parenthesized(name, text)
    }

    fn extension(&self, ty: Type) -> Option<Attribute> {
        let signed = match (self.options.target.architecture(), ty.as_int()?.bits()) {
            (Architecture::Riscv, 32) => true,
            (Architecture::Aarch64, _) | (_, 32..) => return None,
            _ => self.types.is_signed(ty),
        };
        Some(Attribute::word(if signed { "signext" } else { "zeroext" }))
    }

    fn flattened(&mut self, ty: Type) -> Option<Vec<(u64, ir::Type)>> {
        Some(self.few_scalars(ty)?.into_iter().map(|(offset, ty)| (offset, self.memory_type(ty))).collect())
    }

    /// The registers' worth of a value that the System V ABI does not pass in memory.
    fn eightbytes(&mut self, ty: Type, is_result: bool) -> Option<Vec<(u64, ir::Type)>> {
        let (size, types) = (self.types.size(ty), self.types);
        let whole = self.flattened(ty).filter(|pieces| match pieces[..] {
            [(0, only)] => only.is_vector() || (is_result && only.is_float()),
            _ => is_result && size > 16 && types.as_complex(ty).is_some(),
        });
        if whole.is_some() || size > 16 || self.types.unfolded_size(ty) > 256 {
            return whole;
        }
        let (mut is_int, mut is_double, mut in_memory) = ([false; 2], [false; 2], false);
        self.visit_scalars(ty, 0, &mut |offset, scalar| {
            let (half, bytes) = (usize::from(offset >= 8), types.size(scalar));
            in_memory |= !offset.is_multiple_of(bytes) || (bytes > 8 && !scalar.is_int());
            is_int[half] |= !scalar.is_float() && types.as_vector(scalar).is_none();
            is_int[1] |= bytes > 8;
            is_double[half] |= !scalar.is(Type::FLOAT);
        });
        let piece = |half: usize| match (size - 8 * half as u64).min(8) {
            bytes if is_int[half] || !bytes.is_power_of_two() => ir::Type::int(8 * bytes as u32),
            8 if is_double[half] => ir::Type::DOUBLE,
            8 => ir::Type::FLOAT.vector(ElementCount::fixed(2)),
            4 => ir::Type::FLOAT,
            _ => ir::Type::HALF,
        };
        (!in_memory).then(|| (0..size.div_ceil(8)).map(|half| (8 * half, piece(half as usize))).collect())
    }

    /// The convention of a function, whose signature has its name and attributes.
    pub(super) fn function_abi(&mut self, id: GlobalId) -> Abi {
        let (global, types) = (&self.program[id], self.types);
        let (result, parameters, variadic) =
            types.signature(global.ty).map_or((Type::VOID, &[][..], false), |signature| {
                (signature.result, &signature.parameters[..], signature.variadic || !signature.prototyped)
            });
        let mut abi = self.abi(result, parameters, Some(global));
        let effect = global.library.map(|known| if let Form::Call(effect) = known.form { effect } else { Effect::Any });
        let allocates = global.traits.contains(Traits::MALLOC) || effect == Some(Effect::Allocates);
        let prefix = [
            ("internal", global.defined && global.linkage != Linkage::External),
            ("weak", global.defined && global.linkage == Linkage::External && global.traits.contains(Traits::WEAK)),
            ("amdgpu_kernel", self.is_gpu_kernel(global)),
            ("noalias", allocates && types.is_pointer(result)),
        ];
        let by_value =
            abi.parameters.iter().chain([&abi.result]).all(|pass| matches!(pass, Pass::Direct(_) | Pass::Pieces(_)));
        let signature = &mut abi.signature;
        signature.prefix = words(&prefix).chain(signature.prefix.as_slice().iter().cloned()).collect();
        (signature.name, signature.variadic, signature.span) = (self.symbol(id), variadic, global.loc.span);
        signature.attributes = self.function_attributes(global, effect, by_value);
        abi
    }

    pub(super) fn declaration(&mut self, id: GlobalId) -> ir::Signature {
        self.function_abi(id).signature
    }

    fn function_attributes(&self, global: &Global, effect: Option<Effect>, by_value: bool) -> Attributes {
        let has = |traits| global.traits.contains(traits);
        let memory = match effect {
            Some(Effect::None) => "none",
            Some(Effect::Reads) => "read",
            Some(Effect::Writes) => "argmem: readwrite",
            Some(Effect::Allocates) => "inaccessiblemem: readwrite",
            _ if has(Traits::CONST) && by_value => "none",
            _ if has(Traits::PURE) && by_value => "read",
            _ => "",
        };
        let flags = [
            ("alwaysinline", has(Traits::ALWAYS_INLINE) && !has(Traits::NO_INLINE)),
            ("cold", has(Traits::COLD)),
            (
                "convergent",
                has(Traits::CONVERGENT) || (self.dialect != Dialect::C && effect.is_none() && memory.is_empty()),
            ),
            ("inlinehint", has(Traits::INLINE) && !has(Traits::ALWAYS_INLINE)),
            ("noinline", has(Traits::NO_INLINE)),
            ("noreturn", has(Traits::NO_RETURN) || effect == Some(Effect::Exits)),
            ("nounwind", true),
            ("willreturn", !memory.is_empty()),
        ];
        let mut attributes: Vec<Attribute> = words(&flags).collect();
        attributes.extend((!memory.is_empty()).then(|| Attribute::parenthesized("memory", memory)));
        if !global.defined {
            return attributes.into_iter().collect();
        }
        if self.is_gpu_kernel(global) {
            let usual = (1, if self.dialect == Dialect::OpenCl { 256 } else { 1024 });
            let (least, most) = global.group_size.unwrap_or(usual);
            attributes.push(Attribute::quoted("amdgpu-flat-work-group-size", format!("{least},{most}")));
        }
        let assumptions = ["no-infs-fp-math", "no-nans-fp-math", "no-signed-zeros-fp-math"];
        attributes.extend(
            assumptions.into_iter().filter(|_| self.options.fast_math).map(|name| Attribute::quoted(name, "true")),
        );
        let target = [("target-cpu", self.options.target.cpu()), ("target-features", self.options.target.features())];
        attributes.extend(
            target
                .into_iter()
                .filter(|(_, value)| !value.is_empty())
                .map(|(name, value)| Attribute::quoted(name, value)),
        );
        attributes.into_iter().collect()
    }
}

fn words(candidates: &[(&'static str, bool)]) -> impl Iterator<Item = Attribute> {
    candidates.iter().filter(|(_, wanted)| *wanted).map(|&(word, _)| Attribute::word(word))
}

impl Registers {
    /// Takes the registers for all of `pieces`, if there are enough.
    fn take(&mut self, pieces: &[(u64, ir::Type)]) -> bool {
        let ints = pieces.iter().filter(|(_, ty)| !ty.is_float() && !ty.is_vector()).count();
        let left = self.0.checked_sub(ints).zip(self.1.checked_sub(pieces.len() - ints));
        left.map(|(ints, floats)| *self = Registers(ints, floats)).is_some()
    }
}
