//! The features beyond the core set. Each must change pixels, so that declaring one and ignoring it fails.

use super::Group;
use super::flat::landmarks;
use super::kit::*;
use super::space::yard;

fn multisampled() -> Target {
    Target { multisample: true, ..Target::new(SIZE, BACKDROP) }
}

/// Stripes that cover one, two and three of each pixel's four samples: upright above, and level below.
fn stripes(c: &mut CaseBuilder, material: Material) {
    c.view(flat());
    for i in 0..6 {
        let ([left, top, right, bottom], width) = (tile(i, 3, 2), (i % 3 + 1) as f32 / 4.0);
        let stripe = |n: u8| {
            let (x, y) = (left + f32::from(n), top + f32::from(n));
            Model::over(
                if i < 3 { [x, top, x + width, bottom] } else { [left, y, right, y + width] },
                0.0,
                WHITE,
            )
        };
        c.put(material, (0..96).map(stripe).sum());
    }
}

pub fn multisample(g: &mut Group) {
    g.aligned(
        "coverage",
        "Stripes finer than a pixel average to a quarter, a half and three quarters white.",
        |c| {
            c.restart(multisampled());
            stripes(c, Material::default());
        },
    );
    g.aligned(
        "depth",
        "Each sample has its own depth: a red bar drawn behind the stripes fills their gaps.",
        |c| {
            c.restart(multisampled());
            stripes(c, Material::default());
            c.solid(Model::over(area(0, 60, 320, 120), -1.0, RED));
        },
    );
    g.aligned("blended", "Each sample blends alone: translucent stripes over a blue bar.", |c| {
        c.restart(multisampled());
        c.view(flat());
        c.solid(Model::over(area(0, 60, 320, 120), -1.0, BLUE));
        stripes(c, plain(Blend::Additive));
    });
    g.add("scene", "Cubes with smooth edges, behind a cut-out whose holes stay hard.", |c| {
        c.restart(multisampled());
        let fence = c.texture(fence(YELLOW, YELLOW)).with_blend(Blend::CutOut);
        c.view(above());
        yard(c);
        c.put(fence, Model::panel([1.0, 0.0, 2.5], [3.0, 2.0], WHITE));
    });
    g.aligned(
        "quads",
        "Quads come after the samples are averaged, so slivers of them are whole pixels or nothing.",
        |c| {
            c.restart(multisampled());
            stripes(c, Material::default());
            (0..40u8).for_each(|i| {
                c.fill([f32::from(i) * 8.0 + 0.3125, 80.0, f32::from(i) * 8.0 + 1.3125, 160.0], RED)
            });
        },
    );
    g.aligned(
        "off-again",
        "A frame with one sample after a frame with four: the stripes are all or nothing.",
        |c| {
            c.restart(multisampled());
            stripes(c, Material::default());
            c.next_frame();
            c.view(flat());
            c.solid(
                (0..140u8)
                    .map(|i| {
                        Model::over(
                            [f32::from(i) * 2.0 + 20.25, 40.0, f32::from(i) * 2.0 + 20.75, 200.0],
                            0.0,
                            WHITE,
                        )
                    })
                    .sum(),
            );
        },
    );
}

pub fn screens(g: &mut Group) {
    const SMALL: Size = Size::new(256, 192);
    let second = Target { screen: Screen::Second, ..Target::new(SMALL, Color::rgb(64, 40, 32)) };
    g.add("second", "Cubes on the main screen; below it, an F on a smaller second screen.", move |c| {
        c.view(above());
        yard(c);
        c.target(second);
        landmarks(c, SMALL);
    });
    g.add("second-first", "The second screen comes first in the list, and has depth of its own.", move |c| {
        c.restart(second);
        c.view(View { viewport: SMALL.into(), ..above() });
        yard(c);
        c.target(Target::new(SIZE, BACKDROP));
        c.view(front());
        c.solid(Model::letter(GREEN).moved(at(0.0, 0.0, -30.0) * scaled(6.0)));
    });
    g.aligned("kept", "A screen that later frames do not name keeps its picture.", move |c| {
        c.restart(second);
        landmarks(c, SMALL);
        for i in 0..3 {
            c.next_frame();
            c.fill(tile(i, 3, 1), hue(i));
        }
    });
    g.add("stereo", "Two eyes share one list's vertices, with their own cameras and lens shifts.", |c| {
        let eye = |side: f32| {
            let View { view_from_world, lens, .. } = above();
            View {
                view_from_world: at(-side * 0.5, 0.0, 0.0) * view_from_world,
                lens: Lens { shift: vec2(side * 0.1, 0.0), ..lens },
                ..above()
            }
        };
        c.view(eye(-1.0));
        yard(c);
        let draws = c.commands[2..].to_vec();
        c.target(Target { screen: Screen::RightEye, ..Target::new(SIZE, BACKDROP) });
        c.view(eye(1.0));
        c.commands.extend(draws);
    });
    g.aligned("all-three", "Main, right eye and second screen, each with its own clear and an F.", |c| {
        c.clear();
        for (i, screen) in (4..).zip(Screen::ALL) {
            c.target(Target { screen, ..Target::new(SIZE, hue(i)) });
            landmarks(c, SIZE);
        }
    });
}

/// A white F and a sun in a dim sky, behind dark posts. Its edges lie between pixels, since bloom would
/// spread a pixel's difference into a blob.
fn dusk(c: &mut CaseBuilder) {
    c.view(flat());
    c.solid(
        Model::over(SCREEN, -3.0, WHITE)
            .painted(|point| mix(Color::rgb(40, 64, 120), Color::rgb(168, 104, 72), point.uv.y)),
    );
    c.solid(
        Model::over(area(216, 32, 56, 56), -2.0, Color::rgb(255, 248, 216))
            + Model::letter(WHITE).moved(at(-2.0, 0.5, 0.0) * scaled(0.5)),
    );
    c.solid((0..5).map(|i| Model::over(area(172 + i * 28, 56, 10, 184), -1.0, grey(24))).sum());
    c.solid((0..4).map(|i| Model::over(area(16 + i * 36, 184, 28, 40), 0.0, hue(i))).sum());
}

pub fn post(g: &mut Group) {
    let none = Post::default();
    let bloom = Post { bloom: 1.5, threshold: 0.7, ..none };
    let shafts = Shafts { sun: vec2(0.76, 0.25), reach: 0.8, color: vec3(1.6, 1.3, 0.8) };
    let graded = move |grade| Post { grade: Some(grade), ..none };
    let plain = Grade::default();
    let grade = Grade {
        contrast: 1.2,
        saturation: 1.3,
        shadows: vec3(0.0, 0.02, 0.08),
        highlights: vec3(0.06, 0.02, -0.05),
        vignette: 0.4,
    };
    let all = Post { shafts: Some(shafts), grade: Some(grade), speed_blur: 0.06, ..bloom };
    let posts = [
        ("none", "A post command with every pass off changes nothing, and needs no feature.", none),
        ("bloom", "The F and the sun glow, and stay upright.", bloom),
        (
            "bloom-threshold",
            "With a low threshold the coloured tiles glow too.",
            Post { threshold: 0.3, bloom: 1.0, ..none },
        ),
        (
            "shafts",
            "Light streams away from the sun at the top right, with no bloom.",
            Post { shafts: Some(shafts), bloom: 0.0, ..bloom },
        ),
        (
            "shafts-off-screen",
            "Blue shafts from a sun beyond the top left.",
            Post {
                shafts: Some(Shafts { sun: vec2(-0.4, -0.6), reach: 0.35, color: vec3(0.6, 1.2, 2.0) }),
                bloom: 0.0,
                ..bloom
            },
        ),
        ("contrast", "Contrast of 1.6 about mid grey.", graded(Grade { contrast: 1.6, ..plain })),
        ("saturation", "No saturation: all is grey.", graded(Grade { saturation: 0.0, ..plain })),
        (
            "tones",
            "Green shadows and red highlights.",
            graded(Grade { shadows: vec3(0.0, 0.25, 0.0), highlights: vec3(0.1, -0.3, -0.3), ..plain }),
        ),
        ("vignette", "The corners darken.", graded(Grade { vignette: 0.9, ..plain })),
        (
            "speed-blur",
            "All but the centre smears outward, in four steps.",
            Post { speed_blur: 0.15, ..none },
        ),
        (
            "bloom-grade",
            "Two passes: the grade comes after the bloom, and the F stays upright.",
            Post { grade: Some(grade), ..bloom },
        ),
        ("all", "All four passes together.", all),
    ];
    for (name, about, post) in posts {
        g.add(name, about, move |c| {
            dusk(c);
            c.post(post);
        });
    }
    g.add(
        "then-quads",
        "Quads come after the passes: the white bar neither glows nor turns grey.",
        move |c| {
            dusk(c);
            c.post(Post { grade: Some(Grade { saturation: 0.0, ..plain }), ..bloom });
            c.fill(area(16, 8, 180, 12), WHITE);
            c.fill(area(16, 24, 180, 12), RED);
        },
    );
    g.add("odd-size", "Bloom on a target of 317 x 238, whose sides are not multiples of four.", move |c| {
        let size = Size::new(317, 238);
        c.restart(Target::new(size, BACKDROP));
        c.view(View::overlay(size));
        for pixels in [area(0, 0, 24, 24), area(293, 214, 24, 24), area(121, 90, 75, 50)] {
            c.geometry(Material::default(), Quad::filled(pixels, Color::NEUTRAL).0, Quad::INDICES);
        }
        c.post(bloom);
    });
    g.add("no-views", "A grade over nothing but the clear colour.", move |c| {
        c.restart(Target::new(SIZE, SKY));
        c.post(graded(Grade { vignette: 0.8, ..plain }));
    });
    g.add("off-again", "A frame with only a grade, after one with bloom, has no glow left.", move |c| {
        dusk(c);
        c.post(bloom);
        c.next_frame();
        dusk(c);
        c.post(graded(grade));
    });
    g.add("multisampled", "All four passes on a multisampled target.", move |c| {
        c.restart(multisampled());
        dusk(c);
        c.post(all);
    });
}
