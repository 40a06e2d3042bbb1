//! Patterns with too many cells to list, and the limits on working with large ones.

use std::ops::ControlFlow;

use sparselife::{CellSet, Combine, Count, Engine, ErrorKind, Rect, Result, Symmetry, Universe};

use super::{ENGINES, cells, pattern};

fn gun_at(generation: &str) -> Result<Universe> {
    let mut gun = Universe::from(pattern("gosper-gun"));
    gun.advance_to(&generation.parse()?)?;
    gun.set_memory_limit(16 << 20)?;
    Ok(gun)
}

#[test]
fn a_moved_gun_has_a_moved_future_at_any_size() -> Result<()> {
    for generation in ["1e12", "1e40"] {
        let gun = gun_at(generation)?;
        for symmetry in [Symmetry::Identity, Symmetry::RotateClockwise, Symmetry::FlipTopBottom] {
            let mut moved =
                Universe::from(pattern("gosper-gun").transformed(symmetry)?.translated(1, -1 << 40)?);
            moved.advance_to(&gun.generation())?;
            assert!(gun.transformed(symmetry)?.translated(1, -1 << 40)?.same_cells(&moved)?);
            assert!(!gun.transformed(symmetry)?.translated(0, -1 << 40)?.same_cells(&moved)?);
        }
    }
    Ok(())
}

#[test]
fn one_period_of_a_huge_gun_adds_one_glider() -> Result<()> {
    for generation in ["1e12", "1e40"] {
        let before = gun_at(generation)?;
        let mut after = before.clone();
        after.advance(30)?;
        assert_eq!(after.combined(&before, Combine::Xor)?.population(), 5);
        assert!(after.combined(&before, Combine::And)?.same_cells(&before)?);
    }
    Ok(())
}

#[test]
fn a_huge_gun_is_cut_in_two_and_put_together() -> Result<()> {
    let gun = gun_at("1e30")?;
    // A glider of five cells passes every 7.5 columns.
    let area = Rect::new((1_000_003, i64::MIN), (1_000_002 + 15_000_000_000, i64::MAX));
    let (part, mut rest) = (gun.cropped(area)?, gun.clone());
    rest.clear(area)?;
    assert_eq!(part.population(), 10_000_000_000);
    assert_eq!(gun.population().checked_sub(&rest.population()), Some(part.population()));
    assert!(rest.combined(&part, Combine::Or)?.same_cells(&gun)?);
    rest.paste(&CellSet::from([(-50, 50)]))?;
    assert_eq!(rest.population().plus(&part.population()), gun.population().plus(&Count::from(1)));
    Ok(())
}

#[test]
fn the_monitor_stops_every_operation_and_nothing_changes() -> Result<()> {
    let start = cells(&Universe::builder().soup(4000, 4000, 0.003, 1)?);
    let (area, shifted) = (start.bounds().unwrap(), start.translated(1, 0)?);
    for engine in ENGINES {
        let mut soup = Universe::builder().engine(engine).build_from(&start)?;
        soup.set_monitor(|_| ControlFlow::Break(()));
        let errors = [
            soup.translated(1, 1).err(),
            soup.transformed(Symmetry::FlipDiagonal).err(),
            soup.cropped(area).err(),
            soup.combined(&soup, Combine::And).err(),
            soup.clear(area).err(),
            soup.paste(&shifted).err(),
        ];
        assert_eq!(
            errors.map(|error| error.map(|error| error.kind())),
            [Some(ErrorKind::Cancelled); 6],
            "{engine}"
        );
        assert_eq!(cells(&soup), start);
    }
    Ok(())
}

#[test]
fn a_result_past_the_memory_limit_is_refused_and_nothing_changes() -> Result<()> {
    let large = Universe::builder().soup(4000, 4000, 0.003, 1)?;
    for engine in ENGINES {
        let mut small =
            Universe::builder().engine(engine).memory_limit(1 << 20).build_from(pattern("glider"))?;
        assert_eq!(small.combined(&large, Combine::Or).unwrap_err().kind(), ErrorKind::MemoryLimit);
        assert_eq!(small.paste(&cells(&large)).unwrap_err().kind(), ErrorKind::MemoryLimit);
        assert_eq!(cells(&small), pattern("glider"));

        small.set_memory_limit(64 << 20)?;
        small.paste(&cells(&large))?;
        assert_eq!(small.set_memory_limit(1 << 20).unwrap_err().kind(), ErrorKind::MemoryLimit);
        small.set_threads(1)?;
        assert_eq!(cells(&small), cells(&large) | pattern("glider"));
        assert!(engine == Engine::Auto || small.engine() == engine);
    }
    Ok(())
}

#[test]
fn a_result_must_fit_in_the_memory_limit_beside_its_pattern() -> Result<()> {
    let mut full = Universe::builder().engine(Engine::Tiled).soup(6800, 6800, 0.004, 1)?;
    full.set_memory_limit(full.memory())?;
    let whole = full.bounds()?.unwrap();
    for result in [full.cropped(whole), full.translated(1, 1), full.combined(&full, Combine::Or)] {
        assert!(result.unwrap_err().to_string().contains("does not fit beside the pattern"));
    }
    assert!(full.cropped(Rect::from_size((whole.left(), whole.top()), 1000, 1000)?)?.population() > 0);
    Ok(())
}
