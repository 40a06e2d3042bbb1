//! The command that takes up a stopped run.

use std::{
    fs,
    path::{Path, PathBuf},
};

use sparselife::{Count, Format};

use super::{Args, Saved, saved};
use crate::{
    quoting,
    report::{self, Status},
    units,
};

/// Whether the run takes up a stopped one: it reads the file that it writes, or one that a run was rescued in.
pub fn is_resumed(args: &Args) -> bool {
    let [input, output] = [&args.pattern, args.output.path()].map(|path| fs::canonicalize(path).ok());
    input.is_some() && (input == output || saved::is_rescue(&args.pattern))
}

/// The lines that say how to go on to `goal` after `error` stopped the run.
pub fn advice(args: &Args, saved: Option<&Saved>, goal: &Count, error: &anyhow::Error) -> Vec<String> {
    let out_of_memory = report::is_out_of_memory(error);
    match saved {
        _ if Status::of(error) == Status::Error => Vec::new(),
        Some(Saved { whole: Some(kept), inherited, .. }) => {
            let unknown_limit = out_of_memory && args.input.resources.memory.is_none();
            let how = if unknown_limit { " with a larger --memory" } else { "" };
            vec![
                format!("The state is saved in {}. To resume{how}:", kept.display()),
                format!("  {}", command(args, kept, *inherited, goal, out_of_memory)),
            ]
        }
        Some(Saved { error: Some(_), .. }) => Vec::new(),
        Some(_) => vec![format!("To resume, run the pattern that was written with --until {goal}.")],
        None if args.output.is_given() => {
            vec![format!("No generation was run, so {} is left as it was.", args.output.path().display())]
        }
        None => vec!["Nothing was saved. With -o FILE, a run that is stopped can be resumed.".into()],
    }
}

/// The rule and the edges need no flags, since they are in the saved file.
fn command(args: &Args, kept: &Path, inherited: Option<Format>, goal: &Count, out_of_memory: bool) -> String {
    let resources = &args.input.resources;
    let memory = resources.memory.map(|bytes| bytes.saturating_mul(if out_of_memory { 2 } else { 1 }));
    let flags = [
        ("--until", Some(goal.to_string())),
        ("-o", args.output.output.as_deref().map(quoting::path)),
        ("--to", args.output.to.or(inherited).map(|format| format.to_string())),
        ("--every", args.every.as_ref().map(Count::to_string)),
        ("--plot", args.plot.as_deref().map(|plot| quoting::path(&next_part(plot)))),
        ("--window", args.window.map(units::exact_rectangle)),
        ("--engine", resources.engine.map(|engine| engine.to_string())),
        ("--threads", resources.threads.map(|threads| threads.to_string())),
        ("--memory", memory.map(units::exact_bytes)),
        ("--time-limit", args.time_limit.map(|limit| format!("{}s", limit.as_secs_f64()))),
    ];
    let mut words = vec![format!("sparselife run {}", quoting::path(kept))];
    words.extend(flags.into_iter().filter_map(|(flag, value)| Some(format!("{flag} {}", value?))));
    let switches = [("--show", args.show), ("--json", args.json), ("--verbose", args.verbose)];
    words.extend(switches.iter().filter(|switch| switch.1).map(|switch| switch.0.into()));
    words.join(" ")
}

/// A new name for the next part of a plot: `p.part-2.svg` after `p.svg`, and then `p.part-3.svg`.
fn next_part(plot: &Path) -> PathBuf {
    let mut stem = plot.with_extension("");
    let part = stem.extension().and_then(|end| end.to_str()?.strip_prefix("part-")?.parse::<u32>().ok());
    if part.is_some() {
        stem.set_extension("");
    }
    let named = |part: u64| {
        let mut name = stem.clone().into_os_string();
        name.push(format!(".part-{part}.svg"));
        PathBuf::from(name)
    };
    (u64::from(part.unwrap_or(1)) + 1..).map(named).find(|name| !name.exists()).expect("some name is free")
}
