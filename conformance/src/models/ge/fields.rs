//! The fields of the GE's commands.

use grapnel_ge::words::{Op, vertex_type};

use crate::models::fields::Format::*;
use crate::models::fields::{COMPARISON, Field, Format};

const ELEMENT: Format = Names("none|8-bit|16-bit|float");
const PIXELS: Format =
    Names("RGB565|RGBA5551|RGBA4444|RGBA8|indexed4|indexed8|indexed16|indexed32|DXT1|DXT3|DXT5");
const FACTOR: Format =
    Names("other colour|1 - other colour|alpha|1 - alpha|picture's alpha|1 - picture's alpha|||||fixed");
const CLAMP: Format = Names("repeat|clamp");
const FILTER: Format = Names(
    "nearest|linear|||nearest of one level|linear of one level|nearest of two levels|linear of two levels",
);

/// The fields of a row of commands, by the first of that row. A row of floats has none.
#[rustfmt::skip]
pub fn of(row: Op) -> &'static [Field] {
    match row {
        Op::PRIMITIVE => &[("", 16, 3, Names("points|lines|line strip|triangles|strip|fan|rectangles|as before"))],
        Op::END | Op::FINISH | Op::TEXTURE_FLUSH => &[],
        Op::BASE | Op::PALETTE_BASE => &[("high bits", 16, 8, Hex)],
        Op::VERTEX_TYPE => &[
            ("position", vertex_type::POSITION, 2, ELEMENT),
            ("UV", vertex_type::UV, 2, ELEMENT),
            ("colour", vertex_type::COLOR, 3, Names("none||||RGB565|RGBA5551|RGBA4444|RGBA8")),
            ("normal", vertex_type::NORMAL, 2, ELEMENT),
            ("weight", vertex_type::WEIGHT, 2, ELEMENT),
            ("weights", vertex_type::WEIGHT_COUNT, 3, PlusOne),
            ("morph targets", vertex_type::MORPH_COUNT, 3, PlusOne),
            ("index", vertex_type::INDEX, 2, Names("none|8-bit|16-bit")),
            ("in pixels", vertex_type::THROUGH, 1, Switch),
        ],
        Op::REGION | Op::SCISSOR => &[("x", 0, 10, Number), ("y", 10, 10, Number)],
        Op::LIGHTING | Op::LIGHT | Op::DEPTH_CLIP | Op::CULLING | Op::TEXTURING | Op::FOG | Op::DITHERING
        | Op::BLENDING | Op::ALPHA_TESTING | Op::DEPTH_TESTING | Op::OTHER_TESTS | Op::SMOOTH_SHADING
        | Op::REVERSE_NORMALS | Op::SEPARATE_SPECULAR | Op::KEEP_CLOCKWISE | Op::DEPTH_READ_ONLY => {
            &[("", 0, 1, Switch)]
        }
        Op::BONE_NUMBER | Op::WORLD_NUMBER | Op::VIEW_NUMBER | Op::PROJECTION_NUMBER => {
            &[("from element", 0, 7, Number)]
        }
        Op::SCREEN_OFFSET => &[("", 0, 16, Fixed(4))],
        Op::MATERIAL_FROM_VERTEX => {
            &[("ambient", 0, 1, Switch), ("diffuse", 1, 1, Switch), ("specular", 2, 1, Switch)]
        }
        Op::EMISSIVE_COLOR | Op::AMBIENT_COLOR | Op::LIGHT_COLOR | Op::FOG_COLOR | Op::BLEND_FIXED => {
            &[("", 0, 24, Color)]
        }
        Op::AMBIENT_ALPHA | Op::FRAME_STRIDE | Op::DEPTH_STRIDE | Op::DEPTH_BOUNDS => &[("", 0, 16, Number)],
        Op::LIGHT_TYPE => &[
            ("", 8, 2, Names("directional|point|spot")),
            ("", 0, 2, Names("diffuse|diffuse and specular|powered diffuse")),
        ],
        Op::TEXTURE_STRIDE => &[("texels", 0, 11, Number), ("high bits", 16, 8, Hex)],
        Op::TEXTURE_SIZE => &[("width", 0, 4, PowerOfTwo), ("height", 8, 4, PowerOfTwo)],
        Op::UV_SOURCE => &[("", 0, 2, Names("vertices|texture matrix|lights"))],
        Op::UV_LIGHTS => &[("U", 0, 2, Number), ("V", 8, 2, Number)],
        Op::TEXTURE_MODE => &[("levels", 16, 3, PlusOne), ("swizzle", 0, 1, Switch)],
        Op::TEXTURE_FORMAT | Op::FRAME_FORMAT => &[("", 0, 4, PIXELS)],
        Op::LOAD_PALETTE => &[("blocks of 32 bytes", 0, 6, Number)],
        Op::PALETTE_FORMAT => &[("", 0, 2, PIXELS), ("shift", 2, 5, Number), ("mask", 8, 8, Hex)],
        Op::TEXTURE_FILTER => &[("shrink", 0, 3, FILTER), ("enlarge", 8, 1, FILTER)],
        Op::TEXTURE_CLAMP => &[("U", 0, 1, CLAMP), ("V", 8, 1, CLAMP)],
        Op::MIP_BIAS => &[("", 0, 2, Names("automatic|constant|slope")), ("bias", 16, 8, SignedFixed(4))],
        Op::TEXTURE_FUNCTION => &[
            ("", 0, 3, Names("modulate|decal|blend|replace|add")),
            ("texel's alpha", 8, 1, Switch),
            ("doubling", 16, 1, Switch),
        ],
        Op::CLEAR_MODE => {
            &[("", 0, 1, Switch), ("colour", 8, 1, Switch), ("alpha", 9, 1, Switch), ("depth", 10, 1, Switch)]
        }
        Op::ALPHA_TEST => &[("alpha", 0, 3, COMPARISON), ("reference", 8, 8, Number), ("mask", 16, 8, Hex)],
        Op::DEPTH_TEST => &[("", 0, 3, COMPARISON)],
        Op::BLEND_FACTORS => &[
            ("", 8, 3, Names("add|subtract|reverse subtract|min|max|difference")),
            ("fragment x", 0, 4, FACTOR),
            ("picture x", 4, 4, FACTOR),
        ],
        Op::DITHER_ROW => &[
            ("", 0, 4, SignedFixed(0)), ("", 4, 4, SignedFixed(0)), ("", 8, 4, SignedFixed(0)), ("", 12, 4, SignedFixed(0)),
        ],
        _ => &[("", 0, 24, Hex)],
    }
}
