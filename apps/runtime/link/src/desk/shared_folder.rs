//! The desk's end of a connection through a [folder](crate::folder).

use alloc::{boxed::Box, format, vec::Vec};
use core::time::Duration;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::folder::{CALL, Connection, FOLDER, Mailbox, UNFINISHED, is_packet};
use crate::{Error, MOST_STREAM_BYTES, Stream};

/// A packet that nobody has taken for this long is of a connection that was cut.
const STALE: Duration = Duration::from_secs(600);
/// How long another command's call is given to be taken.
const CALL_PATIENCE: Duration = Duration::from_secs(2);

pub fn connect(game: &Path) -> io::Result<Box<dyn Stream>> {
    let folder = Folder(game.join(FOLDER));
    fs::create_dir_all(&folder.0)?;
    folder.remove_stale_packets()?;
    let start = Instant::now();
    while folder.0.join(CALL).exists() && start.elapsed() < CALL_PATIENCE {
        std::thread::sleep(Duration::from_millis(10));
    }
    let id = super::random();
    let connection = Connection::call(&folder, u32::from_le_bytes(id))
        .map_err(|_| io::Error::other(format!("cannot write in {}", folder.0.display())))?;
    Ok(Box::new(FolderStream { folder, connection, id, packet: Vec::new(), is_closed: false }))
}

struct Folder(PathBuf);

impl Folder {
    fn remove_stale_packets(&self) -> io::Result<()> {
        for entry in fs::read_dir(&self.0)?.flatten() {
            let age =
                entry.metadata().and_then(|file| file.modified()).ok().and_then(|time| time.elapsed().ok());
            if entry.file_name().to_str().is_some_and(is_packet) && age.is_some_and(|age| age > STALE) {
                _ = fs::remove_file(entry.path());
            }
        }
        Ok(())
    }
}

impl Mailbox for Folder {
    fn take(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        let path = self.0.join(name);
        let mut bytes = Vec::new();
        match File::open(&path)
            .and_then(|file| file.take(MOST_STREAM_BYTES as u64 + 1).read_to_end(&mut bytes))
        {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Err(_) => return Err(Error::Closed),
            Ok(_) => _ = fs::remove_file(path),
        }
        if bytes.len() > MOST_STREAM_BYTES { Err(Error::Malformed) } else { Ok(Some(bytes)) }
    }

    fn put(&self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        let unfinished = self.0.join(format!("{name}{UNFINISHED}"));
        // A new file is made, so that a symbolic link with this name leads nowhere else.
        _ = fs::remove_file(&unfinished);
        let written = File::create_new(&unfinished).and_then(|mut file| file.write_all(bytes));
        written.and_then(|()| fs::rename(unfinished, self.0.join(name))).map_err(|_| Error::Closed)
    }
}

struct FolderStream {
    folder: Folder,
    connection: Connection,
    id: [u8; 4],
    packet: Vec<u8>,
    /// Whether the device has ended the connection.
    is_closed: bool,
}

impl Stream for FolderStream {
    fn read(&mut self) -> Result<&[u8], Error> {
        let packet = self.connection.receive(&self.folder).inspect_err(|_| self.is_closed = true)?;
        self.packet = packet.unwrap_or_default();
        Ok(&self.packet)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<usize, Error> {
        self.connection.send(&self.folder, bytes).map(|()| bytes.len())
    }
}

impl Drop for FolderStream {
    fn drop(&mut self) {
        let call = self.folder.0.join(CALL);
        if !self.connection.is_answered() && fs::read(&call).is_ok_and(|id| id == self.id) {
            _ = fs::remove_file(call);
        } else if !self.is_closed {
            _ = self.connection.send(&self.folder, &[]);
        }
    }
}
