//! The main engine: a model, with its global constraints, in the solver of the crate `lcg`.

mod cores;
mod descent;
mod dives;
mod exclusions;
mod functions;
mod globals;
mod integers;
mod lowering;
mod optimizer;
mod question;
pub(crate) mod relaxation;
mod sums;
#[cfg(test)]
mod tests;

pub(crate) use lowering::{Lowering, TAKES};
pub(crate) use optimizer::{Focus, Optimizer};
pub(crate) use question::{Answer, Question};
