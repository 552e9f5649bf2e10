//! Chooses a model's clips, and takes out the keys that make no difference.

use glam::Vec4;
use grapnel_hal::UnknownName;
use grapnel_sim::animation::{Clip, Curve, Property};

use crate::ir::{self, SkinnedMesh};

/// How far a rotation's parts, a scale or a weight may stray. For a rotation that is about a tenth of a degree.
const TOLERANCE: f32 = 1e-3;
/// How far a position may stray, as a share of its curve's largest value or its largest step.
const POSITION_TOLERANCE: f32 = 1e-3;

/// The clips that `kept` names, in that order, or else all of them.
pub(super) fn cook(mesh: &SkinnedMesh, kept: Option<&[String]>) -> Result<Vec<Clip>, UnknownName> {
    let find = |name: &String| {
        let found = mesh.clips.iter().find(|clip| clip.name == *name);
        found.ok_or_else(|| UnknownName::new("clip", name, mesh.clips.iter().map(|clip| &clip.name)))
    };
    let chosen: Vec<&ir::Clip> = match kept {
        Some(names) => names.iter().map(find).collect::<Result<_, _>>()?,
        None => mesh.clips.iter().collect(),
    };
    let cook = |clip: &ir::Clip| {
        let rest = |curve: &Curve| mesh.skeleton.rest_value(curve.bone, curve.property);
        let curves: Vec<Curve> = clip.curves.iter().filter_map(|curve| thinned(curve, rest(curve))).collect();
        Clip::new(&clip.name, clip.seconds, &curves)
    };
    Ok(chosen.into_iter().map(cook).collect())
}

/// A curve with as few keys as keep its shape; `None` if it stays at `rest`.
///
/// It keeps every n-th key, since evenly spaced keys are found without a search.
fn thinned(curve: &Curve, rest: Vec4) -> Option<Curve> {
    let mut keys = curve.keys.clone();
    let first = keys.first()?.1;
    let is_rotation = curve.property == Property::Rotation;
    let mut before = rest;
    for (_, value) in &mut keys {
        if is_rotation && value.dot(before) < 0.0 {
            *value = -*value;
        }
        before = *value;
    }
    let tolerance = match curve.property {
        Property::Position => {
            let largest_step =
                keys.windows(2).fold(0.0, |most, pair| pair[0].1.distance(pair[1].1).max(most));
            POSITION_TOLERANCE * largest_step.max(first.length().min(1.0) * 0.1)
        }
        Property::Rotation | Property::Weight(_) => TOLERANCE,
        Property::Scale => TOLERANCE * first.abs().max_element(),
    };
    let holds = |value: Vec4| keys.iter().all(|key| key.1.abs_diff_eq(value, tolerance));
    if holds(rest) {
        return None;
    }
    let spans = keys.len() - 1;
    let is_enough = |stride: usize| {
        keys.iter().enumerate().all(|(index, &(time, value))| {
            let from = keys[index - index % stride];
            let Some(to) = keys.get(index - index % stride + stride) else { return true };
            let share = if curve.stepped { 0.0 } else { (time - from.0) / (to.0 - from.0) };
            let mixed = from.1.lerp(to.1, share);
            value.abs_diff_eq(if is_rotation { mixed.normalize_or_zero() } else { mixed }, tolerance)
        })
    };
    let stride = match holds(keys[0].1) {
        true => keys.len(),
        false => {
            (2..=spans).rev().find(|&stride| spans.is_multiple_of(stride) && is_enough(stride)).unwrap_or(1)
        }
    };
    Some(Curve { keys: keys.into_iter().step_by(stride).collect(), ..*curve })
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use grapnel_sim::animation::BoneId;

    use super::*;

    #[test]
    fn a_curve_keeps_only_the_keys_that_shape_it() {
        let count = |height: fn(f32) -> f32| {
            let keys = (0..=24).map(|key| (key as f32, Vec3::Y * height(key as f32)));
            thinned(&Curve::positions(BoneId(0), keys), Vec4::ZERO).map(|curve| curve.keys.len())
        };
        assert_eq!(count(|_| 0.0), None);
        assert_eq!(count(|_| 2.0), Some(1));
        assert_eq!(count(|time| time), Some(2));
        assert_eq!(count(|time| (time - 8.0).abs()), Some(4));
        assert_eq!(count(|time| time * time), Some(25));
    }
}
