//! A figure's bones and clips.

use glam::{Quat, Vec3};
use grapnel_cook::character::{ClipError, PictureModel};
use grapnel_sim::animation::{Rig, Transform};

use super::drawing::Person;
use super::{clips_of, figure_of, rig_of};

const STEPS: usize = 120;

/// Where a bone is at each step of a clip, while the figure moves ahead at `speed`.
fn path(rig: &Rig, clip: &str, bone: &str, speed: f32) -> Vec<Vec3> {
    let (clip, bone) = (&rig.clips[rig.clip(clip).unwrap().0 as usize], rig.skeleton.bone(bone).unwrap());
    let place = |step: usize| {
        let seconds = clip.seconds() * step as f32 / STEPS as f32;
        rig.skeleton.locate(&clip.pose(&rig.skeleton, seconds), bone).translation + Vec3::Z * speed * seconds
    };
    (0..=STEPS).map(place).collect()
}

/// Checks that the ball of each foot comes down to the ground, never goes through it, and stays put while it is there.
fn assert_grips(rig: &Rig, clip: &str, speed: f32) {
    for bone in ["LeftToeBase", "RightToeBase"] {
        let path = path(rig, clip, bone, speed);
        assert!(path.iter().all(|place| place.y > -0.004), "{clip}: {bone} sinks");
        let contacts = path.split(|place| place.y > 0.002).filter(|contact| !contact.is_empty());
        assert!(contacts.clone().map(<[Vec3]>::len).sum::<usize>() > STEPS / 6, "{clip}: {bone} floats");
        let slide = contacts
            .flat_map(|contact| contact.iter().map(|place| place.distance(contact[0])))
            .fold(0.0, f32::max);
        assert!(slide < 0.01, "{clip}: {bone} slides {slide} m");
    }
}

fn speed_of(model: &PictureModel, name: &str) -> f32 {
    model.clips().iter().find(|clip| clip.name == name).unwrap().speed.unwrap_or(0.0)
}

#[test]
fn a_figure_has_mixamos_bones_and_eight_clips_in_which_its_feet_grip() {
    for person in [Person::USUAL, Person { arms: 60.0, girth: 1.4, hem: Some(0.2) }] {
        let model = figure_of(person);
        let rig = rig_of(&model);
        let limbs = ["Shoulder", "Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot", "ToeBase"];
        let limbs = limbs.iter().flat_map(|limb| [format!("Left{limb}"), format!("Right{limb}")]);
        for name in
            ["Hips", "Spine", "Spine1", "Spine2", "Neck", "Head"].map(String::from).into_iter().chain(limbs)
        {
            assert!(rig.skeleton.bone(&name).is_some(), "{name}");
        }
        let names: Vec<&str> = rig.clips.iter().map(|clip| clip.name()).collect();
        assert_eq!(names, ["Idle", "Walk", "Run", "QuickTurn", "Aim", "Use", "Hit", "Slumped"]);
        assert!(speed_of(&model, "Walk") > 0.9 && speed_of(&model, "Run") > 2.0 * speed_of(&model, "Walk"));
        for name in &names[..7] {
            assert_grips(&rig, name, speed_of(&model, name));
        }
        for name in ["Idle", "Walk", "Run", "Aim", "Use", "Hit"] {
            let hand = path(&rig, name, "RightHand", 0.0);
            assert!(hand[0].distance(hand[STEPS]) < 0.002, "{name} does not end as it starts");
        }
        let turning = path(&rig, "QuickTurn", "LeftFoot", 0.0);
        assert!(turning[STEPS].distance(turning[0].with_x(-turning[0].x)) < 0.005);
        assert!(path(&rig, "Aim", "RightHand", 0.0)[0].z > 0.4);
        assert!(path(&rig, "Slumped", "Head", 0.0)[0].y < 0.9);
    }
}

#[test]
fn a_figure_that_acts_keeps_its_feet_and_falls_flat() {
    let mut model = figure_of(Person::USUAL);
    model.add_acting_clips();
    let rig = rig_of(&model);
    for name in ["Talk", "Strike", "Shamble"] {
        assert_grips(&rig, name, speed_of(&model, name));
    }
    let hand = path(&rig, "Strike", "RightHand", 0.0);
    assert!(hand[STEPS / 3].y > 1.6 && hand[STEPS * 11 / 20].z > 0.5);
    assert!((0.0..0.3).contains(&path(&rig, "Fall", "Head", 0.0)[STEPS].y));
}

#[test]
fn another_skeletons_clips_fit_whatever_its_rest_names_axes_and_units() {
    let other = figure_of(Person { arms: 90.0, girth: 1.3, hem: None });
    let mut source = clips_of(&other);
    let original = source.rig.clone();
    for bone in source.rig.skeleton.bones_mut() {
        bone.name = format!("mixamorig1:{}", bone.name).into();
    }
    let lying =
        Quat::from_rotation_x(std::f32::consts::FRAC_PI_2) * Quat::from_rotation_y(std::f32::consts::PI);
    source.rig.skeleton.bones_mut()[0].rest = Transform::new(Vec3::ZERO, lying).scaled(100.0);

    // Its nodes were left in some pose, which is not the one that its skin was bound in.
    let chest = source.rig.skeleton.bone("mixamorig1:Spine2").unwrap();
    source.rig.skeleton.bones_mut()[chest.index()].rest.rotation = Quat::from_rotation_y(0.7);

    let mut model = figure_of(Person { hem: Some(0.2), ..Person::USUAL });
    model.add_clips(&source).unwrap();
    let rig = rig_of(&model);
    assert_eq!(rig.clips.len(), 8);
    let height =
        |rig: &Rig| path(rig, "Idle", "LeftUpLeg", 0.0)[0].y - path(rig, "Idle", "LeftFoot", 0.0)[0].y;
    assert_grips(&rig, "Walk", speed_of(&other, "Walk") * height(&rig) / height(&original));
    let forearm = |rig: &Rig| {
        let [elbow, wrist] = ["RightForeArm", "RightHand"].map(|bone| path(rig, "Use", bone, 0.0)[STEPS / 2]);
        (wrist - elbow).normalize()
    };
    assert!(forearm(&rig).distance(forearm(&original)) < 0.03);

    let head = source.rig.skeleton.bone("mixamorig1:Head").unwrap();
    source.rig.skeleton.bones_mut()[head.index()].name = "Skull".into();
    assert!(matches!(model.add_clips(&source), Err(ClipError::MissingBone(name)) if name == "Head"));
}
