//! What moves in a glTF file, and its nodes.

mod morphs;
mod nodes;
mod parts;

use base64::Engine;
use glam::{Vec3, vec3};
use grapnel_cook::{Content, model};
use grapnel_hal::{Color, CommandList};
use grapnel_scene::{Camera, Frame, Load, Model, Scene, Shot};
use serde_json::{Value, json};

use super::*;

/// A file in the making. Its one material is green and unlit, and every node without a parent is shown.
struct File(Value);

impl File {
    fn new() -> Self {
        let green = json!({"pbrMetallicRoughness": {"baseColorFactor": [0, 1, 0, 1]}, "extensions": {"KHR_materials_unlit": {}}});
        Self(json!({"asset": {"version": "2.0"}, "materials": [green]}))
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.0.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    fn accessor<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        let bytes: &[u8] = bytemuck::cast_slice(elements.as_flattened());
        let uri = format!(
            "data:application/octet-stream;base64,{}",
            base64::prelude::BASE64_STANDARD.encode(bytes)
        );
        let buffer = self.push("buffers", json!({"uri": uri, "byteLength": bytes.len()}));
        let view = self.push("bufferViews", json!({"buffer": buffer, "byteLength": bytes.len()}));
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1];
        self.push(
            "accessors",
            json!({"bufferView": view, "componentType": 5126, "count": elements.len(), "type": kind}),
        )
    }

    fn vectors(&mut self, vectors: impl IntoIterator<Item = Vec3>) -> usize {
        self.accessor(&vectors.into_iter().map(Into::into).collect::<Vec<[f32; 3]>>())
    }

    /// A mesh with three corners for each triangle.
    fn mesh(&mut self, corners: &[Vec3]) -> usize {
        let positions = self.vectors(corners.iter().copied());
        self.push("meshes", json!({"primitives": [{"attributes": {"POSITION": positions}, "material": 0}]}))
    }

    /// A node with a mesh of its own.
    fn node(&mut self, corners: &[Vec3], mut node: Value) -> usize {
        node["mesh"] = json!(self.mesh(corners));
        self.push("nodes", node)
    }

    /// A clip that takes one property of some nodes through `values`, at 0 and 1 s.
    fn clip<const N: usize>(&mut self, nodes: &[usize], path: &str, values: &[[f32; N]]) -> usize {
        let sampler = json!({"input": self.accessor(&[[0.0], [1.0]]), "output": self.accessor(values)});
        let channel = |node| json!({"sampler": 0, "target": {"node": node, "path": path}});
        self.push(
            "animations",
            json!({"samplers": [sampler], "channels": Vec::from_iter(nodes.iter().map(channel))}),
        )
    }

    fn folder(&self) -> tempfile::TempDir {
        folder_with("a.gltf", self.0.to_string().as_bytes())
    }

    fn read(&self) -> (ir::World, String) {
        read(&self.folder().path().join("a.gltf"), &Options::default()).unwrap()
    }

    fn cook(&self, profile: &str) -> Pack {
        cook_for(profile, &self.folder().path().join("a.gltf"))
    }

    /// Cooks it as a game's model called "thing".
    fn cook_model(&self, profile: &str, options: model::Options) -> Result<Pack, String> {
        let folder = self.folder();
        let content = Content::in_folder(folder.path()).model_with("thing", "a.gltf", options);
        let cooked = content.cook(&Profile::named(profile).unwrap(), &|_| ());
        cooked.map(|cooked| cooked.pack).map_err(|error| error.to_string())
    }

    fn stage(&self) -> Stage {
        Stage::new(self.cook_model("psp", model::Options::default()).unwrap(), "thing")
    }
}

/// A pack and one of its models, on the reference.
struct Stage {
    device: Device<Soft>,
    scene: Scene,
    list: CommandList,
    model: Model,
}

impl Stage {
    fn new(pack: Pack, name: &str) -> Self {
        let mut device = Device::new(Soft::default());
        let scene = Scene::new(pack, &mut device).unwrap();
        Self { model: scene.model(name).unwrap(), device, scene, list: CommandList::default() }
    }

    fn build(&mut self, eye: Vec3, target: Vec3, fill: impl FnOnce(&mut Frame, &Model)) -> Load {
        let shot = Shot::new(Camera::look_at(eye, target, 1.0), self.scene.pack().tuning().screen);
        let mut frame = self.scene.frame(&mut self.list, &Shot { post: false, ..shot });
        fill(&mut frame, &self.model);
        frame.end();
        self.scene.finish(&mut self.list);
        crate::load(&self.list, &self.device)
    }

    fn picture(&mut self) -> Image {
        crate::picture(&mut self.device, &self.list)
    }

    /// The green pixels of the model at the origin, seen from 8 m along +Z.
    fn green(&mut self, animator: &grapnel_sim::animation::Animator) -> usize {
        self.build(Vec3::Z * 8.0, Vec3::ZERO, |frame, model| {
            _ = frame.place(model, glam::Affine3::IDENTITY).animated(animator)
        });
        count_green(&self.picture())
    }
}

fn is_green(color: Color) -> bool {
    color.g > 100 && color.r < color.g / 2 && color.b < color.g / 2
}

fn count_green(picture: &Image) -> usize {
    picture.pixels().iter().filter(|&&color| is_green(color)).count()
}

/// A square from −1 to 1 that faces +Z, of `cuts` by `cuts` smaller ones.
fn sheet(cuts: u32) -> Vec<Vec3> {
    let mut corners = Vec::new();
    for cell in 0..cuts * cuts {
        for (x, y) in [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)] {
            let [x, y] = [cell % cuts + x, cell / cuts + y].map(|at| 2.0 * at as f32 / cuts as f32 - 1.0);
            corners.push(vec3(x, y, 0.0));
        }
    }
    corners
}

/// A cube from −1 to 1, whose sides are sheets.
fn cube(cuts: u32) -> Vec<Vec3> {
    let mut corners = Vec::new();
    for turns in 0..3 {
        for side in [1.0, -1.0] {
            for corner in sheet(cuts) {
                let mut place = [corner.x * side, corner.y, side];
                place.rotate_left(turns);
                corners.push(place.into());
            }
        }
    }
    corners
}
