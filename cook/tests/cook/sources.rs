//! What the cooker's hash covers.

use std::path::Path;

fn manifest(path: &str) -> toml::Table {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap().parse().unwrap()
}

#[test]
fn the_hash_covers_every_crate_of_the_workspace_that_the_cooker_uses() {
    let hashed: Vec<_> = env!("GRAPNEL_COOKER_SOURCES").split(' ').collect();
    let workspace = manifest("../Cargo.toml");
    let mut folders = vec![String::new()];
    while let Some(folder) = folders.pop() {
        assert!(hashed.contains(&format!("{folder}src").as_str()), "build.rs leaves out {folder}src");
        for name in manifest(&format!("{folder}Cargo.toml"))["dependencies"].as_table().unwrap().keys() {
            let path = workspace["workspace"]["dependencies"].get(name).and_then(|entry| entry.get("path"));
            folders.extend(path.map(|path| format!("../{}/", path.as_str().unwrap())));
        }
    }
}
