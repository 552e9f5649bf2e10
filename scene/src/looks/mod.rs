//! Other pictures from the same list. A [`Stylist`] rewrites a finished frame in a [`Look`].
//!
//! ```
//! use grapnel_hal::*;
//! use grapnel_scene::looks::{Look, Stylist, Toon};
//!
//! # let (device, seconds) = (&mut Device::new(Recorder::default()), 0.0);
//! # let mut list = CommandList::default();
//! let mut stylist = Stylist::new(Look::Toon(Toon::default()));
//! // Each frame, once the list is whole:
//! stylist.apply(&mut list, device, seconds)?;
//! device.submit(&list)?;
//! # Ok::<(), Error>(())
//! ```
//!
//! It uses only what the device declares. `docs/looks.md` lists what it does without each feature.

mod body;
mod easel;
mod fur;
mod pixel;
mod psx;
mod sprites;
mod toon;
mod workshop;

use alloc::vec::Vec;
use core::cmp::Reverse;

use glam::Vec2;
use grapnel_hal::*;

use self::body::{Bodies, Figure};
pub use self::fur::Fur;
use self::fur::{Furrier, Stroke};
pub use self::pixel::Pixel;
pub use self::psx::Psx;
pub use self::sprites::{Billboard, Sprites};
use self::toon::Inker;
pub use self::toon::Toon;
use self::workshop::{Item, Made, Workshop};
use crate::{Governor, Load, Model, Scene};

/// A kind of picture.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Look {
    /// The list as it is.
    #[default]
    Plain,
    /// The first 3D consoles.
    Psx(Psx),
    /// Bands of light and ink lines on skinned models.
    Toon(Toon),
    /// Fur on skinned models.
    Fur(Fur),
    /// Few pixels and few colours.
    Pixel(Pixel),
}

impl Look {
    /// Whether what was made for `other` serves for it too.
    fn shares_resources(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Fur(own), Self::Fur(other)) => own.length.to_bits() == other.length.to_bits(),
            _ => core::mem::discriminant(self) == core::mem::discriminant(other),
        }
    }

    /// The part of a frame's `limit` that the world leaves for what it adds.
    fn share(&self, limit: Load) -> Load {
        let parts = match self {
            Self::Plain | Self::Psx(_) => return Load::default(),
            Self::Toon(_) | Self::Pixel(_) => 6,
            Self::Fur(_) => 3,
        };
        Load { triangles: limit.triangles / parts, draws: limit.draws / (parts + 1) }
    }
}

/// Rewrites frames in a look. It makes meshes and textures from those that it meets, the first time that it
/// meets them, and keeps them until [`Self::release`] or another look.
#[derive(Default)]
pub struct Stylist {
    /// The look of the next frame.
    pub look: Look,
    /// The most that the views of a frame may give the device; `None` for no limit. The figures that look largest are
    /// dressed first.
    pub limit: Option<Load>,
    /// Lowers the number of layers of fur.
    pub governor: Governor,
    /// The lengths that [`Self::groom`] has given.
    parts: Slots<Mesh, Vec<f32>>,
    stroke: Option<Stroke>,
    kit: Kit,
}

/// All that belongs to one look on one device.
#[derive(Default)]
struct Kit {
    look: Look,
    made: Made,
    /// The commands as they were given.
    source: Vec<Command>,
    bodies: Bodies,
    /// The skinned models of one target.
    figures: Vec<Figure>,
    scanlines: Option<TextureId>,
    inker: Inker,
    furrier: Furrier,
    pages: pixel::Pages,
}

impl Stylist {
    /// A stylist with no limit.
    pub fn new(look: Look) -> Self {
        Self { look, ..Self::default() }
    }

    /// Takes the limit and the governor from a scene, and has its world leave room for the look.
    /// Call it before each [`Scene::frame`].
    pub fn follow(&mut self, scene: &mut Scene) {
        let limit = scene.pack.tuning().limit.less(scene.pack.tuning().interface);
        (self.limit, self.governor, scene.reserved) = (Some(limit), scene.governor, self.look.share(limit));
    }

    /// Sets the length of a model's fur part by part: for each bone, a multiple of [`Fur::length`] from 0 (bare)
    /// to 8. Without this, or for a bone beyond `shares`, a thinner part has shorter fur.
    /// Call it before the model is first drawn.
    pub fn groom(&mut self, model: impl Into<MeshId>, shares: &[f32]) {
        self.parts.insert(model.into(), shares.into());
    }

    /// Strokes the fur that the next frame shows between two pixels of the main screen, with a comb `width`
    /// pixels wide. The fur lies flat along the stroke, and springs back over a few seconds.
    pub fn comb(&mut self, from: Vec2, to: Vec2, width: f32) {
        // Strokes that come between two frames are joined.
        self.stroke = Some(Stroke { from: self.stroke.map_or(from, |earlier| earlier.from), to, width });
    }

    /// Rewrites a list that is otherwise ready for `device`. `seconds` is the time, by which fur moves.
    /// If the device refuses a mesh or a texture, the list is still fit to submit, without the look.
    pub fn apply(&mut self, list: &mut CommandList, device: &mut Device, seconds: f32) -> Result<()> {
        if !self.kit.look.shares_resources(&self.look) {
            self.release(device)?;
        }
        let stroke = self.stroke.take();
        self.kit.look = self.look;
        if self.look == Look::Plain {
            return Ok(());
        }
        if matches!(self.look, Look::Psx(_)) && !device.capabilities().features.contains(Features::SNAP) {
            psx::coarsen(list);
        }
        let mut source = core::mem::take(&mut self.kit.source);
        source.clone_from(&list.commands);
        list.commands.clear();
        self.kit.furrier.begin_frame(seconds, stroke);
        let passes = || source.chunk_by(|_, next| !matches!(next, Command::Target(_)));
        let has_views = |pass: &&[Command]| pass.iter().any(|command| matches!(command, Command::View(_)));
        let eyes = passes().filter(has_views).count().max(1) as u32;
        let outcome = passes().try_for_each(|pass| match pass {
            [Command::Target(target), rest @ ..] if has_views(&pass) => {
                let limit = self.limit.unwrap_or(Load { triangles: u32::MAX, draws: u32::MAX });
                let per_eye = Load { triangles: limit.triangles / eyes, ..limit };
                self.restyle(target, rest, per_eye.less(workshop::load(rest, list, device)), list, device)
            }
            _ => {
                list.commands.extend(pass);
                Ok(())
            }
        });
        if outcome.is_err() {
            list.commands.clone_from(&source);
        }
        self.kit.source = source;
        outcome
    }

    /// Destroys all that it has made on `device`.
    pub fn release(&mut self, device: &mut Device) -> Result<()> {
        core::mem::take(&mut self.kit).made.destroy(device)
    }

    /// Writes one target's `commands` in the look, adding at most `room` to them.
    fn restyle(
        &mut self,
        target: &Target,
        commands: &[Command],
        mut room: Load,
        list: &mut CommandList,
        device: &mut Device,
    ) -> Result<()> {
        let Kit { made, bodies, figures, scanlines, inker, furrier, pages, .. } = &mut self.kit;
        let (look, shop) = (self.look, &mut Workshop::new(list, device, made));
        let wanted = match look {
            _ if matches!(commands, [Command::Canvas(_), ..]) => None,
            Look::Psx(psx) => Some(psx.canvas(target.size, shop.features)),
            Look::Pixel(pixel) => Some(pixel.canvas(target.size)),
            _ => None,
        };
        let canvas = wanted.filter(|_| shop.features.contains(Features::CANVAS));
        let pixel_side = wanted.filter(|_| canvas.is_none()).map_or(1, |canvas| canvas.scale);
        let reframed =
            |view: &View| canvas.map_or(*view, |canvas| easel::reframed(view, &canvas, target.size));
        shop.list.target(Target { multisample: target.multisample && wanted.is_none(), ..*target });
        shop.list.commands.extend(canvas.map(Command::Canvas));

        figures.clear();
        if !matches!(look, Look::Psx(_)) {
            bodies.find(commands, reframed, shop, figures);
            figures.sort_unstable_by_key(|figure| (Reverse(figure.pixels().to_bits()), figure.place));
            for figure in figures.iter_mut() {
                let body = bodies.of(figure);
                match look {
                    Look::Toon(toon) => {
                        inker.plan(toon.ink_pixels(target.size, figure), figure, body, &mut room, shop)?
                    }
                    Look::Fur(fur) => {
                        let fur = Fur { layers: self.governor.layers(fur.layers), ..fur };
                        let order = fur::Order { fur, parts: self.parts.get(figure.mesh), limit: self.limit };
                        furrier.plan(&order, figure, body, &mut room, shop)?;
                    }
                    _ => inker.plan(pixel_side as f32, figure, body, &mut room, shop)?,
                }
            }
            figures.sort_unstable_by_key(|figure| figure.place);
        }

        let (mut figures, mut is_sky) = (figures.iter().peekable(), false);
        let overlay = commands.iter().position(|command| matches!(command, Command::Quads(_)));
        let (world, overlay) = commands.split_at(overlay.unwrap_or(commands.len()));
        let mut next = Item::walker();
        for (place, command) in world.iter().enumerate() {
            match (next(command), command) {
                (Some(mut item), _) => {
                    match look {
                        Look::Psx(psx) => psx.restyle(&mut item, is_sky, pixel_side, shop.features),
                        Look::Pixel(_) => pages.restyle(&mut item, shop)?,
                        _ => {}
                    }
                    match (figures.next_if(|figure| figure.place == place), look) {
                        (None, _) => shop.draw(&item),
                        (Some(figure), Look::Fur(_)) => furrier.draw(&item, figure, shop),
                        (Some(figure), _) => inker.draw(&item, figure, shop),
                    }
                }
                (_, Command::View(view)) => {
                    is_sky = view.depth.slice[0] == view.depth.slice[1];
                    let haze =
                        if let Look::Psx(psx) = look { psx.haze(view, is_sky, target) } else { view.haze };
                    shop.view(View { haze, ..reframed(view) });
                }
                (_, Command::Style(_) | Command::Picks(_)) => {}
                (_, Command::Post(_)) if wanted.is_some() => {}
                (_, other) => shop.list.commands.push(*other),
            }
        }
        if let Look::Psx(psx) = look {
            psx.draw_scanlines(target.size, wanted, scanlines, shop)?;
        }
        shop.list.commands.extend(overlay);
        Ok(())
    }
}

impl From<Model> for MeshId {
    fn from(model: Model) -> Self {
        model.mesh
    }
}
