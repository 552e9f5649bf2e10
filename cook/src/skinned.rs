//! Quantises skinned models, with their triangles in an order that needs few batches.

use glam::{Vec2, Vec3};
use grapnel_hal::{Color, Mesh, Rule, Vertex, VertexLayout};

/// A body in its bind pose. No triangle names more than four bones.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Body {
    /// What the game asks the pack for.
    pub name: String,
    /// Its corners.
    pub vertices: Vec<BodyVertex>,
    /// Counter-clockwise triangles.
    pub triangles: Vec<[u32; 3]>,
}

/// A corner of a [`Body`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BodyVertex {
    /// Within two units of the origin.
    pub position: Vec3,
    /// Unit length.
    pub normal: Vec3,
    /// The unlit sRGB colour at full scale, with occlusion multiplied in.
    pub color: [u8; 3],
    /// Indices into the bone palette; the same twice when one bone carries the vertex.
    pub bones: [u8; 2],
    /// The first bone's share, from a half to one. The second has the rest.
    pub weight: f32,
}

/// `body` in a skinned layout.
pub fn encode(body: &Body, layout: VertexLayout) -> Result<Mesh, Rule> {
    let (vertices, scale) = quantised(body);
    batch(&vertices, &body.triangles, layout, scale, Vec2::ONE)
}

/// A body's vertices, and the length of a step of their positions.
pub(crate) fn quantised(body: &Body) -> (Vec<Vertex>, f32) {
    let reach =
        body.vertices.iter().fold(0.0f32, |reach, vertex| reach.max(vertex.position.abs().max_element()));
    // Thirteen bits are finer than any screen shows, and a power of two is exact on every device.
    let scale = crate::power_of_two_above(reach) / 4096.0;
    let quantised = body.vertices.iter().map(|vertex| {
        let [r, g, b] = vertex.color;
        Vertex {
            color: Color::rgb(r, g, b),
            ..quantise(vertex.position / scale, vertex.normal, vertex.bones, vertex.weight)
        }
    });
    (quantised.collect(), scale)
}

/// A vertex that lies `steps` from its mesh's origin, where the first bone has `weight` of the say.
pub(crate) fn quantise(steps: Vec3, normal: Vec3, [first, second]: [u8; 2], weight: f32) -> Vertex {
    let weight = (weight * f32::from(Vertex::FULL_WEIGHT)).round() as u8;
    let rigid = weight >= Vertex::FULL_WEIGHT || first == second;
    Vertex {
        position: steps.round().to_array().map(|steps| steps as i16),
        bones: [first, if rigid { first } else { second }],
        normal: (normal.normalize_or(Vec3::Y) * 127.0).round().to_array().map(|n| n as i8),
        weight: if rigid { Vertex::FULL_WEIGHT } else { weight },
        ..Vertex::default()
    }
}

/// A mesh of `triangles`, ordered for few batches.
pub(crate) fn batch(
    vertices: &[Vertex],
    triangles: &[[u32; 3]],
    layout: VertexLayout,
    scale: f32,
    uv_scale: Vec2,
) -> Result<Mesh, Rule> {
    let bones_of = |triangle: &[u32; 3]| {
        let influences = triangle.iter().flat_map(|&corner| vertices[corner as usize].influences());
        influences.fold(0u64, |set, (bone, _)| set | 1 << (bone % 64))
    };
    let sets: Vec<u64> = triangles.iter().map(bones_of).collect();
    let palettes = match layout.batch_bones() {
        0 => vec![u64::MAX],
        most => palettes(&sets, most as u32),
    };
    let mut batches = vec![Vec::new(); palettes.len()];
    for (triangle, set) in triangles.iter().zip(sets) {
        batches[palettes.iter().position(|palette| set & !palette == 0).unwrap_or(0)].extend(triangle);
    }
    let mut indices: Vec<u32> =
        batches.iter().flat_map(|batch| meshopt::optimize_vertex_cache(batch, vertices.len())).collect();
    let vertices = meshopt::optimize_vertex_fetch(&mut indices, vertices);
    let indices: Result<Vec<u16>, _> = indices.into_iter().map(u16::try_from).collect();
    let indices = indices.map_err(|_| Rule::Malformed("a body has at most 65,536 vertices"))?;
    Mesh::encode(layout, &vertices, &indices, scale, uv_scale)
}

/// Few sets of at most `most` bones, such that each of `sets` lies inside one.
fn palettes(sets: &[u64], most: u32) -> Vec<u64> {
    let mut left = sets.to_vec();
    left.sort_unstable();
    left.dedup();
    let mut palettes = Vec::new();
    // The widest set has the least choice of company, so it goes first.
    while let Some(mut palette) = left.iter().copied().max_by_key(|set| set.count_ones()) {
        let covered = |palette: u64| -> u32 {
            left.iter().filter(|&set| set & !palette == 0).map(|set| set.count_ones().pow(2)).sum()
        };
        while let Some(wider) = (left.iter().map(|set| set | palette))
            .filter(|&wider| wider != palette && wider.count_ones() <= most)
            .max_by_key(|&wider| covered(wider))
        {
            palette = wider;
        }
        left.retain(|set| set & !palette != 0);
        palettes.push(palette);
    }
    palettes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shuffled_chain_of_ten_bones_takes_three_batches() {
        let vertex = |bone| BodyVertex { bones: [bone; 2], weight: 1.0, ..Default::default() };
        let triangles = (0..90).map(|i| i * 4 % 9).map(|bone| [bone, bone + 1, bone]).collect();
        let body = Body { vertices: (0..10).map(vertex).collect(), triangles, ..Body::default() };
        assert_eq!(encode(&body, VertexLayout::Batched24).unwrap().batches.len(), 3);
    }
}
