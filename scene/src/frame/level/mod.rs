//! Chooses a view's part of a level with automatic detail, and makes its draws.

mod write;

use grapnel_hal::Features;

use self::write::LevelWriter;
use super::Frame;
use crate::hierarchy::{CutView, Level, Limit};
use crate::math::min;
use crate::pack::Hierarchy;
use crate::pvs::Row;
use crate::{DetailReport, Load, Visibility};

/// What even the smallest view has for its level.
const LEAST: Load = Load { triangles: 128, draws: 2 };

impl Frame<'_> {
    /// What the actors have left. If they have spent far more than their room, the frame goes over its limit rather
    /// than lose its level.
    fn level_allowance(&self) -> Load {
        let left = self.budget.less(self.spent);
        Load {
            triangles: left.triangles.max(self.budget.triangles / 8).max(LEAST.triangles),
            draws: left.draws.max(self.budget.draws / 8).max(LEAST.draws),
        }
    }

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
        let allowed = self.level_allowance();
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
            if let Some(actor) = writer.part(index) {
                // Parts at one depth keep the order of their surfaces.
                blended.push((depth * self.unit, index as usize, actor));
            }
        }
        self.scene.model_scratch.blended = blended;
        self.scene.report.include(report);
        (clearance, load)
    }
}
