//! Benchmarks of analysis.

fn main() {}
