//! A spinning cube.
use grapnel_desktop::{game, shapes::cuboid};
use grapnel_runtime::prelude::*;

struct Cube(Model);

impl App for Cube {
    const INFO: Info = Info::new("cube", "Cube");
    fn new(host: &mut Host) -> Result<Self> {
        Ok(Self(host.model("cube")?))
    }
    fn tick(&mut self, _: &mut Host, _: &Input) {}
    fn draw(&mut self, host: &mut Host, list: &mut CommandList, _: f32) -> Result<()> {
        let spin = Transform::IDENTITY.turned(host.seconds());
        let mut frame = host.frame(list, Camera::look_at(vec3(1.5, 1.5, 2.5), Vec3::ZERO, 0.8));
        frame.place(&self.0, spin);
        frame.end();
        Ok(())
    }
}

fn main() -> std::process::ExitCode {
    game!(Cube).content(|content| content.model("cube", cuboid([1.0; 3]).color(0xe8743b))).main()
}
