//! A small world with every kind of surface, whose levels of detail differ in colour.

use std::sync::LazyLock;

use glam::{Vec2, Vec3};
use grapnel_cook::ir::{Alpha, Daylight, Level, Patch, Surface, Texture, Vertex, World};
use grapnel_cook::{CookError, Cooked, Profile, Source, cook};
use grapnel_scene::Pack;
use image::{Rgba, RgbaImage};

/// Near cells are red, middle ones green and coarse ones blue.
const LEVELS: [(Level, [u8; 4], usize); 3] = [
    (Level::Near, [128, 0, 0, 255], 20),
    (Level::Middle, [0, 128, 0, 255], 4),
    (Level::Horizon, [0, 0, 128, 255], 1),
];
/// The ground's tiles do not line up with the cells or the position grid.
const TILE: f32 = 63.93;

pub static PACK: LazyLock<Pack> = LazyLock::new(|| cooked(&profile(), whole_world()).unwrap().pack);

/// The same with no tables, so that the scene finds its triangles' planes.
pub static PLANES_PACK: LazyLock<Pack> = LazyLock::new(|| {
    let mut profile = profile();
    (profile.cells.sightlines, profile.cells.triangle_planes) = (false, true);
    cooked(&profile, whole_world()).unwrap().pack
});

pub fn profile() -> Profile {
    let (mut profile, vita) = (Profile::named("n3ds").unwrap(), Profile::named("vita").unwrap());
    (profile.textures.side, profile.cells.mesh_vertices, profile.game.map_side) = (1024, 4096, 8);
    (profile.air.post, profile.air.sky_side, profile.screen.multisample) = (vita.air.post, 64, true);
    profile
}

pub fn cooked(profile: &Profile, world: World) -> Result<Cooked, CookError> {
    cook(
        profile,
        || Source { name: "hamlet".into(), hash: blake3::hash(b"hamlet"), world, lit: true },
        &|_| (),
    )
}

pub fn whole_world() -> World {
    world(&LEVELS)
}

/// The hamlet with only its most detailed level.
pub fn plain_world() -> World {
    world(&LEVELS[..1])
}

fn world(levels: &[(Level, [u8; 4], usize)]) -> World {
    let bars = RgbaImage::from_fn(600, 20, |x, _| Rgba([255, 255, 0, if x < 300 { 255 } else { 0 }]));
    let fence = Surface {
        texture: Some(0),
        alpha: Alpha::CutOut,
        two_sided: true,
        scroll: Vec2::X * 0.5,
        ..Surface::default()
    };
    let mut world = World {
        textures: vec![Texture { image: bars, ..Default::default() }],
        surfaces: vec![Surface::default(), fence, Surface { alpha: Alpha::Blended, ..Surface::default() }],
        collision: vec![[Vec3::ZERO, Vec3::Z, Vec3::X]],
        daylight: Daylight {
            to_sun: Vec3::Y,
            zenith: [200; 3],
            haze: [200; 3],
            glow: [200; 3],
            ..Daylight::default()
        },
        ..World::default()
    };
    for &(level, color, steps) in levels {
        let mut face = |surface, color, corner: Vec3, across: Vec3, up: Vec3, steps: usize| {
            let vertex = |i: usize| {
                let uv = Vec2::new((i % (steps + 1)) as f32, (i / (steps + 1)) as f32) / steps as f32;
                Vertex { position: corner + across * uv.x + up * uv.y, normal: Vec3::Y, uv: uv - 7.0, color }
            };
            let quad = |i: usize| {
                let (low, row) = ((i + i / steps) as u32, steps as u32 + 1);
                [[low, low + 1, low + row], [low + 1, low + row + 1, low + row]]
            };
            let (vertices, triangles) =
                ((0..(steps + 1).pow(2)).map(vertex), (0..steps * steps).flat_map(quad));
            let anchor = corner + (across + up) * 0.5;
            world.patches.push(Patch {
                surface,
                level,
                anchor,
                vertices: vertices.collect(),
                triangles: triangles.collect(),
            });
        };
        for (x, z) in (-6..6).flat_map(|x| (-6..6).map(move |z| (x as f32, z as f32))) {
            face(0, color, Vec3::new(x, 0.0, z) * TILE, Vec3::Z * TILE, Vec3::X * TILE, steps);
        }
        // A barn, 40 m wide, 12 m high and 10 m deep, whose front is at Z = −200.
        let (corner, wide, high, deep) =
            (Vec3::new(10.0, 0.0, -200.0), Vec3::X * 40.0, Vec3::Y * 12.0, Vec3::Z * -10.0);
        let sides = [
            (Vec3::ZERO, wide, high),
            (wide, deep, high),
            (deep, high, wide),
            (Vec3::ZERO, high, deep),
            (high, wide, deep),
        ];
        sides.into_iter().for_each(|(from, across, up)| face(0, color, corner + from, across, up, 1));
        face(1, [128, 128, 128, 255], Vec3::new(200.0, 0.0, 200.0), Vec3::X * 8.0, Vec3::Y * 8.0, 1);
        face(2, [0, 0, 0, 128], Vec3::new(220.0, 0.0, 200.0), Vec3::X * 8.0, Vec3::Y * 8.0, 1);
    }
    world
}
