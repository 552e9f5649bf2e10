//! The town, as the desktop shell runs it.

use anyhow::Result;
use grapnel_desktop::runtime::Runner;
use grapnel_desktop::runtime::sim::TICK_RATE;
use grapnel_desktop::{Choices, ConformanceFrame, Content, Game, clap};
use town_cook::{Recipe, TownProfile, Values};

/// Chooses a town.
#[derive(clap::Args)]
struct Options {
    /// The number that the town grows from
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How many houses it has, up to ten times the default
    #[arg(long, value_name = "N", default_value_t = Recipe::USUAL_HOUSES)]
    houses: u32,
}

/// The views suit the town of the default seed.
const FRAMES: &[ConformanceFrame] = &[
    view("street", "A street beside the canal.", "-300,5,45,-290,4,-20,62"),
    view("roofs", "The roofs, from above the ridges.", "120,36,-30,0,25,-80,62"),
    view("wall", "The whole town, from the wall.", "420,58,425,0,10,0,62"),
    view("trees", "The wall, from among the trees.", "-860,14,5,-600,35,0,62"),
    ConformanceFrame {
        name: "play",
        about: "A frame in play, with the player and the interface; on two screens, in stereo too.",
        // By then the player is swinging at speed.
        tick: 600,
        view: None,
    },
];

const fn view(name: &'static str, about: &'static str, view: &'static str) -> ConformanceFrame {
    ConformanceFrame { name, about, tick: 0, view: Some(view) }
}

pub fn game() -> Game {
    grapnel_desktop::game!(town::Town)
        .without_manifest()
        .content_name("town")
        .content_options::<Options>()
        .profile_values::<Values>()
        .content_with(content)
        .rules_content(|_, choices| Ok(town_cook::rules_content(recipe(choices)?)))
        .conformance_frames(FRAMES)
        .describe_options(describe_options)
        .describe_run(describe_run)
}

fn recipe(choices: &Choices) -> Result<Recipe> {
    let Options { seed, houses } = choices.options()?;
    Ok(Recipe::new(seed, houses)?)
}

fn content(_: Content, choices: &Choices) -> Result<Content> {
    let profile = TownProfile { device: choices.profile().clone(), values: choices.profile_values()? };
    Ok(town_cook::content(&profile, recipe(choices)?))
}

fn describe_options(choices: &Choices) -> Result<String> {
    let Options { seed, houses } = choices.options()?;
    Ok(format!("seed {seed}, {houses} houses"))
}

fn describe_run(runner: &Runner) -> Option<String> {
    let sim = runner.app::<town::Town>()?.sim();
    let seconds = f64::from(sim.run.ticks) / f64::from(TICK_RATE);
    let state = if sim.run.finished { "in" } else { "after" };
    Some(format!("{} of {} giants cut {state} {seconds:.2} s", sim.run.giants_cut, sim.giants.len()))
}
