//! Runs any game in a browser. The scripts in `page/` own the document, the network and the clock, and call [`Shell`].
//!
//! A game's `package web` command builds a crate whose only code is a call of [`main!`], and writes the site around it.

mod gpu;
mod input;
mod pieces;
mod program;
mod saves;
mod state;

use std::time::Duration;

use grapnel_hal::{ColorDepth, Device, FrameStats, Placement, Rect, Screen, Size};
use grapnel_runtime::{Mode, Page, Runner, Setup, audio};
use js_sys::Function;
use wasm_bindgen::prelude::*;

#[doc(hidden)]
pub use grapnel_runtime::Program;

pub use self::gpu::{Gpu, Hold};
pub use self::pieces::Front;
pub use self::program::start;

/// Frames of sound a second. The game starts before the browser allows sound, so it cannot ask for the speakers' own.
const SOUND_RATE: u32 = 48_000;

/// One of the game's errors, with its causes.
fn explain(error: grapnel_runtime::Error) -> JsError {
    JsError::new(&format!("{error:#}"))
}

/// The game on a canvas.
#[wasm_bindgen]
pub struct Shell {
    runner: Runner,
    device: Device<Gpu>,
    sound: audio::Output,
    samples: Vec<[i16; 2]>,
    canvas: Size,
    stats: FrameStats,
}

/// Who plays.
#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Pilot {
    /// A person, from the title.
    Person,
    /// The autopilot, in real time.
    Auto,
    /// The autopilot, one tick for each update.
    Stepped,
}

#[wasm_bindgen]
impl Shell {
    /// Starts the game on a front that `is_early` if it lacks its late piece. `fetch` takes the offset of a later section,
    /// and promises its piece. `keyboard` says whether the interface names keys.
    #[wasm_bindgen(constructor)]
    pub fn new(
        mut gpu: Gpu,
        front: Front,
        is_early: bool,
        fetch: Function,
        hold: &Hold,
        pilot: Pilot,
        keyboard: bool,
    ) -> Result<Self, JsError> {
        let mode = match pilot {
            Pilot::Person => Mode::Play,
            Pilot::Auto => Mode::Demo,
            Pilot::Stepped => Mode::Unattended { view: None, page: Some(Page::Play) },
        };
        let program = program::chosen()?;
        gpu.hold(*hold);
        let mut device = Device::new(gpu);
        let (pack, streaming) = front.open(is_early, fetch)?;
        let (mixer, sound) = audio::channel(SOUND_RATE);
        let setup = Setup {
            mode,
            storage: Box::new(saves::LocalStorage { game_id: program.info.id }),
            mixer: Some(mixer),
            streaming: Some(streaming),
            keyboard,
            can_quit: false,
            ..Setup::default()
        };
        let mut runner = Runner::new(program, pack, &mut device, setup).map_err(explain)?;
        runner.enable_vibration();
        Ok(Self {
            runner,
            device,
            sound,
            samples: Vec::new(),
            canvas: Size::default(),
            stats: FrameStats::default(),
        })
    }

    /// Carries the run over to another device. After an error the old one is still in use.
    #[wasm_bindgen(js_name = changeDevice)]
    pub fn change_device(&mut self, front: Front, fetch: Function, hold: &Hold) -> Result<(), JsError> {
        let (pack, streaming) = front.open(false, fetch)?;
        let before = self.device.backend_mut().hold(*hold);
        self.runner.change_pack(pack, Some(streaming), &mut self.device).map_err(|error| {
            self.device.backend_mut().hold(before);
            explain(error)
        })
    }

    /// Moves to a new context after the old one was lost.
    #[wasm_bindgen(js_name = replaceGpu)]
    pub fn replace_gpu(&mut self, mut gpu: Gpu) -> Result<(), JsError> {
        gpu.hold(self.device.backend().held());
        self.device.replace_backend(gpu)?;
        self.retry_failed();
        Ok(())
    }

    /// The width and height of the device's screens, one above the other, or nothing if the window decides.
    #[wasm_bindgen(js_name = ownSize)]
    pub fn own_size(&mut self) -> Option<Vec<u32>> {
        let Size { width, height } = self.stacked();
        (!self.follows_window()).then(|| vec![width, height])
    }

    /// Gives the canvas's size in its own pixels, and its width in CSS pixels.
    pub fn resize(&mut self, width: u32, height: u32, css_width: f32) {
        self.canvas = Size::new(width, height);
        if self.follows_window() {
            self.runner.resize(self.canvas);
        }
        // Both screens are enlarged alike.
        let ratio = css_width / self.stacked().width as f32;
        self.runner.set_pixel_ratio(ratio, ratio);
    }

    /// Runs the ticks that are due at a time in milliseconds.
    pub fn update(&mut self, now: f64) -> Result<(), JsError> {
        self.runner.update(&mut self.device, Duration::from_micros((now * 1000.0) as u64)).map_err(explain)
    }

    /// Draws a frame and shows it.
    pub fn draw(&mut self) -> Result<(), JsError> {
        let list = self.runner.draw(&mut self.device).map_err(explain)?;
        self.stats = self.device.submit(list)?;
        self.present()
    }

    fn present(&mut self) -> Result<(), JsError> {
        let (canvas, main) = (self.canvas, self.runner.screens().0);
        let split = canvas.height * main.height / self.stacked().height;
        let lower = Rect::new(0, split, canvas.width, canvas.height - split);
        let placements = [
            Placement::main(Size::new(canvas.width, split)),
            Placement { screen: Screen::Second, area: lower },
        ];
        let count = if lower.height > 0 { 2 } else { 1 };
        let dithered = self.runner.scene().pack().tuning().dithered;
        let depth = if dithered { ColorDepth::DITHERED } else { ColorDepth::Rgb8 };
        Ok(self.device.backend_mut().present(canvas, &placements[..count], depth)?)
    }

    /// Whether the GPU has failed, so that an error is no fault of the game's and a new context may cure it.
    #[wasm_bindgen(js_name = hasGpuFailed)]
    pub fn has_gpu_failed(&self) -> bool {
        self.device.backend().has_failed()
    }

    /// Whether the player has asked for a screenshot since the last call.
    #[wasm_bindgen(js_name = takeScreenshotRequest)]
    pub fn take_screenshot_request(&mut self) -> bool {
        self.runner.take_screenshot_request()
    }

    /// Draws a frame, shows it, and returns it as a capture file. Streaming may change the very next one.
    pub fn capture(&mut self) -> Result<Vec<u8>, JsError> {
        let list = self.runner.draw_all(&mut self.device).map_err(explain)?;
        self.stats = self.device.submit(list)?;
        let capture = self.device.capture(list)?.encode();
        self.present()?;
        Ok(capture)
    }

    /// Streams without drawing. Once it says `true`, the next frame is the one that the whole pack would give.
    pub fn settle(&mut self) -> Result<bool, JsError> {
        self.runner.draw(&mut self.device).map_err(explain)?;
        self.runner.redraw_all();
        let settled = self.runner.scene().progress().awaited == 0;
        if settled {
            self.runner.catch_up(&mut self.device, || ()).map_err(explain)?;
        }
        Ok(settled)
    }

    /// The frames of sound in a second.
    #[wasm_bindgen(js_name = soundRate)]
    pub fn sound_rate() -> u32 {
        SOUND_RATE
    }

    /// Fills the two channels with what comes next.
    pub fn sound(&mut self, left: &mut [f32], right: &mut [f32]) {
        self.samples.resize(left.len(), [0; 2]);
        self.sound.render(&mut self.samples);
        for ((left, right), frame) in left.iter_mut().zip(right).zip(&self.samples) {
            [*left, *right] = frame.map(|sample| f32::from(sample) / 32_768.0);
        }
    }

    /// Pauses a run and saves. What the player is holding stays held.
    pub fn pause(&mut self) -> Result<(), JsError> {
        self.runner.pause(&mut self.device).map_err(explain)
    }

    /// Takes up what another tab has saved.
    #[wasm_bindgen(js_name = reloadSaves)]
    pub fn reload_saves(&mut self) -> Result<(), JsError> {
        self.runner.reload_saves(&mut self.device).map_err(explain)
    }

    /// Shows a message in the picture for a few seconds.
    pub fn notify(&mut self, words: &str) {
        self.runner.notify(words);
    }

    /// Asks again for the sections that failed.
    #[wasm_bindgen(js_name = retryFailed)]
    pub fn retry_failed(&mut self) {
        self.runner.scene().retry_failed();
    }

    fn follows_window(&mut self) -> bool {
        grapnel_runtime::follows_window(self.runner.scene().pack())
    }

    fn stacked(&self) -> Size {
        let (main, second) = self.runner.screens();
        let second = second.unwrap_or_default();
        Size::new(main.width.max(second.width), main.height + second.height)
    }
}
