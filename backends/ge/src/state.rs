//! Targets, views, materials and lights as register values.

use glam::{Vec2, Vec3};
use grapnel_hal::*;

use crate::display_list::DisplayList;
use crate::machine::{CANVAS, CANVAS_SIDE, DEPTH_BUFFER};
use crate::projection::Projection;
use crate::resources::PlacedTexture;
use crate::words::{self, Op, float};
use crate::{Address, SCREEN, STRIDE, VIDEO_START};

/// The middle of the GE's 4,096-pixel space, where every viewport is centred.
const MIDDLE: u32 = 2048;

fn rgb(color: Color) -> u32 {
    u32::from_le_bytes(color.with_alpha(0).to_array())
}

/// A [`words::PIXEL_VERTEX`] at the greatest depth.
fn pixel_vertex([x, y]: [u32; 2], [u, v]: [u32; 2], color: Color) -> [u32; 4] {
    [v << 16 | u, rgb(color), y << 16 | x, 0xffff]
}

fn light_color(color: Vec3) -> u32 {
    rgb(Color::from_vec4(color.extend(0.0)))
}

impl DisplayList {
    /// Sets all that stays the same through a frame, and clears what the views are drawn on.
    pub fn target(&mut self, pass: Pass, frame: Address) {
        self.set_row(Op::REGION, [0, (SCREEN.height - 1) << 10 | (SCREEN.width - 1)]);
        self.set_row(Op::OTHER_TESTS, [0; 5]);
        self.set_row(Op::WRITE_MASK, [0; 2]);
        self.set_row(Op::DEPTH_BOUNDS, [0, 0xffff]);
        self.set(Op::FRAME_FORMAT, words::RGB565);
        self.set(Op::ADDRESS_OFFSET, 0u32);
        let buffer = if pass.canvas.is_some() { (CANVAS, CANVAS_SIDE) } else { (frame, STRIDE) };
        self.clear(buffer, pass.drawn_size(), pass.target.clear, words::CLEAR_COLOR | words::CLEAR_DEPTH);

        let nibbles = |row: [i8; 4]| row.iter().rfold(0, |bits, &step| bits << 4 | step as u32 & 15);
        self.set_row(Op::DITHER_ROW, Canvas::DITHER.map(nibbles));
        for op in [Op::DITHERING, Op::DEPTH_CLIP, Op::TEXTURING, Op::SMOOTH_SHADING] {
            self.set(op, true);
        }
        self.set(Op::TEXTURE_FUNCTION, words::MODULATE_DOUBLED);
        self.set(Op::DEPTH_TEST, words::LESS_OR_EQUAL);
    }

    /// Turns to a buffer with this stride, and fills some of it. Dither is left off.
    fn clear(&mut self, (buffer, stride): (Address, u32), size: Size, color: Color, mode: u32) {
        self.set_row(Op::FRAME_ADDRESS, [buffer - VIDEO_START, stride, DEPTH_BUFFER - VIDEO_START, stride]);
        self.set_row(Op::SCREEN_OFFSET, [0; 2]);
        self.set(Op::DITHERING, false);
        self.scissor(size.into());
        self.set(Op::CLEAR_MODE, mode);
        let corners =
            self.data.copy(&[[0, 0], [size.width, size.height]].map(|at| pixel_vertex(at, [0, 0], color)));
        self.vertices(words::PIXEL_VERTEX, corners);
        self.draw(words::RECTANGLES, 2);
        self.set(Op::CLEAR_MODE, false);
    }

    /// Copies the canvas to the frame buffer, in strips that suit the texture cache.
    pub fn enlarge(&mut self, canvas: &Canvas, target: Size, frame: Address) {
        const STRIP: u32 = 32;
        let (area, Canvas { size, scale, .. }) = (canvas.area(target), *canvas);
        self.clear((frame, STRIDE), target, Color::BLACK, words::CLEAR_COLOR);
        self.scissor(area);
        self.material(&Material { filter: Filter::Nearest, ..Material::default() }, None);
        self.set_row(Op::TEXTURE_MODE, [0, words::RGB565]);
        self.level(0, CANVAS, Size::new(CANVAS_SIDE, CANVAS_SIDE), CANVAS_SIDE);
        self.command(Op::TEXTURE_FLUSH, 0);
        self.set(Op::DEPTH_TESTING, false);
        self.set(Op::TEXTURE_FUNCTION, words::REPLACE);

        let corner =
            |x: u32, y: u32| pixel_vertex([area.x + x * scale, area.y + y * scale], [x, y], Color::WHITE);
        let count = size.width.div_ceil(STRIP);
        let strips = self.data.store(count as usize, |strips| {
            for (left, strip) in (0..).step_by(STRIP as usize).zip(strips) {
                *strip = [corner(left, 0), corner(size.width.min(left + STRIP), size.height)];
            }
        });
        self.vertices(words::PIXEL_VERTEX, strips);
        self.draw(words::RECTANGLES, count * 2);
        self.set(Op::DITHERING, true);
        self.set(Op::TEXTURE_FUNCTION, words::MODULATE_DOUBLED);
    }

    pub fn scissor(&mut self, Rect { x, y, width, height }: Rect) {
        self.set_row(Op::SCISSOR, [y << 10 | x, (y + height - 1) << 10 | (x + width - 1)]);
    }

    pub fn view(&mut self, view: &View, projection: &Projection, depth_test: bool) {
        let Rect { x, y, width, height } = view.viewport;
        let scale = projection.viewport_scale;
        let [near, far] = view.depth.slice.map(|end| end * 65_535.0);
        self.set_row(Op::VIEWPORT_SCALE, [scale.x, scale.y, (far - near) * 0.5].map(float));
        self.set_row(Op::VIEWPORT_CENTER, [MIDDLE as f32, MIDDLE as f32, (far + near) * 0.5].map(float));
        // The extra sixteenth puts the centre of a pixel where the GE samples it.
        self.set_row(
            Op::SCREEN_OFFSET,
            [(x, width), (y, height)].map(|(start, len)| (MIDDLE - start) * 16 - len * 8 + 1),
        );
        self.scissor(view.viewport);
        self.set(Op::DEPTH_TESTING, depth_test);
        self.matrix(Op::PROJECTION_NUMBER, 0, projection.matrix.to_cols_array());
        self.matrix(Op::VIEW_NUMBER, 0, view.view_from_world.to_cols_array());
    }

    /// Sets all of a material but its texture and its offset.
    pub fn material(&mut self, material: &Material, haze: Option<Haze>) {
        self.set(Op::CULLING, material.cull != Cull::None);
        if material.cull != Cull::None {
            self.set(Op::KEEP_CLOCKWISE, material.cull == Cull::Front);
        }
        self.set(Op::DEPTH_READ_ONLY, !material.blend.writes_depth());
        self.set(Op::ALPHA_TESTING, material.blend != Blend::Opaque);
        if material.blend != Blend::Opaque {
            // Dither would mark the picture even where alpha is zero.
            let least = if material.blend == Blend::CutOut { 128 } else { 1 };
            self.set(Op::ALPHA_TEST, 0xff << 16 | least << 8 | words::GREATER_OR_EQUAL);
        }
        self.set(Op::BLENDING, !material.blend.writes_depth());
        match material.blend {
            Blend::Opaque | Blend::CutOut => {}
            Blend::Blended => self.set(Op::BLEND_FACTORS, words::INVERSE_ALPHA << 4 | words::ALPHA),
            Blend::Additive => {
                self.set(Op::BLEND_FACTORS, words::FIXED << 4 | words::ALPHA);
                self.set(Op::BLEND_FIXED.plus(1), rgb(Color::WHITE));
            }
        }

        self.set(Op::FOG, haze.is_some());
        if let Some(Haze { color, curve: HazeCurve::Linear { start, end } }) = haze {
            self.set_row(Op::FOG_END, [float(end), float(1.0 / (end - start)), rgb(color)]);
        }

        let filter: u32 = match material.filter {
            Filter::Nearest => 0x004,
            Filter::Bilinear => 0x105,
            Filter::Trilinear => 0x107,
        };
        self.set(Op::TEXTURE_FILTER, filter);
        let [clamp_u, clamp_v] = material.wrap.map(|wrap| u32::from(wrap == Wrap::Clamp));
        self.set(Op::TEXTURE_CLAMP, clamp_v << 8 | clamp_u);
        self.set(Op::MIP_BIAS, (((material.mip_bias * 16.0 + 128.5) as i32 - 128) as u32) << 16);
    }

    pub fn uv_map(&mut self, scale: Vec2, offset: Vec2) {
        self.set_row(Op::UV_SCALE, [scale.x, scale.y, offset.x, offset.y].map(float));
    }

    pub fn texture(&mut self, PlacedTexture { texture, addresses: [texels, palette], copy }: &PlacedTexture) {
        let indexed = texture.format.is_indexed();
        self.set(Op::TEXTURE_MODE, (texture.levels - 1) << 16 | u32::from(indexed));
        self.set(Op::TEXTURE_FORMAT, if indexed { words::INDEXED8 } else { words::RGBA8 });
        let mut address = copy.as_ref().map_or(*texels, |copy| copy.start);
        for level in 0..texture.levels {
            let size = texture.size.mip(level);
            self.level(level as usize, address, size, if indexed { size.width.max(16) } else { size.width });
            address += texture.format.level_len(size) as u32;
        }
        if indexed {
            self.set(Op::PALETTE_FORMAT, 0xff << 8 | words::RGBA8);
            self.set_row(Op::PALETTE_ADDRESS, [*palette, palette >> 24 << 16]);
            self.command(Op::LOAD_PALETTE, texture.palette.len() as u32 / 32);
        }
        self.command(Op::TEXTURE_FLUSH, 0);
    }

    fn level(&mut self, level: usize, address: Address, size: Size, stride: u32) {
        self.set(Op::TEXTURE_ADDRESS.plus(level), address);
        self.set(Op::TEXTURE_STRIDE.plus(level), address >> 24 << 16 | stride);
        self.set(Op::TEXTURE_SIZE.plus(level), size.height.ilog2() << 8 | size.width.ilog2());
    }

    pub fn light(&mut self, light: &Light) {
        self.set_row(Op::LIGHT, [1, 1, 0, 0]);
        self.set(Op::UV_LIGHTS, 0x100u32);
        self.set(Op::REVERSE_NORMALS, false);
        self.set_row(Op::MATERIAL_FROM_VERTEX, [0b011, 0]);
        self.set_row(Op::AMBIENT_COLOR, [light_color(light.ambient), 0xff, 0]);
        for (n, beam) in light.beams.iter().enumerate() {
            self.set(Op::LIGHT_TYPE.plus(n), 0u32);
            self.set_row(Op::LIGHT_POSITION.plus(n * 3), beam.direction.to_array().map(float));
            self.set_row(Op::LIGHT_COLOR.plus(n * 3), [0, light_color(beam.color)]);
        }
    }
}
