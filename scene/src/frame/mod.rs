//! Builds one frame: the world, the caller's actors, the sky and the post passes, inside the profile's limits.

mod actors;
mod batches;
mod commands;
mod detail;
mod effects;
mod labels;
mod level;
mod models;
mod parts;
mod place;

use glam::{Vec2, Vec3};
use grapnel_hal::{CommandList, DrawLabel, Rect, Size};

pub(crate) use self::actors::Actor;
pub(crate) use self::batches::Batches;
pub(crate) use self::commands::Layer;
pub(crate) use self::detail::DetailChooser;
pub(crate) use self::models::ModelScratch;
pub(crate) use self::place::Instances;
pub use self::place::Placed;
use crate::camera::{Frustum, Sides};
use crate::effects::Eye;
use crate::math::max;
use crate::portals::Rays;
use crate::pvs::Row;
use crate::select::{self, Occluders, Split};
use crate::{Camera, Distances, Load, Scene, Sphere, Visibility};

/// The usual depth in metres at which the two eyes see the same picture.
const CONVERGENCE: f32 = 6.0;
/// The near plane of a shallow depth buffer in metres, and how far it moves out while nothing is close.
const NEAR: [f32; 2] = [0.4, 4.0];
/// The near and the far plane of the view in front of the world, in metres.
pub(crate) const FOREGROUND: [f32; 2] = [0.02, 8.0];

/// What a view of a frame shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    /// The camera that the frame is seen through.
    pub camera: Camera,
    /// The main screen's size.
    pub size: Size,
    /// The part of the screen that the view fills, for a split screen; `None` for all of it.
    pub viewport: Option<Rect>,
    /// The time, for surfaces that scroll.
    pub seconds: f32,
    /// Whether the profile's post passes run.
    pub post: bool,
    /// How much the picture blurs toward its centre, from 0 (none) to 1 (full).
    pub speed_blur: f32,
    /// Metres between the eyes; zero for no stereo. A field of view under 58° brings them closer in proportion. Each
    /// eye gets half the triangle limit.
    pub eye_separation: f32,
    /// The depth in metres that seems to lie at the screen itself in stereo. See [`Self::converged_at`].
    pub convergence: f32,
    /// The depth in metres that the near plane of a shallow depth buffer comes in to.
    pub nearest: f32,
}

impl Shot {
    /// A still view with the post passes on.
    pub fn new(camera: Camera, size: Size) -> Self {
        Self {
            camera,
            size,
            viewport: None,
            seconds: 0.0,
            post: true,
            speed_blur: 0.0,
            eye_separation: 0.0,
            convergence: CONVERGENCE,
            nearest: NEAR[0],
        }
    }

    /// The same view, in which what is `metres` away lies at the screen itself in stereo, in place of what is 6 m away.
    /// The eyes move together or apart, so that the horizon stays as deep. What is much nearer strains the eyes.
    pub fn converged_at(self, metres: f32) -> Self {
        Self { eye_separation: self.eye_separation * metres / self.convergence, convergence: metres, ..self }
    }

    /// The same view in one of `count` equal parts of the screen: side by side for two, and in quarters for three or
    /// four. `index` counts from zero, at the top left.
    pub fn split(self, index: u32, count: u32) -> Self {
        let across = count.clamp(1, 2);
        let down = count.max(1).div_ceil(2);
        let span = |part: u32, parts: u32, side: u32| {
            (side * part / parts, side * (part + 1) / parts - side * part / parts)
        };
        let (x, width) = span(index % across, across, self.size.width);
        let (y, height) = span(index / across % down, down, self.size.height);
        Self { viewport: Some(Rect { x, y, width, height }), ..self }
    }

    /// The viewport, with at least one pixel and none outside the screen.
    fn area(&self) -> Rect {
        let Rect { x, y, width, height } = self.viewport.unwrap_or(self.size.into());
        let (x, y) = (x.min(self.size.width - 1), y.min(self.size.height - 1));
        Rect {
            x,
            y,
            width: width.clamp(1, self.size.width - x),
            height: height.clamp(1, self.size.height - y),
        }
    }
}

/// A frame in the making. It takes models and other actors for one view, until [`Self::next_view`] or [`Self::end`].
#[must_use = "a frame has no commands until `end`"]
pub struct Frame<'a> {
    scene: &'a mut Scene,
    list: &'a mut CommandList,
    shot: Shot,
    /// How many views came before this one.
    view_number: usize,
    viewport: Rect,
    eye: Eye,
    /// The tangent of half the foreground's field of view, if anything is in it.
    foreground: Option<f32>,
    half_extent: Vec2,
    /// Metres in a step of the frustum, the split and the horizon.
    unit: f32,
    /// Steps in a metre, since dividing is slow.
    steps: f32,
    frustum: Frustum,
    split: Split,
    distances: Distances,
    /// What the world and the actors may spend between them.
    budget: Load,
    /// What actors have spent, leaving out any that cooked visibility hides.
    spent: Load,
    /// The depth of the nearest actor in each slice.
    nearest: [f32; 3],
    /// The name that the caller has given to what it draws next.
    next_label: Option<DrawLabel<'static>>,
}

impl<'a> Frame<'a> {
    pub(crate) fn begin(
        scene: &'a mut Scene,
        list: &'a mut CommandList,
        shot: &Shot,
        view_number: usize,
    ) -> Self {
        profiling::scope!("scene::begin_view");
        scene.actors.clear();
        scene.instances.clear();
        scene.batches.clear();
        let (tuning, tree) = (scene.pack.tuning(), scene.pack.tree());
        let size = Size::new(shot.size.width.max(1), shot.size.height.max(1));
        let shot = Shot { size, ..*shot };
        let viewport = shot.area();
        let aspect = viewport.width as f32 / viewport.height as f32;
        let half_height = shot.camera.half_height();
        let half_extent = Vec2::new(max(aspect * half_height, 1e-3), half_height);
        let both_eyes = half_extent + Vec2::X * scene.stereo.slope;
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

        let eyes = if scene.stereo.separation > 0.0 { 2 } else { 1 };
        let limit = tuning.limit.less(scene.reserved);
        // Runs of clusters cannot be joined into as few draws as picks can.
        let has_picks = scene.sightlines.is_some() || scene.triangle_planes.is_some();
        let draws = limit.draws / if has_picks || scene.level.is_some() { eyes } else { 1 };
        let per_eye = Load { triangles: limit.triangles / eyes, draws };
        let mut budget = per_eye.less(tuning.interface);
        if viewport.size() != size {
            let share = viewport.size().area() as f32 / size.area() as f32;
            let [triangles, draws] =
                [budget.triangles, budget.draws].map(|whole| (whole as f32 * share) as u32);
            budget = Load { triangles, draws };
        }
        let budget = scene.sky.iter().flatten().fold(budget, |left, (sky, _)| left.less(sky.load));
        let shallow = scene.capabilities.precision.depth_bits < 24;
        let split = Split::new(frustum.eye, &tree, shallow);
        let near = if shallow { max(shot.nearest, 0.01) } else { commands::DEEP_NEAR };
        scene.portals.look(&scene.pack, || Rays::new(&shot.camera, both_eyes, near, scene.stereo.separation));
        let unit = tree.unit;
        Self {
            scene,
            list,
            shot,
            view_number,
            viewport,
            eye: Eye::new(&shot.camera, viewport.height as f32),
            foreground: None,
            half_extent,
            unit,
            steps: 1.0 / unit,
            frustum,
            split,
            distances,
            budget,
            spent: Load::default(),
            nearest: [f32::MAX; 3],
            next_label: None,
        }
    }

    /// The camera's axes and the size of its pixels, for making shapes that face it.
    pub fn eye(&self) -> &Eye {
        &self.eye
    }

    /// The camera that the frame is seen through.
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
        let corner = Vec2::new(self.viewport.x as f32, self.viewport.y as f32);
        (seen.z < -0.01).then(|| corner + (on_screen * 0.5 + 0.5) * self.viewport.size().to_vec2())
    }

    /// Whether any of `sphere` may show: it is in the frustum, within reach, and not hidden by the world.
    pub fn is_visible(&self, sphere: Sphere) -> bool {
        match self.scene.visibility {
            Visibility::Cooked => self.is_unoccluded(sphere),
            Visibility::Frustum => self.in_view(sphere),
        }
    }

    /// What [`Self::is_visible`] says under cooked visibility. Things that compete for an allowance ask this, so that
    /// both kinds of visibility choose the same ones.
    pub fn is_unoccluded(&self, sphere: Sphere) -> bool {
        self.in_view(sphere) && !self.is_hidden(sphere)
    }

    fn is_hidden(&self, sphere: Sphere) -> bool {
        let row = || Row::at(self.scene.rooms.as_ref()?, self.shot.camera.eye);
        self.scene.horizon.hides(&sphere.aabb(self.steps))
            || row().is_some_and(|row| row.hides_ball(sphere))
            || self.scene.portals.hides_ball(&self.scene.pack, sphere)
    }

    fn in_view(&self, sphere: Sphere) -> bool {
        self.depth(sphere.center) - sphere.radius <= self.distances.far
            && self.frustum.clip(&sphere.aabb(self.steps), Sides::ALL).is_some()
    }

    fn depth(&self, point: Vec3) -> f32 {
        self.frustum.forward.dot(point - self.shot.camera.eye)
    }
}
