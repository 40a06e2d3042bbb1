//! Heat, volatility, populations and rules. The figures are those of the Life Lexicon (Stephen Silver and others).

use sparselife::{Analysis, Rule};

use crate::{BLOCK, GLIDER, LWSS, analyze, at, universe};

const PULSAR: &str = "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401";

fn figures(analysis: &Analysis) -> String {
    let (heat, volatility) = (analysis.heat().unwrap(), analysis.volatility().unwrap());
    format!("{:?} {heat:.1} {volatility:.2}", analysis.population_range().unwrap())
}

#[test]
fn known_objects_have_their_figures() {
    for (pattern, expected) in [
        ("3o!", "3..=3 4.0 0.80"),
        ("xp2_318c", "6..=8 2.0 0.25"),
        (PULSAR, "48..=72 42.7 0.73"),
        (GLIDER, "5..=5 4.0 1.00"),
        (LWSS, "9..=12 11.0 1.00"),
    ] {
        assert_eq!(figures(&analyze(at(pattern, 0, 0))), expected, "{pattern}");
    }
    let block = analyze(at(BLOCK, 0, 0));
    assert_eq!((block.heat(), block.population_range(), block.rule_range()), (None, None, None));
}

#[test]
fn a_pattern_works_at_both_ends_of_its_range_of_rules_and_not_past_them() {
    let blinker = analyze(at("3o!", 0, 0));
    assert_eq!(blinker.rule_range().unwrap().0.to_string(), "B3i/S2i");
    for pattern in ["3o!", PULSAR, GLIDER, LWSS] {
        let (cells, life) = (at(pattern, 0, 0), analyze(at(pattern, 0, 0)));
        let phases = |rule: &str| {
            let mut board = universe(rule, &cells);
            [(); 4].map(|()| board.step().and_then(|()| board.to_cell_set()).unwrap())
        };
        let (least, greatest) = life.rule_range().unwrap();
        assert_eq!(
            [phases(&least.to_string()), phases(&greatest.to_string())],
            [(); 2].map(|()| phases("B3/S23"))
        );

        // Each of the 101 conditions but B0 that the two rules agree on makes a difference.
        let [least, greatest] = [least, greatest].map(conditions);
        for condition in
            all_conditions().filter(|condition| least.contains(condition) == greatest.contains(condition))
        {
            let toggled = all_conditions().filter(|other| least.contains(other) != (*other == condition));
            assert_ne!(phases(&rule_of(toggled)), phases("B3/S23"), "{pattern} {condition:?}");
        }
    }
}

/// `B` or `S`, a count, and Hensel's letter if the count has any.
type Condition = (char, usize, Option<char>);

fn all_conditions() -> impl Iterator<Item = Condition> {
    const LETTERS: [&str; 5] = ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz"];
    let shapes = |count: usize| {
        let letters = LETTERS[count.min(8 - count)];
        letters.chars().map(Some).chain(letters.is_empty().then_some(None)).map(move |letter| (count, letter))
    };
    let all = ['B', 'S']
        .into_iter()
        .flat_map(move |kind| (0..=8).flat_map(shapes).map(move |(count, letter)| (kind, count, letter)));
    all.skip(1)
}

fn rule_of(conditions: impl Iterator<Item = Condition>) -> String {
    let mut parts = [String::from("B"), String::from("S")];
    let mut last = None;
    for (kind, count, letter) in conditions {
        let part = &mut parts[usize::from(kind == 'S')];
        if last.replace((kind, count)) != Some((kind, count)) {
            *part += &count.to_string();
        }
        part.extend(letter);
    }
    parts.join("/")
}

/// The conditions of `rule`, read from its canonical notation.
fn conditions(rule: &Rule) -> Vec<Condition> {
    let text = rule.to_string();
    let holds = |&(kind, count, letter): &Condition| {
        let part = text.split('/').nth(usize::from(kind == 'S')).unwrap();
        let Some((_, rest)) = part.split_once(&count.to_string()) else { return false };
        let letters = rest.split(|character: char| character.is_ascii_digit()).next().unwrap();
        letters.is_empty() || letters.contains(letter.unwrap()) != letters.starts_with('-')
    };
    all_conditions().filter(holds).collect()
}
