//! Follows a run from its first frame to its report.

use alloc::format;
use alloc::string::ToString;
use core::mem;
use core::time::Duration;

use grapnel_hal::{Device, FrameStats, Screen};
use grapnel_runtime::anyhow::{Context, Error};
use grapnel_runtime::{Mode, Page, Preset, Result, Runner};
use serde_json::json;

use super::tally::{Tally, WorstStretch};
use super::{DONE, FRAME, Figures, STATS, read_config};
use crate::config::Config;
use crate::files::Folder;
use crate::{Folders, Platform};

/// The frames for which a page must be up to count as shown.
const SETTLED: u32 = 30;
const MICROSECONDS_IN_A_MILLISECOND: f64 = 1000.0;

/// The microseconds at which each step of a frame ended.
pub(crate) struct FrameTimes {
    pub began: u64,
    pub updated: u64,
    pub drawn: u64,
    pub submitted: u64,
}

pub(crate) struct Script<P: Platform> {
    reports: P::Folder,
    mode: Mode,
    /// The run ends after this many frames, or once this page is shown.
    frames: Option<u32>,
    until: Option<Page>,
    look: Option<Preset>,
    /// The ticks to run before the first frame.
    from: u32,
    /// Whether the GPU draws only the last frame.
    is_blind: bool,
    frames_done: u32,
    page: Page,
    frames_on_page: u32,
    /// The backend's count of idle microseconds, at the end of the last frame.
    idle: u32,
    tallies: Tallies,
}

#[derive(Default)]
struct Tallies {
    rules: Tally,
    scene: Tally,
    lowering: Tally,
    whole: Tally,
    worst_stretch: WorstStretch,
    triangles: Tally,
    draws: Tally,
    #[cfg(feature = "link")]
    link: Tally,
}

impl<P: Platform> Script<P> {
    /// The run that the data folder's `grapnel.cfg` asks for, if it has one.
    pub fn read(folders: &Folders<P::Folder>) -> Result<Option<Self>> {
        read_config(&folders.data)?.map(|config| Self::new(&config, folders.reports.clone())).transpose()
    }

    fn new(config: &Config, reports: P::Folder) -> Result<Self> {
        // Whoever waits for this run must not take an earlier one's end for it.
        _ = reports.remove(DONE);
        let view = config.value("view")?;
        let page = config.flag("ui")?.unwrap_or(view.is_none()).then_some(Page::Play);
        let auto = config.flag("auto")? == Some(true);
        Ok(Self {
            reports,
            mode: if auto { Mode::Unattended { view, page } } else { Mode::Play },
            frames: config.number("frames")?,
            until: config.choice("until", &Page::ALL.map(Page::name))?,
            look: config.choice("look", &Preset::ALL.map(Preset::name))?,
            from: config.number("from")?.filter(|_| auto).unwrap_or(0),
            is_blind: config.flag("draw")? == Some(false),
            frames_done: 0,
            page: Page::Loading,
            frames_on_page: 0,
            idle: 0,
            tallies: Tallies::default(),
        })
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Moves the game to just before its first frame.
    pub fn prepare(
        &self,
        runner: &mut Runner,
        device: &mut Device<P::Backend>,
        platform: &mut P,
    ) -> Result<()> {
        P::set_blind(device, self.is_blind);
        if let Some(look) = self.look {
            runner.set_look(look);
        }
        if self.from == 0 {
            return Ok(());
        }
        for _ in 0..self.from {
            runner.update(device, Duration::ZERO)?;
        }
        runner.catch_up(device, || platform.yield_briefly())
    }

    /// Counts the microseconds that the link has taken before a frame.
    #[cfg(feature = "link")]
    pub fn record_link(&mut self, microseconds: u32) {
        self.tallies.link.add(microseconds, self.from.wrapping_add(self.frames_done + 1));
    }

    /// Counts a frame that has been submitted, and says whether it was the last.
    pub fn record_frame(
        &mut self,
        runner: &Runner,
        device: &Device<P::Backend>,
        stats: FrameStats,
        times: FrameTimes,
    ) -> Result<bool> {
        self.frames_done += 1;
        let tick = self.from.wrapping_add(self.frames_done);
        let idle = P::idle_microseconds(device).unwrap_or(0);
        let waited = idle.wrapping_sub(mem::replace(&mut self.idle, idle));
        let span = |from: u64, to: u64| (to - from) as u32;
        let tallies = &mut self.tallies;
        // The first frame also takes all memory and starts every cache.
        if self.frames_done > 1 {
            tallies.rules.add(span(times.began, times.updated), tick);
            tallies.scene.add(span(times.updated, times.drawn), tick);
            tallies.lowering.add(span(times.drawn, times.submitted).saturating_sub(waited), tick);
            let whole = span(times.began, times.submitted).saturating_sub(waited);
            tallies.whole.add(whole, tick);
            tallies.worst_stretch.add(whole, tick);
        }
        tallies.triangles.add(stats.triangles, tick);
        tallies.draws.add(stats.draws, tick);

        let page = runner.page();
        self.frames_on_page =
            if mem::replace(&mut self.page, page) == page { self.frames_on_page + 1 } else { 0 };
        let is_shown = self.mode == Mode::Play && self.frames_on_page == SETTLED;
        if is_shown {
            self.write(page.name(), &[])?;
        }
        Ok(self.frames.is_some_and(|frames| self.frames_done >= frames)
            || is_shown && self.until == Some(page))
    }

    /// Draws the last frame again with all of its cells, and writes it, the figures and `done`.
    pub fn report(
        &self,
        runner: &mut Runner,
        device: &mut Device<P::Backend>,
        platform: &mut P,
    ) -> Result<()> {
        let mut figures = P::figures(device);
        let mut add = |name: &str, value| figures.insert(name.into(), value);
        let mut status = Figures::new();
        for (name, value) in runner.status() {
            status.insert(name.into(), json!(value));
        }
        add("status", status.into());
        add("hash", format!("{:016x}", runner.hash()).into());
        add("frames", self.frames_done.into());
        add("triangles", self.tallies.triangles.json(1.0));
        add("draws", self.tallies.draws.json(1.0));
        // Where waits are not counted, the last two times hold them, and are named for that.
        let is_cpu_time = P::idle_microseconds(device).is_some();
        let [lowering, whole] =
            if is_cpu_time { ["lowering_ms", "cpu_ms"] } else { ["submit_ms", "frame_ms"] };
        for (name, tally) in [
            ("rules_ms", self.tallies.rules),
            ("scene_ms", self.tallies.scene),
            (lowering, self.tallies.lowering),
            (whole, self.tallies.whole),
        ] {
            add(name, tally.json(MICROSECONDS_IN_A_MILLISECOND));
        }
        add("worst_stretch_ms", self.tallies.worst_stretch.json(MICROSECONDS_IN_A_MILLISECOND));
        #[cfg(feature = "link")]
        add("link_ms", self.tallies.link.json(MICROSECONDS_IN_A_MILLISECOND));
        runner.catch_up(device, || platform.yield_briefly())?;
        add("failed_cells", runner.scene().progress().failed.into());

        P::set_blind(device, false);
        let list = runner.draw(device)?;
        device.submit(list)?;
        self.write(FRAME, device.picture([Screen::Main])?.bytes())?;
        self.write(STATS, &serde_json::to_vec_pretty(&figures).map_err(Error::msg)?)?;
        self.write(DONE, &[])
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.reports.write(name, bytes).with_context(|| name.to_string())
    }
}
