//! `sparselife view`: a pattern playing in the terminal.

mod cells;
mod controls;
mod editing;
mod events;
mod keys;
mod mode;
mod mouse;
mod pane;
mod saving;
mod screen;
mod speed;
mod terminal;
mod timeline;
mod viewer;
mod viewport;

#[cfg(test)]
mod tests;

use std::{
    io::{self, IsTerminal},
    path::PathBuf,
    process::ExitCode,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};

use self::{
    terminal::Terminal,
    timeline::Timeline,
    viewer::{Focus, Viewer},
};
use super::{
    input,
    report::Status,
    watch::{self, Watch},
};

const EXAMPLES: &str = "\
Examples:
  sparselife view gosper-gun
  sparselife view big.mc --paused
  sparselife view                    An empty board to draw on

Space plays and pauses, ? lists the keys, and q quits. A pattern can be pasted in as text.";

/// The most memory for the copies that make a step back quick.
const CHECKPOINT_BYTES: usize = 256 << 20;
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
    let (mut universe, title) = match &args.pattern {
        Some(pattern) => {
            let universe = input::load(builder, pattern)?;
            let file_name = || input::name(pattern.file_name().map_or(pattern, |name| name.as_ref()));
            let title = universe.name().map_or_else(file_name, String::from);
            (universe, title)
        }
        None => (builder.build()?, String::new()),
    };
    let warning = universe.warnings().first().map(|warning| format!("Warning: {warning}"));
    // There are three copies: the pattern as loaded, the one on the screen, and one that replays from a checkpoint.
    let limit = args.input.resources.memory_limit();
    universe
        .set_memory_limit(limit.saturating_sub(universe.memory()) / 2)
        .context("the viewer holds three copies of the pattern, each in a part of --memory")?;
    let checkpoint_bytes = CHECKPOINT_BYTES.min(limit / 4);
    let builder = watch.attach(args.input.resources.builder());
    let timeline = Timeline::new(universe, watch, events::is_waiting, checkpoint_bytes);
    let status = terminal::take_over(|terminal| {
        let mut viewer =
            Viewer::new(title, timeline, builder, events::is_cancelled, screen::board_size(terminal.size()?));
        // What was printed on loading is hidden until the viewer ends.
        viewer.message = warning.or(viewer.message.take());
        match *viewer.timeline.population() == 0 {
            true => viewer.start_drawing(),
            false => viewer.play(!args.paused),
        }
        events::listen()?;
        attend(&mut viewer, terminal)
    });
    Ok(status.context("cannot use the terminal")?.into())
}

/// Draws the screen, handles input and advances the pattern, in turn, until the user quits.
fn attend(viewer: &mut Viewer, terminal: &mut Terminal) -> io::Result<Status> {
    let (mut pane, mut stale) = (None, true);
    while viewer.focus != Focus::Done {
        if stale {
            terminal.draw(|frame| screen::draw(viewer, &mut pane, frame))?;
        }
        if let Some(text) = viewer.for_system_clipboard.take() {
            terminal::copy_to_clipboard(terminal, &text)?;
        }
        stale = controls::finish_job(viewer);
        let now = Instant::now();
        let mut wait = if stale { Duration::ZERO } else { viewer.due(now).map_or(IDLE, |due| due - now) };
        while !matches!(viewer.focus, Focus::Busy(_) | Focus::Done)
            && let Some(input) = events::next(wait)?
        {
            if input.is_interrupt() {
                return Ok(Status::Interrupted);
            }
            controls::handle(viewer, &input);
            (stale, wait) = (true, Duration::ZERO);
        }
        // The answer to a key is drawn before any more work is done.
        stale = stale || viewer.tick(Instant::now());
    }
    Ok(Status::Done)
}
