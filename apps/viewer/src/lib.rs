//! The viewer: a camera that walks, flies or orbits through any pack, as an [`App`].

#![no_std]

extern crate alloc;

mod camera;
mod comb;
pub mod controls;
mod hud;

use alloc::vec::Vec;

use grapnel_runtime::prelude::*;
use grapnel_runtime::scene::looks::Look;
use grapnel_runtime::scene::{Model, Pack, Shot};
use grapnel_runtime::sim::animation::{Animator, ClipId, Transform};

use self::camera::{Gait, ViewerCamera};
use self::comb::Comb;

/// Whether a pack was cooked for the viewer, rather than for a game.
pub fn is_for_viewer(pack: &Pack) -> bool {
    pack.text("viewer").is_some()
}

/// The viewer.
pub struct Viewer {
    camera: ViewerCamera,
    /// What an imported file has that moves.
    figure: Option<(Model, Animator)>,
    /// The doors and lifts that a game's map has apart from its level, where they start.
    brushes: Vec<(Model, Transform)>,
    /// The figure's clip that plays.
    clip: usize,
    /// The ticks at which the gait and the clip began.
    gait_start: u32,
    clip_start: u32,
    /// While the wire buttons take it up.
    comb: Option<Comb>,
}

impl Viewer {
    fn clip_count(&self) -> usize {
        self.figure.as_ref().map_or(0, |(model, _)| model.clips().len())
    }
}

impl App for Viewer {
    const INFO: Info = Info {
        actions: &controls::ALL,
        moves: true,
        looks: true,
        ..Info::new("grapnel-viewer", "Grapnel viewer")
    };

    fn new(host: &mut Host) -> Result<Self> {
        let scene = host.scene();
        let has_figure = scene.model_names().any(|name| name == Model::FIGURE);
        let figure = has_figure.then(|| scene.model(Model::FIGURE)).transpose()?;
        let mut brushes = Vec::new();
        for marker in scene.pack().markers()?.iter() {
            if let Some(name) = marker.model() {
                brushes.push((scene.model(name)?, Transform::at(marker.position)));
            }
        }
        Ok(Self {
            brushes,
            camera: ViewerCamera::new(host.pack())?,
            figure: figure.map(|model| (model.clone(), model.animator())),
            clip: 0,
            gait_start: host.ticks(),
            clip_start: host.ticks(),
            comb: None,
        })
    }

    /// An edited source is seen from where the camera was.
    fn reload(&mut self, host: &mut Host) -> Result<()> {
        let mut fresh = Self::new(host)?;
        fresh.camera.take_place_of(&self.camera);
        fresh.clip = if self.clip < fresh.clip_count() { self.clip } else { 0 };
        fresh.gait_start = self.gait_start;
        *self = fresh;
        Ok(())
    }

    fn tick(&mut self, host: &mut Host, input: &Input) {
        if input.pressed(controls::GAIT) {
            self.camera.change_gait();
            self.gait_start = host.ticks();
        }
        let is_orbit = self.camera.gait == Gait::Orbit;
        let goes_back = is_orbit && input.pressed(controls::SINK);
        if input.pressed(controls::CLIP) || goes_back {
            let count = self.clip_count().max(1);
            self.clip = (self.clip + if goes_back { count - 1 } else { 1 }) % count;
            self.clip_start = host.ticks();
        }
        let mut steering = controls::steering(input);
        if is_orbit && self.figure.is_some() && matches!(host.look(), Look::Fur(_)) {
            if self.comb.get_or_insert_default().tick(host, input) {
                steering.turn = Vec2::ZERO;
            }
        } else {
            self.comb = None;
        }
        self.camera.tick(steering);
    }

    fn draw(&mut self, host: &mut Host, list: &mut CommandList, between_ticks: f32) -> Result<()> {
        let mut shot: Shot = host.shot(self.camera.view(between_ticks));
        if host.fixed_view().is_none() {
            shot = Shot { nearest: self.camera.nearest(), ..shot.converged_at(self.camera.convergence()) };
        }
        let mut frame = host.scene().frame(list, &shot);
        if let Some((model, animator)) = &mut self.figure {
            animator.play(ClipId(self.clip as u32));
            animator.seek(math::max(shot.seconds - self.clip_start as f32 * DT, 0.0));
            let placed = frame.place(model, Transform::IDENTITY).animated(animator);
            if self.camera.gait == Gait::Orbit {
                placed.in_full_detail();
            }
        }
        for (model, transform) in &self.brushes {
            frame.place(model, *transform);
        }
        frame.end();
        Ok(())
    }

    fn hud(&self, ui: &mut Ui) {
        hud::draw(self, ui);
    }

    fn decorate(&self, ui: &mut Ui, decoration: Decoration) {
        let side = ui.area().size().min_element();
        match decoration {
            Decoration::SecondScreen if ui.map(Area::new(0.0, 0.0, side, side)).is_some() => {}
            other => ui.decorate_plainly(other),
        }
    }

    /// An orbit may keep its distance, so its fog starts at what it circles.
    fn look(&self, mut chosen: Look) -> Look {
        if let Look::Psx(psx) = &mut chosen {
            psx.fog = psx.fog.map(|fog| fog.map(|metres| metres + 2.0 * self.camera.nearest()));
        }
        chosen
    }

    fn autopilot(&mut self, input: &mut Input) {
        (input.movement, input.look) = self.camera.wander();
    }

    fn hash(&self) -> u64 {
        let view = self.camera.view(1.0);
        hash(&(view.eye, view.forward))
    }
}
