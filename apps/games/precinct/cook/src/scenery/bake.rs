//! Puts a room's light in the colours of its vertices, and adds vertices where the light changes.

use std::collections::HashMap;

use glam::{IVec3, Vec3};
use grapnel_cook::bake::bisection::{self, Face};
use grapnel_cook::ir::{self, Alpha, Level, Patch, Vertex};
use grapnel_cook::paint::bytes;

use super::light::{Lighting, brightness};
use super::shape::{LONGEST_SIDE, Mesh};

/// Cutting stops when a room has this many triangles, which leaves a PSP enough for a crowd.
const MOST_TRIANGLES: usize = 7500;
/// A triangle is left whole if its error in brightness, times its width in metres, is less than this.
const TOLERANCE: f32 = 0.012;
/// Nor is one cut whose [size](bisection::size) is less than this.
const FINEST: f32 = 0.016;
/// The light is smoothed over triangles up to this size.
const SOFTENED: f32 = 0.07;
/// Light is measured this many metres in from a corner, where it cannot be inside the next wall.
const INSET: f32 = 0.03;

struct Baker<'a> {
    lighting: &'a Lighting,
    surfaces: Vec<&'a ir::Surface>,
    mesh: bisection::Mesh,
    /// The brightness at each position and normal, so that triangles which meet agree.
    measured: HashMap<[IVec3; 2], Vec3>,
}

fn key(position: Vec3, normal: Vec3) -> [IVec3; 2] {
    [position * 1024.0, normal * 16.0].map(|steps| steps.round().as_ivec3())
}

impl Baker<'_> {
    /// The brightness at a point of a face.
    fn measure(&mut self, face: &Face, position: Vec3, normal: Vec3) -> Vec3 {
        let surface = self.surfaces[face.patch as usize];
        if surface.unlit {
            return Vec3::ONE;
        }
        *self.measured.entry(key(position, normal)).or_insert_with(|| {
            let middle = self.mesh.positions(face).into_iter().sum::<Vec3>() / 3.0;
            let point = position + (middle - position).clamp_length_max(INSET);
            brightness(self.lighting.on_surface(
                point,
                normal.normalize_or(Vec3::Y),
                surface.alpha != Alpha::Opaque,
            ))
        })
    }

    /// How much a face needs cutting.
    fn need(&mut self, index: usize) -> f32 {
        let face = self.mesh.faces[index];
        let corners = face.corners.map(|corner| self.mesh.vertices[corner as usize]);
        let length = |&side: &usize| corners[side].position.distance(corners[(side + 1) % 3].position);
        let longest = (0..3).max_by(|a, b| length(a).total_cmp(&length(b))).unwrap_or(0);
        if length(&longest) > 1.5 * LONGEST_SIDE {
            return 1.0 + length(&longest);
        }
        if face.size < FINEST {
            return 0.0;
        }
        let [from, to, other] = [0, 1, 2].map(|turn| corners[(longest + turn) % 3]);
        let lit = [from, to, other].map(|corner| self.measure(&face, corner.position, corner.normal));
        let mut error = |shares: Vec3| {
            let mix = |[a, b, c]: [Vec3; 3]| a * shares.x + b * shares.y + c * shares.z;
            let position = mix([from.position, to.position, other.position]);
            let truth = self.measure(&face, position, mix([from.normal, to.normal, other.normal]));
            // The eye minds an error more in the dark.
            (truth - mix(lit)).abs().max_element() / (0.5 + truth.max_element())
        };
        let error = error(Vec3::new(0.5, 0.5, 0.0)).max(error(Vec3::new(0.25, 0.25, 0.5)));
        let is_overhead = from.normal.y < -0.7;
        error * face.size.sqrt() * if is_overhead { 0.4 } else { 1.0 }
    }

    /// Mixes the light at each corner of a small face with that at the others, since a shadow's edge would look sawn.
    fn soften(&mut self) {
        let mut sums: HashMap<[IVec3; 2], (Vec3, f32)> = HashMap::new();
        for face in self.mesh.faces.clone() {
            if face.size > SOFTENED || self.surfaces[face.patch as usize].unlit {
                continue;
            }
            let corners = face.corners.map(|corner| self.mesh.vertices[corner as usize]);
            let mean = corners
                .map(|corner| self.measure(&face, corner.position, corner.normal))
                .iter()
                .sum::<Vec3>()
                / 3.0;
            for corner in corners {
                let (sum, count) = sums.entry(key(corner.position, corner.normal)).or_default();
                *sum += mean;
                *count += 1.0;
            }
        }
        self.measured.extend(sums.into_iter().map(|(key, (sum, count))| (key, sum / count)));
    }

    /// Cuts the faces that need it most, a share at a time, so that the last triangles go where they show.
    fn refine(&mut self, most_triangles: usize) {
        let mut needs: Vec<f32> = (0..self.mesh.faces.len()).map(|index| self.need(index)).collect();
        loop {
            let mut chosen: Vec<usize> = (0..needs.len()).filter(|&index| needs[index] > TOLERANCE).collect();
            chosen.sort_by(|&a, &b| needs[b].total_cmp(&needs[a]));
            chosen.truncate(most_triangles.saturating_sub(needs.len()) / 12);
            if chosen.is_empty() {
                return;
            }
            let changed = self.mesh.split(&chosen);
            needs.resize(self.mesh.faces.len(), 0.0);
            for index in changed {
                needs[index] = self.need(index);
            }
        }
    }
}

/// Gives a two-sided triangle a back of its own if a lamp shines on that, since a vertex holds the light of one side.
/// Blender's materials are two-sided, so an author cannot see which way a wall faces.
fn part_sides(mesh: &mut Mesh, lighting: &Lighting) {
    let mut parted = Vec::new();
    for (surface, triangles) in &mut mesh.groups {
        if !surface.two_sided || surface.alpha != Alpha::Opaque {
            continue;
        }
        let has_lit_back = |triangle: &mut [Vertex; 3]| {
            let [a, b, c] = triangle.map(|corner| corner.position);
            let (middle, back) = ((a + b + c) / 3.0, (c - a).cross(b - a).normalize_or(Vec3::Y));
            [middle, a, b, c].iter().any(|point| lighting.reaches(point.lerp(middle, 0.3), back))
        };
        let turned = |corner: Vertex| Vertex { normal: -corner.normal, ..corner };
        let both =
            triangles.extract_if(.., has_lit_back).flat_map(|[a, b, c]| [[a, b, c], [a, c, b].map(turned)]);
        parted.push((ir::Surface { two_sided: false, ..surface.clone() }, both.collect()));
    }
    mesh.groups.extend(parted);
}

/// The same mesh with its light in its colours, at half scale.
pub fn bake(mut mesh: Mesh, lighting: &Lighting) -> Mesh {
    part_sides(&mut mesh, lighting);
    let patch = |(surface, (_, triangles)): (usize, &(ir::Surface, Vec<[Vertex; 3]>))| Patch {
        surface,
        level: Level::Near,
        anchor: Vec3::ZERO,
        vertices: triangles.as_flattened().to_vec(),
        triangles: (0..triangles.len() as u32)
            .map(|index| [0, 1, 2].map(|corner| 3 * index + corner))
            .collect(),
    };
    let patches: Vec<Patch> = mesh.groups.iter().enumerate().map(patch).collect();
    let surfaces: Vec<&ir::Surface> = mesh.groups.iter().map(|group| &group.0).collect();
    let mut groups: Vec<_> = surfaces.iter().map(|&surface| (surface.clone(), Vec::new())).collect();
    let mut baker =
        Baker { lighting, surfaces, mesh: bisection::Mesh::new(&patches), measured: HashMap::new() };
    // A room that comes with many triangles still needs some more on its plain walls.
    baker.refine(MOST_TRIANGLES.max(baker.mesh.faces.len() + MOST_TRIANGLES / 4));
    baker.soften();
    for face in baker.mesh.faces.clone() {
        let lit = face.corners.map(|corner| {
            let vertex = baker.mesh.vertices[corner as usize];
            let [red, green, blue, alpha] = vertex.color;
            let tint = Vec3::from([red, green, blue].map(f32::from)) / 255.0;
            let [red, green, blue, _] =
                bytes(tint * baker.measure(&face, vertex.position, vertex.normal) / 2.0);
            // With one normal for all, more vertices are shared and the pack is smaller.
            Vertex { color: [red, green, blue, alpha], normal: Vec3::Y, ..vertex }
        });
        groups[face.patch as usize].1.push(lit);
    }
    Mesh { textures: mesh.textures, groups }
}
