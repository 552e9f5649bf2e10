//! Finds the legs, and the hem of a coat or skirt over them.

use glam::{FloatExt, Vec2, Vec3, vec2};

use super::{Arm, Frame, Outline, Span, rows};
use crate::character::Cause;
use crate::character::numbers::{cheapest, likeness, median, median_color};
use crate::character::skeleton::Side;

/// The height of an ankle, as a share of the body.
pub const ANKLE: f32 = 0.075;

pub struct Leg {
    pub outline: Outline,
    pub hip: Vec2,
    pub knee: Vec2,
    pub ankle: Vec2,
    /// The lowest row of its foot, which is higher than the other's if it stands farther back.
    pub sole: f32,
}

pub(super) struct Lower {
    pub crotch: f32,
    pub hem: Option<f32>,
    pub legs: [Leg; 2],
}

/// One row of both legs.
#[derive(Clone, Copy)]
struct Row {
    /// `None` below a leg's foot.
    legs: [Option<Span>; 2],
    /// Whether background shows between them.
    is_parted: bool,
}

impl Row {
    fn covered(&self) -> f32 {
        self.legs.iter().flatten().map(|span| span.width()).sum()
    }
}

pub(super) fn find(frame: &Frame, arms: &[Arm; 2], trunk: &Outline) -> Result<Lower, Cause> {
    let body = frame.body();
    let all = follow(frame, arms, trunk);
    let row = |y: f32| all[(y as usize).min(all.len() - 1)];
    let hem = hem(frame, &row);
    let stays_parted = |y: f32| rows(y, y + 0.03 * body).all(|y| row(y).is_parted);
    let parting = rows(frame.crotch - 0.06 * body, frame.crotch + 0.07 * body).find(|&y| stays_parted(y));
    let crotch = parting.filter(|_| hem.is_none()).map_or(frame.crotch + 0.01 * body, |y| y - 0.01 * body);
    let pelvis = trunk.at(crotch - 0.065 * body);

    let leg = |side: Side| {
        let own = |y: f32| row(y).legs[side as usize];
        let sole = rows(crotch, frame.sole).rfind(|&y| own(y).is_some()).unwrap_or(crotch) + 0.5;
        if sole < frame.level(0.87) {
            return Err(Cause::NotStanding("only one leg reaches the ground"));
        }
        let mut last = pelvis;
        let spans = rows(0.0, all.len() as f32).map(|y| {
            last = own(y).unwrap_or(last);
            last
        });
        let mut outline = Outline(spans.collect()).smoothed(2);
        let hip = vec2(pelvis.middle() + side.sign() * pelvis.width() * 0.24, crotch - 0.065 * body);
        // A camera that looks down on a shoe makes it taller, so the ankle is where the leg is narrowest.
        let usual = sole - ANKLE * body;
        let shown = rows(hem.map_or(0.0, |hem| hem + 0.03 * body).max(usual - 0.06 * body), usual);
        let ankle_height = cheapest(shown, |&y| outline.at(y).width() + 0.25 * (usual - y)).unwrap_or(usual);
        if let Some(hem) = hem {
            // Under the skirt, the leg runs straight from the hip to where it comes out.
            let out = (hem + 0.025 * body).min(sole - 0.015 * body);
            let below = outline.at(out);
            let width = below.width().min(0.13 * body * frame.girth);
            for y in rows(0.0, out) {
                let middle = hip.x.lerp(below.middle(), ((y - hip.y) / (out - hip.y)).max(0.0));
                outline.0[y as usize] = Span::around(middle, width);
            }
        }
        let joint = |y: f32| vec2(outline.at(y).middle(), y);
        let (knee, ankle) = (joint(hip.y.lerp(ankle_height, 0.5)), joint(ankle_height));
        Ok(Leg { outline, hip, knee, ankle, sole })
    };
    Ok(Lower { crotch, hem, legs: [leg(Side::Right)?, leg(Side::Left)?] })
}

/// Follows the figure down from its pelvis, and shares each row between the legs.
fn follow(frame: &Frame, arms: &[Arm; 2], trunk: &Outline) -> Vec<Row> {
    let (mask, body) = (&frame.cutout.mask, frame.body());
    let mut all = vec![Row { legs: [None; 2], is_parted: false }; mask.height as usize];
    let start = frame.crotch - 0.1 * body;
    let mut above = vec![trunk.at(start)];
    let mut split = above[0].middle();
    for y in rows(start, frame.sole) {
        let runs =
            mask.runs(y as i32).into_iter().map(|run| Span { left: run.start as f32, right: run.end as f32 });
        let goes_on =
            |run: &Span| above.iter().any(|span| run.left < span.right + 2.0 && run.right > span.left - 2.0);
        let mut runs: Vec<Span> = runs.filter(|run| run.width() > 0.008 * body).filter(goes_on).collect();
        // A hand that lies against a thigh is no part of it.
        for (side, arm) in Side::BOTH.into_iter().zip(arms) {
            let is_arm = |x: f32| arm.region.at(vec2(x, y));
            runs.retain(|run| {
                rows(run.left, run.right).filter(|&x| is_arm(x)).count() as f32 <= 0.6 * run.width()
            });
            for run in runs.iter_mut().filter(|run| rows(run.left, run.right).any(is_arm)) {
                let edge = if y < frame.crotch { trunk.at(y).end(side) } else { outermost(&above, side) };
                if (run.left + 1.0..run.right - 1.0).contains(&edge) {
                    *run.end_mut(side) = edge;
                }
            }
        }
        if runs.is_empty() {
            continue;
        }
        let whole = Span { left: outermost(&runs, Side::Right), right: outermost(&runs, Side::Left) };
        let covered = |runs: &[Span]| runs.iter().map(|run| run.width()).sum::<f32>();
        let is_foot = y > frame.level(0.87);
        let is_between =
            |&gap: &usize| is_foot || (0.22..0.78).contains(&(covered(&runs[..gap]) / covered(&runs)));
        let gaps = (1..runs.len()).filter(is_between).map(|gap| (runs[gap - 1].right + runs[gap].left) / 2.0);
        let gap = cheapest(gaps, |gap| (gap - split).abs())
            .filter(|gap| !is_foot || (gap - split).abs() < 0.03 * body);
        let is_one_leg = all[y as usize - 1].is_parted && !(whole.left..whole.right).contains(&split);
        split = gap.unwrap_or(if is_foot || is_one_leg { split } else { split.lerp(whole.middle(), 0.15) });
        let legs = Side::BOTH.map(|side| {
            let halves = runs.iter().map(|run| match side {
                Side::Right => Span { right: run.right.min(split), ..*run },
                Side::Left => Span { left: run.left.max(split), ..*run },
            });
            let halves = halves.filter(|half| half.width() > 0.015 * body);
            halves.reduce(|first, last| Span { left: first.left, right: last.right })
        });
        all[y as usize] = Row { legs, is_parted: gap.is_some() || is_one_leg };
        above = runs;
    }
    all
}

/// The farthest that any of `spans`, which are in order, reaches on one side.
fn outermost(spans: &[Span], side: Side) -> f32 {
    spans[if side == Side::Right { 0 } else { spans.len() - 1 }].end(side)
}

/// The lowest place where something that covers both legs as one ends, and the figure becomes suddenly narrower.
fn hem(frame: &Frame, row: &impl Fn(f32) -> Row) -> Option<f32> {
    let body = frame.body();
    let step = 0.02 * body;
    let is_whole_above =
        |y: f32| rows(frame.crotch, y - step).filter(|&y| row(y).is_parted).count() as f32 <= 0.012 * body;
    let color = |y: f32| {
        let across = |span: &Span| [0.3, 0.5, 0.7].map(|share| vec2(span.left.lerp(span.right, share), y));
        let points = row(y).legs.iter().flatten().flat_map(across).collect::<Vec<_>>();
        median_color(&points.iter().map(|&point| frame.cutout.colors.at(point)).collect::<Vec<Vec3>>())
    };
    let narrowing = |y: f32, step: f32| row(y - step).covered() - row(y + step).covered();
    let is_hem = |y: f32| {
        let (above, below) = (color(y - step), color(y + step));
        let bares_legs = likeness(below, frame.skin) > 0.5 && likeness(above, frame.skin) < 0.5;
        // Trousers narrow quickly too just under the crotch, and where they end.
        let least = match y {
            y if y > frame.level(0.85) => 0.06,
            y if bares_legs && y > frame.crotch + 0.08 * body => 0.022,
            _ if above.distance(below) > 40.0 => 0.036,
            _ => 0.05,
        };
        narrowing(y, step) > least * body * frame.girth.max(1.0) && is_whole_above(y)
    };
    let lowest = rows(frame.crotch + 0.035 * body, frame.level(0.945)).rfind(|&y| is_hem(y));
    let sharpest = lowest.and_then(|lowest| {
        let near = rows((lowest - 2.0 * step).max(frame.crotch + 0.035 * body), lowest + 1.0);
        cheapest(near, |&y| -narrowing(y, step / 3.0) - narrowing(y, step) / 2.0)
    });
    // A gown that reaches the floor never narrows.
    let shins = median(rows(frame.level(0.8), frame.level(0.92)).map(|y| row(y).covered()));
    let is_gown = is_whole_above(frame.level(0.94)) && shins > 0.22 * body * frame.girth.max(1.0);
    let is_feet = |y: f32| row(y + step / 2.0).covered() < 0.2 * body * frame.girth.max(1.0);
    let floor = frame.level(0.975);
    if is_gown {
        Some(rows(frame.level(0.85), floor).find(|&y| is_feet(y)).unwrap_or(floor))
    } else {
        sharpest
    }
}

/// Whether the legs stop in a level line, which no real sole does, and in their own colour rather than a shoe's.
pub(super) fn lack_feet(frame: &Frame, legs: &[Leg; 2]) -> bool {
    let covered = |y: f32| frame.cutout.mask.runs(y as i32).iter().map(|run| run.len() as f32).sum::<f32>();
    let color = |leg: &Leg, y: f32| frame.cutout.colors.at(vec2(leg.outline.at(y).middle(), y));
    let is_unshod =
        |leg: &Leg| likeness(color(leg, leg.sole - 4.0), color(leg, leg.knee.y.lerp(leg.sole, 0.6))) > 0.5;
    covered(frame.sole - 2.0) > 0.9 * covered(frame.level(0.98)) && legs.iter().any(is_unshod)
}
