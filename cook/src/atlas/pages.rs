//! Sizes textures' tiles, and packs them into atlases.

use glam::{UVec2, Vec2, Vec3};
use grapnel_hal::{Image, Size};
use image::{Rgba, RgbaImage};

use super::cut::{Grid, Placement, Tiling};
use crate::ir::{Texture, World};

/// How tiles are sized and spaced, in texels.
#[derive(Clone, Copy)]
pub struct Layout {
    /// Of an atlas.
    pub side: u32,
    /// The longest side of a texture.
    texture_side: u32,
    /// A small texture is repeated up to this side.
    repeated_side: u32,
    /// From this side on, a texture shrinks so that it fills a power of two with its gutter.
    shrunk_from: u32,
    /// Around each tile, where its texture goes on. It is half a texel of the last mip level, which is what a
    /// filter reaches.
    gutter: u32,
}

/// A surface's texture as it lies in an atlas.
#[derive(Clone, Copy)]
pub struct Tile {
    pub surface: usize,
    pub tiling: Tiling,
    /// The size of one repeat.
    size: UVec2,
    /// What the texture has by itself.
    pub texels_alone: u32,
}

/// An atlas, and where each surface's tile lies in it.
pub struct Page {
    pub texture: Texture,
    pub placements: Vec<(usize, Placement)>,
}

/// The colour of an image that has just one.
pub fn only_color(image: &RgbaImage) -> Option<[u8; 4]> {
    let first = image[(0, 0)];
    image.pixels().all(|texel| *texel == first).then_some(first.0)
}

impl Layout {
    /// Its gutter suits the world's usual texture, which keeps about as many mip levels as it has by itself.
    pub fn new(world: &World, texture_side: u32, side: u32, repeated_side: u32, shrunk_from: u32) -> Self {
        let is_large =
            |texture: &&Texture| texture.image.width().min(texture.image.height()).min(texture_side) > 64;
        let gutter =
            if world.textures.iter().filter(is_large).count() * 2 > world.textures.len() { 8 } else { 4 };
        Self { side, texture_side, repeated_side, shrunk_from, gutter }
    }

    /// How many mip levels keep the tiles apart.
    pub fn levels(self) -> u32 {
        (self.gutter * 2).ilog2() + 1
    }

    /// A tile with as many of the `needed` repeats as there is room for; `None` if it would fill an atlas.
    pub fn tile(self, surface: usize, texture: &Texture, needed: UVec2, clamped: [bool; 2]) -> Option<Tile> {
        let whole = UVec2::from(texture.image.dimensions()).min(UVec2::splat(self.texture_side));
        let texels_alone = whole.map(u32::next_power_of_two).element_product();
        if only_color(&texture.image).is_some() {
            return Some(Tile { surface, tiling: Tiling::Flat, size: UVec2::ONE, texels_alone });
        }
        let size = whole.map(|side| match side >= self.shrunk_from && !texture.nearest {
            true => side.min(side.next_power_of_two() - 2 * self.gutter),
            false => side,
        });
        let repeats = needed.min(self.repeated_side / size).max(UVec2::ONE);
        let repeats = UVec2::select(clamped.into(), UVec2::ONE, repeats);
        let tile = Tile { surface, tiling: Tiling::Repeated(Grid { repeats, clamped }), size, texels_alone };
        Some(tile).filter(|tile| (self.side / self.cell(tile)).element_product() > 1)
    }

    /// A tile's size with its gutter, in whole texels of the last mip level.
    fn cell(self, tile: &Tile) -> UVec2 {
        let repeats = match tile.tiling {
            Tiling::Flat => UVec2::ONE,
            Tiling::Repeated(grid) => grid.repeats,
        };
        (tile.size * repeats + 2 * self.gutter).map(|side| side.next_multiple_of(2 * self.gutter))
    }

    /// A tile's share of an atlas that is full of its like.
    pub fn area_taken(self, tile: &Tile) -> u32 {
        self.side * self.side / (self.side / self.cell(tile)).element_product()
    }
}

/// A row of tiles.
struct Shelf {
    page: usize,
    /// Where the next goes.
    corner: UVec2,
    height: u32,
}

/// Packs tiles on shelves, from the tallest down. Those of one size go by colour, so that neighbours can share a
/// palette, and differ little where a device makes smaller mip levels of its own.
pub fn pack(world: &World, mut tiles: Vec<Tile>, layout: Layout) -> Vec<Page> {
    let texture =
        |tile: &Tile| &world.textures[world.surfaces[tile.surface].texture.expect("a tile has one")];
    tiles.sort_by_cached_key(|tile| {
        (std::cmp::Reverse(layout.cell(tile).y), color_order(&texture(tile).image))
    });
    let mut shelves: Vec<Shelf> = Vec::new();
    // For each page, the corner of all that is filled, and its tiles.
    let mut pages: Vec<(UVec2, Vec<(UVec2, Tile)>)> = Vec::new();
    for tile in tiles {
        let cell = layout.cell(&tile);
        let shelf =
            shelves.iter().position(|shelf| shelf.corner.x + cell.x <= layout.side && cell.y <= shelf.height);
        let shelf = shelf.unwrap_or_else(|| {
            let page =
                pages.iter().position(|(filled, _)| filled.y + cell.y <= layout.side).unwrap_or_else(|| {
                    pages.push(Default::default());
                    pages.len() - 1
                });
            shelves.push(Shelf { page, corner: UVec2::new(0, pages[page].0.y), height: cell.y });
            shelves.len() - 1
        });
        let Shelf { page, corner, .. } = &mut shelves[shelf];
        let (filled, own) = &mut pages[*page];
        own.push((*corner, tile));
        *filled = filled.max(*corner + cell);
        corner.x += cell.x;
    }
    let page = |(filled, tiles): (UVec2, Vec<(UVec2, Tile)>)| {
        let size = filled.map(u32::next_power_of_two);
        let first = texture(&tiles[0].1);
        let mut image = RgbaImage::from_pixel(size.x, size.y, first.image[(0, 0)]);
        let mut placements = Vec::new();
        for (corner, tile) in tiles {
            paint(&mut image, corner, &tile, &texture(&tile).image, layout);
            let origin = (corner + layout.gutter).as_vec2() / size.as_vec2();
            let scale = tile.size.as_vec2() / size.as_vec2();
            placements.push((tile.surface, Placement { tiling: tile.tiling, origin, scale }));
        }
        Page { texture: Texture { image, nearest: first.nearest, ..Texture::default() }, placements }
    };
    pages.into_iter().map(page).collect()
}

/// Fills a tile's cell with its texture, which goes on into the gutter as its surface wraps it.
fn paint(atlas: &mut RgbaImage, corner: UVec2, tile: &Tile, source: &RgbaImage, layout: Layout) {
    let mut image =
        Image::from_fn(Size::new(source.width(), source.height()), |x, y| source[(x, y)].0.into());
    if UVec2::from(source.dimensions()) != tile.size {
        image = image.resized(Size::new(tile.size.x, tile.size.y));
    }
    let wrapped = |place: u32, axis: usize| match tile.tiling {
        Tiling::Repeated(grid) if grid.clamped[axis] => {
            place.saturating_sub(layout.gutter).min(tile.size[axis] - 1)
        }
        _ => (place + (tile.size[axis] - 1) * layout.gutter) % tile.size[axis],
    };
    let cell = layout.cell(tile);
    for y in 0..cell.y {
        for x in 0..cell.x {
            atlas[(corner.x + x, corner.y + y)] = Rgba(image[(wrapped(x, 0), wrapped(y, 1))].to_array());
        }
    }
}

/// The place of an image's mean colour along a Z-order curve through its hue and then its brightness.
fn color_order(image: &RgbaImage) -> u32 {
    let step = (image.len() / 4 / 256) | 1;
    let samples = image
        .pixels()
        .step_by(step)
        .map(|texel| Vec3::new(texel[0].into(), texel[1].into(), texel[2].into()));
    let mean = samples.clone().sum::<Vec3>() / samples.count() as f32;
    let chroma = Vec2::new(mean.x, mean.z) - mean.y;
    let axes = (chroma / 2.0 + 128.0).extend(mean.element_sum() / 3.0).as_uvec3().to_array();
    (0..8).rev().flat_map(|bit| axes.map(|axis| axis >> bit & 1)).fold(0, |order, bit| order << 1 | bit)
}
