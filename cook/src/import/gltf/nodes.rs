//! The hierarchy of nodes, and the skeleton that is made of it.

use std::collections::{HashMap, HashSet};

use glam::{Affine3, Mat4, Quat, Vec3, Vec4};
use gltf::scene::Transform;
use gltf::{Document, Node};
use grapnel_hal::UnknownName;
use grapnel_sim::animation::{self, BoneId, Property, Skeleton};
use serde_json::Value;

use super::clips::Animations;
use crate::import::Result;
use crate::model::{self, Options};

/// A node of the scene. Each comes after its parent.
pub struct Placed<'a> {
    /// `None` for the root above the document's own.
    pub node: Option<Node<'a>>,
    /// Index into [`Hierarchy::placed`].
    parent: usize,
    rest: animation::Transform,
    /// From it to the world, at rest.
    pub world: Affine3,
    /// The same, with whatever a clip grows at its full size.
    pub full: Affine3,
    /// Whether a clip mirrors it or an ancestor for a part of the time.
    pub flips: bool,
    /// Whether `KHR_node_visibility` hides its mesh.
    pub hidden: bool,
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
    pub fn new(
        document: &'a Document,
        json: &Value,
        animations: &Animations,
        options: &Options,
    ) -> Result<Self> {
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
        let mut moving = HashSet::new();
        let mut animated = HashSet::new();
        let mut scales: HashMap<usize, Vec<Vec3>> = HashMap::new();
        for channel in animations.channels() {
            let (node, property) = channel.subject;
            animated.insert(node);
            if !matches!(property, Property::Weight(_)) {
                moving.insert(node);
            }
            if property == Property::Scale {
                scales.entry(node).or_default().extend(channel.keys.iter().map(|key| key.1.truncate()));
            }
        }

        let root = Placed {
            node: None,
            parent: 0,
            rest: animation::Transform::IDENTITY,
            world: Affine3::IDENTITY,
            full: Affine3::IDENTITY,
            flips: false,
            hidden: false,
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
            let (rest, local) = rest(node, animations);
            let scales = scales.get(&index).map_or(&[][..], Vec::as_slice);
            let scale = model::full_scale(rest.scale, scales.iter().copied());
            let grown =
                if scale == rest.scale { local } else { animation::Transform { scale, ..rest }.into() };
            let full = above.full * grown;
            let flips =
                above.flips || scales.iter().any(|key| key.element_product() * scale.element_product() < 0.0);
            let hidden =
                above.hidden || json["nodes"][index]["extensions"]["KHR_node_visibility"]["visible"] == false;
            let shown = (above.shown || tops.contains(&index)) && !left_out.contains(&index);
            let (world, moves) = (above.world * local, above.moves || moving.contains(&index));
            // An empty at a tip is there to have things attached to it.
            let is_socket = node.mesh().is_none() && node.children().len() == 0;
            if shown && (animated.contains(&index) || is_socket || !is_invertible(&full)) {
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
                full,
                flips,
                hidden,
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
        let world = self.placed[self.places[node]].full;
        if is_invertible(&world) {
            let back = world.to_scale_rotation_translation().1.normalize().conjugate();
            self.move_by(animation::Transform::new(back * -world.translation, back));
        }
    }

    /// Moves everything, by way of the root.
    pub fn move_by(&mut self, transform: animation::Transform) {
        self.placed[0].rest = transform * self.placed[0].rest;
        if let Some(root) = self.skeleton.bones_mut().first_mut() {
            root.rest = self.placed[0].rest;
        }
        let moved = Affine3::from(transform);
        for placed in &mut self.placed {
            placed.world = moved * placed.world;
            placed.full = moved * placed.full;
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
    pub fn bone_of(&self, node: usize) -> Option<BoneId> {
        let place = self.places[node];
        Some(self.placed[place].bone).filter(|bone| self.owners[bone.index()] == place)
    }

    /// The node that a bone was made of.
    pub fn owner(&self, bone: BoneId) -> &Placed<'a> {
        &self.placed[self.owners[bone.index()]]
    }

    /// Whether a node is shown, or moves a mesh that is.
    pub fn matters(&self, node: usize) -> bool {
        self.placed[self.places[node]].shown || self.joints.contains(&node)
    }
}

pub fn affine(columns: [f32; 16]) -> Affine3 {
    Affine3::from_mat4(Mat4::from_cols_array(&columns))
}

pub fn is_invertible(transform: &Affine3) -> bool {
    transform.matrix3.determinant().is_normal() && transform.inverse().is_finite()
}

/// A property's value in the file's node. A weight's target counts those of the node's mesh.
pub fn rest_value(node: &Node, property: Property) -> Vec4 {
    let decomposed = || node.transform().decomposed();
    match property {
        Property::Position => Vec3::from(decomposed().0).extend(0.0),
        Property::Rotation => Vec4::from(decomposed().1).normalize_or(Vec4::W),
        Property::Scale => Vec3::from(decomposed().2).extend(0.0),
        Property::Weight(target) => {
            let weights = node.weights().or_else(|| node.mesh()?.weights());
            Vec4::X * weights.and_then(|weights| weights.get(target.index())).copied().unwrap_or(0.0)
        }
    }
}

/// Where a node is in its parent while nothing moves it, and the same with any shear that it has.
fn rest(node: &Node, animations: &Animations) -> (animation::Transform, Affine3) {
    let properties = [Property::Position, Property::Rotation, Property::Scale];
    let held = |property: Property| animations.held.get(&(node.index(), property)).copied();
    let [position, rotation, scale] =
        properties.map(|own| held(own).unwrap_or_else(|| rest_value(node, own)));
    let rotation = Quat::from_vec4(rotation);
    let rest = animation::Transform { position: position.truncate(), rotation, scale: scale.truncate() };
    match node.transform() {
        Transform::Matrix { matrix } if properties.map(held) == [None; 3] => {
            (rest, affine(bytemuck::cast(matrix)))
        }
        _ => (rest, rest.into()),
    }
}
