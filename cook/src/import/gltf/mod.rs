//! Reads glTF 2.0. What stands still becomes the world, and what a skin or a clip moves becomes its figure.

mod clips;
mod compression;
mod data;
mod document;
mod framing;
mod geometry;
mod instances;
mod markers;
mod materials;
mod meshes;
mod morphs;
mod nodes;
mod offsets;
mod paint;
mod primitives;
pub(super) mod rig;
mod spawn;

use glam::Vec3;
use grapnel_scene::Sphere;
use grapnel_sim::animation::Transform;
use grapnel_sim::world::MAX_COORDINATE;

use self::clips::Animations;
use self::data::Data;
use self::document::Parsed;
use self::geometry::Geometry;
use self::materials::Materials;
use self::meshes::Meshes;
use self::morphs::Targets;
use self::nodes::Hierarchy;
use super::files::Files;
use super::{Notes, Purpose, Result, scenery, sides};
use crate::cells::Extent;
use crate::ir::{Alpha, Daylight, Model, Showing, SkinnedMesh, World};
use crate::{Profile, model};

/// What a model is seen against, which is dark enough to set off a white one.
const BACKDROP: [u8; 3] = [124, 140, 164];

pub fn read(bytes: &[u8], files: &mut Files, profile: &Profile, notes: &mut Notes) -> Result<World> {
    let parsed @ Parsed { document, json, extras, .. } = &document::parse(bytes, files, notes)?;
    let is_for_game = files.purpose != Purpose::Viewing;
    let scale_option = files.option("scale");
    let (data, chosen_scale) = (&Data::new(parsed), files.options.scale);
    let mut animations = Animations::read(data)?;
    animations.hold_constants(document);
    let mut hierarchy = Hierarchy::new(document, json, &animations, &model::Options::default())?;
    let mut world = World { daylight: Daylight::NOON, ..World::default() };
    let mut materials = Materials::new(data, files, profile.textures.side);
    let meshes = Meshes { data, json, all_move: false };
    // Only the morph targets that a clip plays are kept.
    let no_targets = || Targets::new(json, &animations, Some(&[]));
    let mut targets = no_targets();
    let mut geometry = meshes.read(&hierarchy, &mut targets, &mut materials, &mut world, notes)?;
    if geometry.points.is_empty() {
        return Ok(world);
    }

    let level = is_for_game
        || spawn::choose(&hierarchy, notes).is_some()
        || framing::is_level(geometry.solid(), chosen_scale);
    let is_fitted = !level && chosen_scale.is_none();
    let is_beyond = geometry.extent.reach() * chosen_scale.unwrap_or(1.0) > MAX_COORDINATE;
    if !is_for_game && (is_beyond || (is_fitted && framing::is_remote(geometry.extent))) {
        let center = geometry.extent.center();
        notes.insert(format!("its middle is at {center:.1}, and is moved to the origin"));
        // Moving the nodes and reading again keeps the precision that the vertices have in their meshes.
        hierarchy.move_by(Transform::at(-center));
        targets = no_targets();
        geometry = meshes.read(&hierarchy, &mut targets, &mut materials, &mut world, notes)?;
    }
    let start = spawn::choose(&hierarchy, notes);
    let scale = if is_fitted {
        framing::showing_scale(geometry.extent, !geometry.still.is_empty(), notes)
    } else {
        chosen_scale.unwrap_or(1.0)
    };
    let extent = Extent { low: geometry.extent.low * scale, high: geometry.extent.high * scale };
    if extent.reach() > MAX_COORDINATE {
        return Err(format!(
            "it reaches {:.0} m from its origin, over the limit of 16 km; {scale_option} shrinks it",
            extent.reach()
        ));
    }
    world.collision = geometry.solid().map(|corners| corners.map(|corner| corner * scale)).collect();
    world.spawn = spawn::stand(start, scale, &world.collision, extent, notes)?;
    if level {
        world.automatic_detail = true;
        world.markers = markers::find(document, &hierarchy, extras, scale);
    } else {
        world.daylight.haze = BACKDROP;
    }

    let frame = scenery::frame_triangles(profile);
    let spare = if level {
        scenery::pack_triangles(profile).saturating_sub(geometry.still.len())
    } else {
        frame.saturating_sub(geometry.points.len() / 3) / 2
    };
    sides::part(&mut geometry.still, &mut world.surfaces, spare);
    // Only a figure is sorted for blending, and only its vertices have alpha on every device.
    geometry.set_moving(&hierarchy, |surface, corners| {
        let fades = corners.iter().any(|corner| corner.color[3] < 255);
        fades || (!level && world.surfaces[surface].alpha == Alpha::Blended)
    });
    let Geometry { mut still, moving, bindings, offsets, mut points, .. } = geometry;
    let count: usize = moving.values().map(Vec::len).sum();
    let share = if level { frame / 2 } else { frame * count / (count + still.len()) };
    still.iter_mut().flat_map(|(_, corners)| corners).for_each(|corner| corner.position *= scale);
    let size = extent.size().max_element();
    match level {
        true => scenery::level(&mut world, still, profile, notes),
        false => scenery::model(&mut world, still, size, frame - count.min(share), notes),
    }
    points.iter_mut().for_each(|point| *point *= scale);
    if !moving.is_empty() {
        let clips = animations.clips(&hierarchy, &targets);
        let mut figure =
            SkinnedMesh { skeleton: hierarchy.skeleton, clips, bindings, triangles: moving, offsets };
        targets.add_to(&mut figure)?;
        let figure = world.figure.insert(figure.scaled(scale));
        let kept = model::kept_from_world(figure, profile);
        if kept < count {
            notes.insert(format!(
                "{count} triangles of the figure are simplified to about {kept} for the device's frame"
            ));
        }
        // A clip that travels far would leave the model a speck.
        let near = |point: &Vec3| point.distance(extent.center()) < extent.size().length() * 1.5;
        points.extend(geometry::in_first_clip(figure).into_iter().filter(near));
    }
    let center = Extent::of(points.iter().copied()).center();
    let radius = points.iter().fold(0.0f32, |most, point| most.max(point.distance(center)));
    // Morph targets may take it beyond its corners at rest.
    let radius = radius.max((extent.high - center).max(center - extent.low).max_element());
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
    let parsed @ Parsed { document, json, .. } = &document::parse(bytes, files, notes)?;
    let data = &Data::new(parsed);
    let animations = Animations::read(data)?;
    let hierarchy = Hierarchy::new(document, json, &animations, options)?;
    let mut materials = Materials::new(data, files, profile.textures.side);
    let mut targets = Targets::new(json, &animations, options.morph_targets.as_deref());
    let mut world = World::default();
    let meshes = Meshes { data, json, all_move: true };
    let Geometry { moving, bindings, offsets, extent, .. } =
        meshes.read(&hierarchy, &mut targets, &mut materials, &mut world, notes)?;
    if !moving.is_empty() && framing::is_remote(extent) {
        let distance = extent.center().length() * options.scale;
        notes
            .insert(format!("it lies {distance:.1} m from its origin; the `node` option moves a node there"));
    }
    let clips = animations.clips(&hierarchy, &targets);
    let mut mesh = SkinnedMesh { skeleton: hierarchy.skeleton, clips, bindings, triangles: moving, offsets };
    targets.add_to(&mut mesh)?;
    Ok(Model { textures: world.textures, surfaces: world.surfaces, mesh, lit: false })
}
