//! Hashes the sources that decide a pack's bytes, so that a changed cooker never reuses a cached pack.

mod source_hash;

/// The whole of this crate and of each Grapnel crate that it depends on, and the versions of all other crates.
const SOURCES: &[&str] =
    &["src", "fonts", "../audio/src", "../hal/src", "../scene/src", "../sim/src", "../Cargo.lock"];

fn main() -> std::io::Result<()> {
    println!("cargo::rustc-env=GRAPNEL_COOKER_SOURCES={}", SOURCES.join(" "));
    source_hash::export("GRAPNEL_COOKER", SOURCES)
}
