//! The `diff` command.

use std::path::PathBuf;

use anyhow::{Context, Result};
use grapnel_conformance::{Tolerance, compare};

use crate::files::Kind;
use crate::{Invocation, Outcome};

/// Compares two pictures as the conformance suite does
#[derive(clap::Args)]
pub struct Args {
    /// The picture that is right
    reference: PathBuf,
    /// The picture to judge
    result: PathBuf,
    /// Write a heat map: red is a bad pixel, amber adds to too large a bias, blue is forgiven
    #[arg(long, value_name = "HEAT.png")]
    out: Option<PathBuf>,
    /// Count in the pixels of a canvas that was enlarged N times, as the psx and pixel looks are
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=16))]
    canvas: u32,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, invocation: &Invocation) -> Result<Outcome> {
    let files = &invocation.files;
    let output = args.out.as_ref().map(|path| files.output(path, Kind::PNG)).transpose()?;
    let (reference, result) = (files.read_image(&args.reference)?, files.read_image(&args.result)?);
    let tolerance = Tolerance::on_canvas(args.canvas);
    let comparison = compare(&reference, &result, &tolerance).with_context(|| {
        format!("cannot compare {} with {}", args.reference.display(), args.result.display())
    })?;
    if let Some(output) = output {
        output.write_png(&comparison.heat_map())?;
    }
    let (figures, faults) = (comparison.figures, comparison.faults());
    if args.json {
        let passed = faults.is_empty();
        files.print(
            serde_json::json!({ "passed": passed, "faults": faults, "figures": figures, "tolerance": tolerance })
        );
    } else if faults.is_empty() {
        files.print(format!("The pictures agree.\n{figures}"));
    } else {
        files.print(format!("The pictures differ: {}.\n{figures}", faults.join(", and ")));
    }
    Ok(if faults.is_empty() { Outcome::Fine } else { Outcome::ComparisonFailed })
}
