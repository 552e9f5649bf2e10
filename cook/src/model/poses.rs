//! Measures a model as its clips move it.

use glam::{Affine3, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};
use grapnel_scene::Sphere;
use grapnel_scene::model::stored::Footprint;
use grapnel_sim::animation::{BoneId, Pose, Property, Rig, Skeleton, Transform};

use super::parts::Part;
use crate::cells::Extent;
use crate::ir::{Binding, Bound, Clip, SkinnedMesh};

/// Poses in each second of a clip that the bounds are measured in, and the most for one clip.
const RATE: f32 = 15.0;
const MOST_MOMENTS: usize = 256;
/// The most bones that are placed in all, which bounds the time for a model with very many bones and clips.
const MOST_PLACED: usize = 1 << 22;
/// How many poses are kept for judging levels of detail.
const KEPT: usize = 24;

/// For each binding of a mesh, the transform from the mesh to the model in one pose.
pub(super) type Palette = Vec<Affine3>;

/// What measuring any part of a model needs.
pub(super) struct Motion<'a> {
    rig: &'a Rig,
    full: Pose,
    /// For each morph target, how far its weight may get from its rest.
    swings: Vec<f32>,
}

/// One part's measurements.
pub(super) struct Poses {
    /// At rest, but with whatever grows in a clip at its full size.
    pub full: Palette,
    /// Some poses from all over the clips; none if there is no clip.
    pub moved: Vec<Palette>,
    /// For each binding, a ball in the mesh's space around the vertices that it moves, if any.
    pub reaches: Vec<Option<Sphere>>,
    /// Holds the part in every pose.
    pub bounds: Sphere,
    /// About half its full size.
    pub radius: f32,
}

/// Where a corner is in a pose.
pub(super) fn place(corner: &Bound, palette: &[Affine3]) -> Vec3 {
    let [first, second] =
        corner.bones.map(|binding| palette[binding as usize].transform_point3(corner.vertex.position));
    second.lerp(first, corner.weight)
}

/// The rest pose, except that a bone which a clip makes over twice as large along some axis has its largest scale.
/// What grows from nothing has no shape at rest.
fn full_pose(skeleton: &Skeleton, clips: &[Clip]) -> Pose {
    let mut pose = skeleton.rest_pose();
    for curve in clips.iter().flat_map(|clip| &clip.curves).filter(|curve| curve.property == Property::Scale)
    {
        let scale = &mut pose[curve.bone].scale;
        *scale = full_scale(*scale, curve.keys.iter().map(|key| key.1.truncate()));
    }
    pose
}

/// `rest`, or the largest of a curve's keys if that is over twice as large along some axis.
pub(crate) fn full_scale(rest: Vec3, keys: impl Iterator<Item = Vec3>) -> Vec3 {
    let volume = |scale: &Vec3| (scale.abs() + 1e-12).element_product();
    let largest = keys.max_by(|a, b| volume(a).total_cmp(&volume(b))).unwrap_or(rest);
    let grows = largest.abs().cmpgt(2.0 * rest.abs()).any() && volume(&largest) > volume(&rest);
    if grows { largest } else { rest }
}

/// Places some bindings, without the bones that none of them hangs from.
struct Placer<'a> {
    bindings: &'a [Binding],
    /// Parents first, each with its parent's index here.
    bones: Vec<(BoneId, Option<usize>)>,
}

impl<'a> Placer<'a> {
    fn new(skeleton: &Skeleton, bindings: &'a [Binding]) -> Self {
        let used = skeleton.with_ancestors(bindings.iter().map(|binding| binding.bone));
        let parent = |bone: BoneId| used.binary_search(&skeleton.bones()[bone.index()].parent?).ok();
        Self { bindings, bones: used.iter().map(|&bone| (bone, parent(bone))).collect() }
    }

    fn palette(&self, local: impl Fn(BoneId) -> Transform) -> Palette {
        let mut placed: Vec<Affine3> = Vec::with_capacity(self.bones.len());
        for &(bone, parent) in &self.bones {
            let local = Affine3::from(local(bone));
            placed.push(parent.map_or(local, |parent| placed[parent] * local));
        }
        let index = |bone: BoneId| self.bones.partition_point(|&(other, _)| other < bone);
        self.bindings.iter().map(|binding| placed[index(binding.bone)] * binding.bind).collect()
    }
}

impl<'a> Motion<'a> {
    pub fn new(mesh: &SkinnedMesh, rig: &'a Rig) -> Self {
        let skeleton = &rig.skeleton;
        // A game may set any weight from zero to one.
        let swing = |rest: f32| rest.abs().max((1.0 - rest).abs());
        let mut swings: Vec<f32> = skeleton.morph_targets().map(|target| swing(target.rest)).collect();
        for curve in mesh.clips.iter().flat_map(|clip| &clip.curves) {
            if let Property::Weight(target) = curve.property {
                let changes = curve.keys.iter().map(|key| (key.1.x - skeleton.rest_weight(target)).abs());
                swings[target.index()] = changes.fold(swings[target.index()], f32::max);
            }
        }
        Self { rig, full: full_pose(skeleton, &mesh.clips), swings }
    }

    /// Some bindings at their full size.
    pub fn full(&self, bindings: &[Binding]) -> Palette {
        Placer::new(&self.rig.skeleton, bindings).palette(|bone| self.full[bone])
    }
}

/// A ball around some others.
pub(super) fn around(balls: &[Sphere]) -> Sphere {
    let ends = balls.iter().flat_map(|ball| [ball.center - ball.radius, ball.center + ball.radius]);
    let center = Extent::of(ends).center();
    let radius = balls.iter().map(|ball| ball.center.distance(center) + ball.radius).max_by(f32::total_cmp);
    Sphere { center, radius: radius.unwrap_or_default() }
}

/// A ball around what a transform makes of one.
fn moved_ball(ball: Sphere, transform: &Affine3) -> Sphere {
    Sphere { center: transform.transform_point3(ball.center), radius: ball.radius * stretch(transform) }
}

/// The ball that each binding's vertices lie in, in one pose.
fn balls(reaches: &[Option<Sphere>], palette: &[Affine3]) -> impl Iterator<Item = Sphere> {
    reaches.iter().zip(palette).filter_map(|(reach, bone)| Some(moved_ball((*reach)?, bone)))
}

/// How much a transform enlarges at most.
pub(super) fn stretch(transform: &Affine3) -> f32 {
    let matrix = transform.matrix3;
    matrix.x_axis.length().max(matrix.y_axis.length()).max(matrix.z_axis.length())
}

fn reaches(part: &Part, swings: &[f32]) -> Vec<Option<Sphere>> {
    let influences =
        || part.corners().flat_map(|corner| corner.bones.map(|binding| (binding as usize, corner)));
    let mut extents = vec![Extent::default(); part.bindings.len()];
    for (binding, corner) in influences() {
        extents[binding] = extents[binding].with(Extent::of([corner.vertex.position]));
    }
    let mut reaches = vec![None; extents.len()];
    for (binding, corner) in influences() {
        let moves = part
            .offsets(corner)
            .iter()
            .map(|offset| offset.position.length() * swings[offset.target.index()]);
        let reach = reaches[binding].get_or_insert(Sphere { center: extents[binding].center(), radius: 0.0 });
        reach.radius = reach.radius.max(corner.vertex.position.distance(reach.center) + moves.sum::<f32>());
    }
    reaches
}

impl Poses {
    /// Measures one of a model's `parts`.
    pub fn new(part: &Part, motion: &Motion, parts: usize) -> Self {
        let Rig { skeleton, clips } = motion.rig;
        let placer = Placer::new(skeleton, &part.bindings);
        let poses = MOST_PLACED / parts / (placer.bones.len() + part.bindings.len());
        let most = (poses / clips.len().max(1)).clamp(1, MOST_MOMENTS);
        let mut moments = Vec::new();
        for clip in clips {
            let steps = ((clip.seconds() * RATE).ceil() as usize).clamp(1, most);
            moments.extend((0..=steps).map(|step| (clip, clip.seconds() * step as f32 / steps as f32)));
        }
        moments.truncate((4 * poses).max(MOST_MOMENTS));

        let reaches = reaches(part, &motion.swings);
        let rest = |bone: BoneId| skeleton.bones()[bone.index()].rest;
        let full = placer.palette(|bone| motion.full[bone]);
        let mut all: Vec<Sphere> = balls(&reaches, &placer.palette(rest)).collect();
        let mut moved = Vec::new();
        for (number, &(clip, seconds)) in moments.iter().enumerate() {
            let palette = placer.palette(|bone| clip.local(bone, seconds, rest(bone)));
            all.extend(balls(&reaches, &palette));
            if number.is_multiple_of(moments.len().div_ceil(KEPT)) {
                moved.push(palette);
            }
        }
        let radius = 0.5 * part.sizes.iter().map(|size| size * size).sum::<f32>().sqrt();
        // Morph targets may grow it from nothing.
        let largest = balls(&reaches, &full).fold(0.0f32, |most, ball| most.max(ball.radius));
        Self { radius: radius.max(0.25 * largest), full, moved, reaches, bounds: around(&all) }
    }

    /// For a part that clips carry far, each binding's ball in the space of its bone. Otherwise none.
    pub fn travelling_reaches(&self, part: &Part) -> Vec<(BoneId, Sphere)> {
        /// A part travels if all its poses take a ball this many times as wide as one does.
        const TRAVEL: f32 = 3.0;
        let standing = around(&balls(&self.reaches, &self.full).collect::<Vec<_>>());
        if self.bounds.radius <= TRAVEL * standing.radius {
            return Vec::new();
        }
        let in_bone = |(reach, binding): (&Option<Sphere>, &Binding)| {
            Some((binding.bone, moved_ball((*reach)?, &binding.bind)))
        };
        self.reaches.iter().zip(&part.bindings).filter_map(in_bone).collect()
    }

    /// The ellipse under the model's surface in a middling pose. Outstretched arms and swords count for little.
    pub fn footprint(&self, part: &Part) -> Footprint {
        /// The ellipse's radii, in standard deviations of the surface about its middle.
        const SPREAD: f32 = 2.3;
        let palettes = if self.moved.is_empty() { std::slice::from_ref(&self.full) } else { &self.moved };
        let measure = |palette: &Palette| {
            let mut area = f32::MIN_POSITIVE;
            let mut sum = Vec3::ZERO;
            let mut squares = Vec3::ZERO;
            for triangle in part.triangles.values().flatten() {
                let corners @ [a, b, c] = triangle.map(|corner| place(&corner, palette) - self.bounds.center);
                let share = (b - a).cross(c - a).length();
                area += 3.0 * share;
                sum += (a + b + c) * share;
                squares += corners.iter().map(|corner| corner * corner).sum::<Vec3>() * share;
            }
            let mean = sum / area;
            let radii: Vec2 =
                (squares / area - mean * mean).xz().map(|variance| SPREAD * variance.max(0.0).sqrt());
            Footprint { center: mean + self.bounds.center, radii: radii.max(radii.yx() * 0.45) }
        };
        let mut all: Vec<Footprint> =
            palettes.iter().step_by(palettes.len().div_ceil(7)).map(measure).collect();
        all.sort_by(|a, b| a.radii.element_product().total_cmp(&b.radii.element_product()));
        all[all.len() / 2]
    }
}
