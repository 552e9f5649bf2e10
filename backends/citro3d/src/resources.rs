//! Meshes and textures where the GPU can read them, kept until it no longer will.

use alloc::vec::Vec;

use glam::Vec2;
use grapnel_hal::*;

use crate::{Address, LINEAR_ALIGN, MAIN_START, Machine, depth, tiled};

/// Linear memory that the GPU can see.
pub(crate) struct Shared {
    pub address: Address,
    bytes: Bytes,
}

pub(crate) struct PlacedMesh {
    pub vertices: Shared,
    pub indices: Shared,
    pub index_count: u32,
    pub position_scale: f32,
    pub uv_scale: Vec2,
}

pub(crate) struct PlacedTexture {
    pub address: Address,
    /// The GPU's number for its format.
    pub format: u32,
    pub size: Size,
    pub levels: u32,
    /// `None` if it is in video memory.
    linear: Option<Bytes>,
}

pub(crate) struct Resources {
    pub meshes: Slots<Mesh, PlacedMesh>,
    pub textures: Slots<Texture, PlacedTexture>,
    /// `None` only once all is retired.
    ramp: Option<PlacedTexture>,
    retired_meshes: Vec<PlacedMesh>,
    retired_textures: Vec<PlacedTexture>,
}

impl Resources {
    pub fn new(machine: &mut impl Machine) -> Result<Self> {
        let ramp = Texture::encode(TextureFormat::Rgba8, &[depth::ramp()]).expect("a valid size");
        Ok(Self {
            meshes: Slots::default(),
            textures: Slots::default(),
            ramp: Some(place(machine, &ramp)?),
            retired_meshes: Vec::new(),
            retired_textures: Vec::new(),
        })
    }

    pub fn ramp(&self) -> Option<&PlacedTexture> {
        self.ramp.as_ref()
    }

    pub fn create_mesh(&mut self, machine: &mut impl Machine, id: MeshId, mesh: &Mesh) -> Result<()> {
        let placed = PlacedMesh {
            vertices: share(machine, &mesh.vertices, 4)?,
            indices: share(machine, &mesh.indices, 2)?,
            index_count: mesh.whole().count,
            position_scale: mesh.position_scale,
            uv_scale: mesh.uv_scale,
        };
        self.meshes.insert(id, placed);
        Ok(())
    }

    pub fn create_texture(
        &mut self,
        machine: &mut impl Machine,
        id: TextureId,
        texture: &Texture,
    ) -> Result<()> {
        self.textures.insert(id, place(machine, texture)?);
        Ok(())
    }

    pub fn retire_mesh(&mut self, id: MeshId) {
        self.retired_meshes.extend(self.meshes.remove(id));
    }

    pub fn retire_texture(&mut self, id: TextureId) {
        self.retired_textures.extend(self.textures.remove(id));
    }

    /// Retires all that may hold video memory, which dropping does not free.
    pub fn retire_all(&mut self) {
        let live: Vec<_> = self.textures.iter().map(|(id, _)| id).collect();
        live.into_iter().for_each(|id| self.retire_texture(id));
        self.retired_textures.extend(self.ramp.take());
    }

    /// Frees all that was retired. The GPU must be idle.
    pub fn sweep(&mut self, machine: &mut impl Machine) {
        self.retired_meshes.clear();
        for texture in self.retired_textures.drain(..).filter(|texture| texture.linear.is_none()) {
            machine.free_video(texture.address);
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
fn share(machine: &mut impl Machine, bytes: &Bytes, align: u32) -> Result<Shared> {
    if bytes.is_empty() {
        return Ok(Shared { address: MAIN_START, bytes: Bytes::default() });
    }
    match machine.address(bytes).filter(|address| address.is_multiple_of(align)) {
        Some(address) => {
            machine.write_back(bytes);
            Ok(Shared { address, bytes: bytes.clone() })
        }
        None => fill(machine, bytes.len(), |copy| copy.copy_from_slice(bytes)),
    }
}

fn fill(machine: &mut impl Machine, len: usize, write: impl FnOnce(&mut [u8])) -> Result<Shared> {
    let mut bytes = allocate(machine, len)?;
    write(bytes.get_mut().expect("new memory"));
    machine.write_back(&bytes);
    Ok(Shared { address: machine.address(&bytes).expect("linear memory"), bytes })
}

fn place(machine: &mut impl Machine, texture: &Texture) -> Result<PlacedTexture> {
    let (format, Shared { address, bytes }) = match texture.format {
        TextureFormat::Rgb565Tiled => (3, share(machine, &texture.texels, LINEAR_ALIGN)?),
        TextureFormat::Rgba5551Tiled => (2, share(machine, &texture.texels, LINEAR_ALIGN)?),
        _ => (0, fill(machine, texture.texels.len(), |texels| tile(texture, texels))?),
    };
    let (address, linear) =
        machine.copy_to_video(&bytes).map_or((address, Some(bytes)), |video| (video, None));
    Ok(PlacedTexture { address, format, size: texture.size, levels: texture.levels, linear })
}

/// Lays `Rgba8` rows out in tiles, with alpha first.
fn tile(texture: &Texture, texels: &mut [u8]) {
    for level in 0..texture.levels {
        let (size, tiles) =
            (texture.size.mip(level), texels[texture.level_offset(level)..].as_chunks_mut().0);
        for (place, &[r, g, b, a]) in (0..).zip(texture.level(level).as_chunks().0) {
            tiles[tiled(size, place % size.width, place / size.width)] = [a, b, g, r];
        }
    }
}
