//! What frames cost, and every page on every kind of screen.

use std::collections::HashSet;

use allocation_counter::measure;
use grapnel_desktop::cook::Profile;
use grapnel_runtime::hal::{Device, Recorder, Screen, Size};
use grapnel_runtime::scene::{Load, Pack};
use grapnel_runtime::{Mode, Page as RuntimePage, Program, Runner, Setup};
use precinct::Precinct;
use precinct::local::{Key, Page, SlotUse, View};

use super::rig::{Controller, LODGE_PACK, MYSTERY_PACK, Rig, SharedStorage, lodge_pack};
use super::*;

static TWO_SCREENS: LazyLock<Pack> = LazyLock::new(|| lodge_pack(&own_path("tests/lodge"), "n3ds"));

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
        let mut load = Load::default();
        let heap = measure(|| {
            runner.update(&mut device, Default::default()).unwrap();
            load = Load::of(runner.draw(&mut device).unwrap(), &device);
        });
        allocating += u32::from(heap.count_total > 0);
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

    fn take(screen: &'static str, pack: &Pack, controller: Controller, size: Option<Size>) {
        let mut tour = Self { screen, size, seen: HashSet::new() };
        let storage = SharedStorage::default();
        let rig = &mut Rig::new(pack, controller, &storage);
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
fn the_card_for_a_death_is_drawn_on_every_kind_of_screen() {
    let mut windowed = Profile::named("psp").unwrap();
    windowed.screen.follows_window = true;
    let windowed = read(&own_path("tests/lodge")).unwrap().content().cook(&windowed, &|_| ()).unwrap().pack;
    for (screen, pack, controller, size) in [
        ("psp", &*LODGE_PACK, Controller::Pad, None),
        ("phone", &windowed, Controller::Touch, Some(Size::new(1688, 780))),
        ("n3ds", &*TWO_SCREENS, Controller::Keys, None),
    ] {
        let rig = &mut Rig::playing(pack, controller, &SharedStorage::default());
        rig.play_until(|rig| {
            rig.game().state.enemies[0].mode != enemy::Mode::Waiting && rig.view() == View::Page(Page::Play)
        });
        rig.run(2000);
        assert_eq!(rig.view(), View::Died);
        Tour { screen, size, seen: HashSet::new() }.draw(rig, "died");
    }
}

#[test]
fn every_page_is_drawn_on_every_kind_of_screen() {
    Tour::take("psp", &MYSTERY_PACK, Controller::Pad, None);
    Tour::take("desktop", &MYSTERY_PACK, Controller::Keys, Some(Size::new(1280, 720)));
    Tour::take("phone", &MYSTERY_PACK, Controller::Touch, Some(Size::new(1688, 780)));
    Tour::take("n3ds", &TWO_SCREENS, Controller::Keys, None);
}
