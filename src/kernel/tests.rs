//! Every circuit against its rule's table, on every input.

use super::*;

/// Steps every patch of three cells by four, which is all that a pair of results depends on.
fn assert_follows_table(notation: &str) {
    let rule: Rule = notation.parse().unwrap();
    let mut start = [0; Window::HEIGHT];
    for half in 0..2 {
        start.fill(0);
        for patch in 0..2048 {
            for y in 0..4 {
                start[patch / 16 * 4 + y] |=
                    ((2048 * half + patch as u64) >> (3 * y) & 7) << (patch % 16 * 4);
            }
        }
        for level in levels() {
            let mut window = Window::new();
            window.rows = start;
            Kernel::at_level(&rule, level).advance(&mut window, Window::HEIGHT, 1);
            for (rows, next) in start.windows(3).zip(window.rows) {
                for x in 1..63 {
                    let cells = (0..3).map(|y| (rows[y] >> (x - 1) & 7) << (3 * y)).sum::<u64>();
                    assert_eq!(
                        next >> x & 1 == 1,
                        rule.lives(cells as u16),
                        "{notation} at {level:?}: {cells:09b}"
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
