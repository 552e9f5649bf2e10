//! What a package that is made with `--link` has more: a key, and a description of its build.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use grapnel_link::Key;

use crate::job::Job;
use crate::project::Project;
use crate::{Target, files, names, process};

/// Where a package's key comes from.
#[derive(Clone, Copy, Debug)]
pub enum LinkKey<'a> {
    /// It is new and random.
    New,
    /// It is in this file, which is made if it is missing.
    File(&'a Path),
}

pub struct Link {
    key: Key,
    /// The game's and the engine's versions and commits.
    pub build: String,
}

impl Link {
    pub fn new(source: LinkKey, project: &Project) -> Result<Self> {
        let key = match source {
            LinkKey::New => Key::random(),
            LinkKey::File(path) => Key::read_or_make(path).with_context(|| path.display().to_string())?,
        };
        let program = &project.program;
        let game = format!("{} {}{}", program.name, program.version, commit(program.folder()));
        let engine = format!("engine {}{}", project.runtime.version, commit(project.runtime.folder()));
        Ok(Self { key, build: format!("{game}, {engine}") })
    }

    /// Writes the device's copy of the key, in the folder of the file `pack`.
    pub fn write_beside(&self, pack: &Path) -> Result<()> {
        files::write(&pack.with_file_name(Key::FILE), self.key.to_file())
    }

    /// Writes the desk's copy of the key if it needs one, and says how to use the link once the package is in `out`.
    pub fn write_for_desk(&self, job: &Job, staged: &Path, out: &Path) -> Result<String> {
        let arguments = match (job.target, job.request.link) {
            // The desk reaches a PSP through the game's folder, and finds the key there.
            (Target::Psp, _) => out.join(names::capitalised(job.id())).display().to_string(),
            (_, Some(LinkKey::File(path))) => format!("ADDRESS --link-key {}", path.display()),
            _ => {
                let name = format!("{}.key", job.id());
                files::write(&staged.join(&name), self.key.to_file())?;
                format!("ADDRESS --link-key {}", out.join(name).display())
            }
        };
        let program = &job.project.program.name;
        Ok(format!(
            "this package has a link, so do not publish it. Once it runs, try `{program} link {arguments} status`"
        ))
    }
}

/// The commit that `folder` is at, as it follows a version, or nothing outside a repository.
fn commit(folder: &Path) -> String {
    let mut git = Command::new("git");
    git.current_dir(folder).args(["describe", "--always", "--dirty", "--exclude=*"]);
    process::output(&mut git).map(|commit| format!(" ({})", commit.trim())).unwrap_or_default()
}
