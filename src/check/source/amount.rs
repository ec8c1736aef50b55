//! The value of an expression with decimals, in exact arithmetic. The grounder scales them to integers instead.

use super::evaluate::{Interpreter, undefined};
use crate::syntax::{Binary, Binder, Decimal, Expr, Fold, Located, Node, Unary};

impl Interpreter<'_> {
    pub fn amount(&mut self, expr: &Expr) -> Located<Decimal> {
        match expr.unit.places {
            0 => self.number(expr).map(Decimal::from),
            _ => self.worked_out(expr)?.ok_or_else(|| undefined(expr)),
        }
    }

    pub fn worked_out(&mut self, expr: &Expr) -> Located<Option<Decimal>> {
        let negated = |amount: Decimal| amount.times((-1).into());
        Ok(match &expr.node {
            &Node::Literal(digits) => Some(Decimal::of_digits(digits, expr.unit.places)),
            &Node::Slot(slot) => Some(Decimal::of_digits(self.slots[slot], expr.unit.places)),
            Node::Constant(constant) => self.constants[*constant].amount(),
            Node::Entry(table, indices) => {
                self.at(indices, |this, tuple| this.constants[*table].at(tuple)?.amount())?
            }
            Node::Unary(Unary::Negate, operand) => negated(self.amount(operand)?),
            Node::Unary(Unary::Abs, operand) => {
                let amount = self.amount(operand)?;
                negated(amount).map(|opposite| amount.max(opposite))
            }
            Node::Binary(Binary::Times, left, right) => self.amount(left)?.times(self.amount(right)?),
            Node::If(parts) => Some(self.branch(parts).and_then(|branch| self.amount(branch))?),
            Node::Call(function, arguments) => Some(self.call(function, arguments, Self::amount)?),
            Node::Whole(fold, whole) => {
                let amounts = self.value(whole)?.amounts();
                self.take_steps(amounts.len(), whole.span)?;
                self.folded(*fold, amounts, &[])
            }
            Node::Fold(fold, binders, items) => {
                let mut amounts = Vec::new();
                self.all_items(binders, items, |this, item| {
                    this.amount(item).map(|amount| amounts.push(amount)).map(|()| true)
                })?;
                self.folded(*fold, amounts, binders)
            }
            _ => None,
        })
    }

    fn folded(&mut self, fold: Fold, amounts: Vec<Decimal>, binders: &[Binder]) -> Option<Decimal> {
        match fold {
            Fold::Min => self.extreme(amounts.into_iter().min(), binders),
            Fold::Max => self.extreme(amounts.into_iter().max(), binders),
            _ => amounts.into_iter().try_fold(Decimal::default(), Decimal::plus),
        }
    }
}
