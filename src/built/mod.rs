//! Models built in code: the front end of library users.
//!
//! Its handles know their model, which those of `crate::model` need not. Expressions are kept as they were
//! written, for the checker, and go through the expression builder only when the model is compiled.

mod condition;
mod expr;
mod ground;
mod handle;
mod model;
mod operators;
mod shape;
#[cfg(test)]
mod tests;
pub(crate) mod tree;

pub use condition::Condition;
pub use expr::Expr;
pub(crate) use handle::Owner;
pub use handle::{Int, Lit, Operand};
pub use model::Model;
pub(crate) use model::instances;
pub use shape::Shape;
