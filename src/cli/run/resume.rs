//! The command that takes up a stopped run.

use std::path::Path;

use sparselife::{Count, ErrorKind, Format};

use super::{Args, Saved};
use crate::cli::{
    report::{self, Status},
    units,
};

/// Says how to go on to `goal` after `error` stopped the run.
pub fn advise(args: &Args, saved: Option<&Saved>, goal: &Count, error: &anyhow::Error) {
    if Status::of(error) == Status::Error {
        return;
    }
    let out_of_memory = error.downcast_ref().map(sparselife::Error::kind) == Some(ErrorKind::MemoryLimit);
    match saved {
        Some(Saved { whole: Some(kept), inherited, .. }) => {
            let unknown_limit = out_of_memory && args.input.resources.memory.is_none();
            let how = if unknown_limit { " with a larger --memory" } else { "" };
            report::note(format_args!("The state is saved in {}. To resume{how}:", kept.display()));
            report::note(format_args!("  {}", command(args, kept, *inherited, goal, out_of_memory)));
        }
        Some(Saved { error: Some(_), .. }) => {}
        Some(_) => {
            report::note(format_args!("To resume, run the pattern that was written with --until {goal}."));
        }
        None => report::note("Nothing was saved. With -o FILE, a run that is stopped can be resumed."),
    }
}

/// The rule and the edges are in the saved file. `--plot` is left out, since it would replace the first part.
fn command(args: &Args, kept: &Path, inherited: Option<Format>, goal: &Count, out_of_memory: bool) -> String {
    let resources = &args.input.resources;
    let memory = resources.memory.map(|bytes| bytes.saturating_mul(if out_of_memory { 2 } else { 1 }));
    let flags = [
        ("--until", Some(goal.to_string())),
        ("-o", args.output.output.as_deref().map(quoted)),
        ("--to", args.output.to.or(inherited).map(|format| format.to_string())),
        ("--every", args.every.as_ref().map(Count::to_string)),
        ("--engine", resources.engine.map(|engine| engine.to_string())),
        ("--threads", resources.threads.map(|threads| threads.to_string())),
        ("--memory", memory.map(units::exact_bytes)),
        ("--time-limit", args.time_limit.map(|limit| format!("{}s", limit.as_secs_f64()))),
    ];
    let mut words = vec![format!("sparselife run {}", quoted(kept))];
    words.extend(flags.into_iter().filter_map(|(flag, value)| Some(format!("{flag} {}", value?))));
    words.extend(args.json.then(|| "--json".into()));
    words.join(" ")
}

/// `path` as one word of a shell command, which cannot be taken for a flag.
fn quoted(path: &Path) -> String {
    let mut word = path.to_string_lossy().into_owned();
    if word.starts_with('-') && word != "-" {
        word.insert_str(0, "./");
    }
    if word.chars().all(|character| character.is_alphanumeric() || "-_./:+,@".contains(character)) {
        word
    } else if cfg!(windows) {
        format!("\"{word}\"")
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
