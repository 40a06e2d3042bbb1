//! Verdicts by brute force: keep every generation, and compare them all.

use sparselife::{Analysis, Cell, CellSet, Universe};

/// Cells this close are run together. It is far more than any interaction needs.
const NEAR: i64 = 10;

const LONGEST_PERIOD: usize = 1000;

fn cells(universe: &Universe) -> CellSet {
    universe.to_cell_set().unwrap()
}

fn step(universe: &mut Universe) -> CellSet {
    universe.advance(1).unwrap();
    cells(universe)
}

/// The first generation of the cycle of a finite board, and its period.
pub fn cycle(mut universe: Universe) -> (u64, u64) {
    let state = |universe: &Universe| (cells(universe), universe.background_is_alive());
    let mut history = vec![state(&universe)];
    loop {
        universe.step().unwrap();
        let next = state(&universe);
        if let Some(start) = history.iter().position(|earlier| *earlier == next) {
            return (start as u64, (history.len() - start) as u64);
        }
        history.push(next);
    }
}

/// Cells that repeat, and the shift of one period.
struct Piece(Vec<CellSet>, Cell);

impl Piece {
    fn find(model: &Universe, first: CellSet) -> Option<Self> {
        let mut alone = Universe::builder().rule(model.rule().clone()).build_from(&first).unwrap();
        alone.set_generation(&model.generation()).unwrap();
        let (from, mut phases) = (first.bounds()?, vec![first]);
        while phases.len() <= LONGEST_PERIOD {
            let next = step(&mut alone);
            let to = next.bounds()?;
            let shift = (to.left() - from.left(), to.top() - from.top());
            let same_background = alone.background_is_alive() == model.background_is_alive();
            if same_background && phases[0].translated(shift.0, shift.1).unwrap() == next {
                return Some(Self(phases, shift));
            }
            phases.push(next);
        }
        None
    }

    fn at(&self, time: i64) -> CellSet {
        let (period, (dx, dy)) = (self.0.len() as i64, self.1);
        let laps = time.div_euclid(period);
        self.0[time.rem_euclid(period) as usize].translated(laps * dx, laps * dy).unwrap()
    }
}

fn clumps(board: &CellSet) -> Vec<CellSet> {
    let mut clumps: Vec<CellSet> = Vec::new();
    for (x, y) in board {
        let near =
            |clump: &CellSet| clump.iter().any(|cell| (cell.0 - x).abs().max((cell.1 - y).abs()) <= NEAR);
        let (joined, others): (Vec<_>, Vec<_>) = clumps.into_iter().partition(near);
        clumps = others;
        clumps.push(joined.into_iter().fold(CellSet::from([(x, y)]), |all, clump| all | clump));
    }
    clumps
}

/// The lifespan and the population then, of a pattern on the plane that has settled by generation `settled`.
///
/// The board is run until it has fallen into distant pieces. These are run backwards beside its history, and
/// forwards beside a board that is a million generations older.
pub fn lifespan(mut universe: Universe, settled: u64) -> (u64, u64) {
    let mut history = vec![cells(&universe)];
    let pieces = (6..16).find_map(|power| {
        while history.len() as u64 <= settled + (1 << power) {
            history.push(step(&mut universe));
        }
        let clumps = clumps(history.last().unwrap());
        clumps.into_iter().map(|clump| Piece::find(&universe, clump)).collect::<Option<Vec<_>>>()
    });
    let pieces = pieces.expect("the board has not settled");
    let model = |time: i64| pieces.iter().fold(CellSet::new(), |all, piece| all | piece.at(time));

    universe.advance(1 << 20).unwrap();
    assert_eq!(cells(&universe), model(1 << 20), "the pieces interact later");
    let lifespan = history.len()
        - history.iter().rev().zip(0..).take_while(|&(board, ago)| *board == model(-ago)).count();
    (lifespan as u64, history[lifespan].len() as u64)
}

fn population_after(universe: &mut Universe, generations: u64) -> u64 {
    universe.advance(generations).unwrap();
    universe.population().to_u64().unwrap()
}

/// Checks that a board gains exactly the cells of its verdict, over thousands of periods.
pub fn confirm_growth(mut universe: Universe, analysis: &Analysis) {
    // Oscillators in the debris have periods of their own, which divide this.
    const PERIODS: u64 = 840;
    let (cycle, growth) = (PERIODS * analysis.period().unwrap(), PERIODS * analysis.growth().unwrap());
    let mut population =
        population_after(&mut universe, (analysis.generations() + 1).next_multiple_of(cycle));
    for cycles in [1, 6] {
        population += cycles * growth;
        assert_eq!(population_after(&mut universe, cycles * cycle), population);
    }
}

/// Checks that a gun's old box repeats with its period, and that it gains exactly the cells of the ships named.
pub fn confirm_gun(mut universe: Universe, analysis: &Analysis) {
    let (period, area) = (analysis.period().unwrap(), universe.bounds().unwrap().unwrap());
    let ships: Vec<(Piece, u64)> = (analysis.emits().unwrap().iter())
        .map(|(apgcode, count)| {
            let empty = Universe::builder().rule(universe.rule().clone()).build().unwrap();
            (Piece::find(&empty, apgcode.parse().unwrap()).unwrap(), count)
        })
        .collect();
    let cycle = period * ships.iter().map(|(ship, _)| ship.0.len() as u64).product::<u64>();
    universe.advance(analysis.generations() + 1000 * cycle).unwrap();
    let inside = universe.cells_in(area).unwrap();
    universe.advance(period).unwrap();
    assert_eq!(universe.cells_in(area).unwrap(), inside);

    // A ship's population depends on its phase, so the gain is summed over every phase.
    let mut sum = || (0..cycle).map(|_| population_after(&mut universe, 1)).sum::<u64>();
    let (first, second) = (sum(), sum());
    let cells_in_a_cycle =
        |ship: &Piece| (0..cycle as i64).map(|time| ship.at(time).len() as u64).sum::<u64>();
    let per_period: u64 = ships.iter().map(|(ship, count)| count * cells_in_a_cycle(ship)).sum();
    assert_eq!(second - first, per_period * (cycle / period));
}
