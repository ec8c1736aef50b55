//! Reads binders, such as `r, c in Line where r < c, (a, b) in Edges`.

use std::ops::Range;
use std::sync::Arc;

use super::parser::{Index, Parser};
use super::token::{Class, Token};
use super::{Binary, Binder, Expr, Fold, Located, Node, Span, Type, Unary, Unit};

impl<'s> Parser<'s> {
    /// Whether binders come next, rather than a list of expressions.
    pub fn at_binders(&self) -> bool {
        let mut open = 0;
        for token in self.ahead() {
            match token.text {
                "in" => return open == 0,
                "(" if open == 0 => open += 1,
                ")" if open == 1 => open -= 1,
                "," => {}
                _ if token.class == Class::Name => {}
                _ => break,
            }
        }
        false
    }

    /// Reads binders up to and including `close`, then `body` with their indices in scope.
    pub fn bound<T>(
        &mut self,
        close: &str,
        body: impl FnOnce(&mut Self) -> Located<T>,
    ) -> Located<(Vec<Binder>, T)> {
        let outer = self.indices.len();
        let mut binders = Vec::new();
        loop {
            self.binders_over_one_set(&mut binders)?;
            if self.eat("where") {
                let filter = self.expression()?;
                filter.expect(Type::Boolean)?;
                if !self.is_after_solving {
                    filter.require_fixed("a filter")?;
                }
                attach(filter, &mut binders);
            }
            if !self.eat(",") {
                break;
            }
        }
        if !self.eat(close) {
            return Err(self.unexpected(&format!("`where`, `,` or `{close}`"), &["where"]));
        }
        let body = body(self)?;
        self.indices.truncate(outer);
        Ok((binders, body))
    }

    fn binders_over_one_set(&mut self, binders: &mut Vec<Binder>) -> Located<()> {
        let mut patterns = vec![self.pattern()?];
        while self.eat(",") {
            patterns.push(self.pattern()?);
        }
        if !self.eat("in") {
            return Err(self.unexpected("`in`, as in `sum(i in 1..n) x[i]`", &["in"]));
        }

        // The set is evaluated again for each pattern, so binders within it need other slots.
        let mut slot = self.indices.len();
        for name in patterns.iter().flatten() {
            self.open_slot("", name.span)?;
        }
        let set = Arc::new(self.nested(Self::range)?);
        set.expect(Type::Set)?;

        for pattern in patterns {
            let first = slot;
            for (part, &name) in pattern.iter().enumerate() {
                self.require_unused(name)?;
                self.indices[slot] =
                    Index { name: name.text.into(), ty: Type::Integer, unit: Unit::of(set.unit.axis(part)) };
                slot += 1;
            }
            let names = pattern.iter().map(|name| name.text.to_owned()).collect();
            binders.push(self.binder(names, first..slot, Arc::clone(&set)));
        }
        Ok(())
    }

    pub fn binder(&mut self, names: Vec<String>, slots: Range<usize>, set: Arc<Expr>) -> Binder {
        self.binders_made += 1;
        Binder { id: self.binders_made, names, slots, set, filters: Vec::new() }
    }

    /// Brings the indices of `binders`, which are outermost, into scope again.
    pub fn reopen(&mut self, binders: &[Binder]) {
        let indices = binders.iter().flat_map(|binder| binder.names.iter().zip(binder.sorts()));
        self.indices = indices
            .map(|(name, sort)| Index { name: name.clone().into(), ty: Type::Integer, unit: Unit::of(sort) })
            .collect();
    }

    fn pattern(&mut self) -> Located<Vec<Token<'s>>> {
        if !self.eat("(") {
            return Ok(vec![self.name()?]);
        }
        match self.peek().text {
            ")" => Err(self.unexpected("a name", &[])),
            _ => self.list(")", Self::name),
        }
    }
}

impl Binder {
    pub(super) fn indices(&self, span: Span) -> Located<Vec<Expr>> {
        let index =
            |(slot, sort)| Ok(Expr::typed(Node::Slot(slot), Type::Integer, span)?.with(Unit::of(sort)));
        self.slots.clone().zip(self.sorts()).map(index).collect()
    }
}

/// Gives each `and`-part of a filter to the first binder that can test it.
fn attach(filter: Expr, binders: &mut [Binder]) {
    match filter.node {
        Node::Fold(Fold::All, inner, parts) if inner.is_empty() => {
            parts.into_iter().for_each(|part| attach(part, binders));
        }
        _ => {
            // A part that can fail stays behind the earlier parts, which may be its guard.
            let is_guarded = can_fail(&filter);
            let must_wait = |binder: &Binder| {
                binder.mask() & filter.slots != 0 || is_guarded && !binder.filters.is_empty()
            };
            let earliest = binders.iter().rposition(must_wait).unwrap_or(0);
            binders[earliest].filters.push(filter);
        }
    }
}

fn can_fail(expr: &Expr) -> bool {
    match &expr.node {
        Node::Fold(Fold::Sum | Fold::All | Fold::Any | Fold::List, binders, items) if binders.is_empty() => {
            items.iter().any(can_fail)
        }
        Node::Entry(..)
        | Node::Fold(..)
        | Node::Whole(..)
        | Node::Call(..)
        | Node::Unary(Unary::Columns, _) => true,
        Node::Unary(Unary::Size, table) if table.ty == Type::Table => true,
        Node::Binary(Binary::Div | Binary::Mod, ..) => true,
        node => node.parts().into_iter().any(can_fail),
    }
}
