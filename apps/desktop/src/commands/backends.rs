//! The `backends` command.

use anyhow::Result;
use grapnel_hal::{Capabilities, Limits};
use serde_json::json;

use crate::{Invocation, Outcome};

/// List the backends, what each can do, and why one is unavailable
#[derive(clap::Args)]
pub struct Args {
    /// Only this backend; may be repeated
    #[arg(long, value_name = "NAME")]
    backend: Vec<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, invocation: &Invocation) -> Result<Outcome> {
    let registry = &invocation.registry;
    let mut rows = Vec::new();
    for driver in registry.select(&args.backend)? {
        let (name, opened) = (driver.name, (driver.open)().map(|backend| backend.capabilities().clone()));
        match opened {
            Ok(capabilities) if args.json => {
                rows.push(json!({"backend": name, "available": true, "capabilities": capabilities}))
            }
            Err(reason) if args.json => {
                rows.push(json!({"backend": name, "available": false, "reason": reason.to_string()}))
            }
            Ok(capabilities) => print(name, &capabilities),
            Err(reason) => println!("{name}: unavailable: {reason}\n"),
        }
    }
    if args.json {
        println!("{}", json!({ "backends": rows }));
    }
    Ok(Outcome::Fine)
}

fn print(
    name: &str,
    Capabilities { adapter, features, limits, precision, layouts, formats, .. }: &Capabilities,
) {
    let features = features.iter_names().map(|(name, _)| name.to_lowercase().replace('_', " "));
    let features: Vec<_> = std::iter::once("core".to_owned()).chain(features).collect();
    let Limits { target, texture_side, vertices, bones } = limits;
    let dithered = if precision.color.dither().is_some() { "dithered " } else { "" };
    let color = format!("{dithered}{}-bit", precision.color.bits().iter().sum::<u8>());
    let interpolation = if precision.perspective_color { "with" } else { "without" };
    println!("{name}: {adapter}");
    println!("  features   {}", features.join(", "));
    println!("  limits     {target} targets, {texture_side}-texel sides, {vertices} vertices, {bones} bones");
    println!(
        "  precision  {color} colour {interpolation} perspective, {}-bit depth, {:?} haze",
        precision.depth_bits, precision.haze
    );
    println!("  reads      {layouts:?}, {formats:?}\n");
}
