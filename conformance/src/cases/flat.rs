//! The first steps: a target, read back, and quads on it.

use super::Group;
use super::kit::*;

pub fn clear(g: &mut Group) {
    g.aligned("color", "An orange clear, read back. Blue means that red and blue are exchanged.", |c| {
        c.restart(Target::new(SIZE, Color::rgb(240, 128, 32)));
    });
    g.aligned("alpha", "A green clear whose alpha of zero is ignored.", |c| {
        c.restart(Target::new(SIZE, GREEN.with_alpha(0)));
    });
    g.aligned("again", "A second frame's blue clear replaces the first frame's.", |c| {
        c.restart(Target::new(SIZE, MAGENTA));
        c.submit();
        c.restart(Target::new(SIZE, BLUE));
    });
    g.aligned("one-pixel", "A target of 1 x 1.", |c| c.restart(Target::new(square(1), YELLOW)));
}

/// An F, with a mark in each corner of a target of `size`.
pub fn landmarks(c: &mut CaseBuilder, size: Size) {
    let (width, height, unit) = (size.width, size.height, size.height.min(size.width) / 8);
    for i in 0..4 {
        c.fill(area(i % 2 * (width - unit), i / 2 * (height - unit), unit, unit), hue(i));
    }
    for (y, across, down) in [(1, 1, 6), (1, 4, 1), (3, 3, 1)] {
        c.fill(area(width / 2 - 2 * unit, y * unit, across * unit, down * unit), WHITE);
    }
}

/// Upright bands of colour to blend over.
pub fn bands(c: &mut CaseBuilder) {
    for (i, color) in (0..).zip([Color::BLACK, RED, grey(128), BLUE, WHITE]) {
        c.fill(area(i * 64, 0, 64, 240), color);
    }
}

/// Gives a quad's corners their own colours, anticlockwise from the top left.
fn shaded(pixels: [f32; 4], colors: [Color; 4]) -> Quad {
    let Quad(corners) = Quad::filled(pixels, WHITE);
    Quad(std::array::from_fn(|i| FrameVertex { color: colors[i].halved(), ..corners[i] }))
}

fn polygon(corners: [Vec2; 4], color: Color) -> Quad {
    Quad(corners.map(|corner| FrameVertex::new(corner.extend(0.0), Vec2::ZERO, color.halved())))
}

pub fn quads(g: &mut Group) {
    g.aligned("one", "One white rectangle in the middle.", |c| c.fill(area(80, 60, 160, 120), WHITE));
    g.aligned("upright", "An F, with red at the top left and yellow at the bottom right.", |c| {
        landmarks(c, SIZE)
    });
    g.aligned("odd-size", "A target of 203 x 131, whose rows a backend may have to pad.", |c| {
        c.restart(Target::new(Size::new(203, 131), BACKDROP));
        landmarks(c, Size::new(203, 131));
    });
    g.aligned("grey-ramp", "32 even steps of grey. A hidden sRGB conversion bends them.", |c| {
        (0..32).for_each(|i| c.fill(area(i * 10, 0, 10, 240), grey(i as u8 * 8)));
    });
    g.aligned("doubled", "Vertex colours from 0 to 240 are doubled, then clamped.", |c| {
        let color = |i: u32| Color::rgb(i as u8 % 4 * 80, i as u8 / 4 * 40, 48);
        c.overlay(Material::default(), (0..16).map(|i| Quad::filled(tile(i, 4, 4), color(i))));
    });
    g.add("gradient", "Colour runs between four corners, split along the diagonal from the top left.", |c| {
        c.overlay(Material::default(), [shaded(tile(0, 1, 1), [RED, BLUE, YELLOW, GREEN])]);
    });
    g.aligned("order", "Eight rectangles, each over the one before.", |c| {
        (0..8).for_each(|i| c.fill(area(16 + i * 24, 12 + i * 16, 120, 100), hue(i)));
    });
    g.add("winding", "Two diamonds that wind opposite ways. Quads are never culled.", |c| {
        for (x, side, color) in [(85.0, 70.0, RED), (235.0, -70.0, GREEN)] {
            let corners = [vec2(x, 20.0), vec2(x - side, 120.0), vec2(x, 220.0), vec2(x + side, 120.0)];
            c.overlay(Material::default(), [polygon(corners, color)]);
        }
    });
    g.aligned("wires", "Lines one pixel wide, the outermost rows and columns among them.", |c| {
        for i in 0..12 {
            c.fill(area(i * 29, 0, 1, 240), hue(i));
            c.fill(area(0, (i * 22).min(239), 320, 1), WHITE);
        }
    });
    g.aligned(
        "pixel-centres",
        "Slivers a quarter of a pixel wide: only those over a centre are drawn.",
        |c| {
            for i in 0..24 {
                let (offset, color) = [(0.375, GREEN), (0.0625, MAGENTA), (0.6875, MAGENTA)][i % 3];
                let from = 12.0 + i as f32 * 9.0 + offset;
                c.fill([from + 40.0, 8.0, from + 40.25, 232.0], color);
                c.fill([8.0, from, 312.0, from + 0.25], color);
            }
        },
    );
    g.aligned("fill-rule", "Edges through pixel centres: the top and left ones own their pixels.", |c| {
        (0..12).for_each(|i| c.fill(tile(i, 4, 3).map(|edge| edge + 0.5), hue(i)));
    });
    g.aligned("off-target", "Rectangles that reach up to 3,000 pixels beyond the target.", |c| {
        c.fill([-3000.0, -3000.0, 100.0, 80.0], RED);
        c.fill([200.0, 140.0, 3000.0, 3000.0], GREEN);
        c.fill([-3000.0, 100.0, 3000.0, 120.0], YELLOW);
        c.fill([400.0, 0.0, 500.0, 240.0], MAGENTA);
    });
    g.aligned("scissor", "A full-screen quad cut to 33 x 17 at (5, 7).", |c| {
        c.quads(Material::default(), Rect::new(5, 7, 33, 17), [Quad::filled(SCREEN, YELLOW.halved())]);
    });
    g.aligned(
        "scissors",
        "Each command has its own scissor, down to one pixel wide, and the last has none.",
        |c| {
            let scissors = [
                [0, 0, 101, 67],
                [219, 173, 101, 67],
                [131, 9, 1, 200],
                [150, 91, 163, 1],
                [17, 99, 90, 121],
            ];
            for (i, [x, y, width, height]) in (0..).zip(scissors) {
                c.quads(
                    Material::default(),
                    Rect::new(x, y, width, height),
                    [Quad::filled(SCREEN, hue(i).halved())],
                );
            }
            c.fill(area(200, 16, 100, 50), WHITE);
        },
    );
    g.aligned("many", "1,200 quads in one command.", |c| {
        (0..1200).for_each(|i| c.fill(area(i % 40 * 8, i / 40 * 8, 7, 7), hue(i % 40 / 3 + i / 40)));
    });
}

pub fn blend(g: &mut Group) {
    let ramps = [
        ("opaque", Blend::Opaque, "Bars whose alpha falls to zero stay solid."),
        ("cut-out", Blend::CutOut, "Bars whose alpha falls to zero are solid, then end halfway."),
        ("blended", Blend::Blended, "Bars fade out over bands of colour."),
        ("additive", Blend::Additive, "Bars add less and less light to bands of colour."),
    ];
    for (name, blend, about) in ramps {
        g.add(name, about, move |c| {
            bands(c);
            for i in 0..5 {
                let (solid, clear) = (hue(i + 1), hue(i + 1).with_alpha(0));
                c.overlay(
                    plain(blend),
                    [shaded(area(i * 64 + 12, 10, 40, 220), [solid, clear, clear, solid])],
                );
            }
        });
    }
    g.aligned("half", "White over black at half alpha is 128. A hidden sRGB conversion makes it 188.", |c| {
        c.restart(Target::new(SIZE, Color::BLACK));
        c.sprite(plain(Blend::Blended), tile(0, 2, 1), WHOLE, WHITE.with_alpha(128));
        c.fill(tile(1, 2, 1), grey(128));
    });
    g.aligned(
        "threshold",
        "Cut-outs with alpha 0, 64 and 124 are absent; 132, 192 and 255 are solid.",
        |c| {
            for (i, alpha) in (0..).zip([0, 64, 124, 132, 192, 255]) {
                let color = if alpha < 128 { MAGENTA } else { hue(i) };
                c.sprite(plain(Blend::CutOut), tile(i, 3, 2), WHOLE, color.with_alpha(alpha));
            }
        },
    );
    g.add(
        "texture-alpha",
        "Soft discs, cut out, blended and added. Below, vertex alpha scales the texture's.",
        |c| {
            let puff = c.texture(puff());
            bands(c);
            for (i, blend) in (0..6).zip([Blend::CutOut, Blend::Blended, Blend::Additive].into_iter().cycle())
            {
                c.sprite(
                    puff.with_blend(blend),
                    tile(i, 3, 2),
                    WHOLE,
                    GREEN.with_alpha(if i < 3 { 255 } else { 160 }),
                );
            }
        },
    );
    g.aligned(
        "layers",
        "Translucent rectangles in one command blend in order; added ones clamp at white.",
        |c| {
            for (x, blend) in [(8, Blend::Blended), (164, Blend::Additive)] {
                (0..4).for_each(|i| {
                    c.sprite(
                        plain(blend),
                        area(x + i * 16, 16 + i * 28, 100, 124),
                        WHOLE,
                        hue(i).with_alpha(150),
                    )
                });
            }
        },
    );
    g.add("seams", "A fan of added triangles is even: no shared edge is drawn twice, or missed.", |c| {
        let centre = vec2(160.5, 120.5);
        let rim =
            |i: u32| centre + (Vec2::from_angle(i as f32 * std::f32::consts::TAU / 32.0) * 110.0).round();
        let blade = |i: u32| polygon([centre, rim(2 * i), rim(2 * i + 1), rim(2 * i + 2)], grey(110));
        c.overlay(plain(Blend::Additive), (0..16).map(blade));
    });
    g.aligned("switching", "Every blend after every other, over grey bars. The cut-outs leave gaps.", |c| {
        let blends = [Blend::Opaque, Blend::CutOut, Blend::Blended, Blend::Additive];
        (0..4).for_each(|row| c.fill(area(0, row * 60 + 20, 320, 20), grey(110)));
        for i in 0..32 {
            let blend = blends[if i % 2 == 0 { i / 8 } else { i / 2 % 4 }];
            c.sprite(plain(blend), tile(i as u32, 8, 4), WHOLE, hue(i as u32).with_alpha(100));
        }
    });
}
