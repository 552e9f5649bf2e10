//! From a triangle in clip space to the frame and depth buffers.

use std::rc::Rc;

use grapnel_ge::words::{self, Op};
use grapnel_ge::{Address, VIDEO_START};
use grapnel_hal::glam::{UVec2, Vec2, Vec3, Vec4};
use grapnel_hal::{Color, Cull, Filter, Footprint, Image, Rect, TextureFormat, Wrap};
use grapnel_soft::triangle::{ClipVertex, Corner, Fragment, Raster, Sampler, clip};

use super::Fault;
use super::disassemble::name;
use super::registers::Registers;
use super::vertices::{ATTRIBUTES, Pixel};
use crate::models::counts;

/// Where a draw may write.
pub struct Buffers {
    pub frame: Address,
    pub depth: Address,
    stride: u32,
    pub scissor: Rect,
}

impl Buffers {
    pub fn new(registers: &Registers) -> Result<Self, Fault> {
        let [frame, stride, depth, depth_stride] = registers.row(Op::FRAME_ADDRESS)?;
        Fault::require(
            stride == depth_stride && stride.is_multiple_of(64),
            "the buffers' strides differ or are not whole tiles",
        )?;
        Fault::require((frame | depth).is_multiple_of(8192), "a buffer is not aligned to 8 KiB")?;
        for op in
            (0..5).map(|n| Op::OTHER_TESTS.plus(n)).chain([Op::FRAME_FORMAT, Op::WRITE_MASK, Op::REGION])
        {
            registers.expect(op, 0)?;
        }
        let corner = |op| registers.get(op).map(|bits| (bits & 0x3ff, bits >> 10 & 0x3ff));
        let ((x, y), last, region) =
            (corner(Op::SCISSOR)?, corner(Op::SCISSOR.plus(1))?, corner(Op::REGION.plus(1))?);
        let (end_x, end_y) = (last.0.min(region.0) + 1, last.1.min(region.1) + 1);
        Fault::require(end_x <= stride, "the scissor is wider than the buffers")?;
        let scissor = Rect::new(x, y, end_x.saturating_sub(x), end_y.saturating_sub(y));
        let buffers = Self { frame: VIDEO_START + frame, depth: VIDEO_START + depth, stride, scissor };
        Fault::require(
            frame.abs_diff(depth) as usize >= buffers.len(),
            "the frame and depth buffers overlap",
        )?;
        Ok(buffers)
    }

    /// The bytes of each buffer down to the scissor's last row.
    pub fn len(&self) -> usize {
        ((self.scissor.y + self.scissor.height) * self.stride * 2) as usize
    }

    /// Where a pixel lies in the frame buffer and the depth buffer, in 16-bit steps from the start of video memory.
    fn places(&self, x: u32, y: u32) -> [usize; 2] {
        [self.frame, self.depth].map(|buffer| ((buffer - VIDEO_START) / 2 + y * self.stride + x) as usize)
    }

    /// Fills a rectangle: its colours from where each pixel's centre lies in it, from 0 to 1, and perhaps its depths.
    pub fn fill(
        &self,
        video: &mut [[u8; 2]],
        [from, to]: [&Pixel; 2],
        depths: bool,
        color: impl Fn(Vec2) -> [u8; 2],
    ) {
        let [first, end] =
            [from, to].map(|corner| UVec2::new(corner.position[0].into(), corner.position[1].into()));
        let Rect { x, y, width, height } = self.scissor;
        for y in first.y.max(y)..end.y.min(y + height) {
            for x in first.x.max(x)..end.x.min(x + width) {
                let [frame, depth] = self.places(x, y);
                video[frame] = color(((UVec2::new(x, y) - first).as_vec2() + 0.5) / (end - first).as_vec2());
                if depths {
                    video[depth] = to.position[2].to_le_bytes();
                }
            }
        }
    }
}

/// Cuts channels from 0 to 255 to 5-6-5, red lowest.
pub fn narrow(color: Vec3) -> [u8; 2] {
    let [r, g, b] = color.round().to_array().map(|channel| u16::from(channel as u8));
    (r >> 3 | g >> 2 << 5 | b >> 3 << 11).to_le_bytes()
}

/// The registers that decide a triangle's pixels.
pub struct Pipeline {
    buffers: Buffers,
    scale: Vec3,
    center: Vec3,
    offset: Vec2,
    depth_clip: bool,
    depth_bounds: [u32; 2],
    cull: Cull,
    levels: Rc<[Image]>,
    format: TextureFormat,
    filter: Filter,
    wrap: [Wrap; 2],
    mip_bias: f32,
    least_alpha: f32,
    fog_color: Option<Vec3>,
    depth_test: bool,
    depth_write: bool,
    /// The picture's factor, if it is fixed rather than one minus alpha.
    blend: Option<Option<Vec3>>,
    dither: [u32; 4],
}

impl Pipeline {
    pub fn new(
        registers: &Registers,
        buffers: Buffers,
        levels: Rc<[Image]>,
        format: TextureFormat,
    ) -> Result<Self, Fault> {
        let unknown = |op| Fault::Unknown(name(op));
        registers.expect(Op::SMOOTH_SHADING, 1)?;
        registers.expect(Op::TEXTURE_FUNCTION, words::MODULATE_DOUBLED)?;
        let depth_test = registers.on(Op::DEPTH_TESTING)?;
        if depth_test {
            registers.expect(Op::DEPTH_TEST, words::LESS_OR_EQUAL)?;
        }
        let mip_bias = registers.get(Op::MIP_BIAS)?;
        Fault::require(mip_bias & 3 == 0, "the model picks mip levels only automatically")?;
        let alpha_test =
            registers.on(Op::ALPHA_TESTING)?.then(|| registers.get(Op::ALPHA_TEST)).transpose()?;
        let blend = registers.on(Op::BLENDING)?.then(|| registers.get(Op::BLEND_FACTORS)).transpose()?;
        let clamp = registers.get(Op::TEXTURE_CLAMP)?;
        Ok(Self {
            buffers,
            scale: registers.floats(Op::VIEWPORT_SCALE)?.into(),
            center: registers.floats(Op::VIEWPORT_CENTER)?.into(),
            offset: registers.row(Op::SCREEN_OFFSET)?.map(|offset| (offset & 0xffff) as f32).into(),
            depth_clip: registers.on(Op::DEPTH_CLIP)?,
            depth_bounds: registers.row(Op::DEPTH_BOUNDS)?,
            cull: match registers.on(Op::CULLING)? {
                false => Cull::None,
                true if registers.on(Op::KEEP_CLOCKWISE)? => Cull::Front,
                true => Cull::Back,
            },
            levels,
            format,
            filter: match registers.get(Op::TEXTURE_FILTER)? {
                0x004 => Filter::Nearest,
                0x105 => Filter::Bilinear,
                0x107 => Filter::Trilinear,
                _ => return Err(unknown(Op::TEXTURE_FILTER)),
            },
            wrap: [clamp, clamp >> 8].map(|bits| if bits & 1 == 1 { Wrap::Clamp } else { Wrap::Repeat }),
            mip_bias: f32::from((mip_bias >> 16) as i8) / 16.0,
            least_alpha: match alpha_test.map(u32::to_le_bytes) {
                None => 0.0,
                Some([comparison, reference, 0xff, _])
                    if u32::from(comparison) == words::GREATER_OR_EQUAL =>
                {
                    reference.into()
                }
                Some(_) => return Err(unknown(Op::ALPHA_TEST)),
            },
            fog_color: registers.on(Op::FOG)?.then(|| registers.color(Op::FOG_COLOR)).transpose()?,
            depth_test,
            // With the test off, depth is not written either.
            depth_write: depth_test && !registers.on(Op::DEPTH_READ_ONLY)?,
            blend: match blend.map(|factors| (factors & 15, factors >> 4)) {
                None => None,
                Some((words::ALPHA, words::INVERSE_ALPHA)) => Some(None),
                Some((words::ALPHA, words::FIXED)) => {
                    Some(Some(registers.color(Op::BLEND_FIXED.plus(1))? / 255.0))
                }
                Some(_) => return Err(unknown(Op::BLEND_FACTORS)),
            },
            dither: if registers.on(Op::DITHERING)? { registers.row(Op::DITHER_ROW)? } else { [0; 4] },
        })
    }

    /// Draws what the hardware would of a triangle, which is often less than a desktop GPU would.
    pub fn triangle(&self, video: &mut [[u8; 2]], triangle: [ClipVertex<ATTRIBUTES>; 3]) {
        let beyond = |sign: f32| {
            triangle.iter().filter(|v| v.position.z / v.position.w * sign >= 1.0 + 1.0 / 32_768.0).count()
        };
        let (beyond_near, beyond_far) = (beyond(-1.0), beyond(1.0));
        let dropped =
            if self.depth_clip { beyond_near == 3 || beyond_far == 3 } else { beyond_near + beyond_far > 0 };
        let past_the_band = |vertex: &ClipVertex<ATTRIBUTES>| {
            vertex.position.z > -vertex.position.w && self.corner(vertex).is_none()
        };
        if dropped || triangle.iter().any(past_the_band) {
            return;
        }
        let raster = Raster { subpixel_bits: 4, cull: self.cull, ..Raster::new(self.buffers.scissor) };
        for part in clip(triangle, &[Vec4::new(0.0, 0.0, 1.0, 1.0)]).triangles() {
            if let [Some(a), Some(b), Some(c)] = part.map(|vertex| self.corner(&vertex)) {
                raster.draw(&[a, b, c], |fragment| self.fragment(video, fragment));
            }
        }
    }

    /// A vertex on the screen, unless it lies outside the 4,096-pixel space.
    fn corner(&self, vertex: &ClipVertex<ATTRIBUTES>) -> Option<Corner<ATTRIBUTES>> {
        let inverse_w = 1.0 / vertex.position.w;
        let at = vertex.position.truncate() * inverse_w * self.scale + self.center;
        // Pixels are sampled at 7/16, which is a half once everything has moved by a sixteenth.
        let position = ((at.truncate() * 16.0 + 0.375).floor() - self.offset + 1.0) / 16.0;
        let corner = Corner {
            position,
            depth: at.z.clamp(0.0, 65_535.0).floor(),
            inverse_w,
            attributes: vertex.attributes,
        };
        [at.x, at.y].iter().all(|pixels| (0.0..4096.0).contains(pixels)).then_some(corner)
    }

    fn fragment(&self, video: &mut [[u8; 2]], fragment: &Fragment<ATTRIBUTES>) {
        counts::add_fragment();
        let [frame_place, depth_place] = self.buffers.places(fragment.x, fragment.y);
        let depth = fragment.depth(0) as u16;
        let in_bounds = (self.depth_bounds[0]..=self.depth_bounds[1]).contains(&depth.into());
        if !in_bounds || self.depth_test && depth > u16::from_le_bytes(video[depth_place]) {
            return;
        }
        let sampler = Sampler { levels: &self.levels, filter: self.filter, wrap: self.wrap };
        let level = match self.levels.len() {
            1 => 0.0,
            _ => {
                sampler
                    .level(fragment.derivatives().map(|step| Vec2::from_slice(&step)), Footprint::AlongAxes)
                    + self.mip_bias
            }
        };
        counts::add_sample(&sampler, level, self.format);
        let texel = sampler.sample(Vec2::from_slice(&fragment.perspective()), level);
        let [_, _, r, g, b, a, fog] = fragment.linear();
        let alpha = (texel.w * a).round();
        if alpha < self.least_alpha {
            return;
        }
        let mut color = (texel.truncate() * Vec3::new(r, g, b) * 2.0).min(Vec3::splat(255.0));
        if let Some(fog_color) = self.fog_color {
            color = fog_color.lerp(color, fog.clamp(0.0, 1.0));
        }
        if let Some(fixed) = self.blend {
            let picture =
                Color::from_rgb565(u16::from_le_bytes(video[frame_place])).swapped().to_vec3() * 255.0;
            color = color * (alpha / 255.0) + picture * fixed.unwrap_or(Vec3::splat(1.0 - alpha / 255.0));
        }
        let dither = ((self.dither[fragment.y as usize % 4] >> (fragment.x % 4 * 4) << 4) as i8) >> 4;
        video[frame_place] = narrow(color + f32::from(dither));
        if self.depth_write {
            video[depth_place] = depth.to_le_bytes();
        }
    }
}
