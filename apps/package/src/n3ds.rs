//! A folder for the Homebrew Launcher of a 3DS.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use grapnel_runtime::hal::Size;

use crate::generated::{Generated, Kind};
use crate::job::{Job, PACK, Platform};
use crate::{Toolchain, files, names, pictures, process};

const TRIPLE: &str = "armv6k-nintendo-3ds";
/// The 3DS's standard library does not build on the compiler of the other cross builds.
const RUST: &str = "1.95";
/// The launcher has 64 UTF-16 units for a name and 128 for a description, with the zero that ends each. A unit takes at
/// least a byte of UTF-8.
const MOST_NAME_BYTES: usize = 63;
const MOST_DESCRIPTION_BYTES: usize = 127;

pub struct N3ds {
    devkit: Devkit,
    toolchain: Toolchain,
}

/// The folders of devkitPro, and of its compiler.
struct Devkit {
    pro: PathBuf,
    arm: PathBuf,
}

impl Devkit {
    fn libraries(&self) -> PathBuf {
        self.pro.join("libctru/lib")
    }

    fn tools(&self) -> PathBuf {
        self.pro.join("tools/bin")
    }

    /// Each thing that a build needs and this machine lacks.
    fn missing(&self) -> Vec<String> {
        let mut missing = Vec::new();
        if !process::is_in(&self.arm.join("bin"), "arm-none-eabi-gcc") {
            missing.push(format!("devkitARM, in {}", self.arm.display()));
        }
        for library in ["libctru.a", "libcitro3d.a"] {
            if !self.libraries().join(library).is_file() {
                missing.push(format!("{library}, in {}", self.libraries().display()));
            }
        }
        for program in ["3dsxtool", "smdhtool", "clang"] {
            if !process::is_in(&self.tools(), program) && !process::is_on_path(program) {
                missing.push(format!("{program}, on the PATH"));
            }
        }
        missing
    }

    fn add_to(&self, command: &mut Command) -> Result<()> {
        command.env("DEVKITPRO", &self.pro).env("DEVKITARM", &self.arm);
        process::prepend_path(command, &[&self.arm.join("bin"), &self.tools()])
    }
}

impl N3ds {
    pub fn prepare() -> Result<Self> {
        let pro = files::from_environment("DEVKITPRO").unwrap_or_else(|| "/opt/devkitpro".into());
        let arm = files::from_environment("DEVKITARM").unwrap_or_else(|| pro.join("devkitARM"));
        let devkit = Devkit { pro, arm };
        let missing = devkit.missing();
        ensure!(
            missing.is_empty(),
            "the 3DS package needs:\n  {}\ndevkitPro's 3ds-dev group has the 3DS tools: see \
             https://devkitpro.org/wiki/Getting_Started",
            missing.join("\n  ")
        );
        Ok(Self { devkit, toolchain: Toolchain::of_version(RUST, &[])? })
    }

    /// Writes the folder `romfs` and the launcher's entry, `game.smdh`, in the scratch folder.
    fn stage(&self, job: &Job) -> Result<()> {
        let pack = job.scratch().join("romfs").join(PACK);
        job.write_pack("n3ds", &pack)?;
        files::write(&job.scratch().join("icon.png"), pictures::png(&job.icon(&pack, Size::new(48, 48))?)?)?;

        let title = job.title(MOST_NAME_BYTES);
        let library = &job.project.library;
        let description =
            names::one_line(library.description.as_deref().unwrap_or(&title), MOST_DESCRIPTION_BYTES);
        // An author's name is followed by an address, for which the launcher has no room.
        let authors: Vec<_> = library.authors.iter().filter_map(|author| author.split(" <").next()).collect();
        let publisher = if authors.is_empty() {
            title.clone()
        } else {
            names::one_line(&authors.join(", "), MOST_NAME_BYTES)
        };
        let arguments = ["--create", &title, &description, &publisher, "icon.png", "game.smdh"];
        process::run(self.tool(job, "smdhtool")?.args(arguments))
    }

    fn tool(&self, job: &Job, name: &str) -> Result<Command> {
        let mut command = Command::new(name);
        self.devkit.add_to(command.current_dir(job.scratch()))?;
        Ok(command)
    }
}

impl Platform for N3ds {
    fn assemble(&self, job: &Job, staged: &Path) -> Result<()> {
        self.stage(job)?;
        let generated = Generated::write(job, Kind::Program, &self.toolchain)?;
        let mut build = generated.cargo("build")?;
        self.devkit.add_to(&mut build)?;
        // Cargo would warn of the standard library's own source, about which a user can do nothing.
        build.env("CARGO_FUTURE_INCOMPAT_REPORT_FREQUENCY", "never");
        // The standard library calls libctru, so every crate is told of it.
        let flags = format!("-L{}\x1f-lctru", files::text(&self.devkit.libraries())?);
        process::run(build.env("CARGO_ENCODED_RUSTFLAGS", flags).args([
            "--target",
            TRIPLE,
            "-Zbuild-std=std,panic_unwind",
        ]))?;

        let folder = staged.join(job.id());
        files::create_folder(&folder)?;
        let mut convert = self.tool(job, "3dsxtool")?;
        convert.arg(generated.built(TRIPLE, &format!("{}.elf", generated.name)));
        process::run(
            convert
                .arg(folder.join(format!("{}.3dsx", job.id())))
                .args(["--smdh=game.smdh", "--romfs=romfs"]),
        )?;
        if job.project.options.conformance {
            job.request.desktop.export_cases("citro3d", "n3ds", &staged.join("cases"))?;
        }
        Ok(())
    }

    fn next_step(&self, job: &Job, out: &Path) -> String {
        format!("copy {} into the 3ds folder of an SD card", out.join(job.id()).display())
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::Target;
    use crate::testing::Fixture;

    fn devkit(fixture: &Fixture) -> Devkit {
        Devkit { pro: fixture.path("pro"), arm: fixture.path("pro/arm") }
    }

    #[test]
    fn every_missing_part_is_named() {
        let fixture = Fixture::new();
        files::write(&fixture.path("pro/libctru/lib/libctru.a"), "").unwrap();
        let missing = devkit(&fixture).missing();
        assert!(missing[0].starts_with("devkitARM") && missing[1].starts_with("libcitro3d.a"), "{missing:?}");
    }

    #[test]
    fn the_launcher_is_given_the_games_own_words() {
        let fixture = Fixture::new();
        let request = fixture.request("Fox & \"Hen\"");
        let job = fixture.job(Target::N3ds, &request);
        fixture.add_tools("pro/tools/bin", &["smdhtool"]);
        N3ds { devkit: devkit(&fixture), toolchain: fixture.toolchain() }.stage(&job).unwrap();
        assert_eq!(fixture.arguments("smdhtool")[1..4], ["Fox & \"Hen\"", "Runs and jumps", "A studio"]);
        assert_eq!(pictures::open(&job.scratch().join("icon.png")).unwrap().dimensions(), (48, 48));
        assert_eq!(files::read(&job.scratch().join("romfs/world.pack")).unwrap(), b"n3ds");
    }
}
