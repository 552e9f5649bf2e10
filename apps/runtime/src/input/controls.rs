//! Raw input, gathered between ticks.

use core::fmt::Write;
use core::mem;
use core::time::Duration;

use glam::{Vec2, vec2};
use grapnel_hal::Screen;
use grapnel_scene::painter::Label;
use grapnel_sim::math::{Norm, max, ramp};
use grapnel_sim::{DT, TICK_RATE};

use super::drawn::DrawnButtons;
use super::touch::{self, TouchStick};
use super::velocity::{REST, VelocityTracker};
use super::{ARROWS, Button, Buttons, DIRECTION_PAD, FINGERS, Finger, Input, PADS, Pad, PadLabels, Pointer};
use super::{Scheme, WASD};
use crate::ui::Layout;
use crate::{Info, Presentation};

/// Radians a second across and up, at full tilt.
const TURN_RATE: Vec2 = vec2(2.7, 1.7);
/// Face buttons that aim start at this share of the full rate, and reach all of it after so many ticks.
const FIRST_TURN: f32 = 0.14;
const TICKS_TO_FULL_TURN: f32 = 26.0;
/// Radians for one count of a mouse.
const MOUSE_TURN: f32 = 0.0022;
/// Radians for one unit that a finger drags.
const DRAG_TURN: f32 = 0.008;
/// Worn sticks rest this far from their centre.
const DEAD_ZONE: f32 = 0.2;
/// The id of the finger that a free mouse's left button is.
const MOUSE_FINGER: u64 = u64::MAX;
/// A tap this soon after another and this near to it, in ticks and units, is the second of a double tap.
const DOUBLE_TAP_TICKS: u32 = 30;
const DOUBLE_TAP_REACH: f32 = 24.0;

/// One of a pad's sticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stick {
    /// Moves the player.
    Left,
    /// Turns the camera.
    Right,
}

/// A finger in pixels, and what it is being used for.
#[derive(Clone, Copy, Debug)]
struct Contact {
    finger: Finger,
    role: Role,
    tracker: VelocityTracker,
    /// The tick before which it was last reported.
    reported_in: u32,
    /// Whether it landed before the menu that is up, and so means nothing there.
    is_older_than_page: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    /// No tick of play has seen it.
    Undecided,
    /// The second of a double tap whose first turned the page.
    Ignored,
    Key(Button),
    Stick,
    Drag,
}

/// The tap that turned the page.
#[derive(Clone, Copy, Debug)]
struct Tap {
    screen: Screen,
    /// In pixels, as is the next.
    at: Vec2,
    reach: f32,
    tick: u32,
}

/// The state of a player's devices. A shell may report changes or poll, as often as it likes: a press or a
/// tap that is over before the next tick still arrives.
#[derive(Clone, Default)]
pub struct Controls {
    pads: [Pad; PADS],
    /// The keys and the mouse's buttons.
    keys: Pad,
    drawn: DrawnButtons,
    /// Down, but not counted until they are let go, because they turned a page or took the pointer.
    muted: Buttons,
    /// Radians that the mouse and fingers have turned, which the ticks of a frame share.
    turned: Vec2,
    /// In pixels.
    pointer: Option<Pointer>,
    wheel: f32,
    typed: Option<Label>,
    contacts: [Option<Contact>; FINGERS],
    page_tap: Option<Tap>,
    ticks: u32,
    /// The microseconds of [`Self::set_event_time`], which wrap.
    event_time: Option<u32>,
    /// For how many ticks face buttons have been turning the camera.
    aiming_ticks: u32,
    /// Whether the game is showing a menu of its own during play.
    pub(crate) shows_own_menu: bool,
    pub(crate) touch_stick: Option<TouchStick>,
    pub(crate) scheme: Scheme,
    /// Whether the mouse should turn the camera. Otherwise it is a finger.
    pub(crate) wants_pointer: bool,
    /// Whether the system has refused to hand the pointer over until the next click.
    pub(crate) pointer_refused: bool,
}

impl Controls {
    /// Reports the state of a key, of a mouse's button, or of a button of the first pad.
    pub fn set(&mut self, button: Button, down: bool) {
        self.set_on(0, button, down);
    }

    /// The same for any of the four pads. Others are ignored.
    pub fn set_on(&mut self, pad: usize, button: Button, down: bool) {
        let source = if button.is_on_a_pad() { self.pads.get_mut(pad) } else { Some(&mut self.keys) };
        let Some(source) = source.filter(|source| source.held.has_any(button) != down) else { return };
        source.held.set(button, down);
        if !down {
            self.muted.set(button, false);
            if button == Button::MouseLeft {
                self.lift(MOUSE_FINGER);
            }
            return;
        }
        source.pressed.set(button, true);
        if !button.is_on_a_mouse() {
            self.scheme = if button.is_on_a_pad() { Scheme::Pad } else { Scheme::Keyboard };
        } else if self.wants_pointer {
            self.scheme = Scheme::Keyboard;
            if self.pointer_refused || self.recent_page_tap().is_some() {
                self.mute(button);
            }
        } else if let (Button::MouseLeft, Some(Pointer { screen, at, .. })) = (button, self.pointer) {
            self.mute(button);
            self.touch(MOUSE_FINGER, screen, at);
        }
    }

    /// Reports a pad's button that the shell draws on a touch screen. If its action
    /// [latches](crate::Action::latching), a short tap holds it until the next.
    pub fn latch(&mut self, button: Button, down: bool) {
        self.drawn.set(button, down, self.ticks);
        if down {
            self.scheme = Scheme::Pad;
        } else {
            self.muted.set(button, false);
        }
    }

    /// Reports that a finger has slid off such a button, which is no tap however short.
    pub fn slide_off(&mut self, button: Button) {
        self.drawn.leave(button);
        self.muted.set(button, false);
    }

    /// Whether a tap has left this button held.
    pub fn is_latched(&self, button: Button) -> bool {
        self.drawn.latched.has_any(button)
    }

    /// Reports the tilt of a stick of the first pad: right and up, each from −1 to 1, with no dead zone applied.
    pub fn tilt(&mut self, stick: Stick, tilt: Vec2) {
        self.tilt_on(0, stick, tilt);
    }

    /// The same for any of the four pads.
    pub fn tilt_on(&mut self, pad: usize, stick: Stick, tilt: Vec2) {
        let Some(pad) = self.pads.get_mut(pad) else { return };
        pad.sticks[stick as usize] = Vec2::ZERO;
        if tilt.is_finite() && tilt.length_squared() > DEAD_ZONE * DEAD_ZONE {
            pad.sticks[stick as usize] = tilt.unit() * ramp(DEAD_ZONE, 0.95, tilt.norm());
            self.scheme = Scheme::Pad;
        }
    }

    /// Reports that a captured mouse moved right and down by this many counts.
    pub fn move_mouse(&mut self, counts: Vec2) {
        if self.wants_pointer && counts.is_finite() {
            self.turned += counts * vec2(MOUSE_TURN, -MOUSE_TURN);
        }
    }

    /// Reports that the mouse's wheel turned away from the player by this many notches.
    pub fn scroll(&mut self, notches: f32) {
        if notches.is_finite() {
            self.wheel += notches;
        }
    }

    /// Reports typed text. Control characters are left out, as is more than 40 bytes between two ticks.
    pub fn type_text(&mut self, text: &str) {
        let typed = self.typed.get_or_insert_with(|| Label::new(""));
        for character in text.chars().filter(|character| !character.is_control()) {
            _ = typed.write_char(character);
        }
    }

    /// Reports where the mouse pointer is, in a screen's pixels.
    pub fn point(&mut self, screen: Screen, at: Vec2) {
        let moved = self.pointer.is_some_and(|was| was.moved || (was.screen, was.at) != (screen, at));
        self.pointer = Some(Pointer { screen, at, moved });
        if self.contact(MOUSE_FINGER).is_some() {
            self.touch(MOUSE_FINGER, screen, at);
        }
    }

    /// Says when the fingers' next reports happened, counting from any fixed moment. Without it they are timed by the
    /// ticks, which makes [`Finger::velocity`] rougher.
    pub fn set_event_time(&mut self, time: Duration) {
        self.event_time = Some(time.as_micros() as u32);
    }

    /// Reports where a finger is, in a screen's pixels. Up to ten are followed, each by any `id` of its own.
    pub fn touch(&mut self, id: u64, screen: Screen, at: Vec2) {
        if !at.is_finite() {
            return;
        }
        let (now, tick) = (self.now(), self.ticks);
        if let Some(Contact { finger, tracker, reported_in, .. }) = self.contact(id) {
            if finger.screen == screen {
                tracker.record(at - finger.at, now);
                *reported_in = tick;
                finger.velocity = tracker.velocity(now);
                finger.travel += at - finger.at;
                finger.at = at;
            }
            return;
        }
        let is_repeat = self
            .recent_page_tap()
            .is_some_and(|tap| tap.screen == screen && (tap.at - at).norm() < tap.reach);
        if let Some(free) = self.contacts.iter_mut().find(|slot| slot.is_none()) {
            *free = Some(Contact {
                finger: Finger::landing(id, screen, at),
                tracker: VelocityTracker::new(now),
                reported_in: tick,
                role: if is_repeat { Role::Ignored } else { Role::Undecided },
                is_older_than_page: false,
            });
        }
    }

    /// Reports that a finger is off the screen.
    pub fn lift(&mut self, id: u64) {
        let now = self.now();
        if let Some(Contact { finger, tracker, .. }) = self.contact(id) {
            finger.velocity = tracker.velocity(now);
            finger.lifted = true;
        }
    }

    /// Lets go of everything but latches, as when a pad is unplugged or the window loses the keyboard.
    pub fn release_all(&mut self) {
        self.drawn.release();
        *self = Self {
            drawn: mem::take(&mut self.drawn),
            pointer: self.pointer,
            ticks: self.ticks,
            scheme: self.scheme,
            shows_own_menu: self.shows_own_menu,
            wants_pointer: self.wants_pointer,
            pointer_refused: self.pointer_refused,
            ..Self::default()
        };
    }

    fn contact(&mut self, id: u64) -> Option<&mut Contact> {
        self.contacts.iter_mut().flatten().find(|contact| contact.finger.id == id && !contact.finger.lifted)
    }

    /// The time of a report in microseconds, which wrap.
    fn now(&self) -> u32 {
        self.event_time.unwrap_or(self.ticks.wrapping_mul(1_000_000 / TICK_RATE))
    }

    fn mute(&mut self, button: Button) {
        self.muted.set(button, true);
        self.keys.pressed.set(button, false);
    }

    fn recent_page_tap(&self) -> Option<Tap> {
        self.page_tap.filter(|tap| self.ticks.wrapping_sub(tap.tick) < DOUBLE_TAP_TICKS)
    }

    fn down(&self) -> Buttons {
        self.pads.iter().fold(self.keys.held | self.drawn.held(), |all, pad| all | pad.held)
    }

    /// The drawn buttons that are under a finger or latched.
    pub(crate) fn drawn_buttons(&self) -> Buttons {
        self.drawn.held()
    }

    pub(crate) fn unlatch(&mut self, buttons: Buttons) {
        self.drawn.latched -= buttons;
    }

    /// Keeps the press or the tap in `input`, which turned a page, from acting on the next page too. Whatever else
    /// is held stays held, so that a pause drops nothing.
    pub(crate) fn turn_page(&mut self, input: &Input, layout: &Layout) {
        self.muted |= input.pressed & self.down();
        self.turned = Vec2::ZERO;
        for contact in self.contacts.iter_mut().flatten() {
            contact.is_older_than_page = true;
        }
        let tap = input.fingers.iter().flatten().find(|finger| finger.lifted || finger.ticks == 0);
        self.page_tap = tap.map(|finger| Tap {
            screen: finger.screen,
            at: finger.at * layout.scale,
            reach: max(DOUBLE_TAP_REACH, layout.finger * 0.5) * layout.scale,
            tick: self.ticks,
        });
    }

    /// Keeps all that was meant for play from acting on a menu that the shell has brought up.
    pub(crate) fn interrupt(&mut self) {
        for pad in self.pads.iter_mut().chain([&mut self.keys]) {
            pad.pressed = Buttons::NONE;
        }
        self.drawn.pressed = Buttons::NONE;
        for contact in self.contacts.iter_mut().flatten() {
            contact.is_older_than_page = true;
        }
    }

    /// Gives the input for the first of the `ticks_left` of this frame, and forgets what that has used.
    /// `playing` is the game whose touch controls are up, if no menu is.
    pub(crate) fn take_input(
        &mut self,
        layout: &Layout,
        labels: &PadLabels,
        playing: Option<&Info>,
        ticks_left: u32,
    ) -> Input {
        self.drawn.latching = playing.map_or(Buttons::NONE, Info::latching_buttons);
        let mut input = Input {
            pads: self.pads,
            keys: Pad {
                sticks: [WASD, ARROWS].map(|four| self.keys.held.direction(four).at_most(1.0)),
                ..self.keys
            },
            pointer: self.pointer.filter(|_| !self.wants_pointer),
            wheel: mem::take(&mut self.wheel),
            typed: self.typed.take(),
            east_confirms: labels.east_confirms,
            ..Input::default()
        };
        if let Some((pointer, own)) = input.pointer.as_mut().zip(self.pointer.as_mut()) {
            pointer.at /= layout.scale;
            own.moved = false;
        }
        self.take_fingers(layout, playing, &mut input);

        input.pressed = mem::take(&mut self.keys.pressed) | mem::take(&mut self.drawn.pressed);
        let mut sticks = [self.touch_stick.map_or(Vec2::ZERO, |stick| stick.tilt), Vec2::ZERO];
        for pad in &mut self.pads {
            input.pressed |= mem::take(&mut pad.pressed);
            sticks[0] += pad.sticks[0];
            sticks[1] += pad.sticks[1];
        }
        input.held = (self.down() - self.muted) | input.pressed;
        let mut pad_rate = 1.0;
        if !self.shows_own_menu && playing.is_some_and(|info| info.face_buttons_aim && labels.has_one_stick())
        {
            input.held = input.held.across_the_pad();
            input.pressed = input.pressed.across_the_pad();
            self.aiming_ticks =
                if input.held(DIRECTION_PAD) { self.aiming_ticks.saturating_add(1) } else { 0 };
            pad_rate =
                FIRST_TURN + (1.0 - FIRST_TURN) * ramp(0.0, TICKS_TO_FULL_TURN, self.aiming_ticks as f32);
        }
        input.movement = (sticks[0] + input.held.direction(WASD)).at_most(1.0);

        // Squaring leaves fine aim near the centre.
        let turning = sticks[1] * sticks[1].norm()
            + input.held.direction(ARROWS)
            + input.held.direction(DIRECTION_PAD) * pad_rate;
        let share = self.turned / ticks_left as f32;
        self.turned -= share;
        input.look = turning.at_most(1.0) * TURN_RATE * DT + share;
        self.ticks = self.ticks.wrapping_add(1);
        input
    }

    fn take_fingers(&mut self, layout: &Layout, playing: Option<&Info>, input: &mut Input) {
        self.touch_stick = None;
        let has_touch_controls = layout.presentation == Presentation::Touch;
        for index in 0..FINGERS {
            let Some(mut contact) = self.contacts[index] else { continue };
            // A shell that reports only changes says nothing of a finger that has stopped.
            if !contact.finger.lifted && self.ticks.wrapping_sub(contact.reported_in) as f32 * DT > REST {
                contact.finger.velocity = Vec2::ZERO;
            }
            let Finger { start, at, travel, velocity, .. } = contact.finger;
            let [start, at, travel, velocity] =
                [start, at, travel, velocity].map(|pixels| pixels / layout.scale);
            let finger = Finger { start, at, travel, velocity, ..contact.finger };
            if has_touch_controls {
                self.scheme = Scheme::Touch;
            }
            match playing {
                _ if contact.role == Role::Ignored => {}
                Some(info) => {
                    input.touch(finger);
                    if has_touch_controls && !self.shows_own_menu {
                        contact.role = self.work_touch_controls(contact.role, &finger, info, layout);
                    }
                }
                None if !contact.is_older_than_page => input.touch(finger),
                None => {}
            }
            if let (Role::Key(button), true) = (contact.role, finger.lifted) {
                self.drawn.set(button, false, self.ticks);
            }
            contact.finger.travel = Vec2::ZERO;
            contact.finger.ticks += 1;
            self.contacts[index] = (!finger.lifted).then_some(contact);
        }
    }

    /// A finger keeps the kind of control that it landed on. One on a key may slide to another key.
    fn work_touch_controls(&mut self, role: Role, finger: &Finger, info: &Info, layout: &Layout) -> Role {
        let key_at = |point| touch::key_at(info, layout, point);
        let role = match role {
            Role::Undecided => match key_at(finger.start) {
                Some(button) => Role::Key(button),
                None if touch::is_on_stick(info, layout.main, finger.start) => Role::Stick,
                None => Role::Drag,
            },
            decided => decided,
        };
        match role {
            Role::Key(button)
                if info.actions.iter().any(|own| own.aims && own.pad_button() == Some(button)) =>
            {
                self.drawn.set(button, true, self.ticks);
                self.turned += finger.travel * vec2(DRAG_TURN, -DRAG_TURN);
            }
            Role::Key(last) => {
                // A finger at rest keeps its key while the picture changes size under it.
                let button = key_at(finger.at).filter(|_| finger.travel != Vec2::ZERO).unwrap_or(last);
                if button != last {
                    self.drawn.leave(last);
                }
                self.drawn.set(button, true, self.ticks);
                return Role::Key(button);
            }
            Role::Stick if !finger.lifted => {
                self.touch_stick = Some(TouchStick::new(finger.start, finger.at))
            }
            Role::Drag => self.turned += finger.travel * vec2(DRAG_TURN, -DRAG_TURN),
            _ => {}
        }
        role
    }
}
