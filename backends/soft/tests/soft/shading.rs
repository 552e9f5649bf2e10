//! Colour, haze, blending, dither and light against their closed forms.

use super::*;

/// A floor a metre below a camera that is 64 pixels high, from 1 m (`near`) to 65 m (`far`).
fn floor(precision: Precision, haze: Option<Haze>, material: Material, [near, far]: [Color; 2]) -> Image {
    let mut sheet = Sheet::with(Target::new(Size::new(8, 64), Color::BLACK), precision);
    sheet.perspective(DepthRange::new(0.5, 100.0), haze);
    let corners = [(-9.0, 1.0, near), (9.0, 1.0, near), (9.0, 65.0, far), (-9.0, 65.0, far)];
    let corners =
        corners.map(|(x, depth, color)| FrameVertex::new(Vec3::new(x, -1.0, -depth), Vec2::ZERO, color));
    sheet.list.geometry(material, corners, Quad::INDICES);
    let image = sheet.draw().0;
    Image::from_fn(Size::new(8, 32), |x, y| image[(x, y + 32)])
}

/// The floor's depth in row `y` of [`floor`].
fn depth(y: u32) -> f32 {
    32.0 / (y as f32 + 0.5)
}

/// How far row `y` lies from the floor's near end to its far one: in metres, then in pixels.
fn shares(y: u32) -> [f32; 2] {
    [(depth(y) - 1.0) / 64.0, (1.0 - 1.0 / depth(y)) / (1.0 - 1.0 / 65.0)]
}

fn level(share: f32) -> Color {
    Color::from_vec4(Vec3::splat(share).extend(1.0))
}

#[test]
fn colour_is_texel_times_vertex_times_two() {
    let mut sheet = Sheet::new(256, 8);
    let texel = |x: u32| Color::rgba(x as u8, 255 - x as u8, (x * 7) as u8, 3);
    let material = sheet.texture(&[Image::from_fn(sheet.size, |x, _| texel(x))]);
    let tint = Color::rgb(128, 37, 250);
    sheet.cover(material, tint, 0.0);
    assert_pixels(&sheet.draw().0, 0, |x, _| {
        Color::from_vec4((texel(x).to_vec3() * tint.to_vec3() * 2.0).extend(1.0))
    });
}

#[test]
fn colour_is_interpolated_as_declared() {
    for (perspective_color, way) in [(true, 0), (false, 1)] {
        let precision = Precision { perspective_color, ..Precision::FULL };
        let image = floor(precision, None, Material::default(), [grey(0), grey(100)]);
        assert_pixels(&image, 1, |_, y| level(shares(y)[way] * 200.0 / 255.0));
    }
}

#[test]
fn haze_follows_its_curves() {
    let white = |curve| Some(Haze { color: Color::WHITE, curve });
    let dark = |precision, curve| floor(precision, white(curve), Material::default(), [Color::BLACK; 2]);
    let ramp = HazeCurve::Linear { start: 2.0, end: 30.0 };
    assert_pixels(&dark(Precision::FULL, ramp), 1, |_, y| level((depth(y) - 2.0) / 28.0));
    for density in [0.0, 0.01, 0.1, 0.4, 10.0] {
        let image = dark(Precision::FULL, HazeCurve::Squared { density });
        assert_pixels(&image, 1, |_, y| level(1.0 - (-(depth(y) * density).powi(2)).exp()));
    }
    let sampled = |haze| dark(Precision { haze, ..Precision::FULL }, ramp);
    assert_pixels(&sampled(HazeSampling::PerVertex), 1, |_, y| level(shares(y)[0]));
    assert_pixels(&sampled(HazeSampling::ScreenLinear), 1, |_, y| level((shares(y)[1] * 64.0 - 1.0) / 28.0));

    let glow = floor(
        Precision::FULL,
        white(ramp),
        Material::default().with_blend(Blend::Additive),
        [Color::WHITE; 2],
    );
    assert_pixels(&glow, 1, |_, y| level(1.0 - ramp.amount(depth(y))));
    let clear =
        floor(Precision::FULL, white(ramp), Material { hazed: false, ..Material::default() }, [grey(9); 2]);
    assert_pixels(&clear, 0, |_, _| grey(18));
}

#[test]
fn blends_round_to_the_nearest_level() {
    let (behind, own) = (Color::rgb(200, 13, 90), Color::rgb(10, 120, 101));
    for blend in [Blend::Opaque, Blend::CutOut, Blend::Blended, Blend::Additive] {
        let mut sheet = Sheet::with(Target::new(Size::new(256, 1), behind), Precision::FULL);
        for alpha in 0..=255 {
            let quad =
                Quad::filled([f32::from(alpha), 0.0, f32::from(alpha) + 1.0, 1.0], own.with_alpha(alpha));
            sheet.quad(Material::default().with_blend(blend), quad, 0.0);
        }
        let (behind, own) = (behind.to_vec3(), own.to_vec3() * 2.0);
        assert_pixels(&sheet.draw().0, 0, |x, _| {
            let alpha = x as f32 / 255.0;
            let color = match blend {
                Blend::CutOut if alpha < 0.5 => behind,
                Blend::Opaque | Blend::CutOut => own,
                Blend::Blended => behind.lerp(own, alpha),
                Blend::Additive => behind + own * alpha,
            };
            Color::from_vec4(color.extend(1.0))
        });
    }
}

#[test]
fn only_solid_fragments_hide_what_comes_later() {
    let cases = [
        (Blend::Opaque, 0, 20),
        (Blend::CutOut, 128, 20),
        (Blend::CutOut, 127, 90),
        (Blend::Blended, 255, 90),
    ];
    for (blend, alpha, expected) in cases {
        for later in [Blend::Opaque, Blend::CutOut, Blend::Blended] {
            let mut sheet = Sheet::new(5, 5);
            sheet.cover(Material::default().with_blend(blend), grey(10).with_alpha(alpha), -0.5);
            sheet.cover(Material::default().with_blend(later), grey(45), 0.5);
            assert_pixels(&sheet.draw().0, 0, |_, _| grey(expected));
        }
    }
}

#[test]
fn sixteen_bit_colour_is_dithered_only_where_something_shows() {
    let ColorDepth::Rgb565 { dither } = ColorDepth::DITHERED else { unreachable!() };
    let cut = |level: u8| {
        let level = u16::from(level);
        Color::from_rgb565(level >> 3 << 11 | level >> 2 << 5 | level >> 3)
    };
    let precision = Precision { color: ColorDepth::DITHERED, ..Precision::FULL };
    for half in [0, 1, 50, 51, 127] {
        let mut sheet = Sheet::with(Target::new(Size::new(37, 9), grey(103)), precision);
        sheet.quad(Material::default(), Quad::filled([3.0, 0.0, 37.0, 9.0], grey(half)), 0.0);
        sheet.cover(Material::default().with_blend(Blend::Blended), Color::WHITE.with_alpha(0), 0.0);
        assert_pixels(&sheet.draw().0, 0, |x, y| match x {
            0..3 => cut(103),
            _ => cut((half * 2).saturating_add_signed(dither[y as usize % 4][x as usize % 4])),
        });
    }
}

#[test]
fn each_channel_keeps_the_bits_that_a_device_declares() {
    let dither = ColorDepth::DITHERED.dither().unwrap();
    // The high bits, written out again and again after the binary point.
    let cut = |level: u8, bits: u8| (u32::from(level >> (8 - bits)) * 256 / ((1 << bits) - 1)).min(255) as u8;
    for bits in [[5, 5, 5], [4, 4, 4], [6, 6, 6], [3, 3, 2], [1, 7, 8]] {
        let color = ColorDepth::Rgb { bits, dither };
        let stored = |level: u8| {
            let [r, g, b] = bits.map(|bits| cut(level, bits));
            assert_eq!(color.cut(grey(level)), Color::rgb(r, g, b));
            Color::rgb(r, g, b)
        };
        let mut sheet =
            Sheet::with(Target::new(Size::new(128, 5), grey(103)), Precision { color, ..Precision::FULL });
        for half in 0..128 {
            let left = f32::from(half);
            sheet.quad(Material::default(), Quad::filled([left, 0.0, left + 1.0, 4.0], grey(half)), 0.0);
        }
        assert_pixels(&sheet.draw().0, 0, |x, y| match y {
            4 => stored(103),
            _ => stored((x as u8 * 2).saturating_add_signed(dither[y as usize][x as usize % 4])),
        });
    }
}

#[test]
fn two_bones_move_a_vertex_and_turn_its_normal() {
    let color = Color::rgb(250, 120, 60);
    let corner = |[x, y]: [i16; 2]| Vertex {
        position: [x, y, 0],
        color,
        bones: [2, 0],
        weight: 96,
        normal: [0, 0, 50],
        ..Vertex::default()
    };
    let corners = [[0, 0], [0, 8], [8, 8], [8, 0]].map(corner);
    let mesh = Mesh::encode(VertexLayout::Skinned20, &corners, &Quad::INDICES, 0.5, Vec2::ONE).unwrap();
    // Three quarters of the last and a quarter of the first: twice the size, 6 across and 1 down.
    let bone = |z_axis, offset| Affine3::from_cols(Vec3::X * 2.0, Vec3::Y * 2.0, z_axis, offset);
    let bones = [bone(Vec3::X * 16.0, Vec3::Y * 4.0), Affine3::IDENTITY, bone(Vec3::Z * 4.0, Vec3::X * 8.0)];
    let beams = [
        Beam { direction: Vec3::X, color: Vec3::splat(0.5) },
        Beam { direction: -Vec3::Z, color: Vec3::ONE },
    ];

    let mut sheet = Sheet::new(16, 16);
    let mesh = sheet.device.create_mesh(mesh).unwrap();
    sheet.list.skinned(Material::default(), mesh, Light { ambient: Vec3::splat(0.05), beams }, &bones);
    // The normal is (0.8, 0, 0.6), and faces away from the second beam.
    let lit = Color::from_vec4((color.to_vec3() * (0.05 + 0.5 * 0.8) * 2.0).extend(1.0));
    let inside = |x, y| (6..14).contains(&x) && (1..9).contains(&y);
    assert_pixels(&sheet.draw().0, 1, |x, y| if inside(x, y) { lit } else { Color::BLACK });
}
