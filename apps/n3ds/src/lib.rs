//! Runs any Grapnel game on a Nintendo 3DS. This crate is only the calls to libctru and citro3d; the rest of the
//! shell is `grapnel-n3ds-core`. `GAME package n3ds` writes a crate whose whole `main.rs` is:
//!
//! ```ignore
//! grapnel_n3ds::main!(coins::Coins);
//! ```
//!
//! That crate needs devkitARM, `--target armv6k-nintendo-3ds` with `std` built for it, this crate's `[profile.release]`
//! and `[patch]`, and the entries of this crate's `Cargo.lock`, since only they pin the Git dependencies. The pack goes
//! in the RomFS as `world.pack`.

#![feature(alloc_error_hook)]

mod console;
mod linear;
mod sound;
mod system;

pub use grapnel_runtime::Program;

use self::system::Ctru;

/// Makes a program of an [`App`](grapnel_runtime::App), given its type.
#[macro_export]
macro_rules! main {
    ($app:ty) => {
        fn main() {
            $crate::run($crate::Program::of::<$app>());
        }
    };
}

/// Runs a game until the player leaves.
pub fn run(program: Program) {
    std::panic::set_hook(Box::new(move |panic| _ = grapnel_n3ds_core::report::<Ctru>(&program.info, panic)));
    // This one logs, then shows the panic in the system's error dialog.
    ctru::set_panic_hook(true);
    // The default hook would close the program without a word.
    std::alloc::set_alloc_error_hook(|layout| {
        panic!("too little memory: no room for {} bytes", layout.size())
    });
    grapnel_n3ds_core::run(program, Ctru::open());
}
