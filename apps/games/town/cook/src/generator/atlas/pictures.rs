//! The square pictures: bays of the landmarks, and the wares of the streets.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2};

use super::canvas::{Canvas, Head, Rect, grown, mottle};
use super::facades::{boards, window};
use super::materials::{GREY, ashlar};
use crate::generator::mesh::polar;
use crate::generator::paint::rgb;
use crate::generator::random::hash;

const CARVED: Vec3 = Vec3::splat(0.78);
const DARK: Vec3 = rgb(0x24242c);
const GILT: Vec3 = rgb(0xe8c060);
const CREAM: Vec3 = rgb(0xe0d8c4);
const RED: Vec3 = rgb(0xb83c34);
/// The colour of gas, on depots and nowhere else.
const TEAL: Vec3 = rgb(0x10c8c0);

/// In the order of their indices in the strip.
pub fn panels() -> Vec<Canvas> {
    let painters: [fn(&mut Canvas); 8] = [
        |canvas| {
            [[26.0, 16.0, 60.0, 112.0], [68.0, 16.0, 102.0, 112.0]]
                .into_iter()
                .for_each(|r| lancet(canvas, r))
        },
        rose,
        portal,
        belfry,
        clock,
        |canvas| {
            moulded(canvas, [57.0, 40.0, 71.0, 88.0], Head::Round, 2);
            canvas.recess([57.0, 40.0, 71.0, 88.0], Head::Round, 3.0, |_, _| DARK);
            canvas.ledge([48.0, 88.0, 80.0, 93.0], CARVED);
        },
        |canvas| {
            for rect in [[22.0, 26.0, 56.0, 98.0], [72.0, 26.0, 106.0, 98.0]] {
                moulded(canvas, rect, Head::Round, 2);
                window(canvas, rect, Head::Round, CARVED);
            }
            canvas.ledge([0.0, 98.0, 128.0, 104.0], CARVED);
        },
        |canvas| {
            for left in [5.0, 37.0, 69.0, 101.0] {
                let rect = [left, 26.0, left + 22.0, 122.0];
                moulded(canvas, rect, Head::Pointed, 1);
                canvas.recess(rect, Head::Pointed, 9.0, |_, _| Vec3::splat(GREY * 0.75));
            }
        },
    ];
    let panel = |(index, painter): (usize, fn(&mut Canvas))| {
        let stone = |point: Vec2| ashlar(point * 1.3 + vec2(index as f32 * 100.0, 0.0));
        let mut canvas = Canvas::new(128, 128, stone).levelled(GREY);
        painter(&mut canvas);
        canvas
    };
    painters.into_iter().enumerate().map(panel).collect()
}

/// Rolls of carved stone around an opening.
fn moulded(canvas: &mut Canvas, rect: Rect, head: Head, rolls: u32) {
    let outer = grown(rect, 4.0 * rolls as f32);
    canvas.opening([outer[0], outer[1], outer[2], rect[3]], head, |_, inset, _| {
        CARVED * (0.66 + 0.4 * libm::sinf(inset % 4.0 / 4.0 * PI) - 0.012 * inset)
    });
}

fn stained_glass(point: Vec2) -> Vec3 {
    let cell = vec2(point.x + point.y, point.x - point.y + 128.0) / 6.0;
    let panes = [0x34507c, 0x2c4068, 0x4c70a0, 0x34507c, 0x904048, 0xc09c50];
    let lead = if cell.fract().min_element() < 0.2 { 0.6 } else { 1.0 };
    rgb(panes[(hash(cell.x as i32, cell.y as i32, 3) * 6.0) as usize]) * lead
}

fn lancet(canvas: &mut Canvas, rect: Rect) {
    moulded(canvas, rect, Head::Pointed, 2);
    let middle = rect[0].midpoint(rect[2]);
    canvas.recess(rect, Head::Pointed, 4.0, |point, _| {
        let eye = point.distance(vec2(middle, rect[1] + 20.0)) - 8.0;
        let is_tracery = eye.abs() < 1.3 || (eye > 0.0 && (point.x - middle).abs() < 1.3);
        if is_tracery { CARVED } else { stained_glass(point) }
    });
    canvas.ledge([rect[0] - 8.0, rect[3], rect[2] + 8.0, rect[3] + 4.0], CARVED);
}

/// A round moulding around whatever `inside` paints, which gets the radius and the turn from 0 to 1.
fn roundel(canvas: &mut Canvas, inside: impl Fn(Vec2, f32, f32) -> Vec3) {
    let middle = Vec2::splat(64.0);
    canvas.disc(middle, 57.0, |point, inset, _| {
        let turn = libm::atan2f(point.y - middle.y, point.x - middle.x) / TAU + 1.0;
        match inset < 8.0 {
            true => CARVED * (0.62 + 0.42 * libm::sinf(inset.max(0.0) % 4.0 / 4.0 * PI)),
            false => inside(point, 57.0 - inset, turn % 1.0),
        }
    });
}

fn rose(canvas: &mut Canvas) {
    roundel(canvas, |point, radius, turn| {
        let aside = ((turn * 12.0) % 1.0 - 0.5).abs() * TAU / 12.0 * radius;
        let petal = vec2(aside, (radius - 38.0).max(0.0)).length() - radius.min(38.0) * 0.26 + 1.4;
        let is_stone = (radius - 12.0).abs() < 1.8 || (radius > 12.0 && petal > 0.0);
        if is_stone { CARVED * 0.9 } else { stained_glass(point) * 1.1 }
    });
}

fn clock(canvas: &mut Canvas) {
    roundel(canvas, |_, radius, turn| {
        let aside = ((turn * 12.0 + 0.5) % 1.0 - 0.5).abs() * TAU / 12.0 * radius;
        let is_gilt =
            radius > 46.5 || (radius - 30.0).abs() < 1.0 || ((34.0..44.0).contains(&radius) && aside < 2.0);
        if is_gilt {
            GILT
        } else if radius > 30.0 {
            rgb(0x28385c)
        } else {
            rgb(0x3c5c90)
        }
    });
    // Five to five.
    for (length, turn, width) in [(41.0, 11.0 / 12.0, 3.5), (27.0, 4.9 / 12.0, 5.0)] {
        canvas.beam(Vec2::splat(64.0), polar(length, (turn - 0.25) * TAU) + 64.0, width, GILT);
    }
    canvas.ball(Vec2::splat(64.0), 5.0, GILT);
}

fn portal(canvas: &mut Canvas) {
    let rect = [38.0, 40.0, 90.0, 128.0];
    moulded(canvas, rect, Head::Pointed, 5);
    canvas.recess(rect, Head::Pointed, 7.0, |point, _| match point.y < 76.0 {
        true => CARVED * (0.7 + 0.3 * mottle(point, Vec2::splat(4.0), 8)),
        false => boards(point, rgb(0x7c4c34)) * ((point.x - 64.0).abs() / 1.5).min(1.0),
    });
    canvas.ledge([16.0, 74.0, 112.0, 78.0], CARVED);
    canvas.shade([0.0, 104.0, 128.0, 128.0], 1.0, 0.8);
}

fn belfry(canvas: &mut Canvas) {
    for rect in [[24.0, 20.0, 56.0, 108.0], [72.0, 20.0, 104.0, 108.0]] {
        moulded(canvas, rect, Head::Pointed, 2);
        canvas.recess(rect, Head::Pointed, 5.0, |point, _| {
            DARK.lerp(rgb(0x6c5c50), (point.y % 9.0 / 9.0 - 0.3).max(0.0))
        });
    }
    canvas.ledge([0.0, 108.0, 128.0, 114.0], CARVED);
}

fn square(color: impl Fn(Vec2) -> Vec3) -> Canvas {
    Canvas::new(64, 64, |point| color(point) * (1.0 + 0.04 * mottle(point, Vec2::splat(16.0), 6)))
}

fn awning(color: Vec3) -> Canvas {
    square(|point| {
        let stripe = if ((point.x - 2.0) / 6.67) as i32 % 2 == 0 { color } else { CREAM };
        stripe * if point.y > 54.0 { 0.85 } else { 0.9 + point.y / 500.0 }
    })
}

/// A framed board with a device made of balls: x, y and radius.
fn sign(field: Vec3, device: &[(f32, f32, f32)]) -> Canvas {
    let mut canvas = square(|_| rgb(0x3c3028));
    canvas.opening(
        [6.0, 10.0, 58.0, 58.0],
        Head::Flat,
        |_, inset, _| if inset < 2.0 { GILT * 0.9 } else { field },
    );
    for &(x, y, radius) in device {
        canvas.disc(vec2(x, y), radius.abs(), |_, _, _| if radius > 0.0 { GILT } else { field });
    }
    canvas
}

/// In the order of their indices in the strip.
pub fn wares() -> Vec<Canvas> {
    let (green, blue, wood) = (rgb(0x3c7c54), rgb(0x3c64a4), rgb(0xa07c50));
    let banner = square(|point| {
        let chevron = (point.y - 26.0 - (point.x - 32.0).abs() * 0.5).abs() < 3.5;
        let star = ((point - vec2(32.0, 44.0)) * vec2(0.4, 1.0)).abs().element_sum() < 5.0;
        if chevron || star || (point.x - 32.0).abs() > 26.0 || point.y > 59.0 { GILT } else { RED }
    });
    let lantern = square(|point| match (21.0..43.0).contains(&point.y) && (point.x - 32.0).abs() < 24.0 {
        true => rgb(0xffe8a8),
        false => DARK * 1.3,
    });
    let mut crated = square(|point| boards(vec2(point.y * 0.5, 10.0), wood));
    for [x0, y0, x1, y1] in [[4.0, 4.0, 60.0, 60.0], [5.0, 0.0, 5.0, 64.0], [59.0, 0.0, 59.0, 64.0]] {
        crated.beam(vec2(x0, y0), vec2(x1, y1), 8.0, wood);
    }
    let barrel =
        square(|point| match [27.0, 36.0, 50.0, 58.0].iter().any(|hoop| (point.y - hoop).abs() < 1.2) {
            true => DARK * 1.5,
            false => boards(vec2(point.x * 0.3, 10.0), wood * 0.85),
        });
    let mut produce = square(|_| wood * 0.5);
    for index in 0..120 {
        let place = vec2((index % 15) as f32 * 4.0 + 4.0, (index / 15) as f32 * 7.5 + 6.0);
        let color = [0xd04030, 0x88b040, 0xe8a030][index % 15 / 5];
        produce.ball(place + hash(index as i32, 0, 1) * 2.0 - 1.0, 3.0, rgb(color));
    }
    let mut dormer = square(|_| CREAM * 0.92);
    window(&mut dormer, [14.0, 26.0, 50.0, 56.0], Head::Flat, CREAM);
    for [x0, y0, x1, y1] in
        [[0.0, 26.0, 32.0, 3.0], [64.0, 26.0, 32.0, 3.0], [5.0, 22.0, 5.0, 64.0], [59.0, 22.0, 59.0, 64.0]]
    {
        dormer.beam(vec2(x0, y0), vec2(x1, y1), 8.0, rgb(0x5c402c));
    }
    let tank = square(|point| match point.y as i32 {
        24..=26 | 47..=49 => GILT,
        34..=39 => CREAM * 1.1,
        50.. => DARK * 2.0,
        _ => TEAL,
    });
    let balloon = square(|point| {
        if point.y > 54.0 {
            GILT
        } else if point.x < 40.0 {
            TEAL
        } else {
            Vec3::splat(0.96)
        }
    });
    let flue = square(|point| match point.y as i32 {
        ..=3 => DARK,
        4..=9 => Vec3::splat(0.8),
        10..=12 => Vec3::splat(0.45),
        _ => ashlar(point * vec2(1.0, 3.0)) * GREY,
    });
    vec![
        awning(RED),
        awning(green),
        awning(blue),
        sign(RED * 0.8, &[(32.0, 24.0, 7.0), (22.0, 42.0, 7.0), (42.0, 42.0, 7.0)]),
        sign(blue * 0.7, &[(32.0, 34.0, 16.0), (39.0, 30.0, -13.0)]),
        sign(green * 0.7, &[(24.0, 34.0, 12.0), (40.0, 34.0, 12.0), (23.0, 34.0, -7.0), (41.0, 34.0, -7.0)]),
        banner,
        lantern,
        crated,
        barrel,
        produce,
        dormer,
        tank,
        balloon,
        square(|_| Vec3::splat(0.85)),
        flue,
    ]
}
