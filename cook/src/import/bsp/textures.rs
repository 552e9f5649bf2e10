//! A map's textures, from the map itself or from WADs.

use std::collections::{BTreeSet, HashMap};

use glam::DVec2;
use image::{Rgba, RgbaImage};

use super::TEXTURE_GAMMA;
use super::lumps::{Fields, Layout};
use super::wad::Wads;
use crate::import::files::{self, Files};
use crate::import::{Notes, Result, images};

const PALETTE_BYTES: usize = 768;
/// Quake's colours from this one on ignore the light.
const FIRST_FULL_BRIGHT: u8 = 224;

/// Which texels of a texture are wanted. The others are holes.
#[derive(Clone, Copy, PartialEq)]
pub enum Layer {
    Whole,
    FullBright,
}

/// A texture as a map or a WAD stores it.
#[derive(Clone, Default)]
pub struct Slot<'a> {
    /// In lower case; empty if the compiler left the slot empty.
    pub name: String,
    /// Zero if the compiler did not find the texture.
    size: [u32; 2],
    /// How many texels of a face's mapping each of its own covers.
    scale: u32,
    /// Where its first and its last mip level start in `bytes`. The first is zero if it is in a WAD.
    offsets: [usize; 2],
    /// From its header on.
    bytes: &'a [u8],
}

pub struct Textures<'a> {
    pub slots: Vec<Slot<'a>>,
    /// The first slot that has each name.
    by_name: HashMap<String, usize>,
    layout: Layout,
    /// The game's, once a texture has needed it.
    palette: Option<Vec<u8>>,
    wads: Wads,
    /// The names of those that were wanted, and are in no WAD.
    missing: BTreeSet<String>,
}

impl<'a> Slot<'a> {
    fn read(bytes: &'a [u8], layout: Layout) -> Option<Self> {
        let mut header = Fields(bytes.get(..40).map(|_| bytes)?);
        let name = header.name::<16>().to_lowercase();
        let size = [header.u32(), header.u32()];
        let shift = if layout == Layout::Quake64 { header.u32() } else { 0 };
        let [first, _, _, last] = [(); 4].map(|()| header.index(true));
        // Quake 64's texels follow the header, whatever that says.
        let first = if layout == Layout::Quake64 { 44 } else { first };
        let slot = Self { name, size, scale: shift.saturating_mul(2).max(1), offsets: [first, last], bytes };
        size.iter().all(|&side| side <= images::LONGEST_SIDE).then_some(slot)
    }

    pub fn is_liquid(&self) -> bool {
        self.name.starts_with(['*', '!'])
    }

    fn is_empty(&self) -> bool {
        self.size.contains(&0)
    }

    /// The texels of a face's mapping after which it repeats.
    pub fn period(&self) -> DVec2 {
        match self.is_empty() {
            true => DVec2::splat(64.0),
            false => DVec2::from(self.size.map(f64::from)) * f64::from(self.scale),
        }
    }

    /// Without a `shared` palette, its own follows its last mip level and a count.
    fn decode(&self, shared: Option<&[u8]>, layer: Layer) -> Option<RgbaImage> {
        let [width, height] = self.size;
        let area = (width * height) as usize;
        let indices = self.bytes.get(self.offsets[0]..)?.get(..area).filter(|_| area > 0)?;
        let own = || self.bytes.get(self.offsets[1]..)?.get(area / 64 + 2..);
        let palette = shared.or_else(own)?.as_chunks::<3>().0;
        let masked = self.name.starts_with('{');
        let raised: [u8; 256] =
            std::array::from_fn(|code| (libm::powf(code as f32 / 255.0, TEXTURE_GAMMA) * 255.0 + 0.5) as u8);
        let mut image = RgbaImage::new(width, height);
        for (texel, &index) in image.pixels_mut().zip(indices) {
            let [r, g, b] = palette.get(usize::from(index))?.map(|code| raised[usize::from(code)]);
            let glows = shared.is_some() && index >= FIRST_FULL_BRIGHT;
            let hole = (masked && index == 255) || (layer == Layer::FullBright && !glows);
            *texel = Rgba([r, g, b, if hole { 0 } else { 255 }]);
        }
        if masked || layer == Layer::FullBright {
            images::fill_holes(&mut image);
        }
        Some(image)
    }
}

impl<'a> Textures<'a> {
    /// `wads` is the map's key of that name.
    pub fn new(lump: &'a [u8], layout: Layout, wads: &str) -> Result<Self> {
        let mut offsets = Fields(lump);
        let count = offsets.index(true);
        if count > offsets.0.len() / 4 {
            return Err("its list of textures is damaged".into());
        }
        let mut slots = Vec::new();
        for index in 0..count {
            let slot = match usize::try_from(offsets.i32()) {
                Ok(offset @ 1..) => lump.get(offset..).and_then(|bytes| Slot::read(bytes, layout)),
                _ => Some(Slot::default()),
            };
            slots.push(slot.ok_or_else(|| format!("the header of texture {index} is damaged"))?);
        }
        // The last slot is an empty one, for the faces that name none.
        slots.push(Slot::default());
        let by_name =
            slots.iter().enumerate().rev().map(|(index, slot)| (slot.name.clone(), index)).collect();
        Ok(Self { slots, by_name, layout, palette: None, wads: Wads::new(wads), missing: BTreeSet::new() })
    }

    /// The slot for a face that names this one. A compiler that found no textures may write no slots.
    pub fn resolve(&self, index: usize) -> usize {
        index.min(self.slots.len() - 1)
    }

    /// The slots that an animated texture steps through, from `index` on; for any other, `index` alone.
    pub fn frames(&self, index: usize) -> Vec<usize> {
        let name = &self.slots[index].name;
        let (first, all) = match name.as_bytes() {
            [b'+', digit @ b'0'..=b'9', ..] => (*digit, b'0'..=b'9'),
            [b'+', letter @ b'a'..=b'j', ..] => (*letter, b'a'..=b'j'),
            _ => return vec![index],
        };
        let frame = |mark: u8| self.by_name.get(&format!("+{}{}", char::from(mark), &name[2..])).copied();
        (first..=*all.end()).chain(*all.start()..first).filter_map(frame).collect()
    }

    /// `None` for a texture that is neither in the map nor in a WAD.
    pub fn image(&mut self, index: usize, layer: Layer, files: &mut Files) -> Result<Option<RgbaImage>> {
        let slot = &self.slots[index];
        let damaged = || format!("texture {:?} is damaged", slot.name);
        if slot.is_empty() {
            return Ok(None);
        }
        if slot.offsets[0] != 0 {
            let shared = (self.layout != Layout::GoldSrc).then(|| game_palette(&mut self.palette, files));
            return slot.decode(shared.transpose()?, layer).map(Some).ok_or_else(damaged);
        }
        let Some(found) = self.wads.find(&slot.name, files)? else {
            self.missing.insert(slot.name.clone());
            return Ok(None);
        };
        let shared = (!found.has_palette).then(|| game_palette(&mut self.palette, files)).transpose()?;
        let image = Slot::read(found.bytes, Layout::Quake).and_then(|own| own.decode(shared, layer));
        image.map(Some).ok_or_else(|| format!("{} in {}", damaged(), found.path.display()))
    }

    /// Names the textures that were not found. It is an error if none of the map's WADs was either.
    pub fn report_missing(&self, files: &Files, notes: &mut Notes) -> Result<()> {
        const MOST_NAMED: usize = 4;
        let Some(first) = self.missing.first() else { return Ok(()) };
        let search = self.wads.search_made(files);
        // A Quake map that names no WAD was made for an engine that takes its textures from loose images.
        let needs_wads = self.layout == Layout::GoldSrc || self.wads.are_listed();
        if needs_wads && !self.wads.are_in_reach() {
            return Err(format!("texture {first:?} is not in the map; {search}"));
        }
        let mut names: Vec<_> =
            self.missing.iter().take(MOST_NAMED).map(|name| format!("{name:?}")).collect();
        if self.missing.len() > MOST_NAMED {
            names.push(format!("and {} more", self.missing.len() - MOST_NAMED));
        }
        notes.insert(format!(
            "chequers stand in for textures that are in no WAD: {}; {search}",
            names.join(", ")
        ));
        Ok(())
    }

    /// Whether the compiler left this texture out, so that nothing can be sought for it.
    pub fn was_left_out(&self, index: usize) -> bool {
        self.slots[index].is_empty()
    }
}

/// The palette that all of a Quake map's textures share, which is `kept` once it has been read.
fn game_palette<'p>(kept: &'p mut Option<Vec<u8>>, files: &mut Files) -> Result<&'p [u8]> {
    if let Some(palette) = kept {
        return Ok(palette);
    }
    let folders = files.game_folders();
    let find = |name: &str| folders.iter().find_map(|folder| files.inputs.find(folder, name));
    let Some(path) = find("palette.lmp").or_else(|| find("gfx/palette.lmp")) else {
        let searched = files::listed(&folders);
        let option = files.option("search");
        return Err(format!(
            "a Quake map needs palette.lmp or gfx/palette.lmp, which is not in {searched}; {option} adds a folder"
        ));
    };
    let palette = files.read_needed(&path)?;
    if palette.len() < PALETTE_BYTES {
        return Err(format!("{} is under {PALETTE_BYTES} bytes", path.display()));
    }
    Ok(kept.insert(palette))
}
