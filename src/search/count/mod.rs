//! Counting the solutions of a board.
