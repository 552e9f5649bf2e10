//! Makes a model's levels of detail, each with about half the triangles of the one before, and fewer bones.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use glam::{Affine3, Vec3};
use grapnel_scene::Sphere;
use meshopt::{SimplifyOptions, SimplifyVertex, VertexDataAdapter};

use super::charts::{Charts, bits};
use super::poses::{self, Poses};
use crate::cells::Extent;
use crate::import::shape;
use crate::ir::{Bound, SkinnedMesh};

/// No level is made with fewer triangles than this, or that strays by more than this share of the model's size.
const FEWEST_TRIANGLES: usize = 24;
const WORST_ERROR: f32 = 0.15;
/// What a vertex's normal, texture coordinates, colour and movement in two poses count for, against its position.
const WEIGHTS: [f32; ATTRIBUTES] = [0.03, 0.03, 0.03, 0.1, 0.1, 0.1, 0.1, 0.1, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5];
const ATTRIBUTES: usize = 14;

/// One level of detail.
pub(super) struct Level {
    /// About how many metres it strays from the source.
    pub error: f32,
    /// By surface.
    pub triangles: BTreeMap<usize, Vec<[Bound; 3]>>,
}

/// The levels from the finest, which has about `finest` triangles at most. No triangle has more than `most_bones`,
/// unless that is zero.
pub(super) fn build(
    mesh: &SkinnedMesh,
    poses: &Poses,
    finest: usize,
    coarser: bool,
    most_bones: usize,
) -> Vec<Level> {
    let source = Source::new(mesh, poses);
    let mut indices = source.indices.clone();
    let mut error = 0.0;
    if indices.len() / 3 > finest {
        (indices, error) = source.simplified(finest).unwrap_or((indices, error));
    }
    let mut levels = vec![source.level(&indices, error, |corner| corner, most_bones)];
    while coarser && indices.len() / 6 >= FEWEST_TRIANGLES {
        let Some((fewer, own_error)) = source.simplified(indices.len() / 6) else { break };
        if fewer.len() > indices.len() * 4 / 5 || own_error > WORST_ERROR * source.size {
            break;
        }
        indices = fewer;
        error = own_error.max(error);
        let stand_ins = stand_ins(mesh, poses, 2.0 * error);
        let least_weight = 6.0 * error / source.size;
        let rebind = |corner: Bound| {
            let corner = Bound { bones: corner.bones.map(|binding| stand_ins[binding as usize]), ..corner };
            if weaker_weight(&corner) < least_weight { rigid(corner) } else { corner }
        };
        // Triangles with three bones pack into far fewer draws.
        levels.push(source.level(&indices, error, rebind, most_bones.min(3)));
    }
    levels
}

/// A mesh as the simplifier takes it.
struct Source {
    /// Each with its surface.
    vertices: Vec<(usize, Bound)>,
    indices: Vec<u32>,
    charts: Charts,
    positions: Vec<Vec3>,
    attributes: Vec<[f32; ATTRIBUTES]>,
    /// The longest side of its box at rest, in metres.
    size: f32,
}

impl Source {
    fn new(mesh: &SkinnedMesh, poses: &Poses) -> Self {
        let triangles = mesh.triangles.iter().flat_map(|(&surface, own)| {
            own.iter().map(move |triangle| triangle.map(|corner| (surface, corner)))
        });
        let key = |(surface, corner): &(usize, Bound)| {
            (*surface, shape::bits(&corner.vertex), corner.bones, corner.weight.to_bits())
        };
        let (vertices, triangles) = shape::indexed(&triangles.collect::<Vec<_>>(), key);
        // A part that grows from nothing has no shape at rest, so it is measured as it was made.
        let rest: Vec<Affine3> = poses
            .rest
            .iter()
            .map(|&bone| if poses::stretch(&bone) > 1e-9 { bone } else { Affine3::IDENTITY })
            .collect();
        let positions: Vec<Vec3> = vertices.iter().map(|(_, corner)| poses::place(corner, &rest)).collect();
        let size = Extent::of(positions.iter().copied()).size().max_element().max(1e-9);

        // With where a vertex goes among its attributes, a straight limb keeps the rings that it bends at.
        let bent = [1, 2].map(|third| poses.moved.get(poses.moved.len() * third / 3).unwrap_or(&rest));
        let attributes = vertices.iter().zip(&positions).map(|((_, corner), position)| {
            let [first, second] = bent.map(|palette| (poses::place(corner, palette) - position) / size);
            let [r, g, b, _] = corner.vertex.color.map(|channel| f32::from(channel) / 255.0);
            let (normal, uv) = (corner.vertex.normal, corner.vertex.uv);
            [
                normal.x, normal.y, normal.z, uv.x, uv.y, r, g, b, first.x, first.y, first.z, second.x,
                second.y, second.z,
            ]
        });
        Self {
            attributes: attributes.collect(),
            charts: Charts::new(&vertices, &triangles),
            indices: triangles.into_flattened(),
            vertices,
            positions,
            size,
        }
    }

    /// Marks the vertices that lie where another does and differ from it, so that the seam between them stays.
    fn seams(&self, differ: impl Fn(&Bound, &Bound) -> bool) -> Vec<SimplifyVertex> {
        let mut first_at = HashMap::new();
        let mut torn = HashSet::new();
        for (vertex @ (surface, corner), &position) in self.vertices.iter().zip(&self.positions) {
            let (other_surface, other) = *first_at.entry(bits(position)).or_insert(vertex);
            if surface != other_surface
                || main_binding(corner) != main_binding(other)
                || differ(corner, other)
            {
                torn.insert(bits(position));
            }
        }
        let flag = |&position| {
            if torn.contains(&bits(position)) { SimplifyVertex::Protect } else { SimplifyVertex::None }
        };
        self.positions.iter().map(flag).collect()
    }

    /// About `target` triangles and their error in metres; `None` if nothing would be left.
    fn simplified(&self, target: usize) -> Option<(Vec<u32>, f32)> {
        let positions =
            VertexDataAdapter::new(bytemuck::cast_slice(&self.positions), 12, 0).expect("whole positions");
        let attempt = |seams: Vec<SimplifyVertex>, extra: SimplifyOptions| {
            let mut error = 0.0;
            let indices = meshopt::simplify_with_attributes_and_locks(
                &self.indices,
                &positions,
                self.attributes.as_flattened(),
                &WEIGHTS,
                size_of::<[f32; ATTRIBUTES]>(),
                &seams,
                3 * target,
                WORST_ERROR,
                SimplifyOptions::Permissive | SimplifyOptions::ErrorClamped | extra,
                Some(&mut error),
            );
            Some((indices, error * self.size)).filter(|(indices, _)| !indices.is_empty())
        };
        // Seams of texture and colour move only where keeping them costs far more.
        let paint_differs =
            |a: &Bound, b: &Bound| a.vertex.uv != b.vertex.uv || a.vertex.color != b.vertex.color;
        let careful = attempt(self.seams(paint_differs), SimplifyOptions::Prune);
        let loose = attempt(self.seams(|_, _| false), SimplifyOptions::Prune);
        let is_good = |(indices, error): &(Vec<u32>, f32)| {
            loose
                .as_ref()
                .is_none_or(|loose| indices.len() <= loose.0.len().max(3 * target) && *error <= 2.0 * loose.1)
        };
        careful.filter(is_good).or(loose).or_else(|| attempt(self.seams(|_, _| false), SimplifyOptions::None))
    }

    fn level(
        &self,
        indices: &[u32],
        error: f32,
        rebind: impl Fn(Bound) -> Bound,
        most_bones: usize,
    ) -> Level {
        let mut corners: Vec<Bound> = self.vertices.iter().map(|&(_, corner)| rebind(corner)).collect();
        let triangles: &[[u32; 3]] = indices.as_chunks().0;
        if most_bones > 0 {
            self.limit_bones(&mut corners, triangles, most_bones);
        }
        let mut level = Level { error, triangles: BTreeMap::new() };
        for &triangle in triangles {
            let painters =
                self.charts.painters(&self.vertices, triangle).map(|index| &self.vertices[index as usize]);
            let mut own = triangle.map(|index| corners[index as usize]);
            for (corner, (_, painter)) in own.iter_mut().zip(painters) {
                corner.vertex.uv = painter.vertex.uv;
                corner.vertex.color = painter.vertex.color;
            }
            level.triangles.entry(painters[0].0).or_default().push(own);
        }
        level
    }

    /// Takes the weakest influences away until no triangle has more than `most` bones. Corners at one place lose
    /// theirs together, or the surface would crack.
    fn limit_bones(&self, corners: &mut [Bound], triangles: &[[u32; 3]], most: usize) {
        let mut stiffened = HashSet::new();
        for triangle in triangles {
            let mut own =
                triangle.map(|index| (bits(self.positions[index as usize]), corners[index as usize]));
            own.sort_by(|a, b| weaker_weight(&a.1).total_cmp(&weaker_weight(&b.1)));
            for (place, _) in own.iter().filter(|(_, corner)| corner.bones[0] != corner.bones[1]) {
                let bones = own.iter().flat_map(|(place, corner)| {
                    if stiffened.contains(place) { rigid(*corner).bones } else { corner.bones }
                });
                if bones.collect::<BTreeSet<u32>>().len() > most {
                    stiffened.insert(*place);
                }
            }
        }
        for (corner, &position) in corners.iter_mut().zip(&self.positions) {
            if stiffened.contains(&bits(position)) {
                *corner = rigid(*corner);
            }
        }
    }
}

fn main_binding(corner: &Bound) -> u32 {
    corner.bones[usize::from(corner.weight < 0.5)]
}

fn weaker_weight(corner: &Bound) -> f32 {
    corner.weight.min(1.0 - corner.weight)
}

/// The corner with its main bone alone.
fn rigid(corner: Bound) -> Bound {
    Bound { bones: [main_binding(&corner); 2], weight: 1.0, ..corner }
}

/// For each binding, itself or that of an ancestor which moves its vertices to within `tolerance` metres of where it
/// would. Fewer bones are fewer draws, and fewer curves to sample.
fn stand_ins(mesh: &SkinnedMesh, poses: &Poses, tolerance: f32) -> Vec<u32> {
    /// A game may turn a bone that no clip does, so each is taken to turn by at least this many radians.
    const LEAST_TURN: f32 = 0.4;
    let mut stand_ins: Vec<u32> = (0..mesh.bindings.len() as u32).collect();
    let mut used: Vec<(usize, Sphere)> =
        poses.reaches.iter().enumerate().filter_map(|(binding, reach)| Some((binding, (*reach)?))).collect();
    used.sort_by_key(|&(binding, _)| mesh.bindings[binding].bone);
    // For each bone that has been met, what stands in for its first binding.
    let mut by_bone = HashMap::new();
    for (binding, reach) in used {
        let bone = mesh.bindings[binding].bone;
        let nearest = mesh.skeleton.chain(bone).take(64).find_map(|link| Some((link, *by_bone.get(&link)?)));
        if let Some((link, other)) = nearest {
            let stray = |palette: &[Affine3]| {
                let points = Vec3::AXES
                    .into_iter()
                    .flat_map(|axis| [axis, -axis])
                    .map(|axis| reach.center + axis * reach.radius);
                let [own, other]: [Affine3; 2] = [palette[binding], palette[other as usize]];
                points
                    .map(|point| own.transform_point3(point).distance(other.transform_point3(point)))
                    .sum::<f32>()
                    / 6.0
            };
            let in_clips = poses.moved.iter().map(|palette| stray(palette)).sum::<f32>()
                / poses.moved.len().max(1) as f32;
            let by_hand = if link == bone {
                0.0
            } else {
                LEAST_TURN * reach.radius * poses::stretch(&poses.rest[binding])
            };
            if !poses.moved.is_empty() && stray(&poses.rest).max(in_clips).max(by_hand) < tolerance {
                stand_ins[binding] = other;
            }
        }
        by_bone.entry(bone).or_insert(stand_ins[binding]);
    }
    stand_ins
}
