//! A campaign as the rules need it, with every name turned into a place in a list.
//!
//! A `name` is the author's word for something, in lower case, by which saves and packs know it. A `title` is what
//! players see. Lengths are metres, and a yaw of zero faces north, which is −Z.

use alloc::{string::String, vec::Vec};
use core::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};
use grapnel_hal::Color;
use grapnel_sim::math::{self, Level, Norm};
use serde::{Deserialize, Serialize};

use crate::camera::Camera;
use crate::floor::Floor;
use crate::ids::*;
use crate::plan::Plan;
use crate::script::{Condition, Op};

/// The sounds that every campaign has, at the start of [`Campaign::sounds`].
pub const BUILT_IN_SOUNDS: [&str; 13] = [
    "door", "locked", "unlock", "pickup", "paper", "switch", "clank", "steam", "phone", "thunder", "glass",
    "shot", "sting",
];
/// The music that every campaign has.
pub const BUILT_IN_MUSIC: [&str; 5] = ["rain", "hum", "drip", "boiler", "dread"];

/// The first byte of an encoded campaign. It changes with these types, and with those of [`State`](crate::State).
const FORMAT: u8 = 1;

/// All that never changes in a game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Campaign {
    /// Up to 24 lower-case letters, digits and hyphens, which keep its saves apart from other campaigns'.
    pub name: String,
    /// What players see it called.
    pub title: String,
    /// Who the players are, in order. There is at least one, and further players repeat them.
    pub players: Vec<PersonId>,
    /// Where the game starts.
    pub start: Spot,
    /// The script that runs first.
    pub opening: OpId,
    /// How many kinds of item can be picked up, key items aside.
    pub slots: u8,
    /// What the players start with, and how many.
    pub carried: Vec<(ItemId, u16)>,
    /// Everyone who plays, speaks or is spoken to.
    pub people: Vec<Person>,
    /// All that can be carried.
    pub items: Vec<Item>,
    /// What combining items does.
    pub recipes: Vec<Recipe>,
    /// The kinds of enemy.
    pub enemy_kinds: Vec<EnemyKind>,
    /// The rooms.
    pub rooms: Vec<Room>,
    /// All that a player can use, room by room.
    pub things: Vec<Thing>,
    /// The enemies, room by room.
    pub enemies: Vec<EnemyStart>,
    /// The cameras, room by room.
    pub cameras: Vec<Camera>,
    /// The ways for the game to end.
    pub endings: Vec<Ending>,
    /// The names of all that is true or false in a story: items that are carried, the author's flags, pickups that
    /// are taken, and the like.
    pub facts: Vec<String>,
    /// What can be written in the notebook.
    pub notes: Vec<String>,
    /// How many questions the scripts have.
    pub questions: u16,
    /// The names of the sounds that scripts can play.
    pub sounds: Vec<String>,
    /// Every script.
    pub ops: Vec<Op>,
    /// A way to each ending that has one, for the autopilot.
    pub plans: Vec<Plan>,
}

/// A place to stand, and a way to face.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the module describes each")]
pub struct Spot {
    pub room: RoomId,
    pub position: Vec3,
    pub yaw: f32,
}

/// Someone who plays, speaks or is spoken to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the module describes each")]
pub struct Person {
    pub name: String,
    pub title: String,
}

/// Something that can be carried.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    /// The author's word for it.
    pub name: String,
    /// What players see it called.
    pub title: String,
    /// What the inventory says of it.
    pub text: String,
    /// What it is for.
    pub kind: ItemKind,
    /// The script that runs when a player has turned it over.
    pub examine: Option<OpId>,
}

/// What an item is for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ItemKind {
    /// Whatever the scripts make of it.
    Plain,
    /// The same, and it takes no slot.
    Key,
    /// It can be wielded.
    Weapon(Weapon),
    /// A weapon spends it.
    Ammo,
    /// It gives back so much health.
    Heals(u8),
}

impl ItemKind {
    /// Whether it is counted and can be thrown away. No condition asks for such an item.
    pub fn is_supply(self) -> bool {
        matches!(self, Self::Ammo | Self::Heals(_))
    }
}

/// A way to attack.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weapon {
    /// The health that a hit takes.
    pub damage: u16,
    /// How far it reaches.
    pub range: f32,
    /// What each attack spends one of.
    pub ammo: Option<ItemId>,
    /// Ticks from one attack to the next.
    pub delay: u16,
}

impl Weapon {
    /// What a player with no weapon has, so that no fight is ever hopeless.
    pub const HANDS: Self = Self { damage: 6, range: 1.3, ammo: None, delay: 32 };
}

/// What combining two items does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    /// The two, in either order.
    pub items: [ItemId; 2],
    /// What runs.
    pub script: OpId,
}

/// How an enemy moves and fights.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EnemyKind {
    /// The author's word for it.
    pub name: String,
    /// What it starts with.
    pub health: u16,
    /// In metres a second.
    pub speed: f32,
    /// The health that its blow takes.
    pub damage: u8,
    /// From how far it strikes.
    pub reach: f32,
    /// From how far it notices a player.
    pub sight: f32,
    /// Ticks from the start of a blow until it lands.
    pub windup: u16,
}

/// One enemy, before it has noticed anyone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EnemyStart {
    /// As `room/name`.
    pub name: String,
    /// How it moves and fights.
    pub kind: EnemyKindId,
    /// Where it waits.
    pub spot: Spot,
    /// When it is there.
    pub when: Condition,
    /// What its defeat makes true.
    pub sets: Option<FactId>,
}

/// A room, which has its own origin.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Room {
    /// The author's word for it.
    pub name: String,
    /// What players see it called.
    pub title: String,
    /// Where bodies can go.
    pub floor: Floor,
    /// What hides the distance.
    pub fog: Fog,
    /// The name of what is heard in it.
    pub music: Option<String>,
    /// The script that runs for each player who comes in.
    pub enter: OpId,
    /// The name of each piece of scenery that comes and goes, and when it is there.
    pub props: Vec<(String, Condition)>,
    /// Its part of [`Campaign::things`].
    pub things: Range<u16>,
    /// Its part of [`Campaign::enemies`].
    pub enemies: Range<u16>,
    /// Its part of [`Campaign::cameras`].
    pub cameras: Range<u16>,
}

impl Room {
    /// All that can ever be used in it.
    pub fn thing_ids(&self) -> impl Iterator<Item = ThingId> + Clone + use<> {
        self.things.clone().map(ThingId)
    }

    /// Every enemy that is ever in it.
    pub fn enemy_ids(&self) -> impl Iterator<Item = EnemyId> + Clone + use<> {
        self.enemies.clone().map(EnemyId)
    }

    /// Its cameras, of which there is at least one.
    pub fn camera_ids(&self) -> impl Iterator<Item = CameraId> + Clone + use<> {
        self.cameras.clone().map(CameraId)
    }
}

/// What hides the distance in a room.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fog {
    /// Its colour, which is also that of the void around the room.
    pub color: Color,
    /// The depth at which it starts.
    pub start: f32,
    /// The depth at which it hides everything.
    pub end: f32,
}

impl Default for Fog {
    fn default() -> Self {
        Self { color: Color::BLACK, start: 8.0, end: 40.0 }
    }
}

/// Something in a room that a player can use: a door, a person, a pickup or a part of the scenery.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thing {
    /// The author's word for it, which no other thing in its room has.
    pub name: String,
    /// What players see it called.
    pub title: String,
    /// What it is.
    pub kind: ThingKind,
    /// Where it is.
    pub spot: Spot,
    /// From how far it can be used, along the floor.
    pub reach: f32,
    /// A good place to use it from, as X and Z.
    pub approach: Vec2,
    /// When it is there.
    pub when: Condition,
    /// What using it runs.
    pub script: OpId,
    /// What using each of these items on it runs.
    pub with: Vec<(ItemId, OpId)>,
}

/// What a [`Thing`] is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ThingKind {
    /// A part of the scenery.
    Scenery,
    /// A way to this room.
    Door(RoomId),
    /// This item, lying there.
    Pickup(ItemId),
    /// This person, playing the clip that is named.
    Person(PersonId, Option<String>),
}

impl Thing {
    /// Radians to either side within which a player faces it.
    const WIDEST_ANGLE: f32 = 1.4;
    /// Within this distance, the way that a player faces does not matter.
    const UNDERFOOT: f32 = 0.45;

    /// How far it is from a point, along the floor.
    pub fn distance(&self, from: Vec3) -> f32 {
        (self.spot.position.xz() - from.xz()).norm()
    }

    /// How poorly a player who stands and faces so means it, if at all. The thing with the least is the one used.
    pub fn miss(&self, position: Vec3, yaw: f32) -> Option<f32> {
        let distance = self.distance(position);
        if distance > self.reach {
            return None;
        }
        let angle = math::wrap_angle((self.spot.position - position).yaw() - yaw).abs();
        (angle < Self::WIDEST_ANGLE || distance < Self::UNDERFOOT).then_some(0.6 * distance + angle)
    }
}

/// A way for the game to end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    /// The author's word for it.
    pub name: String,
    /// What players see it called.
    pub title: String,
    /// Whether the players have failed.
    pub is_bad: bool,
    /// What is told.
    pub paragraphs: Vec<String>,
}

/// Bytes that hold no campaign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the pack's campaign is damaged, or is from a newer version")]
pub struct UnreadableCampaign;

impl Campaign {
    /// The name of the blob that holds it in a pack.
    pub const BLOB: &str = "campaign";

    /// Its bytes, which are the same for every device.
    pub fn encode(&self) -> Vec<u8> {
        postcard::to_allocvec(&(FORMAT, self)).expect("every length is known")
    }

    /// Reads what [`Self::encode`] wrote.
    pub fn decode(bytes: &[u8]) -> Result<Self, UnreadableCampaign> {
        match bytes {
            [FORMAT, rest @ ..] => postcard::from_bytes(rest).map_err(|_| UnreadableCampaign),
            _ => Err(UnreadableCampaign),
        }
    }

    /// A hash of what [`Self::encode`] wrote. A state means the same in two campaigns only if they share it.
    pub fn fingerprint(bytes: &[u8]) -> u64 {
        crate::bits::digest(bytes)
    }

    /// Who the player with this number is.
    pub fn player(&self, number: usize) -> PersonId {
        self.players[number % self.players.len()]
    }

    /// What combining two items runs.
    pub fn recipe(&self, a: ItemId, b: ItemId) -> Option<OpId> {
        let found = self.recipes.iter().find(|recipe| recipe.items == [a, b] || recipe.items == [b, a]);
        found.map(|recipe| recipe.script)
    }
}
