//! Meshes and textures where the GE can read them.

use alloc::vec::Vec;
use core::ops::Range;

use glam::Affine3;
use grapnel_hal::*;

use crate::bounds::MeshBounds;
use crate::run::Source;
use crate::{Address, Machine, TEXTURE_SPACE, words};

/// A mesh that the GE reads where it lies.
pub struct PlacedMesh {
    pub(crate) mesh: Mesh,
    /// Of its vertices and its indices.
    pub(crate) addresses: [Address; 2],
    pub(crate) bounds: MeshBounds,
}

impl PlacedMesh {
    pub(crate) fn source(&self, world: Affine3) -> Source {
        let ([vertices, indices], layout) = (self.addresses, self.mesh.layout);
        Source {
            vertex_type: words::mesh_vertex(layout),
            vertices,
            indices,
            world,
            lit: layout.is_skinned(),
            ramp: false,
        }
    }
}

/// A texture whose texels the GE reads where they lie, or from a copy in video memory.
pub struct PlacedTexture {
    pub(crate) texture: Texture,
    /// Of its texels and its palette, where they lie.
    pub(crate) addresses: [Address; 2],
    pub(crate) copy: Option<Address>,
}

/// The copies of indexed pages in video memory. Textures that differ only in their palettes share one.
pub(crate) struct Pages {
    pub space: Space,
    /// An entry for each texture: where its texels lie on the CPU's side, and in video memory.
    users: Vec<(usize, Range<Address>)>,
}

impl Pages {
    pub fn new() -> Self {
        Self { space: Space::new(TEXTURE_SPACE), users: Vec::new() }
    }

    /// A copy of `texels`, if there is room. They must stay alive until [`Self::release`].
    pub fn copy(&mut self, machine: &mut impl Machine, texels: &[u8]) -> Option<Address> {
        let source = texels.as_ptr().addr();
        let known = self.users.iter().find(|(own, copy)| *own == source && copy.len() == texels.len());
        let copy = match known {
            Some((_, copy)) => copy.clone(),
            None => self
                .space
                .take(texels.len() as u32)
                .inspect(|copy| machine.write_video(copy.start, texels))?,
        };
        self.users.push((source, copy.clone()));
        Some(copy.start)
    }

    pub fn release(&mut self, address: Address) {
        let user =
            |users: &[(usize, Range<Address>)]| users.iter().position(|(_, copy)| copy.start == address);
        let (_, copy) = self.users.swap_remove(user(&self.users).expect("a page that was copied"));
        if user(&self.users).is_none() {
            self.space.give(copy);
        }
    }
}

/// Lets the GE read both parts of a resource in place, or neither.
pub(crate) fn share(machine: &mut impl Machine, [first, second]: [&Bytes; 2]) -> Result<[Address; 2]> {
    let at = machine.map(first.as_ptr(), first.len())?;
    let addresses = [at, machine.map(second.as_ptr(), second.len()).inspect_err(|_| machine.unmap(at))?];
    machine.write_back(addresses[0], first);
    machine.write_back(addresses[1], second);
    Ok(addresses)
}
