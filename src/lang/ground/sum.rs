//! Integer expressions to linear sums.

use super::Grounder;
use crate::lang::eval::Walk;
use crate::model::{Condition, Partial, Rounding, Sum};
use crate::syntax::{Binary, Binder, Expr, Fold, Located, Node, Type, Unary};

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
            Node::Variable(variable, indices) if self.are_fixed(indices) => {
                self.eval.budget.spend(1)?;
                sum.terms.push((factor, self.element(expr, *variable, indices)?));
                return Ok(());
            }
            _ if !self.varies(expr) => Sum::constant(self.eval.integer(expr)?),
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
            Node::Binary(Binary::Times, left, right) if !(self.varies(left) && self.varies(right)) => {
                let (fixed, varying) = if self.varies(left) { (right, left) } else { (left, right) };
                let factor = factor.checked_mul(self.eval.integer(fixed)?);
                return self.add(sum, factor.ok_or_else(|| self.eval.overflow(expr))?, varying);
            }
            Node::If(parts) if !self.varies(&parts[0]) => {
                return self.eval.branch(parts).and_then(|branch| self.add(sum, factor, branch));
            }
            _ if expr.ty == Type::Boolean => {
                let condition = self.condition(expr)?;
                self.builder.indicator(condition)?
            }
            _ => self.function(expr)?,
        };
        *sum = std::mem::take(sum).plus(factor, &other).map_err(|_| self.eval.overflow(expr))?;
        Ok(())
    }

    /// The value of an expression that is not linear in its parts.
    pub(super) fn function(&mut self, expr: &'a Expr) -> Located<Sum> {
        self.apply(expr).map_err(|flaw| flaw.or_at(expr.span))
    }

    fn apply(&mut self, expr: &'a Expr) -> Located<Sum> {
        Ok(match &expr.node {
            Node::Slot(slot) => self.argument(*slot)?,
            Node::Call(function, arguments) => self.call(function, arguments, Self::sum)?,
            Node::Entry(_, indices) | Node::Variable(_, indices) => {
                let element = self.varying_element(expr, indices)?;
                self.provided(element)
            }
            Node::If(parts) => self.choice(parts)?,
            Node::Binary(Binary::Times, left, right) => {
                let (left, right) = (self.sum(left)?, self.sum(right)?);
                self.builder.product(&left, &right)?
            }
            Node::Unary(Unary::Abs, operand) => {
                let value = self.sum(operand)?;
                self.builder.absolute(&value)?
            }
            Node::Unary(Unary::Floor, operand) => {
                let (digits, one) =
                    (self.sum(operand)?, Sum::constant(10i64.pow(operand.unit.places.into())));
                let whole = self.builder.quotient(&digits, &one, Rounding::Euclidean)?;
                self.provided(whole)
            }
            Node::Fold(fold, binders, items) => {
                self.sums(binders, items).and_then(|sums| self.folded(expr, *fold, &sums))?
            }
            Node::Whole(fold, whole) => {
                self.contents(whole).and_then(|sums| self.folded(expr, *fold, &sums))?
            }
            Node::Binary(operator, dividend, divisor) => {
                let dividend = self.sum(dividend)?;
                let divisor = match self.varies(divisor) {
                    true => self.sum(divisor)?,
                    false => Sum::constant(self.eval.divisor(divisor)?),
                };
                let result = match operator {
                    Binary::Div => self.builder.quotient(&dividend, &divisor, Rounding::Euclidean)?,
                    _ => self.builder.remainder(&dividend, &divisor, Rounding::Euclidean)?,
                };
                self.provided(result)
            }
            _ => unreachable!("types are checked"),
        })
    }

    fn folded(&mut self, expr: &Expr, fold: Fold, sums: &[Sum]) -> Located<Sum> {
        Ok(match (fold, sums) {
            (Fold::Sum, _) => sums.iter().try_fold(Sum::default(), |total, sum| total.plus(1, sum))?,
            (_, []) => return Err(self.eval.no_extreme(expr)),
            (Fold::Max, _) => self.builder.maximum(sums)?,
            _ => self.builder.minimum(sums)?,
        })
    }

    /// Only the branch that is taken must be defined.
    fn choice(&mut self, [condition, then, otherwise]: &'a [Expr; 3]) -> Located<Sum> {
        let test = match self.test(condition)? {
            Condition::Constant(holds) => return self.sum(if holds { then } else { otherwise }),
            test => test,
        };
        let mut branch = |branch, is_taken: Condition| -> Located<Sum> {
            let outer = self.provisos.len();
            let value = self.sum(branch)?;
            let defined = is_taken.implies(Condition::all(self.provisos.drain(outer..)));
            Ok(self.provided(Partial { value, defined }))
        };
        let (then, otherwise) = (branch(then, test.clone())?, branch(otherwise, !test.clone())?);
        Ok(self.builder.choose(test, &then, &otherwise)?)
    }

    fn provided(&mut self, Partial { value, defined }: Partial) -> Sum {
        self.provisos.extend((defined != Condition::Constant(true)).then_some(defined));
        value
    }
}
