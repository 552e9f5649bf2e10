//! Reads the blob in which packs of release 0.1.0 keep what moves in an imported file.

use alloc::{format, string::String, vec::Vec};
use core::ops::Range;

use glam::{Quat, Vec3, Vec4};
use grapnel_sim::animation::{BoneId, Clip, Curve, Property, Rig, Skeleton, Transform};
use serde::Deserialize;

use super::stored::{Binding, Level, Part, Piece, Shading, StoredModel};
use crate::pack::Role;
use crate::{Pack, Sphere};

/// The blob records no bounds, so the model gets some that hold any world.
const RADIUS: f32 = 32_000.0;

#[derive(Deserialize)]
struct OldFigure {
    /// Each joint's parent, and its position, rotation and scale at rest.
    joints: Vec<(u32, [Vec4; 3])>,
    pieces: Vec<OldPiece>,
    clips: Vec<OldClip>,
    tracks: Vec<OldTrack>,
    keys: Vec<(f32, Vec4)>,
}

#[derive(Deserialize)]
struct OldPiece {
    surface: u32,
    unlit: bool,
    bindings: Vec<Binding>,
}

#[derive(Deserialize)]
struct OldClip {
    name: String,
    seconds: f32,
    tracks: Range<usize>,
}

#[derive(Deserialize)]
struct OldTrack {
    bone: BoneId,
    property: Property,
    stepped: bool,
    keys: Range<usize>,
}

/// `None` if the blob is malformed.
pub(super) fn read(blob: &[u8], pack: &Pack) -> Option<StoredModel> {
    let OldFigure { joints, pieces, clips, tracks, keys } = postcard::from_bytes(blob).ok()?;
    let mut skeleton = Skeleton::default();
    for (index, &(parent, [position, rotation, scale])) in joints.iter().enumerate() {
        let rest = Transform {
            position: position.truncate(),
            rotation: Quat::from_vec4(rotation),
            scale: scale.truncate(),
        };
        skeleton.add(format!("joint {index}"), (index > 0).then_some(BoneId(parent)), rest);
    }

    let curve = |&OldTrack { bone, property, stepped, keys: ref range }: &OldTrack| {
        joints.get(bone.index())?;
        Some(Curve { bone, property, stepped, keys: keys.get(range.clone())?.into() })
    };
    let clip = |clip: OldClip| {
        let curves: Vec<Curve> = tracks.get(clip.tracks)?.iter().map(curve).collect::<Option<_>>()?;
        Some(Clip::new(clip.name, clip.seconds, &curves))
    };
    let piece = |(number, piece): (usize, OldPiece)| {
        let role = Role::Model(format!("figure {number}"));
        Some(Piece {
            mesh: pack.index().meshes.iter().position(|entry| entry.role == role)? as u32,
            surface: *pack.index().surfaces.get(piece.surface as usize)?,
            shading: if piece.unlit { Shading::Unlit } else { Shading::Lit },
            bindings: piece.bindings,
            bounds: Sphere { center: Vec3::ZERO, radius: 1.0 },
            morphs: Vec::new(),
        })
    };
    let pieces = pieces.into_iter().enumerate().map(piece).collect::<Option<_>>()?;
    let center = ["focus_x", "focus_y", "focus_z"].map(|name| pack.number(name).unwrap_or_default());
    let bounds = Sphere { center: center.into(), radius: RADIUS };
    let levels = alloc::vec![Level { error: 0.0, pieces }];
    Some(StoredModel {
        rig: Rig { skeleton, clips: clips.into_iter().map(clip).collect::<Option<_>>()? },
        clips_left_out: Vec::new(),
        parts: alloc::vec![Part { levels, bounds, radius: RADIUS, reaches: Vec::new() }],
        bounds,
        footprint: None,
    })
}
