//! Frames of the town as cases. They are made here because the suite knows neither the cooker nor the game.

use std::cell::OnceCell;
use std::rc::Rc;

use anyhow::Result;
use grapnel_conformance::Case;
use grapnel_hal::{Capabilities, Capture, Device, Error, Recorder};
use grapnel_scene::Pack;
use town_cook::{Recipe, TownProfile};

use crate::session::{FrameArgs, Session};
use crate::world::cached_town;

pub const PROFILES: [&str; 5] = ["psp", "n3ds", "ipod", "vita", "desktop"];
const SEED: u64 = 1;
/// Far enough for the player to be swinging at speed.
const TICK_IN_PLAY: u32 = 600;

/// A name, what it shows, and a camera in the town of [`SEED`], or `None` for the game's own.
const FRAMES: [(&str, &str, Option<&str>); 5] = [
    ("street", "A street beside the canal.", Some("-300,5,45,-290,4,-20,62")),
    ("roofs", "The roofs, from above the ridges.", Some("120,36,-30,0,25,-80,62")),
    ("wall", "The whole town, from the wall.", Some("420,58,425,0,10,0,62")),
    ("trees", "The wall, from among the trees.", Some("-860,14,5,-600,35,0,62")),
    ("play", "A frame in play, with the player and the interface; on two screens, in stereo too.", None),
];

/// The town for one profile. It is cooked, or found in the cache, when one of its cases first runs.
pub struct Town {
    profile: TownProfile,
    pack: OnceCell<Result<Pack, String>>,
}

impl Town {
    pub fn new(profile: TownProfile) -> Rc<Self> {
        Rc::new(Self { profile, pack: OnceCell::new() })
    }

    /// Why it could not be cooked, if that was tried. No backend is to blame for this.
    pub fn failure(&self) -> Option<&str> {
        self.pack.get()?.as_ref().err().map(String::as_str)
    }

    fn pack(&self) -> Result<Pack, String> {
        let name = &self.profile.device.name;
        let load = || {
            cached_town(&self.profile, Recipe::from(SEED))
                .map_err(|error| format!("cannot cook the town for {name}: {error:#}"))
        };
        self.pack.get_or_init(load).clone()
    }
}

/// The frames of a town.
pub fn cases(town: &Rc<Town>) -> [Case; FRAMES.len()] {
    FRAMES.map(|(frame, about, view)| {
        let town = town.clone();
        Case::captured(format!("town/{}-{frame}", town.profile.device.name), about, move |capabilities| {
            let pack = town.pack().map_err(Error::Device)?;
            let frame = FrameArgs {
                tick: if view.is_none() { TICK_IN_PLAY } else { 0 },
                view: view.map(|view| view.parse().expect("the views are well formed")),
                stereo: view.is_none() && pack.tuning().second_screen.is_some(),
                ..FrameArgs::default()
            };
            capture(pack, &frame, capabilities)
        })
    })
}

/// One frame of a pack, as a device with `capabilities` gets it.
pub fn capture(pack: Pack, frame: &FrameArgs, capabilities: &Capabilities) -> Result<Capture, Error> {
    let record = || -> Result<Capture> {
        let mut device = Device::new(Recorder::like(capabilities));
        let mut session = Session::on(pack, frame, &mut device)?;
        let list = session.whole_frame(&mut device)?;
        Ok(device.capture(list)?)
    };
    record().map_err(|error| {
        let cause = error.chain().find_map(|cause| cause.downcast_ref::<Error>()).cloned();
        cause.unwrap_or_else(|| Error::Device(format!("{error:#}")))
    })
}
