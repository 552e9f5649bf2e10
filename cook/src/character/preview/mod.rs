//! The sheets that show what was made of a picture.

mod canvas;

use glam::{Quat, Vec2, Vec3, ivec2, vec2, vec3};
use image::RgbImage;

use self::canvas::{Canvas, INK, Panel, View};
use super::cutout::Found;
use super::grid::{Grid, bounds};
use super::measure::Span;
use super::numbers::from_rgb;
use super::skeleton::{Bone, Pose, Side};
use super::{Cause, PictureModel, Rigging, raster};

const WIDTH: i32 = 1600;
/// The room for a title over each panel.
const TITLE: i32 = 30;
/// The heights of the first row of panels, and of the others.
const TALL: i32 = 420;
const SHORT: i32 = 230;
const RED: Vec3 = vec3(215.0, 40.0, 40.0);
const BLUE: Vec3 = vec3(30.0, 90.0, 230.0);
const WHITE: Vec3 = Vec3::splat(255.0);

/// One of `count` panels side by side, under a title that starts at `top`.
fn panel(top: i32, height: i32, index: usize, count: usize) -> Panel {
    let width = WIDTH / count as i32;
    Panel { corner: ivec2(index as i32 * width, top + TITLE), size: ivec2(width, height) }
}

/// The picture beside what was taken for its subject.
pub fn of_refusal(found: &Found, cause: &Cause) -> RgbImage {
    let height = 640;
    let mut canvas = Canvas::new(ivec2(WIDTH, height + 3 * TITLE));
    canvas.text(vec2(16.0, 22.0), &format!("No model: {cause}"));
    let size = ivec2(found.mask.width, found.mask.height).as_vec2();
    for (index, title) in ["Picture", "Cut-out"].into_iter().enumerate() {
        let panel = panel(TITLE, height, index, 2);
        let scale = (size / panel.size.as_vec2()).max_element();
        canvas.title(panel, title);
        canvas.fill(panel, |point| {
            let point = (point - panel.size.as_vec2() / 2.0) * scale + size / 2.0;
            let is_shown = index == 0 || found.mask.at(point);
            let color = || if is_shown { found.colors.sample(point) } else { checks(point / scale) };
            found.mask.contains(point.floor().as_ivec2()).then(color)
        });
    }
    canvas.image
}

/// The pattern that stands for nothing being there.
fn checks(point: Vec2) -> Vec3 {
    Vec3::splat(if (point / 10.0).as_ivec2().element_sum() % 2 == 0 { 205.0 } else { 180.0 })
}

struct Sheet<'a> {
    canvas: Canvas,
    model: &'a PictureModel,
    texture: Grid<Vec3>,
}

pub fn of_model(model: &PictureModel) -> RgbImage {
    let rows = if model.rigging.is_some() { 2 } else { 0 };
    let cells = model.texture.pixels().map(|&pixel| from_rgb(pixel)).collect();
    let texture = Grid { width: model.texture.width() as i32, height: model.texture.height() as i32, cells };
    let canvas = Canvas::new(ivec2(WIDTH, TITLE + TALL + rows * (TITLE + SHORT) + TITLE + 4));
    let mut sheet = Sheet { canvas, model, texture };

    let (low, high) = model.mesh.extent();
    let size = high - low;
    // The cut-out may reach farther than the model.
    let (first, end) = bounds(model.cutout.mask.members()).unwrap_or_default();
    let [one, other] = [first, end].map(|corner| model.placement.to_model(corner.as_vec2(), 0.0));
    let (low, high) = (low.min(one).min(other), high.max(one).max(other));
    let all = high - low;
    let room = panel(0, TALL, 0, 6).size.as_vec2() * 0.96;
    let scale = (room / vec2(all.x.max(all.z), all.y)).min_element();
    let view = |degrees: f32| {
        let turn = Quat::from_rotation_y(degrees.to_radians());
        View { turn, center: (turn * low.midpoint(high)).truncate(), scale }
    };
    sheet.cutout(panel(0, TALL, 0, 6), panel(0, TALL, 1, 6), view(0.0));
    for (index, title) in ["Front", "Its right", "Back", "Its left"].into_iter().enumerate() {
        let panel = panel(0, TALL, 2 + index, 6);
        sheet.canvas.title(panel, title);
        sheet.canvas.model(panel, &model.mesh, &sheet.texture, view(90.0 * index as f32));
    }
    if let Some(rigging) = &model.rigging {
        sheet.measures(panel(0, TALL, 1, 6), rigging, view(0.0));
        sheet.clips(rigging, size.y);
    }
    let facts = format!(
        "{:.2} m tall, {} triangles. The outlines overlap by {:.0} %: red is only in the picture, and blue only in the model.",
        size.y,
        model.triangles(),
        (model.overlap * 100.0).floor()
    );
    let baseline = sheet.canvas.image.height() as f32 - 10.0;
    sheet.canvas.text(vec2(16.0, baseline), &facts);
    sheet.canvas.image
}

impl Sheet<'_> {
    /// Draws the cut-out as it is, and paler with the places where the model's outline differs.
    fn cutout(&mut self, plain: Panel, compared: Panel, view: View) {
        let PictureModel { cutout, placement, mesh, .. } = self.model;
        let covered = raster::silhouette(mesh, *placement, &cutout.mask);
        let source = |point: Vec2| {
            let shift = (point - plain.size.as_vec2() / 2.0) / view.scale;
            placement.to_cutout((view.center + vec2(shift.x, -shift.y)).extend(0.0))
        };
        self.canvas.title(plain, "Cut-out");
        self.canvas.fill(plain, |point| {
            Some(if cutout.mask.at(source(point)) {
                cutout.colors.sample(source(point))
            } else {
                checks(point)
            })
        });
        self.canvas.title(compared, "Measures");
        self.canvas.fill(compared, |point| {
            match (cutout.mask.at(source(point)), covered.at(source(point))) {
                (true, true) => Some(cutout.colors.at(source(point)).lerp(WHITE, 0.5)),
                (true, false) => Some(RED),
                (false, true) => Some(BLUE),
                (false, false) => None,
            }
        });
    }

    fn measures(&mut self, panel: Panel, Rigging { measures, skeleton, .. }: &Rigging, view: View) {
        let placement = self.model.placement;
        let shown = |position: Vec3| panel.middle() + view.project(position).truncate();
        for bone in Bone::all() {
            let joint = shown(skeleton.joints[bone]);
            self.canvas.line(joint, joint, 5.0, INK);
            if let Some(parent) = bone.parent() {
                self.canvas.line(joint, shown(skeleton.joints[parent]), 1.2, INK);
            }
        }
        let across = |y: f32| (y, measures.trunk.at(y));
        let [right, left] = Side::BOTH.map(|side| measures.arms[side as usize].joint(0.0).x);
        let levels = [
            ("head", Some(across(measures.top.midpoint(measures.chin)))),
            ("chin", Some(across(measures.chin))),
            ("shoulders", Some((measures.shoulders(), Span { left: right, right: left }))),
            ("waist", Some(across(measures.waist))),
            ("hips", Some(across(measures.hips))),
            ("hem", measures.hem.map(|hem| across(hem - 0.022 * measures.body()))),
        ];
        for (name, level) in levels {
            let Some((y, span)) = level else { continue };
            let [from, to] = [span.left, span.right].map(|x| shown(placement.to_model(vec2(x, y), 0.0)));
            self.canvas.line(from, to, 2.0, vec3(0.0, 130.0, 60.0));
            if name != "chin" {
                let label = format!("{name} {:.0} cm", span.width() * placement.scale * 100.0);
                self.canvas.text(vec2(panel.corner.x as f32 + 4.0, from.y - 2.0), &label);
            }
        }
    }

    /// Draws one cycle of the walk over marks that move with the ground, and then a moment of each other clip.
    fn clips(&mut self, rigging: &Rigging, height: f32) {
        const COUNT: usize = 8;
        let view = |degrees: f32| View {
            turn: Quat::from_rotation_y(degrees.to_radians()),
            center: Vec2::Y * height / 2.0,
            scale: SHORT as f32 * 0.94 / height,
        };
        let (walks, others): (Vec<_>, Vec<_>) = rigging.clips.iter().partition(|clip| clip.name == "Walk");
        for (walk, index) in walks.iter().flat_map(|walk| (0..COUNT).map(move |index| (walk, index))) {
            let (panel, view) = (panel(TITLE + TALL, SHORT, index, COUNT), view(90.0));
            let key = index * (walk.poses.len() - 1) / COUNT;
            let seconds = walk.seconds * key as f32 / (walk.poses.len() - 1) as f32;
            self.canvas.title(panel, &format!("Walk, {seconds:.2} s"));
            self.pose(panel, rigging, &walk.poses[key], view);
            let spacing = height / 6.0;
            let travelled = walk.speed.unwrap_or(0.0) * seconds % spacing;
            for mark in -1..=2 {
                let top =
                    panel.middle() + view.project(Vec3::Z * (mark as f32 * spacing - travelled)).truncate();
                self.canvas.line(top + Vec2::Y * 2.0, top + Vec2::Y * 6.0, 1.5, INK);
            }
        }
        // The last ones are those that were added.
        for (index, clip) in others[others.len().saturating_sub(COUNT)..].iter().enumerate() {
            let panel = panel(2 * TITLE + TALL + SHORT, SHORT, index, COUNT);
            self.canvas.title(panel, &clip.name.chars().take(22).collect::<String>());
            self.pose(panel, rigging, &clip.poses[clip.poses.len() * 2 / 5], view(40.0));
        }
    }

    /// Draws a pose over the origin, however far its clip has travelled.
    fn pose(&mut self, panel: Panel, rigging: &Rigging, pose: &Pose, view: View) {
        let bones = rigging.skeleton.skinning(&Pose { hips: pose.hips * Vec3::Y, ..*pose });
        self.canvas.model(panel, &self.model.mesh.skinned(&bones), &self.texture, view);
    }
}
