//! A map's fog, from its worldspawn or an `env_fog`, and what that does to its sky.

use glam::{DVec3, Vec2, Vec3};
use grapnel_hal::HazeCurve;

use super::UNITS;
use super::entities::Entity;
use super::lumps::Layout;
use crate::import::Notes;
use crate::ir::{Fog, SkyBox, World};

/// Gives the world the map's fog, if it has any. Its sky must be there already.
pub fn add(world: &mut World, entities: &[Entity], layout: Layout, notes: &mut Notes) {
    let placed: Vec<&Entity> = entities.iter().filter(|entity| entity.class() == "env_fog").collect();
    let is_named = |entity: &Entity| !entity.text("targetname").is_empty();
    if placed.iter().any(|entity| is_named(entity)) {
        notes.insert("fog that can be switched stays as it starts".into());
    }
    let fog = placed.into_iter().find_map(of_entity).or_else(|| of_worldspawn(&entities[0], layout));
    let Some(fog) = fog else { return };

    // A ramp hides all from some distance on, so the sky meets it at the horizon. Quake's fog veils the sky evenly.
    let veil = entities[0].setting("skyfog").first().map_or(0.5, |&share| share.clamp(0.0, 1.0) as f32);
    let share = |direction: Vec3| match fog.curve {
        HazeCurve::Squared { .. } => veil,
        HazeCurve::Linear { .. } => ((0.5 - direction.normalize().y) / 0.425).clamp(0.0, 1.0),
    };
    let mix = |color: &mut [u8], share: f32| {
        for (own, fog) in color.iter_mut().zip(fog.color) {
            *own = (f32::from(*own) * (1.0 - share) + f32::from(fog) * share).round() as u8;
        }
    };
    for (index, face) in world.sky_box.iter_mut().flat_map(|sky| sky.faces.iter_mut().enumerate()) {
        let size = Vec2::new(face.width() as f32, face.height() as f32);
        for (x, y, texel) in face.enumerate_pixels_mut() {
            mix(&mut texel.0, share(SkyBox::direction(index, (Vec2::new(x as f32, y as f32) + 0.5) / size)));
        }
    }
    mix(&mut world.daylight.zenith, veil);
    mix(&mut world.daylight.glow, veil);
    world.daylight.haze = fog.color;
    world.fog = Some(fog);
}

/// Counter-Strike's has a density. That of other GoldSrc games has two distances, and may wait to be switched on.
fn of_entity(entity: &Entity) -> Option<Fog> {
    let color = entity.vector("rendercolor").unwrap_or_default() / 255.0;
    let is_on = entity.has_flag(1) || entity.text("targetname").is_empty();
    let start = entity.number("startdist").max(entity.number("fogStartDistance"));
    let end = entity.number("enddist").max(entity.number("fogStopDistance"));
    squared(entity.number("density"), color).or(linear(start, end, color).filter(|_| is_on))
}

fn of_worldspawn(keys: &Entity, layout: Layout) -> Option<Fog> {
    /// Quake's engines give a density for so many units.
    const SPAN: f64 = 64.0;
    const GREY: DVec3 = DVec3::splat(0.3);
    match keys.setting("fog")[..] {
        // NZ:P gives two distances, and a colour in hundredths, for which some maps write bytes.
        [start, end, red, green, blue, ..] if layout == Layout::GoldSrc => {
            let color = DVec3::new(red, green, blue);
            linear(start, end, color / if color.max_element() > 100.0 { 255.0 } else { 100.0 })
        }
        [density, red, green, blue, ..] => squared(density / SPAN, DVec3::new(red, green, blue)),
        [density, ..] => squared(density / SPAN, GREY),
        [] => {
            let color = keys.vector("fog_colour").or(keys.vector("fog_color")).unwrap_or(GREY);
            squared(keys.number("fog_density") / SPAN, color)
        }
    }
}

/// Colours are from zero to one, and lengths in map units.
fn squared(density: f64, color: DVec3) -> Option<Fog> {
    let curve = HazeCurve::Squared { density: (density * UNITS).min(1.0) as f32 };
    (density > 1e-9).then_some(Fog { color: to_bytes(color), curve })
}

fn linear(start: f64, end: f64, color: DVec3) -> Option<Fog> {
    let [start, end] = [start, end].map(|units| (units / UNITS).clamp(0.0, 10_000.0) as f32);
    // A pack's ramp is over a metre long.
    let curve = HazeCurve::Linear { start, end: end.max(start + 1.125) };
    (end > start).then_some(Fog { color: to_bytes(color), curve })
}

fn to_bytes(color: DVec3) -> [u8; 3] {
    (color * 255.0).round().to_array().map(|channel| channel as u8)
}
