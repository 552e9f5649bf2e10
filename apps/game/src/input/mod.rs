//! Raw input, gathered between frames.

mod button;
mod helm;
pub(crate) mod touch;

use glam::Vec2;
use grapnel_hal::Screen;

pub(crate) use self::button::{ARROWS, ButtonSet, DIRECTION_PAD, Scheme, WASD};
pub use self::button::{Button, PadLabels};
pub(crate) use self::helm::Helm;

/// One of a pad's sticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stick {
    /// Moves the player.
    Left,
    /// Turns the camera.
    Right,
}

/// A finger, from the frame in which it lands to the one in which it lifts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Finger {
    id: u64,
    pub screen: Screen,
    /// In pixels, as are the next two.
    pub start: Vec2,
    pub at: Vec2,
    pub travel: Vec2,
    pub seconds: f32,
    pub landed: bool,
    pub lifted: bool,
    /// Whether it came down on an earlier page, and so means nothing on this one.
    stale: bool,
}

/// The state of a player's devices. A shell may report changes or poll, as often as it likes: a press or a
/// tap that is over before the next frame still arrives.
#[derive(Clone, Debug, Default)]
pub struct Controls {
    /// What is really down.
    down: ButtonSet,
    /// What is down and counts on this page.
    pub(crate) held: ButtonSet,
    pub(crate) pressed: ButtonSet,
    pub(crate) sticks: [Vec2; 2],
    pub(crate) motion: Vec2,
    pointer: Option<(Screen, Vec2)>,
    /// Where the pointer is, if it has moved since the last frame.
    pub(crate) hover: Option<(Screen, Vec2)>,
    fingers: [Option<Finger>; 10],
    pub(crate) scheme: Scheme,
    /// Whether the mouse turns the camera. Otherwise it is a finger.
    pub(crate) captured: bool,
}

impl Controls {
    const MOUSE: u64 = u64::MAX;
    /// Worn sticks rest this far from their centre.
    const DEAD_ZONE: f32 = 0.2;

    /// Reports a button's state.
    pub fn set(&mut self, button: Button, down: bool) {
        if self.down.any(&[button]) == down {
            return;
        }
        self.down.set(button, down);
        match (button, down, self.pointer) {
            (Button::MouseLeft, true, Some((screen, at))) if !self.captured => {
                return self.touch(Self::MOUSE, screen, at);
            }
            (Button::MouseLeft, false, _) => self.lift(Self::MOUSE),
            _ => {}
        }
        self.held.set(button, down);
        if down {
            self.pressed.set(button, true);
            self.scheme = button.scheme();
        }
    }

    /// Reports a stick's tilt to the right and up, each from −1 to 1, with no dead zone applied.
    pub fn tilt(&mut self, stick: Stick, tilt: Vec2) {
        use grapnel_sim::math::{Norm, ramp};
        let live = tilt.is_finite() && tilt.length_squared() > Self::DEAD_ZONE * Self::DEAD_ZONE;
        self.sticks[stick as usize] =
            if live { tilt.unit() * ramp(Self::DEAD_ZONE, 0.95, tilt.norm()) } else { Vec2::ZERO };
        if live {
            self.scheme = Scheme::Pad;
        }
    }

    /// Reports that a captured mouse moved right and down by this many counts.
    pub fn move_mouse(&mut self, counts: Vec2) {
        if self.captured && counts.is_finite() {
            self.motion += counts;
        }
    }

    /// Reports where the mouse pointer is, in a screen's pixels.
    pub fn point(&mut self, screen: Screen, at: Vec2) {
        if self.pointer.replace((screen, at)).is_some_and(|was| was != (screen, at)) {
            self.hover = self.pointer;
        }
        if self.finger(Self::MOUSE).is_some() {
            self.touch(Self::MOUSE, screen, at);
        }
    }

    /// Reports where a finger is, in a screen's pixels. Up to ten are followed, each by any `id` of its own.
    pub fn touch(&mut self, id: u64, screen: Screen, at: Vec2) {
        if let Some(finger) = self.finger(id) {
            if finger.screen == screen && at.is_finite() {
                finger.travel += at - finger.at;
                finger.at = at;
            }
        } else if let Some(free) = self.fingers.iter_mut().find(|slot| slot.is_none() && at.is_finite()) {
            let (travel, landed, lifted, stale) = (Vec2::ZERO, true, false, false);
            *free = Some(Finger { id, screen, start: at, at, travel, seconds: 0.0, landed, lifted, stale });
        }
    }

    /// Reports that a finger is off the screen.
    pub fn lift(&mut self, id: u64) {
        if let Some(finger) = self.finger(id) {
            finger.lifted = true;
        }
    }

    /// Lets go of everything, as when a pad is unplugged or the window loses the keyboard.
    pub fn release_all(&mut self) {
        *self =
            Self { scheme: self.scheme, captured: self.captured, pointer: self.pointer, ..Self::default() };
    }

    fn finger(&mut self, id: u64) -> Option<&mut Finger> {
        self.fingers.iter_mut().flatten().find(|finger| finger.id == id && !finger.lifted)
    }

    /// The fingers that came down on `screen` while this page was up.
    pub(crate) fn fingers(&self, screen: Screen) -> impl Iterator<Item = &Finger> {
        self.fingers.iter().flatten().filter(move |finger| finger.screen == screen && !finger.stale)
    }

    /// Keeps what turned the page from acting on the next. A wire that is held through a pause stays held.
    pub(crate) fn turn_page(&mut self) {
        (self.pressed, self.motion) = Default::default();
        for answer in [Button::South, Button::East, Button::Space, Button::MouseLeft] {
            self.held.set(answer, false);
        }
        self.fingers.iter_mut().flatten().for_each(|finger| finger.stale = true);
    }

    /// Forgets what this frame, `seconds` long, has used.
    pub(crate) fn end_frame(&mut self, seconds: f32) {
        (self.pressed, self.motion, self.hover) = Default::default();
        for slot in &mut self.fingers {
            slot.take_if(|finger| finger.lifted);
            if let Some(finger) = slot {
                (finger.landed, finger.travel) = (false, Vec2::ZERO);
                finger.seconds += seconds;
            }
        }
    }
}
