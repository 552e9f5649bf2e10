//! Charts a world from above, from the heights of its solid surfaces.

use glam::{Vec2, Vec3, Vec3Swizzles};
use grapnel_hal::{Color, Image, Size, Texture, TextureFormat};
use grapnel_scene::painter::Map;
use rayon::prelude::*;

use crate::ir::{MapArea, World};

/// Heights are sampled on a grid this many cells wide, whatever the size of the picture.
const GRID: usize = 2048;
/// Rows of the grid that one thread fills at a time.
const BAND: usize = 512;
/// Across so few cells, trying them all is quicker than finding where a triangle is.
const NARROW: u32 = 16;
/// The picture blends from ground toward water one way and toward stone the other, so it needs one palette.
const WATER: Vec3 = Vec3::new(52.0, 118.0, 156.0);
const GROUND: Vec3 = Vec3::new(24.0, 30.0, 41.0);
const STONE: Vec3 = Vec3::new(186.0, 194.0, 204.0);

/// Cooks a map `side` texels wide, which is a power of two from 8 to 2,048.
pub fn cook(world: &World, side: u32) -> Map {
    let whole = || MapArea::around(world.collision.as_flattened().iter().copied(), 1.0);
    let MapArea { centre, side: extent } = world.map_area.unwrap_or_else(whole);
    let mut heights = vec![f32::NEG_INFINITY; GRID * GRID];
    let on_grid = |corner: Vec3| (((corner.xz() - centre) / extent + 0.5) * GRID as f32).extend(corner.y);
    let triangles: Vec<_> = world.collision.par_iter().map(|triangle| triangle.map(on_grid)).collect();
    heights.par_chunks_mut(BAND * GRID).enumerate().for_each(|(band, heights)| {
        triangles.iter().for_each(|&triangle| raise(heights, (band * BAND) as u32, triangle));
    });
    let ground = world.spawn.position.y.min(median(&heights));
    let cells = (GRID / side as usize).max(1);
    let image = Image::from_fn(Size::new(side, side), |x, y| {
        let rows = heights.chunks(GRID).skip(y as usize * cells).take(cells);
        let under = rows.flat_map(|row| &row[x as usize * cells..][..cells]);
        let mean = under.map(|height| tone(height - ground)).sum::<f32>() / (cells * cells) as f32;
        let share = (mean * 100.0).round() / 100.0;
        let color = GROUND.lerp(if share < 0.0 { WATER } else { STONE }, share.abs());
        Color::from_vec4((color / 255.0).extend(1.0))
    });
    // A large map is shown at many sizes. Levels made by averaging would not fit in one palette.
    let texture = match side {
        ..=256 => Texture::encode(TextureFormat::Indexed8Swizzled, &[image]),
        _ => Texture::encode(TextureFormat::Rgb565, &image.into_mips()[..3]),
    };
    Map { texture: texture.expect("a power of two, in 201 colours"), centre, extent }
}

/// Lifts each cell of the band from row `first` whose centre lies under a triangle, given as grid X, grid Y and height.
fn raise(heights: &mut [f32], first: u32, [a, b, c]: [Vec3; 3]) {
    let area = (b - a).xy().perp_dot((c - a).xy());
    if area.abs() < 1e-3 {
        return;
    }
    let [low, high] = [a.min(b).min(c), a.max(b).max(c)]
        .map(|end| end.xy().round().as_uvec2().min(glam::UVec2::splat(GRID as u32)));
    for y in low.y.max(first)..high.y.min(first + BAND as u32) {
        let [left, right] =
            if high.x - low.x > NARROW { span([a, b, c], y as f32 + 0.5) } else { [0, u32::MAX] };
        for x in low.x.max(left)..high.x.min(right) {
            let point = Vec2::new(x as f32, y as f32) + 0.5;
            let weight = |from: Vec3, to: Vec3| (to - from).xy().perp_dot(point - from.xy()) / area;
            let weights = Vec3::new(weight(b, c), weight(c, a), weight(a, b));
            if weights.min_element() >= -1e-4 {
                let height = &mut heights[(y - first) as usize * GRID + x as usize];
                *height = height.max(weights.dot(Vec3::new(a.z, b.z, c.z)));
            }
        }
    }
}

/// The columns within which a triangle crosses the row at `y`, with room for the margin that [`raise`] allows.
fn span([a, b, c]: [Vec3; 3], y: f32) -> [u32; 2] {
    let (mut left, mut right) = (f32::MAX, f32::MIN);
    for (from, to) in [(a, b), (b, c), (c, a)] {
        if from.y.min(to.y) <= y + 1.0 && from.y.max(to.y) >= y - 1.0 {
            for border in [y - 1.0, y + 1.0] {
                let share = if from.y == to.y { border - y } else { (border - from.y) / (to.y - from.y) };
                let x = from.x + (to.x - from.x) * share.clamp(0.0, 1.0);
                (left, right) = (left.min(x), right.max(x));
            }
        }
    }
    [(left - 1.0) as u32, (right + 2.0) as u32]
}

fn median(heights: &[f32]) -> f32 {
    let mut known: Vec<f32> =
        heights.iter().step_by(61).copied().filter(|height| height.is_finite()).collect();
    known.sort_by(f32::total_cmp);
    known.get(known.len() / 2).copied().unwrap_or_default()
}

/// From −1 for water through 0 for open ground to 1 for the tallest things.
fn tone(height: f32) -> f32 {
    match height {
        f32::NEG_INFINITY => 0.0,
        ..-1.0 => -1.0,
        ..2.0 => 0.0,
        _ => (0.16 + height / 90.0).min(0.62),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tower_and_a_pond_show_where_they_stand() {
        let slab = |x: f32, z: f32, half: f32, y: f32| {
            let corner = |i: f32, j: f32| Vec3::new(x + i * half, y, z + j * half);
            [-1.0, 1.0].map(|side| [corner(-1.0, -1.0), corner(side, -side), corner(1.0, 1.0)])
        };
        let slabs = [slab(0.0, 0.0, 50.0, 0.0), slab(30.0, -30.0, 9.0, 40.0), slab(-60.0, 0.0, 10.0, -3.0)];
        let map = cook(&World { collision: slabs.concat(), ..World::default() }, 64);
        assert_eq!(Map::decode(&map.encode()).as_ref(), Ok(&map));
        let image = &map.texture.decode()[0];
        let seen = |x, z| {
            let texel = (map.locate(Vec3::new(x, 0.0, z)) * 64.0).as_uvec2();
            image[(texel.x, texel.y)].to_vec3() * 255.0
        };
        assert!(seen(0.0, 20.0).abs_diff_eq(GROUND, 1.0));
        assert!(seen(-60.0, 0.0).abs_diff_eq(WATER, 1.0));
        assert!(seen(30.0, -30.0).x > 90.0);
    }
}
