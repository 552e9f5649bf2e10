//! The mesh that shells are drawn with: a model's surface at an even, affordable density. It has the model's
//! colours at its vertices, the strands' texture coordinates, and normals as long as the fur.

use alloc::{vec, vec::Vec};

use arrayvec::ArrayVec;
use glam::{IVec3, Vec2, Vec3, Vec4};
use grapnel_hal::*;
use grapnel_sim::math::Norm;

use super::{FurSpec, strands};
use crate::looks::body::{self, Body, position};
use crate::looks::job::{Job, alone, pause};
use crate::math::{max, min, round};

/// A coat has about one triangle for this many that a frame may have, within these bounds.
const SHARE_OF_FRAME: u32 = 48;
const TRIANGLES: [u32; 2] = [700, 6000];
/// Clumps lie this share of the longest fur apart.
const CLUMP_SPACING: f32 = 0.5;
/// A part with a smaller share of the longest fur than this is bare.
const SHORTEST: f32 = 0.08;

pub struct Coat {
    pub mesh: Mesh,
    /// The swell that takes it to the tips.
    pub swell: f32,
    /// For each bone, its share of the longest fur.
    pub shares: Vec<f32>,
}

/// The radius of a body's thickest part, leaving out scraps.
fn thickest(body: &Body) -> f32 {
    let parts = body.parts.iter().filter(|part| part.area * 8.0 >= body.parts[body.largest].area);
    parts.fold(body.size / 64.0, |most, part| max(most, part.thickness))
}

/// The largest multiple of the usual length that a part is given, or one.
fn most(spec: &FurSpec) -> f32 {
    spec.parts.into_iter().flatten().fold(1.0, |most, &share| min(max(share, most), 8.0))
}

/// The longest fur on a body, in steps of its mesh.
pub fn longest(spec: &FurSpec, body: &Body) -> f32 {
    let length = spec.fur.length * most(spec);
    // A head as large as its body would otherwise vanish in its own fur.
    min(max(min(thickest(body), body.size / 7.0) * length, 0.0), 127.0 * 256.0)
}

/// Vertices and triangles. A vertex's alpha and texture coordinates mean nothing yet.
type Surface = (Vec<Vertex>, Vec<[u32; 3]>);

impl Coat {
    /// Begins the coat of a live mesh that is drawn in `material`. It will be `None` if the model is bare all over.
    pub fn grow(
        spec: &FurSpec,
        mesh: MeshId,
        material: Material,
        body: &Body,
        device: &Device,
    ) -> Job<Option<Self>> {
        let source = device.mesh(mesh).expect("a measured mesh is live").clone();
        let (longest, thickest) = (longest(spec, body), thickest(body));
        let shares = body.parts.iter().enumerate().map(|(bone, part)| {
            let by_thickness = max(1.15 * part.thickness / thickest, 1.5 * SHORTEST);
            let given = spec.parts.and_then(|shares| shares.get(bone).copied());
            min(max(given.unwrap_or(min(by_thickness, 1.0)) / most(spec), 0.0), 1.0)
        });
        let shares: Vec<f32> = shares.collect();

        let wanted = spec.limit.map_or(u32::MAX, |limit| limit.triangles / SHARE_OF_FRAME);
        let wanted = wanted.clamp(TRIANGLES[0], TRIANGLES[1]) as usize;
        let texture = material.texture.and_then(|texture| device.texture(texture)).cloned();
        let area: f32 = body.parts.iter().map(|part| part.area).sum();
        let reads_pairs = device.capabilities().layouts.contains(&VertexLayout::Skinned20);
        let layout = if reads_pairs { VertexLayout::Skinned20 } else { VertexLayout::Batched28 };
        Job::new(async move {
            let dye = Dye::new(texture, material, source.uv_scale).await;
            let mut surface = divided(&source, wanted, &dye).await;
            if surface.1.len() > wanted * 3 / 2 {
                surface = clustered(&surface, wanted, area).await;
            }
            let spacing = max(longest * CLUMP_SPACING, 1.0);
            let mesh = mapped(surface, &shares, spacing, layout, source.position_scale).await?;
            Some(Self { mesh, swell: longest / 127.0, shares })
        })
    }
}

/// A model's texture, from which its fur takes its colours.
struct Dye {
    image: Option<Image>,
    material: Material,
    uv_scale: Vec2,
}

impl Dye {
    async fn new(texture: Option<Texture>, material: Material, uv_scale: Vec2) -> Self {
        let Some(texture) = texture else { return Self { image: None, material, uv_scale } };
        let is_small = |level: &u32| texture.size.mip(*level).fits(Size::new(256, 256));
        let level = (0..texture.levels).find(is_small).unwrap_or(texture.levels - 1);
        let decode =
            || texture.format.decode(texture.size.mip(level), texture.level(level), texture.colors());
        Self { image: Some(alone(decode).await), material, uv_scale }
    }

    fn at(&self, steps: Vec2) -> Vec4 {
        let Some(image) = &self.image else { return Vec4::ONE };
        let (at, sides) = (steps * self.uv_scale + self.material.uv_offset, image.size().to_vec2());
        let [x, y] = [0, 1].map(|axis| {
            let (texel, side) = (libm::floorf(at[axis] * sides[axis]) as i32, sides[axis] as i32);
            match self.material.wrap[axis] {
                Wrap::Repeat => texel.rem_euclid(side) as u32,
                Wrap::Clamp => texel.clamp(0, side - 1) as u32,
            }
        });
        image[(x, y)].to_vec4()
    }
}

/// A mesh with smooth normals and its texture in its colours, each triangle cut into as many as `wanted` allows.
async fn divided(mesh: &Mesh, wanted: usize, dye: &Dye) -> Surface {
    let (mut vertices, indices) = alone(|| mesh.decode()).await;
    let normals = body::welded_normals(&vertices).await;
    let triangles = indices.as_chunks::<3>().0;
    let cuts = (wanted / triangles.len().max(1)).isqrt().clamp(1, 8);
    for (vertices, normals) in vertices.chunks_mut(256).zip(normals.chunks(256)) {
        for (vertex, &normal) in vertices.iter_mut().zip(normals) {
            vertex.normal = body::packed_normal(normal);
            if cuts == 1 && dye.image.is_some() {
                vertex.color = Color::from_vec4(vertex.color.to_vec4() * dye.at(uv(vertex)));
            }
        }
        pause().await;
    }
    if cuts == 1 {
        return (vertices, triangles.iter().map(|triangle| triangle.map(u32::from)).collect());
    }
    let mut surface = Surface::default();
    for some in triangles.chunks((16 / (cuts * cuts)).max(1)) {
        for triangle in some {
            cut(triangle.map(|index| &vertices[usize::from(index)]), cuts as i32, dye, &mut surface);
        }
        pause().await;
    }
    surface
}

fn uv(vertex: &Vertex) -> Vec2 {
    vertex.uv.map(f32::from).into()
}

/// Adds a triangle to `surface`, with each of its edges in `cuts` pieces.
fn cut(corners: [&Vertex; 3], cuts: i32, dye: &Dye, surface: &mut Surface) {
    let first = surface.0.len() as i32;
    for (row, column) in (0..=cuts).flat_map(|row| (0..=row).map(move |column| (row, column))) {
        let shares = [cuts - row, row - column, column];
        let weighted = || corners.into_iter().zip(shares.map(|share| share as f32 / cuts as f32));
        // Whole numbers, so that two triangles agree along their edge.
        let place = corners
            .iter()
            .zip(shares)
            .map(|(corner, share)| IVec3::from(corner.position.map(i32::from)) * share);
        // A little inside the triangle, clear of its neighbours in an atlas.
        let inside = weighted().map(|(corner, share)| uv(corner) * (0.85 * share + 0.05)).sum();
        let color =
            weighted().map(|(corner, share)| corner.color.to_vec4() * share).sum::<Vec4>() * dye.at(inside);
        let normal = weighted().map(|(corner, share)| body::normal(corner) * share).sum::<Vec3>();
        surface.0.push(Vertex {
            position: (place.sum::<IVec3>() / cuts).to_array().map(|steps| steps as i16),
            color: Color::from_vec4(color),
            normal: body::packed_normal(normal.unit()),
            ..bound(corners.into_iter().zip(shares))
        });
        let at = |row: i32, column: i32| (first + row * (row + 1) / 2 + column) as u32;
        if row < cuts {
            surface.1.push([at(row, column), at(row + 1, column), at(row + 1, column + 1)]);
        }
        if row < cuts && column < row {
            surface.1.push([at(row, column), at(row + 1, column + 1), at(row, column + 1)]);
        }
    }
}

/// A vertex with the two bones that have most say among these vertices, each counted so many times.
fn bound<'a>(vertices: impl Iterator<Item = (&'a Vertex, i32)>) -> Vertex {
    let mut says = ArrayVec::<(i32, u8), { Limits::MAX.bones as usize }>::new();
    for (vertex, times) in vertices {
        for (bone, weight) in vertex.influences() {
            let say = i32::from(weight) * times;
            match says.iter_mut().find(|(_, known)| *known == bone) {
                Some((sum, _)) => *sum += say,
                None => says.push((say, bone)),
            }
        }
    }
    let (most, first) = says.iter().copied().max().unwrap_or_default();
    let (less, second) = says.iter().copied().filter(|&(_, bone)| bone != first).max().unwrap_or_default();
    let weight = (i64::from(most) * i64::from(Vertex::FULL_WEIGHT) / i64::from(most + less).max(1)) as u8;
    Vertex { bones: [first, if less > 0 { second } else { first }], weight, ..Vertex::default() }
}

/// Merges the vertices of one bone that lie in one cell of a grid, which grows until about `wanted` triangles are
/// left. Bones are never merged, so a mesh of very many small parts may stay over.
async fn clustered((vertices, triangles): &Surface, wanted: usize, area: f32) -> Surface {
    let (mut order, mut kept) = (Vec::new(), Vec::new());
    for tries in 0..16u8 {
        let cell = libm::sqrtf(2.6 * area / wanted as f32) * (1.0 + 0.15 * f32::from(tries));
        let cells_per_step = cell.recip();
        order =
            body::by_cell(vertices, |vertex| (position(vertex) * cells_per_step).to_array().map(round)).await;
        let mut becomes = vec![0; vertices.len()];
        for (cluster, number) in order.chunk_by(body::same_cell).zip(0..) {
            cluster.iter().for_each(|&(_, index)| becomes[index as usize] = number);
        }
        pause().await;
        let merged = triangles.iter().map(|triangle| triangle.map(|index| becomes[index as usize]));
        kept = merged.filter(|[a, b, c]| a != b && b != c && c != a).collect();
        pause().await;
        if kept.len() <= wanted * 9 / 8 {
            break;
        }
    }
    let mut merged = Vec::new();
    for cluster in order.chunk_by(body::same_cell) {
        merged.push(mean(vertices, cluster));
        if merged.len().is_multiple_of(24) {
            pause().await;
        }
    }
    (merged, kept)
}

/// The one vertex that stands for a cluster of them.
fn mean(vertices: &[Vertex], cluster: &[(u64, u32)]) -> Vertex {
    let members = || cluster.iter().map(|&(_, index)| &vertices[index as usize]);
    let share = (cluster.len() as f32).recip();
    let middle = members().map(position).sum::<Vec3>() * share;
    let normal = members().map(body::normal).sum::<Vec3>().unit_or(Vec3::Y);
    // The mean of a curved patch lies under it.
    let rise = members().fold(0.0, |most, vertex| max(most, (position(vertex) - middle).dot(normal)));
    Vertex {
        position: (middle + normal * (0.6 * rise)).to_array().map(|steps| steps as i16),
        color: Color::from_vec4(members().map(|vertex| vertex.color.to_vec4()).sum::<Vec4>() * share),
        normal: body::packed_normal(normal),
        ..bound(members().map(|vertex| (vertex, 1)))
    }
}

/// The finished coat. Each triangle takes the strands' page from along the axis that it faces most, so the
/// pattern is as dense everywhere, whatever the model's own coordinates. Clumps are `spacing` steps apart.
async fn mapped(
    (vertices, triangles): Surface,
    shares: &[f32],
    spacing: f32,
    layout: VertexLayout,
    scale: f32,
) -> Option<Mesh> {
    let share = |vertex: &Vertex| {
        let own = vertex.influences().map(|(bone, weight)| shares[usize::from(bone)] * f32::from(weight));
        own.sum::<f32>() / f32::from(Vertex::FULL_WEIGHT)
    };
    let (mut corners, mut indices) = (Vec::new(), Vec::new());
    let mut copies = vec![[None; 3]; vertices.len()];
    for (done, triangle) in triangles.into_iter().enumerate() {
        if done % 64 == 63 {
            pause().await;
        }
        let own = triangle.map(|index| &vertices[index as usize]);
        if own.iter().all(|vertex| share(vertex) < SHORTEST)
            || corners.len() + 3 > Limits::CORE.vertices as usize
        {
            continue;
        }
        let axis = body::doubled_area(own).abs().max_position();
        for (index, vertex) in triangle.into_iter().zip(own) {
            indices.push(*copies[index as usize][axis].get_or_insert_with(|| {
                // Alpha cuts every shell off along one smooth line, where the fur ends.
                let alpha = if share(vertex) < SHORTEST { 0 } else { 255 };
                corners.push(Vertex {
                    uv: [1, 2].map(|next| (vertex.position[(axis + next) % 3] / 2 + 16_384) as u16),
                    color: vertex.color.with_alpha(alpha),
                    normal: body::packed_normal(body::normal(vertex) * max(share(vertex), SHORTEST)),
                    ..*vertex
                });
                corners.len() as u16 - 1
            }));
        }
    }
    // Small coordinates stay exact on devices whose floats are short.
    let least = corners
        .iter()
        .fold([u16::MAX; 2], |least, corner| [0, 1].map(|axis| least[axis].min(corner.uv[axis])));
    corners.iter_mut().for_each(|corner| corner.uv = [0, 1].map(|axis| corner.uv[axis] - least[axis]));
    let uv_scale = Vec2::splat(2.0 / (spacing * strands::CLUMPS as f32));
    alone(|| Mesh::encode(layout, &corners, &indices, scale, uv_scale))
        .await
        .ok()
        .filter(|_| !indices.is_empty())
}
