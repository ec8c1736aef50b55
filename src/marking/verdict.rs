//! What marking a formula found.

use std::fmt;

use serde::Serialize;

use crate::board::{Numbering, Square};
use crate::present::Drawing;
use crate::registry::registry;
use crate::wording::counted;

registry! {
    /// How a formula's solutions compare with a problem's.
    pub enum Verdict, called "verdict" {
        /// They are the same.
        Right = "right",
        /// The formula has one that the problem lacks. It may also lack some.
        AllowsTooMuch = "allows-too-much",
        /// The formula lacks one of the problem's.
        ForbidsTooMuch = "forbids-too-much",
        /// No difference was found before the work was stopped.
        Unknown = "unknown",
    }
}

/// What [`mark`](super::mark) found. It is displayed as one line.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Marking {
    /// The verdict.
    pub verdict: Verdict,
    /// What shows that the formula is wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<Counterexample>,
    /// How far it is known that the formula allows nothing else: its solutions against the problem's clauses.
    pub soundness: Coverage,
    /// How far it is known that the formula forbids no solution: the problem's solutions against its clauses.
    pub completeness: Coverage,
    /// The other numbering of the squares, if a wrong formula is right in that one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub right_with: Option<Numbering>,
}

/// How far the solutions of one side were held against the clauses of the other.
#[derive(Debug, Clone, Copy, Default, Serialize)]
#[non_exhaustive]
pub struct Coverage {
    /// All the clauses.
    pub clauses: u64,
    /// Those that every solution is known to meet.
    pub confirmed: u64,
    /// The solutions that were held against the others, one by one.
    pub solutions: u64,
}

/// Values on which a formula and a problem disagree.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Counterexample {
    /// The formula's variables that are true, among those that stand for the problem's.
    pub variables: Vec<i32>,
    /// Their names.
    pub names: Vec<String>,
    /// Their squares, on a board.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub queens: Option<Vec<Square>>,
    /// If it is wrongly allowed, the first few reasons why it is no solution.
    pub faults: Vec<String>,
    /// If it is wrongly forbidden, each clause that it breaks, or else some that cannot then hold together.
    pub clauses: Vec<Blamed>,
    /// Its board, with what is at fault marked. It is empty if there is none.
    #[serde(skip)]
    pub drawing: Drawing,
}

/// A clause that forbids a solution.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Blamed {
    /// The line of the file on which it ends.
    pub line: usize,
    /// As in the file.
    pub literals: Vec<i32>,
    /// By the names of the problem's variables.
    pub text: String,
}

impl fmt::Display for Marking {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let so_far = |Coverage { clauses, confirmed, solutions }, whose: &str| {
            let tried = format!(", and {} passed the rest", counted(solutions, "solution"));
            format!(
                "{confirmed} of {whose} {clauses} clauses are confirmed{}",
                if solutions > 0 { &tried } else { "" }
            )
        };
        match self.verdict {
            Verdict::Right => return f.write_str("right: it has exactly the problem's solutions"),
            Verdict::AllowsTooMuch => f.write_str("wrong: it allows what is no solution")?,
            Verdict::ForbidsTooMuch => f.write_str("wrong: it forbids a solution")?,
            Verdict::Unknown => {
                let allows = match self.soundness {
                    Coverage { clauses, confirmed, .. } if confirmed == clauses => {
                        "it allows only solutions".to_owned()
                    }
                    open => format!("it may allow too much ({})", so_far(open, "the problem's")),
                };
                let forbids = match self.completeness {
                    Coverage { clauses, confirmed, .. } if confirmed == clauses => {
                        "it forbids no solution".to_owned()
                    }
                    open => format!("it may forbid a solution ({})", so_far(open, "its")),
                };
                write!(f, "unknown: {allows}; {forbids}")?
            }
        }
        self.right_with
            .iter()
            .try_for_each(|numbering| write!(f, "; it is right if its squares are numbered by {numbering}"))
    }
}
