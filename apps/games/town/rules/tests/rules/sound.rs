use glam::{Vec2, Vec3, vec3};
use grapnel_sim::math::scramble;
use town_rules::sites::{Build, GiantSite, Sites, Stand};
use town_rules::sound::{Cues, Synth};
use town_rules::{Buttons, Event, Input};

use crate::arena::{Arena, NONE, wall_ahead};

const RATES: [u32; 3] = [11_025, 22_050, 48_000];

fn render(synth: &mut Synth, cues: &Cues, frames: u32) -> Vec<[i16; 2]> {
    let mut out = vec![[1; 2]; frames as usize];
    synth.render(cues, &mut out);
    out
}

fn peak(frames: &[[i16; 2]]) -> u16 {
    frames.as_flattened().iter().map(|sample| sample.unsigned_abs()).max().unwrap()
}

/// The cues after each tick of far more at once than a game has: mashed buttons among a crowd of giants.
fn uproar() -> Vec<Cues> {
    let giant = |index: u8| GiantSite {
        stand: Stand { position: vec3(f32::from(index) * 9.0 - 60.0, 0.0, -20.0), yaw: 0.0 },
        build: Build::Stout,
        height: 10.0,
    };
    let sites = Sites { giants: (0..12).map(giant).collect(), depots: vec![Vec3::ZERO], ..Sites::default() };
    let (mut arena, mut cues) = (Arena::with(wall_ahead(40.0), sites), Cues::default());
    let ticks = (0..900).map(|tick| {
        let buttons = Buttons::from_bits_truncate(scramble(tick / 9) as u8) - Buttons::DIVE;
        if tick % 30 < 4
            && let Some((giant, _)) = arena.sim.nearest_giant()
        {
            arena.throw(giant.nape() + Vec3::Y * 3.0, vec3(0.0, -20.0, -50.0));
        }
        cues.hear(&arena.play(Input::new(buttons, Vec2::Y, Vec2::ZERO), 1).sim);
        cues
    });
    let all = ticks.collect();
    assert!(arena.sim.run.giants_cut > 3);
    all
}

#[test]
fn an_uproar_is_loud_and_does_not_clip() {
    for rate in RATES {
        let mut synth = Synth::new(rate);
        let frames: Vec<_> = uproar().iter().flat_map(|cues| render(&mut synth, cues, rate / 60)).collect();
        let loudest = peak(&frames);
        assert!((12_000..31_000).contains(&loudest), "peak {loudest} at {rate} Hz");
        assert!(!frames.windows(3).any(|run| run.iter().all(|frame| frame[0].unsigned_abs() == loudest)));
    }
}

#[test]
fn no_change_of_cues_makes_a_step_in_the_wave() {
    let cues = uproar();
    for rate in RATES {
        let mut synth = Synth::new(rate);
        for pair in cues.windows(2) {
            render(&mut synth, &pair[0], rate / 60);
            let unchanged = render(&mut synth.clone(), &pair[0], 1)[0];
            let mut paused = pair[0];
            paused.volume = 0.0;
            for changed in [pair[1], paused] {
                let step = render(&mut synth.clone(), &changed, 1)[0][0].abs_diff(unchanged[0]);
                assert!(step < 1_000, "a step of {step} at {rate} Hz");
            }
        }
    }
}

#[test]
fn a_pause_fades_to_exact_silence_and_drops_what_was_ringing() {
    let mut cues = uproar()[100];
    for rate in RATES {
        let mut synth = Synth::new(rate);
        cues.volume = 1.0;
        assert!(peak(&render(&mut synth, &cues, rate / 10)) > 3000);
        cues.volume = 0.0;
        assert!(peak(&render(&mut synth, &cues, rate / 25)) > 0);
        assert_eq!(peak(&render(&mut synth, &cues, rate)), 0);
        cues.volume = 1.0;
        assert!(peak(&render(&mut synth, &cues, 4)) < 200);
    }
}

#[test]
fn a_hook_is_heard_once_and_on_its_side() {
    let (mut arena, mut cues, mut synth) =
        (Arena::new(wall_ahead(40.0)), Cues::default(), Synth::new(22_050));
    cues.hear(&arena.hold(NONE, 20).sim);
    let calm = peak(&render(&mut synth, &cues, 22_050));
    cues.hear(&arena.hold(Buttons::LEFT_WIRE, 1).sim);
    assert!(matches!(arena.sim.events(), [Event::Fired(_)]));
    let shot = render(&mut synth, &cues, 22_050);
    let loudness = |ear: usize| shot[..2000].iter().map(|frame| f32::from(frame[ear]).abs()).sum::<f32>();
    assert!(peak(&shot) > calm * 8 && loudness(0) > loudness(1) * 1.5);
    assert!(peak(&render(&mut synth, &cues, 22_050)) < calm * 2);
}
