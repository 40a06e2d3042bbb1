//! Every family of rules on every surface and every engine, against the naive simulator.

use proptest::{collection::vec, prelude::*, sample::select};
use sparselife::{CellSet, Engine, Format, Universe};

use crate::{
    ENGINES, cells,
    naive::{self, Board, HEXAGONAL, MOORE, Surface, Transitions, VON_NEUMANN},
    on, seeded, soup,
};

fn transitions() -> impl Strategy<Value = Transitions> {
    let cells = || select(vec![MOORE, HEXAGONAL, VON_NEUMANN]);
    prop_oneof![
        2 => Just(Transitions::Counts { cells: MOORE, births: 1 << 3, survivals: 0b1100 }),
        4 => (cells(), 0..512u16, 0..512u16)
            .prop_map(|(cells, births, survivals)| Transitions::Counts { cells, births, survivals }),
        3 => cells().prop_flat_map(|cells| {
            vec(any::<u8>(), 1 << (cells.len() - 3)).prop_map(move |bytes| Transitions::Map { cells, bytes })
        }),
        1 => (0..128u8).prop_map(|half| Transitions::Wolfram(2 * half)),
    ]
}

fn surface() -> impl Strategy<Value = Surface> {
    prop_oneof![
        Just(Surface::Plane),
        Just(Surface::Torus { across: 0, down: 0 }),
        (-70..70i64).prop_map(|across| Surface::Torus { across, down: 0 }),
        (-70..70i64).prop_map(|down| Surface::Torus { across: 0, down }),
        any::<bool>().prop_map(Surface::KleinAcross),
        any::<bool>().prop_map(Surface::KleinDown),
        Just(Surface::Cross),
        Just(Surface::Sphere),
    ]
}

/// A board and its naive future. A universe holds the cells that differ from the background.
struct Expected {
    board: Board,
    transitions: Transitions,
    surface: Surface,
    generation: u64,
}

impl Expected {
    fn new(
        stored: &CellSet,
        (width, height): (i64, i64),
        transitions: Transitions,
        surface: Surface,
    ) -> Self {
        let alive = |x, y| stored.contains((x - width / 2, y - height / 2)) != transitions.background(0);
        let board = (0..height).map(|y| (0..width).map(|x| alive(x, y)).collect()).collect();
        Self { board, transitions, surface, generation: 0 }
    }

    fn advance(&mut self, generations: u64) {
        for _ in 0..generations {
            self.board = naive::step(&self.board, &self.transitions, self.surface, self.generation);
            self.generation += 1;
        }
    }

    fn stored(&self) -> CellSet {
        let (width, height) = (self.board[0].len() as i64, self.board.len() as i64);
        let background = self.transitions.background(self.generation);
        let all = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let differing = all.filter(|&(x, y)| self.board[y as usize][x as usize] != background);
        differing.map(|(x, y)| (x - width / 2, y - height / 2)).collect()
    }
}

/// Runs every engine through `legs`. Every other leg starts from a saved file.
fn assert_follows(mut expected: Expected, grid: &str, legs: &[u64]) {
    let rule = expected.transitions.notation() + grid;
    let mut universes = ENGINES.map(|engine| on(engine, &rule).build_from(expected.stored()).unwrap());
    for (leg, &generations) in legs.iter().enumerate() {
        expected.advance(generations);
        let stored = expected.stored();
        for (universe, engine) in universes.iter_mut().zip(ENGINES) {
            if leg % 2 == 1 {
                let mut file = Vec::new();
                universe
                    .write(&mut file, [Format::Rle, Format::Macrocell][generations as usize % 2])
                    .unwrap();
                *universe = Universe::builder().engine(engine).read(&file[..]).unwrap();
            }
            universe.advance(generations).unwrap();
            assert!(cells(universe) == stored, "{rule} on {engine} at {}", expected.generation);
        }
    }
}

fn side() -> impl Strategy<Value = i64> {
    prop_oneof![1..12i64, 30..35i64, 52..66i64, 110..119i64]
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_engine_follows_the_naive_simulator_on_every_surface(
        (transitions, surface) in (transitions(), surface()),
        (width, height, seed) in (side(), side(), any::<u64>()),
        // A small patch at an edge or a corner leaves tiles asleep and missing on the other side of a seam.
        patch in prop::option::of((-1..=1i64, -1..=1i64)),
        legs in vec(1..22u64, 1..5),
    ) {
        let height = if matches!(surface, Surface::Sphere) { width } else { height };
        let start = match patch {
            Some((x, y)) => soup(14, 14, seed).translated(x * width / 2, y * height / 2).unwrap(),
            None => soup(width, height, seed),
        };
        let expected = Expected::new(&start, (width, height), transitions, surface);
        assert_follows(expected, &surface.notation(width, height), &legs);
    }

    #[test]
    fn every_engine_follows_the_naive_simulator_on_the_plane(
        (transitions, seed) in (transitions(), any::<u64>()),
        legs in vec(1..12u64, 1..5),
    ) {
        // Nothing travels fast enough to reach the edges of this board.
        let side = 18 + 2 * legs.iter().sum::<u64>() as i64;
        assert_follows(Expected::new(&soup(16, 16, seed), (side, side), transitions, Surface::Plane), "", &legs);
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_long_run_on_a_tiny_board_skips_only_true_periods(
        (transitions, surface) in (transitions(), surface()),
        (side, seed, first) in (1..5i64, any::<u64>(), 0..2u64),
        long in 2001..2500u64,
    ) {
        let expected = Expected::new(&soup(side, side, seed), (side, side), transitions, surface);
        assert_follows(expected, &surface.notation(side, side), &[first, long]);
    }
}

#[test]
fn hashlife_leaps_from_either_phase_of_a_rule_that_alternates() {
    for first in [0, 1] {
        let [mut stepped, mut leaping] = [Engine::Tiled, Engine::HashLife]
            .map(|engine| on(engine, "B017/S1").build_from(soup(12, 12, 3)).unwrap());
        for generations in [first, 256, 1, 128, 1, 64] {
            stepped.advance(generations).unwrap();
            leaping.advance(generations).unwrap();
            assert!(stepped.population() != 0 && cells(&leaping) == cells(&stepped));
        }
    }
}

#[test]
fn a_glider_crosses_the_seams_of_a_huge_twisted_grid() {
    const SIDE: i64 = 2_000_000_000;
    for surface in
        [Surface::Torus { across: 7, down: 0 }, Surface::KleinAcross(true), Surface::Cross, Surface::Sphere]
    {
        for engine in ENGINES {
            let start = crate::GLIDER.map(|(x, y)| (x + 1000, y + SIDE / 2 - 6));
            let rule = format!("B3/S23{}", surface.notation(SIDE, SIDE));
            let mut universe = on(engine, &rule).build_from(start).unwrap();
            universe.advance(400).unwrap();
            let bounds = universe.bounds().unwrap().unwrap();
            assert_eq!(
                (cells(&universe).len(), bounds.width(), bounds.height()),
                (5, 3, 3),
                "{rule} on {engine}"
            );
            assert!(bounds.top() < SIDE / 4, "{rule} on {engine}");
        }
    }
}
