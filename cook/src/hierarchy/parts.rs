//! Snaps each meshlet to its grid, and sorts its triangles into parts that are culled and drawn together.

use glam::{Vec2, Vec3};
use grapnel_scene::pack::Cluster;
use rayon::prelude::*;

use super::build::{Built, Refinement};
use super::rooms::Viewers;
use super::sets::Sets;
use super::{Layer, Material, area_vector, fast_map, split};
use crate::cells::{self, Corner, Extent, Triangle};
use crate::ir::Rooms;
use crate::occlusion::RoomGraph;

/// Fewer triangles than this that face one way are not worth a test of their own.
const LEAST_FACING: usize = 10;
/// The most objects in a meshlet's blended surface that are sorted apart.
const MOST_OBJECTS: usize = 16;

/// Triangles with one surface, on the grid.
pub(super) struct Part {
    pub triangles: Vec<Triangle>,
    pub cluster: Cluster,
    pub extent: Extent,
    /// In square metres.
    pub area: f32,
}

impl Part {
    pub fn surface(&self) -> u32 {
        self.triangles[0].surface
    }
}

pub(super) struct Meshlet {
    pub parts: Vec<Part>,
    pub extent: Extent,
    pub step: f32,
    pub replaced_by: Option<usize>,
}

/// A level at all its levels of detail, ready to be stored.
pub(crate) struct Level {
    pub(super) materials: Vec<Material>,
    pub(super) meshlets: Vec<Meshlet>,
    /// From the finest.
    pub(super) refinements: Vec<Refinement>,
    /// For each refinement, around its meshlets, those that it replaces, and all that follow from it.
    pub(super) extents: Vec<Extent>,
    /// Metres in a step of the stored boxes.
    pub(super) unit: f32,
    pub(super) viewers: Option<Viewers>,
}

impl Level {
    pub fn new(
        Built { materials, mut points, meshlets, refinements, .. }: Built,
        rooms: Option<&Rooms>,
        graph: Option<&RoomGraph>,
    ) -> Self {
        let mut steps = vec![0.0f32; points.len()];
        for meshlet in &meshlets {
            for point in meshlet.triangles.iter().flat_map(|triangle| triangle.points) {
                steps[point as usize] = steps[point as usize].max(meshlet.step);
            }
        }
        for (point, step) in points.iter_mut().zip(steps).filter(|(_, step)| *step > 0.0) {
            *point = (*point / step).round() * step;
        }
        let unit = Extent::of(points.iter().copied()).reach().max(0.01) / 32_000.0;
        let meshlets: Vec<Meshlet> =
            meshlets.into_par_iter().map(|meshlet| divide(&meshlet, &points, &materials, unit)).collect();

        let mut extents = vec![Extent::default(); refinements.len()];
        for meshlet in &meshlets {
            if let Some(refinement) = meshlet.replaced_by {
                extents[refinement] = extents[refinement].with(meshlet.extent);
            }
        }
        for (index, refinement) in refinements.iter().enumerate() {
            for meshlet in refinement.meshlets.iter().map(|&meshlet| &meshlets[meshlet]) {
                let finer = meshlet.replaced_by.map_or(meshlet.extent, |finer| extents[finer]);
                extents[index] = extents[index].with(finer);
            }
        }
        let viewers = rooms.map(|rooms| Viewers::new(rooms, &meshlets, &refinements));
        let viewers = viewers.or(graph.map(|graph| Viewers::through_portals(graph, &meshlets, &refinements)));
        Self { materials, meshlets, refinements, extents, unit, viewers }
    }
}

/// A triangle with what decides its part.
struct Keyed {
    triangle: Triangle,
    points: [u32; 3],
    /// Which of its surface's objects it belongs to, if those are sorted.
    object: usize,
    /// The axis that it faces along and the way, or [`ANY_FACING`].
    facing: usize,
}

const ANY_FACING: usize = 6;

fn divide(meshlet: &split::Meshlet, points: &[Vec3], materials: &[Material], unit: f32) -> Meshlet {
    let mut all = Vec::with_capacity(meshlet.triangles.len());
    let mut extent = Extent::default();
    for source in &meshlet.triangles {
        let corners @ [a, b, c] = source.corners(points);
        extent = extent.with(Extent::of(corners));
        // One that the grid has made a line still closes the gap between its neighbours.
        if a == b || b == c || c == a {
            continue;
        }
        for layer in source.layers() {
            let triangle = placed(layer, corners, &materials[layer.surface as usize]);
            let axis = triangle.normal.abs().max_position();
            let facing = axis * 2 + usize::from(triangle.normal[axis] < 0.0);
            all.push(Keyed { triangle, points: source.points, object: 0, facing });
        }
    }
    all.sort_by_key(|own| own.triangle.surface);
    let mut parts = Vec::new();
    for same in all.chunk_by_mut(|a, b| a.triangle.surface == b.triangle.surface) {
        let material = &materials[same[0].triangle.surface as usize];
        if material.blend.writes_depth() {
            pool_rare_facings(same, material.two_sided);
        } else {
            number_objects(same);
        }
        same.sort_by_key(|own| (own.object, own.facing));
        for run in same.chunk_by(|a, b| (a.object, a.facing) == (b.object, b.facing)) {
            parts.push(part(run.iter().map(|own| own.triangle).collect(), material, unit));
        }
    }
    Meshlet { parts, extent, step: meshlet.step, replaced_by: meshlet.replaced_by }
}

/// A layer as a triangle of its own, with its texture coordinates moved near zero.
fn placed(layer: &Layer, corners: [Vec3; 3], material: &Material) -> Triangle {
    let [a, b, c] = layer.looks.map(|look| look.uv);
    // Even shifts keep most corners shared between neighbouring triangles.
    let shift = Vec2::select(material.repeats.into(), (a.min(b).min(c) * 0.5).floor() * 2.0, Vec2::ZERO);
    let order = if layer.is_reversed { [0, 2, 1] } else { [0, 1, 2] };
    let corner = |index: usize| {
        let look = layer.looks[index];
        Corner { position: corners[index], uv: look.uv - shift, color: look.color.into() }
    };
    let normal = area_vector(order.map(|index| corners[index])).normalize_or_zero();
    Triangle { corners: order.map(corner), normal, surface: layer.surface }
}

fn pool_rare_facings(triangles: &mut [Keyed], two_sided: bool) {
    let mut counts = [0; ANY_FACING];
    for own in triangles.iter() {
        counts[own.facing] += 1;
    }
    for own in triangles.iter_mut().filter(|own| two_sided || counts[own.facing] < LEAST_FACING) {
        own.facing = ANY_FACING;
    }
}

/// Numbers the connected pieces along the longest axis. If there are many, neighbours share a number.
fn number_objects(triangles: &mut [Keyed]) {
    let mut sets = Sets::new(triangles.len());
    let mut first_users = fast_map(triangles.len());
    for (index, own) in (0..).zip(triangles.iter()) {
        let [a, b, c] = own.points.map(|point| *first_users.entry(point).or_insert(index));
        sets.join([a, b, c]);
        sets.join([a, index, index]);
    }
    let roots: Vec<u32> = (0..triangles.len() as u32).map(|index| sets.find(index)).collect();
    let mut objects: Vec<u32> =
        (0..).zip(&roots).filter(|(index, root)| index == *root).map(|(index, _)| index).collect();
    let axis = Extent::of(triangles.iter().map(|own| own.triangle.center())).size().max_position();
    let along = |object: &u32| triangles[*object as usize].triangle.center()[axis];
    objects.sort_by(|a, b| along(a).total_cmp(&along(b)));
    let mut numbers = vec![0; triangles.len()];
    for (rank, &object) in objects.iter().enumerate() {
        numbers[object as usize] = rank * MOST_OBJECTS / objects.len();
    }
    for (own, root) in triangles.iter_mut().zip(roots) {
        own.object = numbers[root as usize];
    }
}

fn part(triangles: Vec<Triangle>, material: &Material, unit: f32) -> Part {
    let extent = Extent::of(triangles.iter().flat_map(Triangle::positions));
    // A line faces no way, and would keep the others from being culled.
    let wide: Vec<Triangle> = triangles.iter().filter(|own| own.normal != Vec3::ZERO).copied().collect();
    let mut cluster = Cluster { bounds: extent.bounds(unit), ..Cluster::default() };
    if !wide.is_empty() {
        let own = cells::pack_cluster(&wide, material.two_sided, unit);
        // Its cone is measured from the middle of its box.
        if own.bounds == cluster.bounds {
            cluster = own;
        }
    }
    cluster.triangles = triangles.len() as u16;
    let area = triangles.iter().map(|own| area_vector(own.positions()).length()).sum();
    Part { triangles, cluster, extent, area }
}
