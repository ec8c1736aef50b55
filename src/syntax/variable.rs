//! Reads the declarations of variables.

use itertools::Itertools;

use super::parser::{Meaning, Parser};
use super::token::Token;
use super::{Binary, Binder, Expr, Fold, Located, Node, Rule, Span, Standing, Type, Unit, Variable};

/// What follows a variable's indices.
enum Values {
    Boolean,
    Range(Expr),
    Definition(Expr),
}

impl<'s> Parser<'s> {
    /// What follows `var` or `helper`.
    pub fn variable(&mut self, standing: Standing) -> Located<()> {
        let name = self.name()?;
        let is_indexed = self.eat("[");
        let (mut binders, mut indices) = (Vec::new(), Vec::new());
        let values = if is_indexed && self.at_binders() {
            let values;
            (binders, values) = self.bound("]", Self::values)?;
            let tuple = Expr::typed(Node::Tuple(indices_of(&binders, name.span)?), Type::Tuple, name.span)?;
            indices.push(Expr::fold(Fold::Set, binders.clone(), vec![tuple], name.span)?);
            values
        } else {
            if is_indexed {
                indices = self.list("]", Self::expression)?;
            }
            self.values()?
        };
        indices.iter().try_for_each(|set| set.expect(Type::Set).map(drop))?;

        let (standing, range) = match values {
            Values::Boolean => (standing, None),
            Values::Range(range) => (standing, Some(range)),
            Values::Definition(_) if standing == Standing::Shown => {
                return Err(name.span.flaw("only a `helper` can be defined with `=`"));
            }
            Values::Definition(_) if is_indexed && binders.is_empty() => {
                return Err(name.span.flaw("a definition names its indices, as in `row[r in Line] = ...`"));
            }
            Values::Definition(condition) => {
                self.define(name, binders.clone(), condition)?;
                (Standing::Defined, None)
            }
        };
        self.declare(name, Meaning::Variable(self.tree.variables.len()))?;
        let axes = indices.iter().flat_map(|set| set.unit.axes.iter().cloned()).collect();
        let unit = Unit { axes, ..Unit::of(range.as_ref().and_then(|range| range.unit.axis(0))) };
        let (span, name) = (name.span, name.text.to_owned());
        self.tree.variables.push(Variable { name, span, standing, indices, binders, range, unit });
        Ok(())
    }

    fn values(&mut self) -> Located<Values> {
        if self.eat("=") {
            let condition = self.expression()?;
            if condition.ty == Type::Integer {
                return Err(condition
                    .span
                    .flaw("expected a condition; name an integer with `def total = ...`"));
            }
            condition.expect(Type::Boolean)?;
            return Ok(Values::Definition(condition));
        }
        self.expect(":")?;
        if self.eat("bool") {
            return Ok(Values::Boolean);
        }
        if matches!(self.peek().text, "int" | "integer") {
            return Err(self.peek().span.flaw("an integer variable needs bounds, as in `1..n`"));
        }
        let range = self.expression()?;
        range.expect(Type::Set)?;
        Ok(Values::Range(range))
    }

    /// Adds the rule that the variable about to be declared is true exactly when `condition` is.
    fn define(&mut self, name: Token<'s>, binders: Vec<Binder>, condition: Expr) -> Located<()> {
        if condition.standing == Standing::Free {
            let free = condition.innermost(|part| part.standing == Standing::Free);
            return Err(free.span.flaw("a definition cannot use a helper that has none itself"));
        }
        let span = name.span.to(condition.span);
        let element = Node::Variable(self.tree.variables.len(), indices_of(&binders, span)?);
        let element = Expr::variable(element, Standing::Defined, Type::Boolean, name.span)?;
        let equivalence = Expr::binary(Binary::Iff, element, condition)?;
        let condition = Expr::fold(Fold::All, binders, vec![equivalence], span)?;
        self.tree.rules.push(Rule { name: name.text.to_owned(), is_definition: true, condition });
        Ok(())
    }
}

fn indices_of(binders: &[Binder], span: Span) -> Located<Vec<Expr>> {
    binders.iter().map(|binder| binder.indices(span)).flatten_ok().collect()
}
