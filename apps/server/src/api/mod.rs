//! The requests under `/api`, and what is common to them.

mod accounts;
mod body;
mod saves;
mod sessions;

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get, post, put};
use axum::{Extension, Router};
use grapnel_protocol::LOBBY_PATH;

use crate::address::Address;
use crate::refusal::Refusal;
use crate::{Server, lobby};

type Shared = State<Arc<Server>>;

/// Any page may call the API, since a browser adds no credentials of its own: there are no cookies.
const HEADERS: [(header::HeaderName, &str); 7] = [
    (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
    (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, PUT, DELETE"),
    (header::ACCESS_CONTROL_ALLOW_HEADERS, "authorization, content-type"),
    (header::ACCESS_CONTROL_EXPOSE_HEADERS, "retry-after"),
    (header::ACCESS_CONTROL_MAX_AGE, "86400"),
    (header::CACHE_CONTROL, "no-store"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
];

pub fn router(server: &Arc<Server>, site: Option<Router>) -> Router {
    let api = Router::new()
        .route("/api/accounts", post(accounts::create).delete(accounts::delete))
        .route("/api/accounts/password", put(accounts::change_password))
        .route("/api/sessions", post(sessions::create).delete(sessions::delete))
        .route("/api/saves", get(saves::list_all))
        .route("/api/saves/{campaign}", get(saves::list))
        .route("/api/saves/{campaign}/{slot}", get(saves::get).put(saves::put))
        .route(LOBBY_PATH, get(lobby::upgrade))
        .route("/api/{*other}", any(async || Refusal::NotFound))
        .route("/healthz", get(health))
        .method_not_allowed_fallback(async || Refusal::WrongMethod)
        .layer(middleware::from_fn_with_state(server.clone(), around))
        .with_state(server.clone());
    match site {
        Some(site) => api.fallback_service(site),
        None => api.fallback(async || Refusal::NotFound),
    }
}

async fn around(
    State(server): Shared,
    Extension(client): Extension<Address>,
    request: Request,
    next: Next,
) -> Response {
    let answer = async {
        let request = body::receive(request).await?;
        server.limits.requests.take(client)?;
        Ok::<_, Refusal>(match *request.method() {
            Method::OPTIONS => StatusCode::NO_CONTENT.into_response(),
            _ => next.run(request).await,
        })
    };
    let mut response = answer.await.into_response();
    response.headers_mut().extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

async fn health(State(server): Shared) -> Result<&'static str, Refusal> {
    server.database.check().await?;
    Ok("ok\n")
}
