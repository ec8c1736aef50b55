//! An objective as bounds that a SAT solver can tighten one after another.

use std::collections::HashSet;

use super::Lowering;
use crate::encode::{Card, Formula, Totalizer, WeightedSum};
use crate::error::Result;
use crate::model::{Constraint, Lit, Model, Objective, Operand, Relation, Term};

/// The objective, negated if it is maximised, so that less is always better.
#[derive(Debug)]
pub(crate) struct Cost {
    /// No solution costs less.
    least: i128,
    /// -1 if the objective is maximised, else 1.
    sign: i64,
    constant: i64,
    form: Form,
}

#[derive(Debug)]
enum Form {
    /// Each list says the same: the cost is at least its constant plus `weight` for each true literal.
    Counts {
        weight: i128,
        counts: Vec<Count>,
    },
    Linear(Vec<Term>),
}

#[derive(Debug)]
struct Count {
    constant: i128,
    lits: Vec<Lit>,
    totalizer: Totalizer,
}

impl Cost {
    pub fn new(
        model: &Model,
        objective: &Objective,
        lowering: &Lowering,
        formula: &mut impl Formula,
    ) -> Result<Self> {
        let sign = if objective.maximize { -1 } else { 1 };
        let terms: Vec<Term> =
            objective.terms.iter().map(|&(coefficient, operand)| (sign * coefficient, operand)).collect();
        let constant = sign * objective.constant;
        let sum = lowering.layout.sum(constant, &terms);
        let has_integers = terms.iter().any(|(_, operand)| matches!(operand, Operand::Int(_)));
        let (least, form) = match sum.common_weight() {
            Some(weight) if !has_integers => {
                let counts = counts(model, &sum, weight, formula)?;
                let least = counts.iter().map(|count| count.constant).fold(sum.constant, i128::max);
                (least, Form::Counts { weight, counts })
            }
            _ => (i128::from(constant) + model.variables.range(&terms).0, Form::Linear(terms)),
        };
        Ok(Self { least, sign, constant, form })
    }

    /// A value that the objective cannot beat.
    pub fn ideal(&self) -> i64 {
        self.sign * self.least as i64
    }

    /// A literal that keeps the objective at `value` or better.
    pub fn as_good_as(
        &mut self,
        lowering: &mut Lowering,
        formula: &mut impl Formula,
        value: i64,
    ) -> Result<Lit> {
        let bound = i128::from(self.sign * value);
        let when = formula.fresh();
        match &mut self.form {
            _ if bound < self.least => formula.add(&[!when])?,
            Form::Linear(terms) => {
                let bound = (bound - i128::from(self.constant)) as i64;
                lowering.add(
                    formula,
                    Constraint::Linear { terms, relation: Relation::AtMost, bound, when: Some(when) },
                )?;
            }
            Form::Counts { weight, counts } => {
                for count in counts {
                    let allowed = ((bound - count.constant) / *weight).min(count.lits.len() as i128) as usize;
                    if matches!(lowering.encoding.card, Card::Auto | Card::Totalizer) && allowed > 0 {
                        let enforcing = count.totalizer.bound(formula, Relation::AtMost, allowed)?;
                        enforcing.into_iter().try_for_each(|lit| formula.add(&[!when, lit]))?;
                    } else {
                        lowering.encoding.count(
                            formula,
                            &count.lits,
                            Relation::AtMost,
                            allowed as i64,
                            Some(when),
                        )?;
                    }
                }
            }
        }
        Ok(when)
    }
}

impl Count {
    fn new(constant: i128, lits: Vec<Lit>) -> Self {
        Self { constant, totalizer: Totalizer::new(&lits), lits }
    }
}

/// Where the model lets only one literal of a group be free of cost, the group is counted by one
/// literal that says whether none is. For queens that counts empty rows, and again empty columns,
/// instead of squares, which spares the solver a pigeonhole argument.
fn counts(model: &Model, sum: &WeightedSum, weight: i128, formula: &mut impl Formula) -> Result<Vec<Count>> {
    let rewarded: HashSet<Lit> = sum.terms.iter().map(|&(_, lit)| !lit).collect();
    let mut partitions = [(rewarded.clone(), Vec::new()), (rewarded, Vec::new())];
    model.replay(&mut |_, constraint| {
        if let Constraint::Count { lits, relation: Relation::AtMost | Relation::Exactly, bound: 1 } =
            constraint
            && let Some((free, groups)) =
                partitions.iter_mut().find(|(free, _)| lits.iter().all(|lit| free.contains(lit)))
        {
            let group: Vec<Lit> = lits.iter().copied().filter(|lit| free.remove(lit)).collect();
            groups.extend((!group.is_empty()).then_some(group));
        }
        Ok(())
    })?;
    let mut counts = Vec::new();
    for (ungrouped, groups) in partitions {
        if groups.is_empty() && !counts.is_empty() {
            break;
        }
        let mut lits: Vec<Lit> = sum.lits().into_iter().filter(|&lit| ungrouped.contains(&!lit)).collect();
        for mut group in groups {
            let none = formula.fresh();
            group.iter().try_for_each(|&member| formula.add(&[!member, !none]))?;
            group.push(none);
            formula.add(&group)?;
            lits.push(none);
        }
        counts.push(Count::new(sum.constant + weight * (sum.terms.len() - lits.len()) as i128, lits));
    }
    Ok(counts)
}
