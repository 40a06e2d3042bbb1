//! Questions about the cells get the same answers from every engine.

use proptest::prelude::*;
use sparselife::{CellSet, ErrorKind, Rect};

use crate::{ENGINES, GLIDER, cells, on, seeded, soup};

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn windows_and_rasters_show_exactly_the_cells_under_them(
        seed in any::<u64>(),
        corners in [(-90..90i64, -90..90i64), (-90..90i64, -90..90i64)],
        zoom in 0..9u32,
    ) {
        let (start, area) = (soup(130, 120, seed), Rect::new(corners[0], corners[1]));
        for engine in ENGINES {
            let universe = on(engine, "B3/S23").build_from(&start).unwrap();
            let inside: CellSet = start.iter().filter(|&cell| area.contains(cell)).collect();
            prop_assert_eq!(universe.cells_in(area).unwrap(), inside);
            prop_assert_eq!(universe.get(corners[0]), start.contains(corners[0]));

            let raster = universe.raster(area, zoom).unwrap();
            prop_assert_eq!(raster.area().union(area), raster.area());
            let mut counts = vec![vec![0.0; raster.width()]; raster.height()];
            start.iter().filter_map(|cell| raster.pixel_of(cell)).for_each(|(x, y)| counts[y][x] += 1.0);
            for (y, row) in counts.iter().enumerate() {
                for (x, count) in row.iter().enumerate() {
                    prop_assert_eq!(raster.density(x, y) * 4f64.powi(zoom as i32), *count, "{}", engine);
                }
            }
        }
    }
}

#[test]
fn the_whole_of_i64_fits_in_a_small_raster() {
    let all = Rect::new((i64::MIN, i64::MIN), (i64::MAX, i64::MAX));
    for engine in ENGINES {
        let universe = on(engine, "B3/S23").build_from([(i64::MIN, i64::MIN), (i64::MAX, 5)]).unwrap();
        for zoom in [58, 63] {
            let raster = universe.raster(all, zoom).unwrap();
            assert!(
                cells(&universe)
                    .iter()
                    .all(|cell| raster.pixel_of(cell).is_some_and(|(x, y)| raster.density(x, y) > 0.0))
            );
        }
        assert_eq!(universe.raster(all, 0).unwrap_err().kind(), ErrorKind::MemoryLimit);
    }
}

#[test]
fn a_new_rule_takes_effect_and_old_futures_are_forgotten() {
    for engine in ENGINES {
        let mut changed = on(engine, "B3/S23").build_from([(0, 0), (0, 1), (1, 0), (1, 1)]).unwrap();
        changed.advance(64).unwrap();
        changed.set_rule("B2/S".parse().unwrap()).unwrap();
        let mut expected = on(engine, "B2/S").build_from(cells(&changed)).unwrap();
        changed.advance(16).unwrap();
        expected.advance(16).unwrap();
        assert_eq!(cells(&changed), cells(&expected), "{engine}");
    }
}

#[test]
fn a_grid_too_small_for_the_cells_is_refused() {
    let mut universe = on(sparselife::Engine::Auto, "B3/S23").build_from(GLIDER).unwrap();
    assert_eq!(universe.set_rule("B3/S23:T4,4".parse().unwrap()).unwrap_err().kind(), ErrorKind::OutOfRange);
    assert_eq!(universe.rule(), &sparselife::Rule::LIFE);
}

#[test]
fn a_new_grid_takes_effect() {
    for engine in ENGINES {
        let mut universe = on(engine, "B3/S23").build_from(GLIDER).unwrap();
        universe.advance(4).unwrap();
        let before = cells(&universe);
        universe.set_rule("B3/S23:T9,9".parse().unwrap()).unwrap();
        universe.advance(36).unwrap();
        assert_eq!(cells(&universe), before, "{engine}");
    }
}

/// The tree keeps answers from one query to the next, and the small limit makes collections renumber it.
#[test]
fn population_and_bounds_stay_right_through_short_steps_and_collections() {
    let start = soup(40, 40, 3);
    let mut tiles = on(sparselife::Engine::Tiled, "B3/S23").build_from(&start).unwrap();
    let mut tree =
        on(sparselife::Engine::HashLife, "B3/S23").memory_limit(200_000).build_from(&start).unwrap();
    for _ in 0..1500 {
        tiles.advance(3).unwrap();
        tree.advance(3).unwrap();
        assert_eq!(
            (tree.population(), tree.bounds().unwrap()),
            (tiles.population(), tiles.bounds().unwrap())
        );
    }
}
