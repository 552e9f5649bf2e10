//! A spray of leaves with holes between them, for the edges of tree crowns.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};
use grapnel_cook::ir::Texture;
use image::{Rgba, RgbaImage};

use super::canvas::Canvas;
use super::materials::GREY;
use crate::generator::mesh::polar;
use crate::generator::random::Random;

const SIDE: u32 = 256;

pub fn spray() -> Texture {
    // The holes are leaf-coloured too, so that filtering leaves no fringe.
    let mut color = Canvas::new(SIDE, SIDE, |_| Vec3::splat(GREY * 0.9));
    let mut cover = Canvas::new(SIDE, SIDE, |_| Vec3::ZERO);
    let mut random = Random::new(5);
    const TWIGS: usize = 46;
    for twig in 0..TWIGS {
        let hub = polar(92.0 * random.between(0.0, 1.0).sqrt(), twig as f32 * 2.4) + SIDE as f32 / 2.0;
        for _ in 0..22 {
            let (bearing, out) = (random.between(0.0, TAU), random.between(0.1, 1.0));
            let (middle, along) =
                (hub + polar(23.0 * out, bearing), polar(1.0, bearing + random.about(PI / 5.0)));
            let light = 0.35 + 0.4 * twig as f32 / TWIGS as f32 + 0.2 * out + random.about(0.12);
            let tone = vec3(0.3 + 0.68 * light, 0.38 + 0.54 * light, 0.44 + 0.34 * light);
            let local = |point: Vec2| vec2((point - middle).dot(along), (point - middle).perp_dot(along));
            let leaf = |point: Vec2| (local(point).abs() + vec2(0.0, 7.0)).length() - 11.0;
            let bounds = [middle.x - 9.0, middle.y - 9.0, middle.x + 9.0, middle.y + 9.0];
            color.paint(bounds, leaf, |point, _, _| tone * if local(point).y > 0.0 { 1.04 } else { 0.93 });
            cover.paint(bounds, leaf, |_, _, _| Vec3::ONE);
        }
    }
    let mut image = RgbaImage::new(SIDE, SIDE);
    for ((x, y, color), (_, _, cover)) in color.pixels().zip(cover.pixels()) {
        let [red, green, blue, _] = super::bytes(color);
        image.put_pixel(x, y, Rgba([red, green, blue, (cover.x * 255.0 + 0.5) as u8]));
    }
    Texture { image, ..Default::default() }
}
