//! Gives a global constraint the values of its arguments, and asks whether it holds.

use itertools::{Itertools, izip};

use super::evaluate::{Interpreter, undefined};
use super::value::Value;
use crate::model::global::{AllDifferent, Circuit, Cumulative, Disjunctive, Inverse, Lex, Regular, Table};
use crate::model::{self, Automaton, Task, Transition};
use crate::syntax::{Expr, Global, Located, Node};

/// The index and the value of each item.
type List = Vec<(i64, i64)>;

impl Interpreter<'_> {
    /// `None` if the arguments do not fit together.
    pub fn global(&mut self, global: Global, arguments: &[Expr]) -> Located<Option<bool>> {
        let global: model::Global<i64> = match (global, arguments) {
            (Global::AllDifferent, [values]) => AllDifferent(self.items(values)?).into(),
            (Global::Circuit, [successors]) => {
                let (successors, first) = self.numbered(successors)?;
                Circuit { successors, first, may_skip: false }.into()
            }
            (Global::Cumulative, [starts, durations, demands, capacity]) => {
                let Some([starts, durations, demands]) = self.side_by_side([starts, durations, demands])?
                else {
                    return Ok(None);
                };
                let tasks = izip!(starts, durations, demands).map(|(start, duration, demand)| Task {
                    start,
                    duration,
                    demand,
                });
                Cumulative { tasks: tasks.collect(), capacity: self.number(capacity)? }.into()
            }
            (Global::Disjunctive, [starts, durations]) => {
                let Some([starts, durations]) = self.side_by_side([starts, durations])? else {
                    return Ok(None);
                };
                Disjunctive { starts, durations, is_strict: false }.into()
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
                (tuple, Value::Table(table)) => {
                    Table { tuple, rows: table.items.iter().filter_map(Value::numbers).collect() }.into()
                }
                (_, Value::Number(_)) => return Ok(None),
            },
            _ => return Ok(None),
        };
        Ok(Some(global.holds()))
    }

    /// `None` unless the lists are equally long.
    fn side_by_side<const N: usize>(&mut self, lists: [&Expr; N]) -> Located<Option<[Vec<i64>; N]>> {
        let lists: Vec<_> = lists.into_iter().map(|list| self.items(list)).try_collect()?;
        Ok(lists.iter().map(Vec::len).all_equal().then_some(lists).and_then(|lists| lists.try_into().ok()))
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
            _ => self.value(list)?.numbers().map(|values| (1..).zip(values).collect()),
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
                (1..).zip(row.numbers().unwrap_or_default()).map(move |(letter, to)| Transition {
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
