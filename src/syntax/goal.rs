//! Reads objectives, and the soft constraints whose cost is one.

use std::sync::Arc;

use super::parser::Parser;
use super::token::{Class, Token};
use super::{
    Binary, Comparison, Constant, Expr, Fold, Function, Goal, Located, Node, Origin, Soft, Span, Type, Unary,
    Unit,
};

/// What the broken soft constraints cost. A model may take the name for its own.
pub(super) const PENALTY: &str = "penalty";

impl<'s> Parser<'s> {
    pub fn goal(&mut self, maximize: bool) -> Located<()> {
        let value = self.expression()?;
        value.expect_number()?;
        self.tree.goals.push(Goal { maximize, value });
        Ok(())
    }

    /// What follows `constraint NAME weight`. The weight is read last, since it may use the indices of the condition.
    pub fn soft(&mut self, name: Token<'s>) -> Located<()> {
        if self.penalty.is_some() {
            return Err(name.span.flaw(format!("this comes after `{PENALTY}` was used; move it above that")));
        }
        let weight_at = self.position;
        while !self.eat(":") {
            if self.peek().class == Class::End || self.advance().starts_statement() {
                self.position = weight_at;
                return Err(self.peek().span.flaw("write `constraint NAME weight 3: CONDITION`"));
            }
        }
        let (mut binders, mut condition) = (Vec::new(), self.expression()?);
        condition.expect(Type::Boolean)?;
        while let Node::Fold(Fold::All, inner, body) = &mut condition.node
            && !inner.is_empty()
        {
            binders.append(inner);
            condition = body.remove(0);
        }

        let end = std::mem::replace(&mut self.position, weight_at);
        self.reopen(&binders);
        let weight = self.expression()?;
        self.expect(":")?;
        weight.expect_number().and(weight.require_fixed("a weight"))?;
        (self.position, self.indices) = (end, Vec::new());

        let (span, is_same) = (weight.span, weight.slots == 0);
        let is_fit = self.compared(Comparison::AtLeast, weight.clone(), Expr::integer(0, span))?;
        let are_fit =
            Expr::fold(Fold::All, if is_same { Vec::new() } else { binders.clone() }, vec![is_fit], span)?;
        let origin = Origin::Requirement("a weight cannot be negative".to_owned());
        self.tree
            .constants
            .push(Constant { value: Some(are_fit), ..Constant::new("", span, origin, Type::Boolean) });
        let weight = Expr { unit: Unit::decimal(weight.unit.places), ..weight };
        self.tree.softs.push(Soft { name: name.text.to_owned(), binders, condition, weight });
        Ok(())
    }

    /// The cost of the soft constraints, as a function, so that its indices have a scope of their own.
    pub fn penalty(&mut self, span: Span) -> Located<Expr> {
        let cost = |Soft { binders, condition, weight, .. }: &Soft| {
            let is_broken = Expr::unary(Unary::Not, condition.clone(), condition.span)?;
            let cost = Expr::binary(Binary::Times, weight.clone(), is_broken)?;
            Expr::fold(Fold::Sum, binders.clone(), vec![cost], condition.span)
        };
        let body = Expr::fold(
            Fold::Sum,
            Vec::new(),
            self.tree.softs.iter().map(cost).collect::<Located<_>>()?,
            span,
        )?;
        let function =
            self.penalty.get_or_insert(Arc::new(Function { parameters: Vec::new(), fixed: 0, body })).clone();
        self.applied(PENALTY, function, Vec::new(), span)
    }

    /// Unless an objective says where the cost of the soft constraints ranks, it comes first.
    pub fn rank_penalty(&mut self) -> Located<()> {
        let is_ranked =
            |penalty: &Arc<Function>| self.tree.goals.iter().any(|goal| calls(&goal.value, penalty));
        if let Some(soft) = self.tree.softs.first().filter(|_| !self.penalty.as_ref().is_some_and(is_ranked))
        {
            let value = self.penalty(soft.condition.span)?;
            self.tree.goals.insert(0, Goal { maximize: false, value });
        }
        Ok(())
    }
}

fn calls(expr: &Expr, wanted: &Arc<Function>) -> bool {
    matches!(&expr.node, Node::Call(function, _) if Arc::ptr_eq(function, wanted) || calls(&function.body, wanted))
        || expr.node.parts().into_iter().any(|part| calls(part, wanted))
}
