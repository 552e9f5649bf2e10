//! Static and skinned meshes.

use super::kit::*;
use super::{Group, label};

/// A textured ball beside a cube: every attribute of a static vertex shows.
fn still_life() -> Model {
    let ball = Model::ball(WHITE).painted(|point| mix(WHITE, hue(5), point.uv.y));
    ball.moved(at(-1.6, 0.0, 0.8) * scaled(1.6)) + Model::cube().moved(at(1.8, 0.0, -0.5) * scaled(1.2))
}

pub fn cells(g: &mut Group) {
    g.aligned("one", "An upright F from a mesh.", |c| {
        c.view(flat());
        c.place(
            Material::default(),
            Model::letter(YELLOW).mesh(VertexLayout::Static16),
            &[Affine3::IDENTITY],
        );
    });
    for &layout in VertexLayout::ALL.iter().filter(|layout| !layout.is_skinned()) {
        g.add(&label(layout), "A ball and a cube with colours and a texture, in this layout.", move |c| {
            let checker = c.texture(checker(square(8), 2, [WHITE, grey(150)]));
            c.view(above());
            c.place(checker, still_life().mesh(layout), &[Affine3::IDENTITY]);
        });
    }
    g.add("transforms", "One F moved, turned, stretched and sheared.", |c| {
        let shear = Affine3::from_mat3(glam::Mat3::from_cols(Vec3::X, vec3(0.5, 1.0, 0.0), Vec3::Z));
        let shapes = [
            Affine3::IDENTITY,
            Affine3::from_rotation_z(0.6),
            Affine3::from_scale(vec3(2.0, 0.6, 1.0)),
            shear,
        ];
        let places: Vec<_> = (0u8..)
            .zip(shapes)
            .map(|(i, shape)| {
                at(f32::from(i % 2) * 4.0 - 2.0, 1.4 - f32::from(i / 2) * 2.8, 0.0) * shape * scaled(0.45)
            })
            .collect();
        c.view(front());
        c.place(Material::default(), Model::letter(YELLOW).mesh(VertexLayout::Static16), &places);
    });
    let ranges: [(_, _, &[(u32, u32)]); 4] = [
        ("range", "Only the middle row of twelve tiles.", &[(24, 24)]),
        (
            "ranges",
            "Ranges out of order: three tiles, one tile, and half of one.",
            &[(54, 18), (0, 6), (33, 3)],
        ),
        (
            "repeated-ranges",
            "Overlapping ranges add twice: the middle row is brightest.",
            &[(0, 48), (24, 48)],
        ),
        (
            "empty-ranges",
            "Empty ranges, one at the very end, around a single tile.",
            &[(0, 0), (30, 6), (72, 0)],
        ),
    ];
    for (name, about, ranges) in ranges {
        g.aligned(name, about, move |c| {
            let tiles: Model = (0..12).map(|i| Model::over(tile(i, 4, 3), 0.0, hue(i).with_alpha(128))).sum();
            let Some(mesh) = c.mesh(tiles.mesh(VertexLayout::Static16)) else { return };
            c.view(flat());
            c.cells(plain(Blend::Additive), mesh, Affine3::IDENTITY, []);
            let ranges = ranges.iter().map(|&(first, count)| IndexRange { first, count });
            c.cells(plain(Blend::Additive), mesh, Affine3::IDENTITY, ranges);
        });
    }
    g.add("scales", "Meshes 6 cm, 6 m and 600 m tall, each with its own step, scaled to one size.", |c| {
        c.view(front());
        for (i, size) in (0u8..).zip([0.012, 1.2, 120.0]) {
            let mesh = Model::letter(hue(i.into())).moved(scaled(size)).mesh(VertexLayout::Static16);
            c.place(
                Material::default(),
                mesh,
                &[at(f32::from(i) * 2.6 - 2.6, 0.0, 0.0) * scaled(0.7 / size)],
            );
        }
    });
    g.add(
        "extremes",
        "Positions of -32,768 and 32,767, and coordinates of 32,767 with unequal steps: 3 x 2 cards.",
        |c| {
            let corner = |(x, y): (usize, usize)| Vertex {
                position: [[i16::MIN, i16::MAX][x], [i16::MAX, i16::MIN][y], 0],
                uv: [x, y].map(|end| end as u16 * Vertex::MAX_UV),
                ..Vertex::default()
            };
            let (corners, uv_scale) =
                ([(0, 0), (0, 1), (1, 1), (1, 0)].map(corner), vec2(3.0, 2.0) / 32_767.0);
            let mesh =
                Mesh::encode(VertexLayout::Static16, &corners, &Quad::INDICES, 2.75 / 32_768.0, uv_scale);
            let card = c.texture(card(square(16), 0));
            c.view(front());
            c.place(card, mesh.expect("two triangles"), &[Affine3::IDENTITY]);
        },
    );
    g.add(
        "shared-bytes",
        "Two meshes lie in one buffer, as in a pack, at the least alignment that is allowed.",
        |c| {
            let meshes = [Model::ball(YELLOW), Model::cube()].map(|model| model.mesh(VertexLayout::Static12));
            let parts = [
                &[0; 4][..],
                &meshes[0].vertices,
                &meshes[1].vertices,
                &[0; 2],
                &meshes[0].indices,
                &meshes[1].indices,
            ];
            let (buffer, mut end) = (Bytes::copy_of(&parts.concat()), 0);
            let [_, v0, v1, _, i0, i1] = parts.map(|part| {
                end += part.len();
                buffer.slice(end - part.len()..end)
            });
            c.view(above());
            for (mesh, (vertices, indices, x)) in meshes.into_iter().zip([(v0, i0, -1.5), (v1, i1, 1.5)]) {
                c.place(Material::default(), Mesh { vertices, indices, ..mesh }, &[at(x, 0.0, 0.0)]);
            }
        },
    );
    g.add("interleaved", "Both static layouts and per-frame geometry take turns.", |c| {
        c.view(above());
        for i in 0..9u8 {
            let place = at(f32::from(i % 3) * 2.0 - 2.0, 0.0, f32::from(i / 3) * 2.0 - 2.0) * scaled(0.6);
            match (i + i / 3) % 3 {
                0 => c.place(Material::default(), Model::cube().mesh(VertexLayout::Static12), &[place]),
                1 => c.place(
                    Material::default(),
                    Model::ball(hue(i.into())).mesh(VertexLayout::Static16),
                    &[place],
                ),
                _ => c.solid(Model::letter(WHITE).moved(place * scaled(0.5))),
            }
        }
    });
}

/// The palette that bends a [`Model::tube`] by `bend` radians at each joint, starting from `root`.
pub fn bent(root: Affine3, height: f32, bones: u32, bend: f32) -> Vec<Affine3> {
    let turn = |bone: u32| {
        let joint = at(0.0, height * (bone as f32 - 0.5) / (bones - 1) as f32, 0.0);
        joint * Affine3::from_rotation_z(bend) * joint.inverse()
    };
    (1..bones).fold(vec![root], |mut palette, bone| {
        palette.push(palette[bone as usize - 1] * turn(bone));
        palette
    })
}

/// A lit cube for each of `count` bones, in rows.
pub fn rig(c: &mut CaseBuilder, layout: VertexLayout, count: u32) {
    let columns = (count * 3 / 2).isqrt() + 1;
    let step = 7.6 / columns as f32;
    let cubes: Model =
        (0..count).map(|bone| Model::cube().painted(|_| hue(bone + bone / 8)).on_bone(bone)).sum();
    let place = |bone: u32| {
        let (x, y) = ((bone % columns) as f32 + 0.5, (bone / columns) as f32 + 0.5);
        at(x * step - 3.8, 2.8 - y * step, 0.0)
            * Affine3::from_rotation_x(0.5)
            * Affine3::from_rotation_y(bone as f32)
            * scaled(step * 0.28)
    };
    c.view(flat());
    // An upright edge of a cube can fall on pixel centres, where its front and back would tie in depth.
    c.pose(
        Material { cull: Cull::Back, ..Material::default() },
        cubes.mesh(layout),
        daylight(),
        &(0..count).map(place).collect::<Vec<_>>(),
    );
}

pub fn skin(g: &mut Group) {
    const LAYOUT: VertexLayout = VertexLayout::Skinned20;
    g.aligned("one-bone", "An F, halved and moved to the top left by its one bone.", |c| {
        c.view(flat());
        c.pose(
            Material::default(),
            Model::letter(YELLOW).mesh(LAYOUT),
            even_light(),
            &[at(-2.0, 1.0, 0.0) * scaled(0.5)],
        );
    });
    g.aligned("weights", "Nine squares climb evenly from one bone to another.", |c| {
        let square = |i: u8| {
            let square = Model::panel([f32::from(i) * 0.8 - 3.2, 0.0, 0.0], [0.7; 2], hue(i.into()));
            square.each(|point| (point.bones, point.weight) = ([2, 1], f32::from(i) / 8.0))
        };
        c.view(flat());
        let bones = [at(9.0, 0.0, 0.0), at(0.0, -2.0, 0.0), at(0.0, 2.0, 0.0)];
        c.pose(Material::default(), (0..9).map(square).sum::<Model>().mesh(LAYOUT), even_light(), &bones);
    });
    let [sun, fill] = daylight().beams;
    let off = Beam::default();
    let lights = [
        ("ambient", "A white ball in flat orange light.", vec3(0.5, 0.3, 0.1), [off, off]),
        ("first-beam", "A ball lit from the upper left, and black elsewhere.", Vec3::ZERO, [sun, off]),
        ("second-beam", "A ball lit in blue from the lower right.", Vec3::splat(0.05), [off, fill]),
        ("full-light", "Ambient light and two beams add up.", daylight().ambient, [sun, fill]),
    ];
    for (name, about, ambient, beams) in lights {
        g.add(name, about, move |c| {
            c.view(front());
            c.pose(
                Material::default(),
                Model::ball(WHITE).mesh(LAYOUT),
                Light { ambient, beams },
                &[scaled(2.4)],
            );
        });
    }
    g.add(
        "clamped-light",
        "Strong light is clamped at each vertex, before it doubles a dark texture.",
        move |c| {
            let dark = c.texture(checker(square(8), 1, [grey(60), grey(100)]));
            let light = Light { ambient: Vec3::splat(0.6), beams: [Beam { color: Vec3::ONE, ..sun }; 2] };
            c.view(front());
            c.pose(dark, Model::ball(Color::rgb(255, 200, 90)).mesh(LAYOUT), light, &[scaled(2.4)]);
        },
    );
    g.add("turned-normals", "Bones turn normals: four balls turned different ways are all lit alike.", |c| {
        let balls: Model = (0..4).map(|bone| Model::ball(WHITE).on_bone(bone)).sum();
        let place = |i: u8| {
            at(f32::from(i % 2) * 3.6 - 1.8, f32::from(i / 2) * 2.8 - 1.4, 0.0)
                * Affine3::from_axis_angle(vec3(0.6, 0.0, 0.8), f32::from(i) * 1.5)
                * scaled(1.3)
        };
        c.view(flat());
        c.pose(Material::default(), balls.mesh(LAYOUT), daylight(), &[0, 1, 2, 3].map(place));
    });
    g.add(
        "normalised",
        "Bones that scale by 1/4, 1 and 16, on long and short normals: all are lit alike.",
        |c| {
            c.view(flat());
            for i in 0..6u8 {
                let (scale, length) = ([0.25, 1.0, 16.0][usize::from(i % 3)], [1.0, 0.3][usize::from(i / 3)]);
                let ball = Model::ball(WHITE).moved(scaled(1.2 / scale)).each(|point| point.normal *= length);
                let bone =
                    at(f32::from(i % 3) * 2.6 - 2.6, 1.4 - f32::from(i / 3) * 2.8, 0.0) * scaled(scale);
                c.pose(Material::default(), ball.mesh(LAYOUT), daylight(), &[bone]);
            }
        },
    );
    for &layout in VertexLayout::ALL.iter().filter(|layout| layout.is_skinned()) {
        g.add(&label(layout), "A lit, textured tube bent over twelve bones, in this layout.", move |c| {
            let checker = c.texture(checker(square(8), 2, [WHITE, grey(170)]));
            c.view(front());
            c.pose(
                checker,
                Model::tube(0.6, 9.0, 12).mesh(layout),
                daylight(),
                &bent(at(2.4, -0.4, 0.0), 9.0, 12, 0.36),
            );
        });
    }
    g.add(
        "poses",
        "One mesh three times, each with its own bones and light, and spare bones after them.",
        |c| {
            let Some(mesh) = c.mesh(Model::tube(0.4, 4.5, 4).mesh(LAYOUT)) else { return };
            c.view(front());
            for (i, light) in
                (0u8..).zip([daylight(), even_light(), Light { ambient: Vec3::ZERO, ..daylight() }])
            {
                let mut bones =
                    bent(at(f32::from(i) * 1.5 - 1.5, -2.3, 0.0), 4.5, 4, 0.3 - f32::from(i) * 0.3);
                bones.resize(4 + usize::from(i) * 3, scaled(9.0));
                c.skinned(Material::default(), mesh, light, &bones);
            }
        },
    );
    g.add("then-static", "Static meshes and geometry after a skinned mesh are neither lit nor posed.", |c| {
        c.view(front());
        for (x, route) in [(-2.0, Route::Cells), (2.0, Route::Geometry)] {
            c.pose(Material::default(), Model::ball(WHITE).mesh(LAYOUT), daylight(), &[at(x, 1.5, 0.0)]);
            c.route = route;
            c.solid(Model::letter(GREEN).moved(at(x, -1.3, 0.0) * scaled(0.5)));
        }
    });
    g.add("batches", "Nineteen cubes, each on its own bone, in batches of four.", |c| {
        rig(c, VertexLayout::Batched24, 19)
    });
}
