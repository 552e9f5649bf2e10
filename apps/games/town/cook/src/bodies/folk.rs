//! Townsfolk, for when they pass close by.

use glam::Vec2;
use grapnel_cook::sculpt::field::Color;
use grapnel_cook::sculpt::shape::{ball, block, drum, egg, limb};
use town_rules::pose::Outfit;
use town_rules::skeleton::Bone::*;

use super::anatomy::{Eye, around, eye};
use super::sculpt::Detail::Medium;
use super::sculpt::Sculptor;

const LINEN: Color = 0xe8dfc8;
const LEATHER: Color = 0x48301e;
const WICKER: Color = 0xb88c48;

/// Sculpts one kind of townsperson.
pub fn sculpt(s: &mut Sculptor, outfit: &Outfit) {
    let Outfit { is_gown, top, bottom, skin, .. } = *outfit;
    s.surface(1.0).both(|s| {
        s.color(bottom).blend(1.0);
        if !is_gown {
            s.on(RightThigh).add(limb([0.0, 0.0, 0.0], 4.6, [0.0, -22.0, 0.0], 3.3));
            s.on(RightShin).add(limb([0.0, 0.0, 0.0], 3.2, [0.0, -10.0, -0.4], 2.9));
        }
        let (cuff, girth) = if is_gown { (-17.5, 2.1) } else { (-12.0, 2.9) };
        s.on(RightShin).color(LEATHER).add(limb([0.0, cuff, -0.2], girth, [0.0, -22.0, 0.0], 2.2));
        s.on(RightFoot).add(limb([0.0, -2.6, -1.0], 2.4, [0.0, -3.1, 6.5], 1.9));
    });
    if is_gown {
        // A surface of its own, so that the legs swing inside it without dragging it along.
        s.surface(1.0).trunk(Pelvis).color(bottom).blend(2.5).add(limb(
            [0.0, 54.0, 0.0],
            6.4,
            [0.0, 16.0, 0.0],
            12.5,
        ));
        for (_, x, z) in around(9, [1.0, 1.0]) {
            s.add(limb([x * 4.4, 52.0, z * 3.0], 3.4, [x * 11.0, 12.0, z * 12.0], 4.0));
        }
        s.blend(0.5).cut(block([0.0, 0.0, 0.0], [30.0, 9.5, 30.0], 0.0));
        s.color(LINEN).coat(block([0.0, 40.0, 12.0], [6.2, 17.0, 10.0], 0.5), 0.0);
    } else {
        s.trunk(Pelvis).color(top).blend(0.4).add(egg([0.0, 51.0, 0.2], [10.6, 10.0, 7.6]));
    }
    s.color(top)
        .blend(1.5)
        .trunk(Spine)
        .add(egg([0.0, 61.5, 0.4], [7.0, 8.0, if is_gown { 5.0 } else { 6.4 }]));
    s.blend(2.5).trunk(Chest).add(egg([0.0, 71.5, 0.3], [8.2, 8.0, 6.0]));
    s.color(if is_gown { LINEN } else { LEATHER }).coat(drum([0.0, 57.5, 0.0], [13.0, 12.0], 1.3), 0.0);
    s.both(|s| {
        s.on(RightCollar).color(top).blend(1.5).add(limb([0.0, 0.8, 0.0], 2.8, [6.0, -0.9, 0.0], 2.7));
        s.on(RightArm).color(if is_gown { LINEN } else { top }).blend(0.8);
        s.add(limb([-0.4, -1.6, 0.0], 3.0, [0.0, -16.0, 0.0], 2.5));
        s.on(RightForearm).add(limb([0.0, 0.0, 0.0], 2.5, [0.0, -9.0, 0.0], 2.3));
        s.color(skin).blend(0.3).add(limb([0.0, -10.0, 0.0], 1.7, [0.0, -14.0, 0.0], 1.5));
        s.on(RightHand)
            .blend(1.0)
            .add(egg([-0.2, -3.6, 0.0], [1.5, 3.8, 2.3]))
            .add(ball([-0.9, -2.6, 2.2], 1.1));
    });
    s.trunk(Neck).color(skin).blend(0.5).add(limb([0.0, 80.0, -0.6], 2.6, [0.0, 87.0, -0.2], 2.3));
    head(s, outfit);
    if is_gown {
        let basket = [(-8.0, 0.0, WICKER), (-8.0, 3.2, WICKER), (-3.0, 4.6, WICKER), (-1.2, 0.0, 0xc84828)];
        s.on(LeftHand).lathe([-1.0, -5.5, 0.0], [0.0, 1.0, 0.3], &basket);
    }
}

fn head(s: &mut Sculptor, outfit: &Outfit) {
    let Outfit { is_gown, hat, skin, hair, .. } = *outfit;
    s.surface(1.4).on(Head).color(skin).blend(2.0);
    s.add(egg([0.0, 7.2, 0.3], [5.1, 5.6, 5.6])).add(egg([0.0, 3.4, 1.7], [4.2, 4.0, 4.0]));
    s.blend(0.7).add(limb([0.0, 5.6, 5.6], 0.5, [0.0, 4.1, 6.3], 0.85));
    s.both(|s| {
        s.color(0xd87860).tint(ball([3.1, 3.6, 4.8], 0.4), 1.5);
        eye(
            s,
            &Eye {
                centre: [2.1, 5.9],
                size: [0.9, 0.66],
                droop: 0.2,
                scowl: 0.0,
                white: LINEN,
                iris: LEATHER,
            },
        );
        s.from(Medium, |s| {
            s.color(hair).decal([[1.1, 7.2], [3.2, 7.1], [2.1, 7.7]].map(Vec2::from), 0.25);
        });
    });
    s.color(0x8c3c30).decal([[-1.2, 2.3], [0.0, 1.7], [1.2, 2.3]].map(Vec2::from), 0.3);
    s.color(hair).blend(0.3).add(egg([0.0, 7.6, -1.0], [5.6, 5.8, 5.8]));
    if is_gown {
        s.add(limb([0.0, 4.0, -5.0], 2.2, [0.0, -5.0, -6.6], 1.2));
        s.color(hat).add(egg([0.0, 9.6, -1.2], [6.0, 5.0, 6.4]));
    } else {
        s.add(egg([0.0, 0.6, 2.2], [3.9, 2.4, 3.2]));
        let profile = [(0.4, 0.0, hat), (0.0, 9.5, hat), (1.0, 5.4, hat), (5.0, 4.4, hat), (5.8, 0.0, hat)];
        s.lathe([0.0, 9.8, 0.0], [0.0, 1.0, -0.15], &profile);
    }
}
