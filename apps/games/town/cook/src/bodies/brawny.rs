//! The brawny giant: a horned, red-bearded smith in a kilt and furs, with a millstone for a hammer.

use grapnel_cook::sculpt::field::Color;
use grapnel_cook::sculpt::shape::{ball, band, block, drum, egg, limb};
use town_rules::skeleton::Bone::*;

use super::anatomy::{Eye, around, eye, hands, nape, painted_brow};
use super::sculpt::Detail::{Coarse, Fine, Medium};
use super::sculpt::Sculptor;

const SKIN: Color = 0x8ca0b8;
const PAINT: Color = 0xe8ecec;
const BEARD: Color = 0xb85426;
const KILT: Color = 0x9c3028;
const FUR: Color = 0xc8b490;
const LEATHER: Color = 0x523626;
const IRON: Color = 0x565a62;
const BRASS: Color = 0xdcaa48;
const HORN: Color = 0xeadcb8;
const STONE: Color = 0xa8a094;

/// Sculpts the brawny giant.
pub fn sculpt(s: &mut Sculptor) {
    s.surface(0.9);
    legs(s);
    trunk(s);
    kilt(s);
    arms(s);
    head(s);
    hands(s, SKIN, 0x4c5870, 1.7, [0.95, 0.6]);
    nape(s);
    let (grip, along) = ([-1.9, -8.8, 0.0], [0.0, -0.3, 1.0]);
    s.on(RightHand).lathe(grip, along, &[(-7.0, 0.0, LEATHER), (-6.6, 1.5, 0x8a6238), (14.0, 1.2, 0x8a6238)]);
    let millstone = [
        (-4.4, 0.0, STONE),
        (-4.6, 4.2, 0x88827a),
        (-3.6, 5.0, STONE),
        (3.6, 5.0, STONE),
        (4.6, 4.2, STONE),
        (4.4, 0.0, 0x88827a),
    ];
    let plain = [(-4.5, 0.0, STONE), (-4.5, 5.0, STONE), (4.5, 5.0, STONE), (4.5, 0.0, STONE)];
    let profile: &[_] = if s.detail == Coarse { &plain } else { &millstone };
    s.lathe([-1.9, -13.6, 16.0], [0.0, 1.0, 0.3], profile);
}

fn legs(s: &mut Sculptor) {
    s.both(|s| {
        s.on(RightThigh).color(SKIN).blend(1.0).add(limb([0.0, 0.0, 0.0], 5.8, [0.0, -19.0, 0.0], 4.1));
        s.add(egg([0.3, -10.0, 0.8], [5.3, 8.0, 5.5]));
        s.on(RightShin).add(limb([0.0, 0.0, 0.3], 4.0, [0.0, -6.0, -0.4], 4.2));
        s.from(Fine, |s| {
            s.add(egg([0.0, 0.3, 3.2], [2.2, 2.4, 1.6]));
        });
        s.color(LEATHER).blend(0.3).add(limb([0.0, -8.0, -0.4], 4.7, [0.0, -17.0, 0.0], 3.6));
        s.on(RightFoot).blend(2.0).add(block([0.0, -2.6, 3.0], [4.0, 2.4, 7.4], 2.0));
        s.add(limb([0.0, 0.0, 0.0], 3.4, [0.0, -1.6, 5.0], 3.0));
        s.from(Medium, |s| {
            s.color(IRON).coat(block([0.0, -2.0, 11.0], [6.0, 5.0, 4.0], 0.0), 0.4);
        });
        s.on(RightShin).color(FUR).blend(0.3).add(egg([0.0, -6.6, -0.3], [5.8, 2.8, 6.0]));
        s.from(Fine, |s| {
            for (index, x, z) in around(11, [4.4, 4.6]) {
                let tip = [x * 1.25, -10.0 - (index % 3) as f32 * 0.7, z * 1.25 - 0.3];
                s.blend(0.5).add(limb([x, -6.2, z - 0.3], 1.7, tip, 0.6));
            }
        });
    });
}

fn trunk(s: &mut Sculptor) {
    s.color(SKIN).blend(1.0).trunk(Spine).add(egg([0.0, 56.0, 0.6], [10.4, 10.0, 8.0]));
    s.blend(3.5).trunk(Chest).add(egg([0.0, 69.0, -1.0], [14.0, 11.0, 9.4]));
    s.both(|s| {
        s.blend(1.0).add(egg([6.2, 70.0, 6.0], [6.8, 5.0, 4.2]).roll(10.0));
        s.blend(1.6).add(egg([7.0, 69.0, -6.4], [6.0, 8.0, 4.2]).roll(-18.0));
        s.on(RightCollar).blend(2.5).add(limb([-1.0, 4.0, -1.0], 4.4, [11.0, 0.6, 0.0], 4.4));
        s.from(Fine, |s| {
            for (height, depth) in [(62.4, 6.9), (58.4, 7.2), (54.6, 7.0)] {
                s.trunk(Spine).blend(0.7).add(egg([2.7, height, depth], [2.9, 2.2, 2.2]));
            }
            s.blend(1.2).add(limb([2.6, 52.0, -5.0], 2.4, [3.0, 63.0, -6.6], 2.4));
        });
    });
    s.trunk(Neck).blend(2.0).add(limb([0.0, 78.0, -0.8], 5.8, [0.0, 85.0, 1.0], 4.8));
    s.trunk(Chest).color(0x586c90).tint(egg([0.0, 78.0, -8.0], [24.0, 8.0, 8.0]), 6.0);
    s.color(0xb8c0c8).tint(ball([0.0, 62.0, 12.0], 4.0), 5.0);
    s.color(LEATHER).coat(block([-1.0, 66.0, 0.0], [1.9, 22.0, 15.0], 0.0).roll(36.0), 0.6);
    s.from(Medium, |s| {
        s.lathe(
            [-3.4, 69.4, 9.6],
            [-0.1, 0.1, 1.0],
            &[(0.0, 2.8, BRASS), (1.5, 2.5, BRASS), (2.2, 0.0, BRASS)],
        );
    });
}

fn kilt(s: &mut Sculptor) {
    s.trunk(Pelvis).color(KILT).blend(0.4).add(egg([0.0, 44.0, 0.0], [13.6, 9.0, 9.0]));
    let (pleats, radius) = if s.detail == Coarse { (10, 4.0) } else { (18, 2.5) };
    for (_, x, z) in around(pleats, [1.0, 1.0]) {
        let hem = [x * (17.0 - radius), 30.5 + radius, z * (10.6 - radius)];
        s.blend(0.9).add(limb([x * 9.6, 46.0, z * 5.6], 3.2, hem, radius));
    }
    s.from(Medium, |s| {
        s.color(0xe0b050).coat(drum([0.0, 35.6, 0.0], [22.0, 16.0], 0.7), 0.0);
    });
    s.from(Fine, |s| {
        s.color(0x5c2024).coat(drum([0.0, 38.4, 0.0], [22.0, 16.0], 1.1), 0.0);
        s.coat(drum([0.0, 43.4, 0.0], [22.0, 16.0], 0.6), 0.0);
    });
    s.color(LEATHER).coat(drum([0.0, 50.0, 0.0], [16.0, 14.0], 2.8), 0.8);
    let buckle = [(0.0, 4.0, BRASS), (2.0, 3.7, BRASS), (2.8, 0.0, BRASS)];
    s.lathe([0.0, 50.0, 8.0], [0.0, 0.0, 1.0], &buckle);
}

fn arms(s: &mut Sculptor) {
    s.both(|s| {
        s.on(RightArm).color(SKIN).blend(1.0).add(egg([0.6, -1.4, 0.0], [5.8, 6.6, 5.9]));
        s.add(limb([0.0, -2.0, 0.0], 4.2, [0.0, -18.0, 0.0], 3.6));
        s.blend(0.8)
            .add(egg([0.0, -10.6, 1.8], [3.9, 5.4, 4.0]))
            .add(egg([0.4, -9.0, -1.9], [3.9, 6.0, 3.7]));
        s.from(Medium, |s| {
            s.color(PAINT).coat(drum([0.0, -9.6, 0.0], [6.4, 7.5], 0.7).roll(-12.0), 0.0);
            s.coat(drum([0.0, -12.2, 0.0], [6.4, 7.5], 0.7).roll(-12.0), 0.0);
        });
        s.on(RightForearm).color(SKIN).add(limb([0.0, 0.0, 0.0], 3.6, [0.0, -15.6, 0.0], 2.9));
        s.blend(1.5).add(egg([0.2, -5.4, 0.0], [4.7, 6.0, 4.7]));
        s.color(LEATHER).coat(band(-16.6, -7.0, 7.0), 0.6);
        s.from(Fine, |s| {
            s.color(BRASS).coat(band(-8.8, -6.6, 7.0), 0.35).coat(band(-17.0, -14.8, 7.0), 0.35);
        });
    });
    s.on(LeftArm);
    let pauldron = [
        (-0.6, 0.0, IRON),
        (0.0, 7.6, IRON),
        (1.2, 7.4, BRASS),
        (4.0, 5.4, IRON),
        (5.4, 1.6, IRON),
        (9.0, 0.0, HORN),
    ];
    s.lathe([-1.8, 0.0, 0.0], [-1.0, 0.75, 0.0], &pauldron);
}

fn head(s: &mut Sculptor) {
    s.surface([1.5, 1.8, 2.2][s.detail as usize]).on(Head).zoom(1.12).color(SKIN).blend(2.0);
    s.add(egg([0.0, 8.2, 1.6], [5.3, 5.8, 5.8])).add(block([0.0, 3.2, 3.0], [4.6, 3.6, 4.0], 2.8));
    s.both(|s| {
        s.blend(0.9).add(limb([0.7, 8.3, 7.0], 1.1, [3.9, 9.4, 5.6], 1.1)).add(ball([3.4, 5.2, 5.6], 1.5));
        s.blend(0.5).add(limb([5.0, 5.8, 1.2], 1.3, [7.2, 7.2, -0.4], 0.55));
        s.blend(0.4).add(ball([2.3, 7.0, 5.4], 1.9));
        s.color(0x3c4864).tint(ball([2.4, 7.0, 6.6], 1.2), 1.0);
        let (white, iris) = (0xfff6d0, 0xf0a020);
        eye(s, &Eye { centre: [2.35, 7.0], size: [1.2, 0.8], droop: 0.4, scowl: 0.32, white, iris });
        painted_brow(s.color(BEARD), [0.7, 8.2], [4.2, 9.8]);
        s.color(HORN).rod(&[
            ([3.4, 11.0, 2.4], 2.1),
            ([8.6, 11.6, 1.6], 1.9),
            ([10.6, 15.0, 3.6], 1.2),
            ([8.6, 18.6, 6.0], 0.0),
        ]);
    });
    s.color(SKIN).blend(0.6).add(limb([0.0, 7.4, 7.2], 0.75, [0.0, 5.1, 8.5], 1.15));
    s.from(Medium, |s| {
        s.add(limb([-1.1, 4.7, 7.8], 0.8, [1.1, 4.7, 7.8], 0.8));
    });
    s.color(BEARD).blend(0.3).add(egg([0.0, 0.6, 4.4], [5.5, 3.7, 4.6]));
    s.blend(1.2).add(limb([0.0, -0.6, 6.4], 3.2, [0.0, -7.0, 9.0], 1.5));
    s.both(|s| {
        s.blend(0.6).add(limb([4.7, 6.4, 2.6], 0.9, [4.4, 1.6, 3.6], 1.6));
        s.from(Medium, |s| {
            s.blend(0.3).add(limb([0.6, 3.5, 8.2], 0.8, [3.2, 2.4, 7.9], 1.0));
            s.add(limb([3.2, 2.4, 7.9], 1.0, [4.0, -1.6, 8.0], 0.5));
            s.add(limb([0.9, 8.4, 7.8], 0.55, [4.4, 10.0, 6.2], 0.7));
        });
        s.from(Fine, |s| {
            for (x, z, end) in [(1.2, 8.0, -5.4), (3.0, 6.6, -5.0), (4.4, 4.6, -3.6)] {
                s.blend(0.4).add(limb([x, 0.0, z], 1.3, [x * 0.8, end, z + 1.6], 0.45));
            }
        });
    });
    s.from(Medium, |s| {
        s.blend(0.3).add(limb([0.0, -8.0, 9.2], 1.5, [0.0, -11.0, 9.6], 0.5));
        s.color(BRASS).coat(drum([0.0, -7.0, 9.0], [3.0, 3.0], 0.8), 0.3);
        s.color(0x381418).cut(egg([0.0, 1.9, 9.0], [2.1, 0.85, 1.6]));
        s.color(HORN).blend(0.1).add(egg([0.0, 2.3, 7.5], [1.9, 0.55, 0.8]));
    });
    s.color(BEARD).blend(0.3).add(egg([0.0, 12.2, 0.8], [1.7, 3.2, 5.6]));
    s.from(Fine, |s| {
        for (z, rise) in [(4.4, 15.6), (2.2, 16.6), (-0.2, 16.4), (-2.4, 15.2)] {
            s.blend(0.6).add(limb([0.0, rise - 3.2, z], 1.5, [0.0, rise, z - 1.8], 0.45));
        }
    });
}
