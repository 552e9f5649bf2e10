//! Particles, decals and billboards.

use glam::{Vec3, vec3};
use grapnel_scene::effects::{DecalKind, Decals, ParticleKind, Particles};
use grapnel_sim::World;

use super::yard::*;

#[test]
fn particles_move_share_a_draw_and_end() {
    let (mut yard, mut particles) = (Yard::new(), Particles::new(16));
    yard.draw(Vec3::ZERO, |_, _| ());
    let empty = yard.load();
    let kind = ParticleKind { color: RED, opacity: 1.0, ticks: 200, radii: [0.2; 2], ..ParticleKind::SMOKE };
    particles.emit(&kind, 40, Vec3::Y * 0.5, Vec3::Y * 2.0, 0.1);
    let mut after = |ticks| {
        (0..ticks).for_each(|_| particles.tick());
        (yard.draw(Vec3::ZERO, |frame, _| frame.particles(&particles)), yard.load().less(empty))
    };
    let [(start, load), (later, _), (_, left)] = [0, 30, 170].map(&mut after);
    assert_eq!((load.triangles, load.draws, left.triangles), (32, 1, 0));
    assert!(middle_of(&later, RED).y < middle_of(&start, RED).y - 40.0);
}

#[test]
fn a_decal_lies_on_its_wall_and_does_not_hang_over_an_edge() {
    let (mut yard, mut decals) = (Yard::new(), Decals::new(1));
    let world = World::open(PSP.blob(World::BLOB).unwrap()).unwrap();
    let kind = DecalKind { color: RED, radius: 0.5, angle: Some(0.0), ..DecalKind::BULLET_HOLE };
    let mut size = |x: f32| {
        let hit = world.ray(vec3(x, 1.5, 0.0), Vec3::NEG_Z, 20.0).unwrap();
        if !decals.add(&kind, &world, &hit) {
            return 0;
        }
        let mut expected = None;
        let picture = yard.draw(vec3(x, 0.0, WALL), |frame, _| {
            frame.decals(&decals);
            expected = frame.project(hit.point);
        });
        assert!(middle_of(&picture, RED).distance(expected.unwrap()) < 2.0, "the older mark has made way");
        pixels_of(&picture, RED).len()
    };
    // The wall ends at X = 8.
    let [middle, near_edge, on_edge] = [7.0, 7.8, 7.98].map(&mut size);
    assert!(middle > 800 && near_edge > 50 && near_edge < middle / 3 && on_edge == 0, "{middle} {near_edge}");
}

#[test]
fn a_billboard_keeps_its_sprites_shape_and_holes() {
    let mut yard = Yard::new();
    let flag = yard.scene.sprite("flag").unwrap();
    let mut corners = [None; 2];
    let picture = yard.draw(Vec3::ZERO, |frame, _| {
        frame.billboard(flag, Vec3::Y * 0.6, 1.0);
        corners = [vec3(0.0, 1.6, 0.0), vec3(1.0, 0.6, 0.0)].map(|corner| frame.project(corner));
    });
    let [first, last] = corners.map(Option::unwrap);
    let area = (last - first).element_product();
    assert!(middle_of(&picture, GREEN).distance(first.midpoint(last)) < 3.0);
    assert!((pixels_of(&picture, GREEN).len() as f32 / area - 1.0).abs() < 0.1);
}
