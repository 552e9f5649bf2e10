//! Seeded random lists, for the combinations that nobody thought of.

use super::Group;
use super::kit::*;
use super::meshes::bent;

const BLENDS: [Blend; 5] = [Blend::Opaque, Blend::Opaque, Blend::CutOut, Blend::Blended, Blend::Additive];

fn material(random: &mut Random, textures: &[Material]) -> Material {
    let wraps = [Wrap::Repeat, Wrap::Clamp];
    Material {
        blend: random.pick(&BLENDS),
        filter: random.pick(&[Filter::Nearest, Filter::Bilinear, Filter::Trilinear]),
        wrap: [random.pick(&wraps), random.pick(&wraps)],
        uv_offset: vec2(random.between(-0.4, 0.4), random.between(-0.4, 0.4)),
        cull: random.pick(&[Cull::None, Cull::Back, Cull::Front]),
        hazed: random.below(4) > 0,
        ..random.pick(textures)
    }
}

/// Shapes by every route and layout in random materials, then quads under random scissors.
fn jumble(c: &mut CaseBuilder, random: &mut Random, curve: HazeCurve, post: Option<Post>) {
    let mut textures = vec![Material::default(), c.texture(puff().resized(square(8)))];
    textures.extend((0..3).map(|i| c.levels(random.pick(TextureFormat::ALL), &[card(square(8), i * 2)])));
    let haze = (random.below(3) > 0).then(|| Haze { color: hue(random.below(8)), curve });
    let eye = around(random.between(0.0, 1.0)) * 8.0 + Vec3::Y * random.between(-3.0, 3.0);
    c.view(View { haze, ..camera(eye, Vec3::ZERO) });
    for _ in 0..18 {
        let material = material(random, &textures);
        let [x, y, z, pitch, yaw] = [3.2, 2.2, 3.2, 3.0, 3.0].map(|most| random.between(-most, most));
        let place = at(x, y, z)
            * Affine3::from_rotation_y(yaw)
            * Affine3::from_rotation_x(pitch)
            * scaled(random.between(0.6, 1.1));
        // Alpha near a half would leave a cut-out's fate to rounding.
        let color = mix(hue(random.below(8)), WHITE, 0.4).with_alpha(if material.blend == Blend::CutOut {
            255
        } else {
            170
        });
        let model = if random.below(2) == 0 { Model::cube() } else { Model::ball(color) };
        let model = model.painted(|point| mix(point.color, color, 0.6));
        let layout = random.pick(VertexLayout::ALL);
        match random.below(4) {
            0 => c.put(material, model.moved(place)),
            _ if !layout.is_skinned() => c.place(material, model.mesh(layout), &[place]),
            _ => c.pose(
                material,
                Model::tube(0.6, 3.0, 5).mesh(layout),
                daylight(),
                &bent(place, 3.0, 5, random.between(-0.4, 0.4)),
            ),
        }
    }
    c.commands.extend(post.map(Command::Post));
    for _ in 0..4 {
        let [x, y] = [random.below(270), random.below(190)];
        let scissor = Rect::new(
            x + random.below(12),
            y + random.below(12),
            20 + random.below(18),
            20 + random.below(18),
        );
        // Whole texels of offset keep the nearest texel away from a tie.
        let material = material(random, &textures);
        let material = Material { uv_offset: (material.uv_offset * 8.0).round() / 8.0, ..material };
        c.quads(material, scissor, [Quad::filled(area(x, y, 48, 48), Color::NEUTRAL)]);
    }
}

pub fn core(g: &mut Group) {
    for seed in 1..=16 {
        g.add(
            &format!("{seed:02}"),
            "Random shapes, layouts, formats and materials from the core set.",
            move |c| {
                jumble(c, &mut Random(seed), HazeCurve::Linear { start: 5.0, end: 16.0 }, None);
            },
        );
    }
}

pub fn mixed(g: &mut Group) {
    for seed in 1..=4 {
        g.add(
            &format!("{seed:02}"),
            "Random shapes with squared haze and a grade; the even seeds are multisampled.",
            move |c| {
                let random = &mut Random(100 + seed);
                let [contrast, saturation] = [(); 2].map(|()| random.between(0.7, 1.2));
                let grade = Some(Grade { contrast, saturation, vignette: 0.5, ..Grade::default() });
                c.restart(Target { multisample: seed % 2 == 0, ..Target::new(SIZE, BACKDROP) });
                jumble(
                    c,
                    random,
                    HazeCurve::Squared { density: 0.08 },
                    Some(Post { grade, ..Post::default() }),
                );
            },
        );
    }
}
