//! Lists what goes in Breach's pack: a map with its paths, and the soldiers, weapons and sounds, which code makes.

mod figures;
mod map;
mod sounds;
mod spawns;
mod town;

use std::path::PathBuf;

use grapnel_cook::content::LevelOptions;
use grapnel_cook::{Content, ir};

pub use self::map::{prepare, prepare_for_rules};

/// A map that a match can be played on.
#[derive(Clone, Debug, PartialEq)]
pub enum Map {
    /// The desert town that ships with the game.
    Town,
    /// A GoldSrc, Quake or glTF file.
    File(PathBuf, LevelOptions),
}

impl Map {
    /// What the list of maps calls it.
    pub fn title(&self) -> String {
        match self {
            Self::Town => "Sandgate".into(),
            Self::File(path, _) => path.file_stem().unwrap_or_default().to_string_lossy().into(),
        }
    }

    fn level(&self) -> Content {
        match self {
            Self::Town => Content::new().generated("town", town::content),
            Self::File(path, options) => {
                Content::new().level_with(path, LevelOptions { deathmatch: true, ..options.clone() })
            }
        }
    }

    fn finish(&self, step: fn(&mut ir::World, &mut Vec<String>) -> Result<Content, String>) -> Content {
        let name = match self {
            Self::Town => self.title(),
            Self::File(path, _) => path.display().to_string(),
        };
        self.level().derived("paths", move |world, warnings| {
            let mut own = Vec::new();
            let content = step(world, &mut own).map_err(|cause| format!("cannot play on {name}: {cause}"))?;
            warnings.extend(own.into_iter().map(|warning| format!("{name}: {warning}")));
            Ok(content)
        })
    }
}

/// A whole game on these maps. The first is in the pack itself, and each other in an inner pack that is named after
/// its place in the list.
///
/// # Panics
///
/// If there is no map.
pub fn content(maps: &[Map]) -> Content {
    let playable = |index: usize| with_figures(maps[index].finish(prepare)).number("map", index as f32);
    let titles: Vec<String> = maps.iter().map(|map| map.title().replace('\n', " ")).collect();
    let first = playable(0).text("maps", &titles.join("\n"));
    (1..maps.len()).fold(first, |content, index| content.pack(&index.to_string(), playable(index)))
}

/// Adds the soldiers, the weapons and the sounds.
pub fn with_figures(content: Content) -> Content {
    content
        .generated("figures and sounds", |profile| sounds::add(figures::content(), profile.game.sound_rate))
}

/// Only what the rules need of a map, which is much quicker to cook.
pub fn rules_content(map: &Map) -> Content {
    map.finish(prepare_for_rules)
}
