//! Finds a place to start in a world that names none, and checks one that is named.

use std::f32::consts::TAU;
use std::time::Duration;

use glam::{Vec3, vec3};
use grapnel_sim::math::{atan2, facing, sin_cos, wrap_angle};
use grapnel_sim::walker::EYE_HEIGHT;
use grapnel_sim::world::Stand;
use grapnel_sim::{MoverSettings, World};
use obvhs::BvhBuildParams;
use obvhs::bvh2::Bvh2;
use obvhs::bvh2::builder::build_bvh2_from_tris;
use obvhs::ray::{Ray, RayHit};
use obvhs::triangle::Triangle;

use super::{Result, scenery};
use crate::cells::Extent;

/// How many vertical lines are searched for ground, and how many surfaces along each.
const COLUMNS: usize = 200;
const LAYERS: usize = 24;
/// How many level directions are looked in.
const BEARINGS: usize = 16;
/// Metres that a view need be open to be as good as any.
const OPEN_VIEW: f32 = 8.0;
/// Metres that the view must be open somewhere for a place not to be a cupboard.
const LEAST_VIEW: f32 = 3.0;
/// Metres above the feet from which the ground is looked for, since a spawn is often a little sunken.
const KNEE_HEIGHT: f32 = 0.5;

/// Open ground near the middle, at the height that most of it has. It faces the middle, or the nearest open way.
pub fn find(collision: &[[Vec3; 3]], extent: Extent) -> Result<Stand> {
    let solid = &scenery::solid(collision)?;
    let faces = Faces::new(collision);
    let top = extent.center().with_y(extent.high.y + 1.0);
    let column = |index: usize| {
        let (sin, cos) = sin_cos(index as f32 * 2.399_963);
        top + vec3(sin, 0.0, cos) * extent.size() * 0.4 * (index as f32 / COLUMNS as f32).sqrt()
    };
    let mut places: Vec<Vec3> =
        (0..COLUMNS).filter_map(|index| ground(column(index), &faces, solid)).collect();
    let mut heights: Vec<f32> = places.iter().map(|place| place.y).collect();
    heights.sort_by(f32::total_cmp);
    places.retain(|place| (place.y - heights[heights.len() / 2]).abs() < 0.5);
    places.sort_by_key(|&place| solid.nearest(place + Vec3::Y * EYE_HEIGHT, 1.0).is_some());

    let mut cramped = None;
    for position in places {
        let (yaw, view) = open_way(position, atan2(position.x - top.x, position.z - top.z), solid);
        if view >= LEAST_VIEW {
            return Ok(Stand { position, yaw });
        }
        cramped.get_or_insert(Stand { position, yaw });
    }
    Ok(cramped.unwrap_or(Stand { position: top, yaw: 0.0 }))
}

/// What is wrong with starting at `feet`, as the end of a sentence.
pub fn fault(feet: Vec3, collision: &[[Vec3; 3]]) -> Result<Option<&'static str>> {
    let waist = feet + Vec3::Y * (MoverSettings::PERSON.height / 2.0);
    // Every ray is level with the waist or goes straight down, so the other triangles need no tree.
    let is_near = |corners: &[Vec3; 3]| {
        let Extent { low, high } = Extent::of(*corners);
        let gap = (low - waist).max(waist - high);
        gap.y < KNEE_HEIGHT || gap.x.max(gap.z) < KNEE_HEIGHT
    };
    let near: Vec<[Vec3; 3]> = collision.iter().copied().filter(is_near).collect();
    let solid = scenery::solid(&near)?;
    if is_in_wall(waist, &near, &solid, Extent::of(collision.as_flattened().iter().copied())) {
        return Ok(Some("is inside a wall"));
    }
    let floor = solid.ray(feet + Vec3::Y * KNEE_HEIGHT, Vec3::NEG_Y, f32::MAX);
    Ok(floor.is_none().then_some("has nothing solid under it"))
}

fn is_in_wall(point: Vec3, collision: &[[Vec3; 3]], solid: &World, level: Extent) -> bool {
    let distance = |way: Vec3| solid.ray(point, way, f32::MAX).map_or(f32::MAX, |hit| hit.distance);
    let thickness =
        bearings(0.0).map(|yaw| distance(facing(yaw)) + distance(-facing(yaw))).fold(f32::MAX, f32::min);
    // A box with its faces outward that holds most of the level is a room.
    let is_narrow = thickness < level.size().x.min(level.size().z) / 2.0;
    let is_behind_faces = || Faces::new(collision).count_around(point, Side::Back) >= BEARINGS * 3 / 4;
    let is_cut = solid.nearest(point, 0.1).is_some();
    is_cut || (is_narrow && is_behind_faces())
}

/// Where a person can stand under `top`: the highest such place, unless there is a room beneath it.
fn ground(top: Vec3, faces: &Faces, solid: &World) -> Option<Vec3> {
    let mut lowest = None;
    let mut from = top;
    for _ in 0..LAYERS {
        let Some(hit) = solid.ray(from, Vec3::NEG_Y, f32::MAX) else { break };
        // The top of a ceiling or of a sky dome is no ground.
        let is_floor = hit.normal.y > 0.9 && faces.side(from, Vec3::NEG_Y) != Some(Side::Back);
        let has_room = || {
            let is_free = |height: f32| solid.nearest(hit.point + Vec3::Y * height, 0.45).is_none();
            (from == top || hit.distance > EYE_HEIGHT) && is_free(EYE_HEIGHT) && is_free(EYE_HEIGHT / 2.0)
        };
        if is_floor && has_room() && (lowest.is_none() || faces.is_indoors(hit.point + Vec3::Y * EYE_HEIGHT))
        {
            lowest = Some(hit.point);
        }
        from = hit.point - Vec3::Y * 0.01;
    }
    lowest
}

/// Every bearing, starting with `first` and turning ever farther to either side of it.
fn bearings(first: f32) -> impl Iterator<Item = f32> {
    (0..BEARINGS).map(move |index| {
        let turn = index.div_ceil(2) as f32 * TAU / BEARINGS as f32;
        if index % 2 == 0 { first + turn } else { first - turn }
    })
}

/// The open bearing that is closest to `wanted`, and the metres that it is open for.
fn open_way(feet: Vec3, wanted: f32, solid: &World) -> (f32, f32) {
    let eye = feet + Vec3::Y * EYE_HEIGHT;
    let reach = |yaw: f32| solid.ray(eye, facing(yaw), OPEN_VIEW).map_or(OPEN_VIEW, |hit| hit.distance);
    // A gap between two walls is no view, so what lies to either side counts too.
    let view = |yaw: f32| reach(yaw).min((reach(yaw - 0.3) + reach(yaw) + reach(yaw + 0.3)) / 3.0);
    let views: Vec<(f32, f32)> = bearings(wanted).map(|yaw| (wrap_angle(yaw), view(yaw))).collect();
    let best = views.iter().fold(0.0, |best, &(_, view)| view.max(best));
    views.into_iter().find(|&(_, view)| view >= best * 0.75).unwrap_or((wanted, 0.0))
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Front,
    Back,
}

/// Triangles that tell which of their sides a ray meets, as those of a collision world do not.
struct Faces {
    tree: Bvh2,
    triangles: Vec<Triangle>,
}

impl Faces {
    fn new(collision: &[[Vec3; 3]]) -> Self {
        let triangle = |&[a, b, c]: &[Vec3; 3]| Triangle { v0: a.into(), v1: b.into(), v2: c.into() };
        // The tree takes the square of the number of copies to build.
        let mut known = std::collections::HashSet::new();
        let distinct = collision.iter().filter(|own| known.insert(own.map(super::shape::position_bits)));
        let triangles: Vec<Triangle> = distinct.map(triangle).collect();
        let tree =
            build_bvh2_from_tris(&triangles, BvhBuildParams::fastest_build(), &mut Duration::default());
        Self { tree, triangles }
    }

    fn side(&self, from: Vec3, way: Vec3) -> Option<Side> {
        let triangle = |place: usize| &self.triangles[self.tree.primitive_indices[place] as usize];
        let side = |place: usize| {
            let Triangle { v0, v1, v2 } = *triangle(place);
            if (v1 - v0).cross(v2 - v0).dot(way.into()) < 0.0 { Side::Front } else { Side::Back }
        };
        // Of two faces that lie back to back, the one that is seen counts.
        let distance = |ray: &Ray, place: usize| {
            triangle(place).intersect(ray) + if side(place) == Side::Back { 0.001 } else { 0.0 }
        };
        let mut hit = RayHit::none();
        let is_hit = self.tree.ray_traverse(Ray::new_inf(from.into(), way.into()), &mut hit, distance);
        is_hit.then(|| side(hit.primitive_id as usize))
    }

    /// On how many bearings the first face shows this side.
    fn count_around(&self, point: Vec3, side: Side) -> usize {
        bearings(0.0).filter(|&yaw| self.side(point, facing(yaw)) == Some(side)).count()
    }

    /// Whether a point with something over it is in a room, and not within a solid or under the ground.
    fn is_indoors(&self, point: Vec3) -> bool {
        let has_ceiling = self.side(point, Vec3::Y) == Some(Side::Front);
        has_ceiling || self.count_around(point, Side::Front) > self.count_around(point, Side::Back)
    }
}
