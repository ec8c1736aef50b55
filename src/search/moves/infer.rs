//! Works out which variables follow from others, so that only the rest are searched.
//!
//! A variable is defined as soon as all that its definition reads is known, so the graph has no cycle. When none is,
//! the likeliest decision is made free. No solution is lost, unless one as good remains.

use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::graph::{Graph, View};
use super::parts::{Linear, Part, Parts, Sense, Var};
use super::wiring::Wiring;
use crate::control::Control;
use crate::error::Result;
use crate::model::{Global, IntSet, Lit, Operand};

/// The graph of `parts`, in which the `pinned` variables are free whatever defines them.
pub(super) fn graph(parts: &Parts, pinned: &[Var], control: &Control) -> Result<Graph> {
    let mut inference = Inference::new(parts, control)?;
    let fixed = parts.domains.iter().positions(|domain| domain.single().is_some());
    fixed.chain(pinned.iter().copied()).for_each(|var| inference.free(var));
    let order = (0..parts.domains.len()).sorted_by_cached_key(|&var| inference.reluctance(var));
    (0..parts.domains.len()).for_each(|var| inference.try_to_settle(var));
    inference.follow(control)?;
    for var in order.filter(|&var| !parts.is_result(var)) {
        while !inference.vars[var].is_known {
            inference.free_with_group(inference.cause(var));
            inference.follow(control)?;
        }
    }
    for (position, part) in parts.parts.iter().enumerate().filter(|part| !inference.is_spent[part.0]) {
        if position % 1024 == 0 {
            control.proceed()?;
        }
        inference.wiring.require(part);
    }
    Ok(inference.wiring.finish())
}

struct Inference<'p> {
    parts: &'p Parts,
    wiring: Wiring<'p>,
    vars: Vec<Variable>,
    /// For each part, how often it mentions an unknown variable,
    unknowns: Vec<usize>,
    /// and whether a definition has made it hold.
    is_spent: Vec<bool>,
    is_group: Vec<bool>,
    ready: VecDeque<usize>,
    /// The parts that forbid two or three literals to be true together.
    nogoods: FxHashMap<[Option<Lit>; 3], usize>,
}

#[derive(Clone, Default)]
struct Variable {
    uses: Vec<usize>,
    is_known: bool,
    is_decision: bool,
    is_permuted: bool,
    has_cost: bool,
    /// The part that is plainly its definition.
    definer: Option<usize>,
    /// For its least value and its greatest: how many of the inequalities that keep it from there have other unknowns.
    /// `None` if the objective or another kind of constraint cares.
    waiting: [Option<usize>; 2],
}

/// A Boolean has the value `rest` unless one of `rows` forbids that. Then the `implied` rows hold.
struct Gate {
    rest: bool,
    rows: Vec<usize>,
    implied: Vec<usize>,
}

fn key(lits: impl IntoIterator<Item = Lit>) -> [Option<Lit>; 3] {
    let mut lits = lits.into_iter();
    let mut key = [lits.next(), lits.next(), lits.next()];
    key.sort_unstable();
    key
}

impl<'p> Inference<'p> {
    fn new(parts: &'p Parts, control: &Control) -> Result<Self> {
        let variable =
            |var| Variable { waiting: [(!parts.is_result(var)).then_some(0); 2], ..Variable::default() };
        let mut this = Self {
            parts,
            wiring: Wiring::new(parts),
            vars: (0..parts.domains.len()).map(variable).collect(),
            unknowns: Vec::new(),
            is_spent: vec![false; parts.parts.len()],
            is_group: Vec::new(),
            ready: (0..parts.parts.len()).collect(),
            nogoods: FxHashMap::default(),
        };
        parts.decisions.iter().for_each(|&operand| this.vars[parts.var(operand)].is_decision = true);
        for &(factor, operand) in &parts.cost.terms {
            let variable = &mut this.vars[parts.var(operand)];
            (variable.waiting[usize::from(factor > 0)], variable.has_cost) = (None, true);
        }
        for (position, part) in parts.parts.iter().enumerate() {
            let inputs = parts.inputs(part);
            this.unknowns.push(inputs.len());
            for &var in &inputs {
                let (end, variable) = (this.end_barred_by(position, var), &mut this.vars[var]);
                variable.uses.push(position);
                match end {
                    Some(end) => variable.waiting[end].iter_mut().for_each(|waiting| *waiting += 1),
                    None => variable.waiting = [None; 2],
                }
            }
            match part {
                Part::Linear(linear) if linear.sum.terms.len() <= 3 => {
                    this.nogoods.extend(linear.as_nogood().map(|lits| (key(lits), position)));
                }
                Part::Global(global) if let Global::AllDifferent(_) = **global => {
                    let values = IntSet::of_runs(inputs.iter().flat_map(|&var| parts.domains[var].runs()));
                    inputs
                        .iter()
                        .for_each(|&var| this.vars[var].is_permuted |= values.len() <= inputs.len() as u64);
                }
                _ => {}
            }
        }
        for position in 0..parts.parts.len() {
            if position % 1024 == 0 {
                control.proceed()?;
            }
            let is_link = this
                .linear(position)
                .and_then(|row| row.sum.terms.last())
                .is_some_and(|term| parts.is_result(parts.var(term.1)));
            for var in this.defined_by(position) {
                this.vars[var].definer = this.vars[var].definer.filter(|_| !is_link).or(Some(position));
            }
        }
        this.is_group = (0..parts.parts.len()).map(|position| this.group(position).is_some()).collect();
        Ok(this)
    }

    /// Three or more literals with no definition, if a part lets at most one of them be true.
    fn group(&self, position: usize) -> Option<Vec<Lit>> {
        let (lits, bound) = self.linear(position)?.as_count()?;
        let are_open = lits.clone().all(|lit| self.vars[lit.index()].definer.is_none());
        (bound == 1 && are_open && self.unknowns[position] > 2).then(|| lits.collect())
    }

    fn linear(&self, position: usize) -> Option<&'p Linear> {
        if let Part::Linear(linear) = &self.parts.parts[position] { Some(linear) } else { None }
    }

    fn factor(&self, linear: &Linear, var: Var) -> Option<i64> {
        let found = linear.sum.terms.binary_search_by_key(&var, |term| self.parts.var(term.1));
        found.ok().map(|position| linear.sum.terms[position].0)
    }

    /// 0 if a part can only want `var` to be greater, and 1 if less. An integer must have the factor 1 or -1.
    fn end_barred_by(&self, position: usize, var: Var) -> Option<usize> {
        let linear = self.linear(position)?;
        match (linear.when.filter(|when| when.index() == var), self.factor(linear, var)) {
            (Some(when), None) => Some(when.is_positive().into()),
            (None, Some(factor)) if linear.sense == Sense::AtMost => {
                (var < self.parts.booleans || factor.abs() == 1).then_some((factor > 0).into())
            }
            _ => None,
        }
    }

    fn defined_by(&self, position: usize) -> Vec<Var> {
        let linear = match &self.parts.parts[position] {
            Part::Linear(linear) => linear,
            Part::Function(result, _) => return vec![*result],
            Part::Tally(_, cells) => return cells.iter().map(|cell| cell.1).collect(),
            Part::Global(_) => return Vec::new(),
        };
        let vars = linear.sum.terms.iter().map(|term| self.parts.var(term.1));
        if let Some(when) = linear.when {
            Vec::from_iter(self.gate(position, when.index()).map(|_| when.index()))
        } else if linear.as_nogood().is_some() {
            Vec::from_iter(vars.rev().find(|&var| self.gate(position, var).is_some()))
        } else if linear.sense == Sense::Exactly {
            // The widest variable names the sum of the others, unless that is the new one for a result.
            let width =
                |&var: &Var| self.parts.domains[var].bounds().1.abs_diff(self.parts.domains[var].bounds().0);
            let widest = vars.filter(|&var| !self.parts.is_result(var)).max_set_by_key(width);
            if widest.len() == 1 && self.solves(linear, widest[0]) { widest } else { Vec::new() }
        } else {
            Vec::new()
        }
    }

    /// Whether `linear` is an equation from which `var` had better be computed.
    fn solves(&self, linear: &Linear, var: Var) -> bool {
        let is_unit =
            || var >= self.parts.booleans && self.factor(linear, var).is_some_and(|factor| factor.abs() == 1);
        (linear.sense, linear.when) == (Sense::Exactly, None)
            && (linear.sum.terms.len() == 2 || is_unit() && !self.vars[var].is_permuted)
    }

    /// How a part and its partners make `var` a reified comparison, a conjunction or an exclusive or.
    fn gate(&self, position: usize, var: Var) -> Option<Gate> {
        let linear = self.linear(position)?;
        if let Some(when) = linear.when {
            if when.index() != var || self.factor(linear, var).is_some() {
                return None;
            }
            let (sum, sense) = (&linear.sum, linear.sense);
            let is_opposite = |other: &Linear, sign: i64, constant: i64| {
                let terms = sum.terms.iter().map(|&(factor, operand)| (sign * factor, operand));
                other.sum.constant == sign * sum.constant + constant
                    && terms.eq(other.sum.terms.iter().copied())
            };
            let negates = |other: &Linear| match (sense, other.sense) {
                (Sense::AtMost, Sense::AtMost) => is_opposite(other, -1, 1),
                (Sense::Exactly, Sense::Differs) => is_opposite(other, 1, 0) || is_opposite(other, -1, 0),
                _ => false,
            };
            // The two halves are posted together, so few of a variable's uses need be looked at.
            let uses = &self.vars[var].uses;
            let nearby =
                uses[uses.partition_point(|&other| other < position).saturating_sub(8)..].iter().take(16);
            let partner = nearby.copied().find(|&other| {
                self.linear(other).is_some_and(|other| other.when == Some(!when) && negates(other))
            })?;
            return Some(Gate { rest: when.is_positive(), rows: vec![position], implied: vec![partner] });
        }
        let own = Lit::positive(var as u32).signed(self.factor(linear, var)? > 0);
        let others = linear.sum.terms.iter().filter_map(|&(factor, operand)| match operand {
            Operand::Lit(lit) if lit.index() != var => Some(lit.signed(factor > 0)),
            _ => None,
        });
        let find = |lits: &[Lit]| self.nogoods.get(&key(lits.iter().copied())).copied();
        let (rows, implied) = match others.clone().map(|other| find(&[!own, !other])).collect() {
            Some(implied) => (vec![position], implied),
            None => {
                let [a, b] = others.collect_array()?;
                (vec![position, find(&[own, !a, !b])?], vec![find(&[!own, a, !b])?, find(&[!own, !a, b])?])
            }
        };
        linear.as_nogood().map(|_| Gate { rest: own.is_positive(), rows, implied })
    }

    /// Variables are made free in this order.
    fn reluctance(&self, var: Var) -> impl Ord + use<> {
        let Variable { definer, waiting, is_decision, has_cost, .. } = self.vars[var];
        let rank = match (definer, waiting) {
            (None, [None, None]) => 0,
            (None, _) if is_decision => 1,
            (Some(_), _) => 2,
            (None, _) => 3,
        };
        (rank, !is_decision, has_cost, var < self.parts.booleans && rank > 1, self.parts.domains[var].len())
    }

    /// A variable that `var` waits for, and that waits for nothing or for itself.
    fn cause(&self, var: Var) -> Var {
        let awaited = |&var: &Var| {
            let inputs = self.parts.inputs(&self.parts.parts[self.vars[var].definer?]);
            inputs.into_iter().find(|&input| input != var && !self.vars[input].is_known)
        };
        let walk = std::iter::successors(Some(var), awaited).take(12).collect_vec();
        let end = &walk[if walk.len() < 12 { walk.len() - 1 } else { 6 }..];
        let candidates = end.iter().copied().filter(|&var| !self.parts.is_result(var));
        candidates.min_by_key(|&var| self.reluctance(var)).unwrap_or(var)
    }

    fn know(&mut self, var: Var, image: View) {
        self.wiring.graph.images[var] = image;
        self.vars[var].is_known = true;
        for &position in &self.vars[var].uses {
            self.unknowns[position] -= 1;
            if self.unknowns[position] == usize::from(self.linear(position).is_some()) {
                self.ready.push_back(position);
            }
        }
    }

    /// Makes every definition that has all it needs.
    fn follow(&mut self, control: &Control) -> Result<()> {
        while let Some(position) = self.ready.pop_front() {
            if position % 1024 == 0 {
                control.proceed()?;
            }
            let part = &self.parts.parts[position];
            match (part, self.unknowns[position]) {
                _ if self.is_spent[position] => {}
                (Part::Function(..) | Part::Tally(..), 0) => {
                    self.is_spent[position] = true;
                    self.wiring.results(part).into_iter().for_each(|(var, image)| self.know(var, image));
                }
                (Part::Linear(linear), 1) => self.define(position, linear),
                _ => {}
            }
        }
        Ok(())
    }

    /// Uses a row that has one unknown left.
    fn define(&mut self, position: usize, linear: &Linear) {
        let inputs = self.parts.inputs(&self.parts.parts[position]);
        let Some(var) = inputs.into_iter().find(|&var| !self.vars[var].is_known) else { return };
        // No later turn in the queue may count the row again.
        self.unknowns[position] += usize::MAX / 2;
        let is_own = self.vars[var].definer.is_none_or(|definer| definer == position);
        if let Some(Gate { rest, rows, implied }) = self.gate(position, var).filter(|_| is_own) {
            implied.into_iter().for_each(|row| self.is_spent[row] = true);
            self.settle(var, rest, &rows);
        } else if is_own && self.solves(linear, var) {
            let factor = self.factor(linear, var).unwrap_or(1);
            self.is_spent[position] = factor.abs() == 1;
            let image = self.wiring.solved(linear, var, factor);
            self.know(var, image);
        } else if let Some(end) = self.end_barred_by(position, var) {
            self.vars[var].waiting[end].iter_mut().for_each(|waiting| *waiting -= 1);
            self.try_to_settle(var);
        }
    }

    /// A variable that all else would have at one end of its range goes as near to it as its inequalities allow.
    fn try_to_settle(&mut self, var: Var) {
        let Variable { ref uses, waiting, is_known: false, .. } = self.vars[var] else { return };
        if let Some(end) = waiting.iter().position(|&waiting| waiting == Some(0))
            && !self.parts.domains[var].has_gaps()
        {
            let bars = |&row: &usize| self.end_barred_by(row, var) == Some(end);
            let rows = uses.iter().copied().filter(bars).collect_vec();
            self.settle(var, end == 1, &rows);
        }
    }

    fn settle(&mut self, var: Var, is_greatest: bool, rows: &[usize]) {
        rows.iter().for_each(|&row| self.is_spent[row] = true);
        let rows = rows.iter().filter_map(|&row| self.linear(row)).collect_vec();
        let image = self.wiring.settled(var, is_greatest, &rows);
        self.know(var, image);
    }

    fn free(&mut self, var: Var) {
        if !self.vars[var].is_known {
            let image = self.wiring.free(&self.parts.domains[var]);
            self.know(var, image);
        }
    }

    /// Booleans of which exactly one is true, or else at most one, become the values of one node.
    fn free_with_group(&mut self, var: Var) {
        let groups = self.vars[var].uses.iter().filter_map(|&position| {
            let linear = self.linear(position)?;
            let is_whole = self.unknowns[position] == linear.sum.terms.len();
            self.is_group[position].then_some((linear.sense != Sense::Exactly, !is_whole, position))
        });
        let Some((may_be_empty, false, position)) = groups.min() else { return self.free(var) };
        let lits = self.group(position).unwrap_or_default();
        self.is_spent[position] = true;
        // A value is named after a row that tells the members apart, such as that of a bin, so that groups can trade.
        let names = |nth: usize| {
            let name = |lit: &Lit| {
                self.vars[lit.index()]
                    .uses
                    .iter()
                    .filter(|&&row| row != position)
                    .nth(nth)
                    .map(|&row| row as i64)
            };
            lits.iter().map(name).collect::<Option<Vec<_>>>().filter(|names| names.iter().all_unique())
        };
        let values = (0..4).find_map(names).unwrap_or_else(|| (0..lits.len() as i64).collect());
        let choice = self.wiring.free(&values.iter().copied().chain(may_be_empty.then_some(-1)).collect());
        for (lit, value) in lits.into_iter().zip(values) {
            let is_chosen = self.wiring.equals(choice.node, value);
            self.know(lit.index(), if lit.is_positive() { is_chosen } else { is_chosen.scaled(-1, 1) });
        }
    }
}
