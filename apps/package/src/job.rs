//! What the packaging of every target has to hand.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use grapnel_runtime::hal::Size;
use image::RgbaImage;

use crate::link::Link;
use crate::project::{Options, Project};
use crate::{Picture, Request, Target, files, names, pictures};

/// The file that every shell reads its pack from.
pub const PACK: &str = "world.pack";

/// One target's way to package. Each is made by a `prepare` function, which refuses what is sure to fail and then
/// finds the tools.
pub trait Platform {
    /// Builds the game, and fills the empty folder `staged` with the package.
    fn assemble(&self, job: &Job, staged: &Path) -> Result<()>;

    /// Tells the user what to do with the package, which is now in the folder `out`.
    fn next_step(&self, job: &Job, out: &Path) -> String;
}

/// One game being packaged for one target.
pub struct Job<'a> {
    pub target: Target,
    pub request: &'a Request<'a>,
    pub project: Project,
    pub link: Option<Link>,
    icon: Option<RgbaImage>,
}

impl<'a> Job<'a> {
    pub fn new(target: Target, request: &'a Request<'a>, mut project: Project) -> Result<Self> {
        if request.is_viewer {
            project.options = Options::default();
        }
        let link = request.link.map(|key| Link::new(key, &project)).transpose()?;
        Ok(Self { target, request, project, link, icon: request.icon.map(pictures::open).transpose()? })
    }

    /// Empties [`Self::scratch`]. Another run for this game and target waits until the result is dropped.
    pub fn start(&self) -> Result<File> {
        files::create_folder(&self.work())?;
        let path = self.work().join("lock");
        let lock = File::create(&path).with_context(|| format!("cannot write {}", path.display()))?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            say!("waiting for another run that is packaging this game");
            lock.lock()?;
        }
        let scratch = self.scratch();
        if scratch.exists() {
            fs::remove_dir_all(&scratch).with_context(|| format!("cannot remove {}", scratch.display()))?;
        }
        files::create_folder(&scratch)?;
        Ok(lock)
    }

    /// A folder for this game and target that lasts between runs.
    pub fn work(&self) -> PathBuf {
        self.project.target.join("package").join(self.target.name()).join(self.id())
    }

    /// A folder for this run's own files.
    pub fn scratch(&self) -> PathBuf {
        self.work().join("scratch")
    }

    pub fn id(&self) -> &str {
        self.request.info.id
    }

    /// The title on one line, cut to at most `most_bytes` of UTF-8.
    pub fn title(&self, most_bytes: usize) -> String {
        let title = names::one_line(self.request.info.title, most_bytes);
        if title.is_empty() { names::capitalised(self.id()) } else { title }
    }

    /// Writes the pack that the user gave, or else one cooked for `profile`. A link's key goes beside it.
    pub fn write_pack(&self, profile: &str, path: &Path) -> Result<()> {
        let bytes = match self.request.pack {
            Some(given) => files::read(given)?,
            None => self.request.desktop.cook(profile)?,
        };
        if let Some(link) = &self.link {
            link.write_beside(path)?;
        }
        files::write(path, bytes)
    }

    /// The game's icon fitted into `size` with clear margins, or else its emblem page with the pack in the file `pack`.
    pub fn icon(&self, pack: &Path, size: Size) -> Result<RgbaImage> {
        match &self.icon {
            Some(icon) => Ok(pictures::fit(icon, size)),
            None => self.picture(pack, Picture::Emblem, size),
        }
    }

    /// A picture of the game, playing the pack in the file `pack`.
    pub fn picture(&self, pack: &Path, picture: Picture, size: Size) -> Result<RgbaImage> {
        let image = self.request.desktop.draw(pack, picture, size)?;
        let pixels = (image.size() == size)
            .then(|| RgbaImage::from_raw(size.width, size.height, image.bytes().into()));
        pixels.flatten().context("the game's picture is not of the size that was asked for")
    }
}
