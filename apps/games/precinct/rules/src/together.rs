//! The rules as a co-op session runs them.

use alloc::vec::Vec;

use glam::Vec3;
use grapnel_coop::{Identity, Players, Rules};
use grapnel_sim::{TICK_RATE, math};

use crate::script::Op;
use crate::*;

/// Changes when the same intents would give another state, since guests would then predict wrongly.
const VERSION: u32 = 1;
/// Whoever joins within so many ticks of the start reads the opening too.
const OPENING_TICKS: u32 = 20 * TICK_RATE;
/// Metres between two states beyond which a body has jumped, and is not drawn on the way.
const LONGEST_STEP: f32 = 2.0;

impl Rules for Campaign {
    type State = State;
    type Intent = Intent;
    type Event = Event;

    fn identity(&self) -> Identity {
        Identity { version: VERSION, content: Self::fingerprint(&self.encode()) }
    }

    fn join(&self, state: &mut State, player: usize) {
        let is_new = !state.players[player].has_played && state.ticks < OPENING_TICKS;
        state.join(self, player, &mut Vec::new());
        if is_new && state.players[player].talk.is_none() && self.opening_only_tells() {
            state.start_script(self, player, self.opening, None, &mut Vec::new());
        }
    }

    fn leave(&self, state: &mut State, player: usize) {
        state.leave(self, player, &mut Vec::new());
    }

    fn act(&self, state: &mut State, player: usize, intent: Intent, events: &mut Vec<Event>) {
        state.act(self, player, intent, events);
    }

    fn advance(&self, state: &mut State, events: &mut Vec<Event>) {
        state.advance(self, events);
    }

    fn interpolate(&self, view: &mut State, [from, to]: [&State; 2], share: f32, own: Players) {
        for player in (0..MOST_PLAYERS).filter(|&player| !own.contains(player)) {
            let (before, mut body) = (from.bodies[player], to.bodies[player]);
            if before.room == body.room {
                (body.position, body.yaw) =
                    between((before.position, before.yaw), (body.position, body.yaw), share);
            }
            // One who has only just joined is not in the older states.
            if to.players[player].is_present {
                view.bodies[player] = body;
            }
        }
        // What an enemy is doing stays as predicted, so that it reels as soon as it is hit.
        for (enemy, (before, after)) in view.enemies.iter_mut().zip(from.enemies.iter().zip(&to.enemies)) {
            (enemy.position, enemy.yaw) =
                between((before.position, before.yaw), (after.position, after.yaw), share);
        }
    }

    fn is_valid(&self, state: &State) -> bool {
        state.check(self).is_ok()
    }

    fn is_valid_event(&self, event: &Event) -> bool {
        let fits = match event.what {
            Happening::Sound(sound) => sound.index() < self.sounds.len(),
            Happening::Got(item) => item.index() < self.items.len(),
            Happening::Hit(enemy)
            | Happening::Defeated(enemy)
            | Happening::Noticed(enemy)
            | Happening::Threatened(enemy) => enemy.index() < self.enemies.len(),
            _ => true,
        };
        fits && usize::from(event.player) < MOST_PLAYERS && event.room.index() < self.rooms.len()
    }

    fn is_predicted(&self, event: &Event) -> bool {
        matches!(event.what, Happening::Sound(_) | Happening::Wielded | Happening::Fired | Happening::Swung)
    }
}

impl Campaign {
    /// Whether the opening can run once for each player and leave the story as one run would.
    fn opening_only_tells(&self) -> bool {
        // It ends in the first room's script, which is for each player who comes in.
        let end = Op::Jump(self[self.start.room].enter);
        let mut script = self.ops[self.opening.index()..].iter().take_while(|op| **op != end);
        script.all(|op| matches!(op, Op::Say(..) | Op::Note(_) | Op::Sound(_) | Op::Camera(_)))
    }
}

/// A position and a yaw, `share` of the way between two.
fn between(from: (Vec3, f32), to: (Vec3, f32), share: f32) -> (Vec3, f32) {
    if from.0.distance_squared(to.0) > LONGEST_STEP * LONGEST_STEP {
        return to;
    }
    (from.0.lerp(to.0, share), math::wrap_angle(math::lerp_angle(from.1, to.1, share)))
}
