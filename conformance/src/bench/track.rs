//! All that was measured on one backend.

use std::collections::BTreeMap;

use grapnel_hal::{Capture, Features, Image};

use super::{Figure, Sample, Spread};

/// The figures that only a pass through a console's model gives.
const FROM_MODEL: [Figure; 6] = [
    Figure::Render,
    Figure::Model,
    Figure::Overdraw,
    Figure::Vertices,
    Figure::Fragments,
    Figure::TextureBytesRead,
];

/// What a report shows of [`Track::worst_frame`].
pub struct WorstFrame {
    /// What the backend drew.
    pub picture: Image,
    /// What it was given.
    pub capture: Capture,
}

/// Every pass on one backend.
pub struct Track {
    /// The backend's name.
    pub backend: String,
    /// What is behind it.
    pub adapter: String,
    /// The optional features that its frames used. Backends that differ in these did different work.
    pub features: Features,
    /// The game's hash after the last frame.
    pub hash: Option<u64>,
    /// In how many passes other programs took turns at the processor.
    pub busy_passes: usize,
    /// `None` until it has been asked for.
    pub worst: Option<WorstFrame>,
    pub(super) passes: Vec<Vec<Sample>>,
    /// The further timings of each frame that may be the worst.
    retimed: BTreeMap<usize, Vec<Sample>>,
    least: Vec<Sample>,
}

impl Track {
    /// A track with no passes.
    pub fn new(backend: &str, adapter: &str) -> Self {
        Self {
            backend: backend.into(),
            adapter: adapter.into(),
            features: Features::empty(),
            hash: None,
            busy_passes: 0,
            worst: None,
            passes: Vec::new(),
            retimed: BTreeMap::new(),
            least: Vec::new(),
        }
    }

    /// Adds a sample of each frame.
    ///
    /// # Panics
    /// If an earlier pass had another number of frames.
    pub fn add_pass(&mut self, pass: Vec<Sample>) {
        if self.passes.is_empty() {
            self.least.clone_from(&pass);
        }
        assert_eq!(pass.len(), self.least.len(), "every pass has the same frames");
        for (least, sample) in self.least.iter_mut().zip(&pass) {
            least.keep_least(sample);
        }
        self.passes.push(pass);
    }

    /// Adds one more timing of one frame. It bears on which frame is the worst, and on no figure.
    pub fn add_retiming(&mut self, frame: usize, sample: Sample) {
        self.retimed.entry(frame).or_default().push(sample);
    }

    /// Takes the model's time and counts from `drawn`, for a console backend whose own passes drew nothing.
    pub fn add_model(&mut self, drawn: &Self) {
        for (own, drawn) in self.least.iter_mut().zip(&drawn.least) {
            *own = FROM_MODEL.iter().fold(*own, |own, &figure| own.with(figure, drawn.get(figure)));
        }
    }

    /// How many passes it has.
    pub fn passes(&self) -> usize {
        self.passes.len()
    }

    /// Each frame, with the least of each figure over the passes, since a disturbance only ever adds time.
    pub fn samples(&self) -> &[Sample] {
        &self.least
    }

    /// How a figure is spread over [`Self::samples`].
    pub fn spread(&self, figure: Figure) -> Option<Spread> {
        Spread::of(self.values(figure))
    }

    pub(super) fn values(&self, figure: Figure) -> impl Iterator<Item = f64> {
        self.least.iter().filter_map(move |sample| sample.get(figure))
    }

    /// As [`Self::spread`], without a render time that is a model's.
    pub(super) fn shown(&self, figure: Figure) -> Option<Spread> {
        self.spread(figure).filter(|_| figure != Figure::Render || !self.is_modelled())
    }

    /// Whether a model stood in for the device.
    pub fn is_modelled(&self) -> bool {
        self.values(Figure::Model).next().is_some()
    }

    /// Whether other programs took turns at the processor in more than a quarter of the passes.
    pub fn was_busy(&self) -> bool {
        self.busy_passes * 4 > self.passes()
    }

    /// The frame with the highest [`Self::cost`].
    pub fn worst_frame(&self) -> Option<usize> {
        self.costliest_frames().first().copied()
    }

    /// How often a frame was timed besides the passes.
    pub fn retimings(&self, frame: usize) -> usize {
        self.retimed.get(&frame).map_or(0, Vec::len)
    }

    /// A frame's CPU time in milliseconds over all its timings, with its wait unless the machine was busy.
    pub fn cost(&self, frame: usize) -> f64 {
        let retimed = self.retimed.get(&frame).into_iter().flatten();
        let timings = self.passes.iter().map(|pass| &pass[frame]).chain(retimed);
        let least = |figure| timings.clone().filter_map(|sample| sample.get(figure)).reduce(f64::min);
        let wait = least(Figure::Wait).filter(|_| !self.was_busy()).unwrap_or(0.0);
        // A short stage escapes disturbance more often than a whole frame does.
        let stages: Option<f64> =
            [Figure::SimCpu, Figure::SceneCpu, Figure::RenderCpu].map(least).into_iter().sum();
        stages.or(least(Figure::Cpu)).map(|cpu| cpu + wait).or(least(Figure::Frame)).unwrap_or(0.0)
    }

    /// Every frame, the costliest first.
    pub(super) fn costliest_frames(&self) -> Vec<usize> {
        let costs: Vec<_> = (0..self.least.len()).map(|frame| self.cost(frame)).collect();
        let mut frames: Vec<_> = (0..costs.len()).collect();
        frames.sort_by(|&a, &b| costs[b].total_cmp(&costs[a]));
        frames
    }

    /// The usual time of the calibration, in microseconds.
    pub(super) fn calibration(&self) -> Option<f64> {
        self.spread(Figure::Calibration).map(|spread| spread.mean)
    }
}
