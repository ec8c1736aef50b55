//! Makes expressions, refusing those whose parts do not fit together.

use itertools::Itertools;

use super::decimal::PLACES;
use super::{
    Binary, Binder, Decimal, Expr, Flaw, Fold, Located, NESTING, Names, Node, Span, Standing, Type, Unary,
    Unit,
};

impl Expr {
    /// A node whose type its parts do not tell: a literal or a name.
    pub(super) fn typed(node: Node, ty: Type, span: Span) -> Located<Self> {
        let (mut varies, mut standing, mut depth) = match &node {
            Node::Call(function, _) => {
                (function.body.varies, function.body.standing, function.body.depth + 1)
            }
            _ => (matches!(node, Node::Variable(..) | Node::Global(..)), Standing::Shown, 0),
        };
        let mut slots = if let Node::Slot(slot) = node { 1 << slot } else { 0 };
        for part in node.parts() {
            varies |= part.varies;
            standing = standing.max(part.standing);
            slots |= part.slots;
            depth = depth.max(part.depth + 1);
        }
        if let Node::Fold(_, binders, _) = &node {
            slots &= !binders.iter().map(Binder::mask).sum::<u64>();
        }
        if depth > NESTING {
            return Err(too_deep(span));
        }
        Ok(Self { node, span, ty, unit: Unit::default(), varies, standing, slots, depth })
    }

    pub(super) fn integer(value: i64, span: Span) -> Self {
        Self::typed(Node::Literal(value), Type::Integer, span).expect("it does not nest")
    }

    pub(super) fn with(self, unit: Unit) -> Self {
        Self { unit, ..self }
    }

    pub(super) fn variable(node: Node, standing: Standing, ty: Type, span: Span) -> Located<Self> {
        let element = Self::typed(node, ty, span)?;
        Ok(Self { standing: element.standing.max(standing), ..element })
    }

    /// Where a table is wanted, a name that lacks its last indices stands for all that they would give.
    pub(super) fn into_row(self) -> Located<Self> {
        let (Node::Entry(_, indices) | Node::Variable(_, indices)) = &self.node else { return Ok(self) };
        for index in indices {
            index.require_fixed("the index of a whole row")?;
        }
        Ok(Self { ty: Type::Table, ..self })
    }

    pub(super) fn unary(operator: Unary, operand: Self, span: Span) -> Located<Self> {
        let is_measure = matches!(operator, Unary::Size | Unary::Rows | Unary::Columns);
        let operand = if is_measure { operand.into_row()? } else { operand };
        let (takes, gives) = match operator {
            Unary::Not => (Type::Boolean, Type::Boolean),
            Unary::Negate | Unary::Abs | Unary::Floor => (Type::Integer, Type::Integer),
            Unary::Size if operand.ty != Type::Table => (Type::Set, Type::Integer),
            Unary::Size | Unary::Rows | Unary::Columns => (Type::Table, Type::Integer),
        };
        match takes {
            Type::Integer => operand.expect_number(),
            _ if is_measure => operand.expect_fixed(takes, "a size"),
            _ => operand.expect(takes),
        }?;
        let places = if matches!(operator, Unary::Negate | Unary::Abs) { operand.unit.places } else { 0 };
        Ok(Self::typed(Node::Unary(operator, operand.into()), gives, span)?.with(Unit::decimal(places)))
    }

    /// The sides of a range, and a member and its set, have one unit.
    pub(super) fn binary(operator: Binary, left: Self, right: Self) -> Located<Self> {
        let span = left.span.to(right.span);
        let mut unit = Unit::default();
        let ty = match operator {
            Binary::Times => {
                unit.places = left.unit.places + right.unit.places;
                if unit.places > PLACES {
                    return Err(span.excess(format!(
                        "this has more decimal places than the limit of {PLACES}; round the data"
                    )));
                }
                left.expect_number().and(right.expect_number())?
            }
            Binary::Div | Binary::Mod => left.expect(Type::Integer).and(right.expect(Type::Integer))?,
            Binary::Range => {
                left.expect_fixed(Type::Integer, "a range")?;
                right.expect_fixed(Type::Integer, "a range")?;
                unit.axes.push(left.unit.names.clone());
                Type::Set
            }
            Binary::In => {
                left.components().iter().try_for_each(|part| part.expect_type(Type::Integer).map(drop))?;
                Type::Boolean
            }
            Binary::Iff => left.expect(Type::Boolean).and(right.expect(Type::Boolean))?,
        };
        Ok(Self::typed(Node::Binary(operator, left.into(), right.into()), ty, span)?.with(unit))
    }

    /// The type of an `if` with these parts.
    pub(super) fn choice_type([condition, then, otherwise]: [&Self; 3]) -> Located<Type> {
        match then.ty {
            Type::Set | Type::Table => condition.expect_fixed(Type::Boolean, "a choice of set or table"),
            _ => condition.expect(Type::Boolean),
        }?;
        match (then.ty, otherwise.ty) {
            (Type::Tuple, _) => Err(then.span.flaw("`if` cannot choose between tuples")),
            (Type::Boolean, Type::Integer) => Ok(Type::Integer),
            (ty, _) => otherwise.expect_type(ty),
        }
    }

    /// The items have one unit, unless they are added.
    pub(super) fn fold(fold: Fold, binders: Vec<Binder>, mut items: Vec<Self>, span: Span) -> Located<Self> {
        let (takes, gives) = match fold {
            Fold::All | Fold::Any => (Type::Boolean, Type::Boolean),
            Fold::Sum | Fold::Min | Fold::Max => (Type::Integer, Type::Integer),
            Fold::AllDifferent => (Type::Integer, Type::Boolean),
            Fold::Set => (Type::Integer, Type::Set),
            Fold::Union => (Type::Set, Type::Set),
            Fold::List if items.first().is_some_and(|row| row.ty == Type::Table) => {
                (Type::Table, Type::Table)
            }
            Fold::List => (Type::Integer, Type::Table),
        };
        for item in &items {
            match fold {
                Fold::Set => item
                    .components()
                    .iter()
                    .try_for_each(|part| part.expect_type(takes).and(part.require_fixed("a set")))?,
                Fold::Sum | Fold::Min | Fold::Max => drop(item.expect_number()?),
                _ => drop(item.expect_type(takes)?),
            }
        }
        let first = items.first().map(|item| item.unit.clone()).unwrap_or_default();
        let unit = match (fold, &binders[..]) {
            (Fold::Sum, _) => {
                // A name plus a number is a later name.
                let name = items.iter().filter_map(|item| item.unit.names.clone()).exactly_one().ok();
                items = Self::scaled_alike(items)?;
                let places = items.first().map_or(0, |item| item.unit.places);
                Unit { places, ..Unit::of(name.filter(|_| binders.is_empty() && places == 0)) }
            }
            (Fold::Set | Fold::Union, _) if items.is_empty() => Unit::over(vec![Names::none()]),
            (Fold::Set, _) => {
                Unit::over(items[0].components().iter().map(|part| part.unit.names.clone()).collect())
            }
            (Fold::List, binders) => {
                let own = binders.iter().flat_map(Binder::sorts).exactly_one().ok().flatten();
                let mut axes = [vec![own], first.axes].concat();
                axes.truncate(axes.iter().rposition(Option::is_some).map_or(0, |last| last + 1));
                Unit { axes, ..first }
            }
            (Fold::Min | Fold::Max | Fold::Union, _) => first,
            _ => Unit::default(),
        };
        Ok(Self::typed(Node::Fold(fold, binders, items), gives, span)?.with(unit))
    }

    /// The `sum`, `min` or `max` of all that `whole` holds.
    pub(super) fn whole(fold: Fold, whole: Self, span: Span) -> Located<Self> {
        let unit = match whole.ty {
            Type::Set if fold == Fold::Sum => {
                return Err(whole.span.flaw("to add the members of a set, write `sum(i in S) i`"));
            }
            Type::Set => Unit::of(whole.unit.axis(0)),
            _ => Unit { places: whole.unit.places, ..Unit::of(whole.unit.names.clone()) },
        };
        let whole = Self::typed(Node::Whole(fold, whole.into()), Type::Integer, span)?.with(unit);
        whole.refuse_words()?;
        Ok(if fold == Fold::Sum { Self { unit: Unit::decimal(whole.unit.places), ..whole } } else { whole })
    }

    /// The items of a table that is written out.
    fn written_items(&self) -> Option<&[Self]> {
        match &self.node {
            Node::Fold(Fold::List, binders, items) if binders.is_empty() => Some(items),
            _ => None,
        }
    }

    /// Whether it is a table that is written out as a square of integers, with two rows or more.
    pub(crate) fn is_square(&self) -> bool {
        let rows = self.written_items().unwrap_or_default();
        let fits = |row: &[Self]| row.len() == rows.len() && row[0].ty != Type::Table;
        rows.len() > 1 && rows.iter().all(|row| row.written_items().is_some_and(fits))
    }

    /// Whether it is a table that is written out with rows of different lengths.
    pub(super) fn is_ragged(&self) -> bool {
        let mut level = vec![self];
        while !level.is_empty() {
            let written = level.iter().filter_map(|table| table.written_items());
            if !written.clone().map(<[_]>::len).all_equal() {
                return true;
            }
            level = written.flatten().collect();
        }
        false
    }

    /// An integer is whole, and no word.
    pub(super) fn expect(&self, wanted: Type) -> Located<Type> {
        if wanted != Type::Integer {
            return self.expect_type(wanted);
        }
        if self.expect_number().is_ok() && self.unit.places > 0 {
            return Err(self
                .span
                .flaw("expected an integer, found a decimal; write `floor(x)`, `ceil(x)` or `round(x)`"));
        }
        self.expect_number()
    }

    pub(super) fn expect_number(&self) -> Located<Type> {
        self.expect_type(Type::Integer).and(self.refuse_words()).map(|()| Type::Integer)
    }

    /// Whether it holds names that have no order, and so cannot count as their positions.
    pub(super) fn is_word(&self) -> bool {
        self.unit.names.as_ref().is_some_and(|names| !names.is_ordered)
    }

    pub(super) fn refuse_words(&self) -> Located<()> {
        let Some(names) = self.unit.names.as_ref().filter(|_| self.is_word()) else { return Ok(()) };
        let word = names.iter().find(|name| name.parse::<Decimal>().is_err()).unwrap_or_default();
        Err(self.span.flaw(match &names.first_word {
            Some(cell) => format!("expected a number, but {cell}"),
            None => format!("expected a number, found a name such as `{}`", word.escape_debug()),
        }))
    }

    pub(super) fn expect_type(&self, wanted: Type) -> Located<Type> {
        if self.ty == wanted || (self.ty, wanted) == (Type::Boolean, Type::Integer) {
            return Ok(wanted);
        }
        Err(self.span.flaw(format!("expected {}, found {}", wanted.noun(), self.ty.noun())))
    }

    /// Like [`Self::expect`], for `what` must be known before solving.
    pub(super) fn expect_fixed(&self, wanted: Type, what: &str) -> Located<Type> {
        self.expect(wanted).and(self.require_fixed(what)).map(|()| wanted)
    }

    pub(super) fn require_fixed(&self, what: &str) -> Located<()> {
        if !self.varies {
            return Ok(());
        }
        let is_global = matches!(self.innermost(|part| part.varies).node, Node::Global(..));
        let cause = if is_global { "a global constraint" } else { "a variable" };
        Err(self.span.flaw(format!("{what} cannot depend on {cause}")))
    }

    /// A smallest part that has a property which the whole has from its parts.
    pub(super) fn innermost(&self, has_it: fn(&Self) -> bool) -> &Self {
        self.node.parts().into_iter().find(|part| has_it(part)).map_or(self, |part| part.innermost(has_it))
    }
}

pub(super) fn too_deep(span: Span) -> Flaw {
    span.excess(format!("this expression nests deeper than the limit of {NESTING}"))
}

impl Node {
    /// The expressions directly within it. The body of a function is not among them.
    pub fn parts(&self) -> Vec<&Expr> {
        match self {
            Self::Literal(_) | Self::Slot(_) | Self::Constant(_) => Vec::new(),
            Self::Entry(_, parts)
            | Self::Variable(_, parts)
            | Self::Tuple(parts)
            | Self::Call(_, parts)
            | Self::Global(_, parts) => parts.iter().collect(),
            Self::Unary(_, operand) | Self::Whole(_, operand) => vec![operand],
            Self::Binary(_, left, right) | Self::Compare(_, left, right) => vec![left, right],
            Self::If(parts) => parts.iter().collect(),
            Self::Fold(_, binders, items) => {
                let sets = binders.iter().map(|binder| &*binder.set);
                sets.chain(binders.iter().flat_map(|binder| &binder.filters)).chain(items).collect()
            }
        }
    }
}
