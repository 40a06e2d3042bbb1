//! Runs that end early: limits, signals and closed pipes.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Stdio},
};

use crate::{Folder, stderr, stdout};

/// Takes for ever.
const ENDLESS: &str = "run gosper-gun --engine sparse -n 1e15";

/// The generation that a stop's message names.
fn reached(message: &str) -> u64 {
    let rest = message.split_once("stopped at generation ").unwrap().1;
    rest.split_once(':').unwrap().0.parse().unwrap()
}

/// Asserts that `file` holds the gun, advanced to the generation that `message` names.
fn assert_saved(folder: &Folder, file: &str, message: &str) {
    let straight = folder.output(&format!("run gosper-gun -n {} --to macrocell", reached(message)));
    assert_eq!(folder.output(&format!("convert {file} --to macrocell")), straight);
}

/// Starts `line`, and returns once it has printed something.
fn start(folder: &Folder, line: &str) -> Child {
    let mut child = folder.process(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    child
}

#[test]
fn the_time_limit_saves_real_progress_and_says_how_to_resume() {
    let folder = Folder::new();
    let message = stderr(&folder.run(&format!("{ENDLESS} --time-limit 200ms -o gun.rle")).code(3));
    assert!(reached(&message) > 0);
    assert_saved(&folder, "gun.rle", &message);
    let command =
        "sparselife run gun.rle --until 1000000000000000 -o gun.rle --engine sparse --time-limit 0.2s";
    assert_eq!(message.lines().last().unwrap().trim(), command);
}

#[test]
fn a_stopped_board_resumes_as_a_board_though_from_another_format() {
    let folder = Folder::new();
    folder.output("soup 40 --seed 1 -o start.json");
    let message =
        stderr(&folder.run("run start.json -n 1500 --engine sparse --memory 128K -o later").code(3));
    let command = message.lines().last().unwrap().trim().strip_prefix("sparselife ").unwrap();
    folder.output(&command.replace("256K", "64M"));
    assert_eq!(folder.read("later"), folder.output("run start.json -n 1500 -o -"));
}

#[test]
fn a_stop_without_an_output_says_that_nothing_was_saved() {
    let folder = Folder::new();
    let done = folder.run(&format!("{ENDLESS} --time-limit 10ms --json")).code(3);
    assert!(stdout(&done).starts_with(&format!(r#"{{"generation": "{}""#, reached(&stderr(&done)))));
    assert!(stderr(&done).contains("Nothing was saved"));
    assert!(folder.names().is_empty());
}

#[test]
fn the_time_limit_holds_when_the_rows_are_all_the_work() {
    Folder::new().pipe("x = 0, y = 0\n!", "run - -n 1e15 --every 1 --time-limit 10ms").code(3);
}

#[test]
fn the_time_limit_holds_while_the_input_is_silent() {
    let folder = Folder::new();
    for line in ["run -", "run - -o later.rle"] {
        let mut process = folder.process(&format!("{line} --time-limit 10ms"));
        let mut child = process.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let _held_open = child.stdin.take();
        let done = child.wait_with_output().unwrap();
        let message = "error: stopped while reading standard input: the time limit of 10ms is up\n";
        assert_eq!((done.status.code(), str::from_utf8(&done.stderr)), (Some(3), Ok(message)), "{line}");
    }
    assert!(folder.names().is_empty());
}

#[test]
fn every_resumed_run_makes_progress_however_short_its_time() {
    let folder = Folder::new();
    folder.output("soup 256 --seed 1 -o soup.rle");
    let mut generation = 0;
    for _ in 0..3 {
        let line = "run soup.rle --until 1e9 -o soup.rle --engine sparse --time-limit 0.001ms";
        let next = reached(&stderr(&folder.run(line).code(3)));
        assert!(next > generation);
        generation = next;
    }
}

#[test]
fn a_resumed_plot_goes_beside_the_first_part() {
    let folder = Folder::new();
    let mut line = format!("{ENDLESS} --every 1e14 --plot p.svg -o gun.rle --time-limit 10ms");
    for _ in 0..3 {
        let message = stderr(&folder.run(&line).code(3));
        line = message.lines().last().unwrap().trim().strip_prefix("sparselife ").unwrap().into();
    }
    assert_eq!(folder.names(), ["gun.rle", "p.part-2.svg", "p.part-3.svg", "p.svg"]);
}

#[cfg(target_os = "linux")]
#[test]
fn the_printed_command_resumes_a_file_of_any_name() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};

    for name in [&b"two\nlines.rle"[..], b"-\xff%s\\'$x\x1b7.rle"] {
        let (folder, name) = (Folder::new(), OsStr::from_bytes(name));
        let path = folder.path("").join(name);
        let first = folder.command(&format!("{ENDLESS} --time-limit 10ms -o")).arg(&path);
        let message = stderr(&first.assert().code(3));
        let resumed = folder.script("sh", message.lines().last().unwrap()).assert().code(3);
        let generation = reached(&stderr(&resumed));
        assert!(generation > reached(&message));
        assert!(std::fs::read_to_string(path).unwrap().contains(&format!("Gen={generation}\n")));
    }
}

#[test]
fn a_pattern_too_large_to_load_is_a_memory_limit() {
    let done = Folder::new().pipe("1000000000000o!", "run - --memory 16M").code(3);
    assert!(stderr(&done).contains("memory"));
}

#[cfg(unix)]
#[test]
fn the_printed_commands_finish_a_run_that_ran_out_of_memory() {
    let folder = Folder::new();
    folder.output("run gosper-gun -n 2000 -o straight.cells");
    let first =
        r#"sparselife run gosper-gun -n 2000 --engine sparse --memory 64K --output="-it's a gun.cells""#;
    let mut done = folder.script("sh", first).assert().code(3);
    for _ in 0..10 {
        if done.get_output().status.code() == Some(3) {
            done = folder.script("sh", stderr(&done).lines().last().unwrap()).assert();
        }
    }
    done.success();
    assert_eq!(folder.read("-it's a gun.cells"), folder.read("straight.cells"));
}

#[cfg(unix)]
fn signal(child: &Child, name: &str) {
    Folder::new().script("sh", &format!("kill -{name} {}", child.id())).assert().success();
}

#[cfg(unix)]
#[test]
fn a_signal_saves_the_state_and_exits_with_130() {
    for name in ["INT", "TERM", "HUP"] {
        let folder = Folder::new();
        let child = start(&folder, &format!("{ENDLESS} --every 1e14 -o gun.rle"));
        signal(&child, name);
        let done = child.wait_with_output().unwrap();
        assert_eq!(done.status.code(), Some(130));
        assert_saved(&folder, "gun.rle", &String::from_utf8(done.stderr).unwrap());
        assert_eq!(folder.names(), ["gun.rle"]);
    }
}

#[cfg(unix)]
#[test]
fn a_signal_that_was_ignored_at_the_start_stays_ignored() {
    let folder = Folder::new();
    // The run cannot end before its rows are read, so the signal comes while it is under way.
    let script = "mkfifo rows; nohup sparselife run glider -n 40000 --every 1 -o g.rle >rows &
                  { read header; kill -HUP $!; kill -INT $!; cat >rest; } <rows; wait $!";
    folder.script("sh", script).assert().success();
    assert_eq!(folder.read("g.rle"), folder.output("run glider -n 40000 -o -"));
}

#[cfg(unix)]
#[test]
fn a_signal_before_the_run_leaves_the_old_file_and_nothing_else() {
    use std::io::Write;

    let folder = Folder::new();
    folder.write("old.rle", "old");
    let mut child = folder.process("run - -o old.rle").stdin(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    // More than a pipe holds, so that the child is reading by the time this returns.
    input.write_all("#C comment\n".repeat(20_000).as_bytes()).unwrap();
    signal(&child, "TERM");
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!((folder.names(), folder.read("old.rle")), (vec!["old.rle".into()], "old".into()));
}

#[cfg(unix)]
#[test]
fn a_run_that_is_killed_outright_leaves_no_temporary_file() {
    let folder = Folder::new();
    let mut child = start(&folder, &format!("{ENDLESS} --every 1e14 -o gun.rle"));
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(folder.names().is_empty());
}

#[cfg(unix)]
#[test]
fn a_failed_rename_leaves_the_result_under_another_name_and_nothing_else() {
    let folder = Folder::new();
    let mut child = start(&folder, &format!("{ENDLESS} --every 1 -o gun.rle"));
    std::fs::create_dir(folder.path("gun.rle")).unwrap();
    // A few more rows show that the run has something to lose.
    BufReader::new(child.stdout.as_mut().unwrap()).lines().nth(3);
    signal(&child, "TERM");
    assert_saved(
        &folder,
        "gun.saved-1.rle",
        &String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap(),
    );
    assert_eq!(folder.names(), ["gun.rle", "gun.saved-1.rle"]);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for line in ["run blinker -n 1e15 --every 1", "soup 1024 --seed 1"] {
        let mut child = start(&Folder::new(), line);
        drop(child.stdout.take());
        let done = child.wait_with_output().unwrap();
        assert_eq!((done.status.code(), &done.stderr[..]), (Some(0), &b""[..]), "{line}");
    }
}

#[test]
fn a_run_that_saves_goes_on_when_nobody_reads_its_rows() {
    let folder = Folder::new();
    let mut child = start(&folder, "run glider -n 40000 --every 1 -o g.rle");
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
    assert_eq!(folder.read("g.rle"), folder.output("run glider -n 40000 -o -"));
}
