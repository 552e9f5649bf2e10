//! Reads the fonts of release 0.1.0, in which each sheet is a texture that is already laid out.

use alloc::vec::Vec;

use grapnel_hal::{Limits, Size, Texture};
use serde::Deserialize;

use super::{Compressed, FaceMetrics, Font, Glyph, Ink, Sheet, Style};

#[derive(Deserialize)]
struct OldSheet {
    scale: f32,
    texture: Texture,
    glyphs: [Vec<OldGlyph>; Style::ALL.len()],
    _dots: Vec<OldTile>,
}

#[derive(Deserialize)]
struct OldGlyph {
    character: char,
    tile: OldTile,
    offset: [i16; 2],
    advance: u16,
}

/// It includes a clear border of one texel.
#[derive(Deserialize)]
struct OldTile {
    corner: [u16; 2],
    size: [u16; 2],
}

pub(super) fn decode(bytes: &[u8]) -> Option<Font> {
    let sheets: Vec<OldSheet> = postcard::from_bytes(bytes).ok()?;
    let sheets = sheets.iter().map(convert).collect::<Option<_>>()?;
    Some(Font { faces: Style::ALL.map(FaceMetrics::of).into(), sheets, outlines: Compressed::plain(&[])? })
}

fn convert(old: &OldSheet) -> Option<Sheet> {
    old.texture.validate(&Limits::MAX).ok()?;
    let image = &old.texture.decode()[0];
    let mut glyphs = Vec::new();
    let mut texels = 0;
    for (face, old_glyphs) in (0..).zip(&old.glyphs) {
        for OldGlyph { character, tile, offset, advance } in old_glyphs {
            let size = tile.size.map(|side| side.saturating_sub(2));
            let [left, top] = tile.corner.map(|start| u32::from(start) + 1);
            let inside = Size::new(size[0].into(), size[1].into());
            texels = inside.area().saturating_add(texels);
            if !Size::new(left + inside.width, top + inside.height).fits(image.size())
                || texels > image.size().area()
            {
                return None;
            }
            let row = |y| (left..left + inside.width).map(move |x| image[(x, y)].a);
            let ink = Ink::Coverage((top..top + inside.height).flat_map(row).collect());
            let offset = offset.map(|start| start.saturating_add(1));
            glyphs.push(Glyph { face, character: *character, offset, advance: *advance, size, ink });
        }
    }
    Some(Sheet { scale: old.scale, glyphs: Compressed::plain(&glyphs)? })
}
