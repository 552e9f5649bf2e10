//! What the players have done and found. They share all of it.

use alloc::{vec, vec::Vec};

use serde::{Deserialize, Serialize};

use crate::campaign::ItemKind;
use crate::{Bits, Body, Campaign, ItemId, NoteId, ThingId};

/// The most of one supply that can be carried.
const MOST_SUPPLY: u16 = 999;

/// The part of a game that changes slowly, and that all players share.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Story {
    /// The value of each of [`Campaign::facts`].
    pub facts: Bits,
    /// How many of each item there are, for those that are supplies.
    pub supplies: Vec<u16>,
    /// The notebook, oldest first.
    pub notes: Vec<NoteId>,
    /// Which questions have been asked.
    pub asked: Bits,
}

impl Story {
    /// The story before anything has happened.
    pub fn new(campaign: &Campaign) -> Self {
        let mut story = Self {
            facts: Bits::new(campaign.facts.len()),
            supplies: vec![0; campaign.items.len()],
            notes: Vec::with_capacity(campaign.notes.len()),
            asked: Bits::new(campaign.questions.into()),
        };
        for &(item, count) in &campaign.carried {
            story.give(campaign, item, count);
        }
        story
    }

    /// How many of an item are carried. It is zero for one that the campaign lacks.
    pub fn count(&self, item: ItemId) -> u16 {
        let supply = self.supplies.get(item.index());
        supply.map_or(0, |&supply| supply.max(self.facts.get(item.index()).into()))
    }

    /// Whether an item is carried.
    pub fn has(&self, item: ItemId) -> bool {
        self.count(item) > 0
    }

    /// The items that are carried and take a slot.
    pub fn in_slots<'a>(&'a self, campaign: &'a Campaign) -> impl Iterator<Item = ItemId> + Clone {
        campaign.item_ids().filter(|&item| self.has(item) && campaign[item].kind != ItemKind::Key)
    }

    /// The key items that are carried.
    pub fn key_items<'a>(&'a self, campaign: &'a Campaign) -> impl Iterator<Item = ItemId> + Clone {
        campaign.item_ids().filter(|&item| self.has(item) && campaign[item].kind == ItemKind::Key)
    }

    /// Whether an item could be picked up.
    pub fn has_room_for(&self, campaign: &Campaign, item: ItemId) -> bool {
        campaign[item].kind == ItemKind::Key
            || self.has(item)
            || self.in_slots(campaign).count() < campaign.slots.into()
    }

    /// The thing that a body would use.
    pub fn focus(&self, campaign: &Campaign, body: &Body) -> Option<ThingId> {
        let candidates = campaign[body.room].thing_ids().filter_map(|id| {
            let miss = campaign[id].miss(body.position, body.yaw)?;
            campaign[id].when.holds(&self.facts).then_some((miss, id))
        });
        candidates.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
    }

    pub(crate) fn give(&mut self, campaign: &Campaign, item: ItemId, count: u16) {
        if campaign[item].kind.is_supply() {
            let supply = &mut self.supplies[item.index()];
            *supply = supply.saturating_add(count).min(MOST_SUPPLY);
        } else {
            self.facts.set(item.index(), true);
        }
    }

    pub(crate) fn take(&mut self, item: ItemId, count: u16) {
        let supply = &mut self.supplies[item.index()];
        *supply = supply.saturating_sub(count);
        self.facts.set(item.index(), false);
    }

    pub(crate) fn fits(&self, campaign: &Campaign) -> bool {
        self.facts.has_length(campaign.facts.len())
            && self.asked.has_length(campaign.questions.into())
            && self.supplies.len() == campaign.items.len()
            && self.notes.len() <= campaign.notes.len()
            && self.notes.iter().all(|note| note.index() < campaign.notes.len())
    }
}
