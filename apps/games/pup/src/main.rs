//! Pup on the desktop.

use std::process::ExitCode;

use grapnel_desktop::clap::builder::PossibleValuesParser;
use grapnel_desktop::runtime::Result;
use grapnel_desktop::{Choices, ConformanceFrame, Content, clap};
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
        .content_with(|_, choices| staged(pup_cook::content(), choices))
        .rules_content(|_, choices| staged(Content::new(), choices))
        .conformance_frames(FRAMES)
        .main()
}

/// A console has no command line, so its package carries the option.
fn staged(content: Content, choices: &Choices) -> Result<Content> {
    let Options { stage } = choices.options()?;
    Ok(match stage {
        Some(name) => content.text("stage", &name),
        None => content,
    })
}
