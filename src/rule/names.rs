//! The rules that people call by name, and the families of rules that are recognised only to be refused.

/// Names in lower case, without spaces or punctuation.
const NAMED: &[(&[&str], &str)] = &[
    (&["life", "conway", "conwayslife", "conwaylife", "gameoflife", "conwaysgameoflife"], "b3/s23"),
    (&["2x2"], "b36/s125"),
    (&["34life"], "b34/s34"),
    (&["amoeba"], "b357/s1358"),
    (&["anneal"], "b4678/s35678"),
    (&["antilife"], "b0123478/s01234678"),
    (&["assimilation"], "b345/s4567"),
    (&["bacteria"], "b34/s456"),
    (&["coagulations"], "b378/s235678"),
    (&["coral"], "b3/s45678"),
    (&["daynight", "dayandnight"], "b3678/s34678"),
    (&["diamoeba"], "b35678/s5678"),
    (&["dotlife"], "b3/s023"),
    (&["drighlife"], "b367/s23"),
    (&["drylife"], "b37/s23"),
    (&["eightlife"], "b3/s238"),
    (&["flock"], "b3/s12"),
    (&["fredkin"], "b1357/s02468"),
    (&["geology"], "b3578/s24678"),
    (&["gnarl"], "b1/s1"),
    (&["highlife"], "b36/s23"),
    (&["holstein"], "b35678/s4678"),
    (&["honeylife"], "b38/s238"),
    (&["iceballs"], "b25678/s5678"),
    (&["inverselife"], "b0123478/s34678"),
    (&["justfriends"], "b2-a/s12"),
    (&["leaplife"], "b2n3/s23-q"),
    (&["lifewithoutdeath"], "b3/s012345678"),
    (&["livefreeordie"], "b2/s0"),
    (&["longlife"], "b345/s5"),
    (&["lowdeath"], "b368/s238"),
    (&["lowlife"], "b3/s13"),
    (&["maze"], "b3/s12345"),
    (&["mazectric"], "b3/s1234"),
    (&["morley", "move"], "b368/s245"),
    (&["pedestrianlife"], "b38/s23"),
    (&["pseudolife"], "b357/s238"),
    (&["replicator"], "b1357/s1357"),
    (&["salad"], "b2i34c/s2-i3"),
    (&["seeds"], "b2/s"),
    (&["serviettes", "persianrug"], "b234/s"),
    (&["snowflakes"], "b2ci3ai4c8/s02ae3eijkq4iz5ar6i7e"),
    (&["stains"], "b3678/s235678"),
    (&["tlife"], "b3/s2-i34q"),
    (&["vote"], "b5678/s45678"),
    (&["walledcities"], "b45678/s2345"),
];

/// The notation of a named rule. `text` is in lower case.
pub(super) fn notation_of(text: &str) -> Option<&'static str> {
    let name: String = text.chars().filter(char::is_ascii_alphanumeric).collect();
    NAMED.iter().find(|(names, _)| names.contains(&name.as_str())).map(|&(_, notation)| notation)
}

/// Why a rule of another family cannot be run, if it belongs to one. `text` is in lower case, without spaces.
pub(super) fn foreign_family(text: &str) -> Option<&'static str> {
    let digit = |c: char| c.is_ascii_digit();
    let numbered = |prefix: char| text.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(digit));
    let counts = text.contains(digit) && (text.starts_with(['b', 's', '/']) || text.starts_with(digit));
    Some(if numbered('r') || text.starts_with(digit) && text.matches(',').count() == 4 {
        "is a Larger than Life rule, with a neighbourhood of its own range"
    } else if numbered('m') || text.starts_with("ms,d") {
        "is a Margolus rule, which works on blocks"
    } else if numbered('g') {
        GENERATIONS
    } else if ["history", "super", "investigator"].iter().any(|suffix| text.ends_with(suffix))
        || ["wireworld", "briansbrain", "brian'sbrain", "starwars"].contains(&text)
    {
        "has more than two states"
    } else if counts && text.trim_end_matches(['e', 'i', 'o']).ends_with('l') {
        "uses a triangular neighbourhood (L)"
    } else {
        return None;
    })
}

pub(super) const GENERATIONS: &str = "is a Generations rule, with more than two states";
