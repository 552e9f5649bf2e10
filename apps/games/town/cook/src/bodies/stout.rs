//! The stout giant: a tusked glutton in sailcloth trousers, with a cauldron for a helmet and a cask.

use glam::Vec2;
use grapnel_cook::sculpt::field::Color;
use grapnel_cook::sculpt::shape::{ball, band, block, drum, egg, limb, ring};
use town_rules::skeleton::Bone::*;

use super::anatomy::{Eye, around, bare_foot, eye, hands, nape, painted_brow};
use super::sculpt::Detail::{Coarse, Fine, Medium};
use super::sculpt::Sculptor;

const SKIN: Color = 0xcc8c68;
const FLUSH: Color = 0xcc604c;
const SAIL: Color = 0x58703c;
const STRIPE: Color = 0xd0b878;
const LEATHER: Color = 0x553626;
const IRON: Color = 0x4c525c;
const BRASS: Color = 0xdcaa48;
const OAK: Color = 0xa87440;
const IVORY: Color = 0xf8f0d4;
const MOUTH: Color = 0x481818;

/// Sculpts the stout giant.
pub fn sculpt(s: &mut Sculptor) {
    s.surface(0.85);
    legs(s);
    trunk(s);
    arms(s);
    head(s);
    hands(s, SKIN, 0xe8d0a0, 1.75, [0.45, 0.36]);
    nape(s);
    let cask = [
        (-6.0, 0.0, OAK),
        (-6.4, 4.0, 0x80562e),
        (-4.6, 4.7, IRON),
        (0.0, 5.4, OAK),
        (4.6, 4.7, OAK),
        (6.4, 4.0, IRON),
        (6.0, 0.0, 0x80562e),
    ];
    s.trunk(Pelvis).lathe([7.0, 39.5, -16.5], [1.0, 0.15, 0.3], &cask);
}

fn legs(s: &mut Sculptor) {
    s.trunk(Pelvis).color(SAIL).add(egg([0.0, 37.5, -0.5], [16.5, 10.0, 13.0]));
    s.both(|s| {
        s.on(RightThigh).blend(2.0).add(limb([0.0, 0.0, 0.0], 8.0, [0.0, -13.0, 0.0], 6.6));
        s.on(RightShin).blend(1.0).add(limb([0.0, 0.0, 0.0], 6.0, [0.0, -1.0, 0.0], 5.8));
        s.on(RightShin).color(SKIN).blend(0.4).add(limb([0.0, -4.0, -0.3], 5.0, [0.0, -13.0, 0.0], 3.6));
        s.color(STRIPE).add(ring([0.0, -3.8, 0.0], [4.9, 5.0], 1.7));
        bare_foot(s, SKIN, 5.0, 1.6);
    });
}

fn trunk(s: &mut Sculptor) {
    s.color(SKIN).blend(0.8).trunk(Spine).add(egg([0.0, 50.5, 3.0], [18.0, 14.0, 16.5]));
    s.blend(4.0).trunk(Chest).add(egg([0.0, 63.5, -1.0], [16.0, 11.0, 11.5]));
    s.both(|s| {
        s.blend(1.4).add(egg([7.0, 63.5, 8.2], [7.0, 4.8, 5.2]).roll(-12.0));
        s.on(RightCollar).blend(3.0).add(limb([0.0, 2.5, -1.0], 6.0, [11.0, 0.0, 0.0], 5.8));
    });
    s.trunk(Neck).blend(2.0).add(limb([0.0, 72.0, -1.0], 8.0, [0.0, 79.0, 1.2], 6.6));
    s.trunk(Chest).color(0x9c5c48).tint(egg([0.0, 76.0, -8.0], [22.0, 7.0, 8.0]), 6.0);
    s.trunk(Spine).color(0xf0c098).tint(ball([0.0, 52.0, 20.0], 7.0), 6.0);
    s.from(Fine, |s| {
        s.color(SKIN).blend(1.0).cut(ball([0.0, 48.5, 20.0], 1.4));
        s.both(|s| {
            s.blend(1.2).add(limb([5.0, 52.0, -10.2], 3.0, [14.5, 48.0, -3.5], 3.6));
        });
    });
    s.trunk(Pelvis).color(SAIL).coat(drum([0.0, 36.5, 0.0], [24.0, 24.0], 5.0).pitch(8.0), 0.0);
    s.both(|s| {
        s.from(Fine, |s| {
            // Each stripe is a slab through the leg, so it shows in front and behind.
            for across in [-4.4, 0.0, 4.4] {
                s.on(RightThigh).color(STRIPE).coat(block([across, -5.0, 0.0], [0.8, 12.5, 20.0], 0.0), 0.0);
            }
        });
        s.trunk(Spine).color(LEATHER).coat(block([9.6, 62.0, 0.0], [1.6, 20.5, 24.0], 0.0), 0.5);
        s.from(Fine, |s| {
            s.color(BRASS).coat(block([9.6, 55.0, 16.0], [2.2, 1.5, 6.0], 0.4), 0.4);
        });
    });
    s.color(LEATHER).coat(drum([0.0, 42.0, 0.0], [24.0, 24.0], 2.4).pitch(8.0), 0.9);
    s.color(BRASS).coat(block([0.0, 40.0, 15.0], [4.0, 3.1, 6.0], 0.6), 0.6);
    s.from(Medium, |s| {
        s.color(LEATHER).coat(block([0.0, 40.0, 15.0], [2.3, 1.5, 6.0], 0.3), -0.4);
    });
}

fn arms(s: &mut Sculptor) {
    s.both(|s| {
        s.on(RightArm).color(SKIN).blend(1.2).add(limb([0.3, -0.5, 0.0], 6.0, [0.0, -16.0, 0.0], 4.3));
        s.add(egg([0.0, -8.5, 0.3], [5.4, 6.5, 5.9]));
        s.on(RightForearm).add(limb([0.0, -0.5, 0.0], 4.3, [0.0, -13.5, 0.0], 3.0));
        s.add(egg([0.0, -5.0, 0.0], [4.8, 5.5, 4.8]));
        s.color(FLUSH).tint(ball([0.0, 0.0, -5.0], 1.0), 3.0);
        s.color(IRON).coat(band(-14.6, -10.2, 7.0), 0.9);
        s.from(Fine, |s| {
            for (_, x, z) in around(7, [1.0, 1.0]) {
                s.lathe(
                    [x * 3.8, -12.4, z * 3.8],
                    [x, 0.0, z],
                    &[(0.0, 1.1, 0x9aa0a8), (1.7, 0.0, 0x9aa0a8)],
                );
            }
            s.on(RightArm).color(0x48587c).coat(band(-11.6, -9.8, 6.8), 0.0);
        });
    });
}

fn head(s: &mut Sculptor) {
    s.surface([1.3, 1.5, 1.8][s.detail as usize]).on(Head).color(SKIN).blend(3.0);
    s.add(egg([0.0, 10.5, 2.0], [7.2, 7.5, 7.4])).add(egg([0.0, 3.5, 4.2], [8.8, 5.6, 7.4]));
    s.blend(0.8).add(egg([0.0, -1.0, 5.2], [6.6, 3.0, 5.2]));
    s.add(egg([0.0, 2.4, 9.0], [6.0, 2.6, 3.8]));
    s.both(|s| {
        s.blend(1.0).add(ball([4.9, 6.8, 7.6], 2.7));
        s.add(limb([1.0, 11.8, 8.8], 1.2, [5.0, 12.9, 7.0], 1.3));
        s.blend(0.6).add(egg([8.8, 9.0, 1.2], [2.6, 3.0, 1.3]).roll(-25.0).yaw(20.0));
        s.from(Medium, |s| {
            s.blend(0.4).add(ball([2.0, 7.0, 10.6], 1.3));
        });
        s.from(Fine, |s| {
            s.blend(0.5).cut(egg([9.3, 9.1, 2.3], [1.4, 1.8, 0.9]).roll(-25.0).yaw(20.0));
        });
        s.blend(0.4).add(ball([3.0, 10.2, 7.5], 2.3));
        s.color(FLUSH).tint(ball([5.8, 6.6, 9.4], 1.0), 2.4).tint(ball([10.5, 10.0, 1.0], 1.0), 2.0);
        s.color(0x8c5040).tint(ball([3.1, 10.2, 8.8], 1.2), 1.2);
        let (white, iris) = (0xfff4c8, 0xb83818);
        eye(s, &Eye { centre: [3.1, 10.2], size: [1.4, 1.05], droop: 0.3, scowl: 0.28, white, iris });
        painted_brow(s.color(LEATHER), [1.0, 11.5], [5.2, 13.0]);
        s.color(IVORY).rod(&[([4.0, 3.4, 11.2], 1.15), ([4.9, 6.0, 12.4], 0.9), ([4.7, 8.6, 12.0], 0.0)]);
    });
    s.color(SKIN).blend(0.8).add(limb([0.0, 10.0, 9.2], 1.0, [0.0, 7.8, 11.0], 1.9));
    s.color(FLUSH).tint(ball([0.0, 8.0, 12.6], 1.2), 1.6);
    if s.detail == Coarse {
        let mouth = [[-4.4, 3.4], [0.0, 3.5], [4.4, 3.4], [2.4, 4.8], [-2.4, 4.8]];
        s.color(MOUTH).decal(mouth.map(Vec2::from), 0.4);
    } else {
        s.color(MOUTH).blend(0.5).cut(egg([0.0, 4.4, 11.6], [5.0, 0.95, 3.0]));
        for across in [-2.2, -0.7, 1.0, 2.4] {
            let tooth = [(0.0, 0.75, IVORY), (1.3, 0.6, IVORY), (1.6, 0.0, IVORY)];
            s.lathe([across, 3.2, 11.6 - 0.08 * across * across], [across * 0.04, 1.0, 0.0], &tooth);
        }
    }
    let (base, up) = ([0.0, 13.8, 1.6], [-0.14, 1.0, -0.16]);
    if s.detail == Coarse {
        s.lathe(base, up, &[(0.5, 0.0, IRON), (0.0, 8.6, IRON), (4.6, 7.4, IRON), (8.0, 0.0, IRON)]);
        return;
    }
    let cauldron = [
        (0.5, 0.0, IRON),
        (-0.3, 8.7, 0x30343c),
        (0.7, 8.7, 0x848a94),
        (1.3, 7.3, IRON),
        (3.4, 7.8, IRON),
        (5.6, 6.8, IRON),
        (7.2, 4.2, IRON),
        (7.8, 0.0, IRON),
    ];
    s.lathe(base, up, &cauldron);
    for (_, x, z) in around(3, [3.8, 3.8]) {
        let foot = [(0.0, 1.3, IRON), (3.0, 0.8, IRON), (3.3, 0.0, IRON)];
        s.lathe([x - 0.9, 20.0 + 0.14 * x + 0.16 * z, z + 0.6], [x * 0.1 - 0.14, 1.0, z * 0.1 - 0.16], &foot);
    }
}
