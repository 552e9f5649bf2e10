//! Plays what happens, from where it happens.

use breach_rules::{Event, Sim, Weapon, Zone};
use grapnel_fps::LevelEvent;
use grapnel_runtime::audio::Mixer;
use grapnel_runtime::prelude::*;

use crate::spectator::Spectator;

/// After those of the weapons.
const NAMES: [&str; 12] =
    ["reload", "draw", "click", "step", "hit", "headshot", "blast", "door", "break", "go", "won", "lost"];

/// The metres beyond which a sound is silent.
const LOUD: f32 = 90.0;
const QUIET: f32 = 18.0;

/// In the order of [`NAMES`].
#[derive(Clone, Copy)]
enum Effect {
    Reload,
    Draw,
    Click,
    Step,
    Hit,
    Headshot,
    Blast,
    Door,
    Break,
    Go,
    Won,
    Lost,
}

pub struct Sounds {
    weapons: Vec<Sound>,
    effects: Vec<Sound>,
}

impl Sounds {
    pub fn load(host: &Host) -> Result<Self> {
        Ok(Self {
            weapons: Weapon::ALL.iter().map(|weapon| host.sound(weapon.id())).collect::<Result<_>>()?,
            effects: NAMES.iter().map(|name| host.sound(name)).collect::<Result<_>>()?,
        })
    }

    pub fn tick(&self, mixer: &mut Mixer, sim: &Sim, spectator: &Spectator) {
        let view = spectator.view(1.0);
        mixer.set_listener(view.eye, view.forward);
        let effect = |effect: Effect| &self.effects[effect as usize];
        // What the watched player does has no direction.
        let from = |player: usize| (player != spectator.watched).then(|| sim.players[player].body.eye());
        for (index, event) in sim.events.iter().enumerate() {
            let (sound, place, volume, range) = match *event {
                Event::Attacked { player, weapon, .. } => (
                    &self.weapons[weapon as usize],
                    from(player),
                    0.6,
                    if weapon.is_gun() { LOUD } else { QUIET },
                ),
                Event::Hurt { victim, attacker, zone, .. }
                    if [Some(victim), attacker].contains(&Some(spectator.watched)) =>
                {
                    (
                        effect(if zone == Zone::Head { Effect::Headshot } else { Effect::Hit }),
                        None,
                        0.7,
                        QUIET,
                    )
                }
                Event::Stepped(player) => (
                    effect(Effect::Step),
                    from(player),
                    if from(player).is_some() { 0.8 } else { 0.3 },
                    QUIET,
                ),
                Event::Reloading(player) => (effect(Effect::Reload), from(player), 0.5, QUIET),
                Event::Drew(player) => (effect(Effect::Draw), from(player), 0.35, QUIET),
                Event::DryFired(player) => (effect(Effect::Click), from(player), 0.5, QUIET),
                Event::Bounced(place) => (effect(Effect::Click), Some(place), 0.8, QUIET),
                Event::Exploded(place) => (effect(Effect::Blast), Some(place), 1.6, LOUD),
                Event::Level(LevelEvent::Started(place)) => {
                    (effect(Effect::Door), Some(place), 0.8, 2.0 * QUIET)
                }
                Event::Level(LevelEvent::Broke(place)) => {
                    (effect(Effect::Break), Some(place), 1.0, 2.0 * QUIET)
                }
                Event::Unfrozen => (effect(Effect::Go), None, 0.6, LOUD),
                Event::RoundEnded(team) => (
                    effect(if team == Some(sim.players[0].team) { Effect::Won } else { Effect::Lost }),
                    None,
                    0.7,
                    LOUD,
                ),
                _ => continue,
            };
            let is_tune = matches!(event, Event::Unfrozen | Event::RoundEnded(_));
            let pitch = if is_tune {
                1.0
            } else {
                0.95 + 0.1 * math::chance(sim.ticks.wrapping_mul(31).wrapping_add(index as u32))
            };
            match place {
                Some(place) if place.distance_squared(view.eye) > range * range => {}
                Some(place) => {
                    _ = mixer
                        .play(sound)
                        .volume(volume)
                        .pitch(pitch)
                        .at(place)
                        .range(0.08 * range + 1.5, range)
                }
                None => _ = mixer.play(sound).volume(volume).pitch(pitch),
            }
        }
    }
}
