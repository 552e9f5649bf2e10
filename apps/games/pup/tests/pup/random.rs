//! A hundred thousand gestures, chosen by chance.

use grapnel_runtime::hal::Screen;
use grapnel_runtime::ui::Layout;
use grapnel_runtime::{Finger, Presentation};
use pup::Play;
use pup_rules::{Command, Hand};

use crate::rig::*;

struct Monkey {
    play: Play,
    layout: Layout,
    seed: u32,
    /// A finger that stays down from one gesture into others.
    stray: Option<Finger>,
}

fn layout(size: Vec2) -> Layout {
    let main = Area { min: Vec2::ZERO, max: size };
    Layout {
        presentation: Presentation::Touch,
        main,
        panel: main,
        panel_screen: Screen::Main,
        scale: 1.0,
        finger: 44.0,
    }
}

impl Monkey {
    fn chance(&mut self) -> f32 {
        self.seed += 1;
        math::chance(self.seed)
    }

    /// Mostly short, and now and then up to `most`.
    fn ticks(&mut self, most: f32) -> u32 {
        (self.chance().powi(8) * most) as u32
    }

    fn way(&mut self) -> Vec2 {
        vec2(self.chance(), self.chance()) * 2.0 - 1.0
    }

    fn place(&mut self) -> Vec2 {
        let targets = [Target::Pup, Target::Ball, Target::Rope, Target::Bowl, Target::Bed];
        match targets.get((self.chance() * 9.0) as usize) {
            Some(&target) => self.play.lens.project(place_of(&self.play.sim, target)),
            None => (self.way() * 0.55 + 0.5) * self.layout.main.max,
        }
    }

    fn tick(&mut self, mut input: Input) {
        if let Some(stray) = self.stray {
            let lifted = self.chance() < 0.05;
            input.touch(Finger { lifted, ..stray });
            self.stray = (!lifted).then_some(Finger { ticks: stray.ticks + 1, ..stray });
        }
        self.play.tick(&input, &self.layout);
        let sim = &self.play.sim;
        let points = [sim.pup.at, sim.ball.at, sim.rope];
        let is_inside =
            |point: &Vec3| yard::inside(*point).with_y(point.y) == *point && (0.0..3.0).contains(&point.y);
        assert!(points.iter().all(is_inside) && sim.pup.yaw.is_finite(), "seed {}: {sim:#?}", self.seed);
    }

    fn gesture(&mut self) {
        let kind = self.chance();
        let length = self.ticks(160.0);
        let velocity =
            if self.chance() < 0.5 { Vec2::ZERO } else { self.way() * self.chance().powi(3) * 3000.0 };
        let mut finger = Finger::landing(1, Screen::Main, self.place());
        let button =
            [Button::South, Button::South, Button::West, Button::East][(self.chance() * 4.0) as usize];
        for ticks in 0..=length {
            let mut input = Input::default();
            if kind < 0.8 {
                finger = Finger { at: finger.at + velocity * DT, velocity, ticks, ..finger };
                // Some are taken away without lifting, as a pause does.
                input.touch(Finger { lifted: ticks == length && kind > 0.03, ..finger });
            } else {
                input.movement = (velocity / 100.0).at_most(1.0);
                if ticks == 0 { input.press(button) } else { input.hold(button) }
            }
            self.tick(input);
            if self.stray.is_none() && self.chance() < 0.005 {
                self.stray = Some(Finger::landing(2, Screen::Main, self.place()));
            }
        }
        for _ in 0..self.ticks(160.0) {
            self.tick(Input::default());
        }
    }

    /// Left alone it settles, and then it can get both of its toys.
    fn check(&self) {
        let mut play = self.play.clone();
        let nothing = Input::default();
        let settles = (0..1800).any(|_| {
            play.tick(&nothing, &self.layout);
            matches!(play.sim.pup.behaviour, Idle | Nap)
        });
        assert!(settles, "seed {}: stuck at {:#?}", self.seed, play.sim);
        for (target, toy) in [(Target::Ball, Toy::Ball), (Target::Rope, Toy::Rope)] {
            let mut sim = play.sim.clone();
            let mut hand = Hand { command: Some(Command::Tap(target)), ..sim.hand };
            // A pup that gave up on its way would take longer than this.
            let gets = (0..470).any(|_| {
                sim.tick(&hand);
                hand.command = None;
                sim.pup.carries == Some(toy)
            });
            assert!(gets, "seed {}: no {toy:?} for {sim:#?}", self.seed);
        }
    }
}

#[test]
fn no_gestures_leave_it_stuck_or_outside_or_without_its_toys() {
    let layouts = [vec2(340.0, 736.0), vec2(844.0, 390.0)].map(layout);
    let play = Play::new(Sim::new(0.5, 0.9), &layouts[0]);
    let mut monkey = Monkey { play, layout: layouts[0], seed: 0, stray: None };
    for count in 0..100_000 {
        monkey.layout = layouts[count / 777 % 2];
        monkey.gesture();
        if count % 50 == 0 {
            monkey.check();
        }
    }
    assert!(monkey.play.sim.seen().count() >= 15, "{:?}", monkey.play.sim.seen().collect::<Vec<_>>());
}
