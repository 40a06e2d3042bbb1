//! Times the automatic choice of engine against each pinned one, on one thread, in turn.
//!
//! `cargo bench --bench choice [-- NAME...]` checks that the populations agree and prints a Markdown table. A pinned
//! engine is given up once it has taken several times as long as the automatic run.

use std::{
    env,
    ops::ControlFlow,
    time::{Duration, Instant},
};

use sparselife::{Builder, Count, Engine, ErrorKind, Pattern, Result, Universe};

/// How many times the automatic run's time a pinned engine gets.
const PATIENCE: u32 = 5;

enum Start {
    Named(&'static str),
    /// A square of random cells with this side and rule.
    Soup(u64, &'static str),
    /// A square of parallel gliders with this many on a side, each a little off its place.
    Fleet(i64),
}

/// A name, a start, the number of calls, and the generations in each.
const WORKLOADS: [(&str, Start, u64, &str); 11] = [
    ("gun-in-calls", Start::Named("gosper-gun"), 1000, "1000"),
    ("gun-in-steps", Start::Named("gosper-gun"), 30_000, "1"),
    ("fleet", Start::Fleet(300), 1, "1e5"),
    ("fleet-in-calls", Start::Fleet(100), 300, "1000"),
    ("acorn-far", Start::Named("acorn"), 1, "3^631"),
    ("soup", Start::Soup(2048, "B3/S23"), 1, "2000"),
    ("soup-to-ash", Start::Soup(2048, "B3/S23"), 1, "1e9"),
    ("soup-in-calls", Start::Soup(1024, "B3/S23"), 200, "100"),
    ("hot-torus", Start::Soup(1024, "B34/S34:T1024,1024"), 1, "10000"),
    ("hot-torus-in-calls", Start::Soup(1024, "B34/S34:T1024,1024"), 100, "100"),
    ("seeds", Start::Soup(64, "B2/S"), 1, "2500"),
];

impl Start {
    fn build(&self, builder: Builder) -> Result<Universe> {
        let named = |name| Pattern::named(name).expect("it is built in").cells();
        match *self {
            Self::Named(name) => builder.build_from(named(name)),
            Self::Soup(side, rule) => builder.rule(rule.parse()?).soup(side, side, 0.5, 1),
            Self::Fleet(side) => {
                let glider = named("glider");
                let corner = |i: i64| (14 * (i % side) + i * i % 1009 % 5, 14 * (i / side) + i * i % 997 % 5);
                let at = |(left, top): (i64, i64)| glider.iter().map(move |(x, y)| (left + x, top + y));
                builder.build_from((0..side * side).map(corner).flat_map(at))
            }
        }
    }
}

/// The time of a planned run that counts the cells after each call, and the last count, unless it takes over `limit`.
fn run(
    start: &Start,
    engine: Engine,
    (calls, step): (u64, &Count),
    limit: Duration,
) -> Result<Option<(Duration, Count)>> {
    let mut universe = start.build(Universe::builder().engine(engine).threads(1))?;
    universe.plan_until(&step.times(&calls.into()));
    let began = Instant::now();
    universe.set_monitor(move |_| {
        if began.elapsed() > limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    let mut population = Count::default();
    for _ in 0..calls {
        match universe.advance_to(&universe.generation().plus(step)) {
            Err(error) if error.kind() == ErrorKind::Cancelled => return Ok(None),
            result => result?,
        }
        population = universe.population();
    }
    Ok(Some((began.elapsed(), population)))
}

fn main() -> Result<()> {
    let (flags, names): (Vec<String>, Vec<String>) =
        env::args().skip(1).partition(|word| word.starts_with('-'));
    let runs = if flags.iter().any(|flag| flag == "--test") { 1 } else { 5 };
    println!(
        "| Workload | Calls × generations | Automatic, s | Tiled, s | HashLife, s | Automatic ÷ faster |"
    );
    println!("| --- | ---: | ---: | ---: | ---: | ---: |");
    for (name, start, calls, generations) in WORKLOADS {
        if !names.is_empty() && !names.iter().any(|wanted| name.contains(wanted)) {
            continue;
        }
        let step: Count = generations.parse()?;
        // The least time of the automatic choice, tiles and HashLife.
        let mut best = [f64::INFINITY; 3];
        for _ in 0..runs {
            let (time, population) =
                run(&start, Engine::Auto, (calls, &step), Duration::MAX)?.expect("no limit");
            best[0] = best[0].min(time.as_secs_f64());
            for (best, engine) in best[1..].iter_mut().zip([Engine::Tiled, Engine::HashLife]) {
                if let Some((time, pinned)) = run(&start, engine, (calls, &step), PATIENCE * time)? {
                    assert_eq!(pinned, population, "{name} in {engine}");
                    *best = best.min(time.as_secs_f64());
                }
            }
        }
        let [automatic, tiled, hashlife] =
            best.map(|seconds| if seconds.is_finite() { format!("{seconds:.3}") } else { "given up".into() });
        let ratio = best[0] / best[1].min(best[2]);
        println!("| `{name}` | {calls} × {generations} | {automatic} | {tiled} | {hashlife} | {ratio:.2} |");
    }
    Ok(())
}
