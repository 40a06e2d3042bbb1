//! The library's `Picture`, from Python's keyword arguments.

use pyo3::{exceptions::PyValueError, prelude::*, types::PyInt};
use sparselife::render::{Picture, Theme};

use crate::{
    calls::exception,
    convert::{Corners, count, rect},
};

/// The choices for a picture, as a dictionary with all these keys.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Choices<'py> {
    window: Option<Corners>,
    size: Option<(usize, usize)>,
    cell_size: Option<u32>,
    theme: String,
    grid_lines: bool,
    /// Without this the picture is a still.
    animation: Option<Animation<'py>>,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Animation<'py> {
    frames: Option<u64>,
    step: Bound<'py, PyInt>,
    fps: f64,
    follow: bool,
}

impl Choices<'_> {
    pub fn is_animated(&self) -> bool {
        self.animation.is_some()
    }

    pub fn picture(&self) -> PyResult<Picture> {
        let theme = match self.theme.as_str() {
            "light" => Theme::Light,
            "dark" => Theme::Dark,
            other => {
                return Err(PyValueError::new_err(format!("{other:?} is not a theme: write light or dark")));
            }
        };
        let mut picture = Picture::new().theme(theme).grid_lines(self.grid_lines);
        if let Some(window) = self.window {
            picture = picture.window(rect(window));
        }
        picture = match (self.size, self.cell_size) {
            (Some(_), Some(_)) => return Err(PyValueError::new_err("give size or cell_size, not both")),
            (Some((width, height)), None) => picture.size(width, height).map_err(exception)?,
            (None, Some(pixels)) => picture.cell_size(pixels).map_err(exception)?,
            (None, None) => picture,
        };
        let Some(Animation { frames, step, fps, follow }) = &self.animation else { return Ok(picture) };
        if let Some(frames) = *frames {
            picture = picture.frames(frames).map_err(exception)?;
        }
        picture
            .follow(*follow)
            .step(&count(step)?)
            .and_then(|picture| picture.frames_per_second(*fps))
            .map_err(exception)
    }
}
