//! Where a screen's picture goes in a window.

use crate::{Rect, Screen, Size};

/// A screen, and the part of a window that it may fill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    /// Whose picture is shown.
    pub screen: Screen,
    /// In the window's pixels. The picture keeps its shape and is centred here.
    pub area: Rect,
}

impl Placement {
    /// The main screen, in the whole of a window.
    pub fn main(window: Size) -> Self {
        Self { screen: Screen::Main, area: window.into() }
    }

    /// The pixels that a picture of this size covers.
    pub fn fitted(self, picture: Size) -> Rect {
        let Rect { x, y, width, height } = self.area;
        let scaled = |side: u32, to: u32, from: u32, most: u32| {
            let (side, to, from) = (u64::from(side), u64::from(to), u64::from(from.max(1)));
            ((side * to + from / 2) / from).min(most.into()) as u32
        };
        let across = scaled(picture.width, height, picture.height, width);
        let down = scaled(picture.height, width, picture.width, height);
        Rect::new(x.saturating_add((width - across) / 2), y.saturating_add((height - down) / 2), across, down)
    }

    /// [`Self::fitted`] once the area is cut to `window`, or `None` if no pixel is left. A window can shrink
    /// between a layout and its frame.
    pub fn visible(self, picture: Size, window: Size) -> Option<Rect> {
        let Rect { x, y, width, height } = self.area;
        let area = Rect::new(
            x,
            y,
            width.min(window.width.checked_sub(x)?),
            height.min(window.height.checked_sub(y)?),
        );
        Some(Self { area, ..self }.fitted(picture)).filter(|rect| rect.is_inside(window))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_keeps_its_shape_and_stays_in_the_window() {
        let (picture, window) = (Size::new(400, 200), Size::new(100, 100));
        assert_eq!(Placement::main(window).fitted(picture), Rect::new(0, 25, 100, 50));
        assert_eq!(Placement::main(Size::new(1000, 100)).fitted(picture), Rect::new(400, 0, 200, 100));
        let stale = Placement::main(picture);
        assert_eq!(stale.visible(picture, window), Some(Rect::new(0, 25, 100, 50)));
        assert_eq!(stale.visible(picture, Size::new(0, 0)), None);
    }
}
