//! From a triangle in clip space to the colour and depth buffers.

use grapnel_citro3d::words::{FOG_ENTRIES, Reg};
use grapnel_citro3d::{FAR_DEPTH, tiled};
use grapnel_hal::glam::{Vec2, Vec4};
use grapnel_hal::{Cull, Rect, Size};
use grapnel_soft::triangle::{Corner, FRUSTUM, Fragment, Raster, clip};

use super::registers::{Registers, unknown, widened};
use super::textures::Unit;
use super::vertices::{Shaded, VARYINGS};
use super::{Fault, require};

/// Z runs from −W to 0.
const PLANES: [Vec4; 6] = [
    Vec4::new(0.0, 0.0, 1.0, 1.0),
    Vec4::new(0.0, 0.0, -1.0, 0.0),
    FRUSTUM[2],
    FRUSTUM[3],
    FRUSTUM[4],
    FRUSTUM[5],
];

/// Red, green, blue and alpha, from 0 to 255.
type Channels = [u32; 4];

fn channels(word: u32) -> Channels {
    word.to_le_bytes().map(u32::from)
}

fn rounded(color: Vec4) -> Channels {
    (color * 255.0 + 0.5).to_array().map(|channel| (channel as u32).min(255))
}

/// `a × share + b × (1 − share)`, in 255ths.
fn mix(a: u32, b: u32, share: u32) -> u32 {
    (a * share + b * (255 - share) + 127) / 255
}

/// What one channel of a combiner stage computes.
#[derive(Clone, Copy)]
struct Combiner {
    /// Each argument's place in a fragment's sources, and its channel there.
    arguments: [(usize, usize); 3],
    operation: u32,
    shift: u32,
}

/// A fragment's sources: its vertices' colour, two texels, the stage's constant and the stage before.
const SOURCES: [u32; 5] = [0x0, 0x3, 0x4, 0xe, 0xf];

struct Stage {
    combiners: Vec<Combiner>,
    constant: Channels,
}

impl Stage {
    /// `None` for a stage that changes nothing.
    fn new(registers: &Registers, first: Reg, units: &[Option<Unit>; 2]) -> Result<Option<Self>, Fault> {
        let [sources, operands, operations, constant, scales] = registers.row(first)?;
        if [sources & 0xf_000f, operands, operations, scales] == [0xf_000f, 0, 0, 0] {
            return Ok(None);
        }
        let mut combiners = Vec::new();
        for channel in 0..4 {
            let half = |word: u32, alpha_at: u32| if channel == 3 { word >> alpha_at } else { word };
            let operation = half(operations, 16) & 15;
            let count =
                [0, 1, 4].iter().position(|&known| known == operation).ok_or_else(|| unknown(first))? + 1;
            let mut arguments = [(0, 0); 3];
            for (n, argument) in arguments[..count].iter_mut().enumerate() {
                let source = SOURCES.iter().position(|&known| known == half(sources, 16) >> (n * 4) & 15);
                *argument = match (source, half(operands, 12) >> (n * 4) & 15) {
                    (Some(source), 0) => (source, channel),
                    (Some(source), 2) if channel < 3 => (source, 3),
                    (Some(source), 4) if channel < 3 => (source, 0),
                    _ => return Err(unknown(first)),
                };
                let off = matches!(argument.0, 1 | 2) && units[argument.0 - 1].is_none();
                require(!off, "a combiner reads a texture unit that is off")?;
            }
            combiners.push(Combiner { arguments, operation, shift: half(scales, 16) & 3 });
        }
        Ok(Some(Self { combiners, constant: channels(constant) }))
    }

    /// Each result is rounded to 8 bits before it is scaled.
    fn apply(&self, sources: &mut [Channels; 5]) {
        sources[3] = self.constant;
        sources[4] = std::array::from_fn(|channel| {
            let Combiner { arguments, operation, shift } = self.combiners[channel];
            let [a, b, c] = arguments.map(|(source, channel)| sources[source][channel]);
            let result = match operation {
                0 => a,
                1 => mix(a, 0, b),
                _ => mix(a, b, c),
            };
            (result << shift).min(255)
        });
    }
}

/// How a fragment's depth is found and used.
struct Depth {
    scale: f32,
    offset: f32,
    times_w: bool,
}

/// The registers that decide a triangle's pixels.
pub struct Pipeline {
    buffer: Size,
    raster: Raster,
    half: Vec2,
    centre: Vec2,
    units: [Option<Unit>; 2],
    stages: Vec<Stage>,
    least_alpha: u32,
    /// `None` if nothing needs it.
    depth: Option<Depth>,
    tests_depth: bool,
    writes_depth: bool,
    fog: Option<(Channels, Vec<u32>)>,
    /// The factors of the fragment and of the picture.
    blend: [u32; 2],
}

impl Pipeline {
    pub fn new(
        registers: &Registers,
        buffer: Size,
        units: [Option<Unit>; 2],
        fog_table: &[Option<u32>; FOG_ENTRIES],
    ) -> Result<Self, Fault> {
        registers.expect(&[
            (Reg::FRAGOP_CLIP, !0, 0),
            (Reg::EARLYDEPTH_TEST1, 0xff, 0),
            (Reg::EARLYDEPTH_TEST2, !0, 0),
            (Reg::LIGHTING_ENABLE0, !0, 0),
            (Reg::LIGHTING_ENABLE1, !0, 1),
            (Reg::COLOR_OPERATION, 0xff_ffff, 0xe4_0100),
            (Reg::STENCIL_TEST, 1, 0),
            (Reg::SCISSORTEST, !0, 3),
            (Reg::BLEND_FUNC, 0xffff, 0),
            (Reg::DEPTH_COLOR_MASK, 0xf00, 0xf00),
        ])?;
        let [width, per_width, height, per_height] = registers.row(Reg::VIEWPORT_SIZE)?;
        let half = Vec2::new(widened(width, 16), widened(height, 16));
        let inverse = Vec2::new(widened(per_width >> 1, 23), widened(per_height >> 1, 23));
        require(
            (half * inverse).abs_diff_eq(Vec2::ONE, 1e-4),
            "the viewport's sides and their inverses disagree",
        )?;
        let corner = |bits: u32| [bits & 0x3ff, bits >> 16 & 0x3ff];
        let [_, [x, y], [last_x, last_y]] = registers.row(Reg::SCISSORTEST)?.map(corner);
        let scissor = Rect::new(x, y, (last_x + 1).saturating_sub(x), (last_y + 1).saturating_sub(y));
        require(scissor.is_inside(buffer), "the scissor is empty or leaves the buffers")?;
        // The rasteriser's Y runs the other way, which swaps the windings.
        let cull =
            [Cull::None, Cull::Back, Cull::Front].get(registers.get(Reg::FACECULLING_CONFIG)? as usize);
        let cull = *cull.ok_or_else(|| unknown(Reg::FACECULLING_CONFIG))?;

        // Whether a test is on; the model knows one comparison for each.
        let test = |reg, comparison: u32| match registers.bits(reg, 0xff)? {
            bits if bits & 1 == 0 || bits >> 4 == comparison => Ok(bits & 1 == 1),
            _ => Err(unknown(reg)),
        };
        let (tests_alpha, tests_depth) = (test(Reg::FRAGOP_ALPHA_TEST, 7)?, test(Reg::DEPTH_COLOR_MASK, 5)?);
        let writes_depth = registers.bits(Reg::DEPTH_COLOR_MASK, 0x1000)? != 0;
        let fog = match registers.bits(Reg::TEXENV_UPDATE_BUFFER, 0xff_ffff)? {
            0 => None,
            5 => {
                let table = fog_table.iter().copied().collect::<Option<_>>();
                let table =
                    table.ok_or(Fault::Rule("fog is on, and this frame has not loaded its whole table"))?;
                Some((channels(registers.get(Reg::FOG_COLOR)?), table))
            }
            _ => return Err(unknown(Reg::TEXENV_UPDATE_BUFFER)),
        };
        let depth = (tests_depth || writes_depth || fog.is_some()).then(|| {
            let [scale, offset] = registers.row(Reg::DEPTHMAP_RANGE)?.map(|bits| widened(bits, 16));
            Ok(Depth { scale, offset, times_w: registers.get(Reg::DEPTHMAP_ENABLE)? == 0 })
        });
        let factors = registers.get(Reg::BLEND_FUNC)?;
        let blend = [factors >> 16 & 15, factors >> 20 & 15];
        if !blend.iter().all(|factor| matches!(factor, 0 | 1 | 6 | 7)) {
            return Err(unknown(Reg::BLEND_FUNC));
        }
        let stages =
            Reg::TEXENVS.iter().filter_map(|&first| Stage::new(registers, first, &units).transpose());
        Ok(Self {
            buffer,
            raster: Raster { subpixel_bits: 4, cull, ..Raster::new(scissor) },
            half,
            centre: Vec2::from(corner(registers.get(Reg::VIEWPORT_XY)?).map(|pixels| pixels as f32)) + half,
            stages: stages.collect::<Result<_, _>>()?,
            units,
            least_alpha: if tests_alpha { registers.bits(Reg::FRAGOP_ALPHA_TEST, 0xff00)? >> 8 } else { 0 },
            depth: depth.transpose()?,
            tests_depth,
            writes_depth,
            fog,
            blend,
        })
    }

    pub fn triangle(&self, buffers: &mut [&mut [[u8; 4]]; 2], triangle: [Shaded; 3]) {
        let outside = triangle.map(|vertex| {
            PLANES.iter().fold(0, |bits, plane| bits << 1 | u8::from(plane.dot(vertex.position) < 0.0))
        });
        let mut draw = |part: [Shaded; 3]| {
            self.raster
                .draw(&part.map(|vertex| self.corner(&vertex)), |fragment| self.fragment(buffers, fragment));
        };
        match outside {
            [0, 0, 0] => draw(triangle),
            [a, b, c] if a & b & c == 0 => clip(triangle, &PLANES).triangles().for_each(draw),
            _ => {}
        }
    }

    fn corner(&self, &Shaded { position, attributes }: &Shaded) -> Corner<VARYINGS> {
        let unit = position.truncate() / position.w;
        Corner {
            position: unit.truncate() * self.half + self.centre,
            depth: unit.z,
            inverse_w: position.w.recip(),
            attributes,
        }
    }

    fn fragment(&self, [colors, depths]: &mut [&mut [[u8; 4]]; 2], fragment: &Fragment<VARYINGS>) {
        crate::models::counts::add_fragment();
        let place = tiled(self.buffer, fragment.x, fragment.y);
        let depth = self.depth.as_ref().map_or(0.0, |map| {
            let mapped = f64::from(fragment.depth(0)) * f64::from(map.scale) + f64::from(map.offset);
            (if map.times_w { mapped / f64::from(fragment.inverse_w()) } else { mapped }).clamp(0.0, 1.0)
        });
        let stored_depth = (depth * f64::from(FAR_DEPTH)) as u32;
        if self.tests_depth && stored_depth > u32::from_le_bytes(depths[place]) {
            return;
        }

        let varyings = fragment.perspective();
        let mut sources = [rounded(Vec4::from_slice(&varyings)); 5];
        for (n, unit) in self.units.iter().enumerate().filter_map(|(n, unit)| Some((n, unit.as_ref()?))) {
            let pair = |varyings: [f32; VARYINGS]| Vec2::from_slice(&varyings[4 + 2 * n..]);
            let divisor =
                |varyings: [f32; VARYINGS], otherwise| if unit.divides { varyings[8] } else { otherwise };
            let uv = pair(varyings) / divisor(varyings, 1.0);
            let step = |step| (pair(step) - uv * divisor(step, 0.0)) / divisor(varyings, 1.0);
            sources[1 + n] = rounded(unit.sample(uv, || fragment.derivatives().map(step)));
        }
        self.stages.iter().for_each(|stage| stage.apply(&mut sources));
        let mut color = sources[4];
        if color[3] < self.least_alpha {
            return;
        }
        if let Some((fog, table)) = &self.fog {
            let along = depth as f32 * FOG_ENTRIES as f32;
            let entry = (along as usize).min(FOG_ENTRIES - 1);
            let (value, step) = (table[entry] >> 13 & 0x7ff, (table[entry] << 19) as i32 >> 19);
            let clarity = ((value as f32 + step as f32 * (along - entry as f32)) / 2047.0).clamp(0.0, 1.0);
            (0..3).for_each(|n| color[n] = mix(color[n], fog[n], (clarity * 255.0 + 0.5) as u32));
        }

        let [own, kept] = self.blend.map(|factor| match factor {
            0 | 1 => factor * 255,
            6 => color[3],
            _ => 255 - color[3],
        });
        // Alpha is first in memory.
        for (byte, channel) in colors[place].iter_mut().rev().zip(color) {
            *byte = ((channel * own + u32::from(*byte) * kept + 127) / 255).min(255) as u8;
        }
        if self.writes_depth {
            depths[place] = stored_depth.to_le_bytes();
        }
    }
}
