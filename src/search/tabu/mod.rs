//! Tabu search over permutations.
