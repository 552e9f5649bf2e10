//! The shell, over a stand-in for the system.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::mem;

use grapnel_console::files::StdFolder;
use grapnel_console::{Activity, text};
use grapnel_runtime::anyhow::bail;
use grapnel_runtime::audio;

use super::*;
use crate::sound::{AHEAD, BLOCK, StereoBlock};

#[derive(Default)]
struct StandIn {
    was_away: bool,
    screens: [Vec<[u8; 3]>; 2],
    dsp: StalledDsp,
}

/// Never finishes a block.
#[derive(Clone, Default)]
struct StalledDsp {
    /// Every block that was ever queued.
    queued: Rc<RefCell<Vec<usize>>>,
    busy: [bool; AHEAD],
}

impl sound::Dsp for StalledDsp {
    fn is_free(&self, block: usize) -> bool {
        !self.busy[block]
    }

    fn queue(&mut self, block: usize, _: &StereoBlock) {
        self.busy[block] = true;
        self.queued.borrow_mut().push(block);
    }

    fn clear(&mut self) {
        self.busy.fill(false);
    }
}

enum NoCsnd {}

impl sound::Csnd for NoCsnd {
    fn start(&mut self) -> bool {
        match *self {}
    }

    fn write(&mut self, _: usize, _: &[i16; BLOCK]) {}
}

impl System for StandIn {
    type Folder = StdFolder;
    type Backend = Box<dyn Backend>;
    type Dsp = StalledDsp;
    type Csnd = NoCsnd;

    fn folder(path: String) -> StdFolder {
        StdFolder(path)
    }

    fn may_go_on(&mut self) -> bool {
        true
    }

    fn take_was_away(&mut self) -> bool {
        mem::take(&mut self.was_away)
    }

    fn ticks(&self) -> u64 {
        0
    }

    fn scan_input(&mut self) -> input::Reading {
        input::Reading::default()
    }

    fn paint_screens(&mut self, paint: impl FnOnce(&mut [[u8; 3]], &mut [[u8; 3]])) {
        let [upper, lower] = &mut self.screens;
        paint(upper, lower);
    }

    fn allocate_linear(&mut self, _: usize) -> Result<Bytes, usize> {
        Err(0)
    }

    fn open_backend(&mut self) -> Result<Self::Backend> {
        bail!("there is no GPU")
    }

    fn open_dsp(&mut self, _: u32) -> Option<StalledDsp> {
        Some(self.dsp.clone())
    }

    fn open_csnd(&mut self, _: u32) -> Option<NoCsnd> {
        None
    }
}

fn shell(system: StandIn) -> N3ds<StandIn> {
    N3ds::new(system, folders::<StandIn>(&Info::new("test", "Test")))
}

#[test]
fn a_message_leaves_nothing_of_the_game_on_either_screen() {
    let screens = [SCREEN.area(), 320 * 240].map(|pixels| vec![[0, 255, 0]; pixels]);
    let mut n3ds = shell(StandIn { screens, ..StandIn::default() });
    n3ds.show(format_args!("Stopped"));
    let [paper, ink] = [text::PAPER, text::INK].map(|color| [color.b, color.g, color.r]);
    let [upper, lower] = &n3ds.system.screens;
    assert!(upper.contains(&ink) && upper.iter().all(|pixel| [paper, ink].contains(pixel)));
    assert!(lower.iter().all(|&pixel| pixel == paper));
}

#[test]
fn sound_starts_afresh_after_the_home_menu() {
    let mut n3ds = shell(StandIn::default());
    let (_mixer, output) = audio::channel(22_050);
    n3ds.start_sound(output).unwrap();
    let mut frame = |was_away| {
        n3ds.system.was_away = was_away;
        let activity = n3ds.activity();
        n3ds.fill_sound();
        (activity, n3ds.system.dsp.queued.take().len())
    };
    assert_eq!(frame(false), (Activity::Running, AHEAD));
    assert_eq!(frame(false), (Activity::Running, 0));
    assert_eq!(frame(true), (Activity::Resumed, AHEAD));
}
