//! For build scripts: hashes a crate's version with the files that decide what it cooks.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

/// Gives the crate the hash as the environment variable `name`, and has it built again when a source changes.
pub fn export(name: &str, sources: &[&str]) -> std::io::Result<()> {
    let mut hasher = DefaultHasher::new();
    env!("CARGO_PKG_VERSION").hash(&mut hasher);
    // A published crate has no neighbours, and there its version stands for them.
    for source in sources.iter().map(Path::new).filter(|source| source.exists()) {
        println!("cargo::rerun-if-changed={}", source.display());
        hash(source, &mut hasher)?;
    }
    println!("cargo::rustc-env={name}={:016x}", hasher.finish());
    Ok(())
}

fn hash(path: &Path, hasher: &mut DefaultHasher) -> std::io::Result<()> {
    path.file_name().hash(hasher);
    if path.is_file() {
        std::fs::read(path)?.hash(hasher);
        return Ok(());
    }
    let mut inside = path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    // Editors keep their swap files and locks under hidden names.
    inside.retain(|path| !path.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b"."));
    inside.sort();
    inside.iter().try_for_each(|path| hash(path, hasher))
}
