//! What simplifying and culling must leave as it looks.

use super::*;

#[test]
fn culling_changes_no_pixel() {
    let (mut device, mut scene) = open(&PARK);
    let [cooked, frustum] = [Visibility::Cooked, Visibility::Frustum].map(|visibility| {
        scene.visibility = visibility;
        let list = frame(&mut scene, in_the_park());
        (picture(&mut device, &list), load(&list, &device).triangles)
    });
    assert!(cooked.0 == frustum.0 && cooked.1 < frustum.1, "{} and {}", cooked.1, frustum.1);
}

/// The directed edges of a list's level that no other triangle has the other way round.
fn open_edges(list: &CommandList, device: &Device<Soft>) -> usize {
    use grapnel_hal::{Command, Draw, Shape};
    let mut balances = std::collections::HashMap::new();
    let mut picked = Vec::new();
    for command in &list.commands {
        match command {
            Command::Picks(picks) => picked.extend(list[*picks].iter().flat_map(|pick| pick.triangles())),
            Command::Draw(Draw { material, shape: Shape::Cells { mesh, transform, ranges } })
                if material.hazed =>
            {
                let mesh = device.mesh(*mesh).unwrap();
                let (vertices, indices) = mesh.decode();
                let ranged =
                    list[*ranges].iter().flat_map(|range| range.first / 3..(range.first + range.count) / 3);
                for triangle in ranged.chain(picked.drain(..)) {
                    let [a, b, c] = [0, 1, 2].map(|corner| {
                        let steps = vertices[usize::from(indices[triangle as usize * 3 + corner])].position;
                        let place =
                            Vec3::from(steps.map(f32::from)) * mesh.position_scale + transform.translation;
                        (place + Vec3::ZERO).to_array().map(f32::to_bits)
                    });
                    for (from, to) in [(a, b), (b, c), (c, a)] {
                        *balances.entry([from.min(to), from.max(to)]).or_insert(0) += from.cmp(&to) as i32;
                    }
                }
            }
            _ => {}
        }
    }
    assert!(balances.len() > 500);
    balances.values().filter(|&&balance| balance != 0).count()
}

#[test]
fn a_closed_surface_stays_closed_across_levels_of_detail_and_grids() {
    // Its rings crowd toward one pole, which needs a far finer grid than the whole allows.
    let mut planet = ball(Vec3::ZERO, 1.0, 90);
    for vertex in &mut planet.vertices {
        let Vec3 { x, y, z } = vertex.position;
        vertex.position = vec3(x, y, z) * vec3(0.002 + (1.0 - y), 1.0, 0.002 + (1.0 - y)) * 300.0;
    }
    let mut world = level(vec![planet]);
    world.surfaces[0].two_sided = true;
    for triangles in [1500, 4000, 9000] {
        let mut profile = profile("desktop", triangles + 1000);
        profile.limits.pack_bytes = u32::MAX;
        let pack = cooked(&profile, world.clone()).unwrap().pack;
        let cells = pack
            .index()
            .meshes
            .iter()
            .filter(|mesh| matches!(mesh.role, grapnel_scene::pack::Role::Cells { .. }));
        let steps: BTreeSet<u32> = cells.map(|mesh| mesh.position_scale.to_bits()).collect();
        assert!(steps.len() > 1);
        let (device, mut scene) = open(&pack);
        let list = frame(&mut scene, Camera::look_at(vec3(0.1, 380.0, 0.0), Vec3::ZERO, 2.6));
        assert_eq!(open_edges(&list, &device), 0, "{triangles}");
    }
}

#[test]
fn thin_rails_survive_in_a_wide_world_and_far_from_its_origin() {
    let rails = |side: f32, at: Vec3| {
        let rail =
            |index: i32| panel(0, RED, at + vec3(index as f32 * 0.103, 1.0, 0.0), Vec2::new(0.012, 1.0));
        let floor = sheet(0, 8, GREEN, |u, v| vec3(u - 0.5, 0.0, 0.5 - v) * side);
        let pack = cooked(&profile("psp", 22_000), level((-12..12).map(rail).chain([floor]).collect()))
            .unwrap()
            .pack;
        let image = view(&pack, Camera::look_at(at + vec3(0.0, 1.0, 2.0), at + Vec3::Y, 1.0));
        (1..480).filter(|&x| is_red(image[(x, 136)]) && !is_red(image[(x - 1, 136)])).count()
    };
    assert_eq!([rails(40.0, Vec3::ZERO), rails(8000.0, vec3(3000.0, 0.0, -2000.0))], [24, 24]);
}

#[test]
fn blended_surfaces_are_drawn_from_the_farthest() {
    let size = Vec2::splat(2.0);
    let mut world = level(vec![
        panel(0, GREEN, Vec3::Z, size),
        panel(1, [0, 0, 128, 255], Vec3::ZERO, size),
        panel(0, RED, -Vec3::Z, size),
    ]);
    let glass = Surface { alpha: Alpha::Blended, two_sided: true, ..Surface::default() };
    world.surfaces = vec![glass.clone(), glass];
    let pack = cooked(&profile("psp", 22_000), world).unwrap().pack;
    let [front, back] =
        [6.0, -6.0].map(|z| view(&pack, Camera::look_at(Vec3::Z * z, Vec3::ZERO, 1.0))[(240, 136)]);
    assert!(front.g > 240 && back.r > 240, "{front:?} {back:?}");
}

#[test]
fn a_layer_on_a_surface_covers_it_at_every_level_of_detail() {
    let mut glow = hills(100.0, 60);
    glow.surface = 1;
    for (index, vertex) in glow.vertices.iter_mut().enumerate() {
        vertex.color = [100 + (index % 28) as u8, 0, 0, 255];
    }
    let mut world = level(vec![glow, hills(100.0, 60)]);
    world.surfaces.push(Surface { alpha: Alpha::CutOut, ..Surface::default() });
    let image = view(
        &cooked(&profile("psp", 3000), world).unwrap().pack,
        Camera::look_at(vec3(0.0, 30.0, 50.0), Vec3::ZERO, 1.0),
    );
    assert!(pixels(&image).filter(|&color| is_red(color)).count() > 40_000);
    assert!(pixels(&image).all(|color| color.g <= color.r.max(color.b)));
}

#[test]
fn a_room_hides_the_other_and_shows_its_own_at_every_level_of_detail() {
    let mut world = level(vec![ball(vec3(-6.0, 0.0, 0.0), 4.0, 50), ball(vec3(6.0, 0.0, 0.0), 4.0, 50)]);
    let fork = Fork { normal: Vec3::X, distance: 0.0, links: [!0, !1] };
    world.rooms = Some(Rooms { forks: vec![fork], sees: vec![vec![0b01], vec![0b11]] });
    let pack = cooked(&profile("psp", 22_000), world).unwrap().pack;
    for distance in [12.0, 40.0, 110.0] {
        let halves = |x: f32| {
            let image = view(&pack, Camera::look_at(vec3(x, 0.0, distance), Vec3::ZERO, 1.0));
            [0..240, 240..480].map(|mut half| half.any(|x| is_red(image[(x, 136)])))
        };
        let [left, right] = halves(0.1);
        assert!(right && halves(-0.1) == [true; 2], "{distance}");
        // From afar the two are one meshlet.
        assert!(!left || distance > 12.0);
    }
}

#[test]
fn a_grey_that_darkens_stays_grey_in_16_bits() {
    let mut wall = sheet(0, 40, [0; 4], |u, v| vec3(u - 0.5, v - 0.5, 0.0) * 4.0);
    for (index, vertex) in wall.vertices.iter_mut().enumerate() {
        let grey = 20 + (index * 7 % 90) as u8;
        vertex.color = [grey, grey, grey + 1, 255];
    }
    let pack = cooked(&profile("psp", 22_000), level(vec![wall])).unwrap().pack;
    let image = view(&pack, Camera::look_at(Vec3::Z, Vec3::ZERO, 1.0));
    assert!(pixels(&image).all(|Color { r, g, b, .. }| r == b && r.abs_diff(g) <= 5));
}

#[test]
fn a_blended_model_is_sorted_among_the_levels_surfaces() {
    let mut world = level(vec![panel(0, RED, Vec3::ZERO, Vec2::splat(4.0))]);
    world.surfaces[0].alpha = Alpha::Blended;
    let pack = with_cubes(world, &profile("psp", 22_000));
    let (mut device, mut scene) = open(&pack);
    let glass = scene.model("glass").unwrap();
    let is_behind = [-2.0, 2.0].map(|z| {
        let mut list = CommandList::default();
        let shot = Shot::new(Camera::look_at(Vec3::Z * 6.0, Vec3::ZERO, 1.0), pack.tuning().screen);
        let mut frame = scene.frame(&mut list, &shot);
        frame.place(&glass, Transform::at(Vec3::Z * z));
        frame.end();
        scene.finish(&mut list);
        is_red(picture(&mut device, &list)[(240, 136)])
    });
    assert_eq!(is_behind, [true, false]);
}
