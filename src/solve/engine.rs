//! One interface to every complete solver, for the tasks that ask it several questions.

use std::collections::HashMap;

use super::Options;
use super::lazy::Lazy;
use super::method::Method;
use super::sat::Sat;
use crate::backend::{Reply, SatBackend};
use crate::compile::Compiled;
use crate::error::{Error, Result};
use crate::model::{Assignment, Atom, Claim, Constraint, Int, Label, Lit, Model, Objective, Relation, Sum};
use crate::search::backtrack::Backtrack;

/// A solver that holds a model's constraints, but not its objective, and takes more of them.
pub(super) trait Engine {
    fn fresh(&mut self) -> Result<Lit>;

    fn add(&mut self, constraint: Constraint<'_>) -> Result<()>;

    /// Keeps the objective's [cost](Objective::cost) at `bound` or below, only `when` a literal is true if one
    /// is given.
    fn limit_cost(&mut self, bound: i64, when: Option<Lit>) -> Result<()>;

    /// No solution costs less.
    fn least_cost(&self) -> i64;

    /// `None` if that many `conflicts` were not enough. A solver that keeps no budgets goes on to the end.
    fn solve_within(&mut self, assumptions: &[Lit], conflicts: Option<u32>) -> Result<Option<Reply>>;

    /// After [`Reply::Infeasible`], assumptions that cannot hold together. A solver with no cores names them all.
    fn core(&self) -> &[Lit];

    /// The literals that [`Self::equals`] has made.
    fn equalities(&mut self) -> &mut HashMap<(Int, i64), Lit>;

    fn solve(&mut self, assumptions: &[Lit]) -> Result<Reply> {
        self.solve_within(assumptions, None)?.ok_or_else(Error::stopped)
    }

    fn require(&mut self, lit: Lit) -> Result<()> {
        self.add(Constraint::Clause(&[lit]))
    }

    /// Keeps the objective, if there is one, at a value or better from now on.
    fn hold(&mut self, goal: Option<(&Objective, i64)>) -> Result<()> {
        goal.map_or(Ok(()), |(objective, value)| self.limit_cost(objective.sign() * value, None))
    }

    /// A literal that says whether `int` has `value`.
    fn equals(&mut self, int: Int, value: i64) -> Result<Lit> {
        if let Some(&lit) = self.equalities().get(&(int, value)) {
            return Ok(lit);
        }
        let lit = self.fresh()?;
        self.add(Constraint::Atom(Atom { int, claim: Claim::Equals(value), lit }))?;
        self.equalities().insert((int, value), lit);
        Ok(lit)
    }
}

pub(super) fn start<'a>(compiled: &'a Compiled<'a>, options: &'a Options) -> Result<Box<dyn Engine + 'a>> {
    let model = compiled.model();
    Ok(match options.method {
        Method::Auto => Box::new(Sat::new(SatBackend::DEFAULT, compiled, model, options)?),
        Method::Sat(backend) => Box::new(Sat::new(backend, compiled, model, options)?),
        Method::Lcg => Box::new(Lazy::new(model, options)?),
        Method::Backtrack | Method::Ilp(_) | Method::Outside(_) | Method::Direct(_) | Method::Missing(_) => {
            let cost = model.objective().map_or(Ok(Sum::default()), Objective::cost)?;
            let (least_cost, model) = (cost.bounds(&model.variables)?.0, model.clone().without_objective());
            Box::new(Restarting {
                compiled,
                options,
                model,
                cost,
                least_cost,
                core: Vec::new(),
                equalities: HashMap::new(),
            })
        }
    })
}

/// Gives `model`, which is that of `compiled` or extends it, to a solver that is not incremental.
pub(super) fn solve_once(compiled: &Compiled<'_>, model: &Model, options: &Options) -> Result<Reply> {
    match &options.method {
        Method::Outside(program) => program.solve(compiled, model, options.encoding, &options.control),
        Method::Ilp(backend) => backend.solve(model, &options.control),
        Method::Backtrack => {
            let found = Backtrack::for_model(model)?.find(&options.run())?;
            Ok(found.map_or(Reply::Infeasible, |on| Reply::Solved(Assignment::with_only(model, &on))))
        }
        Method::Auto | Method::Sat(_) | Method::Lcg => unreachable!("it is incremental"),
        Method::Direct(_) | Method::Missing(_) => unreachable!("the plan refuses it"),
    }
}

/// A solver that starts afresh for each question, on a model that grows.
struct Restarting<'a> {
    compiled: &'a Compiled<'a>,
    options: &'a Options,
    model: Model,
    cost: Sum,
    least_cost: i64,
    core: Vec<Lit>,
    equalities: HashMap<(Int, i64), Lit>,
}

const SEARCH: Label<'static> = Label::named("search");

impl Engine for Restarting<'_> {
    fn fresh(&mut self) -> Result<Lit> {
        self.model.variables.fresh()
    }

    fn add(&mut self, constraint: Constraint<'_>) -> Result<()> {
        self.model.add(SEARCH, constraint)
    }

    fn limit_cost(&mut self, bound: i64, when: Option<Lit>) -> Result<()> {
        let (terms, bound) = (&self.cost.terms, bound - self.cost.constant);
        self.model.add(SEARCH, Constraint::Linear { terms, relation: Relation::AtMost, bound, when })
    }

    fn least_cost(&self) -> i64 {
        self.least_cost
    }

    fn solve_within(&mut self, assumptions: &[Lit], _: Option<u32>) -> Result<Option<Reply>> {
        let mut model = self.model.clone();
        assumptions.iter().try_for_each(|&lit| model.add(SEARCH, Constraint::Clause(&[lit])))?;
        assumptions.clone_into(&mut self.core);
        solve_once(self.compiled, &model, self.options).map(Some)
    }

    fn core(&self) -> &[Lit] {
        &self.core
    }

    fn equalities(&mut self) -> &mut HashMap<(Int, i64), Lit> {
        &mut self.equalities
    }
}
