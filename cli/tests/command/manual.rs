//! The commands that the README and the pages of `docs/` show, with the output that they show.

#![cfg(unix)]

use std::{fs, path::Path};

use crate::Folder;

/// Runs each `$` line of the `console` blocks of a page, in one folder, and returns how many there were.
fn check(page: &Path) -> usize {
    let (text, folder) = (fs::read_to_string(page).unwrap(), Folder::new());
    let blocks = text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
    let examples: Vec<&str> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    for example in &examples {
        let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
        let done = folder.script("sh", &format!("exec 2>&1; {command}")).assert().success();
        assert_eq!(crate::stdout(&done).trim_end(), shown.trim_end(), "{page:?}: {command}");
    }
    examples.len()
}

#[test]
fn the_readme_shows_what_the_commands_print() {
    assert!(check(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../README.md")) >= 4);
}

#[test]
fn the_manual_shows_what_the_commands_print() {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs")).unwrap();
    let pages = files.map(|file| file.unwrap().path()).filter(|path| path.extension().unwrap() == "md");
    assert!(pages.map(|page| check(&page)).sum::<usize>() >= 4);
}
