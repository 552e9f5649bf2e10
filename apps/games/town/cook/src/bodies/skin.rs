//! Which bones carry a point.

use glam::Vec3;
use grapnel_cook::sculpt::field::Field;
use town_rules::skeleton::{BONES, Bone};

/// Up to two bones and their shares.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Skin {
    /// The stronger bone first.
    pub bones: [Bone; 2],
    /// The first bone's share.
    pub weight: f32,
}

/// A bone loses its pull where its solids are this much farther away than the nearest.
const FALLOFF: f32 = 2.6;

impl Skin {
    /// Follows one bone.
    pub fn rigid(bone: Bone) -> Self {
        Self { bones: [bone; 2], weight: 1.0 }
    }

    /// Weights a point of a surface from the nearest primitives. `stand_in` merges bones.
    pub fn at(field: &Field, point: Vec3, stand_in: fn(Bone) -> Bone) -> Self {
        let mut distances = [f32::MAX; Bone::ALL.len()];
        for (bone, distance) in Bone::ALL.into_iter().zip(field.bone_distances::<BONES>(point, 2.0 * FALLOFF))
        {
            let merged = &mut distances[stand_in(bone) as usize];
            *merged = merged.min(distance);
        }
        let nearest = |among: &dyn Fn(Bone) -> bool| {
            let candidates = Bone::ALL.into_iter().filter(|&bone| among(bone));
            candidates.min_by(|&a, &b| distances[a as usize].total_cmp(&distances[b as usize]))
        };
        let first = nearest(&|_| true).unwrap_or(Bone::Pelvis);
        let parent = |bone: Bone| bone.parent().map(stand_in);
        // Only neighbours share a vertex: a thigh must not drag the other along.
        let is_joined = |bone| bone != first && (parent(bone) == Some(first) || parent(first) == Some(bone));
        let second = nearest(&is_joined);
        let third = nearest(&|bone| is_joined(bone) && Some(bone) != second);
        let pull = |bone: Option<Bone>| {
            let gap = bone.map_or(FALLOFF, |bone| distances[bone as usize] - distances[first as usize]);
            (1.0 - gap / FALLOFF).max(0.0).powi(2)
        };
        // Taking away the third's pull keeps the weights continuous where it overtakes the second.
        let (own, other) = (1.0 - pull(third), pull(second) - pull(third));
        match second {
            Some(second) if other > 0.02 => Self { bones: [first, second], weight: own / (own + other) },
            _ => Self::rigid(first),
        }
    }

    /// How many joints lie between the pelvis and the point. It changes only where the body bends.
    pub fn depth(&self) -> f32 {
        let [first, second] =
            self.bones.map(|bone| std::iter::successors(bone.parent(), |b| b.parent()).count());
        first as f32 * self.weight + second as f32 * (1.0 - self.weight)
    }
}

/// Drops second bones until no triangle has more than four bones in all.
pub fn limit_to_four_bones(skins: &mut [Skin], triangles: &[[u32; 3]]) {
    for triangle in triangles {
        let mut corners = triangle.map(|corner| corner as usize);
        corners.sort_by(|&a, &b| skins[b].weight.total_cmp(&skins[a].weight));
        for corner in corners {
            let used = corners.iter().flat_map(|&other| skins[other].bones);
            if used.fold(0u32, |set, bone| set | 1 << bone as u32).count_ones() > 4 {
                skins[corner] = Skin::rigid(skins[corner].bones[0]);
            }
        }
    }
}
