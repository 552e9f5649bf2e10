//! The `link` command.

mod input;
mod push;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use grapnel_gxm::programs::SOURCES;
use grapnel_link::desk::{Address, Client};
use grapnel_link::message::Request;
use grapnel_runtime::{Preset, Viewpoint};
use serde_json::Value;

use crate::device::{self, DEFAULT_TIMEOUT, Endpoint};
use crate::files::{Files, Kind};
use crate::{Invocation, Outcome};

/// The time between two looks at a log that is being followed.
const LOG_POLL: Duration = Duration::from_millis(100);

const SHADER: Kind =
    Kind { name: "a compiled shader", extensions: &["gxp"], matches: |start| start.starts_with(b"GXP") };

/// Steer a game that is running with its link open
#[derive(clap::Args)]
pub struct Args {
    /// The device's address, or for a PSP the game's folder
    address: Address,
    /// The link's key [default: for a folder, the link.key in it]
    #[arg(long, value_name = "FILE", global = true)]
    link_key: Option<PathBuf>,
    /// Give up once the device has been silent for this long
    #[arg(long, value_name = "SECONDS", global = true, default_value_t = DEFAULT_TIMEOUT, value_parser = clap::value_parser!(u32).range(1..=3600))]
    link_timeout: u32,
    /// For status, print one JSON object
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Say which device it is, and how its game stands
    Status,
    /// Press buttons, one after another
    Press(input::Press),
    /// Tilt a stick, and let it go
    Stick(input::Tilt),
    /// Tap a pixel, or drag through several
    Touch(input::Touch),
    /// Hand play to the autopilot, or give it back
    Autopilot {
        /// on or off
        #[arg(value_name = "STATE", default_value = "on", action = clap::ArgAction::Set, value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
        is_on: bool,
    },
    /// Fix the camera, or give it back to the game
    View {
        /// From a point toward another with a vertical field in degrees, or `off`
        #[arg(value_name = "px,py,pz,tx,ty,tz,fov", allow_hyphen_values = true, value_parser = parse_view)]
        view: FixedView,
    },
    /// Change the look
    Look {
        /// plain, psx, psx-scanlines, toon, fur, fur-8, fur-24 or pixel
        #[arg(value_name = "NAME")]
        look: Preset,
    },
    /// Give it a new pack without a restart, or a new program for its next start
    Push(push::Args),
    /// Print its log
    Log {
        /// Go on printing each line as it is written
        #[arg(long, short)]
        follow: bool,
    },
    /// Collect the shaders that a Vita has compiled, for `package vita --shaders`
    Shaders {
        /// The folder to write them to
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
}

#[derive(Clone)]
struct FixedView(Option<Viewpoint>);

fn parse_view(text: &str) -> Result<FixedView, String> {
    let view = (!text.trim().eq_ignore_ascii_case("off")).then(|| text.parse::<Viewpoint>());
    view.transpose().map(FixedView).map_err(|cause| cause.to_string())
}

pub fn run(args: Args, invocation: &Invocation) -> Result<Outcome> {
    let files = &invocation.files;
    let endpoint = Endpoint::new(args.address, args.link_key.as_deref(), args.link_timeout, files)?;
    let mut connection = endpoint.connect()?;
    let client = &mut connection;
    match args.action {
        Action::Status => status(client, args.json)?,
        Action::Press(press) => press.run(client)?,
        Action::Stick(tilt) => tilt.run(client)?,
        Action::Touch(touch) => touch.run(client)?,
        Action::Autopilot { is_on } => client.order(&Request::Autopilot(is_on))?,
        Action::View { view } => client.order(&Request::View(view.0.map(Into::into)))?,
        Action::Look { look } => client.order(&Request::Look(look))?,
        Action::Push(push) => push.run(connection, &endpoint, invocation)?,
        Action::Log { follow } => log(client, follow)?,
        Action::Shaders { out } => shaders(client, &out, files)?,
    }
    Ok(Outcome::Fine)
}

fn status(client: &mut Client, as_json: bool) -> Result<()> {
    let facts = device::facts(client.identity());
    let mut values: Vec<(String, Value)> =
        facts.into_iter().map(|(name, text)| (name.into(), text.into())).collect();
    for (name, json) in client.status()? {
        values.push((name, serde_json::from_str(&json).unwrap_or_default()));
    }
    if as_json {
        println!("{}", values.into_iter().collect::<Value>());
        return Ok(());
    }
    for (name, value) in values {
        let text = value.as_str().map_or_else(|| value.to_string(), Into::into);
        println!("{}", device::printable(&format!("{name:15} {text}")));
    }
    Ok(())
}

fn log(client: &mut Client, follow: bool) -> Result<()> {
    let mut start = 0;
    loop {
        let (text, end) = client.log(start)?;
        let missed = end.saturating_sub(start + text.len() as u64);
        if missed > 0 {
            eprintln!("warning: the device no longer has {missed} bytes of its log");
        }
        let is_read = std::io::stdout().write_all(device::printable(&text).as_bytes()).is_ok();
        if !(follow && is_read) {
            return Ok(());
        }
        start = end;
        std::thread::sleep(LOG_POLL);
    }
}

fn shaders(client: &mut Client, folder: &Path, files: &Files) -> Result<()> {
    // Nothing is written unless the device has them all.
    let mut collected = Vec::new();
    for name in SOURCES.map(|source| source.cache_name()) {
        let output = files.output(&folder.join(&name), SHADER)?;
        collected.push((output, client.shader(&name).context("cannot collect the shaders")?));
    }
    for (output, bytes) in &collected {
        output.write(bytes)?;
    }
    println!(
        "{} shaders are in {}; give that to `package vita --shaders`",
        collected.len(),
        folder.display()
    );
    Ok(())
}
