//! The player: a copper-haired wall runner in a leather jerkin, with goggles, winches and a sabre.

use glam::Vec2;
use grapnel_cook::sculpt::field::Color;
use grapnel_cook::sculpt::shape::{ball, band, block, drum, egg, limb, ring};
use town_rules::skeleton::Bone::*;

use super::anatomy::{Eye, around, eye, hands};
use super::sculpt::Detail::{Fine, Medium};
use super::sculpt::Sculptor;

const SKIN: Color = 0xf0bc98;
const HAIR: Color = 0xb04e22;
const LINEN: Color = 0xece2cc;
const JERKIN: Color = 0x8a4630;
const BREECHES: Color = 0x4e566c;
const LEATHER: Color = 0x4c3226;
const TAN: Color = 0x8c6238;
const MANTLE: Color = 0x1d7490;
const SCARF: Color = 0xf2b430;
const BRASS: Color = 0xdcaa48;
const IRON: Color = 0x555c66;
const STEEL: Color = 0xdce6ee;

/// Sculpts the player.
pub fn sculpt(s: &mut Sculptor) {
    s.surface(1.0);
    legs(s);
    trunk(s);
    arms(s);
    mantle(s);
    head(s);
    hands(s, LEATHER, LEATHER, 0.98, [1.0, 0.7]);
    gear(s);
}

fn legs(s: &mut Sculptor) {
    s.trunk(Pelvis).color(BREECHES).add(egg([0.0, 52.0, -0.4], [7.6, 6.0, 5.4]));
    s.both(|s| {
        s.on(RightThigh).blend(1.5).add(limb([-0.4, -0.5, 0.0], 4.3, [0.0, -22.0, 0.2], 3.0));
        s.add(egg([0.3, -10.5, 0.3], [4.1, 9.0, 4.4]));
        s.on(RightShin).blend(0.6).add(limb([0.0, 0.0, 0.2], 3.0, [0.0, -21.0, 0.0], 1.8));
        s.blend(1.5).add(egg([0.0, -8.0, -0.6], [2.7, 6.5, 2.9]));
        s.from(Fine, |s| {
            s.on(RightThigh).blend(0.7).add(ring([0.0, -19.5, 0.1], [2.9, 3.0], 0.7).pitch(-16.0));
            s.add(ring([0.0, -22.6, 0.1], [2.7, 2.8], 0.7).pitch(12.0));
        });
        s.on(RightFoot).blend(1.6).add(limb([0.0, 1.0, 0.0], 1.8, [0.0, -3.2, -1.1], 2.0));
        s.add(limb([0.0, -1.6, 1.0], 1.9, [0.0, -3.4, 6.0], 1.6)).add(egg([0.0, -3.6, 6.0], [2.3, 1.6, 3.3]));
        s.on(RightShin).color(LEATHER).coat(drum([0.0, -17.0, 2.0], [6.0, 14.0], 13.5), 0.3);
        s.from(Medium, |s| {
            s.color(TAN).coat(drum([0.0, -4.6, 0.0], [5.5, 6.0], 1.9).pitch(-10.0), 0.55);
        });
        s.on(RightFoot).color(LEATHER).blend(0.3).cut(block([0.0, -8.0, 3.0], [5.0, 3.0, 10.0], 0.0));
        s.from(Fine, |s| {
            s.color(0x2a1e1a).coat(block([0.0, -5.2, 3.0], [5.0, 1.1, 10.0], 0.0), 0.2);
            s.color(TAN).coat(drum([0.0, 0.2, 0.5], [4.5, 4.5], 0.6).pitch(-22.0), 0.25);
        });
        s.on(RightThigh).color(0x8890a4).tint(egg([0.0, -19.0, 4.0], [1.0, 3.0, 1.0]), 2.5);
    });
}

fn trunk(s: &mut Sculptor) {
    s.color(JERKIN).blend(1.0).trunk(Spine).add(egg([0.0, 61.0, 0.2], [6.5, 8.0, 4.7]));
    s.blend(2.5).trunk(Chest).add(egg([0.0, 71.5, 0.2], [8.0, 8.0, 5.5]));
    s.trunk(Pelvis).coat(drum([0.0, 58.0, 0.0], [14.0, 12.0], 7.5), 0.45);
    s.from(Medium, |s| {
        s.color(LINEN).coat(block([0.0, 77.5, 6.0], [4.2, 4.2, 4.0], 0.0).roll(45.0), -0.2);
        s.color(LEATHER).coat(block([0.0, 68.0, 0.0], [1.0, 15.0, 9.0], 0.0).roll(-32.0), 0.3);
    });
    s.color(LEATHER).coat(drum([0.0, 56.2, 0.0], [14.0, 12.0], 1.4), 0.45);
    s.from(Fine, |s| {
        s.color(BRASS).coat(block([0.0, 56.2, 6.0], [1.7, 1.6, 3.0], 0.3), 0.3);
        s.color(LEATHER).coat(block([0.0, 56.2, 6.0], [0.9, 0.8, 3.0], 0.1), -0.2);
        s.color(TAN).blend(0.2).add(block([-5.0, 54.2, 5.0], [1.7, 1.9, 1.2], 0.7).yaw(-32.0));
        for height in [59.5, 62.3] {
            s.trunk(Spine).lathe(
                [0.0, height, 4.8],
                [0.0, 0.0, 1.0],
                &[(0.0, 0.6, BRASS), (0.9, 0.5, BRASS), (1.2, 0.0, BRASS)],
            );
        }
    });
}

fn arms(s: &mut Sculptor) {
    s.both(|s| {
        s.on(RightCollar).color(JERKIN).blend(1.5).add(limb([0.0, 0.8, 0.0], 2.8, [6.0, -0.9, 0.0], 2.6));
        s.on(RightArm).color(LINEN).blend(0.8).add(limb([-0.4, -1.2, 0.0], 2.8, [0.0, -16.0, 0.0], 2.2));
        s.add(egg([0.1, -8.5, 0.0], [2.8, 6.5, 2.9]));
        s.on(RightForearm).blend(0.4).add(limb([0.0, 0.0, 0.0], 2.2, [0.0, -13.0, 0.0], 1.4));
        s.from(Fine, |s| {
            s.blend(0.6).add(ring([0.0, 2.2, 0.0], [2.0, 2.1], 0.6).pitch(18.0));
            s.add(ring([0.0, -2.6, 0.0], [1.9, 1.9], 0.7).pitch(-8.0));
        });
        s.color(TAN).coat(band(-16.0, -4.0, 4.5), 0.45);
        s.from(Fine, |s| {
            s.color(LEATHER).coat(band(-7.0, -5.8, 4.5), 0.2).coat(band(-11.6, -10.4, 4.5), 0.2);
        });
    });
}

/// The yoke and hood that the cloak hangs from, and the scarf.
fn mantle(s: &mut Sculptor) {
    s.trunk(Chest).color(MANTLE).coat(egg([0.0, 81.0, -3.0], [15.5, 7.2, 10.0]), 0.6);
    s.blend(0.8).add(egg([0.0, 79.6, -5.2], [5.4, 3.0, 3.0]));
    s.add(limb([0.0, 79.0, -6.0], 2.6, [0.0, 74.5, -7.2], 1.2));
    s.trunk(Neck).color(SKIN).blend(0.3).add(limb([0.0, 82.0, -0.6], 2.3, [0.0, 87.0, -0.2], 2.2));
    s.color(SCARF).blend(0.3).add(ring([0.0, 82.6, -0.2], [2.9, 3.2], 1.75).pitch(14.0));
    s.trunk(Chest).blend(0.8).add(limb([0.0, 80.0, 3.4], 1.8, [0.4, 75.6, 5.4], 0.8));
}

fn head(s: &mut Sculptor) {
    s.surface([1.6, 2.0, 2.8][s.detail as usize]).on(Head).color(SKIN).blend(2.0);
    s.add(egg([0.0, 7.4, 0.3], [5.1, 5.6, 5.6])).add(egg([0.0, 4.0, 1.7], [4.1, 4.0, 4.0]));
    s.add(egg([0.0, 0.9, 3.7], [1.5, 1.2, 1.4]));
    s.blend(0.7).add(limb([0.0, 5.8, 5.5], 0.35, [0.0, 4.0, 6.15], 0.55));
    s.both(|s| {
        s.blend(0.4).add(egg([5.1, 5.2, 0.2], [0.7, 1.5, 1.0]).yaw(-25.0).roll(-12.0));
        s.color(0xe88c74).tint(ball([3.1, 3.8, 4.8], 0.4), 1.3);
        let (white, iris) = (0xfffaf0, 0x2f8a78);
        eye(s, &Eye { centre: [2.2, 5.7], size: [1.12, 0.88], droop: 0.3, scowl: 0.14, white, iris });
        let brow = [[0.95, 6.95], [2.5, 7.25], [3.55, 7.2], [2.6, 7.7], [1.0, 7.4]];
        s.color(0x6e2c14).decal(brow.map(Vec2::from), 0.15);
    });
    let mouth = [[-1.15, 2.5], [-0.5, 2.2], [0.45, 2.2], [1.25, 2.62], [0.0, 2.46]];
    s.color(0x9a4638).decal(mouth.map(Vec2::from), 0.1);

    s.color(HAIR).blend(0.2).add(egg([0.0, 8.6, -0.7], [5.6, 5.4, 5.8]));
    s.blend(1.0).add(egg([0.0, 5.2, -2.4], [4.4, 3.8, 3.5]));
    s.from(Medium, |s| {
        s.both(|s| {
            s.blend(0.4).add(limb([4.4, 9.0, 2.2], 1.3, [4.8, 4.2, 2.2], 0.45));
        });
    });
    s.from(Fine, |s| {
        for (_, x, z) in around(13, [4.2, 4.4]).filter(|lock| lock.2 < 0.0) {
            s.blend(0.35).add(limb([x, 7.5, z - 0.9], 1.5, [x * 1.08, 1.8, z - 1.2], 0.4));
        }
    });
    s.from(Medium, |s| {
        for (x, sweep) in [(-3.0, -1.0), (-1.0, -0.7), (1.1, -0.8), (3.0, 0.9)] {
            let front = 5.9 - 0.09 * x * x;
            s.add(limb([x, 10.6, front - 1.4], 1.3, [x + sweep, 8.0, front], 0.35));
        }
    });
    s.color(LEATHER).coat(drum([0.0, 9.6, -0.6], [8.0, 9.0], 0.65).pitch(-20.0), 0.2);
    s.color(HAIR).blend(0.5);
    s.from(Medium, |s| {
        for (x, z, rise) in [(0.3, 2.0, 15.2), (-2.4, 0.6, 14.6), (2.5, 0.2, 14.5), (0.0, -1.5, 14.7)] {
            s.add(limb([x * 0.8, 12.6, z], 1.5, [x * 1.3, rise, z - 3.0], 0.45));
        }
    });
    s.add(limb([0.0, 10.4, -5.0], 1.0, [0.0, 11.0, -8.0], 1.4))
        .add(egg([0.0, 8.8, -9.2], [1.8, 3.2, 1.9]).pitch(14.0));
    s.add(limb([0.0, 7.4, -9.6], 1.4, [0.6, 3.2, -10.6], 0.45));
    s.color(0xe08a40).tint(ball([0.0, 16.0, 0.0], 2.0), 2.5);
    s.both(|s| {
        let lens = [(0.0, 1.6, BRASS), (2.1, 1.5, BRASS), (2.1, 1.1, BRASS), (2.3, 0.0, 0x9fe0ec)];
        s.lathe([1.9, 11.0, 3.6], [0.3, 0.6, 1.0], &lens);
    });
}

fn gear(s: &mut Sculptor) {
    let tank = [
        (-9.6, 0.0, IRON),
        (-9.0, 1.8, IRON),
        (-7.4, 3.1, IRON),
        (-5.6, 3.1, BRASS),
        (-4.2, 3.1, LEATHER),
        (4.2, 3.1, BRASS),
        (5.6, 3.1, LEATHER),
        (7.4, 3.1, BRASS),
        (9.0, 1.8, IRON),
        (9.6, 0.0, IRON),
    ];
    s.trunk(Pelvis).lathe([0.0, 54.0, -8.2], [1.0, 0.0, 0.0], &tank);
    let nozzle = [(0.0, 0.9, IRON), (1.6, 0.9, IRON), (3.0, 1.7, IRON), (2.2, 0.0, 0x1c1c20)];
    s.lathe([0.0, 52.0, -9.2], [0.0, -1.0, -0.7], &nozzle);
    s.both(|s| {
        let winch =
            [(0.0, 3.3, IRON), (2.6, 3.3, IRON), (3.0, 2.5, BRASS), (2.7, 1.0, IRON), (3.7, 0.0, BRASS)];
        s.lathe([7.6, 53.0, -0.6], [1.0, 0.0, 0.0], &winch);
        s.lathe(
            [9.2, 55.0, 0.0],
            [0.1, 0.2, 1.0],
            &[(0.0, 1.1, IRON), (4.6, 0.9, IRON), (5.8, 1.2, BRASS), (5.4, 0.0, 0x1c1c20)],
        );
        s.from(Fine, |s| {
            s.color(LEATHER).rod(&[
                ([8.6, 54.5, -8.2], 0.55),
                ([12.0, 54.5, -7.0], 0.55),
                ([9.4, 54.0, -3.0], 0.55),
            ]);
        });
    });
    let hilt = [
        (-4.6, 0.0, BRASS),
        (-3.8, 1.0, BRASS),
        (-3.0, 0.65, BRASS),
        (2.9, 0.65, TAN),
        (3.2, 2.1, BRASS),
        (3.9, 0.0, BRASS),
    ];
    s.on(RightHand).lathe([-1.1, -5.2, 0.0], [0.0, -0.15, 1.0], &hilt);
    s.color(STEEL).blade(&[
        ([-1.1, -5.7, 3.4], 1.0),
        ([-1.1, -7.8, 16.0], 1.15),
        ([-1.1, -8.6, 29.0], 1.4),
        ([-1.1, -8.0, 39.0], 1.45),
        ([-1.1, -5.6, 46.0], 0.0),
    ]);
}
