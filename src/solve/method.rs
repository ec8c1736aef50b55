//! The kinds of solver. Every task matches on these, so a new solver of a known kind is one arm here.

use super::Solver;
use crate::backend::{IlpBackend, OutsideSolver, SatBackend, varisat};
use crate::check::Evidence;

#[derive(Debug, Clone)]
pub(crate) enum Method {
    /// The cheap methods in turn on a board, and then a portfolio.
    Auto,
    Direct(Direct),
    /// Search for an exact cover.
    Backtrack,
    Sat(&'static SatBackend),
    /// Lazy clause generation.
    Lcg,
    Ilp(&'static IlpBackend),
    Outside(OutsideSolver),
    /// A solver that this build lacks. [`Options::started`](super::Options::started) refuses it.
    #[cfg_attr(
        all(feature = "cadical", feature = "highs"),
        expect(dead_code, reason = "this build lacks none")
    )]
    Missing(Solver),
}

/// The incomplete methods, which work on the board itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direct {
    Construct,
    MinConflicts,
    Tabu,
}

impl From<Solver> for Method {
    fn from(solver: Solver) -> Self {
        match solver {
            Solver::Auto => Self::Auto,
            #[cfg(feature = "cadical")]
            Solver::Cadical => Self::Sat(&crate::backend::cadical::BACKEND),
            #[cfg(not(feature = "cadical"))]
            Solver::Cadical => Self::Missing(solver),
            Solver::Varisat => Self::Sat(&varisat::BACKEND),
            Solver::Microlp => Self::Ilp(&IlpBackend::MICROLP),
            #[cfg(feature = "highs")]
            Solver::Highs => Self::Ilp(&IlpBackend::HIGHS),
            #[cfg(not(feature = "highs"))]
            Solver::Highs => Self::Missing(solver),
            Solver::Construct => Self::Direct(Direct::Construct),
            Solver::MinConflicts => Self::Direct(Direct::MinConflicts),
            Solver::Tabu => Self::Direct(Direct::Tabu),
            Solver::Backtrack => Self::Backtrack,
            Solver::Lcg => Self::Lcg,
        }
    }
}

impl Method {
    pub fn name(&self) -> &str {
        match self {
            Self::Auto => Solver::Auto.name(),
            Self::Direct(Direct::Construct) => Solver::Construct.name(),
            Self::Direct(Direct::MinConflicts) => Solver::MinConflicts.name(),
            Self::Direct(Direct::Tabu) => Solver::Tabu.name(),
            Self::Backtrack => Solver::Backtrack.name(),
            Self::Lcg => Solver::Lcg.name(),
            Self::Sat(backend) => backend.name,
            Self::Ilp(backend) => backend.name,
            Self::Outside(program) => program.name(),
            Self::Missing(solver) => solver.name(),
        }
    }

    /// What its verdicts rest on, where the checker cannot confirm them.
    pub fn evidence(&self) -> Evidence {
        if let Self::Outside(program) = self { program.evidence() } else { Evidence::Solver }
    }
}
