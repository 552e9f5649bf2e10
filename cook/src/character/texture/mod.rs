//! Unwraps a figure's lofts into one texture, and paints it.
//!
//! The front of each part is the picture, projected. The back is made from what the picture has along the part's
//! sides, since that is what goes round: a jacket but not the shirt under it, a belt but not its buckle, hair but
//! not the face.

mod chart;
mod head;

use glam::{FloatExt, IVec2, Vec2, Vec3, ivec2, vec2};
use image::RgbImage;

use self::chart::{Chart, Line, locate, turn};
use self::head::Hair;
use super::body::{Loft, Part};
use super::cutout::Cutout;
use super::grid::Grid;
use super::measure::Measures;
use super::mesh::Mesh;
use super::numbers::{ease, median, median_color, to_rgb};
use super::skeleton::{Bone, Side};

/// The texture's side in texels.
pub const SIDE: u32 = 256;

/// What a part has along its sides at one row.
#[derive(Clone, Copy)]
struct Cloth {
    color: Vec3,
    /// How far its pattern strays from that.
    contrast: f32,
}

struct Painter<'a> {
    chart: &'a Chart<'a>,
    measures: &'a Measures,
    /// The cut-out, with the part's own colours wherever something else is.
    source: &'a Grid<Vec3>,
    /// For each row of the chart's texels.
    lines: Vec<Line>,
}

/// The mesh of `lofts`, and its texture.
pub fn unwrap(lofts: &[Loft], measures: &Measures, cutout: &Cutout) -> (Mesh, RgbImage) {
    let arms = &measures.arms;
    let armpits = measures.shoulders() + arms[0].radius;
    let near_arm = cutout.mask.map(|cell, _| arms.iter().any(|arm| arm.region[cell])).dilated(5.0);
    let trunk = cutout.clean.map(|cell, is_clean| is_clean && (!near_arm[cell] || (cell.y as f32) < armpits));
    let trunk = cutout.colors.filled_from(&trunk);
    let arms = Side::BOTH.map(|side| {
        let arm = &arms[side as usize];
        let is_shoulder = |cell: IVec2| cell.as_vec2().distance(arm.joint(0.0)) < 1.3 * arm.radius;
        let inside = arm.region.eroded(1.5);
        cutout
            .colors
            .filled_from(&inside.map(|cell, is_arm| cutout.clean[cell] && (is_arm || is_shoulder(cell))))
    });

    let (mut mesh, mut texture) = (Mesh::default(), RgbImage::new(SIDE, SIDE));
    for chart in lofts.iter().map(Chart::new) {
        chart.add_to(&mut mesh);
        let source = if let Part::Arm(side) = chart.loft.part { &arms[side as usize] } else { &trunk };
        let lines = (0..chart.size.y).map(|y| chart.line((chart.corner.y + y) as f32 + 0.5)).collect();
        Painter { chart: &chart, measures, source, lines }.paint(&mut texture);
    }
    (mesh.finished(), texture)
}

impl Painter<'_> {
    fn paint(&self, texture: &mut RgbImage) {
        let Chart { corner, size, ref columns, ref rows, loft } = *self.chart;
        let cloths = self.cloths();
        let hair = if loft.part == Part::Head { self.hair(&cloths) } else { Hair::default() };
        for (y, &cloth) in cloths.iter().enumerate() {
            for x in 0..size.x {
                let texel = corner + ivec2(x, y as i32);
                let place = |shift: Vec2| {
                    let point = texel.as_vec2() + shift;
                    (locate(columns, point.x), locate(rows, point.y))
                };
                let shifts = [vec2(0.25, 0.25), vec2(0.75, 0.25), vec2(0.25, 0.75), vec2(0.75, 0.75)];
                let seen =
                    shifts.map(place).map(|(column, row)| self.source.sample(self.chart.seen(column, row)));
                let front = seen.iter().sum::<Vec3>() / 4.0;

                let ((column, share), (row, down)) = place(Vec2::splat(0.5));
                let turn = turn(column as f32 + share, columns.len() - 1);
                let side = if self.chart.falls(column) { -1.0 } else { 1.0 };
                let mut color = match loft.part {
                    Part::Head => self.head(front, &hair, y, turn, texel),
                    _ => front.lerp(self.back(cloth, y, side, turn), ease(0.36, 0.52, turn)),
                };
                let is_last = row + 2 == rows.len();
                match loft.part {
                    Part::Arm(side) if !self.measures.arms[side as usize].shows_hand => {
                        let is_hand =
                            |row: usize| loft.rings[row][0].weights.bones.contains(&Bone::Hand(side));
                        let share = if is_hand(row) {
                            ease(0.0, 0.15, down + f32::from(is_hand(row - 1)))
                        } else {
                            0.0
                        };
                        color = color.lerp(self.measures.skin * 0.88, share);
                    }
                    // These are the sole of a shoe and the inside of a skirt.
                    Part::Leg(_) if is_last => color = color.lerp(cloth.color * 0.5, ease(0.0, 0.5, down)),
                    Part::Trunk if is_last && self.measures.hem.is_some() => {
                        color = color.lerp(cloth.color * 0.5, ease(0.0, 0.5, down));
                    }
                    _ => {}
                }
                texture[(texel.x as u32, texel.y as u32)] = to_rgb(color);
            }
        }
    }

    /// From how far out to how far out the picture of this part shows what its back is made of.
    fn band(&self) -> (f32, f32) {
        match self.chart.loft.part {
            Part::Head => (0.82, 0.98),
            Part::Trunk => (0.56, 0.92),
            _ => (0.0, 0.8),
        }
    }

    /// The cloth of each row.
    fn cloths(&self) -> Vec<Cloth> {
        let (inner, outer) = self.band();
        let around = |y: usize, reach: usize| y.saturating_sub(reach)..(y + reach + 1).min(self.lines.len());
        let samples = |y: usize| -> Vec<Vec3> {
            let places = (0..6).map(|step| inner.lerp(outer, step as f32 / 5.0)).flat_map(|far| [-far, far]);
            let column =
                |across: f32| around(y, 2).map(move |y| self.source.sample(self.lines[y].at(across)));
            places.flat_map(column).collect()
        };
        let rows: Vec<Vec<Vec3>> = (0..self.lines.len()).map(samples).collect();
        let medians: Vec<Vec3> = rows.iter().map(|row| median_color(row)).collect();
        let cloth = |(y, mut row): (usize, Vec<Vec3>)| {
            // A pattern changes from row to row, which a strap or the edge of a jacket does not.
            let change = median(row.windows(3).map(|rows| rows[0].distance(rows[2])));
            let contrast = median(row.iter().map(|color| color.distance(medians[y]))).min(1.5 * change);
            // Where a row has two colours, the one that the rows around it have goes round the back.
            let usual = median_color(&medians[around(y, 24)]);
            row.sort_by(|a, b| a.distance_squared(usual).total_cmp(&b.distance_squared(usual)));
            Cloth { color: median_color(&row[..row.len() * 3 / 5]), contrast }
        };
        rows.into_iter().enumerate().map(cloth).collect()
    }

    /// The cloth's pattern, mirrored to and fro round the back, without whatever is too unlike it to belong.
    fn back(&self, cloth: Cloth, y: usize, side: f32, turn: f32) -> Vec3 {
        let (inner, outer) = self.band();
        let travelled = (turn - 0.5).abs() * 2.0 / (outer - inner) * if inner > 0.0 { 1.15 } else { 0.8 };
        let across = inner.lerp(outer, (travelled % 2.0 - 1.0).abs());
        // Each half takes after its own side, and they meet as a mix.
        let pattern = |side: f32| {
            let detail = self.source.sample(self.lines[y].at(across * side)) - cloth.color;
            let limit = (2.0 * cloth.contrast).min(70.0) + 8.0;
            detail * (1.0 - ease(limit, 1.8 * limit, detail.length()))
        };
        let detail = pattern(side).lerp(pattern(-side), 0.5 * ease(0.85, 1.0, turn));
        (cloth.color + detail * 0.75) * 0.97
    }
}
