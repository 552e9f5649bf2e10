//! The sky: a graded dome, clouds and the sun.
//!
//! The dome's vertices carry the gradient, so it is smooth at any texture size. Its texture only says how much
//! lighter or darker a cloud is than the sky behind it, and a small palette holds that well.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, Vec3, Vec3Swizzles};
use grapnel_hal::{Color, Image, Mesh, Rule, Size, Texture, TextureFormat, Vertex, VertexLayout};
use grapnel_scene::pack::{Daylight, Pack, Role, Writer};
use grapnel_sim::math::{atan2, exp, sin_cos, smoothstep};

use crate::profile::{self, PostPass};
use crate::texture;

/// Metres from the eye, in the sky's own view.
const RADIUS: f32 = 1000.0;
const POSITION_SCALE: f32 = 1.0 / 16.0;
const SUN_WHITE: Vec3 = Vec3::new(1.0, 0.99, 0.93);
/// Degrees from the sun's middle, how white the light is there, and its opacity.
const HALO: [(f32, f32, f32); 6] =
    [(0.0, 1.0, 1.0), (1.4, 1.0, 1.0), (1.9, 0.8, 0.9), (5.0, 0.6, 0.7), (12.0, 0.3, 0.34), (26.0, 0.1, 0.0)];

pub(crate) struct Sky {
    dome: Mesh,
    clouds: Texture,
    sun: Mesh,
}

impl Sky {
    pub fn add_to(self, writer: &mut Writer) {
        writer.texture(Pack::SKY, self.clouds);
        writer.mesh(Role::Model(Pack::SKY.into()), self.dome);
        writer.mesh(Role::Model(Pack::SUN.into()), self.sun);
    }
}

pub(crate) fn cook(
    daylight: &Daylight,
    air: &profile::Air,
    world_format: TextureFormat,
) -> Result<Sky, Rule> {
    let rings = (air.sky_segments / 2).max(7);
    let dome = grid(air.sky_segments, rings, |around, up| {
        let direction = direction(daylight, around, up);
        (direction, Color::from_vec4(clear_sky(daylight, direction).extend(1.0)))
    })?;

    let (across, above) = daylight.to_sun.any_orthonormal_pair();
    // The halo reaches out in uneven rays, which the shafts pass then draws across the world.
    let rayed = air.post.contains(&PostPass::Shafts);
    let sun = grid(air.sky_segments * if rayed { 3 } else { 1 }, HALO.len() as u32 - 1, |around, inward| {
        let (degrees, white, alpha) = HALO[((1.0 - inward) * (HALO.len() - 1) as f32).round() as usize];
        let (sin, cos) = sin_cos(around * TAU);
        let ray = if rayed { noise(Vec2::new(cos, sin) * 5.0 + 20.0) - 0.5 } else { 0.0 };
        let (off, along) =
            sin_cos((degrees * (1.0 + ray * 0.9 * smoothstep(1.5, 8.0, degrees))).to_radians());
        let color = Color::from_vec4(daylight.glow.to_vec3().lerp(SUN_WHITE, white).extend(alpha));
        (daylight.to_sun * along + (across * cos + above * sin) * off, color.halved())
    })?;

    let size = Size::new(air.sky_side, air.sky_side / 4);
    let exact = Image::from_fn(size, |x, y| {
        let place = (Vec2::new(x as f32, y as f32) + 0.5) / size.to_vec2();
        let direction = direction(daylight, place.x, 1.0 - place.y);
        let clear = clear_sky(daylight, direction).max(Vec3::splat(0.01));
        Color::from_vec4((clouded(daylight, direction, clear) / clear * (128.0 / 255.0)).extend(1.0))
    });
    let mut reduced = [exact.clone()];
    texture::reduce_colors(&mut reduced, Texture::PALETTE_LEN as u16 - 1);
    // Clear sky stays exact, so that the horizon meets the haze without a line.
    let texels = reduced[0].pixels_mut().iter_mut().zip(exact.pixels());
    texels.filter(|(_, exact)| **exact == Color::NEUTRAL).for_each(|(texel, exact)| *texel = *exact);
    let format = if world_format.is_indexed() { world_format } else { TextureFormat::Indexed8 };
    Ok(Sky { dome, clouds: Texture::encode(format, &reduced)?, sun })
}

/// Rings of quads that close to a point. `corner` gets the shares of the way around and toward that point.
fn grid(segments: u32, rings: u32, corner: impl Fn(f32, f32) -> (Vec3, Color)) -> Result<Mesh, Rule> {
    const UV_STEPS: f32 = 16384.0;
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for (ring, segment) in (0..=rings).flat_map(|ring| (0..=segments).map(move |segment| (ring, segment))) {
        let up = ring as f32 / rings as f32;
        let (direction, color) = corner((segment % segments) as f32 / segments as f32, up);
        vertices.push(Vertex {
            position: (direction * (RADIUS / POSITION_SCALE)).round().to_array().map(|steps| steps as i16),
            uv: [segment as f32 / segments as f32, 1.0 - up].map(|share| (share * UV_STEPS).round() as u16),
            color,
            ..Vertex::default()
        });
        if ring < rings && segment < segments {
            let (low, high) = (vertices.len() as u16 - 1, (vertices.len() as u32 + segments) as u16);
            indices.extend([low, low + 1, high]);
            indices.extend([low + 1, high + 1, high].into_iter().filter(|_| ring + 1 < rings));
        }
    }
    Mesh::encode(VertexLayout::Static16, &vertices, &indices, POSITION_SCALE, Vec2::splat(1.0 / UV_STEPS))
}

/// The direction `around` of a turn from the sun and `up` of the way to the zenith. Low rings lie closer together.
fn direction(daylight: &Daylight, around: f32, up: f32) -> Vec3 {
    let (sin, cos) = sin_cos(atan2(daylight.to_sun.z, daylight.to_sun.x) + around * TAU);
    let (height, level) = sin_cos(up * up * FRAC_PI_2);
    Vec3::new(cos * level, height, sin * level)
}

/// One toward the sun, falling away faster for a higher `sharpness`.
fn sunward(daylight: &Daylight, direction: Vec3, sharpness: f32) -> f32 {
    exp((direction.dot(daylight.to_sun) - 1.0) * sharpness)
}

fn clear_sky(daylight: &Daylight, direction: Vec3) -> Vec3 {
    let (height, glow) = (direction.y.max(0.0), daylight.glow.to_vec3());
    let graded = daylight.zenith.to_vec3().lerp(daylight.haze.to_vec3(), exp(-height * 3.6));
    // Blue pales before it warms; mixed straight with gold it would turn to khaki.
    let pale = 0.24 * sunward(daylight, direction, 2.5) + 0.3 * sunward(daylight, direction, 9.0);
    let warm = 0.7 * sunward(daylight, direction, 1.6) * exp(-height * 4.0);
    let lit = graded.lerp(SUN_WHITE.lerp(glow, 0.3), pale).lerp(glow * Vec3::new(1.0, 0.95, 0.97), warm);
    graded.lerp(lit, smoothstep(0.0, 0.06, height))
}

/// The sky with a broken layer of cloud, bright where it thins toward the sun.
fn clouded(daylight: &Daylight, direction: Vec3, clear: Vec3) -> Vec3 {
    let place = direction.xz() / (direction.y + 0.14) * Vec2::new(1.0, 1.5) + 40.0;
    let density = |place: Vec2| {
        let warped = place + Vec2::new(noise(place * 1.7 + 9.0), noise(place * 1.7)) * 0.22;
        let octaves = [(0.45, 0.34), (1.1, 0.3), (2.5, 0.18), (5.3, 0.1), (11.0, 0.05), (23.0, 0.03)];
        octaves.iter().map(|(scale, share)| noise(warped * *scale + *scale * 7.0) * share).sum::<f32>()
    };
    let here = density(place);
    let in_band = smoothstep(0.025, 0.16, direction.y) * smoothstep(0.93, 0.55, direction.y);
    let cover = smoothstep(0.52, 0.66, here) * in_band * (1.0 - sunward(daylight, direction, 120.0));
    if cover == 0.0 {
        return clear;
    }
    let ahead = density(place + daylight.to_sun.xz() * 0.2);
    let light = (0.62 + (here - ahead) * 5.0 - (here - 0.58).max(0.0) * 2.6).clamp(0.0, 1.0);
    let lit =
        daylight.glow.to_vec3().lerp(SUN_WHITE, 0.42) * (0.92 + 0.08 * sunward(daylight, direction, 3.0));
    let shade = daylight.haze.to_vec3().lerp(daylight.zenith.to_vec3(), 0.22) * Vec3::new(0.93, 0.87, 0.91);
    clear.lerp(shade.lerp(lit, light), cover * 0.88).min(clear * 1.99)
}

/// Smooth values from 0 to 1 that change over about one unit.
fn noise(place: Vec2) -> f32 {
    let (cell, inside) = (place.floor().as_ivec2(), place - place.floor());
    let corner = |x: i32, y: i32| {
        let mixed =
            ((cell.x + x) as u32).wrapping_mul(0x9e37_79b1) ^ ((cell.y + y) as u32).wrapping_mul(0x85eb_ca77);
        let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d);
        ((mixed ^ mixed >> 13).wrapping_mul(0x297a_2d39) >> 8) as f32 / (1 << 24) as f32
    };
    let eased = inside * inside * (3.0 - 2.0 * inside);
    let row = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * eased.x;
    row(0) + (row(1) - row(0)) * eased.y
}
