//! Keeps some of a game's saves the same as the account's.
//!
//! Each slot is compared three ways: this device's value, the server's, and the hash of what both held when they last
//! agreed. Whichever side has changed since then wins. If both have, the player chooses.

use alloc::string::String;
use alloc::vec::Vec;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use grapnel_protocol::MOST_SAVE_BYTES;
use grapnel_runtime::{Saves, hash};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use self::local::{Agreement, LocalSlot, decode};
use crate::context::to_json;
use crate::online::Client;
use crate::platform::{Handle, Response};
use crate::{Error, ErrorKind, Online};

mod local;

/// How often a slot is compared when nothing asks for it sooner.
const CHECK_MS: u64 = 60_000;
/// The waits before each new attempt after a failure. The last is repeated.
const RETRY_WAITS_MS: [u64; 5] = [1000, 2000, 5000, 10_000, 30_000];
/// A platform answers every request sooner than this, unless the game has replaced its `Online`.
const PATIENCE_MS: u64 = 60_000;

/// How a slot stands with the account.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SyncState {
    /// Nobody is signed in, so it is only on this device.
    SignedOut,
    /// It is being compared or sent.
    Syncing,
    /// The server and this device have the same, which may be nothing.
    Synced,
    /// Both have changed. Neither is touched until [`CloudSaves::resolve`].
    Conflict,
    /// It is safe on this device, and will be tried again.
    Failed(Error),
}

/// The two saves between which a player must choose.
#[derive(Clone, Debug, PartialEq)]
pub struct Conflict<T> {
    /// This device's.
    pub local: T,
    /// The account's.
    pub cloud: T,
}

/// Which side of a [`Conflict`] is played on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// This device's save.
    Local,
    /// The account's save.
    Cloud,
}

/// A save as the server has it.
#[derive(Serialize, Deserialize)]
struct CloudSave {
    revision: u64,
    /// The value in postcard's format, in base64.
    data: String,
}

/// One revision of the account's save.
struct Version {
    revision: u64,
    bytes: Vec<u8>,
}

struct Slot<T> {
    name: String,
    state: SyncState,
    conflict: Option<(Conflict<T>, Version)>,
    due_at: u64,
    failures: usize,
}

/// The one request that is under way.
struct Transfer {
    handle: Handle,
    slot: usize,
    began_at: u64,
    /// The hash of what is being sent, or `None` if the slot is being fetched.
    sending: Option<u64>,
}

/// Syncs the saves of type `T` that a game keeps with [`Saves::update`]. The game goes on saving as it does on a
/// console, so a save is on the device first and never waits for the network.
pub struct CloudSaves<T> {
    campaign: String,
    slots: Vec<Slot<T>>,
    /// A hash of the server's address and the account's name.
    owner: Option<u64>,
    transfer: Option<Transfer>,
}

impl<T: Serialize + DeserializeOwned + Default> CloudSaves<T> {
    /// Syncs the saves with these names, of up to 27 characters. `campaign` keeps them apart from those of other games
    /// and stories on the same server.
    pub fn new(campaign: &str, slots: &[&str]) -> Self {
        let slot = |name: &&str| Slot {
            name: String::from(*name),
            state: SyncState::SignedOut,
            conflict: None,
            due_at: 0,
            failures: 0,
        };
        Self {
            campaign: campaign.into(),
            slots: slots.iter().map(slot).collect(),
            owner: None,
            transfer: None,
        }
    }

    /// Does what is due. Call it in each tick, after [`Online::poll`]. It gives the name of a slot that it has just
    /// replaced with the account's save, which the game should then load again.
    pub fn poll(&mut self, online: &mut Online, saves: &mut Saves) -> Option<&str> {
        let client = online.client()?;
        let owner =
            client.account.session.as_ref().map(|it| hash(&(client.context.platform.site(), &it.name)));
        if owner != self.owner {
            self.owner = owner;
            self.transfer = None;
            self.slots.iter_mut().for_each(|slot| slot.conflict = None);
            self.sync();
        }
        let owner = owner?;
        let now = client.context.now;
        let Some(transfer) = &self.transfer else {
            let slot = self.slots.iter().position(|slot| slot.due_at <= now)?;
            self.slots[slot].due_at = now + CHECK_MS;
            self.request(client, slot, None);
            return None;
        };

        let is_late = now.abs_diff(transfer.began_at) > PATIENCE_MS;
        let response =
            client.take_response(transfer.handle).or_else(|| is_late.then(|| Err(Error::unreachable())))?;
        let Transfer { slot, sending, .. } = self.transfer.take()?;
        let name = self.slots[slot].name.clone();
        let mut local = LocalSlot::new(saves, &name, owner);
        let outcome = response.and_then(|response| match sending {
            Some(hash) => self.finish_sending(slot, &mut local, hash, response).map(|()| false),
            None => self.compare(client, slot, &mut local, read_version(response)?),
        });
        let slot = &mut self.slots[slot];
        match outcome {
            Ok(was_replaced) => return was_replaced.then_some(&slot.name),
            Err(error) if error.kind == ErrorKind::SignedOut => {
                client.account.expire(&mut client.context, error)
            }
            Err(error) => slot.fail(error, now),
        }
        None
    }

    /// Has every slot compared now. Call it after saving, and when a page that lists the saves opens.
    pub fn sync(&mut self) {
        for slot in &mut self.slots {
            slot.due_at = 0;
            slot.failures = 0;
            if slot.conflict.is_none() {
                slot.state = if self.owner.is_some() { SyncState::Syncing } else { SyncState::SignedOut };
            }
        }
    }

    /// How a slot stands. One that was not given to [`Self::new`] is only on this device.
    pub fn state(&self, slot: &str) -> &SyncState {
        self.slots.iter().find(|own| own.name == slot).map_or(&SyncState::SignedOut, |slot| &slot.state)
    }

    /// The slots for which the player must choose, each with its two saves.
    pub fn conflicts(&self) -> impl Iterator<Item = (&str, &Conflict<T>)> {
        self.slots.iter().filter_map(|slot| Some((slot.name.as_str(), &slot.conflict.as_ref()?.0)))
    }

    /// Ends a conflict. The save that is not kept is [set aside](Self::set_aside) on this device first. After
    /// [`Keep::Cloud`] the game should load the slot again.
    pub fn resolve(&mut self, saves: &mut Saves, slot: &str, keep: Keep) -> Result<(), Error> {
        let (Some(owner), Some(slot)) = (self.owner, self.slots.iter_mut().find(|own| own.name == slot))
        else {
            return Ok(());
        };
        let Some((_, cloud)) = &slot.conflict else { return Ok(()) };
        let mut local = LocalSlot::<T>::new(saves, &slot.name, owner);
        match keep {
            Keep::Local => local.set_aside(&cloud.bytes)?,
            Keep::Cloud => local.swap_in(&cloud.bytes)?,
        }
        local.agree(Agreement { revision: cloud.revision, hash: hash(&cloud.bytes) });
        slot.conflict = None;
        // An answer that is on its way may be older than the choice.
        self.transfer = None;
        self.sync();
        Ok(())
    }

    /// The saves that were not kept in a slot's conflicts, newest first.
    pub fn set_aside(&self, saves: &mut Saves, slot: &str) -> Vec<T> {
        let aside = LocalSlot::<T>::new(saves, slot, 0).aside();
        aside.iter().filter_map(|bytes| decode(bytes).ok()).collect()
    }

    /// Puts one of [`Self::set_aside`] back in its slot, and sets aside the save that was there.
    pub fn restore(&mut self, saves: &mut Saves, slot: &str, index: usize) -> Result<(), Error> {
        let mut local = LocalSlot::<T>::new(saves, slot, 0);
        let mut readable = local.aside().into_iter().filter(|bytes| decode::<T>(bytes).is_ok());
        if let Some(bytes) = readable.nth(index) {
            local.swap_in(&bytes)?;
            self.sync();
        }
        Ok(())
    }

    /// Acts on what the server has, and says whether that replaced this device's save.
    fn compare(
        &mut self,
        client: &mut Client,
        index: usize,
        local: &mut LocalSlot<T>,
        cloud: Option<Version>,
    ) -> Result<bool, Error> {
        let slot = &mut self.slots[index];
        slot.conflict = None;
        let ours = local.read();
        let Some(cloud) = cloud else {
            match ours {
                Some(ours) => self.send(client, index, local, &ours, 0)?,
                None => slot.settle(),
            }
            return Ok(false);
        };

        let theirs = Agreement { revision: cloud.revision, hash: hash(&cloud.bytes) };
        let history = local.history();
        // A server that was restored from a backup has an older revision, which must not replace a newer save.
        let is_behind = |ours: &Vec<u8>| {
            history.agreed.is_some_and(|it| it.hash == hash(ours) && it.revision < theirs.revision)
        };
        match &ours {
            Some(ours) if *ours == cloud.bytes => {}
            Some(ours) if history.knows(theirs) => {
                local.agree(theirs);
                return self.send(client, index, local, ours, cloud.revision).map(|()| false);
            }
            Some(ours) if !is_behind(ours) => {
                slot.conflict =
                    Some((Conflict { local: decode(ours)?, cloud: decode(&cloud.bytes)? }, cloud));
                slot.state = SyncState::Conflict;
                return Ok(false);
            }
            _ => local.replace(ours.as_deref(), &cloud.bytes)?,
        }
        local.agree(theirs);
        slot.settle();
        Ok(ours.is_none_or(|ours| ours != cloud.bytes))
    }

    fn send(
        &mut self,
        client: &mut Client,
        slot: usize,
        local: &mut LocalSlot<T>,
        bytes: &[u8],
        revision: u64,
    ) -> Result<(), Error> {
        let data = BASE64_STANDARD.encode(bytes);
        if data.len() + "\"\"".len() > MOST_SAVE_BYTES {
            return Err(Error::new(ErrorKind::Refused, "This save is too large for the server."));
        }
        let hash = hash(&bytes);
        local.note_sending(Agreement { revision: revision.saturating_add(1), hash });
        self.slots[slot].state = SyncState::Syncing;
        self.request(client, slot, Some((hash, to_json(&CloudSave { revision, data }))));
        Ok(())
    }

    fn finish_sending(
        &mut self,
        slot: usize,
        local: &mut LocalSlot<T>,
        hash: u64,
        response: Response,
    ) -> Result<(), Error> {
        #[derive(Deserialize)]
        struct Stored {
            revision: u64,
        }
        if response.is_refusal("stale") {
            self.slots[slot].due_at = 0;
            return Ok(());
        }
        let Stored { revision } = response.success()?.read()?;
        local.agree(Agreement { revision, hash });
        self.slots[slot].settle();
        Ok(())
    }

    fn request(&mut self, client: &mut Client, slot: usize, sending: Option<(u64, String)>) {
        let mut path = String::from("/api/saves");
        for part in [&self.campaign, &self.slots[slot].name] {
            path.push('/');
            path.extend(percent_encoding::utf8_percent_encode(part, percent_encoding::NON_ALPHANUMERIC));
        }
        let (sending, body) = sending.unzip();
        let method = if body.is_some() { "PUT" } else { "GET" };
        let handle = client.account.request(&mut client.context, method, &path, body);
        self.transfer = Some(Transfer { handle, slot, began_at: client.context.now, sending });
    }
}

impl<T> Slot<T> {
    /// A slot that was saved again meanwhile is still to be compared.
    fn settle(&mut self) {
        self.failures = 0;
        self.state = if self.due_at == 0 { SyncState::Syncing } else { SyncState::Synced };
    }

    fn fail(&mut self, error: Error, now: u64) {
        if error.kind == ErrorKind::Unreachable {
            self.due_at = now + RETRY_WAITS_MS[self.failures];
            self.failures = (self.failures + 1).min(RETRY_WAITS_MS.len() - 1);
        }
        if self.conflict.is_none() {
            self.state = SyncState::Failed(error);
        }
    }
}

fn read_version(response: Response) -> Result<Option<Version>, Error> {
    if response.is_refusal("not_found") {
        return Ok(None);
    }
    let CloudSave { revision, data } = response.success()?.read()?;
    let bytes = BASE64_STANDARD.decode(data).map_err(|_| Error::unreadable())?;
    Ok(Some(Version { revision, bytes }))
}
