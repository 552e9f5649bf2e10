//! Targets, views, materials and lights as register values.

use glam::{Vec2, Vec3};
use grapnel_hal::*;

use crate::display_list::DisplayList;
use crate::machine::DEPTH_BUFFER;
use crate::resources::PlacedTexture;
use crate::words::{self, Op, float};
use crate::{Address, SCREEN, STRIDE, VIDEO_START};

/// The middle of the GE's 4,096-pixel space, where every viewport is centred.
const MIDDLE: u32 = 2048;

fn rgb(color: Color) -> u32 {
    u32::from_le_bytes(color.with_alpha(0).to_array())
}

fn light_color(color: Vec3) -> u32 {
    rgb(Color::from_vec4(color.extend(0.0)))
}

impl DisplayList {
    /// Sets all that stays the same through a frame, and clears the target.
    pub fn target(&mut self, target: &Target, frame: Address) {
        self.set_row(Op::FRAME_ADDRESS, [frame - VIDEO_START, STRIDE, DEPTH_BUFFER - VIDEO_START, STRIDE]);
        self.set_row(Op::REGION, [0, (SCREEN.height - 1) << 10 | (SCREEN.width - 1)]);
        self.set_row(Op::OTHER_TESTS, [0; 5]);
        self.set_row(Op::WRITE_MASK, [0; 2]);
        self.set_row(Op::DEPTH_BOUNDS, [0, 0xffff]);
        self.set_row(Op::SCREEN_OFFSET, [0; 2]);
        for op in [Op::FRAME_FORMAT, Op::ADDRESS_OFFSET, Op::UV_SOURCE, Op::DITHERING] {
            self.set(op, false);
        }
        self.scissor(target.size.into());

        self.set(Op::CLEAR_MODE, 0x701u32);
        let corner = |x: u32, y: u32| [rgb(target.clear), y << 16 | x, 0xffff];
        let corners =
            self.store::<3, _>([corner(0, 0), corner(target.size.width, target.size.height)].into_iter());
        self.draw(words::RECTANGLES, words::CLEAR_VERTEX, corners, 2, 0);
        self.set(Op::CLEAR_MODE, false);

        if let ColorDepth::Rgb565 { dither } = ColorDepth::DITHERED {
            self.set_row(
                Op::DITHER_ROW,
                dither.map(|row| row.iter().rfold(0, |bits, &step| bits << 4 | step as u32 & 15)),
            );
        }
        for op in [Op::DITHERING, Op::DEPTH_CLIP, Op::TEXTURING, Op::SMOOTH_SHADING] {
            self.set(op, true);
        }
        self.set(Op::TEXTURE_FUNCTION, words::MODULATE_DOUBLED);
        self.set(Op::DEPTH_TEST, words::LESS_OR_EQUAL);
    }

    pub fn scissor(&mut self, Rect { x, y, width, height }: Rect) {
        self.set_row(Op::SCISSOR, [y << 10 | x, (y + height - 1) << 10 | (x + width - 1)]);
    }

    pub fn view(&mut self, view: &View, depth_test: bool) {
        let Rect { x, y, width, height } = view.viewport;
        let half = view.viewport.size().to_vec2() * 0.5;
        let [near, far] = view.depth.slice.map(|end| end * 65_535.0);
        self.set_row(Op::VIEWPORT_SCALE, [half.x, -half.y, (far - near) * 0.5].map(float));
        self.set_row(Op::VIEWPORT_CENTER, [MIDDLE as f32, MIDDLE as f32, (far + near) * 0.5].map(float));
        // The extra sixteenth puts the centre of a pixel where the GE samples it.
        self.set_row(
            Op::SCREEN_OFFSET,
            [(x, width), (y, height)].map(|(start, len)| (MIDDLE - start) * 16 - len * 8 + 1),
        );
        self.scissor(view.viewport);
        self.set(Op::DEPTH_TESTING, depth_test);

        // The GE's clip Z runs from −W.
        let mut rows = view.clip_from_view().transpose();
        rows.z_axis = rows.z_axis * 2.0 - rows.w_axis;
        self.matrix(Op::PROJECTION_NUMBER, 0, &rows.transpose().to_cols_array());
        self.matrix(Op::VIEW_NUMBER, 0, &view.view_from_world.to_cols_array());
    }

    /// Sets all of a material but its texture.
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
        // Whole repeats change nothing, and would use up the float's 16 bits.
        let offset = |offset: f32, wrap| {
            float(if wrap == Wrap::Repeat { offset - offset as i32 as f32 } else { offset })
        };
        self.set_row(
            Op::UV_OFFSET,
            [offset(material.uv_offset.x, material.wrap[0]), offset(material.uv_offset.y, material.wrap[1])],
        );
    }

    pub fn uv_scale(&mut self, scale: Vec2) {
        self.set_row(Op::UV_SCALE, [float(scale.x), float(scale.y)]);
    }

    pub fn texture(&mut self, PlacedTexture { texture, texels, palette }: &PlacedTexture) {
        let indexed = texture.format.is_indexed();
        self.set(Op::TEXTURE_MODE, (texture.levels - 1) << 16 | u32::from(indexed));
        self.set(Op::TEXTURE_FORMAT, if indexed { words::INDEXED8 } else { words::RGBA8 });
        let mut address = *texels;
        for level in 0..texture.levels {
            let (size, n) = (texture.size.mip(level), level as usize);
            let stride = if indexed { size.width.max(16) } else { size.width };
            self.set(Op::TEXTURE_ADDRESS.plus(n), address);
            self.set(Op::TEXTURE_STRIDE.plus(n), address >> 24 << 16 | stride);
            self.set(Op::TEXTURE_SIZE.plus(n), size.height.ilog2() << 8 | size.width.ilog2());
            address += texture.format.level_len(size) as u32;
        }
        if indexed {
            self.set(Op::PALETTE_FORMAT, 0xff << 8 | words::RGBA8);
            self.set_row(Op::PALETTE_ADDRESS, [*palette, palette >> 24 << 16]);
            self.command(Op::LOAD_PALETTE, texture.palette.len() as u32 / 32);
        }
        self.command(Op::TEXTURE_FLUSH, 0);
    }

    pub fn light(&mut self, light: &Light) {
        self.set_row(Op::LIGHT, [1, 1, 0, 0]);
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
