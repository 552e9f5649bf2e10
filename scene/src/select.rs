//! Walks the tree of cells and picks each one's level of detail and visible clusters.
//!
//! All lengths here are in steps of the tree's unit.

use alloc::vec::Vec;
use core::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};
use grapnel_hal::{MeshId, Pick};

use crate::Distances;
use crate::camera::{Frustum, Sides};
use crate::horizon::{Cover, Horizon};
use crate::math::{Aabb, min, round};
use crate::pack::{Cluster, Group, Lists, Node, Pack, Tier, Tree};
use crate::picked::Picked;
use crate::pvs::Row;
use crate::runs::Runs;
use crate::sight::Sightlines;
use crate::triangle_planes::CellPlanes;

/// A coarse cell in the frustum.
pub(crate) struct Candidate {
    node: u32,
    aabb: Aabb,
    sides: Sides,
    distance_squared: f32,
    depth: f32,
}

/// Lists the coarse cells in the frustum, in the tree's order. Those beyond `far` are left out, but for one
/// of each block: it tells the walk that something there must not be drawn.
pub(crate) fn gather(tree: &Tree, frustum: &Frustum, far: f32, candidates: &mut Vec<Candidate>) {
    profiling::scope!("scene::cull_frustum");
    candidates.clear();
    let examine = |node: u32, outer: Sides| {
        let aabb = tree.nodes[node as usize].bounds.aabb();
        let sides = frustum.clip(&aabb, outer)?;
        let (distance_squared, depth) = (aabb.distance_squared(frustum.eye), frustum.nearest(&aabb));
        Some(Candidate { node, aabb, sides, distance_squared, depth })
    };
    for block in (0..tree.blocks).filter_map(|block| examine(block, Sides::ALL)) {
        let cells = tree.nodes[block.node as usize].children;
        if block.depth > far {
            candidates.push(block);
        } else {
            candidates.extend((cells.first..cells.end).filter_map(|cell| examine(cell, block.sides)));
        }
    }
}

/// Metres under the eye from which a ridge hides too little to be worth its time.
const BELOW_EYE: f32 = 4.0;

/// What decides which occluders hold.
pub(crate) struct Occluders<'a> {
    pub pack: &'a Pack,
    pub meshes: &'a [Option<MeshId>],
    /// The section of the pack's [`Pack::RIDGES`].
    pub ridges: Option<u32>,
    /// Coarse cells within the start are sure to be replaced, and those beyond the end are sure not to be.
    pub middle: Range<f32>,
    pub far: f32,
    /// Whether tables of sightlines already drop what a roof below the eye would hide.
    pub has_tables: bool,
}

impl Occluders<'_> {
    /// Draws the skyline of `candidates`.
    pub fn draw(&self, candidates: &[Candidate], frustum: &Frustum, horizon: &mut Horizon) {
        profiling::scope!("scene::draw_occluders");
        let (tree, Range { start, end }) = (self.pack.tree(), self.middle.clone());
        let ridges = self.ridges.and_then(|section| Lists::read(self.pack.array(section)?));
        let ridges = |node: u32| {
            ridges.and_then(|lists| lists.get(node.wrapping_sub(tree.blocks) as usize)).unwrap_or_default()
        };
        let eye_level = round((frustum.eye.y - BELOW_EYE / tree.unit).clamp(-1e6, 1e6));
        let least_top = if self.has_tables { eye_level } else { i32::MIN };
        horizon.draw(frustum, |horizon| {
            for cell in candidates.iter().filter(|cell| cell.depth <= self.far) {
                let node = &tree.nodes[cell.node as usize];
                let children = &tree.nodes[node.children.range()];
                horizon.add(&tree.occluders[node.occluders.range()], cell.distance_squared, least_top);
                if cell.distance_squared >= end * end {
                    horizon.add(ridges(cell.node), cell.distance_squared, eye_level);
                } else if cell.distance_squared < start * start
                    && are_loaded(children, &tree, &self.pack.index().groups, self.meshes)
                {
                    for (number, aabb) in
                        (node.children.first..).zip(children.iter().map(|child| child.bounds.aabb()))
                    {
                        if frustum.clip(&aabb, cell.sides).is_some() {
                            horizon.add(ridges(number), aabb.distance_squared(frustum.eye), eye_level);
                        }
                    }
                }
            }
        });
    }
}

fn are_loaded(cells: &[Node], tree: &Tree, groups: &[Group], meshes: &[Option<MeshId>]) -> bool {
    let mut parts = cells.iter().flat_map(|cell| &tree.parts[cell.parts.range()]);
    parts.all(|part| meshes[groups[part.group as usize].mesh as usize].is_some())
}

/// A part of the depth buffer. A deep buffer keeps the whole world in the near one.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Slice {
    Near,
    Far,
    /// In front of the whole world.
    Foreground,
}

/// Divides the world between the slices along the borders of coarse cells, or of their quarters.
///
/// The near slice always covers the far one. That is right because a ray from the eye never returns to a nearer
/// cell, and it needs no clipping, which some devices do on the CPU.
#[derive(Clone, Copy)]
pub(crate) struct Split {
    /// The side of a square of the grid that it divides along; `None` with a deep buffer.
    pub cell: Option<f32>,
    /// Whether a square is a quarter of a coarse cell, whose children may then lie in both slices.
    is_halved: bool,
    cells_per_step: f32,
    /// X and Z, in cells.
    eye: Vec2,
}

impl Split {
    /// The near slice reaches two squares. With larger ones than this, in metres, 16 bits could not tell a buttress
    /// from its wall at the far end.
    const LARGEST: f32 = 128.0;

    pub fn new(eye: Vec3, tree: &Tree, is_shallow: bool) -> Self {
        let coarse =
            tree.nodes[..tree.blocks as usize].iter().flat_map(|block| &tree.nodes[block.children.range()]);
        let has_smaller_cells = || coarse.clone().any(|cell| cell.children.range().len() > 1);
        let is_halved = is_shallow && tree.cell > Self::LARGEST && has_smaller_cells();
        let cell = is_shallow.then_some(tree.cell / tree.unit * if is_halved { 0.5 } else { 1.0 });
        let cells_per_step = cell.map_or(0.0, f32::recip);
        Self { cell, is_halved, cells_per_step, eye: eye.xz() * cells_per_step }
    }

    /// The slice of a coarse cell that is drawn whole: the near one if any of its squares is in that.
    fn slice_of(&self, aabb: &Aabb) -> Slice {
        let Some(square) = self.cell.filter(|_| self.is_halved) else { return self.slice_at(aabb.center) };
        let middle = (aabb.center.xz() * (0.5 / square)).map(|cells| round(cells - 0.5) as f32 * 2.0 + 1.0);
        let nearest = middle + (self.eye - middle).signum() * 0.5;
        self.slice_at(Vec3::new(nearest.x, 0.0, nearest.y) * square)
    }

    pub fn slice_at(&self, point: Vec3) -> Slice {
        if self.cell.is_none() {
            return Slice::Near;
        }
        let middle = |x: f32| round(x * self.cells_per_step - 0.5) as f32 + 0.5;
        let offset = point.xz().map(middle) - self.eye;
        if offset.length_squared() > 4.0 { Slice::Far } else { Slice::Near }
    }

    /// The slice for scattered things, none of them nearer than `depth`.
    pub fn slice_beyond(&self, depth: f32) -> Slice {
        if self.cell.is_some_and(|cell| depth > cell * 2.75) { Slice::Far } else { Slice::Near }
    }
}

/// One walk of the tree.
pub(crate) struct Walk<'a> {
    pub tree: Tree<'a>,
    pub groups: &'a [Group],
    pub meshes: &'a [Option<MeshId>],
    pub frustum: &'a Frustum,
    /// `None` culls by the frustum alone.
    pub horizon: Option<&'a Horizon>,
    pub pvs: Row<'a>,
    /// With these or the planes it picks triangles; with neither, it finds runs of whole clusters.
    pub sightlines: Option<Sightlines<'a>>,
    pub planes: Option<&'a CellPlanes>,
    pub distances: Distances,
    pub split: Split,
}

/// What a walk has found so far.
struct Found<'a> {
    runs: &'a mut Runs,
    picked: &'a mut Picked,
    /// For each tier, how often the walk has passed a place in view where it must not be drawn.
    epochs: [u32; 3],
    slice: Slice,
    clearances: [f32; 2],
}

impl Found<'_> {
    fn enter(&mut self, slice: Slice) {
        if core::mem::replace(&mut self.slice, slice) != slice {
            self.bar(0..3);
        }
    }

    fn come_near(&mut self, slice: Slice, distance_squared: f32) {
        let clearance = &mut self.clearances[slice as usize];
        *clearance = min(*clearance, distance_squared);
    }

    fn bar(&mut self, tiers: Range<usize>) {
        self.epochs[tiers].iter_mut().for_each(|epoch| *epoch += 1);
    }
}

impl Walk<'_> {
    /// Fills `runs` or `picked`, whose lanes are a group's index times two plus the slice. Returns for each slice
    /// the square of the distance to its nearest cell, hidden or not.
    pub fn run(&self, candidates: &[Candidate], runs: &mut Runs, picked: &mut Picked) -> [f32; 2] {
        runs.clear();
        picked.clear();
        let mut found = Found { runs, picked, epochs: [0; 3], slice: Slice::Near, clearances: [f32::MAX; 2] };
        for cell in candidates {
            if cell.depth > self.distances.far {
                found.bar(0..3);
                continue;
            }
            let (node, slice) = (&self.tree.nodes[cell.node as usize], self.split.slice_of(&cell.aabb));
            found.enter(slice);
            found.come_near(slice, cell.distance_squared);
            if self.split.is_halved && slice == Slice::Near {
                for aabb in self.tree.nodes[node.children.range()].iter().map(|child| child.bounds.aabb()) {
                    found
                        .come_near(self.split.slice_at(aabb.center), aabb.distance_squared(self.frustum.eye));
                }
            }
            self.visit(node, Tier::Coarse as usize, &cell.aabb, cell.sides, &mut found);
        }
        found.clearances
    }

    fn visit(&self, node: &Node, tier: usize, aabb: &Aabb, sides: Sides, found: &mut Found) {
        let cover = self.horizon.map_or(Cover::NONE, |horizon| horizon.cover(aabb));
        if node.bounds.top() < cover.surely {
            return;
        }
        let children = &self.tree.nodes[node.children.range()];
        let reach = [self.distances.middle, self.distances.near, 0.0][tier];
        let refined = !children.is_empty()
            && aabb.distance_squared(self.frustum.eye) < reach * reach
            && are_loaded(children, &self.tree, self.groups, self.meshes);
        if !refined {
            found.bar(tier + 1..3);
            return match (&self.sightlines, self.planes) {
                (Some(sightlines), _) => self.pick(node, sightlines, sides, cover, found),
                (None, Some(planes)) => self.pick_by_planes(node, planes, sides, cover, found),
                (None, None) => self.draw(node, found.epochs[tier], sides, cover, found),
            };
        }
        found.bar(tier..tier + 1);
        for child in children {
            let aabb = child.bounds.aabb();
            if let Some(sides) = self.frustum.clip(&aabb, sides) {
                if self.split.is_halved && tier == Tier::Coarse as usize {
                    found.enter(self.split.slice_at(aabb.center));
                }
                self.visit(child, tier + 1, &aabb, sides, found);
            }
        }
    }

    #[inline(never)]
    fn pick(&self, node: &Node, lines: &Sightlines, sides: Sides, cover: Cover, found: &mut Found) {
        for part in &self.tree.parts[node.parts.range()] {
            let mut end = part.first_triangle;
            for (index, cluster) in (part.clusters.first..).zip(&self.tree.clusters[part.clusters.range()]) {
                let (first, top) = (end, cluster.bounds.top());
                end += u32::from(cluster.triangles);
                if top < cover.surely {
                    continue;
                }
                let aabb = cluster.bounds.aabb();
                if self.frustum.clip(&aabb, sides).is_none() {
                    continue;
                }
                let bits = self.horizon.map_or(u32::MAX, |horizon| {
                    let is_hidden = top < cover.at_most && horizon.hides(&aabb);
                    if is_hidden { 0 } else { lines.seen(index, &cluster.bounds, &aabb, self.frustum.eye) }
                });
                let bits = bits & !u32::MAX.unbounded_shl(cluster.triangles.into());
                if bits != 0 {
                    found.picked.picks.push(Pick { first, bits });
                }
            }
            found.picked.close(part.group * 2 + found.slice as u32);
        }
    }

    #[inline(never)]
    fn pick_by_planes(
        &self,
        node: &Node,
        planes: &CellPlanes,
        sides: Sides,
        cover: Cover,
        found: &mut Found,
    ) {
        for (number, part) in (node.parts.first..).zip(&self.tree.parts[node.parts.range()]) {
            for (patch, block) in planes.of(number, self.groups[part.group as usize].mesh) {
                let (top, aabb) = (patch.bounds.top(), patch.bounds.aabb());
                if top < cover.surely || self.frustum.clip(&aabb, sides).is_none() {
                    continue;
                }
                let bits = self.horizon.map_or(u32::MAX, |horizon| {
                    let is_hidden = top < cover.at_most && horizon.hides(&aabb);
                    if is_hidden { 0 } else { planes.facing(block, &aabb, self.frustum.eye) }
                });
                if patch.pick.bits & bits != 0 {
                    found.picked.picks.push(Pick { bits: patch.pick.bits & bits, ..patch.pick });
                }
            }
            found.picked.close(part.group * 2 + found.slice as u32);
        }
    }

    #[inline(never)]
    fn draw(&self, node: &Node, epoch: u32, sides: Sides, cover: Cover, found: &mut Found) {
        for part in &self.tree.parts[node.parts.range()] {
            let lane = part.group * 2 + found.slice as u32;
            let (mut first, mut end) = (part.first_triangle, part.first_triangle);
            for (index, cluster) in (part.clusters.first..).zip(&self.tree.clusters[part.clusters.range()]) {
                let next = end + u32::from(cluster.triangles);
                if self.pvs.hides(index) || !self.shows(cluster, sides, cover) {
                    found.runs.push(lane, epoch, first, end);
                    first = next;
                }
                end = next;
            }
            found.runs.push(lane, epoch, first, end);
        }
    }

    #[inline(always)]
    fn shows(&self, cluster: &Cluster, sides: Sides, cover: Cover) -> bool {
        let top = cluster.bounds.top();
        if top < cover.surely {
            return false;
        }
        let aabb = cluster.bounds.aabb();
        self.frustum.clip(&aabb, sides).is_some()
            && self.horizon.is_none_or(|horizon| {
                !(cluster.faces_away(aabb.center - self.frustum.eye)
                    || top < cover.at_most && horizon.hides(&aabb))
            })
    }
}
