//! A map's header: which layout the file has, and where its lumps lie.

use glam::{DVec3, DVec4};

use crate::import::Result;

const LUMPS: usize = 15;
const HEADER_BYTES: usize = 4 + 8 * LUMPS;
/// BSP30ext follows the header with this, and with the places of more lumps.
const EXTRA_SIGNATURE: &[u8] = b"XASH\x04\0\0\0";
const EXTRA_LUMPS: usize = 12;

/// How a map's records are stored.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// Version 29, with 16-bit indices, grey light and one palette for the game.
    Quake,
    /// The same with 16-bit coloured light, and a scale in each texture.
    Quake64,
    /// Version 30, with coloured light and a palette in each texture.
    GoldSrc,
    /// 2PSB, which is version 29 with 32-bit indices.
    EarlyBsp2,
    /// The same, with floats for the boxes of its nodes and leaves.
    Bsp2,
}

impl Layout {
    /// Of a file that starts with these bytes.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        match bytes.first_chunk()? {
            [29, 0, 0, 0] => Some(Self::Quake),
            [30, 0, 0, 0] => Some(Self::GoldSrc),
            b" 46Q" => Some(Self::Quake64),
            b"2PSB" => Some(Self::EarlyBsp2),
            b"BSP2" => Some(Self::Bsp2),
            _ => None,
        }
    }

    pub fn has_wide_indices(self) -> bool {
        matches!(self, Self::EarlyBsp2 | Self::Bsp2)
    }
}

/// Reads little-endian numbers in turn, at any alignment. Past the end they are zero.
pub struct Fields<'a>(pub &'a [u8]);

impl Fields<'_> {
    pub fn bytes<const N: usize>(&mut self) -> [u8; N] {
        let (first, rest) = self.0.split_first_chunk().unwrap_or((&[0; N], &[]));
        self.0 = rest;
        *first
    }

    pub fn skip(&mut self, bytes: usize) {
        self.0 = self.0.get(bytes..).unwrap_or_default();
    }

    pub fn u16(&mut self) -> u16 {
        u16::from_le_bytes(self.bytes())
    }

    pub fn u32(&mut self) -> u32 {
        u32::from_le_bytes(self.bytes())
    }

    pub fn i32(&mut self) -> i32 {
        i32::from_le_bytes(self.bytes())
    }

    /// An unsigned number of 32 bits if it `is_wide`, and otherwise of 16.
    pub fn index(&mut self, is_wide: bool) -> usize {
        if is_wide { self.u32() as usize } else { self.u16().into() }
    }

    pub fn float(&mut self) -> f64 {
        f32::from_le_bytes(self.bytes()).into()
    }

    pub fn vec3(&mut self) -> DVec3 {
        DVec3::new(self.float(), self.float(), self.float())
    }

    pub fn vec4(&mut self) -> DVec4 {
        self.vec3().extend(self.float())
    }

    /// A name that is padded with zeros to `N` bytes.
    pub fn name<const N: usize>(&mut self) -> String {
        let bytes: [u8; N] = self.bytes();
        String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).into()
    }

    /// The part of `file` that an offset and a length name. An empty one may have any offset.
    pub fn part_of<'f>(&mut self, file: &'f [u8]) -> Option<&'f [u8]> {
        let start = self.u32() as usize;
        let len = self.u32() as usize;
        if len == 0 { Some(&[]) } else { file.get(start..)?.get(..len) }
    }
}

/// Each whole record of `size` bytes in a lump.
pub fn records<T>(lump: &[u8], size: usize, read: impl Fn(&mut Fields) -> T) -> Vec<T> {
    lump.chunks_exact(size).map(|record| read(&mut Fields(record))).collect()
}

/// The lumps that every map has, in the order of its header.
#[derive(Clone, Copy)]
pub enum Lump {
    Entities,
    Planes,
    Textures,
    Vertices,
    Visibility,
    Nodes,
    Mappings,
    Faces,
    Lighting,
    ClipNodes,
    Leaves,
    Edges = 12,
    FaceEdges,
    Models,
}

pub struct Lumps<'a> {
    pub layout: Layout,
    standard: [&'a [u8]; LUMPS],
    /// The lumps that BSP30ext adds; none in any other map.
    pub extra: Vec<&'a [u8]>,
    /// The BSPX lumps by their names; `None` for one that lies outside the file.
    pub named: Vec<(String, Option<&'a [u8]>)>,
}

impl<'a> Lumps<'a> {
    pub fn read(file: &'a [u8]) -> Result<Self> {
        let layout = Layout::of(file).ok_or("it is not a map")?;
        let mut header = Fields(file.get(4..HEADER_BYTES).ok_or("it is cut short within its header")?);
        let mut standard: [&[u8]; LUMPS] = Default::default();
        for (index, lump) in standard.iter_mut().enumerate() {
            let cut = || format!("it is cut short or damaged: lump {index} lies outside the file");
            *lump = header.part_of(file).ok_or_else(cut)?;
        }
        // Blue Shift swaps the first two.
        let has_entities = |lump: &[u8]| lump.windows(11).any(|text| text == b"\"classname\"");
        if !has_entities(standard[0]) && has_entities(standard[1]) {
            standard.swap(0, 1);
        }

        let mut extra = Vec::new();
        if let Some(places) = file[HEADER_BYTES..].strip_prefix(EXTRA_SIGNATURE) {
            let mut places = Fields(places);
            extra.extend((0..EXTRA_LUMPS).map(|_| places.part_of(file).unwrap_or_default()));
        }
        let ends = standard.iter().chain(&extra).filter_map(|lump| file.element_offset(lump.last()?));
        let end = ends.max().map_or(HEADER_BYTES, |last| last + 1);
        let directory = [end.next_multiple_of(4), end, HEADER_BYTES]
            .into_iter()
            .find_map(|start| file.get(start..)?.strip_prefix(b"BSPX"));
        let mut directory = Fields(directory.unwrap_or_default());
        let count = (directory.u32() as usize).min(directory.0.len() / 32);
        let named = (0..count).map(|_| (directory.name::<24>(), directory.part_of(file))).collect();
        Ok(Self { layout, standard, extra, named })
    }

    pub fn get(&self, lump: Lump) -> &'a [u8] {
        self.standard[lump as usize]
    }

    /// The BSPX lump with this name.
    pub fn find(&self, name: &str) -> Option<&'a [u8]> {
        self.named.iter().find(|(own, _)| own == name)?.1
    }
}
