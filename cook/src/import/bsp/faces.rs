//! A face's outline, and the texture and light on it.

use glam::{DVec2, DVec3, DVec4, Vec3};
use goldsrc_rs::bsp::{Face, Level, TextureInfo};
use goldsrc_rs::common::Vec3f;

use crate::import::{Result, item};

/// Texels between the samples of a lightmap.
const LUXEL: f64 = 16.0;
/// No map compiler places anything farther from the origin.
pub const REACH: f64 = 131_072.0;
const MOST_CORNERS: u16 = 256;

pub fn vector(stored: &Vec3f) -> DVec3 {
    stored.map(|part| f64::from(part.get())).into()
}

/// Its corners in map units, counter-clockwise.
pub fn outline(level: &Level, face: &Face) -> Result<Vec<DVec3>> {
    if face.surfedges_num.get() > MOST_CORNERS {
        return Err(format!("a face has more than {MOST_CORNERS} corners"));
    }
    let corner = |offset: u16| {
        let edge =
            item(level.surfedges, face.first_surfedge_id.get() as usize + usize::from(offset), "face edge")?
                .get();
        let vertex = item(level.edges, edge.unsigned_abs() as usize, "edge")?[usize::from(edge < 0)].get();
        let corner = vector(item(level.vertices, vertex.into(), "vertex")?);
        let near = corner.abs().cmple(DVec3::splat(REACH)).all();
        near.then_some(corner)
            .ok_or_else(|| format!("vertex {vertex} is not within {REACH} units of the origin"))
    };
    (0..face.surfedges_num.get()).rev().map(corner).collect()
}

/// A light that tells walls, floors and ceilings apart in a map that has none.
pub fn by_slope(outline: &[DVec3]) -> f32 {
    let fan = (2..outline.len()).map(|i| (outline[i - 1] - outline[0]).cross(outline[i] - outline[0]));
    (100.0 + fan.sum::<DVec3>().normalize_or_zero().dot(DVec3::new(20.0, 10.0, 36.0))) as f32
}

/// From map units to texels.
pub struct Projection([DVec4; 2]);

impl Projection {
    pub fn new(info: &TextureInfo) -> Self {
        Self([
            vector(&info.s).extend(info.s_shift.get().into()),
            vector(&info.t).extend(info.t_shift.get().into()),
        ])
    }

    pub fn texel(&self, point: DVec3) -> DVec2 {
        self.0.map(|axis| axis.dot(point.extend(1.0))).into()
    }
}

/// All of a map's light samples.
pub struct Lighting<'a> {
    pub samples: &'a [u8],
    /// Bytes in a sample: one for grey, three for colour.
    pub channels: usize,
    /// Bytes of `samples` for each step of a face's offset; three for a `.lit` file.
    pub stretch: usize,
    /// The styles of the lights that start switched off.
    pub off: Vec<u8>,
}

/// One face's light, with a layer for each style that is on.
pub struct Lightmap<'a> {
    layers: Vec<&'a [u8]>,
    channels: usize,
    corner: DVec2,
    size: DVec2,
}

impl<'a> Lighting<'a> {
    /// `None` if the face's samples lie outside the lump.
    pub fn of(&self, face: &Face, outline: &[DVec3], projection: &Projection) -> Option<Lightmap<'a>> {
        // The compilers round to single precision here, which decides the size of the lightmap.
        let luxels = || outline.iter().map(|&corner| projection.texel(corner).as_vec2().as_dvec2() / LUXEL);
        let corner = luxels().reduce(DVec2::min)?.floor();
        let size = luxels().reduce(DVec2::max)?.ceil() - corner + 1.0;
        (size.cmple(DVec2::splat(4096.0)).all()).then_some(())?;
        let (len, offset) = (size.element_product() as usize * self.channels, face.lightmap_offset.get());
        let styles = face.lighting_styles.iter().take_while(|&&style| style != 255 && offset != u32::MAX);
        let layers = (styles.enumerate().filter(|(_, style)| !self.off.contains(style)))
            .map(|(layer, _)| self.samples.get(offset as usize * self.stretch + layer * len..)?.get(..len));
        Some(Lightmap { layers: layers.collect::<Option<_>>()?, channels: self.channels, corner, size })
    }
}

impl Lightmap<'_> {
    /// The light at a texel, where 128 shows the texture as it is.
    pub fn sample(&self, texel: DVec2) -> Vec3 {
        let at = (texel / LUXEL - self.corner).min(self.size - 1.0).max(DVec2::ZERO);
        let luxel = |x: f64, y: f64| -> Vec3 {
            let first = (y * self.size.x + x) as usize * self.channels;
            let color = |layer: &&[u8]| {
                Vec3::from([0, 1, 2].map(|channel| f32::from(layer[first + channel % self.channels])))
            };
            self.layers.iter().map(color).sum()
        };
        let (low, high, share) = (at.floor(), at.ceil(), at.fract().as_vec2());
        let row = |y: f64| luxel(low.x, y).lerp(luxel(high.x, y), share.x);
        row(low.y).lerp(row(high.y), share.y)
    }
}
