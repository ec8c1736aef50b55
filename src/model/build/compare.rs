//! Comparisons of sums, each in the simplest form that says the same.

use super::Builder;
use crate::error::{Error, Result};
use crate::limits;
use crate::model::{
    Atom, Claim, Comparison, Condition, Constraint, Int, IntSet, Label, Lit, Operand, Relation, Sum, Term,
    counted, fit, reduce,
};

impl Builder {
    pub fn compare(&mut self, left: &Sum, comparison: Comparison, right: &Sum) -> Result<Condition> {
        self.budget.spend(1 + left.terms.len() as u64 + right.terms.len() as u64)?;
        self.compare_with_zero(left.clone().plus(-1, right)?, comparison)
    }

    pub fn compare_with_zero(&mut self, sum: Sum, comparison: Comparison) -> Result<Condition> {
        let sum = sum.merged()?;
        match sum.terms[..] {
            [(factor @ (1 | -1), Operand::Int(int))]
                if let Some(inner) = self.absolutes.get(&int).cloned() =>
            {
                self.compare_size(&inner, factor, sum.constant, comparison)
            }
            _ => self.compare_merged(sum, comparison),
        }
    }

    /// Compares `sign * abs(inner) + constant` with 0 by the two signs of `inner`, which needs no new integer.
    fn compare_size(
        &mut self,
        inner: &Sum,
        sign: i64,
        constant: i64,
        comparison: Comparison,
    ) -> Result<Condition> {
        let is_any = match comparison {
            Comparison::Equal | Comparison::Unequal if sign * constant.signum() > 0 => {
                return Ok(Condition::Constant(comparison == Comparison::Unequal));
            }
            Comparison::Equal => true,
            Comparison::Unequal => false,
            Comparison::Less | Comparison::AtMost => sign < 0,
            Comparison::Greater | Comparison::AtLeast => sign > 0,
        };
        let mut side = |sign| self.compare_with_zero(Sum::constant(constant).plus(sign, inner)?, comparison);
        Ok(Condition::join(is_any, [side(1)?, side(-1)?]))
    }

    fn compare_merged(&mut self, Sum { terms, constant }: Sum, comparison: Comparison) -> Result<Condition> {
        let bound = -i128::from(constant);
        Ok(match comparison {
            Comparison::Equal => self.linear(terms, Relation::Exactly, bound)?,
            Comparison::Unequal => !self.linear(terms, Relation::Exactly, bound)?,
            Comparison::AtMost => self.linear(terms, Relation::AtMost, bound)?,
            Comparison::Less => self.linear(terms, Relation::AtMost, bound - 1)?,
            Comparison::AtLeast => self.linear(terms, Relation::AtLeast, bound)?,
            Comparison::Greater => self.linear(terms, Relation::AtLeast, bound + 1)?,
        })
    }

    /// Whether `sum` has `value`, as a constant or a literal if `sum` is [short](Self::short).
    pub fn has_value(&mut self, sum: &Sum, value: i64) -> Result<Condition> {
        self.budget.spend(1 + sum.terms.len() as u64)?;
        let condition =
            self.compare_merged(sum.clone().plus(-1, &Sum::constant(value))?.merged()?, Comparison::Equal)?;
        self.atomic(condition)
    }

    pub fn member(&mut self, sum: &Sum, values: &IntSet) -> Result<Condition> {
        let sum = &if values.has_gaps() { self.short(sum)? } else { sum.clone() };
        let reach = self.reach(sum)?;
        let (inside, outside) = (reach.intersection(values), reach.difference(values));
        // A few values are better named, or excluded, one by one than fenced in.
        let is_listed = |set: &IntSet| set.len() <= 2 * set.runs().len() as u64;
        let (listed, keep) = match (is_listed(&inside), is_listed(&outside)) {
            _ if inside.is_empty() || outside.is_empty() => {
                return Ok(Condition::Constant(outside.is_empty()));
            }
            (true, false) if inside.has_gaps() => (&inside, true),
            (true, true) if inside.has_gaps() && inside.len() <= outside.len() => (&inside, true),
            (_, true) if inside.has_gaps() => (&outside, false),
            _ => {
                let (min, max) = inside.bounds();
                let mut parts = vec![self.between(sum, min, max)?];
                for gap in inside.gaps() {
                    parts.push(!self.between(sum, *gap.start(), *gap.end())?);
                }
                return Ok(Condition::all(parts));
            }
        };
        let options = listed.iter().map(|value| self.between(sum, value, value));
        Ok(Condition::any(options.collect::<Result<Vec<_>>>()?).signed(keep))
    }

    fn between(&mut self, sum: &Sum, min: i64, max: i64) -> Result<Condition> {
        if min == max {
            return self.compare(sum, Comparison::Equal, &Sum::constant(min));
        }
        let from = self.compare(sum, Comparison::AtLeast, &Sum::constant(min))?;
        Ok(Condition::all([from, self.compare(sum, Comparison::AtMost, &Sum::constant(max))?]))
    }

    fn linear(&mut self, mut terms: Vec<Term>, relation: Relation, bound: i128) -> Result<Condition> {
        if terms.iter().any(|&(coefficient, _)| coefficient.unsigned_abs() > limits::MAGNITUDE as u64) {
            return Err(Error::too_large("a coefficient here is past the limit of 2^60"));
        }
        let Some((relation, bound)) = reduce(&mut terms, relation, bound) else {
            return Ok(Condition::Constant(false));
        };
        let sum = Sum { terms, constant: 0 };
        let (least, greatest) = self.bounds(&sum)?;
        let (least, greatest) = (i128::from(least), i128::from(greatest));
        if relation.holds(least, bound) && relation.holds(greatest, bound) {
            return Ok(Condition::Constant(true));
        }
        if relation.bounds_above() && bound < least || relation.bounds_below() && bound > greatest {
            return Ok(Condition::Constant(false));
        }
        let (terms, bound) = (sum.terms, fit(bound)?);
        if let ([(1, Operand::Int(int))], Relation::Exactly) = (&terms[..], relation)
            && self.sparse.get(int).is_some_and(|values| !values.contains(bound))
        {
            return Ok(Condition::Constant(false));
        }
        Ok(junction_of(&terms, relation, bound).unwrap_or(Condition::Linear(terms, relation, bound)))
    }

    /// A comparison of one integer with a constant as its literal. Other conditions stay as they are.
    pub(super) fn atomic(&mut self, condition: Condition) -> Result<Condition> {
        let (terms, relation, value, keep) = match &condition {
            Condition::Linear(terms, Relation::AtMost, bound) => (terms, Relation::AtLeast, bound + 1, false),
            Condition::Linear(terms, relation, bound) => (terms, *relation, *bound, true),
            Condition::Differs(terms, value) => (terms, Relation::Exactly, *value, false),
            _ => return Ok(condition),
        };
        let [(1, Operand::Int(int))] = terms[..] else { return Ok(condition) };
        let claim = if relation == Relation::Exactly { Claim::Equals(value) } else { Claim::AtLeast(value) };
        Ok(self.atom(int, claim)?.signed(keep).into())
    }

    /// The literal that makes a claim about `int`.
    pub fn atom(&mut self, int: Int, claim: Claim) -> Result<Lit> {
        if let Some(&lit) = self.atoms.get(&(int, claim)) {
            return Ok(lit);
        }
        let lit = self.fresh()?;
        self.atoms.insert((int, claim), lit);
        self.keep(Label::DEFINITION, Constraint::Atom(Atom { int, claim, lit }))?;
        Ok(lit)
    }
}

/// A count that asks for all of its literals, none, some or not all, as plain logic.
fn junction_of(terms: &[Term], relation: Relation, bound: i64) -> Option<Condition> {
    let all = terms.len() as i64;
    let (any, sign) = match relation {
        Relation::AtMost | Relation::Exactly if bound == 0 => (false, false),
        Relation::AtLeast | Relation::Exactly if bound == all => (false, true),
        Relation::AtLeast if bound == 1 => (true, true),
        Relation::AtMost if bound == all - 1 => (true, false),
        _ => return None,
    };
    Some(Condition::join(any, counted(terms)?.into_iter().map(|lit| lit.signed(sign).into())))
}
