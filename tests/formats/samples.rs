//! Files kept on disk: those that people bring, in `files/`, and those that this crate has written, in `saved/`.

use std::{fs, path::PathBuf};

use sparselife::{Format, Universe};

use crate::{FORMATS, GLIDER, read, shifted, written};

fn path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "formats", name].iter().collect()
}

/// Each row of `files.tsv`, with the bytes of its file.
pub(crate) fn brought() -> Vec<(Vec<&'static str>, Vec<u8>)> {
    let rows = include_str!("files.tsv").lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>());
    rows.map(|row| (fs::read(path("files").join(row[0])).unwrap(), row))
        .filter(|(file, _)| cfg!(feature = "gzip") || !file.starts_with(b"\x1f\x8b"))
        .map(|(file, row)| (row, file))
        .collect()
}

/// The results in `files.tsv` come from an independent simulator.
#[test]
fn every_brought_file_gives_its_result_or_its_refusal() {
    let samples = brought();
    assert!(samples.len() > 80);
    for (row, file) in samples {
        let [name, generations, population, width, height, causes] = row[..] else { panic!("{row:?}") };
        match Universe::read(&file[..]) {
            Ok(mut universe) => {
                universe.advance(generations.parse().unwrap()).unwrap();
                let size = universe.bounds().unwrap().map_or((0, 0), |area| (area.width(), area.height()));
                let found = format!("{} {} {}", universe.population(), size.0, size.1);
                assert_eq!(found, format!("{population} {width} {height}"), "{name}");
                let is_doubtful = [
                    "missing-bang",
                    "prose",
                    "extra-key",
                    "after-bang",
                    "latin1",
                    "pairs-bare",
                    "pairs-json",
                    "under-count",
                    "cell-list",
                ]
                .iter()
                .any(|kind| name.contains(kind));
                let warning = causes.strip_prefix("warning: ");
                assert!(warning.is_none_or(|cause| universe.warnings().concat().contains(cause)), "{name}");
                assert_eq!(!universe.warnings().is_empty(), is_doubtful || warning.is_some(), "{name}");
            }
            Err(error) => {
                let message = error.to_string().to_lowercase();
                // After `or:` the file may give its result or be refused. Each cause is a regular expression.
                let causes = causes.trim_start_matches("or: ").replace(['\\', '(', ')'], "");
                assert!(
                    causes != "-" && causes.split('|').any(|cause| message.contains(&cause.to_lowercase())),
                    "{name}: {error}"
                );
            }
        }
    }
}

/// What the files in `saved/` were written from.
pub(crate) fn saved_universe() -> Universe {
    let builder = Universe::builder().rule("B36/S23:P7,5".parse().unwrap());
    let mut universe = builder.build_from(shifted(GLIDER, (-2, -1))).unwrap();
    universe.set_generation(&"2^70".parse().unwrap()).unwrap();
    universe.set_name("Glider");
    universe.set_author("Richard K. Guy");
    universe.set_comments(["The smallest spaceship.", "", "Name: only a comment"]);
    universe
}

/// These files are never written again: whatever a release has saved, every later one reads.
#[test]
fn the_files_of_the_first_release_are_still_read() {
    let original = saved_universe();
    for format in FORMATS {
        let saved = read(fs::read(path(&format!("saved/glider.{format}"))).unwrap());
        let is_full = matches!(format, Format::Rle | Format::Macrocell);
        let origin = if format == Format::Plaintext { (1, 1) } else { (-2, -1) };
        assert_eq!((saved.format(), saved.to_cell_set().unwrap()), (Some(format), shifted(GLIDER, origin)));
        assert_eq!(saved.generation() == original.generation(), is_full, "{format}");
        assert_eq!(saved.rule() == original.rule(), is_full || format == Format::Life105, "{format}");
        if is_full || matches!(format, Format::Life105 | Format::Plaintext) {
            assert_eq!((saved.name(), saved.author()), (original.name(), original.author()), "{format}");
            assert_eq!(saved.comments(), original.comments(), "{format}");
        }
    }
}

#[test]
fn writing_gives_the_saved_bytes() {
    for format in FORMATS {
        let saved = fs::read_to_string(path(&format!("saved/glider.{format}"))).unwrap();
        assert_eq!(written(&saved_universe(), format), saved);
    }
}
