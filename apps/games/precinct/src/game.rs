//! A campaign, one game of it, and its saves.

use alloc::format;

use glam::Vec3Swizzles;
use grapnel_runtime::Saves;
use grapnel_runtime::prelude::*;
use grapnel_runtime::scene::Pack;
use precinct_rules::camera::Coverage;
use precinct_rules::campaign::{Spot, ThingKind};
use precinct_rules::{Body, CameraId, Campaign, Event, Restored, RoomId, Save, State, body};

/// How many games of a campaign can be saved.
pub const SLOTS: usize = 3;

/// All that those who play at one screen share.
pub struct Game {
    /// What never changes.
    pub campaign: Campaign,
    /// The campaign's [fingerprint](Campaign::fingerprint).
    pub fingerprint: u64,
    /// All that does change.
    pub state: State,
    /// What happened in the last tick.
    pub events: Vec<Event>,
    /// What each slot held when it was last read.
    pub slots: [Option<Save>; SLOTS],
    /// Whether the first page leads to lobbies and cloud saves.
    pub offers_company: bool,
}

impl Game {
    /// The pack's campaign, with nobody in it yet.
    pub fn load(pack: &Pack) -> Result<Self> {
        let bytes = pack.game_blob(Campaign::BLOB)?;
        let campaign = Campaign::decode(&bytes)?;
        Ok(Self {
            fingerprint: Campaign::fingerprint(&bytes),
            state: State::new(&campaign),
            campaign,
            events: Vec::with_capacity(16),
            slots: Default::default(),
            offers_company: false,
        })
    }

    /// Starts again, with one player.
    pub fn begin(&mut self) {
        self.events.clear();
        self.state = State::new(&self.campaign);
        self.state.join(&self.campaign, 0, &mut self.events);
    }

    /// Starts with one player standing there, and with no story told.
    pub fn visit(&mut self, spot: Spot) {
        self.begin();
        self.events.clear();
        self.state.players[0].talk = None;
        self.state.bodies[0] = Body::at(spot);
    }

    /// A place in a room from which to look it over: in the middle of a camera's floor, or else by a door.
    pub fn viewing_spot(&self, room: RoomId, camera: Option<CameraId>) -> Spot {
        let (campaign, floor) = (&self.campaign, &self.campaign[room].floor);
        let door = campaign[room].thing_ids().find(|&id| matches!(campaign[id].kind, ThingKind::Door(_)));
        let point = match camera.map(|id| campaign[id].coverage) {
            Some(Coverage::Area(low, high)) => {
                let middle = low.midpoint(high);
                let by_distance =
                    |a: &&Vec2, b: &&Vec2| a.distance_squared(middle).total_cmp(&b.distance_squared(middle));
                floor.waypoints.iter().min_by(by_distance).copied()
            }
            _ => door.map(|door| campaign[door].approach),
        };
        let point = point.unwrap_or(floor.waypoints[0]);
        let position = vec3(point.x, floor.height(point), point.y);
        let eye = campaign[camera.unwrap_or(CameraId(campaign[room].cameras.start))].view(position).eye;
        Spot { room, position, yaw: body::yaw_of((eye - position).xz()) + 0.5 }
    }

    /// The name under which a slot is stored. Its value is an `Option<Save>`.
    pub fn slot_name(&self, slot: usize) -> String {
        format!("{}-{}", self.campaign.name, slot + 1)
    }

    /// Reads the slots again.
    pub fn read_slots(&mut self, saves: &mut Saves) {
        for slot in 0..SLOTS {
            saves.load(&self.slot_name(slot), &mut self.slots[slot]);
        }
    }

    /// The game as a player would save it.
    pub fn to_save(&self, player: usize) -> Save {
        Save::new(&self.campaign, self.fingerprint, &self.state, player)
    }

    /// Saves over what a slot was last seen to hold. If another window has saved there since, it gives `false`
    /// and leaves that.
    pub fn save(&mut self, saves: &mut Saves, slot: usize, player: usize) -> bool {
        let (seen, new) = (self.slots[slot].clone(), Some(self.to_save(player)));
        saves.update(&self.slot_name(slot), &mut self.slots[slot], |stored| {
            if *stored == seen {
                stored.clone_from(&new);
            }
        });
        self.slots[slot] = None;
        saves.load(&self.slot_name(slot), &mut self.slots[slot]);
        self.slots[slot] == new
    }

    /// What loading a slot would give.
    pub fn restore(&self, slot: usize) -> Option<Restored> {
        Some(self.slots[slot].as_ref()?.restore(&self.campaign, self.fingerprint))
    }
}
