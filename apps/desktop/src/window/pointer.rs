//! Hides and holds the mouse's pointer while the mouse turns the camera.

use std::time::{Duration, Instant};

use winit::window::{CursorGrabMode, Window};

/// The time after a refusal until the next try. A system refuses while another program has the pointer, as during
/// a switch of windows.
const RETRY: Duration = Duration::from_millis(250);

/// Whether the window has the pointer. While it is refused, the pointer stays visible and the mouse still works.
#[derive(Default)]
pub enum PointerGrab {
    #[default]
    Free,
    Held,
    RefusedAt(Instant),
}

impl PointerGrab {
    /// Takes the pointer or lets it go.
    pub fn update(&mut self, window: &Window, is_wanted: bool) {
        match *self {
            Self::Held if !is_wanted => {
                // A grab that cannot be released has already ended.
                _ = window.set_cursor_grab(CursorGrabMode::None);
                window.set_cursor_visible(true);
                *self = Self::Free;
            }
            _ if !is_wanted => *self = Self::Free,
            Self::Held => {}
            Self::RefusedAt(time) if time.elapsed() < RETRY => {}
            Self::Free | Self::RefusedAt(_) => {
                // Each platform has at least one of the two.
                let modes = [CursorGrabMode::Locked, CursorGrabMode::Confined];
                let is_held = modes.into_iter().any(|mode| window.set_cursor_grab(mode).is_ok());
                window.set_cursor_visible(!is_held);
                *self = if is_held { Self::Held } else { Self::RefusedAt(Instant::now()) };
            }
        }
    }
}
