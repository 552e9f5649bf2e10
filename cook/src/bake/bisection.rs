//! Halves chosen triangles, and whichever neighbours must follow so that no crack opens.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use glam::Vec3;

use crate::import::shape;
use crate::ir::{Patch, Vertex};

/// A triangle is halved across an edge only if that has this share of the square of its longest. Otherwise the longest
/// goes first, which keeps the halves from getting ever thinner.
const NEARLY_LONGEST: f32 = 0.64;

/// The numbers of two places, the lower first.
type Edge = [u32; 2];

/// Square metres that say how coarse a triangle is: the area of the half square over its longest edge, or less for
/// a sliver, which would take many cuts to shorten and covers little.
pub fn size([a, b, c]: [Vec3; 3]) -> f32 {
    let longest = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
    (longest / 4.0).min(2.0 * (b - a).cross(c - a).length())
}

/// A triangle of a [`Mesh`].
#[derive(Clone, Copy)]
pub struct Face {
    /// The index of the patch that it belongs to.
    pub patch: u32,
    /// Indices into [`Mesh::vertices`].
    pub corners: [u32; 3],
    /// The same for all corners with one position, whatever their patch.
    places: [u32; 3],
    /// How coarse it is, as [`size`] has it.
    pub size: f32,
}

impl Face {
    fn edge(&self, side: usize) -> Edge {
        let [from, to] = [self.places[side], self.places[(side + 1) % 3]];
        [from.min(to), from.max(to)]
    }
}

/// All the triangles of some patches.
#[derive(Default)]
pub struct Mesh {
    /// Every corner. A cut adds to the end.
    pub vertices: Vec<Vertex>,
    /// For each vertex, its patch and its index there.
    homes: Vec<(u32, u32)>,
    /// How many vertices each patch has.
    counts: Vec<u32>,
    /// Every triangle.
    pub faces: Vec<Face>,
    /// The faces at each place.
    around: Vec<Vec<u32>>,
}

impl Mesh {
    /// Joins the triangles of `patches` wherever their corners have the same position.
    pub fn new(patches: &[Patch]) -> Self {
        let mut mesh = Self { counts: vec![0; patches.len()], ..Self::default() };
        let mut known: HashMap<[u32; 3], u32, FixedState> = HashMap::default();
        for (index, patch) in (0..).zip(patches) {
            let first = mesh.vertices.len() as u32;
            let mut places = Vec::with_capacity(patch.vertices.len());
            for &vertex in &patch.vertices {
                let next = known.len() as u32;
                places.push(*known.entry(shape::position_bits(vertex.position)).or_insert(next));
                mesh.add_vertex(index, vertex);
            }
            mesh.around.resize_with(known.len(), || Vec::with_capacity(6));
            for own in &patch.triangles {
                let places = own.map(|corner| places[corner as usize]);
                mesh.add_face(mesh.face(index, own.map(|corner| first + corner), places));
            }
        }
        mesh
    }

    /// The corners of one of its faces.
    pub fn positions(&self, face: &Face) -> [Vec3; 3] {
        face.corners.map(|corner| self.vertices[corner as usize].position)
    }

    /// Halves each of `chosen`, and returns all the faces that are changed or new.
    pub fn split(&mut self, chosen: &[usize]) -> Vec<usize> {
        // The place in the middle of each edge that is to be halved.
        let mut middles: HashMap<Edge, u32, FixedState> = HashMap::default();
        let mut changed = Vec::new();
        let mut edges: Vec<Edge> = (chosen.iter().map(|&index| &self.faces[index]))
            .map(|face| face.edge(self.lengths(face).max_position()))
            .collect();
        while let Some(edge) = edges.pop() {
            if middles.contains_key(&edge) {
                continue;
            }
            middles.insert(edge, self.around.len() as u32);
            self.around.push(Vec::new());
            // The hub of a fan has very many faces, so the other end is searched.
            let [from, to] = edge.map(|place| &self.around[place as usize]);
            for &index in if from.len() < to.len() { from } else { to } {
                let face = &self.faces[index as usize];
                let Some(side) = (0..3).find(|&side| face.edge(side) == edge) else { continue };
                let lengths = self.lengths(face);
                if lengths[side] < NEARLY_LONGEST * lengths.max_element() {
                    edges.push(face.edge(lengths.max_position()));
                }
                changed.push(index as usize);
            }
        }
        changed.sort_unstable();
        changed.dedup();

        let mut added = HashMap::default();
        let before = self.faces.len();
        for &index in &changed {
            self.halve(index, &middles, &mut added);
        }
        changed.extend(before..self.faces.len());
        changed
    }

    /// Gives the patches that it was made from their vertices and triangles, and returns where each vertex went.
    pub fn write(self, patches: &mut [Patch]) -> Vec<(u32, u32)> {
        for patch in patches.iter_mut() {
            patch.vertices.clear();
            patch.triangles.clear();
        }
        for (vertex, &(patch, _)) in self.vertices.into_iter().zip(&self.homes) {
            patches[patch as usize].vertices.push(vertex);
        }
        for Face { patch, corners, .. } in self.faces {
            patches[patch as usize].triangles.push(corners.map(|corner| self.homes[corner as usize].1));
        }
        self.homes
    }

    /// Cuts a face at each of its edges that is in `middles`, the longest first. `added` has the vertex between two.
    fn halve(
        &mut self,
        index: usize,
        middles: &HashMap<Edge, u32, FixedState>,
        added: &mut HashMap<[u32; 2], u32, FixedState>,
    ) {
        let face = self.faces[index];
        let lengths = self.lengths(&face);
        let marked = (0..3).filter(|&side| middles.contains_key(&face.edge(side)));
        let Some(side) = marked.max_by(|&a, &b| lengths[a].total_cmp(&lengths[b])) else { return };
        let [a, b, c] = [0, 1, 2].map(|turn| face.corners[(side + turn) % 3]);
        let [at_a, at_b, at_c] = [0, 1, 2].map(|turn| face.places[(side + turn) % 3]);
        let at_middle = middles[&face.edge(side)];
        let middle = *added.entry([a.min(b), a.max(b)]).or_insert_with(|| {
            let [from, to] = [a, b].map(|end| &self.vertices[end as usize]);
            self.add_vertex(face.patch, shape::mix(from, to, 0.5))
        });
        // It stays in the list of `at_b`, where a search passes over it.
        self.faces[index] = self.face(face.patch, [a, middle, c], [at_a, at_middle, at_c]);
        self.around[at_middle as usize].push(index as u32);
        let other = self.add_face(self.face(face.patch, [middle, b, c], [at_middle, at_b, at_c]));
        self.halve(index, middles, added);
        self.halve(other, middles, added);
    }

    /// The squares of the lengths of its sides.
    fn lengths(&self, face: &Face) -> Vec3 {
        let [a, b, c] = self.positions(face);
        Vec3::new(a.distance_squared(b), b.distance_squared(c), c.distance_squared(a))
    }

    fn face(&self, patch: u32, corners: [u32; 3], places: [u32; 3]) -> Face {
        let size = size(corners.map(|corner| self.vertices[corner as usize].position));
        Face { patch, corners, places, size }
    }

    fn add_face(&mut self, face: Face) -> usize {
        for place in face.places {
            self.around[place as usize].push(self.faces.len() as u32);
        }
        self.faces.push(face);
        self.faces.len() - 1
    }

    fn add_vertex(&mut self, patch: u32, vertex: Vertex) -> u32 {
        self.homes.push((patch, self.counts[patch as usize]));
        self.counts[patch as usize] += 1;
        self.vertices.push(vertex);
        self.vertices.len() as u32 - 1
    }
}
