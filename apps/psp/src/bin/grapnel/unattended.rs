//! A run that `grapnel.cfg` steers, and that leaves its last frame and its figures at the root of the Memory Stick.

use alloc::format;
use core::fmt::Display;
use core::time::Duration;

use grapnel_console::config::{self, Config};
use grapnel_game::{Error, Game, Mode, Page, Preset};
use grapnel_hal::{FrameStats, Screen};
use grapnel_psp::failure::fail;
use grapnel_psp::{files, fpu, heap, system};

use crate::Psp;

/// The frames for which a page must be up to count as shown.
const SETTLED: u32 = 30;

pub struct Script {
    mode: Mode,
    /// The run ends after this many frames, or once this page is shown.
    frames: Option<u32>,
    until: Option<Page>,
    look: Option<Preset>,
    /// The ticks to run before the first frame.
    from: u32,
    /// Whether the GE draws only the last frame.
    blind: bool,
    frame: u32,
    page: (Page, u32),
    idle: u32,
    /// Microseconds of CPU time: rules and animation, the list, lowering, and all of them with sound.
    times: [Tally; 4],
    triangles: Tally,
    draws: Tally,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    sum: u64,
    count: u32,
    max: u32,
    /// How many values came before the greatest.
    max_at: u32,
}

impl Tally {
    fn add(&mut self, value: u32) {
        if value > self.max {
            (self.max, self.max_at) = (value, self.count);
        }
        (self.sum, self.count) = (self.sum + u64::from(value), self.count + 1);
    }

    /// `first` is the tick of the first value.
    fn json(self, unit: f32, first: u32) -> impl Display {
        format!(
            r#"{{"mean": {}, "max": {}, "max_at": {}}}"#,
            self.sum as f32 / self.count.max(1) as f32 / unit,
            self.max as f32 / unit,
            first + self.max_at
        )
    }
}

impl Script {
    pub fn new(config: &Config) -> Result<Self, config::Error> {
        let view = config.value("view")?;
        let page = config.flag("ui")?.unwrap_or(view.is_none()).then_some(Page::Play);
        let auto = config.flag("auto")? == Some(true);
        Ok(Self {
            mode: if auto { Mode::Unattended { view, page } } else { Mode::Play },
            frames: config.number("frames")?,
            until: config.choice("until", &Page::ALL.map(Page::name))?,
            look: config.choice("look", &Preset::ALL.map(Preset::name))?,
            from: config.number("from")?.filter(|_| auto).unwrap_or(0),
            blind: config.flag("draw")? == Some(false),
            frame: 0,
            page: (Page::Loading, 0),
            idle: 0,
            times: Default::default(),
            triangles: Tally::default(),
            draws: Tally::default(),
        })
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Moves the game to just before its first frame.
    pub fn prepare(&mut self, game: &mut Game, device: &mut Psp) -> Result<(), Error> {
        device.backend().machine().blind.set(self.blind);
        self.look.into_iter().for_each(|look| game.set_look(look));
        if self.from > 0 {
            (0..self.from).for_each(|_| game.update(Duration::ZERO));
            game.catch_up(device, system::yield_briefly)?;
        }
        Ok(())
    }

    /// Takes the times at which the frame began, its ticks were done, and its list was built.
    pub fn after_frame(
        &mut self,
        game: &mut Game,
        device: &mut Psp,
        stats: FrameStats,
        [began, updated, drawn]: [u32; 3],
    ) -> Result<(), Error> {
        let (now, console) = (system::microseconds(), device.backend().machine());
        let idle = console.idle.wrapping_sub(core::mem::replace(&mut self.idle, console.idle));
        let lowered = now.wrapping_sub(idle);
        // The first frame also takes all memory and starts every cache.
        if self.frame > 0 {
            let spans = [(began, updated), (updated, drawn), (drawn, lowered), (began, lowered)];
            self.times.iter_mut().zip(spans).for_each(|(tally, (from, to))| tally.add(to.wrapping_sub(from)));
        }
        self.triangles.add(stats.triangles);
        self.draws.add(stats.draws);
        self.frame += 1;

        self.page = (game.page(), if game.page() == self.page.0 { self.page.1 + 1 } else { 0 });
        let shown = (self.mode == Mode::Play && self.page.1 == SETTLED).then_some(self.page.0);
        if let Some(page) = shown {
            write(&format!("{page:?}").to_lowercase(), &[]);
        }
        if self.frames.is_some_and(|frames| self.frame >= frames) || shown.is_some() && shown == self.until {
            return self.finish(game, device);
        }
        Ok(())
    }

    fn finish(&self, game: &mut Game, device: &mut Psp) -> Result<(), Error> {
        let [rules, scene, lowering, all] = self.times.map(|tally| tally.json(1000.0, self.from + 2));
        let [triangles, draws] = [self.triangles, self.draws].map(|tally| tally.json(1.0, self.from + 1));
        let (hash, memory, video) = (game.sim().hash(), heap::peak(), device.backend().video_memory_used());
        game.catch_up(device, system::yield_briefly)?;
        let failed = game.scene().progress().failed;
        let stats = format!(
            r#"{{"hash": "{hash:016x}", "frames": {}, "cpu_ms": {all}, "rules_ms": {rules}, "scene_ms": {scene}, "lowering_ms": {lowering},
 "triangles": {triangles}, "draws": {draws}, "memory_peak": {memory}, "video_memory": {video}, "failed_cells": {failed},
 "fcr31": {}}}"#,
            self.frame,
            fpu::report()
        );
        device.backend().machine().blind.set(false);
        let list = game.draw(device)?;
        device.submit(list)?;
        write("frame.raw", device.picture([Screen::Main])?.bytes());
        write("stats.json", stats.as_bytes());
        write("done", &[]);
        system::halt()
    }
}

fn write(name: &str, bytes: &[u8]) {
    files::write(&format!("ms0:/{name}"), bytes)
        .unwrap_or_else(|error| fail(format_args!("ms0:/{name}: {error}")));
}
