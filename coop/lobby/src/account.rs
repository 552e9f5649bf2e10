//! The pages on which a player signs in, sees how the saves stand, and chooses between two.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::ToString;

use grapnel_online::protocol::MOST_NAME_CHARACTERS;
use grapnel_online::{CloudSaves, ErrorKind, Event, Keep, Online, SyncState};
use grapnel_runtime::menu::{TextField, TextKind};
use grapnel_runtime::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

use crate::form::{BACK, Form, OK};
use crate::{Entry, Sheet, Theme, Tone};

const LEAST_PASSWORD_CHARACTERS: usize = 8;
const MOST_PASSWORD_CHARACTERS: usize = 256;

const SIGN_IN: &str = "SIGN IN";
const SIGN_UP: &str = "NEW ACCOUNT";
const SIGN_OUT: &str = "SIGN OUT";
const CHANGE: &str = "CHANGE PASSWORD";
const DELETE: &str = "DELETE ACCOUNT";
const ACCOUNT: &str = "ACCOUNT";
const CHOOSE: &str = "CHOOSE A SAVE";
const KEEP_LOCAL: &str = "THIS DEVICE'S";
const KEEP_CLOUD: &str = "THE CLOUD'S";
const LATER: &str = "DECIDE LATER";
const SET_ASIDE: &str = "SAVES SET ASIDE";
const NEXT: &str = "NEXT";
const SWAP: &str = "SWAP THEM";

/// What the game must do next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccountResponse {
    /// Close the pages.
    Closed,
    /// Load the slots again, since one has been replaced.
    SavesChanged,
}

/// A request to the server, for which the player is asked a few things.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Task {
    SignIn,
    SignUp,
    ChangePassword,
    Delete,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Question {
    Name,
    Password,
    NewPassword,
    /// A password that was mistyped could never be recovered.
    Repeat,
}

impl Task {
    fn title(self) -> &'static str {
        [SIGN_IN, SIGN_UP, CHANGE, DELETE][self as usize]
    }

    fn questions(self) -> &'static [Question] {
        match self {
            Self::SignIn => &[Question::Name, Question::Password],
            Self::SignUp => &[Question::Name, Question::NewPassword, Question::Repeat],
            Self::ChangePassword => &[Question::Password, Question::NewPassword, Question::Repeat],
            Self::Delete => &[Question::Password],
        }
    }
}

impl Question {
    fn field(self) -> TextField {
        match self {
            Self::Name => TextField::new("Account name", TextKind::Account, MOST_NAME_CHARACTERS),
            Self::Password => TextField::new("Password", TextKind::Password, MOST_PASSWORD_CHARACTERS),
            Self::NewPassword => {
                TextField::new("New password", TextKind::NewPassword, MOST_PASSWORD_CHARACTERS)
            }
            Self::Repeat => TextField::new("The same again", TextKind::NewPassword, MOST_PASSWORD_CHARACTERS),
        }
    }

    fn note(self, task: Task) -> &'static str {
        match (self, task) {
            (Self::Name, Task::SignUp) => "Choose a name for the account.",
            (Self::Name, _) => "What is the account's name?",
            (Self::Password, Task::Delete) => {
                "Its password deletes the account and its cloud saves for good. The saves on this device stay."
            }
            (Self::Password, _) => "What is its password?",
            (Self::NewPassword, _) => {
                "Choose a password of 8 characters or more. A lost one cannot be recovered."
            }
            (Self::Repeat, _) => "Type it once more.",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Page {
    Main,
    Account,
    /// The question is the first that has no answer. With none left, the server is being asked.
    Asking(Task),
    Conflict,
    /// The place in the list of all that are set aside.
    SetAside(usize),
}

/// A save that was not kept in a conflict.
struct Aside {
    slot: usize,
    index: usize,
    summary: String,
}

/// Lets a player make an account, sign in and out, see each slot's state and settle a conflict. `T` is a slot's value.
pub struct AccountPages<T> {
    page: Page,
    form: Form,
    slots: Vec<String>,
    summarise: Box<dyn Fn(&T) -> String>,
    /// What each slot on this device holds.
    summaries: Vec<String>,
    asides: Vec<Aside>,
    answers: Vec<String>,
    failure: Option<String>,
}

impl<T: Serialize + DeserializeOwned + Default> AccountPages<T> {
    /// Opens the pages for the `slots` that `cloud` syncs. `summarise` says in a line what one holds, such as where
    /// the player is and how long they have played.
    pub fn new(
        host: &mut Host,
        online: &Online,
        cloud: &mut CloudSaves<T>,
        slots: &[&str],
        summarise: impl Fn(&T) -> String + 'static,
    ) -> Self {
        let mut pages = Self {
            page: if cloud.conflicts().next().is_some() { Page::Conflict } else { Page::Main },
            form: Form::new(None),
            slots: slots.iter().map(|&slot| slot.into()).collect(),
            summarise: Box::new(summarise),
            summaries: Vec::new(),
            asides: Vec::new(),
            answers: Vec::new(),
            failure: None,
        };
        cloud.sync();
        pages.read_saves(host, cloud);
        pages.describe(online, cloud);
        pages
    }

    /// Reads the slots again. Call it when [`CloudSaves::poll`] has replaced one.
    pub fn read_saves(&mut self, host: &mut Host, cloud: &CloudSaves<T>) {
        self.summaries.clear();
        self.asides.clear();
        for (slot, name) in self.slots.iter().enumerate() {
            let mut value = T::default();
            host.saves().load(name, &mut value);
            self.summaries.push((self.summarise)(&value));
            let asides = cloud.set_aside(host.saves(), name).into_iter().enumerate();
            self.asides.extend(asides.map(|(index, value)| Aside {
                slot,
                index,
                summary: (self.summarise)(&value),
            }));
        }
    }

    /// What the page says.
    pub fn sheet(&self) -> &Sheet {
        &self.form.sheet
    }

    /// Takes note of an event from the network.
    pub fn hear(&mut self, event: &Event) {
        match (event, self.page) {
            (Event::AccountChanged, Page::Asking(task)) if self.question(task).is_none() => {
                self.open(Page::Main)
            }
            (Event::AccountFailed(error), Page::Asking(task)) if error.kind != ErrorKind::SignedOut => {
                // The questions start again, with the name as it was typed.
                let name = self.answers.first().filter(|_| task.questions()[0] == Question::Name).cloned();
                self.answers.clear();
                self.open(self.page);
                if let Some((field, name)) = self.form.field.as_mut().zip(name) {
                    field.set_text(&name);
                }
                self.failure = Some(error.to_string());
            }
            (Event::AccountFailed(error), _) => {
                self.open(Page::Main);
                self.failure = Some(error.to_string());
            }
            _ => {}
        }
    }

    /// Takes in one tick of input.
    pub fn tick(
        &mut self,
        host: &mut Host,
        input: &Input,
        online: &mut Online,
        cloud: &mut CloudSaves<T>,
    ) -> Option<AccountResponse> {
        self.describe(online, cloud);
        let row = self.form.tick(host, input)?;
        self.failure = None;
        let response = self.choose(host, online, cloud, row);
        self.describe(online, cloud);
        response
    }

    /// Paints the page.
    pub fn draw(&self, ui: &mut Ui, theme: &dyn Theme) {
        self.form.draw(ui, theme);
    }

    fn choose(
        &mut self,
        host: &mut Host,
        online: &mut Online,
        cloud: &mut CloudSaves<T>,
        row: &str,
    ) -> Option<AccountResponse> {
        let outcome = match (self.page, row) {
            (Page::Main, BACK) => return Some(AccountResponse::Closed),
            (Page::Conflict, KEEP_LOCAL | KEEP_CLOUD) => {
                let slot = cloud.conflicts().next()?.0.to_string();
                cloud.resolve(host.saves(), &slot, if row == KEEP_LOCAL { Keep::Local } else { Keep::Cloud })
            }
            (Page::SetAside(place), SWAP) => {
                let aside = self.asides.get(place)?;
                cloud.restore(host.saves(), &self.slots[aside.slot], aside.index)
            }
            _ => {
                self.turn_page(online, row);
                return None;
            }
        };
        self.read_saves(host, cloud);
        self.open(Page::Main);
        self.failure = outcome.err().map(|error| error.to_string());
        Some(AccountResponse::SavesChanged)
    }

    fn turn_page(&mut self, online: &mut Online, row: &str) {
        let page = match (self.page, row) {
            (Page::Asking(task), OK) => return self.answer(online, task),
            (Page::SetAside(place), NEXT) => {
                return self.page = Page::SetAside((place + 1) % self.asides.len());
            }
            (_, SIGN_IN) => Page::Asking(Task::SignIn),
            (_, SIGN_UP) => Page::Asking(Task::SignUp),
            (_, CHANGE) => Page::Asking(Task::ChangePassword),
            (_, DELETE) => Page::Asking(Task::Delete),
            (_, ACCOUNT) => Page::Account,
            (_, CHOOSE) => Page::Conflict,
            (_, SET_ASIDE) => Page::SetAside(0),
            (_, SIGN_OUT) => {
                online.sign_out();
                Page::Main
            }
            _ => Page::Main,
        };
        self.answers.clear();
        self.open(page);
    }

    fn question(&self, task: Task) -> Option<Question> {
        task.questions().get(self.answers.len()).copied()
    }

    fn answer(&mut self, online: &mut Online, task: Task) {
        let text = self.form.text().to_string();
        match self.question(task) {
            _ if text.is_empty() => return,
            Some(Question::NewPassword) if text.chars().count() < LEAST_PASSWORD_CHARACTERS => {
                return self.failure =
                    Some("That is too short. A password needs 8 characters or more.".into());
            }
            Some(Question::Repeat) if self.answers.last() != Some(&text) => {
                self.answers.pop();
                self.failure = Some("Those two differ. Choose the password again.".into());
            }
            _ => self.answers.push(text),
        }
        self.open(self.page);
        match (task, &self.answers[..]) {
            (Task::SignIn, [name, password]) => online.sign_in(name, password),
            (Task::SignUp, [name, password, _]) => online.sign_up(name, password),
            (Task::ChangePassword, [old, new, _]) => online.change_password(old, new),
            (Task::Delete, [password]) => online.delete_account(password),
            _ => {}
        }
    }

    fn open(&mut self, page: Page) {
        let question = if let Page::Asking(task) = page { self.question(task) } else { None };
        if !matches!(page, Page::Asking(_)) {
            self.answers.clear();
        }
        self.form = Form::new(question.map(Question::field));
        self.page = page;
    }

    fn describe(&mut self, online: &Online, cloud: &CloudSaves<T>) {
        let sheet = match self.page {
            Page::Main => None,
            Page::Account => online.account().map(|_| {
                Sheet::new(
                    ACCOUNT,
                    &[SIGN_OUT, CHANGE, DELETE, BACK],
                    "The saves on this device stay, whichever you choose.",
                )
            }),
            Page::Asking(task) => Some(match self.question(task) {
                Some(question) => Sheet::new(task.title(), &[OK, BACK], question.note(task)),
                None => Sheet::new(task.title(), &[BACK], "Calling the server."),
            }),
            Page::Conflict => self.conflict(cloud),
            Page::SetAside(place) => self.set_aside(place),
        };
        if sheet.is_none() && self.page != Page::Main {
            self.open(Page::Main);
        }
        let mut sheet = sheet.unwrap_or_else(|| self.main(online, cloud));
        sheet.tell_of(self.failure.as_deref());
        self.form.show(sheet);
    }

    fn main(&self, online: &Online, cloud: &CloudSaves<T>) -> Sheet {
        let mut sheet = Sheet::new("CLOUD SAVES", &[], "");
        match (online.availability(), online.account()) {
            (Err(error), _) => sheet.note = error.to_string(),
            (Ok(()), None) => {
                sheet.rows.extend([SIGN_IN, SIGN_UP]);
                sheet.note = "With an account, your saves follow you to other devices.".into();
            }
            (Ok(()), Some(name)) => {
                sheet.rows.extend(cloud.conflicts().next().map(|_| CHOOSE));
                sheet.rows.push(ACCOUNT);
                sheet.note = format!("Signed in as {name}.");
            }
        }
        sheet.rows.extend(self.asides.first().map(|_| SET_ASIDE));
        sheet.rows.push(BACK);
        for (slot, (name, summary)) in self.slots.iter().zip(&self.summaries).enumerate() {
            let (state, tone) = match cloud.state(name) {
                SyncState::SignedOut => ("THIS DEVICE", Tone::Faint),
                SyncState::Syncing => ("SYNCING", Tone::Faint),
                SyncState::Synced => ("SYNCED", Tone::Good),
                SyncState::Conflict => ("TWO SAVES", Tone::Bad),
                SyncState::Failed(error) => {
                    sheet.tell_of(Some(&format!("{error} Your saves are safe on this device.")));
                    ("NOT SYNCED", Tone::Bad)
                }
            };
            sheet.entries.push(Entry { name: slot_title(slot), state, tone, detail: summary.clone() });
        }
        sheet
    }

    fn conflict(&self, cloud: &CloudSaves<T>) -> Option<Sheet> {
        let (name, conflict) = cloud.conflicts().next()?;
        let slot = slot_title(self.slots.iter().position(|own| own == name)?);
        let note = format!(
            "{slot} was saved on two devices. Which goes on? The other is set aside, and can be swapped back in."
        );
        let mut sheet = Sheet::new("TWO SAVES", &[KEEP_LOCAL, KEEP_CLOUD, LATER], &note);
        sheet.entries = vec![
            described("This device's", (self.summarise)(&conflict.local)),
            described("The cloud's", (self.summarise)(&conflict.cloud)),
        ];
        Some(sheet)
    }

    fn set_aside(&self, place: usize) -> Option<Sheet> {
        let aside = self.asides.get(place)?;
        let rows: &[_] = if self.asides.len() > 1 { &[NEXT, SWAP, BACK] } else { &[SWAP, BACK] };
        let mut sheet = Sheet::new(SET_ASIDE, rows, "Swapping sets the other aside, so neither is lost.");
        sheet.entries = vec![
            described(&format!("Set aside, {} of {}", place + 1, self.asides.len()), aside.summary.clone()),
            described(&slot_title(aside.slot), self.summaries[aside.slot].clone()),
        ];
        Some(sheet)
    }
}

fn slot_title(slot: usize) -> String {
    format!("Slot {}", slot + 1)
}

fn described(name: &str, detail: String) -> Entry {
    Entry { name: name.into(), detail, ..Entry::default() }
}
