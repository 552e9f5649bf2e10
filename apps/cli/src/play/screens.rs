//! Where the game's screens lie in the window.

use glam::{Vec2, vec2};
use grapnel_hal::{Device, Placement, Rect, Screen, Size};

/// The main screen, over the second if there is one, each with its share of the window's height.
pub fn place(device: &Device, window: Size) -> Vec<Placement> {
    let (Some(main), Some(second)) = (device.screen_size(Screen::Main), device.screen_size(Screen::Second))
    else {
        return vec![Placement::main(window)];
    };
    let both = Placement::main(window).fitted(stacked(main, Some(second)));
    let split = both.height * main.height / (main.height + second.height);
    vec![
        Placement { screen: Screen::Main, area: Rect { height: split, ..both } },
        Placement {
            screen: Screen::Second,
            area: Rect { y: both.y + split, height: both.height - split, ..both },
        },
    ]
}

/// The size of two screens, one above the other.
pub fn stacked(main: Size, second: Option<Size>) -> Size {
    let second = second.unwrap_or_default();
    Size::new(main.width.max(second.width), main.height + second.height)
}

/// The screen under a point of the window, and the point in that screen's pixels. `sizes` are the game's own,
/// since a backend may have scaled or stacked its pictures.
pub fn locate(
    device: &Device,
    window: Size,
    sizes: (Size, Option<Size>),
    point: Vec2,
) -> Option<(Screen, Vec2)> {
    let placements = place(device, window);
    let (main, second, whole) = (sizes.0, sizes.1.unwrap_or_default(), stacked(sizes.0, sizes.1));
    let shown = match placements[..] {
        [only] => only.fitted(device.screen_size(Screen::Main)?),
        _ => Placement::main(window).fitted(whole),
    };
    let at = (point - vec2(shown.x as f32, shown.y as f32)) * whole.to_vec2() / shown.size().to_vec2();
    let margin = |screen: Size| (whole.width - screen.width) as f32 / 2.0;
    Some(if sizes.1.is_some() && at.y >= main.height as f32 {
        (Screen::Second, at - vec2(margin(second), main.height as f32))
    } else {
        (Screen::Main, at - vec2(margin(main), 0.0))
    })
}
