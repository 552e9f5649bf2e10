//! Textures that show once on a face: the fronts of things, what hangs on walls, and light.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec2, vec3};
use grapnel_cook::paint::rgb;
use grapnel_sim::math::{chance, fract, sin_cos, smoothstep};

use super::canvas::*;
use super::noise::{cell_value, clouds, noise};

/// A name, and what draws the picture.
pub type Picture = (&'static str, fn() -> Canvas);

pub const PICTURES: &[Picture] = &[
    ("drawer", drawer),
    ("locker", locker),
    ("books", books),
    ("files", files),
    ("paper", paper),
    ("notices", notices),
    ("map", map),
    ("seascape", seascape),
    ("dial", dial),
    ("sockets", sockets),
    ("rug", rug),
    ("leaves", leaves),
    ("stain", stain),
    ("outline", outline),
    ("night", night),
    ("blinds", || {
        Canvas::from_fn(64, |at| {
            grey(0.7 + fract(at.y * 8.0) * 0.3).extend(f32::from(fract(at.y * 8.0) > 0.55))
        })
    }),
    ("frosted", frosted),
    ("fire", fire),
    ("halo", || light(|at| smoothstep(1.0, 0.0, (at * 2.0 - 1.0).length()).powi(2))),
    ("fade", || light(|at| at.y * at.y * smoothstep(1.0, 0.93, at.y))),
    ("shaft", || light(|at| at.y * soft_edges(at.x, 0.3) * (0.75 + 0.7 * noise(at, [7, 1], 3)))),
    ("slats", || light(|at| soft_edges(fract(at.y * 8.0) * 1.5, 0.2) * pane(at))),
    ("panes", || light(|at| soft_edges(fract(at.y * 2.0), 0.1) * pane(at))),
    ("steam", || light(|at| soft_edges(at.x, 0.5) * (0.45 + 1.3 * clouds(at, 3, 8)).max(0.0))),
    ("rain", rain),
];

fn grey(level: f32) -> Vec3 {
    Vec3::splat(level)
}

/// A worn ground of one colour.
fn ground(side: usize, color: Vec3) -> Canvas {
    Canvas::from_fn(side, |at| (color * (1.0 + 0.2 * clouds(at, 3, 5))).extend(1.0))
}

/// A picture to be added to what lies behind it.
fn light(level: fn(Vec2) -> f32) -> Canvas {
    Canvas::from_fn(64, |at| grey(level(at)).extend(1.0))
}

/// One from 0 to 1, but for `width` at each end, where it falls to nothing.
fn soft_edges(place: f32, width: f32) -> f32 {
    smoothstep(0.02, width, place) * smoothstep(0.98, 1.0 - width, place)
}

fn pane(at: Vec2) -> f32 {
    soft_edges(fract(at.x * 2.0), 0.1) * soft_edges(at.y, 0.12)
}

/// A rectangle that stands out from what is around it, under a light from above.
fn raised(canvas: &mut Canvas, [left, bottom, right, top]: [f32; 4], color: Vec3) {
    canvas.darken(&rectangle(left, bottom - 0.03, right + 0.015, top), 0.45, 0.015);
    canvas.fill(&rectangle(left, bottom, right, top), color);
}

fn border(canvas: &mut Canvas, inset: f32, radius: f32, factor: f32) {
    let far = 1.0 - inset;
    let corners = [[inset, inset], [far, inset], [far, far], [inset, far], [inset, inset]];
    for pair in corners.windows(2) {
        canvas.darken(&line(pair[0], pair[1], radius), factor, 0.0);
    }
}

fn drawer() -> Canvas {
    let mut canvas = ground(32, grey(0.85));
    border(&mut canvas, 0.02, 0.035, 0.4);
    raised(&mut canvas, [0.36, 0.6, 0.64, 0.76], vec3(1.0, 1.0, 0.95));
    raised(&mut canvas, [0.3, 0.36, 0.7, 0.44], grey(1.0));
    canvas
}

fn locker() -> Canvas {
    let mut canvas = ground(64, grey(0.82));
    border(&mut canvas, 0.01, 0.02, 0.35);
    for height in [0.12, 0.15, 0.18, 0.8, 0.83, 0.86, 0.89] {
        canvas.fill(&rectangle(0.25, height, 0.75, height + 0.015), grey(0.25));
    }
    raised(&mut canvas, [0.38, 0.68, 0.62, 0.72], grey(1.0));
    raised(&mut canvas, [0.78, 0.46, 0.86, 0.55], grey(1.0));
    canvas
}

fn books() -> Canvas {
    const BINDINGS: [u32; 6] = [0x8a3028, 0x38583c, 0x9a7a48, 0x34466a, 0x5a3a28, 0xb8a880];
    let mut canvas = ground(64, grey(0.08));
    let mut left = 0.0;
    for book in 0..14 {
        let (width, height) = (0.05 + 0.05 * chance(book), 0.68 + 0.27 * chance(book + 40));
        let color = rgb(BINDINGS[(chance(book / 2 + 90) * 6.0) as usize % 6]);
        canvas.fill_round(&rectangle(left, -0.1, left + width - 0.008, height), color, 0.02);
        for band in [0.14, height - 0.14, height - 0.24] {
            canvas.fill(&rectangle(left + 0.012, band, left + width - 0.02, band + 0.035), rgb(0xc8a850));
        }
        left += width;
    }
    canvas
}

fn files() -> Canvas {
    let mut canvas = ground(64, grey(0.08));
    for index in 0..3 {
        let (left, height) = (0.02 + index as f32 / 3.0, 0.66 + 0.25 * chance(index + 3));
        let color = rgb(0xb09468) * (0.75 + 0.3 * chance(index));
        canvas.fill_round(&rectangle(left, -0.1, left + 0.29, height), color, 0.02);
        raised(&mut canvas, [left - 0.005, height - 0.14, left + 0.295, height], color);
        canvas.fill(&rectangle(left + 0.07, 0.2, left + 0.22, 0.42), rgb(0xe8e0c8));
        canvas.fill(&line([left + 0.1, 0.31], [left + 0.19, 0.31], 0.015), rgb(0x603030));
    }
    canvas
}

/// Lines of typing in a box.
fn typing(canvas: &mut Canvas, [left, bottom, right, top]: [f32; 4], rows: u32) {
    for row in 0..rows {
        let height = top - (top - bottom) * (row as f32 + 0.5) / rows as f32;
        let end = right - (right - left) * 0.45 * chance(row + rows).powi(2);
        canvas.darken(&line([left, height], [end, height], 0.16 * (top - bottom) / rows as f32), 0.5, 0.0);
    }
}

fn paper() -> Canvas {
    let mut canvas = ground(64, grey(0.92));
    canvas.darken(&line([0.3, 0.88], [0.7, 0.88], 0.022), 0.3, 0.0);
    typing(&mut canvas, [0.13, 0.12, 0.87, 0.78], 10);
    canvas
}

fn notices() -> Canvas {
    let mut canvas = ground(128, rgb(0x8a6238));
    for index in 0..11 {
        let cell = vec2((index % 4) as f32 * 0.24, (index / 4) as f32 * 0.31);
        let [left, bottom] = (cell + 0.03 + 0.05 * vec2(chance(index), chance(index + 20))).to_array();
        let (right, top) = (left + 0.17, bottom + 0.27);
        let color = rgb([0xe4dcc4, 0xd8c890, 0xc8d0d0][index as usize % 3]);
        raised(&mut canvas, [left, bottom, right, top], color);
        typing(&mut canvas, [left + 0.025, bottom + 0.02, right - 0.025, top - 0.04], 6);
        if index % 3 == 1 {
            let middle = left + 0.085;
            canvas.fill(&rectangle(left + 0.03, bottom + 0.1, right - 0.03, top - 0.03), grey(0.6));
            canvas.fill(&ellipse([middle, bottom + 0.185], [0.025, 0.04]), grey(0.22));
            canvas.fill(&ellipse([middle, bottom + 0.12], [0.05, 0.025]), grey(0.18));
        }
        canvas.fill(&ellipse([left + 0.085, top - 0.012], [0.008, 0.012]), rgb(0xc03020));
    }
    canvas
}

fn map() -> Canvas {
    let paint = |at: Vec2| {
        let land = clouds(at, 3, 17) + 0.6 * (at.y - 0.42);
        let is_street =
            [at.x + 0.3 * at.y, at.y - 0.2 * at.x + 1.0].iter().any(|along| fract(along * 11.0) < 0.16);
        let color = match land {
            ..-0.012 => rgb(0x7fa0a4) * (1.0 + 0.5 * land),
            ..0.004 => rgb(0x40403a),
            _ if is_street && land < 0.26 => rgb(0x9a8460),
            _ => rgb(0xdccca0),
        };
        color.extend(1.0)
    };
    let mut canvas = Canvas::from_fn(128, paint);
    let pins = [[0.22, 0.62], [0.48, 0.8], [0.74, 0.55], [0.55, 0.48], [0.22, 0.62]];
    for pair in pins.windows(2) {
        canvas.fill(&line(pair[0], pair[1], 0.004), rgb(0xa82820));
        canvas.fill(&ellipse(pair[0], [0.013, 0.018]), rgb(0xd02818));
    }
    canvas
}

fn seascape() -> Canvas {
    let paint = |at: Vec2| {
        let glow = smoothstep(0.7, 0.0, at.distance(vec2(0.7, 0.45)) + 0.6 * clouds(at, 3, 2));
        let sky = rgb(0x3c4a50).lerp(rgb(0xe0b870), glow);
        let sea = rgb(0x20403c).lerp(rgb(0x90a080), glow * (0.5 + noise(at, [8, 32], 4)));
        (if at.y < 0.36 { sea } else { sky }).extend(1.0)
    };
    let mut canvas = Canvas::from_fn(64, paint);
    canvas.fill(&polygon(&[[0.2, 0.36], [0.25, 0.28], [0.48, 0.28], [0.55, 0.38]]), rgb(0x20140c));
    canvas.fill(&polygon(&[[0.22, 0.4], [0.37, 0.4], [0.38, 0.84]]), rgb(0xc8b090));
    canvas.fill(&polygon(&[[0.4, 0.4], [0.56, 0.41], [0.4, 0.78]]), rgb(0xa05838));
    canvas
}

/// The face of a clock or a gauge. What lies around it is clear.
fn dial() -> Canvas {
    let mut canvas = Canvas::new([64; 2], Vec2::NEG_ONE, Vec2::ONE);
    let toward = |turns: f32| Vec2::from(sin_cos(turns * TAU));
    canvas.fill(&ellipse([0.0; 2], [0.99; 2]), grey(0.16));
    canvas.fill_round(&ellipse([0.0; 2], [0.86; 2]), grey(0.94), 0.1);
    for hour in (0..12).map(|hour| toward(hour as f32 / 12.0)) {
        canvas.fill(&line(hour * 0.62, hour * 0.76, 0.035), grey(0.1));
    }
    canvas.fill(&line([0.0; 2], toward(0.04) * 0.42, 0.055), grey(0.08));
    canvas.fill(&line([0.0; 2], toward(0.42) * 0.66, 0.04), grey(0.08));
    canvas
}

/// Rows of sockets or keys.
fn sockets() -> Canvas {
    let mut canvas = ground(64, grey(0.12));
    for index in 0..48 {
        let centre = (vec2((index % 8) as f32, (index / 8) as f32) + 0.5) / vec2(8.0, 6.0);
        canvas.fill(&ellipse(centre, [0.04, 0.045]), rgb(0xd8c898));
        canvas.fill(&ellipse(centre, [0.018, 0.02]), grey(0.1));
    }
    canvas
}

fn rug() -> Canvas {
    let paint = |at: Vec2| {
        let from_middle = (at - 0.5).abs() * 2.0;
        let motif = ((at * 16.0).fract() - 0.5).abs().element_sum() < 0.33;
        let color = match (from_middle.max_element(), from_middle.element_sum()) {
            (0.95.., _) | (0.72..0.76, _) | (_, 0.44..0.5) | (_, ..0.12) => 0xc0a068,
            (0.76.., _) | (_, ..0.44) if motif => 0xb08850,
            (0.76.., _) | (_, ..0.44) => 0x2c3448,
            _ if motif => 0x642420,
            _ => 0x8c302a,
        };
        (rgb(color) * (1.0 + 0.4 * clouds(at, 4, 3))).extend(1.0)
    };
    Canvas::from_fn(128, paint)
}

fn leaves() -> Canvas {
    let mut canvas = Canvas::new([64; 2], vec2(-0.5, 0.0), vec2(0.5, 1.0));
    for index in 0..9 {
        let lean = [-1.0, 1.0, -0.75, 0.7, -0.45, 0.5, -0.2, 0.22, 0.0][index as usize];
        let length = 0.95 - 0.55 * f32::abs(lean);
        let (middle, tip) = (vec2(0.24 * lean, 0.7 * length), vec2(0.47 * lean, length));
        let color = rgb(0x4c7a3c) * (0.7 + 0.5 * chance(index));
        canvas.fill(&taper([0.0; 2], middle, [0.01, 0.05]), color * 0.85);
        canvas.fill(&taper(middle, tip, [0.052, 0.008]), color);
    }
    canvas
}

fn stain() -> Canvas {
    let depth = |at: Vec2| 0.33 - at.distance(Vec2::splat(0.5)) + 0.45 * clouds(at, 4, 23);
    Canvas::from_fn(64, |at| grey(0.9 - 1.2 * depth(at).max(0.0)).extend(f32::from(depth(at) > 0.0)))
}

/// The chalk line around where someone lay.
fn outline() -> Canvas {
    let body = [
        ([0.5, 0.87], [0.5, 0.87], 0.085),
        ([0.5, 0.7], [0.49, 0.47], 0.115),
        ([0.42, 0.73], [0.22, 0.7], 0.045),
        ([0.22, 0.7], [0.14, 0.88], 0.04),
        ([0.58, 0.73], [0.8, 0.5], 0.045),
        ([0.44, 0.42], [0.36, 0.08], 0.055),
        ([0.55, 0.42], [0.68, 0.26], 0.058),
        ([0.68, 0.26], [0.62, 0.08], 0.048),
    ];
    let distance = |at: Vec2| {
        let distances = body.map(|(from, to, radius)| line(from, to, radius).distance(at));
        distances.into_iter().fold(f32::MAX, f32::min)
    };
    Canvas::from_fn(128, |at| grey(1.0).extend(f32::from(distance(at).abs() < 0.011)))
}

/// Wet glass with the night behind it. It repeats upward, so that it can run down.
fn night() -> Canvas {
    let paint = |at: Vec2| {
        let trickle = smoothstep(0.2, 0.45, noise(at, [32, 4], 9));
        grey(0.62 + 0.4 * clouds(at, 2, 3) + 0.3 * trickle).extend(1.0)
    };
    Canvas::from_fn(64, paint)
}

/// Rough glass with a lamp behind it.
fn frosted() -> Canvas {
    let glow = |at: Vec2| 0.42 + 0.55 * smoothstep(0.85, 0.0, at.distance(vec2(0.58, 0.68)));
    Canvas::from_fn(32, |at| grey(glow(at) + 0.09 * noise(at, [32; 2], 6)).extend(1.0))
}

fn fire() -> Canvas {
    let paint = |at: Vec2| {
        let heat = smoothstep(-0.3, 0.3, noise(at, [8, 3], 1) + 0.5 * noise(at, [16, 8], 2));
        rgb(0xb02400).lerp(rgb(0xffd860), heat).extend(1.0)
    };
    Canvas::from_fn(32, paint)
}

fn rain() -> Canvas {
    let paint = |at: Vec2| {
        let column = vec2((at.x * 128.0).floor(), 0.0);
        let along = fract(at.y + cell_value(column, 1));
        grey(f32::from(cell_value(column, 2) < 0.2 && along < 0.12) * (1.0 - along / 0.12)).extend(1.0)
    };
    Canvas::from_fn(128, paint)
}
