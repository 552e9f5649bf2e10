//! A sunny yard with a closed shed, and the models that stand in it.

use std::sync::LazyLock;

use glam::{Quat, Vec3, vec3};
use grapnel_cook::ir::{self, Vertex};
use grapnel_cook::shapes::cuboid;
use grapnel_cook::{Content, Profile};
use grapnel_hal::{Color, CommandList, Device, Image};
use grapnel_scene::{Camera, Frame, Load, Model, Pack, Scene, Shot};
use grapnel_sim::animation::Curve;
use grapnel_soft::Soft;
use image::{Rgba, RgbaImage};

pub const RED: Color = Color::rgb(220, 0, 0);
pub const GREEN: Color = Color::rgb(0, 220, 0);
pub const BLUE: Color = Color::rgb(0, 0, 220);
/// The middle of the shed's floor. The shed is 8 m a side.
pub const SHED: Vec3 = vec3(12.0, 0.0, 12.0);
/// The Z of the face of a wall across the yard.
pub const WALL: f32 = -12.0;

pub static PSP: LazyLock<Pack> = LazyLock::new(|| cook("psp"));

pub fn cook(profile: &str) -> Pack {
    let mut level = cuboid([48.0, 1.0, 48.0]).at([0.0, -0.5, 0.0]);
    let boxes = [
        (vec3(16.0, 4.0, 1.0), vec3(0.0, 2.0, WALL - 0.5)),
        (vec3(8.5, 0.5, 8.5), SHED + Vec3::Y * 3.25),
        (vec3(8.5, 3.0, 0.5), SHED + vec3(0.0, 1.5, 4.0)),
        (vec3(8.5, 3.0, 0.5), SHED + vec3(0.0, 1.5, -4.0)),
        (vec3(0.5, 3.0, 8.5), SHED + vec3(4.0, 1.5, 0.0)),
        (vec3(0.5, 3.0, 8.5), SHED + vec3(-4.0, 1.5, 0.0)),
    ];
    for (size, center) in boxes {
        level += cuboid(size).at(center);
    }
    // A sprite whose sides are no powers of two, and whose left half is clear.
    let flag = RgbaImage::from_fn(20, 10, |x, _| Rgba([0, 220, 0, if x < 10 { 0 } else { 255 }]));
    let content = Content::new()
        .level(level.color(0xb0b0b0))
        .model("robot", robot())
        .model("ball", ball())
        .model("crate", cuboid([0.3; 3]).color(0x0000dc))
        .sprite("flag", flag);
    content.cook(&Profile::named(profile).unwrap(), &|_| ()).unwrap().pack
}

/// A red body with a green arm that points to +X, and that its one clip raises in a second. A morph target widens its foot.
pub fn robot() -> ir::Model {
    let mut robot = ir::Model::default();
    robot.add_cuboid(ir::Model::ROOT, Vec3::Y * 0.75, vec3(0.5, 1.5, 0.5), RED);
    let arm = robot.add_bone("arm", ir::Model::ROOT, vec3(0.35, 1.3, 0.0));
    robot.add_cuboid(arm, vec3(0.85, 1.3, 0.0), vec3(1.0, 0.2, 0.2), GREEN);
    robot.add_bone("hand", arm, vec3(1.35, 1.3, 0.0));
    let raise = Curve::rotations(arm, [(0.0, Quat::IDENTITY), (1.0, Quat::from_rotation_z(1.57))]);
    robot.mesh.clips.push(ir::Clip { name: "raise".into(), seconds: 1.0, curves: vec![raise] });
    robot.add_morph_target("stout", |place| if place.y < 0.5 { place * vec3(2.0, 1.0, 2.0) } else { place });
    robot
}

/// A red ball of 3,968 triangles, a metre across, that rests on the origin.
pub fn ball() -> ir::Model {
    const SIDES: u32 = 64;
    let vertex = |around: u32, up: u32| {
        let turn = std::f32::consts::TAU / SIDES as f32;
        let normal = match up {
            0 => Vec3::NEG_Y,
            32 => Vec3::Y,
            _ => grapnel_sim::math::direction((around % SIDES) as f32 * turn, (up as f32 - 16.0) * turn),
        };
        Vertex { position: (normal + Vec3::Y) * 0.5, normal, color: RED.to_array(), ..Vertex::default() }
    };
    let mut ball = ir::Model::default();
    for (x, y) in (0..SIDES).flat_map(|x| (0..32).map(move |y| (x, y))) {
        let [a, b, c, d] = [vertex(x, y), vertex(x + 1, y), vertex(x + 1, y + 1), vertex(x, y + 1)];
        let halves = [[a, b, c], [a, c, d]].into_iter();
        ball.add_triangles(ir::Model::ROOT, 0, halves.filter(|[a, b, c]| a != b && b != c));
    }
    ball
}

/// A pack on a device, with its models.
pub struct Yard {
    pub device: Device<Box<dyn grapnel_hal::Backend>>,
    pub scene: Scene,
    pub list: CommandList,
    pub robot: Model,
    pub ball: Model,
    pub block: Model,
}

impl Yard {
    pub fn new() -> Self {
        Self::on(&PSP, Box::new(Soft::new()))
    }

    pub fn on(pack: &Pack, backend: Box<dyn grapnel_hal::Backend>) -> Self {
        let mut device = Device::new(backend);
        let scene = Scene::new(pack.clone(), &mut device).unwrap();
        let [robot, ball, block] = ["robot", "ball", "crate"].map(|name| scene.model(name).unwrap());
        Self { device, scene, list: CommandList::default(), robot, ball, block }
    }

    /// A view from 3.5 m in front of a place.
    pub fn shot(&self, place: Vec3) -> Shot {
        let camera = Camera::look_at(place + vec3(0.0, 1.8, 3.5), place + Vec3::Y * 1.1, 1.0);
        Shot { post: false, ..Shot::new(camera, self.scene.pack().tuning().screen) }
    }

    /// Builds a frame. `fill` gets the robot, the ball and the crate.
    pub fn build(&mut self, shot: &Shot, fill: impl FnOnce(&mut Frame, [&Model; 3])) {
        let mut frame = self.scene.frame(&mut self.list, shot);
        fill(&mut frame, [&self.robot, &self.ball, &self.block]);
        frame.end();
        self.scene.finish(&mut self.list);
    }

    /// Builds and draws the view of a place.
    pub fn draw(&mut self, place: Vec3, fill: impl FnOnce(&mut Frame, [&Model; 3])) -> Image {
        self.build(&self.shot(place), fill);
        self.picture()
    }

    pub fn picture(&mut self) -> Image {
        crate::picture(&mut self.device, &self.list)
    }

    pub fn load(&self) -> Load {
        crate::load(&self.list, &self.device)
    }
}

/// The pixels that have nearly the hue of `color`, which is pure red, green or blue.
pub fn pixels_of(picture: &Image, color: Color) -> Vec<(u32, u32)> {
    let width = picture.size().width;
    let matches = |pixel: &Color| pixel.to_vec3().normalize_or_zero().dot(color.to_vec3().normalize()) > 0.97;
    let found = (0..).zip(picture.pixels()).filter(|(_, pixel)| matches(pixel));
    found.map(|(index, _)| (index % width, index / width)).collect()
}

/// The mean place of those pixels.
pub fn middle_of(picture: &Image, color: Color) -> glam::Vec2 {
    let pixels = pixels_of(picture, color);
    assert!(!pixels.is_empty(), "nothing is {color:?}");
    pixels.iter().map(|&(x, y)| glam::vec2(x as f32, y as f32)).sum::<glam::Vec2>() / pixels.len() as f32
}
