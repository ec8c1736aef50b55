//! A model as a set of inequalities over claims, so that equal constraints look equal.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::facts::{Claim, Facts};
use crate::error::Result;
use crate::lang::eval::Budget;
use crate::model::{Constraint, Int, Label, Lit, Model, Operand, Relation, Term};

/// The weight of a claim that is no term, but the condition under which the rest applies.
const CONDITION: i64 = -1;

/// The weights of the true claims sum to at most the bound.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Inequality {
    pub purpose: Purpose,
    pub bound: i64,
    /// Sorted. Weights are positive, but for [`CONDITION`].
    pub terms: Vec<(Claim, i64)>,
}

/// A symmetry keeps each inequality within its purpose.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Purpose {
    Rule,
    /// A pin or a blocked square.
    Given,
    /// The sum that is optimised; it has no bound.
    Objective,
    /// Ties a fact to its denial.
    Opposites,
}

pub(super) struct Inequalities {
    /// Each with the name of a constraint that it comes from.
    pub named: BTreeMap<Inequality, Rc<str>>,
    pub facts: usize,
}

struct Translator<'t> {
    facts: &'t Facts,
    budget: &'t mut Budget,
    named: BTreeMap<Inequality, Rc<str>>,
    name: Rc<str>,
    purpose: Purpose,
}

impl Inequalities {
    pub fn of(model: &Model, facts: &Facts, budget: &mut Budget) -> Result<Self> {
        let mut translator =
            Translator { facts, budget, named: BTreeMap::new(), name: "".into(), purpose: Purpose::Rule };
        for int in (0..model.variables.integers()).map(Int) {
            let claims: Vec<Claim> = facts.values(int).map(|(_, claim)| claim).collect();
            translator.count(&claims, Relation::Exactly, 1)?;
        }
        model.replay(&mut |label, constraint| translator.constraint(label, constraint))?;
        translator.name = "".into();
        if let Some(objective) = model.objective() {
            translator.purpose = Purpose::Objective;
            let (terms, _) = translator.weighted(&objective.terms, 1)?;
            translator.keep(terms, 0)?;
        }
        translator.purpose = Purpose::Opposites;
        for claim in (facts.shown..facts.count).map(Claim::of) {
            translator.keep(vec![(claim, 1), (!claim, 1)], 1)?;
        }
        Ok(Self { named: translator.named, facts: facts.count })
    }
}

impl Translator<'_> {
    fn constraint(&mut self, label: Label<'_>, constraint: Constraint<'_>) -> Result<()> {
        if *self.name != *label.name {
            self.name = label.name.into();
        }
        self.purpose = if label.index.is_some() { Purpose::Given } else { Purpose::Rule };
        let claims = |lits: &[Lit]| lits.iter().map(|&lit| self.facts.literal(lit)).collect::<Vec<_>>();
        match constraint {
            Constraint::Clause(lits) => self.count(&claims(lits), Relation::AtLeast, 1),
            Constraint::Count { lits, relation, bound } => self.count(&claims(lits), relation, bound),
            Constraint::Linear { terms, relation, bound, when } => signs(relation).try_for_each(|sign| {
                let (mut terms, least) = self.weighted(terms, sign)?;
                terms.extend(when.map(|lit| (self.facts.literal(lit), CONDITION)));
                self.keep(terms, sign * bound - least)
            }),
            Constraint::AllDifferent(shifted) => self.all_different(shifted),
            Constraint::Equals { .. } => Ok(()),
        }
    }

    fn count(&mut self, claims: &[Claim], relation: Relation, bound: i64) -> Result<()> {
        signs(relation).try_for_each(|sign| {
            let terms = claims.iter().map(|claim| (claim.denied_if(sign < 0), 1)).collect();
            let bound = if sign < 0 { claims.len() as i64 - bound } else { bound };
            if bound < claims.len() as i64 { self.keep(terms, bound) } else { Ok(()) }
        })
    }

    fn all_different(&mut self, shifted: &[(Int, i64)]) -> Result<()> {
        let mut takers: BTreeMap<i64, Vec<Claim>> = BTreeMap::new();
        for &(int, offset) in shifted {
            for (value, claim) in self.facts.values(int) {
                self.budget.spend(1)?;
                takers.entry(value + offset).or_default().push(claim);
            }
        }
        // With no value to spare each is taken, which makes values look like variables.
        let relation = if takers.len() == shifted.len() { Relation::Exactly } else { Relation::AtMost };
        takers.values().try_for_each(|claims| self.count(claims, relation, 1))
    }

    /// `sign` times the sum, as its least value and the positive weights that add to that.
    fn weighted(&mut self, terms: &[Term], sign: i64) -> Result<(Vec<(Claim, i64)>, i64)> {
        let (mut weighted, mut least) = (Vec::new(), 0);
        for &(coefficient, operand) in terms {
            let coefficient = sign * coefficient;
            let shares: Vec<(Claim, i64)> = match operand {
                Operand::Lit(lit) => {
                    vec![(self.facts.literal(lit), coefficient), (self.facts.literal(!lit), 0)]
                }
                Operand::Int(int) => {
                    self.facts.values(int).map(|(value, claim)| (claim, coefficient * value)).collect()
                }
            };
            self.budget.spend(shares.len() as u64)?;
            let floor = shares.iter().map(|&(_, share)| share).min().unwrap_or(0);
            weighted.extend(
                shares
                    .iter()
                    .filter(|(_, share)| *share > floor)
                    .map(|&(claim, share)| (claim, share - floor)),
            );
            least += floor;
        }
        Ok((weighted, least))
    }

    fn keep(&mut self, mut terms: Vec<(Claim, i64)>, bound: i64) -> Result<()> {
        self.budget.spend(1 + terms.len() as u64)?;
        terms.sort_unstable();
        self.named.insert(Inequality { purpose: self.purpose, bound, terms }, Rc::clone(&self.name));
        Ok(())
    }
}

/// 1 for a sum that is bounded above, and -1 for one that is bounded below.
fn signs(relation: Relation) -> impl Iterator<Item = i64> {
    [relation.bounds_above().then_some(1), relation.bounds_below().then_some(-1)].into_iter().flatten()
}
