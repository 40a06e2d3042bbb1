//! Verdicts by brute force: keep every generation, and compare them all.

use std::collections::{BTreeMap, HashSet};

use sparselife::{Analysis, Cell, CellSet, Symmetry, Universe};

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

fn proper_divisors(number: u64) -> impl Iterator<Item = u64> {
    (1..number).filter(move |&divisor| number.is_multiple_of(divisor))
}

/// The cycle of the object with this apgcode, in the rule of `board`.
fn piece_of(board: &Universe, apgcode: &str) -> Piece {
    let empty = Universe::builder().rule(board.rule().clone()).build().unwrap();
    Piece::find(&empty, apgcode.parse().unwrap()).unwrap()
}

/// How often `piece` lies on `board`, in any phase and orientation, with no other live cell touching it.
fn occurrences(board: &CellSet, piece: &Piece) -> u64 {
    let turned =
        |phase: &CellSet| Symmetry::ALL.map(|turn| phase.transformed(turn).unwrap().normalized().unwrap());
    let shapes: HashSet<CellSet> = piece.0.iter().flat_map(turned).collect();
    let count = |shape: &CellSet| {
        let (first, around) =
            (shape.iter().min().unwrap(), |(x, y)| (0..9).map(move |i| (x + i % 3 - 1, y + i / 3 - 1)));
        let area: Vec<(Cell, bool)> =
            shape.iter().flat_map(around).map(|cell| (cell, shape.contains(cell))).collect();
        let is_at = |at: &Cell| {
            area.iter()
                .all(|&((x, y), alive)| board.contains((x + at.0 - first.0, y + at.1 - first.1)) == alive)
        };
        board.iter().filter(is_at).count() as u64
    };
    shapes.iter().map(count).sum()
}

/// Checks that the objects which a verdict leaves and emits turn up on the real board, at three times.
fn confirm_trails(mut universe: Universe, analysis: &Analysis) {
    let period = analysis.period().unwrap();
    // Oscillators in the debris have periods of their own, which divide 840.
    let periods = (1..).find(|periods| (periods * period).is_multiple_of(840)).unwrap();
    universe.advance(analysis.generations()).unwrap();
    let boards = [(); 3].map(|()| universe.advance(periods * period).map(|()| cells(&universe)).unwrap());
    let (mut least, mut most) = (0, 0);
    for (apgcode, count) in analysis.leaves().into_iter().chain(analysis.emits()).flatten() {
        let piece = piece_of(&universe, apgcode);
        // One object may look like a part of another, so there may seem to be more. Their cells settle that.
        let seen = boards.each_ref().map(|board| occurrences(board, &piece));
        assert!(seen.windows(2).all(|pair| pair[1] >= pair[0] + periods * count), "{apgcode}: {seen:?}");
        let sizes = || piece.0.iter().map(|phase| count * phase.len() as u64);
        (least, most) = (least + sizes().min().unwrap(), most + sizes().max().unwrap());
    }
    let gain = (boards[2].len() - boards[1].len()) as u64 / periods;
    assert!(analysis.emits().is_none() || (least..=most).contains(&gain), "{gain} cells a period");
}

/// Checks that some cells move by `(dx, dy)` in each `period`, and do not come back in any divisor of it.
fn confirm_least_period(universe: &Universe, period: u64, (dx, dy): Cell) {
    let after = |generations| {
        let mut later = universe.clone();
        later.advance(generations).unwrap();
        later
    };
    let mut moving = cells(universe);
    for laps in [1, 2, 100] {
        let later = after(laps as u64 * period);
        moving.retain(|(x, y)| later.get((x + laps * dx, y + laps * dy)));
    }
    assert!(!moving.is_empty(), "nothing moves by ({dx}, {dy})");
    for divisor in proper_divisors(period) {
        let (parts, later) = ((period / divisor) as i64, after(divisor));
        let is_back = moving.iter().all(|(x, y)| later.get((x + dx / parts, y + dy / parts)));
        let is_whole = dx % parts == 0 && dy % parts == 0;
        let has_its_background = later.background_is_alive() == universe.background_is_alive();
        assert!(!(is_back && is_whole && has_its_background), "{divisor} would do for {period}");
    }
}

/// Checks the period of each front, and that no divisor would do for the whole one.
fn confirm_periods(mut universe: Universe, analysis: &Analysis) {
    universe.advance(analysis.generations()).unwrap();
    for front in analysis.fronts() {
        confirm_least_period(&universe, front.period(), front.displacement());
    }
    let period = analysis.period().unwrap();
    let counts = || analysis.leaves().into_iter().chain(analysis.emits()).flatten().map(|(_, count)| count);
    for divisor in proper_divisors(period).filter(|_| analysis.emits().is_some()) {
        let suits_the_fronts = analysis.fronts().iter().all(|front| divisor.is_multiple_of(front.period()));
        let is_whole = counts().chain(analysis.growth()).all(|count| count.is_multiple_of(period / divisor));
        assert!(!(suits_the_fronts && is_whole), "{divisor} would do for {period}");
    }
}

/// Whether `cells` of the grid of `board`, which may lie across its seams, have this period when they are alone.
fn has_period(board: &Universe, cells: &CellSet, period: u64) -> bool {
    let mut alone = Universe::builder().rule(board.rule().clone()).build_from(cells).unwrap();
    alone.set_generation(&board.generation()).unwrap();
    cycle(alone) == (0, period)
}

/// Checks that the objects of a verdict are its census, and together the board at the lifespan, and that each has
/// its period and displacement.
pub fn confirm_objects(mut universe: Universe, analysis: &Analysis) {
    let Some(census) = analysis.census() else { return assert_eq!(analysis.objects(), None) };
    universe.advance(analysis.lifespan().unwrap_or(0)).unwrap();
    let (objects, mut counts) = (analysis.objects().unwrap(), BTreeMap::new());
    let mut plane = universe.clone();
    plane.set_rule(universe.rule().with_grid(0, 0, sparselife::Edges::Open).unwrap()).unwrap();
    for object in &objects {
        *counts.entry(object.apgcode()).or_insert(0) += 1;
        assert_eq!(object.name(), census.name(object.apgcode()));
        let (area, spelled) = (object.cells().bounds().unwrap(), piece_of(&plane, object.apgcode()));
        if universe
            .rule()
            .area()
            .is_some_and(|grid| grid.intersection(area.expanded(2).unwrap()) != area.expanded(2).ok())
        {
            assert!(has_period(&universe, object.cells(), object.period()), "{object:?}");
            assert!(spelled.0.len() as u64 == object.period());
            assert!(spelled.0.iter().any(|phase| phase.len() == object.cells().len()));
            continue;
        }
        let piece = Piece::find(&plane, object.cells().clone()).unwrap();
        assert_eq!((piece.0.len() as u64, piece.1), (object.period(), object.displacement()));
        // On a hexagonal grid, a code may spell the object in another orientation than the eight of the square.
        assert!(
            occurrences(object.cells(), &spelled) > 0 || plane.rule().to_string().ends_with('H'),
            "{object:?}"
        );
    }
    assert_eq!(counts, census.iter().collect());
    let all: Vec<Cell> = objects.iter().flat_map(|object| object.cells()).collect();
    assert_eq!((all.len(), &all.into_iter().collect()), (cells(&universe).len(), &cells(&universe)));
    assert!(objects.iter().map(|object| object.cells().iter().map(|(x, y)| (y, x)).min()).is_sorted());
}

/// Checks all that is said of linear growth: its objects, its periods, and its cells over thousands of periods.
pub fn confirm_growth(mut universe: Universe, analysis: &Analysis) {
    confirm_trails(universe.clone(), analysis);
    confirm_periods(universe.clone(), analysis);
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

/// Checks that a gun's old box repeats with its period and no divisor of it, and that it gains the ships named.
pub fn confirm_gun(mut universe: Universe, analysis: &Analysis) {
    confirm_trails(universe.clone(), analysis);
    let (period, area) = (analysis.period().unwrap(), universe.bounds().unwrap().unwrap());
    let ships: Vec<(Piece, u64)> = analysis
        .emits()
        .unwrap()
        .iter()
        .map(|(apgcode, count)| (piece_of(&universe, apgcode), count))
        .collect();
    let cycle = period * ships.iter().map(|(ship, _)| ship.0.len() as u64).product::<u64>();
    universe.advance(analysis.generations() + 1000 * cycle).unwrap();
    let inside = universe.cells_in(area).unwrap();
    confirm_least_period(&universe, period, (0, 0));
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
