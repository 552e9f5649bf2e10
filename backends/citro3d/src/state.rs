//! The registers for a frame, a target, a view and a material.

use grapnel_hal::*;

use crate::commands::Commands;
use crate::depth::{HazeSource, Projection, fog_table};
use crate::programs::{CONSTANT_VALUES, CONSTANTS, Component, GRID, Program, Programs, style_rows};
use crate::resources::PlacedTexture;
use crate::words::{Reg, short_float};
use crate::{Address, Buffers, MAIN_START, turned};

// A combiner's sources.
pub(crate) const VERTEX: u32 = 0x0;
pub(crate) const TEXTURE0: u32 = 0x3;
const TEXTURE1: u32 = 0x4;
const CONSTANT: u32 = 0xe;
const PREVIOUS: u32 = 0xf;
// Its operations.
const REPLACE: u32 = 0;
const MODULATE: u32 = 1;
const INTERPOLATE: u32 = 4;
/// Gives a combiner's colour and alpha the same setting.
const BOTH: u32 = 0x1_0001;
const PASS_THROUGH: [u32; 5] = [PREVIOUS * BOTH, 0, REPLACE, 0, 0];

// Blend factors.
const ZERO: u32 = 0;
const ONE: u32 = 1;
const ALPHA: u32 = 6;
const INVERSE_ALPHA: u32 = 7;
// Tests, switched on.
const AT_MOST: u32 = 5 << 4 | 1;
const AT_LEAST: u32 = 7 << 4 | 1;

impl Commands {
    /// Starts a frame: loads the programs, in libctru's order, and switches off each unit that is not used.
    pub fn start_frame(&mut self, programs: &Programs) {
        let outputs = programs.outputs();
        let last_output = outputs.len() as u32 - 1;
        self.begin();
        self.write_bytes(Reg::START_DRAW_FUNC0, 0b0001, 1);
        self.write_bytes(Reg::GEOSTAGE_CONFIG, 0b1011, 0);
        self.write_bytes(Reg::GEOSTAGE_CONFIG2, 0b0011, 0);
        self.write_bytes(Reg::VSH_COM_MODE, 0b0001, 0);
        self.stream([Reg::VSH_CODETRANSFER_CONFIG, Reg::VSH_CODETRANSFER_DATA], 0, &programs.assembled.code);
        self.write(Reg::VSH_CODETRANSFER_END, 1);
        self.stream([Reg::VSH_OPDESCS_CONFIG, Reg::VSH_OPDESCS_DATA], 0, &programs.assembled.descriptors);
        self.write_bytes(Reg::PRIMITIVE_CONFIG, 0b0001, last_output);
        self.set::<7>(
            Reg::SH_OUTMAP,
            core::array::from_fn(|n| outputs.get(n).copied().unwrap_or(0x1f1f_1f1f)),
        );
        for (reg, value) in [
            (Reg::VSH_OUTMAP_MASK, (2 << last_output) - 1),
            (Reg::VSH_OUTMAP_TOTAL1, last_output),
            (Reg::VSH_OUTMAP_TOTAL2, last_output),
            (Reg::SH_OUTMAP_TOTAL, last_output + 1),
            // Interpolate depth, colour and two pairs of texture coordinates, and any divisor of the first pair.
            (Reg::SH_OUTATTR_MODE, 1),
            (Reg::SH_OUTATTR_CLOCK, 0x303 | u32::from(programs.styles.contains(Features::AFFINE)) << 16),
            (Reg::GSH_MISC0, 0),
            (Reg::GSH_MISC1, 0),
            (Reg::GSH_INPUTBUFFER_CONFIG, 0xa000_0000),
            (Reg::ATTRIBBUFFERS_LOC, MAIN_START >> 3),
            (Reg::FRAGOP_CLIP, 0),
            (Reg::TEXUNIT0_SHADOW, 1),
            (Reg::LIGHTING_ENABLE0, 0),
            (Reg::LIGHTING_ENABLE1, 1),
            (Reg::STENCIL_TEST, 0),
            (Reg::EARLYDEPTH_TEST2, 0),
        ] {
            self.write(reg, value);
        }
        self.write_bytes(Reg::EARLYDEPTH_TEST1, 0b0001, 0);
        // Blending, rather than a logic operation.
        self.write_bytes(Reg::COLOR_OPERATION, 0b0111, 0xe4_0100);
        self.set(Reg::OTHER_ATTRIBBUFFERS, [0; 33]);
        for &stage in &Reg::TEXENVS[2..] {
            self.set(stage, PASS_THROUGH);
        }
        self.set_uniforms(CONSTANTS, [CONSTANT_VALUES]);
        if !programs.styles.is_empty() {
            self.set_uniforms(GRID, style_rows(&Style::PLAIN, Size::default()));
        }
    }

    pub fn bind_target(&mut self, buffers: Buffers, size: Size) {
        let sides = 1 << 24 | (size.height - 1) << 12 | size.width;
        self.buffer = size;
        self.write(Reg::FRAMEBUFFER_INVALIDATE, 1);
        self.set(Reg::DEPTHBUFFER_LOC, [buffers.depth >> 3, buffers.color >> 3, sides]);
        self.set(Reg::RENDERBUF_DIM, [sides]);
        // Depth with stencil, then RGBA8.
        self.set(Reg::DEPTHBUFFER_FORMAT, [3, 2]);
        self.set(Reg::FRAMEBUFFER_BLOCK32, [0]);
        self.set(Reg::BUFFER_ACCESS, [0xf, 0xf, 0x3, 0x3]);
    }

    /// Empties the GPU's pixel cache into the target, if that has been drawn on.
    pub fn flush_target(&mut self) {
        if core::mem::take(&mut self.unflushed) {
            for reg in [Reg::FRAMEBUFFER_FLUSH, Reg::FRAMEBUFFER_INVALIDATE, Reg::EARLYDEPTH_CLEAR] {
                self.write(reg, 1);
            }
        }
    }

    pub fn viewport(&mut self, viewport: Rect, scissor: Rect) {
        let Rect { x, y, width, height } = turned(viewport, self.buffer);
        let [across, up] = [width, height]
            .map(|side| [short_float(side as f32 / 2.0, 16), short_float(2.0 / side as f32, 23) << 1]);
        self.set(Reg::VIEWPORT_SIZE, [across[0], across[1], up[0], up[1]]);
        self.set(Reg::VIEWPORT_XY, [y << 16 | x]);
        let Rect { x, y, width, height } = turned(scissor, self.buffer);
        self.set(Reg::SCISSORTEST, [3, y << 16 | x, (y + height - 1) << 16 | (x + width - 1)]);
    }

    pub fn depth_map(&mut self, projection: &Projection) {
        self.set(Reg::DEPTHMAP_ENABLE, [u32::from(!projection.times_w)]);
        self.set(
            Reg::DEPTHMAP_RANGE,
            [projection.scale, projection.offset].map(|value| short_float(value, 16)),
        );
    }

    pub fn fog_table(&mut self, curve: HazeCurve, depth: DepthRange) {
        if self.fog.replace((curve, depth)) != self.fog {
            self.stream([Reg::FOG_LUT_INDEX, Reg::FOG_LUT_DATA], 0, &fog_table(curve, depth));
        }
    }

    /// Chooses a program and points it at its vertices.
    pub fn program(&mut self, program: Program, vertices: Address) {
        let (mut formats, mut order, mut stride) = (0, 0, 0);
        for (input, &(component, count)) in (0..).zip(program.inputs) {
            formats |= ((count - 1) << 2 | component as u32) << (input * 4);
            order |= input << (input * 4);
            stride += count
                * match component {
                    Component::I8 | Component::U8 => 1,
                    Component::I16 => 2,
                    Component::F32 => 4,
                };
        }
        let count = program.inputs.len() as u32;
        self.set(Reg::VSH_ENTRYPOINT, [0x7fff_0000 | program.entry]);
        let unused = 0xfff >> count << count;
        if self.set(Reg::ATTRIBBUFFERS_FORMAT, [formats, (count - 1) << 28 | unused << 16]) {
            self.write_bytes(Reg::VSH_INPUTBUFFER_CONFIG, 0b1011, 0xa000_0000 | (count - 1));
            self.write(Reg::VSH_NUM_ATTR, count - 1);
            self.set(Reg::VSH_ATTRIBUTES_PERMUTATION, [order, 0]);
        }
        self.set(Reg::ATTRIBBUFFER0, [vertices - MAIN_START, order, count << 28 | stride << 16]);
    }

    /// Sets what happens to a fragment once it has its colour.
    pub fn merge(&mut self, material: &Material, tests_depth: bool) {
        let (own, picture) = match material.blend {
            Blend::Opaque | Blend::CutOut => (ONE, ZERO),
            Blend::Blended => (ALPHA, INVERSE_ALPHA),
            Blend::Additive => (ALPHA, ONE),
        };
        let cull = match material.cull {
            Cull::None => 0,
            Cull::Front => 1,
            Cull::Back => 2,
        };
        let writes = if tests_depth && material.blend.writes_depth() { 0x1f } else { 0x0f };
        self.set(Reg::FACECULLING_CONFIG, [cull]);
        self.set(Reg::BLEND_FUNC, [(picture << 4 | own) * 0x0101_0000]);
        self.set(
            Reg::FRAGOP_ALPHA_TEST,
            [if material.blend == Blend::CutOut { 128 << 8 | AT_LEAST } else { 0 }],
        );
        self.set(Reg::DEPTH_COLOR_MASK, [writes << 8 | if tests_depth { AT_MOST } else { 0 }]);
    }

    /// Sets how a fragment gets its colour: from a texture, if any, the vertices and then haze. The texture's
    /// coordinates may be `divided` by a third.
    pub fn shade(
        &mut self,
        material: &Material,
        texture: Option<&PlacedTexture>,
        ramp: &PlacedTexture,
        haze: Option<(Haze, HazeSource)>,
        divided: bool,
    ) {
        let (sources, operation) =
            if texture.is_some() { (VERTEX << 4 | TEXTURE0, MODULATE) } else { (VERTEX, REPLACE) };
        // The last doubles the colour, and leaves alpha.
        self.set(Reg::TEXENV0, [sources * BOTH, 0, operation * BOTH, 0, 1]);

        let (mut fog_mode, mut stage) = (0, PASS_THROUGH);
        if let Some((Haze { color, curve }, source)) = haze {
            let color = u32::from_le_bytes(color.with_alpha(0).to_array());
            if source == HazeSource::Table {
                fog_mode = 5;
                self.set(Reg::FOG_COLOR, [color]);
            } else {
                let red_or_alpha = if matches!(curve, HazeCurve::Linear { .. }) { 4 } else { 2 };
                let sources = PREVIOUS << 16 | TEXTURE1 << 8 | PREVIOUS << 4 | CONSTANT;
                stage = [sources, red_or_alpha << 8, INTERPOLATE, color, 0];
            }
        }
        self.set(Reg::TEXENV1, stage);
        if self.changes(Reg::TEXENV_UPDATE_BUFFER, [fog_mode]) {
            self.write_bytes(Reg::TEXENV_UPDATE_BUFFER, 0b0111, fog_mode);
        }

        let clamped = Material { wrap: [Wrap::Clamp; 2], ..Material::default() };
        let ramp = (stage != PASS_THROUGH).then_some(ramp);
        let changed = texture.is_some_and(|texture| self.texture(0, texture, material, divided))
            | ramp.is_some_and(|ramp| self.texture(1, ramp, &clamped, false));
        let units = 1 << 12 | u32::from(ramp.is_some()) << 1 | u32::from(texture.is_some());
        if self.changes(Reg::TEXUNIT_CONFIG, [units]) | changed {
            // The cache is cleared by a write of its own, after the units are set.
            self.write_bytes(Reg::TEXUNIT_CONFIG, 0b1011, units);
            self.write_bytes(Reg::TEXUNIT_CONFIG, 0b0100, 1 << 16);
        }
    }

    /// After [`Self::shade`], gives each fragment the colour of one source as it is.
    pub fn show_only(&mut self, source: u32) {
        self.set(Reg::TEXENV0, [source * BOTH, 0, REPLACE, 0, 0]);
    }

    /// Binds a texture to a unit, and returns whether anything changed.
    fn texture(&mut self, unit: usize, texture: &PlacedTexture, material: &Material, divided: bool) -> bool {
        let filter = match material.filter {
            Filter::Nearest => 0,
            Filter::Bilinear => 0b110,
            Filter::Trilinear => 1 << 24 | 0b110,
        };
        let [u, v] = material.wrap.map(|wrap| if wrap == Wrap::Repeat { 2 } else { 0 });
        let levels = (texture.levels - 1) << 16 | (material.mip_bias * 256.0) as i32 as u32 & 0x1fff;
        let sides = texture.size.width << 16 | texture.size.height;
        let kind = if divided { 3 << 28 } else { 0 };
        let [first, format] = Reg::TEXUNITS[unit];
        self.set(first, [0, sides, kind | filter | u << 12 | v << 8, levels, texture.address >> 3])
            | self.set(format, [texture.format])
    }
}
