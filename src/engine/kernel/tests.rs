//! Every circuit against its rule's table, on every input.

use super::*;

type Bitmap = [u64; Pad::HEIGHT];

/// The instructions that every processor of this family has. Wider vectors are made of several of theirs.
fn baseline() -> impl Simd {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    return Level::new().as_sse2().unwrap();
    #[cfg(target_arch = "aarch64")]
    return Level::new().as_neon().unwrap();
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
    return fearless_simd::Fallback::new();
}

/// The result of `sweep` with vectors of one width.
fn emulated<V: Rows<Array = [u64; LANES]>, const LANES: usize>(
    simd: V::Simd,
    rule: &Rule,
    rows: &Bitmap,
    sweep: Sweep,
) -> Bitmap {
    let mut pad = Pad { rows: *rows, ..Pad::default() };
    let (rows, strips) = (Some(&mut pad.rows), &mut pad.strips);
    match &Kernel::new(rule).circuit {
        AnyCircuit::Life => advance::<V, _, LANES>(simd, &counts::Life, rows, strips, sweep),
        AnyCircuit::Counts(rule) => advance::<V, _, LANES>(simd, rule, rows, strips, sweep),
        AnyCircuit::FewerCounts(rule) => advance::<V, _, LANES>(simd, rule, rows, strips, sweep),
        AnyCircuit::Letters(rule) => advance::<V, _, LANES>(simd, rule.as_ref(), rows, strips, sweep),
        AnyCircuit::Shapes(rule) => advance::<V, _, LANES>(simd, rule.as_ref(), rows, strips, sweep),
    }
    pad.rows
}

/// The result of `sweep` at every width, and with every set of instructions that this processor has.
fn every_way(rule: &Rule, rows: &Bitmap, sweep: Sweep) -> Vec<(String, Bitmap)> {
    let mut results = vec![
        ("2 lanes".into(), emulated::<u64x2<_>, 2>(baseline(), rule, rows, sweep)),
        ("4 lanes".into(), emulated::<u64x4<_>, 4>(baseline(), rule, rows, sweep)),
        ("8 lanes".into(), emulated::<u64x8<_>, 8>(baseline(), rule, rows, sweep)),
    ];
    for level in levels() {
        let mut pad = Pad { rows: *rows, ..Pad::default() };
        Kernel::at_level(rule, level).run(&mut pad, sweep, false);
        results.push((format!("{level:?}"), pad.rows));
    }
    results
}

fn noise() -> Bitmap {
    std::array::from_fn(|y| (y as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_pow(3))
}

/// Life by its table, cell by cell, with the rows moving up as they do in a pad.
fn by_table(rows: &[u64], generations: u32) -> Vec<u64> {
    let next = |rows: &[u64]| {
        let cells = |x: u32| (0..3).map(|y| (rows[y] >> (x - 1) & 7) << (3 * y)).sum::<u64>();
        (1..63).map(|x| u64::from(Rule::LIFE.lives(cells(x) as u16)) << x).sum()
    };
    (0..generations).fold(rows.to_vec(), |rows, _| rows.windows(3).map(next).collect())
}

fn assert_is_future(future: &[u64], rows: &[u64], generations: u32, way: &str) {
    let valid = u64::MAX >> (2 * generations) << generations;
    for (y, (found, expected)) in future.iter().zip(by_table(rows, generations)).enumerate() {
        assert_eq!(found & valid, expected & valid, "{way}: row {y} of {}", rows.len());
    }
}

#[test]
fn every_width_carries_rows_from_strip_to_strip() {
    for (height, generations) in [(8, 3), (16, 4), (24, 4), (40, 16), (72, 5), (500, 2)] {
        for (way, future) in
            every_way(&Rule::LIFE, &noise(), Sweep { height, generations, separate_strips: false })
        {
            assert_is_future(&future, &noise()[..height], generations, &way);
        }
    }
}

#[test]
fn every_width_steps_a_bitmap_in_each_lane() {
    for (height, generations) in [(34, 1), (40, 4), (64, 16)] {
        let sweep = |lanes: usize| Sweep { height: lanes * height, generations, separate_strips: true };
        for (lanes, future) in [
            (2, emulated::<u64x2<_>, 2>(baseline(), &Rule::LIFE, &noise(), sweep(2))),
            (4, emulated::<u64x4<_>, 4>(baseline(), &Rule::LIFE, &noise(), sweep(4))),
            (8, emulated::<u64x8<_>, 8>(baseline(), &Rule::LIFE, &noise(), sweep(8))),
        ] {
            for (future, rows) in future.chunks(height).zip(noise().chunks(height)).take(lanes) {
                assert_is_future(future, rows, generations, &format!("{lanes} lanes"));
            }
        }
    }
}

/// Steps every patch of three cells by four, which is all that a pair of results depends on.
fn assert_follows_table(notation: &str) {
    let rule: Rule = notation.parse().unwrap();
    let mut start = [0; Pad::HEIGHT];
    for half in 0..2 {
        start.fill(0);
        for patch in 0..2048 {
            for y in 0..4 {
                start[patch / 16 * 4 + y] |=
                    ((2048 * half + patch as u64) >> (3 * y) & 7) << (patch % 16 * 4);
            }
        }
        let sweep = Sweep { height: Pad::HEIGHT, generations: 1, separate_strips: false };
        for (level, future) in every_way(&rule, &start, sweep) {
            for (rows, next) in start.windows(3).zip(future) {
                for x in 1..63 {
                    let cells = (0..3).map(|y| (rows[y] >> (x - 1) & 7) << (3 * y)).sum::<u64>();
                    assert_eq!(
                        next >> x & 1 == 1,
                        rule.lives(cells as u16),
                        "{notation} at {level}: {cells:09b}"
                    );
                }
            }
        }
    }
}

#[test]
fn life_and_each_count_follow_the_table() {
    assert_follows_table("B3/S23");
    for count in 1..=8 {
        assert_follows_table(&format!("B{count}/S{}", count - 1));
        assert_follows_table(&format!("B3/S{count}"));
    }
}

#[test]
fn each_letter_follows_the_table_as_an_exception() {
    let letters = ["ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce"];
    for (count, letters) in (1..).zip(letters) {
        for letter in letters.chars() {
            for notation in [format!("B{count}{letter}/S8"), format!("B8/S0{count}-{letter}")] {
                assert!(matches!(Kernel::new(&notation.parse().unwrap()).circuit, AnyCircuit::Letters(_)));
                assert_follows_table(&notation);
            }
        }
    }
    assert_follows_table("B3-y/S2-i34q");
}

#[test]
fn rules_of_many_letters_follow_the_table() {
    for notation in ["B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e", "B1e2-ak3jnr4-tw5cy6kn7c/S1c2n3-qy4aijz5-k6-e7e8"] {
        assert!(matches!(Kernel::new(&notation.parse().unwrap()).circuit, AnyCircuit::Shapes(_)));
        assert_follows_table(notation);
    }
}

#[test]
fn each_count_of_fewer_neighbours_follows_the_table() {
    for (suffix, most) in [("V", 4), ("H", 6)] {
        for notation in (1..=most).map(|count| format!("B{count}/S{}{suffix}", most - count)) {
            assert!(matches!(Kernel::new(&notation.parse().unwrap()).circuit, AnyCircuit::FewerCounts(_)));
            assert_follows_table(&notation);
        }
    }
}

#[test]
fn rules_that_are_not_isotropic_follow_the_table() {
    ["W110", "W2", "B2o/S2m34H", "MAPaW3Qqg"].into_iter().for_each(assert_follows_table);
}

#[test]
fn a_rule_gets_the_cheapest_circuit_however_it_is_written() {
    let life_as_a_map =
        "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";
    let circuit = |notation: &str| Kernel::new(&notation.parse().unwrap()).circuit;
    assert!(matches!(circuit(life_as_a_map), AnyCircuit::Life));
    assert!(matches!(circuit("B0123478/S01234678"), AnyCircuit::Life));
    assert!(matches!(circuit("B026/S1"), AnyCircuit::Counts(_)));
    assert!(matches!(circuit("B012/S1H"), AnyCircuit::FewerCounts(_)));
}
