//! The signs: small pictures for effects and buttons, drawn from signed distances.

use glam::{Vec2, Vec3, Vec4, vec2};
use grapnel_cook::paint::rgb;
use grapnel_hal::Color;
use grapnel_sim::math::{sin_cos, smoothstep};
use image::{Rgba, RgbaImage};
use pup_rules::Sign;

const INK: u32 = 0x5a3530;
const WHITE: u32 = 0xffffff;

/// One texel of a sign, which runs from −1 to 1 with Y up.
struct Texel {
    at: Vec2,
    size: f32,
    /// Multiplied by its opacity.
    color: Vec4,
}

impl Texel {
    fn blend(&mut self, color: Vec3, opacity: f32) {
        self.color = self.color.lerp(color.extend(1.0), opacity);
    }

    fn fill(&mut self, distance: f32, color: u32) {
        self.blend(rgb(color), (0.5 - distance / self.size).clamp(0.0, 1.0));
    }

    fn inked(&mut self, distance: f32, color: u32) {
        self.fill(distance - 0.075, INK);
        self.fill(distance, color);
    }

    fn disc(&self, x: f32, y: f32, radius: f32) -> f32 {
        self.at.distance(vec2(x, y)) - radius
    }

    fn oval(&self, x: f32, y: f32, radii: [f32; 2]) -> f32 {
        (((self.at - vec2(x, y)) / Vec2::from(radii)).length() - 1.0) * radii[0].min(radii[1])
    }

    /// A line whose radius changes from one end to the other.
    fn taper(&self, from: [f32; 3], to: [f32; 3]) -> f32 {
        let (start, way) = (vec2(from[0], from[1]), vec2(to[0] - from[0], to[1] - from[1]));
        let (length, narrowing) = (way.length(), from[2] - to[2]);
        let slope = narrowing / (length * length - narrowing * narrowing).max(1e-6).sqrt();
        let offset = self.at - start;
        let along =
            ((offset.dot(way) - offset.perp_dot(way).abs() * slope) / (length * length)).clamp(0.0, 1.0);
        offset.distance(way * along) - (from[2] - narrowing * along)
    }

    fn line(&self, points: &[[f32; 2]], radius: f32) -> f32 {
        let piece = |ends: &[[f32; 2]]| {
            self.taper([ends[0][0], ends[0][1], radius], [ends[1][0], ends[1][1], radius])
        };
        points.windows(2).map(piece).fold(f32::MAX, f32::min)
    }

    fn paint(&mut self, sign: Sign) {
        let Vec2 { x, y } = self.at;
        match sign {
            Sign::Heart => {
                let lobe = |side: f32| self.taper([0.35 * side, 0.28, 0.43], [0.0, -0.62, 0.08]);
                let heart = lobe(-1.0).min(lobe(1.0));
                self.fill(heart - 0.09, WHITE);
                self.fill(heart, 0xff5c85);
                self.fill(self.oval(-0.42, 0.38, [0.15, 0.12]), 0xffc2d2);
            }
            Sign::Snore => {
                let letter = self.line(&[[-0.45, 0.52], [0.45, 0.52], [-0.45, -0.52], [0.45, -0.52]], 0.14);
                self.fill(letter - 0.11, 0x5873b8);
                self.fill(letter, WHITE);
            }
            Sign::Note => {
                let heads = self.oval(-0.42, -0.48, [0.3, 0.24]).min(self.oval(0.38, -0.34, [0.3, 0.24]));
                let stems = self.line(&[[-0.2, -0.45], [-0.2, 0.52], [0.6, 0.68], [0.6, -0.3]], 0.08);
                self.inked(heads.min(stems).min(self.line(&[[-0.15, 0.44], [0.55, 0.58]], 0.12)), 0x62c6f0);
            }
            Sign::Drop => {
                let drop = self.taper([0.0, -0.28, 0.48], [0.0, 0.72, 0.04]);
                self.fill(drop - 0.09, WHITE);
                self.fill(drop, 0x6ccbf7);
            }
            Sign::Puff => {
                let lumps = [[-0.38, -0.12, 0.42], [0.36, -0.16, 0.45], [0.0, 0.2, 0.52], [0.0, -0.3, 0.4]];
                self.fill(
                    lumps.map(|[x, y, radius]| self.disc(x, y, radius)).into_iter().fold(1.0, f32::min),
                    0xfffbea,
                );
            }
            Sign::Ring => self.fill(self.disc(0.0, 0.0, 0.8).abs() - 0.07, WHITE),
            Sign::Blot => self.blend(rgb(WHITE), smoothstep(0.92, 0.55, self.at.length())),
            Sign::Spark => self.fill((x.abs().sqrt() + y.abs().sqrt() - 0.95) * 0.5, 0xfff0a0),
            Sign::Glove => {
                self.inked(self.line(&[[0.1, -0.72], [0.5, -0.6]], 0.16), 0xffd45e);
                let parts = [
                    self.taper([-0.3, 0.72, 0.14], [-0.02, -0.05, 0.17]),
                    self.taper([0.1, 0.22, 0.14], [0.2, -0.1, 0.16]),
                    self.taper([0.36, 0.2, 0.13], [0.4, -0.1, 0.15]),
                    self.taper([0.58, 0.1, 0.12], [0.52, -0.2, 0.14]),
                    self.taper([-0.48, -0.04, 0.13], [-0.05, -0.36, 0.16]),
                    self.disc(0.24, -0.24, 0.37),
                ];
                self.inked(parts.into_iter().fold(1.0, f32::min), WHITE);
                self.fill(
                    self.line(&[[0.22, 0.2], [0.27, 0.02]], 0.022)
                        .min(self.line(&[[0.48, 0.16], [0.48, 0.0]], 0.022)),
                    INK,
                );
            }
            Sign::Paw => {
                let toe = |angle: f32| {
                    let (sin, cos) = sin_cos(angle);
                    self.oval(0.68 * sin, 0.68 * cos - 0.16, [0.18, 0.23])
                };
                let pad = self.oval(0.0, -0.34, [0.43, 0.32]).min(self.disc(0.0, -0.18, 0.28));
                self.inked([-1.08, -0.38, 0.38, 1.08].map(toe).into_iter().fold(pad, f32::min), 0xffa95c);
            }
            Sign::Bolt => {
                let bolt = self
                    .taper([-0.25, 0.02, 0.2], [0.25, 0.75, 0.04])
                    .min(self.taper([0.25, -0.02, 0.2], [-0.25, -0.75, 0.04]));
                let bolt = bolt.min(self.line(&[[-0.25, 0.0], [0.25, 0.0]], 0.17));
                self.fill(bolt - 0.09, WHITE);
                self.fill(bolt, 0xffb52e);
            }
            Sign::Ball => {
                let ball = self.disc(0.0, 0.0, 0.7);
                self.inked(ball, 0xf5493f);
                self.fill(ball.max(self.disc(0.9, -1.1, 1.45).abs() - 0.17), 0xfff3cf);
            }
            Sign::Rope => {
                let cord = self.line(&[[-0.55, -0.45], [-0.1, -0.2], [0.15, 0.2], [0.55, 0.45]], 0.15);
                self.inked(cord, 0xfff6e3);
                self.fill(cord.max((((x + y) * 2.0).rem_euclid(1.0) - 0.5).abs() / 3.0 - 0.08), 0x35b8b0);
                self.inked(self.disc(-0.55, -0.45, 0.26).min(self.disc(0.55, 0.45, 0.26)), 0x35b8b0);
            }
            Sign::Bowl => {
                let side = (x.abs() - 0.66 + 0.25 * y).max(y - 0.2).max(self.disc(0.0, 1.5, 2.0));
                self.inked(side, 0xffc247);
                self.inked(self.oval(0.0, 0.22, [0.62, 0.24]), 0x84d8f7);
            }
            Sign::Bed => {
                self.inked(self.oval(0.0, -0.05, [0.84, 0.54]), 0xf59aa6);
                self.inked(self.oval(0.0, 0.02, [0.52, 0.24]), 0xfff0dc);
            }
            Sign::Wing => {
                self.inked(
                    self.taper([0.3, 0.35, 0.42], [-0.8, 0.0, 0.05])
                        .min(self.taper([0.12, -0.42, 0.32], [-0.8, 0.0, 0.05])),
                    WHITE,
                );
            }
        }
    }
}

/// Every sign, four to a row, each `side` texels square.
pub fn signs(side: u32) -> RgbaImage {
    RgbaImage::from_fn(4 * side, 4 * side, |x, y| {
        let size = 2.0 / side as f32;
        let at = (vec2((x % side) as f32, (y % side) as f32) + 0.5) * size - 1.0;
        let mut texel = Texel { at: at * vec2(1.0, -1.0), size, color: Vec4::ZERO };
        texel.paint(Sign::ALL[(y / side * 4 + x / side) as usize]);
        let opacity = texel.color.w;
        Rgba(Color::from_vec4((texel.color.truncate() / opacity.max(1e-4)).extend(opacity)).to_array())
    })
}
