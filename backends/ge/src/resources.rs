//! Meshes and textures where the GE can read them.

use core::ops::Range;

use glam::Affine3;
use grapnel_hal::*;

use crate::bounds::MeshBounds;
use crate::run::Source;
use crate::{Address, Machine, words};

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
    pub(crate) copy: Option<Range<Address>>,
}

/// Lets the GE read both parts of a resource in place, or neither.
pub(crate) fn share(machine: &mut impl Machine, [first, second]: [&Bytes; 2]) -> Result<[Address; 2]> {
    let at = machine.map(first.as_ptr(), first.len())?;
    let addresses = [at, machine.map(second.as_ptr(), second.len()).inspect_err(|_| machine.unmap(at))?];
    machine.write_back(addresses[0], first);
    machine.write_back(addresses[1], second);
    Ok(addresses)
}
