//! The solver by lazy clause generation, with a model in it.

use std::collections::HashMap;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Options;
use super::engine::{Engine, Incremental, rounds_of_cuts};
use crate::backend::Reply;
use crate::backend::lcg::{Lcg, Verdict};
use crate::encode::bound::{BoundFormula, Signed};
use crate::error::Result;
use crate::limits;
use crate::lower::{self, BoundLowering};
use crate::model::{Assignment, Constraint, Int, Lit, Model, Objective, Operand, Sum};

/// What the solver keeps for each variable, and for each mention of one.
const BYTES: (u64, u64) = (400, 100);

pub(super) struct Lazy {
    lowering: BoundLowering<Lcg>,
    /// It is never below the objective's cost.
    cost: Signed,
    least_cost: i64,
    core: Vec<Lit>,
    equalities: HashMap<(Int, i64), Lit>,
}

impl Lazy {
    pub fn new(model: &Model, options: &Options) -> Result<Self> {
        let variables = u64::from(model.variables.booleans()) + u64::from(model.variables.integers());
        limits::require_memory(BYTES.0 * variables + BYTES.1 * model.mentions()?, "the solver")?;
        let mut lowering = BoundLowering::new(model, Lcg::new(&options.control), &options.control)?;
        let sum = model.objective().map_or(Ok(Sum::default()), Objective::cost)?;
        let (cost, least_cost) = lowering.ceiling(&sum)?;
        let wanted: FxHashSet<Operand> =
            sum.terms.iter().filter(|term| term.0 < 0).map(|term| term.1).collect();
        let small = |decision: Operand| match lowering.signed(decision) {
            variable if wanted.contains(&decision.variable()) => -variable,
            variable => variable,
        };
        let decisions = model.decisions().into_iter().map(small).collect();
        lowering.formula.decide_on(decisions);
        options.control.note(|| format!("encoded for lcg: {}", lowering.formula));
        Ok(Self { lowering, cost, least_cost, core: Vec::new(), equalities: HashMap::new() })
    }
}

impl Engine for Lazy {
    fn fresh(&mut self) -> Result<Lit> {
        Ok(self.lowering.fresh())
    }

    fn add(&mut self, constraint: Constraint<'_>) -> Result<()> {
        self.lowering.add(constraint)
    }

    fn limit_cost(&mut self, bound: i64, when: Option<Lit>) -> Result<()> {
        let clause =
            when.map(|when| self.lowering.bound(!when)).into_iter().chain([self.cost.at_most(bound)]);
        self.lowering.formula.clause(&clause.collect_vec());
        Ok(())
    }

    fn least_cost(&self) -> i64 {
        self.least_cost
    }

    fn solve_within(&mut self, assumptions: &[Lit], conflicts: Option<u32>) -> Result<Option<Reply>> {
        let bounds = assumptions.iter().map(|&lit| self.lowering.bound(lit)).collect_vec();
        for _ in 0..rounds_of_cuts(conflicts) {
            match self.lowering.formula.solve(&bounds, conflicts)? {
                Verdict::Satisfiable => {}
                Verdict::Unsatisfiable(core) => {
                    self.core = core.into_iter().map(|position| assumptions[position]).collect();
                    return Ok(Some(Reply::Infeasible));
                }
                Verdict::Undecided => break,
            }
            let values = self.lowering.decode(|variable| self.lowering.formula.value(variable));
            let cuts = self
                .lowering
                .cycles
                .iter()
                .flat_map(|edges| lower::cuts(edges, &values.booleans))
                .collect_vec();
            if cuts.is_empty() {
                return Ok(Some(Reply::Solved(values)));
            }
            cuts.iter().try_for_each(|cut| self.add(Constraint::Clause(cut)))?;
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

impl Incremental for Lazy {
    fn work(&self) -> u64 {
        self.lowering.formula.work()
    }

    fn fixing(&mut self, variable: Operand, value: i64) -> Option<Vec<Lit>> {
        Some(vec![match variable {
            Operand::Lit(lit) => lit.signed(value == 1),
            Operand::Int(int) => self.lowering.equals(int, value),
        }])
    }

    fn guide(&mut self, best: &Assignment) {
        let values = self.lowering.encode(best);
        self.lowering.formula.guide(values);
    }
}

pub(super) const TAKES: crate::model::Takes = crate::model::Takes::NOTHING;
