//! What the command line has chosen for a game's content.

use std::path::Path;

use anyhow::Result;
use clap::{ArgMatches, FromArgMatches};
use grapnel_cook::profile::GameValues;
use grapnel_cook::{Inputs, Profile};

/// The options and the profile that a game's content is being listed for.
pub struct Choices<'a> {
    pub(crate) matches: &'a ArgMatches,
    /// A built-in profile's name, or a file's.
    pub(crate) profile_name: &'a str,
    pub(crate) profile: &'a Profile,
    pub(crate) inputs: &'a Inputs,
}

impl Choices<'_> {
    /// The values of options that [`Game::options`](crate::Game::options) or
    /// [`Game::content_options`](crate::Game::content_options) added.
    pub fn options<O: FromArgMatches>(&self) -> Result<O> {
        Ok(O::from_arg_matches(self.matches)?)
    }

    /// The device that is cooked for.
    pub fn profile(&self) -> &Profile {
        self.profile
    }

    /// Names a file or a folder that the game reads by itself to list its content. A window cooks again when it
    /// changes, and no command writes over it.
    pub fn watch(&self, path: &Path) {
        self.inputs.watch(path);
    }

    /// The game's own values for that device, which [`Game::profile_values`](crate::Game::profile_values) declares.
    pub fn profile_values<G: GameValues>(&self) -> Result<G> {
        Ok(Profile::with_game(self.profile_name)?.1)
    }
}
