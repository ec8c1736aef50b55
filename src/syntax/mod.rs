//! Model source to a syntax tree, with positions.
//!
//! Names are declared before use, so one pass parses, resolves names to numbers and checks types. The pass runs
//! once on the source alone, and again with the data, which tells what is a decimal and what is a name.

mod align;
mod binders;
mod datum;
mod decimal;
mod expression;
pub(crate) mod flatzinc;
mod function;
mod given;
mod global;
mod goal;
mod listing;
mod parser;
mod scale;
mod source;
mod statement;
mod token;
mod tree;
mod typing;
mod unit;
mod variable;

pub(crate) use datum::{Datum, Labelled, Written};
pub use decimal::Decimal;
pub use scale::Scale;
pub(crate) use source::{Flaw, Located, Source, Span};
pub(crate) use statement::{parse, parse_with};
pub(crate) use tree::*;
pub use unit::Field;
pub(crate) use unit::{Names, Sort, Unit, named, spelled};

/// How deep an expression may nest. Every pass over the tree recurses this far.
const NESTING: u8 = 64;

/// How many indices may be in scope at once: one for each bit of [`Expr::slots`].
pub(crate) const SLOTS: usize = u64::BITS as usize;
