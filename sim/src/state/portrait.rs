//! What formulas most often read of a unit, kept in one word beside the state.

use std::ops::{BitAnd, BitOrAssign};

use super::World;
use crate::grid::Pos;
use crate::ids::{Id, Slot, StatId, TriggerId};
use crate::pack::Pack;

/// A unit's role, terrain, first triggers and hp; or a mask that picks some of those.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Portrait(pub u64);

impl Portrait {
    pub const HP: Self = Self(0xf_ffff);
    pub const TERRAIN: Self = Self(0x3ff << 20);
    const TRIGGERS: Self = Self(0x3ff << 30);
    pub const ROLE: Self = Self(0xff_ffff << 40);

    /// Whether a pack's roles and terrain, with the border, all have a number here.
    pub fn suits(pack: &Pack) -> bool {
        pack.roles.len() as u64 <= Self::ROLE.most() && pack.terrain.len() as u64 <= Self::TERRAIN.most()
    }

    /// `None` for a trigger that has no bit.
    pub fn trigger(trigger: TriggerId) -> Option<Self> {
        (trigger.0 < Self::TRIGGERS.0.count_ones()).then(|| Self(1 << (Self::TRIGGERS.shift() + trigger.0)))
    }

    /// Whether all the bits of a part are set. For hp, that stands for any which is too large to show.
    pub fn has(self, part: Self) -> bool {
        self & part == part
    }

    const fn shift(self) -> u32 {
        self.0.trailing_zeros()
    }

    const fn most(self) -> u64 {
        self.0 >> self.shift()
    }

    #[inline(always)]
    fn set(&mut self, part: Self, value: u64) {
        self.0 = self.0 & !part.0 | value.min(part.most()) << part.shift();
    }
}

impl BitAnd for Portrait {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, mask: Self) -> Self {
        Self(self.0 & mask.0)
    }
}

impl BitOrAssign for Portrait {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl World<'_> {
    /// Keeps portraits until the state is next rewritten. Any that are being kept are up to date already.
    #[inline]
    pub(crate) fn portray_everyone(&mut self) {
        if !self.keeps_portraits() {
            let mut portraits = std::mem::take(&mut self.portraits);
            portraits.extend(self.fresh_portraits());
            self.portraits = portraits;
        }
    }

    /// The same with portraits that were drawn of this very state, if any values have been remembered.
    #[inline]
    pub(crate) fn resume_portraits(&mut self, portraits: &[Portrait]) {
        if self.values.has_table() {
            portraits.clone_into(&mut self.portraits);
        }
    }

    pub(crate) fn fresh_portraits(&self) -> impl Iterator<Item = Portrait> {
        (0..self.state.units.len()).map(|index| self.draw(Slot::new(index)))
    }

    #[inline(always)]
    pub(crate) fn keeps_portraits(&self) -> bool {
        !self.portraits.is_empty()
    }

    /// Brings a portrait up to date. The unit may be in a new slot, the next after the last.
    pub(crate) fn portray(&mut self, slot: Slot) {
        if self.keeps_portraits() {
            self.portraits.resize(self.state.units.len(), Portrait::default());
            self.portraits[slot.index()] = self.draw(slot);
        }
    }

    #[inline(always)]
    pub(super) fn portray_hp(&mut self, slot: Slot, hp: i64) {
        self.portray_part(slot, Portrait::HP, hp as u64);
    }

    #[inline(always)]
    pub(crate) fn portray_terrain(&mut self, slot: Slot, at: Pos) {
        self.portray_part(slot, Portrait::TERRAIN, self.map.terrain_at(at).0.into());
    }

    pub(crate) fn portray_trigger(&mut self, slot: Slot, trigger: TriggerId, is_set: bool) {
        if let Some(part) = Portrait::trigger(trigger) {
            self.portray_part(slot, part, is_set.into());
        }
    }

    /// For a unit whose marks are about to go.
    pub(crate) fn portray_no_triggers(&mut self, slot: Slot) {
        self.portray_part(slot, Portrait::TRIGGERS, 0);
    }

    #[inline(always)]
    fn portray_part(&mut self, slot: Slot, part: Portrait, value: u64) {
        if let Some(portrait) = self.portraits.get_mut(slot.index()) {
            portrait.set(part, value);
        }
    }

    /// `None` while portraits are not kept.
    #[inline(always)]
    pub(crate) fn portrait(&self, slot: Slot) -> Option<Portrait> {
        let portrait = *self.portraits.get(slot.index())?;
        debug_assert_eq!(portrait, self.draw(slot), "every change to a unit reaches its portrait");
        Some(portrait)
    }

    #[inline(always)]
    fn draw(&self, slot: Slot) -> Portrait {
        let (unit, mut portrait) = (self.unit(slot), Portrait::default());
        portrait.set(Portrait::ROLE, unit.role.0.into());
        portrait.set(Portrait::TERRAIN, self.terrain_for(slot, unit.at).0.into());
        portrait.set(Portrait::HP, self.stat(slot, StatId::HP) as u64);
        self.state.marks.triggers(slot).map_while(Portrait::trigger).for_each(|trigger| portrait |= trigger);
        portrait
    }
}
