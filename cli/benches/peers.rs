//! Races the `sparselife` command against the installed Golly: whole process, in turn, on one thread and
//! on all cores.
//!
//! `cargo bench --bench peers [-- NAME...]` checks that the populations agree and prints a Markdown table.
//! Golly gets its better algorithm for each workload, and `sparselife` gets no hint. The name `giants/` picks
//! the largest machines and fleets, and `rules/` the families of rules and grids.
//!
//! If `LIFELIB` names the folder of lifelib's headers, lifelib runs Life on the plane in the same race. That needs g++.

#[path = "../../tests/golly/installed.rs"]
mod installed;

use std::{
    env,
    fs::{self, File},
    path::{Path, PathBuf},
    process::Command,
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use sparselife::{Format, Rule, Universe};

enum Start {
    /// A file of Golly's collection.
    File(&'static str),
    /// A square of random cells with this side and rule.
    Soup(u64, &'static str),
}

const WORKLOADS: [(&str, Start, u64, &str); 14] = [
    ("lidka", Start::File("Life/Methuselahs/lidka-predecessor.rle"), 30_000, "QuickLife"),
    ("soup-1k", Start::Soup(1024, "B3/S23"), 10_000, "QuickLife"),
    ("soup-4k", Start::Soup(4096, "B3/S23"), 1000, "QuickLife"),
    ("line-puffer", Start::File("Life/Puffers/line-puffer-unstable.rle"), 1 << 15, "QuickLife"),
    ("highlife", Start::Soup(2048, "B36/S23"), 4000, "QuickLife"),
    ("hensel", Start::Soup(2048, "B3/S2-i34q"), 2000, "QuickLife"),
    ("torus", Start::Soup(2048, "B3/S23:T2048,2048"), 300, "QuickLife"),
    ("metapixel-galaxy", Start::File("HashLife/metapixel-galaxy.mc.gz"), 1 << 20, "HashLife"),
    ("gotts-dots", Start::File("HashLife/gotts-dots.mc"), 1 << 36, "HashLife"),
    ("metacatacryst", Start::File("HashLife/metacatacryst.mc"), 1 << 32, "HashLife"),
    ("linear-propagator", Start::File("HashLife/linear-propagator-p237228340.mc.gz"), 1 << 22, "HashLife"),
    ("turing-machine", Start::File("Life/Signal-Circuitry/Turing-Machine-3-state.rle"), 1 << 24, "HashLife"),
    ("twin-primes", Start::File("Life/Miscellaneous/twinprimes.rle"), 1 << 19, "HashLife"),
    ("soup-to-ash", Start::Soup(1024, "B3/S23"), 1 << 30, "HashLife"),
];

/// The kinds of work in the field's largest patterns, as far as Golly's collection has them.
const GIANTS: [(&str, &str, u64); 5] = [
    ("self-constructor", "HashLife/demonoid-c512-hashlife-friendly.mc.gz", 1 << 19),
    ("constructor-gun", "HashLife/loafer-gun-p8388608-linear.mc.gz", 1 << 20),
    ("counter", "HashLife/hexadecimal.mc.gz", 1 << 17),
    ("calculator", "Life/Miscellaneous/fermat-primes.rle", 1 << 18),
    ("moving-machinery", "Life/Breeders/slide-breeder.rle", 1 << 15),
];

/// Each family of rules and each twisted grid, on a soup of 1024² cells for 1,000 generations.
const RULES: [(&str, &str); 12] = [
    ("von-neumann", "B2/S013V"),
    ("hexagonal", "B2/S34H"),
    ("hexagonal-letters", "B2o/S2m34H"),
    ("map", "MAPaW3Qqg"),
    ("wolfram", "W110"),
    ("b0-steady", "B0123478/S34678"),
    ("b0-alternating", "B026/S1"),
    ("shifted-torus", "B3/S23:T1024+5,1024"),
    ("klein-bottle", "B3/S23:K1024*,1024"),
    ("cross-surface", "B3/S23:C1024,1024"),
    ("sphere", "B3/S23:S1024"),
    ("map-on-a-sphere", "MAPaW3Qqg:S1024"),
];

impl Start {
    fn file(&self, scratch: &Path) -> Result<PathBuf> {
        match *self {
            Self::File(name) => Ok(installed::patterns().join(name)),
            Self::Soup(side, rule) => {
                let path = scratch.join("soup.rle");
                let soup = Universe::builder().rule(rule.parse()?).soup(side, side, 0.5, 1)?;
                soup.write(File::create(&path)?, Format::Rle)?;
                Ok(path)
            }
        }
    }
}

/// Runs a command, and returns its seconds and what it printed.
fn timed(command: &mut Command) -> Result<(f64, String)> {
    let start = Instant::now();
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    let seconds = start.elapsed().as_secs_f64();
    ensure!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok((seconds, String::from_utf8(output.stdout)?))
}

/// Builds the program that runs lifelib, if `LIFELIB` is set.
fn build_lifelib(scratch: &Path) -> Result<Option<PathBuf>> {
    let Some(headers) = env::var_os("LIFELIB").map(PathBuf::from) else { return Ok(None) };
    let (program, mut compiler) = (scratch.join("lifelib"), Command::new("g++"));
    compiler.args([
        "-O3",
        "-march=native",
        "-std=c++11",
        concat!(env!("CARGO_MANIFEST_DIR"), "/benches/lifelib.cpp"),
    ]);
    timed(
        compiler.arg("-I").arg(&headers).arg("-I").arg(headers.join("cpads/include")).arg("-o").arg(&program),
    )?;
    Ok(Some(program))
}

/// The command that runs `pattern` in the `program` for lifelib, if its rule is Life on the plane.
fn lifelib(program: &Path, pattern: &Path, generations: u64, algorithm: &str) -> Result<Option<Command>> {
    let (start, file) = (Universe::open(pattern)?, program.with_extension("input"));
    let mut text = Vec::new();
    start.write(&mut text, if algorithm == "HashLife" { Format::Macrocell } else { Format::Rle })?;
    let text = String::from_utf8(text)?;
    let body = text.lines().filter(|line| !line.starts_with(['#', 'x'])).collect();
    fs::write(&file, if algorithm == "HashLife" { text.clone() } else { body })?;
    let mut command = Command::new(program);
    command.args([algorithm, &generations.to_string()]).arg(file);
    Ok((*start.rule() == Rule::LIFE).then_some(command))
}

/// The seconds of one turn. Without a run of lifelib its time is not a number.
struct Turn {
    golly: f64,
    lifelib: f64,
    ours: f64,
    on_all_cores: f64,
}

fn race(pattern: &Path, generations: u64, algorithm: &str, lifelib: Option<&mut Command>) -> Result<Turn> {
    let (golly, theirs) = timed(installed::bgolly(algorithm, generations, generations).arg(pattern))?;
    let theirs = theirs.split_whitespace().last().context("Golly printed nothing")?.replace(',', "");
    let sparselife = |flags: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sparselife"));
        command.arg("run").arg(pattern).args(["-n", &generations.to_string(), "--json"]).args(flags);
        let (seconds, ours) = timed(&mut command)?;
        let ours = &serde_json::from_str::<serde_json::Value>(&ours)?["population"];
        ensure!(*ours == theirs, "{pattern:?}: Golly counts {theirs} cells and sparselife {ours}");
        Ok(seconds)
    };
    let lifelib = lifelib.map_or(Ok(f64::NAN), |command| {
        let (seconds, count) = timed(command)?;
        let expected = theirs.parse::<u128>()? % 1_000_000_007;
        ensure!(
            count.trim() == expected.to_string(),
            "{pattern:?}: Golly counts {theirs} cells and lifelib {count}"
        );
        Ok(seconds)
    })?;
    Ok(Turn { golly, lifelib, ours: sparselife(&["--threads", "1"])?, on_all_cores: sparselife(&[])? })
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() -> Result<()> {
    let (flags, names): (Vec<String>, Vec<String>) =
        env::args().skip(1).partition(|word| word.starts_with('-'));
    let runs = if flags.iter().any(|flag| flag == "--test") { 1 } else { 3 };
    let scratch = tempfile::tempdir()?;
    let program = build_lifelib(scratch.path())?;
    println!("| Workload | Generations | Seconds | Over Golly | On all cores | Over lifelib |");
    println!("| --- | ---: | ---: | ---: | ---: | ---: |");
    let rules =
        RULES.map(|(name, rule)| (format!("rules/{name}"), Start::Soup(1024, rule), 1000, "QuickLife"));
    let workloads =
        WORKLOADS.map(|(name, start, generations, algorithm)| (name.into(), start, generations, algorithm));
    let giants = GIANTS.map(|(name, file, generations)| {
        (format!("giants/{name}"), Start::File(file), generations, "HashLife")
    });
    for (name, start, generations, algorithm) in workloads.into_iter().chain(giants).chain(rules) {
        if names.is_empty() || names.iter().any(|wanted| name.contains(wanted)) {
            let pattern = start.file(scratch.path())?;
            let command = program.as_ref().map(|program| lifelib(program, &pattern, generations, algorithm));
            let mut command = command.transpose()?.flatten();
            let turns: Vec<Turn> = (0..runs)
                .map(|_| race(&pattern, generations, algorithm, command.as_mut()))
                .collect::<Result<_>>()?;
            let of = |figure: fn(&Turn) -> f64| median(turns.iter().map(figure));
            let (seconds, golly, shared) = (
                of(|turn| turn.ours),
                of(|turn| turn.golly / turn.ours),
                of(|turn| turn.golly / turn.on_all_cores),
            );
            let lifelib =
                command.map_or(String::new(), |_| format!("{:.1}", of(|turn| turn.lifelib / turn.ours)));
            let shown = if generations.is_power_of_two() {
                format!("2^{}", generations.ilog2())
            } else {
                generations.to_string()
            };
            println!("| `{name}` | {shown} | {seconds:.3} | {golly:.1} | {shared:.1} | {lifelib} |");
        }
    }
    Ok(())
}
