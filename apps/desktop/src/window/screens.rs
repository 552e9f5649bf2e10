//! Where the game's screens lie in the window.

use glam::{Vec2, vec2};
use grapnel_hal::{Device, Placement, Rect, Screen, Size};

/// A game's screens in a window.
#[derive(Clone, Copy)]
pub struct Arrangement {
    window: Size,
    /// The game's own sizes, in whose pixels it takes touches.
    main: Size,
    second: Option<Size>,
    /// The sizes of the backend's pictures, which it may have scaled or stacked. `None` until one is drawn.
    main_picture: Option<Size>,
    second_picture: Option<Size>,
}

impl Arrangement {
    pub fn new(window: Size, (main, second): (Size, Option<Size>), device: &Device) -> Self {
        let main_picture = device.screen_size(Screen::Main);
        // The device keeps the last picture of a second screen that an edited profile has taken away.
        let second_picture = second.and(device.screen_size(Screen::Second));
        Self { window, main, second, main_picture, second_picture }
    }

    /// The main screen, over the second if there is one, each with its share of the window's height.
    pub fn placements(&self) -> Vec<Placement> {
        let Some((main, second)) = self.main_picture.zip(self.second_picture) else {
            return vec![Placement::main(self.window)];
        };
        let both = Placement::main(self.window).fitted(stacked(main, Some(second)));
        let split = both.height * main.height / (main.height + second.height);
        vec![
            Placement { screen: Screen::Main, area: Rect { height: split, ..both } },
            Placement {
                screen: Screen::Second,
                area: Rect { y: both.y + split, height: both.height - split, ..both },
            },
        ]
    }

    /// How many of the window's pixels one of the game's covers.
    pub fn zoom(&self) -> Option<f32> {
        Some(self.shown()?.height as f32 / stacked(self.main, self.second).height as f32)
    }

    /// The screen under a point of the window, and the point in that screen's pixels.
    pub fn locate(&self, point: Vec2) -> Option<(Screen, Vec2)> {
        let whole = stacked(self.main, self.second);
        let shown = self.shown()?;
        let at = (point - vec2(shown.x as f32, shown.y as f32)) * whole.to_vec2() / shown.size().to_vec2();
        let margin = |screen: Size| (whole.width - screen.width) as f32 / 2.0;
        let main_height = self.main.height as f32;
        Some(match self.second {
            Some(second) if at.y >= main_height => (Screen::Second, at - vec2(margin(second), main_height)),
            _ => (Screen::Main, at - vec2(margin(self.main), 0.0)),
        })
    }

    /// The part of the window that the screens cover together.
    fn shown(&self) -> Option<Rect> {
        let shape = match self.second_picture {
            Some(_) => stacked(self.main, self.second),
            None => self.main_picture?,
        };
        Some(Placement::main(self.window).fitted(shape))
    }
}

/// The size of two screens, one above the other.
pub fn stacked(main: Size, second: Option<Size>) -> Size {
    let second = second.unwrap_or_default();
    Size::new(main.width.max(second.width), main.height + second.height)
}
