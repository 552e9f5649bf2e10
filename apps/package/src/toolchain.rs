//! Finds or installs the compiler for cross builds.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::{files, process};

/// The newest compiler that the `psp` crate builds on.
const VERSION: &str = "1.96";
const WASM: &str = "wasm32-unknown-unknown";
/// Where conda-forge puts programs in an environment.
const CONDA_BIN: &str = if cfg!(windows) { r"Library\bin" } else { "bin" };

/// A Rust compiler with the source of its standard library.
#[derive(Clone, Debug)]
pub struct Toolchain {
    pub(crate) bin: PathBuf,
}

impl Toolchain {
    /// The compiler for cross builds: the one that `GRAPNEL_CROSS` names, or else one from rustup or conda-forge,
    /// installed if need be.
    pub fn cross() -> Result<Self> {
        if let Some(bin) = files::from_environment("GRAPNEL_CROSS") {
            let named = Self { bin };
            ensure!(
                named.has_source(),
                "GRAPNEL_CROSS is {}, which is not the bin folder of a Rust toolchain with rust-src",
                named.bin.display()
            );
            return Ok(named);
        }
        Self::of_version(VERSION, &[WASM])
            .context("GRAPNEL_CROSS names no compiler, and none could be fetched")
    }

    /// A stable release, with the standard library built for `targets`, installed if need be.
    pub(crate) fn of_version(version: &str, targets: &[&str]) -> Result<Self> {
        let prefix = files::cache()?.join(format!("rust-{version}"));
        let conda = Self { bin: prefix.join(CONDA_BIN) };
        if conda.has_source() {
            return Ok(conda);
        }
        let missing = format!("cross builds need Rust {version} with rust-src");
        let refusal = match Self::from_rustup(version, targets) {
            Ok(toolchain) => return Ok(toolchain),
            Err(refusal) => refusal,
        };
        ensure!(
            process::is_on_path("micromamba"),
            "{missing}: {refusal:#}\nInstall rustup from https://rustup.rs or micromamba, either of which can fetch it"
        );
        say!("installing Rust {version} from conda-forge in {}", prefix.display());
        let mut create = Command::new("micromamba");
        create.args(["create", "-qy", "-c", "conda-forge", "-p"]).arg(&prefix);
        create.args(["rust", "rust-src"].map(|name| format!("{name}={version}")));
        create.args(targets.iter().map(|target| format!("rust-std-{target}={version}")));
        process::run(&mut create).context(missing)?;
        Ok(conda)
    }

    /// One of rustup's toolchains, with the standard library built for `targets`. The network is used only to install it.
    fn from_rustup(name: &str, targets: &[&str]) -> Result<Self> {
        ensure!(process::is_on_path("rustup"), "rustup is missing");
        let find = || -> Result<Self> {
            let mut which = Command::new("rustup");
            which.args(["which", "--toolchain", name, "cargo"]).env("RUSTUP_AUTO_INSTALL", "0");
            let mut bin = PathBuf::from(process::output(&mut which)?.trim_end());
            bin.pop();
            Ok(Self { bin })
        };
        if let Ok(found) = find()
            && found.has_source()
            && targets.iter().all(|target| found.libraries().join(target).is_dir())
        {
            return Ok(found);
        }

        say!("asking rustup for Rust {name}");
        let mut install = Command::new("rustup");
        install.args(["toolchain", "install", name, "--no-self-update", "--profile", "minimal"]);
        install.args(["--component", "rust-src,clippy"]);
        install.args(targets.iter().flat_map(|target| ["--target", target]));
        process::run(&mut install)?;
        find()
    }

    /// The folder with its `cargo` and `rustc`.
    pub fn bin(&self) -> &Path {
        &self.bin
    }

    /// Its cargo, with unstable flags such as `-Zbuild-std` allowed.
    pub(crate) fn cargo(&self) -> Result<Command> {
        let mut cargo = Command::new(self.bin.join("cargo"));
        process::prepend_path(&mut cargo, &[&self.bin])?;
        cargo.env("RUSTC", self.bin.join("rustc")).env("RUSTC_BOOTSTRAP", "1");
        // These are meant for the desktop, and would override what a shell depends on.
        for (variable, _) in env::vars_os() {
            let name = variable.to_string_lossy();
            if name.starts_with("CARGO_PROFILE_")
                || name.ends_with("RUSTFLAGS")
                || name == "CARGO_BUILD_TARGET"
            {
                cargo.env_remove(&variable);
            }
        }
        Ok(cargo)
    }

    fn libraries(&self) -> PathBuf {
        self.bin.join("../lib/rustlib")
    }

    fn has_source(&self) -> bool {
        process::is_in(&self.bin, "cargo") && self.libraries().join("src").is_dir()
    }
}
