//! Sampling, formats and mip levels, all through quads.

use super::kit::*;
use super::{Group, label};

const MIDDLE: [f32; 4] = [48.0, 8.0, 272.0, 232.0];

pub fn sampling(g: &mut Group) {
    g.aligned("nearest", "An upright F on red, green, blue and yellow, with hard texels.", |c| {
        let card = c.texture(card(square(8), 0));
        c.show(nearest(card), MIDDLE);
    });
    g.add("bilinear", "The same card, smoothed. Its edges blend with the opposite ones.", |c| {
        let card = c.texture(card(square(8), 0));
        c.show(card, MIDDLE);
    });
    g.aligned(
        "one-to-one",
        "One texel a pixel stays sharp when filtered. Half a pixel off, it blurs.",
        |c| {
            let fine = c.texture(checker(square(128), 1, [grey(88), grey(168)]));
            c.show(fine, area(16, 56, 128, 128));
            c.show(nearest(fine), area(176, 56, 128, 128));
        },
    );
    g.aligned("tinted", "Texel times vertex colour: white, red, grey and blue tints.", |c| {
        let card = nearest(c.texture(card(square(8), 0)));
        (0..)
            .zip([WHITE, RED, grey(128), BLUE])
            .for_each(|(i, tint)| c.sprite(card, tile(i, 2, 2), WHOLE, tint));
    });
    g.aligned("brightened", "Vertex colours over 128 brighten a dark texture, up to twice.", |c| {
        let dark =
            nearest(c.texture(checker(square(8), 2, [Color::rgb(100, 60, 20), Color::rgb(40, 90, 160)])));
        c.overlay(
            dark,
            (0..).zip([128, 170, 212, 255]).map(|(i, level)| Quad::filled(tile(i, 2, 2), grey(level))),
        );
    });
    for wrap in
        [[Wrap::Repeat; 2], [Wrap::Clamp; 2], [Wrap::Repeat, Wrap::Clamp], [Wrap::Clamp, Wrap::Repeat]]
    {
        let name = format!("{}-{}", label(wrap[0]), label(wrap[1]));
        g.add(&name, "Coordinates from -1 to 2, with the named wrap along U and then V.", move |c| {
            let card = c.texture(card(square(16), 0));
            c.sprite(Material { wrap, ..card }, tile(0, 1, 1), [-1.0, -1.0, 2.0, 2.0], WHITE);
        });
    }
    g.add("samplers", "One texture with a different filter and wrap in each of four draws.", |c| {
        let card = c.texture(card(square(8), 0));
        for i in 0..4 {
            let (filter, wrap) =
                ([Filter::Nearest, Filter::Bilinear][i % 2], [[Wrap::Repeat, Wrap::Clamp][i / 2]; 2]);
            let pixels = area(i as u32 % 2 * 160 + 8, i as u32 / 2 * 120 + 4, 144, 112);
            c.sprite(Material { filter, wrap, ..card }, pixels, [-0.5, -0.5, 1.5, 1.5], WHITE);
        }
    });
    g.aligned("part", "A quarter of the card, the card mirrored, upside down, and both.", |c| {
        let card = nearest(c.texture(card(square(8), 0)));
        let parts = [[0.0, 0.0, 0.5, 0.5], [1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 1.0, 0.0], [1.0, 1.0, 0.0, 0.0]];
        (0..).zip(parts).for_each(|(i, uv)| c.sprite(card, tile(i, 2, 2), uv, WHITE));
    });
    g.aligned("uv-offset", "The card still, scrolled along U, along V, and back by many repeats.", |c| {
        let card = nearest(c.texture(card(square(8), 0)));
        for (i, uv_offset) in (0..).zip([Vec2::ZERO, vec2(0.25, 0.0), vec2(0.0, 0.375), vec2(-7.25, -3.5)]) {
            c.show(Material { uv_offset, ..card }, tile(i, 2, 2));
        }
    });
    g.aligned("oblong", "Textures of 256 x 8, 8 x 128 and 64 x 32.", |c| {
        for (size, pixels) in [
            ([256, 8], area(32, 8, 256, 64)),
            ([8, 128], area(32, 96, 64, 128)),
            ([64, 32], area(128, 96, 128, 128)),
        ] {
            let card = c.texture(speckled(Size::new(size[0], size[1]), 0));
            c.show(nearest(card), pixels);
        }
    });
    g.aligned(
        "three-in-a-row",
        "Three textures of one size and format, a plain quad, then two again.",
        |c| {
            let [a, b, d] = [0, 2, 4].map(|first| nearest(c.texture(card(square(8), first))));
            for (i, material) in (0..).zip([a, b, d, Material::default(), d, a]) {
                c.show(material, area(i % 3 * 104 + 8, i / 3 * 112 + 16, 96, 96));
            }
        },
    );
    for (width, height) in [(1, 1), (300, 200), (513, 40)] {
        let about = "A picture of this size, fitted to a texture, keeps its colours and its upright F.";
        g.add(&format!("from-{width}x{height}"), about, move |c| {
            let fitted = card(Size::new(width, height), 0).fitted(256);
            let material = c.texture(fitted);
            c.show(Material { wrap: [Wrap::Clamp; 2], ..material }, [16.0, -8.0, 304.0, 248.0]);
        });
    }
}

pub fn formats(g: &mut Group) {
    for &format in TextureFormat::ALL {
        let about = "Square, wide and tall textures, with every level at one texel a pixel.";
        g.aligned(&label(format), about, move |c| {
            for (size, y) in [(square(128), 4), (Size::new(128, 32), 136), (Size::new(16, 64), 172)] {
                let levels = chain(size, speckled);
                let (material, mut x) = (nearest(c.levels(format, &levels)), 8);
                for Size { width, height } in levels.iter().map(Image::size) {
                    c.show(material, area(x, y, width, height));
                    x += width + 8;
                }
            }
        });
    }
    for &format in TextureFormat::ALL {
        if !matches!(format, TextureFormat::Rgb565 | TextureFormat::Rgb565Tiled) {
            let about = "A fence with holes, cut out on the left and blended on the right.";
            g.aligned(&format!("{}-holes", label(format)), about, move |c| {
                let fence = nearest(c.levels(format, &[fence(YELLOW, MAGENTA)]));
                c.fill(area(0, 90, 320, 60), BLUE);
                c.show(fence.with_blend(Blend::CutOut), area(16, 24, 128, 192));
                c.show(fence.with_blend(Blend::Blended), area(176, 24, 128, 192));
            });
        }
    }
    g.aligned(
        "palettes",
        "All 256 palette entries; then the same indices under another palette, and back.",
        |c| {
            let [first, second] = [0, 255].map(|blue| {
                let image = Image::from_fn(square(16), |x, y| Color::rgb(x as u8 * 17, y as u8 * 17, blue));
                nearest(c.levels(TextureFormat::Indexed8Swizzled, &[image]))
            });
            (0..)
                .zip([first, second, first])
                .for_each(|(i, material)| c.show(material, area(i * 104 + 8, 24, 96, 192)));
        },
    );
    g.add("filtered", "Each format magnified smoothly: texels are decoded first, and filtered after.", |c| {
        for (i, &format) in (0..).zip(TextureFormat::ALL) {
            let card = c.levels(format, &[card(square(8), i)]);
            c.show(card, tile(i, 4, 2));
        }
    });
}

/// A texture with a flat hue in each of its first `count` levels.
fn coded(c: &mut CaseBuilder, side: u32, count: usize) -> Material {
    c.levels(TextureFormat::Rgb565, &chain(square(side), |size, level| Image::new(size, hue(level)))[..count])
}

/// Fills tile `index` of 4 × 2 so that a pixel spans 2^`level` texels along each axis of a texture `side` wide.
fn at_level(c: &mut CaseBuilder, material: Material, index: u32, side: f32, level: [f32; 2]) {
    let [left, top, right, bottom] = tile(index, 4, 2);
    let span = vec2(right - left, bottom - top) * Vec2::from(level).map(libm::exp2f) / side;
    c.sprite(material, [left, top, right, bottom], [0.0, 0.0, span.x, span.y], WHITE);
}

pub fn mips(g: &mut Group) {
    for filter in [Filter::Nearest, Filter::Bilinear, Filter::Trilinear] {
        g.aligned(
            &label(filter),
            "One colour a level: magnified, levels 0 to 5, then beyond the last.",
            move |c| {
                let coded = Material { filter, ..coded(c, 256, 6) };
                (0..8).for_each(|i| at_level(c, coded, i, 256.0, [i as f32 - 1.0; 2]));
            },
        );
    }
    g.aligned("rounding", "A quarter of a level above and below each level shows that level alone.", |c| {
        let coded = coded(c, 256, 6);
        (0..8).for_each(|i| at_level(c, coded, i, 256.0, [0.75 + i as f32 / 2.0; 2]));
    });
    g.aligned("between", "Trilinear filtering halfway between levels mixes them evenly.", |c| {
        let levels = chain(square(128), |size, level| {
            Image::new(size, [grey(96), Color::rgb(168, 96, 24)][level as usize % 2])
        });
        let material = Material { filter: Filter::Trilinear, ..c.levels(TextureFormat::Rgba8, &levels) };
        (0..8).for_each(|i| at_level(c, material, i, 128.0, [i as f32 / 2.0; 2]));
    });
    g.aligned(
        "short-chain",
        "Three levels, then one: far away the last level holds, and is never black.",
        |c| {
            for (row, count) in [(0, 3), (4, 1)] {
                let coded = coded(c, 256, count);
                (0..4).for_each(|i| at_level(c, coded, row + i, 256.0, [i as f32 * 2.0; 2]));
            }
        },
    );
    g.aligned("bias", "Level 2 with biases from -3 to 3, and then none again.", |c| {
        let coded = coded(c, 256, 6);
        for (i, mip_bias) in (0..).zip([-3.0, -2.0, -1.0, 0.0, 1.0, 2.0, 3.0, 0.0]) {
            at_level(c, Material { mip_bias, ..coded }, i, 256.0, [2.0; 2]);
        }
    });
    g.aligned("bias-magnified", "A bias lifts a magnified texture into its smaller levels.", |c| {
        let coded = Material { mip_bias: 3.0, ..coded(c, 64, 4) };
        (0..8).for_each(|i| at_level(c, coded, i, 64.0, [(i % 4) as f32 - 3.0; 2]));
    });
    g.aligned(
        "longer-axis",
        "Squeezed along U above and along V below: the longer step picks the level.",
        |c| {
            let coded = coded(c, 256, 6);
            for i in 0..4 {
                at_level(c, coded, i, 256.0, [i as f32 + 1.0, 0.0]);
                at_level(c, coded, i + 4, 256.0, [0.0, i as f32 + 1.0]);
            }
        },
    );
}
