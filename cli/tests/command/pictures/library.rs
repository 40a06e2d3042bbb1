//! The library's own calls, which are as permanent as the rest of its API.

use std::{io, ops::ControlFlow};

use sparselife::{
    Count, ErrorKind, Rect, Result, Universe,
    render::{self, Camera, Drawing, Exposure, Picture, Theme},
};

use super::evolved;

fn universe(name: &str) -> Universe {
    evolved(name, 0).into()
}

#[test]
fn one_call_draws_what_the_command_does() {
    assert!(universe("pulsar").to_png().unwrap() == super::render("pulsar", ""));
    assert!(universe("glider").to_gif().unwrap() == super::render("glider --to gif", ""));
}

#[test]
fn a_drawing_reports_what_was_drawn() -> Result<()> {
    let (window, glider) = (Rect::new((-5, -5), (14, 4)), universe("glider"));
    let picture = Picture::new().window(window).theme(Theme::Dark).grid_lines(false).follow(true);
    let picture = picture.cell_size(9)?.size(60, 30)?.frames(3)?.step(&2.into())?.frames_per_second(5.0)?;
    let drawing: Drawing = picture.write_gif(&glider, io::sink())?;
    let generations: [Count; 3] =
        [drawing.first_generation(), drawing.last_generation(), glider.generation()];
    assert_eq!(generations, [0, 4, 0].map(Count::from));
    assert_eq!((drawing.frames(), drawing.loop_frames(), drawing.window()), (3u64, Some(2u64), window));
    let camera: &Camera = drawing.camera();
    assert_eq!((camera.width(), camera.height()), (60usize, 30usize));
    assert_eq!((camera.pixels_per_cell(), camera.cells_per_pixel()), (3u32, 1u128));
    let warnings: Vec<String> =
        Picture::default().write_png(&Universe::new(), io::sink())?.warnings().to_vec();
    assert_eq!(warnings, ["there is no live cell to draw"]);
    Ok(())
}

#[test]
fn a_camera_maps_cells_to_pixels_and_back() -> Result<()> {
    let block = universe("block");
    assert_eq!(render::default_window(&block)?, Rect::new((-2, -2), (3, 3)));
    let camera = Camera::new((0, 0), -1, 10, 10).aligned(2, 4);
    assert_eq!(camera.area(), Rect::new((-3, -4), (1, 0)));
    assert_eq!(camera.pixels_of(Rect::new((0, 0), (1, 1))), Rect::new((6, 8), (9, 11)));
    assert_eq!((camera.cells_at(7, 9), camera.cells_at(10, 0)), (Some(Rect::new((0, 0), (0, 0))), None));
    let exposure: Exposure = camera.expose(&block)?;
    assert_eq!(
        [exposure.density(7, 9), exposure.density(5, 9), exposure.density(7, 10), exposure.peak()],
        [1f32, 0.0, 0.0, 1.0]
    );
    assert_eq!(Camera::new((i64::MAX, 0), 0, 10, 10).cells_at(9, 0), None);
    Ok(())
}

#[test]
fn the_default_window_leaves_out_a_ship_that_has_left() -> Result<()> {
    let cells = Universe::from(evolved("block", 0) | evolved("glider", 0).translated(397, 397)?);
    assert_eq!(render::default_window(&cells)?, Rect::new((-2, -2), (3, 3)));
    assert_eq!(render::whole_window(&cells)?, Rect::new((-10, -10), (409, 409)));
    for all in [false, true] {
        assert_eq!(Picture::new().show_all(all).write_png(&cells, io::sink())?.omits_ships(), !all);
    }
    Ok(())
}

#[test]
fn the_monitor_stops_an_animation_whose_work_is_all_drawing() -> Result<()> {
    let block =
        Universe::builder()
            .monitor(|progress| {
                if progress.generation() < 5 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })
            .build_from(evolved("block", 0))?;
    let error = Picture::new().frames(20)?.write_gif(&block, io::sink()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Cancelled);
    Ok(())
}

#[test]
fn an_output_that_fails_is_an_io_error() {
    let (block, picture) = (universe("block"), Picture::new());
    assert_eq!(picture.write_png(&block, &mut [0; 20][..]).unwrap_err().kind(), ErrorKind::Io);
    assert_eq!(picture.write_gif(&block, &mut [0; 200][..]).unwrap_err().kind(), ErrorKind::Io);
}
