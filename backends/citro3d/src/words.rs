//! The PICA200's registers, instructions and numbers, for the backend and for whatever reads its words.
//!
//! A command is a parameter, a [`Header`], any further parameters, and padding to eight bytes.

/// A register. The names follow libctru's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reg(pub u16);

macro_rules! registers {
    ($($name:ident = $first:literal $(* $len:literal)?),* $(,)?) => {
        #[allow(missing_docs, reason = "each is named for what it holds")]
        impl Reg {
            $(pub const $name: Self = Self($first);)*
            /// The name, first register and length of each row.
            pub const ROWS: &[(&str, Self, u16)] = &[$((stringify!($name), Self::$name, 1 $(* $len)?)),*];
        }
    };
}

registers! {
    FINALIZE = 0x010, FACECULLING_CONFIG = 0x040, VIEWPORT_SIZE = 0x041 * 4, FRAGOP_CLIP = 0x047,
    DEPTHMAP_RANGE = 0x04d * 2, SH_OUTMAP_TOTAL = 0x04f, SH_OUTMAP = 0x050 * 7, EARLYDEPTH_TEST1 = 0x062,
    EARLYDEPTH_CLEAR = 0x063, SH_OUTATTR_MODE = 0x064, SCISSORTEST = 0x065 * 3, VIEWPORT_XY = 0x068,
    DEPTHMAP_ENABLE = 0x06d, RENDERBUF_DIM = 0x06e, SH_OUTATTR_CLOCK = 0x06f,

    TEXUNIT_CONFIG = 0x080, TEXUNIT0 = 0x081 * 5, TEXUNIT0_SHADOW = 0x08b, TEXUNIT0_TYPE = 0x08e,
    LIGHTING_ENABLE0 = 0x08f, TEXUNIT1 = 0x091 * 5, TEXUNIT1_TYPE = 0x096,
    TEXENV0 = 0x0c0 * 5, TEXENV1 = 0x0c8 * 5, TEXENV2 = 0x0d0 * 5, TEXENV3 = 0x0d8 * 5,
    TEXENV_UPDATE_BUFFER = 0x0e0, FOG_COLOR = 0x0e1, FOG_LUT_INDEX = 0x0e6, FOG_LUT_DATA = 0x0e8,
    TEXENV4 = 0x0f0 * 5, TEXENV5 = 0x0f8 * 5,

    COLOR_OPERATION = 0x100, BLEND_FUNC = 0x101, FRAGOP_ALPHA_TEST = 0x104, STENCIL_TEST = 0x105,
    DEPTH_COLOR_MASK = 0x107, FRAMEBUFFER_INVALIDATE = 0x110, FRAMEBUFFER_FLUSH = 0x111,
    BUFFER_ACCESS = 0x112 * 4, DEPTHBUFFER_FORMAT = 0x116, COLORBUFFER_FORMAT = 0x117, EARLYDEPTH_TEST2 = 0x118,
    FRAMEBUFFER_BLOCK32 = 0x11b, DEPTHBUFFER_LOC = 0x11c, COLORBUFFER_LOC = 0x11d, FRAMEBUFFER_DIM = 0x11e,
    LIGHTING_ENABLE1 = 0x1c6,

    ATTRIBBUFFERS_LOC = 0x200, ATTRIBBUFFERS_FORMAT = 0x201 * 2, ATTRIBBUFFER0 = 0x203 * 3,
    OTHER_ATTRIBBUFFERS = 0x206 * 33, INDEXBUFFER_CONFIG = 0x227, NUMVERTICES = 0x228, GEOSTAGE_CONFIG = 0x229,
    VERTEX_OFFSET = 0x22a, DRAWELEMENTS = 0x22f, VTX_FUNC = 0x231, VSH_NUM_ATTR = 0x242, VSH_COM_MODE = 0x244,
    START_DRAW_FUNC0 = 0x245, VSH_OUTMAP_TOTAL1 = 0x24a, VSH_OUTMAP_TOTAL2 = 0x251, GSH_MISC0 = 0x252,
    GEOSTAGE_CONFIG2 = 0x253, GSH_MISC1 = 0x254, PRIMITIVE_CONFIG = 0x25e, RESTART_PRIMITIVE = 0x25f,
    GSH_INPUTBUFFER_CONFIG = 0x289,

    VSH_INPUTBUFFER_CONFIG = 0x2b9, VSH_ENTRYPOINT = 0x2ba, VSH_ATTRIBUTES_PERMUTATION = 0x2bb * 2,
    VSH_OUTMAP_MASK = 0x2bd, VSH_CODETRANSFER_END = 0x2bf, VSH_FLOATUNIFORM_CONFIG = 0x2c0,
    VSH_FLOATUNIFORM_DATA = 0x2c1, VSH_CODETRANSFER_CONFIG = 0x2cb, VSH_CODETRANSFER_DATA = 0x2cc,
    VSH_OPDESCS_CONFIG = 0x2d5, VSH_OPDESCS_DATA = 0x2d6,
}

impl Reg {
    /// How many there are.
    pub const COUNT: usize = 0x300;
    /// The combiner stages. Each has sources, operands, operations, a colour and scales.
    pub const TEXENVS: [Self; 6] =
        [Self::TEXENV0, Self::TEXENV1, Self::TEXENV2, Self::TEXENV3, Self::TEXENV4, Self::TEXENV5];
    /// Two texture units. Each has a border colour, sides, filters, levels and an address; then a format.
    pub const TEXUNITS: [[Self; 2]; 2] =
        [[Self::TEXUNIT0, Self::TEXUNIT0_TYPE], [Self::TEXUNIT1, Self::TEXUNIT1_TYPE]];
}

/// Says where a command's parameters go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// Where the first goes.
    pub reg: Reg,
    /// A bit for each byte that is written.
    pub bytes: u32,
    /// How many there are, from 1 to 256.
    pub count: usize,
    /// Whether each goes to the next register, or all to the same one.
    pub consecutive: bool,
}

impl Header {
    /// Its bits.
    pub const fn word(self) -> u32 {
        self.reg.0 as u32 | self.bytes << 16 | (self.count as u32 - 1) << 20 | (self.consecutive as u32) << 31
    }
}

/// The instructions that the programs use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is its mnemonic")]
pub enum Opcode {
    Add = 0x00,
    Dp3 = 0x01,
    Dp4 = 0x02,
    Mul = 0x08,
    Slt = 0x0a,
    Flr = 0x0b,
    Max = 0x0c,
    Rcp = 0x0e,
    Rsq = 0x0f,
    Mova = 0x12,
    Mov = 0x13,
    End = 0x22,
    /// Only its three high bits count.
    Mad = 0x38,
}

/// Float uniforms.
pub const UNIFORMS: usize = 96;
/// Entries in the fog table.
pub const FOG_ENTRIES: usize = 128;

/// The nearest float with a sign, 7 bits of exponent and `fraction_bits` of fraction: 16 or 23.
pub(crate) fn short_float(value: f32, fraction_bits: u32) -> u32 {
    let dropped = 23 - fraction_bits;
    let magnitude = (value.abs().to_bits() + (1 << dropped >> 1)).saturating_sub((127 - 63) << 23);
    u32::from(value < 0.0) << (fraction_bits + 7) | magnitude.min(0x7f << 23) >> dropped
}
