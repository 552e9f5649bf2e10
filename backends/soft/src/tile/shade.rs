//! Colours fragments, 16 at a time, whichever triangles they belong to.

use grapnel_hal::{Blend, Filter, Footprint, HazeSampling, Precision};

use super::planes::{Attribute, clear_air};
use super::*;
use crate::frame::Look;
use crate::texture::{Footing, PackedTexture};

/// Vectors whose texels are located before any is read. Short loops let the processor overlap cache misses.
const GROUP: usize = 16;

/// What is known of 16 fragments between the two loops.
#[derive(Clone, Copy, Zeroable)]
struct Located {
    w: Stored,
    /// In the finer mip level, and in the coarser one.
    footings: [Footing; 2],
    /// The share of the coarser level.
    coarser: Stored,
    has_coarser: bool,
}

#[derive(Zeroable)]
pub struct Shading([Located; GROUP]);

struct Shader<'a> {
    look: Look,
    precision: Precision,
    planes: &'a Planes,
    texture: Option<&'a PackedTexture>,
}

/// The pixels and triangles of 16 fragments.
struct Fragments<S: Simd> {
    x: Floats<S>,
    y: Floats<S>,
    triangles: Window<S>,
}

impl<S: Simd> Fragments<S> {
    #[inline(always)]
    fn new(simd: S, stored: &Stored) -> Self {
        let words = stored.ints(simd);
        let starts = each!(quarter in 4 => (stored.0[quarter * 4] >> 16) as usize % MOST_TRIANGLES);
        Self { x: channel(words, 0), y: channel(words, 1), triangles: Window::new(words >> 16, starts) }
    }

    #[inline(always)]
    fn on(&self, [origin, across, down]: [Floats<S>; 3]) -> Floats<S> {
        origin + across * self.x + down * self.y
    }

    #[inline(always)]
    fn value(&self, planes: &Planes, attribute: Attribute) -> Floats<S> {
        self.on(planes.read(attribute, &self.triangles))
    }
}

impl Shading {
    /// Replaces each fragment with its colour.
    #[inline(never)]
    pub(super) fn shade(&mut self, job: &Job, look: &Look, planes: &Planes, fragments: &mut [Stored]) {
        let texture = look.material.texture.map(|texture| &job.frame.resources.textures[texture]);
        let shader = Shader { look: *look, precision: *job.frame.precision, planes, texture };
        // Squared footprints are scaled by the bias, twice over.
        let bias = libm::exp2f(2.0 * look.material.mip_bias);
        for group in fragments.chunks_mut(GROUP) {
            shader.locate_all(job.frame.level, group, bias, &mut self.0);
            shader.color_all(job.frame.level, group, &self.0);
        }
    }
}

impl Shader<'_> {
    #[inline(never)]
    fn locate_all(&self, level: Level, group: &[Stored], bias: f32, located: &mut [Located]) {
        dispatch!(level, simd => for (fragments, located) in group.iter().zip(located) {
            self.locate(&Fragments::new(simd, fragments), bias, located);
        });
    }

    #[inline(never)]
    fn color_all(&self, level: Level, group: &mut [Stored], located: &[Located]) {
        dispatch!(level, simd => for (fragments, located) in group.iter_mut().zip(located) {
            *fragments = Stored::of(self.color(&Fragments::new(simd, fragments), located));
        });
    }

    #[inline(always)]
    fn locate<S: Simd>(&self, at: &Fragments<S>, bias: f32, located: &mut Located) {
        let (simd, material) = (at.x.simd, &self.look.material);
        let inverse_w = self.planes.read(Attribute::InverseW, &at.triangles);
        // With several samples a pixel's centre may lie outside its triangle, even beyond the horizon.
        let w = 1.0 / at.on(inverse_w).max(1e-7);
        located.w = Stored::of(w);
        let Some(texture) = self.texture else { return };
        let planes = each!(axis in 2 => self.planes.read(Attribute::UV[axis], &at.triangles));
        let uv = each!(axis in 2 => at.on(planes[axis]) * w);
        let texel = texture.wrapped(uv, material.wrap);
        let smooth = material.filter != Filter::Nearest;

        let mut level = Ints::splat(simd, 0);
        located.has_coarser = false;
        if texture.levels > 1 {
            // The steps in U and V, over W and squared, in widths of the texture.
            let aspect = texture.size.height as f32 / texture.size.width as f32;
            let [across, down] = each!(way in 2 => {
                let [u, v] = each!(axis in 2 => planes[axis][way + 1] - uv[axis] * inverse_w[way + 1]);
                let (u, v) = (u * u, v * v * (aspect * aspect));
                if self.precision.footprint == Footprint::Length { u + v } else { u.max(v) }
            });
            let squared = across.max(down) * (w * w) * (bias * texture.size.width.pow(2) as f32);
            let last = texture.levels as i32 - 1;
            if material.filter == Filter::Trilinear {
                let exact = (log2(squared) * 0.5).max(0.0).min(last as f32);
                level = exact.to_int();
                let coarser = exact - floats(level);
                located.coarser = Stored::of(coarser);
                located.has_coarser = coarser.simd_gt(0.0).any_true();
                if located.has_coarser {
                    located.footings[1] = texture.locate(texel, (level + 1).min(last), material.wrap, true);
                }
            } else {
                // Half the exponent, rounded.
                level = ((squared.bitcast::<Ints<S>>() - (126 << 23)) >> 24).max(0).min(last);
            }
        }
        located.footings[0] = texture.locate(texel, level, material.wrap, smooth);
    }

    #[inline(always)]
    fn color<S: Simd>(&self, at: &Fragments<S>, located: &Located) -> Ints<S> {
        let simd = at.x.simd;
        let (w, with_alpha) = (located.w.floats(simd), self.look.material.blend != Blend::Opaque);
        let mut texel = [Floats::splat(simd, PackedTexture::WHITE); 4];
        if let Some(texture) = self.texture {
            texel = texture.filter(simd, &located.footings[0], with_alpha);
            if located.has_coarser {
                let coarser = texture.filter(simd, &located.footings[1], with_alpha);
                texel = each!(i in 4 => mix(texel[i], coarser[i], located.coarser.floats(simd)));
            }
        }
        let scale = if self.precision.perspective_color { w } else { Floats::splat(simd, 1.0) };
        let mut color = each!(i in 3 => self.tinted(at, texel[i] * scale, i));
        if let Some(haze) = self.look.haze {
            let clear = unit(if self.look.haze_follows_w(&self.precision) {
                clear_air(haze.curve, w)
            } else {
                let value = at.value(self.planes, Attribute::Haze);
                match self.precision.haze {
                    HazeSampling::PerPixel => clear_air(haze.curve, value),
                    HazeSampling::PerVertex => value * w,
                    HazeSampling::ScreenLinear => value,
                }
            });
            color =
                each!(i in 3 => mix(Floats::splat(simd, haze.color.to_array()[i].into()), color[i], clear));
        }
        let alpha = match with_alpha {
            true => rounded(self.tinted(at, texel[3] * scale, 3)) << 24,
            false => Ints::splat(simd, OPAQUE),
        };
        pack(color, alpha)
    }

    #[inline(always)]
    fn tinted<S: Simd>(&self, at: &Fragments<S>, texel: Floats<S>, channel: usize) -> Floats<S> {
        (texel * at.value(self.planes, Attribute::COLOR[channel])).max(0.0).min(255.0)
    }
}

/// Exact at powers of two, and within 0.008 between them.
#[inline(always)]
fn log2<S: Simd>(values: Floats<S>) -> Floats<S> {
    const ONE: i32 = 1 << 23;
    let bits = values.bitcast::<Ints<S>>() - 127 * ONE;
    let fraction = floats(bits & (ONE - 1)) / ONE as f32;
    floats(bits) / ONE as f32 + fraction * (1.0 - fraction) * 0.3466
}
