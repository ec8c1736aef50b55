//! The modelling language's front end: a syntax tree and its data to a model.

mod builtin;
pub(crate) mod chart;
mod data;
mod eval;
mod ground;
mod instance;
mod names;
mod program;
mod symmetry;

pub use crate::check::source::Broken;
pub use crate::syntax::{Decimal, Field, Scale};
pub use data::Data;
pub use instance::Instance;
pub use program::Program;

#[cfg(test)]
mod tests;
