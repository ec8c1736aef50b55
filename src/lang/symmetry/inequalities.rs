//! A model as a set of inequalities over claims, so that equal constraints look equal.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::facts::{Claim, Facts};
use crate::error::Result;
use crate::model::{self, Atom, Budget, Constraint, Edge, Int, Label, Lit, Model, Operand, Relation, Term};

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
    /// A sum that must differ from the bound.
    Differs,
    /// An edge's literal, its two ends and its circuit, which weigh 1 to 4.
    Edge,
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
    /// The number of facts, with those made up for circuits and their nodes.
    count: usize,
}

impl Inequalities {
    pub fn of(model: &Model, facts: &Facts, budget: &mut Budget) -> Result<Self> {
        let mut translator = Translator {
            facts,
            budget,
            named: BTreeMap::new(),
            name: "".into(),
            purpose: Purpose::Rule,
            count: facts.count,
        };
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
        for claim in (facts.shown..translator.count).map(Claim::of) {
            translator.keep(vec![(claim, 1), (!claim, 1)], 1)?;
        }
        Ok(Self { named: translator.named, facts: translator.count })
    }
}

impl Translator<'_> {
    fn constraint(&mut self, label: Label<'_>, constraint: Constraint<'_>) -> Result<()> {
        if *self.name != *label.name {
            self.name = label.name.into();
        }
        self.purpose =
            if matches!(label.name, Label::PIN | Label::BLOCKED) { Purpose::Given } else { Purpose::Rule };
        let claims = |lits: &[Lit]| lits.iter().map(|&lit| self.facts.literal(lit)).collect::<Vec<_>>();
        match constraint {
            Constraint::Clause(lits) => self.count(&claims(lits), Relation::AtLeast, 1),
            Constraint::Count { lits, relation, bound } => self.count(&claims(lits), relation, bound),
            Constraint::Linear {
                terms: &[(1, Operand::Int(int))],
                relation: Relation::Exactly,
                bound,
                when: None,
            } => self.count(self.facts.value(int, bound).as_slice(), Relation::AtLeast, 1),
            Constraint::Linear { terms: &[(factor, Operand::Int(int))], relation, bound, when: None } => {
                self.forbid_values(int, |value| !relation.holds(factor * value, bound))
            }
            Constraint::Differs { terms: &[(factor, Operand::Int(int))], value, when: None } => {
                self.forbid_values(int, |own| factor * own == value)
            }
            Constraint::Within(int, values) => self.forbid_values(int, |value| !values.contains(value)),
            Constraint::Differs { terms, value, when } => [1, -1].into_iter().try_for_each(|sign| {
                let (mut terms, least) = self.weighted(terms, sign)?;
                terms.extend(when.map(|lit| (self.facts.literal(lit), CONDITION)));
                self.purpose = Purpose::Differs;
                self.keep(terms, sign * value - least)
            }),
            Constraint::Linear { terms, relation, bound, when } => signs(relation).try_for_each(|sign| {
                let (mut terms, least) = self.weighted(terms, sign)?;
                terms.extend(when.map(|lit| (self.facts.literal(lit), CONDITION)));
                self.keep(terms, sign * bound - least)
            }),
            Constraint::AllDifferent(shifted) => self.all_different(shifted),
            Constraint::Atom(Atom { claim: model::Claim::Equals(_), .. }) => Ok(()),
            Constraint::Atom(Atom { int, claim, lit }) => [true, false].into_iter().try_for_each(|side| {
                let values = self.facts.values(int).filter(|&(value, _)| claim.holds(value) == side);
                let claims = values.map(|(_, claim)| claim).chain([self.facts.literal(lit.signed(!side))]);
                self.count(&claims.collect::<Vec<_>>(), Relation::Exactly, 1)
            }),
            Constraint::Global(_) | Constraint::Defined(_) => unreachable!("the model is decomposed"),
            Constraint::OneCycle(edges) => self.one_cycle(edges),
        }
    }

    fn forbid_values(&mut self, int: Int, is_forbidden: impl Fn(i64) -> bool) -> Result<()> {
        let mut forbidden = self.facts.values(int).filter(|&(value, _)| is_forbidden(value));
        forbidden.try_for_each(|(_, claim)| self.count(&[claim], Relation::AtMost, 0))
    }

    /// A map that keeps these is an isomorphism of graphs, and so keeps their cycles. The nodes need facts
    /// of their own, since edges may share a literal.
    fn one_cycle(&mut self, edges: &[Edge]) -> Result<()> {
        let circuit = self.count;
        let node = |number: u32| Claim::of(circuit + 1 + number as usize);
        self.count += 2 + edges.iter().map(|edge| edge.from.max(edge.to)).max().unwrap_or(0) as usize;
        self.purpose = Purpose::Edge;
        edges.iter().try_for_each(|&Edge { from, to, lit }| {
            let parts = [self.facts.literal(lit), node(from), node(to), Claim::of(circuit)];
            self.keep(parts.into_iter().zip(1..).collect(), 0)
        })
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
