//! Finds the reachable view that costs a pack's level most, by building frames without drawing them.

use std::f32::consts::TAU;

use glam::Vec3;
use grapnel_hal::{CommandList, Device, Recorder};
use grapnel_scene::{DetailReport, Load, Loss, Model, Pack, Scene, Shot};
use grapnel_sim::animation::Transform;
use grapnel_sim::math::Level;
use serde::Serialize;

use crate::reachable::{self, Places, ReachableView};

/// The first search looks four ways from this many places, or this many ways at a model.
const PLACES: usize = 64;
const ORBITS: usize = 16;
/// How many of its worst views are then moved and turned toward worse ones.
const STARTS: usize = 3;
/// From this many pixels on, an error in a shape is a visible loss.
const VISIBLE_ERROR: f32 = 2.0;
/// The same for the pixels of what is dropped or loses its texture.
const VISIBLE_AREA: f32 = 64.0;

/// The worst view that was found: the one that loses most to the limit, or else comes closest to it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WorstView {
    /// As `--view` takes it.
    pub view: String,
    /// What the level, its sky and its own models give the device there.
    pub triangles: u32,
    /// Their draws.
    pub draws: u32,
    /// The profile's limit for a frame.
    pub limit: Load,
    /// The part of that which is kept for the interface.
    pub interface: Load,
    /// The largest error in pixels that the limit leaves in the picture.
    pub pixel_error: f32,
    /// Triangles that are drawn without their textures, for lack of draws.
    pub untextured_triangles: u32,
    /// Triangles in view that are not drawn.
    pub dropped_triangles: u32,
    /// How many places were found to stand in.
    pub places: usize,
    /// How many views were tried.
    pub views: usize,
    /// For each kind of visible loss, what is given up in the view that has most of it.
    pub warnings: Vec<String>,
}

/// What one view costs.
#[derive(Clone, Copy, Debug)]
pub struct ViewCost {
    /// The view.
    pub view: ReachableView,
    /// What it gives the device.
    pub load: Load,
    /// What it gives up.
    pub report: DetailReport,
}

/// Builds the frames that the viewer shows of a pack: its level, with its figure and brushes where they start.
pub struct ViewMeter {
    scene: Scene,
    models: Vec<(Model, Transform)>,
    list: CommandList,
}

impl ViewMeter {
    /// Creates the pack's resources on `device`.
    pub fn new(pack: Pack, device: &mut Device) -> grapnel_hal::Result<Self> {
        let scene = Scene::new(pack, device)?;
        let markers = scene.pack().markers().unwrap_or_default();
        let brushes = markers.iter().filter_map(|marker| Some((marker.model()?, marker.position)));
        let models = (brushes.chain([(Model::FIGURE, Vec3::ZERO)]))
            .filter_map(|(name, position)| Some((scene.model(name).ok()?, Transform::at(position))))
            .collect();
        Ok(Self { scene, models, list: CommandList::default() })
    }

    /// The scene that builds the frames.
    pub fn scene(&mut self) -> &mut Scene {
        &mut self.scene
    }

    /// Builds a view's frame at the profile's size. The list is ready for `device`.
    pub fn measure(&mut self, view: ReachableView, device: &Device) -> (ViewCost, &CommandList) {
        let shot = Shot::new(view.camera(), self.scene.pack().tuning().screen);
        let mut frame = self.scene.frame(&mut self.list, &shot);
        for (model, transform) in &self.models {
            frame.place(model, *transform);
        }
        frame.end();
        self.scene.finish(&mut self.list);
        let load = Load::of(&self.list, device);
        (ViewCost { view, load, report: self.scene.detail_report() }, &self.list)
    }
}

impl ViewCost {
    /// Orders views from the best to the worst, where `allowed` is what a frame has for the level.
    fn rank(&self, allowed: Load) -> [u32; 4] {
        let DetailReport { pixel_error, untextured, dropped, .. } = self.report;
        let share = |spent: u32, allowed: u32| spent as f32 / allowed.max(1) as f32;
        // The scene spends spare draws, so their number says little until they run out.
        let triangles = share(self.load.triangles, allowed.triangles);
        let over = triangles.max(share(self.load.draws, allowed.draws)).max(1.0);
        let lost = (untextured.pixels + dropped.pixels).max(VISIBLE_AREA);
        // The bits of positive numbers order as the numbers do.
        [over, lost, pixel_error, triangles].map(f32::to_bits)
    }
}

/// `None` for a pack that has no level of the viewer's kind.
pub(crate) fn find(pack: &Pack) -> Option<WorstView> {
    let orbits = pack.text("viewer")? == "orbit";
    let (limit, interface) = (pack.tuning().limit, pack.tuning().interface);
    let allowed = limit.less(interface);
    let mut device = Device::new(Recorder::default());
    let mut meter = ViewMeter::new(pack.clone(), &mut device).ok()?;
    let mut measure = |view| meter.measure(view, &device).0;
    let places = (!orbits).then(|| Places::find(pack)).flatten();
    let costs = match &places {
        Some(places) => search(places, allowed, &mut measure),
        None => reachable::views(pack, ORBITS).into_iter().map(measure).collect(),
    };
    let ViewCost { view, load, report } = *costs.iter().max_by_key(|cost| cost.rank(allowed))?;
    Some(WorstView {
        view: view.to_string(),
        triangles: load.triangles,
        draws: load.draws,
        limit,
        interface,
        pixel_error: report.pixel_error,
        untextured_triangles: report.untextured.triangles,
        dropped_triangles: report.dropped.triangles,
        places: places.map_or(0, |places| places.count()),
        views: costs.len(),
        warnings: warnings(&costs, allowed),
    })
}

/// Looks around from places all over the level, and then climbs from the worst of those views.
fn search(
    places: &Places,
    allowed: Load,
    measure: &mut impl FnMut(ReachableView) -> ViewCost,
) -> Vec<ViewCost> {
    let mut costs = Vec::new();
    for (index, eye) in places.spread(PLACES).into_iter().enumerate() {
        let yaws = (0..4).map(|quarter| (quarter as f32 + index as f32 * 0.382) * TAU / 4.0);
        costs.extend(yaws.map(|yaw| measure(ReachableView::on_foot(eye, yaw, 0.0))));
    }
    costs.sort_by_key(|cost| std::cmp::Reverse(cost.rank(allowed)));
    for start in 0..STARTS {
        let mut worst = costs[start];
        let mut pitch = 0.0;
        for (step, turn) in [(16, 0.4), (4, 0.2), (1, 0.1)] {
            let yaw = (worst.view.target - worst.view.eye).yaw();
            let mut take = |eye: Vec3, yaw: f32, own_pitch: f32, worst: &mut ViewCost| {
                let cost = measure(ReachableView::on_foot(eye, yaw, own_pitch));
                costs.push(cost);
                let is_worse = cost.rank(allowed) > worst.rank(allowed);
                if is_worse {
                    *worst = cost;
                }
                is_worse
            };
            for eye in places.around(worst.view.eye, 8, step) {
                take(eye, yaw, pitch, &mut worst);
            }
            let before = pitch;
            for (right, up) in [(turn, 0.0), (-turn, 0.0), (0.0, turn), (0.0, -turn)] {
                if take(worst.view.eye, yaw + right, before + up, &mut worst) {
                    pitch = before + up;
                }
            }
        }
    }
    costs
}

fn warnings(costs: &[ViewCost], allowed: Load) -> Vec<String> {
    let most = |amount: fn(&DetailReport) -> f32, visible: f32| {
        let worst = costs.iter().max_by(|a, b| amount(&a.report).total_cmp(&amount(&b.report)));
        worst.filter(|cost| amount(&cost.report) >= visible)
    };
    let place = |at: Vec3| format!("({:.0}, {:.0}, {:.0})", at.x, at.y, at.z);
    let lost = |loss: Loss| format!("{} triangles, the largest near {},", loss.triangles, place(loss.at));
    let Load { triangles, draws } = allowed;
    let mut warnings = Vec::new();
    if let Some(ViewCost { view, load, .. }) =
        costs.iter().filter(|cost| !cost.load.fits(allowed)).max_by_key(|cost| cost.rank(allowed))
    {
        warnings.push(format!(
            "a frame has {triangles} triangles and {draws} draws for the level, which takes {} and {} from --view {view}",
            load.triangles, load.draws
        ));
    }
    if let Some(ViewCost { view, report, .. }) = most(|report| report.dropped.pixels, VISIBLE_AREA) {
        let lost = lost(report.dropped);
        warnings.push(format!("to fit a frame, {lost} are not drawn from --view {view}"));
    }
    if let Some(ViewCost { view, report, .. }) = most(|report| report.untextured.pixels, VISIBLE_AREA) {
        let lost = lost(report.untextured);
        warnings.push(format!("to fit {draws} draws, {lost} lose their textures from --view {view}"));
    }
    if let Some(ViewCost { view, report, .. }) = most(|report| report.pixel_error, VISIBLE_ERROR) {
        let (error, place) = (report.pixel_error, place(report.error_at));
        warnings.push(format!(
            "to fit {triangles} triangles, detail of up to {error:.0} pixels, near {place}, is lost from --view {view}"
        ));
    }
    warnings
}
