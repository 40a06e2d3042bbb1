//! The extent of a board, and the kind of surface that it is.

use crate::{
    base::{Error, ErrorKind, Rect, Result, by_name},
    cell_set::Symmetry,
};

/// What lies past the edges of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Edges {
    /// Cells outside stay dead for ever.
    Dead,
    /// Opposite edges are joined, as on a torus.
    Wrap,
    /// There are no edges: the board is part of the unbounded plane.
    Open,
    /// The edges are joined in another way: a shifted torus, a Klein bottle, a cross-surface or a sphere.
    /// Only a rule's notation says which, so this is an answer and cannot be asked for.
    Twisted,
}

by_name!(Edges, "a kind of edges");

impl Edges {
    /// Every kind that can be asked for.
    pub const ALL: &[Self] = &[Self::Dead, Self::Wrap, Self::Open];

    /// `dead`, `wrap`, `open` or `twisted`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dead => "dead",
            Self::Wrap => "wrap",
            Self::Open => "open",
            Self::Twisted => "twisted",
        }
    }
}

/// Two opposite edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Pair {
    TopBottom,
    LeftRight,
}

/// How the edges are joined. The module `seams` gives each its meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Surface {
    /// They are not.
    Plane,
    Torus,
    /// The shift is not 0, and is shorter than the edges that it slides along.
    ShiftedTorus(Pair, i64),
    /// The pair that is reversed, and whether it is also shifted by one cell.
    Klein(Pair, bool),
    Cross,
    Sphere,
}

/// A board centred on the origin. On a plane or a plain torus, a side of 0 is unbounded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Grid {
    width: u64,
    height: u64,
    surface: Surface,
}

impl Grid {
    pub(crate) const PLANE: Self = Self { width: 0, height: 0, surface: Surface::Plane };

    pub(crate) fn new(width: u64, height: u64, edges: Edges) -> Result<Self> {
        match edges {
            Edges::Open => Ok(Self::PLANE),
            Edges::Dead => Self::with_surface(width, height, Surface::Plane),
            Edges::Wrap => Self::with_surface(width, height, Surface::Torus),
            Edges::Twisted => {
                Err(Error::invalid("twisted edges must be written in the rule, as in B3/S23:K40*,30"))
            }
        }
    }

    /// The same board with other edges.
    pub(crate) fn with_edges(self, edges: Edges) -> Result<Self> {
        if edges == self.edges() { Ok(self) } else { Self::new(self.width, self.height, edges) }
    }

    pub(super) fn with_surface(width: u64, height: u64, surface: Surface) -> Result<Self> {
        if (width, height) == (0, 0) {
            Ok(Self::PLANE)
        } else if width.max(height) > 1 << 62 {
            Err(Error::new(ErrorKind::TooLarge, "a side of the rule's grid is past the limit of 2^62 cells"))
        } else {
            Ok(Self { width, height, surface })
        }
    }

    pub(crate) fn width(self) -> u64 {
        self.width
    }

    pub(crate) fn height(self) -> u64 {
        self.height
    }

    pub(super) fn surface(self) -> Surface {
        self.surface
    }

    pub(crate) fn edges(self) -> Edges {
        match self.surface {
            _ if self == Self::PLANE => Edges::Open,
            Surface::Plane => Edges::Dead,
            Surface::Torus => Edges::Wrap,
            _ => Edges::Twisted,
        }
    }

    /// Whether the edges are joined, in any way.
    pub(crate) fn wraps(self) -> bool {
        self.surface != Surface::Plane
    }

    /// What the grid is called, as in `a Klein bottle`.
    pub(crate) fn name(self) -> &'static str {
        match self.surface {
            Surface::Plane => "a plane",
            Surface::Torus => "a torus",
            Surface::ShiftedTorus(..) => "a shifted torus",
            Surface::Klein(..) => "a Klein bottle",
            Surface::Cross => "a cross-surface",
            Surface::Sphere => "a sphere",
        }
    }

    /// Whether both axes are bounded.
    pub(crate) fn is_finite(self) -> bool {
        self.width != 0 && self.height != 0
    }

    /// The cells of the board. An unbounded axis spans all of `i64`.
    #[inline]
    pub(crate) fn area(self) -> Rect {
        let span = |side: u64| match side as i64 {
            0 => (i64::MIN, i64::MAX),
            side => (-(side / 2), side - side / 2 - 1),
        };
        let ((left, right), (top, bottom)) = (span(self.width), span(self.height));
        Rect::new((left, top), (right, bottom))
    }

    /// The grid that this one becomes when the board is turned within its box.
    pub(super) fn turned(self, symmetry: Symmetry) -> Result<Self> {
        let (swapped, (reverses_x, reverses_y)) = (symmetry.swaps_axes(), symmetry.reverses());
        let (width, height) = if swapped { (self.height, self.width) } else { (self.width, self.height) };
        let turn =
            |pair| if (pair == Pair::TopBottom) != swapped { Pair::TopBottom } else { Pair::LeftRight };
        let is_reversed = |pair| if pair == Pair::TopBottom { reverses_x } else { reverses_y };
        let surface = match self.surface {
            Surface::ShiftedTorus(pair, shift) => {
                Some(Surface::ShiftedTorus(turn(pair), if reverses_x == reverses_y { shift } else { -shift }))
            }
            // Reversing a shifted edge would shift it the other way, and reversing one axis moves a sphere's poles.
            Surface::Klein(pair, true) if is_reversed(turn(pair)) => None,
            Surface::Sphere if reverses_x != reverses_y => None,
            Surface::Klein(pair, shifted) => Some(Surface::Klein(turn(pair), shifted)),
            same => Some(same),
        };
        surface.map(|surface| Self { width, height, surface }).ok_or_else(|| {
            let name = self.name();
            let message =
                format!("the grid {self} is {name} whose seams have no notation once turned this way");
            Error::new(ErrorKind::Unsupported, message)
        })
    }

    /// Refuses live cells whose box, `bounds`, is not wholly on the board.
    pub(crate) fn check(self, bounds: Rect) -> Result<()> {
        let area = self.area();
        if area.covers(bounds) {
            return Ok(());
        }
        let (axis, first, last, low, high) = if bounds.left() < area.left() || bounds.right() > area.right() {
            ('x', area.left(), area.right(), bounds.left(), bounds.right())
        } else {
            ('y', area.top(), area.bottom(), bounds.top(), bounds.bottom())
        };
        let (stray, Self { width, height, .. }) = (if low < first { low } else { high }, self);
        Err(Error::new(
            ErrorKind::OutOfRange,
            format!(
                "a live cell at {axis} = {stray} is outside the {width}×{height} grid, \
                 where {axis} runs from {first} to {last}"
            ),
        ))
    }
}
