//! The post passes against the HAL's scalar formulas.

use super::plain::Plain;
use super::*;

/// Bright and dark rectangles, filtered.
fn filtered(backend: impl Backend, size: Size, post: Post) -> Image {
    let (random, mut list) = (&mut Random(3), CommandList::default());
    list.target(Target::new(size, grey(40)));
    list.view(View::overlay(size));
    for _ in 0..12 {
        let edges =
            [size.width, size.height, size.width, size.height].map(|side| random.below(side + 1) as f32);
        list.geometry(Material::default(), Quad::filled(edges, random.color()).0, Quad::INDICES);
    }
    list.post(post);
    let mut device = Device::new(backend);
    device.submit(&list).unwrap();
    device.picture([Screen::Main]).unwrap()
}

#[test]
fn passes_match_the_taps_at_any_size() {
    let random = &mut Random(4);
    for (width, height) in [(1, 1), (2, 5), (64, 32), (67, 41), (130, 19), (301, 10)].repeat(8) {
        let (size, post) = (Size::new(width, height), scenes::post(random));
        let expected = filtered(Plain::new(Capabilities::full("")), size, post);
        // A level in a small image may round the other way, and the gains and the grade multiply it.
        assert_pixels(&filtered(Soft::new(), size, post), 3, |x, y| expected[(x, y)]);
    }
}

#[test]
fn a_flat_picture_glows_by_the_closed_form() {
    let (color, size) = (Color::rgb(150, 120, 60), Size::new(45, 30));
    let shafts = Shafts { sun: Vec2::new(-8.0, 8.0), reach: 1.0, color: Vec3::new(0.0, 0.5, 1.0) };
    let grade = Grade {
        contrast: 1.2,
        saturation: 0.7,
        shadows: Vec3::Z * 0.1,
        highlights: Vec3::X * 0.1,
        vignette: 0.8,
    };
    let post = Post { threshold: 0.2, bloom: 0.6, shafts: Some(shafts), grade: Some(grade), speed_blur: 0.2 };
    let mut sheet = Sheet::with(Target::new(size, color), Precision::FULL);
    sheet.list.post(post);
    sheet.list.quads(Material::default(), size.into(), [Quad::filled([0.0, 0.0, 5.0, 30.0], grey(100))]);
    let lit = color.to_vec3() + post.keep_bright(color.to_vec3()) * (shafts.color + post.bloom);
    assert_pixels(&sheet.draw().0, 1, |x, y| {
        let uv = (Vec2::new(x as f32, y as f32) + 0.5) / size.to_vec2();
        if x < 5 { grey(200) } else { Color::from_vec4(grade.apply(lit, uv).extend(1.0)) }
    });
}
