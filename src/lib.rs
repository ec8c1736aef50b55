//! A constraint-model compiler for N-queens and its relatives.
//!
//! ```text
//! problem ─▶ model ─decompose, simplify─▶ CNF, integer program or engine ─▶ solver, or a file
//!    ▲                                                                        │
//!    └───────────────────────── check ◀── decode ◀────────────────────────────┘
//! ```
//!
//! There are four ways to say what is asked:
//!
//! - a [`Problem`] is a board with pinned queens, blocked squares and excluded diagonals;
//! - an [`Instance`] is a [`Program`] in the modelling language, with its [`Data`];
//! - a [`Model`] is built in code, from variables, [`Expr`]essions on them and [`Condition`]s;
//! - [`FlatZinc`] is what MiniZinc compiles a model to.
//!
//! Each can be given to [`solve`], [`for_each_solution`], [`count`], [`explain`] and
//! [`solve_with_proof`] with [`Options`], or written for another solver by an [`Export`]. A
//! [`Solution`] can only come from the checker, so every one has been held against its problem.
//!
//! ```
//! use queenc::{Options, Problem, Solver, Square};
//!
//! let pins = [Square::parse("b4", 8)?, Square::parse("d5", 8)?];
//! let problem = Problem::new(8)?.with_pins(pins)?;
//! let answer = queenc::solve(&problem, &Options::new().solver(Solver::Cadical))?;
//! let solution = answer.solution().expect("Nauck's puzzle has two solutions");
//! assert!(solution.queens().any(|queen| queen == pins[0]));
//! # Ok::<(), queenc::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | read files, with notes on how they were taken | [`format::Reader`] |
//! | feed a solver of your own | [`Export::for_each_clause`], [`Export::clauses`], [`Export::solution`] |
//! | try an encoding of your own | [`Encoding::custom_amo`] |
//! | measure encodings and solvers | the module `compare` |
//! | read why there is no solution | [`explanation`] |
//! | mark somebody's formula | [`marking`] |
//! | spread a search over machines | [`Options::shard`], [`present::merge`] |
//! | draw, serialise or check a result | [`present`] |
//! | hear of progress, or stop the work | [`Control`] |
//! | find an error's place, and what would mend it | [`Error::location`], [`Error::hint`] |
//!
//! | Cargo feature | Default | Gives |
//! |---|---|---|
//! | `os` | yes | threads, outside solvers, temporary files for proofs, and asking the system for memory |
//! | `cadical` | yes | CaDiCaL, which needs a C++ compiler, and `os`. Without it, varisat takes its place |
//! | `compare` | yes | the module `compare`, and `cadical` |
//! | `cli` | yes | the command line, which uses nothing but this interface, and `compare` |
//! | `highs` | no | HiGHS, which needs cmake and libclang |
//!
//! With none of them the library runs as WebAssembly.

// In the order that data flows. Each module uses only those above it, which tests/layers.rs checks.
mod wording;

pub mod error;

mod limits;

pub mod control;
mod os;
mod pages;
mod registry;
mod text;

pub mod board;
mod model;
mod syntax;

pub mod built;

pub mod check;
pub mod read;

mod front_end;

pub mod flatzinc;
pub mod lang;
mod queens;

mod simplify;

mod compile;

pub mod encode;
mod lower;

mod engine;

pub mod format;

pub mod backend;
pub mod search;

mod solve;

pub mod explanation;

pub mod generate;

pub mod present;

pub mod marking;

#[cfg(feature = "compare")]
pub mod compare;

pub use backend::decode;
pub use board::{Problem, Square};
pub use built::{Condition, Expr, Int, Lit, Model};
pub use check::{Answer, Evidence, Outcome, Solution, verify};
pub use compile::{Loaded, Subject};
pub use control::Control;
pub use encode::{Amo, AmoClauses, Encoding};
pub use error::{Error, ErrorKind, Result};
pub use flatzinc::FlatZinc;
pub use format::export::{Export, Format};
pub use lang::{Data, Instance, Program};
#[cfg(feature = "os")]
pub use os::process;
pub use solve::*;
