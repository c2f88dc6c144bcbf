//! Joins temps into groups that share registers, so that the copies between them vanish.
//!
//! A group is a row of up to four *slots*, which will be neighbouring registers. A narrower group can move into a wider
//! one if it stays aligned, and no slot then holds two different values at once. Copies in loops go first.

use alloc::vec::Vec;
use core::cmp::Reverse;

use smallvec::SmallVec;
use vplay_ir::{Arrange, Entity};

use crate::liveness::Life;
use crate::mir::{Bank, Program, Reg, Temp, Word};

pub struct Group {
    pub bank: Bank,
    /// Empty once the group has moved into another.
    pub slots: SmallVec<[Life; 2]>,
    pub fixed: Option<Reg>,
    /// Where its first slot should be to make a copy from or to a fixed register vanish.
    pub wish: Option<Reg>,
    members: SmallVec<[Temp; 4]>,
}

pub struct Groups {
    pub all: Vec<Group>,
    /// The group and the slot of each temp.
    pub homes: Vec<(usize, usize)>,
}

pub fn run(program: &Program, lives: Vec<Life>) -> Groups {
    let mut groups = Groups {
        all: Vec::new(),
        homes: Vec::with_capacity(lives.len()),
    };
    for (index, (info, life)) in program.temps.iter().zip(lives).enumerate() {
        if info.place == 0 {
            groups.all.push(Group {
                bank: info.bank,
                slots: SmallVec::new(),
                fixed: info.fixed,
                wish: None,
                members: SmallVec::new(),
            });
        }
        let home = groups.all.len() - 1;
        groups.all[home].slots.push(life);
        groups.all[home].members.push(Temp::new(index));
        groups.homes.push((home, info.place.into()));
    }

    let mut copies: Vec<(Reverse<u32>, Temp, Temp)> = Vec::new();
    for block in &program.blocks {
        for copy in block.insts().filter_map(|inst| inst.as_copy()) {
            if let (Word::Temp(to), Word::Temp(from)) = copy
                && program.info(to).bank == program.info(from).bank
            {
                copies.push((Reverse(block.depth), to, from));
            }
        }
    }
    copies.arrange_by(|copy| copy.0);
    let is_free = |temp| program.info(temp).fixed.is_none();
    for &(_, to, from) in copies
        .iter()
        .filter(|copy| is_free(copy.1) && is_free(copy.2))
    {
        groups.join(program, to, from);
    }
    for (free, fixed) in copies
        .iter()
        .flat_map(|&(_, to, from)| [(to, from), (from, to)])
    {
        let (home, slot) = groups.homes[free.index()];
        let wish = program.info(fixed).fixed.and_then(|reg| {
            Some(Reg {
                index: reg.index.checked_sub(slot as u16)?,
                ..reg
            })
        });
        groups.all[home].wish = groups.all[home].wish.or(wish);
    }
    groups
}

impl Groups {
    fn join(&mut self, program: &Program, a: Temp, b: Temp) {
        let mut homes = [a, b].map(|temp| self.homes[temp.index()]);
        homes.arrange_by(|&(home, _)| (self.all[home].slots.len(), self.all[home].members.len()));
        let [(guest, guest_slot), (host, host_slot)] = homes;
        let (Ok([guest, group]), Some(offset)) = (
            self.all.get_disjoint_mut([guest, host]),
            host_slot.checked_sub(guest_slot),
        ) else {
            return;
        };
        let width = guest.slots.len();
        let fits = offset + width <= group.slots.len()
            && offset % program.alignment(guest.bank, width) == 0;
        if !fits
            || guest
                .slots
                .iter()
                .zip(&group.slots[offset..])
                .any(|(a, b)| a.conflicts_with(b))
        {
            return;
        }
        for (life, slot) in guest.slots.drain(..).zip(&mut group.slots[offset..]) {
            slot.absorb(&life);
        }
        for member in guest.members.drain(..) {
            self.homes[member.index()] = (host, self.homes[member.index()].1 + offset);
            group.members.push(member);
        }
    }
}
