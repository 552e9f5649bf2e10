//! A small world, and a shell with no screen.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use glam::{Vec2, Vec3, vec2, vec3};
use grapnel_cook::{Content, ir};
use grapnel_hal::*;
use grapnel_runtime::audio::{self, Output};
use grapnel_runtime::{Button, Mode, Program, Runner, Setup, Storage};
use grapnel_scene::Pack;
use town::Town;
use town_cook::TownProfile;
use town_rules::sites::{Build, GiantSite, Sites, Stand};
use town_rules::skeleton::Proportions;

/// A walkway under a roof. It passes the nape of a giant, if there is one, 20 m from the start.
fn arena(giants: usize) -> ir::World {
    let giant = GiantSite { stand: Stand::default(), build: Build::Lanky, height: 12.0 };
    let deck = Proportions::giant(giant.build).nape_at_rest().y * giant.height;
    let slab = |west: f32, east: f32, y: f32| {
        let corners =
            [(west, -150.0), (west, 150.0), (east, 150.0), (east, -150.0)].map(|(x, z)| vec3(x, y, z));
        [[0, 1, 2], [0, 2, 3]].map(|triangle| triangle.map(|corner| corners[corner]))
    };
    let collision = [slab(-150.0, 150.0, 0.0), slab(1.5, 6.0, deck), slab(-150.0, 150.0, 35.0)].concat();
    let corner = |&position: &Vec3| ir::Vertex {
        position,
        normal: Vec3::Y,
        uv: Vec2::ZERO,
        color: [128, 128, 128, 255],
    };
    let patch = |level| ir::Patch {
        surface: 0,
        level,
        anchor: Vec3::ZERO,
        vertices: collision.iter().flatten().map(corner).collect(),
        triangles: (0..collision.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect(),
    };
    let sites = Sites {
        spawn: Stand { position: vec3(2.4, deck, 20.0), yaw: 0.0 },
        giants: vec![giant; giants],
        route: vec![
            vec3(0.0, 20.0, -60.0),
            vec3(60.0, 20.0, 0.0),
            vec3(0.0, 20.0, 60.0),
            vec3(-60.0, 20.0, 0.0),
        ],
        radius: 140.0,
        ..Sites::default()
    };
    ir::World {
        surfaces: vec![ir::Surface::default()],
        patches: vec![patch(ir::Level::Near)],
        spawn: sites.spawn,
        game_bytes: sites.encode().unwrap(),
        daylight: ir::Daylight { to_sun: Vec3::Y, sun: Vec3::ONE, ..ir::Daylight::default() },
        collision,
        ..ir::World::default()
    }
}

/// The arena, cooked once for each profile.
pub fn pack(profile: &'static str, giants: usize) -> Pack {
    static COOKED: LazyLock<Mutex<BTreeMap<(&str, usize), Pack>>> = LazyLock::new(Mutex::default);
    let cook = || {
        let TownProfile { device, values } = TownProfile::named(profile).unwrap();
        let content = town_cook::with_bodies(Content::new().world(arena(giants)), &values);
        content.cook(&device, &|_| ()).unwrap().pack
    };
    COOKED.lock().unwrap().entry((profile, giants)).or_insert_with(cook).clone()
}

/// Takes every valid list, and neither draws nor allocates.
pub struct Blank {
    capabilities: Capabilities,
    /// Whether it refuses new textures.
    pub is_full: bool,
}

impl Backend for Blank {
    fn capabilities(&self) -> &Capabilities {
        &self.capabilities
    }
    fn create_mesh(&mut self, _: MeshId, _: &Mesh) -> Result<()> {
        Ok(())
    }
    fn destroy_mesh(&mut self, _: MeshId) {}
    fn create_texture(&mut self, _: TextureId, _: &Texture) -> Result<()> {
        if self.is_full { Err(Error::Exhausted { what: "memory", needed: 1, available: 0 }) } else { Ok(()) }
    }
    fn destroy_texture(&mut self, _: TextureId) {}
    fn submit(&mut self, _: &CommandList) -> Result<FrameStats> {
        Ok(FrameStats::default())
    }
    fn read_back(&mut self, _: Screen, _: &mut Image) -> Result<()> {
        Ok(())
    }
}

/// Files that several games can open in turn.
#[derive(Clone, Default)]
pub struct Card(pub Rc<RefCell<BTreeMap<String, Vec<u8>>>>);

impl Storage for Card {
    fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>, String> {
        self.0.borrow_mut().read(name)
    }
    fn write(&mut self, name: &str, bytes: &[u8]) -> Result<(), String> {
        self.0.borrow_mut().write(name, bytes)
    }
}

pub struct Rig {
    pub game: Runner,
    pub device: Device<Blank>,
    pub speaker: Output,
    /// Frames a second.
    pub rate: u32,
    now: Duration,
}

impl Rig {
    pub fn new(profile: &'static str) -> Self {
        Self::with(pack(profile, 1), Mode::Play, &Card::default())
    }

    pub fn with(pack: Pack, mode: Mode, card: &Card) -> Self {
        Self::with_storage(pack, mode, Box::new(card.clone()))
    }

    pub fn with_storage(pack: Pack, mode: Mode, storage: Box<dyn Storage>) -> Self {
        Self::of(Program::of::<Town>(), pack, mode, storage)
    }

    pub fn of(program: Program, pack: Pack, mode: Mode, storage: Box<dyn Storage>) -> Self {
        let mut device = Device::new(Blank { capabilities: Capabilities::full("blank"), is_full: false });
        let (mixer, speaker) = audio::channel(22_050);
        let setup = Setup { mode, storage, mixer: Some(mixer), ..Setup::default() };
        let mut game = Runner::new(program, pack, &mut device, setup).unwrap();
        if matches!(mode, Mode::Play) {
            // The first update only starts the clock.
            game.update(&mut device, Duration::ZERO).unwrap();
        }
        Self { game, device, speaker, rate: 60, now: Duration::ZERO }
    }

    pub fn town(&self) -> &Town {
        self.game.app().unwrap()
    }

    pub fn suspend(&mut self) {
        self.game.suspend(&mut self.device).unwrap();
    }

    /// Runs one frame, whose list must be valid.
    pub fn frame(&mut self) -> &CommandList {
        self.now += Duration::from_secs(1) / self.rate;
        self.game.update(&mut self.device, self.now).unwrap();
        let list = self.game.draw(&mut self.device).unwrap();
        self.device.submit(list).unwrap();
        list
    }

    pub fn wait(&mut self, frames: u32) {
        (0..frames).for_each(|_| _ = self.frame());
    }

    /// Runs frames until `done`, which must come within ten seconds.
    pub fn until(&mut self, done: impl Fn(&Self) -> bool) {
        for _ in 0..10 * self.rate {
            if done(self) {
                return;
            }
            self.frame();
        }
        panic!("still on {:?}, at {}", self.game.page(), self.town().sim().player.position);
    }

    /// Presses and lets go of each button in turn, within one frame each.
    pub fn press(&mut self, buttons: &[Button]) {
        for &button in buttons {
            [true, false].into_iter().for_each(|down| self.game.controls().set(button, down));
            self.frame();
        }
    }

    /// Touches a pixel and lifts off, within one frame.
    pub fn tap(&mut self, screen: Screen, x: f32, y: f32) {
        self.game.controls().touch(99, screen, vec2(x, y));
        self.game.controls().lift(99);
        self.frame();
    }

    /// Taps a place in a row of the menu, given as a share of its width.
    pub fn tap_in_row(&mut self, name: &str, across: f32) {
        let rows = self.game.menu_rows();
        let (_, screen, area) =
            rows.iter().find(|row| row.0 == name).unwrap_or_else(|| panic!("no {name} in {rows:?}"));
        let at = area.at(across, 0.5);
        self.tap(*screen, at.x, at.y);
    }

    /// Taps a row, then waits until another tap there would not be a double tap.
    pub fn tap_row(&mut self, name: &str) {
        self.tap_in_row(name, 0.1);
        self.wait(30);
    }

    /// Runs to the giant and cuts it, by pad.
    pub fn win(&mut self) {
        self.game.controls().tilt(grapnel_runtime::Stick::Left, Vec2::Y);
        self.finish_run(|rig| rig.press(&[Button::West]));
        self.game.controls().tilt(grapnel_runtime::Stick::Left, Vec2::ZERO);
    }

    /// With the player running forward, calls `cut` at the nape and waits for the results.
    pub fn finish_run(&mut self, cut: impl FnOnce(&mut Self)) {
        self.until(|rig| rig.town().sim().nearest_giant().is_some_and(|(_, metres)| metres < 4.2));
        cut(self);
        self.until(|rig| rig.game.page() == grapnel_runtime::Page::Results);
        self.wait(self.rate);
    }
}
