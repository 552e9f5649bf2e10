//! Precinct on the desktop: its options, the content that they choose, and `check`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use grapnel_desktop::runtime::Result;
use grapnel_desktop::{Choices, ConformanceFrame, Content, Invocation, Outcome, clap};
use precinct::StartChoice;
use precinct_cook::game::Game;
use precinct_reader::{Folder, MOST_NODES, Mistakes, Report, fold};
use precinct_rules::Campaign;

/// Chooses what is in the pack.
#[derive(clap::Args)]
struct ContentOptions {
    /// The folder of a campaign to play, in place of the mystery
    #[arg(long, value_name = "DIR")]
    campaign: Option<PathBuf>,
}

/// Chooses how a game starts.
#[derive(clap::Args)]
struct StartOptions {
    /// The ending that the autopilot plays to; the first that is not bad unless this is given
    #[arg(long, value_name = "NAME")]
    ending: Option<String>,
    /// Start in this room, without the opening
    #[arg(long, value_name = "NAME")]
    room: Option<String>,
    /// Start in front of this one of the room's cameras
    #[arg(long, value_name = "NAME", requires = "room")]
    camera: Option<String>,
}

/// Find a campaign's mistakes, and show that it can always be won
#[derive(clap::Args)]
struct CheckArgs {
    /// The campaign's folder; the mystery's unless this is given
    #[arg(value_name = "DIR")]
    campaign: Option<PathBuf>,
    /// The most nodes that the search may make. A million take about 50 MB
    #[arg(long, value_name = "N", default_value_t = MOST_NODES as u32, value_parser = clap::value_parser!(u32).range(1..=100_000_000))]
    limit: u32,
}

const FRAMES: &[ConformanceFrame] = &[
    ConformanceFrame { name: "opening", about: "The first line of the opening.", tick: 100, view: None },
    ConformanceFrame { name: "early", about: "A minute into the autopilot's game.", tick: 3600, view: None },
    ConformanceFrame { name: "later", about: "Three minutes into it.", tick: 10_800, view: None },
];

fn main() -> ExitCode {
    grapnel_desktop::game!(precinct::Playable)
        .about("Precinct: a kit for fixed-camera adventures, and a mystery made with it")
        .without_manifest()
        .content_options::<ContentOptions>()
        .options::<grapnel_lobby::online::Options>()
        .options::<StartOptions>()
        .content_with(|_, choices| content(choices, Game::content))
        .rules_content(|_, choices| content(choices, Game::heard_content))
        .conformance_frames(FRAMES)
        .command("check", check)
        .main()
}

fn open(campaign: Option<&Path>) -> Result<Folder> {
    Ok(Folder::open(campaign.unwrap_or(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/mystery"))))?)
}

fn content(choices: &Choices, of: fn(&Game) -> Content) -> Result<Content> {
    let ContentOptions { campaign } = choices.options()?;
    let folder = open(campaign.as_deref())?;
    let game = Game::read(&folder);
    // A campaign with a mistake is watched too, so that mending it brings the game back.
    for path in folder.paths() {
        choices.watch(&path);
    }
    let game = game?;
    let StartOptions { ending, room, camera } = choices.options()?;
    let names = BTreeMap::from([("ending", ending), ("room", room), ("camera", camera)]);
    let folded = |option: &str| names[option].as_deref().map(fold);
    // A misspelt name is refused now, and not after the cook or on a console.
    StartChoice::find(&game.compiled.campaign, folded)?;
    Ok(names.keys().fold(of(&game), |content, option| content.option(option, folded(option))))
}

fn check(args: CheckArgs, invocation: &Invocation) -> Result<Outcome> {
    let failed = |mistakes: Mistakes| {
        let count = mistakes.0.len();
        invocation
            .files()
            .print(format!("{mistakes}\n{count} {}", if count == 1 { "mistake" } else { "mistakes" }));
        Ok(Outcome::ComparisonFailed)
    };
    let game = match Game::read(&open(args.campaign.as_deref())?) {
        Ok(game) => game,
        Err(mistakes) => return failed(mistakes),
    };
    let Report { mistakes, states } =
        precinct_reader::check(&game.compiled, &game.surveys, args.limit as usize);
    if !mistakes.0.is_empty() {
        return failed(mistakes);
    }
    let Campaign { title, rooms, items, endings, .. } = &game.compiled.campaign;
    let states = if states < 1e15 { format!("{states}") } else { format!("{states:.2e}") };
    invocation.files().print(format!(
        "{title}: no mistakes. Rooms: {}, items: {}, endings: {}.\nIt can be ended from each of its {states} states.",
        rooms.len(),
        items.len(),
        endings.len()
    ));
    Ok(Outcome::Fine)
}
