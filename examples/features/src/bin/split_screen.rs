//! Two players, each with a pad and a view. The keys move the first.

use grapnel_desktop::{Content, game, shapes::*};
use grapnel_runtime::prelude::*;

const COLORS: [Color; 2] = [Color::rgb(232, 100, 59), Color::rgb(70, 130, 220)];

struct Tag {
    level: World,
    players: [(Mover, FollowCamera); 2],
    model: Model,
}

impl App for Tag {
    const INFO: Info = Info { moves: true, ..Info::new("split-screen", "Split screen") };

    fn new(host: &mut Host) -> Result<Self> {
        let players = [(vec3(-1.0, 0.0, 5.0), 0.0), (vec3(1.0, 0.0, -5.0), 3.1)].map(|(position, yaw)| {
            let mut mover = Mover::new(position, MoverSettings::PERSON);
            mover.yaw = yaw;
            let camera = FollowCamera::behind(&mover);
            (mover, camera)
        });
        Ok(Self { level: host.pack().collision()?, players, model: host.model("player")? })
    }

    fn tick(&mut self, _: &mut Host, input: &Input) {
        let sticks = [input.pads[0].sticks[0] + input.keys.sticks[0], input.pads[1].sticks[0]];
        for ((mover, camera), stick) in self.players.iter_mut().zip(sticks) {
            mover.step(&self.level, camera.wish(stick), false);
            camera.follow(&self.level, mover, Vec2::ZERO);
        }
    }

    fn draw(&mut self, host: &mut Host, list: &mut CommandList, between_ticks: f32) -> Result<()> {
        let shots =
            [0, 1].map(|index| host.shot(self.players[index].1.view(between_ticks)).split(index as u32, 2));
        let place_players = |frame: &mut Frame| {
            for ((mover, _), color) in self.players.iter().zip(COLORS) {
                frame.place(&self.model, Transform::at(mover.position_at(between_ticks))).tinted(color);
            }
        };
        let mut frame = host.scene().frame(list, &shots[0]);
        place_players(&mut frame);
        let mut frame = frame.next_view(&shots[1]);
        place_players(&mut frame);
        frame.end();
        Ok(())
    }
}

fn content(content: Content) -> Content {
    let mut level =
        cuboid([28.0, 1.0, 28.0]).texture(checker(0x86bd5a, 0x7ab150)).tiled(4.0).at([0.0, -0.5, 0.0]);
    for side in 0..4 {
        let wall = cuboid([28.0, 1.0, 0.6]).color(0xd9c7a3).on([0.0, 0.0, 13.7]);
        level += (wall + cylinder(0.7, 4.0).color(0xc98a52).on([5.0, 0.0, 5.0])).turned(90.0 * side as f32);
    }
    content.level(level).model("player", cone(0.4, 1.3).on([0.0; 3]) + sphere(0.28).at([0.0, 1.4, 0.0]))
}

fn main() -> std::process::ExitCode {
    game!(Tag).content(content).main()
}
