//! Other people's files: small ones made here, and real ones where a corpus is at hand.

mod codecs;
mod corpus;
mod detail;
mod entities;
mod figures;
mod forged;
pub mod gltf;
mod layouts;
mod light;
pub mod maps;
mod occlusion;

use std::collections::BTreeSet;
use std::path::Path;

use grapnel_cook::import::{self, Options};
use grapnel_cook::{Profile, ir};
use grapnel_hal::{Device, Image};
use grapnel_scene::Pack;
use grapnel_soft::Soft;
use proptest::prelude::*;

/// The world of a file with what was said about it, or why there is none.
fn read(path: &Path, options: &Options) -> Result<(ir::World, String), String> {
    let mut notes = BTreeSet::new();
    let source = import::read(path, &Profile::named("psp").unwrap(), options, &mut notes)?;
    Ok((source.world, Vec::from_iter(notes).join("\n")))
}

fn folder_with(name: &str, bytes: &[u8]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    folder
}

fn cook(path: &Path) -> Pack {
    cook_for("psp", path)
}

fn cook_for(profile: &str, path: &Path) -> Pack {
    import::cook(path, &Profile::named(profile).unwrap(), &Options::default(), &|_| ()).unwrap().cooked.pack
}

/// The viewer on the reference, left to itself.
struct Viewer {
    game: grapnel_runtime::Runner,
    device: Device<Soft>,
}

impl Viewer {
    fn new(pack: Pack) -> Self {
        Self::open(pack, None).unwrap()
    }

    /// With a fixed camera.
    fn from(pack: Pack, view: &str) -> Self {
        Self::open(pack, Some(view.parse().unwrap())).unwrap()
    }

    fn open(pack: Pack, view: Option<grapnel_runtime::Viewpoint>) -> Result<Self, grapnel_runtime::Error> {
        let mut device = Device::new(Soft::default());
        let mode = grapnel_runtime::Mode::Unattended { view, page: None };
        let setup = grapnel_runtime::Setup { mode, ..Default::default() };
        let program = grapnel_runtime::Program::of::<grapnel_viewer::Viewer>();
        let mut game = grapnel_runtime::Runner::new(program, pack, &mut device, setup)?;
        game.resize(grapnel_hal::Size::new(160, 96));
        Ok(Self { game, device })
    }

    /// The picture `ticks` later, and its triangle count.
    fn after(&mut self, ticks: u32) -> (Image, u32) {
        for _ in 0..ticks {
            self.game.update(&mut self.device, Default::default()).unwrap();
        }
        let list = self.game.draw(&mut self.device).unwrap();
        (crate::picture(&mut self.device, list), crate::load(list, &self.device).triangles)
    }
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
