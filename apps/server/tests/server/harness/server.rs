//! The program under test.

use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::process::{Child, Command, Stdio};

use tempfile::NamedTempFile;

use super::{Client, Store};

/// Is killed when it is dropped.
pub struct Server {
    pub address: SocketAddr,
    pub process: Child,
    log: NamedTempFile,
}

pub fn command(database: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_grapnel-server"));
    command.args(["--listen", "127.0.0.1:0"]).args(arguments);
    command.env("GRAPNEL_DATABASE", database).env_remove("GRAPNEL_TURN_SECRET");
    command
}

impl Server {
    pub fn start(store: &Store, arguments: &[&str]) -> Self {
        Self::spawn(&mut command(&store.location, arguments))
    }

    pub fn spawn(command: &mut Command) -> Self {
        let log = NamedTempFile::new().unwrap();
        let mut process = command.stdout(Stdio::piped()).stderr(log.reopen().unwrap()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let address = line.strip_prefix("Listening at http://").and_then(|rest| rest.strip_suffix("/\n"));
        let address = address.unwrap_or_else(|| panic!("{line}{:?}", std::fs::read_to_string(log.path())));
        Self { address: address.parse().unwrap(), process, log }
    }

    pub fn client(&self) -> Client {
        Client::new(self.address)
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.log.path()).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
        if std::thread::panicking() {
            eprint!("{}", self.log());
        } else {
            assert!(!self.log().contains("panicked"), "{}", self.log());
        }
    }
}
