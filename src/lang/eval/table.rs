//! Tables, which may be ragged, and the expressions that make and read them.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;

use super::{Evaluator, Value, Walk, wrong_arity};
use crate::syntax::{Binder, Datum, Decimal, Expr, Located, Node, Origin, SLOTS, Type, Unary, named};

/// Indexed from 1.
#[derive(Debug)]
pub(crate) enum Table {
    List(Vec<i64>),
    Rows {
        /// There is at least one.
        rows: Vec<Arc<Table>>,
        /// The length of the rows, if they have one.
        columns: Option<usize>,
        /// The most indices that an entry has.
        arity: usize,
    },
}

impl Table {
    /// From numbers, which are kept with this many `places`, or from such lists.
    pub fn given(items: &[Datum], places: u8) -> Result<Arc<Self>, String> {
        let digits = |number: Decimal| {
            number.scaled(places).try_into().map_err(|_| {
                format!(
                    "overflows 64 bits at {number}, since one entry has {places} decimal places; round them"
                )
            })
        };
        let row = |item: &Datum| {
            Self::given(item.items().ok_or("must hold numbers, or lists of them, and not both")?, places)
        };
        Ok(Arc::new(match items.iter().all(|item| item.number().is_some()) {
            true => Self::List(items.iter().filter_map(Datum::number).map(digits).try_collect()?),
            false => Self::of_rows(items.iter().map(row).try_collect()?),
        }))
    }

    fn times(&self, factor: i64) -> Option<Arc<Self>> {
        Some(Arc::new(match self {
            Self::List(entries) => {
                Self::List(entries.iter().map(|entry| entry.checked_mul(factor)).collect::<Option<_>>()?)
            }
            Self::Rows { rows, .. } => {
                Self::of_rows(rows.iter().map(|row| row.times(factor)).collect::<Option<_>>()?)
            }
        }))
    }

    fn add_entries(&self, all: &mut Vec<i64>) {
        match self {
            Self::List(entries) => all.extend(entries),
            Self::Rows { rows, .. } => rows.iter().for_each(|row| row.add_entries(all)),
        }
    }

    fn of_rows(rows: Vec<Arc<Self>>) -> Self {
        let Some(inner) = rows.iter().map(|row| row.arity()).max() else { return Self::List(Vec::new()) };
        Self::Rows {
            columns: rows.iter().map(|row| row.len()).all_equal_value().ok(),
            arity: inner + 1,
            rows,
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::List(entries) => entries.len(),
            Self::Rows { rows, .. } => rows.len(),
        }
    }

    pub fn arity(&self) -> usize {
        match *self {
            Self::List(_) => 1,
            Self::Rows { arity, .. } => arity,
        }
    }

    /// The entry or the row at this distance from its start.
    pub fn item(&self, offset: usize) -> Value {
        match self {
            Self::List(entries) => Value::Integer(entries[offset]),
            Self::Rows { rows, .. } => Value::Table(Arc::clone(&rows[offset])),
        }
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a table of {}", self.len())?;
        let mut table = self;
        while let Self::Rows { rows, columns, .. } = table {
            let Some(columns) = columns else { return f.write_str(", ragged") };
            write!(f, " by {columns}")?;
            table = &rows[0];
        }
        Ok(())
    }
}

impl<'a> Evaluator<'a> {
    pub fn table(&mut self, expr: &'a Expr) -> Located<Arc<Table>> {
        match &expr.node {
            Node::Constant(number) if let Value::Table(table) = &self.constants[*number] => {
                Ok(Arc::clone(table))
            }
            Node::Entry(constant, indices) => match self.item(expr, *constant, indices)? {
                Value::Table(row) => Ok(row),
                _ => Err(self.flaw(expr, "expected a list, found one entry; leave out the last index")),
            },
            Node::If(parts) => self.branch(parts).and_then(|branch| self.table(branch)),
            Node::Call(function, arguments) => self.call(function, arguments, Self::table),
            Node::Binary(_, table, one) => {
                self.table(table)?.times(self.integer(one)?).ok_or_else(|| self.overflow(expr))
            }
            Node::Fold(_, binders, items) => self.tabulate(expr, binders, items).map(Arc::new),
            _ => unreachable!("types are checked"),
        }
    }

    /// All the entries of a table or a row, or the two ends of a set.
    pub fn contents(&mut self, whole: &'a Expr) -> Located<Vec<i64>> {
        let value = match &whole.node {
            Node::Entry(constant, indices) => self.item(whole, *constant, indices)?,
            _ if whole.ty == Type::Set => Value::Set(self.set_of(1, whole)?),
            _ => self.value(whole)?,
        };
        let mut all = Vec::new();
        match value {
            Value::Integer(entry) => all.push(entry),
            Value::Set(set) => set
                .len()
                .checked_sub(1)
                .into_iter()
                .flat_map(|last| [0, last])
                .for_each(|end| set.append(end, &mut all)),
            Value::Table(table) => table.add_entries(&mut all),
        }
        self.budget.spend(all.len() as u64)?;
        Ok(all)
    }

    /// A table with no labels takes names in their order, which is right only if it has an entry for each.
    pub fn require_one_for_each(&self, name: &str, index: &Expr, length: usize) -> Located<()> {
        match named(&index.unit.names).filter(|names| names.len() != length) {
            Some(names) => Err(index.span.flaw(format!("this index is one of {} names, and `{name}` has {length} entries here; give it one for each, or labels", names.len()))),
            None => Ok(()),
        }
    }

    fn tabulate(&mut self, expr: &Expr, binders: &'a [Binder], items: &'a [Expr]) -> Located<Table> {
        let (mut entries, mut rows) = (Vec::new(), Vec::new());
        let mut walk = Walk::new(binders, items);
        while let Some(item) = walk.next(self)? {
            self.budget.spend(1)?;
            match item.ty {
                Type::Table => rows.push(self.table(item)?),
                _ => entries.push(self.integer(item)?),
            }
        }
        let table = if rows.is_empty() { Table::List(entries) } else { Table::of_rows(rows) };
        if table.arity() > SLOTS {
            return Err(expr.span.excess(format!("this table has more indices than the limit of {SLOTS}")));
        }
        Ok(table)
    }

    pub(super) fn entry(&mut self, expr: &Expr, constant: usize, indices: &'a [Expr]) -> Located<i64> {
        match self.item(expr, constant, indices)? {
            Value::Integer(entry) => Ok(entry),
            Value::Table(row) => {
                let name = &self.tree.constants[constant].name;
                Err(wrong_arity(expr, name, indices.len() + row.arity(), indices.len()))
            }
            Value::Set(_) => unreachable!("types are checked"),
        }
    }

    fn item(&mut self, expr: &Expr, constant: usize, indices: &'a [Expr]) -> Located<Value> {
        let (name, mut value) = (&self.tree.constants[constant].name, self.constants[constant].clone());
        for (taken, index) in indices.iter().enumerate() {
            let Value::Table(table) = value else {
                return Err(wrong_arity(expr, name, taken, indices.len()));
            };
            if self.tree.constants[constant].origin != Origin::Renaming {
                self.require_one_for_each(name, index, table.len())?;
            }
            value = table.item(self.offset(name, index, (1, table.len() as i64))? as usize);
        }
        Ok(value)
    }

    /// What `size`, `rows` or `columns` says of a table.
    pub(super) fn measure(&mut self, measure: Unary, table: &'a Expr) -> Located<usize> {
        let fault = match (measure, &*self.table(table)?) {
            (Unary::Columns, &Table::Rows { columns: Some(columns), .. }) => return Ok(columns),
            (Unary::Columns, Table::Rows { .. }) => {
                "the rows of this table differ in length; write `size(t[r])`"
            }
            (Unary::Columns, Table::List(_)) => "this table is a single list, with no columns",
            (Unary::Size, Table::Rows { .. }) => "this table has rows; write `rows(t)`, or `size(t[r])`",
            (_, table) => return Ok(table.len()),
        };
        Err(self.flaw(table, fault))
    }
}
