//! The automatic choice of engine, and what it makes possible.

use std::{ops::ControlFlow, sync::mpsc};

use sparselife::{Builder, Engine, Format, Universe};

use crate::{cells, count, on, pattern, soup};

/// A builder whose universe reports each choice of engine.
fn watched() -> (Builder, mpsc::Receiver<Engine>) {
    let (sender, choices) = mpsc::channel();
    let builder = Universe::builder().monitor(move |progress| {
        if progress.reason().is_some() {
            sender.send(progress.engine()).unwrap();
        }
        ControlFlow::Continue(())
    });
    (builder, choices)
}

#[test]
fn a_soup_starts_on_tiles_and_its_ash_goes_on_in_hashlife() {
    let (builder, choices) = watched();
    let mut universe = builder.build_from(soup(200, 200, 1)).unwrap();
    universe.advance(1 << 30).unwrap();
    assert_eq!((choices.recv().unwrap(), universe.engine()), (Engine::Tiled, Engine::HashLife));
    let mut pinned = on(Engine::HashLife, "B3/S23").build_from(soup(200, 200, 1)).unwrap();
    pinned.advance(1 << 30).unwrap();
    assert_eq!(cells(&universe), cells(&pinned));
}

#[test]
fn chaos_that_comes_as_a_tree_moves_to_tiles() {
    let mut file = Vec::new();
    Universe::from(soup(400, 400, 2)).write(&mut file, Format::Macrocell).unwrap();
    let mut universe = Universe::read(file.as_slice()).unwrap();
    assert_eq!(universe.engine(), Engine::HashLife);
    universe.advance(1000).unwrap();
    assert_eq!(universe.engine(), Engine::Tiled);
}

#[test]
fn a_game_loop_pays_for_no_conversions() {
    let (builder, choices) = watched();
    let mut universe = builder.build_from(soup(100, 100, 3)).unwrap();
    for turn in 0..3000 {
        universe.set((turn % 50, turn % 37), true).unwrap();
        universe.advance(1).unwrap();
    }
    assert_eq!(choices.try_iter().count(), 1);
}

#[test]
fn a_set_of_far_apart_cells_moves_on_once_the_run_is_long_enough() {
    let specks = (0..10_000).map(|i| (100 * i, 1000));
    let mut universe = Universe::from(soup(20, 20, 3) | specks.collect::<sparselife::CellSet>());
    universe.advance(1).unwrap();
    assert_eq!(universe.engine(), Engine::Sparse);
    universe.advance(100).unwrap();
    assert_eq!(universe.engine(), Engine::Tiled);
}

#[test]
fn a_gun_has_made_its_gliders_at_an_astronomical_generation() {
    // The gun makes five cells every thirty generations.
    let mut gun = Universe::from(pattern("gosper-gun"));
    gun.advance_to(&count("3e40")).unwrap();
    assert_eq!(gun.population(), &count("5e39") + &36.into());
}
