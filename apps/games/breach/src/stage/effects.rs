//! Tracers, sparks, dust, blasts and the marks that they leave.

use breach_rules::{Event, Sim};
use grapnel_fps::LevelEvent;
use grapnel_runtime::hal::Blend;
use grapnel_runtime::math::Level as _;
use grapnel_runtime::prelude::*;
use grapnel_runtime::scene::effects::{Batch, EffectImage, SoftSprite};
use grapnel_runtime::sim::solids::Impact;
use grapnel_runtime::sim::world::Hit;

use crate::spectator::Spectator;

const MOST_TRACERS: usize = 16;
/// In metres, and in metres a tick.
const TRACER_LENGTH: f32 = 4.5;
const TRACER_SPEED: f32 = 4.0;
/// A bullet that lands farther than this from the camera, in metres, throws up nothing.
const DETAIL_RANGE: f32 = 40.0;

const SPARK: ParticleKind = ParticleKind { radii: [0.07, 0.02], ticks: 12, ..ParticleKind::SPARK };
const DUST: ParticleKind = ParticleKind { radii: [0.06, 0.3], ticks: 22, opacity: 0.7, ..ParticleKind::DUST };
const BLOOD: ParticleKind = ParticleKind {
    color: Color::rgb(170, 20, 16),
    radii: [0.08, 0.26],
    ticks: 14,
    opacity: 0.9,
    lift: -0.06,
    ..ParticleKind::SMOKE
};
const FIRE: ParticleKind = ParticleKind {
    color: Color::rgb(255, 150, 50),
    glows: true,
    opacity: 1.0,
    radii: [0.7, 1.7],
    ticks: 20,
    inertia: 0.88,
    ..ParticleKind::SMOKE
};
const SOOT: ParticleKind = ParticleKind {
    color: Color::rgb(90, 84, 78),
    radii: [0.5, 1.6],
    ticks: 80,
    inertia: 0.92,
    ..ParticleKind::SMOKE
};
const SPLINTER: ParticleKind = ParticleKind {
    image: EffectImage::Soft(SoftSprite::Blot),
    color: Color::rgb(150, 110, 66),
    glows: false,
    radii: [0.09, 0.06],
    ..ParticleKind::SPARK
};
const HOLE: DecalKind = DecalKind { radius: 0.05, ..DecalKind::BULLET_HOLE };

#[derive(Clone, Copy)]
struct Tracer {
    from: Vec3,
    direction: Vec3,
    length: f32,
    /// The metres that its head has flown.
    flown: f32,
}

pub struct Effects {
    particles: Particles,
    decals: Decals,
    tracers: Vec<Tracer>,
    batch: Batch,
}

impl Effects {
    pub fn new() -> Self {
        Self {
            particles: Particles::new(48),
            decals: Decals::new(24),
            tracers: Vec::with_capacity(MOST_TRACERS),
            batch: Batch::new(2 * MOST_TRACERS),
        }
    }

    pub fn tick(&mut self, sim: &Sim, spectator: &Spectator) {
        self.particles.tick();
        self.tracers.retain_mut(|tracer| {
            tracer.flown += TRACER_SPEED;
            tracer.flown - TRACER_LENGTH < tracer.length
        });
        let view = spectator.view(1.0);
        let world = sim.arena.level.world();
        for event in &sim.events {
            match *event {
                Event::Attacked { player, weapon, end, impact } => {
                    if weapon.is_gun() && self.tracers.len() < MOST_TRACERS {
                        let eye = sim.players[player].body.eye();
                        let aim = (end - eye).unit();
                        let from = eye + aim * 0.9 + aim.to_right() * 0.15 - Vec3::Y * 0.14;
                        let way = end - from;
                        self.tracers.push(Tracer {
                            from,
                            direction: way.unit(),
                            length: way.norm(),
                            flown: TRACER_SPEED,
                        });
                    }
                    let is_near = player == spectator.watched
                        || end.distance_squared(view.eye) < DETAIL_RANGE * DETAIL_RANGE;
                    if let Some(impact) = impact.filter(|_| is_near) {
                        self.strike(world, &impact);
                    }
                }
                Event::Hurt { victim, attacker: Some(_), source, point, .. }
                    if victim != spectator.watched =>
                {
                    let back = (source - point).unit();
                    self.particles.emit(&BLOOD, 2, point + back * 0.15, back, 1.0);
                }
                Event::Exploded(place) => {
                    self.particles.emit(&SOOT, 5, place + Vec3::Y * 0.6, Vec3::Y * 3.0, 5.0);
                    self.particles.emit(&FIRE, 6, place + Vec3::Y * 0.5, Vec3::Y * 3.0, 7.0);
                    self.particles.emit(&ParticleKind::SPARK, 8, place + Vec3::Y * 0.2, Vec3::Y * 6.0, 9.0);
                    if let Some(ground) = world.ray(place, Vec3::NEG_Y, 1.0) {
                        self.decals.add(&DecalKind::SCORCH, world, &ground);
                    }
                }
                Event::Level(LevelEvent::Broke(place)) => {
                    self.particles.emit(&ParticleKind::DUST, 3, place, Vec3::Y, 1.5);
                    self.particles.emit(&SPLINTER, 12, place, Vec3::Y * 2.5, 3.0);
                }
                Event::MapReset => {
                    self.decals.clear();
                    self.particles.clear();
                }
                _ => {}
            }
        }
    }

    /// A door would leave its marks hanging in the air, so only what stands still gets one.
    fn strike(&mut self, world: &World, impact: &Impact) {
        let Impact { position: point, normal, solid, .. } = *impact;
        self.particles.emit(&DUST, 1, point + normal * 0.12, normal * 0.8, 0.3);
        self.particles.emit(&SPARK, 2, point + normal * 0.08, normal * 2.5, 2.0);
        if solid.is_none() {
            self.decals.add(&HOLE, world, &Hit { distance: 0.0, point, normal });
        }
    }

    pub fn draw(&mut self, frame: &mut Frame, between_ticks: f32) {
        frame.decals(&self.decals);
        frame.particles(&self.particles);
        self.batch.clear();
        for &Tracer { from, direction, length, flown } in &self.tracers {
            let head = flown - TRACER_SPEED * 0.5 * (1.0 - between_ticks);
            let ends = [head - TRACER_LENGTH, head].map(|along| from + direction * along.clamp(0.0, length));
            self.batch.streak(frame.eye(), ends, 0.035, Color::rgb(150, 112, 56));
        }
        let material = frame.soft_material(Blend::Additive);
        frame.labelled("tracers").batch(material, &self.batch);
    }
}
