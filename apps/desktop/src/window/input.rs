//! Passes a window's keys, mouse and fingers on to the game.

use glam::{Vec2, vec2};
use grapnel_hal::Screen;
use grapnel_runtime::{Button, Runner};
use winit::dpi::PhysicalPosition;
use winit::event::{MouseButton, MouseScrollDelta, Touch, TouchPhase, WindowEvent};
use winit::keyboard::{KeyCode, ModifiersState, PhysicalKey};

/// The points that a touchpad scrolls for one notch of a wheel.
const POINTS_IN_A_NOTCH: f64 = 40.0;

/// What has to be remembered between one event of input and the next.
#[derive(Default)]
pub struct InputState {
    modifiers: ModifiersState,
    /// Whether a finger was used more recently than a key, a click or a pad.
    pub is_touched: bool,
}

impl InputState {
    /// Reports `event` if it is input. `locate` gives the screen and the pixel under a point of the window.
    pub fn report(
        &mut self,
        event: &WindowEvent,
        runner: &mut Runner,
        scale_factor: f64,
        locate: &dyn Fn(Vec2) -> Option<(Screen, Vec2)>,
    ) {
        let locate = |position: PhysicalPosition<f64>| locate(vec2(position.x as f32, position.y as f32));
        let controls = runner.controls();
        match *event {
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::KeyboardInput { ref event, is_synthetic: false, .. } => {
                let is_down = event.state.is_pressed();
                self.is_touched &= !is_down;
                if let PhysicalKey::Code(code) = event.physical_key
                    && let Some(button) = key_button(code).filter(|_| !event.repeat)
                {
                    controls.set(button, is_down);
                }
                if let Some(text) = event.text.as_ref().filter(|_| is_down && !is_shortcut(self.modifiers)) {
                    controls.type_text(text);
                }
            }
            WindowEvent::MouseInput { button, state, .. } => {
                self.is_touched &= !state.is_pressed();
                if let Some(button) = mouse_button(button) {
                    controls.set(button, state.is_pressed());
                }
            }
            WindowEvent::MouseWheel { delta, .. } => controls.scroll(match delta {
                MouseScrollDelta::LineDelta(_, notches) => notches,
                MouseScrollDelta::PixelDelta(pixels) => (pixels.y / scale_factor / POINTS_IN_A_NOTCH) as f32,
            }),
            WindowEvent::CursorMoved { position, .. } => {
                if let Some((screen, at)) = locate(position) {
                    controls.point(screen, at);
                }
            }
            WindowEvent::Touch(Touch { id, phase, location, .. }) => match (phase, locate(location)) {
                (TouchPhase::Started | TouchPhase::Moved, Some((screen, at))) => {
                    self.is_touched = true;
                    controls.touch(id, screen, at);
                }
                _ => controls.lift(id),
            },
            _ => {}
        }
    }
}

/// Whether a key with these modifiers is a command rather than text. Windows reports AltGr as Control with Alt.
fn is_shortcut(modifiers: ModifiersState) -> bool {
    modifiers.super_key() || (modifiers.control_key() && !modifiers.alt_key())
}

fn key_button(code: KeyCode) -> Option<Button> {
    match code {
        KeyCode::SuperLeft => Some(Button::MetaLeft),
        KeyCode::SuperRight => Some(Button::MetaRight),
        // winit names every other key of a keyboard by its W3C code. Its `Select` is not the pad's.
        _ => Button::from_code(&format!("{code:?}")).filter(|button| !button.is_on_a_pad()),
    }
}

fn mouse_button(button: MouseButton) -> Option<Button> {
    match button {
        MouseButton::Left => Some(Button::MouseLeft),
        MouseButton::Right => Some(Button::MouseRight),
        MouseButton::Middle => Some(Button::MouseMiddle),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_go_by_their_places() {
        let keys = [KeyCode::KeyW, KeyCode::SuperLeft, KeyCode::NumpadEnter, KeyCode::Select];
        assert_eq!(
            keys.map(key_button),
            [Some(Button::W), Some(Button::MetaLeft), Some(Button::Enter), None]
        );
    }
}
