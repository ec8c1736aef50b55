//! Writes boards and problems.
