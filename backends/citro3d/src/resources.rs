//! Meshes and textures where the GPU can read them.

use alloc::vec::Vec;

use grapnel_hal::*;

use crate::{Address, LINEAR_ALIGN, MAIN_START, Machine, tiled};

/// A mesh whose bytes lie in linear memory.
pub struct PlacedMesh {
    pub(crate) mesh: Mesh,
    pub(crate) vertices: Address,
    pub(crate) indices: Address,
}

impl PlacedMesh {
    pub(crate) fn new(machine: &mut impl Machine, mesh: &Mesh) -> Result<Self> {
        let (vertices, indices) = (share(machine, &mesh.vertices, 4)?, share(machine, &mesh.indices, 2)?);
        let mesh = Mesh { vertices: vertices.1, indices: indices.1, ..mesh.clone() };
        Ok(Self { mesh, vertices: vertices.0, indices: indices.0 })
    }
}

/// A texture in video memory, or in linear memory once that is full.
pub struct PlacedTexture {
    pub(crate) address: Address,
    /// The GPU's number for its format.
    pub(crate) format: u32,
    pub(crate) size: Size,
    pub(crate) levels: u32,
    /// `None` if it is in video memory.
    linear: Option<Bytes>,
}

impl PlacedTexture {
    pub(crate) fn new(machine: &mut impl Machine, texture: &Texture) -> Result<Self> {
        let (format, (address, bytes)) = match texture.format {
            TextureFormat::Rgb565Tiled => (3, share(machine, &texture.texels, LINEAR_ALIGN)?),
            TextureFormat::Rgba5551Tiled => (2, share(machine, &texture.texels, LINEAR_ALIGN)?),
            _ => (0, fill(machine, texture.texels.len(), |texels| tile(texture, texels))?),
        };
        let (address, linear) =
            machine.copy_to_video(&bytes).map_or((address, Some(bytes)), |video| (video, None));
        Ok(Self { address, format, size: texture.size, levels: texture.levels, linear })
    }

    /// Frees its video memory, which dropping it does not.
    pub(crate) fn free(&self, machine: &mut impl Machine) {
        if self.linear.is_none() {
            machine.free_video(self.address);
        }
    }
}

pub(crate) fn allocate(machine: &mut impl Machine, needed: usize) -> Result<Bytes> {
    machine.allocate(needed).map_err(|available| Error::Exhausted {
        what: "linear memory",
        needed,
        available,
    })
}

/// Lets the GPU read `bytes`: in place if it can reach them and they are aligned, or else in a copy.
fn share(machine: &mut impl Machine, bytes: &Bytes, align: u32) -> Result<(Address, Bytes)> {
    if bytes.is_empty() {
        return Ok((MAIN_START, Bytes::default()));
    }
    match machine.address(bytes).filter(|address| address.is_multiple_of(align)) {
        Some(address) => {
            machine.write_back(bytes);
            Ok((address, bytes.clone()))
        }
        None => fill(machine, bytes.len(), |copy| copy.copy_from_slice(bytes)),
    }
}

fn fill(machine: &mut impl Machine, len: usize, write: impl FnOnce(&mut [u8])) -> Result<(Address, Bytes)> {
    let mut bytes = allocate(machine, len)?;
    write(bytes.get_mut().expect("new memory"));
    machine.write_back(&bytes);
    Ok((machine.address(&bytes).expect("linear memory"), bytes))
}

/// Lays `Rgba8` rows out in tiles, with alpha first.
fn tile(texture: &Texture, texels: &mut [u8]) {
    for level in 0..texture.levels {
        let size = texture.size.mip(level);
        let tiles = texels[texture.level_offset(level)..].as_chunks_mut().0;
        // The console cannot divide, so it goes by rows. A column is as far from the first one in every row.
        let columns: Vec<_> = (0..size.width).map(|x| tiled(size, x, 0) - tiled(size, 0, 0)).collect();
        for (y, row) in (0..).zip(texture.level(level).as_chunks().0.chunks(columns.len())) {
            let tiles = &mut tiles[tiled(size, 0, y)..];
            for (&column, &[r, g, b, a]) in columns.iter().zip(row) {
                tiles[column] = [a, b, g, r];
            }
        }
    }
}
