//! The `conform` command.

mod captures;
mod device;
mod export;
mod file_frames;
mod game_frames;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use grapnel_conformance::{
    Case, Evidence, Hint, KnownFailure, Observer, Page, Report, Run, Status, Suite, Verdict,
};
use grapnel_hal::{Capabilities, Capture, Device, Driver, Error, Recorder};
use grapnel_scene::Pack;
use indicatif::{ProgressBar, ProgressStyle};

use self::device::DeviceRun;
use self::game_frames::LazyPack;
use super::report::ReportFolder;
use crate::device::DeviceArgs;
use crate::import::{Format, ImportArgs};
use crate::unattended::{FrameArgs, Launcher};
use crate::{Invocation, Outcome};

/// The profiles that are cooked for when none is named.
const PROFILES: [&str; 5] = ["psp", "n3ds", "ipod", "vita", "desktop"];
/// The most bytes of captures inside a device's report, so that an issue tracker still takes the page.
const EMBEDDED_CAPTURES: usize = 6 << 20;

/// Holds backends against the software reference, pixel by pixel
#[derive(clap::Args, Default)]
pub struct Args {
    /// Judge these captures or folders of captures, or frames of these packs, glTF files or maps, in place of the suite
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A backend to test; repeatable. Without it, all that are available
    #[arg(long, value_name = "NAME")]
    backend: Vec<String>,
    /// Only the cases whose names contain this; repeatable
    #[arg(long, value_name = "TEXT")]
    filter: Vec<String>,
    /// A profile to cook the game or a FILE for, by name or as FILE.toml; repeatable [default: all that are built in]
    #[arg(long, value_name = "NAME")]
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
    #[arg(long, value_name = "DIR", requires = "backend", conflicts_with_all = ["frames", "report", "known", "device"])]
    export: Option<PathBuf>,
    /// Judge the frames that a device made from an export
    #[arg(long, value_name = "DIR", requires = "backend", conflicts_with = "device")]
    frames: Option<PathBuf>,
    /// List the cases in order, and run none
    #[arg(long, conflicts_with_all = ["export", "frames", "report"])]
    list: bool,
    /// Skip the cases up to and including this one
    #[arg(long, value_name = "CASE")]
    resume_after: Option<String>,
    #[command(flatten)]
    device: DeviceArgs,
    /// Wait this long for a device that has hung or crashed to be started again [default: 90]
    #[arg(long, value_name = "SECONDS", requires = "device")]
    link_wait: Option<u32>,
    #[command(flatten)]
    import: ImportArgs,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, invocation: &Invocation) -> Result<Outcome> {
    let registry = &invocation.registry;
    let files = &invocation.files;
    // Both come before any file is cooked.
    let endpoint = args.device.endpoint(files)?;
    registry.select(if endpoint.is_some() { &[] } else { &args.backend })?;
    let claim = |path: &PathBuf| ReportFolder::claim(files, path, Page::Conformance, &[]);
    let report_folder = args.report.as_ref().map(claim).transpose()?;
    let mut device = endpoint.map(|it| DeviceRun::connect(it, &args.backend, args.link_wait)).transpose()?;
    let device_profile =
        PROFILES.into_iter().find(|&name| device.as_ref().is_some_and(|it| it.has_profile(name)));
    let (suite, packs) = args.suite(invocation, device_profile)?;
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
    let mut drivers = match added {
        _ if device.is_some() => Vec::new(),
        Some(driver) => vec![driver],
        None => registry.select(&args.backend)?,
    };
    let mut seen = std::collections::HashSet::new();
    drivers.retain(|driver| seen.insert(driver.name));
    let only_backend = || -> Result<Capabilities> {
        let [Driver { name, .. }] = drivers[..] else { bail!("--export and --frames take one backend") };
        Ok(registry.open(Some(name), None)?.capabilities().clone())
    };
    if let Some(folder) = &args.export {
        let exported = export::export(&suite, &only_backend()?, folder, files)?;
        let unsupported = suite.cases.len() - exported;
        if args.json {
            println!("{}", serde_json::json!({ "exported": exported, "unsupported": unsupported }));
        } else {
            println!("{exported} captures are in {}; {unsupported} cases are unsupported", folder.display());
        }
        return Ok(Outcome::Fine);
    }
    if let Some(folder) = &args.frames {
        folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))?;
        for case in &suite.cases {
            for extension in ["cap", "raw", "err"] {
                files.input(&folder.join(case.stem()).with_extension(extension))?;
            }
        }
    }

    let from_device = args.frames.is_some() || device.is_some();
    let mut report = args.report.clone().map(|folder| {
        Report::with_hints(move |backend, capture| hint(backend, &folder.join(capture), from_device))
    });
    let mut runs = Vec::new();
    let mut finish = |run: Run| -> Result<()> {
        if let Some(failure) = packs.iter().find_map(|pack| pack.failure()) {
            bail!("{failure}");
        }
        if !args.json {
            println!("{run}");
            // Among a user's own few files, each one that was not drawn is worth a line.
            for verdict in run.with(Status::Unsupported).filter(|_| !args.files.is_empty()) {
                println!("  unsupported {verdict}");
            }
        }
        runs.push(run);
        Ok(())
    };
    for &driver in &drivers {
        finish(observed(&suite, driver.name, report.as_mut(), |_, observer| match &args.frames {
            Some(folder) => {
                let adapter = format!("frames in {}", folder.display());
                Ok(suite.judge_frames(
                    driver.name,
                    &Capabilities { adapter, ..only_backend()? },
                    folder,
                    observer,
                ))
            }
            None => Ok(suite.run(driver, observer)),
        })?)?;
    }
    let mut json = serde_json::Map::new();
    if let Some(device) = &mut device {
        if let Some(report) = &mut report {
            report.embed_captures(EMBEDDED_CAPTURES);
        }
        finish(observed(&suite, &device.backend(), report.as_mut(), |bar, observer| {
            device.run(&suite, bar, observer)
        })?)?;
        if let Some(report) = &mut report {
            report.describe_device(&device.facts(), &device.log());
        }
        json.insert("device".into(), device.to_json());
        eprintln!("{device}");
    }
    if args.json {
        json.insert("backends".into(), runs.iter().map(Run::to_json).collect());
        println!("{}", serde_json::Value::from(json));
    }
    if let Some((folder, report)) = report_folder.zip(report) {
        folder.write(&report.into_files(&runs))?;
    }

    let required = args.require_all || !args.backend.is_empty() || added.is_some();
    for Run { backend, capabilities, .. } in runs.iter().filter(|_| required) {
        if let Err(reason) = capabilities {
            bail!("backend {backend} is unavailable: {reason}");
        }
    }
    let failed = runs.iter().any(|run| run.capabilities.is_ok() && !run.conforms());
    ensure!(
        failed || device.is_none_or(|device| device.has_finished()),
        "the device was lost before the last case"
    );
    if failed && args.report.is_none() && !args.json {
        eprintln!("Add --report DIR to see the pictures.");
    }
    Ok(if failed { Outcome::ComparisonFailed } else { Outcome::Fine })
}

/// Does `run` with a progress bar, and with an observer that fills the report.
fn observed(
    suite: &Suite,
    backend: &str,
    mut report: Option<&mut Report>,
    run: impl FnOnce(&ProgressBar, Observer) -> Result<Run>,
) -> Result<Run> {
    let style = ProgressStyle::with_template("{prefix} {bar:30} {pos}/{len} {msg}")?;
    let bar = ProgressBar::new(suite.cases.len() as u64).with_style(style).with_prefix(backend.to_owned());
    // The bar names the case that is running, which is the one to know if a backend hangs.
    let mut coming = suite.cases.iter().map(|case| case.name.clone());
    bar.set_message(coming.next().unwrap_or_default());
    let run = run(&bar, &mut |case: &Case, verdict: &Verdict, evidence: &Evidence| {
        if let Some(report) = &mut report {
            report.add(backend, case, verdict, evidence);
        }
        bar.inc(1);
        bar.set_message(coming.next().unwrap_or_default());
    });
    bar.finish_and_clear();
    run
}

/// Writes the suite's captures for a device to replay, as `--export` does.
pub fn export_suite(invocation: &Invocation, backend: &str, profile: &str, folder: &Path) -> Result<()> {
    let (suite, _) = Args::default().suite(invocation, Some(profile))?;
    let backend = invocation.registry.open(Some(backend), None)?;
    export::export(&suite, backend.capabilities(), folder, &invocation.files)?;
    Ok(())
}

impl Args {
    /// The cases to run, and the game's packs that some of them draw. Unless profiles are named, those are for the
    /// `usual` one, or without that for all.
    fn suite(&self, invocation: &Invocation, usual: Option<&str>) -> Result<(Suite, Vec<Rc<LazyPack>>)> {
        let Invocation { registry, files, .. } = invocation;
        let (captures, worlds) = captures::partition(&self.files)?;
        self.import.check(&worlds)?;
        let cooks =
            self.files.is_empty() || worlds.iter().any(|path| !matches!(Format::of(path), Ok(Format::Pack)));
        let given = if worlds.is_empty() { "capture" } else { "pack" };
        ensure!(
            cooks || self.profile.is_empty(),
            "--profile cannot change a {given}, which is cooked already"
        );
        let names: Vec<&str> = match &self.profile[..] {
            [] => usual.map_or(PROFILES.into(), |name| vec![name]),
            named => named.iter().map(String::as_str).collect(),
        };
        let profiles = names.iter().map(|name| invocation.profile(name)).collect::<Result<Vec<_>>>()?;

        let mut suite = Suite::standard();
        let mut packs = Vec::new();
        if self.files.is_empty() {
            for (name, profile) in names.iter().zip(profiles) {
                let (cases, pack) = game_frames::cases(invocation, name, &profile)?;
                let repeated = suite.cases.iter().any(|case| cases.iter().any(|new| new.name == case.name));
                ensure!(!repeated, "--profile {name}: another profile has the same name");
                suite.cases.extend(cases);
                packs.push(pack);
            }
        } else {
            suite.cases = captures::cases(&captures, files)?;
            suite.cases.extend(file_frames::cases(&worlds, &profiles, &self.import, invocation)?);
        }
        if let Some(path) = &self.known {
            let name = || path.display().to_string();
            let text = String::from_utf8(files.read(path)?)
                .with_context(|| format!("{}: save it as UTF-8", name()))?;
            for known in KnownFailure::parse_list(&text).with_context(name)? {
                registry.find(&known.backend).with_context(name)?;
                let exists = suite.cases.iter().any(|case| case.name.eq_ignore_ascii_case(&known.case));
                ensure!(exists, "{}: no case is named {:?}", name(), known.case);
                suite.known.push(known);
            }
        }
        for text in &self.filter {
            let matches = suite.cases.iter().any(|case| case.is_named_by(text));
            ensure!(matches, "no case's name contains {text:?}; --list shows them");
        }
        if let Some(name) = &self.resume_after {
            let last = suite.cases.iter().position(|case| case.name.eq_ignore_ascii_case(name.trim()));
            suite
                .cases
                .drain(..=last.with_context(|| format!("no case is named {name:?}; --list shows them"))?);
        }
        if !self.filter.is_empty() {
            suite = suite.filtered(&self.filter);
        }
        Ok((suite, packs))
    }
}

/// One frame of a pack, as a device with `capabilities` gets it.
fn capture(
    launcher: &Launcher,
    pack: Pack,
    frame: &FrameArgs,
    capabilities: &Capabilities,
) -> Result<Capture, Error> {
    let record = || -> Result<Capture> {
        let mut device = Device::new(Recorder::like(capabilities));
        let mut run = launcher.start(pack, frame, &mut device)?;
        let list = run.whole_frame(&mut device)?;
        Ok(device.capture(list)?)
    };
    record().map_err(|error| {
        let cause = error.chain().find_map(|cause| cause.downcast_ref::<Error>()).cloned();
        cause.unwrap_or_else(|| Error::Device(format!("{error:#}")))
    })
}

/// What a report says can be done with the capture of a failure.
fn hint(backend: &str, capture: &Path, from_device: bool) -> Hint {
    // Only the program that was run is sure to have the backend.
    let program = std::env::args_os().next().unwrap_or_default();
    let program = program.to_string_lossy();
    let capture = Path::new(".").join(capture);
    let capture = capture.to_string_lossy();
    let (text, words): (_, &[&str]) = if from_device {
        (
            "The result came from the device, and only the device can draw it again. This lists what it was given:",
            &[&program, "inspect", &capture],
        )
    } else {
        (
            "This draws it on the same backend:",
            &[&program, "replay", &capture, "--backend", backend, "--out", "result.png"],
        )
    };
    Hint { text: text.into(), command: shlex::try_join(words.iter().copied()).unwrap_or_default() }
}
