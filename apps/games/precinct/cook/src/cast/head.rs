//! Draws someone's head from the front, in the same shares of the height as the body.

use glam::{Vec3, vec3};
use grapnel_cook::paint::rgb;
use grapnel_sim::math::{lerp, smoothstep};

use super::appearance::{Appearance, Beard, Hair, Hat, Mood};
use crate::paint::canvas::*;
use crate::paint::noise::noise;

const EYES: f32 = 0.922;
const MOUTH: f32 = 0.878;
/// How far each eye is from the nose.
const APART: f32 = 0.0205;

pub fn draw(canvas: &mut Canvas, look: &Appearance) {
    match look.hat {
        Some((Hat::Helmet, color)) => helmet(canvas, color),
        Some((Hat::Hood, color)) => hood(canvas, color),
        _ => {
            hair_behind(canvas, look);
            skull(canvas, look);
            beard(canvas, look);
            eyes(canvas, look);
            mouth(canvas, look);
            hair_in_front(canvas, look);
            hat(canvas, look);
        }
    }
}

fn both(canvas: &mut Canvas, outline: &Outline, color: Vec3) {
    canvas.fill(outline, color);
    canvas.fill(&outline.mirrored(), color);
}

fn shade_both(canvas: &mut Canvas, outline: &Outline, factor: Vec3, blur: f32) {
    canvas.shade(outline, factor, blur);
    canvas.shade(&outline.mirrored(), factor, blur);
}

/// What a hollow in skin does to its colour, from a `depth` of 0 to 1.
fn hollow(depth: f32) -> Vec3 {
    Vec3::ONE - depth * vec3(0.42, 0.55, 0.55)
}

fn strands(canvas: &mut Canvas, outline: &Outline, color: Vec3) {
    canvas.fill_with(outline, &|point, depth| {
        let shine = 0.3 * smoothstep(0.014, 0.0, (point.y - 0.978 + 6.0 * point.x * point.x).abs());
        color * (lerp(0.8, 1.0, smoothstep(0.0, 0.006, depth)) + shine + 0.36 * noise(point, [380, 40], 2))
    });
}

fn skull(canvas: &mut Canvas, look: &Appearance) {
    let jaw = if look.is_woman { 0.033 } else { 0.039 } * look.build.powf(0.6);
    let outline = symmetric(&[
        [0.014, 0.995],
        [0.034, 0.985],
        [0.046, 0.962],
        [0.048, 0.93],
        [jaw.midpoint(0.051), 0.9],
        [jaw, 0.876],
        [0.5 * jaw, 0.856],
        [0.007, 0.852],
    ]);
    both(canvas, &ellipse([0.048, 0.914], [0.006, 0.013]), look.skin * 0.85);
    canvas.fill_round(&outline, look.skin, 0.012);
    canvas.darken(&ellipse([0.0, 0.953], [0.024, 0.009]), 1.07, 0.012);
    shade_both(canvas, &ellipse([0.028, 0.899], [0.009, 0.006]), vec3(1.04, 0.93, 0.92), 0.01);
    shade_both(canvas, &ellipse([APART - 0.002, EYES + 0.002], [0.014, 0.008]), hollow(0.42), 0.005);
    canvas.shade(&line([0.006, EYES - 0.004], [0.008, 0.9], 0.001), hollow(0.4), 0.003);
    canvas.darken(&line([-0.001, EYES], [-0.001, 0.901], 0.002), 1.1, 0.003);
    canvas.shade(&ellipse([0.0, 0.8945], [0.009, 0.0024]), hollow(0.85), 0.002);
    if look.is_old {
        shade_both(canvas, &line([0.012, 0.896], [0.022, 0.877], 0.0004), hollow(0.5), 0.002);
        shade_both(canvas, &line([0.014, 0.912], [0.029, 0.912], 0.0004), hollow(0.4), 0.002);
        for height in [0.948, 0.956] {
            canvas.shade(&line([-0.022, height], [0.022, height], 0.0002), hollow(0.35), 0.0015);
        }
    }
}

fn eyes(canvas: &mut Canvas, look: &Appearance) {
    let ink = rgb(0x1c1210);
    let open = if look.mood == Mood::Sly { 0.003 } else { 0.004 };
    both(canvas, &ellipse([APART, EYES], [0.0092, open]), rgb(0xe8e0d4));
    both(canvas, &ellipse([APART, EYES + 0.0004], [0.0046, open]), ink.lerp(look.hair.1, 0.25));
    let lashes = if look.is_woman { 0.0018 } else { 0.0012 };
    both(
        canvas,
        &line([APART - 0.008, EYES + open - 0.001], [APART + 0.009, EYES + open - 0.0004], lashes),
        ink,
    );
    let [inner, outer] = match look.mood {
        Mood::Calm => [0.012, 0.012],
        Mood::Stern => [0.0075, 0.013],
        Mood::Kind => [0.015, 0.012],
        Mood::Worried => [0.016, 0.01],
        Mood::Sly => [0.009, 0.015],
    };
    let weight = if look.is_woman { 0.0016 } else { 0.0028 };
    let brow = taper([0.01, EYES + inner], [0.032, EYES + outer], [weight, 0.7 * weight]);
    both(canvas, &brow, look.hair.1 * 0.7);
    if look.has_glasses {
        let lens = ellipse([APART, EYES - 0.001], [0.0145, 0.012]);
        for lens in [lens.mirrored(), lens] {
            canvas.darken(&lens, 1.12, 0.0);
            canvas.trace(&lens, ink, 0.0012);
        }
        canvas.fill(&line([-0.006, EYES + 0.002], [0.006, EYES + 0.002], 0.001), ink);
        both(canvas, &line([0.035, EYES + 0.002], [0.047, EYES + 0.004], 0.001), ink);
    }
}

fn beard(canvas: &mut Canvas, look: &Appearance) {
    let jaw = [
        [0.0, 0.89],
        [0.016, 0.889],
        [0.03, 0.892],
        [0.047, 0.912],
        [0.044, 0.878],
        [0.024, 0.851],
        [0.0, 0.846],
    ];
    match look.beard {
        Some(Beard::Stubble) => canvas.shade(&symmetric(&jaw), vec3(0.72, 0.77, 0.82), 0.004),
        Some(Beard::Full) => strands(canvas, &symmetric(&jaw), look.hair.1),
        _ => {}
    }
}

fn mouth(canvas: &mut Canvas, look: &Appearance) {
    let lips = look.skin * if look.is_woman { vec3(0.85, 0.42, 0.46) } else { vec3(0.88, 0.7, 0.7) };
    canvas.fill(&ellipse([0.0, MOUTH - 0.0005], [0.012, 0.0042]), lips);
    let [left, right] = match look.mood {
        Mood::Calm => [0.0; 2],
        Mood::Kind => [0.003; 2],
        Mood::Sly => [-0.0005, 0.004],
        Mood::Stern | Mood::Worried => [-0.0016; 2],
    };
    for corner in [[-0.014, MOUTH + left], [0.014, MOUTH + right]] {
        canvas.fill(&line([0.0, MOUTH], corner, 0.001), lips * 0.42);
    }
    canvas.shade(&ellipse([0.0, MOUTH - 0.009], [0.007, 0.001]), hollow(0.35), 0.003);
    if look.beard == Some(Beard::Moustache) {
        let half = taper([0.004, 0.888], [0.021, 0.881], [0.0055, 0.004]);
        strands(canvas, &half, look.hair.1 * 1.1);
        strands(canvas, &half.mirrored(), look.hair.1 * 1.1);
    }
}

fn hair_behind(canvas: &mut Canvas, look: &Appearance) {
    let outline = match look.hair.0 {
        Hair::Bob => symmetric(&[
            [0.02, 1.0],
            [0.046, 0.985],
            [0.06, 0.95],
            [0.064, 0.895],
            [0.056, 0.868],
            [0.02, 0.868],
        ]),
        Hair::Curls => ellipse([0.0, 0.948], [0.063, 0.058]),
        Hair::Bun if look.hat.is_none() => ellipse([0.0, 0.998], [0.024, 0.02]),
        _ => return,
    };
    strands(canvas, &outline, look.hair.1 * 0.9);
}

fn hair_in_front(canvas: &mut Canvas, look: &Appearance) {
    let (hair, color) = look.hair;
    let hairline: &[[f32; 2]] = match hair {
        Hair::Bald => {
            let tuft = line([0.046, 0.953], [0.048, 0.928], 0.006);
            strands(canvas, &tuft, color);
            return strands(canvas, &tuft.mirrored(), color);
        }
        Hair::Short | Hair::Curls => {
            &[[0.041, 0.945], [0.033, 0.966], [0.0, 0.963], [-0.033, 0.966], [-0.041, 0.945]]
        }
        Hair::Parted => &[[0.041, 0.945], [0.024, 0.973], [-0.005, 0.96], [-0.03, 0.953], [-0.042, 0.94]],
        Hair::Bob => &[[0.038, 0.94], [0.018, 0.97], [-0.005, 0.953], [-0.028, 0.944], [-0.04, 0.93]],
        Hair::Bun => &[[0.039, 0.942], [0.02, 0.96], [0.0, 0.972], [-0.02, 0.96], [-0.039, 0.942]],
    };
    let crown = [[0.016, 1.001], [0.038, 0.991], [0.051, 0.966], [0.053, 0.935], [0.046, 0.918]];
    let left = crown.iter().rev().map(|&[x, y]| [-x, y]);
    let outline = polygon(&crown.iter().chain(hairline).copied().chain(left).collect::<Vec<_>>());
    canvas.shade(&outline, hollow(0.6), 0.005);
    if hair == Hair::Bob {
        let lock = taper([0.049, 0.945], [0.05, 0.88], [0.008, 0.011]);
        strands(canvas, &lock, color);
        strands(canvas, &lock.mirrored(), color);
    }
    strands(canvas, &outline, color);
}

fn hat(canvas: &mut Canvas, look: &Appearance) {
    let Some((hat, color)) = look.hat else { return };
    canvas.darken(&rectangle(-0.06, 0.946, 0.06, 0.97), 0.6, 0.01);
    match hat {
        Hat::Fedora => {
            canvas.fill_round(
                &symmetric(&[[0.0, 1.02], [0.03, 1.026], [0.046, 1.012], [0.053, 0.965]]),
                color,
                0.014,
            );
            canvas.fill(&rectangle(-0.052, 0.968, 0.052, 0.984), color * 0.35);
            canvas.fill_round(&ellipse([0.0, 0.961], [0.082, 0.0095]), color * 0.92, 0.005);
        }
        Hat::Peaked => {
            canvas.fill_round(
                &symmetric(&[[0.02, 1.018], [0.062, 1.004], [0.064, 0.993], [0.051, 0.972]]),
                color,
                0.01,
            );
            canvas.fill(&rectangle(-0.052, 0.956, 0.052, 0.976), color * 0.5);
            canvas.fill(&ellipse([0.0, 0.954], [0.046, 0.008]), rgb(0x16161a));
            canvas.fill_round(&ellipse([0.0, 0.99], [0.009, 0.011]), rgb(0xe0b850), 0.004);
        }
        _ => {
            strands(
                canvas,
                &symmetric(&[[0.02, 1.008], [0.046, 0.998], [0.059, 0.974], [0.054, 0.955]]),
                color,
            );
            canvas.fill_round(&ellipse([0.0, 0.957], [0.05, 0.007]), color * 0.75, 0.004);
        }
    }
}

/// A sack over the head, with holes to see through.
fn hood(canvas: &mut Canvas, color: Vec3) {
    let outline = symmetric(&[
        [0.016, 1.005],
        [0.042, 0.99],
        [0.055, 0.95],
        [0.052, 0.89],
        [0.03, 0.852],
        [0.036, 0.835],
    ]);
    canvas.fill_with(&outline, &|point, depth| {
        color * (lerp(0.75, 1.0, smoothstep(0.0, 0.02, depth)) + 0.3 * noise(point, [130, 24], 5))
    });
    shade_both(
        canvas,
        &taper([APART, EYES], [APART + 0.004, 0.885], [0.014, 0.003]),
        Vec3::splat(0.55),
        0.006,
    );
    both(canvas, &taper([APART - 0.004, EYES], [APART + 0.005, EYES + 0.004], [0.008, 0.009]), rgb(0x080606));
    canvas.fill(&line([-0.03, 0.852], [0.03, 0.852], 0.005), color * 0.4);
}

/// A diver's brass helmet, with a barred window.
fn helmet(canvas: &mut Canvas, color: Vec3) {
    canvas.fill_round(&rectangle(-0.048, 0.835, 0.048, 0.875), color * 0.7, 0.008);
    canvas.fill_round(&ellipse([0.0, 0.935], [0.076, 0.078]), color, 0.035);
    canvas.darken(&ellipse([-0.02, 0.985], [0.018, 0.008]), 1.45, 0.01);
    let window = ellipse([0.0, 0.925], [0.037; 2]);
    canvas.fill_with(&window, &|_, depth| rgb(0x06100e).lerp(rgb(0x5cd0a0), smoothstep(0.004, 0.05, depth)));
    for offset in [-0.012, 0.012] {
        canvas.fill(&line([offset, 0.892], [offset, 0.958], 0.0018), color * 0.8);
        canvas.fill(&line([-0.033, 0.925 + offset], [0.033, 0.925 + offset], 0.0018), color * 0.8);
    }
    canvas.trace(&window, color * 1.3, 0.005);
}
