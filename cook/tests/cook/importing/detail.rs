//! Levels whose levels of detail the cooker makes.

mod limits;
mod packs;
mod pictures;

use std::sync::LazyLock;

use glam::{Vec2, Vec3, vec3};
use grapnel_cook::ir::{Alpha, Daylight, Level, Patch, Rooms, Surface, Texture, Vertex, World};
use grapnel_cook::{Content, CookError, Source};
use grapnel_hal::{Bytes, Capabilities, Color, CommandList, Features, FrameVertex, Material, Recorder, Size};
use grapnel_scene::pack::{Meshlet, Tier};
use grapnel_scene::pvs::Fork;
use grapnel_scene::stream::{self, Answer, Memory, Read};
use grapnel_scene::{Camera, Load, Scene, Shot, Visibility};
use grapnel_sim::animation::Transform;
use image::{Rgba, RgbaImage};

use super::*;
use crate::hamlet::cooked;
use crate::{frame, load, picture};

const RED: [u8; 4] = [128, 0, 0, 255];
const GREEN: [u8; 4] = [0, 128, 0, 255];

/// A sheet of `steps` squares each way, whose corners `place` puts for U and V from 0 to 1.
fn sheet(surface: usize, steps: u32, color: [u8; 4], place: impl Fn(f32, f32) -> Vec3) -> Patch {
    let row = steps + 1;
    let vertex = |index: u32| {
        let uv = Vec2::new((index % row) as f32, (index / row) as f32) / steps as f32;
        Vertex { position: place(uv.x, uv.y), normal: Vec3::Y, uv, color }
    };
    let square = |index: u32| {
        let low = index + index / steps;
        [[low, low + 1, low + row + 1], [low, low + row + 1, low + row]]
    };
    Patch {
        surface,
        level: Level::Near,
        anchor: Vec3::ZERO,
        vertices: (0..row * row).map(vertex).collect(),
        triangles: (0..steps * steps).flat_map(square).collect(),
    }
}

/// A rectangle that faces +Z.
fn panel(surface: usize, color: [u8; 4], center: Vec3, size: Vec2) -> Patch {
    sheet(surface, 1, color, |u, v| center + ((Vec2::new(u, v) - 0.5) * size).extend(0.0))
}

fn ball(center: Vec3, radius: f32, steps: u32) -> Patch {
    sheet(0, steps, RED, |u, v| {
        let (around, up) = ((u % 1.0) * std::f32::consts::TAU, (v - 0.5) * std::f32::consts::PI);
        let ring = if v % 1.0 == 0.0 { 0.0 } else { up.cos() };
        center + vec3(around.sin() * ring, up.sin(), around.cos() * ring) * radius
    })
}

/// Green hills, `side` metres across.
fn hills(side: f32, steps: u32) -> Patch {
    sheet(0, steps, GREEN, |u, v| {
        vec3(u - 0.5, 0.012 * ((u * 41.0).sin() * (v * 37.0).cos() - 1.0), 0.5 - v) * side
    })
}

fn level(patches: Vec<Patch>) -> World {
    World {
        patches,
        surfaces: vec![Surface::default()],
        automatic_detail: true,
        collision: vec![[Vec3::ZERO, Vec3::Z, Vec3::X]],
        daylight: Daylight { zenith: [0, 0, 255], haze: [0, 0, 255], glow: [0, 0, 255], ..Daylight::NOON },
        ..World::default()
    }
}

/// `name`, made quick to cook, with a frame of this many triangles.
fn profile(name: &str, triangles: u32) -> Profile {
    let mut profile = Profile::named(name).unwrap();
    profile.limits.frame.triangles = triangles;
    profile.limits.interface.triangles = 0;
    profile.air.sky_side = 32;
    profile.game.map_side = 8;
    profile
}

fn open(pack: &Pack) -> (Device<Soft>, Scene) {
    let mut device = Device::new(Soft::new());
    let scene = Scene::new(pack.clone(), &mut device).unwrap();
    (device, scene)
}

fn view(pack: &Pack, camera: Camera) -> Image {
    let (mut device, mut scene) = open(pack);
    let list = frame(&mut scene, camera);
    picture(&mut device, &list)
}

fn pixels(image: &Image) -> impl Iterator<Item = Color> {
    let Size { width, height } = image.size();
    (0..width * height).map(move |index| image[(index % width, index / width)])
}

fn is_red(color: Color) -> bool {
    color.r > color.g.max(color.b)
}

/// Hills with 144 balls on them: 90,000 triangles.
fn park() -> World {
    let place = |index: i32| vec3((index % 12 - 6) as f32 * 3.0, 1.0, (index / 12) as f32 * -3.0);
    level((0..144).map(|index| ball(place(index), 0.5, 16)).chain([hills(100.0, 100)]).collect())
}

static PARK: LazyLock<Pack> = LazyLock::new(|| cooked(&profile("psp", 12_000), park()).unwrap().pack);

fn in_the_park() -> Camera {
    Camera::look_at(vec3(0.3, 1.7, 2.0), vec3(0.0, 1.0, -8.0), 1.0)
}

/// `world` with a blended green cube, a metre across, and an opaque one.
fn with_cubes(mut world: World, profile: &Profile) -> Pack {
    for surface in &mut world.surfaces {
        surface.unlit = true;
    }
    let mut cube = ir::Model::default();
    cube.add_cuboid(ir::Model::ROOT, Vec3::ZERO, Vec3::ONE, Color::rgb(0, 220, 0));
    let mut glass = cube.clone();
    glass.surfaces[0].alpha = Alpha::Blended;
    let content = Content::new().world(world).model("cube", cube).model("glass", glass);
    content.cook(profile, &|_| ()).unwrap().pack
}
