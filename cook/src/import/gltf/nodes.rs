//! The hierarchy of nodes and the clips that move it.

use std::collections::HashSet;

use glam::{Affine3, Mat4, Quat, Vec4};
use gltf::animation::{Interpolation, Property, Sampler};
use gltf::scene::Transform;
use gltf::{Document, Node};
use grapnel_hal::UnknownName;
use grapnel_sim::animation::{self, BoneId, Curve, Skeleton};

use super::data::Data;
use crate::import::Result;
use crate::ir::Clip;
use crate::model::Options;

/// Keys a second that stand in for a cubic curve.
const CUBIC_RATE: f32 = 30.0;

/// A node of the scene. Each comes after its parent.
pub struct Placed<'a> {
    /// `None` for the root above the document's own.
    pub node: Option<Node<'a>>,
    /// Index into [`Hierarchy::placed`].
    parent: usize,
    rest: animation::Transform,
    pub world: Affine3,
    /// Whether a clip moves it or an ancestor.
    pub moves: bool,
    /// Whether it is in the scene that is shown, and not left out.
    pub shown: bool,
    /// The bone that carries it: its own, or else its nearest ancestor's.
    pub bone: BoneId,
}

pub struct Hierarchy<'a> {
    pub placed: Vec<Placed<'a>>,
    /// For each node of the document, its index into `placed`.
    places: Vec<usize>,
    /// For each bone, its index into `placed`.
    owners: Vec<usize>,
    /// The nodes that a shown mesh is skinned to.
    joints: HashSet<usize>,
    pub skeleton: Skeleton,
}

impl<'a> Hierarchy<'a> {
    pub fn new(document: &'a Document, options: &Options) -> Result<Self> {
        let nodes: Vec<Node> = document.nodes().collect();
        let mut has_parent = vec![false; nodes.len()];
        for child in nodes.iter().flat_map(Node::children).map(|child| child.index()) {
            if std::mem::replace(&mut has_parent[child], true) {
                return Err(format!("node {child} has two parents, so the hierarchy is not a tree"));
            }
        }
        let find = |name: &String| {
            let found = nodes.iter().position(|node| node.name() == Some(name));
            found.ok_or_else(|| {
                UnknownName::new("node", name, nodes.iter().filter_map(Node::name)).to_string()
            })
        };
        let only = options.node.as_ref().map(find).transpose()?;
        let left_out: HashSet<usize> = options.without.iter().map(find).collect::<Result<_>>()?;
        let mut wanted_bones: HashSet<usize> = options.bones.iter().map(find).collect::<Result<_>>()?;
        let scene = document.default_scene().or_else(|| document.scenes().next());
        let tops: HashSet<usize> = match (only, scene) {
            (Some(node), _) => [node].into(),
            (_, Some(scene)) => scene.nodes().map(|node| node.index()).collect(),
            _ => (0..nodes.len()).filter(|&node| !has_parent[node]).collect(),
        };
        let channels = document.animations().flat_map(|clip| clip.channels());
        let animated: HashSet<usize> = channels.map(|channel| channel.target().node().index()).collect();

        let root = Placed {
            node: None,
            parent: 0,
            rest: animation::Transform::IDENTITY,
            world: Affine3::IDENTITY,
            moves: false,
            shown: false,
            bone: BoneId(0),
        };
        let mut placed = vec![root];
        let mut skins = HashSet::new();
        let mut joints = HashSet::new();
        let mut places = vec![0; nodes.len()];
        let mut waiting: Vec<(usize, usize)> =
            (0..nodes.len()).rev().filter(|&node| !has_parent[node]).map(|node| (node, 0)).collect();
        while let Some((index, parent)) = waiting.pop() {
            let (node, above) = (&nodes[index], &placed[parent]);
            let rest = rest(node);
            let local = match node.transform() {
                Transform::Matrix { matrix } => affine(bytemuck::cast(matrix)),
                Transform::Decomposed { .. } => rest.into(),
            };
            let shown = (above.shown || tops.contains(&index)) && !left_out.contains(&index);
            let (world, moves) = (above.world * local, above.moves || animated.contains(&index));
            // An empty at a tip is there to have things attached to it.
            let is_socket = node.mesh().is_none() && node.children().len() == 0;
            if shown && (animated.contains(&index) || is_socket || !is_invertible(&world)) {
                wanted_bones.insert(index);
            }
            if let Some(skin) = node.skin().filter(|skin| shown && skins.insert(skin.index())) {
                joints.extend(skin.joints().map(|joint| joint.index()));
            }
            places[index] = placed.len();
            placed.push(Placed {
                node: Some(node.clone()),
                parent,
                rest,
                world,
                moves,
                shown,
                bone: BoneId(0),
            });
            let first = waiting.len();
            waiting.extend(node.children().map(|child| (child.index(), places[index])));
            waiting[first..].reverse();
        }
        if let Some(node) = places.iter().position(|&place| place == 0) {
            return Err(format!("node {node} hangs from a cycle, so the hierarchy is not a tree"));
        }
        wanted_bones.extend(&joints);
        let mut hierarchy =
            Self { placed, places, owners: Vec::new(), joints, skeleton: Skeleton::default() };
        if let Some(node) = only {
            hierarchy.move_to_origin(node);
        }
        hierarchy.make_bones(wanted_bones);
        Ok(hierarchy)
    }

    /// Moves and turns everything so that a node lies at the origin, with its own axes. Its size stays.
    fn move_to_origin(&mut self, node: usize) {
        let world = self.placed[self.places[node]].world;
        if is_invertible(&world) {
            let back = world.to_scale_rotation_translation().1.normalize().conjugate();
            self.placed[0].rest = animation::Transform::new(back * -world.translation, back);
            let moved = Affine3::from(self.placed[0].rest);
            for placed in &mut self.placed {
                placed.world = moved * placed.world;
            }
        }
    }

    /// Makes a bone of the root, of each `wanted` node and of their ancestors. The other nodes cannot move.
    fn make_bones(&mut self, wanted: HashSet<usize>) {
        let mut is_bone = vec![false; self.placed.len()];
        is_bone[0] = true;
        for node in wanted {
            let mut place = self.places[node];
            while !std::mem::replace(&mut is_bone[place], true) {
                place = self.placed[place].parent;
            }
        }
        for (place, is_bone) in is_bone.into_iter().enumerate() {
            let Placed { node, parent, rest, .. } = &self.placed[place];
            let mut bone = self.placed[*parent].bone;
            if is_bone {
                let name =
                    |node: &Node| node.name().map_or_else(|| format!("node {}", node.index()), String::from);
                bone = self.skeleton.add(
                    node.as_ref().map_or("origin".into(), name),
                    node.is_some().then_some(bone),
                    *rest,
                );
                self.owners.push(place);
            }
            self.placed[place].bone = bone;
        }
    }

    /// The bone of a node that is one.
    pub fn bone_of(&self, node: &Node) -> Option<BoneId> {
        let place = self.places[node.index()];
        Some(self.placed[place].bone).filter(|bone| self.owners[bone.index()] == place)
    }

    /// From a bone to the world, at rest.
    pub fn world_of(&self, bone: BoneId) -> Affine3 {
        self.placed[self.owners[bone.index()]].world
    }

    /// The document's clips. One that moves only nodes that are left out is left out too.
    pub fn clips(&self, data: &Data) -> Result<Vec<Clip>> {
        let mut clips = Vec::new();
        for (index, source) in data.document.animations().enumerate() {
            let name = source.name().filter(|name| !name.is_empty());
            let name = name.map_or_else(|| format!("Clip {}", index + 1), String::from);
            let mut clip = Clip { name, seconds: 0.0, curves: Vec::new() };
            let mut is_relevant = source.channels().next().is_none();
            for channel in source.channels() {
                let (sampler, node) = (channel.sampler(), channel.target().node());
                let Some(bone) = self.bone_of(&node) else { continue };
                is_relevant |=
                    self.placed[self.places[node.index()]].shown || self.joints.contains(&node.index());
                let property = match channel.target().property() {
                    Property::Translation => animation::Property::Position,
                    Property::Rotation => animation::Property::Rotation,
                    Property::Scale => animation::Property::Scale,
                    Property::MorphTargetWeights => continue,
                };
                let keys =
                    keys(data, &sampler, property).map_err(|cause| format!("animation {index}: {cause}"))?;
                clip.seconds = keys.iter().fold(clip.seconds, |seconds, key| seconds.max(key.0));
                let rest = property.of(&self.skeleton.bones()[bone.index()].rest);
                if !keys.iter().all(|key| key.1.abs_diff_eq(rest, 1e-5)) {
                    clip.curves.push(Curve {
                        bone,
                        property,
                        stepped: sampler.interpolation() == Interpolation::Step,
                        keys,
                    });
                }
            }
            clips.extend(is_relevant.then_some(clip));
        }
        // An exporter writes a clip for each thing that moves, and their author saw them play at once.
        let curves = || clips.iter().flat_map(|clip| &clip.curves);
        let mut moved = HashSet::new();
        if clips.len() > 1 && curves().all(|curve| moved.insert((curve.bone, curve.property))) {
            let seconds = clips.iter().fold(0.0f32, |seconds, clip| seconds.max(clip.seconds));
            let together = Clip { name: "All together".into(), seconds, curves: curves().cloned().collect() };
            clips.insert(0, together);
        }
        Ok(clips)
    }
}

pub fn affine(columns: [f32; 16]) -> Affine3 {
    Affine3::from_mat4(Mat4::from_cols_array(&columns))
}

pub fn is_invertible(transform: &Affine3) -> bool {
    transform.matrix3.determinant().is_normal() && transform.inverse().is_finite()
}

fn rest(node: &Node) -> animation::Transform {
    let (position, rotation, scale) = node.transform().decomposed();
    let rotation = Quat::from_vec4(Vec4::from(rotation).normalize_or(Vec4::W));
    animation::Transform { position: position.into(), rotation, scale: scale.into() }
}

fn keys(data: &Data, curve: &Sampler, property: animation::Property) -> Result<Vec<(f32, Vec4)>> {
    let rotates = property == animation::Property::Rotation;
    let (times, values) =
        (data.accessor(curve.input(), 1)?.all, data.accessor(curve.output(), 3 + usize::from(rotates))?);
    let cubic = curve.interpolation() == Interpolation::CubicSpline;
    if values.len() < times.len() * if cubic { 3 } else { 1 } || !times.is_sorted() {
        return Err("a curve's times are out of order, or it has too few values".into());
    }
    let value = |index: usize| Vec4::from(values.get::<4>(index));
    let mut keys = Vec::new();
    let mut push = |time: f32, value: Vec4| {
        keys.push((time, if rotates { value.normalize_or(Vec4::W) } else { value.with_w(0.0) }));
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
