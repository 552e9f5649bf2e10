//! Frames of the game as cases. They are made here because the suite knows neither the cooker nor the game.

use std::cell::OnceCell;
use std::rc::Rc;

use anyhow::{Result, anyhow};
use grapnel_conformance::Case;
use grapnel_cook::{Inputs, Profile};
use grapnel_hal::Error;
use grapnel_scene::Pack;

use crate::unattended::FrameArgs;
use crate::{ConformanceFrame, Invocation, PackSource};

/// The game's pack for one profile. It is cooked, or found in the cache, when one of its cases first runs.
pub struct LazyPack {
    source: PackSource,
    /// What an error starts with.
    cannot_cook: String,
    pack: OnceCell<Result<Pack, String>>,
}

impl LazyPack {
    /// Why it could not be cooked, if that was tried. No backend is to blame for this.
    pub fn failure(&self) -> Option<&str> {
        self.pack.get()?.as_ref().err().map(String::as_str)
    }

    fn get(&self) -> Result<Pack, String> {
        let load = || {
            let pack = self.source.load_noting(&Inputs::default());
            pack.map_err(|error| format!("{}: {error:#}", self.cannot_cook))
        };
        self.pack.get_or_init(load).clone()
    }
}

/// The game's frames for `profile`, which the user calls `profile_name`, and the pack that they share.
pub fn cases(
    invocation: &Invocation,
    profile_name: &str,
    profile: &Profile,
) -> Result<(Vec<Case>, Rc<LazyPack>)> {
    let game = invocation.game;
    let shared = Rc::new(LazyPack {
        source: invocation.game_source(profile_name)?.into(),
        cannot_cook: format!("cannot cook the {} for {}", game.content_name.unwrap_or("game"), profile.name),
        pack: OnceCell::new(),
    });
    let group = game.content_name.unwrap_or(game.id());
    let mut cases = Vec::new();
    for &ConformanceFrame { name, about, tick, view } in game.conformance_frames {
        let name = format!("{group}/{}-{name}", profile.name);
        let view =
            view.map(str::parse).transpose().map_err(|cause| anyhow!("the view of {name}: {cause}"))?;
        let shared = shared.clone();
        let launcher = invocation.launcher();
        cases.push(Case::captured(name, about, move |capabilities| {
            let pack = shared.get().map_err(Error::Device)?;
            let stereo = view.is_none() && pack.tuning().second_screen.is_some();
            super::capture(
                &launcher,
                pack,
                &FrameArgs { tick, view, stereo, ..FrameArgs::default() },
                capabilities,
            )
        }));
    }
    Ok((cases, shared))
}
