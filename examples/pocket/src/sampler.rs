//! Reads a texture as a material asks.

use grapnel::hal::glam::{Vec2, Vec4, vec2};
use grapnel::hal::{Filter, Image, Material, Wrap};

/// The colour at `uv`, where `steps` lead to the next pixel across and the next one down.
pub fn sample(levels: &[Image], material: &Material, uv: Vec2, steps: [Vec2; 2]) -> Vec4 {
    let [across, down] = steps.map(|step| (step * levels[0].size().to_vec2()).length_squared());
    let level = (across.max(down).log2() / 2.0 + material.mip_bias).max(0.0).min((levels.len() - 1) as f32);
    let read = |level: f32| filtered(&levels[level as usize], material, uv);
    match material.filter {
        Filter::Nearest | Filter::Bilinear => read(level.round()),
        Filter::Trilinear => read(level.floor()).lerp(read(level.ceil()), level.fract()),
    }
}

fn filtered(image: &Image, material: &Material, uv: Vec2) -> Vec4 {
    let size = image.size();
    let texel = |at: Vec2| {
        let [x, y] =
            [(0, size.width as i32), (1, size.height as i32)].map(|(axis, side)| match material.wrap[axis] {
                Wrap::Repeat => (at[axis] as i32).rem_euclid(side) as u32,
                Wrap::Clamp => (at[axis] as i32).clamp(0, side - 1) as u32,
            });
        image[(x, y)].to_vec4()
    };
    let at = uv * size.to_vec2();
    if material.filter == Filter::Nearest {
        return texel(at.floor());
    }
    let first = (at - 0.5).floor();
    let share = at - 0.5 - first;
    let row = |y| texel(first + vec2(0.0, y)).lerp(texel(first + vec2(1.0, y)), share.x);
    row(0.0).lerp(row(1.0), share.y)
}
