//! Keeps each simplified triangle inside one chart: a patch of surface with no seam of texture or colour.
//!
//! A triangle whose corners lay in different charts would smear whatever lies between them in the texture.

use std::collections::HashMap;

use glam::Vec3;

use crate::ir::Bound;

/// The chart of each vertex of a mesh.
pub(super) struct Charts {
    of_vertex: Vec<u32>,
    /// For a place and a chart, a vertex that lies there.
    twins: HashMap<([u32; 3], u32), u32>,
}

/// The same for points that are equal.
pub(super) fn bits(position: Vec3) -> [u32; 3] {
    (position + 0.0).to_array().map(f32::to_bits)
}

impl Charts {
    /// `vertices` each have their surface.
    pub fn new(vertices: &[(usize, Bound)], triangles: &[[u32; 3]]) -> Self {
        let mut links: Vec<u32> = (0..vertices.len() as u32).collect();
        let mut alike = HashMap::new();
        for (index, (surface, Bound { vertex, .. })) in (0..).zip(vertices) {
            let paint = (surface, bits(vertex.position), bits(vertex.uv.extend(0.0)), vertex.color);
            join(&mut links, index, *alike.entry(paint).or_insert(index));
        }
        for &[a, b, c] in triangles {
            join(&mut links, a, b);
            join(&mut links, a, c);
        }
        let of_vertex: Vec<u32> = (0..vertices.len() as u32).map(|index| root(&mut links, index)).collect();
        let places = vertices.iter().map(|(_, corner)| bits(corner.vertex.position));
        Self { twins: places.zip(of_vertex.iter().copied()).zip(0..).collect(), of_vertex }
    }

    /// For each corner of a triangle, the vertex whose surface, texture coordinates and colour it should take.
    pub fn painters(&self, vertices: &[(usize, Bound)], triangle: [u32; 3]) -> [u32; 3] {
        let twin = |corner: u32, chart: u32| {
            let own = (self.of_vertex[corner as usize] == chart).then_some(corner);
            own.or_else(|| {
                self.twins.get(&(bits(vertices[corner as usize].1.vertex.position), chart)).copied()
            })
        };
        let reach = |&leader: &u32| {
            triangle.iter().filter_map(|&corner| twin(corner, self.of_vertex[leader as usize])).count()
        };
        let leader = triangle.into_iter().max_by_key(reach).unwrap_or(triangle[0]);
        triangle.map(|corner| twin(corner, self.of_vertex[leader as usize]).unwrap_or(leader))
    }
}

/// The least member of the set that `index` is in, where `links` holds a lesser or equal member for each.
pub(super) fn root(links: &mut [u32], mut index: u32) -> u32 {
    while links[index as usize] != index {
        links[index as usize] = links[links[index as usize] as usize];
        index = links[index as usize];
    }
    index
}

/// Makes one set of two.
pub(super) fn join(links: &mut [u32], a: u32, b: u32) {
    let (a, b) = (root(links, a), root(links, b));
    links[a.max(b) as usize] = a.min(b);
}
