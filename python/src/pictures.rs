//! The library's `Picture`, from Python's keyword arguments.

use pyo3::{exceptions::PyValueError, prelude::*, types::PyDict};
use sparselife::render::{Picture, Theme};

use crate::{
    calls::exception,
    convert::{count, rect},
};

/// The picture that `choices` describe, and whether it is animated.
///
/// A derived conversion would turn every error into a `TypeError`, even that of a number which is too large.
pub fn picture(choices: &Bound<'_, PyDict>) -> PyResult<(Picture, bool)> {
    let choice = |name: &str| choices.as_any().get_item(name);
    let theme = match choice("theme")?.extract::<String>()?.as_str() {
        "light" => Theme::Light,
        "dark" => Theme::Dark,
        other => return Err(PyValueError::new_err(format!("{other:?} is not a theme: write light or dark"))),
    };
    let mut picture = Picture::new().theme(theme).grid_lines(choice("grid_lines")?.extract()?);
    picture = picture.show_all(choice("show_all")?.extract()?);
    if let Some(window) = choice("window")?.extract()? {
        picture = picture.window(rect(window));
    }
    picture = match (choice("size")?.extract()?, choice("cell_size")?.extract()?) {
        (Some(_), Some(_)) => return Err(PyValueError::new_err("give size or cell_size, not both")),
        (Some((width, height)), None) => picture.size(width, height).map_err(exception)?,
        (None, Some(pixels)) => picture.cell_size(pixels).map_err(exception)?,
        (None, None) => picture,
    };
    let animation = choice("animation")?;
    if animation.is_none() {
        return Ok((picture, false));
    }
    if let Some(frames) = animation.get_item("frames")?.extract()? {
        picture = picture.frames(frames).map_err(exception)?;
    }
    let (step, fps) = (count(animation.get_item("step")?.cast()?)?, animation.get_item("fps")?.extract()?);
    let picture = picture.follow(animation.get_item("follow")?.extract()?).step(&step);
    Ok((picture.and_then(|picture| picture.frames_per_second(fps)).map_err(exception)?, true))
}
