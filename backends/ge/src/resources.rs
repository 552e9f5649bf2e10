//! Meshes and textures where the GE can read them, kept until it no longer will.

use alloc::vec::Vec;
use core::ops::Range;

use grapnel_hal::*;

use crate::bounds::MeshBounds;
use crate::machine::TEXTURE_SPACE;
use crate::{Address, Machine, VIDEO_START};

pub(crate) struct PlacedMesh {
    pub mesh: Mesh,
    pub vertices: Address,
    pub indices: Address,
    pub bounds: MeshBounds,
}

pub(crate) struct PlacedTexture {
    pub texture: Texture,
    pub texels: Address,
    pub palette: Address,
}

pub(crate) struct Resources {
    pub meshes: Slots<Mesh, PlacedMesh>,
    textures: Slots<Texture, PlacedTexture>,
    white: PlacedTexture,
    /// The textures in video memory, in order of address.
    video: Vec<Range<Address>>,
    retired_meshes: Vec<PlacedMesh>,
    retired_textures: Vec<PlacedTexture>,
    /// Reused, so that streaming a cell in does not allocate.
    spare_bounds: Vec<MeshBounds>,
}

impl Resources {
    pub fn new(machine: &mut impl Machine) -> Result<Self> {
        let white = Image::new(Size::new(Texture::MIN_SIDE, Texture::MIN_SIDE), Color::WHITE);
        let white = Texture::encode(TextureFormat::Rgba8, &[white]).expect("a valid size");
        let [texels, palette] = share(machine, [&white.texels, &white.palette])?;
        Ok(Self {
            meshes: Slots::default(),
            textures: Slots::default(),
            white: PlacedTexture { texture: white, texels, palette },
            video: Vec::new(),
            retired_meshes: Vec::new(),
            retired_textures: Vec::new(),
            spare_bounds: Vec::new(),
        })
    }

    pub fn texture(&self, id: Option<TextureId>) -> &PlacedTexture {
        id.map_or(&self.white, |id| &self.textures[id])
    }

    pub fn video_memory_used(&self) -> usize {
        (VIDEO_START..TEXTURE_SPACE.start).len() + self.video.iter().map(Range::len).sum::<usize>()
    }

    pub fn create_mesh(&mut self, machine: &mut impl Machine, id: MeshId, mesh: &Mesh) -> Result<()> {
        let [vertices, indices] = share(machine, [&mesh.vertices, &mesh.indices])?;
        let mut bounds = self.spare_bounds.pop().unwrap_or_default();
        bounds.measure(mesh);
        self.meshes.insert(id, PlacedMesh { mesh: mesh.clone(), vertices, indices, bounds });
        Ok(())
    }

    pub fn create_texture(
        &mut self,
        machine: &mut impl Machine,
        id: TextureId,
        texture: &Texture,
    ) -> Result<()> {
        let texels_len = texture.texels.len() as u32;
        let room =
            texture.format.is_indexed().then(|| self.take_video(texels_len + texture.palette.len() as u32));
        let [texels, palette] = match room.flatten() {
            Some(start) => {
                machine.write_video(start, &texture.texels);
                machine.write_video(start + texels_len, &texture.palette);
                [start, start + texels_len]
            }
            None => share(machine, [&texture.texels, &texture.palette])?,
        };
        self.textures.insert(id, PlacedTexture { texture: texture.clone(), texels, palette });
        Ok(())
    }

    /// The first gap of `len` bytes.
    fn take_video(&mut self, len: u32) -> Option<Address> {
        let starts = core::iter::once(TEXTURE_SPACE.start).chain(self.video.iter().map(|used| used.end));
        let ends = self.video.iter().map(|used| used.start).chain([TEXTURE_SPACE.end]);
        let (place, (start, _)) =
            starts.zip(ends).enumerate().find(|(_, (start, end))| end - start >= len)?;
        self.video.insert(place, start..start + len);
        Some(start)
    }

    pub fn retire_mesh(&mut self, id: MeshId) {
        self.retired_meshes.extend(self.meshes.remove(id));
    }

    pub fn retire_texture(&mut self, id: TextureId) {
        self.retired_textures.extend(self.textures.remove(id));
    }

    /// Frees all that was retired. The GE must be idle.
    pub fn sweep(&mut self, machine: &mut impl Machine) {
        for placed in self.retired_meshes.drain(..) {
            machine.unmap(placed.vertices);
            machine.unmap(placed.indices);
            self.spare_bounds.push(placed.bounds);
        }
        for placed in self.retired_textures.drain(..) {
            if TEXTURE_SPACE.contains(&placed.texels) {
                self.video.retain(|used| used.start != placed.texels);
            } else {
                machine.unmap(placed.texels);
                machine.unmap(placed.palette);
            }
        }
    }
}

/// Lets the GE read both parts of a resource in place, or neither.
fn share(machine: &mut impl Machine, [first, second]: [&Bytes; 2]) -> Result<[Address; 2]> {
    let at = machine.map(first.as_ptr(), first.len())?;
    let addresses = [at, machine.map(second.as_ptr(), second.len()).inspect_err(|_| machine.unmap(at))?];
    machine.write_back(addresses[0], first);
    machine.write_back(addresses[1], second);
    Ok(addresses)
}
