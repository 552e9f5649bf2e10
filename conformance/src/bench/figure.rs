//! What is measured of a frame.

use serde::{Deserialize, Serialize};

/// How a figure is measured, which decides how it is compared with a baseline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FigureKind {
    /// Time by the clock on the wall. Other programs add to it, so it is never judged.
    Wall,
    /// Time for which a processor worked.
    Cpu,
    /// Time for which none did. It is judged if nothing else wanted the machine.
    Wait,
    /// The same in every run of one program.
    Count,
}

macro_rules! figures {
    ($($(#[$doc:meta])* $figure:ident = $name:literal, $title:literal, $kind:ident;)*) => {
        /// One thing that is measured of each frame. Its name ends with its unit.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum Figure {
            $($(#[$doc])* #[serde(rename = $name)] $figure,)*
        }

        impl Figure {
            /// Every figure, in the order of the CSV's columns. People's scripts count those, so new ones go last.
            pub const ALL: &[Self] = &[$(Self::$figure),*];

            /// Its name in JSON and CSV.
            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            /// Its name on the page.
            pub fn title(self) -> &'static str {
                [$($title),*][self as usize]
            }

            /// How it is measured.
            pub fn kind(self) -> FigureKind {
                [$(FigureKind::$kind),*][self as usize]
            }
        }
    };
}

figures! {
    /// [`Workload::tick`](super::Workload::tick).
    Sim = "sim_ms", "Sim", Wall;
    /// [`Workload::frame`](super::Workload::frame).
    Scene = "scene_ms", "Scene", Wall;
    /// `submit`, with validation.
    Lowering = "lowering_ms", "Lowering", Wall;
    /// `submit` and `finish`.
    Render = "render_ms", "Render", Wall;
    /// `finish`, if that runs a model of the device.
    Model = "model_ms", "Model", Wall;
    /// Sim, scene and render, less the time of a model.
    Frame = "frame_ms", "Frame", Wall;
    /// Triangles that the device was given.
    Triangles = "triangles", "Triangles", Count;
    /// Draw calls.
    Draws = "draws", "Draws", Count;
    /// Changes of state between them.
    StateChanges = "state_changes", "State changes", Count;
    /// Bytes written for the device.
    CommandBytes = "command_bytes", "Command bytes", Count;
    /// Fragments for each pixel of the frame's targets, where the backend counts them.
    Overdraw = "overdraw", "Overdraw", Count;
    /// Scene and lowering, for a modelled backend.
    SceneLowering = "scene_lowering_us", "Scene and lowering", Wall;
    /// The whole frame, on all threads, less the time of a model.
    Cpu = "cpu_ms", "Frame CPU", Cpu;
    /// The part of [`Self::Cpu`] that is the sim's.
    SimCpu = "sim_cpu_ms", "Sim CPU", Cpu;
    /// The part that is the scene's.
    SceneCpu = "scene_cpu_ms", "Scene CPU", Cpu;
    /// The part that is the backend's.
    RenderCpu = "render_cpu_ms", "Render CPU", Cpu;
    /// What is left of [`Self::Render`] after [`Self::RenderCpu`]: the wait for a GPU.
    Wait = "wait_ms", "Wait", Wait;
    /// The different vertices of each draw call, added up by a model.
    Vertices = "vertices", "Vertices", Count;
    /// Fragments that triangles covered, before the depth test.
    Fragments = "fragments", "Fragments", Count;
    /// The texels that a model's filtering read, at their stored size and with no cache.
    TextureBytesRead = "texture_bytes_read", "Texture bytes read", Count;
    /// A fixed piece of work that follows the frame, and so shows how fast the processor was just then.
    Calibration = "calibration_us", "Calibration", Wall;
}

/// One frame on one backend: any of the figures.
#[derive(Clone, Copy, Debug)]
pub struct Sample(
    /// NaN stands for a figure that was not measured, in half the memory of an `Option`.
    [f64; Figure::ALL.len()],
);

impl Default for Sample {
    fn default() -> Self {
        Self([f64::NAN; Figure::ALL.len()])
    }
}

impl Sample {
    /// `None` if it was not measured.
    pub fn get(&self, figure: Figure) -> Option<f64> {
        Some(self.0[figure as usize]).filter(|value| value.is_finite())
    }

    /// The same with one figure set, or unset.
    #[must_use]
    pub fn with(mut self, figure: Figure, value: impl Into<Option<f64>>) -> Self {
        self.0[figure as usize] = value.into().unwrap_or(f64::NAN);
        self
    }

    /// Keeps the less of each figure, or the one that was measured.
    pub(super) fn keep_least(&mut self, other: &Self) {
        for (own, other) in self.0.iter_mut().zip(other.0) {
            *own = own.min(other);
        }
    }
}
