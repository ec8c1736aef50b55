//! Gives a global constraint the values of its arguments, and asks whether it holds.

use std::collections::HashMap;

use itertools::{Itertools, izip};

use super::evaluate::{Interpreter, undefined};
use super::value::Value;
use crate::model::global::{
    AllDifferent, BinPacking, Cardinality, Circuit, Cumulative, Disjunctive, Inverse, Lex, Rectangles,
    Regular, Routes, Table,
};
use crate::model::{self, Automaton, Task, Transition};
use crate::syntax::{Decimal, Expr, Global, Located, Node};

/// The index and the value of each item.
type List = Vec<(i64, i64)>;

impl Interpreter<'_> {
    /// `None` if the arguments do not fit together.
    pub fn global(&mut self, global: Global, arguments: &[Expr]) -> Located<Option<bool>> {
        let global: model::Global<i64> = match (global, arguments) {
            (Global::AllDifferent, [values]) => AllDifferent(self.items(values)?).into(),
            (Global::BinPacking, [bins, sizes, capacities]) => {
                let ([bins, weights], (limits, first)) =
                    (self.side_by_side([bins, sizes], &[])?, self.numbered(capacities)?);
                BinPacking { bins, weights, limits, first, is_exact: false }.into()
            }
            (Global::Cardinality, [items, counts]) => {
                let (items, (values, counts)) = (self.items(items)?, self.list(counts)?.into_iter().unzip());
                Cardinality { items, values, counts }.into()
            }
            (Global::Circuit { may_skip }, [successors]) => {
                let (successors, first) = self.numbered(successors)?;
                Circuit { successors, first, may_skip }.into()
            }
            (Global::Cumulative, [starts, durations, demands, capacity, present @ ..]) => {
                let [starts, durations, demands] =
                    self.side_by_side([starts, durations, demands], present)?;
                let tasks = izip!(starts, durations, demands).map(|(start, duration, demand)| Task {
                    start,
                    duration,
                    demand,
                });
                Cumulative { tasks: tasks.collect(), capacity: self.number(capacity)? }.into()
            }
            (Global::Disjunctive, [starts, durations, present @ ..]) => {
                let [starts, durations] = self.side_by_side([starts, durations], present)?;
                Disjunctive { starts, durations, is_strict: false }.into()
            }
            (Global::Rectangles, [xs, ys, widths, heights, present @ ..]) => {
                let [xs, ys, widths, heights] = self.side_by_side([xs, ys, widths, heights], present)?;
                Rectangles { starts: [xs, ys], sizes: [widths, heights], is_strict: false }.into()
            }
            (Global::Routes, [Expr { node: Node::Variable(array, prefix), .. }, depot]) => {
                let (prefix, depot) = (self.numbers(prefix)?, self.number(depot)?);
                let mut nodes = HashMap::from([(depot, 0)]);
                let mut node = |end| {
                    let next = nodes.len();
                    *nodes.entry(end).or_insert(next)
                };
                let arcs = self.variables[*array].iter().flat_map(|array| array.under(&prefix));
                let arcs = arcs.map(|(ends, is_taken)| {
                    ends.iter().collect_tuple().map(|(&from, &to)| (node(from), node(to), is_taken))
                });
                let Some(arcs) = arcs.collect() else { return Ok(None) };
                Routes { nodes: nodes.len(), arcs }.into()
            }
            (Global::Inverse, [there, back]) => {
                let (there, back) = (self.numbered(there)?, self.numbered(back)?);
                Inverse { firsts: [there.1, back.1], sides: [there.0, back.0] }.into()
            }
            (Global::Lex { is_strict }, [left, right]) => {
                Lex { left: self.items(left)?, right: self.items(right)?, is_strict }.into()
            }
            (Global::Regular, [word, transitions, start, accepting]) => {
                let (word, transitions) = (self.items(word)?, steps(&self.value(transitions)?));
                let (start, accepting) = (self.number(start)?, self.members(accepting)?);
                let states = transitions.iter().map(|step| step.to).chain([start]);
                let accepting = states.filter(|&state| accepting.rank(&[state]).is_some()).collect();
                Regular { word, automaton: Automaton { transitions, start, accepting }.into() }.into()
            }
            (Global::Table, [tuple, rows]) => match (self.items(tuple)?, self.value(rows)?) {
                (tuple, Value::Set(tuples)) => return Ok(Some(tuples.rank(&tuple).is_some())),
                (tuple, Value::Table(table)) => Table {
                    tuple,
                    rows: table.items.iter().filter_map(|row| row.digits(rows.unit.places)).collect(),
                }
                .into(),
                (_, Value::Number(_)) => return Ok(None),
            },
            _ => return Ok(None),
        };
        Ok(Some(global.holds()))
    }

    /// Lists of one length. An item that is not `present` has 0 in the last.
    fn side_by_side<const N: usize>(
        &mut self,
        exprs: [&Expr; N],
        present: &[Expr],
    ) -> Located<[Vec<i64>; N]> {
        let mut lists: Vec<_> =
            exprs.into_iter().chain(present).map(|list| self.items(list)).try_collect()?;
        if !lists.iter().map(Vec::len).all_equal() {
            return Err(undefined(exprs[0]));
        }
        lists
            .split_off(N)
            .concat()
            .iter()
            .positions(|&is_present| is_present == 0)
            .for_each(|absent| lists[N - 1][absent] = 0);
        lists.try_into().map_err(|_| undefined(exprs[0]))
    }

    /// The items, and the index of the first.
    fn numbered(&mut self, list: &Expr) -> Located<(Vec<i64>, i64)> {
        let (indices, items): (Vec<i64>, _) = self.list(list)?.into_iter().unzip();
        let is_run = indices.iter().tuple_windows().all(|(index, next)| index + 1 == *next);
        is_run.then(|| (items, indices.first().copied().unwrap_or(1))).ok_or_else(|| undefined(list))
    }

    fn items(&mut self, list: &Expr) -> Located<Vec<i64>> {
        Ok(self.list(list)?.into_iter().map(|(_, value)| value).collect())
    }

    fn list(&mut self, list: &Expr) -> Located<List> {
        let found = match &list.node {
            Node::Variable(variable, prefix) => {
                let prefix = self.numbers(prefix)?;
                self.variables[*variable].as_ref().and_then(|array| array.row(&prefix))
            }
            Node::Binary(_, whole, _) if let Node::Variable(..) = whole.node => {
                let scaled = |(index, value)| {
                    Some((index, Decimal::from(value).scaled(list.unit.places).try_into().ok()?))
                };
                self.list(whole)?.into_iter().map(scaled).collect()
            }
            _ => self.value(list)?.digits(list.unit.places).map(|values| (1..).zip(values).collect()),
        };
        let found: List = found.ok_or_else(|| undefined(list))?;
        self.take_steps(found.len(), list.span)?;
        Ok(found)
    }
}

/// From a set of `(state, letter, next)`, or a table of next states in which 0 is none.
fn steps(transitions: &Value) -> Vec<Transition> {
    match transitions {
        Value::Set(steps) => {
            let triples =
                (0..steps.count()).filter_map(|rank| steps.member(rank).into_iter().collect_tuple());
            triples.map(|(from, letter, to)| Transition { from, letter, to }).collect()
        }
        Value::Table(table) => {
            let row = |(from, row): (i64, &Value)| {
                (1..).zip(row.digits(0).unwrap_or_default()).map(move |(letter, to)| Transition {
                    from,
                    letter,
                    to,
                })
            };
            (1..).zip(&table.items).flat_map(row).filter(|step| step.to != 0).collect()
        }
        Value::Number(_) => Vec::new(),
    }
}
