//! Walks a list, and hands each part of it to the look.

use alloc::vec::Vec;
use core::cmp::Reverse;

use grapnel_hal::*;

use super::body::{Bodies, SkinnedDraw};
use super::fur::{FurBuilder, FurSpec, Stroke};
use super::job::Allowance;
use super::morphs::Morphed;
use super::pixel::Pages;
use super::reframe::reframed;
use super::toon::{Toon, ToonBuilder};
use super::writer::{self, Item, ListWriter, Resources};
use super::{Fur, Look, ModelLook};
use crate::model::MorphedDraws;
use crate::{Governor, Load};

/// What the renderer knows of a frame.
pub(super) struct FrameInfo<'a> {
    pub seconds: f32,
    pub is_gradual: bool,
    pub stroke: Option<Stroke>,
    pub limit: Option<Load>,
    pub governor: Governor,
    pub parts: &'a Slots<Mesh, Vec<f32>>,
    /// `None` if no model has a look of its own.
    pub model_looks: Option<&'a Slots<Mesh, ModelLook>>,
    pub morphed_draws: &'a MorphedDraws,
    /// Meshes that later frames will draw, each with its material.
    pub expected: &'a [(MeshId, Material)],
}

impl FrameInfo<'_> {
    /// What is done to a mesh in a frame that has `look`.
    fn look_of(&self, mesh: MeshId, look: Look) -> ModelLook {
        let own = self.model_looks.and_then(|looks| looks.get(mesh).copied());
        own.unwrap_or(match look {
            Look::Toon(toon) => toon.into(),
            Look::Pixel(_) => Toon::default().into(),
            Look::Fur(fur) => fur.into(),
            Look::Plain | Look::Psx(_) => ModelLook::default(),
        })
    }

    fn fur_spec(&self, mesh: MeshId, fur: Fur) -> FurSpec<'_> {
        let fur = Fur { layers: self.governor.layers(fur.layers), ..fur };
        FurSpec { fur, parts: self.parts.get(mesh), limit: self.limit }
    }
}

/// All that belongs to one look on one device.
#[derive(Default)]
pub(super) struct Rewriter {
    pub look: Look,
    /// How many of the frame's `expected` meshes have their look.
    prepared: usize,
    resources: Resources,
    /// The commands as they were given.
    source: Vec<Command>,
    builders: Builders,
}

#[derive(Default)]
struct Builders {
    bodies: Bodies,
    /// The skinned models of one target.
    skinned_draws: Vec<SkinnedDraw>,
    scanlines: Option<TextureId>,
    toon_builder: ToonBuilder,
    fur_builder: FurBuilder,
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

impl Rewriter {
    pub fn rewrite(&mut self, list: &mut CommandList, device: &mut Device, info: &FrameInfo) -> Result<()> {
        let Self { look, prepared, resources, source, builders } = self;
        let allowance = Allowance::new(info.is_gradual);
        let out = &mut ListWriter::new(list, device, resources, info.morphed_draws, allowance);
        if matches!(look, Look::Psx(_)) && !out.features.contains(Features::SNAP) {
            super::psx::coarsen(out.list);
        }
        source.clone_from(&out.list.commands);
        out.list.commands.clear();
        builders.fur_builder.begin_frame(info.seconds, info.stroke);

        let passes = || source.chunk_by(|_, next| !matches!(next, Command::Target(_)));
        let has_views = |pass: &&[Command]| pass.iter().any(|command| matches!(command, Command::View(_)));
        let limit = info.limit.unwrap_or(Load { triangles: u32::MAX, draws: u32::MAX });
        let eyes = passes().filter(has_views).count().max(1) as u32;
        let per_eye = Load { triangles: limit.triangles / eyes, ..limit };
        let outcome = passes().try_for_each(|pass| {
            let mut untouched = pass;
            if let ([Command::Target(target), rest @ ..], true) = (pass, has_views(&pass)) {
                let world;
                (world, untouched) =
                    rest.split_at(rest.partition_point(|command| !matches!(command, Command::Quads(_))));
                let plan = Plan::new(*look, target, world, out.features);
                builders.allot(&plan, info, per_eye.less(writer::load(world, out.list, out.device)), out)?;
                builders.write(&plan, out)?;
            }
            out.list.commands.extend(untouched);
            Ok(())
        });
        // What the frame has not spent on its own models goes to those that are to come.
        let outcome = outcome.and_then(|()| {
            while let Some(&drawn) = info.expected.get(*prepared).filter(|_| info.is_gradual)
                && builders.prepare(drawn, *look, info, out)?
            {
                *prepared += 1;
            }
            Ok(())
        });
        out.list.label(DrawLabel::NONE);
        outcome.inspect_err(|_| out.list.commands.clone_from(source))
    }

    pub fn release(self, device: &mut Device) -> Result<()> {
        self.resources.destroy(device)
    }
}

impl<'a> Plan<'a> {
    fn new(look: Look, target: &'a Target, world: &'a [Command], features: Features) -> Self {
        let wanted = match look {
            _ if target.canvas.is_some() => None,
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

    fn ink_pixels(&self, toon: Toon, skinned: &SkinnedDraw) -> f32 {
        toon.ink_pixels(self.canvas.map_or(self.target.size, |canvas| canvas.size), skinned)
    }

    fn reframed(&self, view: &View) -> View {
        self.canvas.map_or(*view, |canvas| reframed(view, &canvas, self.target.size))
    }
}

impl Builders {
    /// Goes on making what a mesh needs, and says whether there is no more to do.
    fn prepare(
        &mut self,
        (mesh, material): (MeshId, Material),
        look: Look,
        info: &FrameInfo,
        out: &mut ListWriter,
    ) -> Result<bool> {
        let ModelLook { toon, fur } = info.look_of(mesh, look);
        if toon.is_none() && fur.is_none() {
            return Ok(true);
        }
        // With steps to spare, only a mesh that can have no look goes unmeasured.
        let Some(body) = self.bodies.measure(mesh, out) else { return Ok(!out.allowance.is_spent()) };
        if toon.is_some() && !self.toon_builder.prepare(mesh, out)? {
            return Ok(false);
        }
        fur.map_or(Ok(true), |fur| {
            self.fur_builder.prepare(&info.fur_spec(mesh, fur), (mesh, material), body, out)
        })
    }

    /// Finds a target's models, and shares `room` among them from the one that looks largest.
    fn allot(&mut self, plan: &Plan, info: &FrameInfo, mut room: Load, out: &mut ListWriter) -> Result<()> {
        let Self { bodies, skinned_draws, toon_builder, fur_builder, .. } = self;
        skinned_draws.clear();
        if !matches!(plan.look, Look::Psx(_)) || info.model_looks.is_some() {
            bodies.find(plan.world, |view| plan.reframed(view), out, skinned_draws);
        }
        grapnel_sim::sort::by_key(skinned_draws, |skinned| {
            (Reverse(skinned.pixels().to_bits()), skinned.place)
        });
        let own_look =
            |skinned: &SkinnedDraw| info.model_looks.and_then(|looks| looks.get(skinned.mesh).copied());
        // Fur takes whatever room there is, so it comes second.
        for skinned in skinned_draws.iter_mut() {
            let pixels = match (own_look(skinned), plan.look) {
                (Some(ModelLook { toon: Some(toon), .. }), _) | (None, Look::Toon(toon)) => {
                    plan.ink_pixels(toon, skinned)
                }
                (None, Look::Pixel(_)) => plan.pixel_side() as f32,
                _ => continue,
            };
            let body = bodies.of(skinned);
            toon_builder.plan(pixels, skinned, body, &mut room, out)?;
        }
        for skinned in skinned_draws.iter_mut() {
            let Some(fur) = info.look_of(skinned.mesh, plan.look).fur else { continue };
            let spec = info.fur_spec(skinned.mesh, fur);
            let body = bodies.of(skinned);
            fur_builder.plan(&spec, skinned, body, &mut room, out)?;
        }
        grapnel_sim::sort::by_key(skinned_draws, |skinned| skinned.place);
        Ok(())
    }

    /// Writes a target's commands in the look, up to its quads.
    fn write(&mut self, plan: &Plan, out: &mut ListWriter) -> Result<()> {
        let Plan { look, target, wanted, .. } = *plan;
        let multisample = target.multisample && wanted.is_none();
        out.list.target(Target { multisample, canvas: plan.canvas.or(target.canvas), ..*target });
        let (mut skinned_draws, mut next, mut is_sky) =
            (self.skinned_draws.iter().peekable(), Item::walker(), false);
        for (place, command) in plan.world.iter().enumerate() {
            match (next(command), command) {
                (Some(mut item), _) => {
                    match look {
                        Look::Psx(psx) => psx.restyle(&mut item, is_sky, plan.pixel_side(), out.features),
                        Look::Pixel(_) => self.pages.restyle(&mut item, out)?,
                        _ => {}
                    }
                    let Some(skinned) = skinned_draws.next_if(|skinned| skinned.place == place) else {
                        out.draw(&item);
                        continue;
                    };
                    out.morphed = Morphed::find(out.morphed_draws, &item.draw.shape);
                    if let Some(morphed) = out.morphed.filter(|_| skinned.is_toon) {
                        item.draw.shape = morphed.shape;
                    }
                    match skinned.is_toon {
                        true => self.toon_builder.draw(&item, skinned, out),
                        false => out.draw(&item),
                    }
                    self.fur_builder.draw(skinned, out);
                    out.morphed = None;
                }
                (_, Command::View(view)) => {
                    is_sky = view.depth.slice[0] == view.depth.slice[1];
                    let haze =
                        if let Look::Psx(psx) = look { psx.haze(view, is_sky, target) } else { view.haze };
                    out.view(View { haze, ..plan.reframed(view) });
                }
                // Each draw writes its own.
                (_, Command::Style(_) | Command::Picks(_)) => {}
                (_, Command::Post(_)) if wanted.is_some() => {}
                (_, other) => out.list.commands.push(*other),
            }
        }
        let Look::Psx(psx) = look else { return Ok(()) };
        psx.draw_scanlines(target.size, wanted, &mut self.scanlines, out)
    }
}
