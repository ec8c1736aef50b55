//! How a run ended, and what that rests on.

use std::fmt;

use super::{Relaxation, Solution};
use crate::error::Error;
use crate::registry::registry;

/// How a run ended.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Outcome {
    /// A solution of a problem with no objective, or one that meets the bound of an export or a gap.
    Solved(Solution),
    /// A solution that no other beats.
    Optimal(Solution),
    /// There is no solution.
    Infeasible,
    /// A limit was reached or an incomplete method gave up; this is the best solution so far.
    Unknown(Option<Solution>),
    /// This [`Shard`](crate::search::Shard) holds no solution, though another may.
    Exhausted,
}

registry! {
    /// What an outcome rests on.
    pub enum Evidence, called "evidence" {
        /// The checker confirmed it.
        Checked = "checked",
        /// A proof that was checked.
        Proof = "proof",
        /// The word of an embedded solver.
        Solver = "solver",
        /// The word of an outside solver.
        Claimed = "claimed",
    }
}

/// An outcome, with who reached it and what it rests on.
#[derive(Debug, Clone)]
pub struct Answer {
    pub(crate) outcome: Outcome,
    pub(crate) solver: String,
    pub(crate) evidence: Evidence,
    pub(crate) reason: Option<String>,
    pub(crate) bound: Option<i64>,
    pub(crate) relaxation: Option<Box<Relaxation>>,
    pub(crate) sharding: Option<Sharding>,
}

/// Which shard was searched, and the options that decide where a job is cut.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sharding {
    pub index: u32,
    pub count: u32,
    pub up_to_symmetry: bool,
    pub presolve: bool,
}

impl Outcome {
    /// For a solution that needs no improving.
    pub(crate) fn finished(solution: Solution) -> Self {
        if solution.objective().is_some() { Self::Optimal(solution) } else { Self::Solved(solution) }
    }

    /// The `status` in JSON.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Solved(_) => "solved",
            Self::Optimal(_) => "optimal",
            Self::Infeasible => "infeasible",
            Self::Unknown(_) => "unknown",
            Self::Exhausted => "exhausted",
        }
    }
}

impl Answer {
    /// The solver's name where there was no need for one.
    pub(crate) const PRESOLVE: &str = "presolve";

    pub(crate) fn refuted(contradiction: impl fmt::Display) -> Self {
        Self::new(Outcome::Infeasible, Self::PRESOLVE, Evidence::Solver).because(contradiction)
    }

    /// `word` is the evidence for what the checker cannot confirm. A proof of an optimum stands even where it can.
    pub(crate) fn new(outcome: Outcome, solver: impl fmt::Display, word: Evidence) -> Self {
        let evidence = match &outcome {
            Outcome::Solved(_) => Evidence::Checked,
            Outcome::Optimal(solution) if solution.fills_its_board() && word != Evidence::Proof => {
                Evidence::Checked
            }
            _ => word,
        };
        Self {
            outcome,
            solver: solver.to_string(),
            evidence,
            reason: None,
            bound: None,
            relaxation: None,
            sharding: None,
        }
    }

    /// A solution of which nothing more is known.
    pub(crate) fn found(solution: Solution, solver: impl fmt::Display, word: Evidence) -> Self {
        match solution.objective() {
            None => Self::new(Outcome::Solved(solution), solver, word),
            Some(_) if solution.fills_its_board() => Self::new(Outcome::Optimal(solution), solver, word),
            Some(_) => Self::new(Outcome::Unknown(Some(solution)), solver, word)
                .because("it was not shown to be optimal"),
        }
    }

    pub(crate) fn because(self, reason: impl fmt::Display) -> Self {
        Self { reason: Some(reason.to_string()), ..self }
    }

    /// What is left of it if the search took an `assumption` for granted: its solution, and no verdict.
    pub(crate) fn despite(self, assumption: Option<&str>) -> Self {
        let Some(assumption) = assumption else { return self };
        let (best, claim) = match self.outcome {
            Outcome::Optimal(best) => (Some(best), "there is no better solution"),
            Outcome::Infeasible => (None, "there is no solution"),
            Outcome::Exhausted => (None, "there are no more solutions"),
            Outcome::Solved(_) | Outcome::Unknown(_) => return Self { bound: None, ..self },
        };
        let unknown = Self { outcome: Outcome::Unknown(best), bound: None, ..self };
        unknown.because(format!("{claim}, but {assumption}"))
    }

    /// How the run ended.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// The solution, or the best one so far.
    pub fn solution(&self) -> Option<&Solution> {
        match &self.outcome {
            Outcome::Solved(solution) | Outcome::Optimal(solution) => Some(solution),
            Outcome::Unknown(best) => best.as_ref(),
            Outcome::Infeasible | Outcome::Exhausted => None,
        }
    }

    /// A value that no solution's objective beats, where one was proved before the search ended
    /// without a verdict, or within its [gap](crate::Options::gap).
    pub fn bound(&self) -> Option<i64> {
        self.bound.filter(|_| matches!(self.outcome, Outcome::Unknown(_) | Outcome::Solved(_)))
    }

    /// The fractional values, if this answers an export of the LP relaxation.
    pub fn relaxation(&self) -> Option<&Relaxation> {
        self.relaxation.as_deref()
    }

    /// The method that reached the outcome, which under [`Solver::Auto`](crate::Solver::Auto) varies.
    pub fn solver(&self) -> &str {
        &self.solver
    }

    /// What the outcome rests on.
    pub fn evidence(&self) -> Evidence {
        self.evidence
    }

    /// Why the outcome is unknown, a plain reason for having no solution, or the construction used.
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }
}

impl Error {
    /// The answer that was reached all the same, such as when its proof could not be written.
    pub fn answer(&self) -> Option<&Answer> {
        self.partial_result()
    }
}
