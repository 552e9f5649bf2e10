//! The way from a command to a device at the other end of a link.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::parser::ValueSource;
use grapnel_link::Key;
use grapnel_link::desk::{Address, Client, Timeouts};
use grapnel_link::message::{Identity, Run};
use serde_json::Value;

use crate::Invocation;
use crate::command_line::option_name;
use crate::files::Files;
use crate::unattended::FrameArgs;

/// The seconds for which a device may be silent, unless the command line says otherwise.
pub const DEFAULT_TIMEOUT: u32 = 30;

/// The arguments that mean nothing to a device, which has its own pack and its own screens.
const DESK_ONLY: [&str; 7] = ["pack", "capture", "like", "no_model", "visibility", "size", "comb"];
/// The arguments that choose a frame of the autopilot's run.
const CHOOSE_A_FRAME: [&str; 7] = ["tick", "view", "screen", "no_ui", "stereo", "look", "frames"];

/// Chooses a device.
#[derive(clap::Args, Default)]
pub struct DeviceArgs {
    /// Run on the device whose link is at this address, or for a PSP in this game's folder
    #[arg(long, value_name = "ADDRESS")]
    device: Option<Address>,
    /// The link's key [default: for a folder, the link.key in it]
    #[arg(long, value_name = "FILE", requires = "device")]
    link_key: Option<PathBuf>,
    /// Take the device for hung once it has been silent for this long [default: 30]
    #[arg(long, value_name = "SECONDS", requires = "device", value_parser = clap::value_parser!(u32).range(1..=3600))]
    link_timeout: Option<u32>,
}

impl DeviceArgs {
    /// The chosen device, if there is one.
    pub fn endpoint(&self, files: &Files) -> Result<Option<Endpoint>> {
        let timeout = self.link_timeout.unwrap_or(DEFAULT_TIMEOUT);
        let open =
            |address: &Address| Endpoint::new(address.clone(), self.link_key.as_deref(), timeout, files);
        self.device.as_ref().map(open).transpose()
    }

    /// Connects to the chosen device, if there is one, for a command that runs the game there. An option that the
    /// device cannot follow is refused.
    pub fn connect_to_game(&self, invocation: &Invocation) -> Result<Option<Client>> {
        let Some(endpoint) = self.endpoint(&invocation.files)? else { return Ok(None) };
        let content_options = given_options(invocation, true);
        let desk_only = DESK_ONLY.into_iter().filter(|id| is_given(invocation, id));
        if let Some(name) = desk_only.chain(content_options.iter().map(|(name, _)| name.as_str())).next() {
            let name = name.replace('_', "-");
            bail!(
                "--{name} cannot be used with --device, which has its own pack and screens; `link push` changes the pack"
            );
        }

        let mut client = endpoint.connect()?;
        let own =
            [("backend", Some(client.identity().backend.clone())), ("profile", profile_of(&mut client)?)];
        for (id, own) in own.into_iter().filter(|(id, _)| is_given(invocation, id)) {
            let own = own.unwrap_or_default();
            for given in invocation.matches.get_raw(id).into_iter().flatten() {
                ensure!(
                    given.eq_ignore_ascii_case(&own),
                    "--{id} {}: the device's is {own}",
                    given.display()
                );
            }
        }
        Ok(Some(client))
    }

    /// As [`Self::connect_to_game`]. If the command line chooses a frame, the device plays to that; otherwise it goes
    /// on with what is on its screens.
    pub fn connect_at_frame(&self, frame: &FrameArgs, invocation: &Invocation) -> Result<Option<Client>> {
        let Some(mut client) = self.connect_to_game(invocation)? else { return Ok(None) };
        let run = unattended_run(frame, invocation);
        if !run.options.is_empty() || CHOOSE_A_FRAME.iter().any(|id| is_given(invocation, id)) {
            client.start_run(run, frame.tick)?;
        }
        Ok(Some(client))
    }
}

/// A device's address, with all that it takes to connect there.
pub struct Endpoint {
    pub address: Address,
    key: Key,
    timeout: Duration,
}

impl Endpoint {
    pub fn new(address: Address, key_file: Option<&Path>, timeout: u32, files: &Files) -> Result<Self> {
        if let Address::Folder(folder) = &address {
            ensure!(
                folder.join(Key::FILE).is_file(),
                "{} has no {}; give the game's own folder, in a package that was made with --link",
                folder.display(),
                Key::FILE
            );
        }
        let path = match (key_file, &address) {
            (Some(path), _) => path.into(),
            (None, Address::Folder(folder)) => folder.join(Key::FILE),
            (None, Address::Network(_)) => {
                bail!("add --link-key FILE, with the key that `package --link` or `play --link` made")
            }
        };
        let key = Key::parse(&files.read(&path)?).with_context(|| path.display().to_string())?;
        Ok(Self { address, key, timeout: Duration::from_secs(timeout.into()) })
    }

    pub fn connect(&self) -> Result<Client> {
        self.connect_within(self.timeout)
    }

    /// Gives the device only this long to say who it is.
    pub fn connect_within(&self, time: Duration) -> Result<Client> {
        let timeouts = Timeouts { connect: time.min(self.timeout), reply: self.timeout };
        Client::connect(&self.address, &self.key, timeouts).with_context(|| self.address.to_string())
    }
}

/// The run that shows `frame`, with the game's options that were given.
pub fn unattended_run(frame: &FrameArgs, invocation: &Invocation) -> Run {
    Run {
        view: frame.view.map(Into::into),
        page: frame.page().map(|page| page.name().into()),
        look: frame.look.look.unwrap_or_default(),
        stereo: frame.stereo,
        options: given_options(invocation, false),
    }
}

/// The name of the profile that the device's pack was cooked for, unless its game has stopped.
pub fn profile_of(client: &mut Client) -> Result<Option<String>> {
    Ok(status(client)?["profile"].as_str().map(printable))
}

/// How the device's game stands, as one object.
pub fn status(client: &mut Client) -> Result<Value> {
    let parsed =
        |(name, json): (String, String)| (name, serde_json::from_str::<Value>(&json).unwrap_or_default());
    Ok(client.status()?.into_iter().map(parsed).collect())
}

/// Which device, firmware and build are at the other end.
pub fn facts(identity: &Identity) -> Vec<(&'static str, String)> {
    let Identity { model, firmware, backend, game, build, .. } = identity;
    let facts =
        [("model", model), ("firmware", firmware), ("backend", backend), ("game", game), ("build", build)];
    facts.into_iter().map(|(name, value)| (name, printable(value))).collect()
}

/// The same in one line, with the backend's `adapter` where that says more.
pub fn describe(Identity { model, firmware, build, .. }: &Identity, adapter: &str) -> String {
    let adapter = if model.contains(adapter) { String::new() } else { format!("{adapter} on ") };
    printable(&format!("{adapter}{model}, firmware {firmware}; {build}"))
}

/// A device's words without the characters that a terminal would take for commands.
pub fn printable(text: &str) -> String {
    text.replace(|character: char| character.is_control() && !matches!(character, '\n' | '\t'), "\u{fffd}")
}

fn is_given(invocation: &Invocation, id: &str) -> bool {
    let matches = invocation.matches;
    matches.ids().any(|known| known == id) && matches.value_source(id) == Some(ValueSource::CommandLine)
}

/// The game's options that are on the command line: those that only choose content, or the others.
fn given_options(invocation: &Invocation, for_content: bool) -> Vec<(String, String)> {
    let mut given = Vec::new();
    for set in invocation.game.options.iter().filter(|set| set.is_for_content == for_content) {
        let declared = (set.add_to)(clap::Command::new(""));
        for option in declared.get_arguments().filter(|option| is_given(invocation, option.get_id().as_str()))
        {
            given.extend(invocation.options.iter().filter(|(name, _)| name == option_name(option)).cloned());
        }
    }
    given
}
