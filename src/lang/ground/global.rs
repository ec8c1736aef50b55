//! Works out the arguments of global constraints.

use std::sync::Arc;

use itertools::{Itertools, izip};

use super::Grounder;
use crate::lang::eval::Table;
use crate::limits;
use crate::model::global::{self, AllDifferent, Circuit, Cumulative, Disjunctive, Inverse, Lex, Regular};
use crate::model::{Automaton, Global, Sum, Task, Transition, require_cells};
use crate::syntax::{self, Expr, Flaw, Fold, Located, Node, Type};

const NO_LIST: &str = "expected a list, found a table with rows; write `t[r]` or `list(r in R) t[r, c]`";

struct List {
    items: Vec<Sum>,
    /// The index of the first item, if those of the others follow without a gap.
    first: Option<i64>,
}

impl<'a> Grounder<'a> {
    pub(super) fn global(&mut self, global: syntax::Global, arguments: &'a [Expr]) -> Located<Global> {
        Ok(match (global, arguments) {
            (syntax::Global::AllDifferent, [values]) => AllDifferent(self.list(values)?.items).into(),
            (syntax::Global::Circuit, [successors]) => {
                let (successors, first) = self.numbered_list(successors)?;
                Circuit { successors, first, may_skip: false }.into()
            }
            (syntax::Global::Cumulative, [starts, durations, demands, capacity]) => {
                let tasks = self.tasks(starts, durations, Some(demands))?;
                Cumulative { tasks, capacity: self.sum(capacity)? }.into()
            }
            (syntax::Global::Disjunctive, [starts, durations]) => {
                let (starts, durations) = self
                    .tasks(starts, durations, None)?
                    .into_iter()
                    .map(|task| (task.start, task.duration))
                    .unzip();
                Disjunctive { starts, durations, is_strict: false }.into()
            }
            (syntax::Global::Inverse, [there, back]) => {
                let (there, back) = (self.numbered_list(there)?, self.numbered_list(back)?);
                Inverse { firsts: [there.1, back.1], sides: [there.0, back.0] }.into()
            }
            (syntax::Global::Lex { is_strict }, [left, right]) => {
                Lex { left: self.list(left)?.items, right: self.list(right)?.items, is_strict }.into()
            }
            (syntax::Global::Regular, [word, transitions, start, accepting]) => {
                let word = self.list(word)?.items;
                Regular { word, automaton: self.automaton(transitions, start, accepting)?.into() }.into()
            }
            (syntax::Global::Table, [tuple, rows]) => {
                let tuple = self.list(tuple)?.items;
                global::Table { rows: self.rows(rows, Some(tuple.len()))?.into(), tuple }.into()
            }
            _ => unreachable!("the parser counts the arguments"),
        })
    }

    fn list(&mut self, expr: &'a Expr) -> Located<List> {
        let items = match &expr.node {
            _ if !self.varies(expr) => match &*self.eval.table(expr)? {
                Table::List(entries) => {
                    self.eval.budget.spend(entries.len() as u64)?;
                    entries.iter().copied().map(Sum::constant).collect()
                }
                Table::Rows { .. } => return Err(self.eval.flaw(expr, NO_LIST)),
            },
            Node::Variable(variable, prefix) => {
                let (keys, items): (Vec<_>, _) = self.row(expr, *variable, prefix)?.into_iter().unzip();
                let is_run = keys.iter().tuple_windows().all(|(key, next)| key[0] + 1 == next[0]);
                return Ok(List { items, first: is_run.then(|| keys.first().map_or(1, |key| key[0])) });
            }
            Node::If(parts) => return self.eval.branch(parts).and_then(|branch| self.list(branch)),
            Node::Call(function, arguments) => return self.call(function, arguments, Self::list),
            Node::Fold(Fold::List, binders, items) if items[0].ty != Type::Table => {
                self.sums(binders, items)?
            }
            _ => return Err(self.eval.flaw(expr, NO_LIST)),
        };
        Ok(List { items, first: Some(1) })
    }

    /// The items of a list whose indices are values too, and the first of those indices.
    fn numbered_list(&mut self, expr: &'a Expr) -> Located<(Vec<Sum>, i64)> {
        let List { items, first } = self.list(expr)?;
        let first = first
            .ok_or_else(|| self.eval.flaw(expr, "the indices of this array must be a range, as in `1..n`"))?;
        if first.unsigned_abs() > limits::MAGNITUDE.unsigned_abs() {
            return Err(expr.span.excess("the indices of this array are past the limit of 2^60"));
        }
        Ok((items, first))
    }

    fn tasks(
        &mut self,
        starts: &'a Expr,
        durations: &'a Expr,
        demands: Option<&'a Expr>,
    ) -> Located<Vec<Task>> {
        let starts = self.list(starts)?.items;
        let mut for_each_start = |expr| match self.list(expr)?.items {
            items if items.len() == starts.len() => Ok(items),
            items => {
                let (wanted, found) = (starts.len(), items.len());
                Err(self
                    .eval
                    .flaw(expr, format!("expected a list of {wanted}, one for each start, found {found}")))
            }
        };
        let durations = for_each_start(durations)?;
        let demands = demands.map_or_else(|| Ok(vec![Sum::constant(1); starts.len()]), for_each_start)?;
        Ok(izip!(starts, durations, demands)
            .map(|(start, duration, demand)| Task { start, duration, demand })
            .collect())
    }

    /// The tuples of a set or the rows of a table, all of one length, which is `width` if that is given.
    fn rows(&mut self, expr: &'a Expr, width: Option<usize>) -> Located<Vec<Vec<i64>>> {
        if let (Type::Set, Some(width)) = (expr.ty, width) {
            let set = self.eval.set_of(width, expr)?;
            require_cells(set.len(), width).map_err(|error| Flaw::from(error).or_at(expr.span))?;
            return Ok(set.rows());
        }
        let table = self.eval.table(expr)?;
        let (rows, columns) = match &*table {
            Table::List(entries) if entries.is_empty() => return Ok(Vec::new()),
            Table::Rows { rows, columns: Some(columns), arity: 2 }
                if width.is_none_or(|width| width == *columns) =>
            {
                (rows, *columns)
            }
            _ => {
                let length = width.map_or("one length".to_owned(), |width| format!("{width} integers"));
                return Err(self.eval.flaw(expr, format!("expected rows of {length}, found {table}")));
            }
        };
        require_cells(rows.len() as u64, columns).map_err(|error| Flaw::from(error).or_at(expr.span))?;
        let entries = |row: &Arc<Table>| match &**row {
            Table::List(entries) => entries.clone(),
            Table::Rows { .. } => unreachable!("the table has two indices"),
        };
        Ok(rows.iter().map(entries).collect())
    }

    /// From a set of `(state, letter, next state)`, or a table of next states in which 0 is none.
    fn automaton(
        &mut self,
        steps: &'a Expr,
        start_expr: &'a Expr,
        accepting: &'a Expr,
    ) -> Located<Automaton> {
        let (start, finals) = (self.eval.integer(start_expr)?, self.eval.set_of(1, accepting)?.integers());
        let mut transitions = Vec::new();
        if steps.ty == Type::Set {
            let rows = self.rows(steps, Some(3))?;
            transitions.extend(rows.iter().map(|row| Transition {
                from: row[0],
                letter: row[1],
                to: row[2],
            }));
        } else {
            let rows = self.rows(steps, None)?;
            let count = rows.len() as i64;
            for (from, row) in (1..).zip(rows) {
                let steps = (1..).zip(row).map(|(letter, to)| Transition { from, letter, to });
                transitions.extend(steps.filter(|step| step.to != 0));
            }
            let mentioned = transitions.iter().map(|step| (steps, step.to)).chain([(start_expr, start)]);
            let ends = finals.runs().flat_map(|run| [(accepting, *run.start()), (accepting, *run.end())]);
            if let Some((expr, state)) = mentioned.chain(ends).find(|(_, state)| !(1..=count).contains(state))
            {
                let fault =
                    format!("there is no state {state}: the rows of the table are the states 1..{count}");
                return Err(self.eval.flaw(expr, fault));
            }
        }
        let states = transitions.iter().map(|step| step.to).chain([start]).unique();
        Ok(Automaton {
            accepting: states.filter(|&state| finals.contains(state)).collect(),
            transitions,
            start,
        })
    }
}
