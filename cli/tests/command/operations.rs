//! `combine`, `find`, and what `convert` does to a pattern too large to list.

use crate::{Folder, stderr, stdout};

fn with_a_huge_gun() -> Folder {
    let folder = Folder::new();
    folder.run("run gosper-gun -n 3e12 -o far.mc").success();
    folder
}

#[test]
fn a_huge_pattern_is_turned_moved_and_cropped_in_little_memory() {
    let folder = with_a_huge_gun();
    folder.run("convert far.mc --flip diagonal --move 1,-7 --memory 16M -o moved.mc").success();
    folder.run("convert moved.mc --flip diagonal --move -1,7 --memory 16M -o back.mc").success();
    assert_ne!(folder.read("moved.mc"), folder.read("far.mc"));
    assert_eq!(folder.read("back.mc"), folder.read("far.mc"));
    let block = folder.output("convert far.mc --crop -5,0,10,10 --move 10,0 --to rle");
    assert_eq!(block, "#CXRLE Pos=10,4 Gen=3000000000000\nx = 2, y = 2, rule = B3/S23\n2o$2o!\n");
    folder.run("convert far.mc --crop 0,0,0,5").code(2);
}

#[test]
fn combine_takes_each_operation_and_moves_the_second_pattern() {
    let folder = Folder::new();
    for (flags, cells) in
        [("", "3o$3o!"), ("--op and", "o$o!"), ("--op XOR", "obo$obo!"), ("--op minus", "o$o!")]
    {
        let file = folder.output(&format!("combine block block --at -1,0 {flags}"));
        assert_eq!(file.lines().last(), Some(cells), "{flags}");
    }
    assert!(folder.output("combine block block --at -1,0 --op minus").starts_with("#CXRLE Pos=1,0 "));
}

#[test]
fn combine_warns_of_another_rule_and_refuses_another_grid() {
    let folder = Folder::new();
    let done = folder.pipe("x = 1, y = 1, rule = B36/S23\no!", "combine block -").success();
    assert_eq!(stderr(&done), "warning: standard input has the rule B36/S23, but the result has B3/S23\n");
    let refused = folder.pipe("[[1]]", "combine block - -o both.rle").code(1);
    assert!(stderr(&refused).contains("different grids"));
    assert!(folder.names().is_empty());
    folder.run("combine - -").code(2);
}

#[test]
fn find_lists_as_lines_or_json() {
    let folder = Folder::new();
    let haystack = "2o4b3o$2o!";
    let find = |line| stdout(&folder.pipe(haystack, line).success());
    assert_eq!(find("find block -"), "0,0,2,2 identity phase 0\n");
    let found = r#"{"x":0,"y":0,"width":2,"height":2,"orientation":"identity","phase":0}"#;
    assert_eq!(find("find xs4_33 - --json"), format!("{{\"count\":1,\"matches\":[{found}]}}\n"));
    assert_eq!(find("find blinker - --count --json"), "{\"count\":1}\n");
    assert_eq!((find("find glider -"), find("find glider - --count")), (String::new(), "0\n".into()));
    assert!(stderr(&folder.pipe("b!", "find - block").code(1)).contains("the needle has no live cells"));
}

#[test]
fn find_counts_what_it_cannot_list() {
    let folder = with_a_huge_gun();
    assert_eq!(folder.output("find glider far.mc --count"), "100000000000\n");
    assert!(stderr(&folder.run("find glider far.mc --memory 64M").code(3)).contains("try --count"));
}
