//! The map's clip hulls for a player, in which clip brushes are solid too.

use std::collections::HashMap;

use glam::{DVec3, Vec3};
use grapnel_sim::walker::{Body, Hull, Plane};

use super::level::{Level, contents};
use super::pose::Pose;
use super::rules::Game;
use super::{UNITS, to_world};
use crate::cells::Extent;
use crate::import::{Result, item};

/// Units from a crouching player's feet to its origin.
const CROUCHING_ORIGIN: f64 = 18.0;
const MOST_PLANES: usize = 1 << 22;
/// Units by which a player's box may reach past a model's own.
const PLAYER_REACH: f64 = 74.0;

/// Gathers the hulls of the models that are solid.
#[derive(Default)]
pub struct Clipping {
    is_for_crouching: bool,
    bodies: Vec<Body>,
    planes: Vec<Plane>,
    /// For each clip node that has been met, its plane.
    copies: HashMap<usize, i32>,
}

impl Clipping {
    /// It stays empty for a game whose players cannot crouch.
    pub fn for_crouching() -> Self {
        Self { is_for_crouching: true, ..Self::default() }
    }

    /// The first must be the world, outside which all is solid.
    pub fn add(&mut self, level: &Level, game: Game, model: usize, pose: Pose) -> Result<()> {
        let model = item(&level.models, model, "model")?;
        let (root, origin_height) = match (self.is_for_crouching, game) {
            (false, _) => (model.clip_root, game.origin_height()),
            (true, Game::GoldSrc | Game::Nzp) => (model.crouch_root, CROUCHING_ORIGIN),
            (true, Game::Quake | Game::Hexen2) => return Ok(()),
        };
        let Some(root) = usize::try_from(root).ok().filter(|&root| root < level.clip_nodes.len()) else {
            return Ok(());
        };
        let Extent { low, high } =
            pose.extent([model.bounds[0] - PLAYER_REACH, model.bounds[1] + PLAYER_REACH]);
        // Only models that are not turned can share their planes.
        let shared = pose.is_turned().then(|| std::mem::take(&mut self.copies));
        // A model of clip brushes alone may have no box.
        let boundless = self.bodies.is_empty() || model.face_count == 0;
        let mut waiting = Vec::new();
        let body = Body {
            bounds: if boundless { [Vec3::MIN, Vec3::MAX] } else { [low, high] },
            origin: to_world(pose.origin - DVec3::Z * origin_height),
            root: self.copy(root, &mut waiting),
        };
        self.bodies.push(body);
        while let Some((index, copy)) = waiting.pop() {
            let node = &level.clip_nodes[index];
            let links = node.children.map(|child| match child {
                0.. if (child as usize) < level.clip_nodes.len() => self.copy(child as usize, &mut waiting),
                contents::SOLID | contents::SKY => Plane::SOLID,
                _ => Plane::OPEN,
            });
            let plane = item(&level.planes, node.plane, "plane")?;
            let normal = to_world(pose.turn * plane.normal * UNITS);
            self.planes[copy as usize] = Plane { normal, distance: (plane.distance / UNITS) as f32, links };
        }
        if let Some(shared) = shared {
            self.copies = shared;
        }
        if self.planes.len() > MOST_PLANES {
            return Err(format!("its clip hulls have more than {MOST_PLANES} planes, which is the limit"));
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
