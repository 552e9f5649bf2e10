//! Finds or cooks the pack that a command runs on.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use grapnel_cook::cache::{self, Cache};
use grapnel_cook::{Profile, Watcher};
use grapnel_scene::Pack;
use indicatif::{ProgressBar, ProgressStyle};
use town_cook::{HousesError, Recipe, TownProfile};

use crate::files::Files;

/// Chooses a town and the device to cook it for.
#[derive(clap::Args, Clone)]
pub struct TownArgs {
    /// The device to cook for: desktop, vita, psp, n3ds, ipod or FILE.toml
    #[arg(long, value_name = "NAME", default_value = "desktop")]
    pub profile: String,
    /// The number that the town grows from
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// How many houses it has, up to ten times the default
    #[arg(long, value_name = "N", default_value_t = Recipe::USUAL_HOUSES)]
    pub houses: u32,
}

impl TownArgs {
    pub fn recipe(&self) -> Result<Recipe, HousesError> {
        Recipe::new(self.seed, self.houses)
    }
}

/// Chooses the world.
#[derive(clap::Args, Clone)]
pub struct WorldArgs {
    #[command(flatten)]
    pub town: TownArgs,
    /// A pack from `grapnel cook`, in place of a town
    #[arg(long, value_name = "FILE", conflicts_with_all = ["profile", "seed", "houses"])]
    pub pack: Option<PathBuf>,
    /// What decides that something in range is not drawn
    #[arg(long, value_enum, value_name = "KIND", default_value_t)]
    pub visibility: Visibility,
}

#[derive(clap::ValueEnum, Clone, Copy, Default)]
pub enum Visibility {
    /// It is outside the view, faces away or is hidden
    #[default]
    Cooked,
    /// It is outside the view
    Frustum,
}

impl From<Visibility> for grapnel_scene::Visibility {
    fn from(visibility: Visibility) -> Self {
        match visibility {
            Visibility::Cooked => Self::Cooked,
            Visibility::Frustum => Self::Frustum,
        }
    }
}

impl WorldArgs {
    /// Reads the pack, or finds the town in the cache, cooking it on first use.
    pub fn load(&self, files: &Files) -> Result<Pack> {
        match &self.pack {
            Some(path) => read_pack(path, files),
            None => cached_town(&read_profile(&self.town.profile, files)?, self.town.recipe()?),
        }
    }
}

/// Finds a town in the cache, cooking it on first use.
pub fn cached_town(profile: &TownProfile, recipe: Recipe) -> Result<Pack> {
    let cache = Cache::default();
    let found =
        with_progress(&profile.device, |watcher| town_cook::cached(&cache, profile, recipe, watcher))?;
    if let Some(error) = found.not_kept {
        let folder = cache.folder.display();
        eprintln!("warning: cannot keep the town in {folder}: {error}; GRAPNEL_CACHE names another folder");
    }
    Ok(found.pack)
}

/// A built-in profile, or the one in the file of this name.
pub fn read_profile(name: &str, files: &Files) -> Result<TownProfile> {
    if let Some(path) = Profile::file(name) {
        files.input(path)?;
    }
    Ok(TownProfile::named(name)?)
}

pub fn read_pack(path: &Path, files: &Files) -> Result<Pack> {
    files.input(path)?;
    cache::read_pack(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Shows a bar on a terminal while `cook` reports progress.
pub fn with_progress<T>(profile: &Profile, cook: impl FnOnce(Watcher) -> T) -> T {
    let style = ProgressStyle::with_template("Cooking for {prefix} {bar:32} {percent:>3}% {msg}");
    let bar = ProgressBar::new(1000)
        .with_style(style.expect("the template is valid"))
        .with_prefix(profile.name.clone());
    let result = cook(&|progress| {
        bar.set_position((progress.done * 1000.0) as u64);
        if bar.message() != progress.pass {
            bar.set_message(progress.pass);
        }
    });
    bar.finish_and_clear();
    result
}
