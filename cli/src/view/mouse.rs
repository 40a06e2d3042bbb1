//! What the mouse does.

use anyhow::Result;
use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::{
    cells,
    mode::Mode,
    viewer::{Drag, Viewer},
};

/// A click from afar zooms in by 2^this.
const CLICK_ZOOM: i32 = 2;

pub fn handle(viewer: &mut Viewer, mouse: MouseEvent) -> Result<()> {
    let position = Position::new(mouse.column, mouse.row);
    match (mouse.kind, viewer.drag) {
        (MouseEventKind::ScrollUp, _) => viewer.zoom(1, viewer.viewport.cell_at(position)),
        (MouseEventKind::ScrollDown, _) => viewer.zoom(-1, viewer.viewport.cell_at(position)),
        (MouseEventKind::Down(button), _) => press(viewer, button, position)?,
        (MouseEventKind::Drag(_), Some(drag)) => go_on(viewer, drag, position)?,
        (MouseEventKind::Up(_), Some(drag)) => {
            viewer.drag = None;
            if let Drag::Pan { has_moved: false, .. } = drag {
                click(viewer, position)?;
            }
        }
        _ => {}
    }
    Ok(())
}

fn press(viewer: &mut Viewer, button: MouseButton, position: Position) -> Result<()> {
    viewer.drag = None;
    let Some(under) = viewer.viewport.cells_at(position) else { return Ok(()) };
    let cell = cells::centre(under);
    viewer.message = None;
    viewer.drag = Some(match (button, &mut viewer.mode) {
        (MouseButton::Left, Mode::Draw(cursor)) => {
            *cursor = cell;
            viewer.toggle(cell)?;
            Drag::Stroke { last: cell, alive: viewer.timeline.universe().get(cell) }
        }
        (MouseButton::Left, Mode::Float(floating)) => {
            // A press outside the floating pattern brings it under the pointer.
            if floating.area().intersection(under).is_none() {
                floating.centre = cell;
            }
            Drag::Carry { last: cell }
        }
        (MouseButton::Left, Mode::Select(..))
        | (MouseButton::Right, Mode::Look | Mode::Draw(_) | Mode::Select(..)) => {
            viewer.enter(Mode::Select(under, under));
            Drag::Select
        }
        _ => Drag::Pan { from: position, viewport: viewer.viewport, has_moved: button != MouseButton::Left },
    });
    Ok(())
}

fn go_on(viewer: &mut Viewer, drag: Drag, position: Position) -> Result<()> {
    match (drag, viewer.viewport.cells_at(position), &mut viewer.mode) {
        (Drag::Pan { from, viewport, has_moved }, ..) if has_moved || position != from => {
            let back = |from: u16, to: u16| i128::from(from) - i128::from(to);
            viewer.drag = Some(Drag::Pan { from, viewport, has_moved: true });
            viewer.tracking = false;
            viewer.viewport = viewport;
            viewer.viewport.pan([back(from.x, position.x), back(from.y, position.y)]);
        }
        (Drag::Stroke { last, alive }, Some(under), Mode::Draw(cursor)) => {
            let cell = cells::centre(under);
            (*cursor, viewer.drag) = (cell, Some(Drag::Stroke { last: cell, alive }));
            viewer.draw_line(last, cell, alive)?;
        }
        (Drag::Select, Some(under), Mode::Select(_, head)) => *head = under,
        (Drag::Carry { last }, Some(under), mode @ Mode::Float(_)) => {
            mode.move_handle(cells::offset(last, cells::centre(under)));
            viewer.drag = Some(Drag::Carry { last: cells::centre(under) });
        }
        _ => {}
    }
    Ok(())
}

fn click(viewer: &mut Viewer, position: Position) -> Result<()> {
    match viewer.viewport.cell_at(position) {
        Some(cell) if viewer.viewport.is_close() => viewer.toggle(cell)?,
        Some(cell) => {
            viewer.viewport.centre = cell;
            viewer.zoom(CLICK_ZOOM, Some(cell));
        }
        None => {}
    }
    Ok(())
}
