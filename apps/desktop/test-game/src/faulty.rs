//! A backend with a planted fault. `FAULT` says what it does at a view that has haze: `forget`, `crash` or `hang`.

use grapnel_desktop::conformance::Altered;
use grapnel_desktop::hal::*;
use grapnel_soft::Soft;

pub const DRIVER: Driver =
    Driver { name: "faulty", open: || Ok(Box::new(Altered { backend: Soft::new(), alter: meet_fault })) };

fn meet_fault(list: &mut CommandList) {
    // The game itself must go on, so only the suite's small frames meet the fault.
    let is_a_case = list.passes().all(|pass| pass.target.size.width < 480);
    for command in &mut list.commands {
        if let Command::View(view) = command
            && is_a_case
            && view.haze.take().is_some()
        {
            match std::env::var("FAULT").as_deref() {
                Ok("crash") => std::process::exit(9),
                Ok("hang") => std::thread::sleep(std::time::Duration::MAX),
                _ => {}
            }
        }
    }
}
