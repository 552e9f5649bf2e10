//! What the page reports of keys, pads, the mouse and fingers. Places on the canvas run from 0 to 1.

use std::time::Duration;

use grapnel_hal::Screen;
use grapnel_hal::glam::{Vec2, vec2};
use grapnel_runtime::{Button, PadLabels, Stick};
use wasm_bindgen::prelude::*;

use crate::{Shell, explain};

#[wasm_bindgen]
impl Shell {
    /// Reports a key by its W3C code, or a button of a mouse or of the first pad by name. Says whether the game has it.
    pub fn button(&mut self, name: &str, down: bool) -> bool {
        let Some(button) = Button::from_code(name) else { return false };
        self.runner.controls().set(button, down);
        true
    }

    /// Whether one of the game's actions is on the key with this W3C code.
    #[wasm_bindgen(js_name = isAction)]
    pub fn is_action(&self, name: &str) -> bool {
        let actions = self.runner.info().actions;
        Button::from_code(name)
            .is_some_and(|key| actions.iter().any(|action| action.buttons().contains(&key)))
    }

    /// Reports a button of the pad with this number.
    #[wasm_bindgen(js_name = padButton)]
    pub fn pad_button(&mut self, pad: usize, name: &str, down: bool) {
        if let Some(button) = Button::from_code(name) {
            self.runner.controls().set_on(pad, button, down);
        }
    }

    /// Reports typed text.
    #[wasm_bindgen(js_name = typeText)]
    pub fn type_text(&mut self, text: &str) {
        self.runner.controls().type_text(text);
    }

    /// Reports what the page's text box now holds.
    #[wasm_bindgen(js_name = editText)]
    pub fn edit_text(&mut self, text: String) {
        self.runner.edit_text(text);
    }

    /// Gives the time in milliseconds of the next reports of fingers and of the mouse.
    #[wasm_bindgen(js_name = setEventTime)]
    pub fn set_event_time(&mut self, time: f64) {
        self.runner.controls().set_event_time(Duration::from_micros((time * 1000.0) as u64));
    }

    /// The strength and the milliseconds of a pulse that the game has asked for.
    #[wasm_bindgen(js_name = takeVibration)]
    pub fn take_vibration(&mut self) -> Option<Vec<f32>> {
        self.runner.take_vibration().map(|pulse| vec![pulse.strength, pulse.milliseconds.into()])
    }

    /// Reports that the wheel turned away from the player by this many notches.
    pub fn scroll(&mut self, notches: f32) {
        self.runner.controls().scroll(notches);
    }

    /// Reports a button that is drawn around a handheld. The game may let a tap latch it.
    #[wasm_bindgen(js_name = drawnButton)]
    pub fn drawn_button(&mut self, name: &str, down: bool) {
        if let Some(button) = Button::from_code(name) {
            self.runner.controls().latch(button, down);
        }
    }

    /// Reports that a finger has slid off a drawn button, which is no tap.
    #[wasm_bindgen(js_name = slideOff)]
    pub fn slide_off(&mut self, name: &str) {
        if let Some(button) = Button::from_code(name) {
            self.runner.controls().slide_off(button);
        }
    }

    /// Whether a tap has left a drawn button held.
    #[wasm_bindgen(js_name = isLatched)]
    pub fn is_latched(&mut self, name: &str) -> bool {
        Button::from_code(name).is_some_and(|button| self.runner.controls().is_latched(button))
    }

    /// Reports the tilt, right and down, of a pad's stick 0 (left) or 1.
    pub fn tilt(&mut self, pad: usize, stick: u8, x: f32, y: f32) {
        self.runner.controls().tilt_on(pad, if stick == 0 { Stick::Left } else { Stick::Right }, vec2(x, -y));
    }

    /// Says what is printed on the pad in hand: `a-south`, `a-east`, `shapes-one-stick`, or else shapes.
    /// With nothing, the game goes by its pack.
    #[wasm_bindgen(js_name = labelPad)]
    pub fn label_pad(&mut self, face: Option<String>) {
        let PadLabels { stick, camera, .. } = PadLabels::SHAPES;
        self.runner.set_pad(face.map(|face| match face.as_str() {
            "a-south" => PadLabels::A_SOUTH,
            "a-east" => PadLabels { stick, camera, ..PadLabels::A_EAST },
            "shapes-one-stick" => PadLabels::SHAPES_ONE_STICK,
            _ => PadLabels::SHAPES,
        }));
    }

    /// Reports that the pad with this number was unplugged.
    #[wasm_bindgen(js_name = losePad)]
    pub fn lose_pad(&mut self, pad: usize) -> Result<(), JsError> {
        self.runner.lose_pad(&mut self.device, pad).map_err(explain)
    }

    /// Says whether the player is using a touch screen.
    #[wasm_bindgen(js_name = setTouch)]
    pub fn set_touch(&mut self, is_touched: bool) {
        self.runner.set_touch(is_touched);
    }

    /// Says whether the browser has handed over the pointer.
    #[wasm_bindgen(js_name = setPointerHeld)]
    pub fn set_pointer_held(&mut self, is_held: bool) {
        self.runner.set_pointer_held(is_held);
    }

    /// Whether the mouse turns the camera now.
    #[wasm_bindgen(js_name = capturesPointer)]
    pub fn captures_pointer(&self) -> bool {
        self.runner.captures_pointer()
    }

    /// Reports that a locked mouse moved.
    #[wasm_bindgen(js_name = moveMouse)]
    pub fn move_mouse(&mut self, x: f32, y: f32) {
        self.runner.controls().move_mouse(vec2(x, y));
    }

    /// Reports where a free mouse is.
    pub fn point(&mut self, x: f32, y: f32) {
        let (screen, at) = self.locate(vec2(x, y));
        self.runner.controls().point(screen, at);
    }

    /// Reports where a finger is.
    pub fn touch(&mut self, id: u32, x: f32, y: f32) {
        let (screen, at) = self.locate(vec2(x, y));
        self.runner.controls().touch(id.into(), screen, at);
    }

    /// Reports that a finger has left.
    pub fn lift(&mut self, id: u32) {
        self.runner.controls().lift(id.into());
    }

    /// The top left of a screen, among the screens one above the other.
    pub(crate) fn corner(&self, screen: Screen) -> Vec2 {
        let (size, top) = match self.runner.screens() {
            (main, Some(second)) if screen == Screen::Second => (second, main.height),
            (main, _) => (main, 0),
        };
        vec2((self.stacked().width - size.width) as f32 / 2.0, top as f32)
    }

    fn locate(&self, place: Vec2) -> (Screen, Vec2) {
        let (main, second) = self.runner.screens();
        let at = place * self.stacked().to_vec2();
        let screen =
            if second.is_some() && at.y >= main.height as f32 { Screen::Second } else { Screen::Main };
        (screen, at - self.corner(screen))
    }
}
