//! The in-memory server's accounts and saves. They follow the real server's requests, with nothing hashed.

use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};

use serde_json::{Value, json};

use crate::platform::{Request, Response};

struct Account {
    name: String,
    password: String,
    /// Each save's revision and data, by its path.
    saves: BTreeMap<String, (u64, Value)>,
}

#[derive(Default)]
pub struct Accounts {
    /// By the name in lower case.
    accounts: BTreeMap<String, Account>,
    /// Each token's account.
    sessions: BTreeMap<String, String>,
    tokens_given: u32,
}

fn respond(status: u16, body: Value) -> Response {
    Response { status, body: body.to_string() }
}

fn refuse(status: u16, error: &str, message: &str) -> Response {
    respond(status, json!({ "error": error, "message": message }))
}

impl Accounts {
    pub fn answer(&mut self, request: &Request) -> Response {
        let body: Value =
            request.body.as_ref().and_then(|body| serde_json::from_str(body).ok()).unwrap_or_default();
        let text = |field: &str| String::from(body[field].as_str().unwrap_or_default());
        if request.method == "POST" {
            return self.sign_up_or_in(&request.path, text("name"), text("password"));
        }
        let token = request.token.clone().unwrap_or_default();
        let key = self.sessions.get(&token).cloned().unwrap_or_default();
        let Some(account) = self.accounts.get_mut(&key) else {
            return refuse(401, "signed_out", "Sign in again.");
        };
        match (request.method, request.path.as_str()) {
            ("DELETE", "/api/sessions") => _ = self.sessions.remove(&token),
            (_, "/api/accounts" | "/api/accounts/password") if account.password != text("password") => {
                return refuse(403, "wrong_password", "The password is wrong.");
            }
            ("PUT", "/api/accounts/password") => {
                account.password = text("new_password");
                self.sessions.retain(|own, owner| *own == token || *owner != key);
            }
            ("DELETE", "/api/accounts") => {
                self.accounts.remove(&key);
                self.sessions.retain(|_, owner| *owner != key);
            }
            ("PUT", path) => {
                let revision = account.saves.get(path).map_or(0, |(revision, _)| *revision);
                if body["revision"] != revision {
                    return refuse(409, "stale", "The save has changed.");
                }
                account.saves.insert(path.into(), (revision + 1, body["data"].clone()));
                return respond(200, json!({ "revision": revision + 1 }));
            }
            (_, path) => {
                return match account.saves.get(path) {
                    Some((revision, data)) => respond(200, json!({ "revision": revision, "data": data })),
                    None => refuse(404, "not_found", "There is no such save."),
                };
            }
        }
        Response { status: 204, body: String::new() }
    }

    fn sign_up_or_in(&mut self, path: &str, name: String, password: String) -> Response {
        let key = name.to_lowercase();
        match (path, self.accounts.get(&key)) {
            ("/api/accounts", Some(_)) => refuse(409, "name_taken", "That name is taken."),
            ("/api/accounts", None) => {
                self.accounts.insert(key, Account { name: name.clone(), password, saves: BTreeMap::new() });
                respond(201, json!({ "name": name }))
            }
            (_, Some(account)) if account.password == password => {
                self.tokens_given += 1;
                let token = self.tokens_given.to_string();
                self.sessions.insert(token.clone(), key);
                respond(200, json!({ "token": token, "name": account.name }))
            }
            _ => refuse(401, "wrong_password", "The name or the password is wrong."),
        }
    }
}
