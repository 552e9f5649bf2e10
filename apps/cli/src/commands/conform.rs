//! `grapnel conform`.

mod own;
mod town;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use grapnel_conformance::{Case, Evidence, KnownFailure, REPORT_PAGE, Report, Run, Suite, Verdict};
use grapnel_hal::{Capabilities, Driver};
use indicatif::{ProgressBar, ProgressStyle};

use super::Outcome;
use super::cook::ImportArgs;
use crate::files;
use crate::registry::Registry;

/// Holds backends against the software reference, pixel by pixel
#[derive(clap::Args)]
pub struct Args {
    /// Judge frames of these packs, glTF files or maps, in place of the suite
    #[arg(value_name = "FILE")]
    worlds: Vec<PathBuf>,
    /// A backend to test; repeatable. Without it, all that are available
    #[arg(long, value_name = "NAME")]
    backend: Vec<String>,
    /// Only the cases whose names contain this; repeatable
    #[arg(long, value_name = "TEXT")]
    filter: Vec<String>,
    /// A profile to cook the town or a FILE for, by name or as FILE.toml; repeatable
    #[arg(long, value_name = "NAME", default_values = town::PROFILES)]
    profile: Vec<String>,
    /// Write index.html to this folder, with the capture of each failure
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Exit with 2 if any backend is unavailable, as a named one does
    #[arg(long)]
    require_all: bool,
    /// More failures to expect, one a line: BACKEND CASE REASON
    #[arg(long, value_name = "FILE")]
    known: Option<PathBuf>,
    /// Write the captures that the backend supports, for a device to replay
    #[arg(long, value_name = "DIR", requires = "backend", conflicts_with_all = ["frames", "report", "known"])]
    export: Option<PathBuf>,
    /// Judge the frames that a device made from an export
    #[arg(long, value_name = "DIR", requires = "backend")]
    frames: Option<PathBuf>,
    /// List the cases in order, and run none
    #[arg(long, conflicts_with_all = ["export", "frames", "report"])]
    list: bool,
    #[command(flatten)]
    import: ImportArgs,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, registry: &Registry) -> Result<Outcome> {
    let suite = args.suite(registry)?;
    if args.list {
        if args.json {
            let cases =
                suite.cases.iter().map(|case| serde_json::json!({ "name": case.name, "about": case.about }));
            println!("{}", serde_json::json!({ "cases": cases.collect::<Vec<_>>() }));
        } else {
            let lines = suite.cases.iter().map(|case| format!("{:32} {}", case.name, case.about));
            println!("{}", lines.collect::<Vec<_>>().join("\n"));
        }
        return Ok(Outcome::Fine);
    }
    let added = registry.added().filter(|_| args.backend.is_empty() && !args.require_all);
    let mut drivers = added.map_or_else(|| registry.select(&args.backend), |driver| Ok(vec![driver]))?;
    let mut seen = std::collections::HashSet::new();
    drivers.retain(|driver| seen.insert(driver.name));
    let only_backend = || -> Result<Capabilities> {
        let [Driver { name, .. }] = drivers[..] else { bail!("--export and --frames take one backend") };
        Ok(registry.open(Some(name), None)?.capabilities().clone())
    };
    if let Some(folder) = &args.export {
        return export(&suite, &only_backend()?, folder, args.json);
    }

    let mut report = args.report.as_ref().map(|_| Report::default());
    let mut runs = Vec::new();
    for &driver in &drivers {
        let style = ProgressStyle::with_template("{prefix} {bar:30} {pos}/{len} {msg}")?;
        let bar = ProgressBar::new(suite.cases.len() as u64).with_style(style).with_prefix(driver.name);
        // The bar names the case that is running, which is the one to know if a backend hangs.
        let mut coming = suite.cases.iter().map(|case| case.name.clone());
        bar.set_message(coming.next().unwrap_or_default());
        let mut observe = |case: &Case, verdict: &Verdict, evidence: &Evidence| {
            report.iter_mut().for_each(|report| report.add(driver.name, case, verdict, evidence));
            bar.inc(1);
            bar.set_message(coming.next().unwrap_or_default());
        };
        let run = match &args.frames {
            Some(folder) => {
                folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))?;
                let adapter = format!("frames in {}", folder.display());
                suite.judge_frames(
                    driver.name,
                    &Capabilities { adapter, ..only_backend()? },
                    folder,
                    &mut observe,
                )
            }
            None => suite.run(driver, &mut observe),
        };
        bar.finish_and_clear();
        if !args.json {
            println!("{run}");
        }
        runs.push(run);
    }
    if args.json {
        println!("{}", serde_json::json!({ "backends": runs.iter().map(Run::to_json).collect::<Vec<_>>() }));
    }
    if let Some((folder, report)) = args.report.as_ref().zip(report) {
        write_report(folder, report.into_files(&runs))?;
    }

    let required = args.require_all || !args.backend.is_empty() || added.is_some();
    for Run { backend, capabilities, .. } in runs.iter().filter(|_| required) {
        if let Err(reason) = capabilities {
            bail!("backend {backend} is unavailable: {reason}");
        }
    }
    let failed = runs.iter().any(|run| run.capabilities.is_ok() && !run.conforms());
    if failed && args.report.is_none() && !args.json {
        eprintln!("Add --report DIR to see the pictures.");
    }
    Ok(if failed { Outcome::ComparisonFailed } else { Outcome::Fine })
}

impl Args {
    fn suite(&self, registry: &Registry) -> Result<Suite> {
        let mut suite = Suite::standard();
        if !self.worlds.is_empty() {
            suite.cases = own::cases(&self.worlds, &self.profile, &self.import)?;
        }
        for profile in self.profile.iter().filter(|_| self.worlds.is_empty()) {
            let cases = town::cases(profile)?;
            let repeated = suite.cases.iter().any(|case| case.name == cases[0].name);
            ensure!(!repeated, "--profile {profile}: another profile has the same name");
            suite.cases.extend(cases);
        }
        if let Some(path) = &self.known {
            let name = || path.display().to_string();
            let text = String::from_utf8(files::read(path)?)
                .with_context(|| format!("{}: save it as UTF-8", name()))?;
            for known in KnownFailure::parse_list(&text).with_context(name)? {
                registry.find(&known.backend).with_context(name)?;
                let exists = suite.cases.iter().any(|case| case.name.eq_ignore_ascii_case(&known.case));
                ensure!(exists, "{}: no case is named {:?}", name(), known.case);
                suite.known.push(known);
            }
        }
        if !self.filter.is_empty() {
            suite = suite.filtered(&self.filter);
            ensure!(
                !suite.cases.is_empty(),
                "no case's name contains {:?}; --list shows them",
                self.filter.join("\" or \"")
            );
        }
        Ok(suite)
    }
}

/// Writes a report's files, and says where its page is.
pub(super) fn write_report(folder: &Path, report: Vec<(String, Vec<u8>)>) -> Result<()> {
    report.iter().try_for_each(|(name, bytes)| files::write(&folder.join(name), bytes))?;
    eprintln!("Report: {}", folder.join(REPORT_PAGE).display());
    Ok(())
}

fn export(suite: &Suite, capabilities: &Capabilities, folder: &Path, json: bool) -> Result<Outcome> {
    let mut index = String::new();
    for case in &suite.cases {
        let bytes = match case.record(capabilities) {
            Err(error) if error.is_unsupported() => continue,
            recorded => recorded.with_context(|| format!("cannot record {}", case.name))?.encode(),
        };
        let path = folder.join(case.stem()).with_extension("cap");
        if !std::fs::read(&path).is_ok_and(|old| old == bytes) {
            // What a device made of an older capture must not be judged against this one.
            for stale in
                ["raw", "err"].map(|kind| path.with_extension(kind)).iter().filter(|path| path.exists())
            {
                std::fs::remove_file(stale).with_context(|| format!("cannot remove {}", stale.display()))?;
            }
            files::write(&path, &bytes)?;
        }
        index += &(case.stem() + "\n");
    }
    files::write(&folder.join("index.txt"), index.as_bytes())?;
    let exported = index.lines().count();
    let unsupported = suite.cases.len() - exported;
    if json {
        println!("{}", serde_json::json!({ "exported": exported, "unsupported": unsupported }));
    } else {
        println!("{exported} captures are in {}; {unsupported} cases are unsupported", folder.display());
    }
    Ok(Outcome::Fine)
}
