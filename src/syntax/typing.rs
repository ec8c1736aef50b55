//! Makes expressions, refusing those whose parts do not fit together.

use super::{Binary, Binder, Expr, Flaw, Fold, Located, NESTING, Node, Span, Type, Unary};

impl Expr {
    /// A node whose type its parts do not tell: a literal or a name.
    pub(super) fn typed(node: Node, ty: Type, span: Span) -> Located<Self> {
        let mut varies = matches!(node, Node::Variable(..));
        let mut slots = if let Node::Slot(slot) = node { 1 << slot } else { 0 };
        let mut depth = 0;
        for part in node.parts() {
            varies |= part.varies;
            slots |= part.slots;
            depth = depth.max(part.depth + 1);
        }
        if let Node::Fold(_, binders, _) = &node {
            slots &= !binders.iter().map(Binder::mask).sum::<u64>();
        }
        if depth > NESTING {
            return Err(too_deep(span));
        }
        Ok(Self { node, span, ty, varies, slots, depth })
    }

    pub(super) fn unary(operator: Unary, operand: Self, span: Span) -> Located<Self> {
        let (takes, gives) = match operator {
            Unary::Not => (Type::Boolean, Type::Boolean),
            Unary::Negate | Unary::Abs => (Type::Integer, Type::Integer),
            Unary::Size => (Type::Set, Type::Integer),
            Unary::Rows | Unary::Columns => (Type::Table, Type::Integer),
        };
        operand.expect(takes)?;
        Self::typed(Node::Unary(operator, operand.into()), gives, span)
    }

    pub(super) fn binary(operator: Binary, left: Self, right: Self) -> Located<Self> {
        let span = left.span.to(right.span);
        let ty = match operator {
            Binary::Times if left.varies && right.varies => {
                return Err(span.flaw("a product of variables is not linear"));
            }
            Binary::Times => left.expect(Type::Integer).and(right.expect(Type::Integer))?,
            Binary::Div | Binary::Mod => {
                left.expect(Type::Integer).and(right.expect_fixed(Type::Integer, "a divisor"))?
            }
            Binary::Range => {
                left.expect_fixed(Type::Integer, "a range")?;
                right.expect_fixed(Type::Integer, "a range")?;
                Type::Set
            }
            Binary::In => {
                left.components().iter().try_for_each(|part| part.expect(Type::Integer).map(drop))?;
                right.expect(Type::Set)?;
                Type::Boolean
            }
            Binary::Iff => left.expect(Type::Boolean).and(right.expect(Type::Boolean))?,
        };
        Self::typed(Node::Binary(operator, left.into(), right.into()), ty, span)
    }

    pub(super) fn conditional(parts: [Self; 3], span: Span) -> Located<Self> {
        let [condition, then, otherwise] = &parts;
        condition.expect_fixed(Type::Boolean, "the condition of `if`")?;
        let ty = match (then.ty, otherwise.ty) {
            (Type::Tuple, _) => return Err(then.span.flaw("`if` cannot choose between tuples")),
            (Type::Boolean, Type::Integer) => Type::Integer,
            (ty, _) => otherwise.expect(ty)?,
        };
        Self::typed(Node::If(parts.into()), ty, span)
    }

    pub(super) fn fold(fold: Fold, binders: Vec<Binder>, items: Vec<Self>, span: Span) -> Located<Self> {
        let (takes, gives) = match fold {
            Fold::All | Fold::Any => (Type::Boolean, Type::Boolean),
            Fold::Sum | Fold::Min | Fold::Max => (Type::Integer, Type::Integer),
            Fold::AllDifferent => (Type::Integer, Type::Boolean),
            Fold::Set => (Type::Integer, Type::Set),
            Fold::Union => (Type::Set, Type::Set),
        };
        if fold == Fold::Set {
            for part in items.iter().flat_map(Self::components) {
                part.expect_fixed(takes, "a set")?;
            }
        } else {
            items.iter().try_for_each(|item| item.expect(takes).map(drop))?;
        }
        Self::typed(Node::Fold(fold, binders, items), gives, span)
    }

    /// A table of integers, or of the entries of smaller tables.
    pub(super) fn table(rows: Vec<Self>, span: Span) -> Located<Self> {
        let shape_of = |row: &Self| match &row.node {
            Node::Table(shape, _) => shape.clone(),
            _ => Vec::new(),
        };
        let inner = rows.first().map(shape_of).unwrap_or_default();
        let shape = [&[rows.len()], &inner[..]].concat();
        let mut entries = Vec::new();
        for row in rows {
            if shape_of(&row) != inner {
                return Err(row.span.flaw("this row of the table has another shape than the first"));
            }
            if let Node::Table(_, more) = row.node {
                entries.extend(more);
            } else {
                row.expect_fixed(Type::Integer, "a table")?;
                entries.push(row);
            }
        }
        Self::typed(Node::Table(shape, entries), Type::Table, span)
    }

    pub(super) fn expect(&self, wanted: Type) -> Located<Type> {
        if self.ty == wanted || (self.ty, wanted) == (Type::Boolean, Type::Integer) {
            return Ok(wanted);
        }
        Err(self.span.flaw(format!("expected {}, found {}", wanted.noun(), self.ty.noun())))
    }

    /// Like [`Self::expect`], for `what` must be known before solving.
    pub(super) fn expect_fixed(&self, wanted: Type, what: &str) -> Located<Type> {
        self.expect(wanted)?;
        if self.varies {
            return Err(self.span.flaw(format!("{what} cannot depend on a variable")));
        }
        Ok(wanted)
    }
}

pub(super) fn too_deep(span: Span) -> Flaw {
    span.excess(format!("this expression nests deeper than the limit of {NESTING}"))
}

impl Node {
    /// The expressions directly within it.
    pub fn parts(&self) -> Vec<&Expr> {
        match self {
            Self::Literal(_) | Self::Slot(_) | Self::Constant(_) => Vec::new(),
            Self::Entry(_, parts) | Self::Variable(_, parts) | Self::Tuple(parts) | Self::Table(_, parts) => {
                parts.iter().collect()
            }
            Self::Unary(_, operand) => vec![operand],
            Self::Binary(_, left, right) | Self::Compare(_, left, right) => vec![left, right],
            Self::If(parts) => parts.iter().collect(),
            Self::Fold(_, binders, items) => {
                let sets = binders.iter().map(|binder| &*binder.set);
                sets.chain(binders.iter().flat_map(|binder| &binder.filters)).chain(items).collect()
            }
        }
    }
}
