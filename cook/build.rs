//! Hashes the sources that decide a pack's bytes, so that a changed cooker never reuses a cached pack.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

const SOURCES: &[&str] = &[
    "src",
    "fonts",
    "../hal/src/color.rs",
    "../hal/src/image.rs",
    "../hal/src/list/material.rs",
    "../hal/src/list/view.rs",
    "../hal/src/mesh",
    "../hal/src/texture",
    "../scene/src/pack",
    "../scene/src/painter/art.rs",
    "../sim/src/math.rs",
    "../sim/src/sites.rs",
    "../sim/src/skeleton.rs",
    "../sim/src/world",
];

fn main() -> std::io::Result<()> {
    let mut hasher = DefaultHasher::new();
    env!("CARGO_PKG_VERSION").hash(&mut hasher);
    // A published crate has no neighbours, and there its version stands for them.
    for source in SOURCES.iter().map(Path::new).filter(|source| source.exists()) {
        println!("cargo::rerun-if-changed={}", source.display());
        hash(source, &mut hasher)?;
    }
    println!("cargo::rustc-env=GRAPNEL_COOKER={:016x}", hasher.finish());
    Ok(())
}

fn hash(path: &Path, hasher: &mut DefaultHasher) -> std::io::Result<()> {
    if path.is_file() {
        std::fs::read(path)?.hash(hasher);
        return Ok(());
    }
    let mut inside = path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    inside.sort();
    inside.iter().try_for_each(|path| hash(path, hasher))
}
