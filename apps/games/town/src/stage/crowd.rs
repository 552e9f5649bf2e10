//! Townsfolk as sprites, for pixel art: one page, with a palette for each outfit.

use alloc::{vec, vec::Vec};

use glam::{Vec3, vec3};
use grapnel_hal::{Color, Device, DrawLabel, FrameVertex, Quad, Rect, Result, Size};
use grapnel_scene::Frame;
use grapnel_scene::looks::{Billboard, Sprites};
use grapnel_sim::math::Level;
use town_rules::life::Traveller;
use town_rules::pose::{OUTFITS, Outfit};

/// A row of gowns and a row of tunics: from the front, from the back, from the side, and striding.
/// The letters are those of [`INKS`]. A capital is in the light.
const ART: &str = include_str!("crowd.txt");
/// Nothing, the outline, then hat, skin, hair, top, bottom, linen and leather, each light and dark.
const INKS: &[u8] = b".#HhSsRrTtBbWwLl";
const CELL: Size = Size::new(16, 28);
const PAGE: Size = Size::new(64, 64);
/// The most in a frame.
const MOST: usize = 192;

pub struct Crowd {
    sprites: Sprites,
    /// This frame's, each with its outfit.
    cut_outs: Vec<(usize, [FrameVertex; 4])>,
}

fn palette(outfit: &Outfit) -> Vec<Color> {
    let Outfit { hat, skin, hair, top, bottom, .. } = *outfit;
    let tones =
        |light: Color| [light, Color::from_vec4((light.to_vec3() * vec3(0.68, 0.62, 0.74)).extend(1.0))];
    let inks = [hat, skin, hair, top, bottom, 0xf0e8d8, 0x6c4428].map(Color::hex).map(tones);
    [Color::default(), Color::hex(0x241828)].into_iter().chain(inks.into_iter().flatten()).collect()
}

impl Crowd {
    pub fn new(device: &mut Device) -> Result<Self> {
        // It has a clear border, so that every texel has four neighbours.
        let mut inks = vec![[0; PAGE.width as usize + 2]; PAGE.height as usize + 2];
        for (line, inks) in ART.lines().zip(&mut inks[1..]) {
            for (letter, ink) in line.bytes().zip(&mut inks[1..]) {
                *ink = INKS.iter().position(|&known| known == letter).unwrap_or(0) as u8;
            }
        }
        let index = |x: u32, y: u32| {
            // The outline does not reach into the row of cells above or below.
            let (is_top, is_bottom) = (y.is_multiple_of(CELL.height), (y + 1).is_multiple_of(CELL.height));
            let (x, y) = (x as usize + 1, y as usize + 1);
            let (above, below) =
                (if is_top { 0 } else { inks[y - 1][x] }, if is_bottom { 0 } else { inks[y + 1][x] });
            match inks[y][x] {
                0 => u8::from(inks[y][x - 1] | inks[y][x + 1] | above | below != 0),
                ink => ink,
            }
        };
        let sprites = Sprites::new(device, PAGE, index, OUTFITS.iter().map(palette))?;
        Ok(Self { sprites, cut_outs: Vec::with_capacity(MOST) })
    }

    /// Adds a townsperson `height` metres tall. `right` is the picture's.
    pub fn add(&mut self, traveller: &Traveller, outfit: usize, height: f32, eye: Vec3, right: Vec3) {
        let away = (traveller.position - eye).with_y(0.0);
        let (ahead, across) = (traveller.heading.dot(away), traveller.heading.dot(away.to_right()));
        let quarter = (traveller.phase * 4.0) as u32;
        let (column, mirrored) = match across.abs() > ahead.abs() {
            true => (2 + quarter % 2, across < 0.0),
            false => (u32::from(ahead > 0.0), quarter >= 2),
        };
        let row = u32::from(!OUTFITS[outfit].is_gown);
        let cell = Rect::new(column * CELL.width, row * CELL.height, CELL.width, CELL.height);
        let foot = traveller.position + Vec3::Y * (0.03 * (quarter % 2) as f32);
        let billboard = Billboard { mirrored, ..Billboard::new(cell, foot, 1.1 * height) };
        if self.cut_outs.len() < MOST {
            self.cut_outs.push((outfit, self.sprites.corners(&billboard, right)));
        }
    }

    /// Draws what was added, a palette at a time.
    pub fn draw(&mut self, frame: &mut Frame) {
        for outfit in 0..OUTFITS.len() {
            let own = self.cut_outs.iter().filter(|(own, _)| *own == outfit);
            let indices =
                (0..own.clone().count() as u16).flat_map(|n| Quad::INDICES.map(|index| 4 * n + index));
            frame.labelled(DrawLabel::new("passers-by in outfit").numbered(outfit as u32));
            frame.geometry(self.sprites.material(outfit), own.flat_map(|(_, corners)| *corners), indices);
        }
        self.cut_outs.clear();
    }

    pub fn release(self, device: &mut Device) -> Result<()> {
        self.sprites.release(device)
    }
}
