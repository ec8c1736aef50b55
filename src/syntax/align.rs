//! Brings the parts of an expression to one [`Unit`].
//!
//! Two files may list the same names in different orders, so names meet by their spelling and never by position.

use std::sync::Arc;

use itertools::Itertools;

use super::parser::Parser;
use super::{
    Binary, Binder, Comparison, Datum, Expr, Fold, Located, Names, Node, Origin, Sort, Span, Type, Unit,
    named,
};
use crate::wording::suggestion;

impl Parser<'_> {
    /// Gives the `items` the same names if they all are names, and else the same decimal places.
    pub fn unify(&mut self, items: Vec<Expr>) -> Located<Vec<Expr>> {
        if let Some(Type::Set) = items.first().map(|item| item.ty) {
            let arity = items.iter().map(|set| set.unit.axes.len()).max().unwrap_or(0);
            let sorts =
                (0..arity).map(|part| common(items.iter().map(|set| set.unit.axis(part)))).collect_vec();
            return items.into_iter().map(|set| self.renamed_set(set, &sorts)).collect();
        }
        if let Some((_, other)) =
            items.iter().tuple_windows().find(|(a, b)| a.ty == Type::Table && a.unit.axes != b.unit.axes)
        {
            return Err(other.span.flaw("this table is indexed by other names than the one before it; write `list(i in S) t[i]` for both"));
        }
        match common(items.iter().map(|item| item.unit.names.clone())) {
            Some(names) => items.into_iter().map(|item| self.renamed(item, &names, "")).collect(),
            None => Expr::scaled_alike(items),
        }
    }

    /// The members of a set. Names that are written out make an ordered set, or part of an earlier one.
    pub fn unify_members(&mut self, members: Vec<Expr>) -> Located<Vec<Expr>> {
        if let Some(written) = members.iter().map(Expr::as_name).collect::<Option<Vec<_>>>() {
            let names = self.declared_with(&written).unwrap_or_else(|| Names::of(written, true));
            return members.into_iter().map(|member| self.renamed(member, &names, "")).collect();
        }
        let sort = |part| {
            common(members.iter().filter_map(|member| {
                member.components().get(part).map(|part: &Expr| part.unit.names.clone())
            }))
        };
        let sorts = (0..members[0].components().len()).map(sort).collect_vec();
        members.into_iter().map(|member| self.renamed_parts(member, &sorts)).collect()
    }

    pub fn compared(&mut self, comparison: Comparison, left: Expr, right: Expr) -> Located<Expr> {
        let span = left.span.to(right.span);
        let is_equation = matches!(comparison, Comparison::Equal | Comparison::Unequal);
        let (left, right) = match (left.unit.names.clone(), right.unit.names.clone()) {
            (Some(ours), Some(theirs)) if is_equation => {
                // What is worked out, or varies, may lie outside its names.
                let effort = |side: &Expr| {
                    (side.varies, matches!(side.node, Node::Fold(..)), side.as_name().is_none())
                };
                for (cells, choice, names) in [(&left, &right, &theirs), (&right, &left, &ours)] {
                    if cells.is_word() && choice.varies && names.is_ordered {
                        let words = cells.unit.names.iter().flat_map(|words| words.iter());
                        let mut words = words.filter(|word| !["", "-"].contains(word));
                        words.try_for_each(|word| self.require_known(word, names, cells.span))?;
                    }
                }
                match effort(&left) < effort(&right) {
                    true => (self.renamed_as_known(left, &theirs)?, right),
                    false => (left, self.renamed_as_known(right, &ours)?),
                }
            }
            _ => self.ordered(left, right)?,
        };
        left.expect_type(Type::Integer).and(right.expect_type(Type::Integer))?;
        Expr::typed(Node::Compare(comparison, left.into(), right.into()), Type::Boolean, span)
    }

    /// Two numbers, or two names of one ordered set.
    pub fn ordered(&mut self, left: Expr, right: Expr) -> Located<(Expr, Expr)> {
        let mut sides = vec![left, right];
        if let Some(names) = self
            .declared_with(&sides.iter().filter_map(Expr::as_name).collect_vec())
            .filter(|_| sides.iter().all(|side| side.as_name().is_some()))
        {
            sides = sides.into_iter().map(|side| self.renamed(side, &names, "")).try_collect()?;
        }
        let sides = self.unify(sides)?;
        match sides.iter().find(|side| side.is_word()) {
            Some(word) if sides.iter().all(|side| side.unit.names.is_some()) => {
                Err(word.span.flaw("these names have no order; use `==`, or list them all in order, as in `let Grades = {\"junior\", \"senior\"}`, and bind an index to that"))
            }
            _ => Ok(sides.into_iter().collect_tuple().expect("there are two")),
        }
    }

    pub fn membership(&mut self, member: Expr, set: Expr) -> Located<Expr> {
        set.expect(Type::Set)?;
        for (index, part) in member.components().iter().enumerate() {
            match (&part.unit.names, set.unit.axis(index)) {
                (Some(ours), Some(theirs)) if matches!(set.node, Node::Fold(Fold::Set, ..)) => {
                    set.written_names(index)
                        .try_for_each(|(name, span)| self.require_known(name, ours, span))?;
                    part.as_name().map_or(Ok(()), |name| self.require_known(name, &theirs, part.span))?;
                }
                (Some(_), Some(theirs)) => {
                    part.as_name().map_or(Ok(()), |name| self.require_known(name, &theirs, part.span))?
                }
                (None, Some(theirs)) if !theirs.is_ordered => {
                    return Err(part.span.flaw("expected a name, as the set has, found a number"));
                }
                _ => drop(part.expect(Type::Integer)?),
            }
        }
        let parts = member.components();
        let (member, set) = if member.varies {
            let set =
                self.renamed_set(set, &parts.iter().map(|part| part.unit.names.clone()).collect_vec())?;
            (member, set)
        } else {
            let sorts = (0..parts.len()).map(|part| set.unit.axis(part)).collect_vec();
            (self.renamed_parts(member, &sorts)?, set)
        };
        Expr::binary(Binary::In, member, set)
    }

    /// `index` as a position along `axis` of the table or array `owner`.
    pub fn index_into(&mut self, owner: &str, axis: &Sort, index: Expr) -> Located<Expr> {
        index.expect_type(Type::Integer)?;
        match (axis, index.as_name()) {
            (Some(names), Some(name)) if names.len() > 0 && names.position(name).is_none() => {
                let near = suggestion(name, names.iter());
                Err(index.span.flaw(format!("`{owner}` has nothing for `{name}`{near}")))
            }
            (Some(names), _) if index.unit.names.is_some() => self.renamed(index, names, owner),
            (None, _) if index.is_word() => Err(index.span.flaw(format!(
                "this index is a name, and `{owner}` is numbered here; give it a set of names, or data with labels that all differ"
            ))),
            _ => index.expect(Type::Integer).map(|_| index),
        }
    }

    /// The position of `expr` among `names`, which is negative if it is not one of them. A message about it speaks of `owner`.
    pub fn renamed(&mut self, expr: Expr, names: &Arc<Names>, owner: &str) -> Located<Expr> {
        let Some(own) = expr.unit.names.clone() else { return Ok(expr) };
        let unit = Unit { names: Some(Arc::clone(names)), ..expr.unit.clone() };
        let position = |(place, name)| names.position(name).unwrap_or(-(names.len() as i64) - place);
        let (span, ty) = (expr.span, expr.ty);
        let node = match expr.node {
            _ if names.len() == 0 => return Ok(expr),
            _ if own.starts(names) => return Ok(expr.with(unit)),
            Node::Literal(value) => Node::Literal(position((value, own.name(value).unwrap_or_default()))),
            Node::Fold(Fold::List, binders, items) => {
                let items = items.into_iter().map(|item| self.renamed(item, names, owner)).try_collect()?;
                Node::Fold(Fold::List, binders, items)
            }
            _ if ty == Type::Table => {
                return Err(span
                    .flaw("this holds other names than what it goes with; write it as `list(i in S) t[i]`"));
            }
            _ => {
                let positions = Datum::list((1..).zip(own.iter()).map(position));
                Node::Entry(
                    self.derive(owner, Origin::Renaming, positions, Unit::default(), span),
                    vec![expr],
                )
            }
        };
        Ok(Expr::typed(node, ty, span)?.with(unit))
    }

    /// `set` with each part of its tuples among the names that `sorts` has for it.
    pub fn renamed_set(&mut self, set: Expr, sorts: &[Sort]) -> Located<Expr> {
        set.expect(Type::Set)?;
        let mut stays = true;
        for (own, wanted) in set.unit.axes.iter().zip(sorts) {
            match (named(own), wanted) {
                (Some(own), Some(wanted)) => stays &= own.starts(wanted),
                (Some(own), None) if !own.is_ordered => {
                    return Err(set
                        .span
                        .flaw("this set has names where the one that it goes with has numbers"));
                }
                _ => {}
            }
        }
        if stays || set.unit.axes.len() != sorts.len() {
            return Ok(set.with(Unit::over(sorts.to_vec())));
        }
        let (binder, member) = self.each_of(set, 0)?;
        let span = member.span;
        let member = self.renamed_parts(member, sorts)?;
        Expr::fold(Fold::Set, vec![binder], vec![member], span)
    }

    /// A list with a name for each index, in the order of `names`.
    pub fn reordered(&mut self, list: Expr, names: &Sort) -> Located<Expr> {
        let own = list.unit.axis(0);
        let Some((_, names)) =
            named(&own).zip(named(names)).filter(|(own, names)| !own.iter().eq(names.iter()))
        else {
            return Ok(list);
        };
        let (span, unit) = (list.span, Unit { axes: Vec::new(), ..list.unit.clone() });
        let (binder, index) = self.each_of(Expr::all_of(names, span)?, slots_bound_in(&list))?;
        let mut onward = |owner: String, prefix: &[Expr]| -> Located<Vec<Expr>> {
            Ok(prefix.iter().cloned().chain([self.index_into(&owner, &own, index.clone())?]).collect())
        };
        let entry = match &list.node {
            Node::Constant(table) => Node::Entry(*table, onward(String::new(), &[])?),
            Node::Entry(table, prefix) => Node::Entry(*table, onward(String::new(), prefix)?),
            Node::Variable(array, prefix) => Node::Variable(*array, onward(String::new(), prefix)?),
            _ => {
                return Err(span.flaw(
                    "this list is indexed by other names than what it goes with; run both over one set",
                ));
            }
        };
        let ty = match entry {
            Node::Variable(array, _) if self.tree.variables[array].range.is_none() => Type::Boolean,
            _ => Type::Integer,
        };
        Expr::fold(
            Fold::List,
            vec![binder],
            vec![Expr::variable(entry, list.standing, ty, span)?.with(unit)],
            span,
        )
    }

    /// A nameless binder over `set`, and its member. It leaves the first `taken` slots alone.
    fn each_of(&mut self, set: Expr, taken: usize) -> Located<(Binder, Expr)> {
        let (outer, span, arity) = (self.indices.len(), set.span, set.unit.axes.len());
        let slots = outer.max(taken)..outer.max(taken) + arity;
        (outer..slots.end).try_for_each(|_| self.open_slot("", span))?;
        self.indices.truncate(outer);
        let binder = self.binder(vec![String::new(); arity], slots, Arc::new(set));
        let member = Expr::typed(Node::Tuple(binder.indices(span)?), Type::Tuple, span)?;
        let member = if let [only] = member.components() { only.clone() } else { member };
        Ok((binder, member))
    }

    fn renamed_parts(&mut self, member: Expr, sorts: &[Sort]) -> Located<Expr> {
        let mut rename = |(index, part): (usize, Expr)| match sorts.get(index) {
            Some(Some(names)) => self.renamed(part, names, ""),
            _ => part.expect(Type::Integer).map(|_| part.with(Unit::default())),
        };
        let Node::Tuple(parts) = member.node else { return rename((0, member)) };
        Expr::typed(
            Node::Tuple(parts.into_iter().enumerate().map(rename).try_collect()?),
            Type::Tuple,
            member.span,
        )
    }

    pub fn renamed_as_known(&mut self, expr: Expr, names: &Arc<Names>) -> Located<Expr> {
        expr.as_name().map_or(Ok(()), |name| self.require_known(name, names, expr.span))?;
        self.renamed(expr, names, "")
    }

    /// A misspelt name would otherwise just equal nothing.
    fn require_known(&self, name: &str, names: &Names, span: Span) -> Located<()> {
        if names.len() == 0 || names.position(name).or(self.declared_with(&[name]).map(|_| 0)).is_some() {
            return Ok(());
        }
        let advice = match suggestion(name, names.iter()) {
            none if none.is_empty() => {
                format!("; if the data may lack it, declare it first, as in `let Known = {{\"{name}\"}}`")
            }
            near => near,
        };
        Err(span.flaw(format!("`{name}` is none of the names that this is compared with{advice}")))
    }

    /// The first declared set of names that has all these, in this order.
    fn declared_with(&self, written: &[&str]) -> Sort {
        let has_them = |names: &&Arc<Names>| {
            let positions: Option<Vec<i64>> = written.iter().map(|name| names.position(name)).collect();
            names.is_ordered
                && !written.is_empty()
                && positions.is_some_and(|positions| positions.is_sorted())
        };
        let sets = self.tree.constants.iter().filter(|constant| constant.ty == Type::Set);
        sets.flat_map(|set| set.unit.axes.iter().flatten()).find(has_them).cloned()
    }
}

fn slots_bound_in(expr: &Expr) -> usize {
    let own = if let Node::Fold(_, binders, _) = &expr.node { binders.last() } else { None };
    expr.node
        .parts()
        .into_iter()
        .map(slots_bound_in)
        .fold(own.map_or(0, |binder| binder.slots.end), usize::max)
}

/// Names that include all of `sorts`, unless one of those is of plain numbers.
pub(super) fn common(sorts: impl Iterator<Item = Sort>) -> Sort {
    let sorts: Vec<Arc<Names>> = sorts.collect::<Option<_>>()?;
    let widest = sorts.iter().rev().max_by_key(|names| (names.len(), names.is_ordered))?;
    if sorts.iter().all(|names| Arc::ptr_eq(names, widest) || widest.includes(names)) {
        return Some(Arc::clone(widest));
    }
    Some(Names::of(sorts.iter().flat_map(|names| names.iter()), sorts.iter().all(|names| names.is_ordered)))
}

impl Expr {
    /// The name that it is, if it is written out.
    pub(super) fn as_name(&self) -> Option<&str> {
        if let Node::Literal(value) = self.node { self.unit.names.as_ref()?.name(value) } else { None }
    }

    /// Those that a set writes out as this `part` of its members.
    fn written_names(&self, part: usize) -> impl Iterator<Item = (&str, Span)> {
        let members = if let Node::Fold(Fold::Set, _, members) = &self.node { &members[..] } else { &[] };
        let parts = members.iter().filter_map(move |member| member.components().get(part));
        parts.filter_map(|part| Some((part.as_name()?, part.span)))
    }

    /// The set of all the `names`.
    pub(super) fn all_of(names: &Arc<Names>, span: Span) -> Located<Self> {
        let all =
            Self::binary(Binary::Range, Self::integer(1, span), Self::integer(names.len() as i64, span))?;
        Ok(all.with(Unit::over(vec![Some(Arc::clone(names))])))
    }

    /// Numbers, or tables of them, all with as many places as any has.
    pub(super) fn scaled_alike(items: Vec<Self>) -> Located<Vec<Self>> {
        let places = items.iter().map(|item| item.unit.places).max().unwrap_or(0);
        items.into_iter().map(|item| item.scaled_to(places)).collect()
    }

    /// Multiplies it by 1.00, with as many zeros as it lacks places.
    pub(super) fn scaled_to(self, places: u8) -> Located<Self> {
        self.refuse_words()?;
        let (span, ty, more) = (self.span, self.ty, places - self.unit.places);
        let unit = Unit { places, names: None, axes: self.unit.axes.clone() };
        if more == 0 {
            return Ok(self.with(unit));
        }
        let one = Self::integer(10i64.pow(more.into()), span).with(Unit::decimal(more));
        let ty = if ty == Type::Table { ty } else { self.expect_type(Type::Integer)? };
        Ok(Self::typed(Node::Binary(Binary::Times, self.into(), one.into()), ty, span)?.with(unit))
    }
}
