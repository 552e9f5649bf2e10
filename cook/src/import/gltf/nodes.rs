//! The hierarchy of nodes and the clips that move it.

use std::collections::HashSet;

use glam::{Affine3, Mat4, Quat, Vec3, Vec4};
use gltf::animation::{Interpolation, Property, Sampler};
use gltf::scene::Transform;
use gltf::{Document, Node};
use grapnel_scene::rig::{Clip, Joint, Key, Rig, Track};

use super::data::Data;
use crate::import::Result;

/// Keys a second that stand in for a cubic curve.
const CUBIC_RATE: f32 = 30.0;

/// A node of the scene. Each comes after its parent.
pub struct Placed<'a> {
    /// `None` for the root above the document's own.
    pub node: Option<Node<'a>>,
    pub world: Affine3,
    /// Whether a clip moves it or an ancestor.
    pub moves: bool,
    /// Whether it is in the scene that is shown.
    pub shown: bool,
}

pub struct Hierarchy<'a> {
    /// In the order of the rig's joints.
    pub placed: Vec<Placed<'a>>,
    /// For each node of the document, its joint.
    pub joints: Vec<u32>,
    pub rig: Rig,
}

impl<'a> Hierarchy<'a> {
    pub fn new(document: &'a Document) -> Result<Self> {
        let nodes: Vec<Node> = document.nodes().collect();
        let mut has_parent = vec![false; nodes.len()];
        for child in nodes.iter().flat_map(Node::children).map(|child| child.index()) {
            if std::mem::replace(&mut has_parent[child], true) {
                return Err(format!("node {child} has two parents, so the hierarchy is not a tree"));
            }
        }
        let scene = document.default_scene().or_else(|| document.scenes().next());
        let (mut shown, mut moves) = (vec![scene.is_none(); nodes.len()], vec![false; nodes.len()]);
        scene.iter().flat_map(gltf::Scene::nodes).for_each(|node| shown[node.index()] = true);
        for channel in document.animations().flat_map(|clip| clip.channels()) {
            moves[channel.target().node().index()] = true;
        }

        let root = Joint { parent: 0, rest: [Vec4::W, Vec4::W, Vec4::ONE] };
        let mut rig = Rig { joints: vec![root], ..Rig::default() };
        let mut placed = vec![Placed { node: None, world: Affine3::IDENTITY, moves: false, shown: false }];
        let mut joints = vec![0; nodes.len()];
        let mut waiting: Vec<(usize, u32)> =
            (0..nodes.len()).rev().filter(|&node| !has_parent[node]).map(|node| (node, 0)).collect();
        while let Some((index, parent)) = waiting.pop() {
            let (node, above) = (&nodes[index], &placed[parent as usize]);
            let (joint, local) = (Joint { parent, rest: rest(node) }, node.transform());
            let local = match local {
                Transform::Matrix { matrix } => affine(bytemuck::cast(matrix)),
                Transform::Decomposed { .. } => Joint::transform(&joint.rest),
            };
            joints[index] = placed.len() as u32;
            placed.push(Placed {
                node: Some(node.clone()),
                world: above.world * local,
                moves: above.moves || moves[index],
                shown: above.shown || shown[index],
            });
            rig.joints.push(joint);
            let first = waiting.len();
            waiting.extend(node.children().map(|child| (child.index(), joints[index])));
            waiting[first..].reverse();
        }
        match joints.iter().position(|&joint| joint == 0) {
            Some(node) => Err(format!("node {node} hangs from a cycle, so the hierarchy is not a tree")),
            None => Ok(Self { placed, joints, rig }),
        }
    }

    pub fn add_clips(&mut self, data: &Data) -> Result<()> {
        for (index, animation) in data.document.animations().enumerate() {
            let (rig, mut seconds) = (&mut self.rig, 0.0f32);
            let first = rig.tracks.len() as u32;
            for channel in animation.channels() {
                let (curve, joint) = (channel.sampler(), self.joints[channel.target().node().index()]);
                let property = match channel.target().property() {
                    Property::Translation => 0,
                    Property::Rotation => Track::ROTATION,
                    _ => 2,
                };
                let mut keys =
                    keys(data, &curve, property).map_err(|cause| format!("animation {index}: {cause}"))?;
                seconds = keys.iter().fold(seconds, |seconds, key| seconds.max(key.time));
                let holds =
                    |keys: &[Key], value: Vec4| keys.iter().all(|key| key.value.abs_diff_eq(value, 1e-5));
                if holds(&keys, rig.joints[joint as usize].rest[usize::from(property)]) {
                    continue;
                } else if holds(&keys, keys[0].value) {
                    keys.truncate(1);
                }
                let range = rig.keys.len() as u32..(rig.keys.len() + keys.len()) as u32;
                rig.tracks.push(Track {
                    joint,
                    property,
                    stepped: curve.interpolation() == Interpolation::Step,
                    keys: range,
                });
                rig.keys.extend(keys);
            }
            let name = animation.name().filter(|name| !name.is_empty());
            let name = name.map_or_else(|| format!("Clip {}", index + 1), String::from);
            rig.clips.push(Clip { name, seconds, tracks: first..rig.tracks.len() as u32 });
        }
        // An exporter writes a clip for each thing that moves, and their author saw them play at once.
        let (Rig { clips, tracks, .. }, mut moved) = (&mut self.rig, HashSet::new());
        if clips.len() > 1 && tracks.iter().all(|track| moved.insert((track.joint, track.property))) {
            let seconds = clips.iter().fold(0.0f32, |seconds, clip| seconds.max(clip.seconds));
            clips.insert(0, Clip { name: "All together".into(), seconds, tracks: 0..tracks.len() as u32 });
        }
        Ok(())
    }
}

pub fn affine(columns: [f32; 16]) -> Affine3 {
    Affine3::from_mat4(Mat4::from_cols_array(&columns))
}

fn rest(node: &Node) -> [Vec4; 3] {
    let (translation, rotation, scale) = node.transform().decomposed();
    let (translation, scale) = (Vec3::from(translation), Vec3::from(scale));
    [translation.extend(1.0), Vec4::from(rotation).normalize_or(Vec4::W), scale.extend(1.0)]
}

fn keys(data: &Data, curve: &Sampler, property: u8) -> Result<Vec<Key>> {
    let rotates = property == Track::ROTATION;
    let (times, values) =
        (data.accessor(curve.input(), 1)?.all, data.accessor(curve.output(), 3 + usize::from(rotates))?);
    let cubic = curve.interpolation() == Interpolation::CubicSpline;
    if values.len() < times.len() * if cubic { 3 } else { 1 } || !times.is_sorted() {
        return Err("a curve's times are out of order, or it has too few values".into());
    }
    let value = |index: usize| Vec4::from(values.get::<4>(index));
    let mut keys: Vec<Key> = Vec::new();
    let mut push = |time: f32, value: Vec4| {
        let mut value = if rotates { value.normalize_or(Vec4::W) } else { value.with_w(1.0) };
        // Neighbours on one side of the sphere turn the short way when they are mixed.
        if rotates && keys.last().is_some_and(|last| last.value.dot(value) < 0.0) {
            value = -value;
        }
        keys.push(Key { time, value });
    };
    for (i, &time) in times.iter().enumerate() {
        let own = value(if cubic { 3 * i + 1 } else { i });
        push(time, own);
        let Some(span) = times.get(i + 1).map(|next| next - time) else { break };
        // The player mixes rotations linearly, which is close to a steady turn only over small angles.
        let wide =
            rotates && curve.interpolation() == Interpolation::Linear && own.dot(value(i + 1)).abs() < 0.98;
        let steps = if cubic {
            (span * CUBIC_RATE).clamp(1.0, 64.0) as u32
        } else if wide {
            8
        } else {
            1
        };
        data.spend(steps as usize * 5)?;
        for t in (1..steps).map(|step| step as f32 / steps as f32) {
            let between = if cubic {
                let ease = t * t * (3.0 - 2.0 * t);
                let slopes = value(3 * i + 2) * (1.0 - t) - value(3 * i + 3) * t;
                own.lerp(value(3 * i + 4), ease) + slopes * (span * t * (1.0 - t))
            } else {
                Quat::from_vec4(own).slerp(Quat::from_vec4(value(i + 1)), t).into()
            };
            push(time + span * t, between);
        }
    }
    Ok(keys)
}
