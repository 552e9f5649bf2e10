//! Views that are drawn small and stretched.

use super::*;

/// A ramp across the right half of the target, under a line of one pixel that is drawn as a quad.
fn ramp(size: Size, scale: f32, post: Option<Post>) -> (Image, u64) {
    let mut sheet = Sheet::new(size.width, size.height);
    sheet.device.backend_mut().set_view_scale(scale);
    let viewport = Rect::new(size.width / 2, 0, size.width - size.width / 2, size.height);
    sheet.list.view(View { viewport, ..View::overlay(size) });
    let mut quad = Quad::filled(sheet.whole(), grey(0));
    for corner in quad.0.iter_mut().filter(|corner| corner.position.x > 0.0) {
        corner.color = grey(100);
    }
    sheet.quad(Material::default(), quad, 0.0);
    if let Some(post) = post {
        sheet.list.post(post);
    }
    sheet.list.quads(Material::default(), size.into(), [Quad::filled([0.0, 1.0, 1e3, 2.0], Color::NEUTRAL)]);
    sheet.draw()
}

#[test]
fn views_are_stretched_into_place_and_quads_stay_sharp() {
    let size = Size::new(208, 48);
    let harder = Post { grade: Some(Grade { contrast: 1.2, ..Grade::default() }), ..Post::default() };
    for post in [None, Some(harder)] {
        let (full, _) = ramp(size, 1.0, post);
        for scale in [0.875, 0.5, 0.25] {
            let (stretched, fragments) = ramp(size, scale, post);
            assert_eq!(fragments, (104.0 * 48.0 * scale * scale) as u64 + 208);
            // The ramp is level beyond the centres of its first and last pixels.
            assert_pixels(&stretched, 5, |x, y| full[(x, y)]);
            assert!((0..size.width).all(|x| stretched[(x, 1)] == Color::WHITE));
        }
    }
}

#[test]
fn any_scale_draws_on_any_target() {
    for size in [Size::new(1, 1), Size::new(3, 70), Size::new(67, 5)] {
        let (full, _) = ramp(size, 1.0, None);
        for scale in [2.0, f32::NAN] {
            assert_eq!(ramp(size, scale, None).0, full);
        }
        // One pixel is left, and it shows the middle of the ramp.
        for scale in [1e-3, 0.0, -1.0] {
            assert!(distance(ramp(size, scale, None).0[(0, 0)], grey(100)) <= 1, "{size} at {scale}");
        }
    }
}
