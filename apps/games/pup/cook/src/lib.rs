//! Lists what goes in Pup's pack. Code makes all of it: the puppy, its things, its yard, the pictures and the sounds.

mod pictures;
mod puppy;
mod sounds;
mod things;
mod yard;

use grapnel_cook::{Content, Profile};

/// How much a profile has room for.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Detail {
    Low,
    Middle,
    High,
}

impl Detail {
    fn of(profile: &Profile) -> Self {
        // A device with two screens may draw for two eyes.
        let eyes = if profile.screen.second.is_some() { 2 } else { 1 };
        match profile.limits.frame.triangles / eyes {
            ..32_000 => Self::Low,
            32_000..150_000 => Self::Middle,
            _ => Self::High,
        }
    }

    /// The one of three values, from the lowest detail, that is for this one.
    fn pick<T: Copy>(self, values: [T; 3]) -> T {
        values[self as usize]
    }
}

/// The whole game.
pub fn content() -> Content {
    Content::new().generated("pup", |profile| {
        let detail = Detail::of(profile);
        let content =
            Content::new().daylight(yard::DAYLIGHT).number("layers", detail.pick([8.0, 10.0, 16.0]));
        let content = content.groom(puppy::sculpt(detail)).groom(things::build(detail));
        let content = yard::add(content, detail);
        let content = content.sprite("signs", pictures::signs(detail.pick([64, 64, 128])));
        sounds::add(content, profile.game.sound_rate)
    })
}
