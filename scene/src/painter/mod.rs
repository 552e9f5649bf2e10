//! Text, shapes and images over a picture.
//!
//! A [`Painter`] works in units, which are a pixel on the smallest screens and more on larger ones. Glyphs
//! and smooth edges come from one texture, so everything but an image joins a single draw.

mod area;
mod art;
mod shapes;
mod text;

use glam::{Vec2, vec2};
use grapnel_hal::{
    Blend, Color, Command, CommandList, Device, FrameVertex, Geometry, Limits, Material, Quad, Quads, Size,
    Span, Texture, TextureId, Wrap,
};

pub use self::{area::Area, art::*, shapes::clock_hand, text::*};

/// Puts a texture on a device, made smaller if it has to be.
pub fn upload(device: &mut Device, texture: &Texture) -> grapnel_hal::Result<TextureId> {
    let fitted = texture.shrunk_to(device.capabilities().limits.texture_side);
    device.create_texture(fitted.map_err(|rule| grapnel_hal::Error::Call { call: "create_texture", rule })?)
}

/// A font with one of its sheets on a device.
pub struct Typeface {
    font: Font,
    sheet: usize,
    texture: TextureId,
    scale: f32,
}

impl Typeface {
    /// Every screen is at least this many units across and down.
    pub const LEAST_ROOM: Vec2 = vec2(400.0, 240.0);
    /// The room that is aimed for, where the font has a choice of scales.
    const ROOM: Vec2 = vec2(400.0, 270.0);

    /// Loads the sheet that suits a screen of `size`.
    pub fn new(device: &mut Device, font: Font, size: Size) -> grapnel_hal::Result<Self> {
        let (sheet, scale) = Self::choose(&font, size);
        let texture = upload(device, &font.sheets[sheet].texture)?;
        Ok(Self { font, sheet, texture, scale })
    }

    /// Changes to the sheet that suits a screen of `size`.
    pub fn fit(&mut self, device: &mut Device, size: Size) -> grapnel_hal::Result<()> {
        let (sheet, scale) = Self::choose(&self.font, size);
        if sheet != self.sheet {
            let texture = upload(device, &self.font.sheets[sheet].texture)?;
            device.destroy_texture(core::mem::replace(&mut self.texture, texture))?;
        }
        (self.sheet, self.scale) = (sheet, scale);
        Ok(())
    }

    /// Pixels in a unit.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// Takes its texture off the device.
    pub fn release(self, device: &mut Device) -> grapnel_hal::Result<()> {
        device.destroy_texture(self.texture)
    }

    /// Type is sharpest at a sheet's own scale, so it is stretched only when no sheet comes close.
    fn choose(font: &Font, size: Size) -> (usize, f32) {
        let [ideal, most] = [Self::ROOM, Self::LEAST_ROOM].map(|room| (size.to_vec2() / room).min_element());
        let sheet = font.sheets.iter().rposition(|sheet| sheet.scale <= ideal).unwrap_or(0);
        let scale = match font.sheets[sheet].scale {
            own if own > most => most,
            own if own * 1.6 < ideal => ideal,
            own => own,
        };
        (sheet, scale.max(0.01))
    }
}

/// Draws on the last target of a list. Colours are as they will be seen.
pub struct Painter<'a> {
    /// Multiplies the alpha of all that follows; from 0 to 1.
    pub opacity: f32,
    list: &'a mut CommandList,
    sheet: &'a Sheet,
    material: Material,
    size: Size,
    scale: f32,
    /// The size of a texel in texture coordinates.
    texel: Vec2,
    /// Texture coordinates at which the sheet is opaque.
    solid: Vec2,
    /// The first vertex and index that are not yet part of a command.
    open: (usize, usize),
}

impl<'a> Painter<'a> {
    /// Starts painting on a target of `size`. The last draw is added to `list` when the painter is dropped.
    pub fn new(list: &'a mut CommandList, typeface: &'a Typeface, size: Size) -> Self {
        let sheet = &typeface.font.sheets[typeface.sheet];
        let texel = sheet.texture.size.to_vec2().recip();
        let largest = sheet.dots[sheet.dots.len() - 1];
        Self {
            opacity: 1.0,
            open: (list.vertices.len(), list.indices.len()),
            list,
            sheet,
            material: Material {
                wrap: [Wrap::Clamp; 2],
                hazed: false,
                ..Material::textured(typeface.texture).with_blend(Blend::Blended)
            },
            size,
            scale: typeface.scale,
            texel,
            solid: texels(largest).centre() * texel,
        }
    }

    /// The whole target.
    pub fn area(&self) -> Area {
        Area { min: Vec2::ZERO, max: self.size.to_vec2() / self.scale }
    }

    /// The nearest area whose edges lie between pixels.
    pub fn aligned(&self, area: Area) -> Area {
        let Area { min, max } = self.snapped(area);
        Area { min: min / self.scale, max: max / self.scale }
    }

    /// Shows the part `uv` of a texture.
    pub fn image(&mut self, texture: TextureId, area: Area, uv: Area, tint: Color) {
        self.flush();
        let sheet = self.material.texture.replace(texture);
        self.tile(self.snapped(area), uv, self.ink(tint));
        self.flush();
        self.material.texture = sheet;
    }

    /// The vertex colour that shows `color`.
    fn ink(&self, color: Color) -> Color {
        color.halved().with_alpha((f32::from(color.a) * self.opacity + 0.5) as u8)
    }

    /// The pixel corner nearest to a point in units.
    fn snap(&self, point: Vec2) -> Vec2 {
        // Casts truncate, and rounding is a library call on consoles.
        const BIAS: f32 = 16_384.0;
        (point * self.scale + (BIAS + 0.5)).as_ivec2().as_vec2() - BIAS
    }

    fn snapped(&self, area: Area) -> Area {
        Area { min: self.snap(area.min), max: self.snap(area.max) }
    }

    /// Makes room for `count` vertices in the open draw, and gives the index of the first.
    fn begin(&mut self, count: usize) -> u16 {
        if self.list.vertices.len() - self.open.0 + count > Limits::CORE.vertices as usize {
            self.flush();
        }
        (self.list.vertices.len() - self.open.0) as u16
    }

    fn vertex(&mut self, pixel: Vec2, uv: Vec2, ink: Color) {
        self.list.vertices.push(FrameVertex::new(pixel.extend(0.0), uv, ink));
    }

    /// Joins four vertices that run around an edge.
    fn join(&mut self, corners: [u16; 4]) {
        self.list.indices.extend(Quad::INDICES.map(|corner| corners[usize::from(corner)]));
    }

    fn tile(&mut self, pixels: Area, uv: Area, ink: Color) {
        let first = self.begin(4);
        let sides = |area: Area| [area.min.x, area.min.y, area.max.x, area.max.y];
        self.list.vertices.extend(Quad::new(sides(pixels), sides(uv), ink).0);
        self.join([first, first + 1, first + 2, first + 3]);
    }

    fn uv(&self, tile: Tile) -> Area {
        let area = texels(tile);
        Area { min: area.min * self.texel, max: area.max * self.texel }
    }

    fn flush(&mut self) {
        let CommandList { commands, vertices, indices, .. } = &mut *self.list;
        if indices.len() > self.open.1 {
            let geometry =
                Geometry { vertices: tail(vertices, self.open.0), indices: tail(indices, self.open.1) };
            commands.push(Command::Quads(Quads {
                material: self.material,
                scissor: self.size.into(),
                geometry,
            }));
        }
        self.open = (vertices.len(), indices.len());
    }
}

impl Drop for Painter<'_> {
    fn drop(&mut self) {
        self.flush();
    }
}

fn texels(Tile { corner: [x, y], size: [width, height] }: Tile) -> Area {
    Area::new(x.into(), y.into(), width.into(), height.into())
}

/// The items from `first` on.
fn tail<T>(array: &mut alloc::vec::Vec<T>, first: usize) -> Span<T> {
    let mut span = Span::append(array, []);
    (span.first, span.count) = (first as u32, span.first - first as u32);
    span
}
