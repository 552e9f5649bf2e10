//! The eight house fronts: four timber frames, then dressed stone, two renders and brick.

use glam::{Vec2, Vec3, vec2};

use super::canvas::{Canvas, Head, Rect, Stone, grown, mottle};
use crate::generator::paint::{Facade, rgb};
use crate::generator::random::hash;

const WIDTH: f32 = Facade::WIDTH as f32;
const STOREY: f32 = Facade::STOREY_ROWS as f32;
const GABLE: f32 = Facade::GABLE_ROWS as f32;
const STREET: f32 = Facade::HEIGHT as f32;
const BAYS: [f32; 3] = [46.0, 128.0, 210.0];
const PLASTER: Vec3 = rgb(0xd9d1c0);
const DRESSING: Vec3 = rgb(0xcfc6b2);
const OAK: Vec3 = rgb(0x6c4c34);

#[derive(Clone, Copy, PartialEq)]
enum Walling {
    Plaster,
    Ashlar,
    Rubble,
    Brick,
}

/// How the panels of a timber frame are braced.
#[derive(Clone, Copy, PartialEq)]
enum Bracing {
    Crosses,
    Studs,
    Lozenges,
    Struts,
}

/// What fills a bay of the ground floor.
#[derive(Clone, Copy)]
enum Bay {
    Door,
    Window,
    Shop,
}

struct Style {
    /// The ground floor's and the upper floors'.
    walling: [Walling; 2],
    frame: Option<Bracing>,
    timber: Vec3,
    /// Of doors and shutters.
    paint: Vec3,
    shutters: bool,
    head: Head,
    ground: [Bay; 3],
}

fn style(facade: Facade) -> Style {
    use {Bay::*, Bracing::*, Head::*, Walling::*};
    let (walling, frame, timber, paint, shutters, head, ground) = match facade.0 {
        0 => ([Rubble, Plaster], Some(Crosses), 0x5c402c, 0x4c7058, false, Round, [Window, Door, Window]),
        1 => ([Plaster, Plaster], Some(Studs), 0x4c382c, 0x8c4434, false, Flat, [Shop, Shop, Door]),
        2 => ([Ashlar, Plaster], Some(Lozenges), 0x84402c, 0x44607c, false, Round, [Door, Shop, Window]),
        3 => ([Brick, Plaster], Some(Struts), 0x68523c, 0x54785c, true, Flat, [Window, Window, Door]),
        4 => ([Ashlar, Ashlar], None, 0x5c4434, 0x6c4030, false, Round, [Shop, Door, Shop]),
        5 => ([Ashlar, Plaster], None, 0x6c4c34, 0x487860, true, Round, [Door, Window, Window]),
        6 => ([Rubble, Plaster], None, 0x5c4434, 0x50749c, true, Flat, [Shop, Door, Window]),
        _ => ([Ashlar, Brick], None, 0x4c382c, 0x3c5c4c, false, Round, [Window, Door, Shop]),
    };
    Style { walling, frame, timber: rgb(timber), paint: rgb(paint), shutters, head, ground }
}

fn wall(walling: Walling, point: Vec2, salt: u32) -> Vec3 {
    let wear = 1.0
        + 0.045 * mottle(point, Vec2::splat(32.0), salt)
        + 0.03 * mottle(point, vec2(8.0, 64.0), salt + 5);
    let grit = 1.0 + 0.04 * (hash(point.x as i32, point.y as i32, salt) - 0.5);
    let color = match walling {
        Walling::Plaster => PLASTER,
        Walling::Ashlar => Stone::at(point, vec2(26.0, 12.0), 0.4, salt).dressed(rgb(0xbfb5a0), 0.15),
        Walling::Rubble => {
            let rough = point + 1.6 * mottle(point, Vec2::splat(16.0), salt + 9);
            Stone::at(rough, vec2(16.0, 9.6), 0.8, salt).dressed(rgb(0xaca494), 0.3)
        }
        Walling::Brick => {
            let brick = Stone::at(point, vec2(11.0, 4.8), 0.1, salt);
            rgb(0xb4a490).lerp(rgb(0xa8644c) * (0.85 + 0.3 * brick.chance), (brick.inset() + 0.25).min(1.0))
        }
    };
    color * wear * grit
}

pub fn paint(facade: Facade) -> Canvas {
    let style = style(facade);
    let salt = facade.0 * 16;
    let walling = |point: Vec2| style.walling[usize::from(point.y < STREET - STOREY)];
    let mut canvas = Canvas::new(Facade::WIDTH, Facade::HEIGHT, |point| wall(walling(point), point, salt));
    for storey in 1..4 {
        let top = STREET - STOREY * (storey + 1) as f32;
        match style.frame {
            Some(bracing) => framed_storey(&mut canvas, &style, bracing, top, storey),
            None => masonry_storey(&mut canvas, &style, top, storey),
        }
    }
    ground_floor(&mut canvas, &style);
    gable(&mut canvas, &style);
    canvas
}

/// Panes that mirror the sky, or now and then show a lamp.
pub fn window(canvas: &mut Canvas, rect @ [left, top, right, bottom]: Rect, head: Head, bars: Vec3) {
    let chance = hash(left as i32, top as i32, (bars.x * 255.0) as u32);
    let panes = vec2(((right - left) / 12.0).round(), ((bottom - top) / 13.0).round());
    canvas.recess(rect, head, 4.0, |point, inset| {
        let size = vec2(right - left, bottom - top);
        let place = (point - vec2(left, top)) / size;
        let to_bar =
            (((place * panes + 0.5).fract() - 0.5).abs() * size / panes).min_element().min(inset - 0.8);
        let pane = hash((place.x * panes.x) as i32, (place.y * panes.y) as i32, (chance * 999.0) as u32);
        let glass = match chance < 0.14 {
            true => rgb(0xf0c070).lerp(rgb(0xa86830), 1.0 - place.y * 0.8 - pane * 0.2),
            false => {
                rgb(0x7c98b0).lerp(rgb(0x222c38), (place.y * 0.9 + place.x * 0.25 + pane * 0.3).min(1.0))
            }
        };
        bars.lerp(glass, (to_bar - 0.3).clamp(0.0, 1.0))
    });
}

fn shutters(canvas: &mut Canvas, [left, top, right, bottom]: Rect, color: Vec3) {
    let width = (right - left) / 2.0;
    for x in [left - width - 1.5, right + 1.5] {
        let leaf = [x, top, x + width, bottom];
        canvas.shade([x + 1.0, top + 1.0, x + width + 2.0, bottom + 2.5], 0.72, 0.68);
        canvas.opening(leaf, Head::Flat, |point, inset, _| {
            let is_rail = inset < 2.0 || (point.y - top.midpoint(bottom)).abs() < 1.2;
            color * if is_rail { 1.08 } else { 1.05 - 0.1 * ((point.y - top) % 4.0) }
        });
    }
}

fn flowers(canvas: &mut Canvas, [left, _, right, bottom]: Rect, salt: u32) {
    canvas.ledge([left - 2.0, bottom, right + 2.0, bottom + 6.0], OAK);
    let bloom = rgb([0xe04c48, 0xf08ca0, 0xf0d058][salt as usize % 3]);
    for index in 0..36 {
        let place =
            vec2(left + hash(index, 0, salt) * (right - left), bottom + 2.0 - 7.0 * hash(index, 1, salt));
        let (radius, color) = if index < 24 { (2.6, rgb(0x4c7c38)) } else { (1.6, bloom) };
        canvas.ball(place, radius, color);
    }
}

fn framed_storey(canvas: &mut Canvas, style: &Style, bracing: Bracing, top: f32, storey: u32) {
    let (lintel, sill, floor) = (top + 20.0, top + 58.0, top + STOREY - 6.0);
    let half = if style.shutters { 12.0 } else { 17.0 };
    let beam = |canvas: &mut Canvas, [x0, y0, x1, y1]: Rect, width| {
        canvas.beam(vec2(x0, y0), vec2(x1, y1), width, style.timber);
    };
    let mut posts = vec![3.0];
    posts.extend(BAYS.iter().flat_map(|x| [x - half - 3.0, x + half + 3.0]));
    posts.push(WIDTH - 3.0);
    for (index, pair) in posts.windows(2).enumerate() {
        let (left, right, middle) = (pair[0], pair[1], pair[0].midpoint(pair[1]));
        let (under_window, at_corner) = (index % 2 == 1, index % 6 == 0);
        let (inner, outer) = if index < 3 { (right, left) } else { (left, right) };
        let waist = sill.midpoint(floor);
        let braces: &[Rect] = match (bracing, under_window) {
            (Bracing::Studs, _) if !at_corner => {
                &[[middle, if under_window { sill } else { top }, middle, floor]]
            }
            (Bracing::Crosses, true) => &[[left, sill, right, floor], [right, sill, left, floor]],
            (Bracing::Lozenges, true) => &[
                [left, waist, middle, sill],
                [middle, sill, right, waist],
                [right, waist, middle, floor],
                [middle, floor, left, waist],
            ],
            (Bracing::Struts, true) => &[],
            _ if at_corner => &[[inner, floor, outer, top + 14.0]],
            (Bracing::Lozenges, _) => &[[left, top, right, floor], [right, top, left, floor]],
            _ => &[
                [middle, top, middle, floor],
                [left, floor, middle, top + 30.0],
                [right, floor, middle, top + 30.0],
            ],
        };
        braces.iter().for_each(|&brace| beam(canvas, brace, 4.6));
    }
    beam(canvas, [0.0, sill + 2.0, WIDTH, sill + 2.0], 4.6);
    posts
        .iter()
        .for_each(|&x| beam(canvas, [x, top, x, floor], if (x - 128.0).abs() > 120.0 { 10.0 } else { 5.6 }));
    for (bay, x) in (0..).zip(BAYS) {
        let rect = [x - half, lintel, x + half, sill];
        beam(canvas, [rect[0], lintel - 2.0, rect[2], lintel - 2.0], 4.6);
        window(
            canvas,
            rect,
            Head::Flat,
            if bracing == Bracing::Studs { style.timber * 1.3 } else { DRESSING },
        );
        if style.shutters {
            shutters(canvas, rect, style.paint);
        }
        if hash(bay, storey as i32, bracing as u32) < 0.35 {
            flowers(canvas, rect, storey + bay as u32);
        }
    }
    canvas.shade([0.0, top, WIDTH, top + 16.0], 0.72, 1.0);
    beam(canvas, [0.0, top + 2.0, WIDTH, top + 2.0], 7.0);
    beam(canvas, [0.0, floor + 2.0, WIDTH, floor + 2.0], 8.0);
}

fn masonry_storey(canvas: &mut Canvas, style: &Style, top: f32, storey: u32) {
    for course in 0..8 {
        let (y, length) = (top + 12.0 * course as f32, if course % 2 == 0 { 15.0 } else { 9.0 });
        for (left, right) in [(0.0, length), (WIDTH - length, WIDTH)] {
            canvas.shade([left - 1.0, y, right + 1.0, y + 12.0], 0.8, 0.72);
            canvas
                .rect([left, y, right, y + 11.0], DRESSING * (0.86 + 0.14 * hash(course, storey as i32, 2)));
        }
    }
    let head = if storey == 1 && !style.shutters { Head::Round } else { Head::Flat };
    for (bay, x) in (0..).zip(BAYS) {
        let x = x + (128.0 - x) * 0.06;
        let half = if style.shutters { 12.5 } else { 15.0 };
        let rect = [x - half, top + if storey == 3 { 28.0 } else { 21.0 }, x + half, top + 70.0];
        canvas.shade([rect[0], rect[3], rect[2], rect[3] + 24.0], 0.86, 1.0);
        canvas.opening(
            grown(rect, 5.0),
            head,
            |_, inset, old| if inset < 1.0 { old * 0.72 } else { DRESSING },
        );
        window(canvas, rect, head, rgb(0xd0c8b8));
        canvas.ledge([rect[0] - 6.0, rect[3], rect[2] + 6.0, rect[3] + 4.0], DRESSING);
        if style.shutters {
            shutters(canvas, rect, style.paint);
        } else if head == Head::Flat {
            canvas.ledge([rect[0] - 7.0, rect[1] - 9.0, rect[2] + 7.0, rect[1] - 5.0], DRESSING);
        }
        if style.shutters && hash(bay, storey as i32, style.paint.z.to_bits()) < 0.45 {
            flowers(canvas, rect, storey + bay as u32);
        }
    }
    canvas.shade([0.0, top, WIDTH, top + 14.0], 0.84, 1.0);
    canvas.ledge([0.0, top, WIDTH, top + 5.0], DRESSING * 0.95);
}

/// Upright boards with iron straps.
pub fn boards(point: Vec2, color: Vec3) -> Vec3 {
    let board = hash((point.x / 6.0) as i32, 0, 4) * 0.2 + 0.9 + 0.1 * mottle(point, vec2(4.0, 32.0), 1);
    let gap = (point.x % 6.0 + 0.1).min(1.0) * 0.4 + 0.6;
    if point.y % 30.0 < 2.4 { rgb(0x302c2c) } else { color * board * gap }
}

fn ground_floor(canvas: &mut Canvas, style: &Style) {
    let top = STREET - STOREY;
    let is_framed = style.walling[0] == Walling::Plaster;
    let surround = if is_framed { style.timber } else { DRESSING * 0.96 };
    canvas.opening([0.0, STREET - 15.0, WIDTH, STREET], Head::Flat, |p, _, _| {
        wall(Walling::Rubble, p, 3) * 0.88
    });
    for (index, (x, bay)) in (0..).zip(BAYS.into_iter().zip(style.ground)) {
        let (rect, head) = match bay {
            Bay::Door => ([x - 18.0, top + 24.0, x + 18.0, STREET - 5.0], style.head),
            Bay::Window => ([x - 13.0, top + 30.0, x + 13.0, top + 66.0], Head::Flat),
            Bay::Shop => ([x - 29.0, top + 25.0, x + 29.0, top + 72.0], style.head),
        };
        canvas.opening(
            grown(rect, 5.5),
            head,
            |_, inset, old| if inset < 1.0 { old * 0.68 } else { surround },
        );
        match bay {
            Bay::Door => {
                canvas.recess(rect, head, 5.0, |point, _| boards(point, style.paint));
                canvas.ball(vec2(x + 10.0, STREET - 36.0), 1.8, rgb(0xd0b060));
                canvas.ledge([x - 23.0, STREET - 7.0, x + 23.0, STREET], DRESSING * 0.85);
            }
            Bay::Window => {
                window(canvas, rect, head, DRESSING);
                shutters(canvas, rect, style.paint);
                canvas.ledge([x - 17.0, rect[3], x + 17.0, rect[3] + 4.0], surround);
            }
            Bay::Shop => shop(canvas, rect, head, style.paint, index + (style.paint.x * 255.0) as u32),
        }
    }
    if is_framed {
        for x in [3.0, 87.0, 169.0, WIDTH - 3.0] {
            canvas.beam(vec2(x, top), vec2(x, STREET - 14.0), 10.0, style.timber);
        }
    }
    canvas.shade([0.0, STREET - 26.0, WIDTH, STREET], 1.0, 0.8);
    if style.frame.is_none() {
        return canvas.ledge([0.0, top, WIDTH, top + 7.0], DRESSING);
    }
    // The joists under the jetty.
    canvas.shade([0.0, top + 12.0, WIDTH, top + 30.0], 0.66, 1.0);
    canvas.rect([0.0, top, WIDTH, top + 13.0], PLASTER * 0.62);
    for x in (0..=14).map(|joist| 3.0 + joist as f32 * (WIDTH - 6.0) / 14.0) {
        canvas.beam(vec2(x, top), vec2(x, top + 13.0), 7.0, style.timber * 1.1);
    }
    canvas.beam(vec2(0.0, top + 14.0), vec2(WIDTH, top + 14.0), 5.0, style.timber);
}

/// An open front with a lamp-lit room behind, and goods on a shelf and a counter.
fn shop(canvas: &mut Canvas, rect @ [left, top, right, bottom]: Rect, head: Head, paint: Vec3, salt: u32) {
    let glow = vec2(left.midpoint(right), top + 22.0);
    canvas.recess(rect, head, 6.0, |point, _| {
        rgb(0xa87040).lerp(rgb(0x302018), (point.distance(glow) / 34.0).min(1.0))
    });
    canvas.rect([left + 3.0, bottom - 19.0, right - 3.0, bottom - 17.0], OAK * 0.7);
    let goods = [0xd8a050, 0xc85038, 0x88a848, 0xd8ccb0, 0x6888b0];
    for index in 0..8 {
        let x = left + 6.0 + index as f32 * (right - left - 12.0) / 7.0;
        let color = |row| rgb(goods[(hash(index / 2, row, salt) * 5.0) as usize]);
        canvas.ball(vec2(x, bottom - 22.0), 2.8, color(0) * 0.7);
        canvas.ball(vec2(x, bottom - 3.0), 3.8, color(1));
    }
    canvas.ledge([left - 5.0, bottom, right + 5.0, bottom + 6.0], paint * 1.15);
}

fn gable(canvas: &mut Canvas, style: &Style) {
    let beam = |canvas: &mut Canvas, [x0, y0, x1, y1]: Rect, width| {
        canvas.beam(vec2(x0, y0), vec2(x1, y1), width, style.timber);
    };
    let rect = [114.0, 70.0, 142.0, 104.0];
    if let Some(bracing) = style.frame {
        for side in [-1.0, 1.0] {
            let x = |from_middle: f32| 128.0 + side * from_middle;
            let lines: &[Rect] = match bracing {
                Bracing::Studs => &[[x(40.0), 40.0, x(40.0), GABLE], [x(62.0), 60.0, x(62.0), GABLE]],
                Bracing::Lozenges => &[[x(17.0), 66.0, x(70.0), GABLE], [x(60.0), 66.0, x(17.0), GABLE]],
                _ => &[[x(17.0), 72.0, x(62.0), GABLE], [x(0.0), 64.0, x(30.0), 34.0]],
            };
            lines.iter().for_each(|&line| beam(canvas, line, 4.6));
            beam(canvas, [x(84.0), 84.0, x(84.0), GABLE], 5.0);
            beam(canvas, [x(17.0), 66.0, x(17.0), GABLE], 5.6);
        }
        for line in [[128.0, 0.0, 128.0, 66.0], [0.0, 66.0, WIDTH, 66.0], [0.0, 106.0, WIDTH, 106.0]] {
            beam(canvas, line, 5.0);
        }
        window(canvas, rect, Head::Flat, DRESSING);
        beam(canvas, [0.0, GABLE - 4.0, WIDTH, GABLE - 4.0], 8.0);
    } else {
        canvas.opening(
            grown(rect, 5.0),
            style.head,
            |_, inset, old| if inset < 1.0 { old * 0.72 } else { DRESSING },
        );
        window(canvas, rect, style.head, DRESSING);
        canvas.ledge([108.0, 104.0, 148.0, 108.0], DRESSING);
        canvas.disc(vec2(128.0, 44.0), 9.0, |_, inset, _| if inset < 3.5 { DRESSING } else { rgb(0x302c2c) });
        if style.shutters {
            shutters(canvas, rect, style.paint);
        }
    }
    // Bargeboards, and the shadow that the verge throws.
    let below_verge = |point: Vec2| (point.y - (point.x - 128.0).abs()) * 0.707;
    canvas.paint(
        [0.0, 0.0, WIDTH, GABLE - 1.0],
        |point| below_verge(point) - 20.0,
        |point, depth, old| match depth > 13.0 {
            true => (style.timber * (0.95 + 0.1 * mottle(point, Vec2::splat(8.0), 2)))
                .lerp(PLASTER * 0.75, (depth - 26.0).clamp(0.0, 12.0) / 12.0),
            false => old * (1.0 - 0.028 * depth),
        },
    );
}
