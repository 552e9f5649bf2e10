//! Music, and sounds in packs.

use std::cell::Cell;
use std::rc::Rc;

use glam::Vec3;
use grapnel_audio::{Music, Sound};
use grapnel_hal::{Bytes, Features, Filter, HazeCurve, Size};
use grapnel_scene::Pack;
use grapnel_scene::pack::{Daylight, Distances, Load, Tier, Tree, Tuning, Writer};
use grapnel_scene::stream::{Answer, Read, Source};

use crate::player::*;

/// Has the sound `ding`, and the music `theme`: five seconds of 200 Hz on the left and 300 Hz on the right.
pub fn pack() -> Pack {
    let tuning = Tuning {
        screen: Size::new(64, 64),
        second_screen: None,
        multisample: false,
        dithered: false,
        distances: Distances { near: 1.0, middle: 2.0, far: 3.0 },
        haze: HazeCurve::Squared { density: 0.0 },
        post: Features::empty(),
        filter: Filter::Nearest,
        mip_bias: 0.0,
        limit: Load::default(),
        interface: Load::default(),
    };
    let mut writer = Writer::new(tuning, Daylight { to_sun: Vec3::Y, ..Daylight::default() });
    let sides = [200.0, 300.0].map(|hertz| sine_samples(22_000, hertz, 110_000, 10_000.0));
    Music::write(&Sound::encode(22_000, &sides).unwrap(), "theme", &mut writer);
    sine(RATE, 500.0, 1000).write("ding", &mut writer);
    let tree = Tree { unit: 1.0, cell: 1.0, ..Tree::default() };
    Pack::open(writer.finish(Vec::new(), Vec::new(), tree).unwrap()).unwrap()
}

/// Answers each read after ten polls.
struct SlowCard {
    pack: Pack,
    pending: Option<(Read, u32)>,
    broken: Rc<Cell<bool>>,
}

impl Source for SlowCard {
    fn request(&mut self, read: Read) {
        assert!(self.pending.replace((read, 10)).is_none());
    }

    fn poll(&mut self) -> Option<Answer> {
        self.pending.as_mut()?.1 -= 1;
        let (read, _) = self.pending.take_if(|(_, polls)| *polls == 0)?;
        let bytes = &self.pack.bytes()[read.section.padded()];
        Some(read.fill(|memory| {
            memory.copy_from_slice(bytes);
            memory[7] ^= u8::from(self.broken.get());
            true
        }))
    }
}

/// The theme with only the pack's front in memory, and a switch that damages what is read.
pub fn streamed_theme() -> (Music, Rc<Cell<bool>>) {
    let pack = pack();
    let front = &pack.bytes()[..pack.header().len_through(Tier::Middle)];
    assert!(front.len() < 2000, "the music is not in the front");
    let music = Music::load(&Pack::open_front(Bytes::copy_of(front)).unwrap(), "theme").unwrap();
    assert!(!music.is_in_memory());
    let broken = Rc::new(Cell::new(false));
    music.stream(Box::new(SlowCard { pack, pending: None, broken: broken.clone() }));
    (music, broken)
}

#[test]
fn a_pack_gives_sounds_by_name_and_lists_the_nearest() {
    let pack = pack();
    assert_eq!(Sound::load(&pack, "ding").unwrap(), sine(RATE, 500.0, 1000));
    let message = Sound::load(&pack, "dong").unwrap_err().to_string();
    assert!(message.contains("no sound called \"dong\"") && message.ends_with("\"ding\""), "{message}");
    let message = Music::load(&pack, "Theme").unwrap_err().to_string();
    assert!(message.ends_with("\"theme\"") && !message.contains("ding"), "{message}");
}

#[test]
fn streamed_music_loops_without_a_seam_and_is_the_same_as_from_memory() {
    let hear = |music: &Music| {
        let mut player = Player::new();
        player.mixer.play_music(music, 0.0);
        let heard = player.listen(12 * 60);
        let start = heard.iter().position(|frame| *frame != [0; 2]).unwrap();
        heard[start..][..11 * RATE as usize].to_vec()
    };
    let whole = hear(&Music::load(&pack(), "theme").unwrap());
    assert_near(frequency(&whole), 200.0, 0.0001);
    assert!(steepest(&whole) <= slope_of(300.0));
    assert!(hear(&streamed_theme().0) == whole);
}

#[test]
fn music_waits_out_bad_reads_without_noise() {
    let (music, broken) = streamed_theme();
    let mut player = Player::new();
    player.mixer.play_music(&music, 0.0);
    let mut heard = player.listen(60);
    broken.set(true);
    heard.extend(player.listen(600));
    assert_eq!(peaks(&heard[heard.len() - 9000..]), [0; 2]);
    broken.set(false);
    heard.extend(player.listen(300));
    assert!(steepest(&heard) <= slope_of(300.0));
    assert_near(height_at(&player.listen(60), 200.0), 10_000.0, 0.02);
}

#[test]
fn music_cross_fades_at_a_steady_power() {
    let [first, second, third] = [240.0, 600.0, 420.0].map(|hertz| Music::from(sine(RATE, hertz, 2400)));
    let mut player = Player::new();
    player.mixer.play_music(&first, 0.0);
    player.listen(10);
    player.mixer.play_music(&first, 5.0);
    assert_near(height_at(&player.listen(6), 240.0), 10_000.0, 0.02);
    player.mixer.play_music(&second, 1.0);
    let mut heard = player.listen(66);
    for part in heard.chunks(6 * TICK_FRAMES) {
        assert_near(height_at(part, 240.0).hypot(height_at(part, 600.0)), 10_000.0, 0.05);
    }
    assert!(height_at(&heard[63 * TICK_FRAMES..], 240.0) < 50.0);

    // The track that is used again still has the first piece in its queue.
    player.mixer.play_music(&third, 0.0);
    heard.extend(player.listen(6));
    let later = player.listen(6);
    assert_near(height_at(&later, 420.0), 10_000.0, 0.02);
    heard.extend(later);
    player.mixer.stop_music(0.5);
    heard.extend(player.listen(33));
    assert!(player.mixer.music().is_none() && peaks(&player.listen(1)) == [0; 2]);
    assert!(steepest(&heard) <= slope_of(600.0) + slope_of(420.0));
}

#[test]
fn music_that_plays_once_ends_and_a_pause_does_not_shorten_it() {
    let music = Music::from(sine(RATE, 240.0, RATE as usize));
    let mut player = Player::new();
    for _ in 0..3 {
        player.mixer.play_music_once(&music, 0.0);
        let mut heard = player.listen(30);
        player.mixer.set_paused(true);
        heard.extend(player.listen(100));
        assert_eq!(player.mixer.music(), Some(&music));
        player.mixer.set_paused(false);
        heard.extend(player.listen(40));
        assert_eq!(player.mixer.music(), None);
        let audible = heard.chunks(100).filter(|turn| peaks(turn)[0] > 0).count();
        assert_near(audible as f64, 240.0, 0.02);
    }
}
