//! Boolean expressions to conditions.

use super::Grounder;
use crate::lang::eval::Walk;
use crate::model::global::{AllDifferent, Table};
use crate::model::{Comparison, Condition, Operand, Sum};
use crate::syntax::{Binary, Binder, Expr, Flaw, Fold, Located, Node, Unary};

impl<'a> Grounder<'a> {
    /// It is false wherever an integer directly within it is undefined.
    pub(super) fn condition(&mut self, condition: &'a Expr) -> Located<Condition> {
        let outer = self.provisos.len();
        let plain = self.plain_condition(condition)?;
        Ok(match self.provisos.len() == outer {
            true => plain,
            false => Condition::all(self.provisos.drain(outer..).chain([plain])),
        })
    }

    fn plain_condition(&mut self, condition: &'a Expr) -> Located<Condition> {
        self.eval.budget.spend(1)?;
        Ok(match &condition.node {
            _ if !self.varies(condition) => Condition::Constant(self.eval.truth(condition)?),
            Node::Variable(variable, indices) if self.are_fixed(indices) => {
                match self.element(condition, *variable, indices)? {
                    Operand::Lit(lit) => Condition::Lit(lit),
                    Operand::Int(_) => unreachable!("types are checked"),
                }
            }
            Node::Variable(..) | Node::Slot(_) => {
                let value = self.function(condition)?;
                self.builder.compare_with_zero(value, Comparison::Greater)?
            }
            Node::Unary(Unary::Not, operand) => !self.condition(operand)?,
            Node::If(parts) => match self.test(&parts[0])? {
                Condition::Constant(holds) => self.condition(&parts[if holds { 1 } else { 2 }])?,
                test => {
                    let then = test.clone().implies(self.condition(&parts[1])?);
                    Condition::all([then, (!test).implies(self.condition(&parts[2])?)])
                }
            },
            Node::Call(function, arguments) => self.call(function, arguments, Self::condition)?,
            Node::Global(global, arguments) => {
                let global = self.global(*global, arguments)?;
                self.builder.global(&global).map_err(|error| Flaw::from(error).or_at(condition.span))?
            }
            Node::Compare(comparison, left, right) => {
                let mut difference = Sum::default();
                self.add(&mut difference, 1, left)?;
                self.add(&mut difference, -1, right)?;
                let compared = self.builder.compare_with_zero(difference, *comparison);
                compared.map_err(|error| Flaw::from(error).or_at(condition.span))?
            }
            Node::Binary(Binary::Iff, left, right) => {
                let (left, right) = (self.condition(left)?, self.condition(right)?);
                self.builder.equivalence(left, right)?
            }
            Node::Binary(Binary::In, member, set) => self.membership(member.components(), set)?,
            Node::Fold(Fold::AllDifferent, binders, items) => {
                let sums = self.sums(binders, items)?;
                self.builder.global(&AllDifferent(sums).into())?
            }
            Node::Fold(fold, binders, items) => self.junction(*fold == Fold::Any, binders, items)?,
            _ => unreachable!("types are checked"),
        })
    }

    /// The condition of an `if` as a constant or a literal, since it is mentioned twice.
    pub(super) fn test(&mut self, condition: &'a Expr) -> Located<Condition> {
        Ok(match self.condition(condition)? {
            settled @ Condition::Constant(_) => settled,
            open => self.builder.literal(open)?.into(),
        })
    }

    /// Stops at a constant that settles it, so that a guard protects what follows.
    fn junction(&mut self, any: bool, binders: &'a [Binder], items: &'a [Expr]) -> Located<Condition> {
        let mut parts = Vec::new();
        let mut walk = Walk::new(binders, items);
        while let Some(item) = walk.next(&mut self.eval)? {
            match self.condition(item)? {
                Condition::Constant(holds) if holds == any => return Ok(Condition::Constant(any)),
                Condition::Constant(_) => {}
                part => parts.push(part),
            }
        }
        Ok(Condition::join(any, parts))
    }

    fn membership(&mut self, components: &'a [Expr], set: &'a Expr) -> Located<Condition> {
        let tuple = self.sums(&[], components)?;
        let set = self.eval.set_of(tuple.len(), set)?;
        Ok(match &tuple[..] {
            [sum] => self.builder.member(sum, &set.integers())?,
            _ => self.builder.global(&Table { tuple, rows: set.rows().into() }.into())?,
        })
    }
}
