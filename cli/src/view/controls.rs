//! Sorts the input into keys, moves of the mouse and pasted text.
//!
//! A terminal that does not mark a paste with brackets sends it as a burst of keys. Such a burst is run as keys
//! only if every one of them is a command, and is otherwise read as a pattern.

use std::path::Path;

use anyhow::Result;
use crossterm::event::{Event, KeyCode, KeyEvent};

use super::{
    events::Input,
    keys, mouse,
    viewer::{Focus, Job, Question, Viewer},
};
use crate::file::format_of;

/// Acts on `input`. Esc calls off an edit that takes long.
pub fn handle(viewer: &mut Viewer, input: &Input) {
    // A key ends a drag, since it may change what the drag was about.
    if !matches!(input, Input::Event(Event::Mouse(_))) {
        viewer.drag = None;
    }
    viewer.attempt(|viewer| match input {
        Input::Event(Event::Key(key)) => keys::press(viewer, *key),
        Input::Event(Event::Mouse(event)) if viewer.focus == Focus::Cells => mouse::handle(viewer, *event),
        Input::Event(Event::Paste(text)) => paste(viewer, text),
        Input::Event(_) => Ok(()),
        Input::Burst(keys) => burst(viewer, keys),
    });
    viewer.drop_hidden_cursor();
}

/// Carries out the job that the screen has announced, and returns whether there was one.
pub fn finish_job(viewer: &mut Viewer) -> bool {
    let Focus::Busy(job) = viewer.focus.clone() else { return false };
    viewer.focus = Focus::Cells;
    viewer.attempt(|viewer| match job {
        Job::Save(name) => viewer.save(&name),
        Job::Analyze => viewer.analyze(),
    });
    true
}

/// One line goes into an open prompt, which then still waits for Enter. Anything else must be a pattern.
fn paste(viewer: &mut Viewer, text: &str) -> Result<()> {
    match &mut viewer.focus {
        Focus::Prompt(_, typed) if !text.trim().contains(['\r', '\n']) => {
            typed.push_str(text.trim());
            Ok(())
        }
        focus => {
            *focus = Focus::Cells;
            viewer.paste_text(text)
        }
    }
}

fn burst(viewer: &mut Viewer, keys: &[KeyEvent]) -> Result<()> {
    let text: String = keys.iter().filter_map(|&key| character_of(key)).collect();
    let open = if let Focus::Prompt(question, _) = viewer.focus { Some(question) } else { None };
    if !is_all_commands(&text, open) {
        return paste(viewer, &text);
    }
    for &key in keys {
        keys::press(viewer, key)?;
        // Stray text must never save a file. So a burst saves only if the user had opened the prompt, and the name
        // has the extension of a format. Otherwise the prompt waits for Enter.
        if let Focus::Busy(Job::Save(name)) | Focus::ConfirmReplace(name) = &viewer.focus {
            if open != Some(Question::FileName) || format_of(Path::new(name)).is_none() {
                viewer.focus = Focus::Prompt(Question::FileName, name.clone());
            }
            break;
        }
    }
    Ok(())
}

/// The character that a terminal would have sent for `key`, if that is text. Any line end is `\n`.
fn character_of(key: KeyEvent) -> Option<char> {
    match (key.code, keys::has_control(key)) {
        (KeyCode::Enter, _) | (KeyCode::Char('j'), true) => Some('\n'),
        (KeyCode::Tab, _) => Some('\t'),
        (KeyCode::Char(character), false) => Some(character),
        _ => None,
    }
}

/// Whether `text` is commands and answers to their prompts, when the prompt that is `open` comes first.
fn is_all_commands(text: &str, mut open: Option<Question>) -> bool {
    let mut rest = text.chars();
    while let Some(character) = rest.next() {
        open = match (open, character) {
            (Some(Question::FileName), '\n') => return rest.as_str().trim().is_empty(),
            (Some(_), '\n') => None,
            (Some(question), _) => Some(question),
            (None, key) if keys::is_command(key) => keys::question_of(key),
            (None, _) => return false,
        };
    }
    true
}
