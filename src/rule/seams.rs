//! How the edges of a grid are joined. No other module knows.
//!
//! A grid that wraps is a plane paved with copies of the board, some of them shifted, mirrored or turned, and
//! what lies across a seam is the next copy. With `p` for the board, and `q`, `b` and `d` for its mirror images:
//!
//! ```text
//! torus     shifted torus    Klein bottle    cross-surface
//! p p p        p p p            q q q            d q d
//! p p p       p p p             p p p            b p b
//! p p p      p p p              q q q            d q d
//! ```
//!
//! The copies of a sphere are the board turned about its top-left and bottom-right corners.
//! [`Grid::copy_at`] says all that, and everything else here is derived from it.

use super::grid::{Grid, Pair, Surface};
use crate::{
    base::{Cell, Point, Rect},
    cell_set::Symmetry,
};

/// One copy of the board.
#[derive(Clone, Copy)]
struct BoardCopy {
    /// Its top-left cell, counted from the board's.
    corner: Point,
    /// What takes the copy back to the board's orientation.
    turn: Symmetry,
}

/// A rectangle of the plane that lies within one copy of the board.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    pub(crate) area: Rect,
    /// The cells of the board that it shows.
    pub(crate) source: Rect,
    /// What takes `area` to the orientation of `source`.
    pub(crate) turn: Symmetry,
}

impl Piece {
    /// The cell of `area` that shows a `cell` of `source`.
    #[inline]
    pub(crate) fn image_of(&self, cell: Cell) -> Cell {
        carry(cell, self.source, self.turn.inverse(), self.area)
    }
}

/// Where `cell` goes when `from` is turned and laid on `to`.
#[inline]
fn carry(cell: Cell, from: Rect, turn: Symmetry, to: Rect) -> Cell {
    // Along an unbounded axis the offset may wrap. It is never reversed there, so it wraps back.
    let (x, y) = (cell.0.wrapping_sub(from.left()), cell.1.wrapping_sub(from.top()));
    let ((x, y), (reverses_x, reverses_y)) =
        (if turn.swaps_axes() { (y, x) } else { (x, y) }, turn.reverses());
    (
        if reverses_x { to.right() - x } else { to.left().wrapping_add(x) },
        if reverses_y { to.bottom() - y } else { to.top().wrapping_add(y) },
    )
}

/// How many whole `side`s lie before `offset`. An unbounded axis has one lap only.
#[inline]
fn laps(offset: i128, side: i128) -> i128 {
    // Nearly every question is about the board or its neighbours, and dividing is slow.
    match offset {
        _ if side == 0 => 0,
        ..0 if offset >= -side => -1,
        0.. if offset < 2 * side => (offset >= side).into(),
        _ => offset.div_euclid(side),
    }
}

impl Grid {
    /// The copy that holds a point, counted from the board's top-left. Past a dead edge there is none.
    #[inline]
    fn copy_at(self, (x, y): Point) -> Option<BoardCopy> {
        use Symmetry::*;
        let (width, height) = (i128::from(self.width()), i128::from(self.height()));
        let (across, down) = (laps(x, width), laps(y, height));
        let in_line = (across * width, down * height);
        // A copy in a row of copies that starts `shift` to the right, or in a column that starts `shift` lower.
        let in_row = |shift: i128| (laps(x - shift, width) * width + shift, in_line.1);
        let in_column = |shift: i128| (in_line.0, laps(y - shift, height) * height + shift);
        let by_parity = |turns: [Symmetry; 4]| turns[(across & 1 | (down & 1) << 1) as usize];
        let (corner, turn) = match self.surface() {
            Surface::Plane if (across, down) != (0, 0) => return None,
            Surface::Plane | Surface::Torus => (in_line, Identity),
            Surface::ShiftedTorus(Pair::TopBottom, shift) => (in_row(-down * i128::from(shift)), Identity),
            Surface::ShiftedTorus(Pair::LeftRight, shift) => {
                (in_column(-across * i128::from(shift)), Identity)
            }
            Surface::Klein(Pair::TopBottom, shifted) if down & 1 == 1 => {
                (in_row(-i128::from(shifted)), FlipLeftRight)
            }
            Surface::Klein(Pair::LeftRight, shifted) if across & 1 == 1 => {
                (in_column(-i128::from(shifted)), FlipTopBottom)
            }
            Surface::Klein(..) => (in_line, Identity),
            Surface::Cross => (in_line, by_parity([Identity, FlipTopBottom, FlipLeftRight, Rotate180])),
            Surface::Sphere => {
                (in_line, by_parity([Identity, RotateCounterClockwise, RotateClockwise, Rotate180]))
            }
        };
        Some(BoardCopy { corner, turn })
    }

    /// The turns and mirrors that a cell can undergo as it crosses a seam.
    pub(crate) fn turns(self) -> Vec<Symmetry> {
        let (width, height) = (i128::from(self.width()), i128::from(self.height()));
        [(width, 0), (0, height)].into_iter().filter_map(|point| Some(self.copy_at(point)?.turn)).collect()
    }

    /// The largest piece from `point` to at most `point + size`. Returns how far it reaches past `point`, the cells
    /// of the board that it shows, and its turn.
    #[inline]
    fn piece_at(self, point: Point, size: Point) -> Option<(Point, Rect, Symmetry)> {
        let board = self.area();
        let offset = (point.0 - i128::from(board.left()), point.1 - i128::from(board.top()));
        let BoardCopy { corner, turn } = self.copy_at(offset)?;
        // The piece as it lies in a copy that has been moved onto the board, but not yet turned.
        let (left, top) = (point.0 - corner.0, point.1 - corner.1);
        let (right, bottom) =
            ((left + size.0).min(board.right().into()), (top + size.1).min(board.bottom().into()));
        let cell = |x: i128, y: i128| Some((i64::try_from(x).ok()?, i64::try_from(y).ok()?));
        let on_board = |cell| if turn == Symmetry::Identity { cell } else { carry(cell, board, turn, board) };
        let source = Rect::new(on_board(cell(left, top)?), on_board(cell(right, bottom)?));
        Some(((right - left, bottom - top), source, turn))
    }

    /// The cell of the board that `cell` stands for, or `None` past a dead edge.
    #[inline]
    pub(crate) fn fold(self, cell: Cell) -> Option<Cell> {
        if self.area().contains(cell) { Some(cell) } else { self.fold_wide((cell.0.into(), cell.1.into())) }
    }

    /// As [`fold`](Self::fold), for a point up to 2^64 away. It is `None` too if the cell is beyond `i64`.
    pub(crate) fn fold_wide(self, point: Point) -> Option<Cell> {
        self.piece_at(point, (0, 0)).map(|(_, source, _)| (source.left(), source.top()))
    }

    /// Cuts `area` at the seams, and visits the pieces. What lies past a dead edge is left out.
    ///
    /// The work follows the number of copies that `area` meets.
    #[inline]
    pub(crate) fn for_each_piece(self, area: Rect, visit: &mut impl FnMut(Piece)) {
        let mut rest = if self.wraps() { Some(area) } else { area.intersection(self.area()) };
        while let Some(area) = rest {
            let (left, top) = (i128::from(area.left()), i128::from(area.top()));
            let size = (area.width() as i128 - 1, area.height() as i128 - 1);
            let Some((size, source, turn)) = self.piece_at((left, top), size) else { return };
            let (right, bottom) = ((left + size.0) as i64, (top + size.1) as i64);
            visit(Piece { area: Rect::new((area.left(), area.top()), (right, bottom)), source, turn });
            if right < area.right() {
                self.for_each_piece(Rect::new((right + 1, area.top()), (area.right(), bottom)), visit);
            }
            rest = (bottom < area.bottom())
                .then(|| Rect::new((area.left(), bottom + 1), (area.right(), area.bottom())));
        }
    }

    /// The up to four strips that make up the part of `area` that is off the board.
    #[inline]
    pub(crate) fn off_board(self, area: Rect) -> impl Iterator<Item = Rect> {
        let (left, top, right, bottom) = (area.left(), area.top(), area.right(), area.bottom());
        let strips = area.intersection(self.area()).map_or([Some(area), None, None, None], |on| {
            [
                (top < on.top()).then(|| Rect::new((left, top), (right, on.top() - 1))),
                (bottom > on.bottom()).then(|| Rect::new((left, on.bottom() + 1), (right, bottom))),
                (left < on.left()).then(|| Rect::new((left, on.top()), (on.left() - 1, on.bottom()))),
                (right > on.right()).then(|| Rect::new((on.right() + 1, on.top()), (right, on.bottom()))),
            ]
        });
        strips.into_iter().flatten()
    }

    /// The strips that surround the board to a depth of `depth` cells.
    pub(crate) fn margin(self, depth: u32) -> impl Iterator<Item = Rect> {
        self.off_board(self.area().grown(depth.into()))
    }

    /// What the [`margin`](Self::margin) shows of the board: nothing, unless the grid wraps.
    pub(crate) fn seams(self, depth: u32) -> Vec<Piece> {
        let mut pieces = Vec::new();
        self.margin(depth).for_each(|strip| self.for_each_piece(strip, &mut |piece| pieces.push(piece)));
        pieces
    }
}

#[cfg(test)]
mod tests {
    use crate::rule::Rule;

    /// The board and the ring around it, with the board's cells lettered in reading order.
    fn picture(grid: &str) -> String {
        let grid = Rule::parse_grid(grid).unwrap();
        let board = grid.area();
        let letter = |cell| {
            let Some((x, y)) = grid.fold(cell) else { return '.' };
            char::from(b'a' + ((y - board.top()) * board.width() as i64 + x - board.left()) as u8)
        };
        let row = |y| (board.left() - 1..=board.right() + 1).map(|x| letter((x, y))).collect::<String>();
        (board.top() - 1..=board.bottom() + 1).map(row).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn each_surface_has_its_ring_of_neighbours() {
        assert_eq!(picture(":P2,2"), ".... .ab. .cd. ....");
        assert_eq!(picture(":T3,2"), "fdefd cabca fdefd cabca");
        assert_eq!(picture(":T3+1,2"), "efdef cabca fdefd abcab");
        assert_eq!(picture(":T2,3+1"), "defa fabc bcde defa fabc");
        assert_eq!(picture(":K3*,2"), "dfedf cabca fdefd acbac");
        assert_eq!(picture(":K2,3*"), "befa fabe dcdc befa fabe");
        assert_eq!(picture(":K4*+1,2"), "hgfehg dabcda hefghe dcbadc");
        assert_eq!(picture(":C3,2"), "afedc fabcd cdefa dcbaf");
        assert_eq!(picture(":S2"), "aacb aabc bcdd cbdd");
    }

    #[test]
    fn the_pieces_of_a_margin_show_each_of_its_cells_once() {
        for text in [":T1,1", ":T5,3", ":T5-2,3", ":T5,3+2", ":K4*+1,3", ":K5,3*", ":K3,2*+1", ":C5,2", ":S3"]
        {
            let grid = Rule::parse_grid(text).unwrap();
            let mut shown = std::collections::HashSet::new();
            for piece in grid.seams(7) {
                for y in piece.source.top()..=piece.source.bottom() {
                    for x in piece.source.left()..=piece.source.right() {
                        let image = piece.image_of((x, y));
                        assert!(piece.area.contains(image) && shown.insert(image), "{text}");
                        assert_eq!(grid.fold(image), Some((x, y)), "{text}");
                    }
                }
            }
            let (width, height) = (grid.width() as usize, grid.height() as usize);
            assert_eq!(shown.len(), (width + 14) * (height + 14) - width * height, "{text}");
        }
    }
}
