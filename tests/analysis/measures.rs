//! Heat, volatility, populations and rules. The figures are those of the Life Lexicon (Stephen Silver and others).

use sparselife::{Analysis, CellSet, Rule, Universe};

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

/// Rules of counts and of letters, on a dead, a live and an alternating background, and on grids.
const FAMILIES: [&str; 10] = [
    "B3/S23",
    "B2-a/S12",
    "AntiLife",
    "B0123478/S34678",
    "B017/S01",
    "B01346/S023",
    "B36/S125:P7,6",
    "B3/S23:K8*,7",
    "B0123478/S01234678:T9,8",
    "B013568/S01:T6,6",
];

/// The oscillators and spaceships that some soups turn into: whole boards, and their objects.
fn periodic_boards(rule: &str) -> Vec<(Universe, Analysis)> {
    let mut boards = Vec::new();
    for seed in 0..40 {
        let mut board = Universe::builder().rule(rule.parse().unwrap()).soup(6, 6, 0.5, seed).unwrap();
        board.advance(400).unwrap();
        let objects = board.analyze_within(100).unwrap().objects().unwrap_or_default();
        boards.extend(objects.iter().map(|object| universe(rule, object.cells())));
        // Half of the boards are at an odd generation.
        board.advance(seed % 2).unwrap();
        boards.push(board);
    }
    let verdicts = boards.into_iter().map(|board| (board.analyze_within(300).unwrap(), board));
    let periodic: Vec<_> =
        verdicts.filter(|(analysis, _)| analysis.heat().is_some()).map(|(a, b)| (b, a)).collect();
    assert!(!periodic.is_empty(), "{rule}");
    periodic
}

/// The cells and the background in each generation of a period, and in the one after it.
fn phases(mut board: Universe, period: u64) -> Vec<(CellSet, bool)> {
    let mut next = || {
        let phase = (board.to_cell_set().unwrap(), board.background_is_alive());
        board.step().unwrap();
        phase
    };
    (0..=period).map(|_| next()).collect()
}

#[test]
fn both_ends_of_the_range_give_the_same_phases_in_every_family_of_rules() {
    for (board, analysis) in FAMILIES.into_iter().flat_map(periodic_boards) {
        let (period, (least, greatest)) = (analysis.period().unwrap(), analysis.rule_range().unwrap());
        for end in [least, greatest] {
            let mut there = universe(&end.to_string(), &board.to_cell_set().unwrap());
            there.set_generation(&board.generation()).unwrap();
            assert_eq!(phases(there, period), phases(board.clone(), period), "{} in {end}", board.rule());
        }
    }
    for rule in ["B2/S34H", "B2/S013V"] {
        let is_isotropic = rule.ends_with('V');
        assert!(
            periodic_boards(rule).iter().all(|(_, analysis)| analysis.rule_range().is_some() == is_isotropic)
        );
    }
}

#[test]
fn the_rotor_and_the_stator_are_those_of_a_naive_loop() {
    let far = [PULSAR, GLIDER].map(|rle| Universe::from(at(rle, 1 << 50, -7)));
    let far = far.map(|board| (board.clone(), board.analyze().unwrap()));
    for (board, analysis) in FAMILIES.into_iter().chain(["B2/S34H"]).flat_map(periodic_boards).chain(far) {
        let phases = || phases(board.clone(), analysis.period().unwrap()).into_iter().map(|phase| phase.0);
        let (ever, always) = (phases().reduce(|a, b| a | b).unwrap(), phases().reduce(|a, b| a & b).unwrap());
        let expected = analysis.speed().is_none().then(|| (ever - &always, always));
        assert_eq!((analysis.rotor(), analysis.stator()), expected.unzip(), "{}", board.rule());
    }
    assert_eq!([BLOCK, "4o!"].map(|rle| analyze(at(rle, 0, 0)).stator()), [None, None]);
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
