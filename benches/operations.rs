//! The operations on whole patterns, at two sizes ten times apart.
//!
//! On the gun the time should hardly change, since it follows the distinct squares. On a soup, where no two squares
//! are equal, it should grow with the area. `PATTERN` in the environment names a file to time as well.

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use sparselife::{Combine, Engine, Pattern, Rect, Result, Symmetry, Universe};

fn operations(criterion: &mut Criterion, name: &str, size: &str, universe: &Universe) -> Result<()> {
    let (copy, shifted, glider) =
        (universe.clone(), universe.translated(1, 3)?, Pattern::named("glider")?.cells());
    let bounds = universe.bounds()?.expect("the pattern has cells");
    let half =
        Rect::new((bounds.left(), bounds.top()), (bounds.left().midpoint(bounds.right()), bounds.bottom()));

    let mut group = criterion.benchmark_group(name);
    group.sample_size(10);
    let mut measure = |operation: &str, run: &dyn Fn() -> Result<()>| {
        group.bench_function(BenchmarkId::new(operation, size), |bencher| {
            bencher.iter(|| run().expect("it fits"))
        });
    };
    measure("translated", &|| universe.translated(1, 3).map(drop));
    measure("transformed", &|| universe.transformed(Symmetry::RotateClockwise).map(drop));
    measure("cropped", &|| universe.cropped(half).map(drop));
    measure("combined", &|| universe.combined(&shifted, Combine::Xor).map(drop));
    measure("same_cells", &|| universe.same_cells(&copy).map(|same| assert!(same)));
    measure("count_matches", &|| universe.count_matches(&glider).map(drop));
    Ok(())
}

/// The envelope of the acorn, beside the single steps that it takes.
fn envelope(criterion: &mut Criterion) -> Result<()> {
    let acorn = Universe::from(Pattern::named("acorn")?.cells());
    let steps = || {
        let mut run = acorn.clone();
        (0..5206).try_for_each(|_| run.step())
    };
    criterion.bench_function("acorn/steps", |bencher| bencher.iter(|| steps().expect("it fits")));
    criterion
        .bench_function("acorn/envelope", |bencher| bencher.iter(|| acorn.envelope(5206).expect("it fits")));
    Ok(())
}

fn all_patterns(criterion: &mut Criterion) -> Result<()> {
    envelope(criterion)?;
    for generation in ["1e11", "1e12"] {
        let mut gun = Universe::from(Pattern::named("gosper-gun")?.cells());
        gun.advance_to(&generation.parse()?)?;
        operations(criterion, "gun as a tree", generation, &gun)?;
    }
    if let Some(path) = std::env::var_os("PATTERN") {
        operations(criterion, "file", &path.to_string_lossy(), &Universe::open(&path)?)?;
    }
    for (name, engine) in [("soup as a tree", Engine::HashLife), ("soup on tiles", Engine::Tiled)] {
        for height in [300, 3000] {
            let soup = Universe::builder().engine(engine).soup(3000, height, 0.3, 1)?;
            operations(criterion, name, &format!("3000x{height}"), &soup)?;
        }
    }
    Ok(())
}

fn all(criterion: &mut Criterion) {
    all_patterns(criterion).expect("the patterns can be made");
}

criterion_group!(benches, all);
criterion_main!(benches);
