//! Shell fur: one mesh drawn again and again, swollen further and cut out more each time.

mod coat;
mod comb;
mod motion;
mod strands;

use alloc::vec::Vec;

use glam::Affine3;
use grapnel_hal::*;

use self::coat::Coat;
use self::comb::CombMap;
pub(super) use self::comb::Stroke;
use self::motion::Wearers;
use self::strands::SHELLS;
use super::body::{Body, Figure};
use super::workshop::{Item, Workshop, load_of};
use crate::Load;
use crate::math::min;

/// Fur on skinned models, in their own colours: clumped strands with dark roots, whose tips lag behind the motion.
/// [`Stylist::groom`](super::Stylist::groom) sets its length part by part, and
/// [`Stylist::comb`](super::Stylist::comb) strokes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fur {
    /// The most cut-out layers: 8, 16 or 24. A figure that looks small has fewer, and so do all while frames are late.
    pub layers: u32,
    /// The usual length: that on a model's thickest part, as a share of the part's radius.
    pub length: f32,
}

impl Default for Fur {
    fn default() -> Self {
        Self { layers: 16, length: 0.46 }
    }
}

/// The numbers of layers that a figure may have.
const LAYERS: [u32; 4] = [24, 16, 8, 4];
/// More layers than this in a pixel's length of fur would not show.
const LAYERS_PER_PIXEL: f32 = 4.0;
/// Fur is darker than what it grows on, for its roots, so its light is raised by this much.
const SHEEN: f32 = 1.32;

/// What a figure is to be dressed in.
pub(super) struct Order<'a> {
    pub fur: Fur,
    /// For each bone, a multiple of the usual length.
    pub parts: Option<&'a Vec<f32>>,
    pub limit: Option<Load>,
}

/// A coat on the device.
struct Pelt {
    id: MeshId,
    coat: Coat,
    map: CombMap,
}

#[derive(Default)]
pub(super) struct Furrier {
    /// This frame's.
    stroke: Option<Stroke>,
    /// One page of strands through a palette for each height.
    shells: Vec<TextureId>,
    /// `None` for a model that is bare all over.
    pelts: Slots<Mesh, Option<Pelt>>,
    wearers: Wearers,
    seconds: f32,
}

impl Furrier {
    pub fn begin_frame(&mut self, seconds: f32, stroke: Option<Stroke>) {
        self.wearers.begin_frame(seconds - self.seconds);
        (self.seconds, self.stroke) = (seconds, stroke);
    }

    /// Makes what a figure needs, moves its fur, and gives it as many layers as fit in `room`.
    pub fn plan(
        &mut self,
        order: &Order,
        figure: &mut Figure,
        body: &Body,
        room: &mut Load,
        shop: &mut Workshop,
    ) -> Result<()> {
        let pixels = coat::longest(order, body) * figure.pixels_per_step;
        let mut choices = LAYERS.into_iter().filter(|&layers| layers <= order.fur.layers);
        let Some(most) = choices.find(|&layers| layers as f32 <= pixels * LAYERS_PER_PIXEL) else {
            return Ok(());
        };
        if self.shells.len() < SHELLS as usize {
            let page = strands::page(shop.device.capabilities());
            for shell in self.shells.len() as u32..SHELLS {
                self.shells.push(shop.texture(strands::shell(&page, shell))?);
            }
        }
        if self.pelts.get(figure.mesh).is_none() {
            let pelt = match Coat::new(order, figure, body, shop.device) {
                Some(coat) => Some(Pelt { id: shop.mesh(coat.mesh.clone())?, coat, map: CombMap::default() }),
                None => None,
            };
            self.pelts.insert(figure.mesh, pelt);
        }
        let Some(Pelt { id, coat, map }) = &mut self.pelts[figure.mesh] else { return Ok(()) };
        let one = load_of(&coat.mesh);
        let load = |layers: u32| Load { triangles: one.triangles * layers, draws: one.draws * layers };
        let fits = |&layers: &u32| layers <= most && load(layers).fits(*room);
        let Some(layers) = LAYERS.into_iter().find(fits) else { return Ok(()) };
        let bones = &shop.list[figure.bones];
        let Some(slot) = self.wearers.follow(figure, body, coat, bones) else { return Ok(()) };
        (figure.layers, figure.slot, *room) = (layers, slot, room.less(load(layers)));

        if let Some(stroke) = &self.stroke {
            map.stroke(stroke, &coat.mesh, figure, bones, self.seconds);
        }
        map.mesh_at(self.seconds, &coat.mesh).map_or(Ok(()), |mesh| shop.device.update_mesh(*id, mesh))
    }

    pub fn draw(&self, item: &Item, figure: &Figure, shop: &mut Workshop) {
        shop.draw(item);
        let Some(Some(Pelt { id, coat, .. })) = self.pelts.get(figure.mesh).filter(|_| figure.layers > 0)
        else {
            return;
        };
        let mut light = figure.light;
        let [first, second] = &mut light.beams;
        for color in [&mut light.ambient, &mut first.color, &mut second.color] {
            *color = color.map(|channel| min(channel * SHEEN, 1.0));
        }
        let cull = if figure.material.cull == Cull::Front { Cull::Front } else { Cull::Back };
        for layer in 0..figure.layers {
            let shell = (layer * 2 + u32::from(layer > 0)) * SHELLS / (figure.layers * 2);
            let height = (shell + 1) as f32 / SHELLS as f32;
            // A strand bends more toward its tip.
            let first = shop.list.bones.len();
            shop.list.bones.extend_from_within(figure.bones.range());
            for (bone, lag) in shop.list.bones[first..].iter_mut().zip(self.wearers.lags(figure.slot)) {
                *bone = Affine3 { translation: bone.translation + lag * (height * height), ..*bone };
            }
            let mut bones = figure.bones;
            bones.first = first as u32;
            let material = Material {
                cull,
                hazed: figure.material.hazed,
                ..Material::textured(self.shells[shell as usize]).with_blend(Blend::CutOut)
            };
            let style = Style { swell: coat.swell * height, ..Style::PLAIN };
            shop.draw(&Item::skinned(style, material, *id, light, bones));
        }
    }
}
