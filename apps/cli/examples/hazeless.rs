//! The `grapnel` command with a backend that forgets haze, to show what a failure looks like.
//!
//! `cargo run --release --example hazeless -- conform --filter haze/ --report report`

use grapnel::conformance::Altered;
use grapnel::conformance::inspect::{Line, Lister, Listing};
use grapnel::hal::*;
use grapnel_soft::Soft;

fn forget_haze(list: &mut CommandList) {
    for command in &mut list.commands {
        if let Command::View(view) = command {
            view.haze = None;
        }
    }
}

/// What `inspect` shows for this backend: a line for each view of the last frame.
fn list(capture: &Capture) -> Result<Listing> {
    let commands = capture.lists().next_back().map_or(&[][..], |list| &list.commands);
    let mut lines = Vec::new();
    for (index, command) in commands.iter().enumerate() {
        if let Command::View(view) = command {
            lines.push(Line::new(Some(index), "SET_VIEW", format!("{}, haze off", view.viewport)));
        }
    }
    Ok(Listing { lines })
}

fn main() -> std::process::ExitCode {
    let driver = Driver {
        name: "hazeless",
        open: || Ok(Box::new(Altered { backend: Soft::new(), alter: forget_haze })),
    };
    grapnel::main_with_listers(&[driver], &[Lister { backend: driver.name, list }])
}
