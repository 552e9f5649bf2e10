//! Lays small pictures out in as few textures as a device allows.

use alloc::{vec, vec::Vec};
use core::cmp::Reverse;

use grapnel_hal::{Bytes, Color, Size, Texture, TextureFormat};

/// The most pages that an atlas has. A set of pages fits in a `u64`.
pub(super) const MAX_PAGES: usize = 64;
const FORMAT: TextureFormat = TextureFormat::Indexed8Swizzled;

/// How much of each texel is inked, in rows.
#[derive(Clone, Copy)]
pub(super) struct Mask<'a> {
    pub size: [u16; 2],
    pub coverage: &'a [u8],
}

impl Mask<'_> {
    /// The room that it takes. Neighbours share their clear border.
    fn footprint(&self) -> Size {
        Size::new(u32::from(self.size[0]) + 1, u32::from(self.size[1]) + 1)
    }
}

/// Where a mask lies, with a clear border of one texel. That of an empty mask has no size.
#[derive(Clone, Copy, Default)]
pub(super) struct Tile {
    pub page: u8,
    pub corner: [u16; 2],
    pub size: [u16; 2],
}

/// Fills white textures of at most `side` × `side` with `masks`, the earliest on the first page, and gives each to
/// `finish`. A mask has no tile if it is larger than a page, or if the pages run out.
pub(super) fn lay_out<E>(
    masks: &[Mask<'_>],
    side: u32,
    mut finish: impl FnMut(Texture) -> Result<(), E>,
) -> Result<Vec<Option<Tile>>, E> {
    let mut tiles: Vec<_> = masks.iter().map(|mask| mask.coverage.is_empty().then(Tile::default)).collect();
    let fits = |&index: &usize| {
        tiles[index].is_none() && masks[index].footprint().fits(Size::new(side - 1, side - 1))
    };
    let order: Vec<usize> = (0..masks.len()).filter(fits).collect();
    let palette =
        Bytes::copy_of(&(0..=u8::MAX).map(|alpha| Color::WHITE.with_alpha(alpha)).collect::<Vec<_>>());

    let mut waiting = &order[..];
    for page in 0..MAX_PAGES as u8 {
        if waiting.is_empty() {
            break;
        }
        let (size, corners) = fill_page(masks, waiting, side);
        waiting = &waiting[corners.len()..];
        let mut texels = Bytes::zeroed(FORMAT.level_len(size));
        let memory = texels.get_mut().expect("nothing shares new memory");
        for (index, corner) in corners {
            let mask = &masks[index];
            let [left, top] = corner.map(|start| u32::from(start) + 1);
            for (y, row) in (top..).zip(mask.coverage.chunks(mask.size[0].into())) {
                for (x, &share) in (left..).zip(row) {
                    memory[FORMAT.element(size, x, y)] = share;
                }
            }
            tiles[index] = Some(Tile { page, corner, size: mask.size.map(|side| side + 2) });
        }
        finish(Texture { format: FORMAT, size, levels: 1, texels, palette: palette.clone() })?;
    }
    Ok(tiles)
}

/// The smallest page that holds all of `waiting`, or else the largest page with as many of the first as it holds.
fn fill_page(masks: &[Mask<'_>], waiting: &[usize], side: u32) -> (Size, Vec<(usize, [u16; 2])>) {
    let largest = Size::new(side, side);
    let mut area = 0;
    let mut count = 0;
    while count < waiting.len() && area < largest.area() {
        area += masks[waiting[count]].footprint().area();
        count += 1;
    }
    let sizes = (12..).map(|bits: u32| Size::new(1 << bits.div_ceil(2), 1 << (bits / 2)));
    for size in sizes.take_while(|&size| size != largest && size.fits(largest)) {
        if size.area() >= area
            && let Some(corners) = shelve(masks, waiting, size)
        {
            return (size, corners);
        }
    }
    loop {
        if let Some(corners) = shelve(masks, &waiting[..count], largest) {
            return (largest, corners);
        }
        count -= count.div_ceil(64);
    }
}

/// Lays the `chosen` masks in rows, tallest first, if they fit in `size`.
fn shelve(masks: &[Mask<'_>], chosen: &[usize], size: Size) -> Option<Vec<(usize, [u16; 2])>> {
    let mut corners = vec![(0, [0; 2]); chosen.len()];
    for (corner, &index) in corners.iter_mut().zip(chosen) {
        corner.0 = index;
    }
    grapnel_sim::sort::by_key(&mut corners, |&(index, _)| (Reverse(masks[index].size[1]), index));
    let (mut x, mut y, mut bottom) = (0, 0, 0);
    for (index, corner) in &mut corners {
        let Size { width, height } = masks[*index].footprint();
        if x + width >= size.width {
            (x, y) = (0, bottom);
        }
        bottom = bottom.max(y + height);
        if width >= size.width || bottom >= size.height {
            return None;
        }
        *corner = [x as u16, y as u16];
        x += width;
    }
    Some(corners)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn every_mask_that_fits_is_whole_and_has_a_clear_border(
            sizes in proptest::collection::vec([0..140u16, 0..40u16], 0..60),
        ) {
            let inks: Vec<Vec<u8>> =
                (1..).zip(&sizes).map(|(ink, [width, height])| vec![ink; usize::from(width * height)]).collect();
            let masks: Vec<_> = sizes.iter().zip(&inks).map(|(&size, coverage)| Mask { size, coverage }).collect();
            let mut pages = Vec::new();
            let keep = |texture: Texture| {
                pages.push(texture.decode().remove(0));
                texture.validate(&grapnel_hal::Limits { texture_side: 128, ..grapnel_hal::Limits::CORE })
            };
            let tiles = lay_out(&masks, 128, keep).unwrap();
            for (mask, tile) in masks.iter().zip(tiles) {
                prop_assert_eq!(tile.is_some(), mask.size[0] <= 126 || mask.coverage.is_empty());
                let Tile { page, corner: [left, top], size: [width, height] } = tile.unwrap_or_default();
                for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
                    let border = x == 0 || y == 0 || x == width - 1 || y == height - 1;
                    let alpha = pages[usize::from(page)][((left + x).into(), (top + y).into())].a;
                    prop_assert_eq!(alpha, if border { 0 } else { mask.coverage[0] });
                }
            }
        }
    }
}
