//! A model to CNF or to an integer program, with the map back.

mod addend;
mod cnf;
mod cycle;
mod domains;
mod groups;
mod integer;
mod layout;
mod linear;
mod linearize;
mod lowering;
mod objective;
mod precision;
mod program;
mod survey;
#[cfg(test)]
mod tests;
mod views;

pub(crate) use addend::Addend;
pub(crate) use cnf::{Cnf, Destination};
pub(crate) use cycle::cuts;
pub(crate) use domains::Domains;
pub(crate) use groups::Groups;
pub(crate) use integer::Integer;
pub(crate) use layout::Layout;
pub(crate) use lowering::Lowering;
pub(crate) use objective::Cost;
pub(crate) use precision::{require_exportable, require_trustworthy};
pub(crate) use program::{Program, Row};
pub(crate) use survey::Mix;
#[cfg(test)]
pub(crate) use tests::assignments;
