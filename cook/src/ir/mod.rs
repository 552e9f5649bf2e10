//! The world as every source hands it to the passes: floats, full-size images, no device in sight.

mod model;
mod surface;

use glam::{Vec2, Vec3, Vec3Swizzles, vec3};
use grapnel_scene::Sphere;
pub use grapnel_scene::model::stored::Binding;
use grapnel_scene::pack::Marker;
use grapnel_scene::pvs::Fork;
pub use grapnel_sim::world::Stand;
use image::RgbaImage;

pub use self::model::*;
pub use self::surface::*;

/// A whole world before cooking.
#[derive(Clone, Debug, Default)]
pub struct World {
    /// Source images, named by [`Surface::texture`].
    pub textures: Vec<Texture>,
    /// Surface descriptions, named by [`Patch::surface`].
    pub surfaces: Vec<Surface>,
    /// Everything that is drawn and does not move.
    pub patches: Vec<Patch>,
    /// Whether the cooker makes the levels of detail, from the [`Level::Near`] patches.
    pub automatic_detail: bool,
    /// How the bake cuts the patches where their light changes. Without this they stay as they are.
    pub refinement: Option<crate::bake::Refinement>,
    /// Everything that is solid, counter-clockwise from outside. The same for every profile.
    pub collision: Vec<[Vec3; 3]>,
    /// Simple shapes that cast the baked shadows; only their fronts stop light. When there are none, the
    /// opaque [`Level::Near`] patches cast them, with both sides.
    pub shadow_casters: Vec<[Vec3; 3]>,
    /// Where a visitor starts.
    pub spawn: Stand,
    /// Stored at the end of the collision world, for [`game_bytes`](grapnel_sim::World::game_bytes) to give back.
    pub game_bytes: Vec<u8>,
    /// What the map shows, if not all that is solid.
    pub map_area: Option<MapArea>,
    /// Sun and sky.
    pub daylight: Daylight,
    /// The source's own fog, in place of the profile's haze.
    pub fog: Option<Fog>,
    /// The surface through which the sky shows, hiding whatever lies behind it.
    pub sky_surface: Option<usize>,
    /// The source's own sky, in place of one made from `daylight`.
    pub sky_box: Option<SkyBox>,
    /// An encoded [`Hull`](grapnel_sim::walker::Hull), which stops the viewer's walker in place of `collision`.
    pub hull: Option<Vec<u8>>,
    /// The same for a player who crouches. It is not put in the pack.
    pub crouch_hull: Option<Vec<u8>>,
    /// A tree from its first plane, whose leaves are −3 in water, −4 in slime and −5 in lava. It is not put in the pack.
    pub liquids: Vec<grapnel_sim::walker::Plane>,
    /// What can be seen from where, if the source knows.
    pub rooms: Option<Rooms>,
    /// What is drawn and moves, on the world's own surfaces. It becomes the model called "figure".
    pub figure: Option<SkinnedMesh>,
    /// The places that its author has named.
    pub markers: Vec<Marker>,
    /// The parts of a map that markers place.
    pub brushes: Vec<Brush>,
    /// How the viewer shows it. Without this it is taken for open country, whose roofs hide all that is under them.
    pub showing: Option<Showing>,
}

/// A brush entity, in metres from its marker.
#[derive(Clone, Debug)]
pub struct Brush {
    /// Its name in the pack.
    pub name: String,
    /// What is drawn of it, on the world's own surfaces and with its light in its colours.
    pub mesh: Option<SkinnedMesh>,
    /// All its faces.
    pub collision: Vec<[Vec3; 3]>,
}

/// Air that hides what is far away.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    /// Its colour, sRGB.
    pub color: [u8; 3],
    /// How it thickens, in metres.
    pub curve: grapnel_hal::HazeCurve,
}

/// A square of the ground.
#[derive(Clone, Copy, Debug)]
pub struct MapArea {
    /// The X and Z of its middle.
    pub centre: Vec2,
    /// Metres along its side.
    pub side: f32,
}

impl MapArea {
    /// The square that holds `places`, made a little over `margin` metres wider.
    pub fn around(places: impl Iterator<Item = Vec3> + Clone, margin: f32) -> Self {
        let places = places.map(|place| place.xz());
        let low = places.clone().reduce(Vec2::min).unwrap_or_default();
        let high = places.reduce(Vec2::max).unwrap_or_default();
        Self { centre: low.midpoint(high), side: (high - low).max_element() * 1.03 + margin }
    }
}

/// How the viewer starts.
#[derive(Clone, Copy, Debug)]
pub struct Showing {
    /// Whether it circles the world rather than walking in it.
    pub orbits: bool,
    /// Holds everything.
    pub focus: Sphere,
}

/// What lies around a world, as the inside of a cube.
#[derive(Clone, Debug)]
pub struct SkyBox {
    /// Toward +X, −X, −Z, +Z, +Y and −Y. None is empty.
    pub faces: [RgbaImage; 6],
}

impl SkyBox {
    /// The point of the cube from −1 to 1 that `face` shows at `uv`.
    pub fn direction(face: usize, uv: Vec2) -> Vec3 {
        let (right, up) = (uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0);
        let sides = [[1.0, up, right], [-1.0, up, -right], [right, up, -1.0], [-right, up, 1.0]];
        sides
            .get(face)
            .copied()
            .unwrap_or(if face == 4 { [-up, 1.0, right] } else { [up, -1.0, right] })
            .into()
    }
}

/// A division of space into rooms.
#[derive(Clone, Debug)]
pub struct Rooms {
    /// The tree that finds a point's room, from its root.
    pub forks: Vec<Fork>,
    /// For each room, a bit for each room that may be seen from it.
    pub sees: Vec<Vec<u8>>,
}

/// How much detail a patch has, from most to least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// Jetties, chimneys and finely lit ground.
    Near,
    /// Walls and roofs.
    Middle,
    /// The simplest shape of each building.
    Far,
    /// Runs of buildings as single masses; it is drawn in a world that has no [`Level::Far`].
    Horizon,
}

/// One object at one level of detail. Each level describes the whole world by itself.
#[derive(Clone, Debug)]
pub struct Patch {
    /// Index into [`World::surfaces`].
    pub surface: usize,
    /// The level it belongs to.
    pub level: Level,
    /// Decides its cell. Patches that stand in for one another have anchors in the same cell of the
    /// coarser level, so an object is never drawn twice or not at all.
    pub anchor: Vec3,
    /// Its corners.
    pub vertices: Vec<Vertex>,
    /// Counter-clockwise triangles.
    pub triangles: Vec<[u32; 3]>,
}

/// A corner of a [`Patch`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vertex {
    /// Metres, in the world.
    pub position: Vec3,
    /// Unit length.
    pub normal: Vec3,
    /// Origin top left; one unit spans the whole image.
    pub uv: Vec2,
    /// Before the bake an sRGB tint and alpha; after it the lit colour, sRGB-encoded at half scale.
    pub color: [u8; 4],
}

/// The light of a world. Colours are linear unless they say otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Daylight {
    /// Unit vector toward the sun.
    pub to_sun: Vec3,
    /// Light on a surface that faces the sun.
    pub sun: Vec3,
    /// Ambient light on a surface that faces up.
    pub above: Vec3,
    /// Ambient light on a surface that faces down.
    pub below: Vec3,
    /// The sky overhead, sRGB.
    pub zenith: [u8; 3],
    /// The sky at the horizon and the haze, sRGB.
    pub haze: [u8; 3],
    /// The glow around the sun, sRGB.
    pub glow: [u8; 3],
}

impl Daylight {
    /// A white noon, which leaves colours as their author chose them.
    pub const NOON: Self = Self {
        to_sun: vec3(-0.42, 0.7, 0.577_581),
        sun: vec3(0.62, 0.59, 0.53),
        above: vec3(0.44, 0.47, 0.54),
        below: vec3(0.36, 0.34, 0.32),
        zenith: [84, 134, 200],
        haze: [200, 210, 222],
        glow: [255, 240, 210],
    };
}
