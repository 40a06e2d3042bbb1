//! Turning and finding under rules that lack symmetries or have B0, and on twisted grids.

use sparselife::{CellSet, Combine, Edges, Engine, ErrorKind, Result, Symmetry, Universe};

use super::{ENGINES, cells, pattern, universe};

fn later(mut universe: Universe, generations: u64) -> Result<Universe> {
    universe.advance(generations).map(|()| universe)
}

#[test]
fn a_turned_pattern_has_the_turned_future() -> Result<()> {
    for rule in [
        "B2/S34H",
        "B03/S23",
        "B2/S34H:T11,14",
        "Life:T11+3,14",
        "Life:K11*,14",
        "Life:K12*+1,14",
        "Life:K11,14*+1",
        "B2/S34H:C11,14",
        "Life:S12",
    ] {
        let mut refused = 0;
        for (engine, symmetry) in ENGINES.into_iter().cycle().zip(Symmetry::ALL) {
            let soup = Universe::builder().engine(engine).rule(rule.parse()?).soup(11, 11, 0.5, 1)?;
            let (start, end) = (later(soup.clone(), 1)?, later(soup, 12)?);
            let turn = |universe: &Universe| match universe.rule().area() {
                Some(_) => universe.reoriented(symmetry),
                None => universe.transformed(symmetry),
            };
            match turn(&start) {
                Ok(turned) => assert!(later(turned, 11)?.same_cells(&turn(&end)?)?, "{rule} {symmetry}"),
                Err(error) => {
                    assert_eq!(error.kind(), ErrorKind::Unsupported);
                    refused += 1;
                }
            }
        }
        // Half of the turns of a sphere and of a shifted Klein bottle have no notation.
        assert_eq!(refused, if rule.contains(":S") || rule.contains("*+1") { 4 } else { 0 }, "{rule}");
    }
    Ok(())
}

#[test]
fn a_needle_is_turned_only_as_the_rule_allows() -> Result<()> {
    // Under this rule every cell dies, so no other phase comes into it.
    let needle: CellSet = "3o$o!".parse()?;
    let found = Symmetry::ALL.map(|symmetry| {
        let haystack = universe(Engine::Auto, "B6/SH", &needle.transformed(symmetry).unwrap());
        (haystack.find(&needle).unwrap().len() == 1, haystack.rule().has_symmetry(symmetry))
    });
    assert!(found.iter().all(|(is_found, is_allowed)| is_found == is_allowed));
    assert_eq!(found.iter().filter(|(is_found, _)| *is_found).count(), 4);
    Ok(())
}

#[test]
fn a_glider_is_found_once_wherever_it_is_on_a_twisted_grid() -> Result<()> {
    for grid in ["T20+7,23", "K20*,23", "K20,23*", "C20,31", "S24"] {
        let mut board =
            universe(Engine::Auto, &format!("Life:{grid}"), &pattern("glider").translated(-7, 3)?);
        for generation in 0..200 {
            assert_eq!(board.count_matches(&pattern("glider"))?, 1, "{grid} at {generation}");
            board.step()?;
        }
        assert_eq!(board.translated(40, 0).unwrap_err().kind(), ErrorKind::OutOfRange);
    }
    Ok(())
}

#[test]
fn equal_cells_on_different_backgrounds_are_different_patterns() -> Result<()> {
    let odd = later(universe(Engine::Auto, "B03/S23", &pattern("glider")), 1)?;
    let even = universe(Engine::Auto, "B03/S23", &cells(&odd));
    assert!(!odd.same_cells(&even)?);
    assert_eq!(odd.combined(&even, Combine::Or).unwrap_err().kind(), ErrorKind::Invalid);
    Ok(())
}

#[test]
fn a_cell_off_the_grid_is_named_by_the_coordinate_that_strays() -> Result<()> {
    let mut board = universe(Engine::Auto, "Life:P4,6", &CellSet::new());
    for (stray, words) in [((-3, 0), "x = -3"), ((2, 0), "x = 2"), ((-2, -4), "y = -4"), ((1, 3), "y = 3")] {
        let error = board.paste(&CellSet::from([(-2, -3), (1, 2), stray])).unwrap_err();
        assert!(error.to_string().contains(&format!("a live cell at {words} ")), "{error}");
    }
    board.paste(&CellSet::from([(-2, -3), (1, 2)]))
}

#[test]
fn a_board_whose_grid_was_removed_takes_b0_as_any_pattern_does() -> Result<()> {
    for edges in [Edges::Dead, Edges::Wrap, Edges::Open] {
        let mut board = Universe::from_grid(&[[1, 1, 0], [0, 1, 0]], edges)?;
        assert_eq!(board.set_rule("B0/S8".parse()?).unwrap_err().kind(), ErrorKind::Unsupported);
        board.set_rule("B3/S23".parse()?)?;
        // An open board had no grid to lose, and its true cells cannot lie on a live background.
        assert_eq!(board.set_rule("B0/S8".parse()?).is_ok(), edges != Edges::Open);
        assert_eq!(board.population(), 3);
    }
    Ok(())
}
