//! Finds what would spoil a game of a campaign, and the ways through it.

mod coverage;
mod graph;
mod route;
mod search;
mod sets;
mod story;

use precinct_rules::Campaign;
use precinct_rules::plan::Plan;

use self::search::Search;
pub use self::sets::MOST_NODES;
use crate::{Compiled, Mistakes, Survey};

/// What [`check`] has found.
#[derive(Clone, Debug)]
pub struct Report {
    /// All that is wrong. A search that stopped at its limit is one of them.
    pub mistakes: Mistakes,
    /// How many states were searched. A state is a place, what is carried, and the value of each flag.
    pub states: f64,
}

/// Checks a campaign, given the surveys that it was compiled with. The search makes at most `most_nodes` nodes, which
/// is usually [`MOST_NODES`].
pub fn check(compiled: &Compiled, surveys: &[Survey], most_nodes: usize) -> Report {
    let campaign = &compiled.campaign;
    let mut mistakes = compiled.flaws.clone();
    mistakes.extend(
        campaign.room_ids().zip(surveys).flat_map(|(room, survey)| coverage::check(compiled, room, survey)),
    );
    mistakes.extend(story::shared_enemy_flags(compiled));

    let mut search = Search::new(campaign, most_nodes);
    // The one before the opening is no state of a game.
    let states = search.graph.sets.count(&search.reached, campaign.facts.len() as u16).max(1.0) - 1.0;
    let mut found = story::unreachable(compiled, &mut search);
    if campaign.endings.is_empty() {
        found.push(compiled.locations.header.mistake("the campaign has no ending"));
    } else {
        found.extend(story::lock_out(compiled, &mut search));
    }
    if !search.is_complete() {
        found = vec![compiled.locations.header.mistake(format!(
            "the search stopped at its limit of {most_nodes} nodes, after {states:.3e} states, so it is not known \
             whether the game can always be won; fewer flags that are set and cleared in any order would help"
        ))];
    }
    mistakes.extend(found);
    Report { mistakes: Mistakes(mistakes).or(()).err().unwrap_or_default(), states }
}

/// A way to each ending that has one, those that are not bad first.
pub fn plans(campaign: &Campaign) -> Vec<Plan> {
    let mut search = Search::new(campaign, MOST_NODES);
    let mut endings: Vec<_> = campaign.ending_ids().collect();
    endings.sort_by_key(|&ending| campaign[ending].is_bad);
    let plan = |ending| {
        let ways = search.ways_to_end(|own| own == ending);
        search.graph.plan(ending, &ways)
    };
    endings.into_iter().filter_map(plan).collect()
}
