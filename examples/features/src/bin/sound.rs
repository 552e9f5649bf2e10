//! A looping sound that circles the listener, a tone, and music.

use std::f32::consts::TAU;

use grapnel_desktop::cook::content::Samples;
use grapnel_desktop::{Content, game, shapes::*};
use grapnel_runtime::audio::VoiceId;
use grapnel_runtime::prelude::*;

const RING: Action = Action::new("Ring", &[Button::South, Button::Space]);

struct Bee {
    model: Model,
    buzz: VoiceId,
    position: Vec3,
}

impl App for Bee {
    const INFO: Info = Info { actions: &[RING], ..Info::new("sound", "Sound") };

    fn new(host: &mut Host) -> Result<Self> {
        let buzz = host.sound("buzz")?;
        let tune = host.music("tune")?;
        host.mixer().play_music(&tune, 2.0);
        host.mixer().set_listener(Vec3::ZERO, Vec3::NEG_Z);
        let buzz = host.mixer().play(&buzz).looping(true).range(1.0, 20.0).id();
        Ok(Self { model: host.model("bee")?, buzz, position: Vec3::ZERO })
    }

    fn tick(&mut self, host: &mut Host, input: &Input) {
        let (sin, cos) = math::sin_cos(host.seconds());
        self.position = vec3(3.0 * sin, 1.0, -2.0 * cos);
        host.mixer().voice(self.buzz).at(self.position).pitch(1.0 + 0.1 * cos);
        if input.pressed(RING) {
            host.mixer().play(Tone::COIN);
        }
    }

    fn draw(&mut self, host: &mut Host, list: &mut CommandList, _: f32) -> Result<()> {
        let mut frame = host.frame(list, Camera::look_at(vec3(0.0, 5.0, 6.0), Vec3::ZERO, 0.8));
        frame.place(&self.model, Transform::at(self.position));
        frame.end();
        Ok(())
    }

    fn hud(&self, ui: &mut Ui) {
        ui.opening_hints(&[(&[RING], "RING")]);
    }
}

/// A WAV or Ogg file's path would do in place of this.
fn samples(seconds: u32, level: impl Fn(f32) -> f32) -> Samples {
    let rate = 22_050;
    let frames = (0..seconds * rate).map(|frame| (level(frame as f32 / rate as f32) * 6000.0) as i16);
    Samples { rate, channels: vec![frames.collect()] }
}

fn content(content: Content) -> Content {
    let note = |time: f32| [262.0, 330.0, 392.0, 330.0][(time * 2.0) as usize % 4];
    let tune = samples(2, |time| (time * note(time) * TAU).sin() * (1.0 - (time * 2.0).fract()));
    let listener =
        cylinder(4.5, 0.2).color(0x86bd5a).at([0.0, -0.1, 0.0]) + sphere(0.5).color(0xe8b48c).on([0.0; 3]);
    content
        .level(listener)
        .model("bee", sphere(0.2).color(0xffc933))
        .sound("buzz", samples(1, |time| (time * 180.0).fract() * 2.0 - 1.0))
        .music("tune", tune)
}

fn main() -> std::process::ExitCode {
    game!(Bee).content(content).main()
}
