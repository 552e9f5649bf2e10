//! The texture units.

use std::rc::Rc;

use grapnel_citro3d::words::Reg;
use grapnel_citro3d::{Address, LINEAR_ALIGN, tiled};
use grapnel_hal::glam::{Vec2, Vec4};
use grapnel_hal::{Color, Filter, Footprint, Image, Size, TextureFormat, Wrap};
use grapnel_soft::triangle::Sampler;

use super::memory::Memory;
use super::registers::{Registers, unknown};
use super::{Fault, require};

/// Textures that recent frames decoded, so that the model is quick enough to play on.
#[derive(Default)]
pub struct Decoded(Vec<Entry>);

struct Entry {
    key: (Address, Size, u32),
    bytes: Vec<u8>,
    levels: Rc<[Image]>,
    /// How often memory may have changed since its bytes were last compared with memory.
    age: u32,
}

impl Decoded {
    /// Memory may have changed.
    pub fn age(&mut self) {
        self.0.retain_mut(|entry| {
            entry.age += 1;
            entry.age < 16
        });
    }

    fn levels(
        &mut self,
        key: (Address, Size, u32),
        bytes: &[u8],
        decode: impl FnOnce() -> Rc<[Image]>,
    ) -> Rc<[Image]> {
        let same = |entry: &&mut Entry| {
            entry.key == key && entry.bytes.len() == bytes.len() && (entry.age == 0 || entry.bytes == bytes)
        };
        if let Some(entry) = self.0.iter_mut().find(same) {
            entry.age = 0;
            return entry.levels.clone();
        }
        self.0.push_mut(Entry { key, bytes: bytes.to_vec(), levels: decode(), age: 0 }).levels.clone()
    }
}

pub struct Unit {
    levels: Rc<[Image]>,
    format: TextureFormat,
    filter: Filter,
    wrap: [Wrap; 2],
    bias: f32,
    /// Whether it is a projection texture, whose coordinates are divided by a third.
    pub divides: bool,
}

impl Unit {
    pub fn new(
        number: usize,
        registers: &Registers,
        memory: &Memory,
        decoded: &mut Decoded,
    ) -> Result<Self, Fault> {
        let [first, format_reg] = Reg::TEXUNITS[number];
        let ([_, sides, sampling, levels, address], format) =
            (registers.row(first)?, registers.get(format_reg)?);
        let (size, last_level) = (Size::new(sides >> 16, sides & 0xffff), levels >> 16);
        let sound = |side: u32| side.is_power_of_two() && (8..=1024).contains(&side);
        require(
            sound(size.width) && sound(size.height),
            "a texture's side is not a power of two from 8 to 1,024",
        )?;
        let smallest = size.mip(last_level.min(8));
        require(sound(smallest.width) && sound(smallest.height), "a mip level has a side under 8")?;
        let packed = match format {
            0 => TextureFormat::Rgba8,
            2 => TextureFormat::Rgba5551Tiled,
            3 => TextureFormat::Rgb565Tiled,
            _ => return Err(unknown(format_reg)),
        };
        let divides = number == 0 && sampling >> 28 == 3;
        let sampling = if divides { sampling & 0x0fff_ffff } else { sampling };
        let (filter, wrap) = match (sampling & !0x2200, [sampling >> 13 & 1, sampling >> 9 & 1]) {
            (0, repeats) => (Filter::Nearest, repeats),
            (0b110, repeats) => (Filter::Bilinear, repeats),
            (0x100_0006, repeats) => (Filter::Trilinear, repeats),
            _ => return Err(unknown(Reg(first.0 + 2))),
        };

        let sizes = (0..=last_level).map(|level| size.mip(level));
        let len = sizes.clone().map(|size| packed.level_len(size)).sum();
        let mut bytes = memory.read("texels", address << 3, len, LINEAR_ALIGN)?;
        let images = decoded.levels((address, size, format), bytes, || {
            sizes
                .map(|size| {
                    decode(packed, size, bytes.split_off(..packed.level_len(size)).unwrap_or_default())
                })
                .collect()
        });
        Ok(Self {
            levels: images,
            format: packed,
            divides,
            filter,
            wrap: wrap.map(|repeats| if repeats == 1 { Wrap::Repeat } else { Wrap::Clamp }),
            bias: ((levels << 19) as i32 >> 19) as f32 / 256.0,
        })
    }

    /// Channels from 0 to 1. `steps` gives the change in `uv` across and down.
    pub fn sample(&self, uv: Vec2, steps: impl FnOnce() -> [Vec2; 2]) -> Vec4 {
        let sampler = Sampler { levels: &self.levels, filter: self.filter, wrap: self.wrap };
        let mipped = self.levels.len() > 1;
        let level =
            if mipped { sampler.level(steps(), Footprint::LargestComponent) + self.bias } else { 0.0 };
        crate::models::counts::add_sample(&sampler, level, self.format);
        sampler.sample(uv, level)
    }
}

fn decode(format: TextureFormat, size: Size, bytes: &[u8]) -> Image {
    if format != TextureFormat::Rgba8 {
        return format.decode(size, bytes, &[]);
    }
    Image::from_fn(size, |x, y| {
        let [a, b, g, r] = bytes.as_chunks().0[tiled(size, x, y)];
        Color::rgba(r, g, b, a)
    })
}
