//! Reads a mip chain, a texel at a time.

use glam::{Vec2, Vec4};
use grapnel_hal::{Filter, Footprint, Image, Wrap};

/// A mip chain and how to read it.
#[derive(Clone, Copy, Debug)]
pub struct Sampler<'a> {
    /// At least one, largest first.
    pub levels: &'a [Image],
    /// How texels and levels are mixed.
    pub filter: Filter,
    /// Along U, then V.
    pub wrap: [Wrap; 2],
}

impl Sampler<'_> {
    /// The mip level, unclamped, of a pixel whose texture coordinates change by `steps` across and down.
    pub fn level(&self, steps: [Vec2; 2], footprint: Footprint) -> f32 {
        let [across, down] = steps.map(|step| step * self.levels[0].size().to_vec2());
        match footprint {
            Footprint::Length => libm::log2f(across.length().max(down.length())),
            Footprint::LargestComponent => libm::log2f(across.abs().max(down.abs()).max_element()),
            Footprint::Octagonal => {
                let length = |step: Vec2| step.abs().max_element() + step.abs().min_element() * (11.0 / 32.0);
                let diagonal = length(across + down).max(length(across - down)) * (11.0 / 16.0);
                libm::log2f(length(across).max(length(down)).max(diagonal))
            }
            // A float's bits are its logarithm, as straight lines between powers of two.
            Footprint::AlongAxes => across.x.abs().max(down.y.abs()).to_bits() as f32 / 8_388_608.0 - 127.0,
        }
    }

    /// The colour at `uv` and mip `level`, with channels from 0 to 1.
    pub fn sample(&self, uv: Vec2, level: f32) -> Vec4 {
        let level = if level > 0.0 { level.min((self.levels.len() - 1) as f32) } else { 0.0 };
        let nearest = &self.levels[(level + 0.5) as usize];
        match self.filter {
            Filter::Nearest => self.texel(nearest, (uv * nearest.size().to_vec2()).floor()),
            Filter::Bilinear => self.bilinear(nearest, uv),
            Filter::Trilinear => {
                let finer = self.bilinear(&self.levels[level as usize], uv);
                finer.lerp(self.bilinear(&self.levels[level.ceil() as usize], uv), level.fract())
            }
        }
    }

    fn bilinear(&self, image: &Image, uv: Vec2) -> Vec4 {
        let at = uv * image.size().to_vec2() - 0.5;
        let corner = at.floor();
        let share = at - corner;
        let row = |left: Vec2| self.texel(image, left).lerp(self.texel(image, left + Vec2::X), share.x);
        row(corner).lerp(row(corner + Vec2::Y), share.y)
    }

    fn texel(&self, image: &Image, at: Vec2) -> Vec4 {
        let place = |at: f32, side: u32, wrap| match wrap {
            Wrap::Repeat => (at as i32).rem_euclid(side as i32) as u32,
            Wrap::Clamp => (at as i32).clamp(0, side as i32 - 1) as u32,
        };
        let size = image.size();
        image[(place(at.x, size.width, self.wrap[0]), place(at.y, size.height, self.wrap[1]))].to_vec4()
    }
}
