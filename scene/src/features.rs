//! Which optional work a frame has in it.

use grapnel_hal::{Command, CommandList, Features, Screen};

/// The features of a list that a scene leaves out for a backend that lacks them.
pub fn costly_features(list: &CommandList) -> Features {
    let of_command = |command: &Command| match command {
        Command::Target(target) if target.multisample => Features::MULTISAMPLE,
        Command::Target(target) if target.screen == Screen::Second => Features::SECOND_SCREEN,
        Command::Post(post) => post.features(),
        _ => Features::empty(),
    };
    list.commands.iter().map(of_command).collect()
}
