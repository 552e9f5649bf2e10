//! Ends a frame: chooses the world's cells, and writes every draw in its order.

use glam::{Affine3, Vec2};
use grapnel_hal::*;

use super::detail::Allowance;
use super::labels::label_cells;
use super::{FOREGROUND, Frame, NEAR, Shot};
use crate::math::{max, min};
use crate::pack::Role;
use crate::pvs::Row;
use crate::select::{Occluders, Slice, Walk};
use crate::sight::Sightlines;
use crate::{Distances, Load, NamedMesh, Scene, Visibility, post};

/// The near plane of a deep depth buffer.
pub(super) const DEEP_NEAR: f32 = 0.15;
/// Each slice of a shallow depth buffer. The sky has its very end.
const SLICES: [[f32; 2]; 2] = [[0.0, 0.75], [0.75, 0.9998]];
/// The share of the depth buffer that the foreground takes, when anything is in it.
const FOREGROUND_SLICE: f32 = 0.0625;

/// What is drawn together.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Layer {
    /// The surface through which the sky shows.
    SkyMask,
    Solid,
    Clear,
}

impl Layer {
    pub fn of(blend: Blend) -> Self {
        if blend.writes_depth() { Self::Solid } else { Self::Clear }
    }
}

impl<'a> Frame<'a> {
    /// Ends this view and starts another in the same frame, for a split screen. Their viewports must not overlap.
    ///
    /// Each view takes its own models, and gets the share of the frame's limit that it has of the screen.
    pub fn next_view(mut self, shot: &Shot) -> Frame<'a> {
        self.write_view();
        Self::begin(self.scene, self.list, &Shot { size: self.shot.size, ..*shot }, self.view_number + 1)
    }

    /// Writes the main screen's commands: what is opaque, the sky, what is blended, then the post passes.
    /// Blended meshes and geometry keep the order in which they were given.
    pub fn end(mut self) {
        self.write_view();
        self.list.label(DrawLabel::NONE);
        let mut passes = self.scene.pack.tuning().post;
        if self.viewport.size() != self.shot.size {
            // These two spread from one camera's point across the whole screen.
            passes -= Features::SHAFTS | Features::SPEED_BLUR;
        }
        if self.shot.post && !passes.is_empty() {
            let daylight = self.scene.pack.daylight();
            self.list.post(post::settings(
                passes,
                daylight,
                &self.shot.camera,
                self.half_extent,
                self.shot.speed_blur,
            ));
        }
    }

    /// Shares the view's limit between the placed models and the world. Returns what [`Self::select`] does.
    fn share_limit(&mut self) -> [f32; 2] {
        if self.scene.instances.all.is_empty() {
            return self.select().0;
        }
        let mut allowed = Allowance { load: self.room(), merged_triangles: self.budget.triangles / 6 };
        let (models, is_cramped) = self.scene.detail.choose(&mut self.scene.instances.all, allowed);
        let left = self.budget.less(self.spent);
        self.spent += models;
        let (clearances, world) = self.select();

        // A light world leaves the models more than their share. One that cannot give up detail leaves them less,
        // but never so little that they vanish.
        let left = left.less(world);
        if is_cramped || !models.fits(left) {
            allowed.load = left;
            if self.scene.level.is_none() {
                let triangles = left.triangles.max(self.budget.triangles / 10);
                allowed.load = Load { triangles, draws: left.draws.max(self.budget.draws / 4) };
            }
            self.scene.detail.choose(&mut self.scene.instances.all, allowed);
        }
        clearances
    }

    fn write_view(&mut self) {
        profiling::scope!("scene::end_view");
        self.prepare_models();
        let clearances = self.share_limit();
        self.draw_models();
        if self.view_number == 0 {
            let (tuning, daylight) = (self.scene.pack.tuning(), self.scene.pack.daylight());
            self.list.target(Target {
                multisample: tuning.multisample,
                ..Target::new(self.shot.size, daylight.haze)
            });
        }

        let [near, far] = [Slice::Near, Slice::Far].map(|slice| self.view(slice, clearances[slice as usize]));
        let start = self.list.commands.len();
        if self.scene.sky_surface.is_some() {
            self.emit(near, Slice::Near, Layer::SkyMask);
            self.emit(far, Slice::Far, Layer::SkyMask);
        }
        let masked = self.list.commands.len() > start;
        if masked {
            self.emit_sky(near, true);
        }
        self.emit(near, Slice::Near, Layer::Solid);
        self.emit(far, Slice::Far, Layer::Solid);
        if !masked {
            self.emit_sky(near, false);
        }
        self.emit(far, Slice::Far, Layer::Clear);
        self.emit(near, Slice::Near, Layer::Clear);
        if let Some(half_height) = self.foreground {
            let view = View {
                view_from_world: Affine3::IDENTITY,
                lens: Lens {
                    half_extent: self.half_extent * (half_height / self.half_extent.y),
                    ..near.lens
                },
                depth: DepthRange { near: FOREGROUND[0], far: FOREGROUND[1], slice: [0.0, FOREGROUND_SLICE] },
                haze: None,
                ..near
            };
            self.emit(view, Slice::Foreground, Layer::Solid);
            self.emit(view, Slice::Foreground, Layer::Clear);
        }
    }

    /// Chooses the world's ranges. Returns the square of each slice's distance from the eye, and what they cost.
    fn select(&mut self) -> ([f32; 2], Load) {
        profiling::scope!("scene::select_world");
        if let Some(mut level) = self.scene.level.take() {
            let (clearance, load) = self.select_level(&mut level);
            self.scene.level = Some(level);
            return ([clearance, f32::MAX], load);
        }
        let Scene {
            pack,
            meshes,
            horizon,
            candidates,
            runs,
            picked,
            lod_budget,
            visibility,
            ridges,
            pvs,
            sightlines,
            triangle_planes,
            ..
        } = &mut *self.scene;
        let (tree, groups) = (pack.tree(), &pack.index().groups);
        let pvs = pvs.as_ref().and_then(|blob| Row::at(blob, self.shot.camera.eye)).unwrap_or_default();
        let sightlines =
            sightlines.filter(|_| !pack.is_early()).and_then(|sections| Sightlines::read(pack, sections));
        let planes = triangle_planes.as_ref().map(|planes| &planes.cells);
        let (frustum, full, split, unit) = (&self.frustum, self.distances, self.split, self.unit);
        let mut walk = Walk {
            tree,
            groups,
            meshes,
            frustum,
            horizon: None,
            pvs,
            sightlines,
            planes,
            distances: full,
            split,
        };
        let allowed = self.budget.less(self.spent);
        let mut clearances = [0.0; 2];
        let mut load = Load::default();
        lod_budget.until(
            self.view_number,
            self.shot.camera.eye,
            full,
            unit * 32_768.0,
            |Distances { near, middle, far }| {
                walk.distances = Distances { near: near / unit, middle: middle / unit, far: far / unit };
                if middle < full.middle && ridges.is_some() {
                    let (middle, far) = (middle / unit..full.middle / unit, far / unit);
                    Occluders {
                        pack,
                        meshes,
                        ridges: *ridges,
                        middle,
                        far,
                        has_tables: sightlines.is_some(),
                    }
                    .draw(candidates, frustum, horizon);
                }
                clearances = Walk { horizon: Some(horizon), ..walk }.run(candidates, runs, picked);
                load = runs.settle(allowed.draws) + picked.settle();
                load.fits(allowed)
            },
        );
        if *visibility == Visibility::Frustum {
            Walk { pvs: Row::default(), ..walk }.run(candidates, runs, picked);
            runs.settle(allowed.draws);
            picked.settle();
        }
        (clearances, load)
    }

    fn view(&self, slice: Slice, clearance_squared: f32) -> View {
        let (camera, pack) = (&self.shot.camera, &self.scene.pack);
        // Beyond any corner of the world, since some devices clip against the far plane on the CPU.
        let far = min(max(self.unit * 131_072.0, 2000.0) + camera.eye.abs().element_sum(), MAX_MAGNITUDE);
        let mut depth = DepthRange { near: DEEP_NEAR, far, slice: [0.0, SLICES[1][1]] };
        if self.split.cell.is_some() {
            // A point in the picture is at least this deep for its distance.
            let cells =
                self.unit * libm::sqrtf(clearance_squared / (1.0 + self.half_extent.length_squared()));
            // A level with automatic detail has no cells to divide the buffer along, so it is all in the near slice.
            let is_undivided = self.scene.level.is_some();
            let most = if slice == Slice::Near && !is_undivided { NEAR[1] } else { far * 0.25 };
            depth.near =
                min(cells, self.nearest[slice as usize]).clamp(min(max(self.shot.nearest, 0.01), most), most);
            if !is_undivided {
                depth.slice = SLICES[slice as usize];
            }
        }
        if self.foreground.is_some() {
            depth.slice = depth.slice.map(|end| FOREGROUND_SLICE + end * (1.0 - FOREGROUND_SLICE));
        }
        // The haze comes in with the far distance, so that it still covers the world's edge.
        let scale = if self.distances.far.is_finite() { self.scene.governor.eased() } else { 1.0 };
        let curve = match pack.tuning().haze {
            HazeCurve::Linear { start, end } => HazeCurve::Linear { start: start * scale, end: end * scale },
            HazeCurve::Squared { density } => HazeCurve::Squared { density: density / scale },
        };
        View {
            viewport: self.viewport,
            view_from_world: camera.view_from_world,
            lens: Lens { perspective: true, half_extent: self.half_extent, shift: Vec2::ZERO },
            depth,
            haze: Some(Haze { color: pack.daylight().haze, curve }),
        }
    }

    /// Writes a slice's draws of one layer.
    fn emit(&mut self, view: View, slice: Slice, layer: Layer) {
        profiling::scope!("scene::write_commands");
        let Scene { pack, meshes, runs, picked, actors, sky_surface, level, .. } = &*self.scene;
        let (index, start) = (pack.index(), self.list.commands.len());
        self.list.view(view);
        let cells = |lane: u32| {
            let group = Some(index.groups[lane as usize / 2]).filter(|_| lane % 2 == slice as u32)?;
            let (surface, mesh) = (&index.surfaces[group.surface as usize], group.mesh as usize);
            let Role::Cells { origin, .. } = index.meshes[mesh].role else { return None };
            let own =
                if *sky_surface == Some(group.surface) { Layer::SkyMask } else { Layer::of(surface.blend) };
            let id = meshes[mesh].filter(|_| own == layer)?;
            Some((self.scene.material(surface, self.shot.seconds), id, Affine3::from_translation(origin)))
        };
        for &lane in runs.lanes() {
            if let Some((material, mesh, place)) = cells(lane) {
                label_cells(self.list, pack, lane / 2);
                self.list.cells(material, mesh, place, runs.ranges(lane));
            }
        }
        for (lane, picks) in picked.lanes() {
            if let Some((material, mesh, place)) = cells(lane) {
                label_cells(self.list, pack, lane / 2);
                self.list.picks(picks.flatten().copied());
                self.list.cells(material, mesh, place, []);
            }
        }
        let own = actors
            .iter()
            .filter(|actor| actor.slice == slice && Layer::of(actor.draw.material.blend) == layer);
        let level = level.iter().flat_map(|level| &level.draws);
        let level = level.filter(|(own, actor)| *own == layer && actor.slice == slice);
        for actor in level.map(|(_, actor)| actor).chain(own) {
            self.list.commands.extend(actor.picks.map(Command::Picks));
            self.list.commands.push(Command::Draw(actor.draw));
        }
        if self.list.commands.len() == start + 1 {
            self.list.commands.pop();
        }
    }

    /// The sky comes after all that is solid, so a device with an early depth test shades only what shows.
    /// Over a mask it comes first, in front of everything and leaving the mask's depth to hide what is behind.
    fn emit_sky(&mut self, view: View, over_mask: bool) {
        let view_from_world = Affine3::from_mat3(view.view_from_world.matrix3);
        let depth = DepthRange { near: 10.0, far: 4000.0, slice: [f32::from(!over_mask); 2] };
        self.list.view(View { view_from_world, depth, haze: None, ..view });
        for (part, name) in self.scene.sky.into_iter().zip(["sky", "sun"]) {
            let Some((mesh, material)) = part else { continue };
            self.list.label(name);
            let shape = whole(self.list, mesh, Affine3::IDENTITY);
            self.list.draw(if over_mask { material.with_blend(Blend::Blended) } else { material }, shape);
        }
    }
}

pub(super) fn whole(list: &mut CommandList, mesh: NamedMesh, transform: Affine3) -> Shape {
    let ranges = Span::append(&mut list.ranges, [IndexRange { first: 0, count: mesh.load.triangles * 3 }]);
    Shape::Cells { mesh: mesh.mesh, transform, ranges }
}
