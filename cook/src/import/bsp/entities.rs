//! The entity lump: blocks of quoted keys and values.

use glam::DVec3;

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
}

pub fn parse(lump: &[u8]) -> Result<Vec<Entity>> {
    let text = String::from_utf8_lossy(lump);
    let (mut entities, mut key) = (Vec::<Entity>::new(), None);
    // Quotes do not nest and have no escape, so every second piece is a key or a value.
    for (index, piece) in text.split('"').enumerate() {
        if index % 2 == 0 {
            if piece.contains('{') {
                entities.push(Entity::default());
                key = None;
            }
        } else if let Some(key) = key.take() {
            entities.last_mut().ok_or("its entities are damaged")?.0.push((key, piece.into()));
        } else {
            key = Some(piece.into());
        }
    }
    if entities.is_empty() { Err("it has no entities".into()) } else { Ok(entities) }
}
