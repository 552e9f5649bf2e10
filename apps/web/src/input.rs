//! What the page reports of keys, pads, the mouse and fingers. Places on the canvas run from 0 to 1.

use grapnel_game::{Button, PadLabels, Stick};
use grapnel_hal::glam::{Vec2, vec2};
use grapnel_hal::{Screen, Size};
use wasm_bindgen::prelude::*;

use crate::Shell;

#[wasm_bindgen]
impl Shell {
    /// Reports a key by its W3C code, or a button of a pad or a mouse by name. Says whether the game has it.
    pub fn button(&mut self, name: &str, down: bool) -> bool {
        let button = match name {
            "South" => Some(Button::South),
            "East" => Some(Button::East),
            "West" => Some(Button::West),
            "North" => Some(Button::North),
            "LeftShoulder" => Some(Button::LeftShoulder),
            "RightShoulder" => Some(Button::RightShoulder),
            "Start" => Some(Button::Start),
            "PadUp" => Some(Button::PadUp),
            "PadDown" => Some(Button::PadDown),
            "PadLeft" => Some(Button::PadLeft),
            "PadRight" => Some(Button::PadRight),
            "MouseLeft" => Some(Button::MouseLeft),
            "MouseRight" => Some(Button::MouseRight),
            code => Button::from_code(code),
        };
        button.inspect(|&button| self.game.controls().set(button, down)).is_some()
    }

    /// Reports the tilt, right and down, of stick 0 (left) or 1.
    pub fn tilt(&mut self, stick: u8, x: f32, y: f32) {
        self.game.controls().tilt(if stick == 0 { Stick::Left } else { Stick::Right }, vec2(x, -y));
    }

    /// Describes the pad in hand. Its `face` is `a-south`, `a-east` or `shapes`, and its `sticks` are `one`,
    /// `circle-pad` or `two`.
    #[wasm_bindgen(js_name = labelPad)]
    pub fn label_pad(&mut self, face: &str, sticks: &str) {
        let PadLabels { face, east_confirms, .. } = match face {
            "a-south" => PadLabels::A_SOUTH,
            "a-east" => PadLabels::A_EAST,
            _ => PadLabels::SHAPES,
        };
        let sticks = match sticks {
            "circle-pad" => PadLabels::A_EAST,
            _ => PadLabels::SHAPES,
        };
        self.game.set_pad(PadLabels { face, east_confirms, ..sticks });
    }

    /// Shows or hides the stick and keys on a picture that has the window's size.
    #[wasm_bindgen(js_name = showTouchKeys)]
    pub fn show_touch_keys(&mut self, shown: bool) {
        if self.follows_window() {
            self.game.set_touch(shown);
        }
    }

    /// Whether the mouse turns the camera now.
    #[wasm_bindgen(js_name = capturesPointer)]
    pub fn captures_pointer(&self) -> bool {
        self.game.captures_pointer()
    }

    /// Reports that a locked mouse moved.
    #[wasm_bindgen(js_name = moveMouse)]
    pub fn move_mouse(&mut self, x: f32, y: f32) {
        self.game.controls().move_mouse(vec2(x, y));
    }

    /// Reports where a free mouse is.
    pub fn point(&mut self, x: f32, y: f32) {
        let (screen, at) = self.locate(vec2(x, y));
        self.game.controls().point(screen, at);
    }

    /// Reports where a finger is.
    pub fn touch(&mut self, id: u32, x: f32, y: f32) {
        let (screen, at) = self.locate(vec2(x, y));
        self.game.controls().touch(id.into(), screen, at);
    }

    /// Reports that a finger has left.
    pub fn lift(&mut self, id: u32) {
        self.game.controls().lift(id.into());
    }

    fn locate(&self, place: Vec2) -> (Screen, Vec2) {
        let (whole, (main, second)) = (self.stacked(), self.game.screens());
        let at = place * whole.to_vec2();
        let corner = |screen: Size, top: u32| vec2((whole.width - screen.width) as f32 / 2.0, top as f32);
        match second.filter(|_| at.y >= main.height as f32) {
            Some(second) => (Screen::Second, at - corner(second, main.height)),
            None => (Screen::Main, at - corner(main, 0)),
        }
    }
}
