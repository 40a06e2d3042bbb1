//! Reading and writing dense soups. Equal throughput at every size shows that time grows linearly.

use std::{hint::black_box, io, sync::LazyLock};

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use sparselife::{Format, Universe};

/// A square in which each cell is alive with even odds, as RLE: runs whose lengths halve in frequency.
fn soup(side: u64) -> Universe {
    let (mut text, mut state) = (String::from("x = 0, y = 0\n"), 1u64);
    for _ in 0..side {
        let mut left = side;
        for letter in ['b', 'o'].into_iter().cycle() {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let run = u64::from(state.leading_zeros() + 1).min(left);
            match run {
                0 => break,
                1 => {}
                _ => text += &run.to_string(),
            }
            text.push(letter);
            left -= run;
        }
        text.push('$');
    }
    (text + "!").parse().expect("the soup is valid RLE")
}

fn both_ways(criterion: &mut Criterion, format: Format, sides: &[u64]) {
    let mut group = criterion.benchmark_group(format.to_string());
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for &side in sides {
        let mut file = Vec::new();
        soup(side).write(&mut file, format).expect("the soup fits the format");
        // Writing starts from the engine that this format is read into.
        let universe = LazyLock::new(|| Universe::read(&file[..]).expect("the file was just written"));
        group.throughput(Throughput::BytesDecimal(file.len() as u64));
        group.bench_function(BenchmarkId::new("read", side), |bencher| {
            bencher.iter(|| Universe::read(black_box(&file[..])).expect("the file was just written"));
        });
        group.bench_function(BenchmarkId::new("write", side), |bencher| {
            let universe = &*universe;
            bencher.iter(|| universe.write(black_box(io::sink()), format).expect("it was written before"));
        });
    }
    group.finish();
}

fn formats(criterion: &mut Criterion) {
    // Files of 1, 10 and 100 MB.
    both_ways(criterion, Format::Rle, &[1150, 3630, 11_470]);
    both_ways(criterion, Format::Macrocell, &[1024, 4096]);
    for format in [Format::Plaintext, Format::Life105, Format::Life106, Format::Json, Format::Csv] {
        both_ways(criterion, format, &[1024]);
    }
}

criterion_group!(benches, formats);
criterion_main!(benches);
