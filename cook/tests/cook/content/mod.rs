//! A game's content: its manifest, its markers, its shapes and its cache.

mod cache;
mod manifest;
mod markers;
mod shapes;

use std::fs;
use std::path::Path;

use grapnel_cook::{Content, Profile};
use grapnel_scene::Pack;
use tempfile::TempDir;

use crate::importing::gltf::square;

fn psp() -> Profile {
    Profile::named("psp").unwrap()
}

fn cook(content: &Content) -> Result<Pack, String> {
    content.cook(&psp(), &|_| ()).map(|cooked| cooked.pack).map_err(|error| error.to_string())
}

fn write(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

/// A folder with a source of each kind. `art/Square.gltf` keeps its corners in `art/square.bin`.
fn sources() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let (mut document, buffer) = square();
    document["buffers"][0]["uri"] = "square.bin".into();
    write(folder.path(), "art/Square.gltf", document.to_string());
    write(folder.path(), "art/square.bin", buffer);
    image::RgbaImage::from_pixel(12, 5, [255, 0, 0, 255].into())
        .save(folder.path().join("Cœur rouge.png"))
        .unwrap();
    write(folder.path(), "loop.ogg", include_bytes!("../loop.ogg"));
    write(folder.path(), "Inter.otf", include_bytes!("../../../fonts/Inter-SemiBold.otf"));
    write(folder.path(), "words.txt", "\u{feff}Été\r\n");
    folder
}
