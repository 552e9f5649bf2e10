//! Reads glTF 2.0. What stands still becomes the world, and what a skin or a clip moves becomes its figure.

mod compression;
mod data;
mod document;
mod geometry;
mod markers;
mod materials;
mod nodes;
mod paint;
mod primitives;
mod spawn;

use glam::Vec3;
use grapnel_scene::Sphere;

use self::data::Data;
use self::document::Parsed;
use self::geometry::Geometry;
use self::materials::Materials;
use self::nodes::Hierarchy;
use super::files::Files;
use super::{Notes, Purpose, Result, scenery, sides, simplify};
use crate::cells::Extent;
use crate::ir::{Alpha, Daylight, Model, Showing, SkinnedMesh, World};
use crate::{Profile, model, power_of_two_above};

/// Still geometry that is at least this many metres wide and deep is a level to walk in.
const LEVEL_SIDE: f32 = 20.0;
/// The sizes in metres between which a model suits the bake, the haze and the depth buffer.
const MODEL_SIZES: [f32; 2] = [2.0, 32.0];
/// What a model is seen against, which is dark enough to set off a white one.
const BACKDROP: [u8; 3] = [124, 140, 164];

pub fn read(bytes: &[u8], files: &mut Files, profile: &Profile, notes: &mut Notes) -> Result<World> {
    let parsed @ Parsed { document, extras, .. } = &document::parse(bytes, files, notes)?;
    let is_for_game = files.purpose != Purpose::Viewing;
    let scale_option = files.option("scale");
    let (data, chosen_scale) = (&Data::new(parsed), files.options.scale);
    let hierarchy = Hierarchy::new(document, &model::Options::default())?;
    let mut world = World { daylight: Daylight::NOON, ..World::default() };
    let mut materials = Materials::new(data, files, profile.textures.side);
    let mut geometry = meshes(data, &hierarchy, false, &mut materials, &mut world, notes)?;
    if geometry.points.is_empty() {
        return Ok(world);
    }

    let start = spawn::choose(&hierarchy, notes);
    let solid = geometry.still.iter().map(|(_, corners)| corners.map(|corner| corner.position));
    let floor = Extent::of(solid.clone().flatten()).size() * chosen_scale.unwrap_or(1.0);
    let level = is_for_game || start.is_some() || floor.x.min(floor.z) >= LEVEL_SIDE;
    let extent = Extent::of(geometry.points.iter().copied());
    let scale = chosen_scale.unwrap_or_else(|| if level { 1.0 } else { showing_scale(extent, notes) });
    let extent = Extent { low: extent.low * scale, high: extent.high * scale };
    if extent.reach() > grapnel_sim::world::MAX_COORDINATE {
        return Err(format!(
            "it reaches {:.0} m from its origin, over the limit of 16 km; {scale_option} shrinks it",
            extent.reach()
        ));
    }
    world.collision = solid.map(|corners| corners.map(|corner| corner * scale)).collect();
    let solid = scenery::solid(&world.collision)?;
    world.spawn = spawn::stand(start, scale, &world.collision, &solid, extent, notes)?;
    if level {
        world.automatic_detail = true;
        world.markers = markers::find(document, &hierarchy, extras, scale);
    } else {
        world.daylight.haze = BACKDROP;
    }

    let frame = scenery::frame_triangles(profile);
    let spare = if level { frame * 2 } else { frame.saturating_sub(geometry.points.len() / 3) / 2 };
    sides::part(&mut geometry.still, &mut world.surfaces, spare, |point| point * scale, &solid);
    // Only a figure is sorted for blending, and only its vertices have alpha on every device.
    geometry.set_moving(|surface, corners| {
        let fades = corners.iter().any(|corner| corner.color[3] < 255);
        fades || (!level && world.surfaces[surface].alpha == Alpha::Blended)
    });
    let Geometry { mut still, mut moving, bindings, mut points, .. } = geometry;
    let count: usize = moving.values().map(Vec::len).sum();
    let share = if level { frame / 2 } else { frame * count / (count + still.len()) };
    if count > share {
        moving.values_mut().for_each(|own| *own = simplify::figure(own, share as f32 / count as f32));
        let left: usize = moving.values().map(Vec::len).sum();
        notes.insert(format!(
            "{count} triangles of the figure are simplified to {left} for the device's frame"
        ));
    }
    still.iter_mut().flat_map(|(_, corners)| corners).for_each(|corner| corner.position *= scale);
    let size = extent.size().max_element();
    world.patches = match level {
        true => scenery::level(&still, &world.surfaces, scenery::light_step(profile, extent), frame),
        false => scenery::model(&still, size, frame - count.min(share), notes),
    };
    world.shadow_casters = sides::casters(&world.patches, &world.surfaces)?;
    points.iter_mut().for_each(|point| *point *= scale);
    if !moving.is_empty() {
        let clips = hierarchy.clips(data)?;
        let figure = SkinnedMesh { skeleton: hierarchy.skeleton, clips, bindings, triangles: moving };
        let figure = world.figure.insert(figure.scaled(scale));
        // A clip that travels far would leave the model a speck.
        let near = |point: &Vec3| point.distance(extent.center()) < extent.size().length() * 1.5;
        points.extend(geometry::in_first_clip(figure).into_iter().filter(near));
    }
    let center = Extent::of(points.iter().copied()).center();
    let radius = points.iter().fold(0.0f32, |most, point| most.max(point.distance(center)));
    world.showing = Some(Showing { orbits: !level, focus: Sphere { center, radius } });
    Ok(world)
}

/// Reads the scene, or the part of it that `options` choose, as one model.
pub fn read_model(
    bytes: &[u8],
    files: &mut Files,
    options: &model::Options,
    profile: &Profile,
    notes: &mut Notes,
) -> Result<Model> {
    let parsed @ Parsed { document, .. } = &document::parse(bytes, files, notes)?;
    let data = &Data::new(parsed);
    let hierarchy = Hierarchy::new(document, options)?;
    let mut materials = Materials::new(data, files, profile.textures.side);
    let mut world = World::default();
    let Geometry { moving, bindings, .. } =
        meshes(data, &hierarchy, true, &mut materials, &mut world, notes)?;
    let clips = hierarchy.clips(data)?;
    let mesh = SkinnedMesh { skeleton: hierarchy.skeleton, clips, bindings, triangles: moving };
    Ok(Model { textures: world.textures, surfaces: world.surfaces, mesh, lit: false })
}

/// The triangles of every mesh in the scene. Their materials are added to `world`. With `all_move`, none is still.
fn meshes(
    data: &Data,
    hierarchy: &Hierarchy,
    all_move: bool,
    materials: &mut Materials,
    world: &mut World,
    notes: &mut Notes,
) -> Result<Geometry> {
    let mut geometry = Geometry::default();
    for placed in hierarchy.placed.iter().filter(|placed| placed.shown) {
        let Some((node, mesh)) = placed.node.as_ref().and_then(|node| Some((node, node.mesh()?))) else {
            continue;
        };
        let name = mesh.name().filter(|name| !name.is_empty());
        let name = name.map_or_else(|| format!("mesh {}", mesh.index()), |name| format!("mesh {name:?}"));
        let attachment = geometry.attach(data, hierarchy, placed, all_move)?;
        let weights = node.weights().or(mesh.weights());
        for primitive in mesh.primitives() {
            data.spend(64 + weights.map_or(0, <[f32]>::len))?;
            if let Some(kind) = primitives::undrawn(&primitive) {
                notes.insert(format!("the {kind} of {name} are not drawn"));
                continue;
            }
            if primitive.morph_targets().len() > 0 {
                notes.insert(format!("the morph targets of {name} stay at their first weights"));
            }
            let finish = materials.finish(&primitive.material(), world, notes)?;
            let surface = &world.surfaces[finish.surface];
            primitives::triangles(data, &primitive, weights.unwrap_or_default(), finish, surface)
                .and_then(|triangles| geometry.add(finish.surface, triangles, placed, &attachment))
                .map_err(|cause| format!("{name}: {cause}"))?;
        }
    }
    Ok(geometry)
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
