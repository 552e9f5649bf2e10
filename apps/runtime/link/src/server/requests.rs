//! What each request does.

use alloc::string::ToString;
use alloc::{boxed::Box, collections::VecDeque, format, vec, vec::Vec};

use grapnel_runtime::anyhow::{Context, Error, bail, ensure};
use grapnel_runtime::hal::glam::Vec2;
use grapnel_runtime::hal::{Color, CommandList, Device, Features};
use grapnel_runtime::scene::pack::Header;
use grapnel_runtime::{Button, Controls, Mode, PADS, Page, Preset, Result, Runner, Stick, Value};

use super::kept::Kept;
use super::log::Log;
use super::transfer::Transfer;
use super::{Shell, System, measure};
use crate::message::{Declaration, Input, MOST_FRAMES, MOST_TICKS, Reply, Request, Run, View};

/// A shell reports its own pad as the first in every frame, which would undo the desk's presses.
const PAD: usize = PADS - 1;
/// The id of the desk's finger.
const FINGER: u64 = u64::MAX - 1;

/// What the peers have asked for, and is still in force.
pub struct Service {
    pub log: Log,
    system: System,
    most_kept_bytes: usize,
    /// The peer that has the screen, and what for.
    holder: Option<(u32, Hold)>,
    /// The peer that is sending a file, and that file.
    transfer: Option<(u32, Box<Transfer>)>,
    /// The peer that last stood in for the player.
    player: Option<u32>,
    steering: Steering,
}

enum Hold {
    Run { is_warm: bool },
    Backend(Kept),
}

/// What outlasts a connection, and is set again whenever the game starts anew.
#[derive(Clone, Copy, Default)]
struct Steering {
    autopilot: bool,
    view: Option<View>,
    look: Option<Preset>,
}

impl Service {
    pub fn new(system: System, most_kept_bytes: usize) -> Self {
        let steering = Steering::default();
        Self {
            log: Log::new(),
            system,
            most_kept_bytes,
            holder: None,
            transfer: None,
            player: None,
            steering,
        }
    }

    pub fn has_screen(&self) -> bool {
        self.holder.is_some()
    }

    /// Undoes all that lasts only as long as a peer's connection.
    pub fn forget_peer(&mut self, peer: u32, shell: &mut dyn Shell) {
        if self.transfer.take_if(|(id, _)| *id == peer).is_some() {
            shell.abandon_upload();
        }
        if self.player.take_if(|id| *id == peer).is_some()
            && let Ok((runner, _)) = shell.game()
        {
            runner.controls().release_all();
        }
        if self.holder.as_ref().is_some_and(|(id, _)| *id == peer) {
            self.holder = None;
            if let Err(error) = shell.resume().and_then(|()| self.steer(shell)) {
                self.log.write(&format!("The game could not go on: {error:#}"));
            }
        }
    }

    /// Returns the last reply. Any that come before it go in `replies`.
    pub fn carry_out(
        &mut self,
        peer: u32,
        request: Request,
        shell: &mut dyn Shell,
        replies: &mut VecDeque<Reply>,
    ) -> Result<Reply> {
        match request {
            Request::KeepAlive | Request::Check => {}
            Request::Status => return Ok(self.status(shell)),
            Request::Log(start) => return Ok(self.log.since(start)),
            Request::Input(input) => {
                report(self.free_game(shell)?.0.controls(), input)?;
                self.player = Some(peer);
            }
            Request::Autopilot(is_on) => {
                let (runner, device) = self.free_game(shell)?;
                runner.set_autopilot(device, is_on)?;
                self.steering.autopilot = is_on;
            }
            Request::View(view) => {
                self.free_game(shell)?.0.set_view(view.map(Into::into));
                self.steering.view = view;
            }
            Request::Look(look) => {
                self.free_game(shell)?.0.set_look(look);
                self.steering.look = Some(look);
            }
            Request::Shot => {
                let (list, device) = self.whole_frame(peer, shell)?;
                device.submit(list)?;
                return Ok(Reply::Picture(device.picture(list.passes().map(|pass| pass.target.screen))?));
            }
            Request::Capture => {
                let (list, device) = self.whole_frame(peer, shell)?;
                replies.extend(device.capture(list)?.steps.into_iter().map(Reply::Step));
            }
            Request::Shader(name) => {
                ensure!(is_shader_name(&name), "that is not the name of a compiled shader");
                return Ok(Reply::File(shell.shader(&name)?));
            }

            Request::StartRun(run) => self.start_run(peer, run, shell)?,
            Request::Advance(ticks) => {
                ensure!(ticks <= MOST_TICKS, "a request may run at most {MOST_TICKS} ticks");
                self.run(peer)?;
                let (runner, device) = shell.game()?;
                measure::advance(runner, device, ticks)?;
                self.log.take_from(runner);
            }
            Request::Measure { frames, every } => return self.measure(peer, frames, every, shell),

            Request::OpenBackend => {
                if self.kept(peer).is_err() {
                    self.holder = Some((peer, Hold::Backend(Kept::default())));
                }
                shell.open_backend()?;
                return Ok(Reply::Capabilities(Declaration::of(shell.device()?.capabilities())));
            }
            Request::Keep(number, resource) => {
                let limit = self.most_kept_bytes;
                self.kept(peer)?.insert(number, resource, limit)?;
            }
            Request::Forget(numbers) => {
                let kept = self.kept(peer)?;
                for number in numbers {
                    kept.remove(number);
                }
            }
            Request::Draw(calls) => {
                let capture = self.kept(peer)?.capture(calls)?;
                return Ok(Reply::Picture(capture.draw(shell.device()?)?));
            }

            Request::Sections => {
                let sections = shell.game().map(|(runner, _)| runner.shell_pack().index().sections.clone());
                return Ok(Reply::Sections(sections.unwrap_or_default()));
            }
            Request::StartUpload(upload, len) => {
                self.check_free()?;
                let transfer = Transfer::new(len)?;
                self.transfer = None;
                shell.start_upload(upload, len as usize)?;
                self.transfer = Some((peer, Box::new(transfer)));
            }
            Request::UploadPart(bytes) => {
                self.continue_upload(peer, shell, |transfer, shell| transfer.append(&bytes, shell))?;
            }
            Request::UploadCopy { offset, len } => {
                self.continue_upload(peer, shell, |transfer, shell| transfer.copy(offset, len, shell))?;
            }
            Request::FinishUpload(hash) => return self.finish_upload(peer, hash, shell),
        }
        Ok(Reply::Done)
    }

    fn check_free(&self) -> Result<()> {
        ensure!(self.holder.is_none(), "another command is running the suite or the bench on the device");
        Ok(())
    }

    /// The player's game.
    fn free_game<'a>(&self, shell: &'a mut dyn Shell) -> Result<(&'a mut Runner, &'a mut Device)> {
        self.check_free()?;
        shell.game()
    }

    fn steer(&self, shell: &mut dyn Shell) -> Result<()> {
        let Ok((runner, device)) = shell.game() else { return Ok(()) };
        runner.set_view(self.steering.view.map(Into::into));
        if let Some(look) = self.steering.look {
            runner.set_look(look);
        }
        if self.steering.autopilot { runner.set_autopilot(device, true) } else { Ok(()) }
    }

    fn status(&self, shell: &mut dyn Shell) -> Reply {
        let doing = match self.holder {
            Some((_, Hold::Run { .. })) => "an unattended run",
            Some((_, Hold::Backend(_))) => "drawing captures",
            None => "playing",
        };
        let mut values = vec![("state", Value::from(doing))];
        match shell.game() {
            Ok((runner, device)) => {
                values.push(("adapter", device.capabilities().adapter.as_str().into()));
                let pack = runner.shell_pack();
                values.push(("profile", pack.text("profile").unwrap_or_default().into()));
                // The header holds a checksum of every section's.
                values.push((
                    "pack",
                    Value::Text(format!("{:08x}", crc32fast::hash(&pack.bytes()[..Header::LEN]))),
                ));
                let limit = pack.tuning().limit;
                values
                    .extend([("most_triangles", limit.triangles.into()), ("most_draws", limit.draws.into())]);
                values.push(("page", runner.page().name().into()));
                values.push(("look", runner.look().name().into()));
                values.push(("autopilot", runner.is_on_autopilot().into()));
                values.push(("fixed_view", self.steering.view.is_some().into()));
                values.extend(runner.status());
            }
            Err(cause) if self.holder.is_none() => values[0].1 = Value::Text(format!("{cause:#}")),
            Err(_) => {}
        }
        values.extend((self.system.memory)().map(|bytes| ("memory", Value::Integer(bytes as i64))));
        let in_json = |(name, value): (&str, Value)| {
            (name.to_string(), serde_json::to_string(&value).unwrap_or_default())
        };
        Reply::Status(values.into_iter().map(in_json).collect())
    }

    /// The frame of the player's game or of this peer's run, with every screen in it.
    fn whole_frame<'a>(
        &mut self,
        peer: u32,
        shell: &'a mut dyn Shell,
    ) -> Result<(&'a CommandList, &'a mut Device)> {
        let is_run = self.run(peer).is_ok();
        let (runner, device) = if is_run { shell.game()? } else { self.free_game(shell)? };
        // A failed allocation would end the game. Two pictures' worth also covers a copy of the list.
        let mut room = Vec::<Color>::new();
        let has_room = room.try_reserve_exact(2 * runner.screens().0.area()).is_ok();
        drop(core::hint::black_box(room));
        ensure!(has_room, "the device has too little memory for a picture");
        if is_run {
            runner.catch_up(device, self.system.pause)?;
        }
        Ok((runner.draw_all(device)?, device))
    }

    fn start_run(&mut self, peer: u32, run: Run, shell: &mut dyn Shell) -> Result<()> {
        let page = run.page.map(|name| name.parse::<Page>()).transpose().map_err(Error::msg)?;
        // The newest command wins, since the last may have been interrupted and not yet have timed out.
        self.holder = Some((peer, Hold::Run { is_warm: false }));
        shell.start_run(Mode::Unattended { view: run.view.map(Into::into), page }, run.options)?;
        let (runner, device) = shell.game()?;
        let has_stereo = device.capabilities().features.contains(Features::STEREO);
        ensure!(has_stereo || !run.stereo, "the device's backend has no stereo");
        runner.set_look(run.look);
        runner.set_stereo(run.stereo.into());
        Ok(())
    }

    /// Whether this peer's run has been warmed up.
    fn run(&mut self, peer: u32) -> Result<&mut bool> {
        match &mut self.holder {
            Some((id, Hold::Run { is_warm })) if *id == peer => Ok(is_warm),
            _ => bail!("another command has taken over the device"),
        }
    }

    fn measure(&mut self, peer: u32, frames: u32, every: u32, shell: &mut dyn Shell) -> Result<Reply> {
        ensure!(
            frames <= MOST_FRAMES && (1..=MOST_TICKS).contains(&frames.saturating_mul(every)),
            "a request may measure from 1 to {MOST_FRAMES} frames, over at most {MOST_TICKS} ticks"
        );
        let was_warm = core::mem::replace(self.run(peer)?, true);
        let (runner, device) = shell.game()?;
        if !was_warm {
            measure::warm_up(runner, device, self.system)?;
        }
        let samples = measure::frames(runner, device, self.system, frames, every);
        self.log.take_from(runner);
        samples.map(Reply::Samples)
    }

    fn kept(&mut self, peer: u32) -> Result<&mut Kept> {
        match &mut self.holder {
            Some((id, Hold::Backend(kept))) if *id == peer => Ok(kept),
            _ => bail!("another command has taken over the device"),
        }
    }

    /// Adds to this peer's file, which is given up after an error.
    fn continue_upload(
        &mut self,
        peer: u32,
        shell: &mut dyn Shell,
        add: impl FnOnce(&mut Transfer, &mut dyn Shell) -> Result<()>,
    ) -> Result<()> {
        let mut transfer = self.take_transfer(peer)?;
        add(&mut transfer, shell).inspect_err(|_| shell.abandon_upload())?;
        self.transfer = Some((peer, transfer));
        Ok(())
    }

    fn finish_upload(&mut self, peer: u32, hash: [u8; 32], shell: &mut dyn Shell) -> Result<Reply> {
        if !self.take_transfer(peer)?.matches(hash) {
            shell.abandon_upload();
            return Ok(Reply::Mismatch);
        }
        self.check_free().inspect_err(|_| shell.abandon_upload())?;
        let outcome = shell.finish_upload();
        // Even after an error, the game may have started anew on its old pack.
        outcome.and(self.steer(shell)).map(|()| Reply::Done)
    }

    fn take_transfer(&mut self, peer: u32) -> Result<Box<Transfer>> {
        let own = self.transfer.take_if(|(id, _)| *id == peer);
        Ok(own.context("another command has begun to send a file")?.1)
    }
}

fn report(controls: &mut Controls, input: Input) -> Result<()> {
    match input {
        Input::Button(code, is_down) => {
            controls.set_on(PAD, Button::from_code(&code).context("there is no such button")?, is_down);
        }
        Input::Sticks(tilts) => {
            for (stick, tilt) in [Stick::Left, Stick::Right].into_iter().zip(tilts) {
                controls.tilt_on(PAD, stick, tilt.clamp(Vec2::NEG_ONE, Vec2::ONE));
            }
        }
        Input::Finger(Some((screen, at))) => controls.touch(FINGER, screen, at),
        Input::Finger(None) => controls.lift(FINGER),
    }
    Ok(())
}

/// Whether a name is of one file with a shader's extension, and so leads neither out of a folder nor to a key or a save.
fn is_shader_name(name: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    name.strip_suffix(".gxp").is_some_and(|stem| stem.len() <= 64 && stem.bytes().all(is_plain))
}
