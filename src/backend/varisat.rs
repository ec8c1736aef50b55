//! varisat.

use std::io::{self, Write};

use varisat::{ExtendFormula, ProofFormat};

use super::{SatBackend, SatSolver, Setup, Verdict};
use crate::control::Control;
use crate::encode::{Formula, Size, Tuning};
use crate::error::{Error, Result};
use crate::model::Lit;

pub(crate) const BACKEND: SatBackend = SatBackend {
    name: "varisat",
    start: |setup, control| Ok(Box::new(Varisat::new(setup, control))),
    memory,
    tuning: Tuning::Varisat,
    start_resumable: None,
};

fn memory(size: Size) -> Result<u64> {
    let most = varisat::Var::max_count() as u64 / 2;
    if size.variables > most {
        return Err(Error::too_large(format!("varisat takes at most {most} variables")));
    }
    Ok(260 * size.variables + 16 * size.clauses + 4 * size.literals)
}

struct Varisat {
    solver: varisat::Solver<'static>,
    variables: u32,
    /// Which of the first so many variables are negated.
    negated: Vec<bool>,
    has_assumptions: bool,
    buffer: Vec<varisat::Lit>,
    control: Control,
}

/// varisat cannot be interrupted, but it gives up when it cannot write its proof. So it always
/// writes one, to a writer that fails once the control is due.
struct UntilDue<W> {
    out: W,
    control: Control,
}

impl<W: Write> Write for UntilDue<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.control.is_due() { Err(io::Error::other("stopped")) } else { self.out.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

impl Varisat {
    fn new(mut setup: Setup, control: &Control) -> Self {
        let mut solver = varisat::Solver::new();
        match setup.proof.take() {
            Some(out) => solver.write_proof(UntilDue { out, control: control.clone() }, ProofFormat::Drat),
            None => solver
                .write_proof(UntilDue { out: io::sink(), control: control.clone() }, ProofFormat::Varisat),
        }
        let (negated, buffer, control) = (Vec::new(), Vec::new(), control.clone());
        let mut varisat =
            Self { solver, variables: setup.own, negated, has_assumptions: false, buffer, control };
        if !setup.greedy.is_empty() {
            varisat.start_greedily(&setup);
        }
        varisat
    }

    /// varisat starts by making false the variable that it met last. So the greedy literals are
    /// negated, and introduced last to first by clauses that say nothing.
    fn start_greedily(&mut self, setup: &Setup) {
        self.negated = vec![false; setup.own as usize];
        setup.greedy.iter().for_each(|lit| self.negated[lit.index()] = lit.is_positive());
        self.solver.new_var_iter(setup.size.variables as usize).for_each(drop);
        let others =
            (0..setup.size.variables as usize).filter(|&index| !self.is_negated(index)).collect::<Vec<_>>();
        for index in others.into_iter().chain(setup.greedy.iter().rev().map(|lit| lit.index())) {
            let lit = varisat::Lit::from_index(index, true);
            self.solver.add_clause(&[lit, !lit]);
        }
        // Only the last few rows need search, and an early restart would throw the others away.
        let mut config = varisat::config::SolverConfigUpdate::new();
        config.luby_restart_interval_scale = Some(20_000);
        // The value is in range, which is all that is checked.
        let _ = self.solver.config(&config);
    }

    fn is_negated(&self, index: usize) -> bool {
        self.negated.get(index) == Some(&true)
    }

    fn ours(&self, lit: varisat::Lit) -> Lit {
        Lit::positive(lit.index() as u32).signed(lit.is_positive() != self.is_negated(lit.index()))
    }

    fn explain(&self, failure: varisat::solver::SolverError) -> Error {
        match (self.control.proceed(), failure) {
            (Err(stopped), _) => stopped,
            (_, varisat::solver::SolverError::ProofIoError { cause }) => cause.into(),
            (_, failure) => Error::solver(format!("varisat failed: {failure}")),
        }
    }

    fn translate(&mut self, lits: &[Lit]) {
        let mut buffer = std::mem::take(&mut self.buffer);
        buffer.clear();
        buffer.extend(lits.iter().map(|lit| {
            varisat::Lit::from_index(lit.index(), lit.is_positive() != self.is_negated(lit.index()))
        }));
        self.buffer = buffer;
    }
}

impl Formula for Varisat {
    fn add(&mut self, clause: &[Lit]) -> Result<()> {
        self.translate(clause);
        self.solver.add_clause(&self.buffer);
        Ok(())
    }

    fn fresh(&mut self) -> Lit {
        self.variables += 1;
        Lit::positive(self.variables - 1)
    }
}

impl SatSolver for Varisat {
    fn solve(&mut self, assumptions: &[Lit], _: Option<u32>) -> Result<Verdict> {
        // A solver that was stopped once must not be called again.
        self.control.proceed()?;
        // Assumptions persist, and even to clear them is more than a DRAT proof can record.
        if std::mem::replace(&mut self.has_assumptions, !assumptions.is_empty()) || self.has_assumptions {
            self.translate(assumptions);
            self.solver.assume(&self.buffer);
        }
        if !self.solver.solve().map_err(|failure| self.explain(failure))? {
            let core = self.solver.failed_core().unwrap_or_default();
            return Ok(Verdict::Unsatisfiable(core.iter().map(|&lit| self.ours(lit)).collect()));
        }
        let mut values = vec![false; self.variables as usize];
        for lit in self.solver.model().unwrap_or_default() {
            values[lit.index()] = self.ours(lit).is_positive();
        }
        Ok(Verdict::Satisfiable(values))
    }

    fn work(&self) -> u64 {
        0
    }

    fn finish_proof(&mut self) -> Result<()> {
        self.solver.close_proof().map_err(|failure| self.explain(failure))
    }
}
