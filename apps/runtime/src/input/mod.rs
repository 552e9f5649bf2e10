//! Input. A shell reports to [`Controls`] at any time, and a game gets an [`Input`] for each tick.

mod action;
mod button;
mod controls;
mod drawn;
pub(crate) mod touch;
mod velocity;

use glam::Vec2;
use grapnel_hal::Screen;
use grapnel_scene::painter::Label;
use grapnel_sim::math::Norm;

pub use self::action::Action;
pub(crate) use self::button::{ARROWS, DIRECTION_PAD, WASD};
pub use self::button::{Button, Buttons, PadLabels, Scheme};
pub use self::controls::{Controls, Stick};

/// How many pads are told apart.
pub const PADS: usize = 4;
/// How many fingers are followed at once.
const FINGERS: usize = 10;

/// What the player does in one tick. A press or a tap that was over between two ticks is still in it.
///
/// Places are in a [`Painter`](grapnel_scene::painter::Painter)'s units, from the top left of their screen.
#[derive(Clone, Copy, Default)]
pub struct Input {
    /// Right and forward, no longer than one: from a left stick, W, A, S and D, or the stick on a touch screen.
    pub movement: Vec2,
    /// Radians to turn the view right and up in this tick: from a right stick, the direction pad, the arrows,
    /// the mouse or a drag. The player's settings are already applied.
    pub look: Vec2,
    /// Each pad by itself, for a game with several players.
    pub pads: [Pad; PADS],
    /// The keyboard and the mouse's buttons by themselves. W, A, S and D are its left stick, and the arrows its right.
    pub keys: Pad,
    /// The mouse's pointer, while the mouse is not turning the view. Its left button is then also a finger.
    pub pointer: Option<Pointer>,
    /// Notches that the wheel has turned away from the player.
    pub wheel: f32,
    held: Buttons,
    pressed: Buttons,
    typed: Option<Label>,
    fingers: [Option<Finger>; FINGERS],
    east_confirms: bool,
}

impl Input {
    /// Whether a button, any of several, or an action is down.
    #[inline]
    pub fn held(&self, buttons: impl Into<Buttons>) -> bool {
        self.held.has_any(buttons)
    }

    /// Whether it went down since the last tick.
    #[inline]
    pub fn pressed(&self, buttons: impl Into<Buttons>) -> bool {
        self.pressed.has_any(buttons)
    }

    /// Whether the button that chooses in a menu was pressed.
    pub fn confirmed(&self) -> bool {
        let on_pad = if self.east_confirms { Button::East } else { Button::South };
        self.pressed([on_pad, Button::Enter, Button::Space])
    }

    /// Whether the button that goes back in a menu was pressed.
    pub fn cancelled(&self) -> bool {
        let on_pad = if self.east_confirms { Button::South } else { Button::East };
        self.pressed([on_pad, Button::Escape])
    }

    /// What was typed since the last tick, as the player's keyboard layout has it.
    pub fn typed(&self) -> &str {
        self.typed.as_deref().unwrap_or_default()
    }

    /// The fingers on a screen.
    pub fn fingers(&self, screen: Screen) -> impl Iterator<Item = &Finger> {
        self.fingers.iter().flatten().filter(move |finger| finger.screen == screen)
    }

    /// Shares the input between two players: all but this pad, and the pad alone. Neither has a [`Self::look`], a
    /// pointer or fingers.
    pub fn split(&self, pad: usize) -> [Self; 2] {
        let mut rest = Self { look: Vec2::ZERO, pointer: None, fingers: [None; FINGERS], ..*self };
        let own = rest.pads.get_mut(pad).map(core::mem::take).unwrap_or_default();
        let (mut held, mut pressed, mut stick) = (self.keys.held, self.keys.pressed, self.keys.sticks[0]);
        for other in rest.pads {
            held |= other.held | other.pressed;
            pressed |= other.pressed;
            stick += other.sticks[0];
        }
        rest.held -= (own.held | own.pressed) - held;
        rest.pressed -= own.pressed - pressed;
        if own.sticks[0] != Vec2::ZERO {
            rest.movement = stick.at_most(1.0);
        }
        let alone = Self {
            movement: own.sticks[0],
            held: (own.held | own.pressed) & self.held,
            pressed: own.pressed,
            east_confirms: self.east_confirms,
            ..Self::default()
        };
        [rest, alone]
    }

    /// For an autopilot: keeps a button or an action down in this tick.
    pub fn hold(&mut self, buttons: impl Into<Buttons>) {
        self.held |= buttons.into();
    }

    /// For an autopilot: puts a button or an action down in this tick.
    pub fn press(&mut self, buttons: impl Into<Buttons>) {
        let buttons = buttons.into();
        self.held |= buttons;
        self.pressed |= buttons;
    }

    /// The left stick or WASD, the arrows and the direction pad together: right and up, and no longer than one. It
    /// suits a game that does not look around, since the arrows otherwise turn the camera.
    pub fn direction(&self) -> Vec2 {
        self.held_direction().at_most(1.0)
    }

    /// For an autopilot: adds a finger, unless there are ten.
    pub fn touch(&mut self, finger: Finger) {
        if let Some(free) = self.fingers.iter_mut().find(|slot| slot.is_none()) {
            *free = Some(finger);
        }
    }

    /// The direction, right and up, of every set of four direction buttons that was pressed.
    pub(crate) fn pressed_direction(&self) -> Vec2 {
        [WASD, ARROWS, DIRECTION_PAD].into_iter().map(|four| self.pressed.direction(four)).sum()
    }

    /// The same for those that are held, with the left stick.
    pub(crate) fn held_direction(&self) -> Vec2 {
        self.movement + self.held.direction(ARROWS) + self.held.direction(DIRECTION_PAD)
    }
}

/// One pad in one tick. A pad that is not there is at rest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pad {
    /// The buttons that are down.
    pub held: Buttons,
    /// The buttons that went down since the last tick.
    pub pressed: Buttons,
    /// The left stick and the right, each right and up and no longer than one.
    pub sticks: [Vec2; 2],
}

/// Where the mouse points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pointer {
    /// The screen that it is over.
    pub screen: Screen,
    /// Its place there.
    pub at: Vec2,
    /// Whether it has moved since the last tick.
    pub moved: bool,
}

/// A finger, from the tick in which it lands to the one in which it lifts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Finger {
    /// The same for as long as it stays down.
    pub id: u64,
    /// The screen that it is on.
    pub screen: Screen,
    /// Where it landed.
    pub start: Vec2,
    /// Where it is.
    pub at: Vec2,
    /// How far it has moved since the last tick.
    pub travel: Vec2,
    /// Units in a second, over about its last 50 ms; zero once it has come to rest. In its last tick it is the speed
    /// of a flick.
    pub velocity: Vec2,
    /// Ticks since it landed; zero in the tick in which it lands.
    pub ticks: u32,
    /// Whether this is its last tick.
    pub lifted: bool,
}

impl Finger {
    /// A finger in the tick in which it lands.
    pub const fn landing(id: u64, screen: Screen, at: Vec2) -> Self {
        Self { id, screen, start: at, at, travel: Vec2::ZERO, velocity: Vec2::ZERO, ticks: 0, lifted: false }
    }
}

/// Input.
impl crate::Host<'_> {
    /// What the player last used.
    pub fn scheme(&self) -> Scheme {
        self.state.controls.scheme
    }

    /// Says whether the game is showing a [`Menu`](crate::menu::Menu) of its own during play. While it is, the mouse
    /// is free and a touch screen has no stick or keys.
    pub fn set_menu_open(&mut self, is_open: bool) {
        self.state.controls.shows_own_menu = is_open;
    }
}
