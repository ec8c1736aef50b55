//! The modelling language's front end: a syntax tree and its data to a model.

mod builtin;
mod data;
mod eval;
mod ground;
mod instance;
mod program;
mod symmetry;

pub use crate::syntax::Decimal;
pub use data::Data;
pub use instance::Instance;
pub use program::Program;

#[cfg(test)]
mod tests;
