//! The command, as a shell user meets it.

mod analyze;
#[cfg(target_os = "linux")]
mod analyze_process;
mod input;
#[cfg(target_os = "linux")]
mod limits;
mod manual;
mod mapreduce;
mod operations;
mod pictures;
mod run;
mod saving;
mod search;
mod shell;
mod soup;
mod stopping;
mod terminal;

use std::{fs, path::PathBuf};

use snapbox::cmd::{Command, OutputAssert};

const BINARY: &str = env!("CARGO_BIN_EXE_sparselife");

const GLIDER: &str = "bo$2bo$3o!";
const BLOCK: &str = "2o$2o!";
const R_PENTOMINO: &str = "b2o$2o$bo!";
const GOSPER_GUN: &str =
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";

/// An empty folder in which commands run, and which is their temporary folder too.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        // A test run in the background inherits signals that are ignored, and would pass that on. A signal that
        // has a handler is back at its default in a child.
        #[cfg(unix)]
        {
            static RESTORED: std::sync::Once = std::sync::Once::new();
            RESTORED.call_once(|| {
                for signal in [libc::SIGINT, libc::SIGHUP] {
                    let always = std::sync::Arc::new(true.into());
                    signal_hook::flag::register_conditional_default(signal, always).unwrap();
                }
            });
        }
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names of everything in the folder, hidden files included.
    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `sparselife` with the words of `line`, not yet started.
    fn process(&self, line: &str) -> std::process::Command {
        let mut process = std::process::Command::new(BINARY);
        process.args(line.split_whitespace()).current_dir(self.0.path()).env("TMPDIR", self.0.path());
        process
    }

    fn command(&self, line: &str) -> Command {
        Command::from_std(self.process(line))
    }

    fn run(&self, line: &str) -> OutputAssert {
        self.pipe("", line)
    }

    fn pipe(&self, input: &str, line: &str) -> OutputAssert {
        self.command(line).stdin(input).assert()
    }

    /// The standard output of a command that must succeed.
    fn output(&self, line: &str) -> String {
        stdout(&self.run(line).success())
    }

    /// A shell that runs `script`, and finds `sparselife` on its path.
    #[cfg(unix)]
    fn script(&self, shell: &str, script: &str) -> Command {
        let folder = std::path::Path::new(BINARY).parent().unwrap();
        let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
        Command::new(shell)
            .args(["-c", script])
            .current_dir(self.0.path())
            .env("PATH", path)
            .env("TMPDIR", self.0.path())
    }
}

fn stdout(done: &OutputAssert) -> String {
    String::from_utf8(done.get_output().stdout.clone()).unwrap()
}

fn stderr(done: &OutputAssert) -> String {
    String::from_utf8(done.get_output().stderr.clone()).unwrap()
}
