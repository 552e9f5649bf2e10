//! A signed-distance field with colours and bones, built up stroke by stroke.

use glam::Vec3;
use grapnel_sim::math::smoothstep;

use super::shape::Solid;
use crate::paint::rgb;

/// An sRGB colour as `0xRRGGBB`.
pub type Color = u32;

/// What a stroke does to everything before it.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Action {
    /// Joins the solid on, with a fillet of this size, and binds it to the bone of this index.
    Add { blend: f32, bone: u8 },
    /// Hollows the solid out, with a rim this round; the hollow takes the stroke's colour.
    Cut { blend: f32 },
    /// Colours the surface within the solid and raises it: cloth, straps and paint.
    Coat { thickness: f32 },
    /// Fades the colour in toward the solid's inside, over this distance.
    Tint { softness: f32 },
}

/// One step in sculpting a [`Field`].
#[derive(Clone, Copy, Debug)]
pub struct Stroke {
    /// Where it acts.
    pub solid: Solid,
    /// What it does.
    pub action: Action,
    /// The colour that it leaves.
    pub color: Color,
}

/// One closed surface of a body.
#[derive(Clone, Debug)]
pub struct Field {
    /// Its strokes, in the order in which they apply.
    pub strokes: Vec<Stroke>,
    /// How many times finer than the trunk it is meshed, and how much harder it resists simplifying.
    pub emphasis: f32,
}

/// A coat's edge slopes over this many times its thickness.
const HEM: f32 = 1.2;

impl Field {
    /// The distance to the surface, and the colour there.
    pub fn sample(&self, point: Vec3) -> (f32, Color) {
        sample(&self.strokes, point, f32::MAX)
    }

    /// The distance to the surface, or `limit` if that is less.
    pub fn distance_within(&self, point: Vec3, limit: f32) -> f32 {
        sample(&self.strokes, point, limit + 4.0).0.min(limit)
    }

    /// The outward direction, from samples `step` away.
    pub fn normal(&self, point: Vec3, step: f32) -> Vec3 {
        let corners = [[1.0, -1.0, -1.0], [-1.0, -1.0, 1.0], [-1.0, 1.0, -1.0], [1.0, 1.0, 1.0]];
        let slope = |corner: Vec3| corner * self.distance_within(point + corner * step, 4.0 * step);
        corners.map(Vec3::from).map(slope).into_iter().sum::<Vec3>().normalize_or_zero()
    }

    /// The corners of a box around the surface.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        let added = self.strokes.iter().filter(|stroke| matches!(stroke.action, Action::Add { .. }));
        let (low, high) = added.fold((Vec3::MAX, Vec3::MIN), |(low, high), Stroke { solid, .. }| {
            (low.min(solid.centre - solid.extent), high.max(solid.centre + solid.extent))
        });
        // Fillets and coats swell the surface past its solids.
        (low - 2.0, high + 2.0)
    }

    /// Keeps in `nearby` only the strokes that can shape the surface within `reach` of a point.
    pub fn narrow(&self, point: Vec3, reach: f32, nearby: &mut Self) {
        let matters = |stroke: &&Stroke| {
            let margin = match stroke.action {
                Action::Add { blend, .. } => 1.5 * blend + 1.5,
                Action::Cut { blend } => blend + 1.0,
                Action::Coat { thickness } => thickness.abs() * HEM,
                Action::Tint { .. } => return false,
            };
            !stroke.solid.is_beyond(point, reach + margin)
        };
        nearby.strokes.clear();
        nearby.strokes.extend(self.strokes.iter().filter(matters));
    }

    /// A base colour under the tints at a point, as sRGB from zero to one.
    pub fn tinted(&self, base: Color, point: Vec3) -> Vec3 {
        self.strokes.iter().fold(rgb(base), |color, stroke| match stroke.action {
            Action::Tint { softness } if !stroke.solid.is_beyond(point, softness) => {
                let share = smoothstep(0.0, 1.0, 0.5 - stroke.solid.distance(point) / (2.0 * softness));
                color.lerp(rgb(stroke.color), share * 0.7)
            }
            _ => color,
        })
    }

    /// The distance from a point on the surface to each bone's nearest solid, where that is under `limit`.
    pub fn bone_distances<const BONES: usize>(&self, point: Vec3, limit: f32) -> [f32; BONES] {
        let mut distances = [f32::MAX; BONES];
        for stroke in self.strokes.iter().filter(|stroke| !stroke.solid.is_beyond(point, limit)) {
            if let Action::Add { bone, .. } = stroke.action
                && let Some(nearest) = distances.get_mut(usize::from(bone))
            {
                *nearest = nearest.min(stroke.solid.distance(point));
            }
        }
        distances
    }
}

fn sample(strokes: &[Stroke], point: Vec3, limit: f32) -> (f32, Color) {
    let (mut distance, mut color) = (limit, 0);
    for stroke in strokes {
        let solid = &stroke.solid;
        match stroke.action {
            Action::Add { blend, .. } if !solid.is_beyond(point, distance.max(0.0) + blend) => {
                let own = solid.distance(point);
                if own < distance {
                    color = stroke.color;
                }
                distance = smooth_min(distance, own, blend);
            }
            Action::Cut { blend } if !solid.is_beyond(point, (-distance).max(0.0) + blend) => {
                let own = solid.distance(point);
                if -own > distance {
                    color = stroke.color;
                }
                distance = -smooth_min(-distance, own, blend);
            }
            Action::Coat { thickness } if !solid.is_beyond(point, 0.0) => {
                let depth = -solid.distance(point);
                if depth > 0.0 {
                    color = stroke.color;
                    distance -= thickness * smoothstep(0.0, 1.0, depth / (thickness.abs() * HEM + 0.01));
                }
            }
            _ => {}
        }
    }
    (distance, color)
}

fn smooth_min(a: f32, b: f32, blend: f32) -> f32 {
    let overlap = blend - (a - b).abs();
    if overlap > 0.0 { a.min(b) - overlap * overlap / (4.0 * blend) } else { a.min(b) }
}
