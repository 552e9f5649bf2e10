//! Finds the parts of someone who stands facing the camera. All lengths are in the cut-out's pixels, with Y down.
//!
//! What the outline shows is measured. What it hides, such as the side of a body behind an arm, comes from the usual
//! proportions, as shares of the *body*: the height from the chin to the soles.

mod arms;
mod head;
mod legs;

use glam::{FloatExt, Vec2, Vec3, vec2};

pub use self::arms::{Arm, ELBOW, WRIST};
pub use self::legs::{ANKLE, Leg};
use super::cutout::Cutout;
use super::grid::{Grid, Mask, bounds, middle};
use super::numbers::{cheapest, linear, median, ramp};
use super::skeleton::Side;
use super::{Cause, Edge};

/// A stretch of one row.
#[derive(Clone, Copy, Debug, Default)]
pub struct Span {
    pub left: f32,
    pub right: f32,
}

impl Span {
    pub fn around(middle: f32, width: f32) -> Self {
        Self { left: middle - width / 2.0, right: middle + width / 2.0 }
    }

    pub fn width(self) -> f32 {
        self.right - self.left
    }

    pub fn middle(self) -> f32 {
        (self.left + self.right) / 2.0
    }

    /// The end that is on this side of the figure.
    pub fn end(self, side: Side) -> f32 {
        [self.left, self.right][side as usize]
    }

    fn end_mut(&mut self, side: Side) -> &mut f32 {
        if side == Side::Right { &mut self.left } else { &mut self.right }
    }
}

/// A span for each row of the cut-out.
#[derive(Clone)]
pub struct Outline(Vec<Span>);

impl Outline {
    pub fn at(&self, y: f32) -> Span {
        self.0[(y as usize).min(self.0.len() - 1)]
    }

    /// Without what juts out or in for fewer than `rows` rows.
    fn smoothed(&self, rows: usize) -> Self {
        let around = |y: usize| self.0[y.saturating_sub(rows)..(y + rows + 1).min(self.0.len())].iter();
        let span = |y| Span {
            left: median(around(y).map(|span| span.left)),
            right: median(around(y).map(|span| span.right)),
        };
        Self((0..self.0.len()).map(span).collect())
    }
}

/// The rows from one height up to another.
fn rows(from: f32, to: f32) -> impl DoubleEndedIterator<Item = f32> + Clone {
    (from as i32..to as i32).map(|y| y as f32 + 0.5)
}

/// What is known before the limbs are found.
struct Frame<'a> {
    cutout: &'a Cutout,
    /// How far each pixel is inside the outline.
    depths: Grid<f32>,
    /// The run of each row that the middle of the figure lies in.
    central: Outline,
    /// The middles of the chest and of the pelvis.
    axis: [Vec2; 2],
    chin: f32,
    sole: f32,
    /// Where the legs would part by the usual proportions.
    crotch: f32,
    /// How much stouter it is than usual.
    girth: f32,
    skin: Vec3,
}

impl Frame<'_> {
    fn body(&self) -> f32 {
        self.sole - self.chin
    }

    /// The height that is `share` of the body below the chin.
    fn level(&self, share: f32) -> f32 {
        self.chin + share * self.body()
    }

    fn middle_at(&self, y: f32) -> f32 {
        linear(&self.axis.map(|point| (point.y, point.x)), y)
    }
}

/// The parts of a figure.
pub struct Measures {
    pub top: f32,
    pub chin: f32,
    pub waist: f32,
    /// The height of the hip joints.
    pub hips: f32,
    pub crotch: f32,
    /// Where a coat or skirt ends, if it covers both legs as one.
    pub hem: Option<f32>,
    pub sole: f32,
    /// The head, the body and any skirt, without the arms.
    pub trunk: Outline,
    pub arms: [Arm; 2],
    pub legs: [Leg; 2],
    /// The colour of the face.
    pub skin: Vec3,
    /// How much of the outline, apart from the arms, has a mirror image on the other side, from 0 to 1.
    symmetry: f32,
    /// Whether the legs seem to stop without shoes.
    lacks_feet: bool,
}

impl Measures {
    pub fn of(cutout: &Cutout) -> Result<Self, Cause> {
        let frame = frame(cutout)?;
        let top = head::top(&cutout.mask, frame.axis[0].x);
        let arms = arms::find(&frame);
        let trunk = trunk(&frame, &arms);
        let legs::Lower { crotch, hem, legs } = legs::find(&frame, &arms, &trunk)?;
        let hips = crotch - 0.065 * frame.body();
        let waist_rows = rows(frame.chin.lerp(hips, 0.6), frame.chin.lerp(hips, 0.85));
        let waist = cheapest(waist_rows, |&y| trunk.at(y).width()).unwrap_or(hips);
        let lacks_feet = legs::lack_feet(&frame, &legs);
        // Legs that are this thick where they stop are cut off at the knees or above.
        let is_thick = |leg: &Leg| leg.outline.at(leg.ankle.y).width() > 0.105 * frame.body();
        let has_large_head = frame.chin - top > 0.4 * frame.body();
        if lacks_feet && hem.is_none() && !has_large_head && legs.iter().all(is_thick) {
            return Err(Cause::CutOff(Edge::Bottom));
        }
        let symmetry = symmetry(&frame, &arms);
        let Frame { chin, sole, skin, .. } = frame;
        Ok(Self { top, chin, waist, hips, crotch, hem, sole, trunk, arms, legs, skin, symmetry, lacks_feet })
    }

    pub fn body(&self) -> f32 {
        self.sole - self.chin
    }

    /// What is unlike someone who stands facing the camera, and may have been measured wrongly.
    pub fn doubts(&self) -> Vec<String> {
        let (body, [right, left]) = (self.body(), &self.legs);
        let hidden = Side::BOTH.into_iter().filter(|&side| !self.arms[side as usize].shows_hand);
        let mut doubts: Vec<String> = hidden
            .map(|side| format!("its {side:?} hand was not found, so that arm is a guess").to_lowercase())
            .collect();
        let [right_arm, left_arm] = self.arms.each_ref().map(Arm::length);
        if (right_arm - left_arm).abs() > 0.09 * body {
            doubts.push("its arms differ in length; hold both straight, down or out".into());
        }
        if (right.sole - left.sole).abs() > 0.06 * body {
            doubts.push("one of its feet is off the ground".into());
        }
        if self.lacks_feet {
            doubts.push("its legs end in a straight line, as if its feet were cut off".into());
        }
        if self.symmetry < 0.7 {
            doubts.push(
                "its two sides differ much, as if it were turned, leaning or carrying something".into(),
            );
        }
        doubts
    }

    /// The height of the shoulder joints.
    pub fn shoulders(&self) -> f32 {
        (self.arms[0].joint(0.0).y + self.arms[1].joint(0.0).y) / 2.0
    }
}

fn frame(cutout: &Cutout) -> Result<Frame<'_>, Cause> {
    let mask = &cutout.mask;
    let (low, high) = bounds(mask.members()).ok_or(Cause::Nothing)?;
    let (top, sole) = (low.y as f32, high.y as f32);
    if (high.x - low.x) as f32 > 1.5 * (sole - top) {
        return Err(Cause::NotStanding("it is much wider than it is tall"));
    }
    let depths = mask.depths();
    // Thick parts count far more than thin ones, so that an arm held out does not move the middle.
    let axis = [(0.2, 0.4), (0.4, 0.6)].map(|(from, to)| {
        let band = top.lerp(sole, from)..top.lerp(sole, to);
        let cells = mask.members().filter(|cell| band.contains(&(cell.y as f32)));
        let sum: Vec2 = cells.map(|cell| vec2(middle(cell).x, 1.0) * depths[cell].powi(3)).sum();
        vec2(sum.x / sum.y.max(1e-3), (band.start + band.end) / 2.0)
    });
    let central = central(mask, |y| linear(&axis.map(|point| (point.y, point.x)), y));
    if let heads @ 2.. = head::count(&depths, top, sole) {
        return Err(Cause::Several(heads));
    }
    let top = head::top(mask, axis[0].x);
    let chin = head::chin(&central, &depths, top, sole)?;
    let body = sole - chin;
    let chest = rows(chin + 0.1 * body, chin + 0.35 * body);
    let thickest = chest.map(|y| depths.at(vec2(central.at(y).middle(), y))).fold(0.0, f32::max);
    if thickest < 0.04 * body {
        return Err(Cause::NotStanding("it has no body under its head"));
    }
    // A cartoon with a large head has short legs.
    let crotch = chin + body * 0.45.lerp(0.62, ramp(0.22, 0.42, (chin - top) / (sole - top)));
    let girth = (thickest / (0.13 * body)).clamp(0.85, 2.0);
    // Someone who is cut off at the hips or thighs ends in one wide, level line.
    if central.at(sole - 2.0).width() > 1.3 * thickest && girth > 1.35 && crotch < chin + 0.55 * body {
        return Err(Cause::CutOff(Edge::Bottom));
    }
    let skin = head::skin(cutout, &central, top, chin);
    Ok(Frame { cutout, depths, central, axis, chin, sole, crotch, girth, skin })
}

/// The run of each row that is nearest to `middle`. An empty row repeats the one above.
fn central(mask: &Mask, middle: impl Fn(f32) -> f32) -> Outline {
    let mut last = Span::around(middle(0.0), 0.0);
    let spans = (0..mask.height).map(|y| {
        let x = middle(y as f32);
        let runs = mask.runs(y).into_iter().map(|run| Span { left: run.start as f32, right: run.end as f32 });
        last = cheapest(runs, |run| (run.middle() - x).abs() - run.width()).unwrap_or(last);
        last
    });
    Outline(spans.collect())
}

/// The outline of the head and body, continued behind the arms.
fn trunk(frame: &Frame, arms: &[Arm; 2]) -> Outline {
    let mut trunk = frame.central.clone();
    for (side, arm) in Side::BOTH.into_iter().zip(arms) {
        let (shoulder, radius) = (arm.joint(0.0), arm.radius);
        // Distances run outward from the figure's middle.
        let out = |x: f32, y: f32| (x - frame.middle_at(y)) * side.sign();
        let outline = |y: f32| out(frame.central.at(y).end(side), y);
        let covered_from = |y: f32| {
            let is_arm = |&far: &f32| arm.region.at(vec2(frame.middle_at(y) + far * side.sign(), y));
            rows(0.0, outline(y)).find(is_arm)
        };
        let (socket, armpit) = (out(shoulder.x, shoulder.y), shoulder.y + 2.0 * radius);
        let mut above = (shoulder.y, socket);
        for y in rows(frame.chin, frame.sole) {
            let far = match covered_from(y) {
                _ if y < shoulder.y => outline(y).min(socket + 0.3 * radius),
                covered if y < armpit => {
                    let usual = socket + radius * 0.3.lerp(-0.4, ramp(shoulder.y, armpit, y));
                    outline(y).min(covered.unwrap_or(usual).clamp(usual, socket + 0.6 * radius))
                }
                None => {
                    above = (y, outline(y));
                    outline(y)
                }
                Some(covered) => {
                    let free = rows(y, frame.sole).find(|&y| covered_from(y).is_none()).unwrap_or(frame.sole);
                    // An upper arm hangs beside the body, but a hand may lie in front of it.
                    let hidden = radius * 0.4.lerp(1.6, ramp(frame.level(0.3), frame.crotch, y));
                    linear(&[above, (free, outline(free))], y)
                        .clamp(covered + 0.35 * radius, covered + hidden)
                        .min(outline(y))
                }
            };
            *trunk.0[y as usize].end_mut(side) = frame.middle_at(y) + far.max(2.0) * side.sign();
        }
    }
    trunk.smoothed(3)
}

fn symmetry(frame: &Frame, arms: &[Arm; 2]) -> f32 {
    let mask = &frame.cutout.mask;
    let body = || mask.members().filter(|&cell| !arms.iter().any(|arm| arm.region[cell])).map(middle);
    let is_mirrored = |point: &Vec2| mask.at(point.with_x(2.0 * frame.middle_at(point.y) - point.x));
    body().filter(is_mirrored).count() as f32 / body().count().max(1) as f32
}
