//! The map, with the player and the giants on it.

use core::f32::consts::TAU;

use glam::{Vec2, Vec3};
use grapnel_hal::{Color, TextureId};
use grapnel_scene::painter::{Area, Map, Painter, clock_hand};
use grapnel_sim::math::floor;
use town_rules::Sim;
use town_rules::sites::GiantSite;

use super::parts::*;

/// What moves on the map, rounded so that it changes only when that would show.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pins {
    player: Vec2,
    /// Turns clockwise from the top.
    heading: f32,
    ghost: Option<Vec2>,
    /// A bit for each giant.
    felled: u32,
}

impl Pins {
    const PLACES: f32 = 256.0;
    const HEADINGS: f32 = 24.0;

    pub fn new(map: &Map, sim: &Sim, ghost: Option<&Sim>) -> Self {
        let round = |x: f32, steps: f32| floor(x * steps + 0.5) / steps;
        let place = |sim: &Sim| locate(map, sim.player.position).map(|x| round(x, Self::PLACES));
        Self {
            player: place(sim),
            heading: round(-sim.camera.yaw / TAU, Self::HEADINGS),
            ghost: ghost.map(place),
            felled: sim.giants.iter().rfold(0, |bits, giant| bits << 1 | u32::from(!giant.is_standing())),
        }
    }

    pub fn felled(&self) -> usize {
        self.felled.count_ones() as usize
    }
}

/// What does not move.
#[derive(Clone, Copy)]
pub(crate) struct Chart<'a> {
    pub map: &'a Map,
    pub texture: TextureId,
    pub giants: &'a [GiantSite],
    pub depots: &'a [Vec3],
}

impl Chart<'_> {
    pub(super) fn draw(&self, painter: &mut Painter, area: Area, pins: &Pins) {
        painter.fill(area.inset(-1.0, -1.0), MUTED.with_alpha(70));
        painter.image(self.texture, area, Area::new(0.0, 0.0, 1.0, 1.0), Color::WHITE);
        let on_screen = |place: Vec2| area.at(place.x, place.y);
        for &depot in self.depots {
            painter.disc(on_screen(locate(self.map, depot)), 1.6, SKY);
        }
        for (index, giant) in self.giants.iter().enumerate() {
            let at = on_screen(locate(self.map, giant.stand.position));
            let (radius, color) = if pins.felled & 1 << index == 0 { (3.6, EMBER) } else { (2.8, MUTED) };
            painter.disc(at, 4.2, INK.with_alpha(200));
            diamond(painter, at, radius, color);
        }
        if let Some(ghost) = pins.ghost {
            painter.ring(on_screen(ghost), 3.0, 1.2, SKY);
        }
        painter.disc(on_screen(pins.player), 7.5, INK.with_alpha(190));
        arrow(painter, on_screen(pins.player), clock_hand(pins.heading), 5.5, AMBER);
    }
}

/// What lies off the map is shown at its edge.
fn locate(map: &Map, point: Vec3) -> Vec2 {
    map.locate(point).clamp(Vec2::splat(0.025), Vec2::splat(0.975))
}
