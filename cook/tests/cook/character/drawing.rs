//! Draws people to make figures of. Lengths are shares of a person's height, from between the feet.

use image::{Rgba, RgbaImage};

pub const SKIN: [u8; 3] = [214, 160, 128];
pub const HAIR: [u8; 3] = [56, 36, 24];
pub const SHIRT: [u8; 3] = [176, 44, 48];
const TROUSERS: [u8; 3] = [44, 60, 112];

#[derive(Clone, Copy, Debug)]
pub struct Person {
    /// The angle between an arm and the body, in degrees.
    pub arms: f32,
    /// Multiplies the width of the body and of the legs.
    pub girth: f32,
    /// The height at which a skirt ends.
    pub hem: Option<f32>,
}

/// A line with round ends: from where, to where, its radius at each end, and its colour.
type Stroke = ([f32; 2], [f32; 2], [f32; 2], [u8; 3]);

impl Person {
    pub const USUAL: Self = Self { arms: 25.0, girth: 1.0, hem: None };

    /// The strokes of its left half, the nearest first.
    fn strokes(self) -> Vec<Stroke> {
        let (sin, cos) = self.arms.to_radians().sin_cos();
        let shoulder = [0.095 * self.girth, 0.795];
        let arm = |far: f32| [shoulder[0] + sin * far, shoulder[1] - cos * far];
        let [chest, hip] = [0.04, 0.048].map(|out| out * self.girth);
        vec![
            ([0.02, 0.935], [0.021, 0.935], [0.007; 2], [0; 3]),
            ([0.0, 0.925], [0.0, 0.91], [0.044, 0.04], SKIN),
            ([0.0, 0.948], [0.0, 0.947], [0.052; 2], HAIR),
            (arm(0.0), arm(0.3), [0.033, 0.022], SHIRT),
            (arm(0.32), arm(0.39), [0.021, 0.017], SKIN),
            ([0.0, 0.8], shoulder, [0.04, 0.03], SHIRT),
            ([chest, 0.76], [chest, 0.58], [0.056 * self.girth, 0.048 * self.girth], SHIRT),
            ([0.0, 0.88], [0.0, 0.83], [0.028; 2], SKIN),
            ([hip + 0.025, 0.03], [hip + 0.028, 0.026], [0.026; 2], HAIR),
            ([hip, 0.52], [hip + 0.025, 0.06], [0.052 * self.girth, 0.024], TROUSERS),
        ]
    }

    /// Draws it on `picture`, `height` pixels tall, with the ground between its feet at the pixel `feet`.
    pub fn draw(self, picture: &mut RgbaImage, feet: [f32; 2], height: f32) {
        let strokes = self.strokes();
        for (column, row, pixel) in picture.enumerate_pixels_mut() {
            let [x, y] =
                [(column as f32 + 0.5 - feet[0]).abs() / height, (feet[1] - row as f32 - 0.5) / height];
            let covers = |(from, to, radii, _): &&Stroke| {
                let ([dx, dy], [px, py]) = ([to[0] - from[0], to[1] - from[1]], [x - from[0], y - from[1]]);
                let share = ((px * dx + py * dy) / (dx * dx + dy * dy)).clamp(0.0, 1.0);
                let radius = radii[0] + (radii[1] - radii[0]) * share;
                (px - dx * share).powi(2) + (py - dy * share).powi(2) < radius * radius
            };
            let is_skirt = self.hem.is_some_and(|hem| (hem..0.56).contains(&y))
                && x < 0.09 * self.girth + (0.56 - y) * 0.2;
            let color = if is_skirt {
                Some([40, 120, 70])
            } else {
                strokes.iter().find(covers).map(|stroke| stroke.3)
            };
            if let Some([red, green, blue]) = color {
                *pixel = Rgba([red, green, blue, 255]);
            }
        }
    }

    /// It alone, in the middle of `background`.
    pub fn on(self, mut background: RgbaImage) -> RgbaImage {
        let (width, height) = (background.width() as f32, background.height() as f32);
        self.draw(&mut background, [width / 2.0, 0.94 * height], 0.86 * height);
        background
    }
}

pub fn clear() -> RgbaImage {
    RgbaImage::new(400, 360)
}

/// A grainy wall that darkens toward a floor, with a soft shadow beside the middle.
pub fn wall() -> RgbaImage {
    RgbaImage::from_fn(400, 360, |x, y| {
        let away = ((x as f32 - 235.0) / 45.0).powi(2) + ((y as f32 - 220.0) / 120.0).powi(2);
        let light = (1.0 - y as f32 / 2000.0) * (1.0 - 0.3 * (-away).exp());
        let grain = ((x * 7919 + y * y * 31) % 5) as f32;
        let color = if y < 300 { [226.0, 222.0, 210.0] } else { [190.0, 184.0, 180.0] };
        let [red, green, blue] = color.map(|channel| (channel * light + grain) as u8);
        Rgba([red, green, blue, 255])
    })
}
