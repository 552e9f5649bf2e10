//! Makes a new game from the starter.

mod engine;
mod naming;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use toml::Value;

use self::engine::Engine;
use self::naming::Names;
use crate::{files, names, process};

macro_rules! starter_files {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../../../examples/starter/", $name)))),*] };
}

/// The path and the text of each file that is copied.
const STARTER: &[(&str, &str)] = starter_files!("src/lib.rs", "src/level.rs", "src/main.rs", "content.toml");

/// What [`new_game`] has made.
#[derive(Debug)]
pub struct NewGame {
    /// What players see it called.
    pub title: String,
    /// The name of its desktop program.
    pub program: String,
    /// Whether sound and gamepads are on, which on Linux needs headers that may be missing.
    pub has_sound: bool,
}

/// Makes a small playable game in `folder`, which must be missing or empty, and names it after that folder.
///
/// It depends on the engine's checkout at `engine`, or without one on the engine that this program was built from.
pub fn new_game(folder: &Path, engine: Option<&Path>) -> Result<NewGame> {
    let make = || {
        let folder = claim(folder)?;
        let engine = engine.map_or_else(Engine::of_this_program, Engine::in_folder)?;
        let folder_name = folder.file_name().unwrap_or_default().to_string_lossy();
        let names = Names::new(&folder_name, &engine.crates()?, STARTER)?;
        let has_sound = has_sound_headers();
        write_all(&folder, &contents(&names, &engine, has_sound)?)?;

        // The lock file still lists all of the engine. If this cannot trim it without a network, the first build will.
        let mut trim = process::host_cargo();
        _ = process::output(trim.args(["update", "--workspace", "--offline"]).current_dir(&folder));
        anyhow::Ok(NewGame { title: names.title, program: names.program, has_sound })
    };
    make().with_context(|| format!("cannot make a game in {}", folder.display()))
}

/// The absolute path of a folder that holds nothing, or only a git repository's own files.
fn claim(folder: &Path) -> Result<PathBuf> {
    if folder.symlink_metadata().is_err() {
        return Ok(std::path::absolute(folder)?);
    }
    ensure!(folder.is_dir(), "it is not a folder");
    for entry in fs::read_dir(folder)? {
        ensure!(entry?.file_name() == ".git", "it already has files; choose a new folder or an empty one");
    }
    files::canonical(folder)
}

fn has_sound_headers() -> bool {
    !cfg!(target_os = "linux")
        || process::output(Command::new("pkg-config").args(["--exists", "alsa", "libudev"])).is_ok()
}

/// The path and the text of each of the new game's files.
fn contents(names: &Names, engine: &Engine, has_sound: bool) -> Result<Vec<(&'static str, String)>> {
    let features = if has_sound { vec!["desktop", "sound", "gamepad"] } else { vec!["desktop"] };
    let mut desktop = engine.dependency("desktop")?;
    desktop.insert("optional".into(), true.into());
    let manifest = [
        ("package", &*names.package),
        ("program", &names.program),
        ("features", &Value::from(features).to_string()),
        ("runtime", &Value::from(engine.dependency("runtime")?).to_string()),
        ("desktop", &Value::from(desktop).to_string()),
    ];
    let readme = [("title", &*escape_markdown(&names.title))];

    let mut contents = vec![
        ("Cargo.toml", names::fill(include_str!("../../templates/new/manifest.toml"), &manifest)),
        ("Cargo.lock", engine.lock.clone()),
        ("README.md", names::fill(include_str!("../../templates/new/readme.md"), &readme)),
        (".gitignore", "/dist/\n/target/\n".into()),
    ];
    contents.extend(STARTER.iter().map(|&(path, text)| (path, names.rename(text))));
    Ok(contents)
}

fn escape_markdown(text: &str) -> String {
    let escape = |letter| "\\`*_[]<>#&|~".contains(letter).then_some('\\').into_iter().chain([letter]);
    text.chars().flat_map(escape).collect()
}

/// Writes every file, or else leaves none, so that the same command can be tried again.
fn write_all(folder: &Path, contents: &[(&str, String)]) -> Result<()> {
    let written = contents.iter().try_for_each(|(path, text)| files::write(&folder.join(path), text));
    if written.is_err() {
        for (path, _) in contents {
            _ = fs::remove_file(folder.join(path));
        }
        _ = fs::remove_dir(folder.join("src"));
    }
    written
}

#[cfg(test)]
mod tests {
    use toml::Table;

    use super::*;

    fn checkout() -> PathBuf {
        files::canonical(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")).unwrap()
    }

    #[test]
    fn every_source_of_the_starter_is_copied() {
        let mut sources = files::list(&checkout().join("examples/starter")).unwrap();
        sources.retain(|name| name != "Cargo.toml" && !name.starts_with("tests/"));
        let mut copied: Vec<_> = STARTER.iter().map(|file| file.0).collect();
        copied.sort();
        assert_eq!(sources, copied);
    }

    #[test]
    fn a_new_game_optimises_no_crate_more_or_less_than_the_engine_does() {
        let levels = |manifest: &str| -> Vec<String> {
            let own = manifest.lines().skip_while(|line| !line.starts_with("# No frame or cook"));
            own.filter(|line| line.contains(".opt-level")).map(String::from).collect()
        };
        let game = levels(include_str!("../../templates/new/manifest.toml"));
        assert!(!game.is_empty());
        assert!(levels(include_str!("../../../../Cargo.toml")).starts_with(&game));
    }

    #[test]
    #[cfg_attr(windows, ignore = "no folder there can have such a name")]
    fn a_game_inside_another_workspace_stands_alone() {
        let outer = tempfile::tempdir().unwrap();
        files::write(&outer.path().join("Cargo.toml"), "[workspace]").unwrap();
        let folder = outer.path().join("games/Ren\u{e9}e's \"3\" *keys*");
        let game = new_game(&folder, None).unwrap();
        assert_eq!(game.program, "renees-3-keys");

        let read = |name: &str| files::read_text(&folder.join(name)).unwrap();
        assert!(read("src/lib.rs").contains(r#"Info::new("renees-3-keys", "Renée's \"3\" *keys*")"#));
        assert!(read("src/main.rs").contains("renees_3_keys::Renees3Keys"));
        assert!(read("README.md").starts_with(r#"# Renée's "3" \*keys\*"#));
        for (path, _) in STARTER {
            assert!(!read(path).to_lowercase().contains("starter"), "{path}");
        }
        let manifest: Table = read("Cargo.toml").parse().unwrap();
        let runtime = manifest["dependencies"]["grapnel-runtime"]["path"].as_str().unwrap();
        assert_eq!(Path::new(runtime), checkout().join("apps/runtime"));

        let mut locate = process::host_cargo();
        locate.args(["locate-project", "--workspace", "--message-format", "plain"]).current_dir(&folder);
        let root = PathBuf::from(process::output(&mut locate).unwrap().trim_end());
        assert_eq!(root, files::canonical(&folder.join("Cargo.toml")).unwrap());
    }

    #[test]
    fn a_refusal_writes_nothing() {
        let place = tempfile::tempdir().unwrap();
        files::write(&place.path().join("used/notes"), "mine").unwrap();
        let refusal =
            |name: &str, engine| format!("{:#}", new_game(&place.path().join(name), engine).unwrap_err());
        assert!(refusal("used", None).contains("already has files"));
        assert!(refusal("used/notes", None).contains("not a folder"));
        assert!(refusal("---", None).contains("no letter or digit"));
        assert!(refusal("fox", Some(place.path())).contains("not a checkout of Grapnel"));
        assert_eq!(files::list(place.path()).unwrap(), ["used/notes"]);
        assert_eq!(fs::read_dir(place.path()).unwrap().count(), 1);
    }
}
