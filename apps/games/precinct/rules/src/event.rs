//! What the rules report, for sounds and passing messages. Nothing lasting depends on it.

use serde::{Deserialize, Serialize};

use crate::{EnemyId, ItemId, RoomId, SoundId};

/// Something that has happened to a player, or by their hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event {
    /// That player's number.
    pub player: u8,
    /// Where it happened.
    pub room: RoomId,
    /// What happened.
    pub what: Happening,
}

/// What an [`Event`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Happening {
    /// A script played a sound.
    Sound(SoundId),
    /// An item came into the inventory.
    Got(ItemId),
    /// The notebook has a new note.
    Noted,
    /// A command did nothing.
    Refused(Refusal),
    /// The player took up a weapon, or put it away.
    Wielded,
    /// The player gained health.
    Healed,
    /// The player lost health.
    Hurt,
    /// The player fired a weapon that spends ammunition.
    Fired,
    /// The player swung any other.
    Swung,
    /// The player hit an enemy.
    Hit(EnemyId),
    /// The player defeated an enemy.
    Defeated(EnemyId),
    /// An enemy noticed the player.
    Noticed(EnemyId),
    /// An enemy began a blow at the player.
    Threatened(EnemyId),
}

/// Why a command did nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Refusal {
    /// Every slot is taken.
    NoRoom,
    /// The item does nothing there.
    NoUse,
    /// The items make nothing.
    NoRecipe,
    /// The weapon has no ammunition.
    NoAmmo,
    /// The player has all their health.
    Unhurt,
    /// Another player is using the thing.
    InUse,
    /// The number does not open the lock.
    WrongCode,
}
