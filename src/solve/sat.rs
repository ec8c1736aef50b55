//! A SAT solver with a model in it, which keeps what it has learned from one question to the next.

use std::collections::HashMap;

use itertools::Itertools;

use super::engine::Engine;
use super::tuning::WORK_PER_CONFLICT;
use super::{Options, greedy};
use crate::backend::{Reply, SatBackend, SatSolver, Setup, Start, Verdict};
use crate::compile::Compiled;
use crate::control::Control;
use crate::encode::{Encoding, Tuning};
use crate::error::Result;
use crate::lower::{self, Cnf, Cost, Destination, Lowering};
use crate::model::{Constraint, Int, Lit, Model};

pub(super) struct Sat<S: ?Sized = dyn SatSolver> {
    pub solver: Box<S>,
    pub lowering: Lowering,
    pub cost: Cost,
    core: Vec<Lit>,
    equalities: HashMap<(Int, i64), Lit>,
}

/// Counts a formula for `backend`, and refuses one that memory cannot hold.
pub(super) fn fitting<'m>(
    backend: &SatBackend,
    destination: Destination,
    model: &'m Model,
    encoding: Encoding,
    control: &Control,
) -> Result<Cnf<'m>> {
    let fits = |size| control.require_memory((backend.memory)(size)?, "the solver");
    Cnf::bound_for(destination, model, encoding, control, fits)
}

/// A formula whose size is known, and with it what loading it will take.
pub(super) struct Counted<'m> {
    cnf: Cnf<'m>,
    model: &'m Model,
    /// A formula that is measured under a shuffle is to have no helpful order laid over it.
    may_order: bool,
}

impl<'m> Counted<'m> {
    /// `model` has the variables of that of `compiled`.
    pub fn new(
        backend: &SatBackend,
        compiled: &Compiled<'_>,
        model: &'m Model,
        options: &Options,
    ) -> Result<Self> {
        let destination = if compiled.is_as_exported { Destination::File } else { Destination::Solver };
        let cnf = fitting(backend, destination, model, options.tuned_encoding(), &options.control)?;
        options.control.note(|| format!("encoded for {}: {cnf}", backend.name));
        Ok(Self {
            cnf,
            model,
            may_order: options.presolve && !(compiled.is_as_exported && options.seed.is_some()),
        })
    }

    pub fn clauses(&self) -> u64 {
        self.cnf.size.clauses
    }

    /// For many questions.
    pub fn load<S: SatSolver + ?Sized>(&self, start: Start<S>, options: &Options) -> Result<Sat<S>> {
        self.load_with(start, Setup { is_incremental: true, ..Setup::default() }, options)
    }

    /// For finding one solution.
    pub fn load_for_one<S: SatSolver + ?Sized>(&self, start: Start<S>, options: &Options) -> Result<Sat<S>> {
        let greedy = if self.may_order { greedy::order(self.model, options.run().seed)? } else { Vec::new() };
        self.load_with(start, Setup { greedy, ..Setup::default() }, options)
    }

    fn load_with<S: SatSolver + ?Sized>(
        &self,
        start: Start<S>,
        setup: Setup,
        options: &Options,
    ) -> Result<Sat<S>> {
        let is_contrary = options.encoding.tuning == Tuning::Compact && setup.greedy.is_empty();
        let setup = Setup { own: self.cnf.layout.variables(), size: self.cnf.size, is_contrary, ..setup };
        let mut solver = start(setup, &options.control)?;
        let lowering = self.cnf.write(&mut &mut *solver, &options.control)?;
        let cost = Cost::new(self.model.objective(), &lowering)?;
        Ok(Sat { solver, lowering, cost, core: Vec::new(), equalities: HashMap::new() })
    }
}

impl Sat {
    /// For many questions about `model`, which has the variables of that of `compiled`.
    pub fn new(
        backend: &SatBackend,
        compiled: &Compiled<'_>,
        model: &Model,
        options: &Options,
    ) -> Result<Self> {
        Counted::new(backend, compiled, model, options)?.load(backend.start, options)
    }
}

impl<S: SatSolver + ?Sized> Engine for Sat<S> {
    fn fresh(&mut self) -> Result<Lit> {
        Ok(self.solver.fresh())
    }

    fn add(&mut self, constraint: Constraint<'_>) -> Result<()> {
        self.lowering.add(&mut &mut *self.solver, constraint)
    }

    fn limit_cost(&mut self, bound: i64, when: Option<Lit>) -> Result<()> {
        self.cost.require_at_most(&mut self.lowering, &mut &mut *self.solver, bound, when)
    }

    fn least_cost(&self) -> i64 {
        self.cost.least(&self.lowering)
    }

    fn solve_within(&mut self, assumptions: &[Lit], conflicts: Option<u32>) -> Result<Option<Reply>> {
        // Each round of cuts against subtours gets the conflicts anew, so it is work that ends a run of them. A round
        // also counts as a few conflicts, since not every solver counts its work.
        let end = conflicts.map(|conflicts| self.solver.work() + WORK_PER_CONFLICT * u64::from(conflicts));
        for round in 0.. {
            if end.is_some_and(|end| self.solver.work() + 5 * WORK_PER_CONFLICT * round > end) {
                break;
            }
            let values = match self.solver.solve(assumptions, conflicts)? {
                Verdict::Satisfiable(values) => values,
                Verdict::Unsatisfiable(core) => {
                    self.core = core;
                    return Ok(Some(Reply::Infeasible));
                }
                Verdict::Undecided => break,
            };
            let cuts =
                self.lowering.cycles.iter().flat_map(|edges| lower::cuts(edges, &values)).collect_vec();
            if cuts.is_empty() {
                return Ok(Some(Reply::Solved(self.lowering.decode(&values))));
            }
            cuts.iter().try_for_each(|cut| self.solver.add(cut))?;
        }
        Ok(None)
    }

    fn core(&self) -> &[Lit] {
        &self.core
    }

    fn equalities(&mut self) -> &mut HashMap<(Int, i64), Lit> {
        &mut self.equalities
    }
}
