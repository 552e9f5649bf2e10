use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use glam::{Vec3, Vec3Swizzles};
use grapnel_cook::bake::bake;
use grapnel_cook::ir::Vertex;

use super::mesh::{lift, polar};
use super::plan::{CANAL, Use, WATER_LEVEL};
use super::*;

const HANDHELD: Detail = Detail { light_step: 4.5, ornaments: false, coarsest: Coarsest::Horizon };
const ORNATE: Detail = Detail { light_step: 2.2, ornaments: true, coarsest: Coarsest::Far };

fn lit(threads: usize) -> World {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
        let mut world = generate(1, &HANDHELD);
        bake(&mut world, |_, _| ());
        world
    })
}

static LIT: LazyLock<World> = LazyLock::new(|| lit(2));

fn playable(recipe: Recipe) -> town_rules::World {
    let World { collision, spawn, game_bytes, .. } = solids(recipe);
    assert!(
        collision.len() < recipe.scaled(100_000) as usize,
        "{recipe}: {} solid triangles",
        collision.len()
    );
    town_rules::World::open(grapnel_sim::world::encode(&collision, spawn, &game_bytes).unwrap()).unwrap()
}

#[test]
fn every_seed_has_the_planned_houses_landmarks_trees_and_giants() {
    for seed in (0..24).chain([u64::MAX]) {
        let town = Town::new(seed.into());
        let houses: Vec<_> = town.rows.iter().flat_map(|row| &row.houses).collect();
        assert!((5200..=5600).contains(&houses.len()), "seed {seed}: {} houses", houses.len());
        assert!(houses.iter().all(|house| (2..=4).contains(&house.storeys)));
        let blocks = |purpose| town.plan.blocks.iter().filter(|block| block.purpose == purpose).count();
        let landmarks = [Use::TownHall, Use::Cathedral, Use::Keep, Use::MarketHall, Use::WatchTower];
        assert_eq!(landmarks.map(blocks), [1, 1, 1, 1, 6]);
        assert_eq!(town.country.giant_trees.len(), 64);
        assert!(town.country.giant_trees.iter().all(|tree| (56.0..=86.0).contains(&tree.height)));
        assert_eq!(town.sites.giants.len(), 32);
    }
}

#[test]
fn a_larger_town_has_the_houses_asked_for_at_nearly_their_usual_width() {
    let houses = |recipe| Town::new(recipe).rows.into_iter().flat_map(|row| row.houses).collect::<Vec<_>>();
    let width = |houses: &[house::House]| {
        houses.iter().map(|house| house.outline[0].distance(house.outline[1])).sum::<f32>()
            / houses.len() as f32
    };
    let usual = width(&houses(1.into()));
    for asked in [6000, 6100, 10_000, 25_000, 54_000] {
        let houses = houses(Recipe::new(7, asked).unwrap());
        assert!(houses.len().abs_diff(asked as usize) <= 1, "{} for {asked}", houses.len());
        assert!((0.88..1.15).contains(&(width(&houses) / usual)), "{asked} are {} m wide", width(&houses));
    }
    let refusal = Recipe::new(7, 54_001).unwrap_err();
    assert_eq!(refusal.to_string(), "a town has from 5400 to 54000 houses, not 54001");
}

#[test]
fn the_wall_gates_canal_bridges_and_spires_measure_as_planned() {
    let world = playable(1.into());
    let height = |point| 200.0 - world.ray(lift(point, 200.0), Vec3::NEG_Y, 300.0).unwrap().distance;
    for eighth in (0..8).map(|index| index as f32 * std::f32::consts::FRAC_PI_4) {
        assert!((height(polar(599.0, eighth + 0.3)) - 50.0).abs() < 0.1);
        assert!((height(polar(304.0, eighth + 0.3)) - WATER_LEVEL).abs() < 0.1);
        assert!(height(polar(304.0, eighth)) > 1.0, "no bridge");
    }
    for quarter in (0..4).map(|index| index as f32 * std::f32::consts::FRAC_PI_2) {
        let [square, fields] = [20.0, 1100.0].map(|radius| lift(polar(radius, quarter), 4.0));
        assert!(world.is_clear(square, fields), "no avenue through a gate");
    }
    let inner = LIT.collision.iter().flatten().filter(|point| point.xz().length() < CANAL.start);
    let tips: BTreeSet<_> =
        inner.filter(|point| point.y >= 74.0).map(|point| point.round().as_ivec3().to_array()).collect();
    assert_eq!(tips.iter().map(|tip| tip[1]).collect::<Vec<_>>(), [74, 74]);
}

#[test]
fn there_is_ground_everywhere_and_room_at_every_site() {
    let mut crowded = Vec::new();
    for (seed, houses) in [(1, 5400), (2, 5400), (3, 5400), (4, 6200), (5, 14_000)] {
        let world = playable(Recipe::new(seed, houses).unwrap());
        let sites = world.sites();
        for index in 0..4000 {
            let point = polar(sites.radius * (index as f32 / 4000.0).sqrt(), index as f32 * 2.4);
            assert!(
                world.ray(lift(point, 0.5), Vec3::NEG_Y, 3.5).is_some(),
                "seed {seed}: a hole at {point}"
            );
        }
        let mut needs_room = |what: &str, point: Vec3, room: f32| {
            let nearest = world.nearest(point, room);
            crowded
                .extend(nearest.map(|hit| format!("seed {seed}: {what} at {point} is near {}", hit.point)));
        };
        for (index, &from) in sites.route.iter().enumerate() {
            let to = sites.route[(index + 1) % sites.route.len()];
            (0..20).for_each(|step| needs_room("the tour", from.lerp(to, step as f32 / 20.0), 4.0));
        }
        for giant in &sites.giants {
            needs_room("a giant", giant.stand.position + Vec3::Y * giant.height * 0.85, 6.0);
        }
        let lanes = sites.lanes.iter().flat_map(|lane| lane.points.iter().copied());
        for foot in
            sites.giants.iter().map(|giant| giant.stand.position).chain([sites.spawn.position]).chain(lanes)
        {
            let drop = world.ray(foot + Vec3::Y * 20.0, Vec3::NEG_Y, 30.0).unwrap().distance;
            assert!((drop - 20.0).abs() < 0.15, "seed {seed}: {foot} is not on open ground");
        }
    }
    assert!(crowded.is_empty(), "{crowded:#?}");
}

#[test]
fn one_thread_makes_the_same_town_as_two() {
    let single = lit(1);
    assert_eq!(single.patches.len(), LIT.patches.len());
    let mut pairs = single.patches.iter().zip(&LIT.patches);
    assert!(pairs.all(|(a, b)| a.vertices == b.vertices && a.triangles == b.triangles));
    assert!(single.textures[0].image == LIT.textures[0].image);
    assert!(solids(2).collision != single.collision);
}

#[test]
fn every_detail_has_the_same_solids_and_keeps_to_the_strips() {
    let bare = solids(1);
    for world in [&*LIT, &generate(1, &ORNATE)] {
        assert!(world.collision == bare.collision && world.game_bytes == bare.game_bytes);
        let strips = &world.textures[0].strips;
        assert!(strips.windows(2).all(|pair| pair[0].end == pair[1].start));
        assert_eq!((strips[0].start, strips[strips.len() - 1].end), (0, 2048));
        for patch in world.patches.iter().filter(|patch| world.surfaces[patch.surface].texture == Some(0)) {
            for triangle in &patch.triangles {
                let uvs = triangle.map(|index| patch.vertices[index as usize].uv);
                let strip = uvs.map(|uv| strips.partition_point(|strip| strip.end as f32 <= uv.y * 2048.0));
                assert!(
                    strip == [strip[0]; 3] && uvs.iter().all(|uv| (0.0..16.0).contains(&uv.x)),
                    "{uvs:?}"
                );
            }
        }
    }
}

/// The mean colour of the town inside the wall at one level, seen from straight above.
fn brightness(level: Level) -> f32 {
    const STEP: f32 = 3.0;
    let mut tops = BTreeMap::new();
    for patch in LIT.patches.iter().filter(|patch| patch.level == level && patch.anchor.length() < 600.0) {
        for triangle in &patch.triangles {
            let corners = triangle.map(|index| patch.vertices[index as usize]);
            let [a, b, c] = corners.map(|vertex| vertex.position.xz() / STEP);
            let (low, high) = (a.min(b).min(c).ceil().as_ivec2(), a.max(b).max(c).floor().as_ivec2());
            for (x, z) in (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |z| (x, z))) {
                let point = vec2(x as f32, z as f32);
                let shares =
                    Vec3::from([(b, c), (c, a), (a, b)].map(|(p, q)| (q - point).perp_dot(p - point)));
                if shares.min_element() <= 0.0 || point.length() * STEP > 560.0 {
                    continue;
                }
                let blend = |value: &dyn Fn(Vertex) -> f32| {
                    Vec3::from(corners.map(value)).dot(shares) / shares.element_sum()
                };
                let [column, row] = [blend(&|v| v.uv.x) * 1024.0, blend(&|v| v.uv.y) * 2048.0];
                let texel = LIT.textures[0].image[(column as u32 % 1024, row as u32)];
                let color: f32 = (0..3).map(|i| f32::from(texel[i]) * blend(&|v| v.color[i].into())).sum();
                let height = blend(&|v| v.position.y);
                let top = tops.entry((x, z)).or_insert((height, color));
                if height > top.0 {
                    *top = (height, color);
                }
            }
        }
    }
    (tops.values().map(|top| f64::from(top.1)).sum::<f64>() / tops.len() as f64) as f32
}

#[test]
fn the_levels_are_equally_bright_from_above() {
    let near = brightness(Level::Near);
    let ratios = [Level::Middle, Level::Horizon].map(|level| brightness(level) / near);
    println!("middle and horizon against near: {ratios:?}");
    assert!(ratios.iter().all(|ratio| (0.92..1.08).contains(ratio)));
}
