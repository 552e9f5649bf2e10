//! Reads a document's animations, and finds what in them never changes.

use std::collections::{HashMap, HashSet};

use glam::{Quat, Vec4};
use gltf::animation::{self, Interpolation, Sampler};
use grapnel_sim::animation::{BoneId, Curve, MorphTargetId, Property};

use super::data::Data;
use super::morphs;
use super::nodes::{self, Hierarchy};
use crate::import::Result;
use crate::ir::Clip;

/// Keys a second that stand in for a cubic curve.
const CUBIC_RATE: f32 = 30.0;

/// A node's index in the document, and one of its properties. A weight's target counts those of the node's mesh.
pub type Subject = (usize, Property);

pub struct Channel {
    pub subject: Subject,
    stepped: bool,
    /// Seconds and values, of which there is at least one.
    pub keys: Vec<(f32, Vec4)>,
}

struct Animation {
    name: String,
    seconds: f32,
    channels: Vec<Channel>,
}

pub struct Animations {
    all: Vec<Animation>,
    /// The values that [`Self::hold_constants`] has taken out.
    pub held: HashMap<Subject, Vec4>,
}

impl Animations {
    pub fn read(data: &Data) -> Result<Self> {
        let mut all = Vec::new();
        for (index, source) in data.document.animations().enumerate() {
            let name = source.name().filter(|name| !name.is_empty());
            let name = name.map_or_else(|| format!("Clip {}", index + 1), String::from);
            let mut channels = Vec::new();
            for channel in source.channels() {
                read_channel(data, &channel, &mut channels)
                    .map_err(|cause| format!("animation {index}: {cause}"))?;
            }
            let times = channels.iter().flat_map(|channel| &channel.keys).map(|key| key.0);
            all.push(Animation { name, seconds: times.fold(0.0, f32::max), channels });
        }
        Ok(Self { all, held: HashMap::new() })
    }

    pub fn channels(&self) -> impl Iterator<Item = &Channel> {
        self.all.iter().flat_map(|animation| &animation.channels)
    }

    /// Takes out the channels of each property that has one value whichever clip plays.
    pub fn hold_constants(&mut self, document: &gltf::Document) {
        let mut by_subject: HashMap<Subject, Vec<&Channel>> = HashMap::new();
        for channel in self.channels() {
            by_subject.entry(channel.subject).or_default().push(channel);
        }
        let play_together = by_subject.values().all(|channels| channels.len() == 1);
        let nodes: Vec<gltf::Node> = document.nodes().collect();
        let mut held = HashMap::new();
        for (subject @ (node, property), channels) in by_subject {
            // A clip without the channel leaves the property at rest.
            let is_in_all = play_together || channels.len() == self.all.len();
            let value =
                if is_in_all { channels[0].keys[0].1 } else { nodes::rest_value(&nodes[node], property) };
            if channels.iter().all(|channel| channel.stays_at(value)) {
                held.insert(subject, value);
            }
        }
        for animation in &mut self.all {
            animation.channels.retain(|channel| !held.contains_key(&channel.subject));
        }
        self.held = held;
    }

    /// The clips of a hierarchy, in which `targets` are played. One that moves only what is left out is left out too.
    pub fn clips(&self, hierarchy: &Hierarchy, targets: &morphs::Targets) -> Vec<Clip> {
        let mut clips = Vec::new();
        for Animation { name, seconds, channels } in &self.all {
            let mut curves = Vec::new();
            for channel in channels {
                let (bone, property, rest) = match channel.subject {
                    (_, Property::Weight(_)) => {
                        let Some((id, rest)) = targets.kept(channel.subject) else { continue };
                        (BoneId::default(), Property::Weight(id), Vec4::X * rest)
                    }
                    (node, property) => {
                        let Some(bone) = hierarchy.bone_of(node) else { continue };
                        (bone, property, hierarchy.skeleton.rest_value(bone, property))
                    }
                };
                if !channel.stays_at(rest) {
                    curves.push(Curve {
                        bone,
                        property,
                        stepped: channel.stepped,
                        keys: channel.keys.clone(),
                    });
                }
            }
            if channels.is_empty() || channels.iter().any(|channel| hierarchy.matters(channel.subject.0)) {
                clips.push(Clip { name: name.clone(), seconds: *seconds, curves });
            }
        }
        // An exporter writes a clip for each thing that moves, and their author saw them play at once.
        let curves = || clips.iter().flat_map(|clip| &clip.curves);
        let mut moved = HashSet::new();
        if clips.len() > 1 && curves().all(|curve| moved.insert((curve.bone, curve.property))) {
            let seconds = clips.iter().fold(0.0f32, |seconds, clip| seconds.max(clip.seconds));
            let together = Clip { name: "All together".into(), seconds, curves: curves().cloned().collect() };
            clips.insert(0, together);
        }
        clips
    }
}

impl Channel {
    /// Whether every key is `value`, but for an exporter's rounding.
    fn stays_at(&self, value: Vec4) -> bool {
        let tolerance = 1e-5 + 1e-6 * value.abs().max_element();
        let is_rotation = self.subject.1 == Property::Rotation;
        self.keys.iter().all(|(_, own)| {
            own.abs_diff_eq(value, tolerance) || (is_rotation && own.abs_diff_eq(-value, tolerance))
        })
    }
}

/// Adds one channel, or one for each morph target.
fn read_channel(data: &Data, source: &animation::Channel, channels: &mut Vec<Channel>) -> Result<()> {
    let sampler = source.sampler();
    let node = source.target().node();
    let (properties, width) = match source.target().property() {
        animation::Property::Translation => (vec![Property::Position], 3),
        animation::Property::Rotation => (vec![Property::Rotation], 4),
        animation::Property::Scale => (vec![Property::Scale], 3),
        animation::Property::MorphTargetWeights => {
            let count = node.mesh().map_or(0, |mesh| morphs::count(&mesh));
            ((0..count as u32).map(|target| Property::Weight(MorphTargetId(target))).collect(), 1)
        }
    };
    let times = data.accessor(sampler.input(), 1)?.all;
    let values = data.accessor(sampler.output(), width)?;
    let per_key =
        properties.len() * if sampler.interpolation() == Interpolation::CubicSpline { 3 } else { 1 };
    if values.len() < times.len() * per_key || !times.is_sorted() {
        return Err("a curve's times are out of order, or it has too few values".into());
    }
    if times.is_empty() {
        return Ok(());
    }
    for (offset, &property) in properties.iter().enumerate() {
        let value = |index: usize| {
            let own = Vec4::from(values.get::<4>(index * properties.len() + offset));
            Vec4::select(Vec4::new(0.0, 1.0, 2.0, 3.0).cmplt(Vec4::splat(width as f32)), own, Vec4::ZERO)
        };
        let keys = keys(data, &sampler, &times, value, property == Property::Rotation)?;
        let stepped = sampler.interpolation() == Interpolation::Step;
        channels.push(Channel { subject: (node.index(), property), stepped, keys });
    }
    Ok(())
}

/// Keys that give a sampler's curve when they are mixed linearly.
fn keys(
    data: &Data,
    sampler: &Sampler,
    times: &[f32],
    value: impl Fn(usize) -> Vec4,
    rotates: bool,
) -> Result<Vec<(f32, Vec4)>> {
    let cubic = sampler.interpolation() == Interpolation::CubicSpline;
    let mut keys = Vec::new();
    let mut push = |time: f32, value: Vec4| {
        keys.push((time, if rotates { value.normalize_or(Vec4::W) } else { value }));
    };
    for (i, &time) in times.iter().enumerate() {
        let own = value(if cubic { 3 * i + 1 } else { i });
        push(time, own);
        let Some(span) = times.get(i + 1).map(|next| next - time) else { break };
        // The player mixes rotations linearly, which is close to a steady turn only over small angles.
        let wide =
            rotates && sampler.interpolation() == Interpolation::Linear && own.dot(value(i + 1)).abs() < 0.98;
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
