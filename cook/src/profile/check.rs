//! The range of each of a profile's values.

use std::fmt::Display;
use std::ops::RangeInclusive;

use grapnel_hal::{Limits, Texture, TextureFormat};

use super::{Haze, Profile};

type Checked = Result<(), String>;

fn require(key: &str, holds: bool, rule: impl Display) -> Checked {
    if holds { Ok(()) } else { Err(format!("{key}: {rule}")) }
}

/// Checks that the value of `key` lies in `range`, for a [`GameValues::check`](super::GameValues::check).
pub fn within<T: PartialOrd + Display>(key: &str, value: T, range: RangeInclusive<T>) -> Result<(), String> {
    require(
        key,
        range.contains(&value),
        format_args!("{value} is not from {} to {}", range.start(), range.end()),
    )
}

fn power_of_two(key: &str, value: u32, range: RangeInclusive<u32>) -> Checked {
    within(key, value, range)?;
    require(key, value.is_power_of_two(), format_args!("{value} is not a power of two"))
}

/// Holds two keys to a rule between them. It names both, since a file may have set either.
fn relate<T: Display>(first: (&str, T), rule: &str, second: (&str, T), holds: bool) -> Checked {
    require(first.0, holds, format_args!("{} must be {rule} {}, which is {}", first.1, second.0, second.1))
}

fn at_most<T: PartialOrd + Display>(low: (&str, T), high: (&str, T)) -> Checked {
    let holds = low.1 <= high.1;
    relate(low, "at most", high, holds)
}

fn at_most_half(part: (&str, u32), whole: (&str, u32)) -> Checked {
    relate(part, "at most half of", whole, part.1 <= whole.1 / 2)
}

impl Profile {
    pub(super) fn check(&self) -> Checked {
        let Self { screen, textures, cells, distances, air, models, game, limits, .. } = self;
        let sides = 64..=Limits::MAX.target.width / 2;
        screen.size.into_iter().try_for_each(|side| within("screen.size", side, sides.clone()))?;
        screen
            .second
            .into_iter()
            .flatten()
            .try_for_each(|side| within("screen.second", side, sides.clone()))?;

        let opaque = matches!(textures.alpha_format, TextureFormat::Rgb565 | TextureFormat::Rgb565Tiled);
        require("textures.alpha_format", !opaque, "this format has no alpha")?;
        power_of_two("textures.side", textures.side, 32..=Limits::MAX.texture_side)?;
        within("textures.levels", textures.levels, 1..=Texture::MAX_LEVELS)?;
        within("textures.mip_bias", textures.mip_bias, -3.0..=3.0)?;

        require("cells.layout", !cells.layout.is_skinned(), "expected static12 or static16")?;
        power_of_two("cells.side", cells.side, 16..=256)?;
        power_of_two("cells.coarse_side", cells.coarse_side, 16..=1024)?;
        at_most(("cells.side", cells.side), ("cells.coarse_side", cells.coarse_side))?;
        within("cells.steps_per_metre", cells.steps_per_metre, 8..=1024)?;
        within("cells.mesh_vertices", cells.mesh_vertices, 4096..=Limits::CORE.vertices)?;
        within("cells.cluster_triangles", cells.cluster_triangles, 8..=512)?;
        within("cells.light_step", cells.light_step, 1.0..=16.0)?;

        within("distances.near", distances.near, 0.0..=10_000.0)?;
        within("distances.middle", distances.middle, 0.0..=10_000.0)?;
        within("distances.far", distances.far, 1.0..=f32::INFINITY)?;
        at_most(("distances.near", distances.near), ("distances.middle", distances.middle))?;
        at_most(("distances.middle", distances.middle), ("distances.far", distances.far))?;
        match air.haze {
            Haze::Squared { density } => within("air.haze.density", density, 0.0..=1.0)?,
            Haze::Linear { start, end } => {
                within("air.haze.start", start, 0.0..=10_000.0)?;
                within("air.haze.end", end, 2.0..=100_000.0)?;
                relate(
                    ("air.haze.start", start),
                    "2 m or more short of",
                    ("air.haze.end", end),
                    start + 2.0 <= end,
                )?;
            }
        }
        power_of_two("air.sky_side", air.sky_side, 32..=Limits::MAX.texture_side)?;
        within("air.sky_segments", air.sky_segments, 8..=128)?;

        require("models.layout", models.layout.is_skinned(), "expected skinned20, batched24 or batched28")?;

        let known = ["single", "dual", "touch"].contains(&game.interface.as_str());
        require("game.interface", known, format_args!("{:?} is not single, dual or touch", game.interface))?;
        require(
            "game.interface",
            game.interface != "dual" || screen.second.is_some(),
            "dual needs screen.second",
        )?;
        if let Some(sticks) = game.sticks {
            within("game.sticks", sticks, 1..=2)?;
        }
        within("game.sound_rate", game.sound_rate, 8000..=96_000)?;
        require(
            "game.font_scales",
            (1..=8).contains(&game.font_scales.len()),
            "expected one to eight scales",
        )?;
        game.font_scales.iter().try_for_each(|&scale| within("game.font_scales", scale, 0.5..=8.0))?;
        power_of_two("game.map_side", game.map_side, 8..=2048)?;

        within("limits.frame.triangles", limits.frame.triangles, 1000..=100_000_000)?;
        within("limits.frame.draws", limits.frame.draws, 16..=100_000)?;
        at_most_half(
            ("limits.interface.triangles", limits.interface.triangles),
            ("limits.frame.triangles", limits.frame.triangles),
        )?;
        at_most_half(
            ("limits.interface.draws", limits.interface.draws),
            ("limits.frame.draws", limits.frame.draws),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::game::NoValues;

    fn cause(changes: &str) -> String {
        Profile::parse::<NoValues>("mine", &format!("extends = 'psp'\n{changes}")).unwrap_err()
    }

    #[test]
    fn a_file_changes_only_what_it_names() {
        let text = "\u{feff}extends = 'PSP'\r\nlimits.frame.draws = 99\r\nair.haze.density = 0.002\r\n";
        let mut expected = Profile::named("psp").unwrap();
        (expected.limits.frame.draws, expected.air.haze) = (99, Haze::Squared { density: 0.002 });
        assert_eq!(Profile::parse::<NoValues>("psp", text).unwrap().0, expected);
    }

    #[test]
    fn keys_that_disagree_are_both_named() {
        assert_eq!(
            cause("distances.near = 200"),
            "distances.near: 200 must be at most distances.middle, which is 100"
        );
        let pairs = [
            ("distances.far", 50, "distances.middle"),
            ("distances.middle", 900, "distances.far"),
            ("cells.side", 256, "cells.coarse_side"),
            ("air.haze.start", 600, "air.haze.end"),
            ("limits.frame.triangles", 1500, "limits.interface.triangles"),
            ("limits.frame.draws", 20, "limits.interface.draws"),
        ];
        for (key, value, other) in pairs {
            let cause = cause(&format!("{key} = {value}"));
            assert!([key, &value.to_string(), other].iter().all(|word| cause.contains(word)), "{cause}");
        }
    }

    #[test]
    fn a_file_without_extends_is_told_all_that_it_lacks() {
        let cause = |text: &str| Profile::parse::<NoValues>("mine", text).unwrap_err();
        let few = cause("air.post = []");
        assert!(few.starts_with("it lacks air.haze, air.sky_segments, air.sky_side, cells,"), "{few}");
        assert!(few.contains("extends = \"psp\""), "{few}");
        let psp = include_str!("../../profiles/psp.toml");
        let most = cause(&psp.replace("far = 480", "").replace("sightlines = true", ""));
        assert!(most.starts_with("it lacks distances.far;"), "{most}");
        assert!(cause("extend = 'psp'\nair.post = []").starts_with("unknown field `extend`"));
    }

    #[test]
    fn a_wrong_value_names_its_key_and_cause() {
        assert_eq!(cause("textures.side = 500"), "textures.side: 500 is not a power of two");
        assert_eq!(cause("distances.middle = nan"), "distances.middle: NaN is not from 0 to 10000");
        assert!(cause("screen.size = 'big'").starts_with("screen.size: invalid type: string"));
        assert!(cause("cells.layout = 'x'").starts_with("cells.layout: unknown variant `x`, expected"));
        assert!(cause("cells.sied = 64").starts_with("cells: unknown field `sied`"));
        assert!(cause("air.haze.thick = 1").starts_with("air.haze: expected { density"));
    }
}
