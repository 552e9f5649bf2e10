//! Where each material lies in the atlas, and the tints that colour it.
//!
//! The materials of the second page are painted near one mean grey and get their colour from the
//! vertices. Small mips of neighbouring strips then look alike, and 256 colours are plenty.

use glam::{Vec2, Vec3, vec2};
pub use grapnel_cook::paint::{bytes, rgb};

pub const ATLAS_WIDTH: u32 = 1024;
pub const ATLAS_HEIGHT: u32 = 2048;

/// A band of atlas rows that repeats along U. Across, a mesh runs up it and back down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Strip {
    pub top: u32,
    pub rows: u32,
    /// Rows at either edge that no mesh uses, so that filtering stays inside the strip.
    pub margin: u32,
    /// Metres that the used rows cover.
    pub span: f32,
}

pub const PANTILES: Strip = Strip { top: 1024, rows: 160, margin: 8, span: 6.5 };
pub const SLATES: Strip = Strip { top: 1184, rows: 96, margin: 4, span: 6.5 };
pub const PLANKS: Strip = Strip { top: 1280, rows: 32, margin: 4, span: 0.9 };
/// The roofs and gables of [`ROOFSCAPE_HOUSES`] houses in a row, in their own colours.
pub const ROOFSCAPE: Strip = Strip { top: 1312, rows: 32, margin: 4, span: 6.5 };
pub const ROOFSCAPE_HOUSES: u32 = 32;
pub const WARES: Strip = Strip { top: 1344, rows: 64, margin: 2, span: 1.0 };
pub const PANELS: Strip = Strip { top: 1408, rows: 128, margin: 2, span: 1.0 };
pub const ASHLAR: Strip = Strip { top: 1536, rows: 128, margin: 8, span: 5.8 };
pub const COBBLES: Strip = Strip { top: 1664, rows: 128, margin: 8, span: 4.2 };
pub const GRASS: Strip = Strip { top: 1792, rows: 64, margin: 4, span: 6.0 };
pub const FURROWS: Strip = Strip { top: 1856, rows: 32, margin: 4, span: 7.0 };
pub const WATER: Strip = Strip { top: 1888, rows: 32, margin: 2, span: 4.0 };
pub const FOLIAGE: Strip = Strip { top: 1920, rows: 64, margin: 4, span: 5.0 };
pub const BARK: Strip = Strip { top: 1984, rows: 64, margin: 4, span: 5.0 };

impl Strip {
    pub const fn used_rows(self) -> u32 {
        self.rows - 2 * self.margin
    }

    /// V at `up` of the way from the strip's bottom to its top; past 1 it comes back down.
    pub fn v(self, up: f32) -> f32 {
        let down = (up % 2.0 - 1.0).abs();
        ((self.top + self.margin) as f32 + down * self.used_rows() as f32) / ATLAS_HEIGHT as f32
    }

    /// U after `metres`, with square texels.
    pub fn u(self, metres: f32) -> f32 {
        metres / self.span * self.used_rows() as f32 / ATLAS_WIDTH as f32
    }

    pub const fn tinted(self, hex: u32) -> Paint {
        Paint { strip: self, tint: rgb(hex) }
    }

    /// Square number `index` of a strip of pictures.
    const fn picture(self, index: u32) -> Picture {
        let (left, top) = (index * self.rows + self.margin, self.top + self.margin);
        Picture { corner: vec2(left as f32, top as f32), size: Vec2::splat(self.used_rows() as f32) }
    }
}

/// A material and its colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint {
    pub strip: Strip,
    pub tint: Vec3,
}

impl Paint {
    pub const fn scaled(mut self, factor: f32) -> Self {
        self.strip.span *= factor;
        self
    }

    pub fn shaded(self, factor: f32) -> Self {
        Self { tint: self.tint * factor, ..self }
    }
}

pub const STONE: Paint = ASHLAR.tinted(0xe6dac4).scaled(0.7);
pub const TIMBER: Paint = PLANKS.tinted(0x7a5a42);
pub const IRON: Paint = PLANKS.tinted(0x44444a);
pub const GOLD: Paint = PLANKS.tinted(0xffd060);
pub const CLAY_ROOF: Paint = PANTILES.tinted(0xdc7c52);
pub const SLATE_ROOF: Paint = SLATES.tinted(0x7c8aa0);
pub const COPPER_ROOF: Paint = SLATES.tinted(0x74b4a0);
pub const CLAYS: [u32; 8] = [0xe4885a, 0xd47450, 0xec9c64, 0xc46c50, 0xdc9064, 0xb47054, 0xd08458, 0xac8060];
pub const SLATE_TINTS: [u32; 4] = [0x8490a4, 0x787e8c, 0x94949c, 0x7c9094];
pub const LAWN: Paint = GRASS.tinted(0xa4b860);

/// A rectangle of the atlas, in pixels.
#[derive(Clone, Copy, Debug)]
pub struct Picture {
    pub corner: Vec2,
    pub size: Vec2,
}

impl Picture {
    /// The point `across` from its left and `up` from its bottom, each from 0 to 1.
    pub fn uv(self, across: f32, up: f32) -> Vec2 {
        (self.corner + self.size * vec2(across, 1.0 - up)) / vec2(ATLAS_WIDTH as f32, ATLAS_HEIGHT as f32)
    }
}

pub const LANCET: Picture = PANELS.picture(0);
pub const ROSE: Picture = PANELS.picture(1);
pub const PORTAL: Picture = PANELS.picture(2);
pub const BELFRY: Picture = PANELS.picture(3);
pub const CLOCK: Picture = PANELS.picture(4);
pub const LOOPHOLE: Picture = PANELS.picture(5);
pub const HALL_WINDOWS: Picture = PANELS.picture(6);
pub const BLIND_ARCADE: Picture = PANELS.picture(7);

pub const AWNINGS: [Picture; 3] = [WARES.picture(0), WARES.picture(1), WARES.picture(2)];
pub const SIGNS: [Picture; 3] = [WARES.picture(3), WARES.picture(4), WARES.picture(5)];
pub const BANNER: Picture = WARES.picture(6);
pub const LANTERN: Picture = WARES.picture(7);
pub const CRATE: Picture = WARES.picture(8);
pub const BARREL: Picture = WARES.picture(9);
pub const PRODUCE: Picture = WARES.picture(10);
pub const DORMER: Picture = WARES.picture(11);
pub const TANK: Picture = WARES.picture(12);
pub const BALLOON: Picture = WARES.picture(13);
pub const CLOTH: Picture = WARES.picture(14);
pub const FLUE: Picture = WARES.picture(15);

/// One of the house fronts on the first page: three bays, four storeys and a gable above them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Facade(pub u32);

impl Facade {
    pub const COUNT: u32 = 8;
    pub const WIDTH: u32 = 256;
    pub const HEIGHT: u32 = 512;
    pub const STOREY_ROWS: u32 = 96;
    pub const GABLE_ROWS: u32 = 128;

    pub fn is_timber(self) -> bool {
        self.0 < 4
    }

    /// Its top left pixel.
    pub fn corner(self) -> (u32, u32) {
        (self.0 % 4 * Self::WIDTH, self.0 / 4 * Self::HEIGHT)
    }

    /// The point `across` it and `storeys` above the street. Past 1, `across` goes on to its neighbours.
    pub fn uv(self, across: f32, storeys: f32) -> Vec2 {
        let (left, top) = self.corner();
        let row = (Self::HEIGHT as f32 - storeys * Self::STOREY_ROWS as f32)
            .clamp(Self::GABLE_ROWS as f32 + 2.0, Self::HEIGHT as f32 - 3.0);
        vec2(
            (left as f32 + across * Self::WIDTH as f32) / ATLAS_WIDTH as f32,
            (top as f32 + row) / ATLAS_HEIGHT as f32,
        )
    }

    /// The rectangle whose base and top centre are the gable's corners.
    pub fn gable(self) -> Picture {
        let (left, top) = self.corner();
        Picture {
            corner: vec2(left as f32 + 1.0, top as f32 + 3.0),
            size: vec2(Self::WIDTH as f32 - 2.0, Self::GABLE_ROWS as f32 - 5.0),
        }
    }
}
