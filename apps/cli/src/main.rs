//! The `grapnel` command.

fn main() -> std::process::ExitCode {
    grapnel::main_with(&[])
}
