//! Runs other programs.

use std::env;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// The cargo that builds for this machine.
pub fn host_cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

/// Runs a program to its end. All that it prints goes to the standard error.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.stdin(Stdio::null()).stdout(std::io::stderr()).status();
    let status = status.with_context(|| format!("cannot run {}", name(command)))?;
    ensure!(status.success(), "{} failed ({status})", name(command));
    Ok(())
}

/// Runs a program and returns what it prints. Its complaints are shown only if it fails.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {}", name(command)))?;
    let complaints = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{} failed:\n{}", name(command), complaints.trim_end());
    Ok(String::from_utf8(output.stdout)?)
}

/// Puts `folders` at the front of the command's `PATH`.
pub fn prepend_path(command: &mut Command, folders: &[&Path]) -> Result<()> {
    let own = command.get_envs().find(|(name, _)| *name == "PATH").and_then(|(_, value)| value);
    let old = own.map(Into::into).or_else(|| env::var_os("PATH")).unwrap_or_default();
    let all = folders.iter().map(|folder| folder.to_path_buf()).chain(env::split_paths(&old));
    command.env("PATH", env::join_paths(all)?);
    Ok(())
}

/// Whether `folder` has a program with this name.
pub fn is_in(folder: &Path, program: &str) -> bool {
    which::which(folder.join(program)).is_ok()
}

/// Whether the `PATH` has a program with this name.
pub fn is_on_path(program: &str) -> bool {
    which::which(program).is_ok()
}

fn name(command: &Command) -> String {
    let program = Path::new(command.get_program());
    program.file_name().unwrap_or(program.as_os_str()).to_string_lossy().into()
}
