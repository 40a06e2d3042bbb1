//! The memory, the address space and the threads of the real process, as Linux shows them.

use std::{
    fs,
    process::{Child, Stdio},
    time::Duration,
};

use crate::{Folder, stderr, terminal::OnTerminal};

/// The numbers in the present status of `process`, by their names. A missing one is 0.
pub fn status_of(process: &Child) -> impl Fn(&str) -> u64 + use<> {
    let text = fs::read_to_string(format!("/proc/{}/status", process.id())).unwrap();
    move |name| {
        // Until a new process has taken the program's name, Linux may show its parent's memory for it.
        let field = text.strip_prefix("Name:\tsparselife").and_then(|own| own.split_once(name));
        field.and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok()).unwrap_or(0)
    }
}

/// The most that a process has had, with sizes in MiB.
#[derive(Debug, Default)]
struct Peaks {
    resident: u64,
    address_space: u64,
    threads: u64,
}

impl Peaks {
    fn update(&mut self, process: &Child) {
        let field = status_of(process);
        self.resident = self.resident.max(field("VmHWM:") / 1024);
        self.address_space = self.address_space.max(field("VmPeak:") / 1024);
        self.threads = self.threads.max(field("Threads:"));
    }
}

/// Runs the command in `line`, which may end in `< FILE`, as on a machine of 64 cores. Returns its exit status.
fn watched(folder: &Folder, line: &str) -> (i32, Peaks) {
    let (line, input) = match line.split_once(" < ") {
        Some((line, name)) => (line, fs::File::open(folder.path(name)).unwrap().into()),
        None => (line, Stdio::null()),
    };
    let mut process = folder.process(line);
    process.env("RAYON_NUM_THREADS", "64").stdin(input).stdout(Stdio::null()).stderr(Stdio::null());
    let (mut child, mut peaks) = (process.spawn().unwrap(), Peaks::default());
    loop {
        peaks.update(&child);
        if let Some(status) = child.try_wait().unwrap() {
            return (status.code().unwrap(), peaks);
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// The subcommands under `parent` that take `--memory`, by the command's own help.
fn subcommands_with_a_limit(folder: &Folder, parent: &str) -> Vec<String> {
    let help = folder.output(&format!("{parent} --help"));
    let Some((_, list)) = help.split_once("\nCommands:\n") else {
        return help.contains("--memory <").then(|| parent.trim().to_owned()).into_iter().collect();
    };
    let names = list.lines().map_while(|line| line.split_whitespace().next()).filter(|name| *name != "help");
    names.flat_map(|name| subcommands_with_a_limit(folder, &format!("{parent} {name}"))).collect()
}

/// Work for each subcommand under `--memory 16M`, and its status. `full` takes most of that memory and `half` half.
const UNDER_A_LIMIT: &[(&str, i32)] = &[
    ("run full.rle -n 4 -o run.mc", 0),
    ("run full.rle -n 1000 --rule B2/S --engine tiled --threads 2 -o stopped.rle", 3),
    ("view half.rle --engine hashlife --paused", 0),
    ("analyze full.rle full.rle full.rle --limit 2", 3),
    ("render full.rle -o full.png", 0),
    ("render half.rle --frames 2 -o half.gif", 0),
    ("render acorn -n 500 --size 8192 --frames 2 -o huge.gif", 3),
    ("render acorn -n 500 --size 8192 -o huge.png", 3),
    ("render half.rle -n 2 --history -o history.png", 0),
    ("convert full.rle -o full.mc", 0),
    ("convert full.rle --crop -9000,-9000,18000,18000 -o cropped.rle", 0),
    ("convert half.rle --rotate cw --flip left-right --move 1,1 -o turned.rle", 0),
    ("convert full.rle --engine hashlife --move 1,1 -o moved.mc", 0),
    ("combine half.rle glider --at 3,3 -o both.rle", 0),
    ("combine full.rle full.rle --at 3,3", 3),
    ("find block full.rle --count", 3),
    ("find block half.rle --count", 0),
    ("soup 20000 --seed 1 -o soup.rle", 3),
    ("search --prefix k --soups 100", 0),
    ("mapreduce split full.rle", 0),
    ("mapreduce reduce -n 1 < mapped", 0),
    ("mapreduce join --to macrocell < blocks", 0),
];

#[test]
fn every_subcommand_keeps_the_process_within_the_memory_limit() {
    let folder = Folder::new();
    let subcommands = subcommands_with_a_limit(&folder, "");
    assert!(subcommands.contains(&"mapreduce join".to_owned()), "{subcommands:?}");
    for name in subcommands {
        assert!(UNDER_A_LIMIT.iter().any(|(line, _)| line.starts_with(&name)), "{name} has no case");
    }
    folder.output("soup 6800 --seed 1 --density 0.0078125 -o full.rle");
    folder.output("soup 4500 --seed 1 --density 0.0078125 -o half.rle");
    let split = "sparselife mapreduce split half.rle | LC_ALL=C sort > blocks &&
                 sparselife mapreduce map -n 1 < blocks | LC_ALL=C sort > mapped";
    folder.script("sh", split).assert().success();
    let attempt = |line: &str, expected| {
        let limited = line
            .split_once(" < ")
            .map_or(format!("{line} --memory 16M"), |(line, input)| format!("{line} --memory 16M < {input}"));
        let (status, peaks) =
            if line.starts_with("view") { viewed(&folder, &limited) } else { watched(&folder, &limited) };
        let is_right = status == expected && peaks.resident <= 16 * 5 / 4 + 16;
        println!("{line}: status {status}, {peaks:?}");
        is_right
    };
    let all_right = std::thread::scope(|scope| {
        let attempts: Vec<_> =
            UNDER_A_LIMIT.iter().map(|&(line, status)| scope.spawn(move || attempt(line, status))).collect();
        attempts.into_iter().all(|attempt| attempt.join().unwrap())
    });
    assert!(all_right);
}

#[test]
fn reading_and_saving_keep_to_the_memory_limit() {
    let folder = Folder::new();
    // A bar of 2^22 by 64 cells, with a live cell in each row of each leaf.
    let mut wide = String::from("[M2]\n*$*$*$*$*$*$*$*$\n4 1 0 1 0\n5 2 0 2 0\n6 3 3 3 3\n");
    wide.extend((7..23).map(|level| format!("{level} {0} {0} 0 0\n", level - 3)));
    folder.write("wide.mc", wide);
    folder.write("four.rle", folder.output("soup 4000 --seed 1").repeat(4));
    folder.output("soup 6000 --seed 1 -o chaos.rle");
    for (line, limit) in [
        ("convert wide.mc --to rle", 32),
        ("convert wide.mc --crop -2097152,-2097151,4194304,8 --to life105", 32),
        ("analyze --each four.rle", 8),
        ("convert chaos.rle -o chaos.mc", 7),
    ] {
        let (status, peaks) = watched(&folder, &format!("{line} --memory {limit}M"));
        let expected = if line.starts_with("analyze") { 3 } else { 0 };
        assert!(status == expected && peaks.resident <= limit * 5 / 4 + 16, "{line}: {status}, {peaks:?}");
    }
}

/// As [`watched`], for the viewer.
fn viewed(folder: &Folder, line: &str) -> (i32, Peaks) {
    let (mut terminal, mut peaks) = (OnTerminal::start(folder.process(line)), Peaks::default());
    terminal.wait_for("pop");
    peaks.update(&terminal.child);
    (terminal.press("q").end().code().unwrap(), peaks)
}

/// A soup that never settles, on which HashLife wants about 50 MiB for 1,024 generations.
fn with_chaos() -> Folder {
    let folder = Folder::new();
    folder.output("soup 1400 --seed 1 --rule B34/S34 -o chaos.rle");
    folder
}

#[test]
fn hashlife_keeps_to_the_memory_limit_and_the_bound_on_threads() {
    let folder = with_chaos();
    let (status, peaks) =
        watched(&folder, "run chaos.rle -n 1024 --engine hashlife --threads 2 --memory 12M");
    assert_eq!(status, 0);
    assert!((10..=12 * 5 / 4 + 16).contains(&peaks.resident), "{peaks:?}");
    // One more thread waits for signals.
    assert!(peaks.threads <= 3, "{peaks:?}");
}

#[test]
fn address_space_follows_use_and_not_the_limit() {
    let folder = with_chaos();
    for engine in ["tiled", "hashlife"] {
        let (status, peaks) =
            watched(&folder, &format!("run chaos.rle -n 512 --engine {engine} --threads 1 --memory 20G"));
        // The C library reserves up to 128 MiB for the heap of the thread that waits for signals.
        assert!(
            status == 0 && (1..4 * peaks.resident + 160).contains(&peaks.address_space),
            "{engine}: {peaks:?}"
        );
    }
}

#[test]
fn a_small_run_starts_no_worker() {
    let (status, peaks) = watched(&Folder::new(), "run gosper-gun -n 3e5 --every 1000 --engine hashlife");
    assert!(status == 0 && (1..=2).contains(&peaks.threads), "{peaks:?}");
}

#[test]
fn a_limit_on_address_space_gives_a_clear_stop() {
    let folder = Folder::new();
    folder.output("soup 2048 --seed 1 -o soup.rle");
    for flags in ["--engine sparse -n 10", "--engine tiled --rule B1357/S1357 -n 1e5"] {
        let done = folder
            .script("sh", &format!("ulimit -v 60000; sparselife run soup.rle {flags}"))
            .assert()
            .code(3);
        assert!(stderr(&done).contains("memory"), "{flags}: {}", stderr(&done));
    }
}

#[test]
fn under_a_limit_on_address_space_half_of_it_can_be_used() {
    let script = "ulimit -v 300000; sparselife soup 2048 --seed 1 | sparselife run - --engine sparse -n 10";
    let said = stderr(&Folder::new().script("sh", script).assert().code(3));
    let (_, limit) = said.split_once("memory limit of ").unwrap_or_else(|| panic!("{said}"));
    let mebibytes: f64 = limit.split(' ').next().unwrap().parse().unwrap();
    assert!((130.0..147.0).contains(&mebibytes), "{said}");
}

#[test]
fn a_run_that_the_system_refuses_memory_is_saved_and_does_not_blame_the_limit() {
    let folder = Folder::new();
    folder.output("soup 2048 --seed 1 --density 0.2 --rule B2/S -o b2.rle");
    let run = "sparselife run b2.rle --engine tiled --threads 1 --memory 1G -n 1e6 -o out.rle";
    // The limits count from the address space that this build of the program needs in order to start.
    let starts = |kib: &u32| {
        let script = format!("ulimit -v {kib}; sparselife run glider --threads 1");
        folder.script("sh", &script).output().unwrap().status.success()
    };
    let least = (4000..).step_by(2000).find(starts).unwrap();
    for kib in [12_000, 16_000].map(|more| least + more) {
        let said = stderr(&folder.script("sh", &format!("ulimit -v {kib}; {run}")).assert().code(3));
        assert!(said.contains("the system has no more memory") && !said.contains("limit of"), "{said}");
        assert!(folder.read("out.rle").contains("Gen="));
        fs::remove_file(folder.path("out.rle")).unwrap();
    }
}
