//! Turns a sculpture into a model: triangles to a budget, weights, and colours with occlusion.

use glam::Vec3;
use grapnel_cook::paint::rgb;
use grapnel_cook::sculpt::field::Field;
use grapnel_cook::sculpt::surface::Surface;
use grapnel_cook::skinned::{Body, BodyVertex};
use grapnel_sim::math;
use town_rules::skeleton::Bone;

use super::sculpt::{Detail, Sculptor, UNITS_PER_HEIGHT};
use super::skin::{Skin, limit_to_four_bones};

/// How much of the skeleton a model follows. Fewer bones mean fewer batches on a short palette.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rig {
    /// Every bone, two to a vertex.
    Full,
    /// No collars, neck, hands or feet.
    Reduced,
    /// As [`Rig::Reduced`], one bone to a vertex.
    Rigid,
}

fn reduced(bone: Bone) -> Bone {
    use Bone::*;
    match bone {
        LeftCollar | RightCollar | Neck | LeftHand | RightHand | LeftFoot | RightFoot => {
            bone.parent().unwrap_or(bone)
        }
        _ => bone,
    }
}

/// Meshes a sculpture to at most `triangles`.
pub fn finish(name: &str, sculpture: &Sculptor, triangles: u32, rig: Rig) -> Body {
    let Sculptor { fields, tubes, decals, .. } = sculpture;
    let stand_in = if rig == Rig::Full { |bone| bone } else { reduced };
    let mut trims: Vec<_> = tubes.iter().map(|tube| tube.mesh()).collect();
    let trim_triangles = trims.iter().map(|trim| trim.triangles.len()).sum::<usize>()
        + decals.iter().map(|decal| decal.outline.len()).sum::<usize>();

    // A net of two or three times the budget leaves the simplifier a choice without wasting its time.
    let cell = (135.0 / (triangles as f32).sqrt()).min(1.4);
    let mut surface = Surface::mesh(fields, cell);
    let depth = |field: &Field, point| Skin::at(field, point, stand_in).depth();
    surface.simplify(fields, (triangles as usize).saturating_sub(trim_triangles), depth);
    trims.extend(decals.iter().map(|decal| decal.mesh(&surface)));

    let mut corners = Vec::new();
    let mut skins = Vec::new();
    // A coarse vertex colours a wide area, so it must not take the shade of a crease that it sits in.
    let (field_share, clearance) = if sculpture.detail == Detail::Fine { (4.0, 0.0) } else { (0.6, 0.8) };
    for (corner, normal) in surface.corners.iter().zip(surface.normals()) {
        let field = &fields[corner.field];
        let slope = field.normal(corner.position, 0.5 * cell / field.emphasis);
        let normal = (normal + slope * field_share).normalize_or(normal);
        corners.push((corner.position, normal, field.tinted(corner.color, corner.position)));
        let skin = Skin::at(field, corner.position, stand_in);
        skins.push(if rig == Rig::Rigid { Skin::rigid(skin.bones[0]) } else { skin });
    }
    let mut triangles = surface.triangles;
    for trim in trims {
        let first = corners.len() as u32;
        triangles.extend(trim.triangles.iter().map(|triangle| triangle.map(|corner| corner + first)));
        corners.extend(trim.corners.iter().map(|&(position, normal, color)| (position, normal, rgb(color))));
        skins.resize(corners.len(), Skin::rigid(stand_in(trim.bone)));
    }
    limit_to_four_bones(&mut skins, &triangles);

    let vertices = corners.into_iter().zip(skins).map(|((position, normal, color), skin)| {
        // Light that reaches a hollow has bounced off skin and leather, so the shade is warm.
        let shade = SHADE.lerp(Vec3::ONE, openness(fields, position + normal * clearance, normal));
        let shade = shade * weathering(position);
        BodyVertex {
            position: position / UNITS_PER_HEIGHT,
            normal,
            color: (color * shade * 255.0).round().to_array().map(|channel| channel as u8),
            bones: skin.bones.map(|bone| bone as u8),
            weight: skin.weight,
        }
    });
    Body { name: name.into(), vertices: vertices.collect(), triangles }
}

const SHADE: Vec3 = Vec3::new(0.42, 0.34, 0.34);

/// Keeps broad surfaces from looking like plastic: a faint mottle, and less sky toward the ground.
fn weathering(point: Vec3) -> f32 {
    let waves = [Vec3::new(0.31, 0.17, 0.23), Vec3::new(-0.43, 0.52, 0.29), Vec3::new(0.61, -0.37, -0.83)];
    let [a, b, c] = waves.map(|wave| math::sin(wave.dot(point)));
    (0.96 + 0.025 * a * b + 0.015 * c * a) * math::lerp(0.8, 1.04, math::ramp(0.0, 70.0, point.y))
}

/// One in the open, zero in a deep hollow: how much of the room along the normal is really free.
fn openness(fields: &[Field], point: Vec3, normal: Vec3) -> f32 {
    let crowding = [(0.7, 0.35), (1.8, 0.45), (4.5, 0.5)].map(|(step, share)| {
        let probe = point + normal * step;
        let free = fields.iter().fold(step, |free, field| field.distance_within(probe, free));
        share * (1.0 - free.max(0.0) / step)
    });
    (1.0 - crowding.iter().sum::<f32>()).max(0.0)
}
