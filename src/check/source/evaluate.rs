//! The meaning of each expression, once every variable has a value.
//!
//! An index or a divisor that varies can leave an integer undefined. That unwinds as a flaw does, but only
//! as far as the nearest condition, which is then false.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::rc::Rc;

use itertools::Itertools;

use super::answer::Assigned;
use super::choices::Catalogues;
use super::value::{Members, Table, Value};
use crate::check::comparison::compare;
use crate::syntax::{
    Binary, Binder, Datum, Decimal, Expr, Flaw, Fold, Function, Located, Node, SLOTS, Tree, Type, Unary,
};

pub(super) struct Interpreter<'a> {
    pub tree: &'a Tree,
    pub constants: Vec<Value>,
    pub variables: Vec<Option<Assigned>>,
    pub slots: [i64; SLOTS],
    pub catalogues: Catalogues,
    pub steps: u64,
    /// The indices of the lookups under way, innermost last.
    pending: Vec<i64>,
    /// A bit for each parameter of the current function whose argument varies.
    varying: u64,
    /// The flaw that is unwinding is an undefined integer.
    pub is_undefined: bool,
}

impl<'a> Interpreter<'a> {
    pub fn new(tree: &'a Tree, data: &BTreeMap<String, Datum>) -> Located<Self> {
        let mut interpreter = Self {
            tree,
            constants: Vec::new(),
            variables: Vec::new(),
            slots: [0; SLOTS],
            catalogues: Catalogues::default(),
            steps: 0,
            pending: Vec::new(),
            varying: 0,
            is_undefined: false,
        };
        for constant in &tree.constants {
            let value = match (constant.datum(data), &constant.value) {
                (Some(datum), _) => Value::given(datum, constant.ty),
                (None, Some(default)) => interpreter.value(default)?,
                (None, None) => return Err(constant.span.flaw("this parameter has no value")),
            };
            interpreter.constants.push(value);
        }
        Ok(interpreter)
    }

    pub fn holds(&mut self, condition: &Expr) -> Located<bool> {
        Ok(self.number(condition)? != 0)
    }

    /// The value of an integer, of a condition as 0 or 1, or of a decimal without its point.
    pub fn number(&mut self, expr: &Expr) -> Located<i64> {
        match self.strict_number(expr) {
            Err(_) if expr.ty == Type::Boolean && std::mem::take(&mut self.is_undefined) => Ok(0),
            result => result,
        }
    }

    /// The value of an integer, unless it is undefined.
    pub fn partial_number(&mut self, expr: &Expr) -> Located<Option<i64>> {
        match self.number(expr) {
            Err(_) if std::mem::take(&mut self.is_undefined) => Ok(None),
            result => result.map(Some),
        }
    }

    fn strict_number(&mut self, expr: &Expr) -> Located<i64> {
        let result = match &expr.node {
            _ if expr.unit.places > 0 => self.amount(expr)?.scaled(expr.unit.places).try_into().ok(),
            Node::Whole(..) => self.worked_out(expr)?.and_then(Decimal::to_integer),
            Node::Compare(comparison, left, right) if left.unit.places.max(right.unit.places) > 0 => {
                Some(compare(self.amount(left)?, *comparison, self.amount(right)?).into())
            }
            Node::Literal(number) => Some(*number),
            Node::Slot(slot) => Some(self.slots[*slot]),
            Node::Constant(constant) => self.constants[*constant].number(),
            Node::Entry(table, indices) => {
                self.at(indices, |this, tuple| this.constants[*table].at(tuple)?.number())?
            }
            Node::Variable(variable, indices) => {
                self.at(indices, |this, tuple| this.variables[*variable].as_ref()?.get(tuple))?
            }
            Node::Unary(operator, operand) => self.unary(*operator, operand)?,
            Node::Binary(operator, left, right) => self.binary(*operator, left, right)?,
            Node::Compare(comparison, left, right) => {
                Some(compare(self.number(left)?, *comparison, self.number(right)?).into())
            }
            Node::If(parts) => return self.branch(parts).and_then(|branch| self.number(branch)),
            Node::Fold(fold, binders, items) => self.fold(*fold, binders, items)?,
            Node::Call(function, arguments) => return self.call(function, arguments, Self::number),
            Node::Global(global, arguments) => self.global(*global, arguments)?.map(i64::from),
            Node::Tuple(_) => None,
        };
        result.ok_or_else(|| undefined(expr))
    }

    pub fn members(&mut self, set: &Expr) -> Located<Members> {
        match self.value(set)? {
            Value::Set(members) => Ok(members),
            _ => Err(undefined(set)),
        }
    }

    fn table(&mut self, table: &Expr) -> Located<Rc<Table>> {
        match self.value(table)? {
            Value::Table(table) => Ok(table),
            _ => Err(undefined(table)),
        }
    }

    pub fn value(&mut self, expr: &Expr) -> Located<Value> {
        Ok(match &expr.node {
            Node::Constant(constant) => self.constants[*constant].clone(),
            Node::If(parts) => self.branch(parts).and_then(|branch| self.value(branch))?,
            Node::Binary(Binary::Range, first, last) => {
                Value::Set(Members::Between(self.number(first)?, self.number(last)?))
            }
            Node::Binary(Binary::Times, table, _) if expr.ty == Type::Table => self.value(table)?,
            Node::Entry(table, indices) if expr.ty == Type::Table => {
                let indices = self.numbers(indices)?;
                self.constants[*table].at(&indices).ok_or_else(|| undefined(expr))?.clone()
            }
            Node::Variable(variable, prefix) if expr.ty == Type::Table => {
                let prefix = self.numbers(prefix)?;
                let values =
                    self.variables[*variable].as_ref().ok_or_else(|| undefined(expr))?.under(&prefix);
                Value::table(values.map(|(_, value)| Value::Number(value.into())).collect())
            }
            Node::Fold(Fold::List, binders, items) => {
                let mut values = Vec::new();
                self.all_items(binders, items, |this, item| {
                    values.push(this.value(item)?);
                    Ok(true)
                })?;
                Value::table(values)
            }
            Node::Call(function, arguments) if matches!(expr.ty, Type::Set | Type::Table) => {
                self.call(function, arguments, Self::value)?
            }
            Node::Fold(Fold::Set | Fold::Union, binders, items) => Value::Set(self.gather(binders, items)?),
            _ => Value::Number(self.amount(expr)?),
        })
    }

    pub fn numbers(&mut self, exprs: &[Expr]) -> Located<Vec<i64>> {
        exprs.iter().map(|expr| self.number(expr)).collect()
    }

    #[inline(never)]
    pub fn call<T>(
        &mut self,
        function: &Function,
        arguments: &[Expr],
        evaluate: fn(&mut Self, &Expr) -> Located<T>,
    ) -> Located<T> {
        self.take_steps(1, function.body.span)?;
        let values = self.numbers(arguments)?;
        let (slots, varying) = (self.slots, self.varying);
        self.slots[..values.len()].copy_from_slice(&values);
        self.varying =
            arguments.iter().positions(|given| given.varies_with(varying)).map(|slot| 1 << slot).sum();
        let result = evaluate(self, &function.body);
        (self.slots, self.varying) = (slots, varying);
        result
    }

    pub fn branch<'e>(&mut self, [condition, then, otherwise]: &'e [Expr; 3]) -> Located<&'e Expr> {
        Ok(if self.holds(condition)? { then } else { otherwise })
    }

    pub fn at<T>(
        &mut self,
        indices: &[Expr],
        look_up: impl Fn(&Self, &[i64]) -> Option<T>,
    ) -> Located<Option<T>> {
        let start = self.pending.len();
        let pushed =
            indices.iter().try_for_each(|index| self.number(index).map(|index| self.pending.push(index)));
        let found = pushed.map(|()| look_up(self, &self.pending[start..]));
        self.pending.truncate(start);
        if let Ok(None) = found {
            self.is_undefined = indices.iter().any(|index| index.varies_with(self.varying));
        }
        found
    }

    fn unary(&mut self, operator: Unary, operand: &Expr) -> Located<Option<i64>> {
        Ok(match operator {
            Unary::Negate => self.number(operand)?.checked_neg(),
            Unary::Abs => self.number(operand)?.checked_abs(),
            Unary::Floor => self.amount(operand)?.scaled(0).try_into().ok(),
            Unary::Not => Some((!self.holds(operand)?).into()),
            Unary::Size if operand.ty == Type::Set => self.members(operand)?.count().try_into().ok(),
            Unary::Size | Unary::Rows => Some(self.table(operand)?.items.len() as i64),
            Unary::Columns => self.table(operand)?.columns.map(|columns| columns as i64),
        })
    }

    fn binary(&mut self, operator: Binary, left: &Expr, right: &Expr) -> Located<Option<i64>> {
        Ok(match operator {
            Binary::Times => self.number(left)?.checked_mul(self.number(right)?),
            Binary::Div | Binary::Mod => {
                let (dividend, divisor) = (self.number(left)?, self.number(right)?);
                self.is_undefined = divisor == 0 && right.varies_with(self.varying);
                match operator {
                    Binary::Div => dividend.checked_div_euclid(divisor),
                    _ => dividend.checked_rem_euclid(divisor),
                }
            }
            Binary::Iff => Some((self.holds(left)? == self.holds(right)?).into()),
            Binary::In => {
                let tuple = self.numbers(left.components())?;
                Some(self.members(right)?.rank(&tuple).is_some().into())
            }
            Binary::Range => None,
        })
    }

    fn fold(&mut self, fold: Fold, binders: &[Binder], items: &[Expr]) -> Located<Option<i64>> {
        let (mut total, mut extreme, mut seen) = (0i128, None::<i64>, HashSet::new());
        let went_through = self.all_items(binders, items, |this, item| {
            let number = this.number(item)?;
            match fold {
                Fold::All => return Ok(number != 0),
                Fold::Any => return Ok(number == 0),
                Fold::AllDifferent => return Ok(seen.insert(number)),
                Fold::Sum => total += i128::from(number),
                Fold::Min => extreme = Some(number.min(extreme.unwrap_or(number))),
                Fold::Max => extreme = extreme.max(Some(number)),
                Fold::Set | Fold::Union | Fold::List => {}
            }
            Ok(true)
        })?;
        Ok(match fold {
            Fold::All | Fold::AllDifferent => Some(went_through.into()),
            Fold::Any => Some((!went_through).into()),
            Fold::Sum => total.try_into().ok(),
            Fold::Min | Fold::Max | Fold::Set | Fold::Union | Fold::List => self.extreme(extreme, binders),
        })
    }

    /// There is none where filters on the answer leave nothing, which is no flaw.
    pub fn extreme<T>(&mut self, found: Option<T>, binders: &[Binder]) -> Option<T> {
        self.is_undefined =
            found.is_none() && binders.iter().flat_map(|binder| &binder.filters).any(|filter| filter.varies);
        found
    }

    /// The set of the items, or the union of them if they are sets.
    fn gather(&mut self, binders: &[Binder], items: &[Expr]) -> Located<Members> {
        let (mut tuples, mut ranges) = (BTreeSet::new(), Vec::new());
        self.all_items(binders, items, |this, item| {
            if item.ty == Type::Set {
                let members = this.members(item)?;
                let known = tuples.len() + ranges.len();
                match members.width() {
                    1 => ranges.extend(members.ranges()),
                    _ => tuples.extend((0..members.count()).map(|rank| members.member(rank))),
                }
                this.take_steps(tuples.len() + ranges.len() - known, item.span)?;
            } else {
                tuples.insert(this.numbers(item.components())?);
            }
            Ok(true)
        })?;
        match items.first() {
            Some(item) if !tuples.iter().map(Vec::len).all_equal() => Err(undefined(item)),
            _ if tuples.is_empty() => Ok(Members::within(ranges)),
            _ => Ok(tuples.into()),
        }
    }

    /// Whether `test` passes for each item under every choice of the binders.
    pub fn all_items(
        &mut self,
        binders: &[Binder],
        items: &[Expr],
        mut test: impl FnMut(&mut Self, &Expr) -> Located<bool>,
    ) -> Located<bool> {
        self.all_choices(binders, &mut |this| {
            for item in items {
                if !test(this, item)? {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }
}

#[cold]
pub(super) fn undefined(expr: &Expr) -> Flaw {
    expr.span.flaw(match expr.node {
        Node::Entry(..) | Node::Variable(..) => "an index is out of range",
        Node::Binary(Binary::Div | Binary::Mod, ..) => "this divides by zero, or overflows 64 bits",
        Node::Binary(Binary::Times, ..) | Node::Fold(Fold::Sum, ..) => "this overflows 64 bits",
        _ => "this has no value",
    })
}
