//! Reads glTF 2.0. What stands still becomes the world, and what a skin or a clip moves becomes its figure.

mod data;
mod materials;
mod nodes;
mod primitives;
mod schema;

use std::collections::BTreeMap;

use glam::{Affine3, Vec3};
use grapnel_scene::Sphere;
use grapnel_scene::rig::Bone;
use grapnel_sim::sites::Stand;

use self::data::Data;
use self::materials::Materials;
use self::nodes::{Hierarchy, Placed};
use self::schema::{Document, Node};
use super::files::Files;
use super::shape::Triangle;
use super::{MOST_TRIANGLES, NOON, Notes, Result, item, scenery, too_many_triangles};
use crate::cells::Extent;
use crate::ir::{Bound, Figure, Showing, World};
use crate::{Profile, power_of_two_above};

const EXTENSIONS: [&str; 4] = [
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];
/// Still geometry that is at least this many metres wide and deep is a level to walk in.
const LEVEL_SIDE: f32 = 20.0;
/// The sizes in metres between which a model suits the bake, the haze and the depth buffer.
const MODEL_SIZES: [f32; 2] = [2.0, 32.0];
/// What a model is seen against, which is dark enough to set off a white one.
const BACKDROP: [u8; 3] = [124, 140, 164];

/// The scene's triangles, each with its surface.
#[derive(Default)]
struct Geometry {
    still: Vec<(usize, Triangle)>,
    moving: BTreeMap<usize, Vec<[Bound; 3]>>,
    bones: Vec<Bone>,
    /// Of what moves, at rest.
    moving_extent: Extent,
    count: usize,
}

pub fn read(bytes: &[u8], files: &mut Files, profile: &Profile, notes: &mut Notes) -> Result<World> {
    let (json, binary) = data::chunks(bytes)?;
    let document = &parse(json, notes)?;
    let (data, root, chosen_scale) =
        (&Data::new(document, binary, files)?, Node::default(), files.options.scale);
    let mut hierarchy = Hierarchy::new(document, &root)?;
    let mut materials = Materials::new(data, files, profile.textures.side);
    let (mut world, mut geometry) = (World { daylight: NOON, ..World::default() }, Geometry::default());
    for (joint, placed) in hierarchy.placed.iter().enumerate().filter(|(_, placed)| placed.shown) {
        let Some(index) = placed.node.mesh else { continue };
        let mesh = item(&document.meshes, index, "mesh")?;
        let name =
            if mesh.name.is_empty() { format!("mesh {index}") } else { format!("mesh {:?}", mesh.name) };
        let bones = geometry.add_bones(data, &hierarchy, joint)?;
        for primitive in &mesh.primitives {
            data.spend(64)?;
            if let Some(kind) = primitives::undrawn(primitive) {
                notes.insert(format!("the {kind} of {name} are not drawn"));
                continue;
            }
            if !primitive.targets.is_empty() {
                notes.insert(format!("the morph targets of {name} are not applied"));
            }
            let finish = materials.finish(primitive.material, &mut world, notes)?;
            primitives::triangles(data, primitive, finish, &world.surfaces[finish.surface])
                .and_then(|triangles| geometry.add(finish.surface, triangles, placed, &bones))
                .map_err(|cause| format!("{name}: {cause}"))?;
        }
    }
    let Geometry { mut still, moving, bones, moving_extent, count } = geometry;
    if count == 0 {
        return Ok(world);
    }

    let still_extent =
        Extent::of(still.iter().flat_map(|(_, corners)| corners.map(|corner| corner.position)));
    let start =
        hierarchy.placed.iter().find(|placed| placed.shown && placed.node.name.eq_ignore_ascii_case("spawn"));
    let floor = still_extent.size() * chosen_scale.unwrap_or(1.0);
    let level = start.is_some() || floor.x.min(floor.z) >= LEVEL_SIDE;
    let extent = still_extent.with(moving_extent);
    let scale = chosen_scale.unwrap_or_else(|| if level { 1.0 } else { showing_scale(extent, notes) });
    let extent = Extent { low: extent.low * scale, high: extent.high * scale };
    if extent.reach() > grapnel_sim::world::MAX_COORDINATE {
        return Err(format!(
            "it reaches {:.0} m from its origin, over the limit of 16 km; --scale shrinks it",
            extent.reach()
        ));
    }
    still.iter_mut().flat_map(|(_, corners)| corners).for_each(|corner| corner.position *= scale);
    world.collision = still.iter().map(|(_, corners)| corners.map(|corner| corner.position)).collect();
    world.patches = scenery::patches(&still, level, extent.size().max_element(), profile, notes);
    world.sites.spawn = match start {
        Some(Placed { world, .. }) => {
            let back = world.matrix3.z_axis;
            Stand { position: world.translation * scale, yaw: grapnel_sim::math::atan2(back.x, back.z) }
        }
        None => scenery::find_spawn(&world.collision, extent)?,
    };
    let focus = Sphere { center: extent.center(), radius: extent.size().length() / 2.0 };
    world.showing = Some(Showing { orbits: !level, focus });
    if !level {
        world.daylight.haze = BACKDROP;
    }
    if !moving.is_empty() {
        hierarchy.add_clips(data, notes)?;
        hierarchy.rig.joints[0].rest[2] = Vec3::splat(scale).extend(1.0);
        world.figure = Some(Figure { rig: hierarchy.rig, bones, triangles: moving });
    }
    Ok(world)
}

fn parse(json: &[u8], notes: &mut Notes) -> Result<Document> {
    // Some exporters pad the JSON chunk with zeros.
    let json = &json[..json.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    let document: Document =
        serde_json::from_slice(json).map_err(|error| format!("it is not glTF 2.0: {error}"))?;
    if !document.asset.version.starts_with("2.") {
        return Err(format!("it is not glTF 2.0: its asset.version is {:?}", document.asset.version));
    }
    let unknown = |name: &&String| !EXTENSIONS.contains(&name.as_str());
    // These change only the shading, which is Grapnel's own anyway.
    let shading = |name: &str| name.starts_with("KHR_materials_") || name == "KHR_lights_punctual";
    if let Some(name) = document.extensions_required.iter().filter(unknown).find(|name| !shading(name)) {
        return Err(format!(
            "it requires the extension {name:?}, which is not supported; export it without that"
        ));
    }
    notes.extend(
        document
            .extensions_used
            .iter()
            .filter(unknown)
            .map(|name| format!("the extension {name:?} is ignored")),
    );
    Ok(document)
}

/// One, or the power of two that brings a model of another size to about 8 m.
fn showing_scale(extent: Extent, notes: &mut Notes) -> f32 {
    let size = extent.size().max_element();
    if (MODEL_SIZES[0]..=MODEL_SIZES[1]).contains(&size) {
        return 1.0;
    }
    let scale = 8.0 / power_of_two_above(size);
    notes.insert(format!(
        "the model is {size:.2} m across, and is scaled by {scale}; --scale 1 keeps its size"
    ));
    scale
}

/// The bones that move one node's mesh.
struct Binding {
    /// Where they start among the figure's.
    first: u32,
    /// Each one's transform at rest; none if the mesh stands still.
    at_rest: Vec<Affine3>,
    skinned: bool,
}

impl Geometry {
    fn add_bones(&mut self, data: &Data, hierarchy: &Hierarchy, joint: usize) -> Result<Binding> {
        let (placed, mut bones) = (&hierarchy.placed[joint], Vec::new());
        if let Some(skin) = placed.node.skin {
            let skin = item(&data.document.skins, skin, "skin")?;
            data.spend(skin.joints.len() * 64)?;
            let binds = skin.inverse_bind_matrices.map(|accessor| data.accessor(accessor, 16)).transpose()?;
            if skin.joints.is_empty() || binds.as_ref().is_some_and(|binds| binds.len() < skin.joints.len()) {
                return Err("a skin has no joints, or fewer inverse bind matrices than joints".into());
            }
            for (index, &node) in skin.joints.iter().enumerate() {
                let bind = binds.as_ref().map_or(Affine3::IDENTITY, |binds| nodes::affine(binds.get(index)));
                bones.push(Bone { joint: *item(&hierarchy.joints, node, "node")?, bind });
            }
        } else if placed.moves {
            bones.push(Bone { joint: joint as u32, bind: Affine3::IDENTITY });
        }
        let at_rest =
            bones.iter().map(|bone| hierarchy.placed[bone.joint as usize].world * bone.bind).collect();
        // The meshes of one character come one after another, and share its bones.
        if !self.bones.ends_with(&bones) {
            self.bones.extend(&bones);
        }
        Ok(Binding {
            first: (self.bones.len() - bones.len()) as u32,
            at_rest,
            skinned: placed.node.skin.is_some(),
        })
    }

    fn add(
        &mut self,
        surface: usize,
        triangles: Vec<[Bound; 3]>,
        placed: &Placed,
        binding: &Binding,
    ) -> Result<()> {
        self.count += triangles.len();
        if self.count > MOST_TRIANGLES {
            return Err(too_many_triangles());
        }
        let mirrored = !binding.skinned && placed.world.matrix3.determinant() < 0.0;
        let normals = placed.world.matrix3.inverse().transpose();
        for mut corners in triangles {
            if mirrored {
                corners.swap(1, 2);
            }
            for Bound { vertex, bones, .. } in &mut corners {
                let mut position = placed.world.transform_point3(vertex.position);
                if binding.at_rest.is_empty() {
                    (vertex.position, vertex.normal) =
                        (position, (normals * vertex.normal).normalize_or(Vec3::Y));
                } else {
                    for bone in bones.iter_mut().rev() {
                        let own = if binding.skinned { *bone } else { 0 };
                        position =
                            item(&binding.at_rest, own as usize, "joint")?.transform_point3(vertex.position);
                        *bone = binding.first + own;
                    }
                    self.moving_extent = self.moving_extent.with(Extent::of([position]));
                }
                if !position.is_finite() {
                    return Err("a vertex is not at a finite place".into());
                }
            }
            match binding.at_rest.is_empty() {
                true => self.still.push((surface, corners.map(|corner| corner.vertex))),
                false => self.moving.entry(surface).or_default().push(corners),
            }
        }
        Ok(())
    }
}
