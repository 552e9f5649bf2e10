//! The map's clip hull for a standing player, in which clip brushes are solid too.

use std::collections::HashMap;

use glam::{DVec3, Vec3};
use goldsrc_rs::bsp::Level;
use grapnel_sim::walker::{Body, Hull, Plane};

use super::{Game, UNITS, faces, to_world};
use crate::cells::Extent;
use crate::import::{Result, item};

/// The contents that stop a player, as a clip node's children name them.
const SOLID_AND_SKY: [i16; 2] = [-2, -6];
/// Units by which a player's box may reach past a model's own.
const PLAYER_REACH: f64 = 74.0;

/// Gathers the hulls of the models that are solid.
#[derive(Default)]
pub struct Clipping {
    bodies: Vec<Body>,
    planes: Vec<Plane>,
    /// For each clip node that has been met, its plane.
    copies: HashMap<usize, i32>,
}

impl Clipping {
    /// The first must be the world, outside which all is solid.
    pub fn add(&mut self, level: &Level, game: Game, model: usize, origin: DVec3) -> Result<()> {
        let model = item(level.models, model, "model")?;
        let Some(root) =
            usize::try_from(model.nodes[1].get()).ok().filter(|&root| root < level.clip_nodes.len())
        else {
            return Ok(());
        };
        let corners = [(&model.bounds.min, -PLAYER_REACH), (&model.bounds.max, PLAYER_REACH)];
        let Extent { low, high } =
            Extent::of(corners.map(|(corner, reach)| to_world(faces::vector(corner) + origin + reach)));
        // A model of clip brushes alone may have no box.
        let boundless = self.bodies.is_empty() || model.faces_num.get() == 0;
        let mut waiting = Vec::new();
        let body = Body {
            bounds: if boundless { [Vec3::MIN, Vec3::MAX] } else { [low, high] },
            origin: to_world(origin - DVec3::Z * game.origin_height()),
            root: self.copy(root, &mut waiting),
        };
        self.bodies.push(body);
        while let Some((index, copy)) = waiting.pop() {
            let node = &level.clip_nodes[index];
            // Large maps count their nodes on into the negative numbers.
            let links = node.children.map(|child| match child.get() {
                child if usize::from(child as u16) < level.clip_nodes.len() => {
                    self.copy((child as u16).into(), &mut waiting)
                }
                child if SOLID_AND_SKY.contains(&child) => Plane::SOLID,
                _ => Plane::OPEN,
            });
            let plane = item(level.planes, node.plane_id.get() as usize, "plane")?;
            let normal = to_world(faces::vector(&plane.normal) * UNITS);
            self.planes[copy as usize] =
                Plane { normal, distance: plane.distance.get() / UNITS as f32, links };
        }
        Ok(())
    }

    /// The place of a node's plane. Compilers share subtrees, and so do the copies.
    fn copy(&mut self, node: usize, waiting: &mut Vec<(usize, i32)>) -> i32 {
        *self.copies.entry(node).or_insert_with(|| {
            waiting.push((node, self.planes.len() as i32));
            self.planes.push(Plane::default());
            self.planes.len() as i32 - 1
        })
    }

    /// `None` for a map that was compiled without hulls.
    pub fn hull(&self, game: Game) -> Option<Hull<'_>> {
        let eye_height = (game.eye_height() / UNITS) as f32;
        (!self.bodies.is_empty()).then_some(Hull { eye_height, bodies: &self.bodies, planes: &self.planes })
    }
}
