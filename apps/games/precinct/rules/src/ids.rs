//! Places in a campaign's lists. `campaign[id]` gives the entry.

use alloc::string::String;
use core::ops::Index;

use serde::{Deserialize, Serialize};

use crate::camera::Camera;
use crate::campaign::{Campaign, Ending, EnemyKind, EnemyStart, Item, Person, Room, Thing};
use crate::script::Op;

macro_rules! ids {
    ($($id:ident: $entry:ty = $list:ident, $each:ident;)*) => {$(
        #[doc = concat!("A place in [`Campaign::", stringify!($list), "`].")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $id(pub u16);

        impl $id {
            /// The same as an index.
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Index<$id> for Campaign {
            type Output = $entry;

            fn index(&self, id: $id) -> &$entry {
                &self.$list[id.index()]
            }
        }

        impl Campaign {
            #[doc = concat!("Every place in [`Self::", stringify!($list), "`].")]
            pub fn $each(&self) -> impl DoubleEndedIterator<Item = $id> + Clone + use<> {
                (0..self.$list.len() as u16).map($id)
            }
        }
    )*};
}

ids! {
    CameraId: Camera = cameras, camera_ids;
    EndingId: Ending = endings, ending_ids;
    EnemyId: EnemyStart = enemies, enemy_ids;
    EnemyKindId: EnemyKind = enemy_kinds, enemy_kind_ids;
    FactId: String = facts, fact_ids;
    ItemId: Item = items, item_ids;
    NoteId: String = notes, note_ids;
    OpId: Op = ops, op_ids;
    PersonId: Person = people, person_ids;
    RoomId: Room = rooms, room_ids;
    SoundId: String = sounds, sound_ids;
    ThingId: Thing = things, thing_ids;
}

impl ItemId {
    /// The fact that the players carry it. A campaign's first facts are its items'.
    pub const fn fact(self) -> FactId {
        FactId(self.0)
    }
}

impl OpId {
    /// The one that follows it.
    pub const fn next(self) -> Self {
        Self(self.0 + 1)
    }
}
