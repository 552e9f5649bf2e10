//! Makes one lock file out of a game's and a shell's.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use semver::Version;
use serde::{Deserialize, Serialize};

use crate::files;

/// A `Cargo.lock`.
#[derive(Clone, Deserialize, Serialize)]
pub struct Lock {
    version: u32,
    #[serde(rename = "package")]
    pub packages: Vec<Locked>,
}

/// One package of a lock file.
#[derive(Clone, Deserialize, Serialize)]
pub struct Locked {
    pub name: String,
    pub version: Version,
    /// Where it is fetched from. A package in a plain folder has none.
    pub source: Option<String>,
    checksum: Option<String>,
    #[serde(default)]
    dependencies: Vec<String>,
}

impl Lock {
    pub fn read(path: &Path) -> Result<Self> {
        files::read_toml(path)
    }

    /// Says that this lock file's own packages are fetched from `source`, which is where the lock file came from.
    pub fn set_own_source(&mut self, source: Option<&str>) {
        for package in self.packages.iter_mut().filter(|package| package.source.is_none()) {
            package.source = source.map(Into::into);
        }
    }

    /// Has every package of both, with one of any two versions that cargo would not build together.
    ///
    /// The game chooses for what its library is built from, so that its rules give the same bits as on the desktop.
    /// The shell chooses for the rest, which the game's lock file has only for the desktop's sake.
    pub fn merge(game: &Self, shell: &Self, library_needs: &BTreeSet<(String, Version)>) -> Self {
        let is_needed =
            |package: &&Locked| library_needs.contains(&(package.name.clone(), package.version.clone()));
        let by_priority = game.packages.iter().filter(is_needed).chain(&shell.packages).chain(&game.packages);
        let mut taken = BTreeSet::new();
        let packages = by_priority.filter(|package| taken.insert(package.slot())).cloned().collect();
        Self { version: game.version.max(shell.version), packages }
    }

    /// A fetched package of this lock file that none of `others` has.
    pub fn find_unknown(&self, others: [&Self; 2]) -> Option<&Locked> {
        let known: BTreeSet<_> =
            others.iter().flat_map(|lock| &lock.packages).map(Locked::identity).collect();
        self.packages.iter().find(|package| package.source.is_some() && !known.contains(&package.identity()))
    }
}

impl Locked {
    fn identity(&self) -> (&str, &Version, Option<&str>) {
        (&self.name, &self.version, self.source.as_deref())
    }

    /// What two packages share if a build can have only one of them: the name, the source but for its commit, and the
    /// part of the version that marks a breaking change.
    fn slot(&self) -> (&str, Option<&str>, [u64; 3]) {
        let series = match self.version {
            Version { major: 0, minor: 0, patch, .. } => [0, 0, patch],
            Version { major: 0, minor, .. } => [0, minor, 0],
            Version { major, .. } => [major, 0, 0],
        };
        (&self.name, self.source.as_deref().and_then(|source| source.split('#').next()), series)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lock(packages: &[&str]) -> Lock {
        let locked = |text: &&str| {
            let mut words = text.split(' ');
            let name = words.next().unwrap().into();
            let version = words.next().unwrap().parse().unwrap();
            Locked {
                name,
                version,
                source: words.next().map(Into::into),
                checksum: None,
                dependencies: vec![],
            }
        };
        Lock { version: 4, packages: packages.iter().map(locked).collect() }
    }

    #[test]
    fn the_game_chooses_for_its_library_and_the_shell_for_the_rest() {
        let game = lock(&["glam 0.34.2 r", "bind 0.2.9 r", "syn 2.0.1 r", "rare 1.0.0 r"]);
        let shell = lock(&["glam 0.34.1 r", "bind 0.2.7 r", "syn 1.0.5 r"]);
        let merged = Lock::merge(&game, &shell, &[("glam".into(), Version::new(0, 34, 2))].into());
        let mut names: Vec<_> =
            merged.packages.iter().map(|it| format!("{} {}", it.name, it.version)).collect();
        names.sort();
        assert_eq!(names, ["bind 0.2.7", "glam 0.34.2", "rare 1.0.0", "syn 1.0.5", "syn 2.0.1"]);
    }

    #[test]
    fn another_version_or_commit_is_unknown() {
        let game = lock(&["glam 0.34.2 r"]);
        let mut shell = lock(&["shell 0.1.0"]);
        shell.set_own_source(Some("git+url#aa"));
        let unknown = |packages| lock(packages).find_unknown([&game, &shell]).map(|it| it.name.clone());
        assert_eq!(unknown(&["glam 0.34.2 r", "shell 0.1.0 git+url#aa", "generated 0.0.0"]), None);
        assert_eq!(unknown(&["glam 0.34.3 r"]).unwrap(), "glam");
        assert_eq!(unknown(&["shell 0.1.0 git+url#bb"]).unwrap(), "shell");
    }
}
