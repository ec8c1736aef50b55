//! Conditions to formulas.

use super::sum::{Sum, fit};
use super::{Formula, Grounder};
use crate::error::Error;
use crate::lang::eval::{Set, Walk};
use crate::limits;
use crate::model::{Operand, Relation, Term};
use crate::syntax::{Binary, Binder, Comparison, Expr, Fold, Located, Node, Unary};

impl<'a> Grounder<'a> {
    pub(super) fn formula(&mut self, condition: &'a Expr) -> Located<Formula> {
        self.eval.budget.spend(1)?;
        Ok(match &condition.node {
            _ if !condition.varies => Formula::Constant(self.eval.truth(condition)?),
            Node::Variable(variable, indices) => match self.element(condition, *variable, indices)? {
                Operand::Lit(lit) => Formula::Lit(lit),
                Operand::Int(_) => unreachable!("types are checked"),
            },
            Node::Unary(Unary::Not, operand) => !self.formula(operand)?,
            Node::If(parts) => self.eval.branch(parts).and_then(|branch| self.formula(branch))?,
            Node::Compare(comparison, left, right) => {
                let mut difference = Sum::default();
                self.add(&mut difference, 1, left)?;
                self.add(&mut difference, -1, right)?;
                self.compare(difference, *comparison).map_err(|flaw| flaw.or_at(condition.span))?
            }
            Node::Binary(Binary::Iff, left, right) => {
                let (left, right) = (self.formula(left)?, self.formula(right)?);
                self.equivalence(left, right)?
            }
            Node::Binary(Binary::In, member, set) => self.membership(member.components(), set)?,
            Node::Fold(Fold::AllDifferent, binders, items) => {
                let sums = self.sums(binders, items)?;
                self.pairwise_different(&sums)?
            }
            Node::Fold(fold, binders, items) => self.junction(*fold == Fold::Any, binders, items)?,
            _ => unreachable!("types are checked"),
        })
    }

    /// Stops at a constant that settles it, so that a guard protects what follows.
    fn junction(&mut self, any: bool, binders: &'a [Binder], items: &'a [Expr]) -> Located<Formula> {
        let mut parts = Vec::new();
        let mut walk = Walk::new(binders, items);
        while let Some(item) = walk.next(&mut self.eval)? {
            match self.formula(item)? {
                Formula::Constant(holds) if holds == any => return Ok(Formula::Constant(any)),
                Formula::Constant(_) => {}
                part => parts.push(part),
            }
        }
        Ok(Formula::join(any, parts))
    }

    /// Each side appears twice, so it is a literal: nested equivalences would double at each level.
    fn equivalence(&mut self, left: Formula, right: Formula) -> Located<Formula> {
        let (left, right) = match (left, right) {
            (Formula::Constant(holds), other) | (other, Formula::Constant(holds)) => {
                return Ok(if holds { other } else { !other });
            }
            (left, right) => (self.equivalent_literal(left)?, self.equivalent_literal(right)?),
        };
        let clause = |a, b| Formula::Any(vec![Formula::Lit(a), Formula::Lit(b)]);
        Ok(Formula::All(vec![clause(!left, right), clause(left, !right)]))
    }

    fn membership(&mut self, components: &'a [Expr], set: &'a Expr) -> Located<Formula> {
        let sums = self.sums(&[], components)?;
        let set = self.eval.set_of(sums.len(), set)?;
        if let (&Set::Range(first, last), [sum]) = (&set, &sums[..]) {
            let from = self.relate(sum, Comparison::AtLeast, &Sum::constant(first))?;
            return Ok(Formula::join(
                false,
                [from, self.relate(sum, Comparison::AtMost, &Sum::constant(last))?],
            ));
        }
        let (mut options, mut tuple) = (Vec::new(), vec![0; sums.len()]);
        for position in 0..set.len() {
            set.read(position, &mut tuple);
            let equal = |(sum, &value)| self.relate(sum, Comparison::Equal, &Sum::constant(value));
            options
                .push(Formula::join(false, sums.iter().zip(&tuple).map(equal).collect::<Located<Vec<_>>>()?));
        }
        Ok(Formula::join(true, options))
    }

    fn pairwise_different(&mut self, sums: &[Sum]) -> Located<Formula> {
        self.eval.budget.foresee((sums.len() as u64).pow(2))?;
        let mut pairs = Vec::new();
        for (position, first) in sums.iter().enumerate() {
            for second in &sums[position + 1..] {
                pairs.push(self.relate(first, Comparison::Unequal, second)?);
            }
        }
        Ok(Formula::join(false, pairs))
    }

    fn relate(&mut self, left: &Sum, comparison: Comparison, right: &Sum) -> Located<Formula> {
        self.eval.budget.spend(1 + left.terms.len() as u64 + right.terms.len() as u64)?;
        self.compare(left.clone().plus(-1, right)?, comparison)
    }

    /// Compares `sum` with zero, in the simplest form that says the same.
    pub(super) fn compare(&mut self, sum: Sum, comparison: Comparison) -> Located<Formula> {
        let Sum { terms, constant } = sum.merged()?;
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

    fn linear(&mut self, mut terms: Vec<Term>, relation: Relation, bound: i128) -> Located<Formula> {
        if terms.iter().any(|&(coefficient, _)| coefficient.unsigned_abs() > limits::MAGNITUDE as u64) {
            return Err(Error::too_large("a coefficient here is past the limit of 2^60").into());
        }
        let Some((relation, bound)) = reduce(&mut terms, relation, bound) else {
            return Ok(Formula::Constant(false));
        };
        let sum = Sum { terms, constant: 0 };
        let (least, greatest) = sum.bounds(&self.model.variables)?;
        let (least, greatest) = (i128::from(least), i128::from(greatest));
        if relation.holds(least, bound) && relation.holds(greatest, bound) {
            return Ok(Formula::Constant(true));
        }
        if relation.bounds_above() && bound < least || relation.bounds_below() && bound > greatest {
            return Ok(Formula::Constant(false));
        }
        let (terms, bound) = (sum.terms, fit(bound)?);
        if let ([(1, Operand::Int(int))], Relation::Exactly) = (&terms[..], relation) {
            return Ok(Formula::Lit(self.equality(*int, bound)?));
        }
        Ok(junction_of(&terms, relation, bound).unwrap_or(Formula::Linear(terms, relation, bound)))
    }
}

/// Divides by the common factor, and turns a negative literal's term into its negation's. Gives
/// the new relation and bound, unless no integers can meet them.
fn reduce(terms: &mut [Term], relation: Relation, bound: i128) -> Option<(Relation, i128)> {
    let divisor = terms.iter().fold(0, |divisor, &(coefficient, _)| gcd(divisor, coefficient.abs())).max(1);
    let sign = if terms.iter().all(|&(coefficient, _)| coefficient < 0) { -1 } else { 1 };
    let relation = match (relation, sign) {
        (Relation::AtMost, -1) => Relation::AtLeast,
        (Relation::AtLeast, -1) => Relation::AtMost,
        _ => relation,
    };
    let (bound, wide) = (bound * i128::from(sign), i128::from(divisor));
    let mut bound = match relation {
        Relation::AtMost => bound.div_euclid(wide),
        Relation::AtLeast => -(-bound).div_euclid(wide),
        Relation::Exactly => (bound % wide == 0).then_some(bound / wide)?,
    };
    let only_literals = terms.iter().all(|(_, operand)| matches!(operand, Operand::Lit(_)));
    for (coefficient, operand) in terms {
        *coefficient = if divisor == 1 { *coefficient * sign } else { *coefficient * sign / divisor };
        if let (Operand::Lit(lit), ..0, true) = (operand, *coefficient, only_literals) {
            bound -= i128::from(*coefficient);
            (*coefficient, *lit) = (-*coefficient, !*lit);
        }
    }
    Some((relation, bound))
}

fn gcd(a: i64, b: i64) -> i64 {
    if a == 1 || b == 0 { a } else { gcd(b, a % b) }
}

/// A count that asks for all of its literals, none, some or not all, as plain logic.
fn junction_of(terms: &[Term], relation: Relation, bound: i64) -> Option<Formula> {
    let all = terms.len() as i64;
    let (any, sign) = match relation {
        Relation::AtMost | Relation::Exactly if bound == 0 => (false, false),
        Relation::AtLeast | Relation::Exactly if bound == all => (false, true),
        Relation::AtLeast if bound == 1 => (true, true),
        Relation::AtMost if bound == all - 1 => (true, false),
        _ => return None,
    };
    let lits = super::post::counted(terms)?;
    Some(Formula::join(any, lits.into_iter().map(|lit| Formula::Lit(lit.signed(sign)))))
}
