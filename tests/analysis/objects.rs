//! Known objects and known fates. The shapes are from the Life Lexicon (Stephen Silver and others).

use sparselife::{CellSet, PatternKind, Symmetry, Universe};

use crate::{BLOCK, GLIDER, LWSS, R_PENTOMINO, analyze, at, listed, oracle, universe};

#[test]
fn periodic_objects_are_one_object_in_every_phase_and_orientation() {
    let pulsar = "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401";
    for (rle, apgcode, period) in [
        (BLOCK, "xs4_33", 1),
        ("2o$o2bo$2b2o!", "xs6_39c", 1),
        ("2o$o$3bo$2b2o!", "xp2_318c", 2),
        (pulsar, pulsar, 3),
        ("2bo4bo$2ob4ob2o$2bo4bo!", "xp15_4r4z4r4", 15),
        ("9bo$7bobo$6bobo$2o3bo2bo$2o4bobo$7bobo8b2o$9bo8bobo$20bo$20b2o!", "xp30_32aczw8kqrqk8zzzy033", 30),
        (LWSS, "xq4_6frc", 4),
        ("b2o2bob2o$o2bo2b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o!", "xq7_3nw17862z6952", 7),
    ] {
        let mut cells = at(rle, 0, 0);
        for symmetry in Symmetry::ALL {
            let analysis = analyze(cells.transformed(symmetry).unwrap());
            assert_eq!((analysis.apgcode(), analysis.period()), (Some(apgcode), Some(period)));
            assert_eq!(listed(analysis.census()), format!("{apgcode}:1"));
            cells.step();
        }
    }
}

#[test]
fn displacement_turns_with_the_ship() {
    let shifts =
        Symmetry::ALL.map(|turn| analyze(at(LWSS, 0, 0).transformed(turn).unwrap()).displacement().unwrap());
    assert_eq!(shifts, [(-2, 0), (0, -2), (2, 0), (0, 2), (2, 0), (-2, 0), (0, -2), (0, 2)]);
}

#[test]
fn speeds_are_written_in_lowest_terms() {
    let sir_robin = "xq6_yyocxukcy6gocs20h0a38bac2qq73uszyjo4w8y0e4mo0vu0o606s6444u08clav0h03g440qq1333333x11zy9ecec2ik\
                     032i210sw3f0hy011w70401011033547442zy0emj896he1e1kif6q2gc50ew9qb30dzgo403gg066m32w11z34407q441n6zy311";
    for (rule, pattern, speed) in [
        ("B3/S23", GLIDER, "c/4 diagonal"),
        ("B3/S23", LWSS, "c/2 orthogonal"),
        ("B3/S23", sir_robin, "(2,1)c/6"),
        ("B2/S", "o2bo$b2o!", "c orthogonal"),
    ] {
        assert_eq!(universe(rule, &at(pattern, 0, 0)).analyze().unwrap().speed().as_deref(), Some(speed));
    }
    assert_eq!(analyze(at(sir_robin, 0, 0)).apgcode(), Some(sir_robin));
    assert_eq!(analyze(at(BLOCK, 0, 0)).speed(), None);
}

#[test]
fn an_object_has_its_name_in_every_rule_that_gives_it_the_phases_of_life() {
    let name = |rule, rle| {
        let analysis = universe(rule, &at(rle, 0, 0)).analyze().unwrap();
        assert_eq!(analysis.census().unwrap().name(analysis.apgcode().unwrap()), analysis.name());
        analysis.name()
    };
    assert_eq!(name("B3/S23", BLOCK), Some("block"));
    assert_eq!(name("B36/S23", BLOCK), Some("block"));
    assert_eq!(name("B36/S23", GLIDER), Some("glider"));
    let highlife = universe("B36/S23", &at(BLOCK, 0, 0)).analyze().unwrap();
    assert_eq!(
        highlife.census().unwrap().name("xp15_4r4z4r4"),
        None,
        "the pentadecathlon does not work here"
    );
}

#[test]
fn methuselahs_have_their_known_fates() {
    for (rle, lifespan, population, census) in [
        (R_PENTOMINO, 1103, 116, "xs4_33:8 xq4_153:6 xp2_7:4 xs6_696:4 xs5_253:1 xs6_356:1 xs7_2596:1"),
        ("6bo$2o$bo3b3o!", 130, 0, ""),
        // The thunderbird's population is already periodic at 242.
        ("3o2$bo$bo$bo!", 243, 46, "xp2_7:4 xs6_696:4 xs5_253:2"),
        ("o!", 1, 0, ""),
        ("x = 0, y = 0\n!", 0, 0, ""),
    ] {
        let analysis = analyze(at(rle, 0, 0));
        assert_eq!(analysis.kind(), PatternKind::Settles);
        assert_eq!((analysis.lifespan(), analysis.final_population()), (Some(lifespan), Some(population)));
        assert_eq!(listed(analysis.census()), census);
    }
}

#[test]
fn pseudo_objects_are_counted_as_their_parts() {
    let triple = "6b2o$2bobo2bo$bob2obo$bo4b2o$2ob2o$3b2ob2o$2o4bo$bob2obo$o2bobo$2o!";
    assert_eq!(listed(analyze(at("2ob2o$2ob2o!", 0, 0)).census()), "xs4_33:2");
    // No cut into two parts leaves both stable.
    assert_eq!(listed(analyze(at(triple, 0, 0)).census()), "xs6_bd:2 xs8_32qk:2 xs4_33:1");
    assert_eq!(listed(analyze(at(GLIDER, 0, 0) | at(GLIDER, 5, 0)).census()), "xq4_153:2");
    // A table needs its block, and a sidecar its heavyweight spaceship.
    for apgcode in ["xs10_32qr", "xq4_027deee6z4eqscc6"] {
        assert_eq!(listed(analyze(at(apgcode, 0, 0)).census()), format!("{apgcode}:1"));
    }
}

#[test]
fn a_glider_hits_a_block_however_far_away() {
    for distance in [100, 1_000_000, 1 << 50] {
        let analysis = analyze(at(GLIDER, 0, 0) | at(BLOCK, distance, distance));
        assert_eq!(analysis.lifespan(), Some(4 * distance as u64 - 10));
        assert_eq!(analysis.final_population(), Some(0));
    }
}

#[test]
fn a_faster_ship_catches_a_slower_one() {
    let loafer = "b2o2bob2o$o2bo2b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o!";
    let chase = at(loafer, 0, 0) | at(LWSS, 200, 2);
    let analysis = analyze(chase.clone());
    assert!(analysis.lifespan().unwrap() > 500);
    assert_eq!(analysis.lifespan().unwrap(), oracle::lifespan(chase.into(), analysis.generations()).0);
    assert_eq!(analyze(at(loafer, 0, 0) | at(LWSS, -200, 2)).lifespan(), Some(0));
}

#[test]
fn near_misses_are_told_from_encounters() {
    let mut misses = 0;
    for target in ["3o!", "2o$obo$bo!", "2bo4bo$2ob4ob2o$2bo4bo!"] {
        for lane in (-17..=-10).chain(-6..=-3).chain(3..=9) {
            let cells = at(GLIDER, 0, 0) | at(target, 20 + lane, 20);
            let analysis = analyze(cells.clone());
            assert_eq!(
                analysis.lifespan().unwrap(),
                oracle::lifespan(cells.into(), analysis.generations()).0
            );
            misses += u32::from(analysis.lifespan() == Some(0));
        }
    }
    assert!((10..50).contains(&misses));
}

#[test]
fn an_encounter_that_leaves_no_trace_still_counts_for_the_lifespan() {
    let (heavy, mut traceless) = ("3b2o$bo4bo$o$o5bo$6o!", 0);
    for target in ["3o!", "2bo4bo$2ob4ob2o$2bo4bo!", "2bo$o3bo$5bo$o4bo$b5o!"] {
        for (x, y) in (-104..-100).flat_map(|x| (-10..12).map(move |y| (x, y))) {
            let (mut ship, mut other) = (at(heavy, 0, 0), at(target, x, y));
            let start = &ship | &other;
            let (mut both, mut last_difference) = (start.clone(), 0);
            for generation in 1..=260 {
                [&mut ship, &mut other, &mut both].into_iter().for_each(CellSet::step);
                if both != &ship | &other {
                    last_difference = generation;
                }
                if both.len() > 100 {
                    break;
                }
            }
            if last_difference > 0 && both == &ship | &other {
                traceless += 1;
                assert_eq!(analyze(start).lifespan(), Some(last_difference + 1), "{target} at {x}, {y}");
            }
        }
    }
    assert!(traceless >= 3, "{traceless}");
}

#[test]
fn an_island_that_either_of_two_others_would_hold_takes_only_one() {
    // Alone, the row would give birth above and below its middle. One lone cell on each side prevents that.
    let analysis = universe("B3i/S012345678", &at("obo2$3o2$obo!", 0, 0)).analyze().unwrap();
    let census = analysis.census().unwrap();
    assert_eq!((census.count("xs1_1"), census.iter().len()), (2, 2), "{census}");
}

#[test]
fn a_ship_that_trails_sparks_and_debris_is_one_object() {
    let cordership = "12bo$12bo5b3o$11bobo3b2o2bo$12bo3bo5bo$12bo3bo$17bo2b2o$18b2o11b2o$31b2o7$b3o35b2o$\
                      b3o21bo13b2o$2bo12b2o9b2o$3b2o9bob3o8b2o$4bo9bo3bo10bo$3bo11b2obo5b5o$16bo10bo3$b2o$\
                      b2o$2bo$2bo$bobo$o$bo2b2o$2bo3bo$4b2o$4bo7$6b2o$6b2o$19bo$19b3o$20b2o$20bo2$18b2obo$\
                      18b4o$20b2o!";
    let alone = analyze(at(cordership, 0, 0));
    assert_eq!(alone.speed().as_deref(), Some("c/12 diagonal"));
    assert_eq!(listed(alone.census()), format!("{}:1", alone.apgcode().unwrap()));
    let beside_a_block = analyze(at(cordership, 0, 0) | at(BLOCK, 500, 0));
    assert_eq!(beside_a_block.lifespan(), Some(0));
    assert_eq!(beside_a_block.census().unwrap().count(alone.apgcode().unwrap()), 1);
}

#[test]
fn distant_oscillators_are_one_oscillator_without_an_apgcode() {
    let analysis = analyze(at("3o!", 0, 0) | at("2bo4bo$2ob4ob2o$2bo4bo!", 1 << 40, 0));
    assert_eq!(
        (analysis.kind(), analysis.period(), analysis.apgcode()),
        (PatternKind::Oscillator, Some(30), None)
    );
    assert_eq!(listed(analysis.census()), "xp15_4r4z4r4:1 xp2_7:1");
}

#[test]
fn generations_count_from_the_input_which_is_left_alone() {
    let mut board = Universe::from(at(R_PENTOMINO, 0, 0));
    board.advance(1000).unwrap();
    let cells = board.to_cell_set().unwrap();
    assert_eq!(board.analyze().unwrap().lifespan(), Some(103));
    assert_eq!((board.generation(), board.to_cell_set().unwrap()), (1000.into(), cells));
}

#[test]
fn the_objects_are_the_board_at_the_lifespan_or_now() {
    let triple = "6b2o$2bobo2bo$bob2obo$bo4b2o$2ob2o$3b2ob2o$2o4bo$bob2obo$o2bobo$2o!";
    let mut flotilla = at(LWSS, 0, 0) | at(LWSS, 1, 6);
    flotilla.step();
    for cells in [
        at(R_PENTOMINO, 1 << 50, -7),
        at(triple, -3, 9),
        flotilla,
        at("3o!", 0, 0) | at(BLOCK, 1, 3) | at("xp15_4r4z4r4", 500, 0),
        at(GLIDER, 0, 0) | at(GLIDER, 5, 0) | at(BLOCK, -100, 0),
        CellSet::new(),
    ] {
        for symmetry in Symmetry::ALL {
            let cells = cells.transformed(symmetry).unwrap();
            let analysis = cells.analyze().unwrap();
            assert!(analysis.objects().is_some());
            oracle::confirm_objects(cells.into(), &analysis);
        }
    }
}

#[test]
fn objects_beyond_i64_are_counted_and_not_listed() {
    let analysis = analyze(at(R_PENTOMINO, i64::MIN, i64::MIN));
    assert_eq!((analysis.census().unwrap().count("xq4_153"), analysis.objects()), (6, None));
    assert_eq!(analyze(at(BLOCK, i64::MIN, 0)).objects().unwrap()[0].cells(), &at(BLOCK, i64::MIN, 0));
}

#[test]
fn a_hexagonal_pattern_is_the_same_in_all_twelve_orientations() {
    assert_eq!(
        ["2o!", "o$o!", "o$bo!"]
            .map(|rle| listed(universe("B2/S34H", &at(rle, 0, 0)).analyze().unwrap().census())),
        ["xp2_3:1"; 3]
    );
    for (rule, seed) in ["B2/S34H", "B2o/S2m34H", "B245/S3H"]
        .into_iter()
        .flat_map(|rule| (0..12).map(move |seed| (rule, seed)))
    {
        let mut cells = Universe::builder().soup(12, 12, 0.4, seed).unwrap().to_cell_set().unwrap();
        let expected = universe(rule, &cells).analyze_within(2000).unwrap();
        for turn in 0..12 {
            cells = cells.iter().map(|(x, y)| if turn == 6 { (y, x) } else { (x - y, x) }).collect();
            assert_eq!(
                universe(rule, &cells).analyze_within(2000).unwrap().census(),
                expected.census(),
                "{rule}"
            );
        }
    }
}
