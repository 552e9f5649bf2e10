//! The half of the mixer that the game calls.

mod track;
mod voice;

use glam::Vec3;
use grapnel_sim::math::Norm;
use rtrb::Producer;

use self::track::Track;
use self::voice::{Listener, Slot};
pub use self::voice::{Voice, VoiceId};
use crate::snapshot::{Packet, Playable, Snapshot, TRACKS};
use crate::synthesizer::Registry;
use crate::{Music, Synthesizer, SynthesizerControl, VOICES, within};

/// The most that any volume can be.
const MAX_VOLUME: f32 = 4.0;

/// Decides what is heard. No method waits, and only [`Self::add_synthesizer`] allocates.
///
/// Changes reach the speaker together, at the next [`Self::pump`]. A volume of one plays a signal
/// as it is, zero is silence, and four is the most.
pub struct Mixer {
    rate: u32,
    slots: [Slot; VOICES],
    /// The serial number of the newest voice.
    serial: u32,
    listener: Listener,
    tracks: [Track; TRACKS],
    /// The track that has the newest music. The other one can only be fading out.
    current: usize,
    synthesizers: Registry,
    master_volume: f32,
    effects_volume: f32,
    music_volume: f32,
    paused: bool,
    publisher: triple_buffer::Input<Snapshot>,
}

impl Mixer {
    pub(crate) fn new(
        rate: u32,
        publisher: triple_buffer::Input<Snapshot>,
        feeds: [Producer<Packet>; TRACKS],
        synthesizers: Registry,
    ) -> Self {
        Self {
            rate,
            slots: Default::default(),
            serial: 0,
            listener: Listener { position: Vec3::ZERO, right: Vec3::X },
            tracks: feeds.map(Track::new),
            current: 0,
            synthesizers,
            master_volume: 1.0,
            effects_volume: 1.0,
            music_volume: 1.0,
            paused: false,
            publisher,
        }
    }

    /// Frames a second at the output.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// Starts a `&`[`Sound`](crate::Sound) or a [`Tone`](crate::Tone). Calls on the result apply from its first sample.
    ///
    /// When all [`VOICES`] are busy, it replaces the one with the least left to hear. It never replaces a loop, and if
    /// all are loops it does not play.
    pub fn play(&mut self, playable: impl Into<Playable>) -> Voice<'_> {
        let costs = self.slots.iter().map(|slot| slot.cost_of_replacing(&self.listener)).enumerate();
        let cheapest =
            costs.filter_map(|(index, cost)| Some((index, cost?))).min_by(|a, b| a.1.total_cmp(&b.1));
        let Some((index, _)) = cheapest else { return self.voice(VoiceId::default()) };
        self.serial = self.serial.checked_add(1).unwrap_or(1);
        self.slots[index] = Slot::new(self.serial, playable.into().0);
        self.voice(VoiceId { index: index as u8, serial: self.serial })
    }

    /// A voice that was started earlier, to change or stop. If it has ended, calls on the result do nothing.
    pub fn voice(&mut self, id: VoiceId) -> Voice<'_> {
        let playing = self.is_playing(id);
        Voice { id, slot: playing.then(|| &mut self.slots[usize::from(id.index)]) }
    }

    /// Whether a voice has neither ended, been stopped nor been replaced. The answer depends only on the calls made
    /// here, so a game's rules may use it.
    pub fn is_playing(&self, id: VoiceId) -> bool {
        self.slots[usize::from(id.index)].is_playing(id.serial)
    }

    /// Stops every voice. Music and synthesisers go on.
    pub fn stop_voices(&mut self) {
        for slot in &mut self.slots {
            slot.stop();
        }
    }

    /// Says where [placed](Voice::at) voices are heard from, and which way that listener faces. Y is up.
    pub fn set_listener(&mut self, position: Vec3, forward: Vec3) {
        self.listener = Listener { position, right: forward.cross(Vec3::Y).unit_or(self.listener.right) };
    }

    /// Loops `music`, and cross-fades to it over `fade` seconds. If it is already playing, it just goes on.
    pub fn play_music(&mut self, music: &Music, fade: f32) {
        self.start_music(music, fade, true);
    }

    /// As [`Self::play_music`], but the music ends after one time through.
    pub fn play_music_once(&mut self, music: &Music, fade: f32) {
        self.start_music(music, fade, false);
    }

    fn start_music(&mut self, music: &Music, fade: f32, looping: bool) {
        if self.music() == Some(music) {
            self.tracks[self.current].set_looping(looping);
            return;
        }
        for track in &mut self.tracks {
            track.make_way_for(music, fade);
        }
        self.current = usize::from(self.tracks[1].level() < self.tracks[0].level());
        self.tracks[self.current].start(music, fade, looping);
    }

    /// Fades the music out over `fade` seconds.
    pub fn stop_music(&mut self, fade: f32) {
        for track in &mut self.tracks {
            track.stop(fade);
        }
    }

    /// The music that is playing, unless it has ended or been stopped.
    pub fn music(&self) -> Option<&Music> {
        self.tracks[self.current].playing()
    }

    /// Moves `synthesizer` to the sound thread, where it plays until the result is dropped. Eight can play at once.
    #[must_use = "the synthesiser ends when its control is dropped"]
    pub fn add_synthesizer<S: Synthesizer>(&mut self, synthesizer: S) -> SynthesizerControl<S> {
        self.synthesizers.add(synthesizer)
    }

    /// Sets the volume of everything.
    pub fn set_master_volume(&mut self, volume: f32) {
        self.master_volume = within(volume, 0.0, MAX_VOLUME);
    }

    /// Sets the volume of the voices and the synthesisers.
    pub fn set_effects_volume(&mut self, volume: f32) {
        self.effects_volume = within(volume, 0.0, MAX_VOLUME);
    }

    /// Sets the volume of the music.
    pub fn set_music_volume(&mut self, volume: f32) {
        self.music_volume = within(volume, 0.0, MAX_VOLUME);
    }

    /// Holds the voices and the music where they are and mutes the synthesisers, or lets them all go on. Whatever is
    /// started during a pause plays, so a pause menu can have sounds.
    pub fn set_paused(&mut self, paused: bool) {
        if core::mem::replace(&mut self.paused, paused) == paused {
            return;
        }
        for slot in &mut self.slots {
            slot.paused = paused;
        }
        for track in &mut self.tracks {
            track.paused = paused;
        }
    }

    /// Whether it is [paused](Self::set_paused).
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Moves the mixer's clock on by a sixtieth of a second. The runtime calls it after each tick, also
    /// during a pause.
    pub fn tick(&mut self) {
        for slot in &mut self.slots {
            slot.tick();
        }
        for track in &mut self.tracks {
            track.tick();
        }
    }

    /// Reads the music ahead of the speaker, and sends the changes. The runtime calls it once a frame.
    pub fn pump(&mut self) {
        for track in &mut self.tracks {
            track.feed();
        }
        self.publish();
    }

    fn publish(&mut self) {
        self.synthesizers.exchange();
        if !self.tracks[0].has_output() {
            return;
        }
        let snapshot = self.publisher.input_buffer_mut();
        for (slot, state) in self.slots.iter().zip(&mut snapshot.voices) {
            slot.describe(&self.listener, self.effects_volume, state);
        }
        for (track, state) in self.tracks.iter().zip(&mut snapshot.tracks) {
            *state = track.describe(self.music_volume);
        }
        snapshot.master_volume = self.master_volume;
        snapshot.synthesizer_volume = if self.paused { 0.0 } else { self.effects_volume };
        self.publisher.publish();
    }
}
