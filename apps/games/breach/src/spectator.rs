//! Through whose eyes the match is seen.

use breach_rules::{Event, Player, Sim};
use grapnel_runtime::Viewpoint;
use grapnel_runtime::prelude::*;

/// Radians from the bottom of the screen to the top.
const FIELD_OF_VIEW: f32 = 1.1;
/// Ticks for which the camera stays where a player has died.
const LINGER_TICKS: u32 = 110;

pub struct Spectator {
    /// The player, or after the player's death a team-mate.
    pub watched: usize,
    /// Who killed the one that is watched.
    pub killer: Option<usize>,
    /// The camera in the tick before the last, and in the last.
    views: [Viewpoint; 2],
}

fn eyes(sim: &Sim, player: &Player) -> Viewpoint {
    let zoom = if player.is_scoped { math::max(sim.rules.weapon(player.weapon).zoom, 1.0) } else { 1.0 };
    Viewpoint::facing(player.body.eye(), player.aim(), Vec3::Y, FIELD_OF_VIEW / zoom)
}

impl Spectator {
    pub fn new(sim: &Sim) -> Self {
        Self { watched: 0, killer: None, views: [eyes(sim, &sim.players[0]); 2] }
    }

    pub fn view(&self, between_ticks: f32) -> Viewpoint {
        self.views[0].toward(self.views[1], between_ticks)
    }

    /// `wants_next` moves on to another team-mate.
    pub fn tick(&mut self, sim: &Sim, wants_next: bool) {
        let before = self.watched;
        let mut is_cut = false;
        for event in &sim.events {
            match *event {
                Event::Killed(kill) if kill.victim == self.watched => self.killer = kill.killer,
                Event::Spawned(player) => is_cut |= player == self.watched,
                _ => {}
            }
        }
        let (me, watched) = (&sim.players[0], &sim.players[self.watched]);
        if me.is_alive() {
            self.watched = 0;
        } else if if watched.is_alive() { wants_next } else { sim.ticks - watched.died_at > LINGER_TICKS } {
            let mut others = (1..sim.players.len()).map(|step| (self.watched + step) % sim.players.len());
            self.watched = others
                .find(|&own| sim.players[own].team == me.team && sim.players[own].is_alive())
                .unwrap_or(before);
        }

        let watched = &sim.players[self.watched];
        let view = if watched.is_alive() { eyes(sim, watched) } else { self.sink(sim, watched) };
        self.views = [if is_cut || before != self.watched { view } else { self.views[1] }, view];
    }

    /// Sinks to the ground, and turns toward the killer.
    fn sink(&self, sim: &Sim, dead: &Player) -> Viewpoint {
        let last = self.views[1];
        let eye = last.eye.lerp(dead.body.position + Vec3::Y * 0.45, 0.1);
        let toward = self.killer.map_or(last.forward, |killer| (sim.players[killer].body.eye() - eye).unit());
        Viewpoint::facing(eye, last.forward.lerp(toward, 0.05), Vec3::Y, FIELD_OF_VIEW)
    }
}
