//! A map's textures, from the map itself or from WADs.

use std::collections::HashMap;
use std::path::PathBuf;

use image::{Rgba, RgbaImage};

use super::TEXTURE_GAMMA;
use crate::import::files::{self, Files};
use crate::import::{Result, images, item};

const PALETTE_BYTES: usize = 768;
/// Of a texture in a WAD3.
const MIPTEX_KIND: u8 = 0x43;
/// Quake's colours from this one on ignore the light.
const FIRST_FULL_BRIGHT: u8 = 224;

/// Which texels of a texture are wanted. The others are holes.
#[derive(Clone, Copy, PartialEq)]
pub enum Layer {
    Whole,
    FullBright,
}

/// An entry of the texture lump.
#[derive(Clone, Default)]
pub struct Slot<'a> {
    /// In lower case; empty if the compiler did not find the texture.
    pub name: String,
    pub size: [u32; 2],
    /// From its header on, if its texels are in the map.
    embedded: Option<&'a [u8]>,
}

pub struct Textures<'a> {
    pub slots: Vec<Slot<'a>>,
    /// Whether all share `palette.lmp`.
    quake: bool,
    /// The file names in the map's `wad` key.
    listed: Vec<String>,
    palette: Option<Vec<u8>>,
    wads: HashMap<PathBuf, Vec<u8>>,
}

fn word(bytes: &[u8], index: usize) -> Option<u32> {
    bytes.as_chunks().0.get(index).copied().map(u32::from_le_bytes)
}

fn name_of(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).to_lowercase()
}

impl<'a> Slot<'a> {
    fn read(bytes: &'a [u8]) -> Option<Self> {
        let size = [word(bytes, 4)?, word(bytes, 5)?];
        let slot =
            Self { name: name_of(&bytes[..16]), size, embedded: (word(bytes, 6)? != 0).then_some(bytes) };
        size.iter().all(|side| (1..=images::LONGEST_SIDE).contains(side)).then_some(slot)
    }

    pub fn is_liquid(&self) -> bool {
        self.name.starts_with(['*', '!'])
    }

    /// Without a `shared` palette, its own follows its last mip level and a count.
    fn decode(&self, shared: Option<&[u8]>, layer: Layer) -> Option<RgbaImage> {
        let (bytes, [width, height]) = (self.embedded?, self.size);
        let area = (width * height) as usize;
        let indices = bytes.get(word(bytes, 6)? as usize..)?.get(..area)?;
        let palette =
            shared.or_else(|| bytes.get(word(bytes, 9)? as usize + area / 64 + 2..))?.as_chunks::<3>().0;
        let masked = self.name.starts_with('{');
        let raised: [u8; 256] =
            std::array::from_fn(|code| (libm::powf(code as f32 / 255.0, TEXTURE_GAMMA) * 255.0 + 0.5) as u8);
        let mut image = RgbaImage::new(width, height);
        for (texel, &index) in image.pixels_mut().zip(indices) {
            let [r, g, b] = palette.get(usize::from(index))?.map(|code| raised[usize::from(code)]);
            let hole = (masked && index == 255) || (layer == Layer::FullBright && index < FIRST_FULL_BRIGHT);
            *texel = Rgba([r, g, b, if hole { 0 } else { 255 }]);
        }
        if masked || layer == Layer::FullBright {
            images::fill_holes(&mut image);
        }
        Some(image)
    }
}

impl<'a> Textures<'a> {
    pub fn new(lump: &'a [u8], quake: bool, wads: &str) -> Result<Self> {
        let slot = |index: usize| match word(lump, index + 1)? {
            u32::MAX => Some(Slot { size: [64; 2], ..Slot::default() }),
            offset => Slot::read(lump.get(offset as usize..)?),
        };
        let slots = (0..word(lump, 0).unwrap_or(0) as usize)
            .map(|index| slot(index).ok_or_else(|| format!("the header of texture {index} is damaged")))
            .collect::<Result<_>>()?;
        let names = wads.split(';').filter_map(|path| path.trim().rsplit(['/', '\\']).next());
        let listed = names.filter(|name| !name.is_empty()).map(String::from).collect();
        Ok(Self { slots, quake, listed, palette: None, wads: HashMap::new() })
    }

    /// The slots that an animated texture steps through, from `index` on; for any other, `index` alone.
    pub fn frames(&self, index: usize) -> Vec<usize> {
        let [b'+', first @ b'0'..=b'9', rest @ ..] = self.slots[index].name.as_bytes() else {
            return vec![index];
        };
        let frame = |digit: u8| {
            self.slots.iter().position(|slot| slot.name.as_bytes() == [&[b'+', digit], rest].concat())
        };
        (*first..=b'9').chain(b'0'..*first).filter_map(frame).collect()
    }

    pub fn image(&mut self, index: usize, layer: Layer, files: &mut Files) -> Result<RgbaImage> {
        let slot = item(&self.slots, index, "texture")?.clone();
        let damaged = || format!("texture {:?} is damaged", slot.name);
        let folders = files.game_folders();
        let inputs = files.inputs;
        let option = files.option("search");
        let searched = || files::listed(&folders);
        let find = |name: &str| folders.iter().find_map(|folder| inputs.find(folder, name));

        if slot.embedded.is_some() {
            if self.quake && self.palette.is_none() {
                let path = find("palette.lmp").or_else(|| find("gfx/palette.lmp")).ok_or_else(|| {
                    format!("a Quake map needs palette.lmp or gfx/palette.lmp, which is not in {}; {option} adds a folder", searched())
                })?;
                let palette = Some(files.read_needed(&path)?).filter(|bytes| bytes.len() >= PALETTE_BYTES);
                self.palette = Some(
                    palette.ok_or_else(|| format!("{} is under {PALETTE_BYTES} bytes", path.display()))?,
                );
            }
            return slot.decode(self.palette.as_deref(), layer).ok_or_else(damaged);
        }

        // Some compilers leave the list out, so any WAD in reach is tried after those that are named.
        let unlisted = folders.iter().flat_map(|folder| inputs.list(folder, ".wad"));
        let listed = self.listed.iter().filter_map(|name| find(name)).map(|path| (path, true));
        for (path, is_listed) in listed.chain(unlisted.map(|path| (path, false))) {
            if !self.wads.contains_key(&path) {
                self.wads.insert(path.clone(), files.read_needed(&path)?);
            }
            let bytes = &self.wads[&path];
            let entries = match goldsrc_rs::wad::wad(bytes) {
                Ok(wad) => wad.entries,
                Err(error) if is_listed => {
                    return Err(format!("{} is not a whole WAD3: {error}", path.display()));
                }
                Err(_) => continue,
            };
            if let Some(entry) =
                entries.iter().find(|entry| entry.ty == MIPTEX_KIND && name_of(&entry.name) == slot.name)
            {
                let found = goldsrc_rs::wad::wad_entry(bytes, entry).ok().and_then(Slot::read);
                return found
                    .and_then(|found| found.decode(None, layer))
                    .ok_or_else(|| format!("{} in {}", damaged(), path.display()));
            }
        }
        let absent: Vec<&str> =
            self.listed.iter().map(String::as_str).filter(|name| find(name).is_none()).collect();
        let sought = if absent.is_empty() { "a WAD that has it".into() } else { absent.join(", ") };
        Err(format!(
            "texture {:?} is not in the map; looked for {sought} in {}; {option} adds a folder",
            slot.name,
            searched()
        ))
    }
}
