//! Text, shapes and images over a picture.
//!
//! A [`Painter`] works in units, which are a pixel on the smallest screens and more on larger ones. Glyphs
//! and smooth edges share a texture where they fit in one, so everything but an image or a sprite joins a single draw.

mod area;
mod art;
mod atlas;
mod characters;
mod font;
mod glyphs;
mod shapes;
mod sprite;
mod style;
mod text;
mod typeface;

use glam::Vec2;
use grapnel_hal::{
    Blend, Color, Command, CommandList, Device, DrawLabel, Filter, FrameVertex, Geometry, Limits, Material,
    Quad, Quads, Size, Span, Texture, TextureId, Wrap,
};

use self::atlas::Tile;
pub use self::characters::{composed, is_invisible};
use self::glyphs::Glyphs;
pub use self::{area::Area, art::*, font::*, shapes::clock_hand, style::*, text::*, typeface::*};

/// Puts a texture on a device, made smaller if it has to be.
pub fn upload(device: &mut Device, texture: &Texture) -> grapnel_hal::Result<TextureId> {
    let fitted = texture.shrunk_to(device.capabilities().limits.texture_side);
    device.create_texture(fitted.map_err(|rule| grapnel_hal::Error::Call { call: "create_texture", rule })?)
}

/// Draws on the last target of a list. Colours are as they will be seen.
pub struct Painter<'a> {
    /// Multiplies the alpha of all that follows; from 0 to 1.
    pub opacity: f32,
    /// Whether the images and sprites that follow are enlarged into sharp squares, for pixel art.
    pub pixelated: bool,
    list: &'a mut CommandList,
    label: DrawLabel<'a>,
    typeface: &'a Typeface,
    /// That of the open draw.
    material: Material,
    /// The typeface's page that the open draw uses, if it uses one.
    page: Option<u8>,
    size: Size,
    scale: f32,
    /// Texture coordinates at which the first page is opaque.
    solid: Vec2,
    /// The first vertex and index that are not yet part of a command.
    open: (usize, usize),
}

impl<'a> Painter<'a> {
    /// Starts painting on a target of `size`. The last draw is added to `list` when the painter is dropped.
    pub fn new(list: &'a mut CommandList, typeface: &'a Typeface, size: Size) -> Self {
        let Glyphs { pages, dots, .. } = &typeface.glyphs;
        let label = DrawLabel::new("interface");
        list.label(label);
        Self {
            opacity: 1.0,
            pixelated: false,
            open: (list.vertices.len(), list.indices.len()),
            list,
            label,
            typeface,
            material: material(pages[0].texture),
            page: Some(0),
            size,
            scale: typeface.scale(),
            solid: texels(dots[dots.len() - 1]).centre() * pages[0].texel,
        }
    }

    /// Names all that follows, in place of "interface". It starts a new draw.
    pub fn label(&mut self, label: impl Into<DrawLabel<'a>>) {
        self.flush();
        self.label = label.into();
        self.list.label(self.label);
    }

    /// Changes how many pixels a unit is, as for one part of a split screen. Type is stretched to match.
    pub fn set_scale(&mut self, scale: f32) {
        self.scale = scale;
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
        let filter = if self.pixelated { Filter::Nearest } else { Filter::Bilinear };
        self.select(Material { filter, ..material(texture) }, Some("image"));
        self.tile(self.snapped(area), uv, self.ink(tint));
    }

    /// Starts a new draw, unless the open one has this material. `detail` is added to its label.
    fn select(&mut self, material: Material, detail: Option<&'static str>) {
        if material != self.material {
            self.flush();
            self.list.label(detail.map_or(self.label, |detail| self.label.with_detail(detail)));
            self.material = material;
            self.page = None;
        }
    }

    #[inline]
    fn select_page(&mut self, page: u8) {
        if self.page != Some(page) {
            self.select(material(self.typeface.glyphs.pages[usize::from(page)].texture), None);
            self.page = Some(page);
        }
    }

    /// The vertex colour that shows `color`.
    fn ink(&self, color: Color) -> Color {
        let is_opaque = self.opacity.to_bits() == 1f32.to_bits();
        color.halved().with_alpha(if is_opaque {
            color.a
        } else {
            (f32::from(color.a) * self.opacity + 0.5) as u8
        })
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
        let texel = self.typeface.glyphs.pages[usize::from(tile.page)].texel;
        Area { min: area.min * texel, max: area.max * texel }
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
        self.list.label(DrawLabel::NONE);
    }
}

fn material(texture: TextureId) -> Material {
    Material {
        wrap: [Wrap::Clamp; 2],
        hazed: false,
        ..Material::textured(texture).with_blend(Blend::Blended)
    }
}

fn texels(Tile { corner: [x, y], size: [width, height], .. }: Tile) -> Area {
    Area::new(x.into(), y.into(), width.into(), height.into())
}

/// The items from `first` on.
fn tail<T>(array: &mut alloc::vec::Vec<T>, first: usize) -> Span<T> {
    let mut span = Span::append(array, []);
    (span.first, span.count) = (first as u32, span.first - first as u32);
    span
}
