//! What is refused, and that a refusal harms no file.

use std::fs;

use super::command;

#[test]
fn a_refusal_names_its_cause_and_leaves_the_old_file() {
    for (name, flags, status, cause) in [
        ("a.png", "--size 100000x100000", 2, "past the limit"),
        ("a.png", "--size 16000x16000", 2, "past the limit"),
        ("a.png", "--size 0x10", 2, "above zero"),
        ("a.png", "--cell-size 16000", 1, "lower --cell-size"),
        ("a.gif", "--cell-size 1 --window 0,0,9223372036854775807,9223372036854775807", 1, "past the limit"),
        ("a.png", "--size 100 --cell-size 2", 2, "cannot be used with"),
        ("a.png", "--window 0,0,10", 2, "four whole numbers"),
        ("a.png", "--window 0,0,-5,5", 2, "above zero"),
        ("a.png", "--window 9223372036854775807,0,2,2", 2, "beyond 64-bit"),
        ("a.png", "--frames 3", 2, "need a .gif"),
        ("a.jpg", "", 2, ".png or .gif"),
        ("a.gif", "--frames 0", 2, "from 1 to"),
        ("a.gif", "--frames 1e12", 2, "from 1 to"),
        ("a.gif", "--step 0", 2, "at least 1"),
        ("a.png", "--cell-size 0", 2, "above zero"),
        ("a.png", "-n 1e15 --engine sparse --time-limit 10ms", 3, "the time limit of 10ms is up"),
        ("a.gif", "--frames 1e5 --size 2000 --time-limit 10ms", 3, "the time limit of 10ms is up"),
        (
            "a.gif",
            "--size 8192 --memory 16M",
            3,
            "does not fit beside the pattern in the memory limit of 16 MiB",
        ),
        ("a.gif", "--fps nan", 2, "from 0.01 to 50"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(name), "old").unwrap();
        let done = command(&format!("render glider -o {name} {flags}"))
            .current_dir(folder.path())
            .assert()
            .code(status);
        let message = String::from_utf8_lossy(&done.get_output().stderr);
        assert!(message.contains(cause), "{flags}: {message}");
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

#[test]
fn the_viewer_says_that_it_needs_a_terminal() {
    command("view glider").assert().code(1).stdout_eq("").stderr_eq("error: `view` needs a terminal[..]\n");
}
