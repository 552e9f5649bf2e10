//! Which samples a triangle owns, and which triangle wins them.

use grapnel_soft::triangle::{Corner, Raster};

use super::*;

/// Each layer adds 16 levels.
const LAYER: Color = Color::rgb(8, 8, 8);

fn adding() -> Material {
    Material::default().with_blend(Blend::Additive)
}

fn sheet(size: Size, multisample: bool) -> Sheet {
    Sheet::with(Target { multisample, ..Target::new(size, Color::BLACK) }, Precision::FULL)
}

/// The top-left rule by its purpose: a point on an edge counts as a hair to the right, and less than that down.
fn owns(corners: [Vec3; 3], point: Vec2) -> bool {
    let fine = |value: f32| ((value * 256.0) as i128) << 64;
    let (x, y) = (fine(point.x) + (1 << 32), fine(point.y) + 1);
    let sides = [0, 1, 2].map(|i| {
        let (from, along) = (corners[i], (corners[(i + 1) % 3] - corners[i]) * 256.0);
        (along.x as i128 * (y - fine(from.y)) - along.y as i128 * (x - fine(from.x))).signum()
    });
    sides == [1; 3] || sides == [-1; 3]
}

#[test]
fn coverage_is_exact_with_one_and_four_samples() {
    // Powers of two keep the projection exact.
    let (size, random) = (Size::new(64, 64), &mut Random(1));
    for round in 0..400 {
        let multisample = round % 2 == 1;
        let (grid, reach) =
            random.pick(&[(2.0, 6.0), (8.0, 2.0), (8.0, 40.0), (256.0, 40.0), (256.0, 4000.0)]);
        let centre = random.point(32.0) + 32.0;
        let corners = [(); 3].map(|()| (((centre + random.point(reach)) * grid).round() / grid).with_z(0.0));
        let samples = if multisample { &Target::SAMPLES[..] } else { &[Vec2::splat(0.5)] };
        let owned = |x: u32, y: u32| {
            let pixel = Vec2::new(x as f32, y as f32);
            samples.iter().rfold(0u8, |bits, &at| bits << 1 | u8::from(owns(corners, pixel + at)))
        };

        let mut sheet = sheet(size, multisample);
        sheet.triangle(Material::default(), corners, grey(100));
        let (image, fragments) = sheet.draw();
        assert_pixels(&image, 0, |x, y| grey((owned(x, y).count_ones() * 200 / samples.len() as u32) as u8));
        assert_eq!(fragments, image.pixels().iter().filter(|pixel| pixel.r > 0).count() as u64);

        let mut scalar = Image::new(size, grey(0));
        let corners =
            corners.map(|at| Corner { position: at.truncate(), depth: 0.0, inverse_w: 1.0, attributes: [] });
        let raster = Raster { multisample, ..Raster::new(size.into()) };
        raster.draw(&corners, |fragment| scalar[(fragment.x, fragment.y)] = grey(fragment.coverage));
        assert_pixels(&scalar, 0, |x, y| grey(owned(x, y)));
    }
}

#[test]
fn a_rectangle_owns_the_centres_on_its_top_and_left() {
    let mut sheet = Sheet::new(8, 8);
    sheet.quad(adding(), Quad::filled([1.5, 2.5, 5.5, 6.5], LAYER), 0.0);
    assert_pixels(&sheet.draw().0, 0, |x, y| grey(16 * u8::from((1..5).contains(&x) && (2..6).contains(&y))));
}

#[test]
fn the_bottom_right_rule_is_the_top_left_rule_on_its_side() {
    let (size, random) = (Size::new(64, 64), &mut Random(2));
    let turned = |at: Vec2| Vec2::new(64.0 - at.y, 64.0 - at.x);
    let precision = Precision { fill_rule: FillRule::BottomRight, ..Precision::FULL };
    for _ in 0..200 {
        // So coarse a grid puts many centres on edges.
        let centre = random.point(28.0) + 32.0;
        let corners = [(); 3].map(|()| (((centre + random.point(3.0)) * 2.0).round() / 2.0).with_z(0.0));
        let mut sheet = Sheet::with(Target::new(size, Color::BLACK), precision);
        sheet.triangle(Material::default(), corners, grey(100));
        let on_its_side = corners.map(|at| turned(at.truncate()).extend(0.0));
        let owned = |x: u32, y: u32| owns(on_its_side, turned(Vec2::new(x as f32, y as f32) + 0.5));
        assert_pixels(&sheet.draw().0, 0, |x, y| grey(200 * u8::from(owned(x, y))));
    }
}

#[test]
fn corners_snap_to_the_declared_grid() {
    for (subpixel_bits, expected) in [(4, 16), (8, 0)] {
        let precision = Precision { subpixel_bits, ..Precision::FULL };
        let mut sheet = Sheet::with(Target::new(Size::new(1, 1), Color::BLACK), precision);
        sheet.quad(adding(), Quad::filled([0.52, 0.0, 1.0, 1.0], LAYER), 0.0);
        assert_pixels(&sheet.draw().0, 0, |_, _| grey(expected));
    }
}

/// A lumpy cube around the camera, which must cover every sample once however it is clipped.
#[test]
fn a_closed_surface_is_watertight() {
    let random = &mut Random(2);
    for round in 0..60 {
        let (cells, radius) = (random.pick(&[1, 2, 7, 40]), random.pick(&[1.0, 300.0, 2e5]));
        let mut sheet = sheet(Size::new(101, 67), round % 2 == 1);
        let camera = View::look_at(random.point(0.6 * radius), random.point(radius));
        let fov = random.pick(&[0.01, 1.0, 2.5]);
        sheet.list.view(View::perspective(sheet.size, camera, fov, DepthRange::new(0.01, 1e6)));
        for (face, cell) in (0..6).flat_map(|face| (0..cells * cells).map(move |cell| (face, cell))) {
            let corners = [[0, 0], [0, 1], [1, 1], [1, 0]].map(|[u, v]| {
                let mut place = [face / 3 * cells, cell % cells + u, cell / cells + v];
                place.rotate_left(face as usize % 3);
                let lump = Random(place.iter().fold(round, |seed, &step| seed * 64 + step)).point(0.1);
                let position = (Vec3::from(place.map(|step| step as f32)) + lump) * 2.0 / cells as f32 - 1.0;
                FrameVertex::new(position * radius, Vec2::ZERO, LAYER)
            });
            sheet.list.geometry(adding(), corners, Quad::INDICES);
        }
        assert_pixels(&sheet.draw().0, 0, |_, _| grey(16));
    }
}

#[test]
fn culling_follows_the_winding_on_the_screen() {
    let counter_clockwise = [Vec3::ZERO, Vec3::Y * 9.0, Vec3::X * 9.0];
    let clockwise = [Vec3::ZERO, Vec3::X * 9.0, Vec3::Y * 9.0];
    for (cull, expected) in [(Cull::None, 48), (Cull::Back, 16), (Cull::Front, 32)] {
        let mut sheet = Sheet::new(2, 2);
        sheet.triangle(Material { cull, ..adding() }, counter_clockwise, LAYER);
        sheet.triangle(Material { cull, ..adding() }, clockwise, grey(16));
        assert_pixels(&sheet.draw().0, 0, |_, _| grey(expected));
    }
}

#[test]
fn viewports_and_scissors_cut_at_pixels() {
    let (area, everywhere) = (Rect::new(5, 7, 33, 17), [-900.0, -900.0, 900.0, 900.0]);
    let mut sheet = sheet(Size::new(50, 40), true);
    sheet.list.view(View { viewport: area, ..View::overlay(sheet.size) });
    sheet.quad(adding(), Quad::filled(everywhere, LAYER), 0.0);
    sheet.list.quads(adding(), area, [Quad::filled(everywhere, LAYER)]);
    assert_pixels(&sheet.draw().0, 0, |x, y| {
        grey(32 * u8::from((5..38).contains(&x) && (7..24).contains(&y)))
    });
}

#[test]
fn a_floor_ends_at_the_near_and_far_planes() {
    let mut sheet = Sheet::new(16, 64);
    sheet.perspective(DepthRange::new(2.0, 8.0), None);
    sheet.triangle(adding(), [[-1e6, -1.0, 1e3], [1e6, -1.0, 1e3], [0.0, -1.0, -1e3]].map(Vec3::from), LAYER);
    // A floor a metre down is 32 / depth pixels under the horizon.
    assert_pixels(&sheet.draw().0, 0, |_, y| grey(16 * u8::from((36..48).contains(&y))));
}

#[test]
fn the_nearest_wins_and_then_the_latest() {
    let winner = |depth_bits, layers: &[(f32, [f32; 2])]| {
        let mut sheet =
            Sheet::with(Target::new(Size::new(1, 1), grey(255)), Precision { depth_bits, ..Precision::FULL });
        for (index, &(z, slice)) in (0..).zip(layers) {
            let view = View::overlay(sheet.size);
            sheet.list.view(View { depth: DepthRange { slice, ..view.depth }, ..view });
            sheet.cover(Material::default(), grey(index), z);
        }
        sheet.draw().0[(0, 0)].r / 2
    };
    const ALL: [f32; 2] = [0.0, 1.0];
    assert_eq!(winner(24, &[(0.5, ALL), (0.2, ALL), (0.4, ALL)]), 1);
    assert_eq!(winner(24, &[(0.2, ALL), (0.2, ALL)]), 1);
    assert_eq!(winner(24, &[(0.9, [0.0, 0.5]), (-0.9, [0.5, 1.0])]), 0);
    assert_eq!(winner(24, &[(-0.9, [1.0, 1.0]), (0.9, [1.0, 1.0])]), 1);
    assert_eq!(winner(24, &[(0.2, ALL), (0.200_004, ALL)]), 0);
    assert_eq!(winner(16, &[(0.2, ALL), (0.200_004, ALL)]), 1);
}

#[test]
fn crossing_surfaces_meet_at_each_sample() {
    let mut sheet = sheet(Size::new(8, 1), true);
    sheet.cover(Material::default(), Color::BLACK, 0.0);
    let slope = |x: f32, y| Vec3::new(x, y, (x - 3.75) / 64.0);
    sheet.triangle(Material::default(), [slope(-1.0, -9.0), slope(-1.0, 9.0), slope(40.0, 0.0)], grey(100));
    assert_pixels(&sheet.draw().0, 0, |x, _| grey([200, 200, 200, 150, 0, 0, 0, 0][x as usize]));
}

#[test]
fn thousands_of_layers_keep_their_order() {
    let mut sheet = Sheet::new(40, 40);
    for layer in 0..6000 {
        let (x, y) = ((layer % 40) as f32, (layer / 40 % 40) as f32);
        sheet.quad(Material::default(), Quad::filled([x, y, 40.0, 40.0], grey((layer % 127) as u8)), 0.0);
    }
    let last = |x: u32, y: u32| (0..6000).rfind(|layer| layer % 40 <= x && layer / 40 % 40 <= y).unwrap();
    assert_pixels(&sheet.draw().0, 0, |x, y| grey((last(x, y) % 127 * 2) as u8));
}

#[test]
fn targets_reach_the_largest_size() {
    for (width, height) in [(1, 1), (8192, 3), (3, 8192), (8192, 8192)] {
        let mut sheet = sheet(Size::new(width, height), true);
        sheet.quad(adding(), Quad::filled([-1e6, -1e6, 1e6, 1e6], LAYER), 0.0);
        if width != height || width == 1 {
            sheet.list.post(Post { bloom: 1.0, speed_blur: 0.25, ..Post::default() });
        }
        sheet.device.submit(&sheet.list).unwrap();
        assert!(sheet.device.backend().picture(Screen::Main).pixels().iter().all(|&pixel| pixel == grey(16)));
    }
}

#[test]
fn a_screen_that_is_not_named_keeps_its_picture() {
    let mut sheet = Sheet::new(3, 2);
    sheet.list.target(Target { screen: Screen::Second, ..Target::new(Size::new(5, 5), grey(9)) });
    sheet.draw();
    sheet.list.commands.truncate(1);
    sheet.draw();
    assert_eq!(sheet.device.backend().picture(Screen::Second), &Image::new(Size::new(5, 5), grey(9)));
}
