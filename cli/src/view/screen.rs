//! The whole screen: the board, the status line, the line of hints and the help.

use ratatui::{
    Frame,
    layout::{Rect, Size},
    style::Stylize,
    text::{Line, Span},
    widgets::{Block, BorderType, Clear, Padding, Paragraph},
};
use sparselife::Count;

use super::{
    keys::HELP,
    mode::Mode,
    pane::CellPane,
    viewer::{Focus, Job, Question, Viewer},
};
use crate::{
    report::printable,
    units::{exact_rectangle, with_commas},
};

/// The most digits of a count that the status line shows in full.
const LONGEST_COUNT: usize = 13;

/// The hints, with the most needed first, since a narrow screen loses the last.
const HINTS: &[(&str, &str)] = &[
    ("?", "help"),
    ("q", "quit"),
    ("space", "play/pause"),
    ("n b", "step"),
    ("] [", "speed"),
    ("+ -", "zoom"),
    ("f", "fit"),
    ("arrows", "pan"),
    ("e", "edit"),
    ("v", "select"),
    ("s", "save"),
];
const SELECTING_HINTS: &[(&str, &str)] = &[
    ("arrows, drag", "select"),
    ("c", "copy"),
    ("x", "cut"),
    ("d", "delete"),
    ("p", "paste"),
    ("a", "analyze"),
    ("esc", "done"),
];
const FLOATING_HINTS: &[(&str, &str)] =
    &[("enter", "place"), ("arrows, drag", "move"), ("T", "turn"), ("F", "flip"), ("esc", "cancel")];
const DRAWING_HINTS: &[(&str, &str)] = &[
    ("enter", "toggle"),
    ("arrows", "move"),
    ("drag", "draw"),
    ("esc", "done"),
    ("u", "undo"),
    ("space", "play/pause"),
    ("s", "save"),
    ("?", "help"),
];

/// The part of a terminal of `size` that shows cells. A low one gives up the hints, and then the status.
pub fn board_size(size: Size) -> Size {
    let lines = match size.height {
        ..=1 => 0,
        2..=7 => 1,
        _ => 2,
    };
    Size::new(size.width, size.height - lines)
}

/// Draws everything. `last` keeps the picture of the cells from one call to the next.
pub fn draw(viewer: &mut Viewer, last: &mut Option<CellPane>, frame: &mut Frame<'_>) {
    let area = frame.area();
    viewer.viewport.size = board_size(area.as_size());
    viewer.drop_hidden_cursor();
    let board_area = Rect { height: viewer.viewport.size.height, ..area };
    let drawn = CellPane::of(viewer, last.take())
        .and_then(|pane| pane.draw(viewer, board_area, frame.buffer_mut()).map(|()| pane));
    *last = drawn.map_err(|error| viewer.complain(&error.into())).ok();
    let mut lines = area.rows().skip(board_area.height.into());
    if let Some(line) = lines.next() {
        frame.render_widget(status(viewer, line.width.into()).reversed(), line);
    }
    if let Some(line) = lines.next() {
        let lost = last.as_ref().is_some_and(|pane| pane.peak == 0.0) && *viewer.timeline.population() != 0;
        frame.render_widget(hints(viewer, lost, line.width.into()), line);
    }
    if let Some(text) = notice(viewer) {
        draw_notice(&printable(&text), frame);
    }
    if let Focus::Help(scroll) = &mut viewer.focus {
        draw_help(scroll, frame);
    }
}

/// As many of `parts` as fit in `width`, and always the first.
fn fitted(parts: impl IntoIterator<Item = Line<'static>>, width: usize) -> Line<'static> {
    let mut line = Line::default();
    for part in parts {
        if !line.spans.is_empty() && line.width() + 2 + part.width() > width {
            break;
        }
        line.push_span(if line.spans.is_empty() { " " } else { "  " });
        line.extend(part.spans);
    }
    line
}

fn status(viewer: &Viewer, width: usize) -> Line<'static> {
    let universe = viewer.timeline.universe();
    let camera = viewer.viewport.camera();
    let state = match (viewer.lagging, viewer.playing) {
        (true, _) => "working",
        (_, true) => "playing",
        _ => "paused ",
    };
    let zoom = match camera.cells_per_pixel().ilog2() {
        0 => format!("{}:1", camera.pixels_per_cell()),
        power @ ..=12 => format!("1:{}", 1 << power),
        power => format!("1:2^{power}"),
    };
    let place = match &viewer.mode {
        Mode::Draw((x, y)) => Some(format!("cell {x},{y}")),
        Mode::Float(floating) => Some(format!("paste {}", exact_rectangle(floating.area()))),
        mode => mode.selected().map(|area| format!("selected {}", exact_rectangle(area))),
    };
    let parts = [
        Some(format!("gen {}", brief(&universe.generation())).bold()),
        Some(format!("pop {}", brief(viewer.timeline.population())).bold()),
        universe.background_is_alive().then(|| "background alive".bold()),
        Some(state.into()),
        Some(viewer.speed.to_string().into()),
        Some(shortened(universe.rule().to_string()).into()),
        place.map(Span::from),
        viewer.tracking.then(|| "tracking".into()),
        Some(format!("zoom {zoom}").into()),
        Some(printable(&viewer.title).into()),
    ];
    fitted(parts.into_iter().flatten().map(Line::from), width)
}

/// The start and the end of a long rule, such as a `MAP`, which would push all else off the line.
fn shortened(rule: String) -> String {
    const EACH_END: usize = 14;
    match rule.len().checked_sub(EACH_END).filter(|&tail| tail > EACH_END + 1) {
        Some(tail) => format!("{}…{}", &rule[..EACH_END], &rule[tail..]),
        None => rule,
    }
}

/// A count in full with its thousands marked, or its first digits if it is long.
fn brief(count: &Count) -> String {
    let digits = count.to_string();
    if digits.len() > LONGEST_COUNT {
        return format!("{}.{}e{}", &digits[..1], &digits[1..5], digits.len() - 1);
    }
    with_commas(&digits)
}

fn hints(viewer: &Viewer, lost: bool, width: usize) -> Line<'static> {
    let keys = match viewer.mode {
        Mode::Look => HINTS,
        Mode::Draw(_) => DRAWING_HINTS,
        Mode::Select(..) => SELECTING_HINTS,
        Mode::Float(_) => FLOATING_HINTS,
    };
    let rescue = lost.then_some(&("f", "finds the pattern, which is out of sight"));
    let hint =
        |&(key, action): &(&'static str, &str)| Line::from(vec![key.bold(), format!(" {action}").dim()]);
    fitted(rescue.into_iter().chain(keys).map(hint), width)
}

/// The question or the message that takes the place of the hints.
fn notice(viewer: &Viewer) -> Option<String> {
    Some(match &viewer.focus {
        Focus::Prompt(Question::FileName, text) => {
            format!("Save as (.rle, .mc, .cells …; esc cancels): {text}█")
        }
        Focus::Prompt(Question::Generation, text) => format!("Go to generation (esc cancels): {text}█"),
        Focus::ConfirmReplace(name) => format!("Replace {name}? (y/n)"),
        Focus::Prompt(Question::Rule, text) => format!("Rule (as in B36/S23; esc cancels): {text}█"),
        Focus::Busy(Job::Save(name)) => format!("Saving {name} (esc cancels)"),
        Focus::Busy(Job::Analyze) => "Analyzing (esc cancels)".into(),
        Focus::ConfirmQuit => "Quit without saving your edits? (y/n)".into(),
        _ => return viewer.message.clone(),
    })
}

/// Draws `text` at the foot of the screen, on as many lines as it needs.
fn draw_notice(text: &str, frame: &mut Frame<'_>) {
    let area = frame.area();
    let mut lines = vec![String::new()];
    for character in text.chars() {
        let last = lines.len() - 1;
        lines[last].push(character);
        if Span::raw(&lines[last]).width() >= area.width.into() {
            // The last word moves down, or the last character of a word that fills the line.
            let word =
                lines[last].rfind(' ').map_or(lines[last].len() - character.len_utf8(), |space| space + 1);
            let moved = lines[last].split_off(word);
            lines.push(moved);
        }
    }
    for (text, row) in lines.iter().rev().zip(area.rows().rev()) {
        frame.render_widget(Clear, row);
        frame.render_widget(format!(" {text}").bold(), row);
    }
}

fn draw_help(scroll: &mut u16, frame: &mut Frame<'_>) {
    let lines: Vec<Line<'_>> = HELP
        .iter()
        .map(|&(keys, action)| Line::from(vec![format!("{keys:8}").bold(), action.into()]))
        .collect();
    let (screen, count) = (frame.area(), lines.len() as u16);
    let width = screen.width.min(lines.iter().map(Line::width).max().unwrap_or(0) as u16 + 4);
    let height = screen.height.min(count + 2);
    let area = Rect::new((screen.width - width) / 2, (screen.height - height) / 2, width, height);
    let hidden = count + 2 - height;
    *scroll = hidden.min(*scroll);
    let block = Block::bordered()
        .border_type(BorderType::Rounded)
        .padding(Padding::horizontal(1))
        .title(" Keys ")
        .title_bottom(if hidden > 0 { " ↑ ↓ scroll " } else { " any key closes " });
    frame.render_widget(Clear, area);
    frame.render_widget(Paragraph::new(lines).scroll((*scroll, 0)).block(block), area);
}
