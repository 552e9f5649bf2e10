//! Lays a pack out.

use alloc::{string::String, vec::Vec};

use bytemuck::{bytes_of, cast_slice};
use grapnel_hal::{Bytes, Mesh, Texture};

use super::*;

/// Collects what a pack holds, in any order.
pub struct Writer {
    index: Index,
    sections: Vec<(Tier, [Bytes; 2])>,
    /// The contents of [`Pack::NEAREST`].
    nearest: Vec<u8>,
}

impl Writer {
    /// Starts a pack with nothing in it.
    pub fn new(tuning: Tuning, daylight: Daylight) -> Self {
        let index = Index {
            tuning,
            daylight,
            values: Vec::new(),
            blobs: Vec::new(),
            textures: Vec::new(),
            meshes: Vec::new(),
            surfaces: Vec::new(),
            groups: Vec::new(),
            tree: TreeEntry::default(),
            sections: Vec::new(),
        };
        Self { index, sections: Vec::new(), nearest: Vec::new() }
    }

    /// Adds a named value.
    pub fn value(&mut self, name: &str, value: Value) {
        self.index.values.push((name.into(), value));
    }

    /// Adds a named run of bytes.
    pub fn blob(&mut self, name: &str, bytes: &[u8]) {
        let section = self.plain_section(bytes);
        self.index.blobs.push((name.into(), section));
    }

    /// Adds a named run of bytes that need not be in memory, to be read by a
    /// [`ChunkReader`](crate::stream::ChunkReader). Each chunk is a section of the last tier.
    pub fn streamed_blob(&mut self, name: &str, chunks: &[&[u8]]) {
        for (number, chunk) in chunks.iter().enumerate() {
            let section = self.section(Tier::Near, [Bytes::copy_of(chunk), Bytes::default()]);
            if number == 0 {
                self.index.blobs.push((name.into(), section));
            }
        }
    }

    /// Adds a texture and returns its index.
    pub fn texture(&mut self, name: &str, texture: Texture) -> u32 {
        let Texture { format, size, levels, texels, palette } = texture;
        let section = self.section(Tier::Coarse, [palette, texels]);
        self.index.textures.push(TextureEntry { name: String::from(name), section, format, size, levels });
        self.index.textures.len() as u32 - 1
    }

    /// Makes a texture's texels show as squares, whatever the profile's filter.
    pub fn filter_nearest(&mut self, texture: u32) {
        self.nearest.resize(self.index.textures.len(), 0);
        self.nearest[texture as usize] = 1;
    }

    /// The index of the texture that was added under this name.
    pub fn texture_named(&self, name: &str) -> Option<u32> {
        self.index.textures.iter().position(|entry| entry.name == name).map(|index| index as u32)
    }

    /// Adds a mesh and returns its index.
    pub fn mesh(&mut self, role: Role, mesh: Mesh) -> u32 {
        let (vertex_count, triangle_count) = (mesh.vertex_count() as u32, mesh.whole().count / 3);
        let Mesh { layout, vertices, indices, position_scale, uv_scale, batches } = mesh;
        let mut entry = MeshEntry {
            role,
            section: 0,
            layout,
            vertex_count,
            triangle_count,
            position_scale,
            uv_scale,
            batches,
        };
        entry.section = self.section(entry.tier(), [vertices, indices]);
        self.index.meshes.push(entry);
        self.index.meshes.len() as u32 - 1
    }

    /// About how many bytes the pack has so far.
    pub fn size(&self) -> usize {
        let padded = |(_, pieces): &(Tier, [Bytes; 2])| {
            (pieces[0].len() + pieces[1].len()).next_multiple_of(Section::ALIGN as usize) + 15
        };
        let index = postcard::to_allocvec(&self.index).map_or(0, |index| index.len());
        Header::LEN + index + self.sections.iter().map(padded).sum::<usize>()
    }

    /// Adds the world's cells and returns the pack's bytes, or `None` if they would be over 4 GiB.
    pub fn finish(mut self, surfaces: Vec<Surface>, groups: Vec<Group>, tree: Tree<'_>) -> Option<Bytes> {
        let nearest = core::mem::take(&mut self.nearest);
        if !nearest.is_empty() {
            self.blob(Pack::NEAREST, &nearest);
        }
        let Tree { unit, cell, blocks, nodes, parts, clusters, occluders } = tree;
        let arrays = [cast_slice(nodes), cast_slice(parts), cast_slice(clusters), cast_slice(occluders)];
        let sections = arrays.map(|array| self.plain_section(array));
        self.index =
            Index { surfaces, groups, tree: TreeEntry { unit, cell, blocks, sections }, ..self.index };
        self.lay_out()
    }

    /// The bytes of a whole pack with the blobs and values that `add` writes, or `None` if they would be over 4 GiB or
    /// the pack is only a front.
    pub fn extend(pack: &Pack, add: impl FnOnce(&mut Self)) -> Option<Bytes> {
        let section = |(number, section): (u32, &Section)| {
            let is_within = |tier: &Tier| section.padded().end <= pack.header.len_through(*tier);
            let tier = [Tier::Coarse, Tier::Middle, Tier::Near].into_iter().find(is_within)?;
            Some((tier, [pack.section(number)?, Bytes::default()]))
        };
        let sections = (0..).zip(&pack.index.sections).map(section).collect::<Option<_>>()?;
        let index = Index { sections: Vec::new(), ..pack.index().clone() };
        let mut writer = Self { index, sections, nearest: Vec::new() };
        add(&mut writer);
        writer.lay_out()
    }

    fn lay_out(self) -> Option<Bytes> {
        let mut index = self.index;

        let mut order: Vec<usize> = (0..self.sections.len()).collect();
        order.sort_by_key(|&section| self.sections[section].0);
        let mut places = alloc::vec![0; order.len()];
        (0..).zip(&order).for_each(|(place, &section)| places[section] = place);
        let Index { blobs, textures, meshes, tree, .. } = &mut index;
        (blobs.iter_mut().map(|(_, section)| section))
            .chain(textures.iter_mut().map(|entry| &mut entry.section))
            .chain(meshes.iter_mut().map(|entry| &mut entry.section))
            .chain(&mut tree.sections)
            .for_each(|section| *section = places[*section as usize]);

        // A section's three numbers take at most five bytes each, and so does their count.
        let index_len = postcard::to_allocvec(&index).ok()?.len() + 15 * order.len() + 5;
        let index_end = (Header::LEN + index_len).next_multiple_of(Section::ALIGN as usize);
        let mut bytes = alloc::vec![0; index_end];
        let mut tier_ends = [0; 3];
        for (tier, pieces) in order.iter().map(|&section| &self.sections[section]) {
            let offset = bytes.len();
            pieces.iter().for_each(|piece| bytes.extend_from_slice(piece));
            let len = (bytes.len() - offset) as u32;
            bytes.resize(bytes.len().next_multiple_of(Section::ALIGN as usize), 0);
            index.sections.push(Section {
                offset: offset as u32,
                len,
                checksum: crc32fast::hash(&bytes[offset..]),
            });
            tier_ends[*tier as usize..].fill(u32::try_from(bytes.len()).ok()?);
        }
        postcard::to_slice(&index, &mut bytes[Header::LEN..index_end]).ok()?;

        let (magic, version) = (Header::MAGIC, Header::VERSION);
        let mut header = Header { magic, version, checksum: 0, index_end: index_end as u32, tier_ends };
        bytes[..Header::LEN].copy_from_slice(bytes_of(&header));
        header.checksum = crc32fast::hash(&bytes[Header::CHECKED_FROM..index_end]);
        bytes[..Header::LEN].copy_from_slice(bytes_of(&header));
        Some(Bytes::copy_of(&bytes))
    }

    fn plain_section(&mut self, bytes: &[u8]) -> u32 {
        self.section(Tier::Coarse, [Bytes::copy_of(bytes), Bytes::default()])
    }

    fn section(&mut self, tier: Tier, pieces: [Bytes; 2]) -> u32 {
        self.sections.push((tier, pieces));
        self.sections.len() as u32 - 1
    }
}
