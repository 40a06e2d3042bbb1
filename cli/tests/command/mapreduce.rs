//! The filters as processes. What they compute is tested through the library.

use crate::{Folder, stderr};

#[cfg(unix)]
#[test]
fn the_pipeline_with_the_systems_sort_saves_what_run_saves() {
    let folder = Folder::new();
    let round = "sparselife mapreduce map -n 2^4 | LC_ALL=C sort | sparselife mapreduce reduce -n 16";
    let script = format!(
        "sparselife mapreduce split gosper-gun --block 16 --rule B3/S23:T50,41 | {round} | {round} |
         sparselife mapreduce join -o gun.rle.gz"
    );
    folder.script("sh", &script).assert().success().stderr_eq("");
    assert_eq!(
        folder.output("convert gun.rle.gz"),
        folder.output("run gosper-gun --rule B3/S23:T50,41 -n 32 -o -")
    );
    assert_eq!(folder.names(), ["gun.rle.gz"]);
}

#[test]
fn a_stream_that_was_cut_short_leaves_the_old_file() {
    let folder = Folder::new();
    folder.write("old.rle", "old");
    let blocks = folder.output("mapreduce split gosper-gun --block 8");
    let first = blocks.split_inclusive('\n').next().unwrap();
    assert!(stderr(&folder.pipe(first, "mapreduce join -o old.rle").code(1)).contains("missing"));
    assert_eq!(folder.read("old.rle"), "old");
}

#[test]
fn an_error_names_the_filter_and_the_line() {
    let done = Folder::new().pipe("bo$2bo$3o!\n", "mapreduce map -n 1").code(1);
    done.stdout_eq("").stderr_eq("error: map: line 1: [..]\n");
}
