//! Shows the yard and the pup.

mod body;
mod effects;
mod face;
mod feet;

mod posture;
mod things;

use core::cell::Cell;

use bytemuck::{Pod, Zeroable};
use grapnel_runtime::Viewpoint;
use grapnel_runtime::anyhow::Context;
use grapnel_runtime::hal::{Beam, Blend, Cull, Filter, Light, Material, Size, Wrap};
use grapnel_runtime::prelude::*;
use grapnel_runtime::scene::effects::{Batch, faded};
use grapnel_runtime::scene::looks::{Groom, Look};
use grapnel_runtime::scene::{NamedMesh, Shot, Sphere};
use pup_rules::anatomy::{self, BONES, MUZZLE_AT, SKULL_AT};
use pup_rules::{Ball, Behaviour, Grip, Phase, Sign, Target};

use self::body::Body;
use self::effects::Effects;

use self::posture::Expression;
use self::things::Things;
use crate::Play;
use crate::hud::Signs;
use crate::record::Coat;

/// How high a treat is held.
pub const TREAT_HEIGHT: f32 = 1.05;
/// The way to the light on the pup. It is lower than the sun, so that the whole face is bright.
const KEY_LIGHT: Vec3 = vec3(-0.5, 0.56, 0.66);
/// Metres across the fur that a stroke lays flat.
const COMB_WIDTH: f32 = 0.28;
/// A stroke is combed in pieces of this many ticks, since each piece looks at every vertex.
const COMB_TICKS: u32 = 3;
/// The depth of the near plane. Nothing comes closer, and a shallow depth buffer needs it far out.
const NEAREST: f32 = 1.0;

/// All that is drawn part of the way from one tick to the next.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Moment {
    pup: [Affine3; BONES],
    things: [Affine3; anatomy::things::BONES],
    face: Expression,
}

impl Moment {
    /// Every number `share` of the way to the next moment's.
    fn mix(mut self, next: &Self, share: f32) -> Self {
        let own: &mut [f32] = bytemuck::cast_slice_mut(core::slice::from_mut(&mut self));
        for (own, next) in own.iter_mut().zip(bytemuck::cast_slice(core::slice::from_ref(next))) {
            *own = math::lerp(*own, *next, share);
        }
        self
    }
}

/// A mesh of the yard with its material.
type Scenery = (NamedMesh, Material);

pub struct Stage {
    pub signs: Signs,
    /// The look that the player has chosen, which decides how much fur there is.
    pub chosen_look: Cell<Look>,
    /// How far the pup is moved to the right of a wide screen, to be clear of a menu; from 0 to 1.
    pub aside: f32,
    yard: [Scenery; 3],
    /// The pup, and all that has no fur.
    grooms: [Groom; 2],
    most_layers: u32,
    body: Body,
    things: Things,
    effects: Effects,
    /// The tick before the last, and the last.
    moments: [Moment; 2],
    view_before: Viewpoint,
    view: Viewpoint,
    /// Where the hand was on the screen, while it strokes.
    stroke: Option<Vec2>,
    batch: Batch,
}

/// The point that the pup would look at.
fn attention(play: &Play) -> Vec3 {
    let (sim, eye) = (&play.sim, play.lens.view.eye);
    let pup = &sim.pup;
    match (pup.behaviour, sim.treat) {
        (_, Some(treat)) => treat.with_y(TREAT_HEIGHT).lerp(eye, 0.1),
        (Behaviour::Fetch, _) if pup.phase == Phase::Approach => sim.ball.at,
        // The finger is on the glass, between the ground and the eye.
        _ if pup.alert > 1 => sim.hand.at.lerp(eye, 0.25),
        (Behaviour::Idle, _) if (170..270).contains(&pup.ticks) && pup.alert == 0 => {
            effects::butterfly(0, sim.ticks as f32 * DT).lerp(eye, 0.45)
        }
        _ => eye,
    }
}

impl Stage {
    pub fn load(host: &mut Host, play: &Play) -> Result<Self> {
        let textured = |host: &Host, name| -> Result<Material> {
            let tuning = host.pack().tuning();
            Ok(Material {
                filter: tuning.filter,
                mip_bias: -0.7,
                ..Material::textured(host.sprite(name)?.texture)
            })
        };
        let shade = Material { wrap: [Wrap::Clamp; 2], filter: Filter::Bilinear, ..textured(host, "shade")? };
        let materials = [Material::default(), textured(host, "grass")?, shade.with_blend(Blend::Blended)];
        let mut mesh = |name| host.scene().mesh(name).context("the pack has no yard; cook it again");
        let meshes = [mesh("scenery")?, mesh("lawn")?, mesh("shade")?];
        let body = Body::new(&play.sim, attention(play));
        Ok(Self {
            signs: Signs(host.sprite("signs")?),
            chosen_look: Cell::default(),
            aside: 0.0,
            yard: core::array::from_fn(|index| {
                (meshes[index], Material { hazed: false, ..materials[index] })
            }),
            grooms: [host.groom("pup")?, host.groom("things")?],
            most_layers: host.pack().game_number("layers")? as u32,
            things: Things::new(&play.sim, &body),
            body,
            effects: Effects::new(),
            moments: Zeroable::zeroed(),
            view_before: play.lens.view,
            view: play.lens.view,
            stroke: None,
            batch: Batch::new(2000),
        })
    }

    pub fn reset(&mut self, play: &Play) {
        self.body = Body::new(&play.sim, attention(play));
        self.things = Things::new(&play.sim, &self.body);
        self.effects.clear();
        self.moments = [self.moment(); 2];
        (self.view_before, self.view) = (play.lens.view, play.lens.view);
    }

    fn moment(&self) -> Moment {
        Moment { pup: self.body.bones, things: self.things.bones, face: self.body.face }
    }

    /// The middle of the pup's face.
    pub fn face(&self) -> Vec3 {
        self.body.bones[anatomy::HEAD].transform_point3(SKULL_AT.midpoint(MUZZLE_AT))
    }

    pub fn ankles(&self) -> [(Vec3, bool); 4] {
        core::array::from_fn(|leg| {
            let paw = self.body.bones[anatomy::LEGS + 3 * leg + 2];
            (paw.transform_point3(anatomy::leg_joints(leg)[2]), self.body.gait.feet[leg].is_planted())
        })
    }

    pub fn tick(&mut self, play: &Play) {
        let sim = &play.sim;
        self.body.tick(sim, attention(play));
        self.things.tick(sim, &self.body);
        self.effects.tick(sim, &self.body);
        self.grooms[0].tick(&self.body.bones);
        self.comb(play);
        // A landing finger must show in the very next frame, however soon after the tick that comes.
        let now = self.moment();
        self.moments = [if sim.hand.has_landed { now } else { self.moments[1] }, now];
        self.view_before = core::mem::replace(&mut self.view, play.lens.view);
    }

    fn comb(&mut self, play: &Play) {
        let lens = &play.lens;
        let place = play.gestures.finger.unwrap_or_else(|| lens.project(play.gestures.glove.at.with_y(0.35)));
        if play.sim.hand.grip != Grip::Stroke {
            self.stroke = None;
        } else if play.sim.ticks.is_multiple_of(COMB_TICKS)
            && let Some(before) = self.stroke.replace(place)
        {
            let screen = Size::new(lens.screen.x as u32, lens.screen.y as u32);
            let width = COMB_WIDTH * lens.scale_at(play.sim.pup.at);
            self.grooms[0].comb(&self.body.bones, &lens.view.into(), screen, [before, place], width);
        }
    }

    pub fn draw(
        &mut self,
        host: &mut Host,
        list: &mut CommandList,
        play: &Play,
        coat: &Coat,
        between_ticks: f32,
    ) -> Result<()> {
        let now = self.moments[0].mix(&self.moments[1], between_ticks);
        let mut view = self.view_before.toward(play.lens.view, between_ticks);
        view.eye.x -= 0.6 * self.aside * math::ramp(0.8, 1.6, play.lens.screen.x / play.lens.screen.y);
        let seconds = (play.sim.ticks as f32 + between_ticks) * DT;

        let sun = Beam { direction: KEY_LIGHT, color: vec3(0.05, 0.048, 0.04) };
        let light = Light { ambient: Vec3::splat(0.505), beams: [sun, Beam::default()] };
        let is_fine = host.screen().height > 400;
        let layers = match self.chosen_look.get() {
            Look::Toon(_) => 0,
            Look::Fur(fur) => fur.layers.min(self.most_layers),
            _ => self.most_layers,
        };
        let layers = host.scene().governor.layers(layers).max(layers.min(8));

        // In stereo the glove is drawn at the screen itself, so the pup that it strokes is put there too.
        let shot = Shot { nearest: NEAREST, ..host.shot(view) }.converged_at(crate::camera::DISTANCE);
        let mut frame = host.scene().frame(list, &shot);
        let everywhere = Sphere { center: shot.camera.eye, radius: 0.0 };
        for (mesh, material) in self.yard {
            frame.mesh_in(material, mesh, everywhere, &[Affine3::IDENTITY], light);
        }
        let solid = Material { cull: Cull::Back, hazed: false, ..Material::default() };
        frame.mesh_in(solid, self.grooms[1].skin(), everywhere, &now.things, light);
        frame.mesh_in(solid, self.grooms[0].skin(), everywhere, &now.pup, light);

        let blended = Material { hazed: false, ..Material::default() }.with_blend(Blend::Blended);
        self.batch.clear();
        face::draw(&mut self.batch, &now.pup[anatomy::HEAD], &now.face, coat.brows, is_fine);
        frame.batch(blended, &self.batch);
        self.batch.clear();
        self.draw_on_ground(&now, play);
        self.effects.draw(&mut self.batch, frame.eye(), seconds);
        frame.batch(Material { texture: Some(self.signs.0.texture), ..blended }, &self.batch);
        frame.end();

        let [pup, things] = &mut self.grooms;
        pup.dye(coat.dyes);
        pup.soak(MUZZLE_AT + vec3(0.0, -0.09, 0.05), 0.2, 0.6 * play.sim.pup.wet);
        pup.apply(list, host.device(), layers)?;
        Ok(things.apply(list, host.device(), 0)?)
    }

    fn draw_on_ground(&mut self, now: &Moment, play: &Play) {
        use anatomy::things::{BALL, ROPE, ROPE_POINTS};
        let batch = &mut self.batch;
        let parts = [
            (anatomy::HIPS, anatomy::HIPS_AT, 0.33),
            (anatomy::CHEST, anatomy::CHEST_AT, 0.33),
            (anatomy::HEAD, SKULL_AT, 0.38),
        ];
        for (bone, centre, radius) in parts {
            effects::shadow(batch, now.pup[bone].transform_point3(centre), radius, 0.34);
        }
        effects::shadow(batch, now.things[BALL].translation, 1.4 * Ball::RADIUS, 0.38);
        for point in &now.things[ROPE..ROPE + ROPE_POINTS] {
            effects::shadow(batch, point.translation, 0.095, 0.16);
        }
        let glove = play.gestures.glove;
        if let Some(ticks) = glove.idle_ticks.filter(|_| play.sim.hand.grip == Grip::None) {
            let radius = if glove.target(&play.sim) == Target::Grass { 0.1 } else { 0.2 };
            let opacity = 0.8 * math::ramp(150.0, 110.0, ticks as f32);
            effects::lay(batch, Sign::Ring, glove.at, radius, faded(Color::WHITE, opacity));
        }
    }
}
