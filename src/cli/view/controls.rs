//! What each key and each move of the mouse does, and the list that says so.

use ratatui::{
    crossterm::event::{
        Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
    },
    layout::Position,
};
use sparselife::{Cell, Count};

use super::{
    cells::{self, Offset},
    saving,
    viewer::{Focus, Grip, Question, Viewer},
};

/// The help: keys, and what they do.
pub const KEYS: &[(&str, &str)] = &[
    ("space", "play or pause; stop a long step"),
    ("n  b", "one generation on, or back (also . and ,)"),
    ("N  B", "one frame of the present speed on, or back"),
    ("]  [", "twice or half the speed"),
    ("}  {", "1024 times the speed, or a 1024th"),
    ("g", "go to a generation, such as 1e9"),
    ("r", "rewind to the start"),
    ("arrows", "pan (also h j k l, or drag)"),
    ("+  -", "zoom in or out (also the wheel)"),
    ("f", "fit the whole pattern"),
    ("t", "track: keep the whole pattern in view"),
    ("e", "edit: arrows move a cursor, enter toggles"),
    ("click", "toggle a cell; from afar, zoom in on it"),
    ("s", "save, in the format of the extension"),
    ("?", "this list"),
    ("q", "quit"),
];

/// Whether `event` is Ctrl-C, which a raw terminal delivers as a key.
pub fn is_interrupt(event: &Event) -> bool {
    matches!(event, Event::Key(key) if key.code == KeyCode::Char('c') && key.modifiers.contains(KeyModifiers::CONTROL))
}

/// Whether `event` calls off a save.
pub fn is_cancel(event: &Event) -> bool {
    is_interrupt(event) || matches!(event, Event::Key(key) if key.code == KeyCode::Esc)
}

/// Acts on `event`, and returns whether the screen may have changed.
pub fn handle(viewer: &mut Viewer, event: &Event) -> bool {
    match event {
        Event::Key(key) if key.kind != KeyEventKind::Release => press(viewer, *key),
        Event::Mouse(mouse) if mouse.kind != MouseEventKind::Moved && viewer.focus == Focus::Board => {
            point(viewer, *mouse)
        }
        Event::Resize(..) => {}
        _ => return false,
    }
    true
}

fn press(viewer: &mut Viewer, key: KeyEvent) {
    // AltGr, which types the brackets on many keyboards, may arrive as Control with Alt.
    if key.modifiers.contains(KeyModifiers::CONTROL) && !key.modifiers.contains(KeyModifiers::ALT) {
        if let (Focus::Prompt(_, text), KeyCode::Char('u')) = (&mut viewer.focus, key.code) {
            text.clear();
        }
        return;
    }
    viewer.message = None;
    match (std::mem::replace(&mut viewer.focus, Focus::Board), key.code) {
        (Focus::Board, code) => command(viewer, code),
        (Focus::Help(line), KeyCode::Down) => viewer.focus = Focus::Help(line + 1),
        (Focus::Help(line), KeyCode::Up) => viewer.focus = Focus::Help(line.saturating_sub(1)),
        (Focus::Prompt(question, text), KeyCode::Enter) => answer(viewer, question, text.trim()),
        (Focus::Prompt(question, mut text), code) if code != KeyCode::Esc => {
            match code {
                KeyCode::Char(character) => text.push(character),
                KeyCode::Backspace => drop(text.pop()),
                _ => {}
            }
            viewer.focus = Focus::Prompt(question, text);
        }
        (Focus::ConfirmReplace(name), KeyCode::Char('y' | 'Y')) => viewer.focus = Focus::Saving(name),
        (Focus::ConfirmReplace(_), _) => viewer.message = Some("Not saved".into()),
        (Focus::ConfirmQuit, KeyCode::Char('y' | 'Y' | 'q')) => viewer.focus = Focus::Done,
        _ => {}
    }
}

fn answer(viewer: &mut Viewer, question: Question, text: &str) {
    match question {
        _ if text.is_empty() => {}
        Question::FileName if saving::path(text).exists() => {
            viewer.focus = Focus::ConfirmReplace(text.into())
        }
        Question::FileName => viewer.focus = Focus::Saving(text.into()),
        Question::Generation => match text.parse::<Count>() {
            Ok(generation) => viewer.go_to(generation),
            Err(error) => viewer.complain(&error.into()),
        },
    }
}

fn command(viewer: &mut Viewer, code: KeyCode) {
    use KeyCode::{Char, Down, Enter, Esc, Left, Right, Up};
    match code {
        Char(' ') => viewer.play(!viewer.playing && viewer.timeline.target().is_none()),
        Char('n' | '.') => viewer.step(&1.into(), true),
        Char('b' | ',') => viewer.step(&1.into(), false),
        Char('N' | '>') => viewer.step(&viewer.speed.stride(), true),
        Char('B' | '<') => viewer.step(&viewer.speed.stride(), false),
        Char(']') => viewer.change_speed(1),
        Char('[') => viewer.change_speed(-1),
        Char('}') => viewer.change_speed(10),
        Char('{') => viewer.change_speed(-10),
        Char('g') => ask(viewer, Question::Generation),
        Char('r') => viewer.go_to(viewer.timeline.start()),
        Left | Char('h') => steer(viewer, [-1, 0]),
        Right | Char('l') => steer(viewer, [1, 0]),
        Up | Char('k') => steer(viewer, [0, -1]),
        Down | Char('j') => steer(viewer, [0, 1]),
        Char('+' | '=') => zoom(viewer, 1, viewer.cursor.unwrap_or(viewer.viewport.centre())),
        Char('-' | '_') => zoom(viewer, -1, viewer.cursor.unwrap_or(viewer.viewport.centre())),
        Char('f') => viewer.fit(),
        Char('t') if viewer.tracking => viewer.tracking = false,
        Char('t') => {
            viewer.tracking = true;
            viewer.fit();
        }
        Char('e') if viewer.cursor.is_none() => edit(viewer),
        Char('e') | Esc => viewer.cursor = None,
        Enter | Char('x') => match viewer.cursor {
            Some(cursor) => viewer.toggle(cursor),
            None => edit(viewer),
        },
        Char('s') => ask(viewer, Question::FileName),
        Char('?') | KeyCode::F(1) => viewer.focus = Focus::Help(0),
        Char('q') => viewer.focus = if viewer.unsaved { Focus::ConfirmQuit } else { Focus::Done },
        _ => {}
    }
    drop_hidden_cursor(viewer);
}

/// A cursor that cannot be seen must not toggle cells.
pub fn drop_hidden_cursor(viewer: &mut Viewer) {
    let viewport = viewer.viewport;
    viewer.cursor =
        viewer.cursor.filter(|&cursor| viewport.is_close() && viewport.shows(cells::only(cursor)));
}

fn ask(viewer: &mut Viewer, question: Question) {
    viewer.play(false);
    viewer.focus = Focus::Prompt(question, String::new());
}

pub fn edit(viewer: &mut Viewer) {
    viewer.play(false);
    viewer.tracking = false;
    viewer.viewport.come_close();
    viewer.cursor = Some(viewer.viewport.centre());
}

fn steer(viewer: &mut Viewer, direction: Offset) {
    viewer.tracking = false;
    let Some(cursor) = &mut viewer.cursor else { return viewer.viewport.nudge(direction) };
    *cursor = cells::moved(*cursor, direction);
    if !viewer.viewport.shows(cells::only(cells::moved(*cursor, direction))) {
        viewer.viewport.look_at(cells::moved(viewer.viewport.centre(), direction));
    }
}

fn zoom(viewer: &mut Viewer, levels: i32, fixed: Cell) {
    viewer.tracking = false;
    viewer.viewport.zoom(levels, fixed);
}

fn point(viewer: &mut Viewer, mouse: MouseEvent) {
    let position = Position::new(mouse.column, mouse.row);
    let under = viewer.viewport.cell_at(position);
    match (mouse.kind, viewer.grip) {
        (MouseEventKind::ScrollUp, _) => zoom(viewer, 1, under.unwrap_or(viewer.viewport.centre())),
        (MouseEventKind::ScrollDown, _) => zoom(viewer, -1, under.unwrap_or(viewer.viewport.centre())),
        (MouseEventKind::Down(MouseButton::Left), _) if position.y < viewer.viewport.size.height => {
            viewer.message = None;
            viewer.grip = Some(Grip { from: position, viewport: viewer.viewport, dragged: false });
        }
        (MouseEventKind::Drag(MouseButton::Left), Some(grip)) if grip.dragged || position != grip.from => {
            let back = |from: u16, to: u16| i128::from(from) - i128::from(to);
            viewer.grip = Some(Grip { dragged: true, ..grip });
            viewer.tracking = false;
            viewer.viewport = grip.viewport;
            viewer.viewport.pan([back(grip.from.x, position.x), back(grip.from.y, position.y)]);
        }
        (MouseEventKind::Up(_), Some(grip)) => {
            viewer.grip = None;
            match (under.filter(|_| !grip.dragged), viewer.viewport.is_close()) {
                (None, _) => {}
                (Some(under), true) => viewer.toggle(under),
                (Some(under), false) => {
                    viewer.viewport.look_at(under);
                    zoom(viewer, 2, viewer.viewport.centre());
                }
            }
        }
        _ => {}
    }
    drop_hidden_cursor(viewer);
}
