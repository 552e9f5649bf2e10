//! Three bands of light with a rim, and ink lines.

use alloc::vec::Vec;

use glam::Vec3;
use grapnel_hal::*;

use super::body::{self, Body, SkinnedDraw};
use super::job::{Job, Jobs, alone, pause, skip_frame};
use super::writer::{Item, ListWriter, even_light, load_of};
use crate::Load;
use crate::math::{max, min};

/// Skinned models in three bands of light with a bright rim, outlined by the back of a swollen copy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Toon {
    /// The width of the line, in thousandths of the screen's height; 0 for none. A small model's is thinner.
    pub ink: f32,
}

impl Default for Toon {
    fn default() -> Self {
        Self { ink: 4.2 }
    }
}

impl Toon {
    pub(super) fn ink_pixels(&self, target: Size, skinned: &SkinnedDraw) -> f32 {
        min(self.ink * target.height as f32 / 1000.0, skinned.pixels() * self.ink / 400.0)
    }
}

/// What a model's colours are multiplied by in the shade, in the half light and in the light.
const BANDS: [Vec3; 3] = [Vec3::new(0.5, 0.48, 0.66), Vec3::new(0.76, 0.73, 0.82), Vec3::ONE];
/// The cosines toward the light at which the second and the third band begin.
const THRESHOLDS: [f32; 2] = [0.05, 0.5];
/// The rim lies where the cosine toward the eye is under this, and the one toward the light is over the first.
const RIM: [f32; 2] = [-0.3, 0.3];
const RIM_COLOR: Vec3 = Vec3::new(1.0, 0.97, 0.88);
/// The light band's level in the ramp, which leaves room above it for the rim.
const HEADROOM: f32 = 0.62;
/// The light on an ink line. It takes its hue from what it outlines.
const INK: Vec3 = Vec3::new(0.085, 0.06, 0.09);
/// A line is at most this share of its model's size, and is left out under this many pixels.
const WIDEST: f32 = 0.03;
const THINNEST: f32 = 0.3;

#[derive(Clone, Copy)]
struct Meshes {
    /// What is shaded.
    skin: MeshId,
    /// What is swollen.
    hull: MeshId,
}

#[derive(Default)]
pub(super) struct ToonBuilder {
    /// The ramp that multiplies a model's colours, and the one that is blended over a textured model.
    ramps: Vec<TextureId>,
    meshes: Slots<Mesh, Meshes>,
    smoothing: Jobs<Option<(Mesh, bool)>>,
}

impl ToonBuilder {
    /// Goes on making what a live mesh needs, and says whether all of it is there.
    pub fn prepare(&mut self, mesh: MeshId, out: &mut ListWriter) -> Result<bool> {
        for texel in [multiplying, covering].into_iter().skip(self.ramps.len()) {
            if !out.allowance.take_frame() {
                return Ok(false);
            }
            self.ramps.push(out.picture(ramp(texel))?);
        }
        if self.meshes.get(mesh).is_some() {
            return Ok(true);
        }
        let source = out.device.mesh(mesh).expect("a measured mesh is live");
        let begin = || Job::new(smoothed(source.clone()));
        let meshes = match self.smoothing.advance(mesh, &mut out.allowance, begin) {
            None => return Ok(false),
            Some(None) => Meshes { skin: mesh, hull: mesh },
            Some(Some((smooth, is_faceted))) => {
                let hull = out.mesh(smooth)?;
                Meshes { skin: if is_faceted { hull } else { mesh }, hull }
            }
        };
        self.meshes.insert(mesh, meshes);
        // A frame that has uploaded a mesh has no time to draw it too.
        Ok(!out.allowance.is_spent())
    }

    /// Once a model has what it needs, gives it as many of its two extra draws as fit in `room`.
    pub fn plan(
        &mut self,
        pixels: f32,
        skinned: &mut SkinnedDraw,
        body: &Body,
        room: &mut Load,
        out: &mut ListWriter,
    ) -> Result<()> {
        if !self.prepare(skinned.mesh, out)? {
            return Ok(());
        }
        let load = load_of(out.device.mesh(skinned.mesh).expect("a found draw's mesh is live"));
        let mut afford = || load.fits(*room).then(|| *room = room.less(load)).is_some();
        skinned.is_toon = true;
        skinned.has_band_pass = skinned.material.texture.is_some() && afford();
        let steps = min(max(pixels, 0.0) / skinned.pixels_per_step, WIDEST * body.size);
        if steps * skinned.pixels_per_step >= THINNEST && afford() {
            skinned.ink = min(steps / 127.0, 256.0);
        }
        Ok(())
    }

    pub fn draw(&self, item: &Item, skinned: &SkinnedDraw, out: &mut ListWriter) {
        let (&[multiplying, covering], Meshes { skin, hull }) = (&self.ramps[..], self.meshes[skinned.mesh])
        else {
            return out.draw(item);
        };
        let (material, Light { ambient, beams }) = (item.draw.material, skinned.light);
        let key = beams.iter().map(|beam| beam.direction * beam.color.dot(Post::LUMA)).sum::<Vec3>();
        let directions = [key.normalize_or(Vec3::Y), skinned.to_eye];
        let lit = ambient + (beams[0].color + beams[1].color) * 0.8;
        let skin = |style, material, light| Item {
            picks: item.picks,
            ..Item::skinned(style, material, skin, even_light(light, directions), skinned.bones)
        };
        let ramped = Style { ramp: true, ..Style::PLAIN };
        let ramp = |texture| Material {
            texture: Some(texture),
            filter: Filter::Bilinear,
            wrap: [Wrap::Clamp; 2],
            ..material
        };
        if material.texture.is_none() {
            out.draw(&skin(ramped, ramp(multiplying), lit / HEADROOM));
        } else if !skinned.has_band_pass {
            out.draw(item);
        } else {
            // A draw has one texture, so the bands go over the model. Both draws must be posed alike.
            let under = skin(Style::PLAIN, material, lit);
            if out.features.contains(Features::RAMP) {
                out.draw(&under)
            } else {
                out.draw_posed(&under)
            }
            out.draw(&skin(ramped, ramp(covering).with_blend(Blend::Blended), lit));
        }
        if skinned.ink > 0.0 {
            let cull = if material.cull == Cull::Front { Cull::Back } else { Cull::Front };
            let (swollen, light) =
                (Style { swell: skinned.ink, ..Style::PLAIN }, even_light(INK, directions));
            out.draw(&Item::skinned(swollen, Material { cull, ..material }, hull, light, skinned.bones));
        }
    }
}

/// A ramp, from the texel for each band or for the rim. U is the cosine toward the light and V toward the eye.
fn ramp(texel: fn(Option<Vec3>) -> Color) -> Image {
    const SIDE: u32 = 64;
    let cosine = |at: u32| (2 * at + 1) as f32 / SIDE as f32 - 1.0;
    let band = |light: f32| BANDS[THRESHOLDS.iter().filter(|&&threshold| light > threshold).count()];
    let (bands, rim): (Vec<Color>, _) =
        ((0..SIDE).map(|x| texel(Some(band(cosine(x))))).collect(), texel(None));
    Image::from_fn(Size::new(SIDE, SIDE), |x, y| {
        if cosine(x) < RIM[0] || cosine(y) > RIM[1] { bands[x as usize] } else { rim }
    })
}

fn multiplying(band: Option<Vec3>) -> Color {
    Color::from_vec4(band.map_or(RIM_COLOR, |band| band * HEADROOM).extend(1.0))
}

/// Blended over a middling colour, this has the effect of [`multiplying`].
fn covering(band: Option<Vec3>) -> Color {
    let Some(band) = band else { return Color::from_vec4(RIM_COLOR.extend(0.45)) };
    let alpha = 1.0 - band.min_element();
    Color::from_vec4(((band - band.min_element()) * (0.45 / max(alpha, 0.01))).extend(alpha))
}

/// A mesh with welded normals, and whether the original is all flat faces; `None` if it has hardly any creases.
async fn smoothed(mesh: Mesh) -> Option<(Mesh, bool)> {
    let (vertices, indices) = alone(|| mesh.decode()).await;
    let normals = body::welded_normals(&vertices).await;
    let mut bytes = Bytes::copy_of(&mesh.vertices);
    let mut creased = 0;
    let stored = bytes.get_mut()?.chunks_mut(192 * mesh.layout.stride());
    for ((vertices, normals), stored) in vertices.chunks(192).zip(normals.chunks(192)).zip(stored) {
        let pairs = vertices.iter().zip(normals);
        creased += pairs.filter(|(vertex, welded)| body::normal(vertex).dot(**welded) < 0.95).count();
        body::write_normals(mesh.layout, stored, normals.iter().copied().map(body::packed_normal));
        pause().await;
    }
    if creased * 50 <= vertices.len() {
        return None;
    }
    let is_flat = |triangle: &&[u16; 3]| {
        let [a, b, c] = triangle.map(|index| vertices[usize::from(index)].normal);
        a == b && b == c
    };
    let is_faceted = indices.as_chunks().0.iter().filter(is_flat).count() * 3 > indices.len() * 9 / 10;
    skip_frame().await;
    Some((Mesh { vertices: bytes, ..mesh }, is_faceted))
}
