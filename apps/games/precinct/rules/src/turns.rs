//! How several autopilots share one [`Plan`]: they take turns to move the story on, and the others come along.
//!
//! Whose turn it is follows from the state alone. So they need not talk, and one can take over from another.

use alloc::collections::VecDeque;
use alloc::{vec, vec::Vec};

use crate::campaign::ThingKind;
use crate::plan::{Deed, Place, Plan};
use crate::script::Op;
use crate::*;

/// How many lines are read on the way through a door before it is taken for shut.
const MOST_LINES: usize = 8;

/// What `player` should do next, or `None` to stand by.
pub fn deed(campaign: &Campaign, plan: &Plan, state: &State, player: usize) -> Option<Deed> {
    let facts = state.story.facts.digest();
    let room = state.bodies[player].room;
    let now = || plan.steps.iter().enumerate().filter(|(_, step)| step.facts == facts);
    let planned = |op| now().find(|(_, step)| step.place == Place { room, op });
    if let Some(talk) = state.players[player].talk {
        let way_out = if matches!(campaign[talk.op], Op::Choose(_) | Op::Lock(_)) {
            Command::Leave
        } else {
            Command::Next
        };
        return Some(planned(Some(talk.op)).map_or(Deed::Command(way_out), |(_, step)| step.deed));
    }
    // The steps before this one only lead to it.
    let (turn, errand) = now().rfind(|(_, step)| step.place.op.is_none())?;
    if room != errand.place.room {
        let door = first_door(campaign, state, player, errand.place.room);
        return door
            .map(|door| Deed::Command(Command::Use(door)))
            .or(planned(None).map(|(_, step)| step.deed));
    }
    let is_quiet = state.present().all(|other| state.players[other].talk.is_none());
    (is_quiet && state.present().cycle().nth(turn) == Some(player)).then_some(errand.deed)
}

/// The first of the fewest doors that lead to `goal` and leave the story as it is.
fn first_door(campaign: &Campaign, state: &State, player: usize, goal: RoomId) -> Option<ThingId> {
    let start = state.bodies[player].room;
    let mut is_seen = vec![false; campaign.rooms.len()];
    is_seen[start.index()] = true;
    let mut queue = VecDeque::from([(start, None)]);
    while let Some((room, first)) = queue.pop_front() {
        for door in campaign[room].thing_ids() {
            let ThingKind::Door(beyond) = campaign[door].kind else { continue };
            if is_seen[beyond.index()] || !is_open(campaign, state, player, door) {
                continue;
            }
            if beyond == goal {
                return first.or(Some(door));
            }
            is_seen[beyond.index()] = true;
            queue.push_back((beyond, first.or(Some(door))));
        }
    }
    None
}

/// Tries a door in a copy of the game, since its script can do anything.
fn is_open(campaign: &Campaign, state: &State, player: usize, door: ThingId) -> bool {
    let spot = campaign[door].spot;
    let mut trial = state.clone();
    trial.players = Default::default();
    trial.players[player] = Player { health: FULL_HEALTH, ..state.players[player] };
    trial.bodies[player] = Body::at(spot);
    for command in [Command::Use(door)].into_iter().chain([Command::Next; MOST_LINES]) {
        trial.act(campaign, player, Intent { command: Some(command), ..Intent::default() }, &mut Vec::new());
    }
    trial.bodies[player].room != spot.room
        && trial.story.facts == state.story.facts
        && trial.outcome.is_none()
}
