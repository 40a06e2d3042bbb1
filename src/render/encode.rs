//! Images as PNG and GIF files. No side is longer than a `u16` holds, by the limits of `framing`.

use std::io::{self, Write};

use super::paint::{Image, Theme, UNCHANGED};
use crate::base::{Error, Result};

pub(super) fn png(image: &Image, theme: Theme) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.size[0] as u32, image.size[1] as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(theme.palette());
    // Filters predict smooth colours, and only scramble indices.
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&image.pixels)?;
    writer.finish()?;
    Ok(bytes)
}

/// A looping GIF, written a frame at a time. Only the last frame is kept in memory.
pub(super) struct Gif<W: Write> {
    encoder: gif::Encoder<W>,
    frames_per_second: f64,
    written: u64,
    /// The pixels of the last frame. At first they are `UNCHANGED`, which differs from every painted pixel.
    last: Vec<u8>,
}

impl<W: Write> Gif<W> {
    pub(super) fn new(size: [usize; 2], theme: Theme, frames_per_second: f64, out: W) -> Result<Self> {
        let mut encoder =
            gif::Encoder::new(out, size[0] as u16, size[1] as u16, &theme.palette()).map_err(failure)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(failure)?;
        Ok(Self { encoder, frames_per_second, written: 0, last: vec![UNCHANGED; size[0] * size[1]] })
    }

    pub(super) fn push(&mut self, image: Image) -> Result<()> {
        let mut frame = changes(&self.last, &image);
        // A GIF counts in hundredths of a second. Rounding the total time keeps the errors from adding up.
        let clock = |frames: u64| (frames as f64 * 100.0 / self.frames_per_second).round();
        frame.delay = (clock(self.written + 1) - clock(self.written)) as u16;
        self.encoder.write_frame(&frame).map_err(failure)?;
        self.written += 1;
        self.last = image.pixels;
        Ok(())
    }

    pub(super) fn finish(self) -> Result<()> {
        Ok(self.encoder.into_inner().map_err(failure)?.flush()?)
    }
}

/// Keeps the output's own error, whose kind tells a closed pipe from a full disk.
fn failure(error: gif::EncodingError) -> Error {
    match error {
        gif::EncodingError::Io(error) => error.into(),
        error => io::Error::other(error).into(),
    }
}

/// The smallest frame that turns `old` into `new`. With no change it is one clear pixel, which carries the delay.
fn changes(old: &[u8], new: &Image) -> gif::Frame<'static> {
    let width = new.size[0];
    let rows = || old.chunks(width).zip(new.pixels.chunks(width));
    let mut changed = None;
    for (y, (old, new)) in rows().enumerate().filter(|(_, (old, new))| old != new) {
        let differs = |x: &usize| old[*x] != new[*x];
        let (first, last) = ((0..width).find(differs).unwrap_or(0), (0..width).rfind(differs).unwrap_or(0));
        let [left, top, right, _] = changed.unwrap_or([first, y, last, y]);
        changed = Some([left.min(first), top, right.max(last), y]);
    }
    let [left, top, right, bottom] = changed.unwrap_or([0; 4]);
    let buffer: Vec<u8> = rows()
        .take(bottom + 1)
        .skip(top)
        .flat_map(|(old, new)| (left..=right).map(|x| if old[x] == new[x] { UNCHANGED } else { new[x] }))
        .collect();
    gif::Frame {
        left: left as u16,
        top: top as u16,
        width: (right - left + 1) as u16,
        height: (bottom - top + 1) as u16,
        transparent: Some(UNCHANGED),
        buffer: buffer.into(),
        ..Default::default()
    }
}
