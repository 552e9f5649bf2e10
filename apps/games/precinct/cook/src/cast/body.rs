//! Draws someone's body and clothes from the front. Lengths are shares of the height, from between the feet.

use glam::{Vec2, Vec3, vec2};
use grapnel_cook::paint::rgb;
use grapnel_sim::math::{fract, lerp, smoothstep};

use super::appearance::{Appearance, Top};
use crate::paint::canvas::*;
use crate::paint::noise::noise;

const BRASS: u32 = 0xe0b850;
const LEATHER: u32 = 0x3a281c;
/// The way that an arm points, well clear of the body.
const ALONG_ARM: Vec2 = vec2(0.53, -0.848);

struct Body<'a> {
    canvas: &'a mut Canvas,
    look: &'a Appearance,
    /// Half the width at each of these heights.
    shoulders: f32,
    waist: f32,
    hips: f32,
}

pub fn draw(canvas: &mut Canvas, look: &Appearance) {
    let [shoulders, waist, hips] = if look.is_woman { [0.103, 0.07, 0.099] } else { [0.12, 0.087, 0.096] };
    let build = look.build;
    let [shoulders, waist, hips] = [shoulders * build.sqrt(), waist * build * build.sqrt(), hips * build];
    let mut body = Body { canvas, look, shoulders, waist, hips: hips.max(waist) };
    body.legs();
    body.arms();
    body.trunk();
    body.front();
}

impl Body<'_> {
    fn both(&mut self, outline: &Outline, color: Vec3) {
        self.canvas.fill(outline, color);
        self.canvas.fill(&outline.mirrored(), color);
    }

    /// A fold or a seam on each side.
    fn creases(&mut self, outline: &Outline, factor: f32, blur: f32) {
        self.canvas.darken(outline, factor, blur);
        self.canvas.darken(&outline.mirrored(), factor, blur);
    }

    fn cloth(&mut self, outline: &Outline, color: Vec3) {
        let is_striped = self.look.top == (Top::Jersey, color);
        let shirt = self.look.shirt;
        self.canvas.fill_with(outline, &|point, depth| {
            let color = if is_striped && fract(point.y * 24.0) < 0.42 { shirt } else { color };
            let folds = 0.2 * noise(point, [46, 9], 3) + 0.08 * noise(point, [120, 120], 4);
            color * (lerp(0.8, 1.03, smoothstep(-0.004, 0.024, depth)) + folds)
        });
    }

    fn legs(&mut self) {
        let look = self.look;
        let thick = look.build.sqrt() * if look.skirt.is_some() { 0.82 } else { 1.0 };
        let [hip, knee, ankle] =
            [[0.5 * self.hips, 0.5], [0.5 * self.hips + 0.014, 0.27], [0.5 * self.hips + 0.024, 0.06]];
        let color = match look.top {
            (Top::Overalls | Top::Divingsuit, color) => color,
            _ if look.skirt.is_some() => look.skin * 0.72,
            _ => look.trousers,
        };
        let has_boots = matches!(look.top.0, Top::Overalls | Top::Oilskin | Top::Divingsuit);
        let shaft = if has_boots { 0.16 } else { 0.045 };
        let cuff = if look.skirt.is_some() { 0.017 } else { 0.028 };
        for side in [1.0, -1.0] {
            let at = |[x, y]: [f32; 2]| [x * side, y];
            self.cloth(&taper(at(knee), at(ankle), [0.035 * thick, cuff * thick]), color);
            self.cloth(&taper(at(hip), at(knee), [0.5 * self.hips, 0.035 * thick]), color);
            let boot = taper(
                at([ankle[0] - 0.04 * shaft, shaft]),
                at([ankle[0] + 0.003, 0.027]),
                [cuff * thick, 0.027],
            );
            self.canvas.fill_round(&boot, look.shoes, 0.015);
            self.canvas.darken(&ellipse(at([ankle[0], 0.026]), [0.011, 0.006]), 1.7, 0.005);
        }
        if look.skirt.is_none() {
            self.creases(&line([hip[0], 0.44], [ankle[0], shaft + 0.04], 0.001), 1.18, 0.003);
            self.creases(&line([knee[0] - 0.02, 0.265], [knee[0] + 0.015, 0.25], 0.002), 0.78, 0.005);
        }
        if let Some(color) = look.skirt {
            self.cloth(
                &symmetric(&[[self.waist, 0.6], [self.hips + 0.004, 0.5], [self.hips + 0.018, 0.25]]),
                color,
            );
            self.creases(&line([0.03, 0.5], [0.045, 0.25], 0.002), 0.72, 0.005);
        }
    }

    fn arms(&mut self) {
        let look = self.look;
        let sleeve =
            if matches!(look.top.0, Top::Waistcoat | Top::Overalls) { look.shirt } else { look.top.1 };
        let thick = look.build.sqrt() * if look.is_woman { 0.88 } else { 1.0 };
        let hand = look.gloves.unwrap_or(look.skin);
        for side in [1.0, -1.0] {
            let shoulder = vec2(self.shoulders - 0.022, 0.787);
            let at =
                |far: f32, out: f32| (shoulder + ALONG_ARM * far + ALONG_ARM.perp() * out) * vec2(side, 1.0);
            self.canvas.fill_round(&taper(at(0.29, 0.0), at(0.335, 0.0), [0.015, 0.02]), hand, 0.008);
            self.canvas.fill_round(&taper(at(0.335, 0.0), at(0.378, 0.0), [0.02, 0.013]), hand, 0.008);
            self.canvas.darken(&line(at(0.35, 0.0), at(0.39, 0.0), 0.001), 0.7, 0.002);
            self.cloth(&taper(at(0.0, 0.0), at(0.278, 0.0), [0.033 * thick, 0.022 * thick]), sleeve);
            self.canvas.darken(&line(at(0.265, -0.03), at(0.265, 0.03), 0.002), 0.65, 0.002);
            self.canvas.darken(&line(at(0.15, -0.025), at(0.135, 0.01), 0.002), 0.75, 0.005);
            if look.top.0 == Top::Uniform {
                for far in [0.06, 0.075, 0.09] {
                    self.canvas.fill(&line(at(far, -0.018), at(far + 0.01, 0.002), 0.003), rgb(BRASS));
                    self.canvas.fill(&line(at(far, 0.022), at(far + 0.01, 0.002), 0.003), rgb(BRASS));
                }
            }
        }
    }

    /// The height at which the garment ends.
    fn hem(&self) -> f32 {
        match self.look.top.0 {
            Top::Trenchcoat | Top::Labcoat | Top::Oilskin => 0.3,
            Top::Jacket | Top::Uniform | Top::Overalls | Top::Divingsuit => 0.47,
            Top::Waistcoat | Top::Cardigan | Top::Jersey => 0.54,
        }
    }

    fn trunk(&mut self) {
        let Self { look, shoulders, waist, hips, .. } = *self;
        if look.skirt.is_none() {
            self.cloth(&symmetric(&[[waist, 0.58], [hips, 0.5], [0.01, 0.455]]), look.trousers);
        }
        let hem = self.hem();
        let chest = (shoulders - 0.022).max(waist);
        let mut corners = vec![[0.03, 0.842], [shoulders - 0.012, 0.815], [chest, 0.73], [waist, 0.61]];
        match hem {
            ..0.4 => corners.extend([[hips + 0.006, 0.5], [hips + 0.026, hem]]),
            ..0.5 => corners.push([hips + 0.004, hem]),
            _ => corners.push([waist.midpoint(hips), hem]),
        }
        self.canvas.darken(&rectangle(-hips - 0.02, hem - 0.012, hips + 0.02, hem), 0.6, 0.008);
        self.cloth(&symmetric(&corners), look.top.1);
        self.creases(&line([chest - 0.006, 0.73], [waist - 0.03, 0.62], 0.002), 0.8, 0.008);
        self.creases(&ellipse([0.045, 0.745], [0.03, 0.025]), 1.12, 0.02);
        self.canvas.fill_round(
            &line([0.0, 0.88], [0.0, 0.835], 0.023 * look.build.sqrt()),
            look.skin * 0.8,
            0.01,
        );
    }

    /// The shirt and any tie, in an opening that reaches down to `depth`.
    fn shirt_front(&mut self, depth: f32) {
        let look = self.look;
        self.canvas.fill_round(&symmetric(&[[0.033, 0.838], [0.036, 0.8], [0.0, depth]]), look.shirt, 0.008);
        self.canvas.fill(&symmetric(&[[0.019, 0.84], [0.0, 0.816]]), look.skin * 0.8);
        if let Some(tie) = look.tie {
            self.canvas.fill(&taper([0.0, 0.805], [0.0, depth + 0.028], [0.005, 0.01]), tie);
            self.canvas.fill(&ellipse([0.0, 0.812], [0.008; 2]), tie * 0.85);
        }
        self.both(
            &polygon(&[[0.024, 0.846], [0.036, 0.83], [0.022, 0.803], [0.004, 0.819]]),
            look.shirt * 1.05,
        );
    }

    fn lapels(&mut self, depth: f32, width: f32) {
        let lapel = polygon(&[
            [0.031, 0.845],
            [width, 0.812],
            [width - 0.014, 0.794],
            [width, 0.78],
            [0.0, depth - 0.015],
            [0.033, 0.8],
        ]);
        self.creases(&lapel, 0.5, 0.006);
        self.both(&lapel, self.look.top.1 * 1.12);
        self.canvas.darken(&line([0.0, depth], [0.003, self.hem()], 0.0015), 0.5, 0.003);
    }

    fn buttons(&mut self, x: f32, heights: &[f32], color: Vec3) {
        for &height in heights {
            self.both(&ellipse([x, height], [0.0055; 2]), color);
        }
    }

    fn pockets(&mut self, x: f32, top: f32) {
        self.creases(&rectangle(x - 0.02, top - 0.045, x + 0.02, top), 0.88, 0.0);
        self.creases(&line([x - 0.02, top - 0.012], [x + 0.02, top - 0.012], 0.0015), 0.55, 0.002);
    }

    fn belt(&mut self, color: Vec3) {
        self.canvas.fill_round(
            &rectangle(-self.waist - 0.003, 0.588, self.waist + 0.003, 0.614),
            color,
            0.005,
        );
        self.canvas.fill(&rectangle(-0.014, 0.586, 0.014, 0.616), rgb(BRASS) * 0.9);
        self.canvas.fill(&rectangle(-0.008, 0.593, 0.008, 0.609), color * 0.7);
    }

    fn front(&mut self) {
        let (top, color) = self.look.top;
        let (dark, pocket) = (color * 0.4, 0.6 * self.hips);
        match top {
            Top::Jacket | Top::Labcoat => {
                self.shirt_front(0.68);
                self.lapels(0.68, 0.06);
                self.buttons(0.0, &[0.645, 0.595], dark);
                self.pockets(pocket, 0.545);
            }
            Top::Trenchcoat => {
                self.shirt_front(0.73);
                self.lapels(0.72, 0.074);
                self.buttons(0.032, &[0.7, 0.65, 0.55, 0.5], dark);
                self.belt(color * 0.68);
                self.creases(&line([pocket, 0.53], [pocket + 0.018, 0.47], 0.002), 0.55, 0.002);
                self.creases(&line([0.04, 0.46], [0.06, 0.3], 0.002), 0.75, 0.008);
            }
            Top::Uniform => {
                self.shirt_front(0.76);
                self.lapels(0.76, 0.052);
                self.pockets(0.05, 0.745);
                self.pockets(pocket, 0.55);
                self.buttons(0.0, &[0.735, 0.69, 0.645, 0.555], rgb(BRASS));
                self.belt(rgb(LEATHER));
                self.canvas.fill_round(&ellipse([0.052, 0.768], [0.011, 0.013]), rgb(BRASS), 0.005);
            }
            Top::Waistcoat | Top::Cardigan => {
                self.shirt_front(0.7);
                self.canvas.darken(&line([0.0, 0.7], [0.0, 0.54], 0.002), 0.6, 0.002);
                self.buttons(0.0, &[0.68, 0.64, 0.6, 0.56], color.lerp(Vec3::ONE, 0.55));
                self.pockets(0.55 * self.waist, 0.61);
            }
            Top::Overalls => {
                let chest =
                    symmetric(&[[0.03, 0.842], [self.shoulders - 0.012, 0.815], [self.waist + 0.004, 0.65]]);
                self.cloth(&chest, self.look.shirt);
                self.shirt_front(0.78);
                self.cloth(&rectangle(-0.052, 0.62, 0.052, 0.745), color);
                self.both(&line([0.044, 0.74], [0.058, 0.823], 0.009), color * 0.85);
                self.buttons(0.042, &[0.735], rgb(BRASS));
                self.pockets(0.0, 0.72);
                self.canvas.darken(&ellipse([0.04, 0.52], [0.025, 0.04]), 0.65, 0.02);
            }
            Top::Jersey => self.canvas.fill_round(&line([-0.02, 0.835], [0.02, 0.835], 0.013), color, 0.008),
            Top::Oilskin => {
                self.creases(&line([0.05, 0.79], [0.07, 0.34], 0.002), 1.35, 0.007);
                self.canvas.darken(&line([0.01, 0.83], [0.014, 0.3], 0.002), 0.4, 0.003);
                self.canvas.darken(&rectangle(-0.3, 0.2, 0.3, 0.36), 0.6, 0.08);
                self.canvas.fill_round(&line([-0.07, 0.81], [self.waist, 0.58], 0.008), rgb(LEATHER), 0.005);
                self.belt(rgb(LEATHER));
            }
            Top::Divingsuit => {
                self.canvas.fill_round(&ellipse([0.0, 0.81], [0.088, 0.052]), rgb(0xb07838), 0.02);
                for (x, height) in [(0.0, 0.768), (0.036, 0.773), (0.068, 0.792)] {
                    self.buttons(x, &[height], rgb(BRASS));
                }
                self.both(&line([0.05, 0.77], [0.03, 0.71], 0.004), rgb(LEATHER));
                self.canvas.fill_round(&ellipse([0.0, 0.69], [0.045, 0.038]), rgb(0x70767c), 0.015);
                self.belt(rgb(LEATHER));
            }
        }
    }
}
