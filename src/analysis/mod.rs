//! What a pattern is: cycles, lifespans, apgcodes and the census.
