//! Searches over small patterns, beside the 64×64 bitboard that people write for them.
//!
//! Each workload tries an eater at 256 places around a Herschel. The bitboard is a torus, so it is right only while a
//! pattern keeps clear of itself. It gets vector instructions from `RUSTFLAGS='-C target-cpu=native'` alone.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use sparselife::{CellSet, Pattern, Result, Symmetry, Universe};

#[derive(Clone, Copy)]
struct Bitboard([u64; 64]);

impl Bitboard {
    fn new(cells: impl Iterator<Item = (i64, i64)>) -> Self {
        let mut rows = [0; 64];
        cells.for_each(|(x, y)| rows[y.rem_euclid(64) as usize] |= 1 << x.rem_euclid(64));
        Self(rows)
    }

    fn step(&mut self) {
        // Each row's sums of three cells across, as a low and a high bit, between copies of the last row's and the first's.
        let (mut low, mut high) = ([0; 66], [0; 66]);
        for y in 0..64 {
            let (west, middle, east) = (self.0[y].rotate_left(1), self.0[y], self.0[y].rotate_right(1));
            (low[y + 1], high[y + 1]) = (west ^ middle ^ east, west & east | middle & (west | east));
        }
        (low[0], high[0], low[65], high[65]) = (low[64], high[64], low[1], high[1]);
        let odd = |sums: &[u64]| sums[0] ^ sums[1] ^ sums[2];
        let most = |sums: &[u64]| sums[0] & sums[2] | sums[1] & (sums[0] | sums[2]);
        for y in 0..64 {
            let (low, high) = (&low[y..y + 3], &high[y..y + 3]);
            let (ones, twos) = (odd(low), most(low) ^ odd(high));
            let fours = most(high) ^ most(low) & odd(high);
            self.0[y] = ones & twos & !fours | self.0[y] & !ones & !twos & fours;
        }
    }

    /// Whether the board equals `object` within `area`.
    fn shows(&self, [object, area]: &[Self; 2]) -> bool {
        (0..64).map(|y| (self.0[y] ^ object.0[y]) & area.0[y]).fold(0, |any, row| any | row) == 0
    }
}

struct Case {
    start: CellSet,
    eater: CellSet,
    board: Bitboard,
    /// The eater, and the eater with its border.
    masks: [Bitboard; 2],
}

fn cases() -> Result<Vec<Case>> {
    let (herschel, eater) = (Pattern::named("herschel")?.cells(), Pattern::named("eater")?.cells());
    let case = |i: i64| {
        let eater = eater.translated(i % 16 + 4, i / 16 - 8)?;
        let around = eater.iter().flat_map(|(x, y)| (0..9).map(move |n| (x + n % 3 - 1, y + n / 3 - 1)));
        let (start, masks) = (&herschel | &eater, [Bitboard::new(eater.iter()), Bitboard::new(around)]);
        Ok(Case { board: Bitboard::new(start.iter()), start, eater, masks })
    };
    (0..256).map(case).collect()
}

/// 100 generations, with a look for the eater after each `generations` of them.
fn looks(criterion: &mut Criterion) {
    let cases = cases().expect("the patterns are built in");
    for (name, generations) in [("step and look", 1), ("advance 100 and look", 100)] {
        let on_bitboard = |case: &Case| {
            let mut board = case.board;
            let mut look = || {
                (0..generations).for_each(|_| board.step());
                board.shows(&case.masks)
            };
            (0..100 / generations).filter(|_| look()).count()
        };
        let on_universe = |case: &Case| {
            let mut universe = Universe::from(&case.start);
            let mut look = || universe.advance(generations).is_ok() && universe.has_object(&case.eater);
            (0..100 / generations).filter(|_| look()).count()
        };
        assert!(cases.iter().all(|case| on_bitboard(case) == on_universe(case)));
        let mut group = criterion.benchmark_group(name);
        group.bench_function("bitboard", |b| {
            b.iter(|| black_box(&cases).iter().map(on_bitboard).sum::<usize>())
        });
        group.bench_function("Universe", |b| {
            b.iter(|| black_box(&cases).iter().map(on_universe).sum::<usize>())
        });
    }
}

/// 100 single steps of a pattern that grows and sends out gliders, from later and later generations, and in other rules.
fn growth(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("100 steps");
    let mut measure = |id: BenchmarkId, start: Universe| {
        group.bench_function(id, |b| {
            b.iter(|| {
                let mut universe = start.clone();
                (0..100).try_for_each(|_| universe.step()).expect("it fits");
                universe
            })
        });
    };
    let mut acorn = Universe::from(Pattern::named("acorn").expect("it is built in").cells());
    for generation in [0, 200, 400, 800, 1600, 3200] {
        acorn.advance_to(&generation.into()).expect("it fits");
        measure(BenchmarkId::new("acorn from", generation), acorn.to_cell_set().expect("it fits").into());
    }
    for rule in ["B3/S23", "B36/S23", "B3/S2-i34q"] {
        let builder = Universe::builder().rule(rule.parse().expect("it is a rule"));
        measure(BenchmarkId::new("16x16 soup", rule), builder.soup(16, 16, 0.5, 1).expect("it fits"));
    }
}

fn verdicts(criterion: &mut Criterion) {
    let starts = || -> Result<[(&str, CellSet); 2]> {
        let glider = Pattern::named("glider")?.cells().translated(-10, -10)?;
        let others =
            glider.transformed(Symmetry::Rotate180)? | glider.transformed(Symmetry::FlipLeftRight)?;
        Ok([
            ("three gliders", others | glider.translated(1, 0)?),
            ("eater", Pattern::named("eater")?.cells()),
        ])
    };
    for (name, start) in starts().expect("the patterns are built in") {
        criterion.bench_function(&format!("analyze/{name}"), |b| b.iter(|| Universe::from(&start).analyze()));
    }
}

criterion_group!(benches, looks, growth, verdicts);
criterion_main!(benches);
