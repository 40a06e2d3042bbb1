//! The installed Golly: its `bgolly` command and its collection of patterns.

use std::{env, path::PathBuf, process::Command};

/// The folder of Golly's patterns: `GOLLY_PATTERNS`, or the one that was installed beside `bgolly`.
pub fn patterns() -> PathBuf {
    env::var_os("GOLLY_PATTERNS").map(PathBuf::from).unwrap_or_else(|| {
        let path = env::var_os("PATH").unwrap_or_default();
        let bgolly = env::split_paths(&path).find_map(|folder| folder.join("bgolly").canonicalize().ok());
        bgolly.expect("bgolly is not on the PATH: install Golly").with_file_name("../share/golly/Patterns")
    })
}

/// A command that runs to the generation `end` in steps of `step`. The pattern is its last argument.
pub fn bgolly(algorithm: &str, step: u64, end: u64) -> Command {
    let mut command = Command::new("bgolly");
    command.args(["-a", algorithm, "-M", "4000", "-i", &step.to_string(), "-m", &end.to_string()]);
    command
}
