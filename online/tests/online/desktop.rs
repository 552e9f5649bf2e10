//! The desktop's platform, against a server that misbehaves. `online/checks/run` tries it with the real one.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;
use std::time::{Duration, Instant};

use grapnel_online::{ErrorKind, Event, Online};

fn listen() -> (TcpListener, u16) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    (listener, port)
}

fn was_called(listener: &TcpListener) -> bool {
    listener.set_nonblocking(true).unwrap();
    listener.accept().is_ok()
}

/// A client whose server answers its first connection with `serve`.
fn served_by(serve: impl FnOnce(TcpStream) + Send + 'static) -> Online {
    let (listener, port) = listen();
    thread::spawn(move || serve(listener.accept().unwrap().0));
    Online::at(Some(&format!("127.0.0.1:{port}")), "test")
}

fn failure(online: &mut Online) -> ErrorKind {
    let deadline = Instant::now() + Duration::from_secs(10);
    while Instant::now() < deadline {
        online.poll();
        if let Some(Event::AccountFailed(error) | Event::LobbyEnded(error)) = online.next_event() {
            return error.kind;
        }
        thread::sleep(Duration::from_millis(2));
    }
    panic!("nothing failed in ten seconds");
}

#[test]
fn a_password_is_not_sent_in_the_clear_beyond_loopback() {
    let (listener, port) = listen();
    // This is no loopback address, yet a connection to it would come to the listener.
    let mut online = Online::at(Some(&format!("http://0.0.0.0:{port}")), "test");
    online.sign_in("Ann", "correct horse");
    assert_eq!(failure(&mut online), ErrorKind::Insecure);
    assert!(!was_called(&listener));
}

#[test]
fn a_password_does_not_follow_a_redirect() {
    let (elsewhere, port) = listen();
    let mut online = served_by(move |mut stream| {
        _ = stream.read(&mut [0; 1000]);
        let location = format!("http://127.0.0.1:{port}/api/sessions");
        _ = write!(stream, "HTTP/1.1 307 Elsewhere\r\nLocation: {location}\r\nContent-Length: 0\r\n\r\n");
        _ = stream.read_to_end(&mut Vec::new());
    });
    online.sign_in("Ann", "correct horse");
    assert_eq!(failure(&mut online), ErrorKind::Unreachable);
    assert!(!was_called(&elsewhere));
}

#[test]
fn an_endless_answer_is_cut_short() {
    let mut online = served_by(|mut stream| {
        _ = stream.read(&mut [0; 1000]);
        _ = stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n");
        while stream.write_all(&[b' '; 4096]).is_ok() {}
    });
    online.sign_in("Ann", "correct horse");
    assert_eq!(failure(&mut online), ErrorKind::Unreachable);
}

#[test]
fn an_endless_frame_ends_the_socket() {
    let mut online = served_by(|stream| {
        let mut socket = tungstenite::accept(stream).unwrap();
        let stream = socket.get_mut();
        // A binary frame of a terabyte.
        _ = stream.write_all(&[0x82, 127, 0, 0, 1, 0, 0, 0, 0, 0]);
        while stream.write_all(&[0; 4096]).is_ok() {}
    });
    online.create_lobby("Ann", 2);
    assert_eq!(failure(&mut online), ErrorKind::Unreachable);
}
