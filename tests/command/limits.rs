//! The memory, the address space and the threads of the real process, as Linux shows them.

use std::{fs, process::Stdio, time::Duration};

use crate::{Folder, stderr};

/// The most that a process has had, with sizes in MiB.
#[derive(Debug, Default)]
struct Peaks {
    resident: u64,
    address_space: u64,
    threads: u64,
}

/// Runs the command in `line` as on a machine of 64 cores, and returns its exit status.
fn watched(folder: &Folder, line: &str) -> (i32, Peaks) {
    let mut process = folder.process(line);
    let mut child =
        process.env("RAYON_NUM_THREADS", "64").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let mut peaks = Peaks::default();
    loop {
        let text = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let field =
            |name| text.split_once(name).and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok());
        peaks.resident = peaks.resident.max(field("VmHWM:").unwrap_or(0) / 1024);
        peaks.address_space = peaks.address_space.max(field("VmPeak:").unwrap_or(0) / 1024);
        peaks.threads = peaks.threads.max(field("Threads:").unwrap_or(0));
        if let Some(status) = child.try_wait().unwrap() {
            return (status.code().unwrap(), peaks);
        }
        std::thread::sleep(Duration::from_millis(1));
    }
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
    for kib in [10_000, 12_000, 14_000, 16_000].map(|more| least + more) {
        let said = stderr(&folder.script("sh", &format!("ulimit -v {kib}; {run}")).assert().code(3));
        assert!(said.contains("the system has no more memory") && !said.contains("limit of"), "{said}");
        assert!(folder.read("out.rle").contains("Gen="));
        fs::remove_file(folder.path("out.rle")).unwrap();
    }
}
