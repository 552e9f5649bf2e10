//! What a game implements.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::Any;

use grapnel_hal::CommandList;
use grapnel_scene::looks::Look;

use crate::ui::{Decoration, Ui};
use crate::{Host, Info, Input, Result};

/// A game. It needs [`Self::INFO`] and three methods; the others have defaults.
///
/// The runtime keeps time, reads every kind of input, and runs the title, pause, settings, controls and results
/// pages. A game is not ticked while it is paused.
pub trait App: Sized + 'static {
    /// Its name, its controls and the pages that it has.
    const INFO: Info;

    /// Makes the game from the pack in `host`.
    fn new(host: &mut Host) -> Result<Self>;

    /// Advances the game by a sixtieth of a second. With [`math`](crate::math) for its square roots and angles, the
    /// same inputs give the same bits on every target.
    fn tick(&mut self, host: &mut Host, input: &Input);

    /// Puts the world in `list`, usually through [`Host::frame`]. The frame lies `between_ticks` of the way, from
    /// 0 to 1, from the tick before the last to the last.
    fn draw(&mut self, host: &mut Host, list: &mut CommandList, between_ticks: f32) -> Result<()>;

    /// Paints over the world during play.
    fn hud(&self, _ui: &mut Ui) {}

    /// Paints the game's own part of one of the runtime's pages.
    fn decorate(&self, ui: &mut Ui, decoration: Decoration) {
        ui.decorate_plainly(decoration);
    }

    /// Goes back to the beginning: for a new round, and for the title.
    fn restart(&mut self, host: &mut Host) -> Result<()> {
        *self = Self::new(host)?;
        Ok(())
    }

    /// Takes up another pack, as when a source has been edited. Whatever came from the old pack is no longer
    /// valid. After an error the old pack stays, so a game that fails here must be as it was.
    fn reload(&mut self, host: &mut Host) -> Result<()> {
        *self = Self::new(host)?;
        Ok(())
    }

    /// Hears of something outside the game.
    fn event(&mut self, _host: &mut Host, _event: Event) -> Result<()> {
        Ok(())
    }

    /// The look to draw in, given the one that the player or the command line has chosen.
    fn look(&self, chosen: Look) -> Look {
        chosen
    }

    /// Fills in the next tick's input when nobody is playing: behind the title, and for shots, benchmarks and checks.
    fn autopilot(&mut self, _input: &mut Input) {}

    /// A [`hash`](crate::hash) of the state, by which runs on different targets are compared.
    fn hash(&self) -> u64 {
        0
    }

    /// Named values that describe the state, for the `sim` command and for unattended runs.
    fn status(&self) -> Status {
        Status::new()
    }
}

/// What [`App::event`] is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The player has looked away, or the game is about to end. It is the moment to save.
    Suspended,
    /// Another copy of the game may have changed the saves.
    SavesChanged,
    /// [`Host::screen`] has changed.
    Resized,
    /// [`Host::look`] has changed, and nothing has been drawn in it yet.
    LookChanged,
    /// The pad with this number was unplugged.
    PadLost(usize),
}

/// Names with their values.
pub type Status = Vec<(&'static str, Value)>;

/// One value of a [`Status`]. Booleans, numbers and strings convert to it with `into`.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(untagged)]
#[allow(missing_docs, reason = "each is named for what it holds")]
pub enum Value {
    Bool(bool),
    Integer(i64),
    Number(f32),
    Text(String),
    List(Vec<Value>),
}

macro_rules! value_from {
    ($($source:ty => $variant:ident,)*) => {$(
        impl From<$source> for Value {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

value_from! { bool => Bool, u8 => Integer, i32 => Integer, u32 => Integer, f32 => Number, &str => Text, }

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Integer(count as i64)
    }
}

/// An [`App`] as a value. Shells take this, so they are compiled once and not again for each game.
#[derive(Clone, Copy)]
pub struct Program {
    /// The game's [`App::INFO`].
    pub info: Info,
    pub(crate) new: fn(&mut Host) -> Result<Box<dyn DynApp>>,
}

impl Program {
    /// The program that runs `A`.
    pub const fn of<A: App>() -> Self {
        Self { info: A::INFO, new: |host| Ok(Box::new(A::new(host)?)) }
    }
}

/// The methods of [`App`], for a game of any type.
pub(crate) trait DynApp: Any {
    fn tick(&mut self, host: &mut Host, input: &Input);
    fn draw(&mut self, host: &mut Host, list: &mut CommandList, between_ticks: f32) -> Result<()>;
    fn hud(&self, ui: &mut Ui);
    fn decorate(&self, ui: &mut Ui, decoration: Decoration);
    fn restart(&mut self, host: &mut Host) -> Result<()>;
    fn reload(&mut self, host: &mut Host) -> Result<()>;
    fn event(&mut self, host: &mut Host, event: Event) -> Result<()>;
    fn look(&self, chosen: Look) -> Look;
    fn autopilot(&mut self, input: &mut Input);
    fn hash(&self) -> u64;
    fn status(&self) -> Status;
}

impl<A: App> DynApp for A {
    fn tick(&mut self, host: &mut Host, input: &Input) {
        App::tick(self, host, input);
    }
    fn draw(&mut self, host: &mut Host, list: &mut CommandList, between_ticks: f32) -> Result<()> {
        App::draw(self, host, list, between_ticks)
    }
    fn hud(&self, ui: &mut Ui) {
        App::hud(self, ui);
    }
    fn decorate(&self, ui: &mut Ui, decoration: Decoration) {
        App::decorate(self, ui, decoration);
    }
    fn restart(&mut self, host: &mut Host) -> Result<()> {
        App::restart(self, host)
    }
    fn reload(&mut self, host: &mut Host) -> Result<()> {
        App::reload(self, host)
    }
    fn event(&mut self, host: &mut Host, event: Event) -> Result<()> {
        App::event(self, host, event)
    }
    fn look(&self, chosen: Look) -> Look {
        App::look(self, chosen)
    }
    fn autopilot(&mut self, input: &mut Input) {
        App::autopilot(self, input);
    }
    fn hash(&self) -> u64 {
        App::hash(self)
    }
    fn status(&self) -> Status {
        App::status(self)
    }
}
