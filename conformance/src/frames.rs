//! Frames made on a device: the captures go out as files, and its pictures come back as files.

use std::io::ErrorKind;
use std::path::Path;

use grapnel_hal::{Capabilities, Capture, Image, Size};

use crate::suite::Stop;
use crate::{Observer, Run, Suite};

/// Reads a `.raw` frame: its width and height as little-endian `u32`s, then RGBA rows from the top.
pub fn decode_raw(bytes: &[u8]) -> Result<Image, String> {
    let (header, pixels) =
        bytes.split_first_chunk::<8>().ok_or("it is too short to hold a width and height")?;
    let [width, height] = bytemuck::cast::<_, [[u8; 4]; 2]>(*header).map(u32::from_le_bytes);
    let size = Size::new(width, height);
    Image::from_bytes(size, pixels)
        .ok_or_else(|| format!("{} bytes are not a picture of {size}", pixels.len()))
}

/// The bytes of a `.raw` frame.
pub fn encode_raw(picture: &Image) -> Vec<u8> {
    let Size { width, height } = picture.size();
    [&width.to_le_bytes(), &height.to_le_bytes(), picture.bytes()].concat()
}

impl Suite {
    /// Judges a folder in which a device has written `STEM.raw` or `STEM.err` for each case that it supports.
    /// Where `STEM.cap` is there too, the reference draws that, since it is what the device was given.
    pub fn judge_frames(
        &self,
        backend: &str,
        capabilities: &Capabilities,
        folder: &Path,
        observer: Observer,
    ) -> Run {
        self.judge_all(backend, capabilities, observer, |trial| {
            let [cap, raw, err] = ["cap", "raw", "err"].map(|kind| format!("{}.{kind}", trial.case.stem()));
            let read = |name: &str| match std::fs::read(folder.join(name)) {
                Ok(bytes) => Ok(Some(bytes)),
                Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
                Err(error) => Err(Stop::Failed(format!("{name}: {error}"))),
            };
            let capture = match read(&cap)? {
                Some(bytes) => {
                    Capture::decode(&bytes).map_err(|error| Stop::Failed(format!("{cap}: {error}")))?
                }
                None => trial.record(capabilities)?,
            };
            let result = match (read(&err)?, read(&raw)?) {
                (Some(text), _) => {
                    let text = String::from_utf8_lossy(&text);
                    // How `Error::Exhausted` begins.
                    if text.starts_with("out of ") {
                        trial.excuse(text.trim())?;
                    }
                    Err(format!("{err}: {:.500}", text.trim()))
                }
                (None, Some(bytes)) => decode_raw(&bytes).map_err(|cause| format!("{raw}: {cause}")),
                (None, None) => Err(format!("the device wrote neither {raw} nor {err}")),
            };
            trial.judge(&capture, result)
        })
    }
}
