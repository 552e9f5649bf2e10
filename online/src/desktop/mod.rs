//! The desktop's platform. Requests, the socket and each peer connection have threads of their own, so the game never
//! waits, and a panic in a library that reads the network ends only that connection.

mod address;
mod requests;
mod rtc;
mod secrets;
mod socket;
mod stun;

use std::boxed::Box;
use std::collections::HashMap;
use std::net::IpAddr;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::string::String;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use grapnel_runtime::Host;

use self::address::Address;
use self::requests::Requests;
use crate::Error;
use crate::platform::{CONNECTION_LOST, Command, Frame, Handle, Inbox, Platform, Report, Secret};

/// The most messages that wait for a connection's thread. Packets beyond these are dropped.
const MOST_WAITING: usize = 1024;

/// Says where to play online.
#[derive(clap::Args)]
#[group(id = "online")]
pub struct Options {
    /// The address of a grapnel-server, such as https://example.org
    #[arg(long, value_name = "URL", value_parser = check_address)]
    server: Option<String>,
    /// A lobby to join: its link, or its code on the server
    #[arg(long, value_name = "LINK")]
    join: Option<String>,
    /// Reach other players only through the server, so that they do not learn this machine's IP address
    #[arg(long)]
    relay: bool,
}

fn check_address(text: &str) -> Result<String, Error> {
    Address::parse(text).map(|_| text.into())
}

pub fn option(host: &Host, name: &str) -> Option<String> {
    host.option(name)
}

/// The window has no clipboard.
pub fn share(_link: &str) -> bool {
    false
}

pub fn platform(server: Option<&str>) -> Result<Box<dyn Platform>, Error> {
    let advice = "No server is named. Start the game with --server and its address.";
    let address = Address::parse(server.ok_or_else(|| Error::new(crate::ErrorKind::Unavailable, advice))?)?;
    let started = Instant::now();
    let state = State { inbox: Inbox::default(), polled_at: started, local_ip: None, idle_socket: None };
    let shared = Shared(Arc::new(Mutex::new(state)));
    Ok(Box::new(Desktop { address, shared, started, requests: None, socket: None, directs: HashMap::new() }))
}

struct State {
    inbox: Inbox,
    polled_at: Instant,
    /// This machine's address on the interface that reaches the server.
    local_ip: Option<IpAddr>,
    /// The socket that is to close if the game stops polling.
    idle_socket: Option<Handle>,
}

/// What the threads share with the game.
#[derive(Clone)]
struct Shared(Arc<Mutex<State>>);

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn report(&self, report: Report) -> bool {
        self.lock().inbox.push(report)
    }

    /// Runs a connection on a new thread, and reports its end. `failure` stands for that after a panic.
    fn spawn(
        &self,
        failure: impl Fn() -> Report + Clone + Send + 'static,
        run: impl FnOnce(&Self) -> Option<Report> + Send + 'static,
    ) {
        let shared = self.clone();
        let fail = failure.clone();
        let thread = std::thread::Builder::new().name("online".into()).spawn(move || {
            let end = catch_unwind(AssertUnwindSafe(|| run(&shared)));
            shared.report(end.ok().flatten().unwrap_or_else(fail));
        });
        if thread.is_err() {
            self.report(failure());
        }
    }
}

struct Desktop {
    address: Address,
    shared: Shared,
    started: Instant,
    requests: Option<Requests>,
    socket: Option<(Handle, SyncSender<Frame>)>,
    directs: HashMap<Handle, rtc::Connection>,
}

impl Desktop {
    fn tell_direct(&self, handle: Handle, input: rtc::Input) {
        if let Some(connection) = self.directs.get(&handle) {
            connection.tell(input);
        }
    }

    fn send_frame(&mut self, handle: Handle, frame: Frame) {
        let Some((_, frames)) = self.socket.as_ref().filter(|(own, _)| *own == handle) else { return };
        let is_for_server = matches!(frame, Frame::Text(_));
        if frames.try_send(frame).is_err() && is_for_server {
            self.socket = None;
        }
    }
}

impl Platform for Desktop {
    fn now(&self) -> u64 {
        self.started.elapsed().as_millis() as u64
    }

    fn random(&mut self) -> u32 {
        getrandom::u32().expect("the system has random numbers")
    }

    fn site(&self) -> &str {
        &self.address.site
    }

    fn run(&mut self, command: Command) {
        match command {
            Command::Request(handle, _) if !self.address.is_private() => {
                self.shared.report(Report::Response(handle, Err(Error::insecure())));
            }
            Command::Request(handle, request) => {
                self.requests.get_or_insert_with(|| Requests::new(&self.address)).send(
                    &self.shared,
                    handle,
                    request,
                );
            }
            Command::OpenSocket(handle) => {
                let (sender, frames) = sync_channel(MOST_WAITING);
                self.socket = Some((handle, sender));
                let address = self.address.clone();
                let lost = move || Report::SocketClosed(handle, CONNECTION_LOST);
                self.shared.spawn(lost, move |shared| socket::run(shared, &address, handle, &frames));
            }
            Command::SendFrame(handle, frame) => self.send_frame(handle, frame),
            Command::CloseWhenIdle(handle) => self.shared.lock().idle_socket = Some(handle),
            Command::OpenDirect { handle, ice_servers, offer } => {
                self.directs.insert(handle, rtc::Connection::open(&self.shared, handle, ice_servers, offer));
            }
            Command::AcceptAnswer(handle, answer) => self.tell_direct(handle, rtc::Input::Answer(answer)),
            Command::AddCandidate(handle, text) => self.tell_direct(handle, rtc::Input::Candidate(text)),
            Command::SendDirect(handle, channel, bytes) => {
                self.tell_direct(handle, rtc::Input::Send(channel, bytes))
            }
            Command::Close(handle) => {
                self.socket.take_if(|(own, _)| *own == handle);
                self.directs.remove(&handle);
            }
        }
    }

    fn next_report(&mut self) -> Option<Report> {
        let mut state = self.shared.lock();
        state.polled_at = Instant::now();
        state.inbox.pop()
    }

    /// Two games on one desktop would share a ticket's file, so a ticket is not kept.
    fn load(&mut self, secret: Secret) -> Option<String> {
        (secret == Secret::Session).then(|| secrets::read(&self.address))?
    }

    fn store(&mut self, secret: Secret, value: Option<&str>) {
        if secret == Secret::Session
            && let Err(error) = secrets::write(&self.address, value)
        {
            std::eprintln!("warning: cannot remember who is signed in: {error}");
        }
    }
}
