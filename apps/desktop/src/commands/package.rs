//! The `package` command.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use grapnel_hal::{Image, Screen, Size};
use grapnel_package::{Desktop, LinkKey, Picture, Request, Target, Toolchain};
use grapnel_runtime::Page;

use super::conform;
use crate::args::BackendArgs;
use crate::unattended::FrameArgs;
use crate::{Invocation, Outcome, PackSource};

/// The file in a game's folder that its packages take their icon from.
const ICON: &str = "icon.png";
/// Five seconds in, the autopilot has something to show.
const PICTURE_TICK: u32 = 300;

/// Build the game for a console or the web
#[derive(clap::Args)]
pub struct Args {
    /// psp, vita, n3ds, ipod or web
    #[arg(required_unless_present = "print_toolchain")]
    target: Option<Target>,
    /// The folder to write [default: dist/TARGET in the game's workspace]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// A pack from the `cook` command, in place of the game's content
    #[arg(long, value_name = "FILE")]
    pack: Option<PathBuf>,
    /// For the Vita, a folder of shaders that a console has compiled, to ship with the game
    #[arg(long, value_name = "DIR")]
    shaders: Option<PathBuf>,
    /// Give a console's package a link, by which `link` and `--device` reach it
    #[arg(long)]
    link: bool,
    /// Use the key in this file in place of a new one; it is made if the file is missing
    #[arg(long, value_name = "FILE", requires = "link")]
    link_key: Option<PathBuf>,
    /// Install the compiler for cross builds if need be, print its folder, and package nothing
    #[arg(long, exclusive = true)]
    print_toolchain: bool,
}

pub fn run(args: Args, invocation: &Invocation) -> Result<Outcome> {
    let Some(target) = args.target else {
        println!("{}", Toolchain::cross()?.bin().display());
        return Ok(Outcome::Fine);
    };
    let apps = invocation.game.apps;
    let app = match &args.pack {
        Some(path) => apps.for_pack(&PackSource::file(path).load(&invocation.files)?),
        None => apps.game,
    };
    let folder = Path::new(app.origin.folder);
    let icon = folder.join(ICON);
    let request = Request {
        info: app.program.info,
        is_viewer: app.program.info.id != apps.game.program.info.id,
        folder,
        app: app.origin.app_type,
        icon: icon.exists().then_some(&icon),
        pack: args.pack.as_deref(),
        shaders: args.shaders.as_deref(),
        link: args.link.then(|| args.link_key.as_deref().map_or(LinkKey::New, LinkKey::File)),
        out: args.out.as_deref(),
        desktop: &ForPackager(invocation),
    };
    grapnel_package::package(target, &request)?;
    Ok(Outcome::Fine)
}

/// Cooks and draws the game for the packager.
struct ForPackager<'a>(&'a Invocation<'a>);

impl Desktop for ForPackager<'_> {
    fn cook(&self, profile: &str) -> Result<Vec<u8>> {
        let pack = PackSource::from(self.0.game_source(profile)?).load(&self.0.files)?;
        Ok(pack.bytes().to_vec())
    }

    fn draw(&self, pack: &Path, picture: Picture, size: Size) -> Result<Image> {
        let frame = FrameArgs {
            tick: PICTURE_TICK,
            size: Some(size),
            screen: (picture == Picture::Emblem).then_some(Page::Emblem),
            no_ui: picture == Picture::Backdrop,
            ..FrameArgs::default()
        };
        let soft = BackendArgs { backend: Some("soft".into()), like: None };
        let device = &mut soft.open(&self.0.registry)?;
        let pack = PackSource::file(pack).load(&self.0.files)?;
        let mut run =
            self.0.launcher().start(pack, &frame, device).context("the game does not run on its pack")?;
        let list = run.whole_frame(device)?;
        device.submit(list)?;
        Ok(device.picture([Screen::Main])?)
    }

    fn export_cases(&self, backend: &str, profile: &str, folder: &Path) -> Result<()> {
        conform::export_suite(self.0, backend, profile, folder)
    }
}
