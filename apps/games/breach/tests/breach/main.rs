//! Breach's rules, its bots, its scripts and its controls.

mod bots;
mod combat;
mod frames;
mod maps;
mod playing;
mod scripts;

use std::sync::LazyLock;

use breach_cook::Map;
use breach_rules::*;
use grapnel_desktop::Content;
use grapnel_desktop::cook::Profile;
use grapnel_desktop::shapes::*;
use grapnel_runtime::prelude::*;
use grapnel_runtime::scene::Pack;

const MINUTE: u32 = 3600;
/// Gives everyone a rifle and all else, once, and then leaves them alone.
const SANDBOX: &str = "
    function update(game, events)
      if not (events[1] and events[1].kind == 'start') then return end
      for _, player in ipairs(game.players) do
        spawn(player.id)
        for _, weapon in ipairs({ 'knife', 'grenade', 'pistol', 'rifle' }) do give(player.id, weapon) end
      end
    end";

static TOWN: LazyLock<Pack> = LazyLock::new(|| cook(breach_cook::rules_content(&Map::Town), "psp"));

fn cook(content: Content, profile: &str) -> Pack {
    content.cook(&Profile::named(profile).unwrap(), &|_| ()).unwrap().pack
}

/// A square floor that reaches so far from the origin.
fn ground(reach: f32) -> MeshBuilder {
    cuboid([2.0 * reach, 1.0, 2.0 * reach]).at([0.0, -0.5, 0.0])
}

fn level(shapes: MeshBuilder) -> Pack {
    cook(Content::new().level(shapes).derived("paths", breach_cook::prepare_for_rules), "psp")
}

fn arena(pack: &Pack) -> Arena {
    let blob = pack.game_blob(MapData::BLOB).unwrap();
    Arena::load(pack.collision_with_hull().unwrap(), &blob, |name| pack.brush_collision(name)).unwrap()
}

fn with_script(pack: &Pack, script: &str, players: usize) -> Sim {
    Sim::new(
        arena(pack),
        Source { file: "mod.lua", text: script.as_bytes() },
        Setup { players, ..Setup::default() },
    )
}

/// Lets bots play for every player.
fn autoplay(sim: &mut Sim, ticks: u32) {
    for _ in 0..ticks {
        let orders = sim.advice();
        sim.tick(&orders);
    }
}

fn stand(sim: &mut Sim, player: usize, feet: [f32; 3], yaw: f32) {
    let player = &mut sim.players[player];
    player.body.position = Vec3::from(feet) + Vec3::Y * 0.01;
    player.body.velocity = Vec3::ZERO;
    player.yaw = yaw;
}
