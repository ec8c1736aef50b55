//! Evaluates the expressions that no variable affects.

mod filter;
mod table;
mod value;
mod walk;

use std::borrow::Cow;
use std::fmt::Display;

use itertools::Itertools;

use filter::Indexes;
pub(super) use table::Table;
pub(super) use value::{IndexCount, Set, Value, starting_with};
pub(super) use walk::Walk;

use crate::control::Control;
use crate::model::{Budget, IntSet};
use crate::syntax::{
    Binary, Binder, Comparison, Datum, Expr, Flaw, Fold, Function, Located, Node, Origin, SLOTS, Tree, Type,
    Unary, Unit, named,
};
use crate::wording::suggestion;

pub(super) struct Evaluator<'a> {
    pub tree: &'a Tree,
    pub constants: Cow<'a, [Value]>,
    pub budget: Budget,
    slots: [i64; SLOTS],
    /// What each slot is called at present, for messages.
    names: [&'a str; SLOTS],
    indexes: Indexes<'a>,
}

/// The indices of a caller, set aside while a function has the slots.
pub(super) struct Scope<'a> {
    slots: [i64; SLOTS],
    names: [&'a str; SLOTS],
}

impl<'a> Evaluator<'a> {
    pub fn new(tree: &'a Tree, constants: &'a [Value], control: &Control) -> Self {
        let (slots, names) = ([0; SLOTS], [""; SLOTS]);
        let budget = Budget::new(control);
        Self { tree, constants: constants.into(), budget, slots, names, indexes: Indexes::default() }
    }

    /// The values of the indices of `binders`.
    pub fn choice(&self, binders: &[Binder]) -> &[i64] {
        binders
            .first()
            .zip(binders.last())
            .map_or(&[], |(first, last)| &self.slots[first.slots.start..last.slots.end])
    }

    /// Starts the scope of `function`. Hand the result to [`Self::leave`], whatever happens in between.
    pub fn enter(&mut self, function: &'a Function, arguments: &[i64]) -> Located<Box<Scope<'a>>> {
        self.budget.spend(1)?;
        let outer = Box::new(Scope { slots: self.slots, names: self.names });
        self.slots[..arguments.len()].copy_from_slice(arguments);
        for (name, (parameter, _)) in self.names.iter_mut().zip(&function.parameters) {
            *name = parameter;
        }
        Ok(outer)
    }

    /// Keeps a parameter that stands for variables out of messages.
    pub fn forget(&mut self, slot: usize) {
        self.names[slot] = "";
    }

    pub fn leave(&mut self, outer: &Scope<'a>) {
        (self.slots, self.names) = (outer.slots, outer.names);
    }

    #[inline(never)]
    fn call<T>(
        &mut self,
        function: &'a Function,
        arguments: &'a [Expr],
        evaluate: fn(&mut Self, &'a Expr) -> Located<T>,
    ) -> Located<T> {
        let arguments = self.integers(arguments)?;
        let outer = self.enter(function, &arguments)?;
        let value = evaluate(self, &function.body);
        self.leave(&outer);
        value
    }

    pub fn truth(&mut self, condition: &'a Expr) -> Located<bool> {
        Ok(self.integer(condition)? != 0)
    }

    /// The value of an integer, or of a condition as 0 or 1.
    #[inline]
    pub fn integer(&mut self, expr: &'a Expr) -> Located<i64> {
        match expr.node {
            Node::Literal(value) => Ok(value),
            Node::Slot(slot) => Ok(self.slots[slot]),
            _ => self.compound(expr),
        }
    }

    fn compound(&mut self, expr: &'a Expr) -> Located<i64> {
        let value = match &expr.node {
            Node::Constant(number) => match self.constants[*number] {
                Value::Integer(value) => Some(value),
                _ => unreachable!("types are checked"),
            },
            Node::Entry(table, indices) => Some(self.entry(expr, *table, indices)?),
            Node::Unary(Unary::Negate, operand) => self.integer(operand)?.checked_neg(),
            Node::Unary(Unary::Abs, operand) => self.integer(operand)?.checked_abs(),
            Node::Unary(Unary::Floor, operand) => {
                Some(self.integer(operand)?.div_euclid(10i64.pow(operand.unit.places.into())))
            }
            Node::Whole(Fold::Sum, whole) => self.contents(whole)?.into_iter().try_fold(0, i64::checked_add),
            Node::Whole(fold, whole) => {
                let (least, greatest) = self
                    .contents(whole)?
                    .into_iter()
                    .minmax()
                    .into_option()
                    .ok_or_else(|| self.no_extreme(expr))?;
                Some(if *fold == Fold::Min { least } else { greatest })
            }
            Node::Unary(Unary::Not, operand) => Some(1 - self.integer(operand)?),
            Node::Unary(Unary::Size, set) if set.ty == Type::Set => self.set(set)?.len().try_into().ok(),
            Node::Unary(measure, table) => Some(self.measure(*measure, table)? as i64),
            Node::Binary(Binary::Times, left, right) => self.integer(left)?.checked_mul(self.integer(right)?),
            Node::Binary(Binary::Div, left, right) => {
                self.integer(left)?.checked_div_euclid(self.divisor(right)?)
            }
            Node::Binary(Binary::Mod, left, right) => {
                self.integer(left)?.checked_rem_euclid(self.divisor(right)?)
            }
            Node::Binary(Binary::Iff, left, right) => Some((self.truth(left)? == self.truth(right)?).into()),
            Node::Binary(Binary::In, member, set) => {
                let tuple = self.integers(member.components())?;
                Some(self.set_of(tuple.len(), set)?.position(&tuple).is_some().into())
            }
            Node::Compare(comparison, left, right) => {
                let order = self.integer(left)?.cmp(&self.integer(right)?);
                Some(i64::from(match comparison {
                    Comparison::Equal => order.is_eq(),
                    Comparison::Unequal => order.is_ne(),
                    Comparison::Less => order.is_lt(),
                    Comparison::AtMost => order.is_le(),
                    Comparison::Greater => order.is_gt(),
                    Comparison::AtLeast => order.is_ge(),
                }))
            }
            Node::If(parts) => return self.branch(parts).and_then(|branch| self.integer(branch)),
            Node::Fold(fold, binders, items) => return self.fold(expr, *fold, binders, items),
            Node::Call(function, arguments) => return self.call(function, arguments, Self::integer),
            _ => unreachable!("types are checked"),
        };
        value.ok_or_else(|| self.overflow(expr))
    }

    pub fn integers(&mut self, exprs: &'a [Expr]) -> Located<Vec<i64>> {
        exprs.iter().map(|expr| self.integer(expr)).collect()
    }

    pub fn divisor(&mut self, expr: &'a Expr) -> Located<i64> {
        match self.integer(expr)? {
            0 => Err(self.flaw(expr, "division by zero")),
            divisor => Ok(divisor),
        }
    }

    pub fn branch(&mut self, [condition, then, otherwise]: &'a [Expr; 3]) -> Located<&'a Expr> {
        Ok(if self.truth(condition)? { then } else { otherwise })
    }

    pub fn value(&mut self, expr: &'a Expr) -> Located<Value> {
        match expr.ty {
            Type::Set => self.set(expr).map(Value::Set),
            Type::Table => self.table(expr).map(Value::Table),
            _ => self.integer(expr).map(Value::Integer),
        }
    }

    #[inline]
    pub fn set(&mut self, expr: &'a Expr) -> Located<Set> {
        match &expr.node {
            Node::Constant(number) if let Value::Set(set) = &self.constants[*number] => Ok(set.clone()),
            _ => self.compound_set(expr),
        }
    }

    fn compound_set(&mut self, expr: &'a Expr) -> Located<Set> {
        match &expr.node {
            Node::Binary(Binary::Range, first, last) => {
                Ok(Set::Range(self.integer(first)?, self.integer(last)?))
            }
            Node::If(parts) => self.branch(parts).and_then(|branch| self.set(branch)),
            Node::Fold(_, binders, items) => self.collect(binders, items),
            Node::Call(function, arguments) => self.call(function, arguments, Self::set),
            _ => unreachable!("types are checked"),
        }
    }

    /// A set whose tuples must have `arity` integers each.
    #[inline(always)]
    pub fn set_of(&mut self, arity: usize, expr: &'a Expr) -> Located<Set> {
        let set = self.set(expr)?;
        if set.arity() != arity && set.len() > 0 {
            let (found, wanted) = (IndexCount(set.arity()), IndexCount(arity));
            return Err(self.flaw(expr, format!("each member of this set has {found}, not {wanted}")));
        }
        Ok(set)
    }

    /// How far an index of `name` is from the start of its range.
    #[inline]
    pub fn offset(&mut self, name: &str, index: &'a Expr, (first, last): (i64, i64)) -> Located<u64> {
        let value = self.integer(index)?;
        if !(first..=last).contains(&value) {
            let name = if name.is_empty() { "these names".to_owned() } else { format!("`{name}`") };
            return Err(self.flaw(
                index,
                self.lacks(&name, index, value)
                    .unwrap_or_else(|| format!("this index of {name} is {value}, outside {first}..{last}")),
            ));
        }
        Ok(value.abs_diff(first))
    }

    /// What `index` stands for when it is `value`.
    pub fn spelled(&self, index: &Expr, value: i64) -> Datum {
        match (&index.node, &index.unit.names) {
            (Node::Entry(table, from), Some(names))
                if value < 0 && self.tree.constants[*table].origin == Origin::Renaming =>
            {
                from[0].unit.datum(-value - names.len() as i64)
            }
            _ => index.unit.datum(value),
        }
    }

    /// Says that `owner` has nothing for `value`, if that is a name.
    pub fn lacks(&self, owner: &str, index: &Expr, value: i64) -> Option<String> {
        let Datum::Name(name) = self.spelled(index, value) else { return None };
        let near = suggestion(&name, named(&index.unit.names)?.iter().filter(|known| *known != name));
        Some(format!("{owner} has nothing for `{}`{near}", name.escape_debug()))
    }

    #[inline]
    pub fn require_arity(&self, expr: &Expr, name: &str, arity: usize, given: usize) -> Located<()> {
        if arity == given { Ok(()) } else { Err(wrong_arity(expr, name, arity, given)) }
    }

    fn fold(&mut self, expr: &Expr, fold: Fold, binders: &'a [Binder], items: &'a [Expr]) -> Located<i64> {
        let mut walk = Walk::new(binders, items);
        match fold {
            Fold::All | Fold::Any => {
                let decisive = fold == Fold::Any;
                while let Some(item) = walk.next(self)? {
                    if self.truth(item)? == decisive {
                        return Ok(decisive.into());
                    }
                }
                Ok((!decisive).into())
            }
            Fold::Sum => {
                let mut sum = 0i64;
                while let Some(item) = walk.next(self)? {
                    sum = sum.checked_add(self.integer(item)?).ok_or_else(|| self.overflow(expr))?;
                }
                Ok(sum)
            }
            _ => {
                let mut values = Vec::new();
                while let Some(item) = walk.next(self)? {
                    values.push(self.integer(item)?);
                }
                let value = match fold {
                    Fold::Min => values.into_iter().min(),
                    Fold::Max => values.into_iter().max(),
                    _ => Some(values.into_iter().all_unique().into()),
                };
                value.ok_or_else(|| self.no_extreme(expr))
            }
        }
    }

    /// The set of the items, or their union if they are sets.
    fn collect(&mut self, binders: &'a [Binder], items: &'a [Expr]) -> Located<Set> {
        let (mut tuples, mut runs, mut arity) = (Vec::new(), Vec::new(), None);
        let mut walk = Walk::new(binders, items);
        while let Some(item) = walk.next(self)? {
            let length = if item.ty == Type::Set {
                let set = self.set(item)?;
                self.budget.spend(set.pieces().saturating_mul(set.arity() as u64))?;
                match set.arity() {
                    1 => runs.extend(set.integers().runs()),
                    _ => (0..set.len()).for_each(|position| set.append(position, &mut tuples)),
                }
                (set.len() > 0).then_some(set.arity())
            } else {
                self.budget.spend(item.components().len() as u64)?;
                for component in item.components() {
                    tuples.push(self.integer(component)?);
                }
                Some(item.components().len())
            };
            if length.is_some_and(|length| length != *arity.get_or_insert(length)) {
                return Err(self.flaw(item, "the tuples of a set must have one length"));
            }
        }
        Ok(if runs.is_empty() {
            Set::of(arity.unwrap_or(1), &tuples)
        } else {
            Set::of_integers(&IntSet::of_runs(runs))
        })
    }

    /// An error at `expr`, with the values of the indices that it mentions.
    #[cold]
    pub fn flaw(&self, expr: &Expr, message: impl Display) -> Flaw {
        let mentioned =
            (0..SLOTS).filter(|&slot| expr.slots >> slot & 1 == 1 && !self.names[slot].is_empty());
        let value = |slot| {
            unit_of(slot, expr).map_or(Datum::Integer(self.slots[slot]), |unit| unit.datum(self.slots[slot]))
        };
        expr.span.flaw(message).with_values(mentioned.map(|slot| (self.names[slot], value(slot))))
    }

    pub fn overflow(&self, expr: &Expr) -> Flaw {
        match expr.unit.places {
            0 => self.flaw(expr, "this overflows 64 bits"),
            places => self.flaw(
                expr,
                format!("this overflows 64 bits with its {places} decimal places; round the data"),
            ),
        }
    }

    pub fn no_extreme(&self, expr: &Expr) -> Flaw {
        self.flaw(expr, "there are no values here to take the least or greatest of")
    }
}

/// That of the index in `slot`, as far as `expr` tells.
fn unit_of(slot: usize, expr: &Expr) -> Option<&Unit> {
    match expr.node {
        Node::Slot(own) => (own == slot).then_some(&expr.unit),
        _ => expr.node.parts().into_iter().find_map(|part| unit_of(slot, part)),
    }
}

#[cold]
pub(super) fn wrong_arity(expr: &Expr, name: &str, arity: usize, given: usize) -> Flaw {
    expr.span.flaw(format!("`{name}` takes {}, not {given}", IndexCount(arity)))
}
