//! Lines and paragraphs of type.

use core::fmt::{self, Write};
use core::ops::Deref;

use glam::{Vec2, vec2};
use grapnel_hal::Color;

use super::{Area, Painter, Style};

/// Which point of a line lies at the place given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// Its start.
    Left,
    /// Its middle.
    Centre,
    /// Its end.
    Right,
}

/// How text looks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    /// Weight and size.
    pub style: Style,
    /// Its colour.
    pub color: Color,
    /// Where it hangs from.
    pub align: Align,
    /// Whether a dark copy lies under it, so that it reads over any picture.
    pub shadow: bool,
}

impl Pen {
    /// Plain, starting at the place given.
    pub const fn new(style: Style, color: Color) -> Self {
        Self { style, color, align: Align::Left, shadow: false }
    }

    /// Centred on the place given.
    pub const fn centred(self) -> Self {
        Self { align: Align::Centre, ..self }
    }

    /// Ending at the place given.
    pub const fn right(self) -> Self {
        Self { align: Align::Right, ..self }
    }

    /// With a shadow.
    pub const fn shadowed(self) -> Self {
        Self { shadow: true, ..self }
    }
}

/// A few formatted words, made without allocating. What does not fit is left out.
#[derive(Clone, Copy)]
pub struct Label {
    bytes: [u8; 40],
    len: usize,
}

impl Label {
    /// Formats `words`.
    pub fn new(words: impl fmt::Display) -> Self {
        let mut label = Self { bytes: [0; _], len: 0 };
        _ = write!(label, "{words}");
        label
    }
}

impl Write for Label {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let room = self.bytes.get_mut(self.len..self.len + text.len()).ok_or(fmt::Error)?;
        room.copy_from_slice(text.as_bytes());
        self.len += text.len();
        Ok(())
    }
}

impl Deref for Label {
    type Target = str;

    fn deref(&self) -> &str {
        str::from_utf8(&self.bytes[..self.len]).unwrap_or_default()
    }
}

impl Painter<'_> {
    /// The width of a line, in units.
    pub fn measure(&self, text: &str, style: Style) -> f32 {
        let glyphs = text.chars().filter_map(|character| self.sheet.glyph(style, character));
        glyphs.map(|glyph| u32::from(glyph.advance)).sum::<u32>() as f32 / self.sheet.scale
    }

    /// Writes a line with the middle of its capitals at the height of `at`, and gives its width.
    pub fn text(&mut self, text: &str, at: Vec2, pen: Pen) -> f32 {
        let back = match pen.align {
            Align::Left => 0.0,
            Align::Centre => self.measure(text, pen.style) * 0.5,
            Align::Right => self.measure(text, pen.style),
        };
        let (start, stretch) =
            (self.snap(at + vec2(-back, pen.style.height() * 0.5)), self.scale / self.sheet.scale);
        let drop = self.snap(vec2(0.0, 0.7)).y;
        let shadow = Color::rgba(8, 10, 16, (u16::from(pen.color.a) * 3 / 4) as u8);
        // Tiles share their clear borders, so stretched type must stop at the middle of one.
        let trim = if stretch == 1.0 { 0.0 } else { 0.5 };
        let mut width = 0.0;
        for (down, color) in [(drop, shadow), (0.0, pen.color)].into_iter().skip(usize::from(!pen.shadow)) {
            let (sheet, ink, origin) = (self.sheet, self.ink(color), start + vec2(0.0, down));
            width = 0.0;
            for glyph in text.chars().filter_map(|character| sheet.glyph(pen.style, character)) {
                if glyph.tile.size[0] > 0 {
                    let min = origin + (Vec2::from(glyph.offset.map(f32::from)) + vec2(width, 0.0)) * stretch;
                    let max = min + Vec2::from(glyph.tile.size.map(f32::from)) * stretch;
                    let (uv, [pixels, texels]) =
                        (self.uv(glyph.tile), [Vec2::splat(trim * stretch), self.texel * trim]);
                    self.tile(
                        Area { min: min + pixels, max: max - pixels },
                        Area { min: uv.min + texels, max: uv.max - texels },
                        ink,
                    );
                }
                width += f32::from(glyph.advance);
            }
        }
        width / self.sheet.scale
    }

    /// The height of [`Self::paragraph`]'s lines.
    pub fn paragraph_height(&self, mut text: &str, width: f32, style: Style) -> f32 {
        let mut height = 0.0;
        while !text.is_empty() {
            text = self.split_line(text, width, style).1;
            height += leading(style);
        }
        height
    }

    /// Writes lines broken to the width of `area`, from its top, and gives their height.
    pub fn paragraph(&mut self, mut text: &str, area: Area, pen: Pen) -> f32 {
        let (x, mut height) = (area.at(pen.align as u8 as f32 * 0.5, 0.0).x, 0.0);
        while !text.is_empty() {
            let line;
            (line, text) = self.split_line(text, area.size().x, pen.style);
            self.text(line, vec2(x, area.min.y + height + leading(pen.style) * 0.5), pen);
            height += leading(pen.style);
        }
        height
    }

    /// The words that fit in `width`, and the rest. A word that is too long by itself is broken.
    fn split_line<'t>(&self, text: &'t str, width: f32, style: Style) -> (&'t str, &'t str) {
        let (mut room, mut space) = (width * self.sheet.scale, None);
        for (at, character) in text.char_indices() {
            match character {
                '\n' => return (&text[..at], &text[at + 1..]),
                ' ' => space = Some(at),
                _ => {}
            }
            room -= self.sheet.glyph(style, character).map_or(0.0, |glyph| glyph.advance.into());
            if room < 0.0 && at > 0 {
                let (line, rest) = text.split_at(space.unwrap_or(at));
                return (line, rest.trim_start_matches(' '));
            }
        }
        (text, "")
    }
}

fn leading(style: Style) -> f32 {
    style.height() * 1.75
}
