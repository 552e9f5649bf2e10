//! One piece of music, as the game sees it: its fade, and the feeding of its blocks to the sound thread.

use grapnel_sim::{DT, math};
use rtrb::Producer;

use crate::adpcm::BLOCK_LEN;
use crate::music::CHUNK_BLOCKS;
use crate::snapshot::{Packet, TrackState};
use crate::{Music, within};

pub(super) struct Track {
    packets: Producer<Packet>,
    serial: u32,
    rate: u32,
    music: Option<Music>,
    /// The block to send next. It is past the last when all have been sent.
    next_block: usize,
    looping: bool,
    pub paused: bool,
    stopped: bool,
    /// Ticks until the end, by the game's clock.
    ticks_left: u32,
    /// How far it has faded in, from zero to one, and how much that changes in a tick.
    level: f32,
    fade_step: f32,
}

impl Track {
    pub fn new(packets: Producer<Packet>) -> Self {
        Self {
            packets,
            serial: 0,
            rate: 0,
            music: None,
            next_block: 0,
            looping: false,
            paused: false,
            stopped: true,
            ticks_left: 0,
            level: 0.0,
            fade_step: 1.0,
        }
    }

    pub fn playing(&self) -> Option<&Music> {
        self.music.as_ref().filter(|_| !self.stopped && self.ticks_left > 0)
    }

    pub fn level(&self) -> f32 {
        self.level
    }

    pub fn start(&mut self, music: &Music, fade: f32, looping: bool) {
        self.serial += 1;
        self.rate = music.format().rate;
        self.music = Some(music.clone());
        self.next_block = 0;
        self.looping = looping;
        self.paused = false;
        self.stopped = false;
        self.ticks_left = ticks_in(music);
        self.fade_step = fade_step(fade);
        self.level = self.fade_step;
    }

    pub fn set_looping(&mut self, looping: bool) {
        self.looping = looping;
    }

    pub fn stop(&mut self, fade: f32) {
        self.fade_step =
            if self.stopped { math::max(self.fade_step, fade_step(fade)) } else { fade_step(fade) };
        self.stopped = true;
    }

    /// Fades out as `next` fades in. A piece has one read position, so if `next` is this piece it ends at once.
    pub fn make_way_for(&mut self, next: &Music, fade: f32) {
        self.stop(fade);
        if self.paused || self.music.as_ref() == Some(next) {
            self.music = None;
            self.level = 0.0;
        }
    }

    /// Whether the mixer's other half still exists.
    pub fn has_output(&self) -> bool {
        !self.packets.is_abandoned()
    }

    pub fn tick(&mut self) {
        self.level = math::approach(self.level, if self.stopped { 0.0 } else { 1.0 }, self.fade_step);
        if self.stopped && self.level == 0.0 {
            self.music = None;
        }
        if let Some(music) = self.music.as_ref().filter(|_| !self.paused) {
            self.ticks_left = match self.ticks_left {
                0 | 1 if self.looping => ticks_in(music),
                ticks => ticks.saturating_sub(1),
            };
        }
    }

    /// Sends at most a chunk's worth of blocks, so that no one frame pays for filling the whole queue.
    pub fn feed(&mut self) {
        let Some(music) = &self.music else { return };
        let format = music.format();
        let mut allowance = self.packets.slots().min(CHUNK_BLOCKS);
        loop {
            if self.next_block == format.blocks() {
                if !self.looping {
                    return;
                }
                self.next_block = 0;
            }
            let first = self.next_block;
            let chunk = first / CHUNK_BLOCKS;
            let end = format.blocks().min((chunk + 1) * CHUNK_BLOCKS).min(first + allowance);
            // With no allowance left, this still starts the reading of the chunk that comes next.
            music.with_chunk(chunk, |bytes| {
                for number in first..end {
                    let mut packet = Packet {
                        serial: self.serial,
                        channels: format.channels as u8,
                        frames: format.frames_in(number) as u8,
                        blocks: [[0; BLOCK_LEN]; 2],
                    };
                    let blocks = format.blocks_at(bytes, number % CHUNK_BLOCKS);
                    packet.blocks[..blocks.len()].copy_from_slice(blocks);
                    self.next_block += usize::from(self.packets.push(packet).is_ok());
                }
            });
            if self.next_block == first {
                return;
            }
            allowance -= self.next_block - first;
        }
    }

    pub fn describe(&self, volume: f32) -> TrackState {
        TrackState {
            serial: self.serial,
            rate: self.rate,
            // This is close to a quarter of a sine, which keeps the power steady through a cross-fade.
            gain: volume * self.level * (1.5 - 0.5 * self.level * self.level),
            fades_in: self.level < 1.0,
            held: self.paused || self.music.is_none(),
        }
    }
}

fn ticks_in(music: &Music) -> u32 {
    (music.format().seconds() / DT) as u32 + 1
}

fn fade_step(seconds: f32) -> f32 {
    DT / within(seconds, DT, 600.0)
}
