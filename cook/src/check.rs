//! What the passes assume of a world, checked once so that a faulty source gets an error.

use crate::ir::World;

/// Metres from the origin within which everything lies.
const REACH: f32 = 100_000.0;
const MOST_REPEATS: f32 = 1e6;

pub(crate) fn check(world: &World) -> Result<(), String> {
    let require = |holds: bool, kind: &str, index: usize, fault: &str| {
        if holds { Ok(()) } else { Err(format!("{kind} {index} {fault}")) }
    };
    for (i, texture) in world.textures.iter().enumerate() {
        require(!texture.image.is_empty(), "texture", i, "has no pixels")?;
    }
    for (i, face) in world.sky_box.iter().flat_map(|sky| &sky.faces).enumerate() {
        require(!face.is_empty(), "sky face", i, "has no pixels")?;
    }
    for (i, surface) in world.surfaces.iter().enumerate() {
        let found = surface.texture.is_none_or(|texture| texture < world.textures.len());
        require(found, "surface", i, "names a texture that is not there")?;
    }
    for (i, patch) in world.patches.iter().enumerate() {
        require(patch.surface < world.surfaces.len(), "patch", i, "names a surface that is not there")?;
        let found =
            patch.triangles.as_flattened().iter().all(|&corner| (corner as usize) < patch.vertices.len());
        require(found, "patch", i, "names a vertex that is not there")?;
        let near = patch.vertices.iter().all(|vertex| vertex.position.length_squared() <= REACH * REACH);
        require(near, "patch", i, "has a vertex that is not within 100 km of the origin")?;
        let mapped = patch.vertices.iter().all(|vertex| vertex.uv.abs().element_sum() <= MOST_REPEATS);
        require(mapped, "patch", i, "has a texture coordinate that is not within a million repeats")?;
    }
    Ok(())
}
