//! The lanky giant: a stooped old reaper in a straw hat and a sackcloth smock, with a stolen bell.

use grapnel_cook::sculpt::field::Color;
use grapnel_cook::sculpt::shape::{ball, band, block, drum, egg, limb, ring};
use town_rules::skeleton::Bone::*;

use super::anatomy::{Eye, around, bare_foot, eye, hands, nape, painted_brow};
use super::sculpt::Detail::{Coarse, Fine, Medium};
use super::sculpt::Sculptor;

const SKIN: Color = 0x9cb088;
const FLUSH: Color = 0xb88c70;
const BEARD: Color = 0xe8e4d8;
const SMOCK: Color = 0x6c5070;
const WRAP: Color = 0xcfc2a0;
const STRAW: Color = 0xe0b85c;
const ROPE: Color = 0xb8904c;
const BRONZE: Color = 0xb8863a;

/// Sculpts the lanky giant.
pub fn sculpt(s: &mut Sculptor) {
    s.surface(1.0);
    legs(s);
    trunk(s);
    arms(s);
    head(s);
    hands(s, SKIN, 0x5c5a40, 1.3, [0.28, 0.36]);
    nape(s);
    let bell = [
        (0.0, 0.0, BRONZE),
        (0.9, 2.0, BRONZE),
        (5.0, 2.7, BRONZE),
        (7.0, 4.0, 0x7fa080),
        (5.0, 0.0, 0x30281c),
    ];
    s.trunk(Pelvis).lathe([-5.0, 53.5, 6.6], [-0.15, -1.0, 0.35], &bell);
    s.from(Medium, |s| {
        s.color(ROPE).rod(&[([-4.4, 57.5, 4.0], 0.5), ([-4.9, 55.5, 6.4], 0.5), ([-5.0, 53.0, 6.7], 0.5)]);
    });
}

fn legs(s: &mut Sculptor) {
    s.both(|s| {
        s.on(RightThigh).color(SKIN).blend(1.0).add(limb([0.0, 0.0, 0.0], 3.6, [0.0, -22.0, 0.0], 2.2));
        s.on(RightShin).add(egg([0.0, 0.0, 0.6], [2.8, 3.1, 2.9]));
        s.add(limb([0.0, 0.0, 0.0], 2.1, [0.0, -23.0, 0.0], 1.7))
            .add(egg([0.0, -8.0, -0.8], [2.6, 6.0, 2.7]));
        s.color(FLUSH).tint(ball([0.0, 0.0, 3.5], 1.0), 2.0);
        bare_foot(s, SKIN, 4.5, 1.15);
        s.on(RightShin).color(WRAP).coat(drum([0.0, -14.5, 0.0], [5.0, 5.0], 6.5).roll(8.0), 0.3);
        s.from(Fine, |s| {
            for (height, slant) in [(-10.0, 20.0), (-13.0, -18.0), (-16.0, 20.0), (-19.0, -16.0)] {
                s.color(0x8a7450).coat(drum([0.0, height, 0.0], [5.0, 5.0], 0.5).roll(slant), 0.25);
            }
        });
    });
}

fn trunk(s: &mut Sculptor) {
    s.color(SMOCK).blend(0.4).trunk(Pelvis).add(egg([0.0, 51.0, 0.0], [9.2, 8.5, 5.8]));
    let (tatters, tip) = if s.detail == Coarse { (7, 2.0) } else { (13, 0.9) };
    for (index, x, z) in around(tatters, [1.0, 1.0]) {
        let hem = 38.0 + (index * 7 % 5) as f32 * 0.9;
        s.blend(1.2).add(limb([x * 6.2, 50.0, z * 3.2], 3.2, [x * 10.6, hem, z * 5.4], tip));
    }
    s.blend(2.5).trunk(Spine).add(egg([0.0, 61.5, -0.6], [6.2, 8.0, 4.6]));
    s.trunk(Chest).add(egg([0.0, 71.5, -1.4], [8.4, 8.0, 5.8]));
    s.from(Fine, |s| {
        for (_, x, z) in around(11, [1.0, 1.0]) {
            s.trunk(Spine).blend(0.7).add(limb(
                [x * 5.6, 58.5, z * 4.0 - 0.4],
                0.9,
                [x * 6.9, 66.0, z * 4.6 - 1.0],
                0.6,
            ));
        }
    });
    s.from(Medium, |s| {
        s.trunk(Chest).color(0xb8783c).coat(block([-3.0, 69.0, -7.0], [2.6, 2.9, 4.0], 0.3).roll(14.0), 0.25);
        s.color(0x4c7078).coat(block([4.0, 49.5, 6.0], [2.3, 2.4, 4.0], 0.3).roll(-12.0), 0.25);
    });
    s.trunk(Pelvis).color(ROPE).coat(drum([0.0, 57.2, 0.0], [12.0, 10.0], 1.2).roll(4.0), 0.8);
    s.from(Fine, |s| {
        s.blend(0.2).add(ball([1.5, 57.3, 5.6], 1.4));
        s.rod(&[
            ([1.5, 57.0, 6.0], 0.6),
            ([0.6, 53.0, 7.2], 0.6),
            ([1.0, 47.0, 7.0], 0.6),
            ([1.0, 46.0, 7.0], 0.0),
        ]);
    });
    s.both(|s| {
        s.on(RightCollar).color(SMOCK).blend(2.0).add(limb([0.0, 1.2, -0.6], 3.2, [7.0, -0.8, 0.0], 2.6));
    });
    s.trunk(Neck).color(SKIN).blend(0.8).add(limb([0.0, 78.5, -0.6], 3.3, [0.0, 85.5, 3.4], 2.6));
}

fn arms(s: &mut Sculptor) {
    s.both(|s| {
        s.on(RightArm).color(SKIN).blend(0.8).add(limb([0.0, -2.0, 0.0], 2.3, [0.0, -19.5, 0.0], 1.7));
        s.add(egg([0.0, -11.5, 0.3], [2.1, 5.0, 2.3]));
        s.on(RightForearm).add(ball([0.0, 0.0, -0.5], 2.2)).add(limb(
            [0.0, 0.0, 0.0],
            1.8,
            [0.0, -18.0, 0.0],
            1.6,
        ));
        s.blend(1.5).add(egg([0.0, -6.0, 0.0], [2.3, 5.5, 2.3]));
        s.color(FLUSH).tint(ball([0.0, 0.0, -2.5], 0.8), 1.8);
        s.on(RightArm).color(SMOCK).blend(0.3).add(limb([-0.3, -0.9, 0.0], 3.0, [0.0, -7.0, 0.0], 3.3));
        s.from(Fine, |s| {
            for (index, x, z) in around(6, [2.2, 2.2]) {
                s.blend(0.8).add(limb(
                    [x, -6.0, z],
                    1.4,
                    [x * 1.3, -10.5 - (index % 3) as f32, z * 1.3],
                    0.6,
                ));
            }
        });
        s.on(RightForearm).color(WRAP).coat(band(-20.0, -13.0, 4.0), 0.4);
        s.from(Fine, |s| {
            s.color(0x8a7450).blend(0.1).add(ring([0.0, -15.5, 0.0], [2.0, 2.0], 0.5).roll(14.0));
        });
    });
}

fn head(s: &mut Sculptor) {
    s.surface([1.6, 1.9, 2.3][s.detail as usize]).on(Head).zoom(1.12).color(SKIN).blend(2.0);
    s.add(egg([0.0, 7.0, 1.2], [4.6, 5.4, 5.0])).add(egg([0.0, 2.4, 2.6], [3.4, 4.4, 3.5]));
    s.both(|s| {
        s.blend(1.0).add(ball([2.8, 4.0, 4.3], 1.3));
        s.add(limb([0.8, 7.5, 5.6], 0.9, [3.3, 8.0, 4.6], 0.9));
        s.blend(0.6).add(limb([4.2, 5.4, 0.6], 1.5, [9.0, 6.6, -1.2], 0.55));
        s.from(Fine, |s| {
            s.color(SKIN).blend(0.4).cut(limb([5.3, 5.5, 1.6], 0.85, [7.8, 6.3, 0.0], 0.4));
            s.add(limb([1.3, 4.9, 5.6], 0.4, [3.0, 4.9, 5.0], 0.45)).add(ball([1.0, 2.9, 7.2], 0.75));
        });
        s.blend(0.4).add(ball([2.15, 6.0, 4.3], 1.7));
        s.color(0x56604c).tint(ball([2.1, 6.0, 5.6], 1.0), 1.0);
        s.color(FLUSH).tint(ball([8.5, 6.4, -1.0], 1.0), 2.0);
        let (white, iris) = (0xfff0b0, 0xe07818);
        eye(s, &Eye { centre: [2.15, 6.1], size: [1.1, 0.8], droop: 0.35, scowl: 0.12, white, iris });
        painted_brow(s.color(BEARD), [0.7, 7.5], [3.8, 8.4]);
    });
    s.color(SKIN).blend(0.7).add(limb([0.0, 6.4, 5.8], 0.7, [0.0, 4.6, 8.4], 1.05));
    s.add(limb([0.0, 4.6, 8.4], 1.05, [0.0, 2.4, 9.3], 0.75));
    s.color(0xc47c68).tint(ball([0.0, 3.0, 9.4], 1.0), 1.6);

    s.color(BEARD).blend(0.4).add(egg([0.0, -1.0, 4.0], [3.5, 3.2, 3.0]));
    s.blend(1.2).add(limb([0.0, -2.0, 4.6], 2.8, [0.3, -13.5, 5.6], 0.7));
    s.both(|s| {
        s.from(Medium, |s| {
            s.blend(0.4).add(limb([0.6, 1.8, 6.6], 0.8, [3.0, 0.6, 6.0], 0.9));
            s.add(limb([3.0, 0.6, 6.0], 0.9, [3.9, -4.5, 5.8], 0.45));
            s.add(limb([1.0, 7.7, 6.3], 0.6, [4.6, 8.5, 5.2], 0.5));
        });
        s.from(Fine, |s| {
            s.add(limb([2.2, -1.5, 4.6], 1.5, [2.0, -9.5, 5.4], 0.4));
            s.add(limb([1.0, -1.8, 6.0], 1.2, [0.9, -11.0, 6.4], 0.4));
            for (x, z) in [(3.9, -1.2), (2.8, -2.6)] {
                s.add(limb([x, 8.5, z], 1.2, [x * 1.25, 1.5, z - 0.4], 0.4));
            }
        });
    });
    s.from(Medium, |s| {
        s.color(0x381c1c).blend(0.3).cut(egg([0.0, 0.2, 7.0], [1.5, 0.6, 1.2]));
    });
    let hat = [
        (0.8, 0.0, STRAW),
        (-0.4, 10.5, 0x9a7838),
        (1.9, 4.9, STRAW),
        (3.2, 4.3, 0x4c4030),
        (7.4, 0.0, STRAW),
    ];
    s.lathe([0.0, 9.4, 1.0], [0.08, 1.0, -0.2], &hat);
}
