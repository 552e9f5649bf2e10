//! A game and an engine with no code in them, and tools that only note their arguments.

use std::path::{Path, PathBuf};

use anyhow::Result;
use grapnel_runtime::Info;
use grapnel_runtime::hal::{Color, Image, Size};

use crate::job::Job;
use crate::project::Project;
use crate::{Desktop, Picture, Request, Target, Toolchain, files};

const GAME: &str = r#"
[package]
name = "red-fox"
version = "1.2.3-beta"
edition = "2024"
description = "Runs and\njumps"
authors = ["A studio <studio@example.org>"]

[workspace]

[dependencies]
grapnel-runtime = { path = "../engine/runtime" }
"#;

pub struct Fixture {
    _folder: tempfile::TempDir,
    root: PathBuf,
    game: PathBuf,
}

impl Fixture {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = files::canonical(folder.path()).unwrap();
        let fixture = Self { game: root.join("Ren\u{e9}e's game"), root, _folder: folder };
        files::write(&fixture.game.join("Cargo.toml"), GAME).unwrap();
        files::write(&fixture.game.join("src/lib.rs"), "#![no_std]").unwrap();
        for name in ["runtime", "desktop"] {
            let manifest = format!("[package]\nname = 'grapnel-{name}'\nedition = '2024'");
            files::write(&fixture.path(&format!("engine/{name}/Cargo.toml")), manifest).unwrap();
            files::write(&fixture.path(&format!("engine/{name}/src/lib.rs")), "").unwrap();
        }
        fixture
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    pub fn game(&self) -> &Path {
        &self.game
    }

    /// Sets what follows the game's dependencies.
    pub fn append_to_manifest(&self, text: &str) {
        files::write(&self.game.join("Cargo.toml"), format!("{GAME}{text}")).unwrap();
    }

    pub fn project(&self) -> Project {
        let mut project = Project::open(&self.game, "red_fox :: Fox").unwrap();
        project.target = self.path("target");
        project
    }

    pub fn request(&self, title: &'static str) -> Request<'_> {
        let info = Info::new("red-fox", title);
        Request {
            info,
            is_viewer: false,
            folder: &self.game,
            app: "red_fox::Fox",
            icon: None,
            pack: None,
            shaders: None,
            link: None,
            out: None,
            desktop: self,
        }
    }

    pub fn job<'a>(&self, target: Target, request: &'a Request) -> Job<'a> {
        let job = Job::new(target, request, self.project()).unwrap();
        job.start().unwrap();
        job
    }

    /// A toolchain for a test that builds nothing.
    pub fn toolchain(&self) -> Toolchain {
        Toolchain { bin: self.path("no toolchain") }
    }

    #[cfg(unix)]
    pub fn add_tools(&self, folder: &str, names: &[&str]) {
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/note-arguments");
        files::create_folder(&self.path(folder)).unwrap();
        for name in names {
            std::os::unix::fs::symlink(&script, self.path(folder).join(name)).unwrap();
        }
    }

    /// What one of those tools was last given.
    #[cfg(unix)]
    pub fn arguments(&self, tool: &str) -> Vec<String> {
        let notes = files::list(&self.root)
            .unwrap()
            .into_iter()
            .find(|name| name.ends_with(&format!("/{tool}.arguments")));
        files::read_text(&self.path(&notes.unwrap())).unwrap().lines().map(Into::into).collect()
    }
}

impl Desktop for Fixture {
    fn cook(&self, profile: &str) -> Result<Vec<u8>> {
        Ok(profile.into())
    }

    fn draw(&self, _: &Path, _: Picture, size: Size) -> Result<Image> {
        Ok(Image::from_fn(size, |x, y| Color::rgb(x as u8, y as u8, 0)))
    }

    fn export_cases(&self, backend: &str, _: &str, folder: &Path) -> Result<()> {
        files::write(&folder.join("index.txt"), backend)
    }
}

#[test]
fn a_viewer_does_not_take_the_ids_of_its_programs_game() {
    let fixture = Fixture::new();
    fixture.append_to_manifest("[package.metadata.grapnel]\nvita-title-id = 'GFOX00001'");
    for (is_viewer, id) in [(false, Some("GFOX00001")), (true, None)] {
        let request = Request { is_viewer, ..fixture.request("Fox") };
        assert_eq!(fixture.job(Target::Vita, &request).project.options.vita_title_id.as_deref(), id);
    }
}

#[test]
fn mistakes_in_a_game_are_named_before_anything_is_built() {
    let fixture = Fixture::new();
    let refusal = |request: &Request| format!("{:#}", crate::package(Target::Psp, request).unwrap_err());
    let request = || fixture.request("Fox");

    assert!(refusal(&Request { app: "cube::Cube", ..request() }).contains("only a game in a library"));
    assert!(refusal(&Request { shaders: Some(fixture.game()), ..request() }).contains("only for the Vita"));
    let icon = fixture.game().join("icon.png");
    files::write(&icon, "not a picture").unwrap();
    assert!(refusal(&Request { icon: Some(&icon), ..request() }).contains("icon.png"));

    files::write(&fixture.game().join("src/lib.rs"), "use std::fs;").unwrap();
    assert!(refusal(&request()).contains("lib.rs uses std"));
    fixture.append_to_manifest("[package.metadata.grapnel]\nvita-id = 'GFOX00001'");
    assert!(refusal(&request()).contains("expected one of `vita-title-id`"));
    fixture.append_to_manifest("grapnel-desktop = { path = '../engine/desktop' }");
    assert!(refusal(&request()).contains("Make that dependency optional"));
    assert!(!fixture.game().join("target").exists());
}
