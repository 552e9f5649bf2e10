//! An input starts with the intent that both players hold, and the rest is the other peer's.

#![no_main]

use std::sync::LazyLock;

use grapnel_coop::{Rules, fuzz};
use grapnel_hal::Bytes;
use grapnel_scene::Pack;
use precinct_rules::camera::Director;
use precinct_rules::{Campaign, Command, Intent, ItemId, Save, State, Steer, ThingId};

static CAMPAIGN: LazyLock<Campaign> = LazyLock::new(|| {
    let file = std::fs::read(std::env::var_os("PACK").expect("PACK names a pack of Precinct's")).unwrap();
    let pack = Pack::open(Bytes::copy_of(&file)).unwrap();
    Campaign::decode(&pack.game_blob(Campaign::BLOB).unwrap()).unwrap()
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&[x, z, kind, a, b], input)) = input.split_first_chunk() else { return };
    let campaign = &*CAMPAIGN;
    let (item, thing) = (ItemId(a.into()), ThingId(b.into()));
    let commands = [
        Command::Use(thing),
        Command::UseOn(item, thing),
        Command::Combine(item, ItemId(b.into())),
        Command::Examine(item),
        Command::Apply(item),
        Command::Discard(item),
        Command::Attack,
        Command::Next,
        Command::Choose(a),
        Command::Dial(u16::from_le_bytes([a, b]).into()),
        Command::Leave,
    ];
    let steer = Steer {
        stick: [x as i8, z as i8],
        aims: kind & 16 != 0,
        is_tank: kind & 32 != 0,
        ..Steer::default()
    };
    let intent = Intent { steer, command: commands.get(usize::from(kind % 16)).copied(), is_in_menu: false };
    // With the opening behind them, the players are free to act.
    let mut start = State::new(campaign);
    campaign.join(&mut start, 0);
    start.ticks = 10_000;

    let mut last = None;
    fuzz::feed(campaign, &start, intent, input, |view, events| {
        assert!(events.iter().all(|event| campaign.is_valid_event(event)));
        last = Some(view.clone());
    });
    if let Some(state) = last {
        Director::new(campaign, &state, 1).view(0.5);
        Save::new(campaign, 0, &state, 1).restore(campaign, 1);
    }
});
