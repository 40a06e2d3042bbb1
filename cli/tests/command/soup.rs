//! `soup`.

use crate::{Folder, stderr, stdout};

#[test]
fn a_soup_without_a_seed_prints_the_one_that_makes_it_again() {
    let folder = Folder::new();
    let done = folder.run("soup 40x30").success();
    assert_eq!(folder.output(&format!("soup 40x30 --{}", stderr(&done))), stdout(&done));
    assert_ne!(folder.output("soup 40x30"), stdout(&done));
}

#[test]
fn a_soup_saved_as_a_board_keeps_its_dead_margin() {
    Folder::new()
        .run("soup 3x2 --density 0 --seed 1 --to csv")
        .success()
        .stdout_eq("0,0,0\n0,0,0\n")
        .stderr_eq("");
}

#[test]
fn edges_give_a_soup_a_grid_of_its_own_size_or_change_the_rules() {
    let folder = Folder::new();
    assert!(folder.output("soup 7x5 --edges wrap --rule B36/S23").contains("rule = B36/S23:T7,5\n"));
    assert!(folder.output("soup 7x5 --edges dead --rule B3/S23:T9,0").contains("rule = B3/S23:P9,0\n"));
}

#[test]
fn impossible_soups_are_refused() {
    let folder = Folder::new();
    for (flags, status) in [
        ("0x5", 2),
        ("5x", 2),
        ("5 --density 50", 2),
        ("9 --rule B3/S23:T8,8", 1),
        ("1e9", 1),
        ("1e5 --memory 64M", 3),
    ] {
        folder.run(&format!("soup {flags}")).code(status).stdout_eq("");
    }
}
