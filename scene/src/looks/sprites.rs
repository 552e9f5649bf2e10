//! One indexed page, drawn through several palettes as cut-out billboards.

use alloc::vec::Vec;

use glam::{Vec2, Vec3};
use grapnel_hal::*;

use super::writer::indexed;

/// A page of sprites on a device. Where the device reads indexed textures, all its palettes share the page's memory.
///
/// ```
/// use grapnel_hal::{glam::Vec3, *};
/// use grapnel_scene::looks::{Billboard, Sprites};
///
/// # let (device, mut list) = (&mut Device::new(Recorder::default()), CommandList::default());
/// let palettes = [Color::rgb(200, 40, 40), Color::rgb(40, 80, 200)].map(|coat| [Color::default(), coat]);
/// let sprites = Sprites::new(device, Size::new(8, 8), |x, y| u8::from(x <= y), palettes)?;
/// let guard = Billboard::new(Rect::new(0, 0, 8, 8), Vec3::ZERO, 1.8);
/// list.geometry(sprites.material(1), sprites.corners(&guard, Vec3::X), Quad::INDICES);
/// # Ok::<(), Error>(())
/// ```
pub struct Sprites {
    size: Size,
    /// One for each palette.
    textures: Vec<TextureId>,
}

/// One sprite, standing upright in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Billboard {
    /// Its texels on the page.
    pub cell: Rect,
    /// The middle of its lower edge.
    pub foot: Vec3,
    /// Its height in metres. Its width follows, since texels are square.
    pub height: f32,
    /// Whether left and right are exchanged.
    pub mirrored: bool,
    /// The light on it, at half scale.
    pub color: Color,
}

impl Billboard {
    /// A sprite as it was drawn.
    pub fn new(cell: Rect, foot: Vec3, height: f32) -> Self {
        Self { cell, foot, height, mirrored: false, color: Color::NEUTRAL }
    }
}

impl Sprites {
    /// Creates a page whose sides are powers of two, from the `index` of each texel's colour. An index that a
    /// palette lacks, or whose alpha is under a half, is a hole.
    pub fn new(
        device: &mut Device,
        size: Size,
        index: impl Fn(u32, u32) -> u8,
        palettes: impl IntoIterator<Item = impl AsRef<[Color]>>,
    ) -> Result<Self> {
        let image = Image::from_fn(size, |x, y| Color::rgb(index(x, y), 0, 0));
        let page = indexed(&[image], device.capabilities())
            .map_err(|rule| Error::Call { call: "create_texture", rule })?;
        let mut sprites = Self { size, textures: Vec::new() };
        for palette in palettes {
            let color =
                |_, index: Color| palette.as_ref().get(usize::from(index.r)).copied().unwrap_or_default();
            match device.create_texture(page.recolored(color)) {
                Ok(texture) => sprites.textures.push(texture),
                Err(error) => return sprites.release(device).and(Err(error)),
            }
        }
        Ok(sprites)
    }

    /// The page through one of its palettes: cut out, with nearest filtering.
    ///
    /// # Panics
    /// If there is no such palette.
    pub fn material(&self, palette: usize) -> Material {
        let cut_out = Material::textured(self.textures[palette]).with_blend(Blend::CutOut);
        Material { filter: Filter::Nearest, wrap: [Wrap::Clamp; 2], ..cut_out }
    }

    /// A billboard's corners for [`Quad::INDICES`]. `right` is the unit vector toward the right of the picture.
    pub fn corners(&self, billboard: &Billboard, right: Vec3) -> [FrameVertex; 4] {
        let Billboard { cell, foot, height, mirrored, color } = *billboard;
        let (corner, sides) = (Vec2::new(cell.x as f32, cell.y as f32), cell.size().to_vec2());
        let across = right * (height * sides.x / sides.y) * if mirrored { -1.0 } else { 1.0 };
        [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X].map(|at| {
            let position = foot + across * (at.x - 0.5) + Vec3::Y * (height * (1.0 - at.y));
            FrameVertex::new(position, (corner + sides * at) / self.size.to_vec2(), color)
        })
    }

    /// Destroys its textures.
    pub fn release(self, device: &mut Device) -> Result<()> {
        self.textures.into_iter().try_for_each(|texture| device.destroy_texture(texture))
    }
}
