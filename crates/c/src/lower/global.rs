//! Objects with static storage, and their constant initializers.

use alloc::format;
use alloc::rc::Rc;
use alloc::vec;
use alloc::vec::Vec;
use vplay_ir::{self as ir, Attribute, CastOp, Compound, Constant, ConstantKind, Flags, GlobalVariable, Name, Op};
use vplay_target::Architecture;

use super::Unit;
use crate::ast::{Address, Element, ExprId, ExprKind, Global, GlobalId, Linkage, Traits};
use crate::platform::{CONSTANT_SPACE, GLOBAL_SPACE, LOCAL_SPACE, PRIVATE_SPACE};
use crate::report::Loc;
use crate::types::{Kind, Length, Type};

/// How many zeros an initializer may spell out, besides a few for each element, before it is written in pieces.
const SPARE_ZEROS: u64 = 1024;

fn expression(op: Op, ty: ir::Type, operands: Vec<Constant>) -> Constant {
    Constant {
        ty,
        kind: ConstantKind::Expression(Rc::new(ir::ConstantExpression { op, flags: Flags::NONE, operands })),
    }
}

fn variable(name: Name, prefix: &[&'static str], space: u8, ty: ir::Type, align: u64) -> GlobalVariable {
    GlobalVariable {
        name,
        prefix: prefix.iter().filter(|word| !word.is_empty()).map(|&word| Attribute::word(word)).collect(),
        address_space: space.into(),
        externally_initialized: false,
        is_constant: true,
        ty,
        initializer: None,
        suffix: Name::default(),
        align: Some(align),
        metadata: ir::Attachments::default(),
    }
}

impl Unit<'_> {
    /// The alignment of a variable; the x86-64 ABI gives a large array more.
    pub(super) fn object_align(&self, ty: Type, least: u64) -> u64 {
        let is_x86 = self.options.target.architecture() == Architecture::X86;
        let large = is_x86 && self.types.as_array(ty).is_some() && self.types.size(ty) >= 16;
        self.types.align(ty).max(least).max(if large { 16 } else { 1 })
    }

    pub(super) fn global_align(&self, global: &Global) -> u64 {
        if global.is_literal() { self.types.align(global.ty) } else { self.object_align(global.ty, global.align) }
    }

    fn space_of(&self, global: &Global) -> u8 {
        match self.types.innermost(global.ty).space {
            _ if self.types.signature(global.ty).is_some() => 0,
            0 | PRIVATE_SPACE => self.types.platform.space(if global.traits.contains(Traits::SHARED) {
                LOCAL_SPACE
            } else if self.program.is_read_only(global) || global.traits.contains(Traits::HOST_SET) {
                CONSTANT_SPACE
            } else {
                GLOBAL_SPACE
            }),
            space => space,
        }
    }

    pub(super) fn global_address(&mut self, id: GlobalId) -> Constant {
        let ty = ir::Type::pointer(self.space_of(&self.program[id]).into());
        Constant { ty, kind: ConstantKind::Global(self.symbol(id)) }
    }

    /// The null pointer of this type, which on a GPU's small address spaces is not 0.
    pub(super) fn null(&self, ty: ir::Type) -> Constant {
        match ty.address_space() {
            Some(space) if self.types.platform.pointer_bits(space as u8) == 32 && space != 6 => {
                expression(Op::Cast(CastOp::AddrSpaceCast), ty, vec![Constant::zero(ir::Type::PTR)])
            }
            _ => Constant::zero(ty),
        }
    }

    /// Adds the variables and the declarations that are needed, and those that their initializers need.
    pub(super) fn emit_globals(&mut self) {
        let mut done = 0;
        while let Some(&id) = self.needed.get(done).filter(|_| !self.report.halted()) {
            done += 1;
            let (global, name) = (&self.program[id], self.symbol(id));
            let is_function = self.types.signature(global.ty).is_some();
            if (global.defined && is_function) || self.context.symbol(&name).is_some() {
                continue;
            }
            if is_function {
                let signature = self.declaration(id);
                self.module.add_declaration(signature);
            } else {
                self.emit_variable(global, name);
            }
        }
    }

    fn emit_variable(&mut self, global: &Global, name: Name) {
        let (space, mut ty) = (self.space_of(global), self.memory_type(global.ty));
        let initializer = match &global.initializer {
            _ if !global.defined => None,
            Some(elements) => Some(self.initializer(global.ty, elements, global.loc)),
            None if space == LOCAL_SPACE => Some(Constant::undef(ty)),
            None => Some(Constant::zero(ty)),
        };
        ty = initializer.as_ref().map_or(ty, |initializer| initializer.ty);
        let (linkage, unnamed) = match global.linkage {
            _ if !global.defined => ("external", ""),
            Linkage::Literal => ("private", "unnamed_addr"),
            Linkage::External if global.traits.contains(Traits::WEAK) => ("weak", ""),
            Linkage::External => ("", ""),
            _ => ("internal", ""),
        };
        let thread = if global.traits.contains(Traits::THREAD_LOCAL) { "thread_local" } else { "" };
        let host_set = global.traits.contains(Traits::HOST_SET);
        self.module.add_variable(GlobalVariable {
            externally_initialized: host_set && global.defined,
            is_constant: self.program.is_read_only(global) && space != LOCAL_SPACE,
            initializer,
            ..variable(name, &[linkage, thread, unnamed], space, ty, self.global_align(global))
        });
    }

    /// Adds a constant that holds a local's initializer, and gives its address.
    pub(super) fn constant_copy(
        &mut self,
        function: &str,
        local: &crate::ast::Local,
        elements: &[Element],
    ) -> Constant {
        let name = self.unique(&format!("__const.{function}.{}", self.names.text(local.name)));
        let (contents, space) =
            (self.initializer(local.ty, elements, local.loc), self.types.platform.space(CONSTANT_SPACE));
        let align = self.object_align(local.ty, local.align);
        let empty = variable(name.clone(), &["private", "unnamed_addr"], space, contents.ty, align);
        self.module.add_variable(GlobalVariable { initializer: Some(contents), ..empty });
        Constant { ty: ir::Type::pointer(space.into()), kind: ConstantKind::Global(name) }
    }

    fn initializer(&mut self, ty: Type, elements: &[Element], loc: Loc) -> Constant {
        let allowed = SPARE_ZEROS + 4 * elements.len() as u64;
        let mut left = allowed;
        let constant = self.shaped(ty, 0, elements, &mut left).unwrap_or_else(|| self.pieces(ty, elements));
        self.charge((allowed - left) as usize, loc);
        constant
    }

    /// The initializer in the object's own type, if that has its parts and no more than `left` of them.
    fn shaped(&mut self, ty: Type, offset: u64, mut elements: &[Element], left: &mut u64) -> Option<Constant> {
        let memory = self.memory_type(ty);
        let parts: Vec<(u64, Type)> = match self.types.kind(ty) {
            _ if elements.is_empty() => return Some(Constant::zero(memory)),
            Kind::Array(element, Length::Fixed(count)) if count <= *left => {
                (0..count).map(|index| (index * self.types.size(element), element)).collect()
            }
            Kind::Record(id) if self.record_type(id).1 => {
                self.types.record(id).fields.iter().map(|field| (field.offset, field.ty)).collect()
            }
            Kind::Array(..) | Kind::Record(_) => return None,
            _ => return Some(self.static_value(elements[0].value)).filter(|constant| constant.ty == memory),
        };
        *left = left.checked_sub(parts.len() as u64)?;
        let mut members = Vec::with_capacity(parts.len());
        for (start, ty) in parts {
            let end = offset + start + self.types.size(ty);
            let inside = elements.split_off(..elements.partition_point(|element| element.offset < end))?;
            members.push(self.shaped(ty, offset + start, inside, left)?);
        }
        let is_text = self.types.as_array(ty).is_some() && members.iter().all(|member| member.ty == ir::Type::I8);
        let bytes: Option<Rc<[u8]>> =
            members.iter().map(|byte| Some(byte.as_unsigned().filter(|_| is_text)? as u8)).collect();
        Some(match bytes.filter(|bytes| bytes.iter().any(|&byte| byte != 0)) {
            Some(bytes) => Constant { ty: memory, kind: ConstantKind::Bytes(bytes) },
            None => Constant::elements(memory, members),
        })
    }

    /// The initializer as a packed struct of its scalars and the zeros between them.
    fn pieces(&mut self, ty: Type, elements: &[Element]) -> Constant {
        let mut placed: Vec<(u64, Constant)> = Vec::new();
        for element in elements {
            let value = self.static_value(element.value);
            let Some(bits) = element.bits else {
                placed.push((element.offset, value));
                continue;
            };
            let field = ir::truncate(value.as_unsigned().unwrap_or(0), bits.width) << bits.shift;
            for byte in bits.shift / 8..(bits.shift + bits.width).div_ceil(8) {
                let offset = element.offset + u64::from(byte);
                let earlier = placed.pop_if(|(at, _)| *at == offset).and_then(|(_, earlier)| earlier.as_unsigned());
                placed
                    .push((offset, Constant::int(ir::Type::I8, (field >> (8 * byte) | earlier.unwrap_or(0)) as i128)));
            }
        }
        let (mut members, mut end) = (Vec::new(), 0);
        for (offset, piece) in
            placed.into_iter().map(|(at, piece)| (at, Some(piece))).chain([(self.types.size(ty), None)])
        {
            if offset > end {
                members.push(Constant::zero(self.context.array_type(ir::Type::I8, offset - end)));
            }
            end = offset + piece.as_ref().map_or(0, |piece| self.context.alloc_size(piece.ty));
            members.extend(piece);
        }
        let fields = Some(members.iter().map(|member| member.ty).collect());
        Constant::elements(
            self.context.intern(Compound::Struct { name: Name::default(), fields, packed: true }),
            members,
        )
    }

    /// The value, as memory holds it, of an expression that [`crate::ast::Program::is_static`] accepts.
    fn static_value(&mut self, expr: ExprId) -> Constant {
        let (ty, memory) = (self.program[expr].ty, self.memory_type(self.program[expr].ty));
        match (&self.program[expr].kind, self.program.address(expr)) {
            (&ExprKind::Constant(value), _) => self.number(value, ty, memory),
            (ExprKind::Compose(parts), _) => {
                Constant::elements(memory, parts.iter().map(|&part| self.static_value(part)).collect())
            }
            (&ExprKind::Convert(pointer), _) if ty.is_int() => {
                expression(Op::Cast(CastOp::PtrToInt), memory, vec![self.static_value(pointer)])
            }
            (_, Some(Address { base: Some(base), offset })) => {
                let mut address = self.global_address(base);
                if offset != 0 {
                    let bytes = Constant::int(self.context.layout.index_type(address.ty), offset.into());
                    address = expression(Op::Gep(ir::Type::I8), address.ty, vec![address, bytes]);
                }
                if address.ty == memory {
                    address
                } else {
                    expression(Op::Cast(CastOp::AddrSpaceCast), memory, vec![address])
                }
            }
            (_, Some(Address { offset, .. })) if offset != 0 => {
                expression(Op::Cast(CastOp::IntToPtr), memory, vec![Constant::int(ir::Type::I64, offset.into())])
            }
            _ => self.null(memory),
        }
    }
}
