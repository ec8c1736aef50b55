//! A model to a solver, and values back. The size does not depend on how wide the integers are.

use itertools::Itertools;
use lcg::{Bound, Shared, Shifted, Signed, Solver};
use rustc_hash::FxHashMap;

use super::dives::Dives;
use crate::control::Control;
use crate::error::Result;
use crate::lower::{Addend, Domains, Groups};
use crate::model::{
    Assignment, Atom, Claim, Constraint, Function, Global, IntSet, Lit, Model, Objective, Operand, Sum, Takes,
};

/// What the solver keeps for each variable, and for each mention of one.
const BYTES: (u64, u64) = (200, 60);
/// The work that may go into completing a solution from elsewhere.
const GUIDE_BUDGET: u64 = 200_000;

/// The decompositions of the others, such as tables and automata, propagate as much as a propagator would.
pub(crate) const TAKES: Takes = Takes(|constraint| match constraint {
    Constraint::Global(global) => {
        matches!(
            global,
            Global::Circuit(_) | Global::Cumulative(_) | Global::Disjunctive(_) | Global::Routes(_)
        )
    }
    Constraint::Defined(definition) => match &*definition.function {
        Function::Division { .. } => false,
        Function::Lookup { subscripts, .. } => subscripts.len() == 1,
        _ => true,
    },
    _ => true,
});

#[derive(Clone)]
pub(crate) struct Lowering {
    pub solver: Solver,
    /// It is never below the objective's [cost](Objective::cost).
    pub cost: Shifted,
    /// That cost in the solver's variables: positive factors, and a constant.
    pub(super) cost_terms: (Vec<(i64, Signed)>, i64),
    booleans: Vec<Bound>,
    pub(super) integers: Vec<Signed>,
    /// The values of the variables that have gaps.
    pub(super) sparse: Shared<FxHashMap<Signed, IntSet>>,
    /// The variables that stand for sums, and for the weight of a group's true literal.
    pub(super) named: Shared<FxHashMap<Sum, Signed>>,
    pub(super) weights: Shared<FxHashMap<Addend, Signed>>,
    pub(super) groups: Shared<Groups>,
    pub(super) dives: Dives,
    /// The solver's variables that every lowering of this model has alike.
    common: usize,
    pub(super) control: Control,
}

impl Lowering {
    /// `model` has only what it [`TAKES`].
    pub fn new(model: &Model, control: &Control) -> Result<Self> {
        Self::seeded(model, 0, control)
    }

    pub fn seeded(model: &Model, seed: u64, control: &Control) -> Result<Self> {
        let cost = model.objective().map_or(Ok(Sum::default()), Objective::cost)?;
        let (mut is_summed, mut mentions) = (vec![false; model.variables.booleans() as usize], 0);
        let mut sum_up = |terms: &[(i64, Operand)]| {
            for term in terms {
                if let Operand::Lit(lit) = term.1 {
                    is_summed[lit.index()] = true;
                }
            }
        };
        sum_up(&cost.terms);
        model.replay(&mut |_, constraint| {
            constraint.for_each_operand(|_| mentions += 1);
            match constraint {
                Constraint::Linear { terms, .. } => sum_up(terms),
                _ => constraint.for_each_argument(&mut |sum| sum_up(&sum.terms)),
            }
            Ok(())
        })?;
        let variables = u64::from(model.variables.booleans()) + u64::from(model.variables.integers());
        control.require_memory(BYTES.0 * variables + BYTES.1 * mentions, "the solver")?;

        let domains = Domains::of(model)?;
        let mut lowering = Self {
            solver: Solver::new(seed),
            cost: Signed::ZERO.into(),
            cost_terms: Default::default(),
            booleans: Vec::new(),
            integers: Vec::new(),
            sparse: Shared::default(),
            named: Shared::default(),
            weights: Shared::default(),
            groups: Groups::of(model, &domains, &is_summed)?.into(),
            dives: Dives::default(),
            common: 0,
            control: control.clone(),
        };
        lowering.declare(model, &domains)?;
        let mut polled = 0;
        model.replay(&mut |label, constraint| {
            if lowering.solver.work() > polled + 1000 {
                polled = lowering.solver.work();
                control.proceed()?;
            }
            match constraint {
                Constraint::Atom(_) | Constraint::Within(..) => Ok(()),
                _ => lowering.add(constraint).map_err(|error| error.in_constraint(label.name)),
            }
        })?;
        // The result of a lookup skips its gaps with no clause for each.
        for int in domains.integers().filter(|&int| domains.values(int).has_gaps()) {
            let of = lowering.signed(int.into());
            if !lowering.solver.is_selected(of) {
                lowering.confine(of, domains.values(int));
            }
        }
        lowering.define_cost(&cost)?;
        lowering.solver.link_selections();
        lowering.plan_dives(model);
        lowering.common = lowering.solver.trail().variables();
        Ok(lowering)
    }

    /// A Boolean that says something of an integer becomes the solver's own literal for that.
    fn declare(&mut self, model: &Model, domains: &Domains) -> Result<()> {
        for values in domains.integers().map(|int| domains.values(int)) {
            let of = self.solver.variable(values.bounds().0, values.bounds().1);
            self.sparse.extend(values.has_gaps().then(|| (of, values.clone())));
            self.integers.push(of);
        }
        if domains.is_contradictory {
            self.solver.clause(&[]);
        }
        let mut booleans = vec![None; model.variables.booleans() as usize];
        for int in domains.integers() {
            self.control.proceed()?;
            for &atom in domains.atoms(int).iter().sorted_unstable() {
                let claim = if atom.lit.is_positive() { self.claim(atom) } else { !self.claim(atom) };
                match booleans[atom.lit.index()] {
                    Some(known) => self.solver.equate(known, claim),
                    None => booleans[atom.lit.index()] = Some(claim),
                }
            }
        }
        self.booleans =
            booleans.into_iter().map(|known| known.unwrap_or_else(|| self.solver.boolean())).collect();
        Ok(())
    }

    fn claim(&mut self, Atom { int, claim, .. }: Atom) -> Bound {
        let of = self.signed(int.into());
        match claim {
            Claim::AtLeast(least) => of.at_least(least),
            Claim::Equals(value) => self.equals(of, value),
        }
    }

    /// One more Boolean of the model.
    pub fn fresh(&mut self) -> Lit {
        self.booleans.push(self.solver.boolean());
        Lit::positive(self.booleans.len() as u32 - 1)
    }

    pub fn bound(&self, lit: Lit) -> Bound {
        if lit.is_positive() { self.booleans[lit.index()] } else { !self.booleans[lit.index()] }
    }

    pub(super) fn bounds(&self, lits: &[Lit]) -> Vec<Bound> {
        lits.iter().map(|&lit| self.bound(lit)).collect()
    }

    /// The variable of an integer, or the one from 0 to 1 of a literal's Boolean.
    pub fn signed(&mut self, operand: Operand) -> Signed {
        match operand {
            Operand::Lit(lit) => self.solver.indicator(self.booleans[lit.index()]),
            Operand::Int(int) => self.integers[int.0 as usize],
        }
    }

    pub fn add(&mut self, constraint: Constraint<'_>) -> Result<()> {
        let condition = |when: Option<Lit>| when.map_or(Bound::TRUE, |lit| self.bound(lit));
        match constraint {
            Constraint::Clause(lits) => self.solver.clause(&self.bounds(lits)),
            Constraint::Count { lits, relation, bound } => self.count(&self.bounds(lits), relation, bound),
            Constraint::Linear { terms, relation, bound, when } => {
                self.linear(terms, relation, bound, condition(when))?
            }
            Constraint::Differs { terms, value, when } => self.differs(terms, value, condition(when))?,
            Constraint::AllDifferent(shifted) => {
                let terms =
                    shifted.iter().map(|&(int, offset)| self.signed(int.into()) + offset).collect_vec();
                self.all_different(&terms)?;
            }
            Constraint::Atom(atom) => {
                let claim = self.claim(atom);
                self.solver.equate(self.bound(atom.lit), claim);
            }
            Constraint::Within(int, allowed) => self.confine(self.integers[int.0 as usize], allowed),
            Constraint::OneCycle(edges) => {
                let nodes = edges.iter().map(|edge| edge.from.max(edge.to) as usize + 1).max().unwrap_or(0);
                self.solver.circuit(
                    nodes,
                    edges.iter().map(|edge| (edge.from, edge.to, self.bound(edge.lit))).collect(),
                );
            }
            Constraint::Global(global) => self.global(global)?,
            Constraint::Defined(definition) => self.define(definition)?,
        }
        Ok(())
    }

    /// The values of the model's variables and of the fresh ones, once the solver has fixed all.
    pub fn decode(&self) -> Assignment {
        let trail = self.solver.trail();
        Assignment {
            booleans: self.booleans.iter().map(|&bound| trail.holds(bound)).collect(),
            integers: self.integers.iter().map(|&of| trail.lower(of)).collect(),
        }
    }

    /// Shares what holds at the root with other lowerings of the same model, through `units`, which begin empty. It
    /// tells whether it has gained by that.
    pub fn exchange(&mut self, units: &mut Vec<i64>) -> bool {
        units.resize(2 * self.common, i64::MIN);
        self.solver.exchange(units)
    }

    /// Has it search near a solution. That works best before its cost is ruled out.
    pub fn guide(&mut self, solution: &Assignment) {
        let booleans = self
            .booleans
            .iter()
            .zip(&solution.booleans)
            .map(|(&bound, &holds)| if holds { bound } else { !bound });
        let integers = self.integers.iter().zip(&solution.integers);
        let sides = integers.clone().flat_map(|(of, &value)| [of.at_least(value), of.at_most(value)]);
        self.solver.aim_within(booleans.clone().chain(sides), GUIDE_BUDGET);
        for bound in booleans.filter(|&bound| bound == bound.of.is_true()) {
            if self.solver.trail().is_boolean(bound.of) {
                self.solver.aim(bound.of, bound.least);
            }
        }
        integers.for_each(|(&of, &value)| self.solver.aim(of, value));
    }
}
