//! Colours fragments, 16 at a time, whichever triangles they belong to.

use grapnel_hal::{Blend, Filter, Footprint, HazeSampling, Material, Precision};

use super::planes::{Attribute, clear_air};
use super::*;
use crate::frame::Look;
use crate::texture::{Footing, PackedTexture};

/// Vectors that go through each of several short loops together. The processor overlaps the turns of a short loop
/// better, and texels can be asked for a loop before they are read.
const GROUP: usize = 16;

/// What is known of 16 fragments between the loops.
#[derive(Clone, Copy, Zeroable)]
struct Progress {
    w: Stored,
    /// Floats, and later [`PackedTexture::wrapped`].
    uv: [Stored; 2],
    /// The [`Shader::footprint`], and later the mip level, not rounded.
    level: Stored,
    /// In the finer mip level, and in the coarser one.
    footings: [Footing; 2],
    /// The share of the coarser level.
    coarser: Stored,
    /// The vertex colour, as [`Attribute::COLOR`].
    tint: [Stored; 4],
    clear_air: Stored,
    has_coarser: bool,
}

#[derive(Zeroable)]
pub struct Shading([Progress; GROUP]);

struct Shader<'a> {
    look: Look,
    precision: Precision,
    planes: &'a Planes,
    texture: Option<&'a PackedTexture>,
    haze_color: [f32; 3],
}

/// The pixels and triangles of 16 fragments.
struct Fragments<S: Simd> {
    /// The column, the row, then 16 bits of triangle.
    words: Ints<S>,
    x: Floats<S>,
    y: Floats<S>,
    triangles: Window,
}

impl<S: Simd> Fragments<S> {
    #[inline(always)]
    fn new(simd: S, stored: &Stored) -> Self {
        let words = stored.ints(simd);
        let starts = each!(quarter in 4 => (stored.0[quarter * 4] >> 16) as usize % LANES);
        Self {
            words,
            x: channel(words, 0),
            y: channel(words, 1),
            triangles: Window::among_first(words >> 16, starts),
        }
    }

    #[inline(always)]
    fn on(&self, [origin, across, down]: [Floats<S>; 3]) -> Floats<S> {
        origin + across * self.x + down * self.y
    }

    /// The steps in U and V to the next pixel across and the next one down, in units of which there are `sides`
    /// to the texture. As on a GPU, they are taken from the top left of the 2 × 2 block that holds the pixel.
    #[inline(always)]
    fn steps(
        &self,
        uv: [[Floats<S>; 3]; 2],
        inverse_w: [Floats<S>; 3],
        sides: [f32; 2],
    ) -> [[Floats<S>; 2]; 2] {
        let block = Self { x: channel(self.words & 0xfe, 0), y: channel(self.words & 0xfe00, 1), ..*self };
        let (here, own) = (block.on(inverse_w), each!(axis in 2 => block.on(uv[axis])));
        // Over a common denominator, one division serves both differences.
        let next = each!(way in 2 => here + inverse_w[way + 1]);
        let common = 1.0 / (here * next[0] * next[1]).abs().max(1e-24);
        each!(way in 2 => {
            let scale = next[1 - way] * common;
            each!(axis in 2 => (uv[axis][way + 1] * here - own[axis] * inverse_w[way + 1]) * sides[axis] * scale)
        })
    }

    #[inline(always)]
    fn plane(&self, planes: &Planes, attribute: Attribute) -> [Floats<S>; 3] {
        planes.read(self.x.simd, attribute, &self.triangles)
    }

    #[inline(always)]
    fn value(&self, planes: &Planes, attribute: Attribute) -> Floats<S> {
        self.on(self.plane(planes, attribute))
    }
}

impl Shading {
    /// Replaces each fragment with its colour.
    #[inline(never)]
    pub(super) fn shade(&mut self, job: &Job, look: &Look, planes: &Planes, fragments: &mut [Stored]) {
        let texture = look.material.texture.map(|texture| &job.frame.resources.textures[texture]);
        let haze_color =
            look.haze.map_or([0.0; 3], |haze| [haze.color.r, haze.color.g, haze.color.b].map(f32::from));
        let shader = Shader { look: *look, precision: *job.frame.precision, planes, texture, haze_color };
        let level = job.frame.level;
        for group in fragments.chunks_mut(GROUP) {
            let all = &mut self.0[..group.len()];
            dispatch!(level, simd => for (fragments, progress) in group.iter().zip(&mut *all) {
                shader.measure(&Fragments::new(simd, fragments), progress);
            });
            if let Some(texture) = texture {
                dispatch!(level, simd => for progress in &mut *all {
                    shader.choose_level(simd, texture, progress);
                });
                dispatch!(level, simd => for progress in &mut *all {
                    shader.locate(simd, texture, progress);
                });
            }
            dispatch!(level, simd => for (fragments, progress) in group.iter().zip(&mut *all) {
                shader.prefetch(progress);
                shader.tint(&Fragments::new(simd, fragments), progress);
            });
            dispatch!(level, simd => for (fragments, progress) in group.iter_mut().zip(&*all) {
                *fragments = Stored::of(shader.color(simd, progress));
            });
        }
    }
}

impl Shader<'_> {
    #[inline(always)]
    fn measure<S: Simd>(&self, at: &Fragments<S>, progress: &mut Progress) {
        let mut inverse_w = at.plane(self.planes, Attribute::InverseW);
        // With several samples a pixel's centre may lie outside its triangle, even beyond the horizon.
        let mut w = 1.0 / at.on(inverse_w).max(1e-7);
        progress.w = Stored::of(w);
        let Some(texture) = self.texture else { return };
        if self.look.affine.is_some() {
            inverse_w = at.plane(self.planes, Attribute::Weight);
            w = 1.0 / at.on(inverse_w).max(1e-7);
        }
        let planes = each!(axis in 2 => at.plane(self.planes, Attribute::UV[axis]));
        progress.uv = each!(axis in 2 => Stored::of(at.on(planes[axis]) * w));
        if texture.last_level > 0 {
            progress.level = Stored::of(self.footprint(at.steps(planes, inverse_w, texture.sides.into())));
        }
    }

    /// Also turns the coordinates into fractions of a texel.
    #[inline(always)]
    fn choose_level<S: Simd>(&self, simd: S, texture: &PackedTexture, progress: &mut Progress) {
        let texel =
            texture.wrapped(each!(axis in 2 => progress.uv[axis].floats(simd)), self.look.material.wrap);
        progress.uv = each!(axis in 2 => Stored::of(texel[axis]));
        progress.level = match texture.last_level {
            0 => Stored::default(),
            last => Stored::of(self.mip_level(progress.level.floats(simd)).max(0.0).min(last as f32)),
        };
    }

    #[inline(always)]
    fn locate<S: Simd>(&self, simd: S, texture: &PackedTexture, progress: &mut Progress) {
        let Material { filter, wrap, .. } = self.look.material;
        let texel = each!(axis in 2 => progress.uv[axis].ints(simd));
        let (exact, last) = (progress.level.floats(simd), texture.last_level);
        let level = if filter == Filter::Trilinear { exact } else { exact + 0.5 }.to_int();
        progress.footings[0] = texture.locate(texel, level, wrap, filter != Filter::Nearest);
        let coarser = exact - floats(level);
        progress.has_coarser = filter == Filter::Trilinear && coarser.simd_gt(0.0).any_true();
        if progress.has_coarser {
            progress.coarser = Stored::of(coarser);
            progress.footings[1] = texture.locate(texel, (level + 1).min(last), wrap, true);
        }
    }

    /// The texels that a pixel spans: squared, except for [`Footprint::AlongAxes`].
    #[inline(always)]
    fn footprint<S: Simd>(&self, [across, down]: [[Floats<S>; 2]; 2]) -> Floats<S> {
        match self.precision.footprint {
            Footprint::Length => {
                (across[0] * across[0] + across[1] * across[1]).max(down[0] * down[0] + down[1] * down[1])
            }
            Footprint::LargestComponent => {
                let largest = across[0].abs().max(across[1].abs()).max(down[0].abs().max(down[1].abs()));
                largest * largest
            }
            Footprint::Octagonal => {
                let ([a, b], [c, d]) = (across, down);
                let diagonal = octagonal(a + c, b + d).max(octagonal(a - c, b - d)) * (11.0 / 16.0);
                let longest = octagonal(a, b).max(octagonal(c, d)).max(diagonal);
                longest * longest
            }
            Footprint::AlongAxes => across[0].abs().max(down[1].abs()),
        }
    }

    #[inline(always)]
    fn mip_level<S: Simd>(&self, footprint: Floats<S>) -> Floats<S> {
        if self.precision.footprint == Footprint::AlongAxes {
            return rough_log2(footprint) + self.look.material.mip_bias;
        }
        // With the bias inside, the nearest level changes at powers of two, where the rough logarithm is exact.
        let squared = footprint * self.look.squared_bias;
        if self.look.material.filter == Filter::Trilinear {
            log2(squared) * 0.5
        } else {
            rough_log2(squared) * 0.5
        }
    }

    #[inline(always)]
    fn prefetch(&self, progress: &Progress) {
        let Some(texture) = self.texture else { return };
        texture.prefetch(&progress.footings[0]);
        if progress.has_coarser {
            texture.prefetch(&progress.footings[1]);
        }
    }

    #[inline(always)]
    fn tint<S: Simd>(&self, at: &Fragments<S>, progress: &mut Progress) {
        let w = progress.w.floats(at.x.simd);
        let scale = if self.precision.perspective_color { w } else { Floats::splat(w.simd, 1.0) };
        [progress.tint[0], progress.tint[1], progress.tint[2]] =
            each!(i in 3 => Stored::of(at.value(self.planes, Attribute::COLOR[i]) * scale));
        if self.look.material.blend != Blend::Opaque {
            progress.tint[3] = Stored::of(at.value(self.planes, Attribute::Alpha) * scale);
        }
        let Some(haze) = self.look.haze else { return };
        progress.clear_air = Stored::of(unit(if self.look.haze_follows_w(&self.precision) {
            clear_air(haze.curve, w)
        } else {
            let value = at.value(self.planes, Attribute::Haze);
            match self.precision.haze {
                HazeSampling::PerPixel => clear_air(haze.curve, value),
                HazeSampling::PerVertex => value * w,
                HazeSampling::ScreenLinear => value,
            }
        }));
    }

    #[inline(always)]
    fn color<S: Simd>(&self, simd: S, progress: &Progress) -> Ints<S> {
        let with_alpha = self.look.material.blend != Blend::Opaque;
        let mut texel = [Floats::splat(simd, PackedTexture::WHITE); 4];
        if let Some(texture) = self.texture {
            texel = texture.filter(simd, &progress.footings[0], with_alpha);
            if progress.has_coarser {
                let coarser = texture.filter(simd, &progress.footings[1], with_alpha);
                texel = each!(i in 4 => mix(texel[i], coarser[i], progress.coarser.floats(simd)));
            }
        }
        let mut color = each!(i in 3 => tinted(texel[i], &progress.tint[i]));
        if self.look.haze.is_some() {
            let clear_air = progress.clear_air.floats(simd);
            color = each!(i in 3 => mix(Floats::splat(simd, self.haze_color[i]), color[i], clear_air));
        }
        let alpha = match with_alpha {
            true => rounded(tinted(texel[3], &progress.tint[3])) << 24,
            false => Ints::splat(simd, OPAQUE),
        };
        pack(color, alpha)
    }
}

#[inline(always)]
fn tinted<S: Simd>(texel: Floats<S>, tint: &Stored) -> Floats<S> {
    (texel * tint.floats(texel.simd)).max(0.0).min(255.0)
}

/// Exact at powers of two, and straight between them.
#[inline(always)]
fn rough_log2<S: Simd>(values: Floats<S>) -> Floats<S> {
    floats(values.bitcast::<Ints<S>>() - 1f32.to_bits() as i32) / MANTISSA as f32
}

/// Within 0.008.
#[inline(always)]
fn log2<S: Simd>(values: Floats<S>) -> Floats<S> {
    let fraction = floats(values.bitcast::<Ints<S>>() & (MANTISSA - 1)) / MANTISSA as f32;
    rough_log2(values) + fraction * (1.0 - fraction) * 0.3466
}

/// The unit of a float's exponent, in its bits.
const MANTISSA: i32 = 1 << 23;

/// The length that [`Footprint::Octagonal`] uses.
#[inline(always)]
fn octagonal<S: Simd>(u: Floats<S>, v: Floats<S>) -> Floats<S> {
    u.abs().max(v.abs()) + u.abs().min(v.abs()) * (11.0 / 32.0)
}
