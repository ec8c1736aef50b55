//! `queenc decode`

use std::path::{Path, PathBuf};

use clap::Args;
use queenc::board::Notation;
use queenc::check::{Dimacs, ProofFormat};
use queenc::{Control, Outcome, Result};

use crate::cli::args::OutputArgs;
use crate::cli::show::Presenter;
use crate::cli::{Exit, session};

/// Read an outside solver's answer to an export, and check it
///
/// It reads SAT, MaxSAT and pseudo-Boolean solvers, a PySAT model, CBC, CPLEX, GLPK, Gurobi, HiGHS,
/// lp_solve and SCIP.
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  cadical queens.cnf | queenc decode queens.cnf -
  cadical corner.cnf corner.drat | queenc decode corner.cnf - --proof corner.drat
  cbc queens.lp solve solution answer.sol && queenc decode queens.lp answer.sol")]
pub(in crate::cli) struct Decode {
    /// The file that `export` wrote
    exported: PathBuf,
    /// What the solver printed or saved, or its proof as .drat or .lrat; - is standard input
    answer: PathBuf,
    /// Check "no solution" against the solver's DRAT or LRAT proof
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
}

impl Decode {
    pub fn run(self) -> Result<Exit> {
        session::exit_on_interrupt();
        let proved = |proof: &Path, solver: &str| {
            Dimacs::read(&self.exported)?.decode_proof(proof, solver, &Control::new())
        };
        let (loaded, answer) = match ProofFormat::of_path(&self.answer) {
            Some(_) => proved(&self.answer, "an outside solver")?,
            None => match (queenc::backend::decode_files(&self.exported, &self.answer)?, &self.proof) {
                ((_, answer), Some(proof)) if matches!(answer.outcome(), Outcome::Infeasible) => {
                    proved(proof, answer.solver())?
                }
                (decoded, _) => decoded,
            },
        };
        let inputs = Vec::from_iter([&*self.exported, &self.answer].into_iter().chain(self.proof.as_deref()));
        Presenter::new(loaded, Notation::Pair, &self.output, &inputs)?.conclude(&answer)
    }
}
