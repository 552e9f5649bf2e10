//! The player's own hands and forearms, in fingerless gloves and rolled sleeves.

use glam::{Vec3, vec3};

use super::mesh::{Cover, Mesh, limb, loft};

const GLOVE: Cover = Cover::Plain(0x4c463e);
const PAD: Cover = Cover::Plain(0x2e2c2a);
const SKIN: Cover = Cover::Plain(0xe0a47c);

/// A finger through four joints, which is bare beyond the second.
fn finger([root, knuckle, joint, tip]: [[f32; 3]; 4], radius: f32) -> Mesh {
    let ring = |place: Vec3, share: f32| place.extend(radius * share).to_array();
    let [root, knuckle, joint, tip] = [root, knuckle, joint, tip].map(Vec3::from);
    let hem = knuckle.lerp(joint, 0.35);
    let end = tip + (tip - joint).normalize() * (0.55 * radius);
    limb(&[ring(root, 1.2), ring(knuckle, 1.13), ring(hem, 1.08)], 6, GLOVE)
        + limb(&[ring(knuckle, 0.9), ring(joint, 0.97), ring(tip, 0.84), ring(end, 0.45)], 6, SKIN)
}

fn forearm(wrist: Vec3, toward_elbow: Vec3, has_watch: bool) -> Mesh {
    let way = toward_elbow.normalize();
    let part = |rings: &[[f32; 2]], cover| {
        let joints: Vec<_> =
            rings.iter().map(|&[along, radius]| (wrist + way * along).extend(radius).to_array()).collect();
        limb(&joints, 10, cover)
    };
    let mut arm = part(&[[-1.6, 2.2], [-0.4, 2.85], [2.2, 2.9], [2.5, 2.6]], GLOVE)
        + part(&[[2.0, 2.5], [6.0, 2.75], [12.0, 3.6], [16.0, 3.9]], SKIN)
        + part(
            &[[13.0, 3.8], [13.6, 4.7], [17.0, 4.95], [17.8, 4.4], [22.0, 5.0], [34.0, 5.4]],
            Cover::Camouflage,
        );
    if has_watch {
        let up = vec3(-0.3, 1.0, 0.3).reject_from(way).normalize();
        let dial = |height: f32, radius: f32| (wrist + way * 4.2 + up * height).extend(radius).to_array();
        arm += part(&[[3.3, 2.8], [5.1, 2.9]], PAD)
            + limb(&[dial(2.0, 1.6), dial(3.4, 1.5)], 8, Cover::Plain(0x8a9098))
            + limb(&[dial(3.0, 1.1), dial(3.5, 1.1)], 8, Cover::Plain(0xb8e0d0));
    }
    arm
}

/// Closed round an upright grip at the origin. `toward_elbow` is in the grip's axes.
pub fn right(is_on_trigger: bool, toward_elbow: Vec3) -> Mesh {
    let back = [
        ([2.7, -0.2, -2.0], [3.7, 0.9]),
        ([2.9, -0.3, -0.6], [4.2, 1.5]),
        ([2.4, -0.6, 3.2], [4.0, 2.1]),
        ([1.5, -1.4, 6.8], [2.8, 2.4]),
    ];
    let mut hand = loft(&back, Vec3::Y, 8, GLOVE) + forearm(vec3(1.5, -1.5, 7.0), toward_elbow, false);
    for index in 0..4 {
        let y = 2.6 - 2.0 * index as f32;
        let lean = 0.3 * index as f32;
        let joints = match index {
            0 if is_on_trigger => [[2.8, y, -1.2], [2.4, 3.2, -4.6], [0.9, 3.3, -6.4], [-0.8, 3.2, -6.0]],
            _ => [
                [2.8, y, lean - 1.2],
                [1.4, y - 0.2, lean - 3.9],
                [-1.6, y - 0.3, lean - 3.7],
                [-2.5, y - 0.3, lean - 1.4],
            ],
        };
        hand += finger(joints, 1.0 - 0.04 * index as f32);
    }
    hand + limb(&[[1.2, -0.8, 5.6, 2.0], [-0.2, 1.2, 3.9, 2.0], [-1.5, 2.6, 2.8, 1.3]], 6, GLOVE)
        + finger([[-0.6, 2.0, 3.6], [-2.2, 3.1, 1.7], [-2.6, 3.2, -0.6], [-2.4, 2.6, -2.4]], 1.1)
}

/// Cupped under a handguard that runs through the origin.
pub fn left() -> Mesh {
    let palm = [
        ([-3.8, -5.8, 5.6], [2.7, 2.3]),
        ([-1.9, -4.3, 2.0], [3.9, 2.0]),
        ([0.8, -3.7, -0.8], [4.2, 1.5]),
        ([1.9, -3.3, -1.7], [3.6, 0.9]),
    ];
    let mut hand = loft(&palm, vec3(0.6, 0.0, 0.8), 8, GLOVE)
        + forearm(vec3(-3.9, -5.9, 5.8), vec3(-0.5, -0.52, 0.7), true);
    for index in 0..4 {
        let z = 2.05 * index as f32 - 4.6;
        hand += finger(
            [[0.8, -3.6, z + 0.8], [3.2, -1.8, z - 0.2], [3.4, 1.0, z - 0.9], [2.4, 3.0, z - 1.2]],
            1.0 - 0.04 * index as f32,
        );
    }
    hand + limb(&[[-3.2, -5.0, 4.2, 2.0], [-3.2, -3.4, 1.6, 2.1], [-3.4, -1.7, -0.2, 1.4]], 6, GLOVE)
        + finger([[-3.3, -2.6, 0.8], [-3.5, -0.6, -1.4], [-3.2, 0.7, -3.6], [-2.9, 1.2, -5.7]], 1.12)
}
