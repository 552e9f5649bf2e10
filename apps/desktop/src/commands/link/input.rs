//! Buttons, sticks and touches from the command line.

use std::thread::sleep;
use std::time::Duration;

use anyhow::Result;
use glam::Vec2;
use grapnel_hal::Screen;
use grapnel_link::desk::Client;
use grapnel_link::message::{Input, Request};
use grapnel_runtime::Button;

/// Other names for a pad's buttons.
const ALIASES: [(&str, &str); 8] = [
    ("cross", "South"),
    ("circle", "East"),
    ("square", "West"),
    ("triangle", "North"),
    ("l", "LeftShoulder"),
    ("r", "RightShoulder"),
    ("l2", "LeftTrigger"),
    ("r2", "RightTrigger"),
];
/// The time after a release, in which the game's ticks see it.
const REST: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub struct Press {
    /// A pad's button, such as south, start, up or l, or a key, such as KeyW or enter; A+B presses both at once
    #[arg(value_name = "BUTTON", required = true, value_parser = parse_chord)]
    chords: Vec<Chord>,
    /// How long each is held
    #[arg(long, value_name = "SECONDS", default_value = "0.1", value_parser = parse_seconds)]
    hold: Duration,
}

/// The codes of buttons that are down together.
#[derive(Clone)]
struct Chord(Vec<&'static str>);

impl Press {
    pub fn run(self, client: &mut Client) -> Result<()> {
        for Chord(codes) in self.chords {
            for (is_down, time) in [(true, self.hold), (false, REST)] {
                for &code in &codes {
                    client.order(&Request::Input(Input::Button(code.into(), is_down)))?;
                }
                sleep(time);
            }
        }
        Ok(())
    }
}

#[derive(clap::Args)]
pub struct Tilt {
    /// Right and up, each from -1 to 1
    #[arg(value_name = "X,Y", allow_hyphen_values = true, value_parser = parse_pair)]
    tilt: Vec2,
    /// The right stick, in place of the left
    #[arg(long)]
    right: bool,
    /// How long it is held
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = parse_seconds)]
    hold: Duration,
}

impl Tilt {
    pub fn run(self, client: &mut Client) -> Result<()> {
        let tilts = if self.right { [Vec2::ZERO, self.tilt] } else { [self.tilt, Vec2::ZERO] };
        client.order(&Request::Input(Input::Sticks(tilts)))?;
        sleep(self.hold);
        Ok(client.order(&Request::Input(Input::Sticks([Vec2::ZERO; 2])))?)
    }
}

#[derive(clap::Args)]
pub struct Touch {
    /// A pixel, from the screen's top left
    #[arg(value_name = "X,Y", required = true, value_parser = parse_pair)]
    places: Vec<Vec2>,
    /// On the second screen, which is a 3DS's lower one
    #[arg(long)]
    second: bool,
    /// How long the finger stays at each
    #[arg(long, value_name = "SECONDS", default_value = "0.1", value_parser = parse_seconds)]
    hold: Duration,
}

impl Touch {
    pub fn run(self, client: &mut Client) -> Result<()> {
        let screen = if self.second { Screen::Second } else { Screen::Main };
        for at in self.places {
            client.order(&Request::Input(Input::Finger(Some((screen, at)))))?;
            sleep(self.hold);
        }
        client.order(&Request::Input(Input::Finger(None)))?;
        sleep(REST);
        Ok(())
    }
}

fn parse_chord(text: &str) -> Result<Chord, String> {
    let code = |name: &str| {
        let name = name.trim();
        let alias = ALIASES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(name)).map(|&(_, code)| code);
        let is_named = |code: &&str| {
            [code, code.trim_start_matches("Pad")].iter().any(|it| it.eq_ignore_ascii_case(name))
        };
        alias.or_else(|| Button::CODES.iter().copied().find(is_named)).ok_or_else(|| {
            format!(
                "no button is named {name:?}; a pad has south, east, west, north, up, down, left, right, l, r, l2, r2, \
                 start and select, and a key goes by its W3C code, such as KeyW, Digit1 or Enter"
            )
        })
    };
    text.split('+').map(code).collect::<Result<_, _>>().map(Chord)
}

fn parse_pair(text: &str) -> Result<Vec2, String> {
    let pair = text
        .split_once(',')
        .and_then(|(x, y)| Some(Vec2::new(x.trim().parse().ok()?, y.trim().parse().ok()?)));
    pair.filter(|pair| pair.is_finite())
        .ok_or_else(|| "expected two numbers with a comma between them".into())
}

fn parse_seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.trim().parse().ok().filter(|seconds| (0.0..=3600.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or_else(|| "expected seconds, from 0 to 3600".into())
}
