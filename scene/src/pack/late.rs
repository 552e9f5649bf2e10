//! The parts of a pack's front that a first frame can do without, so that a browser may fetch them afterwards.

use alloc::vec::Vec;
use core::ops::Range;

use grapnel_hal::{Bytes, Texture};

use super::{Pack, PackError, TextureEntry, Tier};
use crate::{planes, sight};

/// A texture's first level is late, and so is any other of this many bytes.
const LARGE_LEVEL: usize = 256 << 10;
/// The bytes at the start and at the end of the map's blob that hold all but its texels.
const MAP_MARGINS: [usize; 2] = [32, 4 * Texture::PALETTE_LEN + 32];

impl Pack {
    /// Checks the front of a pack in which [`Self::late_ranges`] are zeros. Its textures are blurred, its map is blank,
    /// and it hides less, until [`Scene::complete`](crate::Scene::complete) is given the real front.
    pub fn open_early(bytes: Bytes) -> Result<Self, PackError> {
        let pack = Self { is_early: true, ..Self::parse(Tier::Coarse, bytes)? };
        let late = pack.late_ranges();
        pack.checked(&late)
    }

    /// Whether it came from [`Self::open_early`].
    pub fn is_early(&self) -> bool {
        self.is_early
    }

    /// The bytes that an early pack lacks, in order. Each range lies within one section.
    pub fn late_ranges(&self) -> Vec<Range<usize>> {
        let place = |section: u32| {
            let section = self.index.sections.get(section as usize)?;
            Some(section.offset as usize..(section.offset + section.len) as usize)
        };
        let levels = self.index.textures.iter().filter_map(|entry| {
            let texture = entry.texture(&self.section(entry.section)?);
            texture.validate(&grapnel_hal::Limits::MAX).ok()?;
            let start = place(entry.section)?.start + texture.palette.len();
            Some(start..start + texture.level_offset(entry.late_levels()))
        });
        let tables = [sight::BLOB, planes::BLOB, Self::RIDGES];
        let tables = tables.into_iter().filter_map(|name| place(self.blob_section(name)?));
        let map = self.blob_section("map").and_then(place);
        let map = map.map(|blob| blob.start + MAP_MARGINS[0]..blob.end.saturating_sub(MAP_MARGINS[1]));

        let mut ranges: Vec<_> = levels.chain(tables).chain(map).filter(|range| !range.is_empty()).collect();
        ranges.sort_by_key(|range| range.start);
        ranges
    }
}

impl TextureEntry {
    /// How many of its levels an early pack lacks. A game may keep the id of a named texture, so that one is whole.
    pub(crate) fn late_levels(&self) -> u32 {
        let is_late = |&level: &u32| level == 0 || self.format.level_len(self.size.mip(level)) >= LARGE_LEVEL;
        if self.name.is_empty() {
            (0..self.levels.saturating_sub(1)).take_while(is_late).count() as u32
        } else {
            0
        }
    }
}

/// A valid texture without its first `count` levels.
pub(super) fn without_levels(texture: Texture, count: u32) -> Texture {
    let texels = texture.texels.slice(texture.level_offset(count)..texture.texels.len());
    Texture { size: texture.size.mip(count), levels: texture.levels - count, texels, ..texture }
}
