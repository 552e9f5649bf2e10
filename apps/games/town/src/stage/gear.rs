//! What the player trails: the cloak, the ropes with their hooks, and the arc of the sabre.

use glam::{Vec2, Vec3, vec2, vec3};
use grapnel_hal::{Color, FrameVertex, Light};
use grapnel_scene::effects::{Shade, SoftSprite, faded};
use grapnel_sim::math::{self, Level, Norm, lerp, min};
use town_rules::pose::{Cloak, PlayerPose, Rope, Swing};

use super::brush::Brush;

/// The most solid triangles that this module makes in a frame.
pub const TRIANGLES: usize = 2 * (Cloak::ROWS + 1) * (Cloak::COLUMNS - 1) + 2 * (2 * Rope::POINTS + 24);

const CLOTH: Color = Color::hex(0x1d7490);
const HEM: Color = Color::hex(0xf2b430);
const CABLE: Color = Color::hex(0x302c2c);
const STEEL: Color = Color::hex(0xc8d0d8);
const PHANTOM: Color = Color::hex(0x1878ff);

pub fn cloak(brush: &mut Brush, cloak: &Cloak, shift: Vec3, light: &Light) {
    const LAST_ROW: usize = Cloak::ROWS - 1;
    let (points, origin) = (&cloak.points, cloak.origin + shift);
    let to_eye = brush.eye.position - origin;
    // Each pair of rows shares its light, which halves the cost and does not show.
    let mut shades = [[Shade::default(); Cloak::COLUMNS]; Cloak::ROWS / 2];
    for (pair, (shades, [upper, lower])) in shades.iter_mut().zip(points.as_chunks().0).enumerate() {
        for (column, shade) in shades.iter_mut().enumerate() {
            // One-sided differences across keep the pleats, which centred ones would smooth away.
            let beside = if column < Cloak::COLUMNS / 2 { column } else { column - 1 };
            let normal = (lower[beside + 1] - lower[beside]).cross(lower[column] - upper[column]).unit();
            let normal = if normal.dot(to_eye) < 0.0 { -normal } else { normal };
            let fold = if column % 2 == 0 { 18 * pair as u32 } else { 0 };
            *shade = Shade::new(light, normal).dimmed(fold);
        }
    }
    // The last row of cloth is drawn in three, so that the hem's band has a sharp edge.
    brush.solid.sheet(Cloak::ROWS + 2, Cloak::COLUMNS, |drawn, column| {
        let row = drawn.min(LAST_ROW);
        let is_band_edge = drawn == LAST_ROW || drawn == LAST_ROW + 1;
        let here = points[row][column];
        let position = if is_band_edge { here.midpoint(points[LAST_ROW - 1][column]) } else { here };
        let color = if drawn > LAST_ROW { HEM } else { CLOTH };
        FrameVertex::new(origin + position, Vec2::ZERO, shades[row / 2][column].on(color))
    });
}

/// The two edges of a rope. Its winch end moves with the player's `shift`, and its hook stays.
fn ribbon(brush: &Brush, rope: &Rope, shift: Vec3, width: f32) -> [[Vec3; 2]; Rope::POINTS] {
    core::array::from_fn(|index| {
        let along = rope.points[(index + 1).min(Rope::POINTS - 1)] - rope.points[index.saturating_sub(1)];
        let point = rope.points[index] + shift * (1.0 - index as f32 / (Rope::POINTS - 1) as f32);
        let edge = brush.eye.line_edge(point, along, width, 1.0);
        [edge, point * 2.0 - edge]
    })
}

pub fn rope(brush: &mut Brush, rope: &Rope, shift: Vec3, light: &Light) {
    let edges = ribbon(brush, rope, shift, 0.034);
    let colors = [CABLE, Color::hex(0x585450)].map(|color| Shade::new(light, Vec3::Y).on(color));
    brush
        .solid
        .sheet(Rope::POINTS, 2, |index, edge| FrameVertex::new(edges[index][edge], Vec2::ZERO, colors[edge]));

    // The grapnel: a shank and three flukes, drawn larger than life so that it shows at a distance.
    let [.., before, tip] = rope.points;
    let along = (tip - before).unit();
    let size = lerp(0.3, 0.8, math::ramp(2.0, 40.0, (tip - rope.points[0]).norm()));
    if size < 4.0 * brush.eye.pixel * brush.eye.depth(tip) {
        return;
    }
    let right = along.to_right().unit_or(Vec3::X);
    let shank = [(0.0, 0.07 * size, CABLE), (0.8, 0.11 * size, STEEL), (1.0, 0.0, STEEL)];
    brush.solid.rod(light, [tip - along * size, tip + along * 0.1], right, 3, &shank);
    for (x, y) in [(0.0, 1.0), (0.87, -0.5), (-0.87, -0.5)] {
        let outward = right * x + right.cross(along) * y;
        let point = tip + (outward * 0.5 - along * 0.55) * size;
        brush.solid.rod(
            light,
            [tip, point],
            outward.cross(along),
            3,
            &[(0.0, 0.1 * size, STEEL), (1.0, 0.0, STEEL)],
        );
    }
}

/// A crescent of light behind the blade.
pub fn swing(brush: &mut Brush, swing: Option<Swing>, shift: Vec3) {
    const STEPS: usize = 16;
    let Some(Swing { frame, angle, strength }) = swing else { return };
    let length = min(angle, 4.2) * strength;
    brush.glowing.sheet(STEPS, 3, |step, lane| {
        let fresh = 1.0 - step as f32 / (STEPS - 1) as f32;
        let (sin, cos) = math::sin_cos(angle - length * (1.0 - fresh));
        let radius = 1.62 + [-0.55, -0.05, 0.05][lane] * (0.15 + 0.85 * fresh);
        // The blade dips toward the middle, so the crescent has width even when seen edge on.
        let point = vec3(cos * radius, 0.35 * (radius - 1.5), -sin * radius);
        let color = faded(
            [Color::hex(0x60b8ff), Color::WHITE, Color::WHITE][lane],
            [0.0, 0.8 * fresh * strength, 0.0][lane],
        );
        FrameVertex::new(frame.transform_point(point) + shift, SoftSprite::Glow.uv(Vec2::ZERO), color)
    });
}

/// The ghost's cloak and ropes, and a halo that shows where it is from afar.
pub fn phantom(brush: &mut Brush, pose: &PlayerPose, shift: Vec3, strength: f32) {
    let (color, origin) = (faded(PHANTOM, 0.35 * strength), pose.cloak.origin + shift);
    let solid = SoftSprite::Glow.uv(vec2(0.0, 0.0));
    brush.glowing.sheet(Cloak::ROWS / 2, Cloak::COLUMNS / 2 + 1, |row, column| {
        let row = row * (Cloak::ROWS - 1) / (Cloak::ROWS / 2 - 1);
        FrameVertex::new(origin + pose.cloak.points[row][2 * column], solid, color)
    });
    for rope in pose.ropes.iter().filter(|rope| rope.is_out()) {
        let edges = ribbon(brush, rope, shift, 0.03);
        brush
            .glowing
            .sheet(Rope::POINTS, 2, |index, edge| FrameVertex::new(edges[index][edge], solid, color));
    }
    let (halo, opacity) = (brush.eye.facing(1.5, 0.0), 0.5 * math::ramp(12.0, 40.0, brush.eye.depth(origin)));
    brush.glowing.sprite(SoftSprite::Glow, origin, halo, faded(PHANTOM, opacity));
}
