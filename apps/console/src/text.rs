//! Words on a screen, with no heap and no GPU, for when those are what has failed.

use core::fmt::{self, Write};

use font8x8::{BASIC_FONTS, LATIN_FONTS, UnicodeFonts};
use grapnel_hal::{Color, Size};

/// A colour for the letters.
pub const INK: Color = Color::rgb(240, 226, 200);
/// A colour for what is behind them.
pub const PAPER: Color = Color::rgb(24, 22, 28);

const MARGIN: u32 = 24;
const LETTER: Size = Size::new(8, 12);

/// Calls `plot(x, y)` for each lit pixel of `message`, wrapped to a screen of `size` and cut at its bottom.
pub fn write(size: Size, message: fmt::Arguments, plot: impl FnMut(u32, u32)) {
    _ = Page { size, x: MARGIN, y: MARGIN, plot }.write_fmt(message);
}

/// Where the next letter goes.
struct Page<F> {
    size: Size,
    x: u32,
    y: u32,
    plot: F,
}

impl<F: FnMut(u32, u32)> Page<F> {
    fn make_room(&mut self, letters: usize) {
        if self.x > MARGIN && self.x + letters as u32 * LETTER.width + MARGIN > self.size.width {
            self.new_line();
        }
    }

    fn new_line(&mut self) {
        (self.x, self.y) = (MARGIN, self.y + LETTER.height);
    }

    fn letter(&mut self, letter: char) {
        let glyph =
            BASIC_FONTS.get(letter).or_else(|| LATIN_FONTS.get(letter)).or_else(|| BASIC_FONTS.get('?'));
        for (y, bits) in (self.y..self.size.height).zip(glyph.unwrap_or_default()) {
            (0..LETTER.width).filter(|x| bits >> x & 1 == 1).for_each(|x| (self.plot)(self.x + x, y));
        }
        self.x += LETTER.width;
    }
}

impl<F: FnMut(u32, u32)> Write for Page<F> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for word in text.split_inclusive([' ', '\n']) {
            self.make_room(word.trim_end().chars().count());
            for letter in word.chars() {
                self.make_room(usize::from(!letter.is_whitespace()));
                if letter == '\n' { self.new_line() } else { self.letter(letter) }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_message_wraps_and_stays_on_the_screen() {
        let (size, mut lowest) = (Size::new(200, 100), 0);
        write(size, format_args!("{:#>300} {}", "", "a few more words\n".repeat(9)), |x, y| {
            assert!(x < size.width - MARGIN && y < size.height);
            lowest = lowest.max(y);
        });
        assert_eq!(lowest, size.height - 1);
    }
}
