//! Fonts, cooked and then drawn.

use std::sync::LazyLock;

use glam::vec2;
use grapnel_cook::font::{self, cook_custom, western_characters};
use grapnel_hal::{Bytes, Capabilities, Color, Command, CommandList, Device, Image, Size, Target};
use grapnel_scene::pack::{Tree, Writer};
use grapnel_scene::painter::*;
use grapnel_scene::{Pack, Scene};
use grapnel_soft::Soft;
use image::{Rgba, RgbaImage};
use proptest::prelude::*;

const SIZE: Size = Size::new(480, 272);
const INTER: &[u8] = include_bytes!("../../fonts/Inter-SemiBold.otf");

static BUILT_IN: LazyLock<Font> = LazyLock::new(|| font::cook(&[1.0]));

struct Canvas {
    device: Device<Soft>,
    typeface: Typeface,
}

impl Canvas {
    /// On a device whose textures have at most 512 texels a side.
    fn new(built_in: &Font, custom: Option<Font>) -> Self {
        let mut capabilities = Capabilities::core("core");
        capabilities.limits.target = SIZE;
        let mut device = Device::new(Soft::like(&capabilities));
        let custom =
            custom.into_iter().map(|font| ("own".into(), Font::decode(&font.encode()).unwrap())).collect();
        let typeface = Typeface::with_fonts(&mut device, built_in.clone(), custom, SIZE).unwrap();
        Self { device, typeface }
    }

    /// The picture, and how many draws it took.
    fn paint(&mut self, paint: impl FnOnce(&mut Painter)) -> (Image, usize) {
        let mut list = CommandList::default();
        list.commands.push(Command::Target(Target::new(SIZE, Color::BLACK)));
        paint(&mut Painter::new(&mut list, &self.typeface, SIZE));
        let draws = list.commands.iter().filter(|command| matches!(command, Command::Quads(_))).count();
        (crate::picture(&mut self.device, &list), draws)
    }

    fn write(&mut self, text: &str, style: Style) -> Image {
        self.paint(|painter| _ = painter.text(text, vec2(20.0, 40.0), Pen::new(style, Color::WHITE))).0
    }

    fn missing(&self) -> String {
        std::iter::from_fn(|| self.typeface.next_missing()).collect()
    }
}

/// The first and last column, and the first and last row, that have strong ink.
fn inked(image: &Image) -> [u32; 4] {
    let pixels = (0..SIZE.height).flat_map(|y| (0..SIZE.width).map(move |x| (x, y)));
    let (xs, ys): (Vec<u32>, Vec<u32>) = pixels.filter(|&pixel| image[pixel].r > 64).unzip();
    [xs.iter().min(), xs.iter().max(), ys.iter().min(), ys.iter().max()].map(|end| *end.unwrap())
}

/// Thousands of ideographs, each a square of 13 texels in a shade of its own.
fn ideographs() -> Font {
    let glyph = |character: char| Glyph {
        face: 0,
        character,
        offset: [0, -11],
        advance: 14,
        size: [13; 2],
        ink: Ink::Coverage(vec![shade(character); 169]),
    };
    let glyphs: Vec<Glyph> = ('一'..).take(4000).chain(['。']).map(glyph).collect();
    Font {
        faces: vec![FaceMetrics { cap_height: 10.0, line_height: 18.0 }],
        sheets: vec![Sheet { scale: 1.0, glyphs: Compressed::new(&glyphs) }],
        outlines: Compressed::new(&[]),
    }
}

fn shade(character: char) -> u8 {
    (u32::from(character) % 31 * 6 + 70) as u8
}

#[test]
fn every_built_in_style_has_every_western_character_and_sharp_capitals() {
    let mut canvas = Canvas::new(&BUILT_IN, None);
    let all: String = western_characters().collect();
    for style in Style::ALL {
        canvas.write(&all, style);
        assert_eq!(canvas.missing(), "", "{style:?}");
        let [_, _, top, bottom] = inked(&canvas.write("E", style));
        assert_eq!((bottom + 1 - top) as f32, style.height(), "{style:?}");
        let words =
            ["Coins 2/5", "C???? 2/5", "COINS 2/5", "C", "C★★★★ 2/5"].map(|text| canvas.write(text, style));
        assert!(words[1..].iter().all(|other| *other != words[0]), "{style:?}");
        assert_eq!(canvas.missing(), if style == Style::Caption { "★" } else { "" }, "each is reported once");
    }
}

#[test]
fn an_interface_in_ascii_is_one_draw() {
    let (_, draws) = Canvas::new(&BUILT_IN, None).paint(|painter| {
        for style in Style::ALL {
            let text = if style == Style::Display { "GAME OVER 1:23" } else { "Coins 2/5 (jump?)" };
            painter.text(text, vec2(9.0, 40.0), Pen::new(style, Color::WHITE).shadowed());
            painter.rounded(Area::new(0.0, 0.0, 90.0, 50.0), 20.0, Color::WHITE);
        }
    });
    assert_eq!(draws, 1);
}

#[test]
fn a_shape_is_the_same_whatever_lies_beside_its_dot() {
    let [alone, crowded] = [None, Some(ideographs())].map(|custom| {
        let (image, _) = Canvas::new(&BUILT_IN, custom).paint(|painter| {
            for step in 1..16 {
                let size = step as f32 * 0.9;
                painter.ring(vec2(30.0 * step as f32, 40.3), 9.0, size, Color::WHITE);
                painter.disc(vec2(30.0 * step as f32, 90.3), size, Color::WHITE);
            }
        });
        image
    });
    assert!(alone.bytes().iter().zip(crowded.bytes()).all(|(a, b)| a.abs_diff(*b) <= 1));
}

#[test]
fn a_decomposed_accent_and_stray_marks_of_a_file_change_nothing() {
    let mut canvas = Canvas::new(&BUILT_IN, None);
    let plain = canvas.write("Crème brûlée 5 m", Style::Heading);
    assert!(canvas.write("\u{feff}Cre\u{300}me\tbru\u{302}le\u{301}e 5\u{a0}m\r", Style::Heading) == plain);
    assert_eq!(canvas.missing(), "");
}

#[test]
fn a_font_of_the_first_release_draws_as_it_did_and_shows_boxes_for_the_rest() {
    let pack = Pack::open(Bytes::copy_of(include_bytes!("format-1.pack"))).unwrap();
    let mut old = Canvas::new(&Font::decode(&pack.blob(Font::BUILT_IN).unwrap()).unwrap(), None);
    let mut new = Canvas::new(&BUILT_IN, None);
    for style in Style::ALL {
        let [old, new] = [&mut old, &mut new].map(|canvas| canvas.write("GRAPNEL0123456789:.", style));
        let worst = old.bytes().iter().zip(new.bytes()).map(|(old, new)| old.abs_diff(*new)).max().unwrap();
        // The largest style is now drawn from outlines, whose curves are cut into other lines.
        assert!(worst <= if style == Style::Display { 8 } else { 0 }, "{style:?}: {worst}");
    }
    assert_eq!(old.missing(), "");

    let image = old.write("o", Style::Display);
    let [left, right, top, bottom] = inked(&image);
    assert_eq!(bottom + 1 - top, 32);
    assert!(image[(left, top)].r > 250 && image[(right, bottom)].r > 250);
    assert_eq!(image[(left.midpoint(right), top.midpoint(bottom))].r, 0);
    old.write("Coins 2/5 ions", Style::Heading);
    assert_eq!(old.missing(), "oins");
}

#[test]
fn a_games_own_font_has_its_size_and_only_its_characters() {
    let cooked = cook_custom(INTER, 22.0, Some("\u{feff}He\u{301}llo\r\n世界"), &[1.0, 2.0]).unwrap();
    assert_eq!(cooked.missing, ['世', '界']);
    assert!(cooked.warning().unwrap().ends_with("世 (U+4E16), 界 (U+754C)"));
    let mut canvas = Canvas::new(&BUILT_IN, Some(cooked.font));
    let style = canvas.typeface.style("own").unwrap();
    // Inter's capitals are 0.727 of its em.
    assert_eq!(style.height(), 16.0);
    assert_eq!(inked(&canvas.write("H", style))[2..], [32, 47]);
    canvas.write("Héllo world", style);
    assert_eq!(canvas.missing(), "wrd");
    assert!(canvas.typeface.style("Own").unwrap_err().to_string().ends_with("\"own\""));
    assert_eq!(cook_custom(INTER, 12.0, None, &[1.0]).unwrap().warning(), None);
}

#[test]
fn thousands_of_ideographs_take_one_draw_for_each_page() {
    let mut canvas = Canvas::new(&BUILT_IN, Some(ideographs()));
    let style = canvas.typeface.style("own").unwrap();
    let text: String = (0..300).map(|i| char::from_u32(0x4e00 + i * 1237 % 4000).unwrap()).collect();
    let (image, draws) = canvas.paint(|painter| {
        let height =
            painter.paragraph(&text, Area::new(0.0, 0.0, 425.0, 272.0), Pen::new(style, Color::WHITE));
        assert_eq!((height, painter.paragraph_height(&text, 425.0, style)), (180.0, 180.0));
    });
    assert!((4..=canvas.typeface.pages()).contains(&draws) && canvas.typeface.pages() <= 5, "{draws}");
    for (i, character) in (0..).zip(text.chars()) {
        assert!(image[(i % 30 * 14 + 6, i / 30 * 18 + 9)].r.abs_diff(shade(character)) <= 2, "{character}");
    }

    // The built-in styles borrow what they lack, at their own size.
    let [left, right, ..] = inked(&canvas.write("丁", Style::Display));
    assert!((40..=43).contains(&(right + 1 - left)), "{left} to {right}");
    assert_eq!(canvas.missing(), "");
}

#[test]
fn a_packs_sprites_and_fonts_are_drawn_by_name() {
    let profile = grapnel_cook::Profile::named("psp").unwrap();
    let pack = &crate::hamlet::PACK;
    let mut writer = Writer::new(pack.tuning().clone(), *pack.daylight());
    let flag =
        RgbaImage::from_fn(11, 5, |x, _| Rgba(if x < 6 { [255, 0, 0, 255] } else { [255, 255, 0, 255] }));
    grapnel_cook::sprite::add("flag", &flag, &profile, &mut writer).unwrap();
    writer.blob(Font::BUILT_IN, &BUILT_IN.encode());
    cook_custom(INTER, 22.0, None, &[1.0]).unwrap().font.write("title", &mut writer);
    let tree = Tree { unit: 1.0, cell: 1.0, ..Tree::default() };
    let pack = Pack::open(writer.finish(Vec::new(), Vec::new(), tree).unwrap()).unwrap();

    let mut canvas = Canvas::new(&BUILT_IN, Some(ideographs()));
    let earlier = canvas.typeface.style("own").unwrap();
    canvas.typeface.add_fonts(&mut canvas.device, &pack).unwrap();
    assert_eq!(canvas.typeface.style("own").unwrap(), earlier);
    let added = canvas.write("Title", canvas.typeface.style("title").unwrap());
    canvas.typeface = Typeface::load(&mut canvas.device, &pack, SIZE).unwrap();
    assert!(canvas.write("Title", canvas.typeface.style("title").unwrap()) == added);

    let flag = Scene::new(pack, &mut canvas.device).unwrap().sprite("flag").unwrap();
    let (image, draws) = canvas.paint(|painter| {
        painter.sprite(&flag, vec2(20.2, 30.4));
        painter.sprite(&flag, vec2(40.5, 30.5));
    });
    assert_eq!((inked(&image), draws), ([15, 45, 28, 32], 1));
    assert!(image[(20, 28)].g < 5 && image[(21, 28)].g > 250 && image[(25, 32)].g > 250);
}

#[test]
fn a_label_keeps_as_many_whole_characters_as_fit() {
    assert_eq!(*Label::new(format_args!("a{}", "字".repeat(40))), format!("a{}", "字".repeat(31)));
}

#[test]
fn a_font_that_cannot_be_cooked_says_why() {
    let cases = [
        (cook_custom(b"wOF2....", 12.0, None, &[1.0]), "web font"),
        (cook_custom(&INTER[..200], 12.0, None, &[1.0]), "TrueType or OpenType"),
        (cook_custom(INTER, f32::NAN, None, &[1.0]), "from 4 to 128"),
        (cook_custom(INTER, 12.0, Some("世界"), &[1.0]), "none of the characters"),
    ];
    for (result, cause) in cases {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_damaged_font_file_is_refused_or_can_be_drawn(changes in proptest::collection::vec((0..INTER.len(), any::<u8>()), 1..40)) {
        let mut file = INTER.to_vec();
        for (at, byte) in changes {
            file[at] = byte;
        }
        if let Ok(cooked) = cook_custom(&file, 12.0, None, &[1.0]) {
            prop_assert_eq!(Font::decode(&cooked.font.encode()), Ok(cooked.font));
        }
    }

    #[test]
    fn a_cut_font_is_refused_and_an_altered_one_never_spoils_a_list(share in 0.0..1.0f64, byte: u8) {
        let mut bytes = BUILT_IN.encode();
        let at = (share.powi(4) * bytes.len() as f64) as usize;
        prop_assert!(Font::decode(&bytes[..at]).is_err());
        bytes[at] = byte;
        let mut device = Device::new(Soft::new());
        if let Ok(font) = Font::decode(&bytes) && let Ok(typeface) = Typeface::new(&mut device, font, SIZE) {
            Canvas { device, typeface }.write("Coins 2/5 ★", Style::Display);
        }
    }
}
