//! A ray, particles, decals, and a weapon in a view of its own.

use grapnel_desktop::{Content, game, shapes::*};
use grapnel_runtime::prelude::*;

const FIRE: Action = Action::new("Fire", &[Button::RightShoulder, Button::Space, Button::MouseLeft]);
const EYE: Vec3 = vec3(0.0, 1.6, 4.0);

struct Range {
    level: World,
    gun: Model,
    /// Yaw and pitch.
    aim: Vec2,
    particles: Particles,
    decals: Decals,
    ticks: u32,
}

impl App for Range {
    const INFO: Info = Info { actions: &[FIRE], looks: true, ..Info::new("effects", "Effects") };

    fn new(host: &mut Host) -> Result<Self> {
        Ok(Self {
            level: host.pack().collision()?,
            gun: host.model("gun")?,
            aim: Vec2::ZERO,
            particles: Particles::new(256),
            decals: Decals::new(64),
            ticks: 0,
        })
    }

    fn tick(&mut self, host: &mut Host, input: &Input) {
        self.ticks += 1;
        self.aim = vec2(self.aim.x - input.look.x, (self.aim.y + input.look.y).clamp(-1.4, 1.4));
        self.particles.tick();
        if input.pressed(FIRE) {
            host.mixer().play(Tone::LASER);
            if let Some(hit) = self.level.ray(EYE, math::direction(self.aim.x, self.aim.y), 100.0) {
                self.particles.emit(&ParticleKind::SPARK, 12, hit.point, hit.normal * 2.0, 2.0);
                self.particles.emit(&ParticleKind::DUST, 2, hit.point, hit.normal, 0.3);
                self.decals.add(&DecalKind::BULLET_HOLE, &self.level, &hit);
            }
        }
    }

    fn draw(&mut self, host: &mut Host, list: &mut CommandList, _: f32) -> Result<()> {
        let mut frame =
            host.frame(list, Camera::look_at(EYE, EYE + math::direction(self.aim.x, self.aim.y), 1.0));
        frame.decals(&self.decals);
        frame.particles(&self.particles);
        frame.place_in_front(&self.gun, Transform::at(vec3(0.22, -0.18, -0.55)), 0.9);
        frame.end();
        Ok(())
    }

    fn hud(&self, ui: &mut Ui) {
        let centre = ui.area().centre();
        ui.ring(centre, 4.0, 1.0, theme::PAPER);
        ui.opening_hints(&[(&[FIRE], "FIRE")]);
    }

    fn autopilot(&mut self, input: &mut Input) {
        let (sin, cos) = math::sin_cos(self.ticks as f32 * 0.06);
        input.look = vec2(sin, cos) * 0.012;
        if self.ticks.is_multiple_of(6) {
            input.press(FIRE);
        }
    }
}

fn content(content: Content) -> Content {
    let floor =
        cuboid([16.0, 1.0, 16.0]).texture(checker(0xb9b3a5, 0xa59e8e)).tiled(2.0).at([0.0, -0.5, 0.0]);
    let wall = cuboid([10.0, 4.0, 0.5]).color(0xe0d2b4).on([0.0; 3]);
    let gun = cuboid([0.06, 0.07, 0.4]).color(0x59616e)
        + cuboid([0.05, 0.16, 0.07]).color(0x7a5230).at([0.0, -0.1, 0.14]);
    content.level(floor + wall).model("gun", gun)
}

fn main() -> std::process::ExitCode {
    game!(Range).content(content).main()
}
