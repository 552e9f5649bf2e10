//! Turns a map's texture slots into the world's surfaces.

use std::collections::HashMap;

use glam::Vec2;
use image::{Rgba, RgbaImage};

use super::Game;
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
    /// By texture slot and opacity.
    finishes: HashMap<(usize, u8), Finish>,
}

impl<'a> Surfaces<'a> {
    pub fn new(textures: Textures<'a>, game: Game) -> Self {
        Self { textures, game, finishes: HashMap::new() }
    }

    /// Adds a texture to the world on its first use.
    pub fn finish(
        &mut self,
        slot: usize,
        opacity: u8,
        world: &mut World,
        files: &mut Files,
        notes: &mut Notes,
    ) -> Result<Finish> {
        if let Some(&finish) = self.finishes.get(&(slot, opacity)) {
            return Ok(finish);
        }
        let (own, frames) = (self.textures.slots[slot].clone(), self.textures.frames(slot));
        let rate = if self.game == Game::Quake { 5 } else { 10 };
        let surface = Surface {
            alpha: match opacity {
                255 if own.name.starts_with('{') => Alpha::CutOut,
                255 => Alpha::Opaque,
                _ => Alpha::Blended,
            },
            scroll: if own.is_liquid() { Vec2::new(0.06, 0.04) } else { Vec2::ZERO },
            cycle: (frames.len() > 1).then_some(Cycle { frames: frames.len() as u8, rate }),
            ..Surface::default()
        };
        let mut pictures = |layer: Layer| -> Result<Vec<RgbaImage>> {
            frames.iter().map(|&frame| self.textures.image(frame, layer, files)).collect()
        };
        let mut add = |surface: Surface, pictures: Vec<RgbaImage>| -> Result<usize> {
            world.surfaces.push(Surface { texture: Some(world.textures.len()), ..surface });
            for mut picture in pictures {
                // Not every vertex layout has alpha.
                picture.pixels_mut().for_each(|texel| texel[3] = texel[3].min(opacity));
                images::add(world, picture)?;
            }
            Ok(world.surfaces.len() - 1)
        };
        let mut finish = Finish { surface: 0, glow: None };
        if own.name.is_empty() {
            notes.insert(
                "the map was compiled without some of its textures; their faces are chequered".into(),
            );
            let grey = |x: u32, y: u32| if (x < 8) == (y < 8) { 150 } else { 110 };
            let chequers = RgbaImage::from_fn(16, 16, |x, y| Rgba([grey(x, y), grey(x, y), grey(x, y), 255]));
            finish.surface = add(surface, vec![chequers])?;
        } else {
            finish.surface = add(surface.clone(), pictures(Layer::Whole)?)?;
            if self.game == Game::Quake && opacity == 255 && !own.is_liquid() {
                let glows = pictures(Layer::FullBright)?;
                if glows.iter().flat_map(RgbaImage::pixels).any(|texel| texel[3] > 0) {
                    finish.glow = Some(add(Surface { alpha: Alpha::CutOut, ..surface }, glows)?);
                }
            }
        }
        self.finishes.insert((slot, opacity), finish);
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
