//! The real Golly as a second opinion, over its own collection: it reads what we write, and we read what it
//! writes. Run with `cargo test --test golly -- --ignored`.

#![cfg(feature = "gzip")]

mod installed;

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use sparselife::{ErrorKind, Format, Universe};

const GENERATIONS: u64 = 16;

fn pattern_files(folder: &Path) -> Vec<PathBuf> {
    let is_pattern = |path: &Path| {
        [".rle", ".mc", ".lif"]
            .iter()
            .any(|ending| path.to_string_lossy().trim_end_matches(".gz").ends_with(ending))
    };
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| {
            if path.is_dir() {
                pattern_files(&path)
            } else {
                Vec::from_iter(is_pattern(&path).then_some(path))
            }
        })
        .collect()
}

fn read(path: &Path) -> sparselife::Result<Universe> {
    Universe::read(File::open(path)?)
}

/// The lines of a macrocell file that hold the cells, which are equal only for equal cells in equal places.
fn cells(universe: &Universe) -> Vec<String> {
    let mut text = Vec::new();
    universe.write(&mut text, Format::Macrocell).unwrap();
    String::from_utf8(text).unwrap().lines().filter(|line| !line.starts_with('#')).map(String::from).collect()
}

/// What Golly makes of `input` by the generation `end`, or `None` if it cannot load the file.
fn by_golly(input: &Path, end: u64, scratch: &Path) -> Option<Universe> {
    let output = scratch.join("theirs.mc");
    installed::bgolly("HashLife", GENERATIONS, end)
        .args(["-q", "-q", "-o"])
        .args([&output, input])
        .output()
        .unwrap();
    let universe = output.exists().then(|| read(&output).unwrap());
    fs::remove_file(output).ok();
    universe
}

#[test]
#[ignore = "needs Golly"]
fn golly_and_sparselife_read_each_other_and_agree_cell_for_cell() {
    let scratch = tempfile::tempdir().unwrap();
    let folders =
        ["Life", "HashLife", "Life-Like", "Non-Totalistic"].map(|name| installed::patterns().join(name));
    let (mut agreed, mut refused, mut unread_by_golly) = (0, 0, 0);
    for path in folders.iter().flat_map(|folder| pattern_files(folder)) {
        let start = match read(&path) {
            Ok(start) => start,
            Err(error) => {
                assert_eq!(error.kind(), ErrorKind::Unsupported, "{path:?}: {error}");
                refused += 1;
                continue;
            }
        };
        let mut ours = start.clone();
        ours.advance(1).unwrap();
        // Golly's HashLife refuses a background that alternates. The test of each family of rules covers those.
        if ours.background_is_alive() != start.background_is_alive() {
            unread_by_golly += 1;
            continue;
        }
        ours.advance(GENERATIONS - 1).unwrap();
        let end = ours.generation().to_u64().unwrap();
        let mut inputs = vec![path.clone()];
        let small = start.population() < 200_000;
        for (format, name) in [(Format::Macrocell, "ours.mc"), (Format::Rle, "ours.rle")]
            .into_iter()
            .take(1 + usize::from(small))
        {
            inputs.push(scratch.path().join(name));
            start.write(File::create(scratch.path().join(name)).unwrap(), format).unwrap();
        }
        for input in inputs {
            match by_golly(&input, end, scratch.path()) {
                Some(theirs) => {
                    assert_eq!(
                        (theirs.generation(), theirs.rule()),
                        (ours.generation(), ours.rule()),
                        "{path:?} as {input:?}"
                    );
                    assert!(cells(&theirs) == cells(&ours), "{path:?} as {input:?}");
                    agreed += 1;
                }
                // Golly's HashLife does not take LifeHistory, but it must take whatever we write.
                None if input == path => unread_by_golly += 1,
                None => panic!("Golly cannot read {path:?} as {input:?}"),
            }
        }
    }
    println!(
        "{agreed} runs agree; {refused} files have other rules; Golly's HashLife cannot read {unread_by_golly}"
    );
    assert!(agreed > 300 && refused < agreed / 10 && unread_by_golly < agreed / 10);
}

#[test]
#[ignore = "needs Golly"]
fn every_family_of_rules_runs_as_in_golly_on_every_surface() {
    let scratch = tempfile::tempdir().unwrap();
    let (ours, theirs) = (scratch.path().join("ours.rle"), scratch.path().join("theirs.rle"));
    let rules = [
        "B3/S23",
        "B2/S013V",
        "B2o/S2m34H",
        "MAPaW3Qqg",
        "MAPIxSAQwUQjdQcEoKQAIgcgA",
        "W110",
        "B026/S1",
        "B013/S28",
    ];
    let grids = ["", ":P12,9", ":T12+5,9", ":T12,9-2", ":K12*,9", ":K12*+1,9", ":K9,12*+1", ":C12,9", ":S9"];
    for rule in rules.iter().flat_map(|rule| grids.map(|grid| format!("{rule}{grid}"))) {
        let mut universe = Universe::builder().rule(rule.parse().unwrap()).soup(9, 9, 0.4, 1).unwrap();
        // Golly takes over at an odd generation.
        universe.advance(1).unwrap();
        universe.write(File::create(&ours).unwrap(), Format::Rle).unwrap();
        fs::remove_file(&theirs).ok();
        installed::bgolly("QuickLife", 1, 8)
            .args(["-q", "-q", "-o"])
            .args([&theirs, &ours])
            .output()
            .unwrap();
        universe.advance(7).unwrap();
        // Golly's RLE has no position.
        let shape = |universe: &Universe| universe.to_cell_set().unwrap().normalized().unwrap();
        let theirs = read(&theirs).unwrap_or_else(|error| panic!("{rule}: {error}"));
        assert_eq!((theirs.rule(), shape(&theirs)), (universe.rule(), shape(&universe)));
    }
}

#[test]
#[ignore = "needs Golly"]
fn the_breeder_passes_two_to_the_64_cells() {
    let mut breeder = read(&installed::patterns().join("Life/Breeders/breeder.lif")).unwrap();
    breeder.advance(1 << 40).unwrap();
    assert_eq!(breeder.population().to_string(), "1574122161887697318401");
}
