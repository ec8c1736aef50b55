//! varisat, the solver that writes proofs.

use std::io::{self, Write};

use varisat::{ExtendFormula, ProofFormat};

use super::{SatBackend, SatSolver, Setup};
use crate::control::Control;
use crate::encode::{Formula, Size};
use crate::error::{Error, Result};
use crate::model::Lit;

pub(crate) const BACKEND: SatBackend =
    SatBackend { start: |setup, control| Box::new(Varisat::start(setup, control)), memory };

fn memory(size: Size) -> Result<u64> {
    let most = varisat::Var::max_count() as u64 / 2;
    if size.variables > most {
        return Err(Error::too_large(format!("varisat takes at most {most} variables")));
    }
    Ok(260 * size.variables + 16 * size.clauses + 4 * size.literals)
}

pub(crate) struct Varisat<'w> {
    solver: varisat::Solver<'w>,
    variables: u32,
    /// The variables below this number are negated.
    negated: usize,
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

impl<'w> Varisat<'w> {
    /// A solver that writes a DRAT proof, as text, to `proof`.
    pub fn proving(variables: u32, control: &Control, proof: impl Write + 'w) -> Self {
        Self::new(variables, control, proof, ProofFormat::Drat)
    }

    fn start(setup: Setup, control: &Control) -> Self {
        let mut varisat = Self::new(setup.own, control, io::sink(), ProofFormat::Varisat);
        if setup.is_greedy {
            varisat.start_greedily(setup);
        }
        varisat
    }

    /// varisat starts by making false the variable that it met last. So the own variables are
    /// negated, and introduced last to first by clauses that say nothing.
    fn start_greedily(&mut self, setup: Setup) {
        self.negated = setup.own as usize;
        self.solver.new_var_iter(setup.total as usize).for_each(drop);
        for index in (setup.own..setup.total).chain((0..setup.own).rev()) {
            let lit = varisat::Lit::from_index(index as usize, true);
            self.solver.add_clause(&[lit, !lit]);
        }
        // Only the last few rows need search, and an early restart would throw the others away.
        let mut config = varisat::config::SolverConfigUpdate::new();
        config.luby_restart_interval_scale = Some(20_000);
        // The value is in range, which is all that is checked.
        let _ = self.solver.config(&config);
    }

    fn new(variables: u32, control: &Control, proof: impl Write + 'w, format: ProofFormat) -> Self {
        let mut solver = varisat::Solver::new();
        solver.write_proof(UntilDue { out: proof, control: control.clone() }, format);
        Self {
            solver,
            variables,
            negated: 0,
            has_assumptions: false,
            buffer: Vec::new(),
            control: control.clone(),
        }
    }

    pub fn finish_proof(mut self) -> Result<()> {
        self.solver.close_proof().map_err(|failure| self.explain(failure))
    }

    fn explain(&self, failure: varisat::solver::SolverError) -> Error {
        match (self.control.proceed(), failure) {
            (Err(stopped), _) => stopped.into(),
            (_, varisat::solver::SolverError::ProofIoError { cause }) => cause.into(),
            (_, failure) => Error::solver(format!("varisat failed: {failure}")),
        }
    }

    fn translate(&mut self, lits: &[Lit]) {
        self.buffer.clear();
        let theirs = |lit: &Lit| {
            varisat::Lit::from_index(lit.index(), lit.is_positive() != (lit.index() < self.negated))
        };
        self.buffer.extend(lits.iter().map(theirs));
    }
}

impl Formula for Varisat<'_> {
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

impl SatSolver for Varisat<'_> {
    fn solve(&mut self, assumptions: &[Lit]) -> Result<Option<Vec<bool>>> {
        // A solver that was stopped once must not be called again.
        self.control.proceed()?;
        // Assumptions persist, and even to clear them is more than a DRAT proof can record.
        if std::mem::replace(&mut self.has_assumptions, !assumptions.is_empty()) || self.has_assumptions {
            self.translate(assumptions);
            self.solver.assume(&self.buffer);
        }
        if !self.solver.solve().map_err(|failure| self.explain(failure))? {
            return Ok(None);
        }
        let mut values = vec![false; self.variables as usize];
        for lit in self.solver.model().unwrap_or_default() {
            values[lit.index()] = lit.is_positive() != (lit.index() < self.negated);
        }
        Ok(Some(values))
    }
}
