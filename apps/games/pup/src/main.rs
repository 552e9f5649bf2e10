//! Pup on the desktop.

use std::process::ExitCode;

use grapnel_desktop::clap::builder::PossibleValuesParser;
use grapnel_desktop::{ConformanceFrame, Content, clap};
use pup_rules::Behaviour;

/// Sets how the game starts.
#[derive(clap::Args)]
struct Options {
    /// Start in this behaviour
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = PossibleValuesParser::new(Behaviour::NAMES))]
    stage: Option<String>,
}

const FRAMES: &[ConformanceFrame] = &[
    ConformanceFrame { name: "sitting", about: "The pup sits and watches.", tick: 60, view: None },
    ConformanceFrame { name: "stroked", about: "Its fur is combed, among hearts.", tick: 250, view: None },
];

fn main() -> ExitCode {
    grapnel_desktop::game!(pup::PupGame)
        .about("Pup: a furry puppy in a back yard, for one finger")
        .without_manifest()
        .options::<Options>()
        .content_with(|_, choices| {
            Ok(pup_cook::content().option("stage", choices.options::<Options>()?.stage))
        })
        .rules_content(|_, _| Ok(Content::new()))
        .conformance_frames(FRAMES)
        .main()
}
