//! The named places of a level.

use alloc::{string::String, vec::Vec};

use glam::{Affine3, Quat, Vec3};
use grapnel_hal::UnknownName;
use grapnel_sim::math::Level;
use serde::{Deserialize, Serialize};

use super::{Pack, PackError, Writer};

/// A place that a level's author has named: an empty in Blender, or an entity of a map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Marker {
    /// An empty's name, or an entity's `targetname`. It may be empty.
    pub name: String,
    /// What kind of thing it is: an entity's `classname`, or an empty's `class` property, or else its name without
    /// a number such as `.001`.
    pub class: String,
    /// In metres, in the world.
    pub position: Vec3,
    /// Turns −Z to where it faces, and +Y to its top.
    pub rotation: Quat,
    /// Along its own axes.
    pub scale: Vec3,
    /// Its custom properties as keys and text. A list of numbers has spaces between them.
    pub properties: Vec<(String, String)>,
    /// The shape of a brush entity.
    pub brush: Option<Brush>,
}

/// The part of a map that belongs to one entity, such as a door or a trigger. Its marker places it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Brush {
    /// Its name for [`Pack::brush_collision`], and for [`Scene::model`](crate::Scene::model) if it is drawn.
    pub name: String,
    /// The low and the high corner of the box around it, in metres from its marker.
    pub bounds: [Vec3; 2],
    /// Whether the pack has a model of it. A trigger has none.
    pub is_drawn: bool,
    /// Whether it should stop a character, as a door does and a trigger or water does not.
    pub is_solid: bool,
}

impl Marker {
    /// The property that [`Self::is_absent`] reads.
    pub const ABSENT: &str = "_absent";

    /// A marker at the origin with no properties, whose class follows from its name.
    pub fn new(name: &str) -> Self {
        let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        let class = name.rsplit_once('.').filter(|(_, end)| is_number(end)).map_or(name, |(stem, _)| stem);
        Self {
            name: name.into(),
            class: class.into(),
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            scale: Vec3::ONE,
            properties: Vec::new(),
            brush: None,
        }
    }

    /// Whether this is its name or its class, in any case of the letters A to Z.
    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name) || self.class.eq_ignore_ascii_case(name)
    }

    /// From its own space to the world.
    pub fn transform(&self) -> Affine3 {
        Affine3::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }

    /// Where it faces, in radians about +Y, counter-clockwise from above. Zero faces −Z.
    pub fn yaw(&self) -> f32 {
        (self.rotation * Vec3::NEG_Z).yaw()
    }

    /// Whether a map's own game would start without it: it is for another skill or kind of game, or is switched off.
    pub fn is_absent(&self) -> bool {
        self.flag(Self::ABSENT)
    }

    /// The name of the model to place here, for a brush entity that is drawn and is not absent.
    pub fn model(&self) -> Option<&str> {
        self.brush
            .as_ref()
            .filter(|brush| brush.is_drawn && !self.is_absent())
            .map(|brush| brush.name.as_str())
    }

    /// The text of a property, whose key is matched as [`Self::is`] matches a name.
    pub fn text(&self, key: &str) -> Option<&str> {
        let found = self.properties.iter().rfind(|(own, _)| own.eq_ignore_ascii_case(key));
        found.map(|(_, text)| text.as_str())
    }

    /// A property that starts with a number.
    pub fn number(&self, key: &str) -> Option<f32> {
        self.numbers(key).next()
    }

    /// A property that starts with three numbers. They are as their author wrote them, in the editor's axes and units.
    pub fn vector(&self, key: &str) -> Option<Vec3> {
        let mut numbers = self.numbers(key);
        Some(Vec3::new(numbers.next()?, numbers.next()?, numbers.next()?))
    }

    /// Whether a property is ticked, or is a number other than zero.
    pub fn flag(&self, key: &str) -> bool {
        self.number(key).is_some_and(|number| number != 0.0)
    }

    fn numbers(&self, key: &str) -> impl Iterator<Item = f32> {
        let words = self.text(key).unwrap_or_default().split_whitespace();
        words.map_while(|word| word.parse().ok().filter(|number: &f32| number.is_finite()))
    }
}

/// Every marker of a level, in the order of its file. It derefs to a slice of them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Markers(Vec<Marker>);

impl Markers {
    const BLOB: &str = "markers";

    /// Adds markers to a pack, where [`Pack::markers`] finds them.
    pub fn write(markers: &[Marker], writer: &mut Writer) {
        if !markers.is_empty() {
            writer.blob(Self::BLOB, &postcard::to_allocvec(markers).expect("every length is known"));
        }
    }

    /// The first marker that has this name or class.
    pub fn find(&self, name: &str) -> Result<&Marker, UnknownName> {
        self.iter().find(|marker| marker.is(name)).ok_or_else(|| {
            let known = self.iter().flat_map(|marker| [&marker.name, &marker.class]);
            UnknownName::new("marker", name, known.filter(|known| !known.is_empty()))
        })
    }

    /// Each marker that has this name or class. It is an error if there is none; where that is fine, filter by
    /// [`Marker::is`].
    pub fn named<'a>(&'a self, name: &'a str) -> Result<impl Iterator<Item = &'a Marker>, UnknownName> {
        self.find(name)?;
        Ok(self.iter().filter(move |marker| marker.is(name)))
    }
}

impl core::ops::Deref for Markers {
    type Target = [Marker];

    fn deref(&self) -> &[Marker] {
        &self.0
    }
}

impl Pack {
    /// Reads the markers of the pack's level. Do it once, and keep what the game needs.
    pub fn markers(&self) -> Result<Markers, PackError> {
        let Some(blob) = self.blob(Markers::BLOB) else { return Ok(Markers::default()) };
        let markers = postcard::from_bytes(&blob);
        markers.map(Markers).map_err(|_| PackError::Malformed("its markers cannot be read"))
    }
}
