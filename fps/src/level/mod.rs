//! A level with its entities, and what a body meets in it.

mod machinery;

use alloc::{vec, vec::Vec};

use glam::Vec3;
use grapnel_sim::animation::Transform;
use grapnel_sim::math::{self, Norm, max};
use grapnel_sim::solids::{Hull, Plane};
use grapnel_sim::{MovingSolid, Solids, World};
use serde::{Deserialize, Serialize};

use self::machinery::State;
use crate::entity::{Entity, Kind, boxes_meet};
use crate::slide::Shape;
use crate::{Body, Immersion, PlayerSize};

/// Map units a second at which a player leaves a teleporter.
const TELEPORT_SPEED: f32 = 300.0;
/// The most events that one tick reports.
const MOST_EVENTS: usize = 16;

/// What a [`Level`] needs beside its collision worlds. A game keeps it in a blob.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LevelData {
    /// The size of its players.
    pub size: PlayerSize,
    /// Its doors, triggers and the like.
    pub entities: Vec<Entity>,
    /// These are kept as words, so that they can be read in place.
    pub(crate) crouch_hull: Vec<u32>,
    pub(crate) liquids: Vec<u32>,
}

impl LevelData {
    /// For a level that is put together by hand. Its only liquids are entities.
    pub fn new(size: PlayerSize, entities: Vec<Entity>) -> Self {
        Self { size, entities, crouch_hull: Vec::new(), liquids: Vec::new() }
    }
}

/// What fills a pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named for what it is")]
pub enum Liquid {
    Water,
    Slime,
    Lava,
}

/// How a level has thrown a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Launch {
    /// To another place, where it should face this yaw.
    Teleported(f32),
    /// Through the air.
    Pushed,
}

/// Something that a player could see or hear an entity do. It has the entity's middle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LevelEvent {
    /// A door, a button or a lift has started to move.
    Started(Vec3),
    /// A breakable has broken.
    Broke(Vec3),
}

/// A level whose doors, lifts and triggers work.
pub struct Level {
    world: World,
    data: LevelData,
    states: Vec<State>,
    solids: Vec<MovingSolid>,
    /// The entity of each solid.
    owners: Vec<usize>,
    /// The entities that act on a body by their box alone.
    volumes: Vec<usize>,
    is_dry: bool,
    events: Vec<LevelEvent>,
}

impl Level {
    /// `world` is from `Pack::collision_with_hull`, and `solid` is `Pack::brush_collision`.
    pub fn new<E>(
        world: World,
        data: LevelData,
        mut solid: impl FnMut(&str) -> Result<World, E>,
    ) -> Result<Self, E> {
        let mut states = vec![State::default(); data.entities.len()];
        let mut solids = Vec::new();
        let mut owners = Vec::new();
        let mut volumes = Vec::new();
        for (index, entity) in data.entities.iter().enumerate() {
            if let Some(name) = &entity.solid {
                states[index].solid = Some(solids.len());
                solids.push(MovingSolid::new(solid(name)?));
                owners.push(index);
            }
            if let Kind::Teleporter(_) | Kind::Push { .. } | Kind::Hurt(_) | Kind::Ladder | Kind::Water =
                entity.kind
            {
                volumes.push(index);
            }
        }
        let is_dry = data.liquids.is_empty() && data.entities.iter().all(|entity| entity.kind != Kind::Water);
        let events = Vec::with_capacity(MOST_EVENTS);
        let mut level = Self { world, data, states, solids, owners, volumes, is_dry, events };
        level.reset();
        Ok(level)
    }

    /// What stands still.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// That and the solid entities, for rays and sweeps.
    pub fn solids(&self) -> Solids<'_> {
        Solids::new(&self.world).with_moving(&self.solids)
    }

    /// The size of its players.
    pub fn size(&self) -> &PlayerSize {
        &self.data.size
    }

    /// Its entities, as they were cooked.
    pub fn entities(&self) -> &[Entity] {
        &self.data.entities
    }

    /// Where an entity is now; `None` if it is broken.
    pub fn transform(&self, entity: usize) -> Option<Transform> {
        let state = &self.states[entity];
        (!state.is_broken).then(|| self.data.entities[entity].transform_at(state.share, state.sense))
    }

    /// Whether a point lies below all of the level, so that nothing can stop a fall from it.
    pub fn is_fallen_out(&self, point: Vec3) -> bool {
        point.y < self.world.bounds()[0].y - 8.0
    }

    /// The liquid at a point.
    pub fn liquid_at(&self, point: Vec3) -> Option<Liquid> {
        if self.is_dry {
            return None;
        }
        let planes: &[Plane] = bytemuck::try_cast_slice(&self.data.liquids).unwrap_or_default();
        let mut link = 0;
        for _ in 0..planes.len() {
            let Some(plane) = planes.get(link as usize) else { break };
            link = plane.links[usize::from(plane.normal.dot(point) < plane.distance)];
        }
        match link {
            -3 => Some(Liquid::Water),
            -4 => Some(Liquid::Slime),
            -5 => Some(Liquid::Lava),
            _ => {
                self.volumes_in([point; 2]).any(|entity| entity.kind == Kind::Water).then_some(Liquid::Water)
            }
        }
    }

    /// The health that a body loses in a second where it is: to lava, slime and hurt triggers.
    pub fn harm(&self, body: &Body) -> f32 {
        let liquid = match self.liquid_at(body.position + Vec3::Y * 0.05) {
            Some(Liquid::Lava) => 100.0,
            Some(Liquid::Slime) => 10.0,
            _ => 0.0,
        };
        let touched = self.volumes_in(self.size().bounds(body.position, body.is_crouched));
        touched.fold(
            liquid,
            |most, entity| if let Kind::Hurt(own) = entity.kind { max(most, own) } else { most },
        )
    }

    /// Lets teleporters and push triggers act on a body. Call it after the body's step.
    pub fn launch(&self, body: &mut Body) -> Option<Launch> {
        let mut launch = None;
        for entity in self.volumes_in(self.size().bounds(body.position, body.is_crouched)) {
            match entity.kind {
                Kind::Teleporter(end) => {
                    *body = Body::new(end.position, self.size());
                    body.velocity = math::facing(end.yaw) * (TELEPORT_SPEED * self.size().unit);
                    return Some(Launch::Teleported(end.yaw));
                }
                Kind::Push { velocity, replaces: true } => body.velocity = velocity,
                Kind::Push { velocity, .. } => {
                    body.velocity +=
                        velocity.unit() * max(velocity.norm() - body.velocity.dot(velocity.unit()), 0.0);
                }
                _ => continue,
            }
            body.is_on_ground &= body.velocity.y <= 0.0;
            launch = Some(Launch::Pushed);
        }
        launch
    }

    pub(crate) fn shape(&self, is_crouched: bool) -> Shape<'_> {
        let mut solids = self.solids();
        if is_crouched && let Some(hull) = Hull::read(bytemuck::cast_slice(&self.data.crouch_hull)) {
            solids = solids.with_hull(hull);
        }
        Shape { solids, cylinder: self.size().cylinder(is_crouched) }
    }

    pub(crate) fn immersion(&self, feet: Vec3, is_crouched: bool) -> Immersion {
        let height = self.size().cylinder(is_crouched).height;
        let depths = [(0.02, Immersion::Feet), (0.5, Immersion::Waist), (0.85, Immersion::Eyes)].into_iter();
        let wet = depths.take_while(|(share, _)| self.liquid_at(feet + Vec3::Y * (height * share)).is_some());
        wet.last().map_or(Immersion::Dry, |(_, immersion)| immersion)
    }

    /// The level direction out of a ladder that a player touches.
    pub(crate) fn ladder_at(&self, feet: Vec3) -> Option<Vec3> {
        let ladder =
            self.volumes_in(self.size().bounds(feet, false)).find(|entity| entity.kind == Kind::Ladder)?;
        let size = ladder.bounds[1] - ladder.bounds[0];
        let across = if size.x < size.z { Vec3::X } else { Vec3::Z };
        Some(if (feet - ladder.centre()).dot(across) < 0.0 { -across } else { across })
    }

    /// Whether a point is over or under a lift that is not ready to be boarded.
    pub(crate) fn is_lift_away(&self, point: Vec3) -> bool {
        let bounds = self.size().bounds(point, false);
        self.data.entities.iter().zip(&self.states).any(|(entity, state)| match entity.kind {
            Kind::Lift(motion) if state.share > 0.0 => {
                boxes_meet(&entity.bounds, &bounds, motion.travel.abs()) && point.y < entity.bounds[1].y - 1.0
            }
            _ => false,
        })
    }

    #[cfg(feature = "cook")]
    pub(crate) fn into_world(self) -> World {
        self.world
    }

    /// Takes away the doors that a bot can count on opening.
    #[cfg(feature = "cook")]
    pub(crate) fn remove_doors(&mut self, opens: impl Fn(&Entity) -> bool) {
        for (solid, &owner) in self.solids.iter_mut().zip(&self.owners) {
            solid.enabled = !opens(&self.data.entities[owner]);
        }
        let mut kept = self.solids.iter().map(|solid| solid.enabled).collect::<Vec<_>>().into_iter();
        self.owners.retain(|_| kept.next() == Some(true));
        self.solids.retain(|solid| solid.enabled);
    }

    fn volumes_in(&self, bounds: [Vec3; 2]) -> impl Iterator<Item = &Entity> {
        let all = self.volumes.iter().map(|&index| &self.data.entities[index]);
        all.filter(move |entity| boxes_meet(&entity.bounds, &bounds, Vec3::ZERO))
    }
}
