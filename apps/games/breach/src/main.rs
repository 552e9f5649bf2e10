//! Breach on the desktop: its options, and the content that they choose.

use std::path::{Path, PathBuf, absolute};
use std::process::ExitCode;

use breach_cook::Map;
use breach_rules::MOST_PLAYERS;
use grapnel_desktop::cook::content::LevelOptions;
use grapnel_desktop::runtime::Result;
use grapnel_desktop::{Choices, ConformanceFrame, Content, clap};

/// Chooses what is in the pack.
#[derive(clap::Args)]
struct ContentOptions {
    /// A GoldSrc, Quake or glTF map, or `sandgate` for the town. Give it several times for a list
    #[arg(long, value_name = "FILE")]
    map: Vec<PathBuf>,
    /// Another folder with the maps' WADs, palette or sky
    #[arg(long, value_name = "DIR")]
    map_search: Vec<PathBuf>,
    /// Multiplies a glTF map's lengths, to make them metres
    #[arg(long, value_name = "FACTOR")]
    map_scale: Option<f32>,
    /// A script to play by, in place of team elimination
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
}

/// Sets up a match.
#[derive(clap::Args)]
struct MatchOptions {
    /// How many bots play, over both teams; 7 unless the player has chosen otherwise, and at most 7 on a handheld
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..MOST_PLAYERS as i64))]
    bots: Option<u8>,
    /// The number that decides all that is left to chance
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
}

const FRAMES: &[ConformanceFrame] = &[
    ConformanceFrame { name: "start", about: "The first round's freeze time.", tick: 60, view: None },
    ConformanceFrame { name: "fight", about: "The middle of the first round.", tick: 560, view: None },
];

fn main() -> ExitCode {
    grapnel_desktop::game!(breach::Breach)
        .about("Breach: a round-based shooter against bots, on your own GoldSrc and Quake maps")
        .without_manifest()
        .content_options::<ContentOptions>()
        .options::<MatchOptions>()
        .content_with(content)
        .rules_content(|_, choices| with_rules(breach_cook::rules_content(&maps(choices)?[0]), choices))
        .conformance_frames(FRAMES)
        .main()
}

/// There is at least one.
fn maps(choices: &Choices) -> Result<Vec<Map>> {
    let ContentOptions { map: files, map_search: search, map_scale: scale, .. } = choices.options()?;
    let search = search.iter().map(absolute).collect::<Result<_, _>>()?;
    let options = LevelOptions { search, scale, ..LevelOptions::default() };
    let map = |file: &PathBuf| match file.as_os_str().eq_ignore_ascii_case(Map::Town.title()) {
        true => Ok(Map::Town),
        false => Ok(Map::File(absolute(file)?, options.clone())),
    };
    if files.is_empty() { Ok(vec![Map::Town]) } else { files.iter().map(map).collect() }
}

fn content(_: Content, choices: &Choices) -> Result<Content> {
    let MatchOptions { bots, seed } = choices.options()?;
    let content = breach_cook::content(&maps(choices)?).option("bots", bots).option("seed", seed);
    with_rules(content, choices)
}

fn with_rules(content: Content, choices: &Choices) -> Result<Content> {
    let most_players = if choices.profile().screen.follows_window { MOST_PLAYERS } else { MOST_PLAYERS / 2 };
    let mut content = content.number("most players", most_players as f32);
    if let Some(bots) =
        choices.options::<MatchOptions>()?.bots.filter(|&bots| usize::from(bots) >= most_players)
    {
        let (profile, most) = (&choices.profile().name, most_players - 1);
        let words = format!("--bots {bots}: the profile {profile} has room for {most}, so {most} play");
        content = content.patch(Content::new().warning(&words));
    }
    let ContentOptions { rules: Some(file), .. } = choices.options()? else { return Ok(content) };
    let name = Path::new(file.file_name().unwrap_or_default()).display().to_string();
    Ok(content.patch(Content::new().blob("rules", absolute(&file)?).text("rules", &name)))
}
