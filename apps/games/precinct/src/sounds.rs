//! Plays what one player hears.

use grapnel_runtime::audio::Mixer;
use grapnel_runtime::prelude::*;
use precinct_rules::{Campaign, Happening, Outcome};

use crate::Game;
use crate::local::LocalPlayer;

/// Seconds in which one room's music fades into the next's.
const MUSIC_FADE: f32 = 1.2;
/// Metres from one footfall to the next, at rest and for each metre a second.
const STRIDE: [f32; 2] = [0.45, 0.19];

/// A sound that the game plays by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    Step,
    Cursor,
    Choose,
    Back,
    Refuse,
    Note,
    Heal,
    Swing,
    Hit,
    Hurt,
    Growl,
    Fall,
    Pickup,
    Switch,
    Shot,
    Sting,
}

/// The pack's name for each, in order.
const CUES: [&str; 16] = [
    "step", "cursor", "choose", "back", "refuse", "note", "heal", "swing", "hit", "hurt", "growl", "fall",
    "pickup", "switch", "shot", "sting",
];

pub struct Sounds {
    cues: Vec<Sound>,
    /// In the order of the campaign's.
    scripted: Vec<Sound>,
    /// Each piece with its name.
    music: Vec<(String, Music)>,
    /// Metres since the last footfall.
    walked: f32,
}

impl Sounds {
    pub fn load(host: &mut Host, campaign: &Campaign) -> Result<Self> {
        let mut music: Vec<(String, Music)> = Vec::new();
        for name in campaign.rooms.iter().filter_map(|room| room.music.as_ref()) {
            if music.iter().all(|(own, _)| own != name) {
                music.push((name.clone(), host.music(name)?));
            }
        }
        Ok(Self {
            cues: CUES.iter().map(|name| host.sound(name)).collect::<Result<_>>()?,
            scripted: campaign.sounds.iter().map(|name| host.sound(name)).collect::<Result<_>>()?,
            music,
            walked: 0.0,
        })
    }

    pub fn tick(&mut self, mixer: &mut Mixer, game: &Game, local: &mut LocalPlayer) {
        let Game { campaign, state, events, .. } = game;
        let body = &state.bodies[local.number];
        let wanted = campaign[body.room].music.as_ref().filter(|_| state.outcome.is_none());
        match self.music.iter().find(|(name, _)| Some(name) == wanted) {
            Some((_, music)) => mixer.play_music(music, MUSIC_FADE),
            None if mixer.music().is_some() => mixer.stop_music(MUSIC_FADE),
            None => {}
        }
        // The player's ears, with left and right as the picture has them.
        mixer.set_listener(body.position, local.director.view(1.0).forward);
        let cue = |cue: Cue| &self.cues[cue as usize];
        if let Some(own) = local.cue.take() {
            mixer.play(cue(own));
        }
        if local.ticks_ended == 1 {
            let is_won = matches!(state.outcome, Some(Outcome::Ended(ending)) if !campaign[ending].is_bad);
            mixer.play(cue(if is_won { Cue::Heal } else { Cue::Sting })).pitch(0.67).volume(1.5);
        }
        self.walked += if state.outcome.is_none() { body.speed.abs() * DT } else { 0.0 };
        if self.walked > STRIDE[0] + STRIDE[1] * body.speed.abs() {
            self.walked = 0.0;
            mixer
                .play(cue(Cue::Step))
                .volume(0.2 + 0.1 * body.speed.abs())
                .pitch(0.85 + 0.3 * math::chance(state.ticks));
        }
        for event in events {
            let is_own = usize::from(event.player) == local.number;
            let (sound, enemy) = match event.what {
                _ if !is_own && event.room != body.room => continue,
                Happening::Sound(sound) if let Some(sound) = self.scripted.get(sound.index()) => {
                    (sound, None)
                }
                Happening::Got(_) => (cue(Cue::Pickup), None),
                Happening::Noted if is_own => (cue(Cue::Note), None),
                Happening::Refused(_) if is_own => (cue(Cue::Refuse), None),
                Happening::Wielded => (cue(Cue::Switch), None),
                Happening::Healed => (cue(Cue::Heal), None),
                Happening::Hurt => (cue(Cue::Hurt), None),
                Happening::Fired => (cue(Cue::Shot), None),
                Happening::Swung => (cue(Cue::Swing), None),
                Happening::Hit(id) => (cue(Cue::Hit), Some(id)),
                Happening::Defeated(id) => {
                    mixer.play(cue(Cue::Fall));
                    (cue(Cue::Hit), Some(id))
                }
                Happening::Noticed(id) | Happening::Threatened(id) => (cue(Cue::Growl), Some(id)),
                Happening::Sound(_) | Happening::Noted | Happening::Refused(_) => continue,
            };
            let voice = mixer.play(sound);
            if let Some(enemy) = enemy.and_then(|id| state.enemies.get(id.index())) {
                voice.at(enemy.position).pitch(0.85 + 0.3 * math::chance(state.ticks));
            }
        }
    }
}
