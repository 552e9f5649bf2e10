//! What a game's rules take from a pack: collision worlds, and the game's own blobs and values.

use alloc::{format, string::String};

use grapnel_hal::{Bytes, UnknownName};
use grapnel_sim::solids::Hull;
use grapnel_sim::world::{World, WorldError};

use super::{Pack, Value, Writer};

/// Keeps a game's own names apart from the engine's.
const GAME: &str = "game/";
const BRUSH: &str = "collision/";

/// Why a pack cannot give a collision world.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each message is its variant's documentation")]
pub enum CollisionError {
    #[error("the pack has no level, so it has no collision world")]
    NoLevel,
    #[error(transparent)]
    Unknown(#[from] UnknownName),
    #[error(transparent)]
    World(#[from] WorldError),
}

impl Pack {
    /// All that is solid in the pack's level. It shares the pack's memory.
    pub fn collision(&self) -> Result<World, CollisionError> {
        Ok(World::open(self.blob(World::BLOB).ok_or(CollisionError::NoLevel)?)?)
    }

    /// The same with a map's clip hull, so that its invisible walls stop movers too. Any other level is unchanged.
    pub fn collision_with_hull(&self) -> Result<World, CollisionError> {
        let level = self.collision()?;
        match self.blob(Hull::BLOB) {
            Some(hull) => Ok(level.with_hull(hull)?),
            None => Ok(level),
        }
    }

    /// The faces of the [`Brush`](super::Brush) with this name, in metres from its marker.
    pub fn brush_collision(&self, name: &str) -> Result<World, CollisionError> {
        Ok(World::open(self.prefixed_blob("brush", BRUSH, name)?)?)
    }

    /// The bytes that the game's content has under this name.
    pub fn game_blob(&self, name: &str) -> Result<Bytes, UnknownName> {
        self.prefixed_blob("blob", GAME, name)
    }

    /// The number that the game's content has under this name.
    pub fn game_number(&self, name: &str) -> Result<f32, UnknownName> {
        let numbers = self.index.values.iter().filter(|(_, value)| matches!(value, Value::Number(_)));
        self.number(&format!("{GAME}{name}")).ok_or_else(|| unknown("number", GAME, name, numbers))
    }

    /// The text that the game's content has under this name.
    pub fn game_text(&self, name: &str) -> Result<&str, UnknownName> {
        let texts = self.index.values.iter().filter(|(_, value)| matches!(value, Value::Text(_)));
        self.text(&format!("{GAME}{name}")).ok_or_else(|| unknown("text", GAME, name, texts))
    }

    fn prefixed_blob(&self, kind: &'static str, prefix: &str, name: &str) -> Result<Bytes, UnknownName> {
        self.blob(&format!("{prefix}{name}"))
            .ok_or_else(|| unknown(kind, prefix, name, self.index.blobs.iter()))
    }
}

fn unknown<'a, T: 'a>(
    kind: &'static str,
    prefix: &str,
    name: &str,
    entries: impl Iterator<Item = &'a (String, T)>,
) -> UnknownName {
    UnknownName::new(kind, name, entries.filter_map(|(own, _)| own.strip_prefix(prefix)))
}

impl Writer {
    /// Adds an encoded collision world, for [`Pack::brush_collision`].
    pub fn brush_collision(&mut self, name: &str, encoded: &[u8]) {
        self.blob(&format!("{BRUSH}{name}"), encoded);
    }

    /// Adds bytes for [`Pack::game_blob`].
    pub fn game_blob(&mut self, name: &str, bytes: &[u8]) {
        self.blob(&format!("{GAME}{name}"), bytes);
    }

    /// Adds a value for [`Pack::game_number`] or [`Pack::game_text`].
    pub fn game_value(&mut self, name: &str, value: Value) {
        self.value(&format!("{GAME}{name}"), value);
    }
}
