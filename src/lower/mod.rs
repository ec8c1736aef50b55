//! A model to CNF or to an integer program, with the map back.

mod cnf;
mod equality;
mod integer;
mod layout;
mod objective;
mod program;

pub(crate) use cnf::{Cnf, Lowering};
pub(crate) use integer::Integer;
pub(crate) use layout::Layout;
pub(crate) use objective::Cost;
pub(crate) use program::Program;
