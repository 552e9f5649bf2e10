//! The crate that joins a game's library to a shell.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use toml::{Table, Value, toml};

use crate::job::Job;
use crate::lock::Lock;
use crate::project::Project;
use crate::{Target, Toolchain, files, process, source};

/// What the generated crate builds.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A program with the standard library.
    Program,
    /// A program with neither the standard library nor a `main`.
    BareProgram,
    /// A library of this crate type, such as `staticlib`.
    Library(&'static str),
}

/// A generated crate, with a lock file of versions that the game's and the shell's lock files name.
pub struct Generated {
    /// The crate's name, from which the names of its built files come.
    pub name: String,
    folder: PathBuf,
    shell_folder: PathBuf,
    builds: PathBuf,
    toolchain: Toolchain,
    /// What a linked program says that it was built from.
    build: Option<String>,
}

impl Generated {
    /// Writes the crate under the game's target folder.
    pub fn write(job: &Job, kind: Kind, toolchain: &Toolchain) -> Result<Self> {
        let project = &job.project;
        let generated = Self {
            name: format!("packaged_{}", job.id().replace('-', "_")),
            folder: job.work().join("crate"),
            shell_folder: project.shell_folder(job.target),
            builds: project.target.join("cross"),
            toolchain: toolchain.clone(),
            build: job.link.as_ref().map(|link| link.build.clone()),
        };
        let mut manifest = manifest(&generated.name, project, job.target, kind)?;
        if job.link.is_some() {
            let features = [format!("grapnel-{}/link", job.target.name())];
            manifest.extend(toml! { features = { default = (features.to_vec()) } });
        }
        files::write_if_changed(&generated.folder.join("Cargo.toml"), &toml::to_string(&manifest)?)?;
        files::write_if_changed(&generated.folder.join("root.rs"), &code(&project.app, job.target, kind))?;
        generated.lock(project)?;
        Ok(generated)
    }

    /// A cargo command, such as `build`, for a release of this crate with the shell's own configuration.
    pub fn cargo(&self, subcommand: &str) -> Result<Command> {
        let mut cargo = self.toolchain.cargo()?;
        cargo.current_dir(&self.folder).args([subcommand, "--release", "--locked"]);
        // Unlike flags that name each path, trimming is the same for every game, so games share what is built.
        cargo.args(["-Ztrim-paths", "--config", "profile.release.trim-paths='all'"]);
        cargo.envs(self.build.as_ref().map(|build| ("GRAPNEL_BUILD", build)));
        cargo.arg("--target-dir").arg(&self.builds);
        let config = self.shell_folder.join(".cargo/config.toml");
        if config.exists() {
            cargo.arg("--config").arg(config);
        }
        Ok(cargo)
    }

    /// The path of a file that cargo has built for the target `triple`.
    pub fn built(&self, triple: &str, file: &str) -> PathBuf {
        self.builds.join(triple).join("release").join(file)
    }

    fn lock(&self, project: &Project) -> Result<()> {
        let game_path = project.workspace.join("Cargo.lock");
        let shell_path = self.shell_folder.join("Cargo.lock");
        let game = Lock::read(&game_path)?;
        let mut shell = Lock::read(&shell_path)?;
        shell.set_own_source(project.runtime.source.as_deref());
        let path = self.folder.join("Cargo.lock");
        files::write(&path, toml::to_string(&Lock::merge(&game, &shell, &project.library_needs))?)?;

        // Cargo drops what is unused and keeps every version that fits.
        let mut update = self.toolchain.cargo()?;
        process::run(update.current_dir(&self.folder).args(["update", "--workspace", "--quiet"]))?;
        if let Some(unknown) = Lock::read(&path)?.find_unknown([&game, &shell]) {
            bail!(
                "the build would use {} {}, which neither {} nor {} names. Run `cargo update {}` in the game if it has an \
                 older version than the shell needs",
                unknown.name,
                unknown.version,
                game_path.display(),
                shell_path.display(),
                unknown.name,
            );
        }
        Ok(())
    }
}

fn code(app: &str, target: Target, kind: Kind) -> String {
    let attributes = if kind == Kind::BareProgram { "#![no_std]\n#![no_main]\n" } else { "" };
    format!("{attributes}grapnel_{}::main!({app});\n", target.name())
}

fn manifest(name: &str, project: &Project, target: Target, kind: Kind) -> Result<Table> {
    let mut manifest = toml! {
        [package]
        name = name
        version = "0.0.0"
        edition = "2024"

        [workspace]
    };
    manifest.extend(match kind {
        Kind::Library(crate_type) => toml! { lib = { path = "root.rs", crate-type = [crate_type] } },
        Kind::Program | Kind::BareProgram => toml! { bin = [{ name = name, path = "root.rs" }] },
    });

    let mut game = source::dependency(project.library.source.as_deref(), project.library.folder())?;
    game.insert("package".into(), project.library.name.as_str().into());
    game.insert("default-features".into(), false.into());
    let shell_folder = project.shell_folder(target);
    let shell = source::dependency(project.runtime.source.as_deref(), &shell_folder)?;
    let dependencies = [(project.library_name.clone(), game), (format!("grapnel-{}", target.name()), shell)];
    let dependencies: Table = dependencies.into_iter().map(|(name, table)| (name, table.into())).collect();
    manifest.insert("dependencies".into(), dependencies.into());

    // Cargo reads profiles and patches only from the manifest at the top of a build.
    let mut shell_manifest: Table = files::read_toml(&shell_folder.join("Cargo.toml"))?;
    manifest.extend(shell_manifest.remove_entry("profile"));
    let mut patches = Table::new();
    add_patches(&mut patches, &shell_folder)?;
    add_patches(&mut patches, &project.workspace)?;
    manifest.insert("patch".into(), patches.into());
    Ok(manifest)
}

/// Adds the `[patch]` tables of the manifest in `folder`, with their paths made absolute.
fn add_patches(patches: &mut Table, folder: &Path) -> Result<()> {
    let mut manifest: Table = files::read_toml(&folder.join("Cargo.toml"))?;
    let Some(Value::Table(sources)) = manifest.remove("patch") else { return Ok(()) };
    for (source, crates) in sources {
        let all =
            patches.entry(source).or_insert(Table::new().into()).as_table_mut().context("a bad patch")?;
        for (name, mut patch) in crates.try_into::<Table>()? {
            if let Some(Value::String(path)) = patch.get_mut("path") {
                *path = files::text(&folder.join(&path))?.into();
            }
            all.insert(name, patch);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    #[test]
    fn the_shell_brings_its_profile_and_both_bring_their_patches() {
        let fixture = Fixture::new();
        let shell = "[profile.release]\nlto = true\n[patch.crates-io]\nshim = { path = 'shim' }";
        files::write(&fixture.path("engine/n3ds/Cargo.toml"), shell).unwrap();
        let project = fixture.project();
        fixture.append_to_manifest("[patch.crates-io]\nglam = { path = '../glam' }");

        let manifest = manifest("packaged", &project, Target::N3ds, Kind::Program).unwrap();
        let manifest: Table = toml::to_string(&manifest).unwrap().parse().unwrap();
        let path = |table: &Value| PathBuf::from(table["path"].as_str().unwrap());
        assert_eq!(manifest["profile"]["release"]["lto"].as_bool(), Some(true));
        assert_eq!(path(&manifest["patch"]["crates-io"]["shim"]), fixture.path("engine/n3ds/shim"));
        assert_eq!(path(&manifest["patch"]["crates-io"]["glam"]), fixture.game().join("../glam"));
        assert_eq!(path(&manifest["dependencies"]["grapnel-n3ds"]), fixture.path("engine/n3ds"));
        assert_eq!(path(&manifest["dependencies"]["red_fox"]), fixture.game());
        assert_eq!(manifest["dependencies"]["red_fox"]["default-features"].as_bool(), Some(false));
    }
}
