//! Moving, turning and combining sets of cells.
