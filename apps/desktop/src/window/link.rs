//! A game in a window as the device at the far end of a link.

use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use grapnel_hal::{Backend, Bytes, Device};
use grapnel_link::message::{Identity, Upload};
use grapnel_link::server::{Port, Server, Shell, System};
use grapnel_link::{Key, desk, tcp};
use grapnel_runtime::{Mode, Program, Runner, Setup, follows_window};
use grapnel_scene::Pack;

use super::WindowArgs;
use super::game_window::GameWindow;
use crate::Invocation;

/// The most bytes in a request, and in the resources that are kept for the desk.
const MOST_REQUEST_BYTES: u32 = 256 << 20;
const MOST_KEPT_BYTES: u32 = 1 << 30;
/// The most time between two polls, since a system may give a hidden window no frames.
pub const LONGEST_WAIT: Duration = Duration::from_millis(16);

/// Opens the link.
#[derive(clap::Args)]
pub struct LinkArgs {
    /// Take the link's commands on this address and no other, such as 127.0.0.1:7417
    #[arg(long, value_name = "ADDRESS", requires = "link_key", value_parser = parse_address)]
    link: Option<SocketAddr>,
    /// The key that a command must have; it is made if the file is missing
    #[arg(long, value_name = "FILE", requires = "link")]
    link_key: Option<PathBuf>,
}

impl LinkArgs {
    pub fn is_given(&self) -> bool {
        self.link.is_some()
    }
}

fn parse_address(text: &str) -> Result<SocketAddr, String> {
    let text = text.trim();
    let without_port = text.parse::<IpAddr>().ok().map(|number| SocketAddr::new(number, tcp::PORT));
    without_port
        .or_else(|| text.to_socket_addrs().ok()?.next())
        .ok_or_else(|| format!("expected an address of this machine, such as 127.0.0.1:{}", tcp::PORT))
}

pub struct Link<'a> {
    /// Until the window has opened, and its backend is known.
    bound: Option<(tcp::Socket, Key)>,
    server: Option<Server>,
    state: State<'a>,
}

/// What lasts from one poll to the next.
struct State<'a> {
    invocation: &'a Invocation<'a>,
    like: Option<&'a str>,
    /// What the desk draws on. The player's game waits meanwhile, on the window's own device.
    device: Option<Device<Box<dyn Backend>>>,
    /// The desk's unattended run.
    run: Option<Runner>,
    upload: Vec<u8>,
}

impl<'a> Link<'a> {
    /// Takes the address and the key, if the link is asked for.
    pub fn bind(invocation: &'a Invocation<'a>, args: &'a WindowArgs) -> Result<Option<Self>> {
        let LinkArgs { link: Some(address), link_key: Some(path) } = &args.link else { return Ok(None) };
        let socket = tcp::Socket::bind(*address).with_context(|| format!("cannot listen on {address}"))?;
        let key = Key::read_or_make(path).with_context(|| path.display().to_string())?;
        let like = args.backend.like.as_deref();
        let state = State { invocation, like, device: None, run: None, upload: Vec::new() };
        Ok(Some(Self { bound: Some((socket, key)), server: None, state }))
    }

    /// Does what the desk has asked, and says whether it has put the game aside.
    pub fn serve(&mut self, window: &mut GameWindow, program: Program) -> bool {
        if let Some((socket, key)) = self.bound.take() {
            eprintln!("The link is open at {}", socket.address());
            self.server = Some(Server::new(self.port(socket, window), key));
        }
        let Some(server) = &mut self.server else { return false };
        server.take_log(&mut window.runner);
        server.poll(&mut WindowShell { state: &mut self.state, window, program });
        server.has_screen()
    }

    fn port(&self, socket: tcp::Socket, window: &GameWindow) -> Port {
        use std::env::consts::{ARCH, OS};
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);

        let game = self.state.invocation.game;
        let origin = game.origin();
        let kernel = std::fs::read_to_string("/proc/sys/kernel/osrelease").unwrap_or_default();
        Port {
            listener: Box::new(socket),
            seed: desk::random(),
            identity: Identity {
                model: format!("{ARCH} desktop"),
                firmware: format!("{OS} {kernel}").trim().into(),
                backend: window.presenter.name().into(),
                game: game.id().into(),
                build: format!("{} {}, engine {}", origin.package, origin.version, env!("CARGO_PKG_VERSION")),
                most_request_bytes: MOST_REQUEST_BYTES,
                most_kept_bytes: MOST_KEPT_BYTES,
            },
            system: System {
                microseconds: || START.elapsed().as_micros() as u32,
                pause: || std::thread::sleep(Duration::from_millis(1)),
                display_wait: || 0,
                memory: resident_bytes,
                is_pipelined: false,
            },
        }
    }
}

/// This program's memory, where the system has Linux's `/proc`.
fn resident_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.split_once("VmRSS:")?.1.split_whitespace().next()?;
    Some(kibibytes.parse::<u64>().ok()? << 10)
}

/// The window as the server sees it.
struct WindowShell<'a, 'b> {
    state: &'b mut State<'a>,
    window: &'b mut GameWindow,
    program: Program,
}

impl Shell for WindowShell<'_, '_> {
    fn game(&mut self) -> Result<(&mut Runner, &mut Device)> {
        match (&mut self.state.run, &mut self.state.device) {
            (_, None) => Ok((&mut self.window.runner, self.window.presenter.device())),
            (Some(run), Some(device)) => Ok((run, device)),
            (None, Some(_)) => bail!("the game has been put aside"),
        }
    }

    fn start_run(&mut self, mode: Mode, options: Vec<(String, String)>) -> Result<()> {
        self.open_backend()?;
        let pack = self.window.runner.shell_pack().clone();
        let keyboard = follows_window(&pack);
        let options = [self.state.invocation.options.clone(), options].concat();
        let setup =
            Setup { mode, keyboard, can_quit: keyboard, options, keeps_log: true, ..Setup::default() };
        self.state.run = Some(Runner::new(self.program, pack, self.device()?, setup)?);
        Ok(())
    }

    fn open_backend(&mut self) -> Result<()> {
        self.resume()?;
        self.window.runner.suspend(self.window.presenter.device())?;
        let backend =
            self.state.invocation.registry.open(Some(self.window.presenter.name()), self.state.like)?;
        self.state.device = Some(Device::new(backend));
        Ok(())
    }

    fn device(&mut self) -> Result<&mut Device> {
        Ok(self.state.device.as_mut().context("the backend is not open")?)
    }

    fn resume(&mut self) -> Result<()> {
        self.state.run = None;
        self.state.device = None;
        Ok(())
    }

    fn read_pack(&mut self, offset: usize, bytes: &mut [u8]) -> Result<()> {
        let pack = self.window.runner.shell_pack().bytes();
        bytes.copy_from_slice(&pack.get(offset..offset + bytes.len()).context("the pack is shorter")?);
        Ok(())
    }

    fn start_upload(&mut self, upload: Upload, _: usize) -> Result<()> {
        self.abandon_upload();
        ensure!(upload == Upload::Pack, "a desktop takes packs, and no programs");
        Ok(())
    }

    fn continue_upload(&mut self, bytes: &[u8]) -> Result<()> {
        self.state.upload.extend_from_slice(bytes);
        Ok(())
    }

    /// The pack stays in memory, so the link writes no file on a desktop.
    fn finish_upload(&mut self) -> Result<()> {
        let pack = Pack::open(Bytes::copy_of(&std::mem::take(&mut self.state.upload)))?;
        self.window.runner.change_pack(pack, None, self.window.presenter.device())?;
        self.window.runner.notify("Reloaded");
        Ok(())
    }

    fn abandon_upload(&mut self) {
        self.state.upload = Vec::new();
    }
}
