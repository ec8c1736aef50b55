//! CaDiCaL. It aborts the process on misuse, so this adapter asks for values only right after a
//! satisfiable call, and its literals cannot be 0.

use super::{SatBackend, SatSolver};
use crate::control::{Control, Stopped};
use crate::encode::Formula;
use crate::error::Result;
use crate::model::Lit;

pub(crate) const BACKEND: SatBackend = SatBackend {
    start: |variables, control| Box::new(Cadical::new(variables, control, None)),
    memory: |size| Ok(260 * size.variables + 64 * size.clauses + 4 * size.literals),
};

/// A CaDiCaL that stops after a few conflicts, which unlike a time limit is repeatable.
pub(crate) const PROBE: SatBackend = SatBackend {
    start: |variables, control| Box::new(Cadical::new(variables, control, Some(300))),
    ..BACKEND
};

struct Cadical {
    solver: cadical::Solver<Terminator>,
    variables: u32,
    conflicts: Option<i32>,
}

struct Terminator(Control);

impl cadical::Callbacks for Terminator {
    fn terminate(&mut self) -> bool {
        self.0.is_due()
    }
}

impl Cadical {
    fn new(variables: u32, control: &Control, conflicts: Option<i32>) -> Self {
        let mut solver = cadical::Solver::new();
        solver.set_callbacks(Some(Terminator(control.clone())));
        solver.reserve(variables as i32);
        Self { solver, variables, conflicts }
    }
}

impl Formula for Cadical {
    fn add(&mut self, clause: &[Lit]) -> Result<()> {
        self.solver.add_clause(clause.iter().map(|lit| lit.to_dimacs()));
        Ok(())
    }

    fn fresh(&mut self) -> Lit {
        self.variables += 1;
        Lit::positive(self.variables - 1)
    }
}

impl SatSolver for Cadical {
    fn solve(&mut self, assumptions: &[Lit]) -> Result<Option<Vec<bool>>> {
        if let Some(conflicts) = self.conflicts {
            self.solver.set_limit("conflicts", conflicts).map_err(crate::Error::solver)?;
        }
        let is_satisfiable =
            self.solver.solve_with(assumptions.iter().map(|lit| lit.to_dimacs())).ok_or(Stopped)?;
        let known = self.solver.max_variable();
        let is_true = |variable| variable <= known && self.solver.value(variable) == Some(true);
        Ok(is_satisfiable.then(|| (1..=self.variables as i32).map(is_true).collect()))
    }
}
