//! A console that keeps its card in memory and draws with `soft`, and a small game for it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;
use std::sync::OnceLock;

use grapnel_console::files::{self, Error};
use grapnel_console::link::Connector;
use grapnel_console::{Activity, Folders, PACK, Platform, Session, Shortage};
use grapnel_cook::{Content, Profile, shapes::cuboid};
use grapnel_hal::Bytes;
use grapnel_runtime::audio::Output;
use grapnel_runtime::prelude::*;
use grapnel_runtime::{PadLabels, Program, Runner};
use grapnel_scene::Model;
use grapnel_scene::pack::Header;
use grapnel_soft::Soft;

pub const PROGRAM: Program = Program::of::<Cube>();
const SCORE: Action = Action::new("Score", &[Button::South]);

struct Cube {
    model: Model,
    score: u32,
}

impl App for Cube {
    const INFO: Info = Info { actions: &[SCORE], looks: true, ..Info::new("cube", "A cube") };

    fn new(host: &mut Host) -> Result<Self> {
        let mut score = 0;
        host.saves().load("score", &mut score);
        Ok(Self { model: host.model("cube")?, score })
    }

    fn tick(&mut self, host: &mut Host, input: &Input) {
        if input.pressed(SCORE) {
            host.saves().update("score", &mut self.score, |score| *score += 1);
            host.mixer().play(Tone::COIN);
            host.log(format_args!("the score is {}", self.score));
        }
    }

    fn draw(&mut self, host: &mut Host, list: &mut CommandList, _: f32) -> Result<()> {
        let turn = Affine3::from_rotation_y(host.seconds());
        let mut frame = host.frame(list, Camera::look_at(vec3(0.0, 2.0, 3.0), Vec3::ZERO, 1.0));
        frame.place(&self.model, turn);
        frame.end();
        Ok(())
    }

    fn status(&self) -> Status {
        vec![("score", self.score.into()), ("motto", "say \"hi\"".into())]
    }
}

pub fn pack() -> &'static [u8] {
    static BYTES: OnceLock<Vec<u8>> = OnceLock::new();
    BYTES.get_or_init(|| {
        let content = Content::new().model("cube", cuboid([1.0; 3]).color(0xe8743b));
        content.cook(&Profile::named("psp").unwrap(), &|_| ()).unwrap().pack.bytes().to_vec()
    })
}

#[derive(Clone, Default)]
pub struct Folder {
    pub files: Rc<RefCell<BTreeMap<String, Vec<u8>>>>,
    /// The bytes that may still be written, if there is a limit.
    pub room: Rc<Cell<Option<usize>>>,
}

impl Folder {
    pub fn put(&self, name: &str, bytes: impl AsRef<[u8]>) {
        self.files.borrow_mut().insert(name.into(), bytes.as_ref().into());
    }

    pub fn get(&self, name: &str) -> Vec<u8> {
        self.files.borrow()[name].clone()
    }

    pub fn names(&self) -> Vec<String> {
        self.files.borrow().keys().cloned().collect()
    }
}

impl fmt::Display for Folder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the folder")
    }
}

pub struct File(Folder, String);

impl files::Folder for Folder {
    type File = File;

    fn open(&self, name: &str) -> Result<File, Error> {
        self.files.borrow().contains_key(name).then(|| File(self.clone(), name.into())).ok_or(Error::Missing)
    }

    fn create(&self, name: &str) -> Result<File, Error> {
        self.put(name, []);
        self.open(name)
    }

    fn remove(&self, name: &str) -> Result<(), Error> {
        self.files.borrow_mut().remove(name).map(drop).ok_or(Error::Missing)
    }

    fn rename(&self, name: &str, new_name: &str) -> Result<(), Error> {
        assert!(!self.has(new_name)?, "a card renames no file over another");
        let bytes = self.files.borrow_mut().remove(name).ok_or(Error::Missing)?;
        self.put(new_name, bytes);
        Ok(())
    }
}

impl files::File for File {
    fn size(&mut self) -> Result<usize, Error> {
        Ok(self.0.get(&self.1).len())
    }

    fn read_at(&mut self, offset: usize, bytes: &mut [u8]) -> Result<(), Error> {
        bytes.copy_from_slice(self.0.get(&self.1).get(offset..offset + bytes.len()).ok_or(Error::Short)?);
        Ok(())
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        if let Some(room) = self.0.room.get() {
            self.0.room.set(Some(room.checked_sub(bytes.len()).ok_or(Error::Short)?));
        }
        self.0.files.borrow_mut().get_mut(&self.1).unwrap().extend(bytes);
        Ok(())
    }
}

pub struct StandIn {
    pub folders: Folders<Folder>,
    pub memory: usize,
    pub shown: Vec<String>,
    pub output: Option<Output>,
    pub activity: Activity,
    pub held: Option<Button>,
    pub link: Option<Connector>,
    microseconds: u64,
}

impl StandIn {
    pub fn new() -> Self {
        let folders =
            Folders { program: Folder::default(), data: Folder::default(), reports: Folder::default() };
        folders.program.put(PACK, pack());
        Self {
            folders,
            memory: 1 << 24,
            shown: Vec::new(),
            output: None,
            activity: Activity::Running,
            held: None,
            link: None,
            microseconds: 0,
        }
    }

    pub fn start(&mut self) -> Session<Self> {
        Session::start(PROGRAM, self).unwrap()
    }

    /// Presses a button, and runs the frames that it takes to have its effect.
    pub fn press(&mut self, session: &mut Session<Self>, button: Button) {
        for held in [Some(button), Some(button), None, None] {
            self.held = held;
            assert_eq!(session.frame(self).unwrap(), None);
        }
    }
}

impl Platform for StandIn {
    type Folder = Folder;
    type Backend = Soft;

    const PAD: Option<PadLabels> = None;

    fn folders(&self) -> Folders<Folder> {
        self.folders.clone()
    }

    fn show(&mut self, message: fmt::Arguments) {
        self.shown.push(message.to_string());
    }

    fn pack_memory(&mut self, header: &Header) -> Result<Bytes, Shortage> {
        grapnel_console::heap_memory(header, self.memory)
    }

    fn open_backend(&mut self) -> Result<Soft> {
        Ok(Soft::new())
    }

    fn start_sound(&mut self, output: Output) -> Result<(), &'static str> {
        self.output = Some(output);
        Ok(())
    }

    fn microseconds(&mut self) -> u64 {
        self.microseconds
    }

    fn activity(&mut self) -> Activity {
        self.microseconds += 16_667;
        std::mem::replace(&mut self.activity, Activity::Running)
    }

    fn read_input(&mut self, runner: &mut Runner) {
        for button in [Button::South, Button::Select] {
            runner.controls().set(button, self.held == Some(button));
        }
    }

    fn open_link(&mut self, _: &Info) -> Result<Connector> {
        Ok(self.link.take().unwrap())
    }
}
