//! Interpolation, statistics and colours.

use glam::{FloatExt, Vec2, Vec3, vec3};
use image::Rgb;

/// How far `value` has come from `from` to `to`, from 0 to 1.
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    if from == to { f32::from(value >= to) } else { ((value - from) / (to - from)).clamp(0.0, 1.0) }
}

/// As [`ramp`], starting and ending at rest.
pub fn ease(from: f32, to: f32, value: f32) -> f32 {
    let share = ramp(from, to, value);
    share * share * (3.0 - 2.0 * share)
}

/// The value at `x` of straight lines through `keys`, which are in order of x.
pub fn linear(keys: &[(f32, f32)], x: f32) -> f32 {
    keys.windows(2).fold(keys[0].1, |value, pair| value.lerp(pair[1].1, ramp(pair[0].0, pair[1].0, x)))
}

/// The value at `x` of a smooth curve through `keys`. It rests at its ends and wherever it turns back.
pub fn smooth(keys: &[(f32, f32)], x: f32) -> f32 {
    let chord = |from: usize| (keys[from + 1].1 - keys[from].1) / (keys[from + 1].0 - keys[from].0);
    let slope = |key: usize| {
        let (before, after) =
            if key == 0 || key + 1 == keys.len() { (0.0, 0.0) } else { (chord(key - 1), chord(key)) };
        if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 }
    };
    let key = keys.partition_point(|key| key.0 <= x).clamp(1, keys.len() - 1) - 1;
    let ((start, from), (end, to)) = (keys[key], keys[key + 1]);
    hermite([from, to], [key, key + 1].map(|key| slope(key) * (end - start)), ramp(start, end, x))
}

/// A cubic between two `values` that has these `slopes` at its ends, `share` of the way along.
pub fn hermite(values: [f32; 2], slopes: [f32; 2], share: f32) -> f32 {
    let rest = 1.0 - share;
    values[0].lerp(values[1], ease(0.0, 1.0, share)) + share * rest * (slopes[0] * rest - slopes[1] * share)
}

/// The sine of a number of whole turns.
pub fn wave(turns: f32) -> f32 {
    libm::sinf(turns * std::f32::consts::TAU)
}

/// The middle one of `values`, or zero if there is none.
pub fn median(values: impl IntoIterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.into_iter().collect();
    let half = values.len() / 2;
    if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(half, f32::total_cmp).1 }
}

/// The median of each channel.
pub fn median_color(colors: &[Vec3]) -> Vec3 {
    Vec3::from([0, 1, 2].map(|channel| median(colors.iter().map(|color| color[channel]))))
}

/// Whichever of `candidates` costs least.
pub fn cheapest<T>(candidates: impl IntoIterator<Item = T>, cost: impl Fn(&T) -> f32) -> Option<T> {
    let costed = candidates.into_iter().map(|candidate| (cost(&candidate), candidate));
    costed.min_by(|a, b| a.0.total_cmp(&b.0)).map(|cheapest| cheapest.1)
}

/// The brightness of an sRGB colour, on the scale of its channels.
pub fn luma(color: Vec3) -> f32 {
    color.dot(vec3(0.299, 0.587, 0.114))
}

/// Whether `color` could be a surface of the colour `other` in somewhat more or less light, from 0 to 1.
pub fn likeness(color: Vec3, other: Vec3) -> f32 {
    let light = ((luma(color) + 1.0) / (luma(other) + 1.0)).clamp(0.65, 1.35);
    1.0 - ramp(12.0, 28.0, color.distance(other * light))
}

/// How far `point` is from the straight piece between two others.
pub fn distance_to_line(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    let share = (point - from).dot(to - from) / from.distance_squared(to).max(1e-6);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}

pub fn to_rgb(color: Vec3) -> Rgb<u8> {
    Rgb(color.to_array().map(|channel| (channel + 0.5) as u8))
}

pub fn from_rgb(pixel: Rgb<u8>) -> Vec3 {
    pixel.0.map(f32::from).into()
}

/// How unlike two colours are, where more or less light counts for little.
pub fn hue_distance(a: Vec3, b: Vec3) -> f32 {
    let ratios = ((a + 12.0) / (b + 12.0)).map(libm::logf);
    let light = ratios.element_sum() / 3.0;
    (ratios - light).length() + 0.3 * light.abs()
}
