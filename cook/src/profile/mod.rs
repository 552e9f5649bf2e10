//! What one device wants from the cooker. `docs/profiles.md` explains every key.

mod check;
mod game;
mod load;

use grapnel_hal::{Features, Filter, HazeCurve, Size, TextureFormat, VertexLayout};
use grapnel_scene::{Distances, Load, Tuning};
use serde::{Deserialize, Serialize};

pub use self::check::within;
pub use self::game::GameValues;
pub use self::load::ProfileError;

/// A device profile, as its TOML file has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    /// A built-in profile's name, or a file's without its extension.
    #[serde(skip)]
    pub name: String,
    /// What it shows on.
    pub screen: Screen,
    /// How the world's images are stored and read.
    pub textures: Textures,
    /// How the world's triangles are stored.
    pub cells: Cells,
    /// The reach of the levels of detail.
    pub distances: Distances,
    /// Haze, sky and post passes.
    pub air: Air,
    /// The skinned bodies.
    pub models: Models,
    /// What the interface and the sound can use.
    pub game: Game,
    /// What it can bear.
    pub limits: Limits,
}

/// The `[screen]` table.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Screen {
    /// Width and height in pixels.
    pub size: [u32; 2],
    /// The same of a second screen.
    pub second: Option<[u32; 2]>,
    /// Whether a window's size replaces `size`.
    pub follows_window: bool,
    /// Whether edges are multisampled.
    pub multisample: bool,
    /// Whether colour is 16-bit and dithered.
    pub dithered: bool,
}

/// The `[textures]` table.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Textures {
    /// For images whose alpha no surface uses.
    pub format: TextureFormat,
    /// For the others.
    pub alpha_format: TextureFormat,
    /// The longest side. A taller atlas is cut into square pages.
    pub side: u32,
    /// The most mip levels.
    pub levels: u32,
    /// How texels are read.
    pub filter: Sampling,
    /// Added to the mip level.
    pub mip_bias: f32,
}

/// A [`Filter`] as a profile spells it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs, reason = "they are those of `Filter`")]
pub enum Sampling {
    Nearest,
    Bilinear,
    Trilinear,
}

/// The `[cells]` table.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cells {
    /// A static layout.
    pub layout: VertexLayout,
    /// Metres along a near or middle cell.
    pub side: u32,
    /// Metres along a coarse cell.
    pub coarse_side: u32,
    /// The grid that positions snap to.
    pub steps_per_metre: u32,
    /// The most vertices in a near mesh, which is also the piece that is streamed.
    pub mesh_vertices: u32,
    /// About how many triangles are culled together.
    pub cluster_triangles: u32,
    /// Whether the level and skinned bodies get tables of the directions that each triangle shows from.
    #[serde(default)]
    pub sightlines: bool,
    /// Without `sightlines`, whether the scene works out the plane of each of their triangles as it loads them.
    #[serde(default)]
    pub triangle_planes: bool,
    /// Metres between the points at which a level's light is baked.
    #[serde(default = "usual_light_step")]
    pub light_step: f32,
}

fn usual_light_step() -> f32 {
    4.5
}

/// The `[air]` table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Air {
    /// How the air thickens.
    pub haze: Haze,
    /// Which post passes run.
    pub post: Vec<PostPass>,
    /// Texels around the sky.
    pub sky_side: u32,
    /// Corners around the sky.
    pub sky_segments: u32,
}

/// A [`HazeCurve`] as a profile spells it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "expected { density = … } or { start = …, end = … }")]
#[allow(missing_docs, reason = "they are those of `HazeCurve`")]
pub enum Haze {
    Squared { density: f32 },
    Linear { start: f32, end: f32 },
}

/// One of the post passes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs, reason = "they are those of `Features::POST`")]
pub enum PostPass {
    Bloom,
    Shafts,
    Grade,
    SpeedBlur,
}

/// The `[models]` table.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Models {
    /// A skinned layout.
    pub layout: VertexLayout,
}

/// The `[game]` table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Game {
    /// `single`, `dual` or `touch`.
    pub interface: String,
    /// How many sticks the pad has. Without it, the interface names two.
    pub sticks: Option<u32>,
    /// Samples a second.
    pub sound_rate: u32,
    /// Pixels in a unit of the interface, for each sheet of the font.
    pub font_scales: Vec<f32>,
    /// Texels along the map.
    pub map_side: u32,
}

/// The `[limits]` table.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Limits {
    /// The most that one frame gives the device.
    pub frame: Load,
    /// The part of that which is kept for the interface.
    pub interface: Load,
    /// The largest pack.
    pub pack_bytes: u32,
}

impl Profile {
    /// The values that the scene reads from the pack.
    pub fn tuning(&self) -> Tuning {
        let size = |[width, height]: [u32; 2]| Size::new(width, height);
        let feature = |pass: &PostPass| match pass {
            PostPass::Bloom => Features::BLOOM,
            PostPass::Shafts => Features::SHAFTS,
            PostPass::Grade => Features::GRADE,
            PostPass::SpeedBlur => Features::SPEED_BLUR,
        };
        Tuning {
            screen: size(self.screen.size),
            second_screen: self.screen.second.map(size),
            multisample: self.screen.multisample,
            dithered: self.screen.dithered,
            distances: self.distances,
            haze: match self.air.haze {
                Haze::Squared { density } => HazeCurve::Squared { density },
                Haze::Linear { start, end } => HazeCurve::Linear { start, end },
            },
            post: self.air.post.iter().map(feature).collect(),
            filter: match self.textures.filter {
                Sampling::Nearest => Filter::Nearest,
                Sampling::Bilinear => Filter::Bilinear,
                Sampling::Trilinear => Filter::Trilinear,
            },
            mip_bias: self.textures.mip_bias,
            limit: self.limits.frame,
            interface: self.limits.interface,
        }
    }

    /// A hash of its name and every value.
    pub fn hash(&self) -> blake3::Hash {
        blake3::hash(format!("{self:?}").as_bytes())
    }
}
