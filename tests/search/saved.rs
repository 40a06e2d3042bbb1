//! Saving, reading and merging censuses.

use sparselife::{ErrorKind, Rule, SoupCensus, SoupSymmetry};

use crate::searched;

/// Written by the first release that had searches. It is never rewritten.
const VERSION_1: &str = include_str!("saved/version-1.json");

#[test]
fn a_census_of_the_first_version_opens() {
    let saved: SoupCensus = VERSION_1.parse().unwrap();
    assert_eq!(saved.rule().to_string(), "B36/S23");
    assert_eq!((saved.symmetry().to_string().as_str(), saved.limit()), ("D2_+1", Some(500)));
    assert_eq!(saved.ranges().collect::<Vec<_>>(), [("k_one", 0..12), ("k_two", 100..108)]);
    assert_eq!((saved.census().iter().len(), saved.census().count("xs4_252")), (9, 5));
    assert_eq!(saved.samples("xs4_252").collect::<Vec<_>>(), ["k_one2", "k_one5", "k_two104"]);
    assert_eq!(saved.longest_lived().nth(5), Some(("k_two102".into(), 263)));
    assert_eq!(saved.unsettled().last(), Some(("k_two100".into(), "undecided after 500 generations")));
    assert_eq!(saved.to_string(), VERSION_1.trim_end());
}

#[test]
fn an_old_census_of_a_hexagonal_rule_opens_but_takes_no_new_soups() {
    let text = include_str!("saved/version-1-hexagonal.json").trim_end();
    let mut old: SoupCensus = text.parse().unwrap();
    assert_eq!((old.census().count("xp2_12"), old.to_string().as_str()), (9, text));

    let mut new = SoupCensus::new(old.rule().clone(), SoupSymmetry::C1);
    let mut resumed = new.clone();
    resumed.merge(old.clone()).unwrap();
    new.search("k_new", 0..6).unwrap();
    assert_eq!((new.census().count("xp2_12"), &new.to_string().parse::<SoupCensus>().unwrap()), (0, &new));
    for refused in [old.merge(new.clone()), new.merge(old.clone()), resumed.search("k_hex", 6..9)] {
        assert!(refused.unwrap_err().to_string().contains("hexagonal"));
    }
    old.merge(text.replace("k_hex", "k_other").parse().unwrap()).unwrap();
    assert!(old.soups() == 12 && old.to_string().contains(r#""version":1"#));
}

#[test]
fn control_characters_are_written_as_escapes() {
    let saved: SoupCensus = VERSION_1.replace("k_one", "k\u{9b}é\u{7f}").parse().unwrap();
    let json = saved.to_string();
    assert!(json.contains(r"k\u009bé\u007f") && !json.contains(char::is_control));
    assert_eq!(json.parse::<SoupCensus>().unwrap(), saved);
}

#[test]
fn parts_merge_in_any_order_to_the_census_of_the_whole() {
    let whole = searched("k_\"parts\\", 0..240);
    let parts =
        [0..1, 1..100, 100..100, 100..240].map(|numbers| searched("k_\"parts\\", numbers).to_string());
    for order in [[0, 1, 2, 3], [3, 0, 2, 1], [2, 3, 1, 0]] {
        let mut sum = SoupCensus::new(Rule::LIFE, SoupSymmetry::C1);
        order.iter().for_each(|&part| sum.merge(parts[part].parse().unwrap()).unwrap());
        assert_eq!(sum.to_string(), whole.to_string());
    }
}

#[test]
fn censuses_that_do_not_belong_together_are_refused() {
    let mut census = searched("k", 100..130);
    let before = census.clone();
    for (other, cause) in [
        (SoupCensus::new("B36/S23".parse().unwrap(), SoupSymmetry::C1), "rules: B3/S23 and B36/S23"),
        (SoupCensus::new(Rule::LIFE, "D8_1".parse().unwrap()), "symmetries: C1 and D8_1"),
        (SoupCensus::with_limit(Rule::LIFE, SoupSymmetry::C1, 50), "limits: the default and 50"),
        (searched("k", 129..131), "\"k129\" would be counted twice"),
        (searched("k1", 15..16), "\"k115\" would be counted twice"),
    ] {
        let error = census.merge(other).unwrap_err();
        assert!(error.kind() == ErrorKind::Invalid && error.to_string().contains(cause), "{error}");
        assert_eq!(census, before);
    }
}

#[test]
fn a_damaged_census_is_refused() {
    for end in 0..VERSION_1.trim_end().len() {
        assert!(VERSION_1.get(..end).is_none_or(|start| start.parse::<SoupCensus>().is_err()), "{end}");
    }
    for (good, bad, cause) in [
        (r#""version":1"#, r#""version":2"#, "newer sparselife"),
        ("sparselife census", "shopping list", "no census"),
        (r#""soups":20"#, r#""soups":21"#, "\"soups\""),
        (r#""first":100"#, r#""first":18446744073709551615"#, "\"soups\""),
        (r#""k_two","first":100"#, r#""k_one","first":5"#, "overlap"),
        (r#""first":100"#, r#""first":200"#, "none of its ranges"),
        (r#""census":{"#, r#""census":{"xs1_1":1,"#, "\"samples\""),
        (r#""census":{"#, r#""census":{"xs1_1":0,"#, "\"census\""),
        (r#""census":{"#, r#""census":{"xs1_1":-1,"#, "damaged: invalid value: integer `-1`"),
        (r#""lifespans""#, r#""lives""#, "missing field `lifespans`"),
        (r#""verdicts":{"#, r#""verdicts":{"k_one99":"gun","#, "\"unsettled\""),
    ] {
        let error = VERSION_1.replacen(good, bad, 1).parse::<SoupCensus>().unwrap_err();
        assert!(error.to_string().contains(cause), "{bad}: {error}");
    }
}
