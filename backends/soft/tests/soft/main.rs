//! Holds the reference to closed forms, to a plain scalar renderer, and to itself.

mod agreement;
mod allocation;
mod coverage;
mod plain;
mod post;
mod scenes;
mod shading;
mod texturing;
mod view_scale;

use glam::{Affine3, Vec2, Vec3};
use grapnel_hal::*;
use grapnel_soft::Soft;

fn capabilities(precision: Precision) -> Capabilities {
    Capabilities { precision, ..Capabilities::full("test") }
}

/// A device and the list being made for it.
struct Sheet {
    device: Device<Soft>,
    list: CommandList,
    size: Size,
}

impl Sheet {
    /// A black target under [`View::overlay`].
    fn new(width: u32, height: u32) -> Self {
        Self::with(Target::new(Size::new(width, height), Color::BLACK), Precision::FULL)
    }

    fn with(target: Target, precision: Precision) -> Self {
        let mut list = CommandList::default();
        list.target(target);
        list.view(View::overlay(target.size));
        Self { device: Device::new(Soft::like(&capabilities(precision))), list, size: target.size }
    }

    /// Looks along −Z from the origin, seeing a metre up and down at a depth of one.
    fn perspective(&mut self, depth: DepthRange, haze: Option<Haze>) {
        let view = View::perspective(self.size, Affine3::IDENTITY, std::f32::consts::FRAC_PI_2, depth);
        self.list.view(View { haze, ..view });
    }

    fn texture(&mut self, levels: &[Image]) -> Material {
        let texture = Texture::encode(TextureFormat::Rgba8, levels).unwrap();
        Material::textured(self.device.create_texture(texture).unwrap())
    }

    fn triangle(&mut self, material: Material, corners: [Vec3; 3], color: Color) {
        self.list.geometry(material, corners.map(|at| FrameVertex::new(at, Vec2::ZERO, color)), [0, 1, 2]);
    }

    fn quad(&mut self, material: Material, Quad(corners): Quad, z: f32) {
        let corners = corners.map(|corner| FrameVertex { position: corner.position.with_z(z), ..corner });
        self.list.geometry(material, corners, Quad::INDICES);
    }

    /// Covers the target, under [`View::overlay`].
    fn cover(&mut self, material: Material, color: Color, z: f32) {
        self.quad(material, Quad::filled(self.whole(), color), z);
    }

    fn whole(&self) -> [f32; 4] {
        [0.0, 0.0, self.size.width as f32, self.size.height as f32]
    }

    /// The picture, and the fragments that it took.
    fn draw(&mut self) -> (Image, u64) {
        let stats = self.device.submit(&self.list).unwrap();
        (self.device.picture([Screen::Main]).unwrap(), stats.fragments.unwrap())
    }
}

fn distance(first: Color, second: Color) -> u8 {
    first.to_array().into_iter().zip(second.to_array()).map(|(a, b)| a.abs_diff(b)).max().unwrap()
}

#[track_caller]
fn assert_pixels(image: &Image, tolerance: u8, expected: impl Fn(u32, u32) -> Color) {
    for (y, row) in (0..).zip(image.rows()) {
        for (x, &found) in (0..).zip(row) {
            let expected = expected(x, y);
            assert!(distance(found, expected) <= tolerance, "({x}, {y}) is {found:?}, not {expected:?}");
        }
    }
}

fn grey(level: u8) -> Color {
    Color::rgb(level, level, level)
}

/// SplitMix64.
struct Random(u64);

impl Random {
    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    fn below(&mut self, end: u32) -> u32 {
        (self.bits() % u64::from(end)) as u32
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (self.below(1 << 24) as f32 / (1 << 24) as f32)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    fn point(&mut self, reach: f32) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.between(-reach, reach)))
    }

    fn color(&mut self) -> Color {
        (self.bits() as u32).to_le_bytes().into()
    }
}
