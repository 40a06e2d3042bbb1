//! Pattern files: a module for each format.
