//! The entity lump: blocks of quoted keys and values.

use glam::DVec3;

use super::level::within_reach;
use crate::import::Result;

#[derive(Default)]
pub struct Entity(Vec<(String, String)>);

impl Entity {
    /// The value of `key`, or nothing.
    pub fn text(&self, key: &str) -> &str {
        self.0.iter().rfind(|(own, _)| own.eq_ignore_ascii_case(key)).map_or("", |(_, value)| value)
    }

    /// Every key with its value, in order.
    pub fn properties(&self) -> Vec<(String, String)> {
        self.0.clone()
    }

    pub fn class(&self) -> &str {
        self.text("classname")
    }

    pub fn numbers(&self, key: &str) -> Vec<f64> {
        let parsed = self.text(key).split_whitespace().map_while(|word| word.parse::<f64>().ok());
        parsed.filter(|number| number.is_finite()).collect()
    }

    /// Zero if there is none, as in the games.
    pub fn number(&self, key: &str) -> f64 {
        self.numbers(key).first().copied().unwrap_or_default()
    }

    pub fn vector(&self, key: &str) -> Option<DVec3> {
        self.numbers(key).first_chunk().copied().map(DVec3::from_array)
    }

    /// The numbers of a worldspawn key. Mappers put an underscore before one to hide it from the game's code.
    pub fn setting(&self, key: &str) -> Vec<f64> {
        let is_it = |own: &str| own.strip_prefix('_').unwrap_or(own).eq_ignore_ascii_case(key);
        self.0.iter().rfind(|(own, _)| is_it(own)).map(|(own, _)| self.numbers(own)).unwrap_or_default()
    }

    /// Whether its `spawnflags` have this bit.
    pub fn has_flag(&self, bit: u32) -> bool {
        self.number("spawnflags") as i64 as u32 & bit != 0
    }

    /// The number of its model, if it is a brush entity.
    pub fn model(&self) -> Option<usize> {
        self.text("model").strip_prefix('*')?.parse().ok().filter(|&model| model > 0)
    }

    pub fn origin(&self) -> DVec3 {
        within_reach(self.vector("origin").unwrap_or_default())
    }

    /// Its pitch, yaw and roll in degrees, from its `angles` or its `angle`.
    pub fn angles(&self) -> DVec3 {
        match self.vector("angles").unwrap_or(DVec3::Y * self.number("angle")).to_array() {
            [0.0, -1.0, 0.0] => DVec3::X * -90.0,
            [0.0, -2.0, 0.0] => DVec3::X * 90.0,
            angles => angles.map(|degrees| degrees % 360.0).into(),
        }
    }
}

pub fn parse(lump: &[u8]) -> Result<Vec<Entity>> {
    let text = String::from_utf8_lossy(lump);
    let mut rest = &text[..];
    let mut entities = Vec::<Entity>::new();
    let mut key = None;
    while let Some(start) = rest.find(['{', '"', '/', '\0']) {
        rest = &rest[start..];
        if rest.starts_with('\0') {
            break;
        } else if rest.starts_with("//") {
            rest = rest.split_once('\n').map_or("", |(_, after)| after);
        } else if let Some(quoted) = rest.strip_prefix('"') {
            // Quotes have no escape.
            let (piece, after) = quoted.split_once('"').unwrap_or((quoted, ""));
            rest = after;
            match key.take() {
                Some(key) => {
                    entities.last_mut().ok_or("its entities are damaged")?.0.push((key, piece.into()))
                }
                None => key = Some(piece.trim_end().into()),
            }
        } else {
            if rest.starts_with('{') {
                entities.push(Entity::default());
                key = None;
            }
            rest = &rest[1..];
        }
    }
    if entities.is_empty() { Err("it has no entities".into()) } else { Ok(entities) }
}
