//! Stops the game and starts it again, as the desk asks.

use alloc::{format, string::String, string::ToString, vec::Vec};

use grapnel_hal::{Bytes, Device};
use grapnel_link::message::Upload;
use grapnel_link::server::Shell;
use grapnel_runtime::anyhow::{Context, anyhow, bail};
use grapnel_runtime::audio::Mixer;
use grapnel_runtime::{Error, Mode, Program, Result, Runner, Setup};
use grapnel_scene::Pack;

use super::ProgramFile;
use super::pushed::{self, PushedPack, Receiver};
use crate::failure::{self, Page};
use crate::files::{File, Folder};
use crate::screenshot::can_allocate;
use crate::session::{player_setup, start_game};
use crate::unattended::Script;
use crate::{PACK, Platform, Session, pack};

/// The most milliseconds that the speaker is given to let go of a pack's sounds.
const SOUND_PATIENCE: u32 = 500;

/// Whatever is on the screen, and what lasts from one start of the game to the next.
pub struct Stage<P: Platform> {
    program: Program,
    pub session: Option<Session<P>>,
    /// The GPU while there is no session, if it is open.
    device: Option<Device<P::Backend>>,
    /// Likewise the mixer. A speaker is started only once.
    mixer: Option<Mixer>,
    /// Why there is no session, if that is not the desk's doing.
    failure: Option<String>,
    pub unlogged_failure: Option<String>,
    pub pushed: PushedPack,
    receiver: Option<Receiver<P::Folder>>,
    pub pause: fn(),
    pub keeps_backend: bool,
    pub program_file: Option<ProgramFile>,
}

impl<P: Platform> Stage<P> {
    pub fn new(program: Program) -> Self {
        Self {
            program,
            session: None,
            device: None,
            mixer: None,
            failure: None,
            unlogged_failure: None,
            pushed: PushedPack::NONE,
            receiver: None,
            pause: || (),
            keeps_backend: false,
            program_file: None,
        }
    }

    /// Starts the player's game for the first time: on the pack that was last pushed, or failing that the package's.
    pub fn start(&mut self, platform: &mut P, script: Option<Script<P>>) -> Result<()> {
        self.pushed = PushedPack::find(&platform.folders());
        let pack = match self.load(platform, self.pushed) {
            Err(_) if self.pushed.name().is_some() => {
                self.pushed = PushedPack::NONE;
                self.load(platform, self.pushed)
            }
            loaded => loaded,
        };
        let setup = player_setup(platform, script.as_ref());
        self.launch(platform, pack?, setup, script)
    }

    /// Ends the game, and says why on the screen and in the logs.
    pub fn fail(&mut self, platform: &mut P, cause: &Error) {
        self.clear(platform);
        let page = Page {
            info: &self.program.info,
            folders: &platform.folders(),
            cause,
            way_out: "The link is still open.",
        };
        failure::write_log(&page, &page.folders.data);
        platform.show(format_args!("{page}"));
        self.failure = Some(format!("the game has stopped: {cause:#}"));
        self.unlogged_failure = self.failure.clone();
    }

    pub fn device(&mut self) -> Option<&mut Device<P::Backend>> {
        self.session.as_mut().map(|session| &mut session.device).or(self.device.as_mut())
    }

    /// Ends the game, if there is one, and returns its pack. The GPU is closed if it can be opened again, since a
    /// backend keeps spare memory that would count against the next game.
    fn stop(&mut self) -> Option<Pack> {
        let Session { mut runner, mut device, .. } = self.session.take()?;
        let pack = runner.shell_pack().clone();
        // The game is ending whatever these say, and the next call on a broken device says so too.
        _ = runner.suspend(&mut device);
        self.mixer = runner.close(&mut device).ok();
        _ = device.destroy_all().and_then(|()| device.finish());
        self.device = Some(device).filter(|_| self.keeps_backend);
        Some(pack)
    }

    /// Ends the game, and frees all the memory that it can: a console has no room for two packs.
    fn clear(&mut self, platform: &mut P) {
        let bytes = self.stop().map(|pack| pack.bytes().clone());
        if self.keeps_backend {
            _ = self.device.as_mut().map(|device| device.destroy_all().and_then(|()| device.finish()));
        } else {
            self.device = None;
        }
        let Some(mut bytes) = bytes else { return };
        // Voices that are fading out still share the pack's memory.
        for _ in 0..SOUND_PATIENCE {
            if bytes.get_mut().is_some() {
                break;
            }
            if let Some(mixer) = &mut self.mixer {
                mixer.tick();
                mixer.pump();
            }
            platform.fill_sound();
            (self.pause)();
        }
    }

    fn load(&self, platform: &mut P, pushed: PushedPack) -> Result<Pack> {
        let file = pushed.open(&platform.folders())?;
        // The screen is the GPU's while that is open.
        let title = (self.session.is_none() && self.device.is_none()).then_some(self.program.info.title);
        pack::load(platform, file, title).context(pushed.name().unwrap_or(PACK))
    }

    fn open_device(&mut self, platform: &mut P) -> Result<&mut Device<P::Backend>> {
        let device = match self.device.take() {
            Some(device) => device,
            None => Device::new(platform.open_backend()?),
        };
        Ok(self.device.insert(device))
    }

    fn launch(
        &mut self,
        platform: &mut P,
        pack: Pack,
        setup: Setup,
        script: Option<Script<P>>,
    ) -> Result<()> {
        let setup = Setup { mixer: self.mixer.take(), keeps_log: true, ..setup };
        let program = self.program;
        platform.stream_from(self.pushed.name());
        let device = self.open_device(platform)?;
        let runner = start_game(program, platform, pack, device, setup, script.as_ref())?;
        self.session = self.device.take().map(|device| Session::new(runner, device, script));
        self.failure = None;
        Ok(())
    }

    /// Starts the game anew, on the pack that it has or else on one that is read again.
    fn restart(&mut self, platform: &mut P, setup: Setup) -> Result<()> {
        let pack = self.stop().map(Ok).unwrap_or_else(|| {
            self.clear(platform);
            self.load(platform, self.pushed)
        });
        pack.and_then(|pack| self.launch(platform, pack, setup, None))
    }

    fn resume(&mut self, platform: &mut P) -> Result<()> {
        let setup = player_setup(platform, None);
        self.restart(platform, setup).inspect_err(|cause| self.fail(platform, cause))
    }

    /// Takes up a pack that has just arrived. After an error the game is on the old one.
    fn change_pack(&mut self, platform: &mut P, new: PushedPack) -> Result<()> {
        let old = self.pushed;
        // With room for both packs, the game goes on from where it is.
        let len = new.open(&platform.folders())?.size()?;
        let beside =
            (self.session.is_some() && can_allocate(len.saturating_mul(2))).then(|| self.load(platform, new));
        if let (Some(Ok(pack)), Some(Session { runner, device, .. })) = (beside, &mut self.session) {
            platform.stream_from(new.name());
            let streaming = platform.streaming(&pack);
            runner.change_pack(pack, streaming, device).inspect_err(|_| platform.stream_from(old.name()))?;
            self.pushed = new;
            return Ok(());
        }
        self.clear(platform);
        self.pushed = new;
        let setup = player_setup(platform, None);
        self.restart(platform, setup).inspect_err(|_| {
            self.pushed = old;
            _ = self.resume(platform);
        })
    }
}

/// The stage as the server sees it.
pub struct WithPlatform<'a, P: Platform> {
    pub stage: &'a mut Stage<P>,
    pub platform: &'a mut P,
}

impl<P: Platform> Shell for WithPlatform<'_, P> {
    fn game(&mut self) -> Result<(&mut Runner, &mut Device)> {
        match &mut self.stage.session {
            Some(Session { runner, device, .. }) => Ok((runner, device)),
            None => Err(anyhow!(self.stage.failure.as_deref().unwrap_or("no game is running").to_string())),
        }
    }

    fn start_run(&mut self, mode: Mode, options: Vec<(String, String)>) -> Result<()> {
        self.stage.restart(self.platform, Setup { mode, options, ..Setup::default() })
    }

    fn open_backend(&mut self) -> Result<()> {
        self.stage.clear(self.platform);
        self.stage.open_device(self.platform).map(drop)
    }

    fn device(&mut self) -> Result<&mut Device> {
        Ok(self.stage.device().context("the GPU is not open")?)
    }

    fn resume(&mut self) -> Result<()> {
        self.stage.resume(self.platform)
    }

    fn read_pack(&mut self, offset: usize, bytes: &mut [u8]) -> Result<()> {
        if let Some(session) = &self.stage.session
            && let Some(loaded) =
                session.runner.shell_pack().bytes().get(offset..offset.saturating_add(bytes.len()))
        {
            bytes.copy_from_slice(&loaded);
            return Ok(());
        }
        Ok(self.stage.pushed.open(&self.platform.folders())?.read_at(offset, bytes)?)
    }

    fn start_upload(&mut self, upload: Upload, _: usize) -> Result<()> {
        self.abandon_upload();
        let folder = self.platform.folders().data;
        self.stage.receiver = Some(match (upload, &self.stage.program_file) {
            (Upload::Pack, _) => Receiver::for_pack(folder, self.stage.pushed.next())?,
            (Upload::Program, Some(program)) => Receiver::for_program(folder, program)?,
            (Upload::Program, None) => {
                bail!("this system does not let a game replace its program; install the package")
            }
        });
        Ok(())
    }

    fn continue_upload(&mut self, bytes: &[u8]) -> Result<()> {
        self.stage.receiver.as_mut().context("no file was begun")?.write(bytes)
    }

    fn finish_upload(&mut self) -> Result<()> {
        let Self { stage, platform } = self;
        let folders = platform.folders();
        let words = match (stage.receiver.take().context("no file was begun")?.close()?, &stage.program_file)
        {
            (Upload::Program, Some(program)) => {
                pushed::replace_program(&folders.data, program)?;
                "The new program runs from the next start"
            }
            _ => {
                let (old, new) = (stage.pushed, stage.pushed.next());
                stage.change_pack(platform, new).inspect_err(|_| new.remove(&folders.data))?;
                new.remember(&folders).context("the new pack is in use, but only until the game ends")?;
                old.remove(&folders.data);
                "Reloaded"
            }
        };
        if let Some(session) = &mut stage.session {
            session.runner.notify(words);
        }
        Ok(())
    }

    fn abandon_upload(&mut self) {
        if let Some(receiver) = self.stage.receiver.take() {
            receiver.abandon();
        }
    }

    fn shader(&mut self, name: &str) -> Result<Bytes> {
        let folders = self.platform.folders();
        let path = format!("shaders/{name}");
        folders.program.read(&path).or_else(|_| folders.data.read(&path)).context(path)
    }
}
