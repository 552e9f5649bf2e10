//! The fields of the PICA200's registers. Their values are named as in libctru.

use grapnel_citro3d::words::Reg;

use crate::models::fields::Format::*;
use crate::models::fields::{COMPARISON, Field, Format};

const SOURCE: Format = Names(
    "vertex|fragment primary|fragment secondary|texture 0|texture 1|texture 2|texture 3|||||||buffer|constant|previous",
);
const COLOR_OPERAND: Format = Names("rgb|1 - rgb|a|1 - a|r|1 - r|||g|1 - g|||b|1 - b");
const ALPHA_OPERAND: Format = Names("a|1 - a|r|1 - r|g|1 - g|b|1 - b");
const COMBINE: Format = Names(
    "replace|modulate|add|add signed|interpolate|subtract|dot3 rgb|dot3 rgba|multiply add|add multiply",
);
const FACTOR: Format = Names(
    "0|1|colour|1 - colour|picture's colour|1 - picture's colour|alpha|1 - alpha|picture's alpha|1 - picture's alpha",
);
const EQUATION: Format = Names("add|subtract|reverse subtract|min|max");
const FILTER: Format = Names("nearest|linear");
const WRAP: Format = Names("clamp|border|repeat|mirror");
const ATTRIBUTE: Format = Names(
    "i8|u8|i16|f32|i8 x 2|u8 x 2|i16 x 2|f32 x 2|i8 x 3|u8 x 3|i16 x 3|f32 x 3|i8 x 4|u8 x 4|i16 x 4|f32 x 4",
);
const OUTPUT: Format = Names("x|y|z|w|||||r|g|b|a|u0|v0|u1|v1|w0||||||u2|v2||||||||none");

/// The fields of the `n`th register of the row that starts at `row`.
#[rustfmt::skip]
pub fn of(row: Reg, n: u16) -> &'static [Field] {
    let row = match row {
        Reg::TEXUNIT1 => Reg::TEXUNIT0,
        _ if Reg::TEXENVS.contains(&row) => Reg::TEXENV0,
        _ => row,
    };
    match (row, n) {
        (Reg::FACECULLING_CONFIG, _) => &[("", 0, 2, Names("none|front|back"))],
        (Reg::SH_OUTMAP, _) => &[("", 0, 5, OUTPUT), ("", 8, 5, OUTPUT), ("", 16, 5, OUTPUT), ("", 24, 5, OUTPUT)],
        (Reg::SCISSORTEST, 0) => &[("", 0, 2, Names("off|keep outside||keep inside"))],
        (Reg::SCISSORTEST | Reg::VIEWPORT_XY, _) => &[("x", 0, 10, Number), ("y", 16, 10, Number)],
        (Reg::DEPTHMAP_ENABLE, _) => &[("", 0, 1, Names("W buffer|Z buffer"))],
        (Reg::RENDERBUF_DIM | Reg::FRAMEBUFFER_DIM, _) => &[("width", 0, 11, Number), ("height", 12, 10, PlusOne)],
        (Reg::TEXUNIT_CONFIG, _) => &[
            ("unit 0", 0, 1, Switch), ("unit 1", 1, 1, Switch), ("unit 2", 2, 1, Switch), ("clear cache", 16, 1, Switch),
        ],
        (Reg::TEXUNIT0, 0) => &[("border", 0, 24, Color)],
        (Reg::TEXUNIT0, 1) => &[("width", 16, 11, Number), ("height", 0, 11, Number)],
        (Reg::TEXUNIT0, 2) => &[
            ("enlarge", 1, 1, FILTER), ("shrink", 2, 1, FILTER), ("between levels", 24, 1, FILTER),
            ("U", 12, 3, WRAP), ("V", 8, 3, WRAP), ("", 28, 3, Names("2D|cube|shadow 2D|projected")),
        ],
        (Reg::TEXUNIT0, 3) => &[("bias", 0, 13, SignedFixed(8)), ("last level", 16, 4, Number)],
        (Reg::TEXUNIT0, _) | (Reg::DEPTHBUFFER_LOC | Reg::COLORBUFFER_LOC | Reg::ATTRIBBUFFERS_LOC, _) => {
            &[("address", 0, 29, Eighth)]
        }
        (Reg::TEXUNIT0_TYPE | Reg::TEXUNIT1_TYPE, _) => &[("", 0, 4, Names("RGBA8|RGB8|RGBA5551|RGB565|RGBA4"))],
        (Reg::TEXENV0, 0) => &[
            ("colour from", 0, 4, SOURCE), ("", 4, 4, SOURCE), ("", 8, 4, SOURCE),
            ("alpha from", 16, 4, SOURCE), ("", 20, 4, SOURCE), ("", 24, 4, SOURCE),
        ],
        (Reg::TEXENV0, 1) => &[
            ("colour operands", 0, 4, COLOR_OPERAND), ("", 4, 4, COLOR_OPERAND), ("", 8, 4, COLOR_OPERAND),
            ("alpha operands", 12, 3, ALPHA_OPERAND), ("", 16, 3, ALPHA_OPERAND), ("", 20, 3, ALPHA_OPERAND),
        ],
        (Reg::TEXENV0, 2) => &[("colour", 0, 4, COMBINE), ("alpha", 16, 4, COMBINE)],
        (Reg::TEXENV0, 3) => &[("constant", 0, 24, Color), ("alpha", 24, 8, Number)],
        (Reg::TEXENV0, _) => &[("colour x", 0, 2, PowerOfTwo), ("alpha x", 16, 2, PowerOfTwo)],
        (Reg::TEXENV_UPDATE_BUFFER, _) => &[("", 0, 3, Names("no fog|||||fog||gas"))],
        (Reg::FOG_COLOR, _) => &[("", 0, 24, Color)],
        (Reg::COLOR_OPERATION, _) => &[("", 8, 1, Names("logic operation|blending"))],
        (Reg::BLEND_FUNC, _) => &[("", 0, 3, EQUATION), ("fragment x", 16, 4, FACTOR), ("picture x", 20, 4, FACTOR)],
        (Reg::FRAGOP_ALPHA_TEST, _) => &[("", 0, 1, Switch), ("alpha", 4, 3, COMPARISON), ("reference", 8, 8, Number)],
        (Reg::DEPTH_COLOR_MASK, _) => &[
            ("test", 0, 1, Switch), ("depth", 4, 3, COMPARISON), ("write colour", 8, 4, Hex), ("write depth", 12, 1, Switch),
        ],
        (Reg::FRAGOP_CLIP | Reg::STENCIL_TEST | Reg::EARLYDEPTH_TEST1 | Reg::EARLYDEPTH_TEST2 | Reg::LIGHTING_ENABLE0, _) => {
            &[("", 0, 1, Switch)]
        }
        (Reg::DEPTHBUFFER_FORMAT, _) => &[("", 0, 2, Names("16 bits||24 bits|24 bits with stencil"))],
        (Reg::COLORBUFFER_FORMAT, _) => &[("", 16, 3, Names("RGBA8|RGB8|RGBA5551|RGB565|RGBA4"))],
        (Reg::ATTRIBBUFFERS_FORMAT, 0) => &[
            ("", 0, 4, ATTRIBUTE), ("", 4, 4, ATTRIBUTE), ("", 8, 4, ATTRIBUTE), ("", 12, 4, ATTRIBUTE),
            ("", 16, 4, ATTRIBUTE), ("", 20, 4, ATTRIBUTE),
        ],
        (Reg::ATTRIBBUFFERS_FORMAT, _) => &[("attributes", 28, 4, PlusOne), ("fixed", 16, 12, Hex)],
        (Reg::ATTRIBBUFFER0, 0) => &[("offset", 0, 28, Hex)],
        (Reg::ATTRIBBUFFER0, 2) => &[("stride", 16, 8, Number), ("attributes", 28, 4, Number)],
        (Reg::INDEXBUFFER_CONFIG, _) => &[("offset", 0, 28, Hex), ("", 31, 1, Names("8-bit|16-bit"))],
        (Reg::PRIMITIVE_CONFIG, _) => {
            &[("outputs", 0, 4, PlusOne), ("", 8, 2, Names("triangles|strip|fan|geometry primitive"))]
        }
        (Reg::START_DRAW_FUNC0, _) => &[("", 0, 1, Names("drawing|configuring"))],
        (Reg::VSH_NUM_ATTR | Reg::VSH_INPUTBUFFER_CONFIG, _) => &[("attributes", 0, 4, PlusOne)],
        (Reg::VSH_ENTRYPOINT, _) => &[("instruction", 0, 16, Number)],
        (Reg::VSH_FLOATUNIFORM_CONFIG, _) => &[("from uniform", 0, 8, Number), ("", 31, 1, Names("24-bit|32-bit"))],
        _ => &[],
    }
}
