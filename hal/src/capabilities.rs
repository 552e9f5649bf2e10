//! How devices differ, as data.

use alloc::{string::String, vec::Vec};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use crate::{Canvas, Color, Size, TextureFormat, VertexLayout};

/// What a backend can draw, and how exactly.
#[derive(Debug, PartialEq, Serialize)]
pub struct Capabilities {
    /// The GPU, driver or model behind the backend, for people to read.
    pub adapter: String,
    /// Whether `finish` runs a model of the device, whose time says nothing about the device.
    pub modelled: bool,
    /// What it has beyond the core set.
    pub features: Features,
    /// Each at least as large as in [`Limits::CORE`].
    pub limits: Limits,
    /// How it rounds; the reference adopts this to predict its pictures.
    pub precision: Precision,
    /// The layouts it reads: at least `Static16` and one of `Skinned20` and `Batched28`. The device converts
    /// a mesh in any other to one of those, without loss.
    pub layouts: &'static [VertexLayout],
    /// The formats it reads: at least `Rgba8`, to which the device decodes any other.
    pub formats: &'static [TextureFormat],
    /// Whether every mesh and list goes through a [`Validated`](crate::Validated) in the backend, so that a device
    /// need not validate them too. It is false in a clone, which may come to describe another backend. So a
    /// wrapper that looks into the calls that it passes on should declare a clone of its inner backend's capabilities.
    #[serde(skip)]
    pub validates: bool,
}

impl Clone for Capabilities {
    fn clone(&self) -> Self {
        Self { adapter: self.adapter.clone(), validates: false, ..*self }
    }
}

impl Capabilities {
    /// The least that a backend may offer, and the place for a new one to start.
    pub fn core(adapter: impl Into<String>) -> Self {
        Self {
            adapter: adapter.into(),
            modelled: false,
            features: Features::empty(),
            limits: Limits::CORE,
            precision: Precision::FULL,
            layouts: &[VertexLayout::Static16, VertexLayout::Skinned20],
            formats: &[TextureFormat::Rgba8],
            validates: false,
        }
    }

    /// Every feature, at the largest limits and full precision.
    pub fn full(adapter: impl Into<String>) -> Self {
        Self { features: Features::all(), limits: Limits::MAX, ..Self::core(adapter) }
    }
}

bitflags::bitflags! {
    /// The optional parts of the command list. All else is the core set, which every backend draws.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Features: u32 {
        /// [`Target::multisample`](crate::Target::multisample).
        const MULTISAMPLE = 1 << 0;
        /// [`HazeCurve::Squared`](crate::HazeCurve::Squared).
        const SQUARED_HAZE = 1 << 1;
        /// [`Screen::Second`](crate::Screen::Second).
        const SECOND_SCREEN = 1 << 2;
        /// [`Screen::RightEye`](crate::Screen::RightEye).
        const STEREO = 1 << 3;
        /// [`Post::bloom`](crate::Post::bloom).
        const BLOOM = 1 << 4;
        /// [`Post::shafts`](crate::Post::shafts).
        const SHAFTS = 1 << 5;
        /// [`Post::grade`](crate::Post::grade).
        const GRADE = 1 << 6;
        /// [`Post::speed_blur`](crate::Post::speed_blur).
        const SPEED_BLUR = 1 << 7;
        /// [`Style::snap`](crate::Style::snap).
        const SNAP = 1 << 8;
        /// [`Style::affine`](crate::Style::affine).
        const AFFINE = 1 << 9;
        /// [`Style::swell`](crate::Style::swell).
        const SWELL = 1 << 10;
        /// [`Style::ramp`](crate::Style::ramp).
        const RAMP = 1 << 11;
        /// [`Canvas`](crate::Canvas).
        const CANVAS = 1 << 12;
        /// [`Canvas::dither`](crate::Canvas::dither).
        const CANVAS_DITHER = 1 << 13;
        /// [`Command::Picks`](crate::Command::Picks).
        const PICKS = 1 << 14;
    }
}

impl Features {
    /// All four post passes.
    pub const POST: Self = Self::BLOOM.union(Self::SHAFTS).union(Self::GRADE).union(Self::SPEED_BLUR);
    /// All four fields of a style.
    pub const STYLE: Self = Self::SNAP.union(Self::AFFINE).union(Self::SWELL).union(Self::RAMP);
    /// All that only the looks use: styles and the canvas.
    pub const LOOKS: Self = Self::STYLE.union(Self::CANVAS).union(Self::CANVAS_DITHER);
}

// Stored by name. The `serde` feature of bitflags is avoided: it would make every user of bitflags need an
// allocator, which breaks crates that are also built as static libraries.
impl Serialize for Features {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.iter_names().map(|(name, _)| name).collect::<Vec<_>>().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Features {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let unknown = |name| D::Error::custom(format_args!("unknown feature {name}"));
        let names = Vec::<String>::deserialize(deserializer)?;
        names.into_iter().map(|name| Self::from_name(&name).ok_or_else(|| unknown(name))).collect()
    }
}

/// The largest things that a backend takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// Width and height of a target, in pixels.
    pub target: Size,
    /// The longer side of a texture, in texels.
    pub texture_side: u32,
    /// Vertices in one mesh, or in one draw of per-frame geometry.
    pub vertices: u32,
    /// Bones in one draw.
    pub bones: u32,
}

impl Limits {
    /// What every backend takes.
    pub const CORE: Self =
        Self { target: Size::new(320, 240), texture_side: 512, vertices: 64_000, bones: 24 };
    /// What no backend exceeds.
    pub const MAX: Self =
        Self { target: Size::new(8192, 8192), texture_side: 4096, vertices: 65_536, bones: 64 };
}

/// The ways in which correct backends draw the same list differently.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Precision {
    /// What a pixel is rounded to each time it is written.
    pub color: ColorDepth,
    /// Bits in the depth buffer.
    pub depth_bits: u8,
    /// Vertices snap to a grid of 2^−n pixels; from 4 to 8.
    pub subpixel_bits: u8,
    /// Which edges of a view's triangles own the samples that lie exactly on them. Quads are always top-left.
    pub fill_rule: FillRule,
    /// Whether vertex colour is interpolated with perspective, like texture coordinates, or linearly on screen.
    pub perspective_color: bool,
    /// Triangles are cut to this many pixels from the viewport's centre, as [`Polygon`](crate::Polygon) describes.
    /// That shows only in what is interpolated linearly on screen; `None` where nothing is.
    pub guard_band: Option<u16>,
    /// Where the haze curve is evaluated.
    pub haze: HazeSampling,
    /// How a pixel's footprint on the texture is measured.
    pub footprint: Footprint,
    /// Whether a mip chain is continued to 1 × 1 with [`Image::halved`](crate::Image::halved), because the
    /// device cannot stop at the last level given.
    pub completes_mips: bool,
}

impl Precision {
    /// A desktop GPU.
    pub const FULL: Self = Self {
        color: ColorDepth::Rgb8,
        depth_bits: 24,
        subpixel_bits: 8,
        fill_rule: FillRule::TopLeft,
        perspective_color: true,
        guard_band: None,
        haze: HazeSampling::PerPixel,
        footprint: Footprint::Length,
        completes_mips: false,
    };
}

/// Which edges of a triangle own the samples that lie exactly on them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FillRule {
    /// Those on its left, and a level one on top.
    TopLeft,
    /// Those underneath it, and an upright one on its right: the top-left rule of a screen that is mounted sideways.
    BottomRight,
}

/// The depth of a target's pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ColorDepth {
    /// Eight bits a channel.
    Rgb8,
    /// [`Self::Rgb`] with 5, 6 and 5 bits.
    Rgb565 {
        /// All zero for no dither.
        dither: [[i8; 4]; 4],
    },
    /// After blending, `dither[y % 4][x % 4]` is added to each 8-bit channel, which is then clamped and
    /// [cut](Self::cut). A clear is cut without dither.
    Rgb {
        /// The bits of red, green and blue. More than 8 count as 8, and none as 1.
        bits: [u8; 3],
        /// All zero for no dither.
        dither: [[i8; 4]; 4],
    },
}

impl ColorDepth {
    /// 16 bits with an ordered dither.
    pub const DITHERED: Self = Self::Rgb565 { dither: Canvas::DITHER };

    /// This many bits of red, green and blue, with no dither.
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self::Rgb { bits: [red, green, blue], dither: [[0; 4]; 4] }
    }

    /// The bits of red, green and blue; each from 1 to 8.
    pub fn bits(self) -> [u8; 3] {
        match self {
            Self::Rgb8 => [8; 3],
            Self::Rgb565 { .. } => [5, 6, 5],
            Self::Rgb { bits, .. } => bits.map(|bits| bits.clamp(1, 8)),
        }
    }

    /// What is added before a cut, by row and then column; `None` if that is all zero.
    pub fn dither(self) -> Option<[[i8; 4]; 4]> {
        let (Self::Rgb565 { dither } | Self::Rgb { dither, .. }) = self else { return None };
        (dither != [[0; 4]; 4]).then_some(dither)
    }

    /// Whether it stores every 8-bit colour as it is.
    pub fn is_exact(self) -> bool {
        self.bits() == [8; 3] && self.dither().is_none()
    }

    /// `color` as it is read back: each channel keeps its high bits, which are repeated to fill the low ones.
    #[inline]
    pub fn cut(self, color: Color) -> Color {
        let cut = |channel: u8, bits: u8| {
            let high = channel & u8::MAX << (8 - bits);
            (0..8).step_by(bits.into()).fold(0, |all, shift| all | high >> shift)
        };
        let [red, green, blue] = self.bits();
        Color::rgba(cut(color.r, red), cut(color.g, green), cut(color.b, blue), color.a)
    }
}

/// Where the haze curve is evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum HazeSampling {
    /// At each pixel's depth.
    PerPixel,
    /// At each vertex before clipping, then interpolated with perspective.
    PerVertex,
    /// At each vertex without clamping, then interpolated linearly on screen and clamped at each pixel.
    ScreenLinear,
}

/// The size of a pixel in texels, from the steps in U and V to the next pixel across and the next one down.
/// Its base-2 logarithm plus the material's bias is the mip level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Footprint {
    /// The length of the longer step.
    Length,
    /// The largest of the steps' four components.
    LargestComponent,
    /// The larger of the step in U across and the step in V down. Its logarithm is taken as a straight line
    /// between powers of two.
    AlongAxes,
    /// The longest of the two steps and of 11/16 of their sum and their difference, where a length is the
    /// larger component plus 11/32 of the smaller.
    Octagonal,
}
