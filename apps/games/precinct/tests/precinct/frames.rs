//! What frames cost, and every page on every kind of screen.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::collections::HashSet;

use grapnel_desktop::cook::Profile;
use grapnel_runtime::hal::{Device, Recorder, Screen, Size};
use grapnel_runtime::scene::{Load, Pack};
use grapnel_runtime::{Mode, Page as RuntimePage, Program, Runner, Setup};
use precinct::Precinct;
use precinct::local::{Key, Page, SlotUse, View};

use super::rig::{Hands, MYSTERY_PACK, Rig, SharedStorage, lodge_pack};
use super::*;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(memory, layout) }
    }
}

#[test]
fn the_mysterys_frames_keep_a_psps_limit_and_seldom_allocate() {
    let mut device = Device::new(Recorder::default());
    let setup =
        Setup { mode: Mode::Unattended { view: None, page: Some(RuntimePage::Play) }, ..Setup::default() };
    let mut runner =
        Runner::new(Program::of::<Precinct>(), MYSTERY_PACK.clone(), &mut device, setup).unwrap();
    runner.skip_labels();
    let limit = Profile::named("psp").unwrap().limits.frame;
    let mut allocating = 0;
    for tick in 0..14_000 {
        let before = ALLOCATIONS.get();
        runner.update(&mut device, Default::default()).unwrap();
        let list = runner.draw(&mut device).unwrap();
        allocating += u32::from(ALLOCATIONS.get() > before);
        let load = Load::of(list, &device);
        assert!(load.triangles <= limit.triangles && load.draws <= limit.draws, "tick {tick}: {load:?}");
    }
    // A list still grows when a frame is larger than any before it.
    assert!(allocating < 70, "{allocating}");
}

/// Plays a game through and draws each page once. With `PRECINCT_PICTURES`, the pictures are kept in that folder.
struct Tour {
    screen: &'static str,
    size: Option<Size>,
    seen: HashSet<String>,
}

impl Tour {
    fn draw(&mut self, rig: &mut Rig, page: &str) {
        if !self.seen.insert(page.into()) {
            return;
        }
        let (own_size, second) = rig.runner.screens();
        rig.runner.resize(self.size.unwrap_or(own_size));
        rig.runner.set_pixel_ratio(if self.screen == "phone" { 0.5 } else { 1.0 }, 1.0);
        // The type is fitted to a new size by a frame, and the cells by the tick after it.
        rig.runner.draw(&mut rig.device).unwrap();
        rig.run(if matches!(rig.view(), View::Line(_) | View::Ending(..)) { 140 } else { 1 });
        let list = rig.runner.draw_all(&mut rig.device).unwrap();
        if let Some(folder) = std::env::var_os("PRECINCT_PICTURES") {
            rig.device.submit(list).unwrap();
            let picture =
                rig.device.picture([Screen::Main].into_iter().chain(second.map(|_| Screen::Second))).unwrap();
            let Size { width, height } = picture.size();
            let path = Path::new(&folder).join(format!("{}-{page}.png", self.screen));
            image::save_buffer(path, picture.bytes(), width, height, image::ColorType::Rgba8).unwrap();
        }
        let cells = rig.runner.app::<Precinct>().unwrap().local().cells();
        for (index, cell) in cells.iter().enumerate() {
            let overlaps =
                |other: &Area| cell.area.min.max(other.min).cmplt(cell.area.max.min(other.max) - 0.01).all();
            assert!(cell.area.min.min_element() >= 0.0, "{} {page}: {cell:?}", self.screen);
            assert!(
                !cells[..index].iter().any(|other| overlaps(&other.area)),
                "{} {page}: {cell:?}",
                self.screen
            );
        }
        rig.runner.resize(own_size);
        rig.runner.set_pixel_ratio(1.0, 1.0);
        rig.runner.draw(&mut rig.device).unwrap();
        rig.run(1);
    }

    fn draw_if_new(&mut self, rig: &mut Rig) {
        if let Some(page) = Self::name_of(rig) {
            self.draw(rig, page);
        }
    }

    fn name_of(rig: &Rig) -> Option<&'static str> {
        let game = rig.game();
        let (state, rows) = (&game.state, rig.runner.app::<Precinct>().unwrap().local().cells().len());
        Some(match rig.view() {
            View::Line(op) => match game.campaign[op] {
                script::Op::Say(Some(_), _) => "speech",
                script::Op::Say(..) => "narration",
                _ => "gift",
            },
            View::List(_) if rows > 6 => "long-list",
            View::List(_) => "list",
            View::Lock(_) => "lock",
            View::Ending(..) => "ending",
            View::Page(Page::Play)
                if state.enemies.iter().any(|enemy| enemy.mode == enemy::Mode::Staggering) =>
            {
                "fight"
            }
            View::Page(Page::Play) if state.story.focus(&game.campaign, &state.bodies[0]).is_some() => {
                "prompt"
            }
            View::Page(Page::Verbs(_)) => "verbs",
            View::Page(Page::Combine(_)) => "combine",
            View::Page(Page::Examine(_)) => "examine",
            _ => return None,
        })
    }

    fn take(screen: &'static str, pack: &Pack, hands: Hands, size: Option<Size>) {
        let mut tour = Self { screen, size, seen: HashSet::new() };
        let storage = SharedStorage::default();
        let rig = &mut Rig::new(pack, hands, &storage);
        tour.draw(rig, "title");
        rig.leave_page();
        tour.draw(rig, "start");
        rig.play_until(|rig| {
            tour.draw_if_new(rig);
            let game = rig.game();
            rig.view() == View::Page(Page::Items)
                && game.state.story.notes.len() > game.campaign.notes.len() / 8
        });
        tour.draw(rig, "items");
        for (page, key) in [
            ("notes", Key::Open(Page::Notes)),
            ("empty-slots", Key::Open(Page::Slots(SlotUse::Save))),
            ("slots", Key::Slot(0)),
            ("question", Key::Slot(0)),
        ] {
            rig.choose(key);
            tour.draw(rig, page);
        }
        rig.choose(Key::Back);
        rig.choose(Key::Open(Page::Play));
        rig.press(Button::Start);
        rig.run(40);
        tour.draw(rig, "pause");
        rig.leave_page();
        rig.play_until(|rig| {
            tour.draw_if_new(rig);
            rig.runner.page() == RuntimePage::Results
        });
        rig.run(40);
        tour.draw(rig, "results");
        assert!(tour.seen.len() >= 19, "{screen}: {:?}", tour.seen);
    }
}

#[test]
fn every_page_is_drawn_on_every_kind_of_screen() {
    Tour::take("psp", &MYSTERY_PACK, Hands::Pad, None);
    Tour::take("desktop", &MYSTERY_PACK, Hands::Keys, Some(Size::new(1280, 720)));
    Tour::take("phone", &MYSTERY_PACK, Hands::Touch, Some(Size::new(1688, 780)));
    Tour::take("n3ds", &lodge_pack(&own_path("tests/lodge"), "n3ds"), Hands::Keys, None);
}
