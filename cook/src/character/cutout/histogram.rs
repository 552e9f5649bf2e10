//! How common each colour is in a part of a picture.

use glam::{IVec3, Vec3, ivec3, vec3};

/// The bins along brightness and each colour difference, and the width of one.
const BINS: IVec3 = ivec3(28, 48, 48);
const WIDTH: Vec3 = vec3(4.0, 1.5, 1.5);

pub struct Histogram {
    shares: Vec<f32>,
}

/// Strong colours share the outer bins, since a plain background is seldom near them.
fn bin(color: Vec3) -> usize {
    let bin = (color / WIDTH + vec3(1.0, BINS.y as f32 / 2.0, BINS.z as f32 / 2.0)).as_ivec3();
    let bin = bin.clamp(IVec3::ONE, BINS - 2);
    ((bin.x * BINS.y + bin.y) * BINS.z + bin.z) as usize
}

impl Histogram {
    /// Counts colours, as brightness and two differences, each with a weight.
    pub fn of(colors: impl Iterator<Item = (Vec3, f32)>) -> Self {
        let mut shares = vec![0.0; BINS.element_product() as usize];
        for (color, weight) in colors {
            shares[bin(color)] += weight;
        }
        for stride in [1, BINS.z, BINS.y * BINS.z].map(|stride| stride as usize) {
            let sharp = shares.clone();
            for index in stride..sharp.len() - stride {
                shares[index] += 0.3 * (sharp[index - stride] + sharp[index + stride]);
            }
        }
        let total = shares.iter().sum::<f32>().max(1.0);
        shares.iter_mut().for_each(|share| *share /= total);
        Self { shares }
    }

    /// The logarithm of how much more common a colour is here than in `other`. It is zero if both hardly have it.
    pub fn odds(&self, other: &Self, color: Vec3) -> f32 {
        const RARE: f32 = 1e-4;
        libm::logf((self.shares[bin(color)] + RARE) / (other.shares[bin(color)] + RARE))
    }
}
