//! Lines and paragraphs of type.

use core::fmt::{self, Write};
use core::ops::Deref;

use glam::{Vec2, vec2};
use grapnel_hal::Color;

use super::characters::{composed, split_line};
use super::typeface::SizedGlyph;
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

/// A few formatted words, made without allocating. It holds 96 bytes, and what does not fit is left out.
#[derive(Clone, Copy)]
pub struct Label {
    bytes: [u8; 96],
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
        let room = &mut self.bytes[self.len..];
        let kept = text.floor_char_boundary(room.len());
        room[..kept].copy_from_slice(&text.as_bytes()[..kept]);
        self.len += kept;
        if kept == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

impl Deref for Label {
    type Target = str;

    fn deref(&self) -> &str {
        str::from_utf8(&self.bytes[..self.len]).unwrap_or_default()
    }
}

/// Draws text one page of glyphs at a time, so that it takes a draw for each page and not for each change of page.
struct PageWalk {
    current: u8,
    /// A bit for each page that the text has been seen to use.
    needed: u64,
    /// A bit for each page that has been drawn.
    done: u64,
}

impl Painter<'_> {
    /// The width of a line, in units.
    pub fn measure(&self, text: &str, style: Style) -> f32 {
        let texels: f32 = composed(text).map(|(_, character)| self.advance(character, style)).sum();
        texels / self.typeface.face(style).scale
    }

    /// As much of the start of a line as fits in `width`.
    pub fn truncated<'t>(&self, text: &'t str, width: f32, style: Style) -> &'t str {
        let ends = text.char_indices().map(|(end, _)| end).chain([text.len()]);
        ends.rev()
            .map(|end| &text[..end])
            .find(|start| self.measure(start, style) <= width)
            .unwrap_or_default()
    }

    /// Writes a line with the middle of its capitals at the height of `at`, and gives its width. A character that has
    /// no glyph shows as a box, and is kept for [`Typeface::next_missing`](super::Typeface::next_missing).
    pub fn text(&mut self, text: &str, at: Vec2, pen: Pen) -> f32 {
        self.for_each_page(|painter, walk| painter.line_on_page(text, at, pen, walk))
    }

    /// The height of [`Self::paragraph`]'s lines.
    pub fn paragraph_height(&self, mut text: &str, width: f32, style: Style) -> f32 {
        let mut height = 0.0;
        while !text.is_empty() {
            text = self.split_line(text, width, style).1;
            height += self.line_height(style);
        }
        height
    }

    /// Writes lines broken to the width of `area`, from its top, and gives their height.
    pub fn paragraph(&mut self, text: &str, area: Area, pen: Pen) -> f32 {
        let x = area.at(pen.align as u8 as f32 * 0.5, 0.0).x;
        let line_height = self.line_height(pen.style);
        self.for_each_page(|painter, walk| {
            let mut rest = text;
            let mut height = 0.0;
            while !rest.is_empty() {
                let line;
                (line, rest) = painter.split_line(rest, area.size().x, pen.style);
                painter.line_on_page(line, vec2(x, area.min.y + height + line_height * 0.5), pen, walk);
                height += line_height;
            }
            height
        })
    }

    /// From one line of a paragraph to the next, in units.
    pub fn line_height(&self, style: Style) -> f32 {
        self.typeface.face(style).metrics.line_height
    }

    /// How far `character` moves the pen, in its face's texels.
    #[inline]
    fn advance(&self, character: char, style: Style) -> f32 {
        self.typeface.glyph(style, character).map_or(0.0, |sized| sized.advance())
    }

    fn split_line<'t>(&self, text: &'t str, width: f32, style: Style) -> (&'t str, &'t str) {
        split_line(text, width * self.typeface.face(style).scale, |character| self.advance(character, style))
    }

    /// Calls `draw` for the open draw's page, and again for each other page that it finds a need of.
    fn for_each_page(&mut self, mut draw: impl FnMut(&mut Self, &mut PageWalk) -> f32) -> f32 {
        let mut walk = PageWalk { current: self.page.unwrap_or(0), needed: 0, done: 0 };
        loop {
            let result = draw(self, &mut walk);
            walk.done |= 1 << walk.current;
            match walk.needed & !walk.done {
                0 => return result,
                left => walk.current = left.trailing_zeros() as u8,
            }
        }
    }

    /// Writes those glyphs of a line that lie on the walk's current page, and gives the width of the whole line.
    fn line_on_page(&mut self, text: &str, at: Vec2, pen: Pen, walk: &mut PageWalk) -> f32 {
        let back = match pen.align {
            Align::Left => 0.0,
            Align::Centre => self.measure(text, pen.style) * 0.5,
            Align::Right => self.measure(text, pen.style),
        };
        let face = self.typeface.face(pen.style);
        let start = self.snap(at + vec2(-back, face.metrics.cap_height * 0.5));
        if pen.shadow {
            let shadow = Color::rgba(8, 10, 16, (u16::from(pen.color.a) * 3 / 4) as u8);
            self.glyphs_on_page(text, start + self.snap(vec2(0.0, 0.7)), Pen { color: shadow, ..pen }, walk);
        }
        self.glyphs_on_page(text, start, pen, walk) / face.scale
    }

    /// Starts at the pixel `origin` on the baseline, and gives the width in the face's texels.
    fn glyphs_on_page(&mut self, text: &str, origin: Vec2, pen: Pen, walk: &mut PageWalk) -> f32 {
        let typeface = self.typeface;
        let face = typeface.face(pen.style);
        let face_stretch = self.scale / face.scale;
        let texel = typeface.glyphs.pages[usize::from(walk.current)].texel;
        let ink = self.ink(pen.color);
        let mut width = 0.0;
        for (_, character) in composed(text) {
            let Some(sized) = typeface.glyph(pen.style, character) else { continue };
            let SizedGlyph { glyph, factor } = sized;
            if core::ptr::eq(glyph, &face.missing) {
                typeface.note_missing(character);
            }
            let is_inked = glyph.tile.size[0] > 0;
            if is_inked && glyph.tile.page != walk.current {
                walk.needed |= 1 << glyph.tile.page;
            } else if is_inked {
                let stretch = face_stretch * factor;
                let offset = Vec2::from(glyph.offset.map(f32::from)) * factor;
                let min = origin + (offset + vec2(width, 0.0)) * face_stretch;
                let mut pixels =
                    Area { min, max: min + Vec2::from(glyph.tile.size.map(f32::from)) * stretch };
                let mut uv = self.uv(glyph.tile);
                // Tiles share their clear borders, so stretched type must stop at the middle of one.
                if stretch != 1.0 {
                    pixels = pixels.inset(0.5 * stretch, 0.5 * stretch);
                    uv = uv.inset(0.5 * texel.x, 0.5 * texel.y);
                }
                self.select_page(walk.current);
                self.tile(pixels, uv, ink);
            }
            width += sized.advance();
        }
        width
    }
}
