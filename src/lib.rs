//! A constraint-model compiler for N-queens and its relatives.

mod control;
mod error;
mod limits;
mod pages;
mod registry;

mod board;
mod model;
mod syntax;

mod check;

mod lang;
mod queens;

mod encode;
mod lower;

mod format;

mod search;

pub use board::{Diagonal, Placement, Problem, Square};
pub use check::{Fault, Faults, Solution, verify};
pub use control::Control;
pub use encode::{Amo, Card, Encoding, IntEncoding, Pb, Size};
pub use error::{Error, ErrorKind, Result};
pub use lang::{Data, Instance, Program};
pub use model::{Int, Lit, Model, Operand, Relation};
pub use queens::Numbering;
