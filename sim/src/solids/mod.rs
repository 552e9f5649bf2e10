//! Everything that stops a ray or a body: a level, and the solids that move in it.
//!
//! ```
//! use glam::{Affine3, Vec3};
//! use grapnel_sim::{MovingSolid, Solids, World};
//!
//! let level = World::cuboid(Vec3::new(-9.0, -1.0, -9.0), Vec3::new(9.0, 0.0, 9.0))?;
//! let mut lifts = [MovingSolid::new(World::cuboid(-Vec3::ONE, Vec3::ONE)?)];
//! lifts[0].set_transform(Affine3::from_translation(Vec3::Y * 2.0));
//!
//! let impact = Solids::new(&level).with_moving(&lifts).ray(Vec3::Y * 8.0, Vec3::ZERO).unwrap();
//! assert_eq!((impact.position.y, impact.solid), (3.0, Some(0)));
//! # Ok::<(), grapnel_sim::world::WorldError>(())
//! ```

mod cylinder;
mod hull;
mod moving;
mod sphere;

use glam::Vec3;

pub use self::cylinder::Cylinder;
pub use self::hull::{Body, Hull, Plane};
pub use self::moving::MovingSolid;
use crate::World;
use crate::math::{Norm, max, min};

/// A long sweep looks for triangles in pieces of about this many metres, and in at most so many pieces.
const PIECE: f32 = 4.0;
const MOST_PIECES: f32 = 256.0;

/// Where a ray or a sweep was stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Impact {
    /// How much of the way was free, from zero to one.
    pub fraction: f32,
    /// Where the ray ends, or where the sphere's centre or the cylinder's base stops. A shape stops about 2 mm short of
    /// touching, so that it can be swept on from here.
    pub position: Vec3,
    /// The unit vector out of what was met.
    pub normal: Vec3,
    /// The index of the moving solid that was met, or `None` for the level.
    pub solid: Option<usize>,
}

/// How a shape overlaps a triangle.
#[derive(Clone, Copy)]
pub(crate) struct Overlap {
    /// The unit vector along the shortest way out.
    pub normal: Vec3,
    /// The length of that way.
    pub depth: f32,
    pub solid: Option<usize>,
}

/// A level and its moving solids, borrowed for some queries. A `&`[`World`] converts into one.
#[derive(Clone, Copy)]
pub struct Solids<'a> {
    level: &'a World,
    pub(crate) hull: Option<Hull<'a>>,
    pub(crate) moving: &'a [MovingSolid],
    ignored: Option<usize>,
}

impl<'a> From<&'a World> for Solids<'a> {
    fn from(level: &'a World) -> Self {
        Self::new(level)
    }
}

impl<'a> Solids<'a> {
    /// The level alone, with its clip hull if it has one.
    pub fn new(level: &'a World) -> Self {
        Self { level, hull: level.hull(), moving: &[], ignored: None }
    }

    /// With doors, lifts and the like. Each keeps its index from tick to tick.
    pub fn with_moving(self, moving: &'a [MovingSolid]) -> Self {
        Self { moving, ..self }
    }

    /// With a map's clip hull, which then stops cylinders in place of the level's triangles. It includes the map's
    /// invisible walls, and treats every cylinder as having the size of that game's player.
    pub fn with_hull(self, hull: Hull<'a>) -> Self {
        Self { hull: Some(hull), ..self }
    }

    /// Without the moving solid that has this index.
    pub fn ignoring(self, solid: usize) -> Self {
        Self { ignored: Some(solid), ..self }
    }

    /// The first surface on the line from one point to another.
    pub fn ray(&self, from: Vec3, to: Vec3) -> Option<Impact> {
        let way = to - from;
        let mut first = self.level.ray(from, way, 1.0).map(|hit| (hit.distance, hit.normal, None));
        for (index, solid) in self.moving_within(from.min(to), from.max(to)) {
            if let Some((fraction, normal)) = solid.ray(from, way, first.map_or(1.0, |first| first.0)) {
                first = Some((fraction, normal, Some(index)));
            }
        }
        let (fraction, normal, solid) = first?;
        Some(Impact { fraction, position: from + way * fraction, normal, solid })
    }

    /// What first stops a sphere whose centre goes from one point to another. One that starts in a surface may leave it,
    /// but may go no deeper.
    pub fn sweep_sphere(&self, radius: f32, from: Vec3, to: Vec3) -> Option<Impact> {
        let way = to - from;
        let radius = max(radius, 0.001);
        let test = |triangle| sphere::sweep(radius, triangle, way);
        self.sweep(true, from, Vec3::splat(radius), way, test).map(|touch| touch.backed_off(from, way))
    }

    /// What first stops a cylinder whose base goes from one point to another. One that starts in a surface may leave it,
    /// but may go no deeper.
    pub fn sweep_cylinder(&self, cylinder: Cylinder, from: Vec3, to: Vec3) -> Option<Impact> {
        self.sweep_cylinder_by(cylinder, from, to - from)
    }

    /// Whether a cylinder with its base at this point overlaps no surface.
    pub fn has_room(&self, cylinder: Cylinder, base: Vec3) -> bool {
        self.hull.is_none_or(|hull| hull.has_room(base)) && self.deepest_overlap(cylinder, base).is_none()
    }

    pub(crate) fn sweep_cylinder_by(&self, cylinder: Cylinder, from: Vec3, way: Vec3) -> Option<Impact> {
        let half = cylinder.half_size();
        let test = |triangle| cylinder::sweep(half, triangle, way);
        let touch = self.sweep(self.hull.is_none(), from + Vec3::Y * half.y, half, way, test);
        let impact = touch.map(|touch| touch.backed_off(from, way));
        let in_hull = self.hull.and_then(|hull| hull.sweep(from, way));
        in_hull.filter(|own| impact.is_none_or(|other| own.fraction <= other.fraction)).or(impact)
    }

    pub(crate) fn deepest_overlap(&self, cylinder: Cylinder, base: Vec3) -> Option<Overlap> {
        let half = cylinder.half_size();
        let centre = base + Vec3::Y * half.y;
        let mut deepest: Option<Overlap> = None;
        self.triangles_within(self.hull.is_none(), centre - half, centre + half, |triangle, solid| {
            if let Some((normal, depth)) = cylinder::overlap(half, triangle.map(|corner| corner - centre))
                && deepest.is_none_or(|deepest| depth > deepest.depth)
            {
                deepest = Some(Overlap { normal, depth, solid });
            }
        });
        deepest
    }

    /// Finds the first touch of a shape that fits in `centre ± half`. `test` is given triangles relative to `centre`.
    fn sweep(
        &self,
        with_level: bool,
        centre: Vec3,
        half: Vec3,
        way: Vec3,
        test: impl Fn([Vec3; 3]) -> Option<(f32, Vec3)>,
    ) -> Option<Touch> {
        let pieces = min(way.abs().element_sum() * (1.0 / PIECE), MOST_PIECES) as u32 + 1;
        let mut first: Option<Touch> = None;
        let mut start = centre;
        for piece in 1..=pieces {
            let reached = piece as f32 / pieces as f32;
            let end = centre + way * reached;
            self.triangles_within(
                with_level,
                start.min(end) - half,
                start.max(end) + half,
                |triangle, solid| {
                    if let Some((fraction, normal)) = test(triangle.map(|corner| corner - centre))
                        && first.is_none_or(|first| fraction < first.fraction)
                    {
                        first = Some(Touch { fraction, normal, solid });
                    }
                },
            );
            if first.is_some_and(|first| first.fraction <= reached) {
                break;
            }
            start = end;
        }
        first
    }

    fn triangles_within(
        &self,
        with_level: bool,
        low: Vec3,
        high: Vec3,
        mut visit: impl FnMut([Vec3; 3], Option<usize>),
    ) {
        if with_level {
            self.level.triangles_within(low, high, |triangle| visit(triangle, None));
        }
        for (index, solid) in self.moving_within(low, high) {
            solid.triangles_within(low, high, |triangle| visit(triangle, Some(index)));
        }
    }

    fn moving_within(&self, low: Vec3, high: Vec3) -> impl Iterator<Item = (usize, &'a MovingSolid)> {
        let ignored = self.ignored;
        let solids = self.moving.iter().enumerate();
        solids.filter(move |(index, solid)| Some(*index) != ignored && solid.may_meet(low, high))
    }
}

/// The moment at which a moving shape first touches a triangle.
#[derive(Clone, Copy)]
struct Touch {
    fraction: f32,
    normal: Vec3,
    solid: Option<usize>,
}

impl Touch {
    fn backed_off(self, from: Vec3, way: Vec3) -> Impact {
        let normal = self.normal.unit_or(Vec3::Y);
        let fraction = max(self.fraction - skin(from) / max(-normal.dot(way), 1e-9), 0.0);
        Impact { fraction, position: from + way * fraction, normal, solid: self.solid }
    }
}

/// The metres that are kept between a shape and a surface near `point`. It is wider where floats are coarser.
pub(crate) fn skin(point: Vec3) -> f32 {
    let Vec3 { x, y, z } = point.abs();
    max(1.0 / 512.0, max(max(x, y), z) * (1.0 / 2_097_152.0))
}
