//! Keeps the three slots the same as the account's.

use alloc::format;

use grapnel_lobby::AccountPages;
use grapnel_lobby::online::{CloudSaves, Online};
use grapnel_runtime::prelude::*;
use precinct_rules::Save;

use crate::paint::clock;
use crate::{Game, SLOTS};

pub struct Cloud {
    pub saves: CloudSaves<Option<Save>>,
    pub slots: [String; SLOTS],
    /// How many conflicts the player has been told of.
    known_conflicts: usize,
}

impl Cloud {
    pub fn new(game: &Game) -> Self {
        let slots: [_; SLOTS] = core::array::from_fn(|slot| game.slot_name(slot));
        let saves = CloudSaves::new(
            &format!("precinct-{}", game.campaign.name),
            &slots.each_ref().map(String::as_str),
        );
        Self { saves, slots, known_conflicts: 0 }
    }

    /// Says whether a slot has just been replaced. The autopilot leaves the account alone.
    pub fn poll(&mut self, host: &mut Host, online: &mut Online) -> bool {
        host.is_played() && self.saves.poll(online, host.saves()).is_some()
    }

    /// Whether a conflict has come up since this was last asked.
    pub fn take_new_conflict(&mut self) -> bool {
        let conflicts = self.saves.conflicts().count();
        conflicts > core::mem::replace(&mut self.known_conflicts, conflicts)
    }

    pub fn pages(&mut self, host: &mut Host, online: &Online) -> AccountPages<Option<Save>> {
        AccountPages::new(host, online, &mut self.saves, &self.slots.each_ref().map(String::as_str), |slot| {
            match slot {
                Some(save) => format!("{}  {}", &*clock(save.ticks), save.room_title),
                None => "Empty".into(),
            }
        })
    }
}
