//! `grapnel diff`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use grapnel_conformance::{Tolerance, compare};

use super::Outcome;
use crate::files;
use crate::registry::Registry;

/// Compares two pictures as the conformance suite does
#[derive(clap::Args)]
pub struct Args {
    /// The picture that is right
    reference: PathBuf,
    /// The picture to judge
    result: PathBuf,
    /// Write a heat map: red to yellow is bad, blue is forgiven
    #[arg(long, value_name = "HEAT.png")]
    out: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, _: &Registry) -> Result<Outcome> {
    let (reference, result) = (files::read_image(&args.reference)?, files::read_image(&args.result)?);
    let comparison = compare(&reference, &result, &Tolerance::DEFAULT).with_context(|| {
        format!("cannot compare {} with {}", args.reference.display(), args.result.display())
    })?;
    if let Some(path) = &args.out {
        files::write_png(path, &comparison.heat_map())?;
    }
    let (figures, faults) = (comparison.figures, comparison.faults());
    if args.json {
        let (passed, tolerance) = (faults.is_empty(), Tolerance::DEFAULT);
        println!(
            "{}",
            serde_json::json!({ "passed": passed, "faults": faults, "figures": figures, "tolerance": tolerance })
        );
    } else if faults.is_empty() {
        println!("The pictures agree.\n{figures}");
    } else {
        println!("The pictures differ: {}.\n{figures}", faults.join(", and "));
    }
    Ok(if faults.is_empty() { Outcome::Fine } else { Outcome::ComparisonFailed })
}
