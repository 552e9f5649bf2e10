//! Turns a map's texture slots into the world's surfaces.

use std::collections::HashMap;

use glam::Vec2;
use image::{Rgba, RgbaImage};

use super::render::RenderMode;
use super::rules::Game;
use super::textures::{Layer, Textures};
use crate::import::files::Files;
use crate::import::shape::Triangle;
use crate::import::{Notes, Result, images};
use crate::ir::{Alpha, Cycle, Surface, World};

/// How a face is drawn.
#[derive(Clone, Copy)]
pub struct Finish {
    pub surface: usize,
    /// A second surface on top, of the texels that Quake shows whatever the light.
    glow: Option<usize>,
}

pub struct Surfaces<'a> {
    pub textures: Textures<'a>,
    game: Game,
    /// By texture slot and how it is drawn.
    finishes: HashMap<(usize, RenderMode), Finish>,
}

/// Stands in for a texture that is missing.
fn chequers() -> RgbaImage {
    RgbaImage::from_fn(16, 16, |x, y| {
        let grey = if (x < 8) == (y < 8) { 150 } else { 110 };
        Rgba([grey, grey, grey, 255])
    })
}

/// Adds a surface that shows these pictures in turn, and gives its index.
fn add(world: &mut World, surface: Surface, pictures: Vec<RgbaImage>, opacity: u8) -> Result<usize> {
    world.surfaces.push(Surface { texture: Some(world.textures.len()), ..surface });
    for mut picture in pictures {
        // Not every vertex layout has alpha.
        for texel in picture.pixels_mut() {
            texel[3] = texel[3].min(opacity);
        }
        images::add(world, picture)?;
    }
    Ok(world.surfaces.len() - 1)
}

impl<'a> Surfaces<'a> {
    pub fn new(textures: Textures<'a>, game: Game) -> Self {
        Self { textures, game, finishes: HashMap::new() }
    }

    /// Adds a texture to the world on its first use.
    pub fn finish(
        &mut self,
        slot: usize,
        mut mode: RenderMode,
        world: &mut World,
        files: &mut Files,
        notes: &mut Notes,
    ) -> Result<Finish> {
        let own = &self.textures.slots[slot];
        if !own.name.trim_start_matches('{').starts_with("scroll") {
            mode.conveyor_speed = 0;
        }
        // A flat colour is the same whatever texture it replaces.
        let key = (if mode.color.is_some() { 0 } else { slot }, mode);
        if let Some(&finish) = self.finishes.get(&key) {
            return Ok(finish);
        }
        let alpha = match mode.opacity {
            _ if mode.is_additive => Alpha::Additive,
            255 if own.name.starts_with('{') && mode.color.is_none() => Alpha::CutOut,
            255 => Alpha::Opaque,
            _ => Alpha::Blended,
        };
        let finish = match mode.color {
            Some([red, green, blue]) => {
                let picture = RgbaImage::from_pixel(8, 8, Rgba([red, green, blue, 255]));
                Finish::plain(add(
                    world,
                    Surface { alpha, ..Surface::default() },
                    vec![picture],
                    mode.opacity,
                )?)
            }
            None => self.textured(slot, mode, alpha, world, files)?,
        };
        if mode.color.is_none() && self.textures.was_left_out(slot) {
            notes.insert(
                "the map was compiled without some of its textures; their faces are chequered".into(),
            );
        }
        self.finishes.insert(key, finish);
        Ok(finish)
    }

    fn textured(
        &mut self,
        slot: usize,
        mode: RenderMode,
        alpha: Alpha,
        world: &mut World,
        files: &mut Files,
    ) -> Result<Finish> {
        let own = &self.textures.slots[slot];
        let is_liquid = own.is_liquid();
        let carried = Vec2::NEG_X * f32::from(mode.conveyor_speed) / own.period().x as f32;
        let frames = self.textures.frames(slot);
        let rate = if self.game == Game::Quake { 5 } else { 10 };
        let surface = Surface {
            alpha,
            scroll: if is_liquid { Vec2::new(0.06, 0.04) } else { carried },
            cycle: (frames.len() > 1).then_some(Cycle { frames: frames.len() as u8, rate }),
            ..Surface::default()
        };
        let mut pictures = |layer: Layer| -> Result<Vec<Option<RgbaImage>>> {
            frames.iter().map(|&frame| self.textures.image(frame, layer, files)).collect()
        };
        let whole = pictures(Layer::Whole)?.into_iter().map(|picture| picture.unwrap_or_else(chequers));
        let mut finish = Finish::plain(add(world, surface.clone(), whole.collect(), mode.opacity)?);
        if self.game == Game::Quake && !alpha.is_clear() && !is_liquid {
            let glows: Vec<_> = Option::from_iter(pictures(Layer::FullBright)?).unwrap_or_default();
            if glows.iter().flat_map(RgbaImage::pixels).any(|texel| texel[3] > 0) {
                finish.glow = Some(add(world, Surface { alpha: Alpha::CutOut, ..surface }, glows, 255)?);
            }
        }
        Ok(finish)
    }
}

impl Finish {
    pub fn plain(surface: usize) -> Self {
        Self { surface, glow: None }
    }

    /// The same corners at full light, if the triangle is dim and has any texel that glows. Equal corners get
    /// equal depths, so it lies exactly on top.
    pub fn glow(&self, mut triangle: Triangle, world: &World) -> Option<(usize, Triangle)> {
        const MOST_TEXELS: i64 = 64 * 64;
        let surface = self.glow.filter(|_| triangle.iter().any(|corner| corner.color[1] < 128))?;
        let Surface { texture, cycle, .. } = &world.surfaces[surface];
        let image = &world.textures[(*texture)?].image;
        let (width, height) = image.dimensions();
        let [a, b, c] = triangle.map(|corner| corner.uv * Vec2::new(width as f32, height as f32));
        let [[left, top], [right, bottom]] = [a.min(b).min(c) - 1.0, a.max(b).max(c) + 1.0]
            .map(|corner| corner.floor().to_array().map(|texels| i64::from(texels as i16)));
        let glows = |x: i64, y: i64| {
            image[(x.rem_euclid(width.into()) as u32, y.rem_euclid(height.into()) as u32)][3] > 0
        };
        let unsure = cycle.is_some() || (right - left) * (bottom - top) > MOST_TEXELS;
        triangle.iter_mut().for_each(|corner| corner.color = corner.color.map(|light| light.max(128)));
        (unsure || (top..=bottom).any(|y| (left..=right).any(|x| glows(x, y)))).then_some((surface, triangle))
    }
}
