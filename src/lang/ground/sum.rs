//! Integer expressions to linear sums.

use super::{Formula, Grounder};
use crate::error::{Error, Result};
use crate::lang::eval::Walk;
use crate::model::{Domain, Indices, Int, Label, Operand, Role, Term, Variables};
use crate::syntax::{Binary, Binder, Comparison, Expr, Fold, Located, Node, Type, Unary};

/// `constant` plus the terms.
#[derive(Debug, Clone, Default)]
pub(super) struct Sum {
    pub terms: Vec<Term>,
    pub constant: i64,
}

impl Sum {
    pub fn of(operand: impl Into<Operand>) -> Self {
        Self { terms: vec![(1, operand.into())], constant: 0 }
    }

    pub fn constant(constant: i64) -> Self {
        Self { terms: Vec::new(), constant }
    }

    /// Adds `factor` times `other`.
    pub fn plus(mut self, factor: i64, other: &Self) -> Result<Self> {
        for &(coefficient, operand) in &other.terms {
            self.terms.push((fit(i128::from(factor) * i128::from(coefficient))?, operand));
        }
        self.constant = fit(i128::from(self.constant) + i128::from(factor) * i128::from(other.constant))?;
        Ok(self)
    }

    /// Leaves one term for each variable, in order, with no negated literal and no zero.
    pub fn merged(mut self) -> Result<Self> {
        for (coefficient, operand) in &mut self.terms {
            if let Operand::Lit(lit) = operand
                && !lit.is_positive()
            {
                self.constant = fit(i128::from(self.constant) + i128::from(*coefficient))?;
                (*coefficient, *lit) = (fit(-i128::from(*coefficient))?, !*lit);
            }
        }
        self.terms.sort_unstable_by_key(|&(_, operand)| operand);
        let mut kept = 0usize;
        for position in 0..self.terms.len() {
            let (coefficient, operand) = self.terms[position];
            match self.terms[..kept].last_mut() {
                Some((total, last)) if *last == operand => {
                    *total = fit(i128::from(*total) + i128::from(coefficient))?
                }
                _ => {
                    self.terms[kept] = (coefficient, operand);
                    kept += 1;
                }
            }
        }
        self.terms.truncate(kept);
        self.terms.retain(|&(coefficient, _)| coefficient != 0);
        Ok(self)
    }

    /// Its least and greatest value.
    pub fn bounds(&self, variables: &Variables) -> Result<(i64, i64)> {
        self.terms.iter().try_fold(
            (self.constant, self.constant),
            |(least, greatest), &(coefficient, operand)| {
                let (min, max) = variables.bounds(operand);
                let [low, high] = [min, max].map(|value| i128::from(value) * i128::from(coefficient));
                Ok((fit(i128::from(least) + low.min(high))?, fit(i128::from(greatest) + low.max(high))?))
            },
        )
    }
}

#[inline]
pub(super) fn fit(value: i128) -> Result<i64> {
    value.try_into().map_err(|_| Error::input("a sum here overflows 64 bits"))
}

impl<'a> Grounder<'a> {
    pub(super) fn sum(&mut self, expr: &'a Expr) -> Located<Sum> {
        let mut sum = Sum::default();
        self.add(&mut sum, 1, expr)?;
        Ok(sum.merged()?)
    }

    /// Each item under every choice of the binders.
    pub(super) fn sums(&mut self, binders: &'a [Binder], items: &'a [Expr]) -> Located<Vec<Sum>> {
        let mut sums = Vec::new();
        let mut walk = Walk::new(binders, items);
        while let Some(item) = walk.next(&mut self.eval)? {
            sums.push(self.sum(item)?);
        }
        Ok(sums)
    }

    /// Adds `factor` times `expr` to `sum`.
    pub(super) fn add(&mut self, sum: &mut Sum, factor: i64, expr: &'a Expr) -> Located<()> {
        let other = match &expr.node {
            Node::Variable(variable, indices) => {
                self.eval.budget.spend(1)?;
                sum.terms.push((factor, self.element(expr, *variable, indices)?));
                return Ok(());
            }
            _ if !expr.varies => Sum::constant(self.eval.integer(expr)?),
            Node::Fold(Fold::Sum, binders, items) => {
                let mut walk = Walk::new(binders, items);
                while let Some(item) = walk.next(&mut self.eval)? {
                    self.add(sum, factor, item)?;
                }
                return Ok(());
            }
            Node::Unary(Unary::Negate, operand) => {
                return self.add(sum, factor.checked_neg().ok_or_else(|| self.eval.overflow(expr))?, operand);
            }
            Node::Binary(Binary::Times, left, right) => {
                let (fixed, varying) = if left.varies { (right, left) } else { (left, right) };
                let factor = factor.checked_mul(self.eval.integer(fixed)?);
                return self.add(sum, factor.ok_or_else(|| self.eval.overflow(expr))?, varying);
            }
            Node::If(parts) => {
                return self.eval.branch(parts).and_then(|branch| self.add(sum, factor, branch));
            }
            _ if expr.ty == Type::Boolean => match self.formula(expr)? {
                Formula::Constant(holds) => Sum::constant(holds.into()),
                formula => Sum::of(self.equivalent_literal(formula)?),
            },
            _ => self.nonlinear(expr).map_err(|flaw| flaw.or_at(expr.span))?,
        };
        *sum = std::mem::take(sum).plus(factor, &other).map_err(|_| self.eval.overflow(expr))?;
        Ok(())
    }

    fn nonlinear(&mut self, expr: &'a Expr) -> Located<Sum> {
        match &expr.node {
            Node::Unary(Unary::Abs, operand) => {
                let value = self.sum(operand)?;
                let opposite = Sum::default().plus(-1, &value)?;
                self.greatest(vec![value, opposite, Sum::default()])
            }
            Node::Fold(fold, binders, items) => {
                // The least of some values is minus the greatest of their opposites.
                let sign = if *fold == Fold::Max { 1 } else { -1 };
                let signed = |sum: &Sum| Sum::default().plus(sign, sum);
                let sums = self.sums(binders, items)?.iter().map(signed).collect::<Result<Vec<_>>>()?;
                if sums.is_empty() {
                    return Err(self.eval.no_extreme(expr));
                }
                Ok(signed(&self.greatest(sums)?)?)
            }
            Node::Binary(operator, dividend, divisor) => {
                let (dividend, divisor) = (self.sum(dividend)?, self.eval.divisor(divisor)?);
                let (quotient, remainder) = self.divide(dividend, divisor)?;
                Ok(Sum::of(if *operator == Binary::Div { quotient } else { remainder }))
            }
            _ => unreachable!("types are checked"),
        }
    }

    fn greatest(&mut self, sums: Vec<Sum>) -> Located<Sum> {
        let (mut min, mut max) = (i64::MIN, i64::MIN);
        for sum in &sums {
            let (least, greatest) = sum.bounds(&self.model.variables)?;
            (min, max) = (min.max(least), max.max(greatest));
        }
        let greatest = Sum::of(self.fresh_integer(min, max)?);
        let mut reached = Vec::new();
        for sum in sums {
            let excess = sum.plus(-1, &greatest)?;
            let bounded = self.compare(excess.clone(), Comparison::AtMost)?;
            self.post(Label::DEFINITION, &[], bounded)?;
            reached.push(self.compare(excess, Comparison::AtLeast)?);
        }
        self.post(Label::DEFINITION, &[], Formula::join(true, reached))?;
        Ok(greatest)
    }

    fn divide(&mut self, dividend: Sum, divisor: i64) -> Located<(Int, Int)> {
        let (least, greatest) = dividend.bounds(&self.model.variables)?;
        let [low, high] = [least, greatest].map(|value| i128::from(value).div_euclid(divisor.into()));
        let quotient = self.fresh_integer(fit(low.min(high))?, fit(low.max(high))?)?;
        let remainder = self.fresh_integer(0, fit(i128::from(divisor).abs() - 1)?)?;
        let whole = Sum::of(remainder).plus(divisor, &Sum::of(quotient))?;
        self.define_zero(whole.plus(-1, &dividend)?)?;
        Ok((quotient, remainder))
    }

    /// `sum` as an integer variable plus an offset.
    pub(super) fn shifted_integer(&mut self, sum: Sum) -> Located<(Int, i64)> {
        if let [(1, Operand::Int(int))] = sum.terms[..] {
            return Ok((int, sum.constant));
        }
        let (min, max) = sum.bounds(&self.model.variables)?;
        let int = self.fresh_integer(min, max)?;
        self.define_zero(sum.plus(-1, &Sum::of(int))?)?;
        Ok((int, 0))
    }

    fn define_zero(&mut self, sum: Sum) -> Located<()> {
        let is_zero = self.compare(sum, Comparison::Equal)?;
        self.post(Label::DEFINITION, &[], is_zero)
    }

    fn fresh_integer(&mut self, min: i64, max: i64) -> Result<Int> {
        let index = i64::from(self.model.variables.integers()) + 1;
        let (domain, indices) = (Domain::Integer { min, max }, Indices::Grid(vec![(index, index)]));
        self.model.variables.declare("", Role::Internal, domain, indices).map(Int)
    }
}
