//! `sparselife view`: a pattern playing in the terminal.

// A module imports only from those above it.
mod cells;
mod saving;
mod speed;
mod terminal;

mod timeline;
mod viewport;

mod viewer;

mod board;
mod controls;

mod screen;

#[cfg(test)]
mod tests;

use std::{
    io::{self, IsTerminal},
    path::PathBuf,
    process::ExitCode,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use ratatui::crossterm::event;

use self::{
    screen::Screen,
    terminal::Terminal,
    timeline::Timeline,
    viewer::{Focus, Viewer},
};
use super::{
    input,
    report::Status,
    signals,
    watch::{self, Watch},
};

const EXAMPLES: &str = "\
Examples:
  sparselife view gosper-gun
  sparselife view big.mc --paused
  sparselife view                    An empty board to draw on

Space plays and pauses, ? lists the keys, and q quits.";

/// The most memory for the copies that make a step back quick.
const CHECKPOINT_BYTES: usize = 256 << 20;
const SHORT_SAVE: Duration = Duration::from_millis(500);
/// The shortest wait for a key. With no time at all, crossterm does not look for one.
const GLANCE: Duration = Duration::from_micros(50);
/// How long to wait for a key when nothing else is due.
const IDLE: Duration = Duration::from_secs(3600);

/// Watch, explore and edit a pattern in the terminal
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(help = input::PATTERN_HELP)]
    pattern: Option<PathBuf>,

    /// Wait for a key before playing
    #[arg(long)]
    paused: bool,

    #[command(flatten)]
    input: input::Options,
}

pub fn run(args: Args) -> Result<ExitCode> {
    ensure!(
        io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb"),
        "`view` needs a terminal: to draw a pattern in a file, use `sparselife render`"
    );
    let watch = Watch::new(watch::Options { quiet: true, ..Default::default() });
    let builder = watch.attach(args.input.builder());
    let (universe, title) = match &args.pattern {
        Some(pattern) => {
            let universe = input::load(builder, pattern)?;
            let file_name = || input::name(pattern.file_name().map_or(pattern, |name| name.as_ref()));
            let title = universe.name().map_or_else(file_name, String::from);
            (universe, title)
        }
        None => (builder.build()?, String::new()),
    };
    let warning = universe.warnings().first().map(|warning| format!("Warning: {warning}"));
    let checkpoint_bytes =
        args.input.resources.memory.map_or(CHECKPOINT_BYTES, |limit| CHECKPOINT_BYTES.min(limit / 4));
    let timeline = Timeline::new(universe, watch, event_waits, checkpoint_bytes);
    let status = terminal::take_over(|terminal| {
        let mut viewer = Viewer::new(title, timeline, screen::board_size(terminal.size()?));
        // What was printed on loading is hidden until the viewer ends.
        viewer.message = viewer.message.take().or(warning);
        match *viewer.timeline.population() == 0 {
            true => controls::edit(&mut viewer),
            false => viewer.play(!args.paused),
        }
        attend(&mut viewer, terminal)
    });
    Ok(status.context("cannot use the terminal")?.into())
}

/// An error counts as an event, so that the next read reports it.
fn event_waits() -> bool {
    event::poll(GLANCE).unwrap_or(true)
}

/// Draws, answers and computes by turns, until the user has had enough.
fn attend(viewer: &mut Viewer, terminal: &mut Terminal) -> io::Result<Status> {
    let mut screen = Screen::default();
    let mut stale = true;
    while viewer.focus != Focus::Done {
        if stale {
            terminal.draw(|frame| screen.draw(viewer, frame))?;
        }
        let now = Instant::now();
        if let Focus::Saving(_) = viewer.focus {
            // Looking for the key that cancels uses up the others, so a short save leaves them waiting.
            let cancels = || event::read().is_ok_and(|event| controls::is_cancel(&event));
            viewer.save(|| now.elapsed() > SHORT_SAVE && event_waits() && cancels());
            continue;
        }
        let mut wait = viewer.due(now).map_or(IDLE, |due| due - now).max(GLANCE);
        stale = false;
        while !matches!(viewer.focus, Focus::Saving(_) | Focus::Done) && event::poll(wait)? {
            let event = event::read()?;
            if controls::is_interrupt(&event) {
                signals::record_ctrl_c();
                return Ok(Status::Interrupted);
            }
            stale |= controls::handle(viewer, &event);
            wait = GLANCE;
        }
        // The answer to a key is drawn before any more work is done.
        stale = stale || viewer.tick(Instant::now());
    }
    Ok(Status::Done)
}
