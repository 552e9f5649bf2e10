//! The program: a window, and the commands that cook, check and package the game.

mod level;

fn main() -> std::process::ExitCode {
    grapnel_desktop::game!(starter::Starter).content(level::add).main()
}
