//! Shell fur: one mesh drawn again and again, swollen further and cut out more each time.

mod coat;
mod comb;
mod groom;
mod in_view;
mod motion;
mod strands;

use alloc::vec::Vec;

use grapnel_hal::*;

use self::coat::Coat;
pub(super) use self::comb::Stroke;
use self::comb::{CombMap, VertexBuffers};
pub use self::groom::{Groom, GroomError};
use self::in_view::{InView, PosedCoat};
use self::motion::FurInstances;
use self::strands::SHELLS;
use super::body::{self, Body, SkinnedDraw};
use super::job::{Job, Jobs};
use super::writer::{Item, ListWriter, indexed_format, load_of};
use crate::Load;
use crate::math::min;

/// Fur on skinned models, in their own colours: clumped strands with dark roots, whose tips lag behind the motion.
/// [`LookRenderer::set_fur_lengths`](super::LookRenderer::set_fur_lengths) sets its length part by part, and
/// [`LookRenderer::comb`](super::LookRenderer::comb) strokes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fur {
    /// The most cut-out layers: 8, 16 or 24. A model that looks small has fewer, and so do all while frames are late.
    pub layers: u32,
    /// The usual length: that on a model's thickest part, as a share of the part's radius.
    pub length: f32,
}

impl Default for Fur {
    fn default() -> Self {
        Self { layers: 16, length: 0.46 }
    }
}

/// The numbers of layers that a model may have.
const LAYERS: [u32; 4] = [24, 16, 8, 4];
/// More layers than this in a pixel's length of fur would not show.
const LAYERS_PER_PIXEL: f32 = 4.0;
/// Fur is darker than what it grows on, for its roots, so its light is raised by this much.
const SHEEN: f32 = 1.32;

/// The fur that a model is to get.
pub(super) struct FurSpec<'a> {
    pub fur: Fur,
    /// For each bone, a multiple of the usual length.
    pub parts: Option<&'a Vec<f32>>,
    pub limit: Option<Load>,
}

/// A coat on the device.
struct UploadedCoat {
    id: MeshId,
    coat: Coat,
    map: CombMap,
    buffers: VertexBuffers,
    in_view: InView,
}

/// The page of strands.
#[derive(Default)]
enum Page {
    #[default]
    NotBegun,
    Begun(Job<Texture>),
    Made(Texture),
}

#[derive(Default)]
pub(super) struct FurBuilder {
    /// This frame's stroke of the comb.
    stroke: Option<Stroke>,
    page: Page,
    /// The page through a palette for each height.
    shells: Vec<TextureId>,
    /// `None` for a model that is bare all over.
    coats: Slots<Mesh, Option<UploadedCoat>>,
    growing: Jobs<Option<Coat>>,
    instances: FurInstances,
    seconds: f32,
}

impl FurBuilder {
    pub fn begin_frame(&mut self, seconds: f32, stroke: Option<Stroke>) {
        self.instances.begin_frame(seconds - self.seconds);
        (self.seconds, self.stroke) = (seconds, stroke);
    }

    /// Goes on making the shells' textures, and says whether all are there.
    fn prepare_shells(&mut self, out: &mut ListWriter) -> Result<bool> {
        while self.shells.len() < SHELLS as usize && !out.allowance.is_spent() {
            match &mut self.page {
                Page::NotBegun => {
                    self.page =
                        Page::Begun(Job::new(strands::page(indexed_format(out.device.capabilities()))));
                }
                Page::Begun(job) => {
                    if let Some(page) = job.advance(&mut out.allowance) {
                        self.page = Page::Made(page);
                    }
                }
                Page::Made(page) => {
                    out.allowance.take();
                    self.shells.push(out.texture(strands::shell(page, self.shells.len() as u32))?);
                }
            }
        }
        Ok(self.shells.len() == SHELLS as usize)
    }

    /// Goes on making what a live mesh needs, and says whether all of it is there.
    pub fn prepare(
        &mut self,
        spec: &FurSpec,
        (mesh, material): (MeshId, Material),
        body: &Body,
        out: &mut ListWriter,
    ) -> Result<bool> {
        if self.coats.get(mesh).is_some() {
            return Ok(true);
        } else if !self.prepare_shells(out)? {
            return Ok(false);
        }
        let begin = || Coat::grow(spec, mesh, material, body, out.device);
        let uploaded = match self.growing.advance(mesh, &mut out.allowance, begin) {
            None => return Ok(false),
            Some(None) => None,
            Some(Some(coat)) => {
                let (map, buffers) = Default::default();
                let in_view = InView::new(&coat.mesh);
                Some(UploadedCoat { id: out.mesh(coat.mesh.clone())?, coat, map, buffers, in_view })
            }
        };
        self.coats.insert(mesh, uploaded);
        Ok(true)
    }

    /// Once a model has what it needs, moves its fur and gives it as many layers as fit in `room`.
    pub fn plan(
        &mut self,
        spec: &FurSpec,
        skinned: &mut SkinnedDraw,
        body: &Body,
        room: &mut Load,
        out: &mut ListWriter,
    ) -> Result<()> {
        let pixels = coat::longest(spec, body) * skinned.pixels_per_step;
        let mut choices = LAYERS.into_iter().filter(|&layers| layers <= spec.fur.layers);
        let Some(most) = choices.find(|&layers| layers as f32 <= pixels * LAYERS_PER_PIXEL) else {
            return Ok(());
        };
        if !self.prepare(spec, (skinned.mesh, skinned.material), body, out)? {
            return Ok(());
        }
        let Some(UploadedCoat { id, coat, map, buffers, in_view }) = &mut self.coats[skinned.mesh] else {
            return Ok(());
        };
        let one = load_of(&coat.mesh);
        let load = |layers: u32| Load { triangles: one.triangles * layers, draws: one.draws * layers };
        let fits = |&layers: &u32| layers <= most && load(layers).fits(*room);
        let Some(layers) = LAYERS.into_iter().find(fits) else { return Ok(()) };
        let bones = &out.list[skinned.bones];
        let Some(slot) = self.instances.follow(skinned, body, coat, bones) else { return Ok(()) };
        (skinned.layers, skinned.slot, *room) = (layers, slot, room.less(load(layers)));

        if let Some(stroke) = &self.stroke {
            map.stroke(stroke, (&coat.mesh, &[]), (&skinned.view, skinned.to_eye), bones, self.seconds);
        }
        if map.has_moved(self.seconds) {
            let vertices = coat.mesh.decoded_vertices().enumerate();
            let normals = vertices.map(|(index, vertex)| map.bent(index, vertex.normal, None, self.seconds));
            let mesh = match map.is_combed() {
                true => {
                    buffers.changed(&coat.mesh, |bytes| body::write_normals(coat.mesh.layout, bytes, normals))
                }
                false => coat.mesh.clone(),
            };
            out.device.update_mesh(*id, mesh)?;
        }
        let is_near = skinned.pixels() > skinned.view.viewport.height as f32;
        if let Some(mesh) = out.device.mesh(*id).filter(|_| is_near && out.features.contains(Features::PICKS))
        {
            let posed = PosedCoat { mesh, swell: coat.swell, bones: &out.list.bones[skinned.bones.range()] };
            let shown = in_view.pick(&posed, self.instances.lags(slot), &skinned.view);
            skinned.fur_picks = Some(Span::append(&mut out.list.picks, shown));
        }
        Ok(())
    }

    /// Draws the layers of fur, if it has been given any.
    pub fn draw(&self, skinned: &SkinnedDraw, out: &mut ListWriter) {
        let Some(Some(UploadedCoat { id, coat, .. })) =
            self.coats.get(skinned.mesh).filter(|_| skinned.layers > 0)
        else {
            return;
        };
        // A morph can move the coat into view.
        let picks = skinned.fur_picks.filter(|_| out.morphed.is_none());
        if picks.is_some_and(|picks| picks.count == 0) {
            return;
        }
        let mut light = skinned.light;
        let [first, second] = &mut light.beams;
        for color in [&mut light.ambient, &mut first.color, &mut second.color] {
            *color = color.map(|channel| min(channel * SHEEN, 1.0));
        }
        let cull = if skinned.material.cull == Cull::Front { Cull::Front } else { Cull::Back };
        out.list.label_like(&Shape::Skinned { mesh: skinned.mesh, light, bones: skinned.bones }, Some("fur"));
        for layer in 0..skinned.layers {
            let shell = (layer * 2 + u32::from(layer > 0)) * SHELLS / (skinned.layers * 2);
            let height = (shell + 1) as f32 / SHELLS as f32;
            let bones = motion::lagged(out.list, skinned.bones, self.instances.lags(skinned.slot), height);
            let material = Material {
                cull,
                hazed: skinned.material.hazed,
                ..Material::textured(self.shells[shell as usize]).with_blend(Blend::CutOut)
            };
            let style = Style { swell: coat.swell * height, ..Style::PLAIN };
            out.draw(&Item { picks, ..Item::skinned(style, material, *id, light, bones) });
        }
    }
}
