//! The GE's commands. A word is an opcode in its top byte and a 24-bit argument.

use grapnel_hal::VertexLayout;

/// A command, or the register that it sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Op(pub u8);

impl Op {
    /// The `n`th register of a row of them.
    pub const fn plus(self, n: usize) -> Self {
        Self(self.0 + n as u8)
    }

    /// The word that gives it `argument`.
    pub const fn word(self, argument: u32) -> u32 {
        (self.0 as u32) << 24 | argument & 0xff_ffff
    }
}

macro_rules! ops {
    ($($name:ident = $code:literal $(* $count:literal)?: $doc:literal,)*) => {
        impl Op {
            $(#[doc = $doc] pub const $name: Self = Self($code);)*

            /// Each row of commands that the backend uses: its name, its first opcode and its length.
            pub const ROWS: &[(&str, Self, usize)] = &[$((stringify!($name), Self::$name, 1 $(* $count)?),)*];
        }
    };
}

ops! {
    VERTEX_ADDRESS = 0x01: "The low 24 bits of the vertices' address.",
    INDEX_ADDRESS = 0x02: "The low 24 bits of the indices' address, which each draw advances.",
    PRIMITIVE = 0x04: "Draws: the kind at bit 16 and the vertex count.",
    END = 0x0c: "Stops reading the list.",
    FINISH = 0x0f: "Signals that the list is done.",
    BASE = 0x10: "The high bits of the next addresses, at bit 16.",
    VERTEX_TYPE = 0x12: "See [`vertex_type`].",
    ADDRESS_OFFSET = 0x13: "Added to addresses, times 256.",
    REGION = 0x15 * 2: "The corners of the drawing region: Y at bit 10, and X.",
    LIGHTING = 0x17: "On or off.",
    LIGHT = 0x18 * 4: "Each light, on or off.",
    DEPTH_CLIP = 0x1c: "Whether triangles are cut at the near plane, rather than dropped.",
    CULLING = 0x1d: "On or off.",
    TEXTURING = 0x1e: "On or off.",
    FOG = 0x1f: "On or off.",
    DITHERING = 0x20: "On or off.",
    BLENDING = 0x21: "On or off.",
    ALPHA_TESTING = 0x22: "On or off.",
    DEPTH_TESTING = 0x23: "On or off.",
    OTHER_TESTS = 0x24 * 5: "Stencil, antialiasing, patch culling, colour test and logic operation, on or off.",
    BONE_NUMBER = 0x2a: "Where the next bone element goes: twelve to a bone.",
    BONE_DATA = 0x2b: "One element, by columns.",
    MORPH_WEIGHT = 0x2c * 8: "Each morph target's share of a vertex, as a float.",
    WORLD_NUMBER = 0x3a: "Where the next element of the 4 × 3 world matrix goes.",
    WORLD_DATA = 0x3b: "One element, by columns.",
    VIEW_NUMBER = 0x3c: "Where the next element of the 4 × 3 view matrix goes.",
    VIEW_DATA = 0x3d: "One element, by columns.",
    PROJECTION_NUMBER = 0x3e: "Where the next element of the 4 × 4 projection goes.",
    PROJECTION_DATA = 0x3f: "One element, by columns.",
    VIEWPORT_SCALE = 0x42 * 3: "X, Y and Z, as floats.",
    VIEWPORT_CENTER = 0x45 * 3: "X, Y and Z, as floats.",
    UV_SCALE = 0x48 * 2: "U and V, as floats.",
    UV_OFFSET = 0x4a * 2: "U and V, as floats.",
    SCREEN_OFFSET = 0x4c * 2: "X and Y of the frame buffer's corner in the 4,096-pixel space, in sixteenths.",
    SMOOTH_SHADING = 0x50: "On or off.",
    REVERSE_NORMALS = 0x51: "On or off.",
    MATERIAL_FROM_VERTEX = 0x53: "Whether the vertex colour is the ambient (1), diffuse (2) and specular (4) material.",
    EMISSIVE_COLOR = 0x54: "Blue at bit 16, green at 8, and red, like all colours.",
    AMBIENT_COLOR = 0x5c: "The light from everywhere.",
    AMBIENT_ALPHA = 0x5d: "Scales a lit vertex's alpha.",
    SEPARATE_SPECULAR = 0x5e: "On or off.",
    LIGHT_TYPE = 0x5f * 4: "Zero is directional and diffuse.",
    LIGHT_POSITION = 0x63 * 12: "X, Y and Z for each light, as floats.",
    LIGHT_COLOR = 0x8f * 12: "Ambient, diffuse and specular for each light.",
    KEEP_CLOCKWISE = 0x9b: "Which winding survives culling.",
    FRAME_ADDRESS = 0x9c: "The frame buffer, from the start of video memory.",
    FRAME_STRIDE = 0x9d: "In pixels.",
    DEPTH_ADDRESS = 0x9e: "The depth buffer, from the start of video memory.",
    DEPTH_STRIDE = 0x9f: "In pixels.",
    TEXTURE_ADDRESS = 0xa0 * 8: "The low 24 bits of each level's address.",
    TEXTURE_STRIDE = 0xa8 * 8: "Each level's high address bits at bit 16, and its stride in texels.",
    PALETTE_ADDRESS = 0xb0: "The low 24 bits.",
    PALETTE_BASE = 0xb1: "The high bits, at bit 16.",
    TEXTURE_SIZE = 0xb8 * 8: "The logarithms of each level's height, at bit 8, and width.",
    UV_SOURCE = 0xc0: "Zero takes texture coordinates from the vertex; see also [`UV_FROM_LIGHTS`].",
    UV_LIGHTS = 0xc1: "The lights that give V, at bit 8, and U.",
    TEXTURE_MODE = 0xc2: "The last level at bit 16, and whether texels are swizzled.",
    TEXTURE_FORMAT = 0xc3: "[`RGB565`], [`RGBA8`] or [`INDEXED8`].",
    LOAD_PALETTE = 0xc4: "Copies this many 32-byte blocks into the GE.",
    PALETTE_FORMAT = 0xc5: "A mask for indices at bit 8, and the colours' format.",
    TEXTURE_FILTER = 0xc6: "Linear when enlarging (256); when shrinking, linear (1), two levels (2), any mips (4).",
    TEXTURE_CLAMP = 0xc7: "V at bit 8, and U.",
    MIP_BIAS = 0xc8: "Signed sixteenths at bit 16; zero below picks levels automatically.",
    TEXTURE_FUNCTION = 0xc9: "[`MODULATE_DOUBLED`] or [`REPLACE`].",
    TEXTURE_FLUSH = 0xcb: "Empties the texture cache.",
    FOG_END = 0xcd: "A float: the depth at which nothing shows.",
    FOG_SLOPE = 0xce: "A float: the share of colour regained per unit nearer.",
    FOG_COLOR = 0xcf: "What things fade to.",
    FRAME_FORMAT = 0xd2: "[`RGB565`].",
    CLEAR_MODE = 0xd3: "Off, or [`CLEAR_COLOR`] with or without [`CLEAR_DEPTH`].",
    SCISSOR = 0xd4 * 2: "The first and last pixel: Y at bit 10, and X.",
    DEPTH_BOUNDS = 0xd6 * 2: "The least and greatest depth that is drawn.",
    ALPHA_TEST = 0xdb: "A mask at bit 16, the reference at 8, and the comparison.",
    DEPTH_TEST = 0xde: "The comparison.",
    BLEND_FACTORS = 0xdf: "The equation at bit 8, the picture's factor at 4, and the fragment's.",
    BLEND_FIXED = 0xe0 * 2: "The fixed factor of the fragment, and of the picture.",
    DITHER_ROW = 0xe2 * 4: "Four signed nibbles, the leftmost lowest.",
    DEPTH_READ_ONLY = 0xe7: "On or off.",
    WRITE_MASK = 0xe8 * 2: "The colour bits, and the alpha bits, that are left unchanged.",
}

/// A primitive kind: separate triangles.
pub const TRIANGLES: u32 = 3;
/// A primitive kind: rectangles from pairs of corners.
pub const RECTANGLES: u32 = 6;
/// A clear mode: on (1), for colour (256) and alpha (512).
pub const CLEAR_COLOR: u32 = 0x301;
/// Added to a clear mode.
pub const CLEAR_DEPTH: u32 = 0x400;
/// Shade mapping: each texture coordinate is half of one plus the cosine between the normal and a light.
pub const UV_FROM_LIGHTS: u32 = 2;
/// A texture or frame format, with red lowest.
pub const RGB565: u32 = 0;
/// A texture or palette format.
pub const RGBA8: u32 = 3;
/// A texture format.
pub const INDEXED8: u32 = 5;
/// A texture function: texel × vertex colour, with the texel's alpha (256) and the colour doubled (65,536).
pub const MODULATE_DOUBLED: u32 = 0x1_0100;
/// A texture function: the texel as it is.
pub const REPLACE: u32 = 3;
/// A comparison.
pub const LESS_OR_EQUAL: u32 = 5;
/// A comparison.
pub const GREATER_OR_EQUAL: u32 = 7;
/// A blend factor: the fragment's alpha.
pub const ALPHA: u32 = 2;
/// A blend factor: one minus the fragment's alpha.
pub const INVERSE_ALPHA: u32 = 3;
/// A blend factor: [`Op::BLEND_FIXED`].
pub const FIXED: u32 = 10;

/// The fields of [`Op::VERTEX_TYPE`]. An element's size is 1 for 8 bits, 2 for 16 and 3 for a float.
pub mod vertex_type {
    /// Where the size of a texture coordinate goes.
    pub const UV: u32 = 0;
    /// Where the colour format goes: 4 for 5-6-5, 7 for RGBA8.
    pub const COLOR: u32 = 2;
    /// Where the size of a normal's element goes.
    pub const NORMAL: u32 = 5;
    /// Where the size of a position's element goes.
    pub const POSITION: u32 = 7;
    /// Where the size of a weight goes.
    pub const WEIGHT: u32 = 9;
    /// Where the size of an index goes.
    pub const INDEX: u32 = 11;
    /// Where the number of weights, less one, goes.
    pub const WEIGHT_COUNT: u32 = 14;
    /// Where the number of morph targets, less one, goes. Each is laid out as a whole vertex.
    pub const MORPH_COUNT: u32 = 18;
    /// Where the flag goes that makes positions pixels.
    pub const THROUGH: u32 = 23;
}

use vertex_type::*;

pub(crate) const FLOAT_VERTEX: u32 = 3 << UV | 7 << COLOR | 3 << POSITION;
pub(crate) const PIXEL_VERTEX: u32 = 2 << UV | 7 << COLOR | 2 << POSITION | 1 << THROUGH;
pub(crate) const MORPHED: u32 = 1 << MORPH_COUNT;
pub(crate) const INDEXED: u32 = 2 << INDEX;
/// The GE divides 16-bit coordinates by this.
pub(crate) const SHORT_UNIT: f32 = 32_768.0;

pub(crate) fn mesh_vertex(layout: VertexLayout) -> u32 {
    let color = if layout == VertexLayout::Static12 { 4 } else { 7 };
    let skin = match layout.batch_bones() as u32 {
        0 => 0,
        bones => 1 << WEIGHT | (bones - 1) << WEIGHT_COUNT | 1 << NORMAL,
    };
    2 << UV | color << COLOR | 2 << POSITION | skin | INDEXED
}

/// The top 24 bits of a float, rounded.
pub(crate) fn float(value: f32) -> u32 {
    (value.to_bits() + 0x80) >> 8
}
