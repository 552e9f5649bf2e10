//! A look for each model: plain, toon and fur in one frame.

use grapnel_desktop::{Content, game, shapes::*};
use grapnel_runtime::prelude::*;
use grapnel_runtime::scene::looks::{Fur, Toon};

struct Looks([Model; 3]);

impl App for Looks {
    const INFO: Info = Info::new("looks", "Looks");

    fn new(host: &mut Host) -> Result<Self> {
        let models = [host.model("plain")?, host.model("toon")?, host.model("fur")?];
        host.look_renderer().set_model_look(&models[1], Toon::default());
        host.look_renderer().set_model_look(&models[2], Fur::default());
        Ok(Self(models))
    }

    fn tick(&mut self, _: &mut Host, _: &Input) {}

    fn draw(&mut self, host: &mut Host, list: &mut CommandList, _: f32) -> Result<()> {
        let turn = math::sin(host.seconds());
        let mut frame = host.frame(list, Camera::look_at(vec3(0.0, 1.6, 4.2), vec3(0.0, 0.7, 0.0), 0.7));
        for (model, x) in self.0.iter().zip([-1.6, 0.0, 1.6]) {
            frame.place(model, Transform::at(Vec3::X * x).turned(turn));
        }
        frame.end();
        Ok(())
    }
}

fn content(content: Content) -> Content {
    let ear = |x| sphere(0.14).at([x, 1.42, 0.0]);
    let bear = sphere(0.5).on([0.0; 3]) + sphere(0.34).at([0.0, 1.14, 0.0]) + ear(-0.24) + ear(0.24);
    let floor = cylinder(5.0, 0.2).texture(checker(0xd8d2c4, 0xc4bdad)).tiled(1.5).at([0.0, -0.1, 0.0]);
    let bears = [("plain", 0x6fa8dc), ("toon", 0xe8643b), ("fur", 0xb98a4e)];
    bears
        .into_iter()
        .fold(content.level(floor), |content, (name, color)| content.model(name, bear.clone().color(color)))
}

fn main() -> std::process::ExitCode {
    game!(Looks).content(content).main()
}
