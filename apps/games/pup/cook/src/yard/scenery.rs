//! What stands around the lawn. The camera always looks toward −Z, so backs are left out.

use glam::{Vec3, vec3};
use grapnel_cook::shapes::{MeshBuilder, cuboid, lathe, polygon, uv_sphere};
use grapnel_sim::math::{chance, sin_cos};

use crate::Detail;

/// Where the back fence and the two side fences stand.
const BACK: f32 = -3.5;
const SIDE: f32 = 3.5;
const PETALS: [u32; 5] = [0xff8fb0, 0xffd84f, 0xfffaf0, 0xff7a66, 0xb79cf5];

/// A flat disc that faces +Z.
fn disc(radius: f32, sides: u32) -> MeshBuilder {
    polygon((0..sides).map(|side| {
        let (sin, cos) = sin_cos(std::f32::consts::TAU * side as f32 / sides as f32);
        vec3(-sin, cos, 0.0) * radius
    }))
}

/// A flat rectangle that stands on the origin and faces +Z.
fn board(width: f32, height: f32) -> MeshBuilder {
    polygon([[-0.5, 0.0], [0.5, 0.0], [0.5, 1.0], [-0.5, 1.0]].map(|[x, y]| vec3(x * width, y * height, 0.0)))
}

/// A board with a round top.
fn arch(width: f32, height: f32, steps: u32) -> MeshBuilder {
    let radius = width / 2.0;
    let top = (0..=steps).map(|step| {
        let (sin, cos) = sin_cos(std::f32::consts::PI * step as f32 / steps as f32);
        vec3(cos * radius, height - radius + sin * radius, 0.0)
    });
    polygon([vec3(-radius, 0.0, 0.0), vec3(radius, 0.0, 0.0)].into_iter().chain(top))
}

/// Pickets along X, from the origin.
fn fence(length: f32, detail: Detail) -> MeshBuilder {
    const PITCH: f32 = 0.28;
    let picket = |index: u32| {
        let height = 0.98 + 0.04 * chance(index);
        let face = arch(0.2, height, detail.pick([3, 4, 8])).color(0xfffaf0);
        let edge = arch(0.2, height + 0.008, detail.pick([2, 4, 8])).at([0.022, 0.0, -0.025]).color(0xd5c9c2);
        let whole = if detail == Detail::Low { face } else { face + edge };
        whole.turned_about(Vec3::Z, 2.0 * chance(index + 99) - 1.0).at([
            PITCH * (index as f32 + 0.5),
            0.0,
            0.0,
        ])
    };
    let rail = |y: f32| board(length, 0.09).at([length / 2.0, y, -0.05]).color(0xd9cabb);
    (0..(length / PITCH) as u32).map(picket).sum::<MeshBuilder>() + rail(0.25) + rail(0.66)
}

/// A heap of leafy lumps about a metre in radius, dotted with `fruit`.
fn foliage(seed: u32, color: u32, fruit: Option<u32>, detail: Detail) -> MeshBuilder {
    let lumps = [
        [0.0, 0.2, 0.0, 0.72],
        [-0.58, -0.12, 0.12, 0.52],
        [0.6, -0.1, 0.1, 0.53],
        [0.08, -0.22, 0.45, 0.48],
    ];
    let lump = |(index, &[x, y, z, radius]): (usize, &[f32; 4])| {
        let random = |salt: u32| chance(seed * 977 + index as u32 * 199 + salt);
        let radius = radius * (0.9 + 0.2 * random(0));
        let mut whole = leafy(uv_sphere(radius, detail.pick([8, 9, 12])), radius, 0.085, color, seed, detail);
        for dot in 0..fruit.map_or(0, |_| detail.pick([2, 3, 4])) {
            let spot =
                disc(0.065, detail.pick([5, 6, 12])).at([0.0, 0.0, radius + 0.06]).color(fruit.unwrap_or(0));
            whole += spot
                .turned_about(Vec3::X, 10.0 - 55.0 * random(2 * dot + 1))
                .turned(100.0 * random(2 * dot + 2) - 50.0);
        }
        whole.at([x, y, z])
    };
    lumps.iter().take(detail.pick([3, 4, 4])).enumerate().map(lump).sum()
}

/// A colour so many steps toward the sun's.
fn lightened(color: u32, steps: u32) -> u32 {
    let [_, red, green, blue] = color.to_be_bytes();
    let lift = |channel: u8, step: u32| channel.saturating_add((step * steps) as u8);
    u32::from_be_bytes([0, lift(red, 10), lift(green, 8), lift(blue, 2)])
}

/// Covers the front of a ball with round leaves, where there is room for them. Each is lit as one facet.
fn leafy(ball: MeshBuilder, radius: f32, size: f32, color: u32, seed: u32, detail: Detail) -> MeshBuilder {
    let count = detail.pick([0, 0, (1.1 * radius * radius / (size * size)) as u32]);
    let leaf = |index: u32| {
        let random = |salt: u32| chance(seed * 7919 + index * 4 + salt) - 0.5;
        let rise = (1.45 * (index as f32 + 0.5) / count as f32 - 0.45).asin().to_degrees();
        let around = (index as f32 * 0.618).fract() * 230.0 - 115.0;
        let tone = (2.0 + 0.02 * rise + 2.5 * random(3)) as u32;
        let blade = disc(size, 7).scaled([0.8, 1.25, 1.0]).turned_about(Vec3::Z, 70.0 * random(0));
        let tilted = blade
            .turned_about(Vec3::X, 0.5 * rise - 14.0 + 25.0 * random(1))
            .turned(25.0 * random(2) - 0.45 * around);
        tilted
            .at([0.0, 0.0, radius])
            .turned_about(Vec3::X, -rise)
            .turned(around)
            .color(lightened(color, tone))
    };
    ball.color(color) + (0..count).map(leaf).sum()
}

/// Daisies that lie in the lawn.
pub fn underfoot(detail: Detail) -> MeshBuilder {
    let daisy = |seed: u32| {
        let random = |salt: u32| chance(3000 + seed / 3 * 4 + salt);
        let patch = vec3(6.0 * random(0) - 3.0, 0.03, 5.6 * random(1) - 1.0);
        let petal =
            |index: u32| disc(0.012, 6).at([0.0, 0.018, 0.0]).turned_about(Vec3::Z, 60.0 * index as f32);
        let petals = if detail == Detail::High { (0..6).map(petal).sum() } else { disc(0.026, 5) };
        let head =
            petals.color(0xffffff) + disc(0.01, detail.pick([3, 4, 6])).at([0.0, 0.0, 0.004]).color(0xffcf3f);
        head.turned_about(Vec3::X, -55.0)
            .at(patch + vec3(chance(seed) - 0.5, 0.0, chance(seed + 500) - 0.5) * 0.35)
    };
    (0..detail.pick([30, 60, 150])).map(daisy).sum()
}

fn tree(seed: u32, color: u32, fruit: Option<u32>, detail: Detail) -> MeshBuilder {
    let trunk = lathe([[0.26, 0.0], [0.17, 0.35], [0.15, 1.7]], detail.pick([5, 6, 12])).color(0xa5744f);
    trunk + foliage(seed, color, fruit, detail).scaled([1.25; 3]).at([0.0, 2.15, 0.0])
}

fn flower(seed: u32, height: f32, detail: Detail) -> MeshBuilder {
    let color = PETALS[(chance(seed) * 5.0) as usize];
    let petal = |index: u32| {
        disc(0.04, detail.pick([4, 5, 8])).at([0.0, 0.048, 0.0]).turned_about(Vec3::Z, 72.0 * index as f32)
    };
    let petals: MeshBuilder = if detail == Detail::Low { disc(0.075, 6) } else { (0..5).map(petal).sum() };
    let heart = disc(0.028, detail.pick([4, 5, 8])).at([0.0, 0.0, 0.008]);
    let head = petals.color(color) + heart.color(if color == PETALS[1] { 0xe8893a } else { 0xffd84f });
    let leaf = polygon([[0.0, 0.0, 0.0], [0.07, 0.03, 0.0], [0.11, 0.13, 0.0], [0.03, 0.09, 0.0]]);
    let stalk = board(0.016, height) + leaf.clone() + leaf.turned_about(Vec3::Z, 75.0);
    let whole =
        stalk.color(0x4f9f4c) + head.turned_about(Vec3::X, -30.0).turned(-15.0).at([0.0, height, 0.03]);
    whole.turned_about(Vec3::Z, 24.0 * chance(seed + 1) - 12.0)
}

/// A house with a gable toward +Z, a metre wide and a metre to its eaves.
fn house(depth: f32, wall: u32, roof: u32) -> MeshBuilder {
    let gable = polygon([[-0.5, 1.0, depth / 2.0], [0.5, 1.0, depth / 2.0], [0.0, 1.42, depth / 2.0]]);
    let slope = |side: f32| {
        cuboid([0.86, 0.08, depth + 0.2])
            .at([0.4 * side, 0.0, 0.0])
            .turned_about(Vec3::Z, -40.0 * side)
            .at([0.0, 1.45, 0.0])
    };
    (cuboid([1.0, 1.0, depth]).on([0.0; 3]) + gable).color(wall) + (slope(-1.0) + slope(1.0)).color(roof)
}

fn kennel(detail: Detail) -> MeshBuilder {
    let steps = detail.pick([5, 6, 14]);
    let door = arch(0.66, 0.92, steps).at([0.0, 0.0, 0.455]).color(0xfffaf0)
        + arch(0.54, 0.85, steps).at([0.0, 0.0, 0.465]).color(0x6a4540);
    let knob = |x: f32, y: f32| disc(0.036, steps + 1).at([x, 1.1 + y, 0.46]);
    let bone = board(0.2, 0.06).at([0.0, 1.07, 0.46])
        + knob(0.1, 0.027)
        + knob(0.1, -0.027)
        + knob(-0.1, 0.027)
        + knob(-0.1, -0.027);
    (house(0.9, 0xf7c873, 0xe8615a) + door + bone.color(0xfffaf0)).scaled([1.12, 0.95, 1.0])
}

fn cottage() -> MeshBuilder {
    let pane = |x: f32, y: f32| board(0.07, 0.1).at([x, y, 0.52]).color(0x8fcbe8);
    let window = board(0.2, 0.26).at([0.0, -0.02, 0.51]).color(0xffffff)
        + pane(-0.043, 0.0)
        + pane(0.043, 0.0)
        + pane(-0.043, 0.118)
        + pane(0.043, 0.118);
    let chimney = cuboid([0.14, 0.4, 0.14]).at([0.28, 1.42, 0.0]).color(0xd98c72);
    let windows = [[-0.24, 0.55], [0.24, 0.55], [0.0, 0.95]].map(|[x, y]| window.clone().at([x, y, 0.0]));
    house(1.0, 0xffe6bd, 0xe57d6e) + chimney + windows.into_iter().sum()
}

/// Flags on a string that sags between two posts of the back fence.
fn bunting() -> MeshBuilder {
    const FLAGS: u32 = 24;
    let peg = |flag: f32| {
        let along = flag / 8.0 % 1.0;
        vec3(flag / FLAGS as f32 * 2.0 * SIDE - SIDE, 0.92 - along * (1.0 - along), BACK + 0.06)
    };
    let flag = |index: u32| {
        let (left, right) = (peg(index as f32 + 0.12), peg(index as f32 + 0.88));
        let (from, to) = (peg(index as f32), peg(index as f32 + 0.999));
        polygon([left, left.midpoint(right) - Vec3::Y * 0.22, right])
            .color([0xff8f8f, 0xffd45e, 0x6fcdd1, 0xb79cf5][index as usize % 4])
            + polygon([from, to, to + Vec3::Y * 0.014, from + Vec3::Y * 0.014]).color(0xa5846b)
    };
    (0..FLAGS).map(flag).sum()
}

/// What is near enough to shade the lawn.
pub fn near(detail: Detail) -> MeshBuilder {
    let mut all = fence(2.0 * SIDE, detail).at([-SIDE, 0.0, BACK]) + bunting();
    all += fence(6.2, detail).turned(90.0).at([-SIDE, 0.0, BACK + 6.2]);
    all += fence(6.2, detail).turned(-90.0).at([SIDE, 0.0, BACK]);
    all += kennel(detail).turned(6.0).at([-2.15, 0.0, -3.0]);
    all += tree(1, 0x62b85c, Some(0xf5574d), detail).at([2.55, 0.0, -3.05]);
    for (seed, [x, z, size]) in
        (0..).zip([[0.35, -3.15, 0.5], [-3.1, -1.2, 0.5], [3.1, -0.4, 0.46], [-3.05, 1.4, 0.42]])
    {
        let bush = foliage(seed + 10, 0x479f5a, Some([0xffb3cb, 0xfffaf0][seed as usize % 2]), detail);
        all += bush.scaled([size; 3]).at([x, 0.4 * size, z]);
    }
    for seed in 0..detail.pick([44, 60, 130]) {
        let random = |salt: u32| chance(500 + seed * 8 + salt);
        let along = 2.0 * random(0) - 1.0;
        let depth = 0.45 * random(1);
        let (place, height) = match seed % 6 {
            0..=2 => (vec3(0.6 + 2.0 * along, 0.0, -2.8 - depth), 0.22 + 0.25 * random(2)),
            3 => (vec3(-2.8 - depth, 0.0, 2.4 * along), 0.2 + 0.2 * random(2)),
            4 => (vec3(2.8 + depth, 0.0, 2.4 * along), 0.2 + 0.2 * random(2)),
            _ => (vec3(2.8 * along, 0.0, 2.55 + 1.5 * depth), 0.12 + 0.1 * random(2)),
        };
        all += flower(seed * 3, height, detail).scaled([if place.z > 2.5 { 0.7 } else { 1.0 }; 3]).at(place);
    }
    all
}

/// What shows over the fence.
pub fn far(detail: Detail) -> MeshBuilder {
    let coarser = if detail == Detail::High { detail } else { Detail::Low };
    let mut all = cottage().scaled([3.0, 2.0, 3.0]).turned(-10.0).at([-2.6, 0.0, -13.0]);
    let trees = [[-5.2, -6.0, 1.15], [2.6, -13.0, 1.0], [6.6, -7.0, 1.2], [-8.5, -11.0, 1.3]];
    for (seed, [x, z, size]) in (0..).zip(trees) {
        all += tree(seed + 20, [0x6cbd66, 0xffb9cf][seed as usize % 2], None, coarser)
            .scaled([size; 3])
            .at([x, 0.0, z]);
    }
    for step in 0..11 {
        let x = (step as f32 - 5.0) * 1.45;
        let color = [0x479a5c, 0x52a65f][step as usize % 2];
        let hedge = leafy(uv_sphere(1.0, detail.pick([7, 9, 12])), 1.0, 0.11, color, step, detail).scaled([
            1.05,
            0.85 + 0.3 * chance(step),
            0.6,
        ]);
        all += hedge.at([x, 0.3, BACK - 1.0 - 0.3 * chance(step + 40)]);
    }
    for (x, width, height) in [(-22.0, 15.0, 3.0), (-5.0, 12.0, 2.0), (9.0, 13.0, 2.8), (27.0, 14.0, 2.2)] {
        let hill = arch(2.0, 1.0001, detail.pick([10, 12, 28])).scaled([width, height, 1.0]);
        all += hill.at([x, 0.0, -28.0 + height]).color(0x86cc7a);
    }
    for (x, y, size) in [(-15.0, 4.6, 1.2), (-7.5, 5.6, 1.0), (1.5, 3.7, 1.0), (16.0, 5.4, 1.4)] {
        let puff = |[x, radius]: [f32; 2]| {
            arch(2.0 * radius, 1.25 * radius, detail.pick([6, 8, 16])).at([x, 0.0, radius * 0.1])
        };
        let cloud: MeshBuilder =
            [[-1.2, 0.6], [-0.2, 1.0], [0.9, 0.75], [1.7, 0.4]].map(puff).into_iter().sum();
        all += cloud
            .color(0xffffff)
            .scaled([size; 3])
            .turned_about(Vec3::X, -25.0)
            .turned(-20.0)
            .at([x, y, -33.0]);
    }
    all
}
