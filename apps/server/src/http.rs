//! Takes connections, and lets them finish when the server stops.

use std::pin::pin;
use std::sync::Once;
use std::time::Duration;

use axum::Router;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use crate::Server;
use crate::address::{Address, FORWARDED_FOR};

/// How long a connection may be idle, or take over a request's headers.
const IDLE_TIME: Duration = Duration::from_secs(30);
const MOST_HEADER_BYTES: usize = 64 * 1024;
/// How long the requests under way have to finish when the server stops.
const STOP_TIME: Duration = Duration::from_secs(5);

/// Tells a connection that the server is stopping. The server waits until all of these are dropped.
#[derive(Clone)]
pub struct Stop(watch::Receiver<bool>);

impl Stop {
    pub async fn wait(&mut self) {
        let _ = self.0.wait_for(|&is_stopping| is_stopping).await;
    }
}

/// Serves until `signal` comes. Each request is given its client's [`Address`] and a [`Stop`].
pub async fn serve(listener: TcpListener, router: Router, server: &Server, signal: impl Future<Output = ()>) {
    let stopping = watch::Sender::new(false);
    let proxies = server.options.proxies;
    let accept = async {
        loop {
            let (stream, peer) = match listener.accept().await {
                Ok(accepted) => accepted,
                Err(error) => {
                    // Usually there are no files left to open, and trying again at once would only spin.
                    eprintln!("cannot take a connection: {error}");
                    sleep(Duration::from_millis(250)).await;
                    continue;
                }
            };
            let peer = Address::new(peer.ip());
            let counted = server.limits.connections.open(peer);
            // A proxy's connections are everybody's.
            if counted.is_some() || proxies > 0 {
                let served = connection(stream, peer, proxies, router.clone(), Stop(stopping.subscribe()));
                tokio::spawn(async move {
                    served.await;
                    drop(counted);
                });
            }
        }
    };
    tokio::select! {
        () = accept => {}
        () = signal => {}
    }
    drop(listener);
    stopping.send_replace(true);
    let _ = timeout(STOP_TIME, stopping.closed()).await;
}

async fn connection(stream: TcpStream, peer: Address, proxies: u8, router: Router, mut stop: Stop) {
    // Nagle's algorithm would hold small relayed messages back.
    let _ = stream.set_nodelay(true);
    let (router, request_stop) = (TowerToHyperService::new(router), stop.clone());
    let service = service_fn(move |mut request: hyper::Request<Incoming>| {
        if proxies == 0 && request.headers().contains_key(FORWARDED_FOR) {
            static WARNING: Once = Once::new();
            WARNING.call_once(|| {
                eprintln!("X-Forwarded-For is ignored: behind a proxy, give --proxies, or all players share its limits");
            });
        }
        let client = Address::forwarded(request.headers(), proxies).unwrap_or(peer);
        request.extensions_mut().insert(client);
        request.extensions_mut().insert(request_stop.clone());
        router.call(request)
    });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(IDLE_TIME).max_buf_size(MOST_HEADER_BYTES);
    let mut connection = pin!(builder.serve_connection(TokioIo::new(stream), service).with_upgrades());
    tokio::select! {
        _ = connection.as_mut() => return,
        () = stop.wait() => connection.as_mut().graceful_shutdown(),
    }
    let _ = connection.await;
}
