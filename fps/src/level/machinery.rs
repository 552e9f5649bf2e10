//! Moves doors, buttons and lifts, and lets entities fire one another.

use glam::{Vec3, vec3};
use grapnel_sim::DT;
use grapnel_sim::math::{approach, max};

use super::{Level, LevelEvent, MOST_EVENTS};
use crate::Body;
use crate::entity::{Kind, Motion, boxes_meet};

/// How near a player opens a door, and presses a button, in map units.
const DOOR_REACH: Vec3 = vec3(44.0, 8.0, 44.0);
const BUTTON_REACH: Vec3 = Vec3::splat(4.0);

/// What has become of one entity.
#[derive(Clone, Copy, Default)]
pub(super) struct State {
    pub solid: Option<usize>,
    /// How far it is from rest, from 0 to 1.
    pub share: f32,
    pub sense: f32,
    pub is_broken: bool,
    is_going_out: bool,
    /// Seconds until it goes back, or until it can be touched again.
    timer: f32,
    /// The share that it went in the last tick.
    moved: f32,
    /// The damage that it has taken, or how often it has been fired.
    tally: f32,
    /// Seconds until it fires its target. Waiting at least a tick keeps a ring of relays from hanging the game.
    fires_in: Option<f32>,
}

impl Level {
    /// Puts every entity back as it started, as for a new round.
    pub fn reset(&mut self) {
        for index in 0..self.states.len() {
            self.states[index] = State { solid: self.states[index].solid, sense: 1.0, ..State::default() };
            self.place(index);
        }
    }

    /// What entities have done since this was last asked.
    pub fn take_events(&mut self) -> impl Iterator<Item = LevelEvent> {
        self.events.drain(..)
    }

    /// Lets a body open doors, press buttons, start lifts and touch triggers. Call it after the body's step.
    pub fn touch(&mut self, body: &Body) {
        let unit = self.size().unit;
        let bounds = self.size().bounds(body.position, body.is_crouched);
        for index in 0..self.states.len() {
            let (entity, state) = (&self.data.entities[index], &mut self.states[index]);
            let is_riding = body.riding.is_some() && body.riding == state.solid;
            let is_near = |reach: Vec3| boxes_meet(&entity.bounds, &bounds, reach * unit);
            let is_in_the_way = || {
                let now = state.solid.map(|solid| self.solids[solid].bounds());
                state.share > 0.0
                    && !state.is_going_out
                    && now.is_some_and(|now| boxes_meet(&now, &bounds, Vec3::ZERO))
            };
            let is_started = match entity.kind {
                Kind::Door { is_automatic, .. } => {
                    (is_automatic && is_near(DOOR_REACH)) || (is_in_the_way() && !is_riding)
                }
                Kind::Button(_) => state.share == 0.0 && is_near(BUTTON_REACH),
                // A lift that is ridden to the top comes down again, or one idle player would keep it from the rest.
                Kind::Lift(_) if is_riding => state.share == 0.0,
                Kind::Lift(_) => {
                    is_in_the_way() && body.position.y < entity.bounds[1].y - 1.0 && body.is_on_ground
                }
                Kind::Trigger { wait } if state.timer == 0.0 && is_near(Vec3::ZERO) => {
                    state.timer = if wait < 0.0 { f32::MAX } else { max(wait, DT) };
                    state.fires_in.get_or_insert(entity.delay);
                    false
                }
                _ => false,
            };
            if is_started {
                self.start(index, Some(body.position));
            }
        }
    }

    /// Damages the entity that a ray or a sweep has met, given the impact's `solid`.
    pub fn damage(&mut self, solid: usize, amount: f32) {
        let index = self.owners[solid];
        match self.data.entities[index].kind {
            Kind::Breakable { health } => {
                self.states[index].tally += amount;
                if self.states[index].tally >= health {
                    self.activate(index);
                }
            }
            Kind::Button(_) if self.states[index].share == 0.0 => self.start(index, None),
            _ => {}
        }
    }

    /// Damages every breakable within `radius` metres of a point.
    pub fn blast(&mut self, centre: Vec3, radius: f32, amount: f32) {
        for solid in 0..self.solids.len() {
            if boxes_meet(&self.solids[solid].bounds(), &[centre; 2], Vec3::splat(radius)) {
                self.damage(solid, amount);
            }
        }
    }

    /// Moves the entities on by a tick. Then give each body to [`Self::carry`].
    pub fn tick(&mut self) {
        for index in 0..self.states.len() {
            let state = &mut self.states[index];
            state.timer = max(state.timer - DT, 0.0);
            state.fires_in = state.fires_in.map(|seconds| seconds - DT);
            if state.fires_in.take_if(|seconds| *seconds <= 0.0).is_some() {
                self.fire(self.data.entities[index].target);
            }
            if let Some(&motion) = self.data.entities[index].motion() {
                self.advance(index, &motion);
            }
        }
    }

    /// Takes a body along with the lift that it stands on. One that would be crushed sends the lift back.
    pub fn carry(&mut self, body: &mut Body) {
        let Some(solid) = body.riding else { return };
        let index = self.owners[solid];
        let Some(motion) = self.data.entities[index].motion() else { return };
        let way = motion.travel
            * if motion.is_reversed { -self.states[index].moved } else { self.states[index].moved };
        let mut shape = self.shape(body.is_crouched);
        shape.solids = shape.solids.ignoring(solid);
        match shape.sweep(body.position, way) {
            None => body.position += way,
            Some(impact) => {
                body.position = impact.position;
                self.states[index].is_going_out ^= way.y > 0.0;
            }
        }
    }

    fn advance(&mut self, index: usize, motion: &Motion) {
        let (entity, state) = (&self.data.entities[index], &mut self.states[index]);
        if state.is_going_out && state.share == 1.0 && state.timer == 0.0 && motion.wait >= 0.0 {
            state.is_going_out = false;
            self.report(LevelEvent::Started(entity.centre()));
            return;
        }
        let share = approach(state.share, f32::from(state.is_going_out), DT / max(motion.seconds, DT));
        state.moved = share - state.share;
        if share == state.share {
            return;
        }
        state.share = share;
        if share == 1.0 {
            state.timer = max(motion.wait, 0.0);
            state.fires_in = Some(entity.delay);
        }
        self.place(index);
    }

    /// Sends an entity out from rest, or keeps it out. A turning door opens away from `opener`.
    fn start(&mut self, index: usize, opener: Option<Vec3>) {
        let (entity, state) = (&self.data.entities[index], &mut self.states[index]);
        let Some(motion) = entity.motion() else { return };
        state.timer = max(motion.wait, 0.0);
        if let Some(opener) = opener.filter(|_| motion.swings_both_ways && state.share == 0.0) {
            let swing = motion.axis.cross(entity.centre() - entity.transform.position) * motion.angle;
            state.sense = if swing.dot(opener - entity.centre()) > 0.0 { -1.0 } else { 1.0 };
        }
        if !core::mem::replace(&mut state.is_going_out, true) {
            self.report(LevelEvent::Started(entity.centre()));
        }
    }

    fn fire(&mut self, target: Option<u32>) {
        for index in 0..self.states.len() {
            if target.is_some() && self.data.entities[index].name == target {
                self.activate(index);
            }
        }
    }

    fn activate(&mut self, index: usize) {
        let (entity, state) = (&self.data.entities[index], &mut self.states[index]);
        match entity.kind {
            Kind::Door { motion, is_automatic: false }
                if motion.wait < 0.0 && state.share == 1.0 && motion.toggles =>
            {
                state.is_going_out = false;
            }
            Kind::Door { .. } | Kind::Button(_) | Kind::Lift(_) => self.start(index, None),
            Kind::Breakable { .. } if !state.is_broken => {
                state.is_broken = true;
                state.fires_in = Some(entity.delay);
                self.report(LevelEvent::Broke(entity.centre()));
                self.place(index);
            }
            Kind::Relay { count } => {
                state.tally += 1.0;
                if count <= 1 || state.tally == count as f32 {
                    state.fires_in.get_or_insert(entity.delay);
                }
            }
            _ => {}
        }
    }

    fn place(&mut self, index: usize) {
        let Some(solid) = self.states[index].solid else { return };
        let transform = self.transform(index);
        self.solids[solid].enabled = transform.is_some();
        self.solids[solid].set_transform(transform.unwrap_or_default());
    }

    fn report(&mut self, event: LevelEvent) {
        if self.events.len() < MOST_EVENTS {
            self.events.push(event);
        }
    }
}
