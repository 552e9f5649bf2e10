//! Puts a world's textures, surfaces and sky in a pack.

use grapnel_hal::{Rule, Wrap};
use grapnel_scene::pack::{Surface, Value, Writer};
use grapnel_scene::{Daylight, Pack};
use rayon::prelude::*;

use crate::cells::Paging;
use crate::ir::{Alpha, Cycle, World};
use crate::{Profile, sky, texture};

/// Adds the world's textures and the sky. Returns the pack's surfaces, and how the world's map onto them.
pub(crate) fn add(
    world: &mut World,
    daylight: &Daylight,
    profile: &Profile,
    writer: &mut Writer,
) -> Result<(Vec<Surface>, Vec<Paging>), Rule> {
    let atlases = crate::atlas::merge_surfaces(world, profile);
    let (world, settings) = (&*world, &profile.textures);
    let pages = |texture: usize| texture::page_count(&world.textures[texture], settings);
    let all: Vec<(usize, u32)> =
        (0..world.textures.len()).flat_map(|i| (0..pages(i)).map(move |page| (i, page))).collect();
    let cook = |&(i, page): &(usize, u32)| {
        let alpha = world.surfaces.iter().any(|surface| surface.shows(i) && surface.alpha != Alpha::Opaque);
        texture::cook(&world.textures[i], page, alpha, &atlases.settings(world, i, *settings))
    };
    let (cooked, sky) = rayon::join(
        || all.par_iter().map(cook).collect::<Result<Vec<_>, _>>(),
        || world.sky_box.is_none().then(|| sky::cook(daylight, &profile.air, settings.format)),
    );
    let ids: Vec<u32> = cooked?.into_iter().map(|texture| writer.texture("", texture)).collect();
    for (&(source, _), &id) in all.iter().zip(&ids) {
        if world.textures[source].nearest {
            writer.filter_nearest(id);
        }
    }
    if let Some(sky) = sky.transpose()? {
        sky.add_to(writer);
    }
    if let Some(sky) = &world.sky_box {
        crate::sky_box::add(sky, profile, writer)?;
    }

    let (mut surfaces, mut paging) = (Vec::new(), Vec::new());
    for surface in &world.surfaces {
        let count = surface.texture.map_or(1, pages);
        let repeats = surface.texture.is_none_or(|i| world.textures[i].strips.is_empty());
        paging.push(Paging { first: surfaces.len() as u32, pages: count, repeats, clamped: surface.clamped });
        surfaces.extend((0..count).map(|page| {
            Surface {
                wrap: [surface.clamped[0], surface.clamped[1] || !repeats]
                    .map(|clamped| if clamped { Wrap::Clamp } else { Wrap::Repeat }),
                scroll: surface.scroll * glam::Vec2::new(1.0, count as f32),
                ..surface
                    .stored(surface.texture.map(|i| ids[all.partition_point(|&other| other < (i, page))]))
            }
        }));
    }
    if let Some(surface) = world.sky_surface {
        writer.value(Pack::SKY_SURFACE, Value::Number(paging[surface].first as f32));
    }
    if world.surfaces.iter().any(|surface| surface.cycle.is_some()) {
        let mut cycles = vec![[1, 0]; ids.last().map_or(0, |&last| last as usize + 1)];
        for (surface, paging) in world.surfaces.iter().zip(&paging) {
            if let Some((Cycle { frames, rate }, first)) =
                surface.cycle.zip(surfaces[paging.first as usize].texture)
            {
                cycles[first as usize] = [frames, rate];
            }
        }
        writer.blob(Pack::CYCLES, cycles.as_flattened());
    }
    Ok((surfaces, paging))
}
