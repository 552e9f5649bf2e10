//! Clips, a cross-fade, a layer on one arm, a bone that the game turns, and a prop in a hand.

use grapnel_desktop::cook::ir;
use grapnel_desktop::{Content, game, shapes::*};
use grapnel_runtime::prelude::*;
use grapnel_runtime::sim::animation::Curve;

const WAVE: Action = Action::new("Wave", &[Button::South, Button::Space]);
const MARCH: Action = Action::new("March", &[Button::West, Button::F]);

struct Robot {
    robot: Model,
    torch: Model,
    animator: Animator,
    clips: [ClipId; 3],
    bones: [BoneId; 3],
    ticks: u32,
}

impl App for Robot {
    const INFO: Info = Info { actions: &[WAVE, MARCH], ..Info::new("animation", "Animation") };

    fn new(host: &mut Host) -> Result<Self> {
        let robot = host.model("robot")?;
        Ok(Self {
            torch: host.model("torch")?,
            animator: robot.animator(),
            clips: [robot.clip("stand")?, robot.clip("march")?, robot.clip("wave")?],
            bones: [robot.bone("head")?, robot.bone("left arm")?, robot.bone("right arm")?],
            ticks: 0,
            robot,
        })
    }

    fn tick(&mut self, host: &mut Host, input: &Input) {
        let [stand, march, wave] = self.clips;
        let [head, left_arm, _] = self.bones;
        self.animator.cross_fade(if input.held(MARCH) { march } else { stand }, 0.3);
        if input.pressed(WAVE) {
            self.animator.layer(left_arm).restart(wave.once(), 0.15);
        }
        self.animator.turn_bone(head, math::rotation(Vec3::Y, math::sin(host.seconds()) * 0.7));
        self.animator.tick();
        self.ticks += 1;
    }

    fn draw(&mut self, host: &mut Host, list: &mut CommandList, _: f32) -> Result<()> {
        let mut frame = host.frame(list, Camera::look_at(vec3(2.0, 1.8, 3.6), vec3(0.0, 1.0, 0.0), 0.8));
        let in_hand = Transform::at(vec3(0.0, -0.6, 0.15));
        frame.place(&self.robot, Transform::IDENTITY).animated(&self.animator).attach_at(
            &self.torch,
            self.bones[2],
            in_hand,
        );
        frame.end();
        Ok(())
    }

    fn hud(&self, ui: &mut Ui) {
        ui.opening_hints(&[(&[MARCH], "HOLD TO MARCH"), (&[WAVE], "WAVE")]);
    }

    fn autopilot(&mut self, input: &mut Input) {
        input.hold(MARCH);
        if self.ticks % 120 == 30 {
            input.press(WAVE);
        }
    }
}

/// A glTF file would bring its own bones and clips.
fn robot() -> ir::Model {
    let mut robot = ir::Model::default();
    let [steel, blue] = [Color::rgb(190, 196, 205), Color::rgb(70, 120, 200)];
    robot.add_cuboid(ir::Model::ROOT, vec3(0.0, 1.1, 0.0), vec3(0.6, 0.7, 0.35), blue);
    let head = robot.add_bone("head", ir::Model::ROOT, vec3(0.0, 1.5, 0.0));
    robot.add_cuboid(head, vec3(0.0, 1.68, 0.0), Vec3::splat(0.36), steel);
    robot.add_cuboid(head, vec3(0.0, 1.72, 0.17), vec3(0.28, 0.08, 0.06), Color::rgb(255, 200, 60));
    let limbs = [
        ("left arm", 0.41, 1.4),
        ("right arm", -0.41, 1.4),
        ("right leg", -0.16, 0.75),
        ("left leg", 0.16, 0.75),
    ];
    let limbs = limbs.map(|(name, x, y)| {
        let bone = robot.add_bone(name, ir::Model::ROOT, vec3(x, y, 0.0));
        robot.add_cuboid(bone, vec3(x, y - 0.36, 0.0), vec3(0.2, 0.76, 0.2), steel);
        bone
    });
    let swing = |bone, axis, angles: [f32; 5]| {
        Curve::rotations(bone, (0..5).map(|key| (key as f32 / 4.0, Quat::from_axis_angle(axis, angles[key]))))
    };
    let stride = |(&bone, angle): (_, f32)| swing(bone, Vec3::X, [0.0, angle, 0.0, -angle, 0.0]);
    let march = limbs.iter().zip([0.6, -0.6, 0.6, -0.6]).map(stride).collect();
    let wave = vec![swing(limbs[0], Vec3::Z, [2.2, 2.8, 2.2, 2.8, 2.2])];
    for (name, curves) in [("stand", Vec::new()), ("march", march), ("wave", wave)] {
        robot.mesh.clips.push(ir::Clip { name: name.into(), seconds: 1.0, curves });
    }
    robot
}

fn content(content: Content) -> Content {
    let floor = cylinder(3.0, 0.2).texture(checker(0xd8d2c4, 0xc4bdad)).tiled(1.5).at([0.0, -0.1, 0.0]);
    let torch =
        cylinder(0.04, 0.6).color(0x7a5230) + sphere(0.1).color(0xffa030).unlit().at([0.0, 0.35, 0.0]);
    content.level(floor).model("robot", robot()).model("torch", torch.turned_about([1.0, 0.0, 0.0], 60.0))
}

fn main() -> std::process::ExitCode {
    game!(Robot).content(content).main()
}
