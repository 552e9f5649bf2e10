//! Serves a game's site.

use std::path::{self, Path};

use anyhow::{Context, Result, ensure};
use axum::Router;
use axum::extract::Request;
use axum::http::{Extensions, HeaderMap, HeaderValue, StatusCode, Version, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use tower_http::compression::CompressionLayer;
use tower_http::services::ServeDir;

use crate::database::Location;

/// Packaging ends a file's or a folder's name with this many hexadecimal digits of its contents' hash.
const HASH_DIGITS: usize = 16;

pub fn router(folder: &Path, database: &Location) -> Result<Router> {
    let real_folder = folder.canonicalize().with_context(|| format!("cannot serve {}", folder.display()))?;
    ensure!(real_folder.is_dir(), "cannot serve {}: it is not a folder", folder.display());
    if let Location::File(file) = database {
        let real_path = path::absolute(file)?.ancestors().find_map(|path| path.canonicalize().ok());
        ensure!(
            !real_path.is_some_and(|path| path.starts_with(&real_folder)),
            "cannot serve {}: anyone could download {} from it. Give --database a file elsewhere",
            folder.display(),
            file.display(),
        );
    }
    // By the name it was given, the folder may be a link that each new release turns.
    let files = Router::new().fallback_service(ServeDir::new(folder));
    Ok(files.layer(CompressionLayer::new().compress_when(is_compressible)).layer(middleware::from_fn(serve)))
}

/// Pieces and pictures are compressed already.
fn is_compressible(status: StatusCode, _: Version, headers: &HeaderMap, _: &Extensions) -> bool {
    let kind = headers.get(header::CONTENT_TYPE).and_then(|kind| kind.to_str().ok()).unwrap_or_default();
    let is_plain = kind.starts_with("text/") || ["json", "wasm", "xml"].iter().any(|end| kind.ends_with(end));
    status == StatusCode::OK && is_plain
}

async fn serve(request: Request, next: Next) -> Response {
    let path = percent_encoding::percent_decode_str(request.uri().path()).decode_utf8_lossy();
    let parts = || path.split(['/', '\\']);
    // A site's folder may be a git repository too.
    let is_hidden = parts().any(|part| part.starts_with('.') && part != ".well-known");
    // `//folder` would be redirected to `//folder/`, which a browser takes for another host.
    if is_hidden || path.starts_with("//") {
        return StatusCode::NOT_FOUND.into_response();
    }
    let is_immutable = parts().any(is_named_by_contents);

    let mut response = next.run(request).await;
    let is_found = response.status().is_success() || response.status() == StatusCode::NOT_MODIFIED;
    let caching = if is_immutable && is_found { "public, max-age=31536000, immutable" } else { "no-cache" };
    let headers = response.headers_mut();
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static(caching));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    if headers.get(header::CONTENT_TYPE).is_some_and(|kind| kind == "text/html") {
        headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("text/html; charset=utf-8"));
    }
    response
}

fn is_named_by_contents(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default();
    let end = stem.rsplit('-').next().unwrap_or_default();
    end.len() == HASH_DIGITS && end.bytes().all(|byte| byte.is_ascii_hexdigit())
}
