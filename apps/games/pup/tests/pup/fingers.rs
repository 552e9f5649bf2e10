//! How it answers a finger.

use grapnel_runtime::hal::{Command, Draw, Screen, Shape};
use grapnel_runtime::{Page, Setup};
use pup_rules::anatomy::{BONES, EAR_JOINTS, EARS, HEAD};
use pup_rules::{Grip, Hand};

use crate::rig::*;

/// The pup's bones as the frame draws them.
fn drawn_bones(rig: &mut Rig) -> Vec<Affine3> {
    let list = rig.draw();
    let bones = list.commands.iter().find_map(|command| match command {
        Command::Draw(Draw { shape: Shape::Skinned { bones, .. }, .. }) if bones.count as usize == BONES => {
            Some(*bones)
        }
        _ => None,
    });
    list[bones.unwrap()].to_vec()
}

#[test]
fn ears_go_up_and_the_head_comes_round_in_the_frame_that_a_finger_lands() {
    let [left_alone, touched] = [false, true].map(|is_touched| {
        let mut rig = Rig::phone();
        if is_touched {
            rig.touch(1, vec2(380.0, 640.0));
        }
        rig.run(1);
        drawn_bones(&mut rig)
    });
    assert!(touched[HEAD].matrix3.z_axis.x > left_alone[HEAD].matrix3.z_axis.x + 0.05);
    let tip = |bones: &[Affine3]| {
        bones[HEAD].inverse().transform_point3(bones[EARS + 3].transform_point3(EAR_JOINTS[2]))
    };
    assert!(tip(&touched).y > tip(&left_alone).y + 0.02);
}

#[test]
fn a_flick_throws_the_way_and_as_hard_as_the_finger_moved() {
    for size in [UPRIGHT, SIDEWAYS] {
        for way in [vec2(0.0, 1.0), vec2(-1.0, 0.0), vec2(0.6, 0.8), vec2(-0.8, 0.6), vec2(-0.9, -0.3)] {
            let [soft, hard] = [0.5, 1.0].map(|strength| {
                let mut rig = Rig::phone_with(size, Setup::default());
                rig.down(Target::Ball);
                rig.drag(way * strength, 6);
                rig.up();
                let (at, velocity) =
                    (rig.sim().ball.at.with_y(Hand::HEIGHT), rig.sim().ball.velocity.with_y(0.0));
                let seen = (rig.pixel(at + velocity * 0.01) - rig.pixel(at)) * vec2(1.0, -1.0);
                assert!(seen.unit().dot(way.unit()) > 0.99, "{way} went {seen}");
                velocity.norm()
            });
            assert!((1.6..2.4).contains(&(hard / soft)), "{way}: {soft} and {hard}");
        }
    }
}

#[test]
fn a_ball_that_is_held_still_and_let_go_only_drops() {
    let mut rig = Rig::phone();
    rig.down(Target::Ball);
    rig.drag(Vec2::Y, 6);
    rig.run(20);
    rig.up();
    assert_eq!(rig.sim().ball.velocity.with_y(0.0), Vec3::ZERO);
}

#[test]
fn a_second_finger_changes_nothing_while_the_first_strokes() {
    let [alone, crowded] = [false, true].map(|has_second| {
        let mut rig = Rig::phone();
        rig.down(Target::Pup);
        for pixel in [rig.pixel_of(Target::Ball), rig.pixel_of(Target::Grass), vec2(350.0, 800.0)] {
            rig.stroke(2);
            if has_second { rig.tap_pixel(2, pixel) } else { rig.run(5) }
        }
        assert_eq!(rig.behaviour(), Rollover);
        // One that is still down when the first lifts does not take over either.
        if has_second {
            rig.touch(2, vec2(200.0, 720.0));
        }
        rig.run(2);
        rig.up();
        rig.run(60);
        rig.runner.controls().lift(2);
        rig.run(5);
        rig.runner.hash()
    });
    assert_eq!(alone, crowded);
}

#[test]
fn a_tap_has_a_fingertip_of_slack() {
    for (miss, behaviour) in [(36.0, Fetch), (60.0, Go)] {
        let mut rig = Rig::phone();
        rig.tap_pixel(1, rig.pixel_of(Target::Ball) + Vec2::Y * miss);
        assert_eq!(rig.behaviour(), behaviour);
    }
}

#[test]
fn a_pause_lets_go_of_what_was_held() {
    let mut rig = Rig::phone();
    rig.down(Target::Rope);
    rig.until_in(4, Tug, Phase::Finish);
    rig.runner.suspend(&mut rig.device).unwrap();
    rig.run(40);
    rig.press(Button::Escape);
    assert_eq!((rig.runner.page(), rig.sim().hand.grip, rig.behaviour()), (Page::Play, Grip::None, Parade));
}

#[test]
fn a_thing_that_is_out_of_the_picture_has_a_key_at_the_edge() {
    let mut rig = Rig::phone();
    rig.tap(Target::Bed);
    rig.until_in(10, Nap, Phase::Act);
    assert!(rig.pixel_of(Target::Bowl).x > rig.size().x);
    rig.tap_pixel(1, vec2(366.0, 0.24 * 844.0 + 48.0));
    rig.until_in(8, Drink, Phase::Act);
}

#[test]
fn a_second_screen_has_a_key_for_each_thing() {
    for (x, y, behaviour) in [
        (46.0, 104.0, Sleepy),
        (122.0, 104.0, Drink),
        (198.0, 104.0, Fetch),
        (274.0, 104.0, Tug),
        (46.0, 188.0, Come),
    ] {
        let mut rig = Rig::start("n3ds", Setup::default()).playing();
        rig.runner.controls().touch(1, Screen::Second, vec2(x, y));
        rig.run(1);
        assert_eq!(rig.behaviour(), behaviour);
    }
}
