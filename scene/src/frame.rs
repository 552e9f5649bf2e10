//! Builds one frame: the world, the caller's actors, the sky and the post passes, inside the profile's limits.

use glam::{Affine3, Vec2, Vec3};
use grapnel_hal::*;

use crate::camera::{Frustum, Sides};
use crate::facing::Facing;
use crate::math::{Aabb, max, min};
use crate::pack::Role;
use crate::pvs::Row;
use crate::select::{self, Occluders, Slice, Split, Walk};
use crate::sight::Sightlines;
use crate::{Camera, Distances, Load, Model, Scene, Sphere, Visibility, look};

/// The depth in metres at which the two eyes see the same picture.
pub(crate) const CONVERGENCE: f32 = 6.0;
/// The near plane of a deep depth buffer.
const DEEP_NEAR: f32 = 0.15;
/// The near plane of a shallow one, and how far it moves out while nothing is close.
const NEAR: [f32; 2] = [0.4, 4.0];
/// Each slice of a shallow depth buffer. The sky has its very end.
const SLICES: [[f32; 2]; 2] = [[0.0, 0.75], [0.75, 0.9998]];

/// What a frame shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    /// Where it is seen from.
    pub camera: Camera,
    /// The main screen's size.
    pub size: Size,
    /// The time, for surfaces that scroll.
    pub seconds: f32,
    /// Whether the profile's post passes run.
    pub post: bool,
    /// From 0 (none) to 1 (full).
    pub speed_blur: f32,
    /// Metres between the eyes; zero for no stereo. Each eye gets half the triangle limit.
    pub eye_separation: f32,
    /// The depth in metres that the near plane of a shallow depth buffer comes in to.
    pub nearest: f32,
}

impl Shot {
    /// A still view with the post passes on.
    pub fn new(camera: Camera, size: Size) -> Self {
        Self {
            camera,
            size,
            seconds: 0.0,
            post: true,
            speed_blur: 0.0,
            eye_separation: 0.0,
            nearest: NEAR[0],
        }
    }
}

/// What is drawn together.
#[derive(Clone, Copy, PartialEq)]
enum Layer {
    /// The surface through which the sky shows.
    SkyMask,
    Solid,
    Clear,
}

impl Layer {
    fn of(blend: Blend) -> Self {
        if blend.writes_depth() { Self::Solid } else { Self::Clear }
    }
}

/// Something of the caller's, whose data is already in the list.
pub(crate) struct Actor {
    draw: Draw,
    picks: Option<Span<Pick>>,
    slice: Slice,
}

/// A frame that takes actors until [`Self::end`].
#[must_use = "a frame has no commands until `end`"]
pub struct Frame<'a> {
    scene: &'a mut Scene,
    list: &'a mut CommandList,
    shot: Shot,
    half_extent: Vec2,
    /// Metres in a step of the frustum, the split and the horizon.
    unit: f32,
    frustum: Frustum,
    split: Split,
    distances: Distances,
    /// What the world and the actors may spend between them.
    budget: Load,
    /// What actors have spent, leaving out any that cooked visibility hides.
    spent: Load,
    /// The depth of the nearest actor in each slice.
    nearest: [f32; 2],
}

impl<'a> Frame<'a> {
    pub(crate) fn begin(scene: &'a mut Scene, list: &'a mut CommandList, shot: &Shot) -> Self {
        list.clear();
        scene.actors.clear();
        let (tuning, tree) = (scene.pack.tuning(), scene.pack.tree());
        let size = Size::new(shot.size.width.max(1), shot.size.height.max(1));
        let aspect = size.width as f32 / size.height as f32;
        let half_height = shot.camera.half_height();
        let half_extent = Vec2::new(max(aspect * half_height, 1e-3), half_height);
        let both_eyes = half_extent + Vec2::X * (scene.eye_separation / CONVERGENCE);
        let frustum = Frustum::new(&shot.camera, both_eyes, tree.unit);

        let (Distances { near, middle, far }, scale) = (tuning.distances, scene.governor.eased());
        let distances = Distances { near, middle: max(middle * scale, near), far: far * scale };
        let far = distances.far / tree.unit;
        select::gather(&tree, &frustum, far, &mut scene.candidates);
        let middle = distances.middle / tree.unit;
        let occluders = Occluders {
            pack: &scene.pack,
            meshes: &scene.meshes,
            ridges: scene.ridges,
            middle: middle..middle,
            far,
            has_tables: scene.sightlines.is_some(),
        };
        occluders.draw(&scene.candidates, &frustum, &mut scene.horizon);

        let eyes = if scene.eye_separation > 0.0 { 2 } else { 1 };
        let limit = tuning.limit.less(scene.reserved);
        // Runs of clusters cannot be joined into as few draws as picks can.
        let draws = limit.draws / if scene.sightlines.is_some() { eyes } else { 1 };
        let per_eye = Load { triangles: limit.triangles / eyes, draws };
        let budget = scene
            .sky
            .iter()
            .flatten()
            .fold(per_eye.less(tuning.interface), |left, (sky, _)| left.less(sky.load));
        let shallow = scene.capabilities.precision.depth_bits < 24;
        let split = Split { eye: frustum.eye, cell: shallow.then_some(tree.cell / tree.unit) };
        let (shot, spent, nearest) = (Shot { size, ..*shot }, Load::default(), [f32::MAX; 2]);
        let unit = tree.unit;
        Self { scene, list, shot, half_extent, unit, frustum, split, distances, budget, spent, nearest }
    }

    /// Where it is seen from.
    pub fn camera(&self) -> &Camera {
        &self.shot.camera
    }

    /// The depth in metres beyond which nothing is drawn. It may be infinite.
    pub fn reach(&self) -> f32 {
        self.distances.far
    }

    /// The pixel that shows `point`, which may lie off the screen; `None` if it is behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let seen = self.shot.camera.view_from_world.transform_point3(point);
        let on_screen = Vec2::new(seen.x, -seen.y) / (self.half_extent * -seen.z);
        (seen.z < -0.01).then(|| (on_screen * 0.5 + 0.5) * self.shot.size.to_vec2())
    }

    /// Whether any of `sphere` may show: it is in the frustum, within reach, and not hidden by the world.
    pub fn sees(&self, sphere: Sphere) -> bool {
        match self.scene.visibility {
            Visibility::Cooked => self.shows(sphere),
            Visibility::Frustum => self.in_view(sphere),
        }
    }

    /// What [`Self::sees`] says under cooked visibility. Things that compete for an allowance ask this, so that
    /// both kinds of visibility choose the same ones.
    pub fn shows(&self, sphere: Sphere) -> bool {
        self.in_view(sphere) && !self.is_hidden(sphere)
    }

    fn is_hidden(&self, sphere: Sphere) -> bool {
        self.scene.horizon.hides(&sphere.aabb(self.unit))
    }

    fn in_view(&self, sphere: Sphere) -> bool {
        self.depth(sphere.center) - sphere.radius <= self.distances.far
            && self.frustum.clip(&sphere.aabb(self.unit), Sides::ALL).is_some()
    }

    /// What more actors may spend. Beyond that, the world gives up more detail than it should.
    pub fn room(&self) -> Load {
        Load { triangles: self.budget.triangles / 5 * 3, draws: self.budget.draws / 2 }.less(self.spent)
    }

    /// Draws a model that lies inside `bounds`. A static one is placed by the first of `bones`, and not lit.
    pub fn model(&mut self, model: Model, bounds: Sphere, bones: &[Affine3], light: Light, blend: Blend) {
        self.model_in(
            Material { blend, cull: Cull::Back, ..Material::default() },
            model,
            bounds,
            bones,
            light,
        );
    }

    /// The same in any material.
    pub fn model_in(
        &mut self,
        material: Material,
        model: Model,
        bounds: Sphere,
        bones: &[Affine3],
        light: Light,
    ) {
        let shape = if model.skinned {
            Shape::Skinned {
                mesh: model.mesh,
                light,
                bones: Span::append(&mut self.list.bones, bones.iter().copied()),
            }
        } else {
            whole(self.list, model, bones.first().copied().unwrap_or_default())
        };
        if self.scene.visibility == Visibility::Cooked || !self.is_hidden(bounds) {
            self.spent += model.load;
        }
        let picks = model
            .facing
            .filter(|_| material.cull == Cull::Back)
            .and_then(|table| self.pick(table, model, bounds, bones));
        let actor = Actor {
            draw: Draw { material, shape },
            picks,
            slice: self.split.slice_at(bounds.center / self.unit),
        };
        self.add(actor, self.depth(bounds.center) - bounds.radius);
    }

    /// The triangles of a model that face the eye, on the limbs that are in view and not hidden.
    fn pick(&mut self, table: u32, model: Model, bounds: Sphere, bones: &[Affine3]) -> Option<Span<Pick>> {
        let Scene { pack, horizon, marks, visibility, .. } = &mut *self.scene;
        let facing = Facing::read(pack.array(table)?).filter(|_| *visibility == Visibility::Cooked)?;
        let (whole, steps) = (bounds.aabb(self.unit), 1.0 / self.unit);
        let sides = self.frustum.clip(&whole, Sides::ALL).unwrap_or(Sides::ALL);
        let at_most = horizon.cover(&whole).at_most as f32;
        let shows = |limb: &Aabb| {
            let limb = Aabb { center: limb.center * steps, extent: limb.extent * steps };
            self.frustum.clip(&limb, sides).is_some()
                && !(limb.center.y + limb.extent.y < at_most && horizon.hides(&limb))
        };
        marks.clear();
        marks.resize(model.load.triangles.div_ceil(32) as usize, 0);
        facing.mark(bones, self.shot.camera.eye, shows, marks);
        let picks = (0..).step_by(32).zip(&*marks).map(|(first, &bits)| Pick { first, bits });
        Some(Span::append(&mut self.list.picks, picks.filter(|pick| pick.bits != 0)))
    }

    /// Draws triangles made for this frame, in the world. With none, it costs nothing.
    pub fn geometry(
        &mut self,
        material: Material,
        vertices: impl IntoIterator<Item = FrameVertex>,
        indices: impl IntoIterator<Item = u16>,
    ) {
        let vertices = Span::append(&mut self.list.vertices, vertices);
        let indices = Span::append(&mut self.list.indices, indices);
        if indices.count == 0 {
            return;
        }
        self.spent += Load { triangles: indices.count / 3, draws: 1 };
        // Only a shallow depth buffer needs to know how near they come.
        let corners = if self.split.cell.is_some() { &self.list[vertices] } else { &[] };
        let depth =
            corners.iter().fold(f32::MAX, |nearest, vertex| min(nearest, self.depth(vertex.position)));
        let shape = Shape::Geometry(Geometry { vertices, indices });
        let slice = self.split.slice_beyond(depth / self.unit);
        self.add(Actor { draw: Draw { material, shape }, picks: None, slice }, depth);
    }

    fn add(&mut self, actor: Actor, depth: f32) {
        self.nearest[actor.slice as usize] = min(self.nearest[actor.slice as usize], depth);
        if actor.picks.is_none_or(|picks| picks.count > 0) {
            self.scene.actors.push(actor);
        }
    }

    fn depth(&self, point: Vec3) -> f32 {
        self.frustum.forward.dot(point - self.shot.camera.eye)
    }

    /// Writes the main screen's commands: what is opaque, the sky, what is blended, then the post passes.
    /// Blended actors keep the order in which they were given.
    pub fn end(mut self) {
        let clearances = self.select();
        let (tuning, daylight) = (self.scene.pack.tuning(), self.scene.pack.daylight());
        let post = (self.shot.post && !tuning.post.is_empty()).then(|| {
            look::post(tuning.post, daylight, &self.shot.camera, self.half_extent, self.shot.speed_blur)
        });
        self.list
            .target(Target { multisample: tuning.multisample, ..Target::new(self.shot.size, daylight.haze) });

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
        self.list.commands.extend(post.map(Command::Post));
    }

    /// Chooses the world's ranges, and returns the square of each slice's distance from the eye.
    fn select(&mut self) -> [f32; 2] {
        let Scene {
            pack,
            meshes,
            horizon,
            candidates,
            runs,
            picked,
            retreat,
            visibility,
            ridges,
            pvs,
            sightlines,
            ..
        } = &mut *self.scene;
        let (tree, groups) = (pack.tree(), &pack.index().groups);
        let pvs = pvs.as_ref().and_then(|blob| Row::at(blob, self.shot.camera.eye)).unwrap_or_default();
        let sightlines = sightlines.and_then(|sections| Sightlines::read(pack, sections));
        let (frustum, full, split, unit) = (&self.frustum, self.distances, self.split, self.unit);
        let mut walk =
            Walk { tree, groups, meshes, frustum, horizon: None, pvs, sightlines, distances: full, split };
        let allowed = self.budget.less(self.spent);
        let mut clearances = [0.0; 2];
        retreat.until(self.shot.camera.eye, full, unit * 32_768.0, |Distances { near, middle, far }| {
            walk.distances = Distances { near: near / unit, middle: middle / unit, far: far / unit };
            if middle < full.middle && ridges.is_some() {
                let (middle, far) = (middle / unit..full.middle / unit, far / unit);
                Occluders { pack, meshes, ridges: *ridges, middle, far, has_tables: sightlines.is_some() }
                    .draw(candidates, frustum, horizon);
            }
            clearances = Walk { horizon: Some(horizon), ..walk }.run(candidates, runs, picked);
            (runs.settle(allowed.draws) + picked.settle()).fits(allowed)
        });
        if *visibility == Visibility::Frustum {
            Walk { pvs: Row::default(), ..walk }.run(candidates, runs, picked);
            runs.settle(allowed.draws);
            picked.settle();
        }
        clearances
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
            let most = if slice == Slice::Near { NEAR[1] } else { far * 0.25 };
            depth.near =
                min(cells, self.nearest[slice as usize]).clamp(min(max(self.shot.nearest, 0.01), most), most);
            depth.slice = SLICES[slice as usize];
        }
        // The haze comes in with the far distance, so that it still covers the world's edge.
        let scale = if self.distances.far.is_finite() { self.scene.governor.eased() } else { 1.0 };
        let curve = match pack.tuning().haze {
            HazeCurve::Linear { start, end } => HazeCurve::Linear { start: start * scale, end: end * scale },
            HazeCurve::Squared { density } => HazeCurve::Squared { density: density / scale },
        };
        View {
            viewport: self.shot.size.into(),
            view_from_world: camera.view_from_world,
            lens: Lens { perspective: true, half_extent: self.half_extent, shift: Vec2::ZERO },
            depth,
            haze: Some(Haze { color: pack.daylight().haze, curve }),
        }
    }

    /// Writes a slice's draws of one layer.
    fn emit(&mut self, view: View, slice: Slice, layer: Layer) {
        let Scene { pack, meshes, runs, picked, actors, sky_surface, .. } = &*self.scene;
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
                self.list.cells(material, mesh, place, runs.ranges(lane));
            }
        }
        for (lane, picks) in picked.lanes() {
            if let Some((material, mesh, place)) = cells(lane) {
                self.list.picks(picks.flatten().copied());
                self.list.cells(material, mesh, place, []);
            }
        }
        let own = actors
            .iter()
            .filter(|actor| actor.slice == slice && Layer::of(actor.draw.material.blend) == layer);
        for actor in own {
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
        for (model, material) in self.scene.sky.into_iter().flatten() {
            let shape = whole(self.list, model, Affine3::IDENTITY);
            self.list.draw(if over_mask { material.with_blend(Blend::Blended) } else { material }, shape);
        }
    }
}

fn whole(list: &mut CommandList, model: Model, transform: Affine3) -> Shape {
    let ranges = Span::append(&mut list.ranges, [IndexRange { first: 0, count: model.load.triangles * 3 }]);
    Shape::Cells { mesh: model.mesh, transform, ranges }
}
