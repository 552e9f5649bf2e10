//! Signing in and out.

use alloc::string::{String, ToString};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::context::{Context, to_json};
use crate::platform::{Command, Handle, Request, Response, Secret};
use crate::{Error, ErrorKind, Event};

#[derive(Serialize, Deserialize)]
pub(crate) struct Session {
    pub name: String,
    pub token: String,
}

/// What a request is for.
enum Purpose {
    /// It holds the name and password, with which to sign in next.
    SignUp(Value),
    SignIn,
    ChangePassword,
    Delete,
}

pub(crate) struct Account {
    pub session: Option<Session>,
    waiting: Option<(Handle, Purpose)>,
}

impl Account {
    pub fn load(context: &mut Context) -> Self {
        let stored = context.platform.load(Secret::Session);
        Self { session: stored.and_then(|text| serde_json::from_str(&text).ok()), waiting: None }
    }

    pub fn is_busy(&self) -> bool {
        self.waiting.is_some()
    }

    pub fn sign_up(&mut self, context: &mut Context, name: &str, password: &str) {
        let body = json!({ "name": name, "password": password });
        self.ask(context, Purpose::SignUp(body.clone()), &body);
    }

    pub fn sign_in(&mut self, context: &mut Context, name: &str, password: &str) {
        self.ask(context, Purpose::SignIn, &json!({ "name": name, "password": password }));
    }

    pub fn change_password(&mut self, context: &mut Context, old: &str, new: &str) {
        self.ask(context, Purpose::ChangePassword, &json!({ "password": old, "new_password": new }));
    }

    pub fn delete(&mut self, context: &mut Context, password: &str) {
        self.ask(context, Purpose::Delete, &json!({ "password": password }));
    }

    /// The token is forgotten at once, whether or not the server hears of it.
    pub fn sign_out(&mut self, context: &mut Context) {
        self.waiting = None;
        if self.session.is_some() {
            self.request(context, "DELETE", "/api/sessions", None);
        }
        self.set_session(context, None);
        context.events.push(Event::AccountChanged);
    }

    /// Sends a request, with the token if there is one.
    pub fn request(
        &self,
        context: &mut Context,
        method: &'static str,
        path: &str,
        body: Option<String>,
    ) -> Handle {
        let handle = context.new_handle();
        let token = self.session.as_ref().map(|session| session.token.clone());
        context.run(Command::Request(handle, Request { method, path: path.into(), token, body }));
        handle
    }

    /// Forgets a session that the server has ended.
    pub fn expire(&mut self, context: &mut Context, error: Error) {
        self.set_session(context, None);
        context.events.push(Event::AccountFailed(error));
    }

    pub fn is_waiting_for(&self, handle: Handle) -> bool {
        self.waiting.as_ref().is_some_and(|(own, _)| *own == handle)
    }

    pub fn receive(&mut self, context: &mut Context, response: Result<Response, Error>) {
        let Some((_, purpose)) = self.waiting.take() else { return };
        match response
            .and_then(Response::success)
            .and_then(|response| self.follow(context, purpose, &response))
        {
            Ok(()) if self.is_busy() => {}
            Ok(()) => context.events.push(Event::AccountChanged),
            Err(error) if error.kind == ErrorKind::SignedOut => self.expire(context, error),
            Err(error) => context.events.push(Event::AccountFailed(error)),
        }
    }

    fn follow(&mut self, context: &mut Context, purpose: Purpose, response: &Response) -> Result<(), Error> {
        match purpose {
            Purpose::SignUp(body) => self.ask(context, Purpose::SignIn, &body),
            Purpose::SignIn => self.set_session(context, Some(response.read()?)),
            Purpose::ChangePassword => {}
            Purpose::Delete => self.set_session(context, None),
        }
        Ok(())
    }

    fn ask(&mut self, context: &mut Context, purpose: Purpose, body: &Value) {
        let (method, path) = match purpose {
            Purpose::SignUp(_) => ("POST", "/api/accounts"),
            Purpose::SignIn => ("POST", "/api/sessions"),
            Purpose::ChangePassword => ("PUT", "/api/accounts/password"),
            Purpose::Delete => ("DELETE", "/api/accounts"),
        };
        self.waiting = Some((self.request(context, method, path, Some(body.to_string())), purpose));
    }

    fn set_session(&mut self, context: &mut Context, session: Option<Session>) {
        context.platform.store(Secret::Session, session.as_ref().map(to_json).as_deref());
        self.session = session;
    }
}

#[derive(Deserialize)]
struct Refusal {
    error: String,
    message: String,
}

impl Response {
    /// Makes an error of a refusal.
    pub(crate) fn success(self) -> Result<Self, Error> {
        if (200..300).contains(&self.status) {
            return Ok(self);
        }
        let refusal: Refusal = self.read()?;
        Err(Error::refusal(&refusal.error, &refusal.message))
    }

    /// Whether the server itself, and not a proxy before it, has refused with this word.
    pub(crate) fn is_refusal(&self, word: &str) -> bool {
        self.status >= 400 && self.read().is_ok_and(|refusal: Refusal| refusal.error == word)
    }

    pub(crate) fn read<T: DeserializeOwned>(&self) -> Result<T, Error> {
        // A proxy answers in its own words while the server behind it is down.
        let error = if self.status >= 500 { Error::unreachable } else { Error::unreadable };
        serde_json::from_str(&self.body).map_err(|_| error())
    }
}
