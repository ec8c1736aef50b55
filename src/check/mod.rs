//! Holds an answer against the problem as it was given.
//!
//! Nothing here uses presolve, the grounder or the encoders, and only this module can make a
//! [`Solution`].

mod board;
mod model;
mod solution;
pub(crate) mod source;

pub(crate) use board::verify_partial;
pub use board::{Fault, Faults, verify};
pub(crate) use model::check_model;
pub use solution::Solution;
