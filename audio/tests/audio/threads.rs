//! How the two halves keep out of each other's way.

use allocation_counter::measure;
use grapnel_audio::{Sound, Synthesizer, Tone};

use crate::music::streamed_theme;
use crate::player::*;

/// How often `work` allocates or frees.
fn heap_calls(work: impl FnOnce()) -> i64 {
    let heap = measure(work);
    let frees = heap.count_total as i64 - heap.count_current;
    heap.count_total as i64 + frees
}

/// Counts up by its parameter on the left, and down on the right.
#[derive(Default)]
struct Counter(i16);

impl Synthesizer for Counter {
    type Parameters = i16;

    fn render(&mut self, step: &i16, frames: &mut [[i16; 2]]) {
        for frame in frames {
            self.0 = self.0.wrapping_add(*step);
            *frame = [self.0, !self.0];
        }
    }
}

#[test]
fn a_synthesizer_is_heard_sample_for_sample_until_it_is_dropped() {
    let mut player = Player::new();
    let mut control = player.mixer.add_synthesizer(Counter::default());
    let mut alone = Counter::default();
    for step in [1, 37, -900, 0] {
        control.send(step);
        let mut wanted = vec![[0; 2]; 5 * TICK_FRAMES];
        alone.render(&step, &mut wanted);
        assert!(player.listen(5) == wanted);
    }
    drop(control);
    assert!(steepest(&player.listen(3)) < 100);
    assert_eq!(peaks(&player.listen(1)), [0; 2]);
}

#[test]
fn synthesizers_can_come_and_go_while_the_output_is_away() {
    let mut player = Player::new();
    for _ in 0..50 {
        let _control = player.mixer.add_synthesizer(Counter(9000));
        player.stall(1);
    }
    let _control = player.mixer.add_synthesizer(Counter(1000));
    player.listen(3);
    assert_eq!(peaks(&player.listen(1)), [1000, 1001]);
}

#[test]
fn a_stalled_output_replays_nothing_and_joins_what_still_plays() {
    let mut player = Player::new();
    let notes = [300.0, 600.0].map(|hertz| sine_samples(RATE, hertz, 2 * RATE as usize, 10_000.0));
    let long = Sound::encode(RATE, &[notes.concat()]).unwrap();
    player.mixer.play(&long);
    player.listen(5);
    player.mixer.play(&long);
    for _ in 0..100 {
        player.mixer.play(Tone::CLICK);
        player.stall(1);
    }
    player.stall(30);
    player.listen(2);
    let heard = player.listen(6);
    assert!(height_at(&heard, 600.0) > 2000.0 && height_at(&heard, 300.0) < 50.0);
    player.stall(130);
    player.listen(2);
    assert_eq!(peaks(&player.listen(1)), [0; 2]);
}

#[test]
fn an_output_with_a_long_buffer_misses_no_short_sound() {
    let mut player = Player::new();
    player.mixer.play(Tone::CLICK);
    player.stall(8);
    assert_near(frequency(&player.listen(2)), 880.0, 0.01);
}

#[test]
fn playing_allocates_nothing_and_the_output_frees_nothing() {
    let mut player = Player::new();
    let (music, _) = streamed_theme();
    let sound = sine(RATE, 300.0, 5000);
    let mut control = Some(player.mixer.add_synthesizer(Counter::default()));
    let mut frames = [[0; 2]; TICK_FRAMES];
    let calls = heap_calls(|| {
        for tick in 0..400 {
            player.mixer.play(&sound);
            player.mixer.play(Tone::COIN);
            player.mixer.play_music(&music, 1.0);
            control.as_mut().unwrap().send(tick);
            player.stall(1);
            player.output.render(&mut frames);
        }
    });
    assert_eq!(calls, 0);

    drop((sound, music, control.take()));
    player.mixer.stop_music(0.0);
    let mut freed_by_the_game = 0;
    for _ in 0..100 {
        freed_by_the_game += heap_calls(|| player.stall(1));
        assert_eq!(heap_calls(|| player.output.render(&mut frames)), 0);
    }
    assert!(freed_by_the_game > 0);
}

#[test]
fn the_output_works_on_another_thread_and_may_end_first() {
    let Player { mut mixer, mut output } = Player::new();
    let speaker = std::thread::spawn(move || {
        let mut frames = [[0; 2]; 100];
        while peaks(&frames) == [0; 2] {
            output.render(&mut frames);
            std::thread::yield_now();
        }
    });
    while !speaker.is_finished() {
        mixer.play(Tone::COIN);
        mixer.tick();
        mixer.pump();
        std::thread::yield_now();
    }
    speaker.join().unwrap();
    let id = mixer.play(Tone::COIN).id();
    (0..30).for_each(|_| mixer.tick());
    assert!(!mixer.is_playing(id));
}
