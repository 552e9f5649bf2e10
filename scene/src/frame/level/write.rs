//! Turns a plan into draws.

use glam::{Affine3, Vec2, Vec3};
use grapnel_hal::*;

use crate::Scene;
use crate::frame::{Actor, Layer};
use crate::hierarchy::{Level, Treatment};
use crate::pack::{Hierarchy, Role};
use crate::select::Slice;

/// What the triangles of one mesh with one surface are called.
const PART: &str = "level part";

/// Puts a level's ranges, picks and copies in a list.
pub(super) struct LevelWriter<'a> {
    pub scene: &'a Scene,
    pub list: &'a mut CommandList,
    pub hierarchy: Hierarchy<'a>,
    pub seconds: f32,
}

impl LevelWriter<'_> {
    /// Adds the groups that keep their materials.
    pub fn lanes(&mut self, level: &mut Level, takes_picks: bool) {
        let Level { plan, draws, .. } = level;
        for lane in &plan.lanes {
            let layer = plan.layers[lane.group as usize];
            let ranges = plan.runs.ranges(lane.group);
            let label = DrawLabel::new(PART).numbered(lane.group);
            self.list.label(if layer == Layer::SkyMask { label.with_detail("sky mask") } else { label });
            let actor = match lane.treatment {
                Treatment::Ranges => self.cells(lane.group, ranges, None),
                Treatment::Gathered if takes_picks => {
                    let picks = Span::append(&mut self.list.picks, ranges.flat_map(picks_of));
                    self.cells(lane.group, [], Some(picks))
                }
                Treatment::Gathered => {
                    let start = self.list.vertices.len();
                    if let Some((mesh, origin)) = self.mesh(lane.group) {
                        let triangles = ranges.flat_map(|range| copy_triangles(&mesh, origin, range));
                        self.list.vertices.extend(triangles.flatten());
                    }
                    self.copies(start, self.material(lane.group), |actor| draws.push((layer, actor)));
                    None
                }
                Treatment::Untextured | Treatment::Dropped => None,
            };
            draws.extend(actor.map(|actor| (layer, actor)));
        }
    }

    /// Adds the groups that share a draw.
    pub fn untextured(&mut self, level: &mut Level, eye: Vec3) {
        let Level { plan, draws, .. } = level;
        let index = self.scene.pack.index();
        let start = self.list.vertices.len();
        for lane in plan.lanes.iter().filter(|lane| lane.treatment == Treatment::Untextured) {
            let Some((mesh, origin)) = self.mesh(lane.group) else { continue };
            let surface = index.groups[lane.group as usize].surface as usize;
            let tint = self.hierarchy.colors[surface].to_vec4();
            for triangle in
                plan.runs.ranges(lane.group).flat_map(|range| copy_triangles(&mesh, origin, range))
            {
                let [a, b, c] = triangle.map(|corner| corner.position);
                if index.surfaces[surface].two_sided || (b - a).cross(c - a).dot(eye - a) > 0.0 {
                    let tinted = |corner: FrameVertex| Color::from_vec4(corner.color.to_vec4() * tint);
                    self.list
                        .vertices
                        .extend(triangle.map(|corner| FrameVertex { color: tinted(corner), ..corner }));
                }
            }
        }
        let material = Material { cull: Cull::None, hazed: true, ..Material::default() };
        self.list.label("level parts without textures");
        self.copies(start, material, |actor| draws.push((Layer::Solid, actor)));
    }

    /// The draw of one part.
    pub fn part(&mut self, index: u32) -> Option<Actor> {
        let part = &self.hierarchy.parts[index as usize];
        let range =
            IndexRange { first: part.first_triangle * 3, count: u32::from(part.cluster.triangles) * 3 };
        self.list.label(DrawLabel::new(PART).numbered(part.group).with_detail("blended"));
        self.cells(part.group, [range], None)
    }

    /// Makes draws of the list's vertices from `start` on, three to a triangle.
    fn copies(&mut self, start: usize, material: Material, mut take: impl FnMut(Actor)) {
        let most = Limits::CORE.vertices as usize / 3 * 3;
        for first in (start..self.list.vertices.len()).step_by(most) {
            let count = most.min(self.list.vertices.len() - first);
            let mut vertices = Span::append(&mut self.list.vertices, []);
            vertices.first = first as u32;
            vertices.count = count as u32;
            let indices = Span::append(&mut self.list.indices, 0..count as u16);
            let shape = Shape::Geometry(Geometry { vertices, indices });
            take(Actor { draw: Draw { material, shape }, picks: None, slice: Slice::Near });
        }
    }

    fn cells(
        &mut self,
        group: u32,
        ranges: impl IntoIterator<Item = IndexRange>,
        picks: Option<Span<Pick>>,
    ) -> Option<Actor> {
        let (index, origin) = self.place(group)?;
        let mesh = self.scene.meshes[index]?;
        let ranges = Span::append(&mut self.list.ranges, ranges);
        let shape = Shape::Cells { mesh, transform: Affine3::from_translation(origin), ranges };
        Some(Actor { draw: Draw { material: self.material(group), shape }, picks, slice: Slice::Near })
    }

    fn material(&self, group: u32) -> Material {
        let index = self.scene.pack.index();
        self.scene.material(&index.surfaces[index.groups[group as usize].surface as usize], self.seconds)
    }

    /// The index of a group's mesh, and its origin.
    fn place(&self, group: u32) -> Option<(usize, Vec3)> {
        let index = self.scene.pack.index();
        let mesh = index.groups[group as usize].mesh as usize;
        let Role::Cells { origin, .. } = index.meshes[mesh].role else { return None };
        Some((mesh, origin))
    }

    fn mesh(&self, group: u32) -> Option<(Mesh, Vec3)> {
        let (index, origin) = self.place(group)?;
        Some((self.scene.mesh_in_memory(index)?, origin))
    }
}

fn picks_of(range: IndexRange) -> impl Iterator<Item = Pick> {
    let end = (range.first + range.count) / 3;
    let firsts = (range.first / 3..end).step_by(u32::BITS as usize);
    firsts.map(move |first| Pick { first, bits: !u32::MAX.unbounded_shl(end - first) })
}

/// The triangles in `range` of a static mesh that is placed at `origin`.
fn copy_triangles(mesh: &Mesh, origin: Vec3, range: IndexRange) -> impl Iterator<Item = [FrameVertex; 3]> {
    let corner = move |index: u16| {
        let vertex = mesh.vertex(&BoneBatch::default(), index);
        let position = Vec3::from(vertex.position.map(f32::from)) * mesh.position_scale + origin;
        FrameVertex::new(position, Vec2::from(vertex.uv.map(f32::from)) * mesh.uv_scale, vertex.color)
    };
    mesh.indices()[range.range()].as_chunks().0.iter().map(move |triangle: &[u16; 3]| triangle.map(corner))
}
