//! Walks a list, and hands each part of it to the look.

use alloc::vec::Vec;
use core::cmp::Reverse;

use grapnel_hal::*;

use super::Look;
use super::body::{Bodies, Figure};
use super::fur::{Furrier, Order, Stroke};
use super::pixel::Pages;
use super::reframe::reframed;
use super::toon::Inker;
use super::workshop::{self, Item, Made, Workshop};
use crate::Load;

/// What the stylist knows of a frame.
pub(super) struct Cue<'a> {
    pub seconds: f32,
    pub stroke: Option<Stroke>,
    pub limit: Option<Load>,
    pub parts: &'a Slots<Mesh, Vec<f32>>,
}

/// All that belongs to one look on one device.
#[derive(Default)]
pub(super) struct Kit {
    pub look: Look,
    made: Made,
    /// The commands as they were given.
    source: Vec<Command>,
    dresser: Dresser,
}

#[derive(Default)]
struct Dresser {
    bodies: Bodies,
    /// The skinned models of one target.
    figures: Vec<Figure>,
    scanlines: Option<TextureId>,
    inker: Inker,
    furrier: Furrier,
    pages: Pages,
}

/// One target, and how a look draws it.
struct Plan<'a> {
    look: Look,
    target: &'a Target,
    /// Its views, draws and post.
    world: &'a [Command],
    /// The canvas that the look wants, and the same if the device has canvases.
    wanted: Option<Canvas>,
    canvas: Option<Canvas>,
}

impl Kit {
    pub fn rewrite(&mut self, list: &mut CommandList, device: &mut Device, cue: &Cue) -> Result<()> {
        let Self { look, made, source, dresser } = self;
        let shop = &mut Workshop::new(list, device, made);
        if matches!(look, Look::Psx(_)) && !shop.features.contains(Features::SNAP) {
            super::psx::coarsen(shop.list);
        }
        source.clone_from(&shop.list.commands);
        shop.list.commands.clear();
        dresser.furrier.begin_frame(cue.seconds, cue.stroke);

        let passes = || source.chunk_by(|_, next| !matches!(next, Command::Target(_)));
        let has_views = |pass: &&[Command]| pass.iter().any(|command| matches!(command, Command::View(_)));
        let limit = cue.limit.unwrap_or(Load { triangles: u32::MAX, draws: u32::MAX });
        let eyes = passes().filter(has_views).count().max(1) as u32;
        let per_eye = Load { triangles: limit.triangles / eyes, ..limit };
        let outcome = passes().try_for_each(|pass| {
            let mut untouched = pass;
            if let ([Command::Target(target), rest @ ..], true) = (pass, has_views(&pass)) {
                let world;
                (world, untouched) =
                    rest.split_at(rest.partition_point(|command| !matches!(command, Command::Quads(_))));
                let plan = Plan::new(*look, target, world, shop.features);
                dresser.cast(
                    &plan,
                    cue,
                    per_eye.less(workshop::load(world, shop.list, shop.device)),
                    shop,
                )?;
                dresser.write(&plan, shop)?;
            }
            shop.list.commands.extend(untouched);
            Ok(())
        });
        outcome.inspect_err(|_| shop.list.commands.clone_from(source))
    }

    pub fn release(self, device: &mut Device) -> Result<()> {
        self.made.destroy(device)
    }
}

impl<'a> Plan<'a> {
    fn new(look: Look, target: &'a Target, world: &'a [Command], features: Features) -> Self {
        let wanted = match look {
            _ if matches!(world, [Command::Canvas(_), ..]) => None,
            Look::Psx(psx) => Some(psx.canvas(target.size, features)),
            Look::Pixel(pixel) => Some(pixel.canvas(target.size)),
            _ => None,
        };
        Self { look, target, world, wanted, canvas: wanted.filter(|_| features.contains(Features::CANVAS)) }
    }

    /// The side of one of the look's pixels, in those that the views are drawn in.
    fn pixel_side(&self) -> u32 {
        self.wanted.filter(|_| self.canvas.is_none()).map_or(1, |canvas| canvas.scale)
    }

    fn reframed(&self, view: &View) -> View {
        self.canvas.map_or(*view, |canvas| reframed(view, &canvas, self.target.size))
    }
}

impl Dresser {
    /// Finds a target's figures, and shares `room` among them from the one that looks largest.
    fn cast(&mut self, plan: &Plan, cue: &Cue, mut room: Load, shop: &mut Workshop) -> Result<()> {
        let Self { bodies, figures, inker, furrier, .. } = self;
        figures.clear();
        if !matches!(plan.look, Look::Psx(_)) {
            bodies.find(plan.world, |view| plan.reframed(view), shop, figures);
        }
        figures.sort_unstable_by_key(|figure| (Reverse(figure.pixels().to_bits()), figure.place));
        for figure in figures.iter_mut() {
            let (body, room) = (bodies.of(figure), &mut room);
            match plan.look {
                Look::Fur(fur) => {
                    let order = Order { fur, parts: cue.parts.get(figure.mesh), limit: cue.limit };
                    furrier.plan(&order, figure, body, room, shop)?;
                }
                Look::Toon(toon) => {
                    inker.plan(toon.ink_pixels(plan.target.size, figure), figure, body, room, shop)?
                }
                _ => inker.plan(plan.pixel_side() as f32, figure, body, room, shop)?,
            }
        }
        figures.sort_unstable_by_key(|figure| figure.place);
        Ok(())
    }

    /// Writes a target's commands in the look, up to its quads.
    fn write(&mut self, plan: &Plan, shop: &mut Workshop) -> Result<()> {
        let Plan { look, target, wanted, .. } = *plan;
        shop.list.target(Target { multisample: target.multisample && wanted.is_none(), ..*target });
        shop.list.commands.extend(plan.canvas.map(Command::Canvas));
        let (mut figures, mut next, mut is_sky) = (self.figures.iter().peekable(), Item::walker(), false);
        for (place, command) in plan.world.iter().enumerate() {
            match (next(command), command) {
                (Some(mut item), _) => {
                    match look {
                        Look::Psx(psx) => psx.restyle(&mut item, is_sky, plan.pixel_side(), shop.features),
                        Look::Pixel(_) => self.pages.restyle(&mut item, shop)?,
                        _ => {}
                    }
                    match (figures.next_if(|figure| figure.place == place), look) {
                        (None, _) => shop.draw(&item),
                        (Some(figure), Look::Fur(_)) => self.furrier.draw(&item, figure, shop),
                        (Some(figure), _) => self.inker.draw(&item, figure, shop),
                    }
                }
                (_, Command::View(view)) => {
                    is_sky = view.depth.slice[0] == view.depth.slice[1];
                    let haze =
                        if let Look::Psx(psx) = look { psx.haze(view, is_sky, target) } else { view.haze };
                    shop.view(View { haze, ..plan.reframed(view) });
                }
                // Each draw writes its own.
                (_, Command::Style(_) | Command::Picks(_)) => {}
                (_, Command::Post(_)) if wanted.is_some() => {}
                (_, other) => shop.list.commands.push(*other),
            }
        }
        let Look::Psx(psx) = look else { return Ok(()) };
        psx.draw_scanlines(target.size, wanted, &mut self.scanlines, shop)
    }
}
