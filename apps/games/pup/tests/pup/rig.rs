//! The whole game, with a player's fingers and pad.

use std::sync::OnceLock;
use std::time::Duration;

use grapnel_desktop::cook::Profile;
use grapnel_runtime::hal::{Device, Recorder, Screen, Size};
use grapnel_runtime::math::Level;
pub use grapnel_runtime::prelude::*;
use grapnel_runtime::scene::Pack;
use grapnel_runtime::{Mode, Page, Program, Runner, Setup, Stick};
use pup::PupGame;
pub use pup_rules::Behaviour::*;
pub use pup_rules::{Behaviour, Phase, Sim, Target, Toy, yard};

pub const PROFILES: [&str; 5] = ["psp", "n3ds", "ipod", "vita", "desktop"];
pub const UPRIGHT: Size = Size::new(390, 844);
pub const SIDEWAYS: Size = Size::new(844, 390);

pub fn pack(profile: &str) -> Pack {
    static PACKS: [OnceLock<Pack>; 5] = [const { OnceLock::new() }; 5];
    let cook = || pup_cook::content().cook(&Profile::named(profile).unwrap(), &|_| ()).unwrap().pack;
    PACKS[PROFILES.iter().position(|&own| own == profile).unwrap()].get_or_init(cook).clone()
}

/// The point of the yard to aim at for something. The grass is a spot that is clear at the start.
pub fn place_of(sim: &Sim, target: Target) -> Vec3 {
    match target {
        Target::Pup => sim.pup.outline()[1],
        Target::Ball => sim.ball.at,
        Target::Rope => sim.rope,
        Target::Bowl => yard::BOWL,
        Target::Bed => yard::BED - Vec3::X * 0.1,
        Target::Grass => vec3(0.25, 0.0, 1.85),
    }
}

pub struct Rig {
    pub runner: Runner,
    pub device: Device<Recorder>,
    now: Duration,
    /// Whether it plays with the glove rather than with a finger.
    has_pad: bool,
}

impl Rig {
    pub fn start(profile: &str, setup: Setup) -> Self {
        let mut device = Device::new(Recorder::default());
        let runner = Runner::new(Program::of::<PupGame>(), pack(profile), &mut device, setup).unwrap();
        Self { runner, device, now: Duration::ZERO, has_pad: true }
    }

    /// The autopilot plays, after `--stage` if there is one.
    pub fn unattended(profile: &str, stage: Option<Behaviour>) -> Self {
        let options = stage.map(|stage| ("stage".into(), stage.name().into())).into_iter().collect();
        let mode = Mode::Unattended { view: None, page: Some(Page::Play) };
        Self::start(profile, Setup { mode, options, ..Setup::default() })
    }

    /// Past the title page.
    pub fn playing(mut self) -> Self {
        self.run(40);
        self.press(Button::Enter);
        self.run(40);
        assert_eq!(self.runner.page(), Page::Play);
        self
    }

    pub fn psp() -> Self {
        Self::start("psp", Setup::default()).playing()
    }

    pub fn phone_with(size: Size, setup: Setup) -> Self {
        let mut rig = Self { has_pad: false, ..Self::start("desktop", setup) };
        rig.runner.set_touch(true);
        rig.runner.resize(size);
        rig.draw();
        rig.playing()
    }

    pub fn phone() -> Self {
        Self::phone_with(UPRIGHT, Setup::default())
    }

    pub fn game(&self) -> &PupGame {
        self.runner.app().unwrap()
    }

    pub fn sim(&self) -> &Sim {
        &self.game().play().sim
    }

    pub fn behaviour(&self) -> Behaviour {
        self.sim().pup.behaviour
    }

    pub fn run(&mut self, frames: u32) {
        for _ in 0..frames {
            self.now += Duration::from_nanos(16_666_667);
            self.runner.update(&mut self.device, self.now).unwrap();
        }
    }

    pub fn draw(&mut self) -> CommandList {
        self.runner.draw_all(&mut self.device).unwrap().clone()
    }

    /// Runs until something holds, which it must within so many seconds.
    #[track_caller]
    pub fn until(&mut self, seconds: u32, holds: impl Fn(&Sim) -> bool) {
        for _ in 0..60 * seconds {
            if holds(self.sim()) {
                return;
            }
            self.run(1);
        }
        panic!("it has not come to that in {seconds} s: {:#?}", self.sim());
    }

    #[track_caller]
    pub fn until_in(&mut self, seconds: u32, behaviour: Behaviour, phase: Phase) {
        self.until(seconds, |sim| sim.pup.is(behaviour, phase));
    }

    pub fn press(&mut self, button: Button) {
        for is_down in [true, false] {
            self.runner.controls().set(button, is_down);
            self.run(2);
        }
    }

    pub fn size(&self) -> Vec2 {
        self.runner.screens().0.to_vec2()
    }

    /// The pixel that shows a point.
    pub fn pixel(&self, point: Vec3) -> Vec2 {
        let lens = self.game().play().lens;
        lens.project(point) / lens.screen * self.size()
    }

    pub fn pixel_of(&self, target: Target) -> Vec2 {
        self.pixel(place_of(self.sim(), target))
    }

    pub fn touch(&mut self, id: u64, pixel: Vec2) {
        assert!(Area { min: Vec2::ZERO, max: self.size() }.contains(pixel), "{pixel} is off the screen");
        self.runner.controls().touch(id, Screen::Main, pixel);
    }

    pub fn tap_pixel(&mut self, id: u64, pixel: Vec2) {
        self.touch(id, pixel);
        self.run(3);
        self.runner.controls().lift(id);
        self.run(2);
    }

    /// Puts the finger or the glove down on something.
    pub fn down(&mut self, target: Target) {
        if !self.has_pad {
            let pixel = self.pixel_of(target);
            self.touch(1, pixel);
            return self.run(2);
        }
        for _ in 0..150 {
            let way = place_of(self.sim(), target).level() - self.game().play().gestures.glove.at;
            let tilt =
                if way.norm() < 0.05 { Vec2::ZERO } else { vec2(way.x, -way.z).unit() * (0.35 + way.norm()) };
            self.runner.controls().tilt(Stick::Left, tilt.at_most(1.0));
            self.run(1);
        }
        assert_eq!(self.game().play().gestures.glove.target(self.sim()), target);
        self.runner.controls().set(Button::South, true);
        self.run(2);
    }

    /// Moves what is down this way, right and up, for so many ticks.
    pub fn drag(&mut self, way: Vec2, ticks: u32) {
        for _ in 0..ticks {
            match self.game().play().gestures.finger {
                Some(at) => {
                    let pixel = at / self.game().play().lens.screen * self.size();
                    self.touch(1, pixel + way * vec2(12.0, -12.0));
                }
                None => self.runner.controls().tilt(Stick::Left, way),
            }
            self.run(1);
        }
        self.runner.controls().tilt(Stick::Left, Vec2::ZERO);
    }

    pub fn up(&mut self) {
        self.runner.controls().lift(1);
        self.runner.controls().set(Button::South, false);
        self.run(1);
    }

    pub fn tap(&mut self, target: Target) {
        self.down(target);
        self.up();
    }

    /// Rubs to and fro for so many times 20 ticks.
    pub fn stroke(&mut self, times: u32) {
        for _ in 0..times {
            self.drag(Vec2::X * 0.4, 10);
            self.drag(Vec2::NEG_X * 0.4, 10);
        }
    }

    /// Presses the pad's button, or taps the round key in a bottom corner: 0 for the left and 1 for the right.
    pub fn key(&mut self, button: Button, corner: f32) {
        if self.has_pad {
            return self.press(button);
        }
        let pixel = Area { min: Vec2::ZERO, max: self.size() }.inset(40.0, 42.0).at(corner, 1.0);
        self.tap_pixel(1, pixel);
    }
}
