//! A map's sky: six pictures beside it, or Quake's two layers of cloud.

use glam::{Vec2, Vec3, Vec3Swizzles};
use image::{Pixel, Rgba, RgbaImage};

use super::entities::Entity;
use super::lumps::Layout;
use crate::import::files::{self, Files};
use crate::import::{Notes, Result, images};
use crate::ir::{SkyBox, World};

/// What follows a sky box's name in each of its files, in the order of [`SkyBox::faces`].
const SUFFIXES: [&str; 6] = ["rt", "lf", "bk", "ft", "up", "dn"];
/// Texels along a face that is made or read.
const SIDE: u32 = 256;

/// Gives the world the sky box that the map names, else its `clouds`, else Grapnel's sky in the map's colour.
pub fn add(
    world: &mut World,
    keys: &Entity,
    clouds: Option<RgbaImage>,
    layout: Layout,
    files: &mut Files,
    notes: &mut Notes,
) -> Result<()> {
    let name = ["skyname", "sky", "_skyname", "_sky", "qlsky"]
        .map(|key| keys.text(key))
        .into_iter()
        .find(|name| !name.is_empty());
    let named = name.map(|name| read_box(name, files, notes)).transpose()?.flatten();
    if named.is_none() && clouds.is_some() {
        notes.insert("the sky's clouds are held still".into());
    }
    world.sky_box = named.or_else(|| Some(spread_clouds(&overlaid(&clouds?, layout))));
    let horizon = world.sky_box.as_ref().map(|sky| {
        let rows = sky.faces[..4].iter().filter_map(|face| face.rows().nth(face.height() as usize * 2 / 5));
        let colors = rows.flatten().map(|texel| Vec3::from([0, 1, 2].map(|i| f32::from(texel[i]))));
        colors.clone().sum::<Vec3>() / colors.count() as f32 / 1.25
    });
    if let Some(color) = horizon.or(keys.vector("r_skycolor").map(|color| color.as_vec3())) {
        let shade = |gain: f32| (color * gain).to_array().map(|channel| channel as u8);
        let light = &mut world.daylight;
        (light.zenith, light.haze, light.glow) = (shade(0.8), shade(1.25), shade(1.8));
    }
    Ok(())
}

fn read_box(name: &str, files: &mut Files, notes: &mut Notes) -> Result<Option<SkyBox>> {
    let name = name.replace('\\', "/");
    let name = name.strip_prefix("gfx/env/").unwrap_or(&name);
    let stays_inside = name.split('/').all(|part| !matches!(part, "" | ".."));
    let folders = files.game_folders();
    let inputs = files.inputs;
    let find = |suffix: &str| {
        let kinds = ["", "_"]
            .into_iter()
            .flat_map(|gap| ["tga", "png", "jpg", "webp", "ktx2"].map(|kind| (gap, kind)));
        let mut names = kinds.map(|(gap, kind)| format!("gfx/env/{name}{gap}{suffix}.{kind}"));
        names.find_map(|name| folders.iter().find_map(|folder| inputs.find(folder, &name)))
    };
    let mut faces = <[RgbaImage; 6]>::default();
    for (face, suffix) in faces.iter_mut().zip(SUFFIXES) {
        let Some(path) = stays_inside.then(|| find(suffix)).flatten() else {
            let (sought, searched) = (format!("gfx/env/{name}{suffix}.tga"), files::listed(&folders));
            notes.insert(format!("the sky box's {sought:?} is not in {searched}, so another sky stands in"));
            return Ok(None);
        };
        *face = images::decode(&files.read_needed(&path)?, SIDE * 2)
            .map_err(|cause| format!("{}: {cause}", path.display()))?;
    }
    Ok(Some(SkyBox { faces }))
}

/// The left half of the texture lies over the right wherever it is not black. Quake 64 mixes the top with the bottom.
fn overlaid(layers: &RgbaImage, layout: Layout) -> RgbaImage {
    if layout == Layout::Quake64 {
        let half = layers.height() / 2;
        let mix = |x, y| layers[(x, y)].map2(&layers[(x, y + half)], u8::midpoint);
        return RgbaImage::from_fn(layers.width(), half.max(1), mix);
    }
    let half = layers.width() / 2;
    RgbaImage::from_fn(half.max(1), layers.height(), |x, y| match layers[(x, y)] {
        Rgba([0, 0, 0, _]) => layers[(x + half, y)],
        cloud => cloud,
    })
}

/// Repeats a tile over a flattened sphere.
fn spread_clouds(tile: &RgbaImage) -> SkyBox {
    const FLATTENING: f32 = 3.0;
    const REPEATS_TO_HORIZON: f32 = 378.0 / 128.0;
    let face = |face: usize| {
        RgbaImage::from_fn(SIDE, SIDE, |x, y| {
            let direction = SkyBox::direction(face, Vec2::new(x as f32, y as f32) / (SIDE - 1) as f32);
            let uv = (direction * Vec3::new(1.0, FLATTENING, -1.0)).normalize().xz() * REPEATS_TO_HORIZON;
            let [u, v] = (uv - uv.floor()).to_array();
            image::imageops::sample_bilinear(tile, u, v).unwrap_or(tile[(0, 0)])
        })
    };
    SkyBox { faces: std::array::from_fn(face) }
}
