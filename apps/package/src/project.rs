//! What cargo knows of a game: its crates, where its engine came from, and its folders.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use semver::Version;
use serde::Deserialize;

use crate::{Target, files, process};

const RUNTIME: &str = "grapnel-runtime";
const DESKTOP: &str = "grapnel-desktop";

/// A game's source code.
pub struct Project {
    /// The package with the desktop program.
    pub program: Package,
    /// The package with the `App`, which is often the same one.
    pub library: Package,
    /// The engine's runtime, which shows where the rest of the engine is.
    pub runtime: Package,
    /// The name that the path of the `App` starts with.
    pub library_name: String,
    /// The path of the `App`.
    pub app: String,
    /// The name and version of each package that the library is built from.
    pub library_needs: BTreeSet<(String, Version)>,
    pub options: Options,
    pub workspace: PathBuf,
    /// Where builds go.
    pub target: PathBuf,
}

/// The table `[package.metadata.grapnel]` of the game's program.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Options {
    pub vita_title_id: Option<String>,
    pub ios_bundle_id: Option<String>,
    /// Whether the packages for the PSP and the 3DS come with the conformance suite.
    pub conformance: bool,
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    resolve: Resolve,
    workspace_root: PathBuf,
    target_directory: PathBuf,
}

/// A package, as `cargo metadata` describes it.
#[derive(Clone, Deserialize)]
pub struct Package {
    id: String,
    pub name: String,
    pub version: Version,
    /// The registry or git repository, as a lock file names it. A package in a plain folder has none.
    pub source: Option<String>,
    pub description: Option<String>,
    pub authors: Vec<String>,
    pub manifest_path: PathBuf,
    dependencies: Vec<Dependency>,
    targets: Vec<Crate>,
    metadata: serde_json::Value,
}

#[derive(Clone, Deserialize)]
struct Dependency {
    name: String,
    /// An ordinary dependency has no kind.
    kind: Option<String>,
    optional: bool,
    target: Option<String>,
}

#[derive(Clone, Deserialize)]
struct Crate {
    name: String,
    kind: Vec<String>,
    src_path: PathBuf,
}

#[derive(Deserialize)]
struct Resolve {
    root: String,
    nodes: Vec<Node>,
}

#[derive(Deserialize)]
struct Node {
    id: String,
    deps: Vec<Edge>,
}

#[derive(Deserialize)]
struct Edge {
    /// What code calls the dependency.
    name: String,
    pkg: String,
    dep_kinds: Vec<EdgeKind>,
}

#[derive(Deserialize)]
struct EdgeKind {
    kind: Option<String>,
}

impl Project {
    /// Reads the project of the program in `folder`, which names its `App` by the path `app`.
    pub fn open(folder: &Path, app: &str) -> Result<Self> {
        let app: String = app.split_whitespace().collect();
        let app = app.trim_start_matches("::");
        let not_in_library = || {
            format!(
                "only a game in a library can be packaged, and the path `{app}` does not start with one. Put the type in \
                 src/lib.rs, as `grapnel new` does, and name it in full, as in `game!(coins::Coins)`"
            )
        };
        let (library_name, _) = app.split_once("::").with_context(not_in_library)?;

        let manifest = folder.join("Cargo.toml");
        ensure!(
            manifest.is_file(),
            "packaging builds the game from its source, which is no longer in {}",
            folder.display()
        );
        let mut cargo = process::host_cargo();
        cargo
            .args(["metadata", "--format-version", "1", "--filter-platform", "host-tuple"])
            .current_dir(folder);
        // Cargo would take a relative path from the other folder.
        let chosen_target = files::from_environment("CARGO_TARGET_DIR");
        let metadata: Metadata = serde_json::from_str(&process::output(&mut cargo)?)?;

        let program = metadata.package(&metadata.resolve.root)?;
        let library = if program.library().is_some_and(|library| library.name == library_name) {
            program
        } else {
            let edge = metadata.edges(program).find(|edge| edge.name == library_name);
            metadata.package(&edge.with_context(not_in_library)?.pkg)?
        };
        library.check_portable()?;
        let needs = metadata.needs(library)?;
        let runtime = needs.iter().find(|package| package.name == RUNTIME);
        let runtime = runtime.with_context(|| format!("{} does not depend on {RUNTIME}", library.name))?;
        let options = Option::<Options>::deserialize(&program.metadata["grapnel"])
            .with_context(|| format!("{}: [package.metadata.grapnel]", manifest.display()))?;

        let target = match chosen_target {
            Some(target) => target,
            None if files::is_cargo_checkout(&metadata.workspace_root) => files::cache()?.join("target"),
            None => metadata.target_directory.clone(),
        };
        Ok(Self {
            program: program.clone(),
            library: library.clone(),
            runtime: (*runtime).clone(),
            library_name: library_name.into(),
            app: app.into(),
            library_needs: needs
                .iter()
                .map(|package| (package.name.clone(), package.version.clone()))
                .collect(),
            options: options.unwrap_or_default(),
            workspace: metadata.workspace_root.clone(),
            target,
        })
    }

    /// The folder of a shell's source, in the copy of the engine that the game uses.
    pub fn shell_folder(&self, target: Target) -> PathBuf {
        self.runtime.folder().with_file_name(target.name())
    }

    /// The `dist` folder of the workspace, or of the current folder if the workspace is cargo's own copy.
    pub fn default_out(&self) -> PathBuf {
        if files::is_cargo_checkout(&self.workspace) { "dist".into() } else { self.workspace.join("dist") }
    }

    /// Refuses a library that asks for `std`, which `device` does not have.
    pub fn check_no_std(&self, device: &str) -> Result<()> {
        let root = &self.library.library().context("the game has no library")?.src_path;
        ensure!(
            is_no_std(&files::read_text(root)?),
            "{} uses std, which {device} does not have. Start the file with #![no_std], and take what it needs from \
             core, alloc and grapnel_runtime",
            root.display()
        );
        Ok(())
    }
}

impl Metadata {
    fn package(&self, id: &str) -> Result<&Package> {
        self.packages
            .iter()
            .find(|package| package.id == id)
            .with_context(|| format!("cargo did not describe {id}"))
    }

    fn edges(&self, package: &Package) -> impl Iterator<Item = &Edge> {
        self.resolve.nodes.iter().filter(|node| node.id == package.id).flat_map(|node| &node.deps)
    }

    /// The packages that `library` is built from, itself included, without the desktop shell.
    fn needs<'a>(&'a self, library: &'a Package) -> Result<Vec<&'a Package>> {
        let mut found = vec![library];
        let mut next = 0;
        while let Some(&package) = found.get(next) {
            for edge in self.edges(package) {
                let used = self.package(&edge.pkg)?;
                let is_for_tests = edge.dep_kinds.iter().all(|edge| edge.kind.as_deref() == Some("dev"));
                if !is_for_tests && used.name != DESKTOP && found.iter().all(|known| known.id != used.id) {
                    found.push(used);
                }
            }
            next += 1;
        }
        Ok(found)
    }
}

impl Package {
    /// The folder with its manifest.
    pub fn folder(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(&self.manifest_path)
    }

    fn library(&self) -> Option<&Crate> {
        self.targets.iter().find(|target| target.kind.iter().any(|kind| kind == "lib" || kind == "rlib"))
    }

    fn check_portable(&self) -> Result<()> {
        let is_always_built =
            |used: &Dependency| used.kind.is_none() && !used.optional && used.target.is_none();
        if self.dependencies.iter().any(|used| used.name == DESKTOP && is_always_built(used)) {
            bail!(
                "{}: the game's library always depends on {DESKTOP}, which builds only for a desktop. Make that \
                 dependency optional and turn it on with a default feature, as `grapnel new` does",
                self.manifest_path.display()
            );
        }
        Ok(())
    }
}

/// Whether a crate's root file turns `std` off, and does not link it again for every build.
fn is_no_std(source: &str) -> bool {
    let lines = source.trim_start_matches('\u{feff}').lines();
    let code: Vec<_> = lines.filter_map(|line| line.split("//").next()).map(str::trim).collect();
    let is_off = code.iter().any(|line| line.contains("no_std"));
    let is_linked =
        code.windows(2).any(|pair| pair[1] == "extern crate std;" && !pair[0].starts_with("#[cfg"));
    is_off && !is_linked
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn std_is_noticed_unless_it_is_conditional() {
        assert!(is_no_std("\u{feff}//! A game.\r\n#![no_std]\r\n"));
        assert!(is_no_std("#![cfg_attr(not(test), no_std)]\n"));
        assert!(is_no_std("#![no_std]\n#[cfg(test)]\nextern crate std;\n"));
        assert!(!is_no_std("// #![no_std]\nuse std::fs;\n"));
        assert!(!is_no_std("#![no_std]\n\nextern crate std;\n"));
    }

    #[test]
    fn a_game_in_one_file_is_refused_before_cargo_is_asked() {
        let error = Project::open(Path::new("nowhere"), "Cube").err().unwrap();
        assert!(error.to_string().contains("only a game in a library"), "{error}");
    }
}
