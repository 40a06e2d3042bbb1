//! What each key does, and the list that says so.

use anyhow::Result;
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use sparselife::Symmetry;

use super::{
    cells::{self, Offset},
    mode::Mode,
    saving,
    viewer::{Focus, Job, Question, Viewer},
};

/// The help: keys, and what they do.
pub const HELP: &[(&str, &str)] = &[
    ("space", "play or pause; stop a long step"),
    ("n  b", "one generation on, or back (also . and ,)"),
    ("N  B", "one frame of the present speed on, or back"),
    ("]  [", "twice or half the speed; } and { by 1024"),
    ("g  r", "go to a generation, such as 1e9; rewind"),
    ("arrows", "pan (also h j k l, or drag)"),
    ("+  -", "zoom in or out (also the wheel)"),
    ("f  t", "fit (twice: far ships too); keep it in view"),
    ("click", "toggle a cell; from afar, zoom in on it"),
    ("e", "edit: drag draws or erases, enter toggles"),
    ("v  A", "select with arrows or a drag; select all"),
    ("c", "copy, also to the system's clipboard as RLE"),
    ("x  d", "cut or delete the selection"),
    ("p", "paste the copy; your terminal pastes text"),
    ("T  F", "turn or flip a paste, which enter places"),
    ("u  U", "undo, redo"),
    ("R", "change the rule"),
    ("a", "analyze the selection, or the whole pattern"),
    ("s", "save, in the format of the extension"),
    ("?  q", "this list; quit"),
];

/// How many steps an arrow takes with Shift.
const LEAP: i128 = 8;

/// The question that `key` asks, if it asks one.
pub fn question_of(key: char) -> Option<Question> {
    match key {
        'g' => Some(Question::Generation),
        'R' => Some(Question::Rule),
        's' => Some(Question::FileName),
        _ => None,
    }
}

/// Whether `key` does anything on the board. The letters i, o, m and w do not, so text is seldom taken for keys.
pub fn is_command(key: char) -> bool {
    " \nnb.,NB><][}{rhjkl+=-_ftevAcxdpTFuUa?qy".contains(key) || question_of(key).is_some()
}

/// Whether Control is held. AltGr, which types the brackets on many keyboards, may arrive as Control with Alt.
pub fn has_control(key: KeyEvent) -> bool {
    key.modifiers.contains(KeyModifiers::CONTROL) && !key.modifiers.contains(KeyModifiers::ALT)
}

pub fn press(viewer: &mut Viewer, key: KeyEvent) -> Result<()> {
    if has_control(key) {
        match (&mut viewer.focus, key.code) {
            (Focus::Prompt(_, text), KeyCode::Char('u')) => text.clear(),
            (Focus::Cells, KeyCode::Char(letter @ ('z' | 'y'))) => viewer.undo_or_redo(letter == 'z')?,
            _ => {}
        }
        return Ok(());
    }
    viewer.message = None;
    match (std::mem::replace(&mut viewer.focus, Focus::Cells), key.code) {
        (Focus::Cells, _) => command(viewer, key)?,
        (Focus::Help(line), KeyCode::Down) => viewer.focus = Focus::Help(line + 1),
        (Focus::Help(line), KeyCode::Up) => viewer.focus = Focus::Help(line.saturating_sub(1)),
        (Focus::Prompt(question, text), KeyCode::Enter) => answer(viewer, question, text.trim())?,
        (Focus::Prompt(question, mut text), code) if code != KeyCode::Esc => {
            match code {
                KeyCode::Char(character) => text.push(character),
                KeyCode::Backspace => drop(text.pop()),
                _ => {}
            }
            viewer.focus = Focus::Prompt(question, text);
        }
        (Focus::ConfirmReplace(name), KeyCode::Char('y' | 'Y')) => {
            viewer.focus = Focus::Busy(Job::Save(name))
        }
        (Focus::ConfirmReplace(_), _) => viewer.message = Some("Not saved".into()),
        (Focus::ConfirmQuit, KeyCode::Char('y' | 'Y' | 'q')) => viewer.focus = Focus::Done,
        (focus @ (Focus::Busy(_) | Focus::Done), _) => viewer.focus = focus,
        _ => {}
    }
    Ok(())
}

fn answer(viewer: &mut Viewer, question: Question, text: &str) -> Result<()> {
    match question {
        _ if text.is_empty() => {}
        Question::FileName if saving::path(text).exists() => {
            viewer.focus = Focus::ConfirmReplace(text.into())
        }
        Question::FileName => viewer.focus = Focus::Busy(Job::Save(text.into())),
        Question::Generation => viewer.go_to(text.parse()?),
        Question::Rule => viewer.change_rule(text)?,
    }
    Ok(())
}

fn command(viewer: &mut Viewer, key: KeyEvent) -> Result<()> {
    use KeyCode::{Char, Down, Left, Right, Up};
    let steps = if key.modifiers.contains(KeyModifiers::SHIFT) { LEAP } else { 1 };
    match key.code {
        Char(' ') => viewer.play(!viewer.playing && viewer.timeline.target().is_none()),
        Char('n' | '.') => viewer.step(&1.into(), true),
        Char('b' | ',') => viewer.step(&1.into(), false),
        Char('N' | '>') => viewer.step(&viewer.speed.per_frame(), true),
        Char('B' | '<') => viewer.step(&viewer.speed.per_frame(), false),
        Char(']') => viewer.change_speed(1),
        Char('[') => viewer.change_speed(-1),
        Char('}') => viewer.change_speed(10),
        Char('{') => viewer.change_speed(-10),
        Char('r') => viewer.go_to(viewer.timeline.start()),
        Left | Char('h') => steer(viewer, [-1, 0], steps),
        Right | Char('l') => steer(viewer, [1, 0], steps),
        Up | Char('k') => steer(viewer, [0, -1], steps),
        Down | Char('j') => steer(viewer, [0, 1], steps),
        Char('+' | '=') => viewer.zoom(1, None),
        Char('-' | '_') => viewer.zoom(-1, None),
        Char('f') => viewer.fit_in_turn(),
        Char('t') if viewer.tracking => viewer.tracking = false,
        Char('t') => {
            viewer.tracking = true;
            viewer.fit();
        }
        Char('a') => viewer.pause_for(Focus::Busy(Job::Analyze)),
        Char('?') | KeyCode::F(1) => viewer.focus = Focus::Help(0),
        Char('q') => viewer.focus = if viewer.unsaved { Focus::ConfirmQuit } else { Focus::Done },
        code => match code.as_char().and_then(question_of) {
            Some(question) => viewer.pause_for(Focus::Prompt(question, String::new())),
            None => edit(viewer, code)?,
        },
    }
    Ok(())
}

fn edit(viewer: &mut Viewer, code: KeyCode) -> Result<()> {
    use KeyCode::{Backspace, Char, Delete, Enter, Esc};
    let here = cells::only(viewer.cursor_or_centre());
    match (code, &viewer.mode) {
        (Esc, _) | (Char('e'), Mode::Draw(_)) | (Char('v'), Mode::Select(..)) => viewer.mode = Mode::Look,
        (Enter | Char('x'), &Mode::Draw(cursor)) => viewer.toggle(cursor)?,
        (Enter, Mode::Float(_)) => viewer.place()?,
        (Char('e'), _) | (Enter | Char('x'), Mode::Look) => viewer.start_drawing(),
        (Char('v'), _) => viewer.enter(Mode::Select(here, here)),
        (Char('A'), _) => viewer.select_all()?,
        (Char('c'), _) => viewer.copy()?,
        (Char('x'), Mode::Select(..)) => viewer.copy().and_then(|()| viewer.delete())?,
        (Char('d') | Delete | Backspace, _) => viewer.delete()?,
        (Char('p'), _) => viewer.paste_copy()?,
        (Char('T'), _) => viewer.turn_floating(Symmetry::RotateClockwise)?,
        (Char('F'), _) => viewer.turn_floating(Symmetry::FlipLeftRight)?,
        (Char('u'), _) => viewer.undo_or_redo(true)?,
        (Char('U'), _) => viewer.undo_or_redo(false)?,
        _ => {}
    }
    Ok(())
}

/// Moves the mode's handle and keeps it in sight, or moves the view if there is none.
fn steer(viewer: &mut Viewer, direction: Offset, steps: i128) {
    viewer.tracking = false;
    let step = direction.map(|sign| sign * viewer.viewport.step());
    let by = step.map(|cells| cells * steps);
    viewer.mode.move_handle(by);
    let viewport = &mut viewer.viewport;
    let Some(handle) = viewer.mode.handle() else { return viewport.nudge(direction) };
    if !viewport.shows(cells::only(cells::moved(handle, step))) {
        viewport.centre = cells::moved(viewport.centre, by);
    }
    if !viewport.shows(cells::only(handle)) {
        viewport.centre = handle;
    }
}
