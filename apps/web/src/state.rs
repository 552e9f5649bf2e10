//! What the page, and a script that drives it, can ask of the game.

use grapnel_hal::Screen;
use grapnel_runtime::Value;
use grapnel_scene::painter::Area;
use js_sys::{Array, Object, Reflect};
use wasm_bindgen::prelude::*;

use crate::Shell;

#[wasm_bindgen]
impl Shell {
    /// How many streamed sections have arrived, have failed at every attempt, and there are.
    pub fn progress(&mut self) -> Vec<usize> {
        let progress = self.runner.scene().progress();
        vec![progress.loaded, progress.failed, progress.total]
    }

    /// The last frame's triangles and draws.
    pub fn load(&self) -> Vec<u32> {
        vec![self.stats.triangles, self.stats.draws]
    }

    /// The name of the page that is up.
    pub fn page(&self) -> String {
        self.runner.page().name().into()
    }

    /// Ticks since the run began.
    pub fn ticks(&self) -> u32 {
        self.runner.ticks()
    }

    /// The hash of the run's state, as the `sim` command prints it.
    pub fn hash(&self) -> String {
        format!("{:016x}", self.runner.hash())
    }

    /// The game's own description of its state, by name.
    pub fn status(&self) -> Object {
        object(self.runner.status().into_iter().map(|(name, value)| (name, to_js(value))))
    }

    /// A character that has been drawn as a box for want of a glyph. Each is given once.
    #[wasm_bindgen(js_name = nextMissingCharacter)]
    pub fn next_missing_character(&self) -> Option<char> {
        self.runner.next_missing_character()
    }

    /// What the autopilot would do in the next tick, so that a script can play through the player's own controls:
    /// whether each action is `held`, the `movement`, and the `look` in radians.
    pub fn advice(&mut self) -> Object {
        let input = self.runner.advice();
        let held = self.runner.info().actions.iter().map(|&action| JsValue::from(input.held(action)));
        let [movement, look] =
            [input.movement, input.look].map(|pair| Array::of2(&pair.x.into(), &pair.y.into()).into());
        object([("held", Array::from_iter(held).into()), ("movement", movement), ("look", look)])
    }

    /// The settings in force, by name.
    pub fn settings(&self) -> Object {
        let settings = self.runner.settings();
        object([
            ("sound", settings.sound.into()),
            ("lookSpeed", settings.look_speed.into()),
            ("invert", settings.invert.into()),
            ("post", settings.post.into()),
            ("picture", self.runner.look().name().into()),
        ])
    }

    /// Each row of the menu that is up, by name: its left, top, right and bottom on the canvas, from 0 to 1.
    #[wasm_bindgen(js_name = menuRows)]
    pub fn menu_rows(&self) -> Object {
        object(
            self.runner
                .menu_rows()
                .into_iter()
                .map(|(name, screen, area)| (name, self.on_canvas(screen, area))),
        )
    }

    /// The text field that the player is in: its `label`, `kind`, `text`, and `area` as for [`Self::menu_rows`], and
    /// whether it `isEdited` by the page since the last tick.
    #[wasm_bindgen(js_name = focusedText)]
    pub fn focused_text(&self) -> Option<Object> {
        let field = self.runner.focused_text()?;
        let screen = if self.runner.screens().1.is_some() { Screen::Second } else { Screen::Main };
        Some(object([
            ("label", field.label.into()),
            ("kind", format!("{:?}", field.kind).into()),
            ("text", field.text.as_str().into()),
            ("area", self.on_canvas(screen, field.area)),
            ("isEdited", self.runner.is_text_edited().into()),
        ]))
    }

    fn on_canvas(&self, screen: Screen, area: Area) -> JsValue {
        let [min, max] = [area.min, area.max].map(|at| (at + self.corner(screen)) / self.stacked().to_vec2());
        Array::from_iter([min.x, min.y, max.x, max.y].map(JsValue::from)).into()
    }
}

fn object(fields: impl IntoIterator<Item = (&'static str, JsValue)>) -> Object {
    let object = Object::new();
    for (name, value) in fields {
        Reflect::set(&object, &name.into(), &value).expect("a new object takes any field");
    }
    object
}

fn to_js(value: Value) -> JsValue {
    match value {
        Value::Bool(value) => value.into(),
        Value::Integer(value) => (value as f64).into(),
        Value::Number(value) => value.into(),
        Value::Text(value) => value.into(),
        Value::List(values) => values.into_iter().map(to_js).collect::<Array>().into(),
    }
}
