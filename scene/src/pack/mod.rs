//! The cooked world of one profile, checked once and then read in place.
//!
//! A pack is a [`Header`], an [`Index`] and checksummed [`Section`]s. Whatever is not a detailed cell comes first,
//! then the middle cells, then the near ones. A shell may load only the front and [stream](crate::stream) the rest.

mod describe;
mod hierarchy;
mod index;
mod late;
mod lists;
mod markers;
mod named;
mod tree;
mod tuning;
mod write;

use alloc::sync::Arc;
use core::ops::Range;

use grapnel_hal::{Bytes, HazeCurve, Limits, Mesh, Rule, Texture};

pub use self::hierarchy::{Hierarchy, Meshlet, MeshletPart, Refinement};
pub use self::markers::{Brush, Marker, Markers};
pub use self::named::CollisionError;
pub use self::{index::*, lists::Lists, tree::*, tuning::*, write::Writer};

/// Why some bytes are not a usable pack.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each message is its variant's documentation")]
pub enum PackError {
    #[error("this is not a Grapnel pack")]
    NotAPack,
    #[error("the pack has format version {0} and this release reads version {v}", v = Header::VERSION)]
    Version(u32),
    #[error("the pack is cut short: it has {len} bytes and needs {needed}")]
    Cut { len: usize, needed: usize },
    #[error("the pack is damaged in {0}")]
    Damaged(&'static str),
    #[error("the pack is damaged between bytes {} and {}", .0.start, .0.end)]
    Checksum(Range<usize>),
    #[error("the pack is malformed: {0}")]
    Malformed(&'static str),
    #[error("the pack is malformed: {0}")]
    Resource(Rule),
}

fn require(holds: bool, otherwise: &'static str) -> Result<(), PackError> {
    if holds { Ok(()) } else { Err(PackError::Malformed(otherwise)) }
}

/// A checked pack, or the front of one. A clone shares its memory.
#[derive(Clone)]
pub struct Pack {
    header: Header,
    index: Arc<Index>,
    bytes: Bytes,
    is_early: bool,
}

impl Pack {
    /// The model that is drawn behind everything, with the texture of the same name.
    pub const SKY: &str = "sky";
    /// The blob with a byte for each texture, which is 1 if it is read without filtering.
    pub const NEAREST: &str = "nearest";
    /// The model that is blended over the sky.
    pub const SUN: &str = "sun";
    /// The name of the number that is the index of a surface through which the sky shows.
    pub const SKY_SURFACE: &str = "sky_surface";
    /// The name of the blob that has two bytes for each texture: how many, from it on, show in turn, and how many
    /// of them in a second.
    pub const CYCLES: &str = "cycles";
    /// The name of the blob that [`Lists`] more occluders for each coarse cell and then each middle one. A coarse
    /// cell's hold while it is drawn, and a middle cell's while it or its near cell is.
    pub const RIDGES: &str = "ridges";

    /// Checks a whole pack, whose memory is aligned to [`Bytes::ALIGN`].
    pub fn open(bytes: Bytes) -> Result<Self, PackError> {
        Self::parse(Tier::Near, bytes)?.checked(&[])
    }

    /// Checks the front of a pack: at least [`Header::len_through`] the coarse tier.
    pub fn open_front(bytes: Bytes) -> Result<Self, PackError> {
        Self::parse(Tier::Coarse, bytes)?.checked(&[])
    }

    /// Reads the index, and checks that its sections and meshes can be found.
    fn parse(tier: Tier, bytes: Bytes) -> Result<Self, PackError> {
        let header = Header::read(&bytes)?;
        let cut = PackError::Cut { len: bytes.len(), needed: header.len_through(tier) };
        let start = (*bytes).get(..header.index_end as usize).ok_or(cut.clone())?;
        if crc32fast::hash(&start[Header::CHECKED_FROM..]) != header.checksum {
            return Err(PackError::Damaged("its index"));
        }
        if bytes.len() < header.len_through(tier) {
            return Err(cut);
        }
        require(bytes.len() <= header.len_through(Tier::Near), "other bytes follow its end")?;
        require(bytes.as_ptr().addr().is_multiple_of(Bytes::ALIGN), "its memory is not aligned to 16 bytes")?;
        let index = postcard::from_bytes(&start[Header::LEN..])
            .map_err(|_| PackError::Malformed("its index cannot be read"))?;
        let pack = Self { header, index: Arc::new(index), bytes, is_early: false };
        pack.validate_sections()?;
        Ok(pack)
    }

    /// Checks all but the checksums of the sections in which the `late` ranges lie.
    fn checked(self, late: &[Range<usize>]) -> Result<Self, PackError> {
        let damaged = |section: &&Section| {
            !late.iter().any(|range| section.padded().contains(&range.start))
                && self.bytes.get(section.padded()).is_some_and(|bytes| !section.matches(&bytes))
        };
        if let Some(section) = self.index.sections.iter().find(damaged) {
            return Err(PackError::Checksum(section.padded()));
        }
        self.validate_entries()?;
        validate_tuning(self.tuning(), self.daylight())?;
        self.try_tree().ok_or(PackError::Malformed("its cells cannot be read"))?.validate(&self.index)?;
        if Hierarchy::sections(&self).is_some() {
            let hierarchy =
                self.hierarchy().ok_or(PackError::Malformed("its levels of detail cannot be read"))?;
            hierarchy.validate(&self.index)?;
        }
        Ok(self)
    }

    fn validate_sections(&self) -> Result<(), PackError> {
        let (mut next, end) = (u64::from(self.header.index_end), self.header.len_through(Tier::Near) as u64);
        for section in &self.index.sections {
            let follows = u64::from(section.offset) == next && section.offset.is_multiple_of(Section::ALIGN);
            next += u64::from(section.len).next_multiple_of(Section::ALIGN.into());
            require(follows && next <= end, "its sections do not follow one another")?;
        }
        require(next == end, "its sections do not fill it")?;
        let mut taken = alloc::vec![false; self.index.sections.len()];
        self.index.meshes.iter().try_for_each(|entry| {
            let number = entry.section as usize;
            let fits =
                self.index.sections.get(number).is_some_and(|section| entry.size() == section.len.into());
            require(fits && !core::mem::replace(&mut taken[number], true), "a mesh has no section of its own")
        })
    }

    fn validate_entries(&self) -> Result<(), PackError> {
        const MISSING: &str = "its index names something that is not there";
        let Index { blobs, textures, meshes, surfaces, groups, .. } = &*self.index;
        let held = |section| self.section(section).ok_or(PackError::Malformed(MISSING));
        // A streamed blob need not be in memory.
        require(blobs.iter().all(|(_, section)| (*section as usize) < self.index.sections.len()), MISSING)?;
        for entry in textures {
            entry.texture(&held(entry.section)?).validate(&Limits::MAX).map_err(PackError::Resource)?;
        }
        for entry in meshes {
            require(entry.tier() > Tier::Coarse || held(entry.section).is_ok(), MISSING)?;
        }
        let textured = |surface: &Surface| surface.texture.is_none_or(|i| (i as usize) < textures.len());
        let whole =
            |group: &Group| (group.mesh as usize) < meshes.len() && (group.surface as usize) < surfaces.len();
        require(surfaces.iter().all(textured) && groups.iter().all(whole), MISSING)
    }

    /// Its header.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Its table of contents.
    pub fn index(&self) -> &Index {
        &self.index
    }

    /// The bytes that are in memory.
    pub fn bytes(&self) -> &Bytes {
        &self.bytes
    }

    /// How its profile wants frames drawn.
    pub fn tuning(&self) -> &Tuning {
        &self.index.tuning
    }

    /// The light that it was baked in.
    pub fn daylight(&self) -> &Daylight {
        &self.index.daylight
    }

    /// A named number.
    pub fn number(&self, name: &str) -> Option<f32> {
        if let Value::Number(number) = named(&self.index.values, name)? { Some(*number) } else { None }
    }

    /// A named text.
    pub fn text(&self, name: &str) -> Option<&str> {
        if let Value::Text(text) = named(&self.index.values, name)? { Some(text) } else { None }
    }

    /// A named run of bytes.
    pub fn blob(&self, name: &str) -> Option<Bytes> {
        self.section(self.blob_section(name)?)
    }

    pub(crate) fn blob_section(&self, name: &str) -> Option<u32> {
        named(&self.index.blobs, name).copied()
    }

    /// The checksum of a named run of bytes, which is the same in every pack that has the same ones.
    pub fn blob_checksum(&self, name: &str) -> Option<u32> {
        Some(self.index.sections[self.blob_section(name)? as usize].checksum)
    }

    /// Every texture, in the order of [`Index::textures`].
    pub fn textures(&self) -> impl Iterator<Item = Texture> {
        self.index.textures.iter().filter_map(|entry| {
            let texture = entry.texture(&self.section(entry.section)?);
            Some(if self.is_early { late::without_levels(texture, entry.late_levels()) } else { texture })
        })
    }

    /// A mesh of the index, if it is in memory.
    pub fn mesh(&self, entry: &MeshEntry) -> Option<Mesh> {
        Some(entry.mesh(&self.section(entry.section)?))
    }

    /// The world's cells.
    pub fn tree(&self) -> Tree<'_> {
        self.try_tree().unwrap_or_default()
    }

    fn try_tree(&self) -> Option<Tree<'_>> {
        let TreeEntry { unit, cell, blocks, sections: [nodes, parts, clusters, occluders] } = self.index.tree;
        let (nodes, parts) = (self.array(nodes)?, self.array(parts)?);
        let (clusters, occluders) = (self.array(clusters)?, self.array(occluders)?);
        Some(Tree { unit, cell, blocks, nodes, parts, clusters, occluders })
    }

    pub(crate) fn array<T: bytemuck::Pod>(&self, section: u32) -> Option<&[T]> {
        let section = self.index.sections.get(section as usize)?;
        let all: &[u8] = &self.bytes;
        bytemuck::try_cast_slice(&all.get(section.padded())?[..section.len as usize]).ok()
    }

    fn section(&self, section: u32) -> Option<Bytes> {
        let section = self.index.sections.get(section as usize)?;
        self.bytes.get(section.padded())?.get(0..section.len as usize)
    }
}

fn named<'a, T>(items: &'a [(alloc::string::String, T)], name: &str) -> Option<&'a T> {
    items.iter().find(|(own, _)| own == name).map(|(_, item)| item)
}

fn validate_tuning(tuning: &Tuning, daylight: &Daylight) -> Result<(), PackError> {
    let mut screens = [tuning.screen].into_iter().chain(tuning.second_screen);
    require(
        screens.all(|size| size.fits(Limits::MAX.target) && size.area() > 0),
        "a screen's size is absurd",
    )?;
    let Distances { near, middle, far } = tuning.distances;
    require([0.0, near, middle, far].is_sorted(), "its detail distances are not in order")?;
    let sound = match tuning.haze {
        HazeCurve::Linear { start, end } => [0.0, start, end - 1.0, 1e5].is_sorted(),
        HazeCurve::Squared { density } => (0.0..=1.0).contains(&density),
    };
    require(sound, "its haze is absurd")?;
    require(daylight.to_sun.is_normalized(), "its sun has no direction")
}

impl core::fmt::Debug for Pack {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "Pack({:?})", self.bytes)
    }
}
