//! Works out the arguments of global constraints.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::{Itertools, izip};

use super::Grounder;
use crate::lang::eval::Table;
use crate::limits;
use crate::model::global::{
    self, AllDifferent, BinPacking, Cardinality, Circuit, Cumulative, Disjunctive, Inverse, Lex, Rectangles,
    Regular, Routes,
};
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
            (syntax::Global::BinPacking, [bins, sizes, capacities]) => {
                let ([bins, sizes], (limits, first)) =
                    (self.side_by_side([bins, sizes], &[])?, self.numbered_list(capacities)?);
                BinPacking {
                    bins,
                    weights: sizes.iter().map(|size| size.constant).collect(),
                    limits,
                    first,
                    is_exact: false,
                }
                .into()
            }
            (syntax::Global::Cardinality, [items, counts]) => {
                let (items, (counts, first)) = (self.list(items)?.items, self.numbered_list(counts)?);
                Cardinality { items, values: (first..).take(counts.len()).collect(), counts }.into()
            }
            (syntax::Global::Circuit { may_skip }, [successors]) => {
                let (successors, first) = self.numbered_list(successors)?;
                Circuit { successors, first, may_skip }.into()
            }
            (syntax::Global::Cumulative, [starts, durations, demands, capacity, present @ ..]) => {
                let [starts, durations, demands] =
                    self.side_by_side([starts, durations, demands], present)?;
                let tasks = izip!(starts, durations, demands).map(|(start, duration, demand)| Task {
                    start,
                    duration,
                    demand,
                });
                Cumulative { tasks: tasks.collect(), capacity: self.sum(capacity)? }.into()
            }
            (syntax::Global::Disjunctive, [starts, durations, present @ ..]) => {
                let [starts, durations] = self.side_by_side([starts, durations], present)?;
                Disjunctive { starts, durations, is_strict: false }.into()
            }
            (syntax::Global::Rectangles, [xs, ys, widths, heights, present @ ..]) => {
                let [xs, ys, widths, heights] = self.side_by_side([xs, ys, widths, heights], present)?;
                Rectangles { starts: [xs, ys], sizes: [widths, heights], is_strict: false }.into()
            }
            (syntax::Global::Routes, [arcs @ Expr { node: Node::Variable(array, prefix), .. }, depot]) => {
                self.routes(arcs, *array, prefix, depot)?.into()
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
                let (keys, items): (Vec<_>, _) = self.part(expr, *variable, prefix, 1)?.into_iter().unzip();
                let is_run = keys.iter().tuple_windows().all(|(key, next)| key[0] + 1 == next[0]);
                return Ok(List { items, first: is_run.then(|| keys.first().map_or(1, |key| key[0])) });
            }
            Node::If(parts) => return self.eval.branch(parts).and_then(|branch| self.list(branch)),
            Node::Call(function, arguments) => return self.call(function, arguments, Self::list),
            Node::Binary(_, list, one) => {
                let (list, one) = (self.list(list)?, self.eval.integer(one)?);
                return Ok(List {
                    items: list.items.iter().map(|item| item.times(one)).try_collect()?,
                    ..list
                });
            }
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

    /// Lists of one length. An item that is not `present` has 0 in the last, so it takes no room.
    fn side_by_side<const N: usize>(
        &mut self,
        exprs: [&'a Expr; N],
        present: &'a [Expr],
    ) -> Located<[Vec<Sum>; N]> {
        let mut lists: Vec<Vec<Sum>> = Vec::new();
        for expr in exprs.into_iter().chain(present) {
            let items = self.list(expr)?.items;
            if let Some(first) = lists.first().filter(|first| first.len() != items.len()) {
                let (wanted, found) = (first.len(), items.len());
                return Err(self.eval.flaw(
                    expr,
                    format!("expected a list of {wanted}, as long as the first, found {found}"),
                ));
            }
            lists.push(items);
        }
        for (is_present, size) in lists.split_off(N).concat().iter().zip(&mut lists[N - 1]) {
            self.require_conditions(&present[0], is_present)?;
            *size = self.builder.product(is_present, size)?;
        }
        Ok(lists.try_into().expect("there is one for each"))
    }

    fn require_conditions(&self, expr: &Expr, item: &Sum) -> Located<()> {
        match self.builder.bounds(item)? {
            (0..=1, 0..=1) => Ok(()),
            _ => Err(self.eval.flaw(expr, "expected conditions, such as an array of `bool`, found integers")),
        }
    }

    /// The nodes are the ends of the arcs.
    fn routes(
        &mut self,
        expr: &Expr,
        array: usize,
        prefix: &'a [Expr],
        depot: &'a Expr,
    ) -> Located<Routes<Sum>> {
        let (arcs, home) = (self.part(expr, array, prefix, 2)?, self.eval.integer(depot)?);
        let ends = arcs.iter().flat_map(|(ends, _)| ends).copied();
        if !arcs.is_empty() && !ends.clone().contains(&home) {
            return Err(self.eval.flaw(
                depot,
                format!("no arc leads to or from the depot {}", self.eval.spelled(depot, home)),
            ));
        }
        arcs.iter().try_for_each(|(_, is_taken)| self.require_conditions(expr, is_taken))?;
        let nodes: HashMap<i64, usize> = [home].into_iter().chain(ends).unique().zip(0..).collect();
        let arcs = arcs.into_iter().map(|(ends, is_taken)| (nodes[&ends[0]], nodes[&ends[1]], is_taken));
        Ok(Routes { nodes: nodes.len(), arcs: arcs.collect() })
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
