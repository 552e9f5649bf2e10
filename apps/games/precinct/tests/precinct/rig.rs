//! A shell with no screen, and a person at it who does as the autopilot advises.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use grapnel_desktop::cook::Profile;
use grapnel_runtime::hal::{Device, Screen, Size};
use grapnel_runtime::scene::Pack;
use grapnel_runtime::{Page as RuntimePage, Program, Runner, Setup, Stick, Storage};
use grapnel_soft::Soft;
use precinct::autopilot::{Advice, Autopilot, Press};
use precinct::local::{Key, Page, View};
use precinct::{Game, Precinct};

use super::*;

/// For a PSP, but in a window, so that it can also be a phone or a desktop.
pub static MYSTERY_PACK: LazyLock<Pack> = LazyLock::new(|| {
    let mut profile = Profile::named("psp").unwrap();
    profile.screen.follows_window = true;
    MYSTERY.content().cook(&profile, &|_| ()).unwrap().pack
});
pub static LODGE_PACK: LazyLock<Pack> = LazyLock::new(|| lodge_pack(&own_path("tests/lodge"), "psp"));

/// No game takes longer.
const MOST_TICKS: u32 = 60_000;
/// From the bottom right of a touch screen to its keys.
const USE_KEY: Vec2 = vec2(44.0, 44.0);
const ITEMS_KEY: Vec2 = vec2(38.0, 106.0);
const LATCHING_KEYS: [(Button, Vec2); 2] =
    [(Button::West, vec2(104.0, 34.0)), (Button::RightShoulder, vec2(92.0, 86.0))];

pub fn lodge_pack(folder: &Path, profile: &str) -> Pack {
    read(folder).unwrap().content().cook(&Profile::named(profile).unwrap(), &|_| ()).unwrap().pack
}

/// Saves that several windows share.
#[derive(Clone, Default)]
pub struct SharedStorage(Rc<RefCell<BTreeMap<String, Vec<u8>>>>);

impl SharedStorage {
    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        self.0.borrow().clone()
    }
}

impl Storage for SharedStorage {
    fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>, String> {
        self.0.borrow_mut().read(name)
    }

    fn write(&mut self, name: &str, bytes: &[u8]) -> Result<(), String> {
        self.0.borrow_mut().write(name, bytes)
    }
}

/// What the person plays with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Controller {
    Keys,
    Pad,
    Touch,
}

pub struct Rig {
    pub runner: Runner,
    pub device: Device<Soft>,
    pub autopilot: Autopilot,
    controller: Controller,
    /// Which of W, A, S and D are down.
    keys: [bool; 4],
    now: Duration,
}

impl Rig {
    /// On the title page.
    pub fn new(pack: &Pack, controller: Controller, storage: &SharedStorage) -> Self {
        let mut device = Device::new(Soft::default());
        let setup = Setup {
            storage: Box::new(storage.clone()),
            keyboard: controller == Controller::Keys,
            ..Setup::default()
        };
        let mut runner = Runner::new(Program::of::<Precinct>(), pack.clone(), &mut device, setup).unwrap();
        runner.set_touch(controller == Controller::Touch);
        let mut rig = Self {
            runner,
            device,
            autopilot: Autopilot::default(),
            controller,
            keys: [false; 4],
            now: Duration::ZERO,
        };
        rig.run(40);
        rig
    }

    /// On the game's first page.
    pub fn started(pack: &Pack, controller: Controller, storage: &SharedStorage) -> Self {
        let mut rig = Self::new(pack, controller, storage);
        rig.leave_page();
        assert_eq!((rig.runner.page(), rig.view()), (RuntimePage::Play, View::Page(Page::Start)));
        rig
    }

    /// In a new game, after its opening.
    pub fn playing(pack: &Pack, controller: Controller, storage: &SharedStorage) -> Self {
        let mut rig = Self::started(pack, controller, storage);
        rig.play_until(|rig| rig.view() == View::Page(Page::Play));
        rig
    }

    /// Chooses the first row of one of the runtime's pages.
    pub fn leave_page(&mut self) {
        match self.controller {
            Controller::Keys => self.press(Button::Enter),
            Controller::Pad => self.press(Button::South),
            Controller::Touch => self.tap(self.runner.menu_rows()[0].2.centre()),
        }
        self.run(30);
    }

    fn app(&self) -> &Precinct {
        self.runner.app().unwrap()
    }

    pub fn game(&self) -> &Game {
        self.app().game()
    }

    pub fn view(&self) -> View {
        self.app().local().view()
    }

    pub fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.now += Duration::from_nanos(16_666_667);
            self.runner.update(&mut self.device, self.now).unwrap();
        }
    }

    pub fn press(&mut self, button: Button) {
        self.runner.controls().set(button, true);
        self.runner.controls().set(button, false);
        self.run(1);
    }

    /// Taps the screen that menus are on. A unit is a pixel on every screen that is tapped here.
    pub fn tap(&mut self, at: Vec2) {
        let screen = if self.runner.screens().1.is_some() { Screen::Second } else { Screen::Main };
        self.runner.controls().touch(9, screen, at);
        self.run(1);
        self.runner.controls().lift(9);
        self.run(1);
    }

    pub fn area_of(&self, key: Key) -> Option<Area> {
        self.app().local().cells().iter().find(|cell| cell.key == key).map(|cell| cell.area)
    }

    /// Moves the cursor to a cell and chooses it, or taps it.
    pub fn choose(&mut self, key: Key) {
        for _ in 0..20 {
            let advice = Advice::toward(self.app().local(), key);
            self.follow(advice);
            self.run(1);
            if self.controller == Controller::Touch || !matches!(advice.press, Some(Press::Step(_))) {
                return;
            }
        }
        panic!("the cursor cannot get to {key:?}");
    }

    pub fn play_until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        for _ in 0..MOST_TICKS {
            if is_done(self) {
                return self.follow(Advice::default());
            }
            let app: &Precinct = self.runner.app().unwrap();
            let deed = self.autopilot.next_deed(app.game(), 0);
            let advice = self.autopilot.advise(app.game(), app.local(), deed);
            self.follow(advice);
        }
        let state = &self.game().state;
        panic!(
            "stuck with {:?} in {:?}: {:?} {:?}",
            self.controller,
            self.view(),
            state.outcome,
            state.bodies[0]
        );
    }

    /// Does as advised for at least a tick.
    fn follow(&mut self, advice: Advice) {
        let controls = self.runner.controls();
        let buttons = match self.controller {
            Controller::Touch => return self.follow_by_touch(advice),
            Controller::Pad => {
                // A real stick does nothing near its centre.
                controls.tilt(Stick::Left, advice.stick.unit() * (0.25 + 0.75 * advice.stick.norm()));
                [Button::West, Button::RightShoulder, Button::South, Button::East, Button::North]
            }
            Controller::Keys => {
                let wanted = [Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y, Vec2::X]
                    .map(|way| advice.stick.unit().dot(way) > 0.383);
                // Keys have only eight directions, so the advice for another is right only after letting go.
                self.keys = if self.keys == wanted || self.keys == [false; 4] { wanted } else { [false; 4] };
                for (key, is_down) in [Button::W, Button::A, Button::S, Button::D].into_iter().zip(self.keys)
                {
                    controls.set(key, is_down);
                }
                [Button::ShiftLeft, Button::Q, Button::E, Button::Backspace, Button::Tab]
            }
        };
        controls.set(buttons[0], advice.runs);
        controls.set(buttons[1], advice.aims);
        let steps = match self.controller {
            Controller::Pad => [Button::PadUp, Button::PadDown, Button::PadRight, Button::PadLeft],
            _ => [Button::ArrowUp, Button::ArrowDown, Button::ArrowRight, Button::ArrowLeft],
        };
        match advice.press {
            None => self.run(1),
            Some(Press::Use) => self.press(buttons[2]),
            Some(Press::Back) => self.press(buttons[3]),
            Some(Press::Items) => self.press(buttons[4]),
            Some(Press::Step([0, up])) => self.press(steps[usize::from(up < 0)]),
            Some(Press::Step([across, _])) => self.press(steps[2 + usize::from(across < 0)]),
        }
    }

    fn follow_by_touch(&mut self, advice: Advice) {
        let Size { width, height } = self.runner.screens().0;
        let corner = vec2(width as f32, height as f32);
        if self.view() != View::Page(Page::Play) {
            self.runner.controls().lift(1);
            let Some(goal) = advice.press.map(|_| advice.goal) else { return self.run(1) };
            let area = match goal.map(|key| self.area_of(key)) {
                Some(Some(area)) if area == Area::default() => self.scroll_key(goal.unwrap()),
                Some(Some(area)) => area,
                _ => Area::new(corner.x - 4.0, corner.y - 4.0, 2.0, 2.0),
            };
            return self.tap(area.centre());
        }
        let home = vec2(60.0, corner.y - 60.0);
        if advice.stick == Vec2::ZERO {
            self.runner.controls().lift(1);
        } else {
            self.runner.controls().touch(1, Screen::Main, home);
            self.runner.controls().touch(
                1,
                Screen::Main,
                home + advice.stick.unit() * (8.0 + 24.0 * advice.stick.norm()) * vec2(1.0, -1.0),
            );
        }
        for ((button, key), is_wanted) in LATCHING_KEYS.into_iter().zip([advice.runs, advice.aims]) {
            if self.runner.controls().is_latched(button) != is_wanted {
                self.tap(corner - key);
            }
        }
        match advice.press {
            Some(press) => self.tap(corner - if press == Press::Items { ITEMS_KEY } else { USE_KEY }),
            None => self.run(1),
        }
    }

    /// The key that scrolls toward a row which does not show.
    fn scroll_key(&self, goal: Key) -> Area {
        let first =
            self.app().local().cells().iter().find(|cell| cell.key == goal || cell.area != Area::default());
        self.area_of(Key::Scroll(if first.unwrap().key == goal { -1 } else { 1 })).unwrap()
    }
}
