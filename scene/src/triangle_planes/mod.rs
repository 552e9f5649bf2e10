//! Drops the triangles that face away, by planes that are worked out as each mesh is loaded.
//!
//! They take no room in a pack, but four bytes of memory for each triangle, and a CPU with vectors to test them
//! quickly. A smaller device has [cooked tables](crate::sight) instead.

mod block;
mod body;
mod cells;

use alloc::{vec, vec::Vec};

use grapnel_hal::Mesh;

pub(crate) use self::body::BodyPlanes;
pub(crate) use self::cells::CellPlanes;
use crate::Pack;
use crate::pack::Role;

/// The name of the empty blob with which a pack asks for the planes of its cells.
pub const BLOB: &str = "triangle planes";

/// The name of the empty blob with which it asks for those of a skinned mesh.
pub fn blob_name(model: &str) -> alloc::string::String {
    alloc::format!("{BLOB}/{model}")
}

/// The planes of a pack's meshes that are in memory.
pub(crate) struct TrianglePlanes {
    pub cells: CellPlanes,
    /// For each mesh of the pack.
    bodies: Vec<Option<BodyPlanes>>,
}

impl TrianglePlanes {
    /// It has no mesh's planes yet. `None` if the pack does not ask for any.
    pub fn new(pack: &Pack) -> Option<Self> {
        pack.blob_section(BLOB)?;
        Some(Self { cells: CellPlanes::new(pack), bodies: vec![None; pack.index().meshes.len()] })
    }

    /// Works out the planes of the pack's mesh with this number, which a device has found valid.
    pub fn load(&mut self, pack: &Pack, number: usize, mesh: &Mesh) {
        profiling::scope!("scene::find_planes");
        match &pack.index().meshes[number].role {
            Role::Cells { origin, .. } => self.cells.load(pack, number, mesh, *origin),
            Role::Model(name) if pack.blob_section(&blob_name(name)).is_some() => {
                self.bodies[number] = Some(BodyPlanes::new(mesh));
            }
            Role::Model(_) => {}
        }
    }

    /// The planes of the skinned mesh with this number, if the pack asks for them.
    pub fn body(&self, number: u32) -> Option<&BodyPlanes> {
        self.bodies.get(number as usize)?.as_ref()
    }
}
