//! Marks that follow things in the world, and the streaks of speed.

use glam::{Vec2, Vec3, vec2};
use grapnel_scene::painter::{Area, Label, Painter, Pen, Style, clock_hand};
use grapnel_sim::DT;
use grapnel_sim::math::{self, Norm};
use town_rules::Sim;
use town_rules::wire::Side;

use grapnel_runtime::Viewpoint;
use grapnel_runtime::ui::theme::*;

/// Within this many metres of a nape its mark opens into a ring that closes as the player comes in.
const CLOSING_IN: f32 = 32.0;
/// The speeds in m/s between which streaks come in.
const STREAK_SPEEDS: [f32; 2] = [24.0, 44.0];

/// Finds points of the world on the screen.
pub(super) struct Projector {
    eye: Vec3,
    /// Right and down in units at a depth of one metre, then forward.
    axes: [Vec3; 3],
    screen: Area,
}

impl Projector {
    pub fn new(view: &Viewpoint, screen: Area) -> Self {
        let focal = screen.size().y * 0.5 / math::tan(view.fov * 0.5);
        let axes = [view.forward.cross(view.up) * focal, view.up * -focal, view.forward];
        Self { eye: view.eye, axes, screen }
    }

    /// Where `point` shows in `bounds`, or else the point on their edge toward it and the way on from there.
    fn place(&self, point: Vec3, bounds: Area) -> (Vec2, Option<Vec2>) {
        let [x, y, depth] = self.axes.map(|axis| axis.dot(point - self.eye));
        let centre = self.screen.centre();
        if depth > 0.1 && bounds.contains(centre + vec2(x, y) / depth) {
            return (centre + vec2(x, y) / depth, None);
        }
        // What is behind is reached by turning, so it goes to a side rather than to the top or bottom.
        let toward = vec2(x, if depth > 0.0 { y } else { y * 0.2 }).unit_or(Vec2::X);
        let room = Vec2::select(toward.cmplt(Vec2::ZERO), centre - bounds.min, bounds.max - centre);
        (centre + toward * (room / (toward.abs() + 1e-6)).min_element(), Some(toward))
    }
}

/// A bracket where each free wire would bite, on its own side, and the aim between the wires that hold.
pub(super) fn wires(painter: &mut Painter, projector: &Projector, sim: &Sim, bounds: Area) {
    let centre = projector.screen.centre();
    for side in Side::BOTH {
        let (wire, sign) = (&sim.wires[side as usize], side.sign());
        if wire.is_out() {
            let turns = 0.25 * sign;
            let (spread, color) = if wire.is_attached() { (0.1, AMBER) } else { (0.05, PAPER) };
            painter.arc(centre, 11.0, [turns - spread, turns + spread], 2.0, color);
        } else if let Some(anchor) = sim.marks.sides[side as usize] {
            let (at, beyond) = projector.place(anchor.point, bounds);
            faded(painter, if beyond.is_some() { 0.55 } else { 1.0 }, |painter| {
                let bracket = [vec2(2.0, -5.5), vec2(7.5, 0.0), vec2(2.0, 5.5)]
                    .map(|corner| at + corner * vec2(sign, 1.0));
                painter.line(bracket, 3.6, INK.with_alpha(90));
                painter.line(bracket, 1.7, PAPER);
                painter.disc(at, 3.0, INK.with_alpha(90));
                painter.disc(at, 2.0, AMBER);
            });
        }
    }
    let alpha = if sim.marks.aimed.is_some() { 235 } else { 90 };
    painter.disc(centre, 2.2, INK.with_alpha(alpha / 3));
    painter.disc(centre, 1.3, PAPER.with_alpha(alpha));
}

/// The nearest giant's nape with its distance, or the way to it.
pub(super) fn quarry(painter: &mut Painter, projector: &Projector, sim: &Sim, bounds: Area) {
    let Some((giant, distance)) = sim.nearest_giant() else { return };
    let (at, beyond) = projector.place(giant.nape(), bounds);
    let mut label = at - vec2(0.0, 15.0);
    if let Some(toward) = beyond {
        painter.disc(at, 8.0, INK.with_alpha(120));
        arrow(painter, at, toward, 6.0, EMBER);
    } else if distance < CLOSING_IN {
        let radius = 8.0 + distance * 0.45;
        for quarter in [0.125, 0.375, 0.625, 0.875] {
            painter.arc(at, radius, [quarter - 0.07, quarter + 0.07], 2.0, EMBER);
        }
        diamond(painter, at, 3.0, PAPER);
        label.y = at.y - radius - 9.0;
    } else {
        diamond(painter, at, 7.0, INK.with_alpha(130));
        diamond(painter, at, 5.0, EMBER);
    }
    let words = Label::new(format_args!("{} m", distance as u32));
    let half = vec2(painter.measure(&words, Style::Caption) * 0.5 + 4.0, 5.5);
    bar(painter, Area::around(label, half), INK.with_alpha(150));
    painter.text(&words, label, Pen { color: PAPER, ..CAPTION }.centred());
}

/// Thin rays that rush outward past the edges of the screen.
pub(super) fn streaks(painter: &mut Painter, sim: &Sim, blend: f32) {
    const COUNT: u32 = 14;
    let strength = math::ramp(STREAK_SPEEDS[0], STREAK_SPEEDS[1], sim.player.speed());
    let (screen, seconds) = (painter.area(), ((sim.ticks % 36_000) as f32 + blend) * DT);
    faded(painter, strength, |painter| {
        for streak in 0..COUNT {
            let cycle = seconds * 3.4 + math::chance(streak);
            let (life, seed) = (math::fract(cycle), cycle as u32 * COUNT + streak);
            let hand = clock_hand((streak as f32 + math::chance(seed)) / COUNT as f32);
            let along = |share: f32| screen.centre() + hand * screen.size() * share;
            let start = 0.3 + 0.24 * life;
            let (tail, belly, head) = (along(start), along(start + 0.15), along(start + 0.24));
            let (half_width, clear) = (hand.perp() * 0.9, PAPER.with_alpha(0));
            let lit = PAPER.with_alpha((640.0 * life * (1.0 - life)) as u8);
            // Bright along the spine and clear at both sides, so that it needs no smoothing.
            for side in [half_width, -half_width] {
                painter.quad([belly, tail, belly + side * 1.4, head], [lit, clear, clear, clear]);
            }
        }
    });
}
