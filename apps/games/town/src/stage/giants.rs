//! The giants, with the glow of the nape and the flash, steam and dust of a felling.

use alloc::vec::Vec;
use core::f32::consts::TAU;

use glam::{Affine3, Mat3, Vec3};
use grapnel_hal::{Blend, Color, DrawLabel, Light};
use grapnel_scene::Lighting;
use grapnel_scene::effects::{SoftSprite, faded, scatter};
use grapnel_scene::{Frame, Load, NamedMesh, Scene, Sphere};
use grapnel_sim::animation::Transform;
use grapnel_sim::math::{self, Norm, lerp, ramp};
use town_rules::giant::{Giant, TOPPLE_TICKS};
use town_rules::pose::{BindPose, GONE_TICKS, GiantPoser};
use town_rules::sites::Build;
use town_rules::skeleton::{BONES, Bone, Proportions, giant_models};
use town_rules::{Sim, World};

use super::EFFECT_RANGE;
use super::brush::Brush;
use super::light;

/// A giant has its near model within this many times its height.
const NEAR_HEIGHTS: f32 = 5.0;
/// One fewer pixels tall than this is not worth its triangles.
const LEAST_PIXELS: f32 = 7.0;
/// One fewer pixels tall than this would not be seen to breathe, so it is not posed.
const STILL_PIXELS: f32 = 40.0;
const BUILDS: [Build; 3] = [Build::Lanky, Build::Stout, Build::Brawny];
/// Ticks for which steam lingers after a giant is gone.
const LINGER_TICKS: u32 = 50;
const EMBER: Color = Color::hex(0xff8020);

pub struct Giants {
    /// For each build, its rig and its near and far models.
    builds: [(BindPose, [Option<NamedMesh>; 2]); 3],
    /// For each build, the palette of a giant one unit tall at ease on the origin.
    statues: [[Affine3; BONES]; 3],
    poser: GiantPoser,
    /// How much of each giant the sun reaches.
    sunlit: Vec<f32>,
    /// The distance and index of each giant in view.
    seen: Vec<(f32, usize)>,
    /// What the giants may spend between them.
    allowance: Load,
    /// How many clouds of steam one fallen giant gives off.
    clouds: u32,
}

impl Giants {
    pub fn new(scene: &Scene, world: &World, lighting: &Lighting) -> Self {
        let (sites, limit) = (&world.sites().giants, scene.pack().tuning().limit);
        let poser = GiantPoser::default();
        let sunlit = sites.iter().map(|site| {
            let at = |share: f32| {
                light::sunlit(lighting, world, site.stand.position + Vec3::Y * (site.height * share))
            };
            (at(0.45) + at(0.65) + at(0.8) + at(0.95)) / 4.0
        });
        Self {
            builds: BUILDS.map(|build| {
                (BindPose::new(Proportions::giant(build)), giant_models(build).map(|name| scene.mesh(name)))
            }),
            statues: BUILDS
                .map(|build| BindPose::new(Proportions::giant(build)).palette(&poser.at_ease(build), 1.0)),
            poser,
            sunlit: sunlit.collect(),
            seen: Vec::with_capacity(sites.len()),
            allowance: Load { triangles: limit.triangles / 3, draws: limit.draws / 4 },
            clouds: (limit.triangles / 2_000).clamp(14, 28),
        }
    }

    /// Draws the nearest first, so that it is the farthest that lose detail or are left out.
    pub fn draw(&mut self, sim: &Sim, brush: &mut Brush, frame: &mut Frame) {
        self.seen.clear();
        for (index, giant) in sim.giants.iter().enumerate().take(self.sunlit.len()) {
            let bounds = bounds(giant);
            let distance = (bounds.center - brush.eye.position).norm();
            let is_there = giant.felled.is_none_or(|ticks| ticks < GONE_TICKS + LINGER_TICKS);
            if is_there
                && giant.site.height > LEAST_PIXELS * brush.eye.pixel * distance
                && frame.is_visible(bounds)
            {
                self.seen.push((distance, index));
            }
        }
        grapnel_sim::sort::by_key(&mut self.seen, |&(distance, index)| (distance.to_bits(), index));
        let mut left = self.allowance;
        for &(distance, index) in &self.seen {
            let (giant, bounds) = (&sim.giants[index], bounds(&sim.giants[index]));
            let (rig, models) = &self.builds[giant.site.build as usize];
            let first = usize::from(distance > NEAR_HEIGHTS * giant.site.height);
            let fits = |model: &&NamedMesh| model.load.fits(left) && model.load.fits(frame.room());
            let Some(&model) = models[first..].iter().flatten().find(fits) else { continue };
            // One that is drawn only because hiding is off must not crowd out another.
            let shows = frame.is_unoccluded(bounds);
            left = left.less(if shows { model.load } else { Load::default() });

            let label = DrawLabel::new("giant").numbered(index as u32);
            let mut light = brush.light(lerp(0.3, 1.0, self.sunlit[index]));
            if distance > EFFECT_RANGE
                && giant.is_standing()
                && giant.site.height < STILL_PIXELS * brush.eye.pixel * distance
            {
                let turn = Mat3::from_quat(math::rotation(Vec3::Y, giant.yaw)) * giant.site.height;
                let site = Affine3::from_mat3_translation(turn, giant.site.stand.position);
                let statue = &self.statues[giant.site.build as usize];
                frame.labelled(label).mesh(
                    model,
                    bounds,
                    &core::array::from_fn::<_, BONES, _>(|bone| site * statue[bone]),
                    light,
                    Blend::Opaque,
                );
                continue;
            }
            let joints = self.poser.pose(giant, sim.ticks, sim.player.position);
            let felled = giant.felled.map(|ticks| ticks as f32 + 1.0 - brush.lag);

            if let Some(felled) = felled {
                // It flares with the cut, then dulls like a cooling coal.
                let warmth = lerp(1.0, 0.6, ramp(30.0, 200.0, felled));
                light.ambient = light.ambient * warmth + EMBER.to_vec3() * (0.22 * ramp(16.0, 0.0, felled));
                light.beams.iter_mut().for_each(|beam| beam.color *= warmth);
            }
            let mut blend = Blend::Opaque;
            if felled.is_some() && is_in_the_way(&joints, giant.site.height, brush.eye.position) {
                (blend, light) =
                    (Blend::Additive, Light { ambient: EMBER.to_vec3() * 0.09, ..Light::default() });
            }
            if giant.felled.is_none_or(|ticks| ticks < GONE_TICKS) {
                frame.labelled(label).mesh(
                    model,
                    bounds,
                    &rig.palette(&joints, giant.site.height),
                    light,
                    blend,
                );
            }
            if shows && distance < EFFECT_RANGE {
                let presence = ramp(EFFECT_RANGE, 0.8 * EFFECT_RANGE, distance);
                let solid = presence * ramp(260.0, 120.0, felled.unwrap_or(0.0));
                shadows(brush, giant, &joints, solid, self.sunlit[index]);
                self.draw_effects(brush, giant, &joints, felled, sim.ticks, presence);
            }
        }
    }

    fn draw_effects(
        &self,
        brush: &mut Brush,
        giant: &Giant,
        joints: &[Transform; BONES],
        felled: Option<f32>,
        ticks: u32,
        presence: f32,
    ) {
        let (height, feet) = (giant.site.height, giant.site.stand.position);

        let Some(felled) = felled else {
            let crystals = Proportions::giant(giant.site.build).nape + Vec3::Z * 0.04;
            let nape = joints[Bone::Neck as usize].transform_point(crystals * height);
            let pulse = 0.75 + 0.25 * math::sin((ticks % 90) as f32 * (TAU / 90.0));
            let axes = brush.eye.facing(0.12 * height, 0.0);
            brush.glowing.sprite(SoftSprite::Glow, nape, axes, faded(EMBER, 0.8 * pulse * presence));
            return;
        };
        flash(brush, giant.nape(), felled);
        let knees =
            joints[Bone::LeftShin as usize].position.midpoint(joints[Bone::RightShin as usize].position);
        dust(brush, knees.with_y(feet.y), height, felled - TOPPLE_TICKS as f32, self.clouds / 2);

        // Each cloud rises from a bone again and again: at first from the neck, later from all over.
        const RISE_TICKS: f32 = 80.0;
        let waning = ramp((GONE_TICKS + LINGER_TICKS) as f32, GONE_TICKS as f32 - 60.0, felled);
        for cloud in 0..self.clouds {
            let rises = felled / RISE_TICKS - cloud as f32 / self.clouds as f32;
            if rises < 0.0 {
                continue;
            }
            let (spent, seed) = (math::fract(rises), cloud + 64 * rises as u32);
            let bone = if rises < 1.0 { Bone::Neck as usize } else { math::scramble(seed) as usize % BONES };
            let source = joints[bone].position;
            let source = source.with_y(math::max(source.y, feet.y + 0.05 * height));
            let drift = (scatter(seed) * 0.14 + Vec3::Y * 0.42) * (spent * (1.6 - 0.6 * spent) * height);
            let (radius, opacity) = (lerp(0.06, 0.22, spent), ramp(0.0, 0.12, spent) * (1.0 - spent));
            brush.puff(
                source + drift,
                radius * height,
                seed,
                Color::hex(0xfff4e4),
                0.85 * opacity * waning * presence,
            );
        }
    }
}

/// Whether the eye is in or against the head or trunk. A fallen giant is not solid, so the camera flies through.
fn is_in_the_way(joints: &[Transform; BONES], height: f32, eye: Vec3) -> bool {
    let crown = joints[Bone::Head as usize].transform_point(Vec3::Y * (0.1 * height));
    let nearest = math::nearest_on_segment(eye, joints[Bone::Pelvis as usize].position, crown);
    (eye - nearest).norm() < 0.21 * height + 0.6
}

fn bounds(giant: &Giant) -> Sphere {
    let height = giant.site.height;
    // A falling giant reaches forward, and its steam rises over it.
    let radius = if giant.is_standing() { 0.56 } else { 1.0 } * height;
    Sphere { center: giant.site.stand.position + Vec3::Y * (0.52 * height), radius }
}

fn shadows(brush: &mut Brush, giant: &Giant, joints: &[Transform; BONES], opacity: f32, sunlit: f32) {
    let (height, ground) = (giant.site.height, giant.site.stand.position.y);
    let girth = Proportions::giant(giant.site.build).at_rest(Bone::RightArm).x * 0.8 * height;
    let under = joints[Bone::Pelvis as usize].position.with_y(ground);
    brush.shadow(under, Vec3::Y, 0.12 * height + girth, 0.65 * opacity);
    brush.silhouette(joints, Vec3::ZERO, ground, girth, 0.36 * opacity * sunlit * sunlit);
}

/// A star and a spray of sparks, `age` ticks after the cut.
fn flash(brush: &mut Brush, nape: Vec3, age: f32) {
    let bright = ramp(14.0, 0.0, age);
    if bright > 0.0 {
        // In front of the neck, which would otherwise hide half of it.
        let centre = nape + (brush.eye.position - nape).at_most(1.5);
        let (star, glow) =
            (brush.eye.facing(4.5 - 2.5 * bright * bright, 0.4 + 0.03 * age), brush.eye.facing(2.6, 0.0));
        brush.glowing.sprite(SoftSprite::Glow, centre, glow, faded(EMBER, 0.8 * bright));
        brush.glowing.sprite(SoftSprite::Star, centre, star, faded(Color::hex(0xfff4d0), bright));
    }
    let hot = ramp(44.0, 10.0, age);
    for spark in (0..22).filter(|_| hot > 0.0) {
        let velocity = scatter(spark) * 0.3 + Vec3::Y * 0.12;
        let at = |age: f32| nape + velocity * (age * (1.0 - age / 110.0)) - Vec3::Y * (0.0022 * age * age);
        brush.glowing.streak(
            &brush.eye,
            [at(math::max(age - 4.0, 0.0)), at(age + 1.0)],
            0.2,
            faded(Color::hex(0xffc050), hot),
        );
    }
}

/// A ring of dust that rolls out along the ground, `age` ticks after the knees hit it.
fn dust(brush: &mut Brush, centre: Vec3, height: f32, age: f32, count: u32) {
    let spent = ramp(0.0, 80.0, age);
    let spread = spent * (2.0 - spent);
    for cloud in (0..count).filter(|_| spent > 0.0 && spent < 1.0) {
        let outward = math::facing(cloud as f32 * TAU / count as f32) * lerp(0.15, 0.5, spread);
        let radius = lerp(0.07, 0.17, spread);
        brush.puff(
            centre + outward.with_y(0.7 * radius) * height,
            radius * height,
            cloud,
            Color::hex(0xdccaa8),
            0.9 * (1.0 - spent),
        );
    }
}
