//! Clips and the animator.

use glam::{Affine3, Quat, Vec3, vec3};
use grapnel_sim::animation::*;
use grapnel_sim::math;
use proptest::prelude::*;

const HIPS: BoneId = BoneId(0);
const ARM: BoneId = BoneId(1);
const HAND: BoneId = BoneId(2);
const LEG: BoneId = BoneId(3);
/// In a second, one moves every bone to X = 1 and the other to X = −1.
const RIGHT: ClipId = ClipId(0);
const LEFT: ClipId = ClipId(1);

fn rig() -> Rig {
    let mut skeleton = Skeleton::default();
    for (name, parent) in [("hips", None), ("arm", Some(HIPS)), ("hand", Some(ARM)), ("leg", Some(HIPS))] {
        skeleton.add(name, parent, Transform::IDENTITY);
    }
    let slide = |name, end| {
        Clip::new(
            name,
            1.0,
            &[HIPS, ARM, HAND, LEG].map(|bone| Curve::positions(bone, [(0.0, Vec3::ZERO), (1.0, end)])),
        )
    };
    Rig { skeleton, clips: vec![slide("right", Vec3::X), slide("left", Vec3::NEG_X)] }
}

/// Each bone's X in its parent, in hundredths.
fn xs(animator: &Animator) -> [i32; 4] {
    [HIPS, ARM, HAND, LEG].map(|bone| (animator.local(bone).position.x * 100.0).round() as i32)
}

fn playing(playback: impl Into<Playback>, seconds: f32) -> Animator {
    let mut animator = Animator::new(rig());
    animator.cross_fade(playback, 0.5);
    animator.advance(seconds);
    animator
}

#[test]
fn weights_fade_and_layer_as_bones_do_and_a_game_sets_all_of_one_name() {
    let Rig { mut skeleton, .. } = rig();
    let [fist, toes, other_toes] = [("fist", HAND), ("toes", LEG), ("toes", HIPS)].map(|(name, bone)| {
        skeleton.add_morph_target(MorphTarget { name: name.into(), bones: [HIPS, bone], rest: 0.2 })
    });
    let rise = [fist, toes].map(|target| Curve::weights(target, [(0.0, 0.0), (1.0, 1.0)]));
    let clips = vec![Clip::new("rise", 1.0, &rise), Clip::new("none", 1.0, &[])];
    let mut animator = Animator::new(Rig { skeleton, clips });
    let weights = |animator: &Animator| {
        [fist, toes, other_toes].map(|target| (animator.weight(target) * 100.0).round() as i32)
    };
    animator.play(ClipId(0).once());
    animator.advance(0.5);
    assert_eq!(weights(&animator), [50, 50, 20]);
    animator.cross_fade(ClipId(1), 1.0);
    animator.advance(0.5);
    assert_eq!(weights(&animator), [60, 60, 20]);
    animator.layer(ARM).cross_fade(ClipId(0), 0.0);
    animator.advance(0.75);
    assert_eq!(weights(&animator), [75, 20, 20]);
    animator.set_weight(other_toes, 0.9);
    assert_eq!(weights(&animator.clone()), [75, 90, 90]);
    animator.release_weight(toes);
    assert_eq!(weights(&animator), [75, 20, 20]);
}

#[test]
fn a_clip_loops_or_holds_its_end_in_either_direction() {
    assert_eq!(xs(&playing(RIGHT, 0.25)), [25; 4], "the first clip does not fade in from rest");
    assert_eq!(xs(&playing(RIGHT, 7.25)), [25; 4]);
    assert_eq!(xs(&playing(RIGHT.at_speed(-2.0), 0.1)), [80; 4]);
    assert_eq!(xs(&playing(RIGHT.once().at_speed(-1.0), 0.1)), [90; 4]);
    let ended = playing(RIGHT.once(), 7.25);
    assert_eq!(xs(&ended), [100; 4]);
    assert!(ended.is_finished() && !ended.is_playing(RIGHT) && ended.clip() == Some(RIGHT));
    assert!(!playing(RIGHT.once(), 0.9).is_finished() && !playing(RIGHT, 7.25).is_finished());
}

#[test]
fn a_cross_fade_may_be_asked_for_on_every_tick() {
    let mut animator = playing(RIGHT, 0.5);
    let mut after = |ticks| {
        for _ in 0..ticks {
            animator.cross_fade(LEFT, 0.5);
            animator.tick();
        }
        xs(&animator)[0]
    };
    // Half of 75 and half of −25, then the new clip alone.
    assert_eq!([after(15), after(21)], [25, -60]);
    animator.restart(LEFT, 0.0);
    assert_eq!(xs(&animator), [0; 4]);
}

#[test]
fn a_fade_that_is_cut_into_does_not_jump() {
    let mut animator = playing(RIGHT.at_speed(0.0), 0.0);
    animator.seek(0.9);
    for clip in [LEFT, RIGHT, LEFT] {
        let before = xs(&animator);
        animator.cross_fade(clip, 0.5);
        assert_eq!(xs(&animator), before);
        animator.advance(0.1);
    }
}

#[test]
fn a_layer_moves_its_own_part_and_gives_it_back() {
    let mut animator = playing(RIGHT.at_speed(0.25), 0.0);
    animator.layer(ARM).cross_fade(LEFT.once(), 0.2);
    animator.advance(0.8);
    assert_eq!(xs(&animator), [20, -80, -80, 20]);
    assert!(animator.is_playing(LEFT));
    animator.advance(0.4);
    animator.advance(0.4);
    assert_eq!(xs(&animator), [40; 4], "it ended and faded out");

    animator.layer(HAND).cross_fade(RIGHT, 0.0);
    animator.layer(ARM).cross_fade(LEFT, 0.0);
    animator.advance(0.4);
    assert_eq!(xs(&animator), [50, -40, 40, 50], "the layer nearer the tip wins");
    animator.layer(HAND).stop(0.0);
    assert_eq!(xs(&animator), [50, -40, -40, 50]);
}

#[test]
fn a_game_moves_a_bone_and_finds_what_hangs_from_it() {
    let mut animator = playing(RIGHT, 0.5);
    let hand = |animator: &Animator| animator.bone(HAND).translation;
    animator.turn_bone(ARM, math::rotation(Vec3::Z, std::f32::consts::FRAC_PI_2));
    assert!(hand(&animator).abs_diff_eq(vec3(1.0, 0.5, 0.0), 1e-3));
    animator.set_bone(ARM, Transform::at(Vec3::Z));
    assert!(hand(&animator).abs_diff_eq(vec3(1.0, 0.0, 1.0), 1e-3));
    animator.release_bone(ARM);
    assert!(hand(&animator).abs_diff_eq(vec3(1.5, 0.0, 0.0), 1e-3));
}

#[test]
fn a_bone_is_located_in_metres_in_a_rig_that_is_in_centimetres() {
    let mut skeleton = Skeleton::default();
    let root = skeleton.add("armature", None, Transform::IDENTITY.scaled(0.01));
    let hand = skeleton.add("hand", Some(root), Transform::at(Vec3::Y * 150.0));
    let found = skeleton.locate(&skeleton.rest_pose(), hand);
    assert!(found.abs_diff_eq(Affine3::from_translation(Vec3::Y * 1.5), 1e-5), "{found}");
}

#[test]
fn the_names_of_another_rig_do_no_harm() {
    let mut animator = playing(ClipId(9), 0.5);
    animator.layer(BoneId(9)).cross_fade(RIGHT, f32::NAN);
    animator.turn_bone(BoneId(9), Quat::IDENTITY);
    animator.tick();
    assert_eq!((xs(&animator), animator.bone(BoneId(9))), ([0; 4], Affine3::IDENTITY));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_clip_follows_its_curve_however_its_keys_are_spaced(
        steps in prop::collection::vec((0.05f32..1.0, -50.0f32..50.0), 1..40),
        share in 0.0f32..1.0,
    ) {
        let mut seconds = 0.0;
        let keys: Vec<(f32, f32)> = steps.iter().map(|&(gap, value)| { seconds += gap; (seconds, value) }).collect();
        let time = share * seconds;
        let later = keys.partition_point(|key| key.0 <= time);
        let (from, to) = (keys[later.saturating_sub(1)], keys[later.min(keys.len() - 1)]);
        let expected = if from == to { from.1 } else { from.1 + (to.1 - from.1) * (time - from.0) / (to.0 - from.0) };

        let curve = Curve::positions(LEG, keys.iter().map(|&(time, value)| (time, Vec3::Y * value)));
        let found = Clip::new("", seconds, &[curve]).pose(&rig().skeleton, time)[LEG].position;
        // Times are kept to a 65,535th of the clip, which the steepest slope here turns into this much.
        let tolerance = 0.002 + 2000.0 * seconds / 65_535.0;
        prop_assert!(found.abs_diff_eq(Vec3::Y * expected, tolerance), "{found} for {expected}");
    }

    #[test]
    fn a_rotation_turns_the_short_way_whatever_its_sign(angle in -3.0f32..3.0, flipped: bool) {
        let end = math::rotation(Vec3::X, angle) * if flipped { -1.0 } else { 1.0 };
        let clip = Clip::new("", 2.0, &[Curve::rotations(ARM, [(0.0, Quat::IDENTITY), (2.0, end)])]);
        let found = clip.pose(&rig().skeleton, 1.0)[ARM].rotation;
        prop_assert!(found.abs_diff_eq(math::rotation(Vec3::X, angle / 2.0), 1e-3));
    }

    #[test]
    fn a_damaged_rig_is_refused_or_played_without_a_panic(changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4)) {
        let mut bytes = postcard::to_allocvec(&rig()).unwrap();
        for (place, value) in changes {
            *place.get_mut(&mut bytes) = value;
        }
        let Ok(rig) = postcard::from_bytes::<Rig>(&bytes) else { return Ok(()) };
        let count = rig.skeleton.bones().len();
        let (mut animator, mut pose) = (Animator::new(rig), Pose::default());
        animator.play(RIGHT);
        animator.layer(ARM).cross_fade(LEFT.once(), 0.1);
        animator.advance(0.3);
        animator.bone(HAND);
        animator.sample(&mut pose);
        prop_assert_eq!(pose.0.len(), count);
    }
}
