//! The map, with the player and the giants on it.

use core::f32::consts::TAU;

use grapnel_runtime::prelude::theme::*;
use grapnel_runtime::prelude::*;
use grapnel_scene::painter::{Map, clock_hand};
use grapnel_sim::math::floor;
use town_rules::Sim;
use town_rules::sites::Sites;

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

    pub(super) fn draw(&self, ui: &mut Ui, area: Area, sites: &Sites) {
        let Some(map) = ui.map(area) else { return };
        let on_screen = |place: Vec2| area.at(place.x, place.y);
        for &depot in &sites.depots {
            ui.disc(on_screen(locate(map, depot)), 1.6, SKY);
        }
        for (index, giant) in sites.giants.iter().enumerate() {
            let at = on_screen(locate(map, giant.stand.position));
            let (radius, color) = if self.felled & 1 << index == 0 { (3.6, EMBER) } else { (2.8, MUTED) };
            ui.disc(at, 4.2, INK.with_alpha(200));
            diamond(ui, at, radius, color);
        }
        if let Some(ghost) = self.ghost {
            ui.ring(on_screen(ghost), 3.0, 1.2, SKY);
        }
        ui.disc(on_screen(self.player), 7.5, INK.with_alpha(190));
        arrow(ui, on_screen(self.player), clock_hand(self.heading), 5.5, AMBER);
    }
}

/// What lies off the map is shown at its edge.
fn locate(map: &Map, point: Vec3) -> Vec2 {
    map.locate(point).clamp(Vec2::splat(0.025), Vec2::splat(0.975))
}
