//! Addresses, loads and stores. An access is cut into the widest instructions that its memory allows.

use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use smallvec::SmallVec;
use vplay_ir::{Access, Arrange, Block, CastOp, Op, Value};

use super::Selector;
use super::pieces::{Field, Kind, Piece};
use crate::address::{Address, Extension, Place, Space, Stem, gep_steps, plain_access};
use crate::isa::Opcode::{self, *};
use crate::isa::width_suffix;
use crate::mir::{Bank, Extra, Inst, Operand, Reg, Word, imm};
use crate::{Covered, Gpu, uncovered};

/// The offsets of this many addresses would take all the VGPRs that CDNA has at full occupancy.
const MOST_SHARED_OFFSETS: usize = 32;

/// An address as an instruction takes it.
#[derive(Clone, Copy)]
pub struct Target {
    pub space: Space,
    /// In VGPRs: the whole address, or what each lane adds to `scalar`.
    vector: Operand,
    scalar: Operand,
    pub offset: i64,
}

impl Selector<'_> {
    pub fn gep(&mut self, gep: Value) -> Covered<Vec<Piece>> {
        let kind = self.kind_of(gep)?;
        let Some(lanes) = self.function[gep].ty.fixed_lanes() else {
            let Address { stem, offset, .. } = Address::of(self.function, gep);
            let parts = self.parts(&stem, kind)?;
            let start = self.sum(&parts);
            return Ok(vec![self.add(start, start.like(offset)).into()]);
        };
        let (offset, indices) = gep_steps(self.function, gep);
        let bases = self.pieces(self.function.operands(gep)[0])?;
        let mut pointers: Vec<Operand> = bases
            .iter()
            .cycle()
            .take(lanes as usize)
            .map(|base| base.words)
            .collect();
        for (index, scale) in indices {
            let (pieces, from) = (self.pieces(index)?, self.kind_of(index)?);
            for (pointer, &piece) in pointers.iter_mut().zip(pieces.iter().cycle()) {
                let index = self.resize(piece, from, kind, true).words;
                let bytes = self.mul(index, index.like(scale));
                *pointer = self.add(*pointer, bytes);
            }
        }
        Ok(pointers
            .into_iter()
            .map(|pointer| self.add(pointer, pointer.like(offset)).into())
            .collect())
    }

    /// The base and the terms of a stem, in bytes.
    fn parts(&mut self, stem: &Stem, kind: Kind) -> Covered<SmallVec<[Operand; 3]>> {
        let mut parts: SmallVec<[Operand; 3]> = SmallVec::new();
        parts.push(self.scalar(stem.base)?);
        for term in &stem.terms {
            let (piece, from) = (self.pieces(term.index)?[0], self.kind_of(term.index)?);
            let index = self
                .resize(piece, from, kind, term.extension != Extension::Zero)
                .words;
            parts.push(self.scaled(index, term.scale));
        }
        // The scalar unit adds up what it can, and what is known first may be added before a loop.
        parts.arrange_by(|&part| (!self.is_scalar(part), self.block_of(part[0])));
        Ok(parts)
    }

    /// Whether this block has too many addresses to keep their offsets in registers.
    pub fn is_crowded(&self) -> bool {
        self.anchors.len() > MOST_SHARED_OFFSETS
    }

    /// An index in bytes.
    ///
    /// Accesses with one index share this product, which holds two VGPRs from the first to the last.
    /// Where a block has too many for that, each access multiplies and adds in one instruction instead.
    fn scaled(&mut self, index: Operand, scale: i64) -> Operand {
        let is_extended = index.is_wide() && self.is_sign_extended(index);
        match i32::try_from(scale) {
            Ok(scale @ 2..) if self.is_crowded() && is_extended && !self.is_scalar(index) => {
                self.widening_mul(index.low(), imm(scale as u32), true)
            }
            _ => self.mul(index, index.like(scale)),
        }
    }

    fn sum(&mut self, parts: &[Operand]) -> Operand {
        parts[1..]
            .iter()
            .fold(parts[0], |sum, &part| self.add(sum, part))
    }

    /// The hardware tells which memory a flat address is in, and checks the bounds of a stack address, before it adds
    /// an instruction's offset. So the register must itself point into the object.
    pub fn find_anchors(&mut self, block: Block) {
        self.anchors.clear();
        for (pointer, ty) in self
            .function
            .instructions(block)
            .filter_map(|value| plain_access(self.function, value))
        {
            let address = Address::of_access(self.function, pointer);
            if let Some(place) = self.places.of(self.function, &address, ty) {
                let inside = address.offset.wrapping_sub(address.within_object.max(0));
                self.anchors
                    .entry(place.stem)
                    .and_modify(|least| *least = inside.min(*least))
                    .or_insert(inside);
            }
        }
    }

    /// The place of an access of `bytes` at `pointer`, and how instructions reach it.
    pub fn target(
        &mut self,
        pointer: Value,
        ty: vplay_ir::Type,
        wants_scalar: bool,
    ) -> Covered<(Place, Target)> {
        let address = Address::of_access(self.function, pointer);
        let kind = self.kind_of(address.stem.base)?;
        let place = self
            .places
            .of(self.function, &address, ty)
            .expect("the pointer's kind is known");
        let mut parts = self.parts(&address.stem, kind)?;
        let is_scalar = wants_scalar && parts.iter().all(|&part| self.is_scalar(part));

        let reach = match place.space {
            _ if is_scalar => 0..1 << 20,
            Space::Global | Space::Constant => -4096..4096,
            Space::Lds => 0..1 << 16,
            Space::Flat | Space::Private => 0..4096,
        };
        let anchor = match place.space {
            Space::Flat | Space::Private => self
                .anchors
                .get(&place.stem)
                .copied()
                .unwrap_or(place.offset),
            _ => 0,
        };
        let fits = |start: &i64| {
            let offset = place.offset.wrapping_sub(*start);
            reach.contains(&offset)
                && reach.contains(&(offset + i64::from(place.bytes)))
                && (!is_scalar || offset % 4 == 0)
        };
        // Failing that, a round number serves the neighbouring accesses too.
        let round = anchor.wrapping_add(place.offset.wrapping_sub(anchor) & !2047);
        let start = [anchor, round]
            .into_iter()
            .find(fits)
            .unwrap_or(place.offset);
        if place.bytes >= 4096 {
            return uncovered("an access of 4 KiB or more");
        }

        let is_global = matches!(place.space, Space::Global | Space::Constant);
        let lane_offset = match parts[..] {
            [.., last] if self.is_scalar(last) => Some(imm(0)),
            [.., other, last] if is_global && self.is_scalar(other) && last.high().is(0) => {
                parts.pop().map(Operand::low)
            }
            _ => None,
        };
        let sum = self.sum(&parts);
        let sum = self.add(sum, sum.like(start));
        let (vector, scalar) = match lane_offset {
            _ if is_scalar => (Operand::OFF, self.in_bank(sum, Bank::Sgpr)),
            Some(offset) if is_global => (
                self.in_bank(offset, Bank::Vgpr),
                self.in_bank(sum, Bank::Sgpr),
            ),
            _ => (self.in_bank(sum, Bank::Vgpr), Operand::OFF),
        };
        Ok((
            place,
            Target {
                space: place.space,
                vector,
                scalar,
                offset: place.offset.wrapping_sub(start),
            },
        ))
    }

    /// The offset and the size of each instruction of an access.
    fn chunks(&self, space: Space, bytes: u32, align: u64) -> Vec<(u32, u32)> {
        let widest = match space {
            Space::Lds => align.min(16) as u32,
            Space::Private if self.gpu.has_stack_buffer() => align.min(4) as u32,
            _ => 16,
        };
        let (mut chunks, mut at) = (Vec::new(), 0);
        while let Some(size) = [16, 12, 8, 4, 2, 1]
            .into_iter()
            .find(|&size| size <= widest.min(bytes - at))
        {
            chunks.push((at, size));
            at += size;
        }
        chunks
    }

    /// An instruction on the memory of `target`. `ops` has one for global, flat, local and stack memory, and the stack buffer.
    pub fn access(
        &self,
        ops: [Opcode; 5],
        target: Target,
        result: Option<Operand>,
        data: &[Operand],
        cache: &str,
    ) -> Inst {
        let (address, buffer) = (&[target.vector][..], Operand::regs(Reg::STACK_BUFFER, 4));
        let (op, uses) = match target.space {
            Space::Global | Space::Constant => (ops[0], [address, data, &[target.scalar]].concat()),
            Space::Flat => (ops[1], [address, data].concat()),
            Space::Lds => (ops[2], [address, data].concat()),
            Space::Private if self.gpu.has_stack_buffer() => {
                (ops[4], [data, address, &[buffer, imm(0)]].concat())
            }
            Space::Private => (ops[3], [address, data, &[Operand::OFF]].concat()),
        };
        let mut modifiers = String::from(if op == ops[4] { " offen" } else { "" });
        if target.offset != 0 {
            modifiers += &format!(" offset:{}", target.offset);
        }
        if target.space != Space::Lds {
            modifiers += cache;
        }
        Inst::new(op, result.as_slice(), &uses).with_modifiers(modifiers)
    }

    fn push_access(
        &mut self,
        inst: Inst,
        access: &Access,
        mut place: Place,
        (at, bytes): (u32, u32),
        is_signed: bool,
    ) {
        (place.offset, place.bytes) = (place.offset.wrapping_add(at.into()), bytes);
        let extra = if access.is_simple() {
            Extra::Place(place)
        } else {
            Extra::None
        };
        self.push(Inst {
            suffix: width_suffix(inst.op, bytes, is_signed, self.gpu),
            extra,
            ..inst
        });
    }

    pub fn load(&mut self, load: Value, access: &Access) -> Covered<Vec<Piece>> {
        let (function, ty) = (self.function, self.function[load].ty);
        let (pointer, leaves) = (function.operands(load)[0], self.leaves(ty)?);
        let wants_scalar = self
            .uniformity
            .writes
            .allow_scalar_load(function, self.layout, load);
        if wants_scalar && access.align < 4 {
            // Part of a word of the launch's data.
            let Address { stem, offset, .. } = Address::of_access(function, pointer);
            let base = self.scalar(stem.base)?;
            let base = self.add(base, base.like(offset & !0xfff));
            let fields = self.scalar_load(
                base,
                offset as u32 & 0xfff,
                function.context.store_size(ty) as u32,
                Place::CONSTANT,
            );
            return Ok(self.cut(&fields, &leaves));
        }
        let (place, target) = self.target(pointer, ty, wants_scalar)?;
        if target.vector == Operand::OFF {
            let fields = self.scalar_load(target.scalar, target.offset as u32, place.bytes, place);
            return Ok(self.cut(&fields, &leaves));
        }

        let is_sign_extension = |&user: &Value| function[user].op == Op::Cast(CastOp::SExt);
        let is_signed = leaves.len() == 1 && function.users(load).iter().any(is_sign_extension);
        let cache = self.before_access(load, access, place)?;
        let mut fields = Vec::new();
        for (at, bytes) in self.chunks(target.space, place.bytes, access.align) {
            let result = self.fresh(Bank::Vgpr, bytes.div_ceil(4) as usize);
            let target = Target {
                offset: target.offset + i64::from(at),
                ..target
            };
            let inst = self.access(
                [GlobalLoad, FlatLoad, DsRead, ScratchLoad, BufferLoad],
                target,
                Some(result),
                &[],
                cache,
            );
            self.push_access(inst, access, place, (at, bytes), is_signed);
            let bits = 8 * bytes.min(4);
            if is_signed {
                self.with_sign_bits(result, 33 - bits)
            } else {
                self.with_leading_zeros(result, 32 - bits)
            };
            fields.extend(result.iter().zip(0..).map(|(&word, index)| Field {
                piece: Operand::from(word).into(),
                bit: 8 * at + 32 * index,
                bits,
            }));
        }
        self.after_access(load, access);
        Ok(self.cut(&fields, &leaves))
    }

    /// Loads the words that hold `bytes` at `offset` from a pointer to a word.
    pub fn scalar_load(
        &mut self,
        base: Operand,
        offset: u32,
        bytes: u32,
        place: Place,
    ) -> Vec<Field> {
        let base = self.in_bank(base, Bank::Sgpr);
        let (mut at, end) = (offset & !3, (offset + bytes).next_multiple_of(4));
        let mut fields = Vec::new();
        while let Some(size) = [16, 8, 4].into_iter().find(|&size| size <= end - at) {
            let result = self.fresh(Bank::Sgpr, size as usize / 4);
            let inst = Inst::new(SLoad, &[result], &[base, imm(at)])
                .with_suffix(width_suffix(SLoad, size, false, self.gpu));
            self.push(Inst {
                extra: Extra::Place(place),
                ..inst
            });
            for &word in result.iter() {
                let shift = 8 * offset.saturating_sub(at);
                let piece = Piece {
                    words: word.into(),
                    shift,
                };
                fields.push(Field {
                    piece,
                    bit: 8 * at.saturating_sub(offset),
                    bits: 32 - shift,
                });
                at += 4;
            }
        }
        fields
    }

    pub fn store(&mut self, store: Value, access: &Access) -> Covered<()> {
        let &[stored, pointer] = self.function.operands(store) else {
            unreachable!("a store has two operands")
        };
        let ty = self.function[stored].ty;
        let (pieces, leaves) = (self.pieces(stored)?, self.leaves(ty)?);
        let fields = self.fields(&pieces, &leaves);
        let (place, target) = self.target(pointer, ty, false)?;
        let cache = self.before_access(store, access, place)?;
        for (at, bytes) in self.chunks(target.space, place.bytes, access.align) {
            let word = |index: u32| -> Word {
                let piece = self.gather(&fields, 8 * at + 32 * index, 8 * bytes.min(4));
                self.lowered(piece.frozen())[0]
            };
            let data: Operand = (0..bytes.div_ceil(4)).map(word).collect();
            let data = self.in_bank(data, Bank::Vgpr);
            let target = Target {
                offset: target.offset + i64::from(at),
                ..target
            };
            let inst = self.access(
                [GlobalStore, FlatStore, DsWrite, ScratchStore, BufferStore],
                target,
                None,
                &[data],
                cache,
            );
            self.push_access(inst, access, place, (at, bytes), false);
        }
        self.after_access(store, access);
        Ok(())
    }

    /// Orders a volatile or atomic access with those before it, and gives the bits that take it past the nearer caches.
    fn before_access(
        &mut self,
        value: Value,
        access: &Access,
        place: Place,
    ) -> Covered<&'static str> {
        use crate::prepare::{Atomicity, Scope};
        if access.is_simple() {
            return Ok("");
        }
        let atomicity = Atomicity::of(&self.function[value].op);
        if !access.ordering.is_empty() && (place.bytes > 8 || access.align < place.bytes.into()) {
            return uncovered("an atomic access that is wider than 8 bytes or than its alignment");
        }
        if atomicity.releases {
            self.release(atomicity.scope);
        }
        let is_load = !self.function[value].ty.is_void();
        Ok(match (self.gpu, atomicity.scope) {
            (_, Scope::Wave) | (Gpu::Gfx90a, Scope::WorkGroup) => "",
            (Gpu::Gfx942, Scope::WorkGroup) => " sc0",
            (Gpu::Gfx942, Scope::Agent) => " sc1",
            (Gpu::Gfx942, Scope::System) => " sc0 sc1",
            (Gpu::Gfx1100, _) if access.volatile => {
                if is_load {
                    " glc dlc"
                } else {
                    " dlc"
                }
            }
            _ if is_load => " glc",
            _ => "",
        })
    }

    fn after_access(&mut self, value: Value, access: &Access) {
        if access.volatile {
            self.drain();
        }
        if !access.is_simple() && !self.function[value].ty.is_void() {
            self.acquire_if_asked(value);
        }
    }
}
