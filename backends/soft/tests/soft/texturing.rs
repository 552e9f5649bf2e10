//! Known texels and mip levels.

use super::*;

/// Doubled, it is 256/255, which changes no level under 127.
const PLAIN: Color = Color::NEUTRAL;

fn noise(size: Size) -> Image {
    Image::from_fn(size, |x, y| {
        let [r, g, b, _] = Random(u64::from(x << 16 | y)).color().to_array().map(|channel| channel % 120);
        Color::rgb(r, g, b)
    })
}

#[test]
fn texels_land_on_pixels_and_wrap() {
    let texels = noise(Size::new(16, 8));
    for filter in [Filter::Nearest, Filter::Bilinear, Filter::Trilinear] {
        for wrap in [[Wrap::Repeat, Wrap::Clamp], [Wrap::Clamp, Wrap::Repeat]] {
            let mut sheet = Sheet::new(48, 24);
            let material = sheet.texture(&texels.clone().into_mips());
            let material = Material { filter, wrap, uv_offset: Vec2::new(-1.0, 0.25), ..material };
            sheet.quad(material, Quad::new(sheet.whole(), [0.0, -1.25, 3.0, 1.75], PLAIN), 0.0);
            let place = |pixel: u32, side: u32, wrap| match wrap {
                Wrap::Repeat => pixel % side,
                Wrap::Clamp => pixel.clamp(side, 2 * side - 1) - side,
            };
            assert_pixels(&sheet.draw().0, 0, |x, y| texels[(place(x, 16, wrap[0]), place(y, 8, wrap[1]))]);
        }
    }
}

#[test]
fn a_magnified_texel_is_a_tent_that_wraps() {
    let mut sheet = Sheet::new(64, 64);
    let material = sheet.texture(&[Image::from_fn(Size::new(8, 8), |x, y| grey(120 * u8::from(x + y == 0)))]);
    sheet.cover(material, PLAIN, 0.0);
    let tent = |pixel: u32| (1.0 - (((pixel + 4) % 64) as f32 - 7.5).abs() / 8.0).max(0.0);
    assert_pixels(&sheet.draw().0, 0, |x, y| grey((tent(x) * tent(y) * 120.0 * 256.0 / 255.0).round() as u8));
}

#[test]
fn texture_coordinates_have_perspective() {
    let mut sheet = Sheet::new(4, 64);
    sheet.perspective(DepthRange::new(0.1, 100.0), None);
    let material = sheet.texture(&[Image::from_fn(Size::new(8, 128), |_, y| grey(y as u8))]);
    // One texel to half a metre, from behind the camera.
    let corner =
        |(x, depth): (f32, f32)| FrameVertex::new(Vec3::new(x, -1.0, -depth), Vec2::Y * depth / 64.0, PLAIN);
    let corners = [(-99.0, -8.0), (99.0, -8.0), (0.0, 90.0)].map(corner);
    sheet.list.geometry(Material { wrap: [Wrap::Clamp; 2], ..material }, corners, [0, 1, 2]);
    let texel = |y: u32| if y < 32 { 0.0 } else { (64.0 / (y as f32 - 31.5) - 0.5).min(127.0) };
    assert_pixels(&sheet.draw().0, 1, |_, y| grey(texel(y).round() as u8));
}

/// Thirty times the level that is read when a step across moves by `step` texels of four flat levels.
fn level_read(filter: Filter, footprint: Footprint, step: Vec2, mip_bias: f32) -> u8 {
    let mut sheet =
        Sheet::with(Target::new(Size::new(4, 4), Color::BLACK), Precision { footprint, ..Precision::FULL });
    let size = Size::new(64, 256);
    let material =
        sheet.texture(&[0, 1, 2, 3].map(|level| Image::new(size.mip(level), grey(level as u8 * 30))));
    let corner = |at: Vec3| FrameVertex::new(at, step * at.x / size.to_vec2(), PLAIN);
    let corners = [Vec3::ZERO, Vec3::X * 16.0, Vec3::Y * 16.0].map(corner);
    sheet.list.geometry(Material { filter, mip_bias, ..material }, corners, [0, 1, 2]);
    sheet.draw().0[(1, 1)].r
}

#[test]
fn the_mip_level_is_the_logarithm_of_the_footprint() {
    for texels in [0.3, 1.0, 1.4, 1.43, 2.0, 2.8, 2.85, 5.0, 900.0] {
        for bias in [0.0, -1.0, 0.3f32] {
            let level = (f32::log2(texels) + bias).clamp(0.0, 3.0);
            for step in [Vec2::X * texels, Vec2::new(-0.6, 0.8) * texels] {
                let read = |filter| level_read(filter, Footprint::Length, step, bias);
                assert_eq!([read(Filter::Nearest), read(Filter::Bilinear)], [level.round() as u8 * 30; 2]);
                assert!((f32::from(read(Filter::Trilinear)) - level * 30.0).abs() < 1.0, "{step} + {bias}");
            }
        }
    }
    assert_eq!(level_read(Filter::Trilinear, Footprint::LargestComponent, Vec2::splat(2.0), 0.0), 30);
    assert_eq!(level_read(Filter::Trilinear, Footprint::AlongAxes, Vec2::new(3.0, 99.0), 0.0), 45);
    assert_eq!(level_read(Filter::Trilinear, Footprint::Length, Vec2::splat(2.0), 0.0), 45);
    // 2 + 2 × 11/32 texels is level 1.426.
    assert_eq!(level_read(Filter::Trilinear, Footprint::Octagonal, Vec2::splat(2.0), 0.0), 43);
}

#[test]
fn a_completed_chain_ends_in_the_mean() {
    for size in [Size::new(64, 8), Size::new(8, 64)] {
        for (completes_mips, expected) in [(false, 120), (true, 30)] {
            let precision = Precision { completes_mips, ..Precision::FULL };
            let mut sheet = Sheet::with(Target::new(Size::new(1, 1), Color::BLACK), precision);
            let corner = |x, y| grey(120 * u8::from(x < size.width / 2 && y < size.height / 2));
            let material = sheet.texture(&[Image::from_fn(size, corner)]);
            sheet.quad(material, Quad::new(sheet.whole(), [-7.75, -7.75, 8.25, 8.25], PLAIN), 0.0);
            assert_pixels(&sheet.draw().0, 0, |_, _| grey(expected));
        }
    }
}
