//! Puts the built-in commands and a game's own on one command line, and runs the one that is named.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::{Arg, ArgMatches, Command};

use crate::{Game, Invocation, commands};

/// The exit status of any failure but a comparison's.
pub const COULD_NOT_RUN: u8 = 2;

/// The ids of the arguments that name something to use in place of the game's content.
const REPLACE_CONTENT: [&str; 4] = ["pack", "source", "worlds", "capture"];

/// How a command that could run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The exit status is 0.
    Fine,
    /// A comparison or a check failed, and the exit status is 1.
    ComparisonFailed,
}

type Run = Box<dyn Fn(&Invocation) -> Result<Outcome>>;

/// One command, with the type of its arguments erased.
pub struct Subcommand {
    name: &'static str,
    add_args: fn(Command) -> Command,
    run: Run,
    takes_game_options: bool,
}

impl Subcommand {
    /// The documentation of `A` is the command's help.
    pub fn new<A: clap::Args + 'static>(
        name: &'static str,
        run: fn(A, &Invocation) -> Result<Outcome>,
    ) -> Self {
        Self {
            name,
            add_args: A::augment_args,
            run: Box::new(move |invocation| run(A::from_arg_matches(invocation.matches)?, invocation)),
            takes_game_options: false,
        }
    }

    /// The same command with the game's own options, for one that runs or cooks the game.
    pub fn with_game_options(self) -> Self {
        Self { takes_game_options: true, ..self }
    }

    fn define(&self, name: &'static str, game: &Game) -> Result<Command> {
        let command = (self.add_args)(Command::new(name));
        if self.takes_game_options { add_game_options(command, game) } else { Ok(command) }
    }
}

/// Runs the command that the program was given, and reports a failure.
pub fn main(game: &Game) -> ExitCode {
    match catch_unwind(AssertUnwindSafe(|| run(game))) {
        Ok(Ok(Outcome::Fine)) => ExitCode::SUCCESS,
        Ok(Ok(Outcome::ComparisonFailed)) => ExitCode::from(1),
        Ok(Err(error)) => {
            eprintln!("error: {error:#}");
            ExitCode::from(COULD_NOT_RUN)
        }
        // The panic has printed its own message.
        Err(_) => ExitCode::from(COULD_NOT_RUN),
    }
}

fn run(game: &Game) -> Result<Outcome> {
    let built_in = commands::built_in();
    let all: Vec<&Subcommand> = built_in.iter().chain(&game.commands).collect();
    let play = all[0];
    let mut root = play
        .define(game.origin().package, game)?
        .version(game.origin().version)
        .about(format!("{}. With no command, it plays the game", game.about))
        .after_help("Exit status: 0 fine, 1 a comparison failed, 2 could not run.")
        .args_conflicts_with_subcommands(true);
    for command in &all {
        ensure!(root.find_subcommand(command.name).is_none(), "two commands are named {}", command.name);
        root = root.subcommand(command.define(command.name, game)?);
    }

    let matches = root.get_matches();
    let (name, matches) = matches.subcommand().unwrap_or((play.name, &matches));
    let command = all.iter().find(|command| command.name == name).expect("clap knows no other command");
    let options = if command.takes_game_options { game_option_values(game, matches) } else { Vec::new() };
    (command.run)(&Invocation::new(game, matches, options))
}

fn add_game_options(mut command: Command, game: &Game) -> Result<Command> {
    let has = |command: &Command, id: &str| command.get_arguments().any(|arg| arg.get_id() == id);
    for set in &game.options {
        let declared = (set.add_to)(Command::new(""));
        for option in declared.get_arguments() {
            let is_same = |other: &Arg| {
                other.get_id() == option.get_id()
                    || (option.get_long().is_some() && other.get_long() == option.get_long())
            };
            ensure!(
                !command.get_arguments().any(is_same),
                "the game's option {} has the name of one that `{}` already has; rename it",
                option_name(option),
                command.get_name()
            );
            // A capture is replayed without the game, so no option of the game's has a say in it.
            let rivals = REPLACE_CONTENT
                .into_iter()
                .filter(|&id| has(&command, id) && (set.is_for_content || id == "capture"));
            let option = option.clone().conflicts_with_all(rivals).help_heading("The game's options");
            // It may then follow a command's own subcommand too.
            let is_global =
                command.has_subcommands() && option.get_long().is_some() && !option.is_required_set();
            command = command.arg(option.global(is_global));
        }
    }
    Ok(command)
}

/// The name and each value, given or default, of the game's own options.
fn game_option_values(game: &Game, matches: &ArgMatches) -> Vec<(String, String)> {
    let mut values = Vec::new();
    for set in &game.options {
        for option in (set.add_to)(Command::new("")).get_arguments() {
            for value in matches.get_raw(option.get_id().as_str()).into_iter().flatten() {
                values.push((option_name(option).into(), value.to_string_lossy().into()));
            }
        }
    }
    values
}

pub fn option_name(option: &Arg) -> &str {
    option.get_long().unwrap_or(option.get_id().as_str())
}
