//! Unwraps a figure's lofts into one texture, and paints it.
//!
//! The front of each part is the picture, projected. The back is made from what the picture has along the part's
//! sides, since that is what goes round: a jacket but not the shirt under it, a belt but not its buckle, hair but
//! not the face.

use glam::{FloatExt, IVec2, Vec2, Vec3, ivec2, vec2};
use image::RgbImage;

use super::body::{Loft, Part};
use super::cutout::Cutout;
use super::grid::Grid;
use super::measure::Measures;
use super::mesh::{Mesh, Vertex};
use super::numbers::{ease, hue_distance, likeness, linear, luma, median, median_color, ramp, to_rgb};
use super::skeleton::{Bone, Side};

/// The texture's side in texels.
pub const SIDE: u32 = 256;
/// The texels around a chart that repeat its edge, so that filtering does not reach the next one.
const GUTTER: f32 = 2.0;

/// A loft laid flat: each ring is a row, and each point's place in its ring a column.
struct Chart<'a> {
    loft: &'a Loft,
    corner: IVec2,
    size: IVec2,
    /// In texels. There is one more column than a ring has points, since the first is also the last.
    columns: Vec<f32>,
    rows: Vec<f32>,
}

/// Places from `from` to `to` with gaps in proportion to `gaps`.
fn spread(gaps: Vec<f32>, from: f32, to: f32) -> Vec<f32> {
    let (total, mut sum) = (gaps.iter().sum::<f32>(), 0.0);
    let place = |gap: f32| {
        sum += gap;
        from.lerp(to, sum / total)
    };
    [0.0].into_iter().chain(gaps).map(place).collect()
}

/// The gap of `places` that `value` is in, and how far across it.
fn locate(places: &[f32], value: f32) -> (usize, f32) {
    let gap = places.partition_point(|&place| place <= value).clamp(1, places.len() - 1) - 1;
    (gap, ramp(places[gap], places[gap + 1], value))
}

impl<'a> Chart<'a> {
    fn new(loft: &'a Loft) -> Self {
        let (corner, size) = match loft.part {
            Part::Head => (ivec2(0, 0), ivec2(128, 96)),
            Part::Trunk => (ivec2(0, 96), ivec2(128, 160)),
            Part::Arm(side) => (ivec2(128 + 64 * side as i32, 0), ivec2(64, 112)),
            Part::Leg(side) => (ivec2(128 + 64 * side as i32, 112), ivec2(64, 144)),
        };
        let count = loft.rings[0].len();
        // The front has the detail, so it gets more texels, and a face most of all.
        let front = if loft.part == Part::Head { 3.5 } else { 1.7 };
        let widths =
            (0..count).map(|column| 1.0.lerp(front, ease(0.55, 0.25, turn(column as f32 + 0.5, count))));
        let heights = loft.rings.windows(2).map(|pair| (pair[0][0].seen.distance(pair[1][0].seen)).max(4.0));
        let (low, high) = (corner.as_vec2() + GUTTER, (corner + size).as_vec2() - GUTTER);
        let (columns, rows) =
            (spread(widths.collect(), low.x, high.x), spread(heights.collect(), low.y, high.y));
        Self { loft, corner, size, columns, rows }
    }

    /// Whether a column's quads are cut from their top left, which the two halves do as mirror images.
    fn falls(&self, column: usize) -> bool {
        column < self.columns.len() / 2
    }

    fn add_to(&self, mesh: &mut Mesh) {
        let (first, stride) = (mesh.vertices.len(), self.columns.len());
        for (ring, &v) in self.loft.rings.iter().zip(&self.rows) {
            mesh.vertices.extend(ring.iter().cycle().zip(&self.columns).map(|(point, &u)| Vertex {
                position: point.position,
                normal: Vec3::ZERO,
                uv: vec2(u, v) / SIDE as f32,
                weights: point.weights,
            }));
        }
        for row in 0..self.rows.len() - 1 {
            for column in 0..stride - 1 {
                let [a, b, c, d] =
                    [0, stride, stride + 1, 1].map(|step| (first + row * stride + column + step) as u16);
                mesh.triangles.extend(if self.falls(column) {
                    [[a, b, c], [a, c, d]]
                } else {
                    [[a, b, d], [b, c, d]]
                });
            }
        }
    }

    /// The point of the cut-out for a place in a quad, mixed as across the quad's two triangles.
    fn seen(&self, (column, x): (usize, f32), (row, y): (usize, f32)) -> Vec2 {
        let point = |right: usize, down: usize| {
            let ring = &self.loft.rings[row + down];
            ring[(column + right) % ring.len()].seen
        };
        let (near, far, x) = if self.falls(column) { (0, 1, x) } else { (1, 0, 1.0 - x) };
        let corner = if x > y { point(far, 0) } else { point(near, 1) };
        point(near, 0) * (1.0 - x.max(y)) + corner * (x - y).abs() + point(far, 1) * x.min(y)
    }

    /// The line across the picture that a row of texels shows.
    fn line(&self, v: f32) -> Line {
        let quarter = self.loft.rings[0].len() / 4;
        Line([quarter, 3 * quarter].map(|column| self.seen((column, 0.0), locate(&self.rows, v))))
    }
}

/// How far round from the front a column is: 0 there, a half at the sides, and 1 at the back.
fn turn(column: f32, count: usize) -> f32 {
    (column / count as f32 * 2.0 - 1.0).abs()
}

struct Line([Vec2; 2]);

impl Line {
    /// The point that is `across` it, from −1 to 1.
    fn at(&self, across: f32) -> Vec2 {
        self.0[0].lerp(self.0[1], (across + 1.0) / 2.0)
    }
}

/// What a part has along its sides at one row.
#[derive(Clone, Copy)]
struct Cloth {
    color: Vec3,
    /// How far its pattern strays from that.
    contrast: f32,
}

/// What covers the back of a head, be it hair, a hat or a hood.
#[derive(Default)]
struct Hair {
    /// For each row of texels.
    colors: Vec<Vec3>,
    /// Whether it hides the ears and the neck.
    is_long: bool,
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

    fn hair(&self, cloths: &[Cloth]) -> Hair {
        let Measures { top, chin, skin, .. } = *self.measures;
        let share = |y: usize| ramp(top, chin, self.lines[y].at(0.0).y);
        let rows = |from: f32, to: f32| (0..cloths.len()).filter(move |&y| (from..to).contains(&share(y)));
        let is_covered = |color: &Vec3| likeness(*color, skin) < 0.5;
        let across =
            |y: usize| (-5..=5).map(move |step| self.source.sample(self.lines[y].at(step as f32 * 0.17)));
        let crown: Vec<Vec3> = rows(0.03, 0.22).flat_map(across).collect();
        let mut covered: Vec<Vec3> = crown.iter().copied().filter(is_covered).collect();
        if covered.len() * 4 < crown.len() {
            covered = crown;
        }
        // The lighter part is the shine of a lamp overhead.
        covered.sort_by(|a, b| luma(*a).total_cmp(&luma(*b)));
        let usual = median_color(&covered[..(covered.len() * 2).div_ceil(3)]);

        let temples = median_color(&rows(0.28, 0.42).map(|y| cloths[y].color).collect::<Vec<_>>());
        let lower = if is_covered(&temples) && luma(temples) < luma(usual) + 25.0 { temples } else { usual };
        let is_hair = |color: &Vec3| {
            hue_distance(*color, lower).min(hue_distance(*color, usual)) < hue_distance(*color, skin)
        };
        let edges =
            |y: usize| [-0.96, -0.86, 0.86, 0.96].map(|across| self.source.sample(self.lines[y].at(across)));
        let hairy = |from: f32, to: f32| {
            rows(from, to).flat_map(edges).filter(is_hair).count() as f32
                / rows(from, to).flat_map(edges).count() as f32
        };
        // Fair hair is much like skin, but it also hides how the head narrows to the neck.
        let width = |share: f32| self.measures.trunk.at(top.lerp(chin, share)).width();
        let enough = if width(0.9).min(width(1.0)) > width(0.45) { 0.4 } else { 0.7 };
        let color = |y: usize| {
            usual
                .lerp(cloths[y].color, 0.5 * ease(0.25, 0.1, share(y)))
                .lerp(lower, ease(0.2, 0.35, share(y)))
        };
        Hair {
            colors: (0..cloths.len()).map(color).collect(),
            // A beard covers the jaw too, but not the ears.
            is_long: hairy(0.47, 0.62) > enough && hairy(0.62, 0.8) > enough,
        }
    }

    fn head(&self, front: Vec3, hair: &Hair, y: usize, turn: f32, texel: IVec2) -> Vec3 {
        let Measures { top, chin, skin, .. } = *self.measures;
        let share = ramp(top, chin, self.lines[y].at(0.0).y);
        // Faint strands keep hair from looking painted on.
        let strand = noise(texel.x) + 0.8 * noise(texel.x * 31 + (texel.y + texel.x * 5) / 7);
        let color = hair.colors[y];
        let color =
            (color + strand * (5.0 + 0.06 * color) * (1.0 - likeness(color, skin))) * 1.0.lerp(0.88, share);
        // Short hair ends over the ears, and lower at the nape.
        let hairline =
            linear(&[(0.42, 0.42), (0.54, 0.48), (0.64, 0.72), (0.85, 0.82)], turn) + strand * 0.02;
        let neck = skin * (0.68 + 0.2 * ramp(0.0, 160.0, luma(skin)));
        let short = color.lerp(neck, ease(hairline - 0.03, hairline + 0.03, share));
        // An ear is a light rim round a darker hollow.
        let from_ear = vec2((turn - 0.53) / 0.06, (share - 0.58) / 0.11).length();
        let ear = neck * linear(&[(0.2, 0.75), (0.7, 1.12), (1.0, 0.85)], from_ear);
        let back = if hair.is_long { color } else { short.lerp(ear, ease(1.1, 0.9, from_ear)) };
        front.lerp(back, ease(0.36, 0.48, turn + if hair.is_long { 0.06 } else { 0.0 }))
    }
}

/// A number from −0.5 to 0.5 that seems unrelated to those of the seeds beside it.
fn noise(seed: i32) -> f32 {
    f32::from(((seed as u32).wrapping_mul(0x9e37_79b9) >> 13).wrapping_pow(2).to_le_bytes()[1]) / 255.0 - 0.5
}
