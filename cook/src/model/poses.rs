//! Measures a model as its clips move it.

use glam::{Affine3, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};
use grapnel_scene::Sphere;
use grapnel_scene::model::stored::Footprint;
use grapnel_sim::animation::{Pose, Rig};

use crate::cells::Extent;
use crate::ir::{Bound, SkinnedMesh};

/// Poses in each second of a clip that the bounds are measured in, and the most for one clip.
const RATE: f32 = 15.0;
const MOST_MOMENTS: usize = 256;
/// The most bones that are placed in all, which bounds the time for a model with very many bones and clips.
const MOST_PLACED: usize = 1 << 22;
/// How many poses are kept for judging levels of detail.
const KEPT: usize = 24;

/// For each binding of a mesh, the transform from the mesh to the model in one pose.
pub(super) type Palette = Vec<Affine3>;

pub(super) struct Poses {
    pub rest: Palette,
    /// Some poses from all over the clips; none if there is no clip.
    pub moved: Vec<Palette>,
    /// For each binding, a ball in the mesh's space around the vertices that it moves, if any.
    pub reaches: Vec<Option<Sphere>>,
    /// Holds the model in every pose.
    pub bounds: Sphere,
    /// About half its size at rest.
    pub radius: f32,
}

/// Where a corner is in a pose.
pub(super) fn place(corner: &Bound, palette: &[Affine3]) -> Vec3 {
    let [first, second] =
        corner.bones.map(|binding| palette[binding as usize].transform_point3(corner.vertex.position));
    second.lerp(first, corner.weight)
}

fn palette(mesh: &SkinnedMesh, pose: &Pose) -> Palette {
    let mut placed = vec![Affine3::IDENTITY; pose.0.len()];
    mesh.skeleton.place(pose, &mut placed);
    mesh.bindings.iter().map(|binding| placed[binding.bone.index()] * binding.bind).collect()
}

/// How much a transform enlarges at most.
pub(super) fn stretch(transform: &Affine3) -> f32 {
    let matrix = transform.matrix3;
    matrix.x_axis.length().max(matrix.y_axis.length()).max(matrix.z_axis.length())
}

fn reaches(mesh: &SkinnedMesh) -> Vec<Option<Sphere>> {
    let influences = || {
        mesh.corners()
            .flat_map(|corner| corner.bones.map(|binding| (binding as usize, corner.vertex.position)))
    };
    let mut extents = vec![Extent::default(); mesh.bindings.len()];
    for (binding, position) in influences() {
        extents[binding] = extents[binding].with(Extent::of([position]));
    }
    let mut reaches = vec![None; extents.len()];
    for (binding, position) in influences() {
        let reach = reaches[binding].get_or_insert(Sphere { center: extents[binding].center(), radius: 0.0 });
        reach.radius = reach.radius.max(position.distance(reach.center));
    }
    reaches
}

impl Poses {
    pub fn new(mesh: &SkinnedMesh, rig: &Rig) -> Self {
        let work = (mesh.skeleton.bones().len() + mesh.bindings.len()) * rig.clips.len();
        let most = (MOST_PLACED / work.max(1)).clamp(1, MOST_MOMENTS);
        let mut moments = Vec::new();
        for clip in &rig.clips {
            let steps = ((clip.seconds() * RATE).ceil() as usize).clamp(1, most);
            moments.extend((0..=steps).map(|step| (clip, clip.seconds() * step as f32 / steps as f32)));
        }
        moments.truncate(4 * MOST_PLACED / (work / rig.clips.len().max(1)).max(1));

        let reaches = reaches(mesh);
        let mut balls = Vec::new();
        let mut measure = |palette: &Palette| {
            for (reach, bone) in reaches.iter().zip(palette) {
                if let Some(Sphere { center, radius }) = *reach {
                    balls.push((bone.transform_point3(center), radius * stretch(bone)));
                }
            }
        };
        let rest = palette(mesh, &mesh.skeleton.rest_pose());
        measure(&rest);
        let mut moved = Vec::new();
        for (number, &(clip, seconds)) in moments.iter().enumerate() {
            let palette = palette(mesh, &clip.pose(&mesh.skeleton, seconds));
            measure(&palette);
            if number.is_multiple_of(moments.len().div_ceil(KEPT)) {
                moved.push(palette);
            }
        }
        let center =
            Extent::of(balls.iter().flat_map(|&(center, radius)| [center - radius, center + radius]))
                .center();
        let radius = balls.iter().map(|&(own, radius)| own.distance(center) + radius).max_by(f32::total_cmp);
        let bounds = Sphere { center, radius: radius.unwrap_or_default() };
        let size = Extent::of(mesh.corners().map(|corner| place(corner, &rest))).size().max_element();
        Self { radius: (0.5 * size).max(0.1 * bounds.radius), rest, moved, reaches, bounds }
    }

    /// The ellipse under the model's surface in a middling pose. Outstretched arms and swords count for little.
    pub fn footprint(&self, mesh: &SkinnedMesh) -> Footprint {
        /// The ellipse's radii, in standard deviations of the surface about its middle.
        const SPREAD: f32 = 2.3;
        let palettes = if self.moved.is_empty() { std::slice::from_ref(&self.rest) } else { &self.moved };
        let measure = |palette: &Palette| {
            let mut area = f32::MIN_POSITIVE;
            let mut sum = Vec3::ZERO;
            let mut squares = Vec3::ZERO;
            for triangle in mesh.triangles.values().flatten() {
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
