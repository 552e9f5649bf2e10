//! Pocket is an imaginary handheld: a 320 × 240 screen, and a CPU that does all the drawing.
//!
//! This program is the whole `grapnel` command with Pocket's backend as its default.

mod backend;
mod raster;
mod sampler;

use grapnel::hal::Driver;

const DRIVER: Driver = Driver { name: "pocket", open: || Ok(Box::new(backend::Pocket::new())) };

fn main() -> std::process::ExitCode {
    grapnel::main_with(&[DRIVER])
}

#[test]
fn conforms() {
    grapnel::conformance::assert_conforms(DRIVER);
}
