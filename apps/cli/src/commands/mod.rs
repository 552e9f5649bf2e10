//! One module for each subcommand.

use anyhow::Result;

use crate::registry::Registry;

/// How a command that could run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Fine,
    ComparisonFailed,
}

/// One 3D scene on five GPU families, checked pixel by pixel. With no command, it plays the game.
#[derive(clap::Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
#[command(after_help = "Exit status: 0 fine, 1 a comparison failed, 2 could not run.")]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::Args,
}

impl Cli {
    pub fn run(self, registry: &Registry) -> Result<Outcome> {
        self.command.unwrap_or(Command::Play(self.play)).run(registry)
    }
}

/// Each module has `Args`, whose documentation is its help, and `run`.
macro_rules! commands {
    ($($variant:ident => $module:ident,)*) => {
        #[derive(clap::Subcommand)]
        enum Command {
            $($variant($module::Args),)*
        }

        impl Command {
            fn run(self, registry: &Registry) -> Result<Outcome> {
                match self {
                    $(Self::$variant(args) => $module::run(args, registry),)*
                }
            }
        }
    };
}

mod backends;
mod bench;
mod capture;
mod conform;
mod cook;
mod diff;
mod inspect;
mod play;
mod replay;
mod report;
mod shot;
mod sim;
mod view;

commands! {
    Play => play,
    Shot => shot,
    Cook => cook,
    View => view,
    Conform => conform,
    Diff => diff,
    Capture => capture,
    Replay => replay,
    Inspect => inspect,
    Bench => bench,
    Sim => sim,
    Backends => backends,
}
