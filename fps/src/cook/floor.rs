//! Finds all the floor that a player can reach, by sweeping its shape from each point of a fine grid to the next.

use std::collections::HashMap;
use std::{format, string::String, vec::Vec};

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use grapnel_sim::math::{Level as _, Norm};

use crate::entity::Kind;
use crate::paths::LinkKind;
use crate::slide::{Shape, is_ground};
use crate::{Body, Immersion, Intent, Level, PlayerSize};

/// Lengths here are in map units. The grid is shifted off the round numbers where walls stand.
const SPACING: f32 = 16.0;
const SHIFT: f32 = 7.0;
/// A jump with a crouch clears more, so this leaves a bot some room for error.
const JUMP: f32 = 48.0;
const HARMLESS_DROP: f32 = 200.0;
const LONGEST_DROP: f32 = 330.0;
/// The widths of the gaps that are tried, in points of the grid.
const LEAPS: [i32; 3] = [3, 5, 7];
const MOST_POINTS: usize = 200_000;
const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// A way from one point of the floor to another.
pub struct Edge {
    pub to: usize,
    pub kind: LinkKind,
    /// Where a bot makes for: the other point, or the trigger that takes it there.
    pub aim: Vec3,
    pub cost: f32,
}

#[derive(Default)]
pub struct Floor {
    pub points: Vec<Vec3>,
    /// The edges that leave each point.
    pub edges: Vec<Vec<Edge>>,
    columns: HashMap<IVec2, Vec<usize>>,
}

/// How a step ends.
enum Landing {
    Blocked,
    /// In a hazard, on a steep slope, or too far down.
    Lost,
    At(Vec3),
    /// In a teleporter or a push trigger, at this point.
    Launched(Vec3),
}

/// Tries moves in a level.
pub struct Prober<'a> {
    level: &'a Level,
    shape: Shape<'a>,
    unit: f32,
}

impl<'a> Prober<'a> {
    pub fn new(level: &'a Level) -> Self {
        Self { level, shape: level.shape(false), unit: level.size().unit }
    }

    /// Whether a player can walk in a straight line from one point of the floor to another.
    pub fn is_walkable(&self, from: Vec3, to: Vec3) -> bool {
        let step = PlayerSize::STEP * self.unit;
        let steps = ((to - from).level().norm() / (SPACING * self.unit)) as u32 + 1;
        let end = (1..=steps).try_fold(from, |feet, count| {
            match self.step(
                feet,
                from.lerp(to, count as f32 / steps as f32).xz(),
                PlayerSize::STEP,
                PlayerSize::STEP,
            ) {
                Landing::At(next) => Some(next),
                _ => None,
            }
        });
        end.is_some_and(|end| (end.y - to.y).abs() < step)
    }

    /// Goes up by `rise`, across to `goal`, and down to at most `drop` below where it began.
    fn step(&self, from: Vec3, goal: Vec2, rise: f32, drop: f32) -> Landing {
        let mut raised = self.shape.advance(from, Vec3::Y * (rise * self.unit));
        let across = Vec3::new(goal.x - from.x, 0.0, goal.y - from.z);
        if self.shape.sweep(raised, across).is_some() {
            // A low doorway has room to walk through and none to spare.
            raised = from;
            if rise > PlayerSize::STEP || self.shape.sweep(raised, across).is_some() {
                return Landing::Blocked;
            }
        }
        let top = Vec3::new(goal.x, raised.y, goal.y);
        let depth = top.y - from.y + drop * self.unit;
        let ground = self.shape.sweep(top, Vec3::NEG_Y * depth);
        let bottom = ground.map_or(top.y - depth, |ground| ground.position.y);
        let mut feet = top.with_y(bottom.max(from.y));
        loop {
            let mut body = Body::new(feet, self.level.size());
            if self.level.harm(&body) > 0.0 {
                return Landing::Lost;
            } else if self.level.launch(&mut body).is_some() {
                return Landing::Launched(feet);
            } else if self.level.immersion(feet, false) >= Immersion::Waist {
                return Landing::At(self.afloat(feet));
            } else if feet.y <= bottom {
                return if ground.is_some_and(|ground| is_ground(&ground)) {
                    Landing::At(feet)
                } else {
                    Landing::Lost
                };
            }
            feet.y = bottom.max(feet.y - 8.0 * self.unit);
        }
    }

    /// Where a swimmer rises to.
    fn afloat(&self, mut feet: Vec3) -> Vec3 {
        let rise = Vec3::Y * (4.0 * self.unit);
        for _ in 0..256 {
            if self.level.immersion(feet + rise, false) < Immersion::Waist
                || self.shape.sweep(feet, rise).is_some()
            {
                break;
            }
            feet += rise;
        }
        feet
    }

    /// Where a player who lets go of the controls at `feet` is thrown to, if it gets there unhurt.
    fn fly(&self, feet: Vec3) -> Option<Vec3> {
        let mut body = Body::new(feet, self.level.size());
        for _ in 0..360 {
            let is_launched = self.level.launch(&mut body).is_some();
            if !is_launched && (body.is_on_ground || body.immersion >= Immersion::Waist) {
                return Some(body.position);
            }
            if body.step(self.level, &Intent::default()).fall_damage() > 40.0 || self.level.harm(&body) > 0.0
            {
                break;
            }
        }
        None
    }

    fn column_of(&self, point: Vec3) -> IVec2 {
        ((point.xz() / self.unit - SHIFT) / SPACING).round().as_ivec2()
    }

    fn place_of(&self, column: IVec2) -> Vec2 {
        (column.as_vec2() * SPACING + SHIFT) * self.unit
    }

    /// The points of the grid that a player can step to from any place, nearest first.
    fn around(&self, feet: Vec3) -> impl Iterator<Item = Vec3> {
        let centre = self.column_of(feet);
        let columns = [IVec2::ZERO].into_iter().chain(SIDES).chain(SIDES.map(|side| side + side.perp()));
        columns.filter_map(move |offset| {
            match self.step(feet, self.place_of(centre + offset), PlayerSize::STEP, JUMP) {
                Landing::At(point) => Some(point),
                _ => None,
            }
        })
    }
}

impl Floor {
    /// A point that a player can step to from `feet`.
    pub fn point_near(&self, level: &Level, feet: Vec3) -> Option<usize> {
        let prober = Prober::new(level);
        prober.around(feet).find_map(|point| self.find(&prober, point))
    }

    fn find(&self, prober: &Prober, point: Vec3) -> Option<usize> {
        let column = self.columns.get(&prober.column_of(point))?;
        column.iter().copied().find(|&own| (self.points[own].y - point.y).abs() < 12.0 * prober.unit)
    }

    fn add(&mut self, prober: &Prober, point: Vec3) -> usize {
        self.find(prober, point).unwrap_or_else(|| {
            self.columns.entry(prober.column_of(point)).or_default().push(self.points.len());
            self.points.push(point);
            self.edges.push(Vec::new());
            self.points.len() - 1
        })
    }

    fn join(&mut self, prober: &Prober, from: usize, point: Vec3, kind: LinkKind) {
        let way = point - self.points[from];
        let extra = match kind {
            LinkKind::Drop if way.y < -HARMLESS_DROP * prober.unit => 60.0,
            LinkKind::Drop => 1.5,
            LinkKind::Jump => 5.0,
            LinkKind::Leap | LinkKind::Lift => 10.0,
            LinkKind::Ladder => 2.0,
            _ => 0.0,
        };
        let to = self.add(prober, point);
        self.edges[from].push(Edge { to, kind, aim: point, cost: way.norm() + extra });
    }

    /// Adds the edges that leave a point toward one side.
    fn explore(&mut self, prober: &Prober, from: usize, side: IVec2) {
        let feet = self.points[from];
        let place = |distance: i32| prober.place_of(prober.column_of(feet) + side * distance);
        let step = PlayerSize::STEP * prober.unit;
        let mut landing = prober.step(feet, place(1), PlayerSize::STEP, LONGEST_DROP);
        let is_edge = match landing {
            Landing::At(point) => point.y < feet.y - JUMP * prober.unit,
            Landing::Lost => true,
            _ => false,
        };
        if let Landing::Blocked = landing {
            landing = prober.step(feet, place(1), JUMP, 0.0);
        }
        match landing {
            Landing::At(point) if point.y > feet.y + step => self.join(prober, from, point, LinkKind::Jump),
            Landing::At(point) if point.y < feet.y - step => self.join(prober, from, point, LinkKind::Drop),
            Landing::At(point) => self.join(prober, from, point, LinkKind::Walk),
            Landing::Launched(aim) => {
                if let Some(end) = prober.fly(aim).and_then(|end| prober.around(end).next()) {
                    let to = self.add(prober, end);
                    self.edges[from].push(Edge { to, kind: LinkKind::Launch, aim, cost: 6.0 });
                }
            }
            Landing::Blocked | Landing::Lost => {}
        }
        if is_edge && prober.level.immersion(feet, false) < Immersion::Waist {
            let has_headroom = |distance: i32| {
                let way = (place(distance) - feet.xz()).extend(0.0).xzy();
                prober.shape.sweep(feet, Vec3::Y * (JUMP * prober.unit)).is_none()
                    && prober.shape.sweep(feet + Vec3::Y * (JUMP * prober.unit), way).is_none()
            };
            let far_side = LEAPS.into_iter().find_map(|distance| {
                match prober.step(feet, place(distance), PlayerSize::STEP, 32.0) {
                    Landing::At(point) if has_headroom(distance) => Some(point),
                    _ => None,
                }
            });
            if let Some(point) = far_side {
                self.join(prober, from, point, LinkKind::Leap);
            }
        }
    }

    /// Adds the edges from a point at the foot of a ladder, or in the middle of a lift, to the floor at its top.
    fn ascend(&mut self, prober: &Prober, from: usize) {
        let feet = self.points[from];
        let column = prober.column_of(feet);
        for entity in prober.level.entities() {
            let [low, high] = entity.bounds;
            let (kind, sides, reach) = match entity.kind {
                Kind::Lift(motion)
                    if prober.column_of(entity.centre()) == column
                        && (feet.y - high.y - motion.travel.y).abs() < 0.3 =>
                {
                    (
                        LinkKind::Lift,
                        &SIDES[..],
                        ((high - low).xz().max_element() / (2.0 * SPACING * prober.unit)) as i32 + 3,
                    )
                }
                Kind::Ladder if feet.y < high.y - 1.0 && feet.y > low.y - 2.0 => {
                    let across = (high - low).xz().min_position();
                    let offset = (column - prober.column_of(entity.centre())).abs();
                    if offset[1 - across] > 0 || offset[across] > 2 {
                        continue;
                    }
                    let side = across + if entity.centre().xz()[across] < feet.xz()[across] { 2 } else { 0 };
                    (LinkKind::Ladder, &SIDES[side..=side], 3)
                }
                _ => continue,
            };
            let top = prober.shape.advance(feet, Vec3::Y * (high.y + 0.05 - feet.y));
            for side in sides {
                if let Landing::At(point) =
                    prober.step(top, prober.place_of(column + side * reach), PlayerSize::STEP, JUMP)
                    && point.y > feet.y + 1.0
                {
                    self.join(prober, from, point, kind);
                }
            }
        }
    }
}

/// Spreads from where players stand.
pub fn flood(level: &Level, starts: impl Iterator<Item = Vec3>, warnings: &mut Vec<String>) -> Floor {
    let prober = Prober::new(level);
    let mut floor = Floor::default();
    for point in starts.filter_map(|start| prober.around(start).next()) {
        floor.add(&prober, point);
    }
    let mut next = 0;
    while next < floor.points.len().min(MOST_POINTS) {
        for side in SIDES {
            floor.explore(&prober, next, side);
        }
        floor.ascend(&prober, next);
        next += 1;
    }
    if next < floor.points.len() {
        warnings.push(format!(
            "paths cover only the {MOST_POINTS} points of floor that are nearest to the starts"
        ));
    }
    floor
}
