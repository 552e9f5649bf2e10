//! Placed models.

use glam::{Vec3, vec3};
use grapnel_cook::{Content, Profile, ir, model};
use grapnel_hal::{Color, Command, Draw, Image, Shape};
use grapnel_scene::looks::{LookRenderer, Toon};
use grapnel_scene::{Camera, Frame, Model, Shot};
use grapnel_sim::animation::Transform;

use super::yard::*;

fn skinned_draws(yard: &Yard) -> usize {
    let is_skinned =
        |command: &&Command| matches!(command, Command::Draw(Draw { shape: Shape::Skinned { .. }, .. }));
    yard.list.commands.iter().filter(is_skinned).count()
}

fn brightness(picture: &Image, pixels: &[(u32, u32)]) -> f32 {
    pixels.iter().map(|&pixel| picture[pixel].to_vec3().max_element()).sum::<f32>() / pixels.len() as f32
}

#[test]
fn a_clip_moves_the_arm_and_a_prop_is_drawn_where_the_rules_find_the_hand() {
    let mut yard = Yard::new();
    let (mut animator, hand) = (yard.robot.animator(), yard.robot.bone("hand").unwrap());
    animator.play(yard.robot.clip("raise").unwrap().once());
    let arms = [0, 60].map(|ticks| {
        (0..ticks).for_each(|_| animator.tick());
        let transform = Transform::at(Vec3::NEG_X).turned(-0.3);
        let mut expected = None;
        let picture = yard.draw(Vec3::ZERO, |frame, [robot, _, block]| {
            frame.place(robot, transform).animated(&animator).attach(block, hand);
            expected = frame.project(transform.transform_point(animator.bone(hand).translation));
        });
        assert!(middle_of(&picture, BLUE).distance(expected.unwrap()) < 4.0);
        middle_of(&picture, GREEN)
    });
    assert!(arms[1].y < arms[0].y - 20.0 && arms[1].x < arms[0].x - 20.0, "{arms:?}");
}

#[test]
fn a_pose_of_the_games_own_is_drawn_as_the_animators_is() {
    let mut yard = Yard::new();
    let (mut animator, mut pose) = (yard.robot.animator(), yard.robot.rig().skeleton.rest_pose());
    let (arm, turn) = (yard.robot.bone("arm").unwrap(), glam::Quat::from_rotation_z(-1.0));
    animator.turn_bone(arm, turn);
    pose[arm].rotation = turn;
    let rest = yard.draw(Vec3::ZERO, |frame, [robot, ..]| _ = frame.place(robot, Transform::IDENTITY));
    let posed =
        yard.draw(Vec3::ZERO, |frame, [robot, ..]| _ = frame.place(robot, Transform::IDENTITY).posed(&pose));
    let animated = yard.draw(Vec3::ZERO, |frame, [robot, ..]| {
        _ = frame.place(robot, Transform::IDENTITY).animated(&animator)
    });
    assert!(posed == animated && posed != rest);
}

#[test]
fn a_model_is_darker_indoors() {
    let mut yard = Yard::new();
    let [outside, inside] = [Vec3::ZERO, SHED].map(|place| {
        let picture = yard.draw(place, |frame, [_, ball, _]| _ = frame.place(ball, Transform::at(place)));
        brightness(&picture, &pixels_of(&picture, RED))
    });
    assert!(outside > 0.6 && inside < 0.7 * outside && inside > 0.2, "{outside} {inside}");
}

#[test]
fn a_shadow_stays_on_the_ground_and_fades_as_its_model_rises() {
    let mut yard = Yard::new();
    let mut ground = |height: f32, has_shadow: bool| {
        let mut pixel = None;
        let picture = yard.draw(Vec3::ZERO, |frame, [_, ball, _]| {
            let placed = frame.place(ball, Transform::at(Vec3::Y * height));
            if !has_shadow {
                placed.without_shadow();
            }
            pixel = frame.project(Vec3::Z * 0.1);
        });
        brightness(&picture, &[pixel.unwrap().as_uvec2().into()])
    };
    let [low, high, none] = [ground(0.6, true), ground(2.2, true), ground(0.6, false)];
    assert!(low < 0.9 * high && high < 0.9 * none, "{low} {high} {none}");
}

#[test]
fn a_model_loses_detail_with_distance_and_costs_nothing_out_of_sight() {
    let mut yard = Yard::new();
    let mut cost = |z: f32| {
        yard.draw(Vec3::ZERO, |_, _| ());
        let empty = yard.load().triangles;
        yard.draw(Vec3::ZERO, |frame, [_, ball, _]| _ = frame.place(ball, Transform::at(vec3(0.0, 1.5, z))));
        (yard.load().triangles - empty, yard.list.bones.len())
    };
    let [near, far, behind] = [2.5, -11.0, 20.0].map(&mut cost);
    assert!(near.0 > 900 && far.0 < near.0 / 4 && far.0 > 0, "{near:?} {far:?}");
    assert_eq!(behind, (0, 0));
}

#[test]
fn any_number_of_models_stay_within_the_limit() {
    for profile in ["psp", "n3ds"] {
        let pack = cook(profile);
        let backend = grapnel_conformance::models::CONSOLES[if profile == "psp" { 0 } else { 2 }].driver;
        let mut yard = Yard::on(&pack, (backend.open)().unwrap());
        let limit = pack.tuning().limit.less(pack.tuning().interface);
        for count in [10, 100, 2000] {
            yard.build(&yard.shot(Vec3::ZERO), |frame, models| {
                for number in 0..count {
                    let place =
                        vec3((number % 7) as f32 - 3.0, 0.0, -1.0 - number as f32 * 10.0 / count as f32);
                    frame.place(models[number % 3], Transform::at(place));
                }
            });
            assert!(yard.load().fits(limit), "{profile}, {count}: {:?}", yard.load());
            assert!(skinned_draws(&yard) >= 10);
        }
    }
}

#[test]
fn small_props_share_a_draw_rather_than_vanish() {
    let mut yard = Yard::new();
    let mut pixels = Vec::new();
    let picture = yard.draw(Vec3::ZERO, |frame, [.., block]| {
        for number in 0..240 {
            let place = vec3((number % 20) as f32 * 0.25 - 2.4, 0.2 + (number / 20) as f32 * 0.2, 0.0);
            frame.place(block, Transform::at(place).scaled(0.3));
            pixels.push(frame.project(place).unwrap().as_uvec2().into());
        }
    });
    assert!(yard.load().draws <= 193);
    let blue = pixels_of(&picture, BLUE);
    assert!(pixels.iter().all(|pixel| blue.contains(pixel)));
}

#[test]
fn what_is_held_in_front_does_not_enter_a_wall() {
    let mut yard = Yard::new();
    let eye = vec3(0.0, 1.5, WALL + 0.5);
    let shot = Shot { camera: Camera::look_at(eye, eye - Vec3::Z, 1.0), ..yard.shot(eye) };
    yard.build(&shot, |frame, [.., block]| _ = frame.place(block, Transform::at(eye - Vec3::Z)));
    assert!(pixels_of(&yard.picture(), BLUE).is_empty());
    yard.build(&shot, |frame, [.., block]| _ = frame.place_in_front(block, Transform::at(Vec3::NEG_Z), 1.0));
    assert!(pixels_of(&yard.picture(), BLUE).len() > 5000);
}

#[test]
fn each_view_of_a_split_screen_keeps_to_its_part() {
    let mut yard = Yard::new();
    let [left, right] = [yard.shot(Vec3::ZERO).split(0, 2), yard.shot(SHED).split(1, 2)];
    let mut frame = yard.scene.frame(&mut yard.list, &left);
    frame.place(&yard.ball, Transform::IDENTITY.scaled(4.0));
    let mut frame = frame.next_view(&right);
    frame.place(&yard.block, Transform::at(SHED + Vec3::Y));
    let expected = frame.project(SHED + Vec3::Y).unwrap();
    frame.end();
    let picture = yard.picture();
    assert_eq!(pixels_of(&picture, RED).iter().map(|pixel| pixel.0).max(), Some(239));
    assert!(expected.x == 360.0 && middle_of(&picture, BLUE).distance(expected) < 2.0);
}

#[test]
fn a_look_changes_only_the_model_that_has_it() {
    let mut yard = Yard::new();
    let fill = |frame: &mut Frame, [robot, ball, _]: [&Model; 3]| {
        frame.place(ball, Transform::at(Vec3::NEG_X * 1.5));
        frame.place(robot, Transform::at(Vec3::X));
    };
    let plain = yard.draw(Vec3::ZERO, fill);
    let mut looks = LookRenderer::default();
    looks.set_model_look(&yard.ball, Toon::default());
    looks.apply(&mut yard.list, &mut yard.device, 0.0).unwrap();
    let styled = yard.picture();
    let changed = (0..).zip(plain.pixels().iter().zip(styled.pixels())).filter(|(_, (a, b))| a != b);
    let columns: Vec<u32> = changed.map(|(index, _)| index % 480).collect();
    assert!(columns.len() > 1000 && columns.iter().all(|&x| x < 240), "{}", columns.len());
}

#[test]
fn an_unknown_name_is_answered_with_the_nearest() {
    let yard = Yard::new();
    let messages = [
        yard.scene.model("Robot").unwrap_err().to_string(),
        yard.scene.sprite("flog").unwrap_err().to_string(),
        yard.robot.clip("rise").unwrap_err().to_string(),
        yard.robot.bone("hnad").unwrap_err().to_string(),
    ];
    for (message, nearest) in messages.iter().zip(["are \"robot", "is \"flag", "is \"raise", "are \"hand"]) {
        assert!(message.contains(nearest), "{message}");
    }
}

#[test]
fn a_model_that_cannot_be_cooked_says_why() {
    let cause = |change: fn(&mut ir::Model, &mut model::Options)| {
        let (mut model, mut options) = (robot(), model::Options::default());
        change(&mut model, &mut options);
        let cooked =
            Content::new().model_with("robot", model, options).cook(&Profile::named("psp").unwrap(), &|_| ());
        cooked.err().unwrap().to_string()
    };
    for (message, words) in [
        (cause(|_, options| options.clips = Some(vec!["Raise".into()])), "the only one is \"raise\""),
        (cause(|_, options| options.scale = 0.0), "its scale"),
        (cause(|model, _| model.mesh.triangles.clear()), "no triangles"),
        (cause(|model, _| model.mesh.bindings.truncate(1)), "names a binding"),
        (cause(|model, _| model.surfaces[0].texture = Some(3)), "texture is missing"),
        (cause(|model, _| model.mesh.clips[0].curves[0].keys.reverse()), "not in order"),
        (
            cause(|model, _| model.add_cuboid(ir::Model::ROOT, Vec3::NAN, Vec3::ONE, Color::WHITE)),
            "not finite",
        ),
    ] {
        assert!(message.contains("robot") && message.contains(words), "{message}");
    }
}
