//! The island, the player and the coin, made from shapes. Files go in `content.toml`.

use grapnel_desktop::{Content, shapes::*};

pub fn add(content: Content) -> Content {
    let mut level = cylinder(17.0, 2.0).texture(checker(0x86bd5a, 0x7ab150)).tiled(4.0).at([0.0, -1.0, 0.0]);
    level += cylinder(18.5, 1.0).color(0xe6d3a0).at([0.0, -0.9, 0.0]);
    level += cylinder(400.0, 0.1).color(0x3f9fd0).unlit().passable().at([0.0, -1.0, 0.0]);
    level += cuboid([7.0, 2.0, 6.0]).color(0xd9c7a3).on([0.0, 0.0, -5.0]);
    level += ramp([3.0, 2.0, 5.0]).color(0xc98a52).on([0.0, 0.0, 0.5]);
    level += cuboid([3.0, 3.0, 3.0]).color(0xc7b08a).on([5.0, 0.0, -6.0]);
    let trunk = cylinder(0.25, 1.4).color(0x7a5230).on([0.0; 3]);
    let tree = trunk + cone(1.5, 3.4).color(0x3f8f46).faceted().on([0.0, 1.1, 0.0]);
    for step in 0..9 {
        level += tree.clone().at([0.0, 0.0, 14.5]).turned(40.0 * step as f32 + 20.0);
    }
    for [x, y, z] in [[0, 1, 5], [0, 3, -4], [5, 4, -6], [10, 1, -3], [8, 1, 5], [-7, 1, 7], [-9, 1, -2]] {
        level += marker("coin").at([x as f32, y as f32, z as f32]);
    }
    level += marker("spawn").at([0.0, 0.0, 9.0]);

    let eye = sphere(0.13).at([0.17, 0.72, 0.34]) + sphere(0.07).color(0x20242c).at([0.17, 0.72, 0.43]);
    let side = eye + sphere(0.18).color(0xf2c14e).at([0.22, 0.1, 0.12]);
    let player =
        sphere(0.45).color(0xe8643b).at([0.0, 0.55, 0.0]) + side.clone().scaled([-1.0, 1.0, 1.0]) + side;
    let coin = cylinder(0.4, 0.1).color(0xffb81f) + cylinder(0.28, 0.12).color(0xffe070).unlit();
    let coin = coin.turned_about([1.0, 0.0, 0.0], 90.0);
    content.level(level).model("player", player).model("coin", coin)
}
