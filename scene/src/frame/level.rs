//! Chooses a view's part of a level with automatic detail, and makes its draws.

use glam::{Affine3, Vec3};
use grapnel_hal::*;

use super::{Actor, Frame, Layer};
use crate::hierarchy::{CutView, Level, Limit, Treatment, copy_triangles};
use crate::math::min;
use crate::pack::{Hierarchy, Role};
use crate::pvs::Row;
use crate::select::Slice;
use crate::{DetailReport, Load, Scene, Visibility};

impl Frame<'_> {
    /// Fills `level.draws`. Returns the square of the distance in steps to the nearest part, and what they cost.
    pub(super) fn select_level(&mut self, level: &mut Level) -> (f32, Load) {
        let mut blended = core::mem::take(&mut self.scene.model_scratch.blended);
        let scene = &*self.scene;
        let hierarchy = Hierarchy::read(&scene.pack, level.sections).unwrap_or_default();
        let view = CutView {
            hierarchy,
            groups: &scene.pack.index().groups,
            meshes: scene.meshes.contains(&None).then_some(&scene.meshes),
            frustum: &self.frustum,
            pvs: scene
                .pvs
                .as_ref()
                .and_then(|blob| Row::at(blob, self.shot.camera.eye))
                .unwrap_or_default()
                .through(scene.portals.contents(&scene.pack, hierarchy)),
            culls_backs: true,
            far: self.distances.far / self.unit,
            unit: self.unit,
            pixels_per_metre: self.viewport.height as f32 / (2.0 * self.half_extent.y * self.unit),
        };
        let takes_picks = scene.capabilities.features.contains(Features::PICKS);
        let allowed = self.budget.less(self.spent);
        let triangles = (allowed.triangles as f32 * scene.governor.eased()) as u32;
        let stop = level.cut.choose(&view, Limit::Triangles(triangles.min(allowed.triangles)));
        level.plan.make(&view, &level.cut, allowed.draws, takes_picks);

        let [untextured, mut dropped] = level.plan.losses(&view, &level.cut);
        let mut report = DetailReport { untextured: untextured.loss, ..DetailReport::default() };
        if let Some(stop) = stop {
            level.cut.tally_dropped(&view, &mut dropped);
            report.pixel_error = stop.pixel_error();
            report.error_at = hierarchy.refinements[stop.refinement()].bounds.aabb().center * self.unit;
        }
        report.dropped = dropped.loss;
        let mut clearance = f32::MAX;
        if self.split.cell.is_some() {
            for part in level.cut.parts().map(|index| &hierarchy.parts[index as usize]) {
                clearance = min(clearance, part.cluster.bounds.aabb().distance_squared(view.frustum.eye));
            }
        }
        let load = level.plan.load(takes_picks);
        if scene.visibility == Visibility::Frustum {
            let view = CutView { pvs: Row::default(), culls_backs: false, ..view };
            level.cut.choose(&view, Limit::At(stop));
            level.plan.make(&view, &level.cut, u32::MAX, takes_picks);
        }

        let mut writer = LevelWriter { scene, list: self.list, hierarchy, seconds: self.shot.seconds };
        level.draws.clear();
        writer.untextured(level, self.shot.camera.eye);
        writer.lanes(level, takes_picks);
        for &(depth, index) in &level.plan.sorted {
            let part = &hierarchy.parts[index as usize];
            let range =
                IndexRange { first: part.first_triangle * 3, count: u32::from(part.cluster.triangles) * 3 };
            if let Some(actor) = writer.cells(part.group, [range], None) {
                // Parts at one depth keep the order of their surfaces.
                blended.push((depth * self.unit, index as usize, actor));
            }
        }
        self.scene.model_scratch.blended = blended;
        self.scene.report.include(report);
        (clearance, load)
    }
}

/// Puts a level's ranges, picks and copies in a list.
struct LevelWriter<'a> {
    scene: &'a Scene,
    list: &'a mut CommandList,
    hierarchy: Hierarchy<'a>,
    seconds: f32,
}

impl LevelWriter<'_> {
    /// Adds the groups that keep their materials.
    fn lanes(&mut self, level: &mut Level, takes_picks: bool) {
        let Level { plan, draws, .. } = level;
        for lane in &plan.lanes {
            let layer = plan.layers[lane.group as usize];
            let ranges = plan.runs.ranges(lane.group);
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
    fn untextured(&mut self, level: &mut Level, eye: Vec3) {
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
        self.copies(start, material, |actor| draws.push((Layer::Solid, actor)));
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
