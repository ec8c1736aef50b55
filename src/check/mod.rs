//! Holds an answer against the problem as it was given.
//!
//! Nothing here uses presolve, the grounder or the encoders, and only this module can make a
//! [`Solution`].

mod answer;
mod board;
mod built;
mod comparison;
mod dimacs;
pub(crate) mod flatzinc;
mod model;
mod proof;
pub(crate) mod relaxation;
mod solution;
pub(crate) mod source;

pub(crate) use answer::Sharding;
pub use answer::{Answer, Evidence, Outcome};
pub use board::{Fault, Faults, verify};
pub(crate) use board::{bytes_to_verify, verify_partial};
pub(crate) use built::check_built;
pub use dimacs::Dimacs;
pub(crate) use model::check_model;
#[cfg(test)]
pub(crate) use model::holds;
pub use proof::ProofFormat;
pub(crate) use proof::Propagator;
pub use relaxation::Relaxation;
pub use solution::Solution;
