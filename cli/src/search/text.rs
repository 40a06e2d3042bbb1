//! The report of a search, for people.

use std::{cmp::Reverse, collections::BTreeMap};

use sparselife::{Census, Rule, SoupCensus, SoupSymmetry};

use crate::{quoting, report::printable, units::with_commas};

/// How many of each are listed. Every period of spaceships and oscillators is listed.
const SHIPS_OF_A_PERIOD: usize = 5;
const OSCILLATORS_OF_A_PERIOD: usize = 2;
const STILL_LIFES: usize = 8;
const COMMONEST: usize = 5;
const LONGEST_LIVED: usize = 5;
const UNSETTLED: usize = 20;

pub fn report(found: &SoupCensus) -> String {
    let census = found.census();
    let mut objects: Vec<(&str, u64)> = census.iter().collect();
    let total: u64 = objects.iter().map(|(_, count)| count).sum();
    let soups = counted(found.soups(), "soup");
    let title = format!("{soups} of {} in {}{}", found.rule(), found.symmetry(), ids(found));
    let objects_of_kinds =
        |total, kinds: usize| format!("{} of {}", counted(total, "object"), counted(kinds as u64, "kind"));
    let mut lines = vec![title, objects_of_kinds(total, objects.len())];

    let share = |&(code, count): &(&str, u64)| {
        format!("{} {:.1}%", census.name(code).unwrap_or(code), 100.0 * count as f64 / total as f64)
    };
    let commonest: Vec<String> = objects.iter().take(COMMONEST).map(share).collect();
    objects.sort_by_key(|&(code, count)| (count, Reverse(interest(code)), code));
    let of_kind =
        |kind: &'static str| objects.iter().copied().filter(move |(code, _)| code.starts_with(kind));
    let ships = "Spaceships by period, the rarest first, with the first soups that make them:";
    for (kind, heading, most) in
        [("xq", ships, SHIPS_OF_A_PERIOD), ("xp", "Oscillators by period:", OSCILLATORS_OF_A_PERIOD)]
    {
        let mut periods: BTreeMap<_, Vec<_>> = BTreeMap::new();
        of_kind(kind)
            .for_each(|object| periods.entry(interest(object.0).1.unwrap_or(0)).or_default().push(object));
        let period = |(period, objects): (u64, Vec<(&str, u64)>)| {
            let (total, kinds) = (objects.iter().map(|object| object.1).sum(), objects.len());
            let title = format!("  period {period}: {}", objects_of_kinds(total, kinds));
            [title].into_iter().chain(rows(found, &census, &objects[..kinds.min(most)]))
        };
        section(&mut lines, heading, periods.into_iter().flat_map(period).collect());
    }
    let still_lifes: Vec<_> = of_kind("xs").take(STILL_LIFES).collect();
    section(&mut lines, "Rarest still lifes:", rows(found, &census, &still_lifes));
    if !commonest.is_empty() {
        lines.extend([String::new(), format!("Commonest: {}", commonest.join(", "))]);
    }

    let record = |(id, lifespan)| format!("{lifespan:>7}  {id}");
    section(&mut lines, "Longest-lived:", found.longest_lived().take(LONGEST_LIVED).map(record).collect());

    let mut unsettled: Vec<String> =
        found.unsettled().take(UNSETTLED).map(|(id, verdict)| format!("  {id}: {verdict}")).collect();
    if let Some(more @ 1..) = found.unsettled().len().checked_sub(UNSETTLED) {
        unsettled.push(format!("  and {} more, which --json lists", with_commas(&more.to_string())));
    }
    section(&mut lines, "Not counted, since they did not settle:", unsettled);

    let sample = objects.first().and_then(|(code, _)| found.samples(code).next());
    let sample = sample.or_else(|| Some(found.unsettled().next()?.0));
    let look =
        |id: String| format!("  sparselife soup {} | sparselife view -", soup_flags(found, "--id", &id));
    section(&mut lines, "To look at a soup:", sample.map(look).into_iter().collect());
    // A merged file's ids and verdicts may be anybody's text.
    lines.iter().map(|line| printable(line) + "\n").collect()
}

/// `flag` with `text`, and the flags for a symmetry and a rule that are not the default.
pub fn soup_flags(found: &SoupCensus, flag: &str, text: &str) -> String {
    let mut flags = format!("{flag}{}{}", if text.starts_with('-') { '=' } else { ' ' }, quoting::word(text));
    if found.symmetry() != SoupSymmetry::C1 {
        flags += &format!(" --symmetry {}", found.symmetry());
    }
    if *found.rule() != Rule::LIFE {
        flags += &format!(" --rule {}", quoting::word(found.rule().to_string()));
    }
    flags
}

fn section(lines: &mut Vec<String>, heading: &str, body: Vec<String>) {
    if !body.is_empty() {
        lines.extend([String::new(), heading.into()]);
        lines.extend(body);
    }
}

pub fn counted(count: u64, thing: &str) -> String {
    format!("{} {thing}{}", with_commas(&count.to_string()), if count == 1 { "" } else { "s" })
}

/// The first and the last id, if the soups are one range.
fn ids(found: &SoupCensus) -> String {
    match found.ranges().collect::<Vec<_>>().as_slice() {
        [] => String::new(),
        [(prefix, numbers)] => format!(", from {prefix}{} to {prefix}{}", numbers.start, numbers.end - 1),
        ranges => format!(", in {} ranges", ranges.len()),
    }
}

/// Among equally rare objects, spaceships come before oscillators and those before still lifes, and then the longest
/// period or the most cells.
fn interest(apgcode: &str) -> (Option<usize>, Option<u64>) {
    let head = apgcode.split('_').next().unwrap_or_default();
    let kind = ["xs", "xp", "xq"].iter().position(|kind| head.starts_with(kind));
    (kind, head.get(2..).and_then(|number| number.parse().ok()))
}

fn rows(found: &SoupCensus, census: &Census, objects: &[(&str, u64)]) -> Vec<String> {
    /// An entry longer than this pushes its own soups to the right, and not those of all the others.
    const WIDEST: usize = 48;
    let label = |code: &str| census.name(code).map_or(code.into(), |name| format!("{code} ({name})"));
    let widths = objects.iter().map(|(code, _)| label(code).chars().count());
    let width = widths.filter(|&width| width <= WIDEST).max().unwrap_or(0);
    let samples = |code| found.samples(code).collect::<Vec<_>>().join(" ");
    objects
        .iter()
        .map(|(code, count)| format!("{count:>7}  {:width$}  {}", label(code), samples(code)))
        .collect()
}
