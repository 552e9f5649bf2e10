//! Makes a model's levels of detail, each with about half the triangles of the one before, and fewer bones.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use glam::{Affine3, Vec3};
use grapnel_scene::Sphere;
use grapnel_sim::animation::Skeleton;
use meshopt::{SimplifyOptions, SimplifyVertex, VertexDataAdapter};

use super::charts::{Charts, bits};
use super::parts::Part;
use super::poses::{self, Poses};
use crate::cells::Extent;
use crate::import::shape;
use crate::ir::Bound;

/// No level is made with fewer triangles than this, or that strays by more than this share of an object's size.
const FEWEST_TRIANGLES: usize = 24;
const WORST_ERROR: f32 = 0.15;
/// What a vertex's normal, texture coordinates, colour and movement in two poses count for, against its position.
const WEIGHTS: [f32; ATTRIBUTES] = [0.03, 0.03, 0.03, 0.1, 0.1, 0.1, 0.1, 0.1, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5];
const ATTRIBUTES: usize = 14;
/// The simplifier takes few attributes, so morph targets are summed into this many movements.
const MORPH_SUMS: usize = 5;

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
    part: &Part,
    skeleton: &Skeleton,
    poses: &Poses,
    finest: usize,
    coarser: bool,
    most_bones: usize,
) -> Vec<Level> {
    let mut source = Source::new(part, poses);
    let mut indices = source.indices.clone();
    let mut error = 0.0;
    if indices.len() / 3 > finest {
        (indices, error) = source.simplified(finest).unwrap_or((indices, error));
    }
    // The coarser levels start from the finest, which may be far smaller than the source.
    source.indices.clone_from(&indices);
    let least_error = error;
    let mut levels = vec![source.level(&indices, error, |corner| corner, most_bones)];
    while coarser && indices.len() / 6 >= FEWEST_TRIANGLES {
        let Some((fewer, own_error)) = source.simplified(indices.len() / 6) else { break };
        if fewer.len() > indices.len() * 4 / 5 || own_error > WORST_ERROR * source.size {
            break;
        }
        indices = fewer;
        error = own_error.hypot(least_error).max(error);
        let stand_ins = stand_ins(part, skeleton, poses, 2.0 * error);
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
    /// For each vertex, as many as there are `weights`.
    attributes: Vec<f32>,
    weights: Vec<f32>,
    /// The seams between surfaces and bones, and those together with the seams of texture and colour.
    seams: [Vec<SimplifyVertex>; 2],
    /// The longest side of its largest object, in metres.
    size: f32,
    /// The longest side of its box, in metres, which the simplifier measures errors by.
    side: f32,
}

impl Source {
    fn new(part: &Part, poses: &Poses) -> Self {
        let triangles = part.triangles.iter().flat_map(|(&surface, own)| {
            own.iter().map(move |triangle| triangle.map(|corner| (surface, corner)))
        });
        let key = |(surface, corner): &(usize, Bound)| {
            (*surface, shape::bits(&corner.vertex), corner.bones, corner.weight.to_bits(), corner.offsets)
        };
        let (vertices, triangles) = shape::indexed(&triangles.collect::<Vec<_>>(), key);
        let full: Vec<Affine3> = poses
            .full
            .iter()
            .map(|&bone| if poses::stretch(&bone) > 1e-9 { bone } else { Affine3::IDENTITY })
            .collect();
        let targets: HashSet<_> = vertices
            .iter()
            .flat_map(|(_, corner)| part.offsets(corner))
            .map(|offset| offset.target)
            .collect();
        let morph_sums = |corner: &Bound| {
            let mut sums = [Vec3::ZERO; MORPH_SUMS];
            for offset in part.offsets(corner) {
                // Targets that undo each other are unlikely to have the same factor too.
                let factor =
                    1.0 + 0.5 * grapnel_sim::math::chance(offset.target.0 / MORPH_SUMS as u32).sqrt();
                let moved = full[main_binding(corner) as usize].transform_vector3(offset.position);
                sums[offset.target.index() % MORPH_SUMS] += moved * factor;
            }
            sums
        };
        // Measured a little way into its targets, closed lips are apart and what grows from nothing has a shape.
        let share = 0.25 / targets.len().max(1) as f32;
        let position = |(_, corner): &(usize, Bound)| {
            poses::place(corner, &full) + morph_sums(corner).into_iter().sum::<Vec3>() * share
        };
        let positions: Vec<Vec3> = vertices.iter().map(position).collect();
        let side = Extent::of(positions.iter().copied()).size().max_element().max(1e-9);
        let size =
            if part.sizes.len() > 1 { part.sizes.iter().fold(1e-9f32, |a, &b| a.max(b)) } else { side };

        let mut weights = WEIGHTS.to_vec();
        if !targets.is_empty() {
            weights.extend([1.0; 3 * MORPH_SUMS]);
        }
        // With where a vertex goes among its attributes, a straight limb keeps the rings that it bends at.
        let bent = [1, 2].map(|third| poses.moved.get(poses.moved.len() * third / 3).unwrap_or(&full));
        let mut attributes = Vec::with_capacity(vertices.len() * weights.len());
        for (_, corner) in &vertices {
            attributes.extend(corner.vertex.normal.to_array());
            attributes.extend(corner.vertex.uv.to_array());
            attributes.extend(corner.vertex.color[..3].iter().map(|&channel| f32::from(channel) / 255.0));
            for palette in bent {
                attributes.extend(
                    ((poses::place(corner, palette) - poses::place(corner, &full)) / size).to_array(),
                );
            }
            if !targets.is_empty() {
                attributes.extend(morph_sums(corner).iter().flat_map(|sum| (sum / size).to_array()));
            }
        }
        let paint_differs =
            |a: &Bound, b: &Bound| a.vertex.uv != b.vertex.uv || a.vertex.color != b.vertex.color;
        Self {
            attributes,
            weights: weights.into_iter().map(|weight| weight * size / side).collect(),
            seams: [seams(&vertices, &positions, |_, _| false), seams(&vertices, &positions, paint_differs)],
            charts: Charts::new(&vertices, &triangles),
            indices: triangles.into_flattened(),
            vertices,
            positions,
            size,
            side,
        }
    }

    /// About `target` triangles and their error in metres; `None` if nothing would be left.
    fn simplified(&self, target: usize) -> Option<(Vec<u32>, f32)> {
        let positions =
            VertexDataAdapter::new(bytemuck::cast_slice(&self.positions), 12, 0).expect("whole positions");
        let attempt = |seams: &[SimplifyVertex], extra: SimplifyOptions| {
            let mut error = 0.0;
            let indices = meshopt::simplify_with_attributes_and_locks(
                &self.indices,
                &positions,
                &self.attributes,
                &self.weights,
                size_of_val(&self.weights[..]),
                seams,
                3 * target,
                WORST_ERROR * self.size / self.side,
                SimplifyOptions::Permissive | SimplifyOptions::ErrorClamped | extra,
                Some(&mut error),
            );
            Some((indices, error * self.side)).filter(|(indices, _)| !indices.is_empty())
        };
        // Seams of texture and colour move only where keeping them costs far more.
        let [few, all] = &self.seams;
        let loose = attempt(few, SimplifyOptions::Prune);
        let careful = if few == all { None } else { attempt(all, SimplifyOptions::Prune) };
        let is_good = |(indices, error): &(Vec<u32>, f32)| {
            loose
                .as_ref()
                .is_none_or(|loose| indices.len() <= loose.0.len().max(3 * target) && *error <= 2.0 * loose.1)
        };
        careful.filter(is_good).or(loose).or_else(|| attempt(few, SimplifyOptions::None))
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

/// Marks the vertices that lie where another does and differ from it, so that the seam between them stays.
fn seams(
    vertices: &[(usize, Bound)],
    positions: &[Vec3],
    differ: impl Fn(&Bound, &Bound) -> bool,
) -> Vec<SimplifyVertex> {
    let mut first_at = HashMap::new();
    let mut torn = HashSet::new();
    for (vertex @ (surface, corner), &position) in vertices.iter().zip(positions) {
        let (other_surface, other) = *first_at.entry(bits(position)).or_insert(vertex);
        if surface != other_surface || main_binding(corner) != main_binding(other) || differ(corner, other) {
            torn.insert(bits(position));
        }
    }
    let flag = |&position| {
        if torn.contains(&bits(position)) { SimplifyVertex::Protect } else { SimplifyVertex::None }
    };
    positions.iter().map(flag).collect()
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
fn stand_ins(part: &Part, skeleton: &Skeleton, poses: &Poses, tolerance: f32) -> Vec<u32> {
    /// A game may turn a bone that no clip does, so each is taken to turn by at least this many radians.
    const LEAST_TURN: f32 = 0.4;
    let mut stand_ins: Vec<u32> = (0..part.bindings.len() as u32).collect();
    let mut used: Vec<(usize, Sphere)> =
        poses.reaches.iter().enumerate().filter_map(|(binding, reach)| Some((binding, (*reach)?))).collect();
    used.sort_by_key(|&(binding, _)| part.bindings[binding].bone);
    // For each bone that has been met, what stands in for its first binding.
    let mut by_bone = HashMap::new();
    for (binding, reach) in used {
        let bone = part.bindings[binding].bone;
        let nearest = skeleton.chain(bone).take(64).find_map(|link| Some((link, *by_bone.get(&link)?)));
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
                LEAST_TURN * reach.radius * poses::stretch(&poses.full[binding])
            };
            if !poses.moved.is_empty() && stray(&poses.full).max(in_clips).max(by_hand) < tolerance {
                stand_ins[binding] = other;
            }
        }
        by_bone.entry(bone).or_insert(stand_ins[binding]);
    }
    stand_ins
}
