//! Makes a new game, and packages any game for a console or the web.
//!
//! [`new_game`] copies a small game under a new name.
//!
//! [`package`] writes a small crate that joins the game's library to the target's shell, builds it with the cross
//! toolchain, and puts the program together with a pack and an icon. It cooks and draws nothing itself: it asks the
//! game's desktop program, through [`Desktop`].

#![forbid(unsafe_code)]

/// Tells the user what is happening. It does not panic if nobody is listening.
macro_rules! say {
    ($($words:tt)*) => { anstream::eprintln!("package: {}", format_args!($($words)*)) };
}

mod files;
mod generated;
mod ipod;
mod job;
mod link;
mod lock;
mod n3ds;
mod names;
mod new;
mod output;
mod pictures;
mod process;
mod project;
mod psp;
mod source;
#[cfg(test)]
mod testing;
mod toolchain;
mod vita;
mod web;

use std::path::Path;
use std::str::FromStr;

use anyhow::{Result, ensure};
use grapnel_runtime::Info;
use grapnel_runtime::hal::{Image, Size, UnknownName};

use self::job::{Job, Platform};
pub use self::link::LinkKey;
pub use self::new::{NewGame, new_game};
use self::output::Output;
use self::project::Project;
pub use self::toolchain::Toolchain;

/// What a game can be packaged for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// A folder for a PSP's Memory Stick.
    Psp,
    /// A VPK for a PS Vita.
    Vita,
    /// A folder for a Nintendo 3DS's SD card.
    N3ds,
    /// An app for an iPod touch with iOS 6.
    Ipod,
    /// A site for any static host.
    Web,
}

impl Target {
    /// Every target.
    pub const ALL: [Self; 5] = [Self::Psp, Self::Vita, Self::N3ds, Self::Ipod, Self::Web];

    /// Its name on the command line. Its shell is the crate `grapnel-NAME`, in the engine's folder `apps/NAME`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Psp => "psp",
            Self::Vita => "vita",
            Self::N3ds => "n3ds",
            Self::Ipod => "ipod",
            Self::Web => "web",
        }
    }
}

impl FromStr for Target {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        let found = Self::ALL.into_iter().find(|target| target.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| UnknownName::new("target", name, Self::ALL.map(Self::name)))
    }
}

/// What to package, and where to put it.
pub struct Request<'a> {
    /// The id and the title, which name the package.
    pub info: Info,
    /// Whether this is the program's viewer. The options in `Cargo.toml`, such as the ids, are its game's alone.
    pub is_viewer: bool,
    /// The folder with the `Cargo.toml` of the game's desktop program.
    pub folder: &'a Path,
    /// The path of the `App` type as that program's code writes it, starting with a library: `coins::Coins`.
    pub app: &'a str,
    /// A picture of any size for the icon. Without one, the icon is the game's emblem page.
    pub icon: Option<&'a Path>,
    /// A pack, known to open, to use in place of cooking one.
    pub pack: Option<&'a Path>,
    /// For the Vita, a folder of shaders that a console has compiled.
    pub shaders: Option<&'a Path>,
    /// The link's key, for a package that is to have a link.
    pub link: Option<LinkKey<'a>>,
    /// The folder to write. Without one it is `dist/TARGET` in the game's workspace.
    pub out: Option<&'a Path>,
    /// What cooks and draws the game.
    pub desktop: &'a dyn Desktop,
}

/// The work that the packager asks of the game's desktop program.
pub trait Desktop {
    /// Cooks the game's pack for the built-in profile with this name.
    fn cook(&self, profile: &str) -> Result<Vec<u8>>;

    /// Draws the main screen of the game, playing the pack in the file `pack`.
    fn draw(&self, pack: &Path, picture: Picture, size: Size) -> Result<Image>;

    /// Writes the conformance cases that a backend supports into `folder`, for a device to replay.
    fn export_cases(&self, backend: &str, profile: &str, folder: &Path) -> Result<()>;
}

/// A picture of the game for a launcher.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Picture {
    /// The emblem page, which has the game's title over its world.
    Emblem,
    /// A frame of play with no interface.
    Backdrop,
}

/// Packages a game. Everything that can be checked quickly is checked before anything is cooked or built.
pub fn package(target: Target, request: &Request) -> Result<()> {
    ensure!(request.shaders.is_none() || target == Target::Vita, "--shaders is only for the Vita");
    ensure!(request.link.is_none() || target != Target::Web, "--link is only for the consoles");
    let project = Project::open(request.folder, request.app)?;
    let default_out = project.default_out().join(target.name());
    let output = Output::claim(request.out.unwrap_or(&default_out), request.info.id)?;
    let job = Job::new(target, request, project)?;
    let platform: Box<dyn Platform> = match target {
        Target::Psp => Box::new(psp::Psp::prepare(&job)?),
        Target::Vita => Box::new(vita::Vita::prepare(&job)?),
        Target::N3ds => Box::new(n3ds::N3ds::prepare()?),
        Target::Ipod => Box::new(ipod::Ipod::prepare(&job)?),
        Target::Web => Box::new(web::Web::prepare()?),
    };

    let _lock = job.start()?;
    let staged = job.scratch().join("out");
    files::create_folder(&staged)?;
    platform.assemble(&job, &staged)?;
    let link_step =
        job.link.as_ref().map(|link| link.write_for_desk(&job, &staged, output.shown())).transpose()?;
    output.replace_with(&staged)?;
    say!("{}", platform.next_step(&job, output.shown()));
    if let Some(step) = link_step {
        say!("{step}");
    }
    Ok(())
}
