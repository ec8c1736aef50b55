//! Model source to a syntax tree, with positions.
//!
//! Names are declared before use, so one pass parses, resolves names to numbers and checks types.

mod binders;
mod datum;
mod decimal;
mod expression;
pub(crate) mod flatzinc;
mod function;
mod global;
mod parser;
mod source;
mod statement;
mod token;
mod tree;
mod typing;
mod variable;

pub(crate) use datum::{Datum, Labelled, Written};
pub use decimal::Decimal;
pub(crate) use source::{Flaw, Located, Source, Span};
pub(crate) use statement::parse;
pub(crate) use tree::*;

/// How deep an expression may nest. Every pass over the tree recurses this far.
const NESTING: u8 = 64;

/// How many indices may be in scope at once: one for each bit of [`Expr::slots`].
pub(crate) const SLOTS: usize = u64::BITS as usize;
