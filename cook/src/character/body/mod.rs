//! Builds a figure's shape and skeleton to its measures.
//!
//! Each part is a *loft*: rings of points joined into a tube. A ring's width comes from the picture, and its depth from
//! the usual proportions. The head, the trunk and the legs share rings where they meet. An arm starts in a ball around
//! its joint, which stays round however far the arm turns from where the picture has it.

mod arm;
mod head;
mod leg;
mod trunk;

use glam::{FloatExt, Vec2, Vec3, vec2};

use super::measure::{ELBOW, Measures, Outline, Span, WRIST};
use super::mesh::{Placement, Weights};
use super::numbers::{cheapest, ramp};
use super::skeleton::{Bone, PerBone, Side, Skeleton};

/// How far across and how far forward each point of a quarter of a ring is, from the front to the side.
type Quarter = [(f32, f32)];

const LIMB: &Quarter = &[(0.0, 1.0), (0.72, 0.72), (1.0, 0.0)];

/// How far a foot reaches behind its ankle, to the joint of its toes, and to their tips, as shares of the body.
pub const HEEL: f32 = 0.04;
const BALL: f32 = 0.07;
pub const TOES: f32 = 0.125;

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Head,
    Trunk,
    Arm(Side),
    Leg(Side),
}

#[derive(Clone, Copy)]
pub struct Point {
    pub position: Vec3,
    /// The point of the cut-out that shows it, or what is in front of it.
    pub seen: Vec2,
    pub weights: Weights,
}

/// Points from the middle of the back, round by the picture's left to the front, and on by its right.
pub type Ring = Vec<Point>;

pub struct Loft {
    pub part: Part,
    /// From the top, or from the shoulder. A ring that is one point closes the tube.
    pub rings: Vec<Ring>,
}

pub struct Body {
    pub lofts: Vec<Loft>,
    pub skeleton: Skeleton,
    pub placement: Placement,
}

/// A cut through a part, in pixels.
struct Section {
    /// Its ends in the picture, from the left.
    ends: [Vec2; 2],
    /// How far forward its back, its sides and its front are.
    depths: [f32; 3],
}

impl Section {
    fn level(span: Span, y: f32, depths: [f32; 3]) -> Self {
        Self { ends: [vec2(span.left, y), vec2(span.right, y)], depths }
    }
}

struct Builder<'a> {
    measures: &'a Measures,
    placement: Placement,
    /// The height from the chin to the soles.
    body: f32,
}

impl Body {
    /// Builds a figure that is `height` metres tall.
    pub fn new(measures: &Measures, height: f32) -> Self {
        let origin = vec2(measures.legs[0].hip.midpoint(measures.legs[1].hip).x, measures.sole);
        let placement = Placement { origin, scale: height / (measures.sole - measures.top) };
        let builder = Builder { measures, placement, body: measures.body() };
        let head = builder.head();
        let trunk = builder.trunk(head.rings[head.rings.len() - 1].clone());
        let limbs = Side::BOTH.map(|side| [builder.arm(side), builder.leg(side, &trunk)]);
        let lofts = [head, trunk].into_iter().chain(limbs.into_iter().flatten()).collect();
        Self { lofts, skeleton: Skeleton::new(PerBone::from_fn(|bone| builder.joint(bone))), placement }
    }
}

/// The `fixed` heights, and `extra` more wherever straight lines between them miss the outline most.
fn heights(outline: &Outline, fixed: &[f32], extra: usize) -> Vec<f32> {
    let mut heights = fixed.to_vec();
    heights.sort_by(f32::total_cmp);
    heights.dedup_by(|next, kept| *next - *kept < 2.0);
    for _ in 0..extra {
        let gaps = heights.windows(2).enumerate();
        let candidates = gaps
            .flat_map(|(gap, pair)| (pair[0] as i32 + 4..pair[1] as i32 - 3).map(move |y| (gap, y as f32)));
        let worst = cheapest(candidates, |&(gap, y)| {
            let (from, to) = (heights[gap], heights[gap + 1]);
            let miss = |side| {
                let line = outline.at(from).end(side).lerp(outline.at(to).end(side), ramp(from, to, y));
                (line - outline.at(y).end(side)).abs()
            };
            // Of equal misses, the one in the middle of a long gap matters most.
            -(miss(Side::Left) + miss(Side::Right) + 0.5) * (y - from).min(to - y).sqrt()
        });
        if let Some((gap, y)) = worst {
            heights.insert(gap + 1, y);
        }
    }
    heights
}

/// A ring that has shrunk to one point, `shift` from the middle of `ring`.
fn cap(ring: &Ring, shift: Vec3, weights: Weights) -> Ring {
    let position = ring.iter().map(|point| point.position).sum::<Vec3>() / ring.len() as f32 + shift;
    ring.iter().map(|point| Point { position, weights, ..*point }).collect()
}

impl Builder<'_> {
    /// The ring round a section. `weights` is told how far across, from −1 to 1, and how far forward each point is.
    fn ring(&self, quarter: &Quarter, section: Section, weights: impl Fn(f32, f32) -> Weights) -> Ring {
        let Section { ends: [left, right], depths: [back, sides, front] } = section;
        let last = quarter.len() - 1;
        let point = |index: usize| {
            let (quadrant, step) = (index / last, index % last);
            let (across, deep) = quarter[if quadrant % 2 == 0 { step } else { last - step }];
            let across = if quadrant < 2 { -across } else { across };
            let forward = sides.lerp(if quadrant == 1 || quadrant == 2 { front } else { back }, deep);
            let seen = left.lerp(right, (across + 1.0) / 2.0);
            Point {
                position: self.placement.to_model(seen, forward),
                seen,
                weights: weights(across, forward),
            }
        };
        (0..4 * last).map(point).collect()
    }

    /// The height of each bone of the spine's joint.
    fn spine(&self, bone: Bone) -> f32 {
        let Measures { top, chin, hips, .. } = *self.measures;
        let neck = chin.lerp(self.measures.shoulders(), 0.35);
        match bone {
            Bone::Spine => hips.lerp(neck, 0.26),
            Bone::Spine1 => hips.lerp(neck, 0.47),
            Bone::Spine2 => hips.lerp(neck, 0.7),
            Bone::Neck => neck,
            Bone::Head => chin.lerp(top, 0.15),
            _ => hips.lerp(neck, 0.08),
        }
    }

    fn joint(&self, bone: Bone) -> Vec3 {
        let Measures { arms, legs, trunk, .. } = self.measures;
        let on_arm = |side: Side, share| {
            self.placement.to_model(arms[side as usize].joint(share), self.arm_forward(side, share))
        };
        let on_leg = |side: Side, point: Vec2| self.placement.to_model(self.grounded(side, point), 0.0);
        match bone {
            Bone::Hips => self.placement.to_model(vec2(self.placement.origin.x, self.spine(bone)), 0.0),
            Bone::Shoulder(side) => self.joint(Bone::Neck).lerp(on_arm(side, 0.0), 0.3),
            Bone::Arm(side) => on_arm(side, 0.0),
            Bone::ForeArm(side) => on_arm(side, ELBOW),
            Bone::Hand(side) => on_arm(side, WRIST),
            Bone::UpLeg(side) => on_leg(side, legs[side as usize].hip),
            Bone::Leg(side) => on_leg(side, legs[side as usize].knee),
            Bone::Foot(side) => on_leg(side, legs[side as usize].ankle),
            Bone::ToeBase(side) => {
                self.joint(Bone::Foot(side)).with_y(0.0).with_z(BALL * self.body * self.placement.scale)
            }
            _ => self.placement.to_model(vec2(trunk.at(self.spine(bone)).middle(), self.spine(bone)), 0.0),
        }
    }
}
