//! Self-contained HTML pages. Their data is JSON that a script puts on the page as text, never as markup.

mod page;

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use base64::Engine;
use grapnel_hal::{Image, Size};
use image::codecs::{jpeg::JpegEncoder, png};
use image::{ExtendedColorType, ImageEncoder};
use serde::Serialize;
use serde_json::{Value, json};

pub use self::page::{Page, REPORT_PAGE};
use crate::case::file_stem;
use crate::{Case, Evidence, Pictures, Run, Status, Tolerance, Verdict, compare};

/// A file of a report: its name in the report's folder, and its bytes.
pub type ReportFile = (String, Vec<u8>);

/// Something to do with the capture of a failure.
#[derive(Clone, Debug, Serialize)]
pub struct Hint {
    /// What the command does.
    pub text: String,
    /// A line for a shell.
    pub command: String,
}

type Hints = dyn Fn(&str, &str) -> Hint;

/// A picture as a `data:` address: a PNG, or a JPEG if it may be `lossy`. Its alpha is left out.
pub(crate) fn data_url(picture: &Image, lossy: bool) -> String {
    let rgb: Vec<u8> = picture.pixels().iter().flat_map(|pixel| [pixel.r, pixel.g, pixel.b]).collect();
    encoded(&rgb, picture.size(), ExtendedColorType::Rgb8, lossy)
}

/// A picture as a PNG in a `data:` address, with its alpha.
pub(crate) fn texture_url(picture: &Image) -> String {
    encoded(picture.bytes(), picture.size(), ExtendedColorType::Rgba8, false)
}

fn encoded(bytes: &[u8], Size { width, height }: Size, color: ExtendedColorType, lossy: bool) -> String {
    let mut file = Vec::new();
    let (kind, written) = if lossy {
        ("jpeg", JpegEncoder::new_with_quality(&mut file, 85).write_image(bytes, width, height, color))
    } else {
        let encoder =
            png::PngEncoder::new_with_quality(&mut file, png::CompressionType::Level(2), png::FilterType::Up);
        ("png", encoder.write_image(bytes, width, height, color))
    };
    written.map_or_else(
        |_| String::new(),
        |()| format!("data:image/{kind};base64,{}", base64::prelude::BASE64_STANDARD.encode(file)),
    )
}

/// Gathers the suite's evidence into a page, with the capture of each failure beside it.
#[derive(Default)]
pub struct Report {
    cases: Vec<Value>,
    /// Each different picture once, since most backends share their reference.
    pictures: Vec<String>,
    places: HashMap<u64, usize>,
    captures: Vec<ReportFile>,
    hints: Option<Box<Hints>>,
    /// The bytes of captures that may still go inside the page.
    room_for_captures: usize,
    device: Option<Value>,
}

impl Report {
    /// A picture that passed and has more pixels than this is kept as a JPEG, so that the page stays small.
    const LARGEST_EXACT_PASS: usize = 320 * 240;

    /// A report that shows, beside each capture, what `hints` gives for its backend and its file's name.
    pub fn with_hints(hints: impl Fn(&str, &str) -> Hint + 'static) -> Self {
        Self { hints: Some(Box::new(hints)), ..Self::default() }
    }

    /// Also puts the captures of the next failures inside the page, as far as they fit in `bytes`, so that the page
    /// can be sent alone.
    pub fn embed_captures(&mut self, bytes: usize) {
        self.room_for_captures = bytes;
    }

    /// Says where the results came from, as a name and a value for each fact, and adds that device's log.
    pub fn describe_device(&mut self, facts: &[(&str, String)], log: &str) {
        self.device = Some(json!({ "facts": facts, "log": log }));
    }

    /// Adds one case on one backend; an [`Observer`](crate::Observer) calls this.
    pub fn add(&mut self, backend: &str, case: &Case, verdict: &Verdict, evidence: &Evidence) {
        let passed = verdict.status == Status::Passed;
        let capture = evidence.capture.as_ref().filter(|_| !passed).map(|capture| {
            let name = format!("{}.{}.cap", file_stem(backend), case.stem());
            self.captures.push((name.clone(), capture.encode()));
            name
        });
        let file = self
            .captures
            .last()
            .filter(|(_, bytes)| capture.is_some() && bytes.len() <= self.room_for_captures);
        let embedded = file.map(|(_, bytes)| {
            self.room_for_captures -= bytes.len();
            format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(bytes))
        });
        let hint = self.hints.as_ref().zip(capture.as_ref()).map(|(hints, name)| hints(backend, name));
        let entry = json!({
            "backend": backend,
            "verdict": verdict,
            "capture": capture,
            "embedded": embedded,
            "hint": hint,
            "whole": self.views(&evidence.pictures, &case.tolerance, passed),
            "prefix": self.views(&evidence.at_divergence, &case.tolerance, false),
        });
        match self
            .cases
            .iter_mut()
            .find(|row| row["name"] == case.name)
            .and_then(|row| row["results"].as_array_mut())
        {
            Some(results) => results.push(entry),
            None => self.cases.push(json!({
                "name": case.name,
                "about": case.about,
                "tolerance": case.tolerance,
                "tolerance_reason": case.tolerance_reason,
                "results": [entry],
            })),
        }
    }

    /// The page and the captures.
    pub fn into_files(mut self, runs: &[Run]) -> Vec<ReportFile> {
        let runs: Vec<_> = runs.iter().map(Run::to_json).collect();
        let data =
            json!({ "runs": runs, "cases": self.cases, "pictures": self.pictures, "device": self.device });
        self.captures.push(Page::Conformance.file(&data));
        self.captures
    }

    fn views(
        &mut self,
        Pictures { reference, result }: &Pictures,
        tolerance: &Tolerance,
        passed: bool,
    ) -> Value {
        let Some(size) =
            reference.as_ref().or(result.as_ref()).map(Image::size).filter(|size| size.area() > 0)
        else {
            return Value::Null;
        };
        let lossy = passed && size.area() > Self::LARGEST_EXACT_PASS;
        let comparison =
            reference.as_ref().zip(result.as_ref()).and_then(|(a, b)| compare(a, b, tolerance).ok());
        let figures = comparison.as_ref().map(|comparison| comparison.figures);
        let heat = comparison.map(|comparison| comparison.heat_map());
        let [reference, result, heat] =
            [reference, result, &heat].map(|picture| Some(self.keep(picture.as_ref()?, lossy)));
        json!({
            "reference": reference, "result": result, "heat": heat,
            "size": size, "lossy": lossy, "figures": figures,
        })
    }

    fn keep(&mut self, picture: &Image, lossy: bool) -> usize {
        let mut hasher = DefaultHasher::new();
        (picture.size(), picture.bytes(), lossy).hash(&mut hasher);
        *self.places.entry(hasher.finish()).or_insert_with(|| {
            self.pictures.push(data_url(picture, lossy));
            self.pictures.len() - 1
        })
    }
}
