//! The data of the debugger's page.

use base64::Engine;
use grapnel_hal::Color;
use serde_json::{Value, json};

use super::layer::Pixel;
use super::{Inspection, Listing, commands};
use crate::report::texture_url;
use crate::{Page, ReportFile};

/// A float, rounded to lose its lowest byte, which is mostly noise and would not compress.
fn shortened(value: f32) -> u32 {
    value.to_bits().saturating_add(0x80) & !0xff
}

/// A column of words, as `column` in `layers.js` reads it: the lowest byte of each, then the next and so on, each
/// less the same byte of the word before; deflated, in a `data:` address.
fn column(words: impl Iterator<Item = u32>) -> String {
    let words: Vec<_> = words.map(u32::to_le_bytes).collect();
    let mut planes = Vec::with_capacity(words.len() * 4);
    for byte in 0..4 {
        let mut previous = 0u8;
        planes.extend(
            words.iter().map(|word| word[byte].wrapping_sub(std::mem::replace(&mut previous, word[byte]))),
        );
    }
    let deflated = miniz_oxide::deflate::compress_to_vec_zlib(&planes, 1);
    format!("data:;base64,{}", base64::prelude::BASE64_STANDARD.encode(deflated))
}

/// Red, green and blue, under a byte that says whether the pixel passed the depth test (1) and was written (2).
fn color_word(pixel: &Pixel) -> u32 {
    let outcome = u8::from(pixel.passed) | u8::from(pixel.color.is_some()) << 1;
    u32::from_le_bytes(pixel.color.unwrap_or(Color::BLACK).with_alpha(outcome).to_array())
}

impl Inspection {
    /// The page, headed with `name`. It has a tab for each backend's listing, or for why there is none.
    pub fn page(&self, name: &str, listings: &[(&str, Result<Listing, String>)]) -> ReportFile {
        let pixels = || self.layers.iter().flat_map(|layer| &layer.pixels);
        let corners = || self.layers.iter().flat_map(|layer| layer.triangles.as_flattened());
        let screens = commands::passes(&self.frame.list).map(|(range, pass)| {
            json!({
                "name": commands::screen_name(pass.target.screen),
                "first": range.start,
                "last": range.end - 1,
                "size": pass.target.size,
                "multisample": pass.target.multisample,
                "canvas": pass.canvas,
            })
        });
        let mut data = self.to_json();
        data["name"] = name.into();
        data["screens"] = screens.collect();
        data["textures"] =
            self.textures().into_values().filter_map(|index| self.texture_json(index)).collect();
        data["listings"] = listings_json(listings);
        data["layers"] = json!({
            "pixels": self.layers.iter().map(|layer| layer.pixels.len()).collect::<Vec<_>>(),
            "places": column(pixels().map(|pixel| pixel.place)),
            "colors": column(pixels().map(color_word)),
            "depths": column(pixels().map(|pixel| shortened(pixel.depth) | u32::from(pixel.covered))),
            "corners": [
                column(corners().map(|corner| (corner.x * 16.0) as i32 as u32)),
                column(corners().map(|corner| (corner.y * 16.0) as i32 as u32)),
                column(corners().map(|corner| shortened(corner.z))),
            ],
        });
        Page::Inspect.file(&data)
    }

    fn texture_json(&self, index: usize) -> Option<Value> {
        let (id, texture) = self.frame.texture(index)?;
        let level = |image| json!({ "picture": texture_url(image), "size": image.size() });
        Some(json!({
            "name": format!("{id:?}"),
            "format": texture.format,
            "bytes": self.commands[index].texture_bytes,
            "levels": texture.decode().iter().map(level).collect::<Vec<_>>(),
            "palette": texture.colors().iter().map(Color::to_string).collect::<Vec<_>>(),
        }))
    }
}

/// Backends whose listings are the same share one.
fn listings_json(listings: &[(&str, Result<Listing, String>)]) -> Value {
    let shared = listings.chunk_by(|(_, one), (_, next)| one.is_ok() && one == next);
    let tabs = shared.map(|backends| {
        let names: Vec<_> = backends.iter().map(|(name, _)| *name).collect();
        let listing = &backends[0].1;
        let lines = listing.iter().flat_map(|listing| &listing.lines);
        json!({
            "backend": names.join(", "),
            "error": listing.as_ref().err(),
            "lines": lines.map(|line| json!([line.command, line.word, line.name, line.fields])).collect::<Value>(),
        })
    });
    tabs.collect()
}
