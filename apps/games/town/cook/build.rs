//! Hashes the sources that decide the town, so that a changed generator never reuses a cached pack.

#[path = "../../../../cook/source_hash.rs"]
mod source_hash;

/// This crate and the rules. The cooker hashes its own sources.
const SOURCES: &[&str] = &["src", "../rules/src"];

fn main() -> std::io::Result<()> {
    source_hash::export("TOWN_GENERATOR", SOURCES)
}
