//! The `sparselife` command: a module for each subcommand, and the few that they share.

// Shared by the subcommands. A module imports only from those above it.
mod allocator;
mod bar;
mod units;

mod report;

mod json;
mod quoting;
mod signals;

mod watch;

mod file;

mod input;
mod output;
mod plot;

// The subcommands.
mod analyze;
mod combine;
mod completions;
mod convert;
mod find;
mod mapreduce;
mod patterns;
mod render;
mod run;
mod search;
mod soup;
mod view;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

const EXAMPLES: &str = "\
Examples:
  sparselife run acorn -n 5206                 Run a built-in pattern
  sparselife run gun.rle -n 1e9 -o later.mc    Run a file, and save the result
  sparselife view gosper-gun                   Watch a pattern in the terminal

Exit status: 0 done, 1 error, 2 wrong usage, 3 time or memory limit, 130 interrupted.";

/// Conway's Game of Life on a board with no edges
#[derive(Parser)]
#[command(name = "sparselife", bin_name = "sparselife", version, after_help = EXAMPLES)]
enum Command {
    Run(run::Args),
    View(view::Args),
    Analyze(analyze::Args),
    Render(render::Args),
    Convert(convert::Args),
    Combine(combine::Args),
    Find(find::Args),
    Soup(soup::Args),
    Search(search::Args),
    Patterns(patterns::Args),
    Mapreduce(mapreduce::Args),
    Completions(completions::Args),
}

/// Runs the subcommand that the arguments name, and reports its error if it has one.
fn main() -> ExitCode {
    let command = match Command::try_parse() {
        Ok(command) => command,
        Err(error) => return report::usage(&error),
    };
    allocator::return_large_blocks();
    signals::catch();
    let outcome = match command {
        Command::Run(args) => run::run(args),
        Command::View(args) => view::run(args),
        Command::Analyze(args) => analyze::run(args),
        Command::Render(args) => render::run(args),
        Command::Convert(args) => convert::run(args),
        Command::Combine(args) => combine::run(args),
        Command::Find(args) => find::run(args),
        Command::Soup(args) => soup::run(args),
        Command::Search(args) => search::run(args),
        Command::Patterns(args) => patterns::run(args),
        Command::Mapreduce(args) => mapreduce::run(args),
        Command::Completions(args) => completions::run(args, Command::command()),
    };
    let status = outcome.unwrap_or_else(|error| report::error(&error).into());
    bar::clear();
    signals::pass_on_ctrl_c();
    status
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flags_are_consistent() {
        Command::command().debug_assert();
    }
}
