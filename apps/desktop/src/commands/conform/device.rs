//! The suite on a device at the other end of a link.

use std::cell::RefCell;
use std::fmt;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use grapnel_conformance::{Fault, Observer, Player, Run, Suite};
use grapnel_hal::{Capabilities, Capture, Image};
use grapnel_link::desk::{self, Remote, Transfers};
use grapnel_link::message::Identity;
use indicatif::{HumanBytes, ProgressBar};
use serde_json::{Value, json};

use crate::device::{self, Endpoint};

/// The seconds that a lost device is waited for, unless the command line says otherwise.
const DEFAULT_WAIT: u32 = 90;
/// The time that each call to a lost device is given, and the time between two.
const CALL_TIME: Duration = Duration::from_secs(10);
const CALL_GAP: Duration = Duration::from_millis(250);

/// One run of the suite on one device, over as many connections as it takes.
pub struct DeviceRun {
    endpoint: Endpoint,
    identity: Identity,
    profile: Option<String>,
    wait: Duration,
    /// `None` before the run, and while the device is lost.
    remote: Option<Remote>,
    /// Whether the next capture needs a fresh backend.
    is_spoilt: bool,
    /// What has crossed the connections that are over.
    transfers: Transfers,
    bytes: u64,
    /// The last case that was judged, and how many that followed it were not.
    last_case: String,
    not_run: usize,
}

impl DeviceRun {
    /// Asks the device who it is. Any `backends` that the user has named must be its own.
    pub fn connect(endpoint: Endpoint, backends: &[String], wait: Option<u32>) -> Result<Self> {
        let mut client = endpoint.connect()?;
        let identity = client.identity().clone();
        for name in backends {
            let own = &identity.backend;
            ensure!(name.trim().eq_ignore_ascii_case(own), "--backend {name}: the device's is {own}");
        }
        Ok(Self {
            profile: device::profile_of(&mut client)?,
            wait: Duration::from_secs(wait.unwrap_or(DEFAULT_WAIT).into()),
            endpoint,
            identity,
            remote: None,
            is_spoilt: false,
            transfers: Transfers::default(),
            bytes: 0,
            last_case: String::new(),
            not_run: 0,
        })
    }

    pub fn backend(&self) -> String {
        device::printable(&self.identity.backend)
    }

    /// Whether the device's pack is for the profile of this name.
    pub fn has_profile(&self, name: &str) -> bool {
        self.profile.as_deref() == Some(name)
    }

    pub fn has_finished(&self) -> bool {
        self.not_run == 0
    }

    pub fn run(&mut self, suite: &Suite, bar: &ProgressBar, observer: Observer) -> Result<Run> {
        let remote = Remote::open(self.endpoint.connect()?).context("the device cannot open its backend")?;
        let own = remote.capabilities().clone();
        let adapter = device::describe(&self.identity, &own.adapter);
        self.remote = Some(remote);

        let backend = self.backend();
        let last_case = RefCell::new(String::new());
        let player = &mut DevicePlayer { run: self, last_case: &last_case, bar };
        let run = suite.run_on(
            &backend,
            &Capabilities { adapter, ..own },
            player,
            &mut |case, verdict, evidence| {
                last_case.replace(case.name.clone());
                observer(case, verdict, evidence);
            },
        );
        self.last_case = last_case.into_inner();
        self.not_run = suite.cases.len() - run.verdicts.len();
        self.disconnect();
        Ok(run)
    }

    /// What a report says of the device.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let mut facts = device::facts(&self.identity);
        facts.retain(|&(name, _)| !matches!(name, "backend" | "game"));
        facts.push(("judged by", format!("engine {}", env!("CARGO_PKG_VERSION"))));
        if !self.has_finished() {
            facts.push(("not run", format!("{} cases after {}", self.not_run, self.last_case)));
        }
        facts
    }

    /// The device's log, which has the cause of a crash. A report does without it if the device is gone.
    pub fn log(&self) -> String {
        let client = self.has_finished().then(|| self.endpoint.connect_within(CALL_TIME).ok()).flatten();
        client.and_then(|mut client| client.log(0).ok()).map(|(text, _)| text).unwrap_or_default()
    }

    pub fn to_json(&self) -> Value {
        let Transfers { used, sent, sent_again } = self.transfers;
        let mut object: Value = device::facts(&self.identity).into_iter().collect();
        object["resources"] = json!({ "used": used, "sent": sent, "sent_again": sent_again });
        object["bytes"] = self.bytes.into();
        object["not_run"] = self.not_run.into();
        object
    }

    fn disconnect(&mut self) {
        let Some(remote) = self.remote.take() else { return };
        let Transfers { used, sent, sent_again } = remote.transfers();
        self.transfers.used += used;
        self.transfers.sent += sent;
        self.transfers.sent_again += sent_again;
        self.bytes += remote.client().traffic().iter().sum::<u64>();
    }
}

/// What has crossed the link, and how to go on if the run was cut short.
impl fmt::Display for DeviceRun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Transfers { used, sent, sent_again } = self.transfers;
        write!(f, "{} crossed the link. ", HumanBytes(self.bytes))?;
        write!(f, "Meshes and textures: {used} used, {sent} sent, {sent_again} of them again.")?;
        if !self.has_finished() {
            write!(f, "\nThe device did not come back, so {} cases were not run. ", self.not_run)?;
            write!(f, "Start the game again, and go on with --resume-after {}", self.last_case)?;
        }
        Ok(())
    }
}

struct DevicePlayer<'a> {
    run: &'a mut DeviceRun,
    last_case: &'a RefCell<String>,
    bar: &'a ProgressBar,
}

impl Player for DevicePlayer<'_> {
    fn play(&mut self, capture: &Capture) -> Result<Image, Fault> {
        let run = &mut *self.run;
        let remote = run.remote.as_mut().ok_or_else(|| Fault::Lost("the device is lost".into()))?;
        let reopened = if std::mem::take(&mut run.is_spoilt) { remote.reopen() } else { Ok(()) };
        reopened.and_then(|()| remote.draw(capture)).map_err(|error| match error {
            desk::Error::Exhausted(what) => Fault::Exhausted(device::printable(&what)),
            desk::Error::Failed(cause) => {
                run.is_spoilt = true;
                Fault::Failed(device::printable(&cause))
            }
            error => {
                run.disconnect();
                Fault::Lost(error.to_string())
            }
        })
    }

    fn reset(&mut self) {
        self.run.is_spoilt = true;
    }

    fn make_ready(&mut self) -> bool {
        let DeviceRun { endpoint, remote, wait, .. } = &mut *self.run;
        if remote.is_some() {
            return true;
        }
        self.bar.suspend(|| {
            let case = self.last_case.borrow();
            eprintln!(
                "The device was lost during {case}. Start the game again; waiting {} s.",
                wait.as_secs()
            );
        });
        let deadline = Instant::now() + *wait;
        while let Some(left) = deadline.checked_duration_since(Instant::now()).filter(|_| remote.is_none()) {
            std::thread::sleep(CALL_GAP);
            let client = endpoint.connect_within(left.clamp(CALL_GAP, CALL_TIME));
            *remote = client.ok().and_then(|client| Remote::open(client).ok());
        }
        remote.is_some()
    }
}
