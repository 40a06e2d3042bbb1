//! The board at a distance: how many cells live under each pixel.

use crate::{
    base::{Cell, Error, ErrorKind, MemoryLimit, Point, Rect, Result},
    tree::{LEAF_LEVEL, ORIGIN, Quadtree, Source, Square, Sums, ones},
};

const MAX_ZOOM: u32 = Sums::SMALL_LEVEL;

/// The density of live cells under each pixel of a picture. [`Universe::raster`](crate::Universe::raster) makes one.
#[derive(Clone, Debug, PartialEq)]
pub struct Raster {
    zoom: u32,
    /// The top-left pixel, counted in pixels from the quadtree's origin.
    first: Point,
    width: usize,
    height: usize,
    /// Exact up to 2^53 cells a pixel, which no engine but HashLife can pass.
    populations: Vec<f64>,
}

/// The pixel that holds a cell.
fn lattice((x, y): Point, zoom: u32) -> Point {
    ((x - i128::from(ORIGIN.0)) >> zoom, (y - i128::from(ORIGIN.1)) >> zoom)
}

impl Raster {
    pub(crate) fn of(source: &dyn Source, area: Rect, zoom: u32, limit: MemoryLimit) -> Result<Self> {
        if zoom > MAX_ZOOM {
            let message = format!("zoom {zoom} is past the limit of {MAX_ZOOM}");
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        let first = lattice((area.left().into(), area.top().into()), zoom);
        let last = lattice((area.right().into(), area.bottom().into()), zoom);
        let (width, height) = (last.0 - first.0 + 1, last.1 - first.1 + 1);
        if width.saturating_mul(height) > limit.room_for(size_of::<f64>()) as i128 {
            let message = format!("a picture of {width}×{height} pixels is past the memory limit of {limit}");
            return Err(Error::new(ErrorKind::MemoryLimit, message));
        }
        let (width, height) = (width as usize, height as usize);
        let mut raster = Self { zoom, first, width, height, populations: vec![0.0; width * height] };
        let area = raster.area();
        match source.as_tree() {
            Some(tree) => {
                let mut sums = Sums::of_cells(&tree.store);
                for square in tree.addressed() {
                    raster.add_square(tree, square, area, &mut sums);
                }
            }
            None => source.blocks(area, &mut |block| {
                raster.add_rows((block.x.into(), block.y.into()), block.rows.iter().copied());
                Ok(())
            })?,
        }
        Ok(raster)
    }

    /// The number of pixels across.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of pixels down.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The cells that the pixels cover, as far as `i64` reaches.
    pub fn area(&self) -> Rect {
        let corner = |across: usize, down: usize| {
            let (x, y) = (self.first.0 + across as i128, self.first.1 + down as i128);
            ((x << self.zoom) + i128::from(ORIGIN.0), (y << self.zoom) + i128::from(ORIGIN.1))
        };
        let past = corner(self.width, self.height);
        Rect::saturating(corner(0, 0), (past.0 - 1, past.1 - 1))
    }

    /// The column and row of the pixel that covers `cell`, if one does.
    pub fn pixel_of(&self, cell: Cell) -> Option<(usize, usize)> {
        self.locate((cell.0.into(), cell.1.into()))
    }

    fn locate(&self, cell: Point) -> Option<(usize, usize)> {
        let (x, y) = lattice(cell, self.zoom);
        let (column, row) =
            (usize::try_from(x - self.first.0).ok()?, usize::try_from(y - self.first.1).ok()?);
        (column < self.width && row < self.height).then_some((column, row))
    }

    /// The share of the pixel's cells that are alive: above 0 if any is, and 0 outside the picture.
    pub fn density(&self, column: usize, row: usize) -> f64 {
        if column >= self.width || row >= self.height {
            return 0.0;
        }
        self.populations[row * self.width + column] / (1u128 << (2 * self.zoom)) as f64
    }

    /// The [`density`](Self::density) of every pixel, row after row.
    pub fn to_flat(&self) -> Vec<f64> {
        (0..self.height)
            .flat_map(|row| (0..self.width).map(move |column| self.density(column, row)))
            .collect()
    }

    /// Adds rows of bits, a pixel's width at a time.
    fn add_rows(&mut self, (left, top): Point, rows: impl Iterator<Item = u64>) {
        let (zoom, mask) = (self.zoom, (1u64 << self.zoom) - 1);
        // A leaf may begin to the left of the picture, and end to its right.
        let first = (lattice((left, top), zoom).0 - self.first.0) as isize;
        let phase = (left - i128::from(ORIGIN.0)) as u64 & mask;
        for (y, mut bits) in (top..).zip(rows).filter(|(_, bits)| *bits != 0) {
            let row = usize::try_from(lattice((left, y), zoom).1 - self.first.1).unwrap_or(usize::MAX);
            let Some(line) = self.populations.chunks_exact_mut(self.width).nth(row) else { continue };
            let mut add = |pixel: u64, cells: u32| {
                line.get_mut((first + pixel as isize) as usize)
                    .into_iter()
                    .for_each(|sum| *sum += f64::from(cells));
            };
            if zoom == 0 {
                ones(bits).for_each(|x| add(x as u64, 1));
                continue;
            }
            while bits != 0 {
                let x = phase + u64::from(bits.trailing_zeros());
                let taken = bits & u64::MAX >> (63 - ((x | mask) - phase).min(63));
                add(x >> zoom, taken.count_ones());
                bits ^= taken;
            }
        }
    }

    fn add_square(&mut self, tree: &Quadtree, square: Square, area: Rect, sums: &mut Sums<'_>) {
        if !square.meets(area) {
            return;
        }
        let corner = (square.left, square.top);
        if square.level <= self.zoom {
            if let Some((column, row)) = self.locate(corner) {
                self.populations[row * self.width + column] += sums.small(square.id) as f64;
            }
        } else if square.level == LEAF_LEVEL {
            self.add_rows(corner, tree.store.cells(square.id).iter().map(|&row| row.into()));
        } else {
            tree.split(square).into_iter().for_each(|quarter| self.add_square(tree, quarter, area, sums));
        }
    }
}
