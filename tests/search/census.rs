//! A search is the sum of the analyses of its soups, however it is run.

use std::{cmp::Reverse, collections::BTreeMap, ops::ControlFlow};

use sparselife::{ErrorKind, Rule, SoupCensus, SoupSymmetry, Universe};

use crate::searched;

const GO_ON: fn(&SoupCensus) -> ControlFlow<()> = |_| ControlFlow::Continue(());

/// Searches `soups` soups, and compares everything with their analyses. Returns how many have no census.
fn assert_is_the_sum(rule: &str, symmetry: &str, limit: u64, soups: u64) -> usize {
    let (rule, symmetry): (Rule, SoupSymmetry) = (rule.parse().unwrap(), symmetry.parse().unwrap());
    let mut found = SoupCensus::with_limit(rule.clone(), symmetry, limit);
    found.search("k_sum", 0..soups).unwrap();

    let mut objects: BTreeMap<String, (u64, Vec<String>)> = BTreeMap::new();
    let (mut lifespans, mut unsettled) = (Vec::new(), Vec::new());
    for id in (0..soups).map(|number| format!("k_sum{number}")) {
        let soup = Universe::builder().rule(rule.clone()).build_from(symmetry.soup_in(&rule, &id)).unwrap();
        let analysis = soup.analyze_within(limit).unwrap();
        let Some(census) = analysis.census() else {
            let verdict = analysis.to_string();
            unsettled.push((id, if verdict.starts_with("undecided") { "undecided".into() } else { verdict }));
            continue;
        };
        for (apgcode, count) in census.iter() {
            let (sum, samples) = objects.entry(apgcode.into()).or_default();
            *sum += count;
            samples.extend((samples.len() < 3).then(|| id.clone()));
        }
        lifespans.extend(analysis.lifespan().map(|lifespan| (id, lifespan)));
    }
    lifespans.sort_by_key(|&(_, lifespan)| Reverse(lifespan));
    lifespans.truncate(10);

    let finds = |(apgcode, count): (&str, u64)| (apgcode.into(), (count, found.samples(apgcode).collect()));
    assert!(!objects.is_empty(), "{rule} {symmetry}");
    assert_eq!(found.census().iter().map(finds).collect::<BTreeMap<_, _>>(), objects, "{rule} {symmetry}");
    assert_eq!(found.longest_lived().collect::<Vec<_>>(), lifespans, "{rule} {symmetry}");
    assert_eq!(found.unsettled().map(|(id, verdict)| (id, verdict.into())).collect::<Vec<_>>(), unsettled);
    unsettled.len()
}

/// `PROPTEST_CASES` asks for more soups.
fn soups(usual: u64) -> u64 {
    std::env::var("PROPTEST_CASES").map_or(usual, |cases| cases.parse().unwrap())
}

#[test]
fn the_census_is_the_sum_of_the_analyses_in_every_symmetry() {
    assert_is_the_sum("B3/S23", "C1", 100_000, soups(300));
    for symmetry in SoupSymmetry::ALL {
        assert_is_the_sum("B3/S23", &symmetry.to_string(), 20_000, soups(15));
    }
}

#[test]
fn the_census_is_the_sum_of_the_analyses_in_other_rules() {
    for rule in [
        "B36/S23",
        "B3678/S34678",
        "B36/S125",
        "B3/S2-i34q",
        "B2/S34H",
        "B3/S23:T40,40",
        "B0123478/S01234678",
    ] {
        assert_is_the_sum(rule, "C1", 3000, soups(25));
    }
}

#[test]
fn soups_that_outlive_the_limit_are_listed_and_not_counted() {
    assert!((10..90).contains(&assert_is_the_sum("B3/S23", "C1", 400, 100)));
}

#[test]
fn a_soup_that_makes_a_switch_engine_is_listed_with_its_verdict() {
    let found = searched("k_b", 124_730..124_740);
    let unsettled: Vec<_> = found.unsettled().collect();
    assert!(
        matches!(&unsettled[..], [(id, verdict)] if id == "k_b124737" && verdict.starts_with("linear growth, period 288")),
        "{unsettled:?}"
    );
}

#[test]
fn a_soup_that_does_not_fit_in_memory_is_named_and_the_census_ends_before_it() {
    let mut found = SoupCensus::new("B2/S".parse().unwrap(), SoupSymmetry::C1);
    let error = found.search_with("k", 3..5, Universe::builder().memory_limit(12 << 20), GO_ON).unwrap_err();
    assert_eq!(error.to_string(), "the soup k3 does not fit in the memory limit of 12 MiB");
    assert_eq!((error.kind(), found.soups()), (ErrorKind::MemoryLimit, 0));
}

#[cfg(feature = "threads")]
#[test]
fn the_census_is_the_same_on_any_threads_and_in_little_memory() {
    let expected = searched("k_same", 0..600);
    for threads in [1, 2, 5] {
        // A count in the builder is capped at the cores, and the size of the caller's pool is not.
        let pool = rayon_core::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let builder = Universe::builder().memory_limit(threads * (18 << 20) - (10 << 20));
        let mut found = SoupCensus::new(Rule::LIFE, SoupSymmetry::C1);
        pool.install(|| found.search_with("k_same", 0..600, builder, GO_ON)).unwrap();
        assert_eq!(found, expected);
    }
}

#[test]
fn a_stopped_search_has_the_exact_census_of_its_first_soups_and_can_go_on() {
    let mut polls = 0;
    let stopping_monitor = Universe::builder().monitor(move |_| {
        polls += 1;
        if polls < 30 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    let stopping_observer: fn(&SoupCensus) -> ControlFlow<()> =
        |so_far| if so_far.soups() < 100 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    for (builder, observer) in [(stopping_monitor, GO_ON), (Universe::builder(), stopping_observer)] {
        let mut found = SoupCensus::new(Rule::LIFE, SoupSymmetry::C1);
        let error = found.search_with("k_stop", 7..u64::MAX, builder, observer).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Cancelled);
        let next = 7 + found.soups();
        assert_eq!(found, searched("k_stop", 7..next));
        found.search("k_stop", next..next + 50).unwrap();
        assert_eq!(found, searched("k_stop", 7..next + 50));
    }
}

#[test]
fn too_little_memory_is_an_error_and_counts_nothing() {
    let mut found = SoupCensus::new(Rule::LIFE, SoupSymmetry::C1);
    let error = found.search_with("k", 0..10, Universe::builder().memory_limit(1 << 20), GO_ON).unwrap_err();
    assert_eq!((error.kind(), found.soups()), (ErrorKind::MemoryLimit, 0));
}

#[test]
fn a_rule_that_explodes_is_refused_unless_a_limit_is_given() {
    let seeds: Rule = "B2/S".parse().unwrap();
    let error = SoupCensus::new(seeds.clone(), SoupSymmetry::C1).search("k", 0..1000).unwrap_err();
    assert!(error.kind() == ErrorKind::Unsupported && error.to_string().contains("explode"), "{error}");
    let mut limited = SoupCensus::with_limit(seeds, SoupSymmetry::C1, 50);
    limited.search("k", 0..8).unwrap();
    assert_eq!(limited.unsettled().len(), 8);
}

#[test]
fn soups_that_were_counted_and_prefixes_with_spaces_are_refused() {
    let mut found = searched("k", 10..20);
    for (prefix, numbers) in [("k", 19..30), ("k1", 0..1), ("two words", 0..1), ("line\n", 0..1)] {
        assert_eq!(found.search(prefix, numbers).unwrap_err().kind(), ErrorKind::Invalid, "{prefix}");
    }
    assert_eq!(found, searched("k", 10..20));
}
