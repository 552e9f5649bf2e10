//! Splits a model that is spread out, or has very many moving things, into parts that are drawn each by itself.
//!
//! An *object* is what cannot be split: the triangles of some bindings that share none with any other. Small objects
//! that lie close together make one part, and so share its draws.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use glam::Affine3;
use grapnel_hal::{Limits, VertexLayout};

use super::charts::{bits, join, root};
use super::poses;
use crate::cells::Extent;
use crate::ir::{Binding, Bound, Offset, SkinnedMesh};

/// Things within a box of this many metres can share a grid of positions, whose step is then a millimetre.
const COMPACT_SIDE: f32 = 16.0;
/// A wider part is at most this many times the size of its smallest object, which so has at least 256 steps.
const MOST_SIZES: f32 = 64.0;
/// A compact model with up to this many objects and triangles is one character or prop, and stays whole.
const WHOLE_OBJECTS: usize = 64;
const WHOLE_TRIANGLES: usize = 16_000;
/// The most triangles in a part of several objects. More would be kept in detail for the sake of the nearest.
const SHARED_TRIANGLES: usize = 1024;
/// With up to this many triangles on each bone, draws cost more than vertices do.
const FEW_TRIANGLES: usize = 128;
const MOST_BONES: usize = Limits::CORE.bones as usize;

/// Some of a mesh's triangles, with the bindings that they use.
pub(super) struct Part<'a> {
    pub bindings: Vec<Binding>,
    /// By surface. Their bones count `bindings`.
    pub triangles: BTreeMap<usize, Vec<[Bound; 3]>>,
    offsets: &'a [Vec<Offset>],
    /// The size in metres of each of its objects; a whole model counts as one.
    pub sizes: Vec<f32>,
}

impl<'a> Part<'a> {
    pub fn whole(mesh: &'a SkinnedMesh, full: &[Affine3]) -> Self {
        let size = Extent::of(mesh.corners().map(|corner| poses::place(corner, full))).size().max_element();
        let (bindings, triangles) = (mesh.bindings.clone(), mesh.triangles.clone());
        Self { bindings, triangles, offsets: &mesh.offsets, sizes: vec![size] }
    }

    fn of(mesh: &'a SkinnedMesh, objects: &[Object]) -> Self {
        let used: BTreeSet<u32> = objects.iter().flat_map(|object| &object.bindings).copied().collect();
        let used = Vec::from_iter(used);
        let renumbered = |corner: Bound| Bound {
            bones: corner.bones.map(|binding| used.partition_point(|&other| other < binding) as u32),
            ..corner
        };
        let mut triangles: BTreeMap<usize, Vec<_>> = BTreeMap::new();
        for &(surface, triangle) in objects.iter().flat_map(|object| &object.triangles) {
            triangles.entry(surface).or_default().push(triangle.map(renumbered));
        }
        Self {
            bindings: used.iter().map(|&binding| mesh.bindings[binding as usize]).collect(),
            triangles,
            offsets: &mesh.offsets,
            sizes: objects.iter().map(Object::size).collect(),
        }
    }

    /// The profile's layout, or one with more bones in a draw if that costs one of many parts less.
    pub fn layout(&self, usual: VertexLayout) -> VertexLayout {
        let bones = self.bindings.len();
        let is_sparse = bones > usual.batch_bones() && self.corners().count() / 3 <= FEW_TRIANGLES * bones;
        if usual == VertexLayout::Batched24 && is_sparse { VertexLayout::Batched28 } else { usual }
    }

    pub fn corners(&self) -> impl Iterator<Item = &Bound> + Clone {
        self.triangles.values().flatten().flatten()
    }

    pub fn offsets(&self, corner: &Bound) -> &'a [Offset] {
        corner.offsets.map_or(&[], |index| &self.offsets[index as usize])
    }
}

#[derive(Default)]
struct Object<'a> {
    /// Each with its surface.
    triangles: Vec<(usize, &'a [Bound; 3])>,
    bindings: BTreeSet<u32>,
    extent: Extent,
}

impl Object<'_> {
    fn size(&self) -> f32 {
        self.extent.size().max_element()
    }
}

/// The parts of a mesh whose bindings `full` places at their full size.
pub(super) fn split<'a>(mesh: &'a SkinnedMesh, full: &[Affine3]) -> Vec<Part<'a>> {
    let mut links: Vec<u32> = (0..mesh.bindings.len() as u32).collect();
    for triangle in mesh.triangles.values().flatten() {
        for binding in triangle.iter().flat_map(|corner| corner.bones) {
            join(&mut links, triangle[0].bones[0], binding);
        }
    }
    let all = mesh.triangles.iter().flat_map(|(&surface, own)| own.iter().map(move |own| (surface, own)));
    let count = all.clone().count();
    let objects = gather(all, full, |triangle| root(&mut links, triangle[0].bones[0]));
    let is_heap = objects.len() > WHOLE_OBJECTS || (objects.len() > MOST_BONES && count > WHOLE_TRIANGLES);
    if side(&objects) <= COMPACT_SIDE && !is_heap {
        return vec![Part::whole(mesh, full)];
    }
    let mut objects: Vec<Object> = objects.into_iter().flat_map(|object| shells(object, full)).collect();
    let mut parts = Vec::new();
    divide(&mut objects, &mut |objects| parts.push(Part::of(mesh, objects)));
    parts
}

/// An object for each `key` that the triangles have.
fn gather<'a>(
    triangles: impl Iterator<Item = (usize, &'a [Bound; 3])>,
    full: &[Affine3],
    mut key: impl FnMut(&[Bound; 3]) -> u32,
) -> Vec<Object<'a>> {
    let mut objects: BTreeMap<u32, Object> = BTreeMap::new();
    for (surface, triangle) in triangles {
        let object = objects.entry(key(triangle)).or_default();
        object.triangles.push((surface, triangle));
        object.bindings.extend(triangle.iter().flat_map(|corner| corner.bones));
        object.extent =
            object.extent.with(Extent::of(triangle.iter().map(|corner| poses::place(corner, full))));
    }
    objects.into_values().collect()
}

/// Breaks an object that is not compact into its connected surfaces, between which no crack can open.
fn shells<'a>(object: Object<'a>, full: &[Affine3]) -> Vec<Object<'a>> {
    if object.size() <= COMPACT_SIDE {
        return vec![object];
    }
    let mut numbers = HashMap::new();
    let mut links = Vec::new();
    for (_, triangle) in &object.triangles {
        let [a, b, c] = triangle.map(|corner| {
            *numbers.entry(bits(corner.vertex.position)).or_insert_with(|| {
                links.push(links.len() as u32);
                links.len() as u32 - 1
            })
        });
        join(&mut links, a, b);
        join(&mut links, a, c);
    }
    gather(object.triangles.into_iter(), full, |triangle| {
        root(&mut links, numbers[&bits(triangle[0].vertex.position)])
    })
}

fn side(objects: &[Object]) -> f32 {
    objects.iter().map(|object| object.extent).collect::<Extent>().size().max_element()
}

/// Halves a set of objects until each half can be one part.
fn divide(objects: &mut [Object], emit: &mut impl FnMut(&[Object])) {
    let bindings: BTreeSet<u32> = objects.iter().flat_map(|object| &object.bindings).copied().collect();
    let triangles: usize = objects.iter().map(|object| object.triangles.len()).sum();
    let smallest = objects.iter().map(Object::size).fold(f32::MAX, f32::min);
    let width = side(objects);
    let is_precise = width <= COMPACT_SIDE.max(MOST_SIZES * smallest);
    let is_light = triangles <= SHARED_TRIANGLES && bindings.len() <= MOST_BONES;
    let is_one_thing = bindings.len() == 1 && width <= COMPACT_SIDE;
    if objects.len() == 1 || is_one_thing || (is_precise && is_light) {
        return emit(objects);
    }
    // What spans most of the set would widen whichever half it went to.
    objects.sort_by_key(|object| object.size() > 0.5 * width);
    let mut half = objects.partition_point(|object| object.size() <= 0.5 * width);
    if half == 0 || half == objects.len() {
        let axis = Extent::of(objects.iter().map(|object| object.extent.center())).size().max_position();
        objects.sort_by(|a, b| a.extent.center()[axis].total_cmp(&b.extent.center()[axis]));
        half = objects.len() / 2;
        // Whole palettes of bones take the fewest draws.
        if objects.len() > MOST_BONES {
            half = objects.len().div_ceil(MOST_BONES) / 2 * MOST_BONES;
        }
    }
    let (first, second) = objects.split_at_mut(half);
    divide(first, emit);
    divide(second, emit);
}
