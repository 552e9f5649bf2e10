//! Sends a pack or a program.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use grapnel_hal::Bytes;
use grapnel_link::desk::{self, Client};
use grapnel_link::message::Upload;
use grapnel_scene::Pack;
use indicatif::{HumanBytes, ProgressBar, ProgressStyle};

use crate::device::{self, Endpoint};
use crate::window::reload::Reloader;
use crate::{Invocation, PackSource};

/// What a PSP's program starts with, and a 3DS's.
const PROGRAM_MAGICS: [&[u8]; 2] = [b"\0PBP", b"3DSX"];
/// The time between two looks for a pack that has been cooked again.
const WATCH_POLL: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
pub struct Args {
    /// A pack, an EBOOT.PBP or a .3dsx [default: the game's content, cooked for the device]
    file: Option<PathBuf>,
    /// The device to cook for, by name or as FILE.toml [default: that of the device's pack]
    #[arg(long, value_name = "NAME", conflicts_with = "file")]
    profile: Option<String>,
    /// Go on, and push the pack again whenever one of its files changes
    #[arg(long)]
    watch: bool,
}

impl Args {
    pub fn run(self, mut connection: Client, endpoint: &Endpoint, invocation: &Invocation) -> Result<()> {
        let client = &mut connection;
        let source = match &self.file {
            Some(path) => {
                let bytes = invocation.files.read(path)?;
                if PROGRAM_MAGICS.iter().any(|magic| bytes.starts_with(magic)) {
                    ensure!(!self.watch, "--watch follows a pack, and {} is a program", path.display());
                    return push_program(client, &Bytes::copy_of(&bytes))
                        .with_context(|| path.display().to_string());
                }
                PackSource::file(path)
            }
            None => {
                let (own, other) = (invocation.game.id(), device::printable(&client.identity().game));
                ensure!(own == other, "this program cooks {own}, and the device is running {other}");
                let profile = self.profile.or(device::profile_of(client)?);
                invocation
                    .game_source(&profile.context("the device's game has stopped, so add --profile")?)?
                    .into()
            }
        };
        if !self.watch {
            return push_pack(client, &source.load(&invocation.files)?)
                .context("the device keeps its old pack");
        }

        // Each push has a connection of its own, so the game may be started again between two.
        drop(connection);
        let (pack, reloader) = Reloader::start(source)?;
        let mut next = Some(Ok(pack));
        loop {
            if let Some(pack) = next
                && let Err(cause) = pack.and_then(|pack| Ok(push_pack(&mut endpoint.connect()?, &pack)?))
            {
                eprintln!("{}", device::printable(&format!("Not reloaded: {cause:#}")));
            }
            std::thread::sleep(WATCH_POLL);
            next = reloader.take();
        }
    }
}

fn push_pack(client: &mut Client, pack: &Pack) -> Result<(), desk::Error> {
    let figures =
        with_progress(client, pack.bytes().len(), |client, progress| client.push_pack(pack, progress))?;
    println!("Reloaded: {figures}");
    Ok(())
}

fn push_program(client: &mut Client, program: &Bytes) -> Result<()> {
    let figures = with_progress(client, program.len(), |client, progress| {
        client.upload_whole(Upload::Program, program, progress)
    })?;
    println!("The new program runs from the next start: {figures}");
    Ok(())
}

/// Shows a bar while a file of `len` bytes is sent, and returns what that took, in words.
fn with_progress(
    client: &mut Client,
    len: usize,
    send: impl FnOnce(&mut Client, &dyn Fn(u64)) -> Result<(), desk::Error>,
) -> Result<String, desk::Error> {
    let style = ProgressStyle::with_template("Pushing {bar:32} {bytes}/{total_bytes}")
        .expect("the template is valid");
    let bar = ProgressBar::new(len as u64).with_style(style);
    let start = Instant::now();
    let [_, sent_before] = client.traffic();
    let outcome = send(client, &|done| bar.set_position(done));
    bar.finish_and_clear();
    let [_, sent] = client.traffic();
    let seconds = start.elapsed().as_secs_f64();
    outcome.map(|()| {
        format!("{} sent for {}, in {seconds:.1} s", HumanBytes(sent - sent_before), HumanBytes(len as u64))
    })
}
