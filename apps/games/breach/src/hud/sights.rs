//! What lies around the middle of the screen: the crosshair, the scope, and the signs of hits given and taken.

use core::f32::consts::TAU;

use breach_rules::{Event, Player, Sim};
use grapnel_fps::Liquid;
use grapnel_runtime::math::Level as _;
use grapnel_runtime::prelude::*;
use grapnel_runtime::scene::painter::clock_hand;
use grapnel_runtime::ui::theme::{EMBER, INK, PAPER};

const CROSSHAIR: Color = Color::rgb(120, 255, 140);
const HIT_TICKS: u32 = 12;
const HURT_TICKS: u32 = 50;

#[derive(Default)]
pub struct Sights {
    /// The tick of the last hit that was given, and whether it killed.
    hit: Option<(u32, bool)>,
    /// The tick of the last that was taken, and where it came from unless that was the level.
    hurt: Option<(u32, Option<Vec3>)>,
}

impl Sights {
    pub fn tick(&mut self, sim: &Sim, watched: usize) {
        for event in &sim.events {
            match *event {
                Event::Hurt { victim, source, point, .. } if victim == watched => {
                    self.hurt = Some((sim.ticks, (source != point).then_some(source)));
                }
                Event::Hurt { victim, attacker, .. } if attacker == Some(watched) => {
                    self.hit = Some((sim.ticks, !sim.players[victim].is_alive()));
                }
                _ => {}
            }
        }
    }

    /// `fov` is the radians from the bottom of the screen to the top.
    pub fn paint(&self, ui: &mut Ui, sim: &Sim, player: &Player, fov: f32) {
        let screen = ui.layout.main;
        let middle = screen.centre();
        if let Some(liquid) = sim.arena.level.liquid_at(player.body.eye()) {
            let color = match liquid {
                Liquid::Water => Color::rgb(40, 80, 110),
                Liquid::Slime => Color::rgb(40, 100, 20),
                Liquid::Lava => Color::rgb(255, 80, 0),
            };
            ui.fill(screen, color.with_alpha(110));
        }
        if let Some((tick, source)) = self.hurt.filter(|(tick, _)| sim.ticks - tick < HURT_TICKS) {
            let age = (sim.ticks - tick) as f32;
            if age < 8.0 {
                ui.fill(screen, Color::rgba(200, 20, 10, (56.0 - 7.0 * age) as u8));
            }
            if let Some(source) = source.filter(|_| player.is_alive()) {
                let turns = math::fract((player.yaw - (source - player.body.position).yaw()) / TAU) + 1.0;
                let alpha = 240.0 * math::ramp(HURT_TICKS as f32, 20.0, age);
                ui.arc(middle, 52.0, [turns - 0.06, turns + 0.06], 4.0, EMBER.with_alpha(alpha as u8));
            }
        }
        if player.is_scoped {
            paint_scope(ui, screen);
        } else if player.is_alive() {
            let spread = player.spread(sim.rules.weapon(player.weapon), sim.arena.level.size().unit);
            let gap = 2.5
                + if player.weapon.is_gun() {
                    math::min(spread / fov, 0.1) * screen.size().y * 0.7
                } else {
                    0.0
                };
            for way in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
                let area = Area::around(middle + way * (gap + 2.5), way.abs() * 2.0 + 0.5);
                ui.fill(area.inset(-0.8, -0.8), INK.with_alpha(170));
                ui.fill(area, CROSSHAIR);
            }
        }
        if let Some((_, has_killed)) = self.hit.filter(|(tick, _)| sim.ticks - tick < HIT_TICKS) {
            for way in [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, -1.0)] {
                ui.line(
                    [middle + way * 5.0, middle + way * 9.0],
                    1.4,
                    if has_killed { EMBER } else { PAPER },
                );
            }
        }
    }
}

fn paint_scope(ui: &mut Ui, screen: Area) {
    const SIDES: u32 = 32;
    let middle = screen.centre();
    let radius = 0.48 * screen.size().min_element();
    let clear = Color::BLACK.with_alpha(0);
    for side in 0..SIDES {
        let [from, to] = [side, side + 1].map(|corner| clock_hand((corner % SIDES) as f32 / SIDES as f32));
        let band = |inner: f32, outer: f32| {
            [from * inner, from * outer, to * outer, to * inner].map(|offset| middle + offset)
        };
        ui.quad(band(0.93 * radius, radius), [clear, Color::BLACK, Color::BLACK, clear]);
        ui.quad(band(radius, 0.6 * screen.size().norm()), [Color::BLACK; 4]);
    }
    for way in [Vec2::X, Vec2::Y] {
        ui.fill(Area::around(middle, way * radius + way.perp().abs() * 0.5), Color::BLACK);
        for sense in [-1.0, 1.0] {
            ui.fill(
                Area::around(middle + way * (0.7 * sense * radius), way * (0.3 * radius) + 1.3),
                Color::BLACK,
            );
        }
    }
    ui.disc(middle, 1.2, EMBER);
}
