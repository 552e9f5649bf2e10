//! Moves views onto a canvas.

use glam::Vec2;
use grapnel_hal::{Canvas, Rect, Size, View};

/// A view of `target`, on `canvas` instead. All that it shows stays where it was on the screen, so an interface
/// that is drawn over it still lines up.
pub(super) fn reframed(view: &View, canvas: &Canvas, target: Size) -> View {
    let (area, old, scale) = (canvas.area(target), view.viewport, canvas.scale);
    let span = |start: u32, len: u32, corner: u32, side: u32| {
        let first = ((start.saturating_sub(corner)).saturating_add(scale / 2) / scale).min(side - 1);
        let end = start.saturating_add(len).saturating_sub(corner).div_ceil(scale).clamp(first + 1, side);
        (first, end - first)
    };
    let (x, width) = span(old.x, old.width, area.x, canvas.size.width);
    let (y, height) = span(old.y, old.height, area.y, canvas.size.height);
    let viewport = Rect { x, y, width, height };

    let corner = |rect: Rect| Vec2::new(rect.x as f32, rect.y as f32);
    let [was, is] = [old.size().to_vec2() / 2.0, viewport.size().to_vec2() * (scale as f32 / 2.0)];
    let moved = corner(area) + corner(viewport) * scale as f32 + is - (corner(old) + was);
    let mut lens = view.lens;
    lens.half_extent = (lens.half_extent * is / was).max(Vec2::splat(1e-3));
    lens.shift = ((lens.shift * was - moved * Vec2::new(1.0, -1.0)) / is).clamp(Vec2::NEG_ONE, Vec2::ONE);
    View { viewport, lens, ..*view }
}

#[cfg(test)]
mod tests {
    use glam::{Affine3, Vec3};
    use grapnel_hal::DepthRange;

    use super::*;

    #[test]
    fn a_point_stays_on_its_pixel() {
        let target = Size::new(961, 544);
        let mut view = View::perspective(target, Affine3::IDENTITY, 1.0, DepthRange::new(0.5, 50.0));
        view.lens.shift.x = 0.1;
        let pixel = |view: &View| {
            let unit = view.clip_from_world().project_point3(Vec3::new(1.0, 0.7, -4.0));
            let Rect { x, y, .. } = view.viewport;
            Vec2::new(x as f32, y as f32)
                + Vec2::new(1.0 + unit.x, 1.0 - unit.y) * view.viewport.size().to_vec2() / 2.0
        };
        let boxed = Canvas { size: Size::new(200, 150), scale: 3, dither: false };
        for canvas in [Canvas::covering(target, 3), Canvas::covering(target, 7), boxed] {
            for viewport in [target.into(), Rect::new(300, 31, 500, 400)] {
                let (view, area) = (View { viewport, ..view }, canvas.area(target));
                let on_canvas = pixel(&reframed(&view, &canvas, target));
                let found = Vec2::new(area.x as f32, area.y as f32) + on_canvas * canvas.scale as f32;
                assert!(found.abs_diff_eq(pixel(&view), 0.01), "{canvas:?}, {viewport}: {found}");
            }
        }
    }
}
