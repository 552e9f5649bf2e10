//! An app for a jailbroken iPod touch, or without Apple's SDK all that it is linked from.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use grapnel_runtime::hal::Size;

use crate::generated::{Generated, Kind};
use crate::job::{Job, PACK, Platform};
use crate::{Toolchain, files, names, pictures, process};

const TRIPLE: &str = "armv7-apple-ios";
const FRAMEWORKS: [&str; 6] =
    ["AudioToolbox", "CoreGraphics", "Foundation", "OpenGLES", "QuartzCore", "UIKit"];
/// Far more than the home screen shows.
const MOST_TITLE_BYTES: usize = 255;

pub struct Ipod {
    bundle_id: String,
    sdk: Option<Sdk>,
    toolchain: Toolchain,
}

/// Apple's SDK, and a compiler that can link for it.
struct Sdk {
    folder: PathBuf,
    compiler: OsString,
}

impl Ipod {
    pub fn prepare(job: &Job) -> Result<Self> {
        let bundle_id = names::ios_bundle_id(job.id(), job.project.options.ios_bundle_id.as_deref())?;
        let sdk = files::from_environment("IOS_SDK").map(Sdk::open).transpose()?;
        Ok(Self { bundle_id, sdk, toolchain: Toolchain::cross()? })
    }

    /// Fills the app's folder with all but its program.
    fn stage(&self, job: &Job, app: &Path) -> Result<()> {
        let pack = app.join(PACK);
        job.write_pack("ipod", &pack)?;
        for (name, side) in [("Icon.png", 57), ("Icon@2x.png", 114)] {
            files::write(&app.join(name), pictures::png(&job.icon(&pack, Size::new(side, side))?)?)?;
        }
        let version = &job.project.program.version;
        let fields = [
            ("title", &*names::escape_markup(&job.title(MOST_TITLE_BYTES))),
            ("program", &names::capitalised(job.id())),
            ("bundle_id", &self.bundle_id),
            ("version", &format!("{}.{}.{}", version.major, version.minor, version.patch)),
        ];
        files::write(&app.join("Info.plist"), names::fill(include_str!("../templates/Info.plist"), &fields))
    }
}

impl Sdk {
    fn open(folder: PathBuf) -> Result<Self> {
        let has_uikit = folder.join("System/Library/Frameworks/UIKit.framework").is_dir();
        ensure!(has_uikit, "IOS_SDK is {}, which has no UIKit", folder.display());
        let compiler = env::var_os("IOS_CC").unwrap_or_else(|| "clang".into());
        for program in [&compiler.to_string_lossy(), "ldid", "zip"] {
            ensure!(
                process::is_on_path(program),
                "linking and signing the app needs {program}, which is missing"
            );
        }
        Ok(Self { folder, compiler })
    }

    /// Links the program of the app `name` from the files in `staged`, signs it, and writes `NAME.ipa` there.
    fn link(&self, staged: &Path, name: &str, library: &str) -> Result<()> {
        let program = staged.join(format!("Payload/{name}.app/{name}"));
        let mut link = Command::new(&self.compiler);
        link.args(["-target", "armv7-apple-ios6.0", "-fobjc-arc", "-Os", "-Wl,-dead_strip", "-isysroot"])
            .arg(&self.folder);
        link.args([staged.join("main.m"), staged.join(library)]).arg("-o").arg(&program);
        process::run(link.args(FRAMEWORKS.iter().flat_map(|framework| ["-framework", framework])))?;
        process::run(Command::new("ldid").arg("-S").arg(&program))?;
        process::run(Command::new("zip").current_dir(staged).args(["-qr", &format!("{name}.ipa"), "Payload"]))
    }
}

impl Platform for Ipod {
    fn assemble(&self, job: &Job, staged: &Path) -> Result<()> {
        let name = names::capitalised(job.id());
        self.stage(job, &staged.join(format!("Payload/{name}.app")))?;
        let generated = Generated::write(job, Kind::Library("staticlib"), &self.toolchain)?;
        process::run(&mut generated.cargo("build")?)?;

        let library = format!("lib{}_ipod.a", job.id());
        files::copy(&generated.built(TRIPLE, &format!("lib{}.a", generated.name)), &staged.join(&library))?;
        for source in ["main.m", "grapnel.h"] {
            files::copy(
                &job.project.shell_folder(job.target).join("app").join(source),
                &staged.join(source),
            )?;
        }
        match &self.sdk {
            Some(sdk) => sdk.link(staged, &name, &library),
            None => Ok(()),
        }
    }

    fn next_step(&self, job: &Job, out: &Path) -> String {
        let ipa = format!("{}.ipa", names::capitalised(job.id()));
        match self.sdk {
            Some(_) => format!("{} is ready to install", out.join(ipa).display()),
            None => {
                format!("{} has the static library; set IOS_SDK to Apple's SDK to link {ipa}", out.display())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Target;
    use crate::testing::Fixture;

    #[test]
    fn the_property_list_has_the_title_as_text() {
        let fixture = Fixture::new();
        let request = fixture.request("</string> & {program}");
        let job = fixture.job(Target::Ipod, &request);
        let app = fixture.path("RedFox.app");
        Ipod { bundle_id: "a.fox".into(), sdk: None, toolchain: fixture.toolchain() }
            .stage(&job, &app)
            .unwrap();

        let list = files::read_text(&app.join("Info.plist")).unwrap();
        for (key, value) in [
            ("CFBundleDisplayName", "&lt;/string&gt; &amp; {program}"),
            ("CFBundleExecutable", "RedFox"),
            ("CFBundleIdentifier", "a.fox"),
            ("CFBundleVersion", "1.2.3"),
        ] {
            let after_key = list.split_once(&format!("<key>{key}</key>")).unwrap().1;
            assert!(
                after_key.trim_start().starts_with(&format!("<string>{value}</string>")),
                "{key} in {list}"
            );
        }
        assert_eq!(pictures::open(&app.join("Icon@2x.png")).unwrap().dimensions(), (114, 114));
    }
}
