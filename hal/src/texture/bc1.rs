//! BC1 blocks: two 5-6-5 end colours, and two bits for each of 16 texels.

use glam::Vec3;

use crate::Color;

/// The four colours that a block's texels choose from.
pub(super) fn colors(block: &[u8; 8]) -> [Color; 4] {
    ramp([u16::from_le_bytes([block[0], block[1]]), u16::from_le_bytes([block[2], block[3]])])
}

/// Ends in falling order give four colours; otherwise three and a hole.
fn ramp(ends: [u16; 2]) -> [Color; 4] {
    let [first, second] = ends.map(Color::from_rgb565);
    let mix = |a: u16, b: u16| {
        let (first, second) = (first.to_array(), second.to_array());
        Color::from(core::array::from_fn(|i| {
            ((u16::from(first[i]) * a + u16::from(second[i]) * b) / (a + b)) as u8
        }))
    };
    if ends[0] > ends[1] {
        [first, second, mix(2, 1), mix(1, 2)]
    } else {
        [first, second, mix(1, 1), Color::default()]
    }
}

/// Starts from the two texels farthest apart, then refits the ends by least squares while that helps.
/// Texels under half alpha become holes.
pub(super) fn encode(texels: &[Color; 16]) -> [u8; 8] {
    let points = texels.map(|texel| (texel.a >= 128).then(|| texel.to_vec3()));
    let farthest_from = |from: Vec3| {
        let by_distance = |a: &Vec3, b: &Vec3| a.distance_squared(from).total_cmp(&b.distance_squared(from));
        points.into_iter().flatten().max_by(by_distance).unwrap_or(from)
    };
    let first = farthest_from(farthest_from(Vec3::ZERO));
    let mut best = Fit::new(&points, [first, farthest_from(first)]);
    for _ in 0..4 {
        match best.refitted(&points) {
            Some(fit) if fit.error < best.error => best = fit,
            _ => break,
        }
    }
    let choices = best.choices.iter().rev().fold(0u64, |bits, &choice| bits << 2 | choice as u64);
    (u64::from(best.ends[0]) | u64::from(best.ends[1]) << 16 | choices << 32).to_le_bytes()
}

/// A block's solid texels; `None` is a hole.
type Points = [Option<Vec3>; 16];

struct Fit {
    ends: [u16; 2],
    choices: [usize; 16],
    error: f32,
}

impl Fit {
    fn new(points: &Points, ends: [Vec3; 2]) -> Self {
        let mut ends = ends.map(|end| Color::from_vec4(end.extend(1.0)).to_rgb565());
        if (ends[0] > ends[1]) == points.contains(&None) {
            ends.reverse();
        }
        let colors = ramp(ends).map(Color::to_vec3);
        let solid = if ends[0] > ends[1] { 4 } else { 3 };
        let mut error = 0.0;
        let choices = points.map(|point| {
            let Some(point) = point else { return 3 };
            let distances = colors[..solid].iter().map(|color| color.distance_squared(point));
            let (choice, distance) =
                distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
            error += distance;
            choice
        });
        Self { ends, choices, error }
    }

    /// The ends that best suit these choices, unless they leave the ends undetermined.
    fn refitted(&self, points: &Points) -> Option<Self> {
        let shares =
            if self.ends[0] > self.ends[1] { [1.0, 0.0, 2.0 / 3.0, 1.0 / 3.0] } else { [1.0, 0.0, 0.5, 0.0] };
        let (mut aa, mut ab, mut bb, mut ap, mut bp) = (0.0f32, 0.0, 0.0, Vec3::ZERO, Vec3::ZERO);
        for (point, choice) in points.iter().zip(self.choices) {
            let Some(point) = *point else { continue };
            let (a, b) = (shares[choice], 1.0 - shares[choice]);
            (aa, ab, bb, ap, bp) = (aa + a * a, ab + a * b, bb + b * b, ap + point * a, bp + point * b);
        }
        let determinant = aa * bb - ab * ab;
        (determinant > 1e-3)
            .then(|| Self::new(points, [ap * bb - bp * ab, bp * aa - ap * ab].map(|end| end / determinant)))
    }
}
