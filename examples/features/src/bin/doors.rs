//! A character mover, a marker, a trigger, and a door that is solid while it moves.

use grapnel_desktop::{Content, game, shapes::*};
use grapnel_runtime::prelude::*;

const DOOR_HALF: Vec3 = vec3(1.5, 1.5, 0.15);

struct Doors {
    level: World,
    player: Mover,
    camera: FollowCamera,
    /// The door's middle when it is shut, and how far it has sunk.
    shut: Vec3,
    sunk: f32,
    solids: [MovingSolid; 1],
    mat: Trigger,
    models: [Model; 2],
}

impl Doors {
    fn door(&self) -> Transform {
        Transform::at(self.shut - Vec3::Y * self.sunk)
    }
}

impl App for Doors {
    const INFO: Info = Info { moves: true, looks: true, ..Info::new("doors", "Doors") };

    fn new(host: &mut Host) -> Result<Self> {
        let level = host.pack().collision()?;
        let player = Mover::at(level.spawn());
        let shut = host.pack().markers()?.find("door")?.position;
        Ok(Self {
            camera: FollowCamera::behind(&player),
            solids: [MovingSolid::new(World::cuboid(-DOOR_HALF, DOOR_HALF)?)],
            mat: Trigger::cuboid(shut, vec3(1.5, 1.5, 3.0)),
            models: [host.model("player")?, host.model("door")?],
            sunk: 0.0,
            shut,
            player,
            level,
        })
    }

    fn tick(&mut self, host: &mut Host, input: &Input) {
        if self.mat.update(&self.player) == Some(Crossing::Entered) {
            host.mixer().play(Tone::CLICK);
        }
        self.sunk = math::approach(self.sunk, if self.mat.is_occupied() { 2.95 } else { 0.0 }, 2.5 * DT);
        self.solids[0].set_transform(self.door());
        self.player.step(
            Solids::new(&self.level).with_moving(&self.solids),
            self.camera.wish(input.movement),
            false,
        );
        self.camera.follow(&self.level, &self.player, input.look);
    }

    fn draw(&mut self, host: &mut Host, list: &mut CommandList, between_ticks: f32) -> Result<()> {
        let mut frame = host.frame(list, self.camera.view(between_ticks));
        frame.place(&self.models[0], Transform::at(self.player.position_at(between_ticks)));
        frame.place(&self.models[1], self.door()).without_shadow();
        frame.end();
        Ok(())
    }

    fn hud(&self, ui: &mut Ui) {
        ui.opening_hints(&[]);
    }

    fn autopilot(&mut self, input: &mut Input) {
        input.movement = Vec2::Y * f32::from(self.player.position.z > -6.0);
    }
}

fn content(content: Content) -> Content {
    let floor =
        cuboid([24.0, 1.0, 30.0]).texture(checker(0xd8d2c4, 0xc4bdad)).tiled(3.0).at([0.0, -0.5, 0.0]);
    let wall = |x| cuboid([10.5, 3.0, 0.8]).color(0xb5654a).on([x, 0.0, 0.0]);
    let markers = marker("door").at([0.0, 1.5, 0.0]) + marker("spawn").at([0.0, 0.0, 8.0]);
    content
        .level(floor + wall(-6.75) + wall(6.75) + markers)
        .model("door", cuboid(DOOR_HALF * 2.0).color(0x3f7fb5))
        .model("player", cone(0.4, 1.3).color(0xe8643b).on([0.0; 3]) + sphere(0.28).at([0.0, 1.4, 0.0]))
}

fn main() -> std::process::ExitCode {
    game!(Doors).content(content).main()
}
