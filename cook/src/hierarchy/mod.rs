//! Makes the levels of detail of a world with [`automatic_detail`](World::automatic_detail), as a
//! [`Hierarchy`](grapnel_scene::pack::Hierarchy) of meshlets.
//!
//! The triangles are split into meshlets. Neighbouring meshlets are then simplified together with their outer border
//! locked, and split again. Each round groups them differently, so no border stays locked for long.

mod build;
mod color;
mod encode;
mod grid;
mod mesh;
mod parts;
mod rooms;
mod sets;
mod simplify;
mod size;
mod split;
mod weld;

use glam::{Vec2, Vec3};
use grapnel_hal::{Blend, Color};
use grapnel_scene::pack::Surface;

pub(crate) use self::build::build;
pub(crate) use self::encode::Encoded;
pub(crate) use self::parts::Level;
pub(crate) use self::size::{least_bytes, mesh_bytes};
use crate::Profile;
use crate::cells::Paging;
use crate::ir::World;

/// What the passes need to know of one of the pack's surfaces.
#[derive(Clone, Copy)]
pub(crate) struct Material {
    blend: Blend,
    two_sided: bool,
    is_sky: bool,
    /// Texels along its texture's longer side; zero without a texture.
    side: u32,
    /// Whether U and V may be moved by whole repeats.
    repeats: [bool; 2],
    /// Of its texture.
    mean_color: Color,
}

/// A material for each of the pack's `surfaces`.
pub(crate) fn materials(
    world: &World,
    surfaces: &[Surface],
    paging: &[Paging],
    profile: &Profile,
) -> Vec<Material> {
    let mut materials = Vec::with_capacity(surfaces.len());
    for (index, (source, paging)) in world.surfaces.iter().zip(paging).enumerate() {
        let image = source.texture.map(|texture| &world.textures[texture].image);
        let side = image.map_or(0, |image| image.width().max(image.height() / paging.pages));
        let Surface { blend, two_sided, .. } = surfaces[paging.first as usize];
        let material = Material {
            blend,
            two_sided,
            is_sky: world.sky_surface == Some(index),
            side: side.min(profile.textures.side),
            repeats: [!paging.clamped[0], !paging.clamped[1] && paging.repeats],
            mean_color: image.map_or(Color::WHITE, color::mean),
        };
        materials.extend(std::iter::repeat_n(material, paging.pages as usize));
    }
    materials
}

/// How a surface looks at a corner.
#[derive(Clone, Copy, Default, PartialEq)]
struct Look {
    uv: Vec2,
    color: [u8; 4],
}

/// One surface on a triangle.
#[derive(Clone, Copy, PartialEq)]
struct Layer {
    /// Index into the pack's surfaces.
    surface: u32,
    /// Whether it faces the other way than the triangle.
    is_reversed: bool,
    looks: [Look; 3],
}

#[derive(Clone, Copy)]
struct Triangle {
    /// Indices of positions, counter-clockwise.
    points: [u32; 3],
    front: Layer,
    /// What has the very same corners, such as its back or its glow. The two are simplified as one, so they never
    /// fight for depth.
    twin: Option<Layer>,
}

impl Triangle {
    #[inline]
    fn corners(&self, points: &[Vec3]) -> [Vec3; 3] {
        self.points.map(|point| points[point as usize])
    }

    fn layers(&self) -> impl Iterator<Item = &Layer> {
        std::iter::once(&self.front).chain(&self.twin)
    }
}

/// The normal of a triangle, as long as its area.
#[inline]
fn area_vector([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a) * 0.5
}

type FastMap<K, V> = std::collections::HashMap<K, V, foldhash::fast::FixedState>;

fn fast_map<K, V>(capacity: usize) -> FastMap<K, V> {
    FastMap::with_capacity_and_hasher(capacity, Default::default())
}
