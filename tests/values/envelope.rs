//! The envelope, held to a loop that gathers the cells of each generation.

use std::ops::ControlFlow;

use sparselife::{CellSet, Combine, Engine, ErrorKind, Result, Universe};

use super::{ENGINES, cells, pattern, universe};

fn gathered(start: &Universe, generations: u64) -> CellSet {
    let (mut run, mut all) = (start.clone(), cells(start));
    for _ in 0..generations {
        run.step().unwrap();
        all.extend(cells(&run).iter());
    }
    all
}

#[test]
fn it_has_the_cells_of_every_generation_on_every_grid_and_engine() -> Result<()> {
    let grids = ["", ":P70,61", ":T70,61", ":T70+5,61", ":T0,61", ":K70*,61", ":C70,61", ":S66"];
    for (seed, grid) in (0..).zip(grids) {
        for rule in ["B3/S23", "B03/S23", "B0123478/S01234678", "B2-a/S12"] {
            let soup = cells(&Universe::builder().soup(60, 60, 0.3, seed)?);
            let corner = soup.bounds().unwrap();
            let soup = soup.translated(-30 - corner.left(), -30 - corner.top())?;
            for (engine, lead) in ENGINES.into_iter().zip([9, 0, 1, 2]) {
                let mut start = universe(engine, &format!("{rule}{grid}"), &soup);
                start.advance(lead)?;
                for generations in [0, 1, 2, 25] {
                    let envelope = start.envelope(generations)?;
                    assert_eq!(cells(&envelope), gathered(&start, generations), "{rule}{grid} {engine:?}");
                    assert_eq!((envelope.rule(), envelope.generation()), (start.rule(), lead.into()));
                }
            }
        }
    }
    Ok(())
}

#[test]
fn it_misses_nothing_while_tiles_fall_asleep_and_wake() -> Result<()> {
    let soup = cells(&Universe::builder().soup(90, 90, 0.4, 5)?);
    for (engine, rule, start) in [
        (Engine::Auto, "B3/S23", pattern("acorn")),
        (Engine::Tiled, "B3/S23", pattern("r-pentomino")),
        (Engine::Auto, "B3/S23:T190,200", soup.clone()),
        (Engine::Auto, "B3/S23:K190*,200", soup),
    ] {
        let start = universe(engine, rule, &start);
        assert_eq!(cells(&start.envelope(2600)?), gathered(&start, 2600), "{rule}");
    }
    Ok(())
}

#[test]
fn it_ends_once_the_board_repeats() -> Result<()> {
    for (name, rule) in [("pulsar", "B3/S23"), ("diehard", "B3/S23"), ("glider", "B3/S23:T23,11")] {
        let start = universe(Engine::Auto, rule, &pattern(name));
        assert_eq!(cells(&start.envelope(u64::MAX)?), gathered(&start, 4 * 23 * 11), "{name}");
    }
    Ok(())
}

#[test]
fn a_huge_pattern_stays_a_tree_and_a_ship_may_pass_the_end_of_the_coordinates() -> Result<()> {
    let mut gun = Universe::from(pattern("gosper-gun"));
    gun.advance(1 << 50)?;
    let edge = Universe::from(pattern("glider").translated(i64::MAX - 200, 0)?);
    for (mut run, generations) in [(gun, 8), (edge, 900)] {
        let (envelope, mut all) = (run.envelope(generations)?, run.clone());
        for _ in 0..generations {
            run.step()?;
            all = all.combined(&run, Combine::Or)?;
        }
        assert!(envelope.same_cells(&all)?);
    }
    Ok(())
}

#[test]
fn the_monitor_and_the_memory_limit_stop_it() -> Result<()> {
    let mut glider = Universe::from(pattern("glider"));
    glider.set_monitor(|at| {
        if at.generation() > 1000 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    assert_eq!(glider.envelope(u64::MAX).unwrap_err().kind(), ErrorKind::Cancelled);
    let chaos = Universe::builder().rule("B2/S".parse()?).engine(Engine::Tiled).memory_limit(1 << 18);
    let error = chaos.soup(20, 20, 0.3, 1)?.envelope(u64::MAX).unwrap_err();
    assert!(error.kind() == ErrorKind::MemoryLimit && error.to_string().contains("262144"), "{error}");
    Ok(())
}
