//! Features that several bodies share.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use grapnel_cook::sculpt::field::Color;
use grapnel_cook::sculpt::shape::{Point, ball, block, egg, limb};
use town_rules::skeleton::Bone::*;

use super::sculpt::Detail::{Coarse, Fine, Medium};
use super::sculpt::{Sculptor, UNITS_PER_HEIGHT};

/// The right eye, as seen from the front.
pub struct Eye {
    pub centre: [f32; 2],
    /// Half its width and height.
    pub size: [f32; 2],
    /// How far down the upper lid comes, from zero (wide open) to one (half shut).
    pub droop: f32,
    /// How steeply the lid falls toward the nose.
    pub scowl: f32,
    pub white: Color,
    pub iris: Color,
}

/// Draws an eye on the current surface.
pub fn eye(s: &mut Sculptor, eye: &Eye) {
    const DARK: Color = 0x20140f;
    let (centre, size) = (Vec2::from(eye.centre), Vec2::from(eye.size));
    let corners = [5, 8, 20][s.detail as usize];
    let disc = |offset: Vec2, radii: Vec2, above_lid: f32| {
        (0..corners).map(move |corner| {
            let point = offset + Vec2::from_angle(TAU * corner as f32 / corners as f32) * radii;
            let lid = size.y * (1.0 - eye.droop) + point.x * eye.scowl + above_lid;
            centre + point.with_y(point.y.min(lid))
        })
    };
    // Flat facets cut through a decal that lies close, so coarse ones stand off farther.
    let step = [0.22, 0.1, 0.06][s.detail as usize];
    let gaze = Vec2::new(-0.12 * size.x, 0.05 * size.y);
    let iris = Vec2::splat(size.y * 0.82);
    if s.detail == Coarse {
        s.color(eye.white).decal(disc(Vec2::ZERO, size * 1.2, 0.0), 1.5 * step);
        s.color(DARK).decal(disc(gaze, iris * 0.85, 0.0), 2.5 * step);
        return;
    }
    s.color(DARK)
        .decal(disc(Vec2::new(0.06, 0.14) * size, size * Vec2::new(1.14, 1.2), 0.25 * size.y), 2.0 * step);
    s.color(eye.white).decal(disc(Vec2::ZERO, size, 0.0), 3.0 * step);
    s.color(eye.iris).decal(disc(gaze, iris, 0.0), 4.0 * step);
    s.color(DARK).decal(disc(gaze, iris * 0.52, 0.0), 5.0 * step);
    if s.detail == Fine {
        s.color(0xffffff).decal(disc(gaze + iris * 0.3, iris * 0.2, 0.0), 6.0 * step);
    }
}

/// A slanting right eyebrow, for faces too coarse for a sculpted one.
pub fn painted_brow(s: &mut Sculptor, inner: [f32; 2], outer: [f32; 2]) {
    if s.detail == Coarse {
        let (inner, outer) = (Vec2::from(inner), Vec2::from(outer));
        s.decal([inner - Vec2::Y * 0.5, outer, inner + Vec2::Y * 0.7], 0.5);
    }
}

/// Both hands as surfaces of their own, palms inward. `curl` runs from zero (flat) to one (a fist),
/// for the right hand and then the left. At `size` one a hand is ten long.
pub fn hands(s: &mut Sculptor, color: Color, nail: Color, size: f32, curl: [f32; 2]) {
    s.both(|s| {
        let curl = curl[usize::from(s.mirrored)];
        s.surface([1.1, 1.5, 2.0][s.detail as usize] / size.sqrt());
        s.on(RightHand).zoom(size).color(color).blend(1.0);
        s.add(limb([0.0, 0.8, 0.0], 1.45, [0.0, -1.5, 0.0], 1.4));
        s.add(block([0.1, -3.2, 0.0], [1.15, 2.3, 2.3], 1.1));
        s.add(limb([-0.5, -1.6, 1.1], 1.25, [-1.3, -3.4, 2.7], 0.85));
        let thumb = [-1.5 - curl, -5.3, 3.2 - curl];
        s.blend(0.3).add(limb([-1.3, -3.4, 2.7], 0.85, thumb, 0.7));
        // Depth and length of each finger; a coarse hand is a mitten of two thick ones.
        let (fingers, radius): (&[(f32, f32)], f32) = match s.detail {
            Coarse => (&[(0.9, 1.0), (-0.9, 0.9)], 1.15),
            _ => (&[(1.85, 0.95), (0.6, 1.05), (-0.65, 0.98), (-1.85, 0.8)], 0.68),
        };
        for &(depth, length) in fingers {
            let mut joint = Vec3::new(0.3, -4.3 - 0.8 * length, depth);
            for (index, span) in [2.1, 1.6, 1.3].into_iter().enumerate() {
                let bend = Vec2::from_angle((0.12 + curl * 1.1) * (index + 1) as f32);
                let fan = depth * 0.12 * (1.0 - curl);
                let next = joint + Vec3::new(-bend.y, -bend.x, fan) * span * length;
                let girth = |index: usize| radius * (1.05 - 0.07 * index as f32);
                s.color(color).blend(if index == 0 { 0.35 } else { 0.05 });
                s.add(limb(joint.into(), girth(index), next.into(), girth(index + 1)));
                if index == 2 && s.detail == Fine && nail != color {
                    let back = Vec3::new(bend.x, -bend.y, 0.0) * radius * 0.8;
                    s.color(nail).coat(ball((next + back).into(), 0.5), 0.05);
                }
                joint = next;
            }
        }
    });
}

/// A bare right foot, `size` times twelve long, with its sole `ankle` below the joint.
pub fn bare_foot(s: &mut Sculptor, skin: Color, ankle: f32, size: f32) {
    let sole = -ankle / size;
    s.on(RightFoot).zoom(size).color(skin).blend(1.5);
    s.add(limb([0.0, 0.0, 0.0], 2.0, [0.0, sole + 1.9, -1.2], 2.0));
    s.add(limb([0.0, sole + 2.6, 0.5], 2.0, [0.0, sole + 1.4, 5.0], 1.5));
    s.add(egg([0.1, sole + 1.2, 5.2], [3.0, 1.4, 2.8]));
    s.from(Medium, |s| {
        for (across, length, radius) in
            [(-1.8, 8.9, 1.05), (0.0, 8.7, 0.8), (1.4, 8.2, 0.72), (2.6, 7.3, 0.65)]
        {
            s.blend(0.3).add(limb(
                [across * 0.85, sole + 1.3, 6.0],
                radius,
                [across, sole + radius, length],
                radius,
            ));
        }
    });
}

/// The ember crystals on the back of a giant's neck, where it must be cut.
pub fn nape(s: &mut Sculptor) {
    const ROOT: Color = 0xff7a1c;
    const TIP: Color = 0xffd050;
    let centre = s.skeleton.nape * Vec3::new(1.0, 1.0, -1.0) * UNITS_PER_HEIGHT;
    let shards: [(Point, f32); 5] = [
        ([0.0, 0.55, -1.0], 7.6),
        ([0.85, -0.1, -1.0], 5.8),
        ([-0.85, 0.0, -1.0], 6.2),
        ([0.1, -0.7, -1.0], 5.2),
        ([-0.3, 1.6, -1.0], 5.4),
    ];
    s.on(Neck);
    for &(toward, length) in &shards[..if s.detail == Coarse { 3 } else { 5 }] {
        let base = centre + Vec3::new(toward[0] * 0.8, 0.0, 1.4);
        let profile = [(0.0, 0.7, ROOT), (length * 0.68, length * 0.24, ROOT), (length, 0.0, TIP)];
        s.prism([3, 4, 5][s.detail as usize], base.into(), toward, &profile);
    }
}

/// Points spaced evenly around a level ellipse, starting at the front.
pub fn around(count: u32, radii: [f32; 2]) -> impl Iterator<Item = (u32, f32, f32)> {
    (0..count).map(move |index| {
        let turn = Vec2::from_angle(TAU * index as f32 / count as f32);
        (index, turn.y * radii[0], turn.x * radii[1])
    })
}
