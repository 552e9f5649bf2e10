//! The commands that every game has. Each module has `Args`, whose documentation is its help, and `run`.

mod backends;
mod bench;
mod capture;
mod conform;
mod cook;
mod diff;
mod inspect;
mod link;
mod package;
mod play;
mod replay;
mod report;
mod shot;
mod sim;

use crate::command_line::Subcommand;

/// The first is the one that runs when none is named.
pub fn built_in() -> Vec<Subcommand> {
    vec![
        Subcommand::new("play", play::run).with_game_options(),
        Subcommand::new("shot", shot::run).with_game_options(),
        Subcommand::new("cook", cook::run).with_game_options(),
        Subcommand::new("conform", conform::run).with_game_options(),
        Subcommand::new("diff", diff::run),
        Subcommand::new("capture", capture::run).with_game_options(),
        Subcommand::new("replay", replay::run),
        Subcommand::new("inspect", inspect::run),
        Subcommand::new("bench", bench::run).with_game_options(),
        Subcommand::new("sim", sim::run).with_game_options(),
        Subcommand::new("package", package::run).with_game_options(),
        Subcommand::new("link", link::run).with_game_options(),
        Subcommand::new("backends", backends::run),
    ]
}
