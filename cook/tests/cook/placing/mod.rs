//! Models, effects and views, from content made in code to pictures.

mod effects;
mod labels;
mod models;
mod nodes;
mod released;
mod yard;

use allocation_counter::measure;
use glam::{Vec3, vec3};
use grapnel_conformance::{Case, Status, Suite, models::CONSOLES};
use grapnel_hal::{CommandList, Device};
use grapnel_scene::effects::{DecalKind, Decals, ParticleKind, Particles};
use grapnel_scene::{Camera, Model, Scene, Shot, Sprite};
use grapnel_sim::World;
use grapnel_sim::animation::{Animator, BoneId, ClipId, Transform};

use self::yard::WALL;

/// Something of every kind, in motion.
struct Fair {
    scene: Scene,
    world: World,
    models: [Model; 3],
    flag: Sprite,
    animator: Animator,
    particles: Particles,
    decals: Decals,
}

impl Fair {
    fn new(pack: &grapnel_scene::Pack, device: &mut Device) -> Self {
        let scene = Scene::new(pack.clone(), device).unwrap();
        let models = ["robot", "ball", "crate"].map(|name| scene.model(name).unwrap());
        Self {
            world: World::open(pack.blob(World::BLOB).unwrap()).unwrap(),
            flag: scene.sprite("flag").unwrap(),
            animator: models[0].animator(),
            particles: Particles::new(64),
            decals: Decals::new(8),
            models,
            scene,
        }
    }

    fn tick(&mut self, tick: u32) {
        if tick.is_multiple_of(20) {
            self.animator.restart(ClipId(0), 0.2);
            self.animator.layer(BoneId(1)).cross_fade(ClipId(0).once().at_speed(4.0), 0.05);
            self.particles.emit(&ParticleKind::SMOKE, 3, vec3(-2.0, 0.5, WALL + 3.0), Vec3::Y, 0.5);
            self.particles.emit(&ParticleKind::SPARK, 9, vec3(2.0, 1.5, WALL + 3.0), Vec3::Y, 2.0);
            let hit = self.world.ray(vec3((tick % 60) as f32 / 20.0 - 1.0, 2.6, 0.0), Vec3::NEG_Z, 20.0);
            self.decals.add(&DecalKind::SCORCH, &self.world, &hit.unwrap());
        }
        self.animator.set_weight(self.models[0].morph_target("stout").unwrap(), (tick % 8) as f32 / 8.0);
        self.animator.tick();
        self.particles.tick();
    }

    fn draw(&mut self, list: &mut CommandList, views: u32) {
        let [robot, ball, block] = &self.models;
        let size = self.scene.pack().tuning().screen;
        let shot = |view: u32| {
            let eye = vec3(view as f32 * 3.0, 2.0, WALL + 8.0);
            Shot::new(Camera::look_at(eye, vec3(0.0, 1.0, WALL), 1.0), size).split(view, views)
        };
        let mut frame = self.scene.frame(list, &shot(0));
        for view in 1..=views {
            let at = |x: f32, z: f32| Transform::at(vec3(x, 0.0, WALL + z));
            frame.place(robot, at(-0.5, 4.0).turned(0.4)).animated(&self.animator).attach(block, BoneId(2));
            frame.place(ball, at(1.5, 3.5));
            for number in 0..120 {
                frame.place(block, at((number % 20) as f32 * 0.6 - 6.0, 0.5 + (number / 20) as f32 * 0.5));
            }
            frame.place_in_front(block, Transform::at(vec3(0.3, -0.3, -0.8)).turned(0.5), 0.9);
            frame.billboard(self.flag, vec3(-4.0, 0.0, WALL + 3.5), 1.5);
            frame.particles(&self.particles);
            frame.decals(&self.decals);
            if view < views {
                frame = frame.next_view(&shot(view));
            }
        }
        frame.end();
        self.scene.finish(list);
    }
}

#[test]
fn each_console_draws_it_all_as_the_reference_does() {
    for (console, profile) in CONSOLES.iter().zip(["psp", "vita", "n3ds"]) {
        let pack = yard::cook(profile);
        let case = |views| {
            let pack = pack.clone();
            Case::new(format!("models/{views}"), "Placed models and effects.", move |device| {
                let (mut fair, mut list) = (Fair::new(&pack, device), CommandList::default());
                (0..55).for_each(|tick| fair.tick(tick));
                fair.draw(&mut list, views);
                device.submit(&list).map(drop)
            })
        };
        let run =
            Suite { cases: vec![case(1), case(2)], known: Vec::new() }.run(console.driver, &mut |_, _, _| {});
        assert_eq!(run.with(Status::Passed).count(), 2, "{run}");
    }
}

#[test]
fn a_warm_frame_allocates_nothing() {
    let mut device = Device::new(grapnel_soft::Soft::new());
    let (mut fair, mut list) = (Fair::new(&yard::PSP, &mut device), CommandList::default());
    let mut play = |ticks: std::ops::Range<u32>| {
        for tick in ticks {
            fair.tick(tick);
            fair.draw(&mut list, 1 + tick % 2);
        }
    };
    assert!(measure(|| play(0..240)).count_total > 0);
    assert_eq!(measure(|| play(240..480)).count_total, 0);
}
