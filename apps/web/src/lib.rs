//! The game in a browser. The scripts in `page/` own the document, the network and the clock, and call [`Shell`].

mod gpu;
mod input;
mod pieces;
mod saves;

use std::time::Duration;

use grapnel_game::{Game, Mode, Page, Setup, Synth};
use grapnel_hal::{ColorDepth, Device, FrameStats, Placement, Rect, Screen, Size};
use grapnel_scene::stream::Memory;
use wasm_bindgen::prelude::*;

pub use self::gpu::{Gpu, Hold};
pub use self::pieces::{Folded, Front};

/// Sections that are fetched at once: enough to hide a round trip, and few enough that the nearest comes first.
const READS: usize = 3;

#[wasm_bindgen]
extern "C" {
    /// `reportError`, whose `error` event brings up the page's failure screen.
    #[wasm_bindgen(js_name = reportError)]
    fn report_error(error: JsValue);
}

#[wasm_bindgen(start)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| report_error(JsError::new(&panic.to_string()).into())));
}

/// The game on a canvas.
#[wasm_bindgen]
pub struct Shell {
    game: Game,
    device: Device<Gpu>,
    /// Waits for the first frame, which says where the eye is.
    source: Option<pieces::Fetcher>,
    synth: Option<Synth>,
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
    /// Starts the game. `keyboard` says whether the interface names keys.
    #[wasm_bindgen(constructor)]
    pub fn new(
        mut gpu: Gpu,
        front: Front,
        hold: &Hold,
        pilot: Pilot,
        keyboard: bool,
    ) -> Result<Self, JsError> {
        let mode = match pilot {
            Pilot::Person => Mode::Play,
            Pilot::Auto => Mode::Demo,
            Pilot::Stepped => Mode::Unattended { view: None, page: Some(Page::Play) },
        };
        gpu.hold(*hold);
        let (mut device, (pack, source)) = (Device::new(gpu), front.open()?);
        let setup = Setup { mode, storage: Box::new(saves::LocalStorage), keyboard, can_quit: false };
        Ok(Self {
            game: Game::new(pack, &mut device, setup)?,
            device,
            source: Some(source),
            synth: None,
            samples: Vec::new(),
            canvas: Size::default(),
            stats: FrameStats::default(),
        })
    }

    /// Carries the run over to another device. After an error the old one is still in use.
    #[wasm_bindgen(js_name = changeDevice)]
    pub fn change_device(&mut self, front: Front, hold: &Hold) -> Result<(), JsError> {
        let (pack, source) = front.open()?;
        let before = self.device.backend_mut().hold(*hold);
        self.game.change_pack(pack, &mut self.device).inspect_err(|_| {
            self.device.backend_mut().hold(before);
        })?;
        self.source = Some(source);
        Ok(())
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

    /// Gives the canvas's size in pixels.
    pub fn resize(&mut self, width: u32, height: u32) {
        self.canvas = Size::new(width, height);
        if self.follows_window() {
            self.game.resize(self.canvas);
        }
    }

    /// Runs the ticks that are due at a time in milliseconds.
    pub fn update(&mut self, now: f64) {
        self.game.update(Duration::from_micros((now * 1000.0) as u64));
    }

    /// Draws a frame and shows it.
    pub fn draw(&mut self) -> Result<(), JsError> {
        let list = self.game.draw(&mut self.device)?;
        self.stats = self.device.submit(list)?;
        self.start_streaming();

        let (canvas, main) = (self.canvas, self.game.screens().0);
        let split = canvas.height * main.height / self.stacked().height;
        let lower = Rect::new(0, split, canvas.width, canvas.height - split);
        let placements = [
            Placement::main(Size::new(canvas.width, split)),
            Placement { screen: Screen::Second, area: lower },
        ];
        let count = if lower.height > 0 { 2 } else { 1 };
        let dithered = self.game.scene().pack().tuning().dithered;
        let depth = if dithered { ColorDepth::DITHERED } else { ColorDepth::Rgb8 };
        Ok(self.device.backend_mut().present(canvas, &placements[..count], depth)?)
    }

    /// Streams without drawing. Once it says `true`, the next frame is the one that the whole pack would give.
    pub fn settle(&mut self) -> Result<bool, JsError> {
        self.game.draw(&mut self.device)?;
        self.game.redraw_all();
        self.start_streaming();
        let settled = self.game.scene().progress().awaited == 0;
        if settled {
            self.game.catch_up(&mut self.device, || ())?;
        }
        Ok(settled)
    }

    /// Fills the two channels with what comes next. `rate` is fixed by the first call.
    pub fn sound(&mut self, rate: u32, left: &mut [f32], right: &mut [f32]) {
        self.samples.resize(left.len(), [0; 2]);
        self.synth.get_or_insert_with(|| Synth::new(rate)).render(&self.game.sound(), &mut self.samples);
        for ((left, right), frame) in left.iter_mut().zip(right).zip(&self.samples) {
            [*left, *right] = frame.map(|sample| f32::from(sample) / 32_768.0);
        }
    }

    /// Pauses a run, lets go of every button and keeps the settings.
    pub fn suspend(&mut self) {
        self.game.suspend();
    }

    /// Shows a message in the picture for a few seconds.
    pub fn notify(&mut self, words: &str) {
        self.game.notify(words);
    }

    /// Asks again for the sections that failed.
    #[wasm_bindgen(js_name = retryFailed)]
    pub fn retry_failed(&mut self) {
        self.game.scene().retry_failed();
    }

    /// How many streamed sections have arrived, have failed at every attempt, and there are.
    pub fn progress(&mut self) -> Vec<usize> {
        let progress = self.game.scene().progress();
        vec![progress.loaded, progress.failed, progress.total]
    }

    /// The last frame's triangles and draws.
    pub fn load(&self) -> Vec<u32> {
        vec![self.stats.triangles, self.stats.draws]
    }

    /// The name of the page that is up.
    pub fn page(&self) -> String {
        self.game.page().name().into()
    }

    /// Ticks since the run began.
    pub fn ticks(&self) -> u32 {
        self.game.sim().ticks
    }

    /// The hash of the run's state, as `grapnel sim` prints it.
    pub fn hash(&self) -> String {
        format!("{:016x}", self.game.sim().hash())
    }

    /// The player's speed in metres a second, and gas.
    pub fn player(&self) -> Vec<f32> {
        let player = &self.game.sim().player;
        vec![player.speed(), player.gas]
    }

    /// The loudness that the settings hold.
    pub fn loudness(&self) -> u8 {
        self.game.settings().sound
    }

    fn follows_window(&mut self) -> bool {
        self.game.scene().pack().text("sizing") == Some("window")
    }

    fn stacked(&self) -> Size {
        let (main, second) = self.game.screens();
        let second = second.unwrap_or_default();
        Size::new(main.width.max(second.width), main.height + second.height)
    }

    fn start_streaming(&mut self) {
        if let Some(source) = self.source.take() {
            self.game.scene().stream(source, Memory::Heap, READS);
        }
    }
}
