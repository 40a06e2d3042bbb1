//! A naive simulator of the true cells, with its own idea of every rule and surface. It shares no code with the
//! crate, and does what `bgolly` was seen to do.

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};

pub type Board = Vec<Vec<bool>>;

/// The cells that a notation looks at, as indices into the 3×3 square, in the order of a map's digits.
pub const MOORE: &[usize] = &[0, 1, 2, 3, 4, 5, 6, 7, 8];
pub const HEXAGONAL: &[usize] = &[7, 8, 3, 4, 5, 0, 1];
pub const VON_NEUMANN: &[usize] = &[1, 3, 4, 5, 7];

#[derive(Clone, Debug)]
pub enum Transitions {
    /// Bit n of `births` and `survivals` stands for n neighbours.
    Counts {
        cells: &'static [usize],
        births: u16,
        survivals: u16,
    },
    Map {
        cells: &'static [usize],
        bytes: Vec<u8>,
    },
    Wolfram(u8),
}

impl Transitions {
    pub fn lives(&self, square: [bool; 9]) -> bool {
        let number = |cells: &[usize]| cells.iter().fold(0, |number, &i| 2 * number + usize::from(square[i]));
        match *self {
            Self::Counts { cells, births, survivals } => {
                let neighbours = cells.iter().filter(|&&i| i != 4 && square[i]).count();
                (if square[4] { survivals } else { births }) >> neighbours & 1 == 1
            }
            Self::Map { cells, ref bytes } => bytes[number(cells) / 8] << (number(cells) % 8) >= 128,
            Self::Wolfram(rule) => square[4] || rule >> number(&[0, 1, 2]) & 1 == 1,
        }
    }

    pub fn notation(&self) -> String {
        match *self {
            Self::Counts { cells, births, survivals } => {
                let digits = |counts: u16| -> String {
                    (0..cells.len()).filter(|n| counts >> n & 1 == 1).map(|n| n.to_string()).collect()
                };
                let suffix = [("H", HEXAGONAL), ("V", VON_NEUMANN)].into_iter().find(|kind| kind.1 == cells);
                format!("B{}/S{}{}", digits(births), digits(survivals), suffix.map_or("", |kind| kind.0))
            }
            Self::Map { ref bytes, .. } => format!("MAP{}", STANDARD_NO_PAD.encode(bytes)),
            Self::Wolfram(rule) => format!("W{rule}"),
        }
    }

    /// The state of empty space at `generation`.
    pub fn background(&self, generation: u64) -> bool {
        self.lives([false; 9]) && (self.lives([true; 9]) || generation % 2 == 1)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Surface {
    /// Cells outside are as the background is.
    Plane,
    /// One of the shifts is 0.
    Torus {
        across: i64,
        down: i64,
    },
    /// The top and bottom edges are reversed, and perhaps shifted by one.
    KleinAcross(bool),
    KleinDown(bool),
    Cross,
    /// The board is square.
    Sphere,
}

impl Surface {
    pub fn notation(self, width: i64, height: i64) -> String {
        let shift = |shifted: bool| if shifted { "+1" } else { "" };
        match self {
            Self::Plane => format!(":P{width},{height}"),
            Self::Torus { across, down } => format!(":T{width}{across:+},{height}{down:+}"),
            Self::KleinAcross(shifted) => format!(":K{width}*{},{height}", shift(shifted)),
            Self::KleinDown(shifted) => format!(":K{width},{height}*{}", shift(shifted)),
            Self::Cross => format!(":C{width},{height}"),
            Self::Sphere => format!(":S{width}"),
        }
    }

    /// Carries a position across one edge after another, until it is on the board.
    fn source(self, (mut x, mut y): (i64, i64), (width, height): (i64, i64)) -> Option<(i64, i64)> {
        loop {
            let (dx, dy) = (x.div_euclid(width).signum(), y.div_euclid(height).signum());
            let (beside, opposite) = (x - dx * width, y - dy * height);
            (x, y) = match self {
                _ if (dx, dy) == (0, 0) => return Some((x, y)),
                Self::Plane => return None,
                Self::Torus { across, .. } if dy != 0 => (x + dy * across, opposite),
                Self::Torus { down, .. } => (beside, y + dx * down),
                Self::KleinAcross(shifted) if dy != 0 => {
                    (width - 1 - x - i64::from(shifted && width % 2 == 0), opposite)
                }
                Self::KleinAcross(_) => (beside, y),
                Self::KleinDown(shifted) if dx != 0 => {
                    (beside, height - 1 - y - i64::from(shifted && height % 2 == 0))
                }
                Self::KleinDown(_) => (x, opposite),
                Self::Cross if dy != 0 => (width - 1 - x, opposite),
                Self::Cross => (beside, height - 1 - y),
                // A corner of the sphere's ring shows the corner next to it.
                Self::Sphere if dx != 0 && dy != 0 => (x - dx, y - dy),
                Self::Sphere => (y - dy, x - dx),
            };
        }
    }
}

/// The generation after `board`, which is that of `generation`.
pub fn step(board: &Board, transitions: &Transitions, surface: Surface, generation: u64) -> Board {
    let (size, outside) = ((board[0].len() as i64, board.len() as i64), transitions.background(generation));
    let at = |x, y| surface.source((x, y), size).map_or(outside, |(x, y)| board[y as usize][x as usize]);
    let ringed: Board = (-1..=size.1).map(|y| (-1..=size.0).map(|x| at(x, y)).collect()).collect();
    let next = |x: usize, y: usize| transitions.lives(std::array::from_fn(|i| ringed[y + i / 3][x + i % 3]));
    (0..board.len()).map(|y| (0..board[0].len()).map(|x| next(x, y)).collect()).collect()
}
