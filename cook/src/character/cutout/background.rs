//! Tells a figure from a plain background by colours and edges.
//!
//! The background is modelled row by row, which follows a gradient, a vignette and the line between wall and floor.
//! A pixel that differs from it counts for the figure, but only slightly if a shadow would explain it. A minimum cut
//! then puts the outline on edges, so a soft shadow, which has none, stays out and a grey shirt stays in.

use glam::{IVec2, Mat3, Vec3, ivec2, vec3};

use super::histogram::Histogram;
use super::{Subject, min_cut, shoes};
use crate::character::grid::{Grid, Mask, bounds};
use crate::character::numbers::{luma, median, ramp};

/// The least share of its brightness that a shadow leaves a wall.
const DEEPEST_SHADOW: f32 = 0.5;
/// What it costs to part two neighbours of the same colour, where a pixel that is surely the figure gains one.
const SMOOTHNESS: f32 = 6.0;

pub struct Separated {
    pub figure: Mask,
    /// The share of the picture beside the figure that has edges and that the background's model does not explain.
    pub clutter: f32,
    /// Whether shoes of the floor's colour seem to have been left out.
    pub lacks_shoes: bool,
}

/// Separates a picture of sRGB colours from 0 to 255.
pub fn separate(picture: &Grid<Vec3>, subject: Subject) -> Separated {
    let colors = picture.map(|_, color| opponent(color));
    let soft = colors.blurred(1);
    let edges = soft.map(|cell, _| {
        let slope = |step| soft.clamped(cell + step).distance(soft.clamped(cell - step)) / 2.0;
        slope(IVec2::X).max(slope(IVec2::Y))
    });
    let margins = margins(&soft);
    let noise = median(margins.members().map(|cell| edges[cell]));
    let edged = edges.map(|_, edge| edge > 0.7 + 2.0 * noise);
    let open = reachable(&edged.dilated(1.5).inverted(), &margins);

    // Stripes, laces and creases are dense with edges, in rows where the background is not.
    let detail = edges.map(|_, edge| f32::from(edge > 1.5 + 3.0 * noise)).blurred(3);
    let usual_detail: Vec<f32> = (0..detail.height)
        .map(|y| median((0..detail.width).step_by(4).map(|x| detail[ivec2(x, y)])))
        .collect();

    // Grain makes neighbours differ too, so the softened picture has a say in where the edges are.
    let mixed = colors.map(|cell, color| color.lerp(soft[cell], 0.5));
    let contrast = 0.8 + 1.5 * noise;
    let cost = |a: IVec2, b: IVec2| {
        let apart = a.distance_squared(b) as f32;
        let edge = mixed[a].distance_squared(mixed[b]) / (apart * contrast * contrast);
        SMOOTHNESS * (0.02 + 1.0 / (1.0 + edge)) / apart.sqrt()
    };

    // What is surely the figure, and what is surely not, say whose each doubtful colour is.
    let mut known = open.map(|cell, is_open| is_open || margins[cell]);
    let mut background = Background::fit(&soft, &known, &margins);
    let mut figure = known.inverted();
    let mut floor = i32::MAX;
    for pass in 0..2 {
        if pass > 0 {
            known = figure.dilated(4.0).map(|cell, is_near| margins[cell] || !is_near);
            background = Background::fit(&soft, &known, &margins);
            floor = bounds(figure.members()).map_or(floor, |(top, end)| end.y - (end.y - top.y) / 10);
        }
        // A floor may mirror the feet faintly, so more is let pass there.
        let slack = |cell: IVec2| if cell.y > floor { 1.5 } else { 0.0 };
        let differences = mixed.map(|cell, color| background.difference(cell, color, slack(cell)));
        let inside = Histogram::of(
            figure.members().map(|cell| (mixed[cell], ramp(1.2, 2.5, differences[cell].shaded))),
        );
        let outside = Histogram::of(known.members().map(|cell| (mixed[cell], 1.0)));
        let gain = differences.map(|cell, Difference { lit, shaded }| {
            let shadow = if cell.y > floor { 0.0 } else { 0.15 };
            let gain = (ramp(0.5, 1.0, lit) - 1.0) * 0.5
                + ramp(0.7, 1.5, lit) * shadow
                + ramp(1.0, 2.5, shaded)
                + 0.6
                    * ramp(0.6, 0.9, detail[cell] - 2.0 * usual_detail[cell.y as usize])
                    * ramp(0.3, 1.0, lit)
                + 0.22 * inside.odds(&outside, mixed[cell]).clamp(-2.5, 3.0);
            match (margins[cell], open[cell]) {
                (true, _) => -4.0,
                (_, true) => gain - 0.45,
                _ => gain,
            }
        });
        figure = without_threads(&min_cut::choose(&gain, cost));
        if subject == Subject::Figure {
            fill_chest(&mut figure);
        }
    }

    let largest = figure.components().into_iter().next().unwrap_or_default();
    let near = figure.dilated(4.0);
    let (low, high) = bounds(largest).unwrap_or_default();
    let beside = || near.places().filter(|&cell| !near[cell] && (low.y..high.y).contains(&cell.y));
    let is_clutter = |&cell: &IVec2| edges[cell] > 2.0 && soft[cell].distance(background.colors[cell]) > 6.0;
    let clutter = beside().filter(is_clutter).count() as f32 / beside().count().max(1) as f32;
    // A busy background may have been taken for the figure, and then it still shows along the picture's sides.
    let sides = || edges.places().filter(|cell| cell.x.min(edges.width - 1 - cell.x) <= edges.width / 20);
    let busy = sides().filter(|&cell| edges[cell] > 2.5).count() as f32 / sides().count() as f32;
    let clutter = clutter.max(0.5 * busy);
    let figure = without_flecks(&without_halo(&figure, &colors, &background));
    let is_pale = |cell: IVec2| colors[cell].x > 0.93 * background.colors[cell].x;
    let lacks_shoes = subject == Subject::Figure && shoes::are_left_out(&figure, &edged, is_pale);
    Separated { figure, clutter, lacks_shoes }
}

/// Drops the pixels along the outline that are far more like the background than like those a little farther in.
fn without_halo(figure: &Mask, colors: &Grid<Vec3>, background: &Background) -> Mask {
    let inner = figure.eroded(2.5).nearest();
    figure.map(|cell, is_set| {
        let contrast = |other: IVec2| colors.clamped(other).distance(background.colors[cell]);
        is_set && (inner[cell].distance_squared(cell) > 16 || contrast(cell) >= 0.3 * contrast(inner[cell]))
    })
}

/// Fills what an open jacket leaves between a head and the hips, since a shirt is often as white as the wall.
fn fill_chest(figure: &mut Mask) {
    let pieces = figure.dilated(3.0).components();
    let Some((low, high)) = pieces.into_iter().next().and_then(bounds) else { return };
    let level = |percent: i32| low.y + (high.y - low.y) * percent / 100;
    let head = figure.members().filter(|cell| (level(2)..level(10)).contains(&cell.y));
    let middle = median(head.map(|cell| cell.x as f32)) as i32;
    let is_narrow = |from: i32, to: i32| (to - from) * 7 < high.y - low.y;
    let gap = |y: i32| {
        let runs = figure.runs(y);
        let mut gaps = runs.windows(2).map(|pair| pair[0].end..pair[1].start);
        gaps.find(|gap| gap.contains(&middle) && is_narrow(gap.start, gap.end))
    };
    let cells = (level(10)..level(45)).flat_map(|y| gap(y).into_iter().flatten().map(move |x| ivec2(x, y)));
    *figure = figure.with_only(figure.members().chain(cells));
    // What is left of the shirt lower down is now a hole near the middle.
    let is_shirt = |cells: &Vec<IVec2>| {
        cells[0].y <= level(50)
            && cells.iter().all(|cell| is_narrow(0, 2 * (cell.x - middle).abs()) && cell.y < level(60))
    };
    *figure = figure.with_only(
        figure.members().chain(figure.inverted().components().into_iter().filter(is_shirt).flatten()),
    );
}

/// Fills the holes that a white stripe or a print leaves. A true gap, as between an arm and the body, is taller.
fn without_flecks(mask: &Mask) -> Mask {
    let is_fleck = |cells: &Vec<IVec2>| {
        let (low, high) = bounds(cells.iter().copied()).unwrap_or_default();
        let size = high - low;
        low.x > 0
            && high.x < mask.width
            && size.y < mask.height / 25
            && (size.y < size.x || size.y < mask.height / 60)
    };
    mask.with_only(mask.members().chain(mask.inverted().components().into_iter().filter(is_fleck).flatten()))
}

/// Brightness from 0 to 100 and two colour differences. A shadow scales all three alike.
fn opponent(color: Vec3) -> Vec3 {
    let luma = luma(color);
    vec3(luma, (color.z - luma) * 0.9, (color.x - luma) * 1.2) / 2.55
}

/// The picture's left and right edges, except where something such as an arm crosses only one of them.
fn margins(colors: &Grid<Vec3>) -> Mask {
    let (width, reach) = ((colors.width / 60).max(1), colors.height / 12);
    colors.map(|cell, color| {
        let is_like = |other: IVec2| colors.clamped(other).distance(color) < 12.0;
        let across = |step: i32| ivec2(colors.width - 1 - cell.x, cell.y + step * reach / 8);
        cell.x.min(colors.width - 1 - cell.x) < width
            && (is_like(cell + IVec2::Y * reach)
                || is_like(cell - IVec2::Y * reach)
                || (-4..=4).map(across).any(is_like))
    })
}

/// The pieces of `passable` that touch `start`.
fn reachable(passable: &Mask, start: &Mask) -> Mask {
    let pieces = passable.components().into_iter();
    passable.with_only(pieces.filter(|cells| cells.iter().any(|&cell| start[cell])).flatten())
}

/// The mask without lines such as cables and the joints of tiles.
fn without_threads(mask: &Mask) -> Mask {
    mask.eroded(1.5).dilated(2.3).map(|cell, is_near| is_near && mask[cell])
}

/// What the picture would be without its figure.
struct Background {
    colors: Grid<Vec3>,
    /// For each row, how far a pixel of the background may be from its colour.
    tolerances: Vec<f32>,
}

/// How far a colour is from the background's, in tolerances.
#[derive(Clone, Copy)]
struct Difference {
    lit: f32,
    /// In whichever depth of shadow brings them nearest.
    shaded: f32,
}

impl Background {
    /// Fits a parabola to the `known` pixels of each row, starting from the `margins` and discounting outliers.
    fn fit(colors: &Grid<Vec3>, known: &Mask, margins: &Mask) -> Self {
        let powers = |x: i32| {
            let x = x as f32 / colors.width as f32 * 2.0 - 1.0;
            vec3(1.0, x, x * x)
        };
        let outer = |a: Vec3, b: Vec3| Mat3::from_cols(a * b.x, a * b.y, a * b.z);
        let (mut parabolas, mut spreads) = (Vec::new(), Vec::new());
        for y in 0..colors.height {
            let row = (0..colors.width).map(|x| ivec2(x, y));
            let samples: Vec<IVec2> =
                row.filter(|&cell| margins[cell] || (known[cell] && cell.x % 3 == 0)).collect();
            let mut parabola = Mat3::ZERO;
            let error = |parabola: Mat3, cell: IVec2| (parabola * powers(cell.x)).distance(colors[cell]);
            for scale in [None, Some(12.0), Some(6.0), Some(3.0)] {
                // A slight pull toward a level line keeps the fit tame where the samples are few.
                let (mut normal, mut sums) = (Mat3::from_diagonal(vec3(1e-4, 0.01, 0.01)), Mat3::ZERO);
                for &cell in &samples {
                    let weight = scale.map_or(f32::from(margins[cell]), |scale: f32| {
                        1.0 / (1.0 + (error(parabola, cell) / scale).powi(2))
                    });
                    normal += outer(powers(cell.x) * weight, powers(cell.x));
                    sums += outer(colors[cell] * weight, powers(cell.x));
                }
                parabola = sums * normal.inverse();
            }
            spreads.push(median(samples.iter().map(|&cell| error(parabola, cell))));
            parabolas.push(parabola);
        }
        let around = |y: usize| &spreads[y.saturating_sub(2)..(y + 3).min(spreads.len())];
        Self {
            colors: colors.map(|cell, _| parabolas[cell.y as usize] * powers(cell.x)),
            tolerances: (0..spreads.len()).map(|y| 2.0 + 2.0 * median(around(y).iter().copied())).collect(),
        }
    }

    fn difference(&self, cell: IVec2, color: Vec3, slack: f32) -> Difference {
        let (mut lit, mut shaded) = (f32::MAX, f32::MAX);
        // A line across the background is seldom quite level, so the rows nearby count too.
        for rise in [-4, -2, 0, 2, 4] {
            let expected = self.colors.clamped(cell + IVec2::Y * rise);
            let light = (color.x / expected.x.max(1.0)).clamp(DEEPEST_SHADOW, 1.0);
            lit = lit.min(color.distance(expected));
            // What light reaches into a shadow has a colour of its own.
            shaded = shaded.min(color.distance(expected * light) / (1.0 + 2.0 * (1.0 - light)));
        }
        let tolerance = self.tolerances[cell.y as usize] + slack;
        Difference { lit: lit / tolerance, shaded: shaded / tolerance }
    }
}
