//! Places in a room, given by numbers or by markers.

use glam::Vec3;
use grapnel_hal::UnknownName;
use grapnel_scene::pack::Marker;
use precinct_rules::RoomId;

use super::Compiler;
use crate::{Line, Mistake, Words, fold};

/// Metres from a room's origin beyond which nothing is placed.
const FARTHEST: f32 = 1000.0;

/// What a line has said of where something is, and of the way that it faces.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Placing {
    pub position: Option<Vec3>,
    /// It is added to the position.
    pub lift: f32,
    pub yaw: Option<f32>,
}

impl Placing {
    pub fn point(self) -> Vec3 {
        self.position.unwrap_or_default() + Vec3::Y * self.lift
    }
}

impl<'a> Compiler<'a> {
    pub(super) fn marker(&self, room: RoomId, name: &str) -> Result<&'a Marker, UnknownName> {
        let markers = &self.surveys[room.index()].markers;
        let name = fold(name);
        let found = markers.iter().find(|marker| fold(&marker.name) == name);
        let found = found
            .filter(|marker| marker.position.abs().max_element() <= FARTHEST && marker.rotation.is_finite());
        found.ok_or_else(|| {
            UnknownName::new("marker in this room", &name, markers.iter().map(|marker| &marker.name))
        })
    }

    /// Reads `X Z`, `X Y Z` or a marker's name, and any `up` after it.
    pub(super) fn place(
        &self,
        room: RoomId,
        words: &mut Words,
    ) -> Result<(Vec3, Option<&'a Marker>), Mistake> {
        let (mut position, marker) = match words.maybe_number() {
            Some(x) => {
                let second = words.number("a place's second coordinate")?;
                (words.maybe_number().map_or(Vec3::new(x, 0.0, second), |z| Vec3::new(x, second, z)), None)
            }
            None if words.peek().is_some_and(|word| word.contains(',')) => {
                return Err(words.expected("numbers such as 1.5, with only spaces between them"));
            }
            None => {
                let name = words.word("a place: X Z, X Y Z or a marker")?;
                let marker = self.marker(room, name).map_err(|unknown| words.mistake(unknown))?;
                (marker.position, Some(marker))
            }
        };
        if words.accept("up") {
            position.y += words.number("a height")?;
        }
        match position.abs().max_element() <= FARTHEST {
            true => Ok((position, marker)),
            false => Err(words.mistake(format!("a place is within {FARTHEST} m of its room's origin"))),
        }
    }

    /// Reads `at`, `up` or `facing` if it comes next, and gives whether it did.
    pub(super) fn placing_option(
        &self,
        room: RoomId,
        words: &mut Words,
        placing: &mut Placing,
    ) -> Result<bool, Mistake> {
        if words.accept("at") {
            let (position, marker) = self.place(room, words)?;
            placing.position = Some(position);
            placing.yaw = placing.yaw.or(marker.map(Marker::yaw));
        } else if words.accept("up") {
            placing.lift = words.number_in("a height", -100.0..=100.0)?;
        } else if words.accept("facing") {
            placing.yaw = Some(words.facing()?);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// A line that gave no place is at the marker that has its name.
    pub(super) fn or_marker(
        &self,
        room: RoomId,
        placing: Placing,
        name: &str,
        line: &Line,
    ) -> Result<Placing, Mistake> {
        if placing.position.is_some() {
            return Ok(placing);
        }
        let marker = self
            .marker(room, name)
            .map_err(|unknown| line.mistake(format!("it has no \"at\", and {unknown}")))?;
        Ok(Placing { position: Some(marker.position), yaw: placing.yaw.or(Some(marker.yaw())), ..placing })
    }
}
