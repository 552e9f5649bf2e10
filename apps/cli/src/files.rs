//! Reading and writing files, with errors that name them.

use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::{Context, Result};
use grapnel_hal::{Capture, Image, Size};

pub fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Writes all of `bytes` or leaves the old file as it was. Missing folders are created.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let attempt = || -> Result<()> {
        let folder = std::path::absolute(path)?.parent().context("it is not a file")?.to_owned();
        std::fs::create_dir_all(&folder)?;
        // `make_in` keeps the usual permissions, where a plain temporary file is private.
        let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(path).map_err(|failure| failure.error)?;
        Ok(())
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

pub fn read_image(path: &Path) -> Result<Image> {
    let decoded =
        image::load_from_memory(&read(path)?).with_context(|| path.display().to_string())?.into_rgba8();
    Ok(Image::from_fn(Size::new(decoded.width(), decoded.height()), |x, y| decoded[(x, y)].0.into()))
}

pub fn write_png(path: &Path, picture: &Image) -> Result<()> {
    let (Size { width, height }, mut png) = (picture.size(), Cursor::new(Vec::new()));
    let (color, format) = (image::ColorType::Rgba8, image::ImageFormat::Png);
    image::write_buffer_with_format(&mut png, picture.bytes(), width, height, color, format)?;
    write(path, png.get_ref())
}

pub fn read_capture(path: &Path) -> Result<Capture> {
    Capture::decode(&read(path)?).with_context(|| path.display().to_string())
}
