//! Benchmarks of formats.

fn main() {}
