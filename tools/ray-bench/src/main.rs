//! Times the wires' 42-ray search for anchors against obvhs and parry3d, on the same rays and triangles.
//!
//! The arguments are files from `grapnel sim --collision-out`. docs/collision.md gives the method.

mod peers;

use std::error::Error;
use std::hint::black_box;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use grapnel_sim::world::Column;
use grapnel_sim::{TICK_RATE, math};
use town_rules::search::{self, COLUMNS, ROWS};
use town_rules::wire::{REACH, Side};
use town_rules::{Autopilot, Sim, World};

const RAYS: usize = COLUMNS * ROWS;
/// Ticks from one recorded search to the next.
const EVERY: u32 = 10;
const LONGEST_RUN: u32 = 20 * 60 * TICK_RATE;
/// Searches that are timed together.
const BATCH: usize = 64;
const ROUNDS: usize = 7;
/// Metres within which two hits are the same.
const TOLERANCE: f32 = 0.01;
/// The share of rays that may differ: the peers' triangle tests are not watertight, and round otherwise at a graze.
const MOST_DIFFERING: f64 = 1e-4;

type Point = [f32; 3];
/// How far each ray of a search got before it hit.
type Distances = [Option<f32>; RAYS];

/// One search, in the forms that the contenders take.
struct Search {
    from: Point,
    columns: [Column<ROWS>; COLUMNS],
    directions: [Point; RAYS],
}

/// One library at one setting.
struct Contender<'a> {
    library: &'static str,
    setting: String,
    search: Box<dyn Fn(&Search) -> Distances + 'a>,
}

/// A search on alternate sides of the camera, all along the autopilot's run.
fn record(world: &World) -> Vec<Search> {
    let (mut sim, mut autopilot, mut searches) = (Sim::new(world), Autopilot::new(world), Vec::new());
    while !sim.run.finished && sim.ticks < LONGEST_RUN {
        for _ in 0..EVERY {
            let input = autopilot.steer(world, &sim);
            sim.tick(world, input);
        }
        let (side, heading) = (Side::BOTH[searches.len() % 2], math::facing(sim.camera.yaw));
        let first = searches.len() * COLUMNS;
        let columns = std::array::from_fn(|column| search::column(side, heading, (first + column) as u32));
        let directions = std::array::from_fn(|ray| columns[ray / ROWS].direction(ray % ROWS).into());
        searches.push(Search { from: sim.player.position.into(), columns, directions });
    }
    searches
}

fn ours(world: &World) -> Contender<'_> {
    let search = |search: &Search| {
        let mut distances = [None; RAYS];
        for (column, distances) in search.columns.iter().zip(distances.as_chunks_mut::<ROWS>().0) {
            // The points and normals are part of the game's work, so they are not optimised away.
            world.column(search.from.into(), column, REACH, |ray, hit| {
                distances[ray] = Some(black_box(&hit).distance)
            });
        }
        distances
    };
    Contender { library: "grapnel", setting: "columns".into(), search: Box::new(search) }
}

/// Each contender's microseconds for a search: the sum over the batches of each one's quickest round.
fn time(contenders: &[Contender], searches: &[Search]) -> Vec<f64> {
    let mut quickest = vec![vec![Duration::MAX; searches.len().div_ceil(BATCH)]; contenders.len()];
    for _ in 0..ROUNDS {
        for (contender, quickest) in contenders.iter().zip(&mut quickest) {
            for (batch, quickest) in searches.chunks(BATCH).zip(quickest) {
                let start = Instant::now();
                batch.iter().for_each(|search| _ = black_box((contender.search)(search)));
                *quickest = start.elapsed().min(*quickest);
            }
        }
    }
    let mean =
        |batches: Vec<Duration>| batches.iter().sum::<Duration>().as_secs_f64() * 1e6 / searches.len() as f64;
    quickest.into_iter().map(mean).collect()
}

/// Prints each library at its best setting, and says whether they found the same hits.
fn compare(path: &str) -> Result<bool, Box<dyn Error>> {
    let world = World::open(std::fs::read(path)?)?;
    let triangles: Vec<[Point; 3]> = world.triangles().map(|corners| corners.map(Into::into)).collect();
    if triangles.is_empty() {
        return Err("it has no triangles".into());
    }
    let searches = record(&world);
    let mut contenders = vec![ours(&world)];
    contenders.extend(peers::obvhs(&triangles).into_iter().chain(peers::parry(&triangles)));
    let answers = |contender: &Contender| searches.iter().flat_map(&contender.search).collect::<Vec<_>>();
    let expected = answers(&contenders[0]);
    let (rays, hits) = (expected.len(), expected.iter().flatten().count());
    println!("{path}: {} triangles, {} searches, {hits} of {rays} rays hit", triangles.len(), searches.len());

    let times = time(&contenders, &searches);
    let timed: Vec<_> = contenders.iter().zip(&times).collect();
    let mut agree = true;
    for settings in timed.chunk_by(|a, b| a.0.library == b.0.library) {
        let (best, time) = settings.iter().min_by(|a, b| a.1.total_cmp(b.1)).expect("a chunk is not empty");
        let differs =
            |(a, b): &(Option<f32>, &Option<f32>)| (a.unwrap_or(-1.0) - b.unwrap_or(-1.0)).abs() > TOLERANCE;
        let differing = answers(best).into_iter().zip(&expected).filter(differs).count();
        let (library, ratio, setting, tried) =
            (best.library, *time / times[0], &best.setting, settings.len());
        println!(
            "  {library:8} {time:6.2} µs {ratio:5.2}×  {differing:3} rays differ  {setting} (best of {tried})"
        );
        agree &= differing as f64 <= MOST_DIFFERING * rays as f64;
    }
    Ok(agree)
}

fn main() -> ExitCode {
    let paths: Vec<String> = std::env::args().skip(1).collect();
    if paths.is_empty() {
        eprintln!("usage: ray-bench FILE..., each from `grapnel sim --ticks 0 --collision-out FILE`");
        return ExitCode::from(2);
    }
    let mut status = ExitCode::SUCCESS;
    for path in paths {
        match compare(&path) {
            Ok(true) => {}
            Ok(false) => {
                eprintln!("error: {path}: the libraries do not find the same hits");
                status = ExitCode::FAILURE;
            }
            Err(error) => {
                eprintln!("error: {path}: {error}");
                return ExitCode::from(2);
            }
        }
    }
    status
}
