//! What `--room`, `--camera` and `--ending` choose.

use grapnel_runtime::hal::UnknownName;
use grapnel_runtime::prelude::*;
use precinct_rules::{CameraId, Campaign, EndingId, RoomId};

/// How a game starts, and how the autopilot ends it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct StartChoice {
    /// The room to stand in, without the opening.
    pub room: Option<RoomId>,
    /// The camera of that room to stand in front of.
    pub camera: Option<CameraId>,
    /// The ending that the autopilot plays to.
    pub ending: Option<EndingId>,
}

impl StartChoice {
    /// Finds what each option names. `given` has an option's value in the form in which the campaign has its names.
    pub fn find(campaign: &Campaign, given: impl Fn(&str) -> Option<String>) -> Result<Self, UnknownName> {
        let rooms = campaign.room_ids().map(|id| (id, &campaign[id].name));
        let room = named("room", &given, rooms.collect())?;
        let cameras = room.into_iter().flat_map(|room| campaign[room].camera_ids());
        let camera = named("camera", &given, cameras.map(|id| (id, &campaign[id].name)).collect())?;
        let endings = campaign.ending_ids().map(|id| (id, &campaign[id].name));
        Ok(Self { room, camera, ending: named("ending", &given, endings.collect())? })
    }

    pub(crate) fn load(host: &Host, campaign: &Campaign) -> Result<Self, UnknownName> {
        Self::find(campaign, |option| {
            let name: String = host.option(option)?;
            // Only the desktop has a command line, and a pack's names are folded already.
            #[cfg(feature = "desktop")]
            let name = precinct_reader::fold(&name);
            Some(name)
        })
    }
}

fn named<Id: Copy>(
    option: &'static str,
    given: impl Fn(&str) -> Option<String>,
    known: Vec<(Id, &String)>,
) -> Result<Option<Id>, UnknownName> {
    let Some(name) = given(option) else { return Ok(None) };
    match known.iter().find(|(_, own)| **own == name) {
        Some(&(id, _)) => Ok(Some(id)),
        None => Err(UnknownName::new(option, &name, known.iter().map(|(_, own)| own))),
    }
}
