//! The copy of the engine that a new game depends on.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use toml::Table;

use crate::files;
use crate::lock::Lock;
use crate::source::{self, Git};

pub struct Engine {
    place: Place,
    /// The text of its `Cargo.lock`.
    pub lock: String,
}

#[derive(Debug, PartialEq)]
enum Place {
    Folder(PathBuf),
    Git { url: String, commit: String },
}

/// `.crates.toml`, in which cargo lists what it has installed. Each key is `NAME VERSION (SOURCE)`.
#[derive(Deserialize)]
struct Installed {
    v1: BTreeMap<String, toml::Value>,
}

impl Engine {
    pub fn in_folder(folder: &Path) -> Result<Self> {
        let has = |name| folder.join("apps").join(name).join("Cargo.toml").is_file();
        ensure!(has("runtime") && has("desktop"), "{} is not a checkout of Grapnel", folder.display());
        let lock = files::read_text(&folder.join("Cargo.lock"))?;
        Ok(Self { place: Place::Folder(files::canonical(folder)?), lock })
    }

    /// The checkout that this program was built in, or the commit that `cargo install --git` built it from.
    pub fn of_this_program() -> Result<Self> {
        let built_in =
            Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).context("no engine is known")?;
        if built_in.is_dir() && !files::is_cargo_checkout(built_in) {
            return Self::in_folder(built_in);
        }
        // Cargo may delete its own checkout at any time, so the game cannot depend on that folder.
        let program = std::env::current_exe()?;
        let roots = program.ancestors().nth(2).map(Path::to_path_buf).into_iter().chain(files::cargo_home());
        let mut lists = roots.filter_map(|root| files::read_toml(&root.join(".crates.toml")).ok());
        let place = lists.find_map(|installed| find_commit(&installed, built_in)).with_context(|| {
            format!(
                "cannot tell where the engine that was in {} is now; name a checkout of it with --engine",
                built_in.display()
            )
        })?;
        Ok(Self { place, lock: include_str!("../../../../Cargo.lock").into() })
    }

    /// How a manifest depends on the crate in the engine's folder `apps/NAME`.
    pub fn dependency(&self, name: &str) -> Result<Table> {
        match &self.place {
            Place::Folder(folder) => source::dependency(None, &folder.join("apps").join(name)),
            Place::Git { url, commit } => Ok(toml::toml! { git = (url.as_str()) rev = (commit.as_str()) }),
        }
    }

    /// The names of the crates that the engine fetches.
    pub fn crates(&self) -> Result<Vec<String>> {
        let lock: Lock = toml::from_str(&self.lock).context("cannot read the engine's Cargo.lock")?;
        Ok(lock
            .packages
            .into_iter()
            .filter(|package| package.source.is_some())
            .map(|package| package.name)
            .collect())
    }
}

/// The installed commit that `checkout` held. Cargo names a checkout after the start of its commit.
fn find_commit(installed: &Installed, checkout: &Path) -> Option<Place> {
    let start = checkout.file_name()?.to_str()?;
    let sources = installed.v1.keys().filter_map(|key| key.split_once(" (")?.1.strip_suffix(')'));
    let git = sources.filter_map(Git::parse).find(|git| git.commit.starts_with(start))?;
    Some(Place::Git { url: git.url.into(), commit: git.commit.into() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_installed_program_finds_its_commit() {
        let installed = toml::from_str(
            r#"[v1]
            "another 1.0.0 (git+file:///another#0123456789)" = ["another"]
            "grapnel 0.1.0 (git+file:///my%20(old)%20engine?branch=main#abcdef0123)" = ["grapnel"]
            "local 1.0.0 (path+file:///local)" = ["local"]"#,
        );
        let find = |checkout| find_commit(installed.as_ref().unwrap(), Path::new(checkout));
        let expected = Place::Git { url: "file:///my%20(old)%20engine".into(), commit: "abcdef0123".into() };
        assert_eq!(find("git/checkouts/engine-1f/abcdef0"), Some(expected));
        assert_eq!(find("src/grapnel"), None);
    }
}
